//! A crowd that is running, and its newest frame.

use std::collections::VecDeque;

use godot::prelude::*;
use madding::{Crowd, Scenario, unstable::bindings::blendshapes};

use crate::{
    calls::{NodeIds, Waiting},
    convert::{self, dictionary},
    figures::{COLUMNS, Figure, Figures},
    source::MaddingSource,
    threads,
};

/// A running crowd. `MaddingCrowd` is the node that games use.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub struct MaddingRun {
    /// None only while it is dropped.
    crowd: Option<Crowd>,
    /// The game's own columns, which follow `COLUMNS` in each row of a frame.
    columns: Vec<String>,
    seconds: f64,
    figures: Figures,
    pub waiting: VecDeque<Waiting>,
    pub node_ids: NodeIds,
}

impl Drop for MaddingRun {
    /// Dropping a crowd waits for its thread, which may be compiling shaders.
    fn drop(&mut self) {
        let crowd = self.crowd.take();
        threads::spawn(|| drop(crowd));
    }
}

#[godot_api]
impl MaddingRun {
    #[func]
    fn start(source: Gd<MaddingSource>, columns: PackedStringArray) -> Gd<Self> {
        let (source, columns) =
            (source.bind().source.clone(), Vec::from_iter(columns.as_slice().iter().map(String::from)));
        let all = Vec::from_iter(COLUMNS.into_iter().chain(columns.iter().map(String::as_str)));
        let (crowd, (figures, waiting, node_ids)) = (Some(Crowd::start(&all, || source.start())), Default::default());
        Gd::from_object(Self { crowd, columns, seconds: 0.0, figures, waiting, node_ids })
    }

    #[func]
    fn blend_shapes() -> PackedStringArray {
        blendshapes().map(GString::from).collect()
    }

    #[func]
    fn progress(&self) -> VarDictionary {
        let (share, doing) = self.crowd().progress();
        dictionary([("share", share.to_variant()), ("doing", doing.to_variant())])
    }

    /// The scenario's lists of names, and the length of its tick. It is empty until the crowd has started.
    #[func]
    fn scenario(&self) -> VarDictionary {
        fn list<Name: AsRef<str>>(names: impl Iterator<Item = Name>) -> Variant {
            PackedStringArray::from_iter(names.map(|name| name.as_ref().into())).to_variant()
        }
        dictionary(self.crowd().scenario().into_iter().flat_map(|scenario| {
            [
                ("groups", list(scenario.groups().map(|group| group.0))),
                ("actions", list(scenario.actions())),
                ("places", list(scenario.places())),
                ("columns", list(scenario.columns())),
                ("notes", list(scenario.notes())),
                (
                    "first_ids",
                    dictionary(scenario.groups().map(|(name, ids)| (name, ids.start.to_variant()))).to_variant(),
                ),
                ("agents", (scenario.agents() as u32).to_variant()),
                ("tick", scenario.tick_seconds().to_variant()),
            ]
        }))
    }

    #[func]
    fn advance(&self, ticks: u32) {
        self.crowd().advance(ticks);
    }

    #[func]
    fn backlog(&self) -> i64 {
        self.crowd().backlog().cast_signed()
    }

    #[func]
    fn move_agent(&self, agent: i64, to: Vector3) {
        self.crowd().move_agents(&[(convert::id(agent), convert::point(to))]);
    }

