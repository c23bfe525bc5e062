//! Draws a simulation to a texture, straight from its buffers. It changes nothing that the simulation reads.
//!
//! A frame first culls the bodies to the view, and every later pass works on that list. From afar, a kernel splats
//! agents into pixels, which costs a software adapter far less than a quad each; close up they are quads. A tilted
//! view, and any view of a world with heights, draws the level as a solid model, and every agent as a quad.
//!
//! The ground and the buildings are painted into a backdrop, which lasts until the view leaves it or the map changes.

mod animation;
mod backdrop;
mod blueprint;
mod camera;
mod canvas;
pub(crate) mod framing;
mod icons;
mod layer;
mod marks;
mod model;
mod painter;
mod palette;
mod picture;
mod pins;
mod rooms;
mod run_map;
pub(crate) mod scale;
mod scenery;
mod shading;
mod sheet;
mod stage;
mod staging;
mod store;
mod view;

pub(crate) use animation::{Clip, write_gif};
#[cfg(feature = "viewer")]
pub(crate) use animation::{FRAMES_A_SECOND, write_recording};
use backdrop::Backdrop;
pub(crate) use blueprint::blueprint;
pub(crate) use camera::{Camera, Orbit};
pub(crate) use canvas::Canvas;
pub(crate) use framing::{Framing, Sight};
use glam::{UVec2, Vec2};
#[cfg(feature = "viewer")]
pub(crate) use icons::icon_of;
pub(crate) use layer::{HeatLayer, Look, RunMap};
use marks::Mark;
pub(crate) use painter::Target;
use painter::{Painter, Stroke};
pub(crate) use picture::Studio;
use rooms::{Lattice, Rooms};
pub(crate) use scale::{Legend, Scale};
use scenery::Scenery;
use shading::Shading;
#[cfg(feature = "viewer")]
pub(crate) use shading::formula_shaders;
use stage::Stage;
use store::{POINT_BYTES, Store};
#[cfg(feature = "viewer")]
pub(crate) use view::body_radius;
use view::{gain, shown_by};

use crate::{
    codegen::compose,
    error::Result,
    gpu::{Kernel, Program, dispatch},
    interop::records,
    layout::{
        BufferPlan,
        constants::{BLUR_REACH, RADIUS, WORKGROUP},
    },
    scenario::Scenario,
    schedule::Each,
    sim::Simulation,
};

/// The most pixels in a target: the buffer that agents are splatted into then fits any adapter.
pub(crate) const MOST_PIXELS: u32 = 1 << 23;
/// The most cells of the heatmap along a target's longer side. `HEAT_SIDE` adds the margins for the blur.
const HEAT_CELLS: u32 = 128;
const HEAT_SIDE: u32 = HEAT_CELLS + 2 * (BLUR_REACH as u32 + 1);
/// The radius in pixels from which a figure has its action's badge, as in `shaders/render/figures.wgsl`.
const SMALLEST_WITH_BADGE: f32 = 9.0;

const OUTSIDE: wgpu::Color = wgpu::Color { r: 0.047, g: 0.052, b: 0.07, a: 1.0 };

const CULL: &str = "render/cull";
const HEAT: &str = "render/heat";
const GATHER: &str = "render/gather";
const EVALUATE: &str = "render/evaluate";
const GROUND: &str = "render/ground";
const SCENERY: &str = "render/scenery";
const MODEL: &str = "render/model";
const MARKS: &str = "render/marks";
const FIGURES: &str = "render/figures";

// `shaders/render/view.wgsl` documents these.
records! {
    Shade { kind: u32, index: u32, low: f32, high: f32 }
    View {
        middle: [f32; 4],
        heat: Shade,
        agents: Shade,
        corner: Vec2,
        size: Vec2,
        heat_corner: Vec2,
        heat_cells: UVec2,
        pixel: f32,
        heat_cell: f32,
        heat_opacity: f32,
        lag: f32,
        copy: u32,
        draws_points: u32,
        gain: f32,
        is_solid: u32,
        centre: Vec2,
        turn: Vec2,
        tilt: Vec2,
        height: f32,
        cut: f32,
        top: f32,
        body: f32,
        run_map_extent: Vec2,
        backdrop_corner: Vec2,
        backdrop_size: Vec2,
        backdrop_texel: f32,
        has_rooms: u32,
        spare: Vec2,
    }
    Figure { centre: Vec2, colour: [u8; 4], facing: [i8; 4], face: [i8; 12], pose: [i8; 8], id: u32, shirt: [u8; 4], icon: u32, depth: f32, spare: u32 }
}

/// The heatmap has a layer for each level, one below the other.
fn heat_size(scenario: &Scenario) -> UVec2 {
    UVec2::new(1, scenario.world.levels().len() as u32) * HEAT_SIDE
}

