//! Changes to the world between ticks: obstacles and spots that programs and events add and remove.

mod events;
mod site;
mod upload;

use std::sync::Arc;

use glam::DVec2;
pub(crate) use site::{History, Site};
pub(crate) use upload::outlines;

use super::{
    Simulation,
    lookup::{find, pick_at},
};
use crate::{
    error::{Error, Result},
    scenario::polygon,
    setup::{Change, Placement, Spot},
    world::{Area, MAX_SIDE, Obstacle, Rect, polygons::Ring, stack::Pick},
};

/// The most obstacles that a program can have standing at once.
const MAX_OBSTACLES: usize = 4096;

impl Simulation {
    /// Puts up an obstacle with these corners, in every copy, and returns its id. The scenario needs
    /// `world.editable = true`.
    ///
    /// It is a wall from the next tick on. Agents who stand there are moved to the nearest free ground. If the call is
    /// refused, nothing has changed.
    ///
    /// ```
    /// use madding::{Overrides, Scenario, Simulation};
    ///
    /// let text = "format = 1 \n world = { size = [20, 20], editable = true } \n groups.people.count = 200";
    /// let mut simulation = Simulation::new(&Scenario::parse(text, &Overrides::new())?)?;
    /// let stall = simulation.add_obstacle(&[[0.0, 0.0], [8.0, 0.0], [8.0, 20.0], [0.0, 20.0]])?;
    /// assert!(simulation.read(&["x"])?.wait()?.values().iter().all(|&x| x > 8.0));
    /// simulation.remove_obstacle(stall)?;
    /// # Ok::<(), madding::Error>(())
    /// ```
    pub fn add_obstacle(&mut self, corners: &[[f64; 2]]) -> Result<u32> {
        self.add_obstacle_on(corners, Pick::default())
    }

    /// Like [`add_obstacle`](Self::add_obstacle), on the surface that is nearest to the height `z`.
    pub fn add_obstacle_3d(&mut self, corners: &[[f64; 2]], z: f64) -> Result<u32> {
        self.add_obstacle_on(corners, pick_at(Some(z))?)
    }

    fn add_obstacle_on(&mut self, corners: &[[f64; 2]], pick: Pick) -> Result<u32> {
        let site = self.editable_site()?;
        let id = site.history.next_id;
        if site.setup.fixtures.obstacles.range(..id).count() == MAX_OBSTACLES || id == 1 << 31 {
            return Err(
                Error::input(format!("a world has at most {MAX_OBSTACLES} added obstacles")).help("remove some")
            );
        }
        let obstacle = self.obstacle_with(corners, pick).map_err(|error| error.prefixed("cannot add the obstacle"))?;
        self.change(&[Change::PutUp { key: id, obstacle: Arc::new(obstacle) }], |history| history.next_id += 1)?;
        Ok(id)
    }

    /// Takes down an obstacle that [`add_obstacle`](Self::add_obstacle) put up. Its id is not used again.
    pub fn remove_obstacle(&mut self, id: u32) -> Result<()> {
        let site = self.editable_site()?;
        if id >= site.history.next_id || !site.setup.fixtures.obstacles.contains_key(&id) {
            return Err(Error::input(format!("there is no obstacle {id}")).help("use an id that `add_obstacle` gave"));
        }
        self.change(&[Change::TakeDown { key: id }], |_| {})
    }

    /// Adds a spot to a place that has `spare`, in every copy, and returns its id within the place. Its variables have
    /// their start values.
    ///
    /// The spots in the scenario have the ids from 0 up, and the spare ones follow. A new spot takes the first spare id
    /// that is free, or else that of a removed one from the scenario.
    ///
    /// ```
    /// use madding::{Overrides, Scenario, Simulation};
    ///
    /// let text = r#"
    ///     format = 1
    ///     world.size = [20, 20]
    ///     places.wells = { spots = [[2, 2]], spare = 3 }
    ///     groups.people.count = 10
    /// "#;
    /// let mut simulation = Simulation::new(&Scenario::parse(text, &Overrides::new())?)?;
    /// assert_eq!(simulation.add_spot("wells", [15.0, 15.0])?, 1);
    /// simulation.remove_spot("wells", 0)?;
    /// # Ok::<(), madding::Error>(())
    /// ```
    pub fn add_spot(&mut self, place: &str, point: [f64; 2]) -> Result<u32> {
        self.add_spot_at(place, &point)
    }

    /// Like [`add_spot`](Self::add_spot), on the surface that is nearest to `[x, y, z]`.
    pub fn add_spot_3d(&mut self, place: &str, point: [f64; 3]) -> Result<u32> {
        self.add_spot_at(place, &point)
    }

