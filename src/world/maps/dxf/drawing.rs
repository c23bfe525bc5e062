//! Reads a DXF's units, layers, blocks and model space.

use std::{collections::HashMap, fmt::Write};

use dxf::entities::EntityType;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use glam::DVec3;

use super::groups::{Record, Records, Value, is_of_shape};
use crate::{
    error::{Error, Result},
    text::thousands,
};

/// In the model and in all blocks, each counted once.
const MAX_ENTITIES: usize = 500_000;
const MAX_LAYERS: usize = 10_000;
/// The entities whose shapes are read.
const SHAPES: [&str; 12] = [
    "LINE",
    "3DLINE",
    "LWPOLYLINE",
    "POLYLINE",
    "ARC",
    "CIRCLE",
    "ELLIPSE",
    "SPLINE",
    "SOLID",
    "TRACE",
    "POINT",
    "INSERT",
];

pub(super) struct Layer {
    pub name: String,
    pub is_frozen: bool,
    pub is_off: bool,
}

pub(super) struct Entity {
    pub layer: usize,
    pub content: Content,
}

pub(super) enum Content {
    Shape(Box<EntityType>),
    /// The number of the block, and where it goes.
    Insert(usize, Box<dxf::entities::Insert>),
    /// The kind of an entity that is not read.
    Other(String),
}

#[derive(Default)]
pub(super) struct Block {
    pub name: String,
    pub base: DVec3,
    /// False for one that the file lacks, or that is in another file.
    pub is_given: bool,
    pub entities: Vec<Entity>,
}

#[derive(Default)]
pub(super) struct Drawing {
    /// `$INSUNITS`.
    pub units: u32,
    /// The first is layer `0`.
    pub layers: Vec<Layer>,
    /// The first is the model.
    pub blocks: Vec<Block>,
}

struct Reader<'a> {
    drawing: Drawing,
    encoding: &'static Encoding,
    /// By their names in upper case.
    layers: HashMap<String, usize>,
    blocks: HashMap<String, usize>,
    records: Records<'a>,
    /// The shapes that wait to be read, as the text of a DXF.
    batch: String,
    /// For each of those: its block, its layer, and the block that it inserts, if it does.
    waiting: Vec<(usize, usize, usize)>,
}

impl Drawing {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let marked = Encoding::for_bom(bytes).map(|_| UTF_8.decode(bytes).0);
        let mut reader = Reader {
            drawing: Self { blocks: vec![Block::default()], ..Self::default() },
            encoding: if marked.is_some() { UTF_8 } else { WINDOWS_1252 },
            layers: HashMap::new(),
            blocks: HashMap::new(),
            records: Records::new(marked.as_ref().map_or(bytes, |text| text.as_bytes())),
            batch: String::new(),
            waiting: Vec::new(),
        };
        reader.layer(b"0")?;
        reader.read().map(|()| reader.drawing)
    }
}

impl Entity {
    /// How long it takes to draw, at the least.
    pub fn effort(&self) -> usize {
        let Content::Shape(shape) = &self.content else { return 1 };
        1 + match &**shape {
            EntityType::LwPolyline(it) => it.vertices.len(),
            EntityType::Polyline(it) => it.vertices().count(),
            EntityType::Spline(it) => it.control_points.len() + it.fit_points.len() + it.knot_values.len(),
            _ => 0,
        }
    }
}

/// Files from R2007 on are in UTF-8, whatever code page they name.
fn encoding_of(header: &Record) -> Option<&'static Encoding> {
    let text = |name| header.variable(name).and_then(Value::text);
    if text("$ACADVER").is_some_and(|version| version >= b"AC1021".as_slice()) {
        return Some(UTF_8);
    }
    let page = String::from_utf8_lossy(text("$DWGCODEPAGE")?).to_lowercase();
    let label = match page.trim_start_matches("ansi_").trim_start_matches("dos") {
        "932" => "shift_jis".to_owned(),
        "936" => "gbk".to_owned(),
        "949" => "euc-kr".to_owned(),
        "950" => "big5".to_owned(),
        "866" => "ibm866".to_owned(),
        number if page.starts_with("ansi_") => format!("windows-{number}"),
        other => other.to_owned(),
    };
    Encoding::for_label(label.as_bytes())
}