/// What the colours of a frame mean.
#[derive(Clone, Debug)]
pub(crate) struct Legends {
    pub heat: Option<Legend>,
    /// None if they are not drawn.
    pub agents: Option<Legend>,
}

impl Legends {
    /// Each legend with its caption, or just one if the two are equal.
    pub fn captioned(&self) -> Vec<(&Legend, &'static str)> {
        if let Some(both) = self.heat.as_ref().filter(|_| self.heat == self.agents) {
            return vec![(both, "Each agent, and on the ground the mean nearby")];
        }
        let heat = self.heat.iter().map(|heat| {
            (heat, heat.totalled.as_ref().map_or("On the ground, the mean nearby", |totalled| totalled.caption))
        });
        heat.chain(self.agents.iter().map(|agents| (agents, "Each agent"))).collect()
    }
}

/// The pipelines and buffers for drawing one simulation.
pub(crate) struct Renderer {
    store: Store,
    shadings: [Shading; 2],
    cull: [Kernel; 2],
    heat: [Kernel; 3],
    sum_points: Kernel,
    list_figures: [Kernel; 2],
    scenery: Scenery,
    backdrop: Backdrop,
    rooms: Rooms,
    ground: Painter,
    marks: Painter,
    figures: Painter,
    badges: Painter,
    stage: Option<Stage>,
    /// The simulation's counts of the same names, when the renderer last caught up with its map.
    maps_sent: u64,
    map_buffers_made: u64,
}

impl Renderer {
    /// A renderer for targets of up to `pixels` pixels.
    pub fn new(simulation: &Simulation, pixels: u32) -> Result<Self> {
        let Simulation { gpu, scenario, plan, .. } = simulation;
        let store = Store::new(simulation, pixels);
        let resources = |name: &str| store.resource(simulation, name);
        let program = |label, module| Program::of(gpu, label, &compose(module, "", scenario, plan));
        let (cull, heat, gather) = (program("cull", CULL)?, program("heat", HEAT)?, program("gather", GATHER)?);
        let kernel = |program: &Program, entry, workgroups| program.kernel(gpu, entry, workgroups, &resources);
        // Enough threads to fill a large GPU, and few enough to cost little when few agents are in view.
        let (in_view, cells) =
            (Each::Body.workgroups(plan).min(1024), heat_size(scenario).element_product().div_ceil(WORKGROUP));
        let words = Each::Body.workgroups(plan).div_ceil(u32::BITS);
        let painter = |module, entries: [&'static str; 2], stroke, instance| {
            Painter::new(gpu, program(entries[1], module)?, entries, stroke, instance, &resources)
        };
        let figure = wgpu::vertex_attr_array![
            0 => Float32x2, 1 => Unorm8x4, 2 => Snorm8x4, 3 => Snorm8x4, 4 => Snorm8x4, 5 => Snorm8x4, 6 => Snorm8x4,
            7 => Snorm8x4, 8 => Uint32, 9 => Unorm8x4, 10 => Uint32, 11 => Float32
        ];
        let (scenery, tiles) = Scenery::new(simulation);
        Ok(Self {
            backdrop: Backdrop::new(simulation, &store, &tiles)?,
            scenery,
            rooms: Rooms::default(),
            shadings: [0, 1].map(Shading::new),
            cull: [kernel(&cull, "cull", words)?, kernel(&cull, "list_visible", words)?],
            heat: [
                kernel(&heat, "sum_heat", in_view)?,
                kernel(&heat, "blur_rows", cells)?,
                kernel(&heat, "colour_heat", cells)?,
            ],
            sum_points: kernel(&gather, "sum_points", in_view)?,
            list_figures: [kernel(&gather, "list_figures", in_view)?, kernel(&gather, "count_figures", 1)?],
            ground: painter(GROUND, ["cover_target", "paint_ground"], Stroke::Opaque, None)?,
            marks: painter(
                MARKS,
                ["place_mark", "paint_mark"],
                Stroke::Blended,
                Some((size_of::<Mark>(), &Mark::ATTRIBUTES[..])),
            )?,
            figures: painter(
                FIGURES,
                ["place_figure", "paint_figure"],
                Stroke::BlendedByDepth,
                Some((size_of::<Figure>(), &figure[..])),
            )?,
            badges: painter(
                FIGURES,
                ["place_badge", "paint_badge"],
                Stroke::BlendedByDepth,
                Some((size_of::<Figure>(), &figure[..])),
            )?,
            store,
            stage: None,
            maps_sent: simulation.state.maps_sent,
            map_buffers_made: simulation.state.map_buffers_made,
        })
    }

