//! The strip under the top bar: a field for the time, and a track to scrub, with its marks.

use std::cell::Cell;

use egui::{
    Align2, CursorIcon, DragValue, FontId, Id, Margin, Painter, Pos2, Rect, RichText, Role, Sense, Shape, Stroke, Ui,
    WidgetInfo, emath::smart_aim::best_in_range_f64, pos2, vec2,
};

use super::{
    EVENT_COLOUR,
    events::headline,
    findings::{Standing, title, visit},
    time_of,
};
use crate::{
    scenario::Scenario,
    viewer::{Pace, Session, camera::Lens, theme},
};

/// In points: the height of the track, and of the lanes of marks above and below it.
const TRACK: f32 = 14.0;
const LANE: f32 = 9.0;
/// Marks of one lane that are closer than this many points are shown as one.
const APART: f32 = 9.0;
/// In seconds. The track shows no more than this of a long scenario at first, and doubles it as the run goes on.
const FIRST_SPAN: f64 = 300.0;
/// The furthest tick that can be asked for.
const LAST_TICK: u32 = 1 << 30;

/// The ticks that the track stands for, and where it is.
#[derive(Clone, Copy)]
struct Track {
    first: u32,
    last: u32,
    rect: Rect,
}

/// What is marked, by its place in its list.
#[derive(Clone, Copy)]
enum Mark {
    Event(usize),
    Planned(usize),
    Change(usize),
    Finding(usize),
}

pub(in crate::viewer) fn strip(ui: &mut Ui, session: &mut Session, pace: &mut Pace, lens: &mut Lens) {
    let frame = theme::panel().inner_margin(Margin::symmetric(12, 1));
    egui::Panel::top("timeline").frame(frame).resizable(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(TRACK + 2.0 * LANE);
            time_field(ui, session, pace);
            let (rect, _) =
                ui.allocate_exact_size(vec2(ui.available_width().max(20.0), TRACK + 2.0 * LANE), Sense::hover());
            let furthest = session.past.reached.max(pace.destination(session));
            let (first, scenario) = (session.first_tick(), &session.simulation.scenario);
            let track =
                Track { first, last: last_shown(scenario, first, furthest), rect: rect.shrink2(vec2(6.0, LANE)) };
            track.scrub(ui, session, pace);
            track.paint(ui.painter(), session);
            let clicked = track.marks(ui, session);
            track.paint_playhead(ui.painter(), session.simulation.ticks(), pace.destination(session));
            match clicked {
                Some((_, Mark::Finding(n))) => visit(session, pace, lens, n, None),
                Some((ticks, _)) => pace.run_to(ticks),
                None => {}
            }
        });
    });
}

/// The tick at the track's right end.
fn last_shown(scenario: &Scenario, first: u32, furthest: u32) -> u32 {
    let own = Some(scenario.ticks().saturating_sub(first)).filter(|&own| own > 0);
    let mut span = scenario.ticks_in(FIRST_SPAN).min(own.unwrap_or(u32::MAX)).max(1);
    while span < furthest - first {
        span = span.saturating_mul(2).min(own.filter(|&own| own > span).unwrap_or(u32::MAX));
    }
    first.saturating_add(span)
}

/// Reads seconds, or minutes and seconds as in `1:30`, or hours too.
fn parse_time(text: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches('s').replace(',', ".");
    let mut parts =
        text.split(':').map(|part| part.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0));
    parts.try_fold(0.0, |sum, part| Some(60.0 * sum + part?))
}

