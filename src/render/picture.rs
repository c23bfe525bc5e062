//! Lays out a finished picture: the map, and beside it a title, the legends and a close-up.

use std::{collections::BTreeMap, ops::RangeInclusive};

use glam::{UVec2, Vec2, Vec3, vec2};

use super::{
    Camera, Framing, Legend, Look, MOST_PIXELS, Orbit, Renderer, RunMap, Scale, Target,
    canvas::{Canvas, Style},
    framing::extent_of,
    pins::{self, Pin},
    run_map::{Peak, Totalled},
    scale::{QUADRANTS, round_below},
    sheet::*,
};
use crate::{
    error::Result,
    scenario::World,
    sim::{Agents, Finding, Simulation},
    text::{figure, thousands},
};

/// The side of the close-up, in metres.
const CLOSE_UP: f32 = 4.0;

/// Takes pictures of the first copy, all from the same cameras.
pub(crate) struct Studio {
    renderer: Renderer,
    pub look: Look,
    /// Pixels per unit of the layout.
    unit: f32,
    /// The targets have this many times the pixels each way. A solid model has no other antialiasing.
    samples: u32,
    map: (Target, Camera),
    close_up: (Target, Camera),
}

impl Studio {
    pub const HEIGHTS: RangeInclusive<u32> = 400..=2300;

    /// Aims the close-up at the liveliest part of the crowd at this moment. `height` is in pixels.
    pub fn new(simulation: &Simulation, framing: Framing, height: u32) -> Result<Self> {
        let (gpu, world, unit) = (&simulation.gpu, &simulation.scenario.world, height as f32 / HEIGHT);
        let (agents, mut framing) = (simulation.agents()?, framing.on_places(simulation));
        let followed = framing.aim.follows.and_then(|id| agents.iter().nth(id as usize));
        if let Some(agent) = followed.filter(|agent| agent.arrived_at().is_some() && agent.left_at().is_none()) {
            let point = world.in_plan(agent.local_position());
            framing = framing.look_at(point, world);
            if world.stack().is_some() {
                framing.orbit.cut = framing.orbit.cut.min(point.z + Orbit::HEADROOM);
            }
        }
        let (orbit, extent) = (framing.orbit, extent_of(world, framing.orbit));
        let size = UVec2::new(((HEIGHT * extent.x / extent.y).clamp(700.0, 1500.0) * unit) as u32, height);
        let samples = if orbit.is_solid(world) && 4 * size.element_product() <= MOST_PIXELS { 2 } else { 1 };
        let map = Target::new(gpu, size * samples);
        let camera = Camera {
            centre: framing.focus(world),
            pixel: framing.pixel(world, size.as_vec2() - MARGIN * unit) / samples as f32,
            orbit,
            copy: 0,
            lag: 0.0,
        };
        let inset = Target::new(gpu, UVec2::splat((COLUMN * unit) as u32 * samples));
        let centre = liveliest(&agents, camera, map.size.as_vec2()).unwrap_or(camera.centre);
        let orbit = Orbit { cut: orbit.cut.min(centre.z + Orbit::HEADROOM), ..orbit };
        let close = Camera { centre: centre + Vec3::Z * 0.5, pixel: CLOSE_UP / inset.size.x as f32, orbit, ..camera };
        let renderer = Renderer::new(simulation, map.size.element_product())?;
        Ok(Self { renderer, look: framing.look, unit, samples, map: (map, camera), close_up: (inset, close) })
    }

    /// `lag` is how much of the last tick has yet to pass.
    pub fn picture(&mut self, simulation: &mut Simulation, lag: f32) -> Result<Canvas> {
        let is_pinned = self.look.run_map() == Some(RunMap::Trouble);
        let findings = if is_pinned { simulation.summary()?.findings } else { Vec::new() };
        self.pinned_picture(simulation, lag, &findings)
    }

