//! Finds room for labels. Each offers a few berths, the best first, and gets one that is free.

use std::{collections::HashMap, sync::Arc};

use egui::{Align2, Color32, Galley, Order, Painter, Rect, Vec2, vec2};

use crate::viewer::theme;

/// In seconds: how long a label keeps its berth when a better one comes free, and when a face comes under it.
const REST: f64 = 3.0;
const PATIENCE: f64 = 0.4;
/// The opacity of a label that has a face under it.
const FADED: f32 = 0.3;
/// In points: the gap between labels, and between a label and what it names.
const GAP: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Of {
    Agent(u32),
    Speech(u32),
    /// A place, and one of its spots.
    Place(usize, usize),
}

/// For each label of the last frame: which of its berths it had, and since when.
pub(super) type Memory = HashMap<Of, (usize, f64)>;

pub(super) struct Board<'a> {
    pub painter: &'a Painter,
    pub pane: Rect,
    faces: Vec<Rect>,
    /// The labels so far, and what floats over the map.
    taken: Vec<Rect>,
    earlier: Memory,
    memory: &'a mut Memory,
    now: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Berth {
    pub rect: Rect,
    /// Whether there is no face under it.
    pub is_clear: bool,
}

impl<'a> Board<'a> {
    pub fn new(painter: &'a Painter, pane: Rect, faces: Vec<Rect>, memory: &'a mut Memory) -> Self {
        let mut taken = painter.ctx().memory(|memory| {
            let layers = memory.areas().visible_layer_ids().into_iter().filter(|layer| layer.order < Order::Tooltip);
            let areas = layers.filter_map(|layer| memory.area_rect(layer.id));
            Vec::from_iter(areas.filter(|area| !area.contains_rect(pane.shrink(1.0))))
        });
        // The ruler.
        taken.push(Align2::LEFT_BOTTOM.align_size_within_rect(vec2(160.0, 40.0), pane));
        let now = painter.ctx().input(|input| input.time);
        Self { painter, pane, faces, taken, earlier: std::mem::take(memory), memory, now }
    }

    pub fn has_placed(&self, label: Of) -> bool {
        self.memory.contains_key(&label)
    }

    /// None if every berth is out of view or taken. A label does not move often, or it would be hard to read.
    pub fn place(&mut self, label: Of, berths: &[Rect]) -> Option<Berth> {
        let hits = |others: &[Rect], n: usize| others.iter().any(|other| other.intersects(berths[n]));
        let is_free =
            |&n: &usize| berths.get(n).is_some_and(|&it| self.pane.contains_rect(it)) && !hits(&self.taken, n);
        let is_clear = |&n: &usize| !hits(&self.faces, n);
        let last = self.earlier.get(&label).copied().filter(|last| is_free(&last.0));
        let kept = last.filter(|(n, since)| self.now - since < if is_clear(n) { REST } else { PATIENCE });
        let mut free = (0..berths.len()).filter(is_free);
        let chosen = kept.map(|kept| kept.0).or_else(|| free.clone().find(is_clear));
        let chosen = chosen.or(last.map(|last| last.0)).or_else(|| free.next())?;
        let berth = Berth { rect: berths[chosen], is_clear: is_clear(&chosen) };
        self.memory.insert(label, last.filter(|last| last.0 == chosen).unwrap_or((chosen, self.now)));
        self.taken.push(berth.rect.expand(GAP));
        Some(berth)
    }

    /// Adds berths beside the face that covers the best of these, for when a figure hides the whole of a small thing.
    pub fn or_beside_face(&self, mut berths: Vec<Rect>) -> Vec<Rect> {
        let Some(&best) = berths.iter().find(|berth| berth.is_positive()) else { return berths };
        let face = self.faces.iter().find(|face| face.intersects(best));
        berths.extend(face.into_iter().flat_map(|&face| around(face, best.size(), [ABOVE, RIGHT, LEFT, BELOW])));
        berths
    }

    /// Writes on a plate that fills the berth.
    pub fn write(&self, berth: Berth, text: Arc<Galley>, plate: Color32) {
        let mut painter = self.painter.clone();
        painter.multiply_opacity(if berth.is_clear { 1.0 } else { FADED });
        painter.rect_filled(berth.rect, 5.0, plate);
        painter.galley(berth.rect.center() - text.size() / 2.0, text, theme::BRIGHT);
    }
}

/// The sides of a thing that a label can be on, as directions on the screen.
pub(super) const ABOVE: Vec2 = vec2(0.0, -1.0);
pub(super) const BELOW: Vec2 = vec2(0.0, 1.0);
pub(super) const LEFT: Vec2 = vec2(-1.0, 0.0);
pub(super) const RIGHT: Vec2 = vec2(1.0, 0.0);
const CORNERS: [Vec2; 4] = [vec2(1.0, -1.0), vec2(-1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];

/// Berths of this size that touch a rectangle: on these sides, and then at its corners.
pub(super) fn around(thing: Rect, size: Vec2, sides: [Vec2; 4]) -> impl Iterator<Item = Rect> {
    let reach = (thing.size() + size) / 2.0 + Vec2::splat(GAP);
    sides.into_iter().chain(CORNERS).map(move |side| Rect::from_center_size(thing.center() + side * reach, size))
}
