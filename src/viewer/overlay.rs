//! What is drawn over the map: the watched agents' rings, lines and waypoints, the ruler and the legends.

use egui::{Align2, Color32, Context, FontId, Id, Painter, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, vec2};

use super::{
    Session,
    camera::Lens,
    person::{Acquaintance, Person},
    story::close_button,
    theme,
};
use crate::{
    render::{
        Legend, Legends, Scale,
        scale::{QUADRANTS, Ramp, round_below},
    },
    scenario::{Scenario, layers::exploration},
    world::RADIUS,
};

pub(super) fn liking_colour(perception: f32) -> Color32 {
    // Exaggerated, since perceptions seldom stray far from a half.
    theme::colour(Ramp::Diverging.colour((0.5 + 12.0 * (perception - 0.5)).clamp(0.0, 1.0)))
}

/// Which of the words on and about the map are open. egui keeps it, since it is the same for every pane and every run.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub description: bool,
    /// Whether the scenario has a description or a caption.
    pub has_description: bool,
    pub names: bool,
    pub legend: bool,
}

impl Shown {
    pub fn get(context: &Context) -> Self {
        let kept = context.data(|data| data.get_temp(Id::NULL));
        kept.unwrap_or(Self { description: true, has_description: false, names: true, legend: true })
    }

    pub fn change(context: &Context, change: impl FnOnce(&mut Self)) {
        let mut shown = Self::get(context);
        change(&mut shown);
        context.data_mut(|data| _ = data.insert_temp(Id::NULL, shown));
    }
}

/// The part of a line that is outside a ring round its start, and near the pane.
fn spoke(pane: Rect, from: Pos2, to: Pos2, gaps: [f32; 2]) -> Option<[Pos2; 2]> {
    let (way, length) = ((to - from).normalized(), from.distance(to));
    let end = (length - gaps[1]).min(from.distance(pane.center()) + pane.size().length());
    let start = gaps[0].max(from.distance(pane.center()) - pane.size().length());
    (end > start).then_some([from + way * start, from + way * end])
}

fn visited_waypoints(painter: &Painter, lens: &Lens, scenario: &Scenario, person: &Person) {
    let Some(waypoints) = &scenario.waypoints else { return };
    let radius = (scenario.places[0].radius / lens.scale).max(3.0);
    for n in exploration::visited(&scenario.columns, &person.mind) {
        let at = lens.on_screen(waypoints.graph.points[n]);
        painter.circle(at, radius, theme::ACCENT.gamma_multiply(0.22), (1.5, theme::ACCENT));
    }
}

pub(super) fn agents(painter: &Painter, lens: &Lens, session: &Session, lag: f32) {
    let watched = &session.watched;
    let (body, on_screen) = (RADIUS / lens.scale, |id| watched.position(id, lag).map(|at| lens.figure_on_screen(at)));
    let ring = (2.3 * body).max(7.0);
    for (_, subject) in watched.subjects() {
        let (Some(person), Some(at)) = (watched.person(subject.id), on_screen(subject.id)) else { continue };
        let selected = watched.selected() == Some(subject.id);
        if selected {
            visited_waypoints(painter, lens, &session.simulation.scenario, person);
        }
        for &Acquaintance { id: other, perception, .. } in person.ties.iter().filter(|_| selected) {
            let Some(there) = on_screen(other) else { continue };
            let (colour, small) = (liking_colour(perception), (1.9 * body).max(3.0));
            painter.extend(
                spoke(lens.pane, at, there, [ring, small])
                    .map(|line| Shape::line_segment(line, (1.2, colour.gamma_multiply(0.55)))),
            );
            painter.circle_stroke(there, small, (1.2, colour.gamma_multiply(0.7)));
        }
        let colour = if selected { theme::BRIGHT } else { theme::ACCENT };
        let object = watched.object_of(person, lag).map(|object| lens.on_screen(object));
        if let Some(line) = object.and_then(|object| spoke(lens.pane, at, object, [1.2 * body; 2])) {
            painter.extend(Shape::dashed_line(&line, (1.6, colour), 6.0, 5.0));
            painter.circle_filled(line[1], 3.0, colour);
        }
        painter.circle_stroke(at, ring, (4.0, theme::VOID.gamma_multiply(0.6)));
        painter.circle_stroke(at, ring, (1.8, colour));
    }
}

pub(super) fn ruler(painter: &Painter, lens: &Lens) {
    let metres = round_below(130.0 * lens.scale);
    let (left, length) = (lens.pane.left_bottom() + vec2(18.0, -16.0), metres / lens.scale);
    painter.rect_filled(
        Rect::from_min_size(left - vec2(8.0, 22.0), vec2(length + 16.0, 30.0)),
        6.0,
        theme::PANEL.gamma_multiply(0.85),
    );
    painter.line_segment([left, left + vec2(length, 0.0)], (2.0, theme::BRIGHT));
    painter.text(
        left - vec2(0.0, 4.0),
        Align2::LEFT_BOTTOM,
        format!("{metres} m"),
        FontId::proportional(12.5),
        theme::BRIGHT,
    );
}

