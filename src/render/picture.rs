//! Lays out a finished picture: the map, and beside it a title, the legend and a close-up.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2, vec2};

use super::{
    Camera, FORMAT, Pane, Renderer,
    canvas::{Canvas, Colour, Style},
};
use crate::{
    error::Result,
    sim::{Agents, Simulation},
    text::thousands,
};

const HEIGHT: u32 = 1000;
const SIDEBAR: u32 = 420;
const MARGIN: u32 = 24;
const LEGEND_SIDE: u32 = 230;
const LEGEND_TOP: u32 = 216;
/// The side of the close-up, in metres.
const CLOSE_UP: f32 = 4.0;

const BACKGROUND: Colour = [22, 24, 31];
const BRIGHT: Colour = [240, 241, 245];
const TITLE: Style = Style { size: 40.0, colour: BRIGHT, align: 0.0 };
const HEADING: Style = Style { size: 22.0, ..TITLE };
const NOTE: Style = Style { size: 17.0, colour: [176, 181, 194], align: 0.0 };
const ON_COLOUR: Style = Style { colour: [10, 10, 16], ..NOTE };

/// What the main pane shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Framing {
    pub heat: bool,
    /// In the scenario's coordinates; the middle of the map if none.
    pub centre: Option<glam::DVec2>,
    /// 1 fits the whole map.
    pub zoom: f32,
}

impl Default for Framing {
    fn default() -> Self {
        Self { heat: true, centre: None, zoom: 1.0 }
    }
}

/// Draws the first copy as it is now.
pub(crate) fn picture(simulation: &Simulation, framing: Framing) -> Result<Canvas> {
    let (gpu, world) = (&simulation.gpu, &simulation.scenario.world);
    let width = ((HEIGHT as f32 * world.size().x / world.size().y) as u32).clamp(700, 1500);
    let map = Pane { origin: UVec2::ZERO, size: UVec2::new(width, HEIGHT) };
    let legend =
        Pane { origin: UVec2::new(width + (SIDEBAR - LEGEND_SIDE) / 2, LEGEND_TOP), size: UVec2::splat(LEGEND_SIDE) };
    let side = SIDEBAR - 2 * MARGIN;
    let inset = Pane { origin: UVec2::new(width + MARGIN, HEIGHT - MARGIN - side), size: UVec2::splat(side) };
    let camera = Camera {
        centre: framing.centre.map_or(world.size() / 2.0, |centre| (centre - world.origin).as_vec2()),
        pixel: (world.size() / (map.size - MARGIN).as_vec2()).max_element() / framing.zoom,
        heat: framing.heat,
    };
    let agents = simulation.agents()?;
    let liveliest = liveliest(&agents, camera.centre, map.size.as_vec2() * camera.pixel);
    let close_up = Camera { centre: liveliest.unwrap_or(camera.centre), pixel: CLOSE_UP / side as f32, heat: false };

    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width: width + SIDEBAR, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let (renderer, target) = (Renderer::new(simulation)?, texture.create_view(&Default::default()));
    renderer.draw_world(&target, map, camera);
    renderer.draw_world(&target, inset, close_up);
    renderer.draw_legend(&target, legend);

    let mut canvas = Canvas::read(gpu, &texture, BACKGROUND)?;
    let left = inset.origin.x as f32;
    write_title(&mut canvas, left, simulation, &agents);
    label_legend(&mut canvas, left, legend, framing.heat);
    canvas.text(inset.origin.as_vec2() - vec2(0.0, 38.0), "Close up", HEADING);
    canvas.text(
        inset.origin.as_vec2() - vec2(0.0, 14.0),
        &format!("The white square on the map, {CLOSE_UP} m across"),
        NOTE,
    );
    canvas.frame(inset.origin.as_vec2(), inset.size.as_vec2(), 1.0, BRIGHT);
    mark_close_up(&mut canvas, map, camera, close_up.centre);
    draw_scale(&mut canvas, camera.pixel);
    Ok(canvas)
}