    /// Catches up with a map that has changed.
    fn follow_map(&mut self, simulation: &Simulation) -> Result<()> {
        let state = &simulation.state;
        if self.map_buffers_made != state.map_buffers_made {
            *self = Self::new(simulation, (self.store.points.size() / POINT_BYTES) as u32)?;
        } else if std::mem::replace(&mut self.maps_sent, state.maps_sent) != state.maps_sent {
            simulation.gpu.write_mask(&self.store.walls, store::wall_texels(state.grid()));
            self.scenery.follow_map(simulation);
            self.backdrop.forget();
            self.rooms = Rooms::default();
        }
        Ok(())
    }

    pub fn fits(&self, target: &Target) -> bool {
        POINT_BYTES * u64::from(target.size.element_product()) <= self.store.points.size()
    }

    /// The simulation must be between ticks.
    pub fn draw(&mut self, simulation: &Simulation, target: &Target, camera: Camera, look: &Look) -> Result<Legends> {
        self.follow_map(simulation)?;
        let gpu = &simulation.gpu;
        let mut view = View::of(camera, target.size.as_vec2(), &simulation.scenario);
        view.gain = gain(simulation, camera.pixel);
        view.run_map_extent = simulation.plan.run_maps.across.as_vec2() * simulation.plan.run_maps.side;
        let shows_agents = look.shows_agents();
        view.draws_points &= u32::from(shows_agents);
        let open_doors = simulation.open_doors(camera.copy)?;
        self.rooms.follow_doors(simulation, &open_doors);
        view.has_rooms = self.rooms.has_walls(&self.scenery).into();
        let is_stale = self.backdrop.aim(simulation, &self.scenery, camera, &mut view);
        // Write the view first: formulas are evaluated for the copy in view, and give the scales their ranges.
        gpu.queue.write_buffer(&self.store.view, 0, bytemuck::bytes_of(&view));
        if is_stale {
            self.paint_backdrop(simulation, &view)?;
        }
        let has_heatmap = look.heat.is_some() && look.run_map().is_none() && look.opacity > 0.0;
        let is_heated = has_heatmap || *look.of_agents() == HeatLayer::Density;
        if is_heated {
            let lattice = Lattice { corner: view.heat_corner, cell: view.heat_cell, cells: view.heat_cells };
            self.rooms.part_heat(simulation, &self.scenery, &self.store, lattice);
        }
        if look.run_map().is_some() && self.rooms.part_run_maps(simulation, &self.scenery, &self.store) {
            self.shadings[0].forget_map();
        }
        if view.is_solid == 1 {
            let stage = match &mut self.stage {
                Some(stage) => stage,
                none => none.insert(Stage::new(simulation, &self.store)?),
            };
            stage.update(simulation, &self.scenery, view.cut);
        }
        let legends = self.shade(simulation, look, &mut view)?;
        let marks = marks::in_view(simulation, camera, view.size, &open_doors)?;
        let (store, stage) = (&self.store, self.stage.as_ref().filter(|_| view.is_solid == 1));
        gpu.queue.write_buffer(&store.view, 0, bytemuck::bytes_of(&view));
        gpu.queue.write_buffer(&store.marks, 0, bytemuck::cast_slice(&marks));
        gpu.submit(|encoder| {
            self.encode_cull(encoder);
            if is_heated {
                encoder.clear_buffer(&store.heat_sums, 0, None);
                dispatch(encoder, &self.heat);
            }
            if view.draws_points == 1 {
                encoder.clear_buffer(&store.points, 0, Some(POINT_BYTES * u64::from(target.size.element_product())));
                dispatch(encoder, [&self.sum_points]);
            } else if shows_agents {
                dispatch(encoder, &self.list_figures);
            }
            let mut pass = target.begin(encoder, OUTSIDE);
            if let Some(stage) = stage {
                stage.draw(&mut pass);
            } else {
                self.ground.take_up(&mut pass);
                pass.draw(0..3, 0..1);
            }
            self.marks.take_up(&mut pass);
            pass.set_vertex_buffer(0, store.marks.slice(..));
            pass.draw(0..4, 0..marks.len() as u32);
            if view.draws_points == 0 && shows_agents {
                pass.set_vertex_buffer(0, store.figures.slice(..));
                // The badges come first, since the soft edges of figures must blend over them.
                if view.body > SMALLEST_WITH_BADGE {
                    self.badges.take_up(&mut pass);
                    pass.draw_indirect(&store.figure_draw, 0);
                }
                self.figures.take_up(&mut pass);
                pass.draw_indirect(&store.figure_draw, 0);
            }
        });
        gpu.check().map(|()| legends)
    }

