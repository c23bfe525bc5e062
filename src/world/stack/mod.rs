//! Worlds with heights: floors that lie over each other, and the links between them.
//!
//! The ground is parted into **sheets**, none of which lies over itself, and the sheets are laid side by side on one
//! flat map, the **atlas**. So walls, flow fields and the spatial hash work as they do on one floor, and a body's position
//! in the atlas says which surface it is on. The **plan** is the world as seen from above. A sheet's cells are those of
//! the plan, shifted.
//!
//! Where ground goes on from one sheet to another, each shows a few metres of the other's, as **ghost** cells. A body
//! that steps onto a ghost cell is shifted to the sheet that owns it. Lifts and jumps are **rides** between **pads**.

mod atlas;
mod draft;
mod links;
mod rides;
mod storey;
mod strips;

use std::ops::Range;

pub(crate) use atlas::{Builder, check_sheets};
pub(crate) use draft::Draft;
use glam::{IVec2, Vec2, Vec3};
pub(crate) use links::{End, Link, LinkKind, MAX_STOPS};
pub(crate) use rides::Pad;
use serde::{Deserialize, Serialize};
pub(crate) use storey::{Pick, Storey};

use super::{Patch, Rect};

/// In metres, with z up. Seen from its front, `(b - a).cross(c - a)` points at the viewer.
pub(crate) type Triangle = [glam::Vec3; 3];

/// The side, in cells, of the blocks that sheets are made of. No tile of regions is larger.
pub(crate) const BLOCK: i32 = 32;
pub(crate) const MAX_LEVELS: usize = 32;
pub(crate) const MAX_SHEETS: usize = 8192;
/// The steps of a tread's slope in a rise of one in one.
pub(crate) const SLOPE_STEPS: f32 = 50.0;

/// The ground in one cell. Shaders read it as two words.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Tread {
    /// At the cell's centre, in metres.
    pub height: f32,
    /// The sheet that owns it, and `IN_PAD`.
    owner: u16,
    slope: [i8; 2],
}

impl Tread {
    pub const IN_PAD: u16 = 1 << 15;

    pub fn new(height: f32, slope: Vec2, owner: u16) -> Self {
        Self { height, owner, slope: (slope * SLOPE_STEPS).round().to_array().map(|steps| steps as i8) }
    }

    pub fn level(height: f32, owner: u16) -> Self {
        Self::new(height, Vec2::ZERO, owner)
    }

    pub fn owner(self) -> usize {
        (self.owner & !Self::IN_PAD).into()
    }

    pub fn is_in_pad(self) -> bool {
        self.owner & Self::IN_PAD != 0
    }

    pub fn slope(self) -> Vec2 {
        Vec2::from(self.slope.map(f32::from)) / SLOPE_STEPS
    }
}

