//! A card for each pinned agent, down the left of the map.

use egui::{Align2, FontId, Rect, RichText, Sense, Ui, pos2, vec2};
use glam::Vec2;

use crate::{
    columns::TRAITS,
    render::scale::{Ramp, mood_colour},
    scenario::Scenario,
    viewer::{PORTRAIT_TEXTURE, Session, person::Person, theme},
};

/// `part` is the portrait's UV rectangle in the sheet of portraits.
pub(super) fn portrait(ui: &mut Ui, part: Rect, mood: Vec2, side: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
    ui.painter().rect_filled(rect, 8.0, theme::RAISED.lerp_to_gamma(theme::colour(mood_colour(mood)), 0.2));
    ui.painter().image(PORTRAIT_TEXTURE, rect, part, egui::Color32::WHITE);
}

pub(in crate::viewer) fn cards(ui: &Ui, pane: Rect, session: &mut Session) {
    let (watched, scenario) = (&session.watched, &session.simulation.scenario);
    if watched.pinned().is_empty() || pane.size().min_elem() < 200.0 {
        return;
    }
    let (mut chosen, mut unpinned) = (None, None);
    let area =
        egui::Area::new(egui::Id::unique("cards")).order(egui::Order::Middle).fixed_pos(pane.min + vec2(10.0, 42.0));
    area.show(ui.ctx(), |ui| {
        // Between the search's button and the ruler.
        let height = pane.height() - 98.0;
        // Full cards would take too much of a small map.
        let is_small = pane.width() < 700.0 || 87.0 * watched.pinned().len() as f32 > height;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for &id in watched.pinned() {
                let Some((person, (_, picture))) = watched.person(id).zip(watched.subject(id)) else { continue };
                let edge = if watched.selected() == Some(id) { theme::BRIGHT } else { theme::RAISED };
                let frame = theme::card().inner_margin(if is_small { 3 } else { 6 }).stroke((1.0, edge));
                let card = ui.scope_builder(egui::UiBuilder::new().id_salt(id).sense(Sense::CLICK), |ui| {
                    frame.show(ui, |ui| {
                        ui.horizontal(|ui| {
                            portrait(ui, picture, person.mood, if is_small { 30.0 } else { 68.0 });
                            let text = ui.vertical(|ui| facts(ui, scenario, person, is_small));
                            unpinned = unpinned.or(text.inner.then_some(id));
                        })
                    })
                });
                card.response
                    .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Card of #{id}")));
                chosen = chosen.or(card.response.clicked().then_some(id));
            }
        });
    });
    unpinned.into_iter().for_each(|id| session.watched.toggle_pin(id));
    chosen.into_iter().for_each(|id| session.watched.select(Some(id)));
}

/// Draws a card's text. Returns whether "unpin" was clicked.
fn facts(ui: &mut Ui, scenario: &Scenario, person: &Person, is_small: bool) -> bool {
    ui.set_width(if is_small { 92.0 } else { 136.0 });
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 14.0;
    let name = |ui: &mut Ui| {
        ui.label(RichText::new(&person.name).size(if is_small { 12.5 } else { 14.0 }).color(theme::BRIGHT))
    };
    let unpin = |ui: &mut Ui| {
        ui.add(egui::Button::new(RichText::new("unpin").small().color(theme::FAINT)).frame(false).small())
    };
    let (_, unpin) = egui::Sides::new().shrink_left().truncate().show(ui, name, unpin);
    let doing = theme::with_icon(person.action(scenario), &person.doing(scenario));
    ui.add(egui::Label::new(RichText::new(doing).size(12.0)).truncate());
    if is_small {
        return unpin.clicked();
    }

    let (rect, response) = ui.allocate_exact_size(vec2(136.0, 32.0), Sense::hover());
    let (painter, small) = (ui.painter(), FontId::proportional(10.5));
    let traits = TRAITS.map(|name| (name, scenario.columns.named(name).get(&person.mind) as f32));
    for (n, (name, value)) in traits.iter().enumerate() {
        let column = Rect::from_min_size(rect.min + vec2(11.5 * n as f32, 2.0), vec2(8.0, 18.0));
        painter.rect_filled(column, 1.5, theme::RAISED);
        painter.rect_filled(
            column.with_min_y(column.bottom() - value * column.height()),
            1.5,
            theme::colour(Ramp::Rising.colour(*value)),
        );
        painter.text(column.center_bottom(), Align2::CENTER_TOP, name[..1].to_uppercase(), small.clone(), theme::FAINT);
    }
    for (name, value, y) in [("pleasant", person.mood.x, 9.0), ("energy", person.mood.y, 23.0)] {
        painter.text(
            pos2(rect.right(), rect.top() + y),
            Align2::RIGHT_CENTER,
            format!("{name} {value:+.2}"),
            small.clone(),
            theme::BRIGHT,
        );
    }
    response.on_hover_text(traits.map(|(name, value)| format!("{name} {value:.2}")).join("\n"));
    unpin.clicked()
}
