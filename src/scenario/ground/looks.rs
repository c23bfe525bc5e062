//! How the ground and the walls are drawn. Nothing here changes a run.

use std::path::PathBuf;

use glam::DVec2;

use super::{
    floors::MAX_FLOORS,
    places::Place,
    world::{path_of, read_origin},
};
use crate::{
    error::Result,
    scenario::source::{
        document::Table,
        keys::{Kind, table, words},
    },
};

/// Declares an enum, and the names that a file gives its values.
macro_rules! looks {
    ($kind:ident, $names:ident: $($value:ident $name:literal),*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum $kind { $($value),* }

        pub(crate) const $names: [&str; [$($name),*].len()] = [$($name),*];

        impl $kind {
            fn read(table: Table, key: &str) -> Result<Option<Self>> {
                table.read(key, |node| Ok([$(Self::$value),*][node.choice("look", $names)?]))
            }
        }
    };
}

looks!(GroundLook, GROUND_LOOKS: Paving "paving", Path "path", Lawn "lawn", Woods "woods", Field "field", Sand "sand",
    Mud "mud", Gravel "gravel", Water "water", Boards "boards", Carpet "carpet", Steps "steps");
looks!(WallLook, WALL_LOOKS: Building "building", Stone "stone", Hedge "hedge", Rock "rock", Water "water");

/// What the file says of a place, or of the whole world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Looks {
    pub ground: Option<GroundLook>,
    pub walls: Option<WallLook>,
}

impl Looks {
    pub(super) fn read(table: Table) -> Result<Self> {
        Ok(Self { ground: GroundLook::read(table, "look")?, walls: WallLook::read(table, "wall_look")? })
    }
}

pub(super) fn world_keys() -> Kind {
    table! {
        /// How the ground is drawn where no place says otherwise. By default it is paving. It does not change a run.
        "look" => words(GROUND_LOOKS),
        /// How the walls are drawn where no place says otherwise. By default thick walls are buildings, and thin ones
        /// are stone. It does not change a run.
        "wall_look" => words(WALL_LOOKS),
    }
}

pub(super) fn place_keys() -> Kind {
    table! {
        /// How the ground of an area, or the ground round each spot, is drawn. By default an area that is slow is gravel,
        /// one that is costly is lawn, and one that is quick or has a `cost` of at most 1 is a path. It does not change a
        /// run.
        "look" => words(GROUND_LOOKS),
        /// How the walls within an area are drawn, or the area itself while it is an obstacle. It does not change a run.
        "wall_look" => words(WALL_LOOKS),
    }
}

impl Place {
    /// None if the place leaves the ground as it is.
    pub fn ground_look(&self) -> Option<GroundLook> {
        self.looks.ground.or(match self.cost {
            _ if self.speed < 1.0 => Some(GroundLook::Gravel),
            Some(cost) if cost > 1.0 => Some(GroundLook::Lawn),
            _ => (self.cost.is_some() || self.speed > 1.0).then_some(GroundLook::Path),
        })
    }
}

/// A map's file, which may name images to draw it with. Only the renderer opens those.
#[derive(Clone, Debug)]
pub(crate) struct PlacedMap {
    pub path: PathBuf,
    /// The side of a tile, in metres.
    pub cell: f64,
    /// Where the scenario puts the map's own origin.
    pub origin: DVec2,
    pub floor: usize,
}

/// The maps of the world or of its floors. A key that is wrong is reported where the map is read.
pub(super) fn placed_maps(root: Table) -> Result<Vec<PlacedMap>> {
    let placed = |floor, table: Table| {
        let cell = table.get("cell").map_or(Ok(1.0), |node| node.number(0.0..=f64::MAX)).ok()?;
        Some(PlacedMap { path: path_of(table.get("map")?).ok()?, cell, origin: read_origin(table).ok()?, floor })
    };
    let floors = root.named("floors", MAX_FLOORS)?.iter().enumerate();
    let of_floors = floors.filter_map(|(floor, entry)| placed(floor, entry.node.table().ok()?));
    Ok(placed(0, root.inner("world")?).into_iter().chain(of_floors).collect())
}