/// The middle of the square in view that best fills a close-up: many faces, and different ones.
fn liveliest(agents: &Agents, centre: Vec2, extent: Vec2) -> Option<Vec2> {
    const FULL: usize = 22;
    let mut squares: BTreeMap<[i32; 2], Vec<(Vec2, Vec2)>> = BTreeMap::new();
    for agent in agents.iter().take_while(|agent| agent.copy() == 0).filter(|agent| agent.left_at().is_none()) {
        let position = agent.local_position();
        if (position - centre).abs().cmplt(extent / 2.0).all() {
            let mood = ["pleasantness", "energy"].map(|axis| agent.value(axis).unwrap_or_default() as f32);
            squares.entry((position / CLOSE_UP).as_ivec2().to_array()).or_default().push((position, mood.into()));
        }
    }
    let rate = |faces: Vec<(Vec2, Vec2)>| {
        let mean = |part: fn(&(Vec2, Vec2)) -> Vec2| faces.iter().map(part).sum::<Vec2>() / faces.len() as f32;
        let usual = mean(|face| face.1);
        let variety = faces.iter().map(|face| face.1.distance(usual)).sum::<f32>() / faces.len() as f32;
        (faces.len().min(FULL) as f32 * (0.2 + variety), mean(|face| face.0))
    };
    squares.into_values().map(rate).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

fn write_title(canvas: &mut Canvas, left: f32, simulation: &Simulation, agents: &Agents) {
    let scenario = &simulation.scenario;
    let name = std::path::Path::new(&scenario.name).file_stem().unwrap_or_default().to_string_lossy();
    let shrink = ((SIDEBAR - 2 * MARGIN) as f32 / canvas.width_of(&name, TITLE.size)).clamp(0.3, 1.0);
    canvas.text(vec2(left, 62.0), &name, Style { size: TITLE.size * shrink, ..TITLE });
    let present = agents.iter().take_while(|agent| agent.copy() == 0).filter(|agent| agent.left_at().is_none()).count();
    let copy = if scenario.copies > 1 { format!(", copy 1 of {}", scenario.copies) } else { String::new() };
    let line = format!("{} agents at {} s{copy}", thousands(present as u64), scenario.seconds_in(simulation.ticks));
    canvas.text(vec2(left, 94.0), &line, Style { size: 20.0, ..NOTE });
}

fn label_legend(canvas: &mut Canvas, left: f32, legend: Pane, heat: bool) {
    let (corner, side) = (legend.origin.as_vec2(), LEGEND_SIDE as f32);
    canvas.text(vec2(left, corner.y - 62.0), "Mood", HEADING);
    let meaning = if heat { "Dots are agents; the ground is the mean nearby" } else { "Dots are agents" };
    canvas.text(vec2(left, corner.y - 38.0), meaning, NOTE);
    let labels = [
        ("high energy", vec2(side / 2.0, -8.0), 0.5, NOTE),
        ("low energy", vec2(side / 2.0, side + 20.0), 0.5, NOTE),
        ("unpleasant", vec2(-7.0, side / 2.0 + 5.0), 1.0, NOTE),
        ("pleasant", vec2(side + 7.0, side / 2.0 + 5.0), 0.0, NOTE),
        ("tense", vec2(8.0, 20.0), 0.0, ON_COLOUR),
        ("excited", vec2(side - 8.0, 20.0), 1.0, ON_COLOUR),
        ("gloomy", vec2(8.0, side - 10.0), 0.0, ON_COLOUR),
        ("content", vec2(side - 8.0, side - 10.0), 1.0, ON_COLOUR),
    ];
    for (label, offset, align, style) in labels {
        canvas.text(corner + offset, label, Style { align, ..style });
    }
}

fn mark_close_up(canvas: &mut Canvas, map: Pane, camera: Camera, centre: Vec2) {
    let size = Vec2::splat((CLOSE_UP / camera.pixel).max(12.0));
    let corner = map.size.as_vec2() / 2.0 + (centre - camera.centre) / camera.pixel - size / 2.0;
    // Zoomed far in, the square is larger than the pane and would cross the sidebar.
    if corner.x + size.x < map.size.x as f32 && size.x < map.size.y as f32 {
        canvas.frame(corner, size, 4.0, BACKGROUND);
        canvas.frame(corner, size, 2.0, BRIGHT);
    }
}

/// A bar of a round length.
fn draw_scale(canvas: &mut Canvas, pixel: f32) {
    let longest = f64::from(200.0 * pixel);
    let power = 10f64.powf(longest.log10().floor());
    let metres =
        [5.0, 2.0].map(|step| step * power).into_iter().find(|&metres| metres <= longest).unwrap_or(power) as f32;
    let (corner, length) = (vec2(28.0, HEIGHT as f32 - 32.0), metres / pixel);
    canvas.fill(corner - vec2(8.0, 26.0), vec2(length + 16.0, 37.0), BACKGROUND, 0.85);
    canvas.fill(corner, vec2(length, 3.0), BRIGHT, 1.0);
    canvas.text(corner - vec2(0.0, 7.0), &format!("{metres} m"), Style { colour: BRIGHT, ..NOTE });
}
