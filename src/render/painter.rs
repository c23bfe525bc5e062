//! Render pipelines, and the textures that they draw into.

use std::sync::Arc;

use glam::UVec2;
use wgpu::{CompareFunction, TextureFormat, TextureUsages};

use crate::{
    error::Result,
    gpu::{Gpu, Program, Resources},
};

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// A render target. Its colours are sRGB, with premultiplied alpha.
pub(crate) struct Target {
    pub size: UVec2,
    pub colour: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Target {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        Self {
            size,
            colour: gpu.texture("target", size, 1, FORMAT, usage),
            depth: gpu.texture("depth", size, 1, DEPTH, TextureUsages::RENDER_ATTACHMENT),
        }
    }

    /// Begins a render pass that clears the target.
    pub(super) fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        background: wgpu::Color,
    ) -> wgpu::RenderPass<'a> {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(background), store: wgpu::StoreOp::Store };
        let colour =
            wgpu::RenderPassColorAttachment { view: &self.colour, depth_slice: None, resolve_target: None, ops };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        })
    }
}

/// A painter's blend mode.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stroke {
    Opaque,
    /// Hidden by what is nearer, but it hides nothing itself.
    Blended,
    BlendedByDepth,
    /// Over all that is no nearer. It writes alpha where the blend constant's alpha is 1, and leaves it where that is 0.
    Layered,
}

/// A pipeline of triangle strips, and what it reads.
pub(super) struct Painter {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    program: Arc<Program>,
    entries: [&'static str; 2],
}

impl Painter {
    /// `instance` is the size and the attributes of a record in the vertex buffer, if it has one.
    pub fn new(
        gpu: &Gpu,
        program: Arc<Program>,
        entries @ [vertex, fragment]: [&'static str; 2],
        stroke: Stroke,
        instance: Option<(usize, &[wgpu::VertexAttribute])>,
        resources: &Resources,
    ) -> Result<Self> {
        let module = &program.module;
        let over = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        let alpha = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Constant,
            dst_factor: wgpu::BlendFactor::OneMinusConstant,
            operation: wgpu::BlendOperation::Add,
        };
        let (blend, compare, by_depth) = match stroke {
            Stroke::Opaque => (None, CompareFunction::Always, false),
            Stroke::Blended => (Some(over), CompareFunction::Less, false),
            Stroke::BlendedByDepth => (Some(over), CompareFunction::Less, true),
            Stroke::Layered => (Some(wgpu::BlendState { alpha, ..over }), CompareFunction::LessEqual, true),
        };
        let buffers = Vec::from_iter(instance.map(|(size, attributes)| {
            Some(wgpu::VertexBufferLayout {
                array_stride: size as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes,
            })
        }));
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(by_depth),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { format: FORMAT, blend, write_mask: wgpu::ColorWrites::ALL })],
            }),
            multiview_mask: None,
            cache: None,
        });
        gpu.check()?;
        let bindings = program.bind(gpu, &entries, &pipeline.get_bind_group_layout(0), resources)?;
        Ok(Self { pipeline, bindings, program, entries })
    }

    /// Binds its resources again, after one has been replaced.
    pub fn rebind(&mut self, gpu: &Gpu, resources: &Resources) -> Result<()> {
        self.bindings = self.program.bind(gpu, &self.entries, &self.pipeline.get_bind_group_layout(0), resources)?;
        Ok(())
    }

    /// Sets this painter's pipeline and bind group on the pass.
    pub fn take_up(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
    }
}
