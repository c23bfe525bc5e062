//! Turns madding's values into Godot's, and back. Godot's (x, y, z) is the scenario's (x, z, y).

use godot::prelude::*;
use madding::{Alternative, Decision, Event, Scenario, Speech, Spot, Table};

pub fn point(at: Vector3) -> [f64; 3] {
    [at.x, at.z, at.y].map(f64::from)
}

/// An id that is out of range becomes one that nothing has.
pub fn id(id: i64) -> u32 {
    u32::try_from(id).unwrap_or(u32::MAX)
}

pub fn ids(agents: &PackedInt32Array) -> Vec<u32> {
    agents.as_slice().iter().map(|&agent| id(agent.into())).collect()
}

pub fn dictionary<Key: AsRef<str>>(entries: impl IntoIterator<Item = (Key, Variant)>) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    entries.into_iter().for_each(|(key, value)| dictionary.set(&key.as_ref().to_variant(), &value));
    dictionary
}

/// The result of a call, which is made on the crowd's thread and becomes a `Variant` on Godot's.
pub trait Answer: Send + 'static {
    fn variant(&self) -> Variant;
}

macro_rules! answers {
    ($($kind:ty: |$it:pat_param| $value:expr;)*) => {
        $(impl Answer for $kind {
            fn variant(&self) -> Variant {
                let $it = self;
                $value.to_variant()
            }
        })*
    };
}

/// A dictionary of answers, each under the name of its variable.
macro_rules! fields {
    ($($field:ident),*) => { dictionary([$((stringify!($field), $field.variant())),*]) };
}

/// The name and the value of each variable.
pub struct Variables(pub Vec<(String, f64)>);

/// A snapshot, and the ids of the obstacles and spots that nodes stand for.
pub struct Saved(pub Vec<u8>, pub Vec<(String, u32)>);

answers! {
    (): |()| true;
    bool: |it| it;
    u32: |it| it;
    f32: |it| it;
    f64: |it| it;
    String: |it| it;
    [f64; 3]: |&[x, y, z]| Vector3::new(x as f32, z as f32, y as f32);
    (u32, String): |(number, words)| fields!(number, words);
    Variables: |it| dictionary(it.0.iter().map(|(name, value)| (name, value.variant())));
    Saved: |Saved(bytes, ids)| dictionary([
        ("snapshot", PackedByteArray::from(bytes.as_slice()).to_variant()),
        ("ids", dictionary(ids.iter().map(|(key, id)| (key, id.variant()))).to_variant()),
    ]);
    Table: |it| PackedFloat32Array::from(it.values());
    Speech: |Speech { node, words, answers, .. }| fields!(node, words, answers);
    Alternative: |Alternative { action, target, score, is_chosen, why_not, .. }| fields!(action, target, score, is_chosen, why_not);
    Decision: |Decision { time, alternatives, .. }| fields!(time, alternatives);
    Spot: |Spot { id, position, variables, users, queue, .. }| {
        let variables = Variables(variables.clone());
        fields!(id, position, variables, users, queue)
    };
}

impl<T: Answer> Answer for Option<T> {
    fn variant(&self) -> Variant {
        self.as_ref().map_or_else(Variant::nil, T::variant)
    }
}

impl<T: Answer> Answer for Vec<T> {
    fn variant(&self) -> Variant {
        VarArray::from_iter(self.iter().map(T::variant)).to_variant()
    }
}

/// A missing id is -1, and a missing place is an empty string.
pub fn event(event: Event, scenario: &Scenario) -> VarDictionary {
    let id = |id: Option<u32>| id.map_or(-1, i64::from).to_variant();
    let place = event.place.and_then(|place| scenario.places().nth(place as usize)).unwrap_or_default();
    dictionary([
        ("time", event.time.to_variant()),
        ("kind", event.kind.name().to_variant()),
        ("agent", id(event.agent)),
        ("name", event.name.to_variant()),
        ("other", id(event.other)),
        ("place", place.to_variant()),
        ("spot", id(event.spot)),
        ("strength", event.strength.to_variant()),
        ("words", event.words.to_variant()),
    ])
}
