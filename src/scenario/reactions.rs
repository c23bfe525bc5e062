//! The `[[reactions]]` tables.

use super::{
    Formula, Input, Trait, Who,
    document::Node,
    groups::GroupSet,
    names::{Scope, Subject},
    signals::{self, read_priority},
};
use crate::{
    columns::{
        Role,
        heart::{EMOTIONS, EXTREME, Feeling, sign_of},
    },
    error::Result,
};

pub(crate) const MAX_REACTIONS: usize = 64;
pub(crate) const MAX_STEPS: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Reaction {
    /// None for when nothing has happened.
    pub signal: Option<usize>,
    pub groups: GroupSet,
    /// The least and the most of each pair.
    pub feeling: [Feeling; 2],
    pub when: Formula,
    pub priority: u32,
    /// Actions.
    pub steps: Vec<usize>,
}

impl Reaction {
    pub(super) fn read_all(node: &Node, scope: Scope) -> Result<Vec<Self>> {
        let all = node.list("[[reactions]]")?;
        if let Some(extra) = all.get(MAX_REACTIONS) {
            return Err(extra
                .site
                .error(format!("a scenario has at most {MAX_REACTIONS} reactions"))
                .help("merge or remove some"));
        }
        all.iter().map(|node| Self::read(node, scope)).collect()
    }

    fn read(node: &Node, scope: Scope) -> Result<Self> {
        let (table, scenario) = (node.table(&["to", "groups", "feeling", "when", "priority", "do"])?, scope.scenario);
        let signal = table.read("to", |node| signals::named(node, scenario))?;
        if signal.is_some() {
            table.forbid("priority", "is the signal's own, in a reaction to one")?;
        }
        let groups = GroupSet::read(table, &scenario.groups)?;
        let subject = if signal.is_some() { Subject::Agent } else { Subject::Nothing };
        let when = Scope { members: groups, subject, ..scope }.condition(table, "when")?;
        // The other may be taking up a reaction at the same moment.
        if when.inputs().any(|&input| matches!(input, Input::Of(Who::Other, Trait::Column(n)) if scenario.columns[n].role == Role::Reaction)) {
            return Err(node.site.error("`other.instigator` cannot decide a reaction").help("use it in an action's `when`"));
        }
        let steps = table.require("do", "do = [\"wave\"]")?.one_or_more()?;
        if let Some(extra) = steps.get(MAX_STEPS) {
            return Err(extra
                .site
                .error(format!("a reaction has at most {MAX_STEPS} steps"))
                .help("merge or remove some"));
        }
        Ok(Self {
            signal,
            groups,
            feeling: table.read("feeling", read_ranges)?.unwrap_or(ANY_FEELING),
            when,
            priority: match signal {
                Some(signal) => scenario.signals[signal].priority,
                None => table.read("priority", read_priority)?.unwrap_or(0),
            },
            steps: steps.iter().map(|node| scenario.action_named(node)).collect::<Result<_>>()?,
        })
    }
}

const ANY_FEELING: [Feeling; 2] = [[-EXTREME; _], [EXTREME; _]];

fn read_ranges(node: &Node) -> Result<[Feeling; 2]> {
    let (table, [mut least, mut most]) = (node.table(&EMOTIONS)?, ANY_FEELING);
    for (emotion, node) in EMOTIONS.iter().enumerate().filter_map(|(n, name)| Some((n, table.get(name)?))) {
        let [low, high] = node.numbers(0.0..=EXTREME.into(), "[least, most]")?.map(|end| end as f32);
        if low > high {
            return Err(node.site.error("this range is empty").help(format!("write the least first: [{high}, {low}]")));
        }
        // One who feels the opposite has none of it.
        let ends = [if low > 0.0 { low } else { -EXTREME }, high].map(|end| end * sign_of(emotion));
        let pair = emotion / 2;
        (least[pair], most[pair]) = (least[pair].max(ends[0].min(ends[1])), most[pair].min(ends[0].max(ends[1])));
        if least[pair] > most[pair] {
            let message =
                format!("this range is empty: nobody feels both {} and {}", EMOTIONS[2 * pair], EMOTIONS[emotion]);
            return Err(node
                .site
                .error(message)
                .help("they are the two ends of one scale; start one of the ranges at 0"));
        }
    }
    Ok([least, most])
}
