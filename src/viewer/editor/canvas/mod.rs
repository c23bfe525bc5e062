//! The tools that draw, move and resize figures on the map.

mod paint;
mod tools;

use egui::{Event, PointerButton, Pos2, Response, Sense, Ui};
use glam::DVec2;
use toml_edit::{Array, InlineTable, Table, Value};
use tools::{Handle, THICKNESS, Tool, handles, strip};

use super::{
    entries::PLACES,
    figures::{self, Figure, Kind, Part},
    keys::table_at,
    numbers,
    plan::{Plan, REACH, Surface},
};
use crate::{scenario::World, viewer::camera::Lens};

enum Drag {
    Pan,
    Draw,
    /// The figure as it was.
    Move(Figure),
    Resize(Figure, Handle),
}

struct Gesture {
    from: Pos2,
    drag: Drag,
    /// Whether the pointer has gone further than it does in a click.
    has_moved: bool,
}

pub(super) struct Canvas {
    tool: Tool,
    step: f64,
    /// The owner and the part of the selected figure.
    selected: Option<(Vec<String>, Part)>,
    gesture: Option<Gesture>,
    /// The corners so far of a polygon or a queue line, and what the next figure is drawn on.
    corners: Vec<DVec2>,
    surface: Surface,
    /// The name of the floor that is shown.
    floor: Option<String>,
    /// Why the last gesture did nothing.
    complaint: Option<&'static str>,
    /// Set by the keys Delete and Enter.
    pub deletes: bool,
    pub finishes: bool,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            tool: Tool::Select,
            step: 0.5,
            selected: None,
            gesture: None,
            corners: Vec::new(),
            surface: Surface::default(),
            floor: None,
            complaint: None,
            deletes: false,
            finishes: false,
        }
    }
}

impl Canvas {
    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// Gives up the gesture, or else the selection, or else the tool. Returns whether there was any.
    pub fn escape(&mut self, place: &mut String) -> bool {
        self.stop()
            || (self.selected.take().is_some() | !std::mem::take(place).is_empty())
            || std::mem::replace(&mut self.tool, Tool::Select) != Tool::Select
    }

    /// Gives up what is being drawn. Returns whether anything was.
    pub fn stop(&mut self) -> bool {
        self.gesture.take().is_some() | !std::mem::take(&mut self.corners).is_empty()
    }

