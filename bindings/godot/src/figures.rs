//! Where each agent is drawn, and the MultiMesh's buffer. `figure.gdshader` moves each figure from where it was last
//! drawn to where the newest frame has it, so the buffer is written once a tick.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use godot::prelude::*;
use madding::Table;

/// The first columns of every frame.
pub const COLUMNS: [&str; 13] = [
    "x",
    "y",
    "agent.z",
    "agent.facing",
    "agent.state",
    "group",
    "pleasantness",
    "posture.left_hand_up",
    "posture.right_hand_up",
    "agent.gesture",
    "action",
    "agent.progress",
    "agent.target_agent",
];

/// The floats of an instance: its transform, its colour and its custom data.
const INSTANCE: usize = 20;
/// In metres: the length of two steps.
const STRIDE: f32 = 1.4;
/// In metres a second. A body that moves faster, as one in a lift does, jumps.
const FASTEST: f32 = 12.0;
/// In radians a second.
const TURN_RATE: f32 = 6.0;

#[derive(Clone, Copy, Default)]
pub struct Figure {
    pub is_present: bool,
    /// Whether a node of the game's is drawn in its place.
    pub is_hidden: bool,
    pub position: Vector3,
    yaw: f32,
    /// From there back to where it was drawn when the frame came.
    back: Vector3,
    turn_back: f32,
    /// In strides, from 0 to 1.
    phase: f32,
    /// In metres a second.
    pub speed: f32,
    /// What the shader takes from the instance's colour, after the phase.
    looks: [f32; 3],
}

impl Figure {
    /// `lag` is how much of the way to the newest frame is still to be shown. The figure faces along its +Z.
    pub fn transform(&self, lag: f32) -> Transform3D {
        Transform3D::new(
            Basis::from_axis_angle(Vector3::UP, self.yaw + lag * self.turn_back),
            self.position + lag * self.back,
        )
    }

    /// `seconds` have been simulated since the frame before.
    fn follow(&mut self, row: &[f32], lag: f32, seconds: f32) {
        let &[x, y, z, facing, state, group, pleasantness, left, right, gesture, ..] = row else { return };
        let (position, wanted_yaw) = (Vector3::new(x, z, y), FRAC_PI_2 - facing);
        let (drawn, drawn_yaw) = (self.position + lag * self.back, self.yaw + lag * self.turn_back);
        let step = position.distance_to(self.position);
        let glides = self.is_present && step <= FASTEST * seconds + 0.5;
        self.is_present = state != 0.0;
        if !self.is_present {
            return;
        }
        if glides {
            let turn =
                ((wanted_yaw - self.yaw + PI).rem_euclid(TAU) - PI).clamp(-TURN_RATE * seconds, TURN_RATE * seconds);
            self.turn_back = drawn_yaw - self.yaw - turn;
            (self.back, self.yaw) = (drawn - position, (self.yaw + turn) % TAU);
            self.phase = (self.phase + step / STRIDE).fract();
        } else {
            (self.back, self.turn_back, self.yaw) = (Vector3::ZERO, 0.0, wanted_yaw);
        }
        if seconds > 0.0 {
            self.speed = if glides { step / seconds } else { 0.0 };
        }
        // Some renderers keep a colour in half floats, which hold whole numbers up to 2,048.
        let raised = |hand: f32| if gesture.is_nan() { 0.0 } else { (31.0 * hand.clamp(0.0, 1.0)).round() };
        self.looks = [8.0 * group + state, pleasantness, 32.0 * raised(left) + raised(right)];
        self.position = position;
    }

    fn instance(&self) -> [f32; INSTANCE] {
        if !self.is_present || self.is_hidden {
            return [0.0; INSTANCE];
        }
        let (Self { position: at, back, looks: [kind, mood, hands], .. }, (sin, cos)) = (*self, self.yaw.sin_cos());
        #[rustfmt::skip]
        let instance = [
            cos, 0.0, sin, at.x,
            0.0, 1.0, 0.0, at.y,
            -sin, 0.0, cos, at.z,
            self.phase, kind, mood, hands,
            back.x, back.y, back.z, self.turn_back,
        ];
        instance
    }
}

#[derive(Default)]
pub struct Figures {
    pub all: Vec<Figure>,
    buffer: PackedFloat32Array,
}

impl Figures {
    /// Takes in a new frame.
    pub fn follow(&mut self, table: &Table, lag: f32, seconds: f32) {
        self.all.resize(table.rows().len(), Figure::default());
        self.all.iter_mut().zip(table.rows()).for_each(|(figure, row)| figure.follow(row, lag, seconds));
    }

    pub fn buffer(&mut self) -> PackedFloat32Array {
        self.buffer.resize(INSTANCE * self.all.len());
        let instances = self.buffer.as_mut_slice().as_chunks_mut().0;
        instances.iter_mut().zip(&self.all).for_each(|(instance, figure)| *instance = figure.instance());
        self.buffer.clone()
    }

    /// A box round everyone who is present.
    pub fn bounds(&self) -> Aabb {
        let mut points = self.all.iter().filter(|figure| figure.is_present).map(|figure| figure.position);
        let first = points.next().unwrap_or_default();
        let (low, high) =
            points.fold((first, first), |(low, high), point| (low.coord_min(point), high.coord_max(point)));
        Aabb::new(low, high - low).grow(3.0)
    }

    /// At most `most` of the agents within `radius` metres of a point, the nearest first.
    pub fn nearest(&self, point: Vector3, radius: f32, most: usize) -> PackedInt32Array {
        let present = (0..).zip(&self.all).filter(|(_, figure)| figure.is_present);
        let near = present.map(|(agent, figure)| (figure.position.distance_squared_to(point), agent));
        let mut near = Vec::from_iter(near.filter(|near| near.0 <= radius * radius));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().take(most).map(|near| near.1).collect()
    }
}
