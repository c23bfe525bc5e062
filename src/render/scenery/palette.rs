//! The colours and patterns of each look. They are muted, so that the heatmap and the agents stand out against them.

use crate::{
    render::{
        model::WALL_HEIGHT,
        scale::{Colour, mix},
    },
    scenario::{GroundLook, WallLook},
};

/// `shaders/render/patterns.wgsl` has the same numbers.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum Pattern {
    Smooth,
    Slabs,
    Setts,
    Planks,
    Treads,
    RoofTiles,
    Grass,
    Furrows,
    Grit,
    Leaves,
    Ripples,
}

pub(super) fn of_ground(look: GroundLook) -> (Colour, Pattern) {
    match look {
        GroundLook::Paving => ([80, 79, 81], Pattern::Slabs),
        GroundLook::Path => ([116, 105, 88], Pattern::Setts),
        GroundLook::Lawn => ([66, 96, 62], Pattern::Grass),
        GroundLook::Woods => ([48, 76, 54], Pattern::Leaves),
        GroundLook::Field => ([112, 102, 56], Pattern::Furrows),
        GroundLook::Sand => ([134, 118, 84], Pattern::Grit),
        GroundLook::Mud => ([84, 68, 54], Pattern::Grit),
        GroundLook::Gravel => ([104, 100, 94], Pattern::Grit),
        GroundLook::Water => ([62, 100, 122], Pattern::Ripples),
        GroundLook::Boards => ([108, 84, 64], Pattern::Planks),
        GroundLook::Carpet => ([92, 62, 76], Pattern::Smooth),
        GroundLook::Steps => ([108, 106, 106], Pattern::Treads),
    }
}

/// How a wall is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) struct Style {
    /// Of its flat top, of the slopes that lead up to that, and of its upright sides.
    pub colour: Colour,
    pub slope_colour: Colour,
    pub facade: Colour,
    pub pattern: Pattern,
    /// In metres: how far in from its sides the slopes reach, its height in a solid view, and its shadow's length.
    pub slope: f32,
    pub height: f32,
    pub shadow: f32,
}

impl Style {
    /// A roof has tiles only on its slopes.
    pub fn top(&self) -> (Colour, Pattern) {
        (self.colour, if self.pattern == Pattern::RoofTiles { Pattern::Grit } else { self.pattern })
    }

    /// The colour of the line round it. Water has a pale shore.
    pub fn line(&self) -> Colour {
        if self.height > 0.0 { INK } else { [128, 140, 132] }
    }
}

/// Each building picks its roof from these. The first is for walls that reach the map's border.
const ROOFS: [Colour; 5] = [[62, 68, 82], [104, 70, 60], [64, 76, 78], [94, 74, 64], [84, 64, 62]];

pub(super) fn of_wall(look: WallLook, variety: usize) -> Style {
    let style = |colour, slope_colour, facade, pattern, [slope, height, shadow]: [f32; 3]| Style {
        colour,
        slope_colour,
        facade,
        pattern,
        slope,
        height,
        shadow,
    };
    match look {
        WallLook::Building => {
            let roof = ROOFS[variety % ROOFS.len()];
            style(mix(roof, [46, 48, 54], 0.6), roof, [170, 158, 142], Pattern::RoofTiles, [4.0, WALL_HEIGHT, 1.7])
        }
        WallLook::Stone => {
            style([46, 48, 57], [58, 60, 70], [150, 148, 152], Pattern::Smooth, [0.2, WALL_HEIGHT, 0.55])
        }
        WallLook::Hedge => style([40, 66, 46], [38, 62, 44], [62, 98, 64], Pattern::Leaves, [0.7, 1.3, 1.0]),
        WallLook::Rock => style([62, 60, 62], [60, 57, 58], [122, 116, 112], Pattern::Grit, [2.5, WALL_HEIGHT, 1.4]),
        WallLook::Water => style([39, 71, 96], [62, 112, 152], [39, 71, 96], Pattern::Ripples, [3.0, 0.0, 0.0]),
    }
}

/// An obstacle whose place gives it no look is made of boards.
pub(super) const OBSTACLE: Style = Style {
    colour: [150, 104, 66],
    slope_colour: [150, 104, 66],
    facade: [186, 140, 110],
    pattern: Pattern::Planks,
    slope: 0.0,
    height: WALL_HEIGHT,
    shadow: 0.7,
};

/// The line round a wall, and what a shadow darkens the ground to.
pub(super) const INK: Colour = [20, 21, 28];