/// The circle that a dropped event would reach.
pub(super) fn reach(painter: &Painter, centre: Pos2, radius: f32) {
    painter.circle(centre, radius, theme::BRIGHT.gamma_multiply(0.06), (1.5, theme::BRIGHT));
}

/// Draws a poke's ripple, `age` seconds after the poke. Returns whether it still shows.
pub(super) fn ripple(painter: &Painter, centre: Pos2, radius: f32, age: f32) -> bool {
    let left = 1.0 - age / 0.7;
    if left > 0.0 {
        painter.circle_stroke(
            centre,
            radius * (1.0 - left.powi(3)),
            Stroke::new(3.0, theme::BRIGHT.gamma_multiply(left)),
        );
        painter.ctx().request_repaint();
    }
    left > 0.0
}

/// In points: the width of a legend, and of one on a small map.
const LEGEND_WIDTH: f32 = 150.0;
const COMPACT_WIDTH: f32 = 112.0;

pub(super) fn legends(ui: &Ui, pane: Rect, legends: &Legends) {
    if pane.width() < 2.5 * COMPACT_WIDTH || pane.height() < 1.8 * COMPACT_WIDTH {
        return;
    }
    let is_compact = pane.width() < 4.5 * LEGEND_WIDTH || pane.height() < 3.0 * LEGEND_WIDTH;
    let (width, margin) = if is_compact { (COMPACT_WIDTH, 5) } else { (LEGEND_WIDTH, 8) };
    let mut is_open = Shown::get(ui.ctx()).legend;
    let area = egui::Area::new(Id::unique("legends")).order(egui::Order::Background);
    area.pivot(Align2::RIGHT_BOTTOM).fixed_pos(pane.right_bottom() - vec2(10.0, 10.0)).show(ui.ctx(), |ui| {
        if !is_open {
            is_open = ui.button("Legend").on_hover_text("What the colours mean: L").clicked();
            return;
        }
        for (n, (legend, caption)) in legends.captioned().into_iter().enumerate() {
            theme::card().inner_margin(margin).show(ui, |ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing.y = 3.0;
                let title =
                    RichText::new(&legend.title).color(theme::BRIGHT).size(if is_compact { 12.0 } else { 14.0 });
                let title = |ui: &mut Ui| ui.add(egui::Label::new(title).truncate()).on_hover_text(caption);
                let close = |ui: &mut Ui| n == 0 && close_button(ui, "Close the legend", "L");
                is_open &= !egui::Sides::new().height(14.0).shrink_left().truncate().show(ui, title, close).1;
                draw_scale(ui, legend, is_compact);
                if !is_compact {
                    theme::note(ui, caption);
                }
            });
        }
    });
    Shown::change(ui.ctx(), |shown| shown.legend = is_open);
}

fn draw_scale(ui: &mut Ui, legend: &Legend, is_compact: bool) {
    let width = ui.available_width();
    let (small, shade) = (FontId::proportional(11.5), |at| theme::colour(legend.scale.colour(at)));
    match &legend.scale {
        Scale::MoodPlane => {
            let (rect, _) = ui.allocate_exact_size(vec2(width, if is_compact { 44.0 } else { 84.0 }), Sense::hover());
            ui.painter().add(theme::gradient(rect, shade));
            name_quadrants(ui.painter(), rect, |right| if right { theme::VOID } else { theme::BRIGHT });
        }
        Scale::Ramp(_, labels) => {
            let (rect, _) = ui.allocate_exact_size(vec2(width, 28.0), Sense::hover());
            ui.painter().add(theme::gradient(rect.with_max_y(rect.top() + 12.0), shade));
            let is_crowded = is_compact && labels.iter().any(|label| label.len() > 6);
            let ends = labels.iter().zip([Align2::LEFT_BOTTOM, Align2::CENTER_BOTTOM, Align2::RIGHT_BOTTOM]);
            for (label, align) in ends.step_by(if is_crowded { 2 } else { 1 }) {
                ui.painter().text(align.pos_in_rect(&rect), align, label, small.clone(), theme::BRIGHT);
            }
        }
        Scale::Swatches(_) | Scale::Emotions => {
            theme::coloured_keys(ui, legend.scale.key(), if is_compact { 4 } else { 7 })
        }
    }
}

/// `colour` is told whether the name is on the pleasant side.
pub(super) fn name_quadrants(painter: &Painter, plane: Rect, colour: impl Fn(bool) -> Color32) {
    for (name, corner) in QUADRANTS {
        let side = |far: bool| if far { egui::Align::Max } else { egui::Align::Min };
        let align = Align2([side(corner.x > 0.0), side(corner.y < 0.0)]);
        painter.text(
            align.pos_in_rect(&plane.shrink(4.0)),
            align,
            name,
            FontId::proportional(12.0),
            colour(corner.x > 0.0),
        );
    }
}