impl PartialEq for Tread {
    fn eq(&self, other: &Self) -> bool {
        bytemuck::bytes_of(self) == bytemuck::bytes_of(other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// `is_apart` is for a mesh's roofs, ledges and whatever else is not its main piece of ground.
    Floor { floor: usize, is_apart: bool },
    /// A link that is walked.
    Strip { link: usize },
    /// A lift's car, at one of its stops.
    Car { link: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sheet {
    pub role: Role,
    /// Its cells of the atlas, which are whole blocks.
    pub patch: Patch,
    /// What is added to a cell of the plan to give its cell of the atlas.
    pub shift: IVec2,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Floor {
    pub name: String,
    /// In metres. For a mesh it is what has been added to its heights.
    pub elevation: f32,
    pub is_mesh: bool,
    pub sheets: Range<usize>,
}

/// The names of its fields are part of the snapshot format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stack {
    /// Of the plan, in metres.
    pub size: Vec2,
    /// The least and the greatest height of the ground.
    pub heights: [f32; 2],
    /// The same for all that is drawn, such as a mesh's walls.
    pub extremes: [f32; 2],
    /// The heights at which most of the ground lies, from the lowest up.
    pub levels: Vec<f32>,
    pub cell: f32,
    /// Of the atlas.
    pub cells: IVec2,
    /// The walkable area, in square metres.
    pub area: f64,
    pub floors: Vec<Floor>,
    pub sheets: Vec<Sheet>,
    pub links: Vec<Link>,
    pub pads: Vec<Pad>,
    /// For each cell of the atlas.
    #[serde(skip)]
    pub treads: Vec<Tread>,
    /// Of all meshes, in the plan. They are only drawn.
    #[serde(skip)]
    pub triangles: Vec<Triangle>,
    /// For each block, its sheet. It is 0 between sheets.
    #[serde(skip)]
    blocks: Vec<u16>,
}

impl Stack {
    /// Works out what is not stored. None if the parts do not fit together.
    pub fn indexed(mut self) -> Option<Self> {
        let (whole, sheets, links) = (self.whole(), self.sheets.len(), self.links.len());
        let is_role = |role| match role {
            Role::Floor { floor, .. } => floor < self.floors.len(),
            Role::Strip { link } | Role::Car { link } => link < links,
        };
        let is_sheet = |sheet: &Sheet| {
            sheet.patch.within(whole) == sheet.patch && sheet.shift.abs().max_element() < 1 << 15 && is_role(sheet.role)
        };
        let is_pad = |pad: &Pad| {
            self.links.get(pad.link).is_some_and(|link| pad.stop < link.ends.len())
                && pad.sheet < sheets
                && pad.rides.len() <= 3
                && pad.rides.iter().all(|ride| ride.to < self.pads.len())
        };
        let is_sound = self.cells % BLOCK == IVec2::ZERO
            && self.treads.len() as i64 == self.cells.as_i64vec2().element_product()
            && self.treads.iter().all(|tread| tread.owner() < sheets)
            && self.sheets.iter().all(is_sheet)
            && !self.floors.is_empty()
            && (1..=MAX_LEVELS).contains(&self.levels.len())
            && self.floors.iter().all(|floor| !floor.sheets.is_empty() && floor.sheets.end <= sheets)
            && self.links.iter().all(|link| {
                (2..=MAX_STOPS).contains(&link.ends.len()) && link.ends.iter().all(|end| end.sheet < sheets)
            })
            && self.pads.iter().all(is_pad);
        if !is_sound {
            return None;
        }
        let blocks = whole.tiles(BLOCK);
        self.blocks = vec![0; blocks.size().element_product() as usize];
        for (n, sheet) in (0..).zip(&self.sheets) {
            sheet.patch.tiles(BLOCK).iter().filter_map(|at| blocks.index(at)).for_each(|at| self.blocks[at] = n);
        }
        Some(self)
    }

    fn whole(&self) -> Patch {
        Patch { first: IVec2::ZERO, last: self.cells - 1 }
    }

    /// The sheet of each block, row by row.
    pub fn blocks(&self) -> &[u16] {
        &self.blocks
    }

    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        (point / self.cell).floor().as_ivec2()
    }

    pub fn centre(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell
    }

    pub fn rect_of(&self, patch: Patch) -> Rect {
        Rect { min: patch.first.as_vec2() * self.cell, max: (patch.last + 1).as_vec2() * self.cell }
    }

    fn index(&self, cell: IVec2) -> usize {
        let cell = cell.clamp(IVec2::ZERO, self.cells - 1);
        (cell.y * self.cells.x + cell.x) as usize
    }

    /// The sheet that a cell of the atlas is in.
    pub fn sheet_of(&self, cell: IVec2) -> usize {
        let block = cell.clamp(IVec2::ZERO, self.cells - 1) / BLOCK;
        self.blocks[(block.y * (self.cells.x / BLOCK) + block.x) as usize].into()
    }

    pub fn tread(&self, cell: IVec2) -> Tread {
        self.treads[self.index(cell)]
    }

    /// For a ghost cell, the cell that it shows.
    pub fn twin_of(&self, cell: IVec2) -> Option<IVec2> {
        let (own, owner) = (self.sheet_of(cell), self.tread(cell).owner());
        (own != owner).then(|| cell - self.sheets[own].shift + self.sheets[owner].shift)
    }

    /// Every ghost cell, with the cell that it shows.
    pub fn ghosts(&self) -> impl Iterator<Item = (IVec2, IVec2)> {
        self.sheets.iter().flat_map(|sheet| sheet.patch.iter()).filter_map(|cell| Some((cell, self.twin_of(cell)?)))
    }

    /// What the ground in a cell is part of.
    pub fn role_at(&self, cell: IVec2) -> Role {
        self.sheets[self.tread(cell).owner()].role
    }

    /// In metres.
    pub fn shift_of(&self, sheet: usize) -> Vec2 {
        self.sheets[sheet].shift.as_vec2() * self.cell
    }

    /// A point of the atlas in the plan, with its height.
    pub fn locate(&self, point: Vec2) -> Vec3 {
        let cell = self.cell_at(point);
        let height = self.tread(cell).height + self.tread(cell).slope().dot(point - self.centre(cell));
        (point - self.shift_of(self.sheet_of(cell))).extend(height)
    }

    /// The name of the floor or the link that a point of the atlas is on.
    pub fn name_at(&self, point: Vec2) -> &str {
        match self.role_at(self.cell_at(point)) {
            Role::Floor { floor, .. } => &self.floors[floor].name,
            Role::Strip { link } | Role::Car { link } => &self.links[link].name,
        }
    }

    /// A floor's name, with the heights of its ground.
    pub fn describe(&self, floor: usize) -> String {
        let Floor { name, elevation, is_mesh, .. } = &self.floors[floor];
        let levels = Vec::from_iter(self.levels.iter().map(|level| format!("{level:.1}"))).join(", ");
        match is_mesh {
            false => format!("{name} (at {elevation} m)"),
            true => format!("{name} (mesh; most ground is at {levels} m)"),
        }
    }

    pub fn has(&self, kind: LinkKind) -> bool {
        self.links.iter().any(|link| link.kind == kind)
    }
}
