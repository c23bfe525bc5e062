//! Draws the model with its blocks in place, and works out which layers are floor and which are wall.

use glam::{DAffine3, DVec2, DVec3};

use super::{
    curves::{self, Stroke},
    drawing::{Content, Drawing, Entity, Layer},
};
use crate::{
    error::{Error, Result, shorten},
    text::thousands,
    world::{
        MAX_COORDINATE,
        maps::{
            Options,
            vector::{LeftOut, listed},
        },
    },
};

/// Entities and their corners together, with every block in place.
const MAX_DRAWN: usize = 4_000_000;
const MAX_DEPTH: usize = 32;

/// Parts of names, in lower case.
const WALL_PARTS: [&str; 12] =
    ["wall", "partition", "obstacle", "column", "pillar", "barrier", "hindernis", "cloison", "стен", "墙", "壁", "벽"];
const WALL_WORDS: [&str; 14] = [
    "cols", "wand", "wände", "waende", "mur", "murs", "muro", "muros", "muri", "pared", "paredes", "pareti", "parede",
    "muren",
];
/// Layers about walls that are not walls, as in `A-WALL-PATT`.
const NOT_WALLS: [&str; 12] =
    ["patt", "hatch", "text", "iden", "anno", "dims", "dim", "cntr", "head", "demo", "door", "doors"];
const FLOORS: [&str; 5] = ["floor", "floors", "boundary", "outline", "ground"];

/// What is drawn on each layer, in metres.
pub(super) struct Sheets<'a> {
    drawing: &'a Drawing,
    /// Whether the scenario names each layer, which then counts even if it is hidden.
    is_named: Vec<bool>,
    pub strokes: Vec<Vec<Stroke>>,
    pub left_out: LeftOut,
    /// Whether each layer has shapes that are left out because it is frozen or off.
    has_hidden: Vec<bool>,
    room: usize,
}

/// Layers by their numbers.
pub(super) struct Choice {
    pub floors: Vec<usize>,
    pub walls: Vec<usize>,
}

/// `pattern` may end in `*`. Case does not count.
fn is_match(pattern: &str, layer: &Layer) -> bool {
    let (pattern, name) = (pattern.to_lowercase(), layer.name.to_lowercase());
    pattern == name || pattern.strip_suffix('*').is_some_and(|start| name.starts_with(start))
}

fn is_like_wall(layer: &Layer) -> bool {
    let name = layer.name.to_lowercase();
    let has_word =
        |words: &[&str]| name.split(|letter: char| !letter.is_alphabetic()).any(|word| words.contains(&word));
    (WALL_PARTS.iter().any(|part| name.contains(part)) || has_word(&WALL_WORDS)) && !has_word(&NOT_WALLS)
}

impl<'a> Sheets<'a> {
    pub fn draw(drawing: &'a Drawing, metres: f64, options: &Options) -> Result<Self> {
        let is_named = |layer| options.walkable.iter().chain(&options.walls.layers).any(|name| is_match(name, layer));
        let mut sheets = Self {
            drawing,
            is_named: drawing.layers.iter().map(is_named).collect(),
            strokes: drawing.layers.iter().map(|_| Vec::new()).collect(),
            left_out: LeftOut::default(),
            has_hidden: vec![false; drawing.layers.len()],
            room: MAX_DRAWN,
        };
        sheets.spend(least_effort(drawing, 0, &mut Vec::new(), &mut vec![None; drawing.blocks.len()])?.0)?;
        // Curves add corners, so those are counted again as they are drawn.
        sheets.room = MAX_DRAWN;
        sheets.draw_block(0, DAffine3::from_scale(DVec3::splat(metres)), 0, false).map(|()| sheets)
    }

    fn spend(&mut self, effort: usize) -> Result<()> {
        self.room = self.room.checked_sub(effort).ok_or_else(|| {
            let most = thousands(MAX_DRAWN as u64);
            Error::input(format!("with its blocks in place, it has more than the limit of {most} entities and corners"))
                .help("export only the layers of the floor and the walls")
        })?;
        Ok(())
    }

    /// What a block has on layer 0 takes the layer of its insert, which is `inherited`. `is_frozen` says whether an
    /// insert that leads here is on a frozen layer, which hides all of the block.
    fn draw_block(&mut self, block: usize, to_metres: DAffine3, inherited: usize, is_frozen: bool) -> Result<()> {
        let drawing = self.drawing;
        for entity in &drawing.blocks[block].entities {
            let layer = if entity.layer == 0 { inherited } else { entity.layer };
            let is_frozen = is_frozen || (drawing.layers[layer].is_frozen && !self.is_named[layer]);
            let is_hidden = (is_frozen || drawing.layers[layer].is_off) && !self.is_named[layer];
            match &entity.content {
                Content::Insert(inner, insert) => {
                    let it = &drawing.blocks[*inner];
                    if !it.is_given && !is_hidden {
                        self.left_out.add("blocks that are missing or in other files");
                    }
                    for placing in curves::placings(insert, it.base) {
                        self.draw_block(*inner, to_metres * placing, layer, is_frozen)?;
                    }
                }
                _ if is_hidden => self.has_hidden[layer] = true,
                Content::Other(kind) => self.left_out.add(kind),
                Content::Shape(shape) => {
                    let stroke = curves::stroke(shape, to_metres, self.room);
                    self.spend(stroke.as_ref().map_or(0, |stroke| stroke.path.len()))?;
                    let is_sound = |point: &DVec2| point.abs().cmple(DVec2::splat(MAX_COORDINATE)).all();
                    match stroke.filter(|stroke| stroke.path.iter().all(is_sound)) {
                        Some(stroke) => self.strokes[layer].push(stroke),
                        None => self.left_out.add("shapes that are damaged"),
                    }
                }
            }
        }
        Ok(())
    }

