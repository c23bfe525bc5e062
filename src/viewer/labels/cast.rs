//! Where the agents in view are, and their names.

use std::collections::BTreeMap;

use egui::{Color32, FontId, Rect, vec2};
use glam::Vec2;

use super::board::{ABOVE, BELOW, Berth, Board, LEFT, Of, RIGHT, around};
use crate::{
    error::Result,
    layout::{constants::GONE, records::Body},
    scenario::Scenario,
    sim::probe::Dossier,
    viewer::{Session, camera::Lens, names, theme},
};

/// In a copy of up to so many agents, all have their names on the map. Otherwise only actors do.
const SMALL_CAST: u32 = 32;
/// In a run of up to so many agents, every body is read back, so that labels keep off all faces.
const MOST_READ: u64 = 4096;
/// The radius in points from which a figure has a face.
const SMALLEST_FACE: f32 = 4.5;

/// The room that each agent in view takes on the screen, by its id.
pub(super) type Figures = BTreeMap<u32, Rect>;

/// An agent's id, and where its last move began and ended.
pub(super) type Track = (u32, [Vec2; 2]);

#[derive(Default)]
pub(super) struct Cast {
    tracks: Vec<Track>,
    /// The agents that have names, the actors first.
    pub named: Vec<u32>,
    /// Theirs, in the same order. Empty unless anyone can speak, or there are too many bodies to read.
    pub dossiers: Vec<Dossier>,
}

pub(super) fn track_of(scenario: &Scenario, body: &Body) -> Track {
    (body.id, [body.position - body.velocity() * scenario.tick as f32, body.position])
}

impl Cast {
    pub fn read(session: &Session, lens: &Lens) -> Result<Self> {
        let Session { simulation, probe, copy, .. } = session;
        let (scenario, count) = (&simulation.scenario, simulation.scenario.agents_per_copy());
        let mut named = Vec::from_iter(scenario.actors().map(|actor| actor.0));
        let others = Vec::from_iter((0..count).take_while(|_| count <= SMALL_CAST).filter(|id| !named.contains(id)));
        named.extend(others);
        let reads_all =
            scenario.agents() <= MOST_READ && (count <= SMALL_CAST || lens.figure_radius(scenario) >= SMALLEST_FACE);
        let has_speech = ["talked_at", "remarked_at"].iter().any(|column| scenario.columns.find(column).is_some());
        let dossiers = if has_speech || !reads_all { probe.dossiers(simulation, *copy, &named)? } else { Vec::new() };
        let tracks = if reads_all {
            let mut bodies = simulation.live_bodies()?;
            bodies.retain(|body| body.copy == *copy && body.goal & GONE == 0);
            bodies.iter().map(|body| track_of(scenario, body)).collect()
        } else {
            let bodies = named.iter().zip(&dossiers).filter_map(|(&id, dossier)| Some(Body { id, ..dossier.body? }));
            bodies.map(|body| track_of(scenario, &body)).collect()
        };
        Ok(Self { tracks, named, dossiers })
    }

    /// All who are known to be in view: the cast, the watched agents and these speakers.
    pub fn figures(&self, lens: &Lens, session: &Session, lag: f32, speakers: impl Iterator<Item = Track>) -> Figures {
        let (scenario, watched) = (&session.simulation.scenario, &session.watched);
        let radius = lens.figure_radius(scenario).max(2.0);
        // In a tilted view, a figure stands on its position.
        let rise = vec2(0.0, -1.45 * radius * lens.orbit.tilt.sin());
        let figure = |(id, [from, to]): Track| {
            let point = scenario.world.in_plan(to.lerp(from, lag));
            let rect = Rect::from_center_size(lens.project(point) + rise, vec2(2.4, 3.1) * radius);
            let has_label = || self.named.contains(&id);
            (lens.pane.intersects(rect) && point.z < lens.orbit.cut && (!has_label() || lens.sees(point)))
                .then_some((id, rect))
        };
        let of_watched = watched.subjects().filter_map(|(_, it)| Some((it.id, watched.person(it.id)?.track?)));
        self.tracks.iter().copied().chain(speakers).chain(of_watched).filter_map(figure).collect()
    }

    /// Leaves out a name that has no room.
    pub fn name_others(&self, board: &mut Board, session: &Session, figures: &Figures) {
        let scenario = &session.simulation.scenario;
        let actors = scenario.actors().count();
        for (n, &id) in self.named.iter().enumerate() {
            let is_named = board.has_placed(Of::Agent(id)) || board.has_placed(Of::Speech(id));
            let Some(&figure) = figures.get(&id).filter(|_| !is_named) else { continue };
            let (size, colour) = if n < actors { (13.0, theme::BRIGHT) } else { (11.5, Color32::from_gray(205)) };
            tag(board, (id, figure), names::of(scenario, id), FontId::proportional(size), colour, n < actors);
        }
    }
}

/// The selected agent comes first, and then the pinned ones.
pub(super) fn name_watched(board: &mut Board, session: &Session, figures: &Figures) {
    let (scenario, watched) = (&session.simulation.scenario, &session.watched);
    for id in watched.selected().into_iter().chain(watched.pinned().iter().copied()) {
        let Some(figure) = figures.get(&id).filter(|_| !board.has_placed(Of::Agent(id))) else { continue };
        let colour = if watched.selected() == Some(id) { theme::BRIGHT } else { theme::ACCENT };
        // Outside its ring.
        let ring =
            Rect::from_center_size(figure.center(), egui::Vec2::splat(2.0 * figure.width()).max(vec2(16.0, 16.0)));
        tag(board, (id, ring), names::of(scenario, id), FontId::proportional(13.0), colour, true);
    }
}

/// If it `matters`, a name that has no room by its figure stands further off, at the end of a line.
fn tag(board: &mut Board, (id, figure): (u32, Rect), name: String, font: FontId, colour: Color32, matters: bool) {
    /// In points.
    const FURTHER: [f32; 3] = [0.0, 18.0, 40.0];
    let text = board.painter.layout_no_wrap(theme::short(&name, 24), font, colour);
    let size = text.size() + vec2(8.0, 2.0);
    let rings = FURTHER.iter().take(if matters { FURTHER.len() } else { 1 });
    // At a corner, one name of many would seem to be a neighbour's.
    let sides = |&far: &f32| around(figure.expand(far), size, [BELOW, ABOVE, LEFT, RIGHT]).take(4);
    let berths = Vec::from_iter(rings.flat_map(sides));
    let Some(Berth { rect, is_clear }) = board.place(Of::Agent(id), &berths) else { return };
    if !is_clear && !matters {
        return;
    }
    if !figure.expand(FURTHER[1] / 2.0).intersects(rect) {
        let from = rect.clamp(figure.center());
        board.painter.line_segment([from, figure.clamp(from)], (1.0, colour.gamma_multiply(0.7)));
    }
    // In a throng there is no clear berth, and the name is still wanted.
    board.write(Berth { rect, is_clear: true }, text, theme::VOID.gamma_multiply(if matters { 0.85 } else { 0.6 }));
}