    /// Takes the newest frame, with its events of these kinds. It gives null if there is none, or else a dictionary,
    /// which has an `error` if the crowd has failed. `lag` is how much of the frame before is still to be shown.
    #[func]
    fn take_frame(&mut self, lag: f32, kinds: PackedStringArray) -> Variant {
        let Some(crowd) = &mut self.crowd else { return Variant::nil() };
        match crowd.frame().map(|frame| frame.is_some()) {
            Ok(true) => {}
            Ok(false) => return Variant::nil(),
            Err(error) => return dictionary([("error", error.to_string().to_variant())]).to_variant(),
        }
        let (frame, Some(scenario)) = (crowd.last_frame(), crowd.scenario()) else { return Variant::nil() };
        let span = frame.seconds - std::mem::replace(&mut self.seconds, frame.seconds);
        self.figures.follow(&frame.table, lag, span as f32);
        let kinds = Vec::from_iter(kinds.as_slice().iter().map(String::from));
        let events = frame.events.iter().filter(|event| kinds.iter().any(|kind| kind == event.kind.name()));
        let events = VarArray::from_iter(events.map(|event| convert::event(event, scenario).to_variant()));
        dictionary([
            ("ticks", frame.ticks.to_variant()),
            ("seconds", frame.seconds.to_variant()),
            ("events", events.to_variant()),
            ("refusal", frame.refusal.as_ref().map(ToString::to_string).unwrap_or_default().to_variant()),
            ("lost", frame.events.lost().cast_signed().to_variant()),
        ])
        .to_variant()
    }

    /// The MultiMesh's buffer, without the figures of these agents.
    #[func]
    fn instances(&mut self, hidden: PackedInt32Array) -> PackedFloat32Array {
        self.figures.all.iter_mut().for_each(|figure| figure.is_hidden = false);
        for &agent in hidden.as_slice() {
            self.figures.all.get_mut(agent as usize).into_iter().for_each(|figure| figure.is_hidden = true);
        }
        self.figures.buffer()
    }

    #[func]
    fn bounds(&self) -> Aabb {
        self.figures.bounds()
    }

    #[func]
    fn nearest(&self, point: Vector3, radius: f32, most: i64) -> PackedInt32Array {
        self.figures.nearest(point, radius, most.max(0) as usize)
    }

    #[func]
    fn transform_of(&self, agent: i64, lag: f32) -> Transform3D {
        self.figure(agent).map_or(Transform3D::IDENTITY, |figure| figure.transform(lag))
    }

    /// What the newest frame has of an agent. It is empty if there is no such agent in the world.
    #[func]
    fn agent(&self, agent: i64, lag: f32) -> VarDictionary {
        let (Some(figure), Some(scenario)) = (self.figure(agent), self.crowd().scenario()) else {
            return VarDictionary::new();
        };
        let row = self.crowd().last_frame().table.rows().nth(agent as usize).unwrap_or_default();
        let Some((&[.., state, group, pleasantness, _, _, gesture, action, progress, partner], own)) =
            row.split_first_chunk::<{ COLUMNS.len() }>()
        else {
            return VarDictionary::new();
        };
        let name = |mut names: Box<dyn Iterator<Item = &str> + '_>, number: f32| {
            names.nth(number as usize).filter(|_| !number.is_nan()).unwrap_or_default().to_variant()
        };
        let entries = [
            ("id", agent.to_variant()),
            ("position", figure.position.to_variant()),
            ("transform", figure.transform(lag).to_variant()),
            ("speed", figure.speed.to_variant()),
            ("group", name(Box::new(scenario.groups().map(|group| group.0)), group)),
            ("state", name(Box::new(Scenario::STATES.into_iter()), state)),
            ("action", name(Box::new(scenario.actions()), action)),
            ("gesture", name(Box::new(Scenario::GESTURES.iter().copied()), gesture)),
            ("progress", if progress.is_nan() { 0.0 } else { progress }.to_variant()),
            ("partner", if partner.is_nan() { -1 } else { partner as i64 }.to_variant()),
            ("pleasantness", pleasantness.to_variant()),
        ];
        let own = self.columns.iter().zip(own).map(|(name, value)| (name.as_str(), value.to_variant()));
        dictionary(entries.into_iter().chain(own))
    }
}

impl MaddingRun {
    pub fn crowd(&self) -> &Crowd {
        self.crowd.as_ref().expect("it is there until the run is dropped")
    }

    fn figure(&self, agent: i64) -> Option<&Figure> {
        self.figures.all.get(usize::try_from(agent).ok()?).filter(|figure| figure.is_present)
    }
}