    pub fn names(&self, layers: impl IntoIterator<Item = usize>, most: usize) -> String {
        listed(layers.into_iter().map(|layer| &self.drawing.layers[layer].name), most)
    }

    fn hidden(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.has_hidden.len()).filter(|&layer| self.has_hidden[layer])
    }

    /// The layers that have lines.
    fn drawn(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.strokes.len()).filter(|&layer| self.strokes[layer].iter().any(|stroke| stroke.path.len() > 1))
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let hidden = || format!("layers that are frozen or off were left out: {}", self.names(self.hidden(), 6));
        self.hidden().next().map(|_| hidden()).into_iter().chain(self.left_out.note())
    }

    fn with_choices(&self, message: String) -> Error {
        const MOST: usize = 40;
        let mut help = match self.drawn().next() {
            Some(_) => format!(
                "name layers with `walls` or `walkable`; those with lines are {}",
                self.names(self.drawn(), MOST)
            ),
            None => {
                "draw the plan in model space with lines, polylines or arcs, and bind external references".to_owned()
            }
        };
        help.extend(self.notes().map(|note| format!("; {note}")));
        Error::input(message).help(help)
    }

    /// The layers that have these names, or else those that have lines and `is_usual` accepts.
    fn find(&self, names: &[String], is_usual: impl Fn(&Layer) -> bool) -> Result<Vec<usize>> {
        let layers = &self.drawing.layers;
        if let Some(name) = names.iter().find(|name| !self.drawn().any(|layer| is_match(name, &layers[layer]))) {
            return Err(self.with_choices(format!("it has no layer `{}` with lines on it", shorten(name))));
        }
        let is_meant = |&layer: &usize| match names {
            [] => !self.is_named[layer] && is_usual(&layers[layer]),
            _ => names.iter().any(|name| is_match(name, &layers[layer])),
        };
        Ok(self.drawn().filter(is_meant).collect())
    }

    pub fn choose(&self, options: &Options) -> Result<Choice> {
        let is_walkable = |layer: &Layer| layer.name.to_lowercase().contains("walkable");
        let mut floors = self.find(&options.walkable, |layer| is_walkable(layer) && !is_like_wall(layer))?;
        if floors.is_empty() {
            floors = self.find(&[], |layer| FLOORS.contains(&layer.name.to_lowercase().as_str()))?;
        }
        let mut walls = self.find(&options.walls.layers, is_like_wall)?;
        walls.retain(|layer| !floors.contains(layer));
        if floors.is_empty() && walls.is_empty() {
            walls = self.drawn().collect();
            match walls.len() {
                0 => return Err(self.with_choices("it has no lines".to_owned())),
                1 => {}
                _ => return Err(self.with_choices("it is not clear which of its layers are floor or wall".to_owned())),
            }
        }
        Ok(Choice { floors, walls })
    }
}

/// How many entities and corners a block draws and how deep its blocks nest, found without drawing them. `open` is the blocks that
/// lead to it.
fn least_effort(
    drawing: &Drawing,
    block: usize,
    open: &mut Vec<usize>,
    known: &mut [Option<(usize, usize)>],
) -> Result<(usize, usize)> {
    let refusal = |why: String| {
        Error::input(format!("the block `{}` {why}", shorten(&drawing.blocks[block].name))).help("explode the block")
    };
    if open.contains(&block) {
        return Err(refusal("is inserted in itself".to_owned()));
    }
    if open.len() + known[block].map_or(0, |known| known.1) > MAX_DEPTH {
        return Err(refusal(format!("is nested deeper than the limit of {MAX_DEPTH} blocks")));
    }
    if let Some(known) = known[block] {
        return Ok(known);
    }
    open.push(block);
    let (mut effort, mut depth) = (1 + drawing.blocks[block].entities.iter().map(Entity::effort).sum::<usize>(), 0);
    for entity in &drawing.blocks[block].entities {
        if let Content::Insert(inner, insert) = &entity.content {
            let (each, below) = least_effort(drawing, *inner, open, known)?;
            let copies = insert.row_count.max(1) as usize * insert.column_count.max(1) as usize;
            (effort, depth) = (effort.saturating_add(each.saturating_mul(copies)), depth.max(below + 1));
        }
    }
    open.pop();
    Ok(*known[block].insert((effort, depth)))
}