fn time_field(ui: &mut Ui, session: &Session, pace: &mut Pace) {
    const HELP: &str = "Type seconds, or minutes and seconds as in 1:30";
    /// For how many seconds a mistake is shown.
    const SHOWN: f64 = 4.0;
    let scenario = &session.simulation.scenario;
    let (label, is_mistaken) = (theme::note(ui, "Go to"), Cell::new(false));
    let mut seconds = scenario.seconds_in(pace.destination(session));
    let places = (-scenario.tick.log10()).ceil().max(1.0) as usize;
    let field = DragValue::new(&mut seconds)
        .speed(scenario.tick)
        .min_decimals(places)
        .max_decimals(places + 2)
        .suffix(" s")
        .min_size(vec2(72.0, 20.0))
        .update_while_editing(false)
        .custom_parser(|text| {
            let time = parse_time(text);
            is_mistaken.set(time.is_none());
            time
        });
    let field = ui.add(field).labelled_by(label.id).on_hover_text(format!("{HELP}. Or drag, for a tick at a time."));
    // A time that ran on would overwrite what is being typed.
    pace.paused |= field.has_focus();
    if field.changed() {
        pace.run_to(scenario.ticks_in(seconds).min(LAST_TICK));
    }
    let (id, now) = (field.id.with("mistaken"), ui.input(|input| input.time));
    if is_mistaken.get() {
        ui.data_mut(|data| data.insert_temp(id, now));
    }
    if ui.data(|data| data.get_temp(id)).is_some_and(|at: f64| now < at + SHOWN) {
        egui::Area::new(id).order(egui::Order::Foreground).fixed_pos(field.rect.left_bottom()).show(ui.ctx(), |ui| {
            let line = RichText::new(format!("That is not a time. {HELP}.")).color(theme::WARNING);
            theme::card().show(ui, |ui| ui.add(egui::Label::new(line).extend()));
        });
    }
}

impl Track {
    fn x_of(self, ticks: u32) -> f32 {
        let share = f64::from(ticks.clamp(self.first, self.last) - self.first) / f64::from(self.last - self.first);
        self.rect.left() + share as f32 * self.rect.width()
    }

    /// The tick of the roundest time that is within a point or so of `x`.
    fn tick_at(self, scenario: &Scenario, x: f32) -> u32 {
        let [first, last] = [self.first, self.last].map(|ticks| scenario.seconds_in(ticks));
        let time =
            |x: f32| first + f64::from((x - self.rect.left()) / self.rect.width()).clamp(0.0, 1.0) * (last - first);
        scenario.ticks_in(best_in_range_f64(time(x - 1.5), time(x + 1.5))).clamp(self.first, self.last.min(LAST_TICK))
    }

    fn scrub(self, ui: &Ui, session: &Session, pace: &mut Pace) {
        let scenario = &session.simulation.scenario;
        let response = ui.interact(self.rect.expand2(vec2(6.0, LANE)), Id::unique("track"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Timeline"));
        // A drag that stands still asks for nothing new, or the growing track would carry it along.
        let has_moved = response.drag_started() || response.drag_delta() != egui::Vec2::ZERO;
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked() || has_moved) {
            pace.run_to(self.tick_at(scenario, pointer.x));
        }
        if let Some(pointer) = response.hover_pos() {
            let time = time_of(scenario, self.tick_at(scenario, pointer.x));
            response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(time);
        }
    }

    /// The track is brightest up to the present, and dimmer as far as the run has been.
    fn paint(self, painter: &Painter, session: &Session) {
        /// The least room for a time's label, in points.
        const ROOM: f32 = 70.0;
        const ROUND_TIMES: [f64; 12] = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0];
        let (scenario, run) = (&session.simulation.scenario, egui::Color32::from_rgb(62, 96, 160));
        for (ticks, fill) in [
            (self.last, theme::VOID),
            (session.past.reached, run.gamma_multiply(0.4)),
            (session.simulation.ticks(), run),
        ] {
            painter.rect_filled(self.rect.with_max_x(self.x_of(ticks)), 3.0, fill);
        }
        let [first, last] = [self.first, self.last].map(|ticks| scenario.seconds_in(ticks));
        let least = (last - first) * f64::from(ROOM / self.rect.width());
        let step = ROUND_TIMES.into_iter().find(|&step| step >= least).unwrap_or((least / 3600.0).ceil() * 3600.0);
        for time in ((first / step).ceil() as u32..=(last / step) as u32).map(|n| f64::from(n) * step) {
            let x = self.x_of(scenario.ticks_in(time));
            if x + ROOM / 2.0 < self.rect.right() {
                painter.vline(x, self.rect.y_range(), (1.0, theme::FAINT.gamma_multiply(0.35)));
                let (at, font) = (pos2(x + 7.0, self.rect.center().y), FontId::proportional(10.5));
                painter.text(at, Align2::LEFT_CENTER, format!("{time} s"), font, theme::BRIGHT.gamma_multiply(0.7));
            }
        }
    }

