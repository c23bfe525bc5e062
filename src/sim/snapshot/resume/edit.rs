//! Carries a run over to a scenario that has been edited in the viewer.

use glam::Vec2;

use super::{Opened, Resumed, Start};
use crate::{
    error::{Error, Result},
    scenario::{Origin, Overrides, Place, Scenario, Shape},
    sim::{
        Lineage,
        snapshot::{Snapshot, fields, map},
    },
    text::path_argument,
};

impl Start {
    /// Goes on from a snapshot under `edited`, which has been read with the options of the saved run. An error says
    /// what the run cannot take.
    pub fn edited(mut snapshot: Snapshot, edited: &Scenario) -> Result<Self> {
        let saved = snapshot.origin()?;
        let Opened { mut stored, mut earlier, .. } = snapshot.open(&saved)?;
        if earlier.world.is_floor() || (edited.world.is_floor() && saved.read()?.world.is_floor()) {
            // An empty floor is stored as a map only while something stands on it.
            stored.level = None;
        }
        if !map::follow_fork(&mut stored, &saved, edited) {
            return Err(Error::input("a resumed run cannot change the map"));
        }
        let origin = Origin { overrides: saved.overrides, ..edited.origin.clone() };
        stored.spots = spots_for(edited, &earlier, &stored.spots).into();
        let mut scenario = origin.read_on(Some(&stored))?;
        (scenario.origin.files, scenario.luck) = (origin.files, snapshot.header.luck);

        let is_untried =
            |action: &str| !snapshot.header.tallies.keys().any(|key| key.starts_with(&format!("action/{action}/")));
        earlier.check_fork(&earlier.as_fork(&scenario, is_untried), snapshot.ticks(), |column| {
            let part = snapshot.archive.get(&fields::part_of(column));
            part.is_ok_and(|bytes| bytes.iter().flatten().all(|&byte| byte == 0))
        })?;
        let mut is_replanned = earlier.places.len() != scenario.places.len();
        let names = Vec::from_iter(earlier.places.iter().map(|place| place.name.clone()));
        for (old, new) in earlier.places.iter_mut().zip(&scenario.places) {
            if !names.contains(&new.name) {
                snapshot.rename_place(&old.name, &new.name)?;
            }
            is_replanned |= ground_of(old) != ground_of(new);
            if format!("{:?}", old.area()) != format!("{:?}", new.area()) {
                // So that it counts as a new obstacle, which agents step out of.
                old.starts_built = None;
            }
        }
        let mut lineage = Lineage(snapshot.header.lineage.clone());
        let replay = [path_argument(&scenario.name), "--resume".to_owned(), "SNAPSHOT".to_owned()];
        lineage.0.push((snapshot.ticks(), replay.into()));
        let resumed = Resumed { snapshot, earlier, changes: Overrides::new(), lineage, is_replanned };
        Ok(Self { scenario, resumed: Some(Box::new(resumed)) })
    }
}

/// All of a place that routes depend on.
fn ground_of(place: &Place) -> String {
    let spots = Vec::from_iter(place.shape.listed().iter().map(|spot| spot.0));
    format!("{:?}", (place.area(), spots, place.speed, place.cost, place.one_way, place.starts_built))
}

/// The stored spots, laid out for the edited places. A spot that is to be read from the file again is not a number.
fn spots_for(edited: &Scenario, earlier: &Scenario, stored: &[Vec2]) -> Vec<Vec2> {
    let mut rest = stored;
    let mut held = earlier
        .places
        .iter()
        .filter(|place| place.spots() > 0)
        .map(|place| (place, rest.split_off(..place.spots() as usize).unwrap_or_default()));
    let listed = |place: &Place| Vec::from_iter(place.shape.listed().iter().map(|spot| spot.0));
    let of_place = |place: &Place| match held.next() {
        Some((old, spots)) if old.spots() == place.spots() => match place.shape {
            Shape::Listed(_) if listed(old) != listed(place) => vec![Vec2::NAN; spots.len()],
            _ => spots.to_vec(),
        },
        _ => vec![Vec2::NAN; place.spots() as usize],
    };
    edited.places.iter().filter(|place| place.spots() > 0).flat_map(of_place).collect()
}

impl Snapshot {
    /// Moves the parts that are named after a place.
    fn rename_place(&mut self, old: &str, new: &str) -> Result<()> {
        const FORMS: [[&str; 2]; 4] =
            [["place/", "/"], ["variable/", "."], ["variable_top/", "."], ["mind/patrol/", ""]];
        for part in Vec::from_iter(self.archive.names().map(str::to_owned)) {
            for [before, after] in FORMS {
                let rest = part.strip_prefix(&format!("{before}{old}{after}"));
                if let Some(rest) = rest.filter(|rest| rest.is_empty() == after.is_empty()) {
                    let bytes = self.archive.require(&part)?;
                    self.archive.put(format!("{before}{new}{after}{rest}"), &bytes);
                }
            }
        }
        Ok(())
    }
}
