//! The level as a solid model: floors, walls, stairs and lifts as flat faces, for the tilted view.

use glam::{Vec2, Vec3};

use super::{
    scale::Colour,
    scenery::{Scenery, Solid, is_on_rim, trapezoids},
};
use crate::world::{
    Grid, Rect,
    polygons::Edge,
    stack::{End, Link, LinkKind, Role, Stack},
};

/// In metres: the height of the highest walls. They are drawn low, so that they hide little of the crowd.
pub(super) const WALL_HEIGHT: f32 = 1.5;
const PARAPET: f32 = 0.6;
const SLAB: f32 = 0.3;
const COPING: f32 = 0.14;

const STONE: Colour = [164, 158, 154];
const STEPS: Colour = [176, 172, 164];
const STEEL: Colour = [128, 160, 186];
const BRASS: Colour = [214, 176, 96];

/// How a face is drawn. `shaders/render/model.wgsl` has the same numbers.
#[derive(Clone, Copy)]
enum Finish {
    Plain,
    /// It takes the heatmap.
    Walked,
    /// It is there only where its sheet has floor of its own, or has wall.
    Floor,
    Roof,
    /// A mesh's triangle, which is seen only from the front.
    Mesh,
    /// It has the backdrop's colours, and takes no heat.
    Top,
}

/// A flat quad, whose corners are in the order of a triangle strip. A triangle has its last corner twice.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Face {
    corners: [Vec3; 4],
    /// From the plan to the face's sheet.
    shift: Vec2,
    colour: Colour,
    finish: u8,
}

impl Face {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x2, 5 => Uint8x4
    ];
}

#[derive(Default)]
struct Model(Vec<Face>);

pub(super) fn faces(grid: &Grid, scenery: &Scenery) -> Vec<Face> {
    let mut model = Model::default();
    match &grid.stack {
        Some(stack) => model.add_stack(stack, grid),
        None => model.add_flat(grid, scenery),
    }
    scenery.obstacles.iter().chain(&scenery.rooms_within).for_each(|solid| model.add_solid(solid, grid));
    model.0
}

impl Model {
    /// `corners` go round the face.
    fn add(&mut self, [a, b, c, d]: [Vec3; 4], colour: Colour, finish: Finish, shift: Vec2) {
        self.0.push(Face { corners: [a, b, d, c], shift, colour, finish: finish as u8 });
    }

    fn add_level(&mut self, corners: [Vec2; 4], height: f32, colour: Colour, finish: Finish, shift: Vec2) {
        self.add(corners.map(|corner| corner.extend(height)), colour, finish, shift);
    }

    /// A wall from one foot to another, which reaches so far below and above them.
    fn add_panel(&mut self, from: Vec3, to: Vec3, [low, high]: [f32; 2], colour: Colour) {
        let corners = [(from, low), (to, low), (to, high), (from, high)].map(|(foot, rise)| foot + Vec3::Z * rise);
        self.add(corners, colour, Finish::Plain, Vec2::ZERO);
    }

    fn add_wall(&mut self, edge: Edge, heights: [f32; 2], colour: Colour) {
        self.add_panel(edge.from.extend(0.0), edge.to.extend(0.0), heights, colour);
    }

    /// A low wall with some thickness, which lies to the right of the way from one foot to the other.
    fn add_parapet(&mut self, from: Vec3, to: Vec3, colour: Colour) {
        let (out, top) = (-(to - from).truncate().normalize_or_zero().perp().extend(0.0) * COPING, Vec3::Z * PARAPET);
        self.add_panel(from, to, [-SLAB, PARAPET], colour);
        self.add_panel(from + out, to + out, [-SLAB, PARAPET], colour);
        self.add([from, to, to + out, from + out].map(|foot| foot + top), colour, Finish::Plain, Vec2::ZERO);
    }

    fn add_flat(&mut self, grid: &Grid, scenery: &Scenery) {
        let whole = Rect { min: Vec2::ZERO, max: grid.size }.corners();
        self.add_level(whole, 0.0, STONE, Finish::Walked, Vec2::ZERO);
        Edge::around(&whole).into_iter().for_each(|edge| self.add_wall(edge, [-SLAB, 0.0], STONE));
        let Some(walls) = &scenery.walls else {
            self.add_level(whole, WALL_HEIGHT, STONE, Finish::Roof, Vec2::ZERO);
            return grid.edges().into_iter().for_each(|edge| self.add_wall(edge, [0.0, WALL_HEIGHT], STONE));
        };
        for side in walls.sides.iter().filter(|side| side.style.height > 0.0) {
            self.add_wall(side.edge, [0.0, side.style.height], side.style.facade);
        }
        for (corners, style) in walls.tops.iter().filter(|top| top.1.height > 0.0) {
            self.add_level(*corners, style.height, style.colour, Finish::Top, Vec2::ZERO);
            // Where walls reach the map's edge, they are closed off.
            let sides = (0..4).map(|n| Edge { from: corners[n], to: corners[(n + 1) % 4] });
            for edge in sides.filter(|edge| edge.along() != Vec2::ZERO && is_on_rim(edge, grid.size)) {
                self.add_wall(edge, [0.0, style.height], style.facade);
            }
        }
    }

