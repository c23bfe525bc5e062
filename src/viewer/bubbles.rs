//! Speech bubbles for the agents near the camera.

use egui::{Align2, FontId, Painter, Rect, Stroke, vec2};

use super::{Session, camera::Lens, person::Person, theme};
use crate::{
    error::Result,
    scenario::{Decider, layers::temperament::Remark},
    world::RADIUS,
};

/// In metres a point: when zoomed out further than this, no bubbles are shown.
const EARSHOT: f32 = 0.25;

#[derive(Default)]
pub(super) struct Bubbles(Vec<(Person, String)>);

impl Bubbles {
    /// The simulation must be between ticks.
    pub fn listen(session: &Session, lens: &Lens) -> Result<Self> {
        let Session { simulation, probe, copy, .. } = session;
        if !simulation.scenario.decides_by(Decider::Temperament) || lens.scale > EARSHOT {
            return Ok(Self::default());
        }
        let Some(centre) = lens.in_world(lens.pane.center()) else { return Ok(Self::default()) };
        let ids = probe.speakers(simulation, *copy, centre, lens.scale * lens.pane.size().length() / 2.0)?;
        let heard = ids.iter().zip(probe.dossiers(simulation, *copy, &ids)?).filter_map(|(&id, dossier)| {
            let words = Remark::of(&simulation.scenario, &dossier.mind)?.words(&simulation.scenario);
            Some((Person::new(simulation, id, dossier), words))
        });
        Ok(Self(heard.filter(|heard| !heard.1.is_empty()).collect()))
    }

    /// Draws the bubbles. One that would cover another goes above it.
    pub fn draw(&self, painter: &Painter, lens: &Lens, lag: f32) {
        let mut taken: Vec<Rect> = Vec::new();
        let mut shapes = Vec::new();
        for (person, words) in &self.0 {
            let Some([from, to]) = person.track else { continue };
            let mouth = lens.figure_on_screen(to.lerp(from, lag)) - vec2(0.0, 2.0 * RADIUS / lens.scale);
            let text =
                painter.layout(format!("{}: {words}", person.name), FontId::proportional(13.0), theme::VOID, 210.0);
            let mut rect =
                Align2::CENTER_BOTTOM.anchor_size(mouth - vec2(0.0, 36.0), text.size()).expand2(vec2(7.0, 4.0));
            while let Some(other) = taken.iter().find(|other| other.intersects(rect)) {
                rect = rect.translate(vec2(0.0, other.top() - rect.bottom() - 4.0));
            }
            painter.line_segment([mouth, rect.center_bottom()], Stroke::new(1.2, theme::BRIGHT));
            taken.push(rect);
            shapes.push(text);
        }
        for (rect, text) in taken.into_iter().zip(shapes) {
            painter.rect_filled(rect, 7.0, theme::BRIGHT);
            painter.galley(rect.min + vec2(7.0, 4.0), text, theme::VOID);
        }
    }
}