    /// Takes the pointer over the map, and draws the figures. `place` is the name of the selected place.
    pub fn show(&mut self, ui: &Ui, lens: &mut Lens, world: &World, root: &mut Table, place: &mut String) {
        if lens.scale <= 0.0 || !lens.pane.is_positive() {
            return;
        }
        let response = ui.interact(lens.pane, ui.scope_id().with("canvas"), Sense::CLICK | Sense::DRAG);
        self.steer(ui, &response, lens);
        let plan = Plan { lens, world };
        let step = if ui.input(|input| input.modifiers.alt) { 0.0 } else { self.step };
        let mut hand = Hand { plan: &plan, root, place, step, figures: Vec::new() };
        self.floor = plan.floor().map(|floor| floor.name.clone());
        self.survey(&mut hand);
        // The events are read one by one, since a whole drag may fall within one slow frame.
        let is_mine = response.hovered() || response.is_pointer_button_down_on() || response.drag_stopped();
        let is_mine = is_mine && !egui::Popup::is_any_open(ui.ctx());
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers }
                    if is_mine && plan.lens.pane.contains(pos) && !modifiers.shift =>
                {
                    self.press(&mut hand, pos);
                }
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } => {
                    self.drag(&mut hand, pos);
                    self.release(&mut hand, pos);
                    self.survey(&mut hand);
                }
                _ => (),
            }
        }
        ui.input(|input| input.pointer.latest_pos()).into_iter().for_each(|pos| self.drag(&mut hand, pos));
        if std::mem::take(&mut self.finishes) {
            self.finish(&mut hand);
        }
        if std::mem::take(&mut self.deletes) && self.gesture.is_none() {
            match self.selection(&hand).cloned() {
                Some(figure) => figure.delete(hand.root),
                None => PLACES.remove(hand.root, hand.place),
            }
            (self.selected, *hand.place) = (None, String::new());
        }
        if self.gesture.is_some() {
            self.survey(&mut hand);
        }
        self.paint(ui, &ui.painter_at(plan.lens.pane), &hand, response.hover_pos());
    }

    /// Since the canvas covers the map, it moves the camera too.
    fn steer(&self, ui: &Ui, response: &Response, lens: &mut Lens) {
        /// The points of scrolling that zoom by a factor of e.
        const WHEEL: f32 = 170.0;
        match &self.gesture {
            Some(Gesture { drag: Drag::Pan, .. }) => lens.pan(response.drag_delta()),
            Some(_) => (),
            None if response.dragged_by(PointerButton::Middle) => lens.pan(response.drag_delta()),
            None if response.dragged_by(PointerButton::Secondary) || ui.input(|input| input.modifiers.shift) => {
                lens.swing(response.drag_delta());
            }
            None => (),
        }
        if let Some(pointer) = response.hover_pos() {
            lens.zoom(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / WHEEL).exp()), pointer);
        }
    }

    /// Reads the figures, and keeps the selected one in step with the place that is chosen in the tab.
    fn survey(&mut self, hand: &mut Hand) {
        hand.figures = Figure::all(hand.root, hand.plan.world);
        hand.figures.retain(|figure| hand.plan.shows(figure));
        if self.selection(hand).is_none_or(|figure| figure.place() != hand.place.as_str()) {
            let is_its_area =
                |it: &&Figure| it.is_closed() && !it.place().is_empty() && it.place() == hand.place.as_str();
            self.selected = hand.figures.iter().find(is_its_area).map(|it| (it.owner.clone(), it.part));
        }
    }

    fn selection<'a>(&self, hand: &'a Hand) -> Option<&'a Figure> {
        let (owner, part) = self.selected.as_ref()?;
        hand.figures.iter().find(|figure| figure.part == *part && figure.owner == *owner)
    }

    fn select(&mut self, hand: &mut Hand, figure: Option<&Figure>) {
        self.selected = figure.map(|figure| (figure.owner.clone(), figure.part));
        figure.map_or("", Figure::place).clone_into(hand.place);
    }

    /// What a drag from this point would do with the Select tool.
    fn grab(&self, hand: &Hand, pointer: Pos2) -> Drag {
        let selected = self.selection(hand);
        if let Some(figure) = selected {
            let away = |handle: &Handle| hand.plan.on_screen(handle.at, figure.height).distance(pointer);
            let nearest = handles(figure, hand.plan).into_iter().min_by(|a, b| away(a).total_cmp(&away(b)));
            if let Some(handle) = nearest.filter(|handle| away(handle) < REACH) {
                return Drag::Resize(figure.clone(), handle);
            }
        }
        // An area may cover the whole map, so a drag moves it only once it is selected.
        let is_selected = |figure: &Figure| selected.is_some_and(|it| std::ptr::eq(it, figure));
        let is_solid = |figure: &Figure| !figure.is_closed() || matches!(figure.kind, Kind::Wall | Kind::Door);
        let grabbed = hand.under(pointer).filter(|it| it.kind != Kind::Outline && (is_solid(it) || is_selected(it)));
        grabbed.cloned().map_or(Drag::Pan, Drag::Move)
    }

    fn press(&mut self, hand: &mut Hand, from: Pos2) {
        if self.corners.is_empty() {
            self.surface = hand.plan.surface_at(from);
        }
        let drag = match self.tool {
            Tool::Select => self.grab(hand, from),
            Tool::Polygon | Tool::Spot | Tool::Queue => Drag::Pan,
            _ => Drag::Draw,
        };
        if let Drag::Move(figure) = &drag {
            self.select(hand, Some(figure));
        }
        (self.gesture, self.complaint) = (Some(Gesture { from, drag, has_moved: false }), None);
    }

    fn drag(&mut self, hand: &mut Hand, to: Pos2) {
        let Some(Gesture { from, drag, has_moved }) = &mut self.gesture else { return };
        *has_moved |= from.distance(to) > REACH / 2.0;
        match drag {
            Drag::Move(figure) if *has_moved => {
                let by = hand.plan.point_at(to, figure.height) - hand.plan.point_at(*from, figure.height);
                Figure { points: figures::moved(&figure.points, hand.snap(by)), ..figure.clone() }.write(hand.root);
            }
            Drag::Resize(figure, handle) if *has_moved => {
                let (mut figure, point) = (figure.clone(), hand.point_at(to, figure.height));
                for (axis, moved) in handle.moves.into_iter().enumerate() {
                    moved.into_iter().for_each(|n| figure.points[n][axis] = point[axis]);
                }
                figure.write(hand.root);
            }
            _ => (),
        }
    }

    fn release(&mut self, hand: &mut Hand, to: Pos2) {
        let Some(Gesture { from, drag, has_moved }) = self.gesture.take() else { return };
        let point = hand.point_at(from, self.surface.height);
        match (drag, self.tool) {
            (Drag::Draw, _) => self.add(hand, self.sketch(hand, from, to)),
            (Drag::Move(door) | Drag::Resize(door, _), _) if has_moved && door.kind == Kind::Door => {
                self.rehang(hand, &door)
            }
            (Drag::Pan, _) if has_moved => (),
            (Drag::Pan, Tool::Select) => {
                let figure = hand.under(from).cloned();
                self.select(hand, figure.as_ref());
            }
            (Drag::Pan, Tool::Spot) => self.add_spot(hand, point),
            (Drag::Pan, _) => {
                let is_at = |it: &DVec2| {
                    *it == point || hand.plan.on_screen(*it, self.surface.height).distance(from) < REACH / 2.0
                };
                let closes = self.tool == Tool::Polygon && self.corners.first().is_some_and(is_at);
                if closes || self.corners.last().is_some_and(is_at) {
                    self.finish(hand)
                } else {
                    self.corners.push(point)
                }
            }
            _ => (),
        }
    }

    /// Takes a door's gap along from where it was to where it has been dragged.
    fn rehang(&mut self, hand: &mut Hand, before: &Figure) {
        self.survey(hand);
        let Some(mut door) = self.selection(hand).filter(|door| door.points != before.points).cloned() else { return };
        door.move_gap(before, &hand.figures, hand.root);
        self.survey(hand);
        hand.figures.iter().for_each(|wall| door.cut_into(wall, hand.root));
        door.write(hand.root);
    }

    fn figure(&self, part: Part, points: Vec<DVec2>) -> Figure {
        let kind = match self.tool {
            Tool::Wall | Tool::Block => Kind::Wall,
            Tool::Door => Kind::Door,
            _ => Kind::Place,
        };
        Figure { owner: Vec::new(), part, kind, points, height: self.surface.height }
    }

    /// The figure that a drag draws.
    fn sketch(&self, hand: &Hand, from: Pos2, to: Pos2) -> Figure {
        let [from, to] = [from, to].map(|end| hand.point_at(end, self.surface.height));
        let (part, points) = match self.tool {
            // Walls that end at one point overlap there, and so make a corner.
            Tool::Wall => strip(from, to, THICKNESS / 2.0),
            Tool::Door => strip(from, to, 0.0),
            Tool::Circle => (Part::Circle, vec![from, to]),
            _ => (Part::Rect, vec![from, to]),
        };
        self.figure(part, points)
    }

    fn add(&mut self, hand: &mut Hand, mut figure: Figure) {
        if figure.kind == Kind::Door && figure.shape().is_some() {
            hand.figures.iter().for_each(|wall| figure.cut_into(wall, hand.root));
        }
        let Some(shape) = figure.shape() else {
            self.complaint = Some("That has no area. Draw it larger, or choose a finer snap.");
            return;
        };
        let (stem, more) = match figure.kind {
            Kind::Wall => ("wall", Some(("obstacle", "present".into()))),
            Kind::Door => ("door", Some(("door", "open".into()))),
            _ => ("area", None),
        };
        self.add_place(hand, stem, [shape].into_iter().chain(more));
    }

    fn add_place(&mut self, hand: &mut Hand, stem: &str, keys: impl IntoIterator<Item = (&'static str, Value)>) {
        let floor = self.surface.floor.as_ref().map(|name| ("floor", name.into()));
        let elevation = self.surface.is_mesh.then(|| ("elevation", numbers::value(self.surface.height.into())));
        *hand.place =
            PLACES.add(hand.root, stem, InlineTable::from_iter(floor.into_iter().chain(elevation).chain(keys)));
    }

    fn add_spot(&mut self, hand: &mut Hand, point: DVec2) {
        let height = self.surface.is_mesh.then_some(f64::from(self.surface.height));
        let numbers = Vec::from_iter(point.to_array().into_iter().chain(height));
        let is_its = |it: &&Figure| matches!(it.part, Part::Spot(_)) && it.place() == hand.place.as_str();
        let spots = hand.figures.iter().filter(is_its).count();
        if spots > 0 {
            figures::add_spot(table_at(hand.root, &["places", hand.place]), numbers);
        } else {
            self.add_place(hand, "spots", [("spots", Array::from_iter([numbers::list(numbers)]).into())]);
        }
        self.selected = Some((vec!["places".to_owned(), hand.place.clone()], Part::Spot(spots)));
    }

    /// Ends a polygon or a queue line.
    fn finish(&mut self, hand: &mut Hand) {
        let corners = std::mem::take(&mut self.corners);
        let Some(&head) = corners.first() else { return };
        if self.tool == Tool::Polygon {
            return self.add(hand, self.figure(Part::Polygon, corners));
        }
        let spots = hand.figures.iter().filter_map(|it| if let Part::Spot(n) = it.part { Some((it, n)) } else { None });
        match spots.min_by(|a, b| a.0.points[0].distance(head).total_cmp(&b.0.points[0].distance(head))) {
            None => self.complaint = Some("A queue needs a spot to wait for. Add one first."),
            Some(_) if corners.len() < 2 => self.complaint = Some("A queue line needs at least two corners."),
            Some((spot, n)) => {
                let line = Figure { part: Part::Line(n), points: corners, ..spot.clone() };
                line.write(hand.root);
                self.select(hand, Some(&line));
            }
        }
    }
}

/// What the tools work on in one frame.
struct Hand<'a> {
    plan: &'a Plan<'a>,
    root: &'a mut Table,
    /// The name of the selected place.
    place: &'a mut String,
    /// The grid's spacing, or 0.
    step: f64,
    /// Those on the floor that is shown.
    figures: Vec<Figure>,
}

impl Hand<'_> {
    fn snap(&self, point: DVec2) -> DVec2 {
        /// Off the grid, in metres.
        const FINEST: f64 = 0.01;
        (point / self.step.max(FINEST)).round() * self.step.max(FINEST)
    }

    /// The point of the grid that the pointer is nearest to, within the world.
    fn point_at(&self, pointer: Pos2, height: f32) -> DVec2 {
        let [low, high] = self.plan.bounds();
        self.snap(self.plan.point_at(pointer, height)).clamp(low, high)
    }

    fn under(&self, pointer: Pos2) -> Option<&Figure> {
        let ranked = self.figures.iter().rev().filter_map(|figure| Some((self.plan.rank(figure, pointer)?, figure)));
        ranked.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }
}