    fn add_solid(&mut self, Solid { edges, style }: &Solid, grid: &Grid) {
        // How far a point of the map is from its place in the plan, if it is on a floor.
        let shift_at =
            |point: Vec2| grid.is_of_floor(grid.cell_at(point)).then(|| grid.locate(point) - point.extend(0.0));
        let height = style.height.max(0.02);
        for (edge, shift) in edges.iter().filter_map(|edge| Some((edge, shift_at(edge.from.midpoint(edge.to))?))) {
            self.add_wall(edge.moved(shift.truncate()), [shift.z, shift.z + height], style.facade);
        }
        for corners in trapezoids(edges) {
            let Some(shift) = shift_at(corners[0].midpoint(corners[2])) else { continue };
            let (corners, to_map) = (corners.map(|corner| corner + shift.truncate()), -shift.truncate());
            self.add_level(corners, shift.z + height, style.colour, Finish::Top, to_map);
        }
    }

    fn add_stack(&mut self, stack: &Stack, grid: &Grid) {
        for &[a, b, c] in &stack.triangles {
            self.add([a, b, c, c], STONE, Finish::Mesh, Vec2::ZERO);
        }
        for floor in stack.floors.iter().filter(|floor| !floor.is_mesh) {
            let (sheet, shift) = (&stack.sheets[floor.sheets.start], stack.shift_of(floor.sheets.start));
            let corners = stack.rect_of(sheet.patch).corners().map(|corner| corner - shift);
            self.add_level(corners, floor.elevation, STONE, Finish::Floor, shift);
        }
        for edge in grid.edges() {
            let sheet = stack.sheet_of(stack.cell_at(edge.from));
            let Role::Floor { floor, .. } = stack.sheets[sheet].role else { continue };
            let inside = edge.from.midpoint(edge.to) + edge.along().normalize().perp() * stack.cell;
            if !stack.floors[floor].is_mesh && !grid.is_ghost(grid.cell_at(inside)) {
                let [from, to] =
                    [edge.from, edge.to].map(|end| (end - stack.shift_of(sheet)).extend(stack.floors[floor].elevation));
                self.add_parapet(from, to, STONE);
            }
        }
        for link in &stack.links {
            match link.kind {
                LinkKind::Lift => self.add_lift(link),
                LinkKind::Jump => self.add_jump(link),
                _ => self.add_strip(link),
            }
        }
    }

    fn add_strip(&mut self, link: &Link) {
        /// In metres.
        const RISER: f32 = 0.175;
        let [near, far] = [&link.ends[0], &link.ends[1]].map(|end| end.line.map(|point| point.extend(end.height)));
        let (colour, rail) = if link.kind == LinkKind::Escalator { (STEEL, STEEL) } else { (STEPS, STONE) };
        let steps = if link.kind == LinkKind::Ramp { 0.0 } else { (link.course().z.abs() / RISER).round() };
        let across = |share: f32, height: f32| {
            [0, 1].map(|side| near[side].lerp(far[side], share).with_z(near[0].z + height * link.course().z))
        };
        let mut add = |[a, b]: [Vec3; 2], [c, d]: [Vec3; 2], finish| self.add([a, b, d, c], colour, finish, Vec2::ZERO);
        for n in (0..steps as u32).map(|n| n as f32) {
            let [start, middle, end] = [n, n + 0.5, n + 1.0].map(|steps_taken| steps_taken / steps);
            add(across(start, start), across(middle, start), Finish::Walked);
            add(across(middle, start), across(middle, end), Finish::Plain);
            add(across(middle, end), across(end, end), Finish::Walked);
        }
        if steps == 0.0 {
            add(near, far, Finish::Walked);
        }
        let [a, b] = if link.course().z > 0.0 { far } else { near };
        self.add_panel(a, b, [-link.course().z.abs() - SLAB, 0.0], STONE);
        for (side, other) in [(0, 1), (1, 0)] {
            let is_outward = (far[side] - near[side]).truncate().perp_dot((near[other] - near[side]).truncate()) > 0.0;
            let [from, to] = if is_outward { [near[side], far[side]] } else { [far[side], near[side]] };
            self.add_parapet(from, to, rail);
            let bottom = from.z.min(to.z) - SLAB;
            self.add([from, to, to.with_z(bottom), from.with_z(bottom)], STONE, Finish::Plain, Vec2::ZERO);
        }
    }

    /// A shaft of four posts, with a floor at each stop.
    fn add_lift(&mut self, link: &Link) {
        const POST: f32 = 0.07;
        const CAR_HEIGHT: f32 = 2.2;
        let (corners, top) = (link.car(), link.ends[link.ends.len() - 1].height + CAR_HEIGHT);
        for post in corners.map(|corner| Rect { min: corner, max: corner }.grown(POST).corners()) {
            Edge::around(&post).into_iter().for_each(|side| self.add_wall(side, [link.ends[0].height, top], BRASS));
        }
        Edge::around(&corners).into_iter().for_each(|side| self.add_wall(side, [top - 2.0 * POST, top], BRASS));
        for end in &link.ends {
            self.add_level(corners, end.height + 0.02, BRASS, Finish::Plain, Vec2::ZERO);
        }
    }

    /// A narrow ribbon along the way that agents fall.
    fn add_jump(&mut self, link: &Link) {
        const PIECES: u8 = 12;
        let foot = |end: &End| (end.middle() + 0.4 * end.outward).extend(end.height + 0.03);
        let (from, to) = (foot(&link.ends[0]), foot(&link.ends[1]));
        let half = (link.ends[0].line[1] - link.ends[0].line[0]).normalize().extend(0.0) * 0.12;
        let at = |n: u8| {
            let share = f32::from(n) / f32::from(PIECES);
            from.lerp(to, share) + Vec3::Z * share * (1.0 - share) * (2.0 + (to.z - from.z).abs())
        };
        for n in 0..PIECES {
            self.add(
                [at(n) - half, at(n) + half, at(n + 1) + half, at(n + 1) - half],
                BRASS,
                Finish::Plain,
                Vec2::ZERO,
            );
        }
    }
}
