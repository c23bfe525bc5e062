//! The renderer's own buffers and textures, under the names that its shaders use.

use glam::{IVec2, UVec2, Vec2};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use super::{Figure, Mark, Scale, View, heat_size, icons::icon_texture, marks, painter::Target};
use crate::{gpu::Gpu, sim::Simulation, world::Grid};

/// More than fit side by side on any screen, at the size from which agents are figures.
const MOST_FIGURES: u64 = 1 << 20;
const SCALE_SIZE: UVec2 = UVec2::new(Scale::STEPS, 64);
pub(super) const POINT_BYTES: u64 = 16;

pub(super) struct Store {
    pub view: wgpu::Buffer,
    pub visible: wgpu::Buffer,
    pub sieve: wgpu::Buffer,
    values: wgpu::Buffer,
    pub extremes: wgpu::Buffer,
    pub heat_sums: wgpu::Buffer,
    heat_rows: wgpu::Buffer,
    densities: wgpu::Buffer,
    pub points: wgpu::Buffer,
    pub figures: wgpu::Buffer,
    pub figure_draw: wgpu::Buffer,
    pub marks: wgpu::Buffer,
    /// The colour scales of the heatmap and of the agents.
    scales: [wgpu::TextureView; 2],
    shirts: wgpu::TextureView,
    heat_map: wgpu::TextureView,
    pub run_map: wgpu::TextureView,
    pub walls: wgpu::TextureView,
    /// The scenery round the view. It is replaced when a larger one is needed.
    pub backdrop: Target,
    /// Where walls part the cells of the heatmap, and those of the maps of the whole run: see `rooms.rs`.
    pub heat_rooms: wgpu::TextureView,
    pub run_rooms: wgpu::TextureView,
    icons: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl Store {
    pub fn new(simulation: &Simulation, pixels: u32) -> Self {
        let Simulation { gpu, scenario, plan, state, .. } = simulation;
        let (agents, cells) = (plan.agents.max(1), u64::from(heat_size(scenario).element_product()));
        let buffer = |name, size| gpu.buffer(name, size, BufferUsages::empty());
        let vertices = |name, count: u64, size: usize| gpu.buffer(name, count * size as u64, BufferUsages::VERTEX);
        let texture = |name, size, usage| {
            gpu.texture(name, size, 1, TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING | usage)
        };
        let scale = || texture("scale", SCALE_SIZE, TextureUsages::COPY_DST);
        let rooms = |size| {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            gpu.texture("rooms", size, 1, TextureFormat::Rgba32Uint, usage)
        };
        let shirts = scale();
        write_scale(gpu, &shirts, &Scale::Swatches(Vec::new()));
        let linear = wgpu::FilterMode::Linear;
        Self {
            view: gpu.buffer("view", size_of::<View>() as u64, BufferUsages::UNIFORM),
            visible: buffer("visible", 4 + 4 * agents),
            // A bit for each agent, and room to spare for the counts of those bits.
            sieve: buffer("sieve", 4 * (agents / 30 + 3)),
            values: buffer("values", 8 * agents),
            extremes: buffer("extremes", 8),
            heat_sums: buffer("heat_sums", 48 * cells),
            heat_rows: buffer("heat_rows", 64 * cells),
            densities: buffer("densities", 4 * cells),
            points: buffer("points", POINT_BYTES * u64::from(pixels)),
            figures: vertices("figures", agents.min(MOST_FIGURES), size_of::<Figure>()),
            figure_draw: gpu.buffer("figure_draw", 16, BufferUsages::INDIRECT),
            marks: vertices("marks", marks::MOST_MARKS as u64, size_of::<Mark>()),
            scales: [scale(), scale()],
            shirts,
            heat_map: texture("heat_map", heat_size(scenario), TextureUsages::STORAGE_BINDING),
            run_map: texture("run_map", plan.run_maps.size(), TextureUsages::COPY_DST),
            walls: gpu.mask_texture("walls", wall_size(state.grid()), wall_texels(state.grid())),
            backdrop: Target::new(gpu, UVec2::ONE),
            heat_rooms: rooms(heat_size(scenario)),
            run_rooms: rooms(plan.run_maps.size()),
            icons: icon_texture(gpu, scenario),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
        }
    }

    /// The resource that a shader calls `name`: the renderer's own, or else the simulation's.
    pub fn resource<'a>(&'a self, simulation: &'a Simulation, name: &str) -> Option<BindingResource<'a>> {
        Some(match name {
            "view" => self.view.as_entire_binding(),
            "visible" => self.visible.as_entire_binding(),
            "sieve" => self.sieve.as_entire_binding(),
            "values" => self.values.as_entire_binding(),
            "extremes" => self.extremes.as_entire_binding(),
            "heat_sums" => self.heat_sums.as_entire_binding(),
            "heat_rows" => self.heat_rows.as_entire_binding(),
            "densities" => self.densities.as_entire_binding(),
            "points" => self.points.as_entire_binding(),
            "figures" => self.figures.as_entire_binding(),
            "figure_draw" => self.figure_draw.as_entire_binding(),
            "heat_scale" => BindingResource::TextureView(&self.scales[0]),
            "agent_scale" => BindingResource::TextureView(&self.scales[1]),
            "shirts" => BindingResource::TextureView(&self.shirts),
            "heat_map" | "heat_out" => BindingResource::TextureView(&self.heat_map),
            "run_map" => BindingResource::TextureView(&self.run_map),
            "walls" => BindingResource::TextureView(&self.walls),
            "backdrop" => BindingResource::TextureView(&self.backdrop.colour),
            "heat_rooms" => BindingResource::TextureView(&self.heat_rooms),
            "run_rooms" => BindingResource::TextureView(&self.run_rooms),
            "icons" => BindingResource::TextureView(&self.icons),
            "smooth_sampler" => BindingResource::Sampler(&self.sampler),
            _ => return simulation.state.resource(name),
        })
    }

    pub fn set_scale(&self, gpu: &Gpu, which: usize, scale: &Scale) {
        write_scale(gpu, &self.scales[which], scale);
    }
}

fn wall_size(grid: &Grid) -> UVec2 {
    grid.cells.as_uvec2().map(u32::next_power_of_two)
}

pub(super) fn wall_texels(grid: &Grid) -> Vec<u8> {
    let texel = |cell: IVec2| if grid.is_wall(cell.min(grid.cells - 1)) { u8::MAX } else { 0 };
    Grid::span(IVec2::ZERO, wall_size(grid).as_ivec2() - 1).map(texel).collect()
}

fn write_scale(gpu: &Gpu, texture: &wgpu::TextureView, scale: &Scale) {
    let texel = |index: u32| {
        let at = Vec2::new((index % SCALE_SIZE.x) as f32, (index / SCALE_SIZE.x) as f32) / (SCALE_SIZE - 1).as_vec2();
        let [red, green, blue] = scale.colour(at);
        [red, green, blue, u8::MAX]
    };
    gpu.write_texture(texture, 0, &(0..SCALE_SIZE.element_product()).flat_map(texel).collect::<Vec<u8>>());
}
