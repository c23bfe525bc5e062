//! Reads Tiled's XML into the same shape as its JSON.

use std::{str::FromStr, sync::Arc};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use serde::de::IgnoredAny;

use super::document::{
    Chunk, Data, Document, Layer, Map, Named, Object, Point, Property, Reference, Template, Tile, TileGrid, Tileset,
    WangSet, WangTile, damaged,
};
use crate::error::{Error, Result, Source, shorten};

#[derive(Default)]
pub(super) struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let mut reader = Reader::from_str(&source.text);
        reader.config_mut().expand_empty_elements = true;
        Self::build(&mut reader).map_err(|why| {
            let at = (reader.buffer_position() as usize).min(source.text.len()).saturating_sub(1);
            damaged(shorten(&why.to_string())).at(&source.site(at..at))
        })
    }

    fn build(reader: &mut Reader<&[u8]>) -> Result<Self, Box<dyn std::error::Error>> {
        const DEEPEST: usize = 64;
        const MOST_KEPT: usize = 2_000_000;
        let (mut open, mut kept): (Vec<Self>, usize) = (Vec::new(), 0);
        loop {
            match reader.read_event()? {
                Event::Start(_) if open.len() == DEEPEST => return Err("it is nested too deeply".into()),
                Event::Start(_) if kept == MOST_KEPT => return Err(format!("it has over {MOST_KEPT} elements").into()),
                Event::Start(tag) => open.push(Self::begun(&tag)?),
                Event::Text(text) if let Some(element) = open.last_mut() => element.text += text.decode()?.trim(),
                Event::End(_) => {
                    let done = open.pop().ok_or("a tag closes nothing")?;
                    let Some(parent) = open.last_mut() else { return Ok(done) };
                    // The oldest encoding has an element for each tile, which would take far more room than its number.
                    if done.name == "tile" && parent.name != "tileset" {
                        parent.text.extend([done.attribute("gid").unwrap_or("0"), ","]);
                    } else {
                        parent.children.push(done);
                        kept += 1;
                    }
                }
                Event::Eof => return Err("it is cut off".into()),
                _ => {}
            }
        }
    }

    fn begun(tag: &BytesStart) -> Result<Self, quick_xml::Error> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut element = Self { name: text(tag.name().0), ..Self::default() };
        // The check for repeated attributes is quadratic.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            element
                .attributes
                .push((text(attribute.key.0), attribute.normalized_value(XmlVersion::Implicit1_0)?.into()));
        }
        Ok(element)
    }

    fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.0 == key).map(|attribute| attribute.1.as_str())
    }

    fn get<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        self.attribute(key).map(|value| value.parse().map_err(|_| self.wrong(key, value))).transpose()
    }

    fn wrong(&self, key: &str, value: &str) -> Error {
        damaged(format!("a `{}` has {key}=\"{}\"", shorten(&self.name), shorten(value)))
    }

    fn or_default<T: FromStr + Default>(&self, key: &str) -> Result<T> {
        self.get(key).map(Option::unwrap_or_default)
    }

    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn layers(&self) -> Result<Vec<Layer>> {
        let kinds =
            [("layer", "tilelayer"), ("objectgroup", "objectgroup"), ("group", "group"), ("imagelayer", "imagelayer")];
        let layer = |child: &Self| kinds.iter().find(|kind| kind.0 == child.name).map(|kind| child.layer(kind.1));
        self.children.iter().filter_map(layer).collect()
    }

    fn layer(&self, kind: &str) -> Result<Layer> {
        let mut layer = Layer {
            name: self.or_default("name")?,
            kind: kind.to_owned(),
            offsetx: self.or_default("offsetx")?,
            offsety: self.or_default("offsety")?,
            width: self.or_default("width")?,
            height: self.or_default("height")?,
            objects: self.all("object").map(Self::object).collect::<Result<_>>()?,
            layers: self.layers()?,
            visible: self.attribute("visible").into(),
            opacity: self.attribute("opacity").into(),
            tintcolor: self.attribute("tintcolor").into(),
            draworder: self.attribute("draworder").into(),
            ..Layer::default()
        };
        let Some(data) = self.all("data").next() else { return Ok(layer) };
        let wrap = if data.attribute("encoding") == Some("base64") { Data::Base64 } else { Data::Csv };
        for chunk in data.all("chunk") {
            let (x, y) = (chunk.or_default("x")?, chunk.or_default("y")?);
            let (width, height) = (chunk.or_default("width")?, chunk.or_default("height")?);
            layer.chunks.push(Chunk { x, y, width, height, data: wrap(chunk.text.clone()) });
        }
        Ok(Layer { compression: data.or_default("compression")?, data: Some(wrap(data.text.clone())), ..layer })
    }

    fn object(&self) -> Result<Object> {
        let point = |pair: &str| {
            let (x, y) = pair.split_once(',')?;
            Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
        };
        let points = |name| {
            let text = self.all(name).next().map(|line| line.attribute("points").unwrap_or_default());
            let read = |text: &str| text.split_whitespace().map(point).collect::<Option<_>>();
            text.map(|text| read(text).ok_or_else(|| damaged(format!("a {name} has points=\"{}\"", shorten(text)))))
                .transpose()
        };
        Ok(Object {
            name: self.get("name")?,
            class: self.get("class")?,
            kind: self.get("type")?,
            template: self.get("template")?,
            x: self.or_default("x")?,
            y: self.or_default("y")?,
            width: self.get("width")?,
            height: self.get("height")?,
            rotation: self.get("rotation")?,
            gid: self.get("gid")?,
            ellipse: self.all("ellipse").next().is_some(),
            capsule: self.all("capsule").next().is_some(),
            text: self.all("text").next().map(|_| IgnoredAny),
            polygon: points("polygon")?,
            polyline: points("polyline")?,
            visible: self.attribute("visible").into(),
        })
    }

    fn reference(&self) -> Result<Reference> {
        Ok(Reference { firstgid: self.or_default("firstgid")?, source: self.get("source")?, embedded: self.tileset() })
    }

    fn tileset(&self) -> Result<Tileset> {
        let absent = Self::default();
        let [offset, grid, terrains, wangsets, image] = ["tileoffset", "grid", "terraintypes", "wangsets", "image"]
            .map(|name| self.all(name).next().unwrap_or(&absent));
        Ok(Tileset {
            name: self.or_default("name")?,
            tilewidth: self.or_default("tilewidth")?,
            tileheight: self.or_default("tileheight")?,
            tileoffset: Point { x: offset.or_default("x")?, y: offset.or_default("y")? },
            objectalignment: self.or_default("objectalignment")?,
            tilerendersize: self.or_default("tilerendersize")?,
            fillmode: self.or_default("fillmode")?,
            grid: TileGrid {
                orientation: grid.or_default("orientation")?,
                width: grid.or_default("width")?,
                height: grid.or_default("height")?,
            },
            tiles: self.all("tile").map(Self::tile).collect::<Result<_>>()?,
            terrains: terrains.names("terrain"),
            wangsets: wangsets.all("wangset").map(Self::wang_set).collect::<Result<_>>()?,
            image: image.attribute("source").into(),
            margin: self.attribute("margin").into(),
            spacing: self.attribute("spacing").into(),
            transparentcolor: image.attribute("trans").into(),
        })
    }

    fn names(&self, element: &str) -> Vec<Named> {
        self.all(element).map(|child| Named { name: child.attribute("name").unwrap_or_default().to_owned() }).collect()
    }

    /// An attribute that lists numbers with commas. `blank` stands for one that is left out.
    fn numbers<T: FromStr + Copy>(&self, key: &str, blank: T) -> Result<Vec<T>> {
        let Some(list) = self.attribute(key) else { return Ok(Vec::new()) };
        let number = |text: &str| if text.is_empty() { Some(blank) } else { text.parse().ok() };
        list.split(',').map(number).collect::<Option<_>>().ok_or_else(|| self.wrong(key, list))
    }

    fn tile(&self) -> Result<Tile> {
        let property =
            |one: &Self| Ok(Property { name: one.or_default("name")?, value: one.attribute("value").into() });
        let properties = self.all("properties").flat_map(|all| all.all("property"));
        let of_image = |key| self.all("image").next().map_or(Ok(None), |image| image.get(key));
        Ok(Tile {
            id: self.or_default("id")?,
            class: self.get("class")?,
            kind: self.get("type")?,
            properties: properties.map(property).collect::<Result<_>>()?,
            terrain: self.numbers("terrain", -1)?,
            objectgroup: self.all("objectgroup").next().map(|group| group.layer("objectgroup")).transpose()?,
            imagewidth: of_image("width")?,
            imageheight: of_image("height")?,
            image: self.all("image").next().and_then(|image| image.attribute("source")).into(),
            x: self.attribute("x").into(),
            y: self.attribute("y").into(),
            width: self.get("width")?,
            height: self.get("height")?,
        })
    }

    fn wang_set(&self) -> Result<WangSet> {
        let tile = |tile: &Self| {
            // Before version 1.5, each colour was one hexadecimal digit, and the top edge's came last.
            let packed = tile.attribute("wangid").and_then(|id| u32::from_str_radix(id.strip_prefix("0x")?, 16).ok());
            let unpack = |packed: u32| Ok((0..8).map(|n| (packed >> (4 * n) & 0xf) as usize).collect());
            let [hflip, vflip, dflip] =
                ["hflip", "vflip", "dflip"].map(|key| matches!(tile.attribute(key), Some("1" | "true")));
            let wangid = packed.map_or_else(|| tile.numbers("wangid", 0), unpack)?;
            Ok(WangTile { tileid: tile.or_default("tileid")?, wangid, hflip, vflip, dflip })
        };
        Ok(WangSet {
            name: self.or_default("name")?,
            colors: self.names("wangcolor"),
            cornercolors: self.names("wangcornercolor"),
            edgecolors: self.names("wangedgecolor"),
            wangtiles: self.all("wangtile").map(tile).collect::<Result<_>>()?,
        })
    }
}

impl Document for Map {
    fn from_xml(root: Element) -> Result<Self> {
        Ok(Self {
            orientation: root.or_default("orientation")?,
            width: root.or_default("width")?,
            height: root.or_default("height")?,
            tilewidth: root.or_default("tilewidth")?,
            tileheight: root.or_default("tileheight")?,
            infinite: root.attribute("infinite") == Some("1"),
            layers: root.layers()?,
            tilesets: root.all("tileset").map(Element::reference).collect::<Result<_>>()?,
        })
    }
}

impl Document for Reference {
    fn from_xml(root: Element) -> Result<Self> {
        root.reference()
    }
}

impl Document for Template {
    fn from_xml(root: Element) -> Result<Self> {
        let object = root.all("object").next().ok_or_else(|| damaged("a template has no object"))?.object()?;
        Ok(Self { object, tileset: root.all("tileset").next().map(Element::reference).transpose()? })
    }
}
