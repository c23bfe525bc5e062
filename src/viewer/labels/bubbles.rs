//! Speech bubbles: the remarks of the agents near the camera, and the lines of dialogues.

use egui::{FontId, Stroke, TextFormat, text::LayoutJob, vec2};

use super::{
    board::{ABOVE, BELOW, Berth, Board, LEFT, Of, RIGHT, around},
    cast::{Cast, Figures, Track, track_of},
};
use crate::{
    error::Result,
    layout::{constants::SPEAKING, records::Body},
    scenario::{
        Decider,
        layers::{dialogue::Exchange, temperament::Remark},
    },
    sim::probe::Dossier,
    viewer::{Session, camera::Lens, names, theme},
};

/// In metres a point: when zoomed out further than this, no bubbles are shown.
const EARSHOT: f32 = 0.25;
/// In points: how far from its speaker a bubble can be.
const DISTANCES: [f32; 4] = [12.0, 44.0, 90.0, 150.0];
/// In seconds: how long the words of an actor stay up. They are the story, so they outlast those of others.
const OF_AN_ACTOR: f64 = 10.0;
/// The most of the map that bubbles cover.
const SHARE: f32 = 0.15;

struct Bubble {
    speaker: Track,
    name: String,
    words: String,
    /// In a dialogue, what the speaker is replying to.
    heard: Option<String>,
}

#[derive(Default)]
pub(super) struct Bubbles(Vec<Bubble>);

impl Bubbles {
    pub fn listen(session: &Session, lens: &Lens, cast: &Cast) -> Result<Self> {
        let Session { simulation, probe, copy, .. } = session;
        let scenario = &simulation.scenario;
        if lens.scale > EARSHOT {
            return Ok(Self::default());
        }
        let bubble = |id: u32, dossier: &Dossier, words: String, heard| {
            let speaker = track_of(scenario, &Body { id, ..dossier.body? });
            (!words.is_empty()).then(|| Bubble { speaker, name: names::of(scenario, id), words, heard })
        };
        let age = |at: u32| scenario.seconds_in(simulation.ticks().saturating_sub(at));
        let actors = scenario.actors().count();
        let mut all =
            Vec::from_iter(cast.named.iter().zip(&cast.dossiers).enumerate().filter_map(|(n, (&id, dossier))| {
                let lasts = if n < actors { OF_AN_ACTOR } else { SPEAKING.into() };
                let exchange = Exchange::of(scenario, &dossier.mind).filter(|exchange| age(exchange.at) < lasts);
                if let Some(Exchange { said: Some((_, words)), heard, .. }) = exchange {
                    return bubble(id, dossier, words.to_owned(), heard.map(|answer| answer.words.clone()));
                }
                let remark = Remark::of(scenario, &dossier.mind).filter(|remark| age(remark.at) < lasts)?;
                bubble(id, dossier, remark.words(scenario), None)
            }));
        if scenario.decides_by(Decider::Temperament)
            && cast.named.len() < scenario.agents_per_copy() as usize
            && let Some(centre) = lens.in_world(lens.pane.center())
        {
            let mut ids = probe.speakers(simulation, *copy, centre, lens.scale * lens.pane.size().length() / 2.0)?;
            ids.retain(|&id| all.iter().all(|bubble| bubble.speaker.0 != id));
            // The nearest changes too often to decide who gets the best berth.
            ids.sort_unstable();
            all.extend(ids.iter().zip(probe.dossiers(simulation, *copy, &ids)?).filter_map(|(&id, dossier)| {
                bubble(id, &dossier, Remark::of(scenario, &dossier.mind)?.words(scenario), None)
            }));
        }
        Ok(Self(all))
    }

    pub fn speakers(&self) -> impl Iterator<Item = Track> {
        self.0.iter().map(|bubble| bubble.speaker)
    }

    /// A bubble that would cover a face is left out, unless it is the first.
    pub fn draw(&self, board: &mut Board, figures: &Figures) {
        let (mut placed, mut room) = (Vec::new(), SHARE * board.pane.area());
        for bubble in &self.0 {
            let Some(&figure) = figures.get(&bubble.speaker.0).filter(|_| room > 0.0) else { continue };
            let text = board.painter.layout_job(bubble.text((0.4 * board.pane.width()).clamp(120.0, 200.0)));
            let size = text.size() + vec2(14.0, 8.0);
            let berths =
                DISTANCES.iter().flat_map(|&far| around(figure.expand(far), size, [ABOVE, BELOW, RIGHT, LEFT]));
            let berth = board.place(Of::Speech(bubble.speaker.0), &Vec::from_iter(berths));
            let Some(berth) = berth.filter(|berth| berth.is_clear || placed.is_empty()) else { continue };
            let root = berth.rect.shrink(4.0).clamp(figure.center());
            board.painter.line_segment([root, figure.clamp(root)], Stroke::new(1.4, theme::BRIGHT));
            room -= berth.rect.area();
            placed.push((berth, text));
        }
        // After all the tails, so that none is drawn over a bubble.
        for (berth, text) in placed {
            let plate = theme::BRIGHT.gamma_multiply(if berth.is_clear { 1.0 } else { 0.6 });
            board.write(Berth { is_clear: true, ..berth }, text, plate);
        }
    }
}

impl Bubble {
    fn text(&self, width: f32) -> LayoutJob {
        let mut text = LayoutJob::default();
        let aside = theme::VOID.lerp_to_gamma(theme::FAINT, 0.55);
        if let Some(heard) = &self.heard {
            text.append(&format!("“{heard}”\n"), 0.0, TextFormat::simple(FontId::proportional(12.0), aside));
        }
        let words = format!("{}: {}", self.name, self.words);
        text.append(&words, 0.0, TextFormat::simple(FontId::proportional(13.0), theme::VOID));
        text.wrap.max_width = width;
        text
    }
}