    /// A picture on which these findings are marked.
    pub fn pinned_picture(&mut self, simulation: &mut Simulation, lag: f32, findings: &[Finding]) -> Result<Canvas> {
        let mut shoot = |(target, camera): &(Target, Camera), look: &Look| {
            let legends = self.renderer.draw(simulation, target, Camera { lag, ..*camera }, look)?;
            Canvas::read(&simulation.gpu, target.colour.texture()).map(|shot| (shot.shrunk(self.samples), legends))
        };
        let (map, legends) = shoot(&self.map, &self.look)?;
        let totalled = legends.heat.as_ref().and_then(|heat| heat.totalled.as_ref());
        let close_up = totalled.is_none().then(|| shoot(&self.close_up, &Look { opacity: 0.0, ..self.look.clone() }));

        let mut canvas = Canvas::new(self.size(), BACKGROUND, self.unit);
        let left = self.pane().x + MARGIN;
        canvas.paste(Vec2::ZERO, &map);
        let (captioned, inset) = (legends.captioned(), vec2(left, HEIGHT - MARGIN - COLUMN));
        let room = (inset.y - 215.0) / captioned.len() as f32;
        for (n, (legend, caption)) in captioned.iter().enumerate() {
            draw_legend(&mut canvas, vec2(left, 132.0 + n as f32 * room), room, legend, caption);
        }
        if let Some((close_up, _)) = close_up.transpose()? {
            self.mark_close_up(&mut canvas);
            canvas.text(inset - vec2(0.0, 38.0), "Close up", HEADING);
            canvas.text(inset - vec2(0.0, 14.0), &format!("The white square on the map, {CLOSE_UP} m across"), NOTE);
            canvas.paste(inset, &close_up);
            canvas.frame(inset, Vec2::splat(COLUMN), 1.0, BRIGHT);
        }
        draw_ruler(&mut canvas, self.metres());
        write_title(&mut canvas, left, simulation, totalled, lag)?;
        let (world, pins) = (&simulation.scenario.world, self.place_pins(simulation, findings));
        pins::draw(&mut canvas, &pins);
        if let Some(totalled) = totalled.filter(|_| self.look.run_map() != Some(RunMap::Mood)) {
            canvas.text(vec2(left, 272.0), &describe_peak(totalled.peak, world), NOTE);
            let top = if captioned.len() == 1 { 310.0 } else { inset.y - 40.0 };
            pins::list(&mut canvas, vec2(left, top), HEIGHT - MARGIN, &pins, findings);
        }
        Ok(canvas)
    }

    fn size(&self) -> UVec2 {
        self.map.0.size / self.samples + UVec2::X * (SIDEBAR * self.unit) as u32
    }

    /// The size of the map, in units of the layout.
    fn pane(&self) -> Vec2 {
        (self.map.0.size / self.samples).as_vec2() / self.unit
    }

    /// The metres in a unit of the layout.
    fn metres(&self) -> f32 {
        self.map.1.pixel * self.samples as f32 * self.unit
    }

    fn place_pins(&self, simulation: &Simulation, findings: &[Finding]) -> Vec<Pin> {
        let (pane, camera) = (self.pane(), &self.map.1);
        pins::place(findings, &simulation.scenario.world, pane, |point| {
            let at = pane / 2.0 + camera.project(point) / (self.samples as f32 * self.unit);
            (point.z < camera.orbit.cut && at.min(pane - at).min_element() >= 0.0).then_some(at)
        })
    }

    /// Each pin's number, and where it is in a picture, as shares of its width and height.
    pub fn pins(&self, simulation: &Simulation, findings: &[Finding]) -> Vec<(usize, Vec2)> {
        let size = self.size().as_vec2() / self.unit;
        self.place_pins(simulation, findings).iter().map(|pin| (pin.number, pin.head / size)).collect()
    }

    fn mark_close_up(&self, canvas: &mut Canvas) {
        let (pane, metres) = (self.pane(), self.metres());
        let size = Vec2::splat((CLOSE_UP / metres).max(12.0));
        let corner =
            pane / 2.0 + self.map.1.orbit.project(self.close_up.1.centre - self.map.1.centre) / metres - size / 2.0;
        // Zoomed far in, the square is larger than the pane and would cross the sidebar.
        if corner.x + size.x < pane.x && size.x < pane.y {
            canvas.frame(corner, size, 4.0, BACKGROUND);
            canvas.frame(corner, size, 2.0, BRIGHT);
        }
    }
}

