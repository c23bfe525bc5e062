//! The inspector's part on the selected agent's story, with the latest moment first.

use egui::{Label, RichText, Sense, Ui, vec2};

use super::inspector::Wish;
use crate::{
    report::story::Line,
    scenario::Scenario,
    viewer::{hindsight::Known, theme},
};

/// How many lines show at first. Each click on "Earlier" shows four times as many.
const FEW: usize = 3;

pub(super) fn show(ui: &mut Ui, scenario: &Scenario, id: u32, known: &Known, wishes: &mut Vec<Wish>) {
    theme::section(ui, "Story");
    let Some(story) = &known.story else {
        let words = match known.progress {
            _ if known.lacks_room => "There is no memory free to replay its story.",
            Some(_) => "Replaying its story…",
            None => "Pause to read its story.",
        };
        theme::note(ui, words);
        return;
    };
    let key = ui.scope_id().with(("story", id));
    let mut most = ui.data(|data| data.get_temp(key)).unwrap_or(FEW);
    story.lines.iter().rev().take(most).for_each(|it| line(ui, it, wishes));
    let [since, until] = [story.since, story.until].map(|ticks| scenario.seconds_in(ticks));
    let hidden = story.lines.len().saturating_sub(most);
    ui.horizontal_wrapped(|ui| {
        if hidden > 0 && ui.small_button(format!("{hidden} earlier")).clicked() {
            most *= 4;
        }
        if most > FEW && ui.small_button("Fewer").clicked() {
            most = FEW;
        }
        let told = if story.lines.is_empty() { "Nothing befell it from" } else { "From" };
        theme::note(ui, format!("{told} {since} s to {until} s."));
        if let Some(progress) = known.progress {
            theme::note(ui, format!("Replaying: {:.0}%", 100.0 * progress));
        } else if story.has_earlier && !known.wants_all {
            let button = ui.small_button("From the start").on_hover_text("Replays the whole run while it is paused");
            wishes.extend(button.clicked().then_some(Wish::WholeStory));
        }
    });
    ui.data_mut(|data| data.insert_temp(key, most));
}

fn line(ui: &mut Ui, Line { time, text, by, is_trouble }: &Line, wishes: &mut Vec<Wish>) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (rect, _) = ui.allocate_exact_size(vec2(42.0, 15.0), Sense::hover());
        let (time, font) = (format!("{time:.*} s", usize::from(*time < 1000.0)), egui::FontId::proportional(11.5));
        ui.painter().text(rect.right_center(), egui::Align2::RIGHT_CENTER, time, font, theme::FAINT);
        let colour = if *is_trouble { theme::WARNING } else { ui.visuals().text_color() };
        let label = Label::new(RichText::new(text.replace('`', "")).size(12.5).color(colour)).wrap();
        match by {
            Some(other) => {
                let label = ui.add(label.sense(Sense::CLICK)).on_hover_cursor(egui::CursorIcon::PointingHand);
                let clicked = label.on_hover_text(format!("Click to go to #{other}.")).clicked();
                wishes.extend(clicked.then_some(Wish::Select(Some(*other))));
            }
            None => _ = ui.add(label),
        }
    });
}
