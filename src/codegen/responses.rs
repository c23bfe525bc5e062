//! Compiles reads of a response, and effects that give a stimulus, on top of `shaders/layers/facets/responses.wgsl`.

use super::compiler::{Compiler, emotion_in};
use crate::{
    columns::{EMOTIONS, FACETS},
    formula::literal,
    scenario::{
        Effect, Slot, Toward, Who,
        layers::{attitudes::stimuli, facets, imprints},
    },
};

impl Compiler<'_> {
    pub fn response(&self, who: Who, kind: usize, toward: Toward, is_level: bool) -> String {
        let [positive, negative] = self.scenario.layers.facets.responses[kind].totals();
        let (groups, share) = (self.groups(who, kind, toward), literal(positive / (positive + negative)));
        // The same name gives the same level all through one action or event.
        let whom = match toward {
            Toward::Everyone => 0,
            Toward::Partner => 1,
            Toward::Actor(id) => 2 + id,
        };
        let key = format!("stream_key(key, STREAM_RESPONSE + {}u, {whom}u)", 2 * kind + usize::from(who == Who::Other));
        match self.scenario.layers.facets.by_table {
            _ if !is_level => format!("inclination({groups}, {share})"),
            true => format!("level_by_table(inclination({groups}, {share}), {key})"),
            false => format!("fuzzy_level(inclination({groups}, {share}), {key})"),
        }
    }

    /// WGSL for two weighted means: of a response type's positive facets, and of one minus its negative facets. An
    /// attitude holds stimuli and remembered emotions, not facets, so the effect of each on the means is worked out here.
    fn groups(&self, who: Who, kind: usize, toward: Toward) -> String {
        let (scenario, response) = (self.scenario, &self.scenario.layers.facets.responses[kind]);
        let totals = response.totals();
        // What a rise of 1 in a facet does to the two means.
        let effect = |weight: f32| if weight > 0.0 { [weight / totals[0], 0.0] } else { [0.0, weight / totals[1]] };
        let weights = || response.weights.iter().copied().enumerate().filter(|weight| weight.1 != 0.0);
        let term = |[x, y]: [f32; 2], amount: String| format!(" + vec2f({}, {}) * {amount}", literal(x), literal(y));
        let mut sum = "vec2f(0f, 1f)".to_owned();
        sum.extend(
            weights().map(|(n, weight)| term(effect(weight), self.column(who, facets::column(&scenario.columns, n)))),
        );
        let (holder, index, partner) =
            if who == Who::Me { ("own", "me.index", "it.id") } else { ("others", "it.index", "me.id") };
        let (name, id) = match toward {
            Toward::Everyone => return sum,
            Toward::Partner => (format!("{holder}_attitude"), partner.to_owned()),
            Toward::Actor(id) => (format!("{holder}_attitude_{id}"), format!("{id}u")),
        };
        let mut add = |push: [f32; FACETS.len()], amount: &dyn Fn() -> String| {
            let shift = [0, 1].map(|group| weights().map(|(n, weight)| effect(weight)[group] * push[n]).sum());
            sum.extend((shift != [0.0; 2]).then(|| term(shift, amount())));
        };
        let attitude = self.load(name.clone(), format!("attitude_of({index}, {id})"));
        for (number, stimulus) in (1..).zip(stimuli(scenario)) {
            add(scenario.layers.facets.responses[stimulus].push(), &|| format!("amount_in({attitude}, {number}u)"));
        }
        for emotion in (0..EMOTIONS.len()).filter(|_| imprints::is_on(scenario)) {
            add(imprints::push(scenario, emotion), &|| {
                let felt = self.load(format!("{name}_felt"), format!("felt_attitude({index}, {id})"));
                emotion_in(&felt, emotion)
            });
        }
        sum
    }

    /// The statements that put a stimulus into the next free one of the outcome's four slots.
    pub fn stimulus(&self, who: Who, kind: usize, earlier: &[Effect], amount: &str) -> String {
        let place =
            earlier.iter().filter(|effect| matches!(effect.slot, Slot::Stimulus(same, _) if same == who)).count();
        let number = stimuli(self.scenario).partition_point(|&stimulus| stimulus <= kind);
        let field = if who == Who::Me { "own" } else { "others" };
        format!("result.{field}.kinds[{place}] = {number}u;\nresult.{field}.amounts[{place}] = {amount};")
    }
}
