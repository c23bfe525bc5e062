//! Draws a simulation to a texture, straight from its buffers. It changes nothing that the simulation reads.

mod canvas;
mod picture;

use glam::{UVec2, Vec2};
pub(crate) use picture::{Framing, picture};
use wgpu::BufferUsages;

use crate::{
    error::Result,
    gpu::{Kernel, Program},
    layout::{constants::WORKGROUP, records::records},
    passes::{
        Each, Module,
        source::{MAP, Part, compose, shader},
    },
    sim::{Simulation, dispatch},
};

pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Along a pane's longer side.
const HEAT_CELLS: u32 = 112;
/// In metres. Finer cells would show single agents, and not the mood of a place.
const SMALLEST_HEAT_CELL: f32 = 1.0;

const VIEW: Part = shader!("render/view.wgsl");
pub(crate) const GATHER: Module = &[Part::Mind, VIEW, shader!("render/gather.wgsl")];
pub(crate) const GROUND: Module = &[MAP, VIEW, shader!("render/ground.wgsl")];
pub(crate) const FIGURES: Module = &[VIEW, shader!("render/figures.wgsl")];

records! {
    View {
        corner: Vec2,
        pane_origin: Vec2,
        pane_size: Vec2,
        heat_cells: UVec2,
        pixel: f32,
        heat_cell: f32,
        copy: u32,
        shows_heat: u32,
        places: u32,
        spare: u32,
    }
    Figure { centre: Vec2, mood: u32, gaze: u32, face: u32, shown: u32 }
}

/// A rectangle of the target, in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pane {
    pub origin: UVec2,
    pub size: UVec2,
}

/// What a pane shows of the first copy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub centre: Vec2,
    /// The side of a pixel, in metres.
    pub pixel: f32,
    pub heat: bool,
}

/// A pipeline, and what it reads.
struct Painter(wgpu::RenderPipeline, wgpu::BindGroup);

pub(crate) struct Renderer<'a> {
    simulation: &'a Simulation,
    view: wgpu::Buffer,
    heat_sums: wgpu::Buffer,
    figures: wgpu::Buffer,
    gather: [Kernel; 2],
    ground: Painter,
    crowd: Painter,
    legend: Painter,
}

impl<'a> Renderer<'a> {
    pub fn new(simulation: &'a Simulation) -> Result<Self> {
        let Simulation { gpu, scenario, plan, state, .. } = simulation;
        let heat_cells = HEAT_CELLS * HEAT_CELLS;
        let buffers = [
            ("view", size_of::<View>() as u64, BufferUsages::UNIFORM),
            ("heat_sums", u64::from(heat_cells) * 12, BufferUsages::empty()),
            ("heat", u64::from(heat_cells) * 16, BufferUsages::empty()),
            ("figures", plan.agents.max(1) * size_of::<Figure>() as u64, BufferUsages::VERTEX),
        ]
        .map(|(name, size, usage)| (name, gpu.buffer(name, size, usage)));
        let resources = |name: &str| {
            buffers
                .iter()
                .find(|own| own.0 == name)
                .map(|own| own.1.as_entire_binding())
                .or_else(|| state.resource(name))
        };
        let program = |label, module| Program::new(gpu, label, &compose(module, scenario, plan));
        let (gather, ground, figures) =
            (program("gather", GATHER)?, program("ground", GROUND)?, program("figures", FIGURES)?);
        let painter = |program: &Program, entries: [&str; 2], instances| {
            let pipeline = pipeline(&gpu.device, &program.module, entries, instances);
            gpu.check()?;
            program
                .bind(gpu, &entries, &pipeline.get_bind_group_layout(0), &resources)
                .map(|bindings| Painter(pipeline, bindings))
        };
        let figure = wgpu::VertexBufferLayout {
            array_stride: size_of::<Figure>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Snorm16x2, 2 => Snorm16x2, 3 => Unorm8x4, 4 => Uint32],
        };
        let instances = [Some(figure)];
        let [view, heat_sums, _, figure_buffer] = buffers.clone().map(|own| own.1);
        Ok(Self {
            simulation,
            view,
            heat_sums,
            figures: figure_buffer,
            gather: [
                gather.kernel(gpu, "gather_figures", Each::Body.workgroups(plan), &resources)?,
                gather.kernel(gpu, "blur_heat", heat_cells.div_ceil(WORKGROUP), &resources)?,
            ],
            ground: painter(&ground, ["cover_pane", "paint_ground"], &[])?,
            legend: painter(&ground, ["cover_pane", "paint_legend"], &[])?,
            crowd: painter(&figures, ["place_figure", "paint_figure"], &instances)?,
        })
    }

    pub fn draw_world(&self, target: &wgpu::TextureView, pane: Pane, camera: Camera) {
        let extent = pane.size.as_vec2() * camera.pixel;
        let heat_cell = (extent.max_element() / HEAT_CELLS as f32).max(SMALLEST_HEAT_CELL);
        let view = View {
            corner: camera.centre - extent / 2.0,
            heat_cells: (extent / heat_cell).ceil().as_uvec2().clamp(UVec2::ONE, UVec2::splat(HEAT_CELLS)),
            pixel: camera.pixel,
            heat_cell,
            shows_heat: camera.heat.into(),
            places: self.simulation.scenario.places.len() as u32,
            ..View::default()
        };
        self.aim(pane, view).submit(|encoder| {
            encoder.clear_buffer(&self.heat_sums, 0, None);
            dispatch(encoder, &self.gather);
            let mut pass = begin(encoder, target, pane);
            self.ground.paint(&mut pass, 3, 1);
            pass.set_vertex_buffer(0, self.figures.slice(..));
            self.crowd.paint(&mut pass, 4, self.simulation.plan.agents as u32);
        });
    }

    /// The colours of the mood plane.
    pub fn draw_legend(&self, target: &wgpu::TextureView, pane: Pane) {
        self.aim(pane, View::default()).submit(|encoder| self.legend.paint(&mut begin(encoder, target, pane), 3, 1));
    }

    /// Sets the view for the next submission.
    fn aim(&self, pane: Pane, view: View) -> &crate::gpu::Gpu {
        let view = View { pane_origin: pane.origin.as_vec2(), pane_size: pane.size.as_vec2(), ..view };
        self.simulation.gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
        &self.simulation.gpu
    }
}

impl Painter {
    fn paint(&self, pass: &mut wgpu::RenderPass, vertices: u32, instances: u32) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &self.1, &[]);
        pass.draw(0..vertices, 0..instances);
    }
}

fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    [vertex, fragment]: [&str; 2],
    buffers: &[Option<wgpu::VertexBufferLayout>],
) -> wgpu::RenderPipeline {
    let target = wgpu::ColorTargetState {
        format: FORMAT,
        blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::ALL,
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers,
        },
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// A pass that draws within a pane, over what the target already holds.
fn begin<'a>(encoder: &'a mut wgpu::CommandEncoder, target: &wgpu::TextureView, pane: Pane) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    let (origin, size) = (pane.origin, pane.size);
    pass.set_viewport(origin.x as f32, origin.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
    pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
    pass
}
