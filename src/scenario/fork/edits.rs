//! What an edit in the viewer may change while a run goes on. It is all that a fork may, and also whatever leaves the
//! numbers in a run's state with their meaning: moving walls and spots, and renaming or removing what nobody holds.

use crate::scenario::{Decider, Place, Scenario, Shape};

impl Scenario {
    /// `edited` with those changes taken back that a run of `self` can take though a fork cannot, for `check_fork` to
    /// judge the rest. `is_untried` says whether no agent has ever chosen an action.
    pub(crate) fn as_fork(&self, edited: &Self, is_untried: impl Fn(&str) -> bool) -> Self {
        let mut fork = edited.clone();
        // A plan or a decision may hold an action that has not begun yet.
        if !self.decides_by(Decider::Plan) && !self.decides_by(Decider::Temperament) {
            for (n, old) in self.actions.iter().enumerate().filter(|it| is_untried(&it.1.name)) {
                match fork.actions.get_mut(n) {
                    Some(new) if new.name == old.name || self.actions().all(|name| name != new.name) => {
                        *new = old.clone()
                    }
                    Some(_) => (),
                    None => fork.actions.push(old.clone()),
                }
            }
        }
        // The history of what events have built refers to places by number, and holds their shapes.
        if self.events.iter().any(|event| event.builds) {
            return fork;
        }
        for (n, old) in self.places.iter().enumerate() {
            let is_gone = edited.places.iter().all(|place| place.name != old.name);
            match fork.places.get_mut(n) {
                Some(new) if new.name == old.name || (is_gone && self.place_named(&new.name).is_none()) => {
                    let name = std::mem::replace(&mut new.name, old.name.clone());
                    let is_reshaped = match (&old.shape, &new.shape) {
                        (Shape::Listed(then), Shape::Listed(now)) => then.len() == now.len(),
                        (Shape::Area(_), Shape::Area(_)) => true,
                        _ => false,
                    };
                    // Nobody uses it yet, and more spots would take no other's number.
                    let is_free = self.can_do_without(n)
                        && edited.places.iter().rfind(|place| place.spots() > 0).is_some_and(|last| last.name == name)
                        && old.spots() > 0;
                    if is_reshaped || is_free {
                        new.shape = old.shape.clone();
                    }
                    if is_free {
                        (new.serves, new.queue, new.service) = (old.serves, old.queue, old.service.clone());
                    }
                }
                _ if is_gone && self.can_do_without(n) => fork.places.insert(n, old.clone()),
                _ => break,
            }
        }
        fork
    }

    fn place_named(&self, name: &str) -> Option<&Place> {
        self.places.iter().find(|place| place.name == name)
    }

    /// Whether a place can go without another spot or door taking the number of one that an agent may hold.
    fn can_do_without(&self, place: usize) -> bool {
        let (own, later) = (&self.places[place], &self.places[place + 1..]);
        self.actions_to(place).next().is_none()
            && self.groups.iter().flat_map(|group| &group.own).all(|own| own.1 != place)
            && self.places[place..].iter().all(|place| place.door.is_none())
            && (own.spots() == 0 || later.iter().all(|place| place.spots() == 0))
    }

    /// The first key that `edited` changes and that only says how a run starts.
    pub(crate) fn start_key_changed_in(&self, edited: &Self) -> Option<String> {
        let [then, now] = [self, edited].map(|it| it.origin.source.text.parse().ok().map(toml::Value::Table));
        let mut keys = Vec::new();
        differences("", then.as_ref(), now.as_ref(), &mut keys);
        // These keys are rewritten when a place is renamed.
        let is_reworded = |key: &str| match Vec::from_iter(key.split('.'))[..] {
            ["groups", name, "spawn" | "knows" | "own", ..] => {
                let [then, now] = [self, edited].map(|it| it.groups.iter().find(|group| group.name == name));
                then.zip(now).is_some_and(|(a, b)| (a.spawn, &a.knows, &a.own) == (b.spawn, &b.knows, &b.own))
            }
            _ => false,
        };
        keys.into_iter().find(|key| self.is_only_of_the_start(edited, key) && !is_reworded(key))
    }
}

/// Gathers the dotted keys whose values differ. A table that only one side has counts as one key.
fn differences(key: &str, then: Option<&toml::Value>, now: Option<&toml::Value>, keys: &mut Vec<String>) {
    match (then, now) {
        (Some(toml::Value::Table(then)), Some(toml::Value::Table(now))) => {
            for inner in then.keys().chain(now.keys().filter(|inner| !then.contains_key(*inner))) {
                let path = if key.is_empty() { inner.clone() } else { format!("{key}.{inner}") };
                differences(&path, then.get(inner), now.get(inner), keys);
            }
        }
        _ if then != now => keys.push(key.to_owned()),
        _ => (),
    }
}
