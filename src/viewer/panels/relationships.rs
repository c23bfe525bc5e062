//! The inspector's parts on whom the selected agent knows, and on the events that it remembers.

use egui::{Rect, RichText, Ui, pos2, vec2};

use super::inspector::Wish;
use crate::{
    render::scale::mood_colour,
    scenario::{Scenario, layers::recollections::Recollection},
    sim::{Simulation, relationships::Relationship},
    viewer::{names, overlay::liking_colour, person::Person, theme, watch::Watched},
};

pub(super) fn show(ui: &mut Ui, scenario: &Scenario, watched: &Watched, person: &Person, wishes: &mut Vec<Wish>) {
    theme::section(ui, "Ties");
    if person.relationships.is_empty() {
        theme::note(ui, "It knows nobody yet.");
        return;
    }
    ui.columns(2, |columns| {
        for (n, it) in person.relationships.iter().enumerate() {
            let (ui, perception) = (&mut columns[n % 2], it.perception.unwrap_or(0.5));
            let label = it.labels.first().map(|&label| theme::short(&scenario.ties[label].name, 7));
            let button = egui::Button::new(format!("    {}", names::of(scenario, it.other))).right_text(
                RichText::new(label.unwrap_or(format!("{perception:.3}"))).color(liking_colour(perception)),
            );
            let views =
                String::from_iter(it.views(scenario).iter().map(|(name, value)| format!("{name} {value:.3}\n")));
            let response = ui.add(button).on_hover_text(format!("{views}Click to go to #{}.", it.other));
            if let Some(other) = watched.person(it.other) {
                let dot =
                    Rect::from_center_size(pos2(response.rect.left() + 11.0, response.rect.center().y), vec2(9.0, 9.0));
                ui.painter().rect_filled(dot, 5.0, theme::colour(mood_colour(other.mood)));
            }
            if response.clicked() {
                wishes.push(Wish::Select(Some(it.other)));
            }
        }
    });
    for gist in person.relationships.iter().filter_map(|it| gist(scenario, it)) {
        ui.add(egui::Label::new(RichText::new(gist).size(12.5)).wrap());
    }
}

/// The strongest remembered emotion and the strongest two parts of the attitude. None if all are faint.
fn gist(scenario: &Scenario, relationship: &Relationship) -> Option<String> {
    const FAINT: f32 = 0.01;
    let mut views = relationship.views(scenario);
    views.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let strongest = |prefix: &'static str| {
        views
            .iter()
            .filter(|view| view.1.abs() >= FAINT)
            .filter_map(move |view| Some((view.0.strip_prefix(prefix)?, view.1)))
    };
    let memory = strongest("memory.").take(1).map(|(name, felt)| format!("remembers {name} {felt:.2}"));
    let parts = Vec::from_iter(
        memory.chain(strongest("attitude.").take(2).map(|(name, sum)| format!("{name}\u{a0}{sum:+.2}"))),
    );
    (!parts.is_empty()).then(|| format!("To {}: {}", names::of(scenario, relationship.other), parts.join(", ")))
}

pub(super) fn recollections(ui: &mut Ui, simulation: &Simulation, person: &Person) {
    let scenario = &simulation.scenario;
    theme::section(ui, "Remembered events");
    let all = Recollection::all_of(scenario, &person.mind, simulation.ticks());
    if all.is_empty() {
        theme::note(ui, "Nothing memorable has happened to it.");
    }
    for it in all {
        let (name, at) = (&scenario.layers.recollections.kinds[it.kind].name, scenario.seconds_in(it.tick));
        let about = it.who.map(|id| format!(", about {}", names::of(scenario, id))).unwrap_or_default();
        let after = scenario.layers.temperament.name_of(it.option).map(|option| format!(", after {option}"));
        ui.label(format!("{name} at {at:.0} s{about}{}", after.unwrap_or_default()));
    }
}
