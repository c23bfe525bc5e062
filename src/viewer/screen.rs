//! Paints egui's output to a window's surface, or to a picture.

use std::sync::Arc;

use egui::epaint::{ClippedShape, Primitive};
use glam::UVec2;
use wgpu::{CurrentSurfaceTexture as Acquired, TextureUsages};
use winit::window::Window;

use super::{
    MAP_TEXTURE, PORTRAIT_TEXTURE, Viewer, map::SECOND_MAP_TEXTURE, recorder::Shot, surface::surface_of, theme,
};
use crate::{
    error::Result,
    gpu::{self, Gpu},
    render::Canvas,
};

pub(super) struct Screen {
    pub gpu: Gpu,
    pub window: Arc<Window>,
    instance: wgpu::Instance,
    surface: Arc<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    renderer: egui_wgpu::Renderer,
}

/// What egui has laid out.
pub(super) struct Scene {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub pixels_per_point: f32,
}

impl Scene {
    pub fn new(context: &egui::Context, shapes: Vec<ClippedShape>, pixels_per_point: f32) -> Self {
        let mut primitives = context.tessellate(shapes, pixels_per_point);
        // egui's renderer panics on a mesh with no triangles, such as that of an area under a single point.
        primitives.retain(|it| !matches!(&it.primitive, Primitive::Mesh(mesh) if mesh.indices.is_empty()));
        Self { primitives, pixels_per_point }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if self.gpu.check().is_err() {
            // Dropping a surface waits for the GPU, which may have hung.
            std::mem::forget(Arc::clone(&self.surface));
        }
    }
}

impl Screen {
    pub fn new(window: Arc<Window>, adapter: Option<&str>) -> Result<Self> {
        let instance = gpu::instance();
        let surface = Arc::new(surface_of(&instance, &window)?);
        let adapter = gpu::choose(&instance, adapter, Some(&*surface))?;
        let mut gpu = Gpu::on(&adapter, None)?;
        gpu.has_window = true;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| gpu.failure("it cannot draw to the window"))?;
        // Every colour here is sRGB already.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = plain.into_iter().find(|format| formats.contains(format)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut renderer = egui_wgpu::Renderer::new(&gpu.device, config.format, options);
        let blank =
            gpu.texture("blank", UVec2::ONE, 1, wgpu::TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING);
        for id in [MAP_TEXTURE, PORTRAIT_TEXTURE, SECOND_MAP_TEXTURE] {
            assert_eq!(renderer.register_native_texture(&gpu.device, &blank, wgpu::FilterMode::Linear), id);
        }
        Ok(Self { gpu, window, instance, surface, config, configured: false, renderer })
    }

    pub fn update_textures(&mut self, viewer: &Viewer, delta: &mut egui::TexturesDelta) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, changes) in delta.set.drain() {
            changes.iter().for_each(|change| self.renderer.update_texture(device, queue, id, change));
        }
        let portraits = viewer.session.as_ref().map(|session| (PORTRAIT_TEXTURE, &session.watched.portraits));
        for (id, target) in portraits.into_iter().chain(viewer.map.targets()) {
            self.renderer.update_egui_texture_from_wgpu_texture(device, &target.colour, wgpu::FilterMode::Linear, id);
        }
    }

    pub fn free_textures(&mut self, delta: &mut egui::TexturesDelta) {
        delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }

    /// Zero for a window that is minimised.
    fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        UVec2::new(size.width, size.height).min(UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d))
    }

    /// A frame that cannot be shown now is dropped. Gives whether it was shown.
    pub fn present(&mut self, scene: &Scene) -> Result<bool> {
        let size = self.size();
        if size.min_element() == 0 {
            return Ok(false);
        }
        if !self.configured || [self.config.width, self.config.height] != size.to_array() {
            [self.config.width, self.config.height] = size.to_array();
            // Configuring also waits for the GPU, but with no timeout, so wait here first.
            self.gpu.wait_until_idle()?;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let acquired = self.surface.get_current_texture();
        self.configured = !matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated | Acquired::Lost);
        let shown = matches!(acquired, Acquired::Success(_) | Acquired::Suboptimal(_));
        match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => {
                self.paint(scene, &frame.texture.create_view(&Default::default()));
                self.window.pre_present_notify();
                self.gpu.queue.present(frame);
            }
            Acquired::Lost => self.surface = Arc::new(surface_of(&self.instance, &self.window)?),
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated | Acquired::Validation => {}
        }
        self.gpu.check().map(|()| shown)
    }

    pub fn photograph(&mut self, scene: &Scene) -> Result<Canvas> {
        self.picture(scene, self.size().max(UVec2::ONE))
    }

    /// A frame of a recording, with the map in its middle.
    pub fn film(&mut self, context: &egui::Context, shot: Shot) -> Result<Canvas> {
        let Shot { shapes, map, size, pixels_per_point } = shot;
        // By whole pixels, so that text stays sharp.
        let corner = egui::vec2(size.x as f32, size.y as f32) / 2.0 - map.center().to_vec2() * pixels_per_point;
        let shift = corner.round() / pixels_per_point;
        let mut primitives = Scene::new(context, shapes, context.pixels_per_point()).primitives;
        for egui::ClippedPrimitive { clip_rect, primitive } in &mut primitives {
            *clip_rect = clip_rect.intersect(map).translate(shift);
            if let Primitive::Mesh(mesh) = primitive {
                mesh.translate(shift);
            }
        }
        self.picture(&Scene { primitives, pixels_per_point }, size)
    }

    fn picture(&mut self, scene: &Scene, size: UVec2) -> Result<Canvas> {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let target = self.gpu.texture("screenshot", size, 1, self.config.format, usage);
        self.paint(scene, &target);
        Canvas::read(&self.gpu, target.texture())
    }

    fn paint(&mut self, scene: &Scene, view: &wgpu::TextureView) {
        let Gpu { device, queue, .. } = &self.gpu;
        let size_in_pixels = [view.texture().width(), view.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: scene.pixels_per_point };
        let [r, g, b, a] = theme::VOID.to_normalized_gamma_f32().map(f64::from);
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
        self.gpu.submit(|encoder| {
            self.renderer.update_buffers(device, queue, encoder, &scene.primitives, &screen);
            let color_attachments =
                &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
            let pass =
                encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
            self.renderer.render(&mut pass.forget_lifetime(), &scene.primitives, &screen);
        });
    }
}
