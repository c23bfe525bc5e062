//! The quads that scenery is painted with. `shaders/render/scenery.wgsl` draws them.

use glam::{Affine2, Vec2};

use super::palette::{INK, Pattern, Style};
use crate::{
    render::scale::Colour,
    world::{Rect, polygons::Edge},
};

/// The direction in which shadows fall, as in a solid view but more to the south.
const SHADOWS_FALL: Vec2 = Vec2::new(0.8, 0.6);

/// The shader has the same numbers.
#[derive(Clone, Copy)]
enum Kind {
    Fill,
    Disc,
    Line,
    Shadow,
    Slope,
    Sprite,
    Clear,
    WallCells,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(in crate::render) struct Piece {
    /// In metres, in the order of a triangle strip.
    corners: [Vec2; 4],
    /// The ends of an edge; or a disc's centre and radius; or the corners of a picture in the atlas.
    frame: [Vec2; 2],
    colour: Colour,
    opacity: u8,
    kind: u8,
    pattern: u8,
    /// A line's width in centimetres, or a slope's reach in decimetres.
    width: u8,
    is_in_front: u8,
}

impl Piece {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 5] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Unorm8x4, 4 => Uint8x4];

    /// `corners` go round it.
    fn new(kind: Kind, [a, b, c, d]: [Vec2; 4], (colour, pattern): (Colour, Pattern)) -> Self {
        let (corners, frame, kind, pattern) = ([a, b, d, c], [Vec2::ZERO; 2], kind as u8, pattern as u8);
        Self { corners, frame, colour, opacity: u8::MAX, kind, pattern, width: 0, is_in_front: 0 }
    }

    pub fn fill(corners: [Vec2; 4], paint: (Colour, Pattern)) -> Self {
        Self::new(Kind::Fill, corners, paint)
    }

    pub fn disc(centre: Vec2, radius: f32, paint: (Colour, Pattern)) -> Self {
        let corners = Rect { min: centre, max: centre }.grown(radius).corners();
        Self { frame: [centre, Vec2::splat(radius)], ..Self::new(Kind::Disc, corners, paint) }
    }

    /// It is never drawn thinner than a pixel.
    pub fn line(Edge { from, to }: Edge, centimetres: u8, colour: Colour, opacity: u8) -> Self {
        let line = Self::new(Kind::Line, [from, to, to, from], (colour, Pattern::Smooth));
        Self { frame: [from, to], width: centimetres, opacity, ..line }
    }

    /// What a wall casts on the floor, which is on the side of the edge that `perp` points to.
    pub fn shadow(edge @ Edge { from, to }: Edge, length: f32) -> Option<Self> {
        let fall = SHADOWS_FALL * length;
        let shadow = Self::new(Kind::Shadow, [from, to, to + fall, from + fall], (INK, Pattern::Smooth));
        (edge.along().perp_dot(fall) > 0.0).then_some(Self { opacity: 104, ..shadow })
    }

    /// The face of a roof that rises from an edge. Faces overlap, and the one whose edge is nearest shows, which makes
    /// hips and valleys. `turns` are the angles through which the outline turns towards the floor at the edge's ends.
    pub fn slope(edge @ Edge { from, to }: Edge, turns: [f32; 2], style: &Style) -> Self {
        let along = edge.along().normalize_or_zero() * style.slope;
        let [before, after] = turns.map(|turn| along * (turn / 2.0).clamp(0.0, 1.1).tan());
        let corners = [from, to, to + after - along.perp(), from - before - along.perp()];
        let slope = Self::new(Kind::Slope, corners, (style.slope_colour, style.pattern));
        Self { frame: [from, to], width: (10.0 * style.slope).round() as u8, ..slope }
    }

    /// `picture` is in the texels of the atlas.
    pub fn sprite(frame: Affine2, picture: Rect, [red, green, blue, opacity]: [u8; 4]) -> Self {
        let corners = Rect { min: Vec2::ZERO, max: Vec2::ONE }.corners().map(|corner| frame.transform_point2(corner));
        let sprite = Self::new(Kind::Sprite, corners, ([red, green, blue], Pattern::Smooth));
        Self { frame: [picture.min, picture.max], opacity, ..sprite }
    }

    /// Marks floor: no roof is drawn over it, and it takes the heatmap.
    pub fn clear(corners: [Vec2; 4]) -> Self {
        Self::new(Kind::Clear, corners, (INK, Pattern::Smooth))
    }

    /// The walls from their cells, for where their outlines are too many to draw.
    pub fn wall_cells(whole: Rect, colour: Colour) -> Self {
        Self::new(Kind::WallCells, whole.corners(), (colour, Pattern::Smooth))
    }

    /// The same, over the roofs.
    pub fn in_front(self) -> Self {
        Self { is_in_front: 1, ..self }
    }

    pub fn touches(&self, window: &Rect) -> bool {
        Rect::around(self.corners).overlaps(window)
    }
}