impl Reader<'_> {
    fn read(&mut self) -> Result<()> {
        // The block that entities go into, if any.
        let mut block = None;
        let (mut entities, mut is_in_polyline) = (0, false);
        while let Some(record) = self.records.next()? {
            match (&*record.kind, block) {
                ("SECTION", _) => {
                    block = (record.text(2) == Some(b"ENTITIES")).then_some(0);
                    if record.text(2) == Some(b"HEADER") {
                        self.drawing.units = record.variable("$INSUNITS").and_then(Value::number).unwrap_or(0.0) as u32;
                        self.encoding =
                            encoding_of(&record).filter(|_| self.encoding != UTF_8).unwrap_or(self.encoding);
                    }
                }
                ("ENDSEC" | "ENDBLK", _) => block = None,
                ("LAYER", None) => {
                    let layer = self.layer(record.text(2).unwrap_or_default())?;
                    let layer = &mut self.drawing.layers[layer];
                    (layer.is_frozen, layer.is_off) = (record.has_flag(1), record.number(62) < 0.0);
                }
                ("BLOCK", _) => {
                    const IS_EXTERNAL: u32 = 4;
                    let number = self.block(&record);
                    let it = &mut self.drawing.blocks[number];
                    (it.base, it.is_given) =
                        ([10, 20, 30].map(|code| record.number(code)).into(), !record.has_flag(IS_EXTERNAL));
                    (block, entities) = (Some(number), entities + 1);
                }
                ("VERTEX", Some(_)) if is_in_polyline => self.write(&record),
                ("VERTEX" | "SEQEND" | "ATTRIB" | "ATTDEF" | "VIEWPORT", _) | (_, None) => {}
                (_, Some(block)) => {
                    is_in_polyline = self.add(&record, block)? && record.kind == "POLYLINE";
                    entities += 1;
                }
            }
            if entities > MAX_ENTITIES {
                let message = format!("it has more than the limit of {} entities", thousands(MAX_ENTITIES as u64));
                return Err(Error::input(message).help("export only the layers of the floor and the walls"));
            }
        }
        self.flush()
    }

    /// Letters that its code page lacks are written as `\U+00E4`.
    fn name(&self, bytes: &[u8]) -> String {
        let text = self.encoding.decode_without_bom_handling(bytes).0;
        let mut parts = text.split("\\U+");
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |name, part| {
            let letter = part.get(..4).and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
            name + &letter.map_or_else(|| format!("\\U+{part}"), |letter| format!("{letter}{}", &part[4..]))
        })
    }

    fn layer(&mut self, name: &[u8]) -> Result<usize> {
        let (name, layers) = (self.name(name), &mut self.drawing.layers);
        let number = *self.layers.entry(name.to_uppercase()).or_insert(layers.len());
        if number == MAX_LAYERS {
            let message = format!("it has more than the limit of {} layers", thousands(MAX_LAYERS as u64));
            return Err(Error::input(message).help("purge the layers that are not used"));
        }
        layers.extend((number == layers.len()).then_some(Layer { name, is_frozen: false, is_off: false }));
        Ok(number)
    }

    /// The block that a record names.
    fn block(&mut self, record: &Record) -> usize {
        let (name, blocks) = (self.name(record.text(2).unwrap_or_default()), &mut self.drawing.blocks);
        let number = *self.blocks.entry(name.to_uppercase()).or_insert(blocks.len());
        blocks.extend((number == blocks.len()).then(|| Block { name, ..Block::default() }));
        number
    }

    /// Returns whether the entity's shape is read.
    fn add(&mut self, record: &Record, block: usize) -> Result<bool> {
        /// The crate's entities take several kilobytes each.
        const BATCH: usize = 1024;
        const IS_MESH: u32 = 16 | 64;
        let layer = self.layer(record.text(8).unwrap_or(b"0"))?;
        let other = match &*record.kind {
            _ if block == 0 && record.number(67) != 0.0 => "entities in paper space",
            _ if record.number(60) != 0.0 => "invisible entities",
            "POLYLINE" if record.has_flag(IS_MESH) => "POLYLINE meshes",
            kind if !SHAPES.contains(&kind) => kind,
            kind => {
                if self.waiting.len() == BATCH {
                    self.flush()?;
                }
                let inserted = if kind == "INSERT" { self.block(record) } else { 0 };
                self.waiting.push((block, layer, inserted));
                self.write(record);
                return Ok(true);
            }
        };
        self.drawing.blocks[block].entities.push(Entity { layer, content: Content::Other(other.to_owned()) });
        Ok(false)
    }

    /// Fills in what a file may omit and the crate needs: a spline's heights, and a triangle's fourth corner.
    fn write(&mut self, record: &Record) {
        _ = writeln!(self.batch, "0\n{}", record.kind);
        let lacks = |code| record.groups.iter().all(|group| group.0 != code);
        let is_flat_spline = record.kind == "SPLINE" && lacks(30) && lacks(31);
        let is_triangle = matches!(&*record.kind, "SOLID" | "TRACE") && lacks(13);
        for (code, value) in record.groups.iter().filter(|group| is_of_shape(group.0)) {
            let number = value.number().unwrap_or(0.0);
            let implied = match code {
                20 | 21 if is_flat_spline => Some((code + 10, 0.0)),
                12 | 22 if is_triangle => Some((code + 1, number)),
                _ => None,
            };
            for (code, number) in [(*code, number)].into_iter().chain(implied) {
                _ = writeln!(self.batch, "{code}\n{number:e}");
            }
        }
    }

    /// Has the crate read the shapes that wait.
    fn flush(&mut self) -> Result<()> {
        let text = format!("0\nSECTION\n2\nENTITIES\n{}0\nENDSEC\n0\nEOF\n", std::mem::take(&mut self.batch));
        let read =
            dxf::Drawing::load(&mut text.as_bytes()).ok().filter(|it| it.entities().count() == self.waiting.len());
        let read = read.ok_or_else(|| Error::input("an entity of this DXF is damaged").help("export it again"))?;
        for (entity, (block, layer, inserted)) in read.entities().zip(self.waiting.drain(..)) {
            let content = match &entity.specific {
                EntityType::Insert(insert) => Content::Insert(inserted, Box::new(insert.clone())),
                shape => Content::Shape(Box::new(shape.clone())),
            };
            self.drawing.blocks[block].entities.push(Entity { layer, content });
        }
        Ok(())
    }
}