    /// Draws one mark, figure and badge, since a driver may not compile a painter until it has something to paint.
    pub fn rehearse(&self, Simulation { gpu, .. }: &Simulation, target: &Target) -> Result<()> {
        gpu.wait(gpu.submit(|encoder| {
            let mut pass = target.begin(encoder, OUTSIDE);
            for (painter, instances) in [
                (&self.marks, &self.store.marks),
                (&self.figures, &self.store.figures),
                (&self.badges, &self.store.figures),
            ] {
                painter.take_up(&mut pass);
                pass.set_vertex_buffer(0, instances.slice(..));
                pass.draw(0..4, 0..1);
            }
        }))
    }

    /// The view's uniform must already say where the backdrop lies.
    fn paint_backdrop(&mut self, simulation: &Simulation, view: &View) -> Result<()> {
        let gpu = &simulation.gpu;
        if view.backdrop_size.as_uvec2().cmpgt(self.store.backdrop.size).any() {
            self.store.backdrop = Target::new(gpu, view.backdrop_size.as_uvec2());
            self.ground.rebind(gpu, &|name| self.store.resource(simulation, name))?;
            self.stage.iter_mut().try_for_each(|stage| stage.rebind(simulation, &self.store))?;
        }
        self.backdrop.paint(gpu, &self.scenery, &self.store.backdrop, view);
        Ok(())
    }

    /// Lists the bodies in the last view that was drawn.
    pub fn encode_cull(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.clear_buffer(&self.store.visible, 0, Some(4));
        encoder.clear_buffer(&self.store.sieve, 0, None);
        dispatch(encoder, &self.cull);
    }

    fn shade(&mut self, simulation: &Simulation, look: &Look, view: &mut View) -> Result<Legends> {
        let [of_heat, of_agents] = &mut self.shadings;
        let heat =
            look.heat.as_ref().map(|layer| of_heat.prepare(simulation, &self.store, &self.rooms, layer)).transpose()?;
        let agents = match heat.clone().filter(|_| look.heat.as_ref() == Some(look.of_agents())) {
            Some(same) => {
                of_agents.use_scale(simulation, &self.store, &same.1);
                same
            }
            None => of_agents.prepare(simulation, &self.store, &self.rooms, look.of_agents())?,
        };
        (view.heat, view.agents) = (heat.as_ref().unwrap_or(&agents).0, agents.0);
        view.heat_opacity = match (&heat, look.shows_agents()) {
            (None, _) => 0.0,
            (_, true) => look.opacity,
            (_, false) => (look.opacity / Look::default().opacity).min(1.0),
        };
        Ok(Legends { heat: heat.map(|heat| heat.1), agents: look.shows_agents().then_some(agents.1) })
    }

    /// Draws only these figures, on a clear background, with heads of this radius in pixels. There may be no more
    /// figures than there are agents.
    pub fn draw_figures(&self, simulation: &Simulation, target: &Target, figures: &[Figure], radius: f32) {
        let (gpu, store) = (&simulation.gpu, &self.store);
        let view = View { size: target.size.as_vec2(), pixel: RADIUS / radius, body: radius, ..View::default() };
        gpu.queue.write_buffer(&store.view, 0, bytemuck::bytes_of(&view));
        gpu.queue.write_buffer(&store.figures, 0, bytemuck::cast_slice(figures));
        gpu.submit(|encoder| {
            let mut pass = target.begin(encoder, wgpu::Color::TRANSPARENT);
            self.figures.take_up(&mut pass);
            pass.set_vertex_buffer(0, store.figures.slice(..));
            pass.draw(0..4, 0..figures.len() as u32);
        });
    }
}

/// The source of every shader here, with the entry points that are used.
pub(crate) fn shaders(scenario: &Scenario, plan: &BufferPlan) -> Vec<(&'static str, String)> {
    let modules: [(&[&str], &str); 8] = [
        (&["cull", "list_visible"], CULL),
        (&["sum_heat", "blur_rows", "colour_heat"], HEAT),
        (&["sum_points", "list_figures", "count_figures"], GATHER),
        (&["paint_piece"], SCENERY),
        (&["paint_ground"], GROUND),
        (&["paint_shadow", "paint_model"], MODEL),
        (&["paint_mark"], MARKS),
        (&["paint_figure", "paint_badge"], FIGURES),
    ];
    let each = |(entries, module): (&'static [&str], &'static str)| {
        entries.iter().map(move |&entry| (entry, compose(module, "", scenario, plan)))
    };
    let evaluate = match HeatLayer::parse(scenario, "", "nearby + energy") {
        Ok(HeatLayer::Typed(typed)) => Some(("evaluate", shading::source(scenario, plan, &typed, 0))),
        _ => None,
    };
    modules.into_iter().flat_map(each).chain(evaluate).collect()
}