    /// A line at the present, and during a seek another where it will end.
    fn paint_playhead(self, painter: &Painter, now: u32, destination: u32) {
        let span = self.rect.y_range().expand(3.0);
        painter.vline(self.x_of(now), span, (1.0, theme::FAINT));
        let head = Rect::from_x_y_ranges(egui::Rangef::point(self.x_of(destination)).expand(1.5), span);
        painter.rect_filled(head, 1.5, theme::BRIGHT);
    }

    /// Events are above the track, the user's changes on it, and findings below. Gives the one that was clicked.
    fn marks(self, ui: &Ui, session: &Session) -> Option<(u32, Mark)> {
        let (scenario, log) = (&session.simulation.scenario, &session.events);
        let planned = log.planned(scenario, self.first..=self.last).into_iter().map(|(at, n)| (at, Mark::Planned(n)));
        let findings = session.findings.of(scenario, Standing::Flaw);
        let lanes: [Vec<_>; 3] = [
            log.told.iter().map(|told| (told.first, Mark::Event(told.event))).chain(planned).collect(),
            session.past.changes.iter().enumerate().map(|(n, change)| (change.ticks, Mark::Change(n))).collect(),
            findings.map(|(n, finding)| (scenario.ticks_in(finding.time), Mark::Finding(n))).collect(),
        ];
        let heights = [self.rect.top() - LANE / 2.0, self.rect.center().y, self.rect.bottom() + LANE / 2.0];
        let mut clicked = None;
        for (lane, (mut marks, y)) in lanes.into_iter().zip(heights).enumerate() {
            marks.sort_by_key(|mark| mark.0);
            let mut rest = &marks[..];
            while let Some(&(ticks, first)) = rest.first() {
                let (at, cluster) = (pos2(self.x_of(ticks), y), rest);
                let count = rest.partition_point(|mark| self.x_of(mark.0) < at.x + APART).max(1);
                rest = &rest[count..];
                let rect = Rect::from_center_size(at, vec2(APART + 2.0, LANE + 4.0));
                let response = ui.interact(rect, Id::unique(("mark", lane, ticks)), Sense::CLICK);
                first.paint(ui.painter(), at, if response.hovered() { 5.5 } else { 4.0 });
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, describe(session, &cluster[..count])));
                let response = response.on_hover_ui(|ui| drop(ui.label(describe(session, &cluster[..count]))));
                clicked = clicked.or(response.clicked().then_some((ticks, first)));
            }
        }
        clicked
    }
}

impl Mark {
    /// Each kind has its own shape as well as its own colour.
    fn paint(self, painter: &Painter, at: Pos2, size: f32) {
        let corners = |corners: &[(f32, f32)]| corners.iter().map(|&(x, y)| at + size * vec2(x, y)).collect();
        let diamond = || corners(&[(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]);
        painter.add(match self {
            Self::Event(_) => Shape::convex_polygon(diamond(), EVENT_COLOUR, Stroke::NONE),
            Self::Planned(_) => Shape::closed_line(diamond(), (1.0, EVENT_COLOUR.gamma_multiply(0.6))),
            Self::Change(_) => Shape::circle_filled(at, size, theme::ACCENT),
            Self::Finding(_) => {
                Shape::convex_polygon(corners(&[(0.0, -1.0), (1.2, 1.0), (-1.2, 1.0)]), theme::WARNING, Stroke::NONE)
            }
        });
    }
}

/// A line for each of the first few marks and for the last.
fn describe(session: &Session, marks: &[(u32, Mark)]) -> String {
    const MOST: usize = 6;
    let scenario = &session.simulation.scenario;
    let line = |&(ticks, mark): &(u32, Mark)| {
        let what = match mark {
            Mark::Event(event) => headline(scenario, event),
            Mark::Planned(event) if scenario.events[event].when.constant().is_some() => {
                format!("{} (planned)", headline(scenario, event))
            }
            Mark::Planned(event) => format!("{} (if its condition holds)", headline(scenario, event)),
            Mark::Change(n) => session.past.changes[n].label.clone(),
            Mark::Finding(n) => title(&session.findings.all[n]),
        };
        format!("{}: {what}", time_of(scenario, ticks))
    };
    let mut lines = Vec::from_iter(marks.iter().take(MOST).map(line));
    if let [_, .., last] = &marks[lines.len() - 1..] {
        lines[MOST - 1] = format!("and {} more, and then", marks.len() - MOST);
        lines.push(line(last));
    }
    lines.join("\n")
}
