//! Reads a plan from CAD, as text or binary DXF. Its layers are floor, wall, or objects that places can use.

mod curves;
mod drawing;
mod floor;
mod groups;
mod layers;
mod nesting;

use self::{
    curves::Stroke,
    drawing::Drawing,
    layers::{Choice, Sheets},
};
use super::{
    Figure, Level, Object, Options,
    vector::{Bounds, joining::Joined, region},
};
use crate::{
    error::{Error, Result},
    text::thousands,
    world::polygons::Ring,
};

/// The values of `$INSUNITS` that a plan could have, with their lengths in metres.
const UNITS: [(u32, &str, f64); 11] = [
    (1, "inches", 0.0254),
    (2, "feet", 0.3048),
    (4, "millimetres", 0.001),
    (5, "centimetres", 0.01),
    (6, "metres", 1.0),
    (7, "kilometres", 1000.0),
    (10, "yards", 0.9144),
    (14, "decimetres", 0.1),
    (15, "decametres", 10.0),
    (21, "US survey feet", 1200.0 / 3937.0),
    (22, "US survey inches", 100.0 / 3937.0),
];

fn strokes_of<'a>(sheets: &'a [Vec<Stroke>], layers: &[usize]) -> Vec<&'a Stroke> {
    layers.iter().flat_map(|&layer| &sheets[layer]).filter(|stroke| stroke.path.len() > 1).collect()
}

/// Those of the floor's layers, or else of the walls'.
fn bounds_of(sheets: &Sheets, Choice { floors, walls }: &Choice) -> Result<Bounds> {
    let strokes = strokes_of(&sheets.strokes, if floors.is_empty() { walls } else { floors });
    Bounds::around(strokes.into_iter().flat_map(|stroke| &stroke.path))
        .ok_or_else(|| Error::input("it has no lines").help("check its `scale`"))
}

/// The metres in one of the drawing's units, and words that say how that is known.
fn units_of(drawing: &Drawing, options: &Options) -> Result<(f64, String)> {
    /// In metres. Templates often name millimetres or inches, whatever is then drawn in them.
    const SMALLEST_PLAN: f64 = 2.0;
    const WIDEST_MISNAMED: f64 = 1000.0;
    let named = UNITS.iter().find(|it| it.0 == drawing.units);
    match (options.scale, named) {
        (Some(scale), _) => return Ok((scale, format!("its unit is {scale} m"))),
        (_, Some(&(_, name, metres))) if metres >= 1.0 => return Ok((metres, format!("it names {name} as its units"))),
        _ => {}
    }
    // At this scale curves have few corners.
    let sheets = Sheets::draw(drawing, 0.001, options)?;
    let across = 1000.0 * bounds_of(&sheets, &sheets.choose(options)?)?.size().max_element();
    let assumed = |why: &str, name: &str| format!("{why}, so {name} were assumed, which `scale` overrides");
    Ok(match named {
        Some(&(_, name, metres)) if across * metres < SMALLEST_PLAN && across <= WIDEST_MISNAMED => {
            (1.0, assumed(&format!("it names {name}, but is only {across:.1} of them across"), "metres"))
        }
        Some(&(_, name, metres)) => (metres, format!("it names {name} as its units")),
        None if across > region::WIDEST_PLAN => (0.001, assumed("it names no units", "millimetres")),
        None => (1.0, assumed("it names no units", "metres")),
    })
}

pub(super) fn read(bytes: &[u8], options: &Options) -> Result<Level> {
    let drawing = Drawing::parse(bytes)?;
    let (metres, units) = units_of(&drawing, options)?;
    let mut sheets = Sheets::draw(&drawing, metres, options)?;
    let choice = sheets.choose(options)?;
    let bounds = bounds_of(&sheets, &choice)?;
    region::check_size(
        bounds,
        &format!("{units}; give the metres in one unit, such as `scale = 0.001` for millimetres"),
    )?;
    let roles = [("floor", &choice.floors), ("walls", &choice.walls)].into_iter().filter(|role| !role.1.is_empty());
    let roles = Vec::from_iter(
        roles.map(|(role, layers)| format!("its {role} from {}", sheets.names(layers.iter().copied(), 6))),
    );
    let mut notes = vec![format!("the map has {}; {units}", roles.join(" and "))];

    let outlines = Vec::from_iter(choice.floors.iter().map(|&layer| strokes_of(&sheets.strokes, &[layer])));
    let mut walls = strokes_of(&sheets.strokes, &choice.walls);
    walls.retain(|stroke| bounds.grown(stroke.width).meets(&stroke.path));
    region::check_effort(outlines.iter().flatten().chain(&walls).map(|stroke| &stroke.path))?;
    let ground = outlines
        .iter()
        .any(|layer| !layer.is_empty())
        .then(|| floor::outlined(&outlines, &mut sheets.left_out, &mut notes))
        .transpose()?;
    let floor = floor::among_walls(ground, &walls, &mut notes)?;

    let mut objects = Vec::new();
    for (number, (layer, strokes)) in drawing.layers.iter().zip(&sheets.strokes).enumerate() {
        if !choice.floors.contains(&number) && !choice.walls.contains(&number) {
            objects.extend(figures_of(strokes).into_iter().map(|figure| Object::new(layer.name.clone(), figure)));
        }
    }
    notes.extend(sheets.notes());
    floor.into_level(objects, notes)
}

/// A layer's closed outlines, or if it has none, its points and lines.
fn figures_of(strokes: &[Stroke]) -> Vec<Result<Figure>> {
    /// Snapshots hold every object, and a layer with more than this is furniture or the like.
    const MOST_CORNERS: usize = 20_000;
    if strokes.iter().map(|stroke| stroke.path.len()).sum::<usize>() > MOST_CORNERS {
        let message = format!("it has more than the limit of {} corners", thousands(MOST_CORNERS as u64));
        return vec![Err(Error::input(message).help("draw the place on a layer of its own"))];
    }
    let Joined { rings, lines } = floor::join(strokes);
    if rings.is_empty() {
        let points = strokes.iter().filter(|stroke| stroke.path.len() == 1).map(|stroke| stroke.path.clone());
        return points.chain(lines).map(|path| Ok(Figure::Points(path))).collect();
    }
    match floor::with_holes(rings) {
        Ok(rings) => rings.into_iter().map(|(points, is_hole)| Ok(Figure::Ring(Ring { points, is_hole }))).collect(),
        Err(error) => vec![Err(error)],
    }
}