/// The middle of the square in view that best fills a close-up: many faces, and different ones.
fn liveliest(agents: &Agents, camera: Camera, size: Vec2) -> Option<Vec3> {
    const FULL: usize = 22;
    let mut squares: BTreeMap<[i32; 3], Vec<(Vec3, Vec2)>> = BTreeMap::new();
    for agent in agents
        .iter()
        .take_while(|agent| agent.copy() == 0)
        .filter(|agent| agent.arrived_at().is_some() && agent.left_at().is_none())
    {
        let position = agents.scenario.world.in_plan(agent.local_position());
        if camera.project(position).abs().cmplt(size / 2.0).all() && position.z < camera.orbit.cut {
            let mood = ["pleasantness", "energy"].map(|axis| agent.value(axis).unwrap_or_default() as f32);
            squares
                .entry((position / Vec3::new(CLOSE_UP, CLOSE_UP, 1.0)).as_ivec3().to_array())
                .or_default()
                .push((position, mood.into()));
        }
    }
    let rate = |faces: Vec<(Vec3, Vec2)>| {
        let usual = faces.iter().map(|face| face.1).sum::<Vec2>() / faces.len() as f32;
        let variety = faces.iter().map(|face| face.1.distance(usual)).sum::<f32>() / faces.len() as f32;
        (
            faces.len().min(FULL) as f32 * (0.2 + variety),
            faces.iter().map(|face| face.0).sum::<Vec3>() / faces.len() as f32,
        )
    };
    squares.into_values().map(rate).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

fn write_title(
    canvas: &mut Canvas,
    left: f32,
    simulation: &mut Simulation,
    totalled: Option<&Totalled>,
    lag: f32,
) -> Result<()> {
    let (scenario, copies) = (&simulation.scenario, simulation.scenario.copies);
    canvas.text(vec2(left, 62.0), &scenario.title(), TITLE);
    let seconds = scenario.seconds_in(simulation.ticks) - f64::from(lag) * scenario.tick;
    let (what, which) = match totalled {
        Some(totalled) => (format!("From {} s to {} s", brief(totalled.since), brief(seconds)), "mean"),
        None => (format!("{} agents at {seconds:.1} s", thousands(simulation.present_in(0)?)), "first"),
    };
    let copy = if copies > 1 { format!(", the {which} of {copies} copies") } else { String::new() };
    canvas.text(vec2(left, 94.0), &(what + &copy), Style { size: 20.0, ..NOTE });
    Ok(())
}

/// With one decimal at most.
fn brief(value: f64) -> String {
    figure((value * 10.0).round() / 10.0)
}

fn describe_peak(peak: Option<Peak>, world: &World) -> String {
    let Some(Peak { point, amount }) = peak else { return "There has been none".to_owned() };
    let (at, amount) = (point.truncate().as_dvec2() + world.origin, f64::from(amount));
    let height = world.stack().map(|_| format!(", {} m up", brief(point.z.into()))).unwrap_or_default();
    let amount = if amount < 20.0 { brief(amount.max(0.1)) } else { figure(amount.round()) };
    format!("The most is {amount}, at x = {:.0}, y = {:.0}{height}", at.x, at.y)
}

/// `room` is the height that the legend may take.
fn draw_legend(canvas: &mut Canvas, corner: Vec2, room: f32, legend: &Legend, caption: &str) {
    const LINE: f32 = 25.0;
    canvas.text(corner + vec2(0.0, 22.0), &legend.title, HEADING);
    canvas.text(corner + vec2(0.0, 46.0), caption, NOTE);
    let (corner, room) = (corner + vec2(0.0, 60.0), room - 60.0);
    match &legend.scale {
        Scale::MoodPlane => {
            let side = (room - 52.0).min(220.0);
            let corner = corner + vec2((COLUMN - side) / 2.0, 24.0);
            canvas.shade(corner, Vec2::splat(side), |at| legend.scale.colour(vec2(at.x, 1.0 - at.y)));
            label_mood_plane(canvas, corner, side);
        }
        Scale::Ramp(_, labels) => {
            canvas.shade(corner, vec2(COLUMN, 22.0), |at| legend.scale.colour(at));
            for (label, align) in labels.iter().zip([0.0, 0.5, 1.0]) {
                canvas.text(corner + vec2(align * COLUMN, 44.0), label, Style { align, ..NOTE });
            }
        }
        Scale::Swatches(_) | Scale::Emotions => {
            let names = legend.scale.key();
            let (across, rows) = (if names.len() > 12 { 3 } else { 2 }, (room / LINE).max(1.0) as usize);
            let place =
                |n: usize| corner + vec2((n % across) as f32 * COLUMN / across as f32, (n / across) as f32 * LINE);
            let shown = if names.len() > across * rows { across * rows - 1 } else { names.len() };
            if shown < names.len() {
                canvas.text(place(shown) + vec2(0.0, 14.0), &format!("+{} more", names.len() - shown), NOTE);
            }
            for (n, &(name, colour)) in names.iter().enumerate().take(shown) {
                let at = place(n);
                canvas.fill(at, Vec2::splat(16.0), colour, 1.0);
                canvas.text(at + vec2(24.0, 14.0), name, Style { room: COLUMN / across as f32 - 30.0, ..NOTE });
            }
        }
    }
}

fn label_mood_plane(canvas: &mut Canvas, corner: Vec2, side: f32) {
    let axes = [
        ("high energy", vec2(side / 2.0, -8.0), 0.5),
        ("low energy", vec2(side / 2.0, side + 20.0), 0.5),
        ("unpleasant", vec2(-7.0, side / 2.0 + 5.0), 1.0),
        ("pleasant", vec2(side + 7.0, side / 2.0 + 5.0), 0.0),
    ];
    for (label, offset, align) in axes {
        canvas.text(corner + offset, label, Style { align, ..NOTE });
    }
    for (label, toward) in QUADRANTS {
        let at = corner + side / 2.0 + toward * vec2(side / 2.0 - 7.0, 14.0 - side / 2.0) + vec2(0.0, 5.0);
        let colour = if toward.x < 0.0 { BRIGHT } else { BACKGROUND };
        canvas.text(at, label, Style { align: 0.5 + 0.5 * toward.x, colour, room: side / 2.0 - 9.0, ..NOTE });
    }
}

/// Draws a scale bar of a round length. `metres` is the length of one unit of the layout.
fn draw_ruler(canvas: &mut Canvas, metres: f32) {
    let round = round_below(200.0 * metres);
    let (corner, length) = (vec2(28.0, HEIGHT - 32.0), round / metres);
    canvas.fill(corner - vec2(8.0, 26.0), vec2(length + 16.0, 37.0), BACKGROUND, 0.85);
    canvas.fill(corner, vec2(length, 3.0), BRIGHT, 1.0);
    canvas.text(corner - vec2(0.0, 7.0), &format!("{round} m"), Style { colour: BRIGHT, ..NOTE });
}