    fn add_spot_at(&mut self, place: &str, point: &[f64]) -> Result<u32> {
        let (site, index) = self.site_with_spares(place)?;
        let (setup, own) = (&site.setup, &self.scenario.places[index]);
        // The far edges of the world belong to it.
        let position = self.local(point)?.min(setup.ground.size * (1.0 - f32::EPSILON));
        let now = Placement { position, is_present: true };
        let cell = setup.ground.cell_at(position);
        let is_walled_in = setup.ground.is_wall(cell) || !setup.ground.is_of_floor(cell);
        if is_walled_in || !Spot::on(setup.land(), &setup.ground, own, now).is_reachable() {
            let error = Error::input(format!("nobody could reach a spot at {},{}", point[0], point[1]));
            return Err(error.help("it is in a wall or an obstacle; move it onto open ground"));
        }
        if setup.land().grid.door_at(setup.ground.cell_at(position)).is_some() {
            return Err(Error::input(format!("{},{} is in a door", point[0], point[1])).help("move the spot out of it"));
        }
        let (all, given) = (setup.spots().of_place[index].clone(), setup.spots().given[index].clone());
        // Spots that are not built keep their positions, for the event that builds them.
        let reusable = given.clone().filter(|_| own.starts_built.is_none());
        let Some(spot) =
            (given.end..all.end).chain(reusable).find(|&spot| !setup.fixtures.spots[spot as usize].is_present)
        else {
            return Err(Error::input(format!("`{place}` has no spot to spare")).help("give it a larger `spare`"));
        };
        self.change(&[Change::Spot { spot, now }], |_| {}).map(|()| spot - all.start)
    }

    /// Removes a spot from a place that has `spare`. The action of every agent that is using it, waiting for it or on
    /// its way there fails.
    pub fn remove_spot(&mut self, place: &str, id: u32) -> Result<()> {
        let (site, index) = self.site_with_spares(place)?;
        let placement = |spot: u32| (spot, site.setup.fixtures.spots[spot as usize]);
        let found = site.setup.spots().of_place[index].clone().nth(id as usize).map(placement);
        let Some((spot, placement)) = found.filter(|found| found.1.is_present) else {
            return Err(Error::input(format!("`{place}` has no spot {id}")).help("use an id that `add_spot` gave"));
        };
        self.change(&[Change::Spot { spot, now: Placement { is_present: false, ..placement } }], |_| {})
    }

    fn editable_site(&self) -> Result<&Site> {
        let site = self.state.site.as_deref().filter(|_| self.scenario.world.is_editable);
        site.ok_or_else(|| Error::input("this world cannot be edited").help("set `world.editable = true`"))
    }

    /// The site, and the number of a place that has spare spots.
    fn site_with_spares(&self, place: &str) -> Result<(&Site, usize)> {
        let index = find("place", place, self.scenario.places.iter().map(|place| place.name.as_str()))?;
        let site = self.state.site.as_deref().filter(|_| self.scenario.places[index].spare > 0);
        let error = || Error::input(format!("the spots of `{place}` are fixed")).help("give the place a `spare`");
        site.map(|site| (site, index)).ok_or_else(error)
    }

    fn obstacle_with(&self, corners: &[[f64; 2]], pick: Pick) -> Result<Obstacle> {
        let world = &self.scenario.world;
        let points = Vec::from_iter(corners.iter().map(|&corner| DVec2::from(corner) - world.origin));
        let is_near = |point: &DVec2| point.abs().cmple(DVec2::splat(2.0 * f64::from(MAX_SIDE))).all();
        let outside = || Error::input("it is outside the world").help(format!("the world is {:?}", world.bounds()));
        if points.len() < 3 {
            return Err(Error::input("it has no area").help("give it three corners that are not in a line"));
        }
        if !points.iter().all(|point| point.is_finite()) {
            return Err(Error::input("a corner of it is not a number"));
        }
        if !points.iter().all(is_near) {
            return Err(outside());
        }
        let (area, whole) = (
            polygon(&[Ring { points, is_hole: false }], world)?,
            Rect { min: glam::Vec2::ZERO, max: world.plan_size() },
        );
        if !area.bounds.overlaps(&whole) {
            return Err(outside());
        }
        let within =
            Area { bounds: Rect::around(area.bounds.corners().map(|corner| whole.nearest(corner))), ..area.clone() };
        let obstacle = world.obstacle_of(&Area { storey: world.storey(&within, pick)?, ..area });
        Some(obstacle).filter(|it| !it.edges.is_empty()).ok_or_else(outside)
    }
}
