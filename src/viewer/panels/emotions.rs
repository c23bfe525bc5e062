//! The inspector's part on emotions: what the selected agent feels and remembers, and the last event that reached it.

use egui::{Align, CollapsingHeader, Grid, Layout, RichText, Slider, SliderClamping, Ui};

use super::inspector::{Wish, shares};
use crate::{
    columns::{EMOTIONS, EXTREME, Feeling, NOBODY},
    layout::constants::{CAME_SHIFT, SEVERAL},
    render::scale::EMOTION_COLOURS,
    scenario::{Scenario, layers::emotion::FACTORS},
    viewer::{names, person::Person, theme},
};

pub(super) fn show(ui: &mut Ui, scenario: &Scenario, (id, person): (u32, &Person), wishes: &mut Vec<Wish>) {
    let columns = &scenario.columns;
    let layer = |ui: &mut Ui, field: &str, wishes: &mut Vec<Wish>| {
        let pairs = std::array::from_fn(|pair| columns.index_of(&format!("{field}_{pair}")));
        let feeling = pairs.map(|column| columns[column].get(&person.mind) as f32);
        wishes.extend(scales(ui, field, feeling).map(|(pair, value)| Wish::Set(pairs[pair], value)));
    };
    theme::section(ui, "Emotion");
    layer(ui, "emotion", wishes);
    last_event(ui, scenario, (id, person), wishes);
    CollapsingHeader::new("Slow mood").show_unindented(ui, |ui| layer(ui, "mood", wishes));
    CollapsingHeader::new("Social-cognitive factors")
        .show_unindented(ui, |ui| shares(ui, &FACTORS, scenario, person, wishes));
    CollapsingHeader::new("Memories").show_unindented(ui, |ui| memories(ui, scenario, person, wishes));
}

/// A slider for each pair of emotions, between its two names. Returns the pair that was moved, and its new value.
fn scales(ui: &mut Ui, what: &str, feeling: Feeling) -> Option<(usize, f32)> {
    let mut moved = None;
    ui.spacing_mut().slider_width = (ui.available_width() - 190.0).clamp(32.0, 104.0);
    Grid::new(what).num_columns(3).spacing([6.0, 2.0]).show(ui, |ui| {
        for (pair, mut value) in feeling.into_iter().enumerate() {
            let name = |emotion: usize, amount: f32| {
                let shown = if amount >= 0.005 {
                    format!("{} {amount:.2}", theme::short(EMOTIONS[emotion], 8))
                } else {
                    EMOTIONS[emotion].into()
                };
                let colour = theme::colour(EMOTION_COLOURS[emotion]).lerp_to_gamma(theme::BRIGHT, 0.35);
                RichText::new(shown)
                    .size(12.5)
                    .color(theme::FAINT.lerp_to_gamma(colour, (8.0 * amount).clamp(0.0, 1.0)))
            };
            let (dark, bright) = (name(2 * pair + 1, -value), name(2 * pair, value));
            ui.allocate_ui_with_layout([88.0, 16.0].into(), Layout::right_to_left(Align::Center), |ui| ui.label(dark));
            let slider = ui.add(
                Slider::new(&mut value, -EXTREME..=EXTREME)
                    .clamping(SliderClamping::Edits)
                    .show_value(false)
                    .trailing_fill(false),
            );
            slider.widget_info(|| {
                egui::WidgetInfo::slider(true, value.into(), format!("{what}: {}", EMOTIONS[2 * pair]))
            });
            moved = moved.or(slider.changed().then_some((pair, value)));
            ui.label(bright);
            ui.end_row();
        }
    });
    moved
}

fn last_event(ui: &mut Ui, scenario: &Scenario, (id, person): (u32, &Person), wishes: &mut Vec<Wish>) {
    // While several signals of a kind are unread, their entry holds counts in place of a tick.
    let came = |column: usize| match scenario.columns[column + 3].bits(&person.mind) {
        entry if entry & SEVERAL == SEVERAL => scenario.ticks_in(scenario.columns[column + 1].get(&person.mind)),
        entry => entry >> CAME_SHIFT,
    };
    let heard = scenario.signals.iter().filter(|signal| came(signal.column) > 0);
    let Some(signal) = heard.max_by_key(|signal| came(signal.column)) else {
        theme::note(ui, "No event has come to it yet.");
        return;
    };
    let (source, at) = (scenario.columns[signal.column].get(&person.mind), scenario.seconds_in(came(signal.column)));
    ui.horizontal_wrapped(|ui| {
        let from = if source == NOBODY {
            "someone forgotten"
        } else if source == f64::from(id) {
            "the world"
        } else {
            ""
        };
        ui.label(format!("Last event: {} at {at:.0} s, from {from}", signal.name));
        if from.is_empty() && ui.button(names::of(scenario, source as u32)).clicked() {
            wishes.push(Wish::Select(Some(source as u32)));
        }
    });
}

fn memories(ui: &mut Ui, scenario: &Scenario, person: &Person, wishes: &mut Vec<Wish>) {
    if person.ties.is_empty() {
        theme::note(ui, "It remembers nobody yet.");
    }
    for tie in &person.ties {
        let memory = person.memories[tie.slot];
        let strongest = (0..memory.len()).max_by(|&a, &b| memory[a].abs().total_cmp(&memory[b].abs())).unwrap_or(0);
        let gist = match memory[strongest] {
            0.0 => "nothing".to_owned(),
            amount => format!("{} {:.2}", EMOTIONS[2 * strongest + usize::from(amount < 0.0)], amount.abs()),
        };
        CollapsingHeader::new(format!("Of {}: {gist}", names::of(scenario, tie.id))).id_salt(tie.id).show_unindented(
            ui,
            |ui| {
                if let Some((pair, value)) = scales(ui, "memory", memory) {
                    let mut memories = person.memories;
                    memories[tie.slot][pair] = value;
                    wishes.push(Wish::Remember(Box::new(memories)));
                }
            },
        );
    }
}
