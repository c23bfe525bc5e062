//! The `[world]` table.

use glam::{DVec2, Vec2};

use super::document::{Node, Table};
use crate::{
    error::{Result, Site, Source},
    world::{Grid, MAX_SIDE, text, town},
};

pub(super) const KEYS: [&str; 7] = ["map", "size", "generate", "cell", "origin", "grows", "variables"];
const COORDINATE: f64 = 1e9;

#[derive(Clone, Debug)]
pub(crate) enum Ground {
    Floor {
        size: Vec2,
    },
    Map(Grid),
    /// Generated only when it is needed, which is after the population is known to fit.
    Town {
        side: i32,
        cell: f32,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    pub ground: Ground,
    pub site: Site,
    /// The top left corner, in the scenario's coordinates. Everything else counts from there.
    pub origin: DVec2,
    /// What lengths in the file are multiplied by, on a floor that grows with the population.
    stretch: f64,
}

impl World {
    /// `growth` is the population over that in the file.
    pub(super) fn read(node: &Node, agents: u32, growth: f64) -> Result<Self> {
        /// Below this, places would shrink to less than a body.
        const LEAST_STRETCH: f64 = 0.05;
        let table = node.table(&KEYS)?;
        let Some(kind) = table.one_of(&["map", "size", "generate"])? else {
            let help = "add `map = \"level.map\"`, `size = [50, 30]` or `generate = \"town\"`";
            return Err(node.site.error("the world has no ground").help(help));
        };
        let mut stretch = 1.0;
        let cell = table.read("cell", |node| node.number(0.1..=100.0))?.map(|cell| cell as f32);
        let ground = match kind.key.as_str() {
            "size" => {
                if table.truth_or("grows", false)? {
                    stretch = growth.sqrt().max(LEAST_STRETCH);
                }
                let size = kind.node.numbers(0.5..=MAX_SIDE.into(), "[width, height]")?;
                Ground::Floor { size: (DVec2::from(size) * stretch).as_vec2() }
            }
            "map" => Ground::Map(read_map(&kind.node, cell.unwrap_or(1.0))?),
            _ => {
                kind.node.choice("generator", ["town"])?;
                Ground::Town { side: town::side(agents), cell: cell.unwrap_or(town::CELL) }
            }
        };
        if kind.key != "size" {
            table.forbid("grows", "is only for an empty floor")?;
        }
        let world = Self { ground, site: kind.node.site.clone(), origin: read_origin(table)?, stretch };
        let side = world.size().max_element();
        if side > MAX_SIDE {
            let message = format!("the world would be {side:.0} m across, but the limit is {MAX_SIDE} m");
            return Err(world.site.error(message).help("use a smaller `cell`, a smaller map or fewer agents"));
        }
        Ok(world)
    }

    pub fn size(&self) -> Vec2 {
        match &self.ground {
            Ground::Floor { size } => *size,
            Ground::Map(grid) => grid.size,
            Ground::Town { side, cell } => Vec2::splat(*side as f32 * cell),
        }
    }

    /// x0, y0, x1, y1 in the scenario's coordinates.
    pub fn bounds(&self) -> [f64; 4] {
        let far = self.origin + self.size().as_dvec2();
        [self.origin.x, self.origin.y, far.x, far.y]
    }

    /// Reads pairs of coordinates as positions from the top left corner.
    pub(super) fn points<const N: usize>(&self, node: &Node, form: &str) -> Result<Vec<Vec2>> {
        let numbers: [f64; N] = node.numbers(-COORDINATE..=COORDINATE, form)?;
        Ok(numbers.chunks(2).map(|pair| ((DVec2::from_slice(pair) - self.origin) * self.stretch).as_vec2()).collect())
    }
}

fn read_origin(table: Table) -> Result<DVec2> {
    Ok(table.read("origin", |node| node.numbers(-COORDINATE..=COORDINATE, "[x, y]"))?.unwrap_or_default().into())
}

fn read_map(node: &Node, cell: f32) -> Result<Grid> {
    let path = node.site.source.folder.join(node.text()?);
    let source = Source::read(&path, text::MAX_BYTES).map_err(|reason| {
        (node.site.error(format!("cannot read the map `{}`: {reason}", path.display())))
            .help("a map is a Moving AI `.map` or rows of `#` and `.`; a path in a scenario is relative to its file")
    })?;
    text::read(&source, cell)
}
