//! Reads Tiled's XML into the same shape as its JSON.

use std::{str::FromStr, sync::Arc};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use serde_json::json;

use super::document::{Chunk, Data, Document, Layer, Map, Object, Point, Template, Tileset, damaged};
use crate::error::{Result, Source, shorten};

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
        let wrong = |value| damaged(format!("a `{}` has {key}=\"{}\"", shorten(&self.name), shorten(value)));
        self.attribute(key).map(|value| value.parse().map_err(|_| wrong(value))).transpose()
    }

    fn or_default<T: FromStr + Default>(&self, key: &str) -> Result<T> {
        self.get(key).map(Option::unwrap_or_default)
    }

    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn layers(&self) -> Result<Vec<Layer>> {
        let kinds = [("layer", "tilelayer"), ("objectgroup", "objectgroup"), ("group", "group")];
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
            template: self.get("template")?,
            x: self.or_default("x")?,
            y: self.or_default("y")?,
            width: self.get("width")?,
            height: self.get("height")?,
            rotation: self.get("rotation")?,
            gid: self.get("gid")?,
            ellipse: self.all("ellipse").next().is_some(),
            polygon: points("polygon")?,
            polyline: points("polyline")?,
        })
    }

    fn tileset(&self) -> Result<Tileset> {
        let tile = |tile: &Self| {
            let properties = tile.all("properties").flat_map(|all| all.all("property"));
            let listed =
                properties.map(|one| json!({ "name": one.attribute("name"), "value": one.attribute("value") }));
            Ok(json!({ "id": tile.or_default::<u32>("id")?, "properties": Vec::from_iter(listed) }))
        };
        let tiles = self.all("tile").map(tile).collect::<Result<_>>()?;
        Ok(Tileset { firstgid: self.or_default("firstgid")?, source: self.get("source")?, tiles, ..Tileset::default() })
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
            tilesets: root.all("tileset").map(Element::tileset).collect::<Result<_>>()?,
        })
    }
}

impl Document for Tileset {
    fn from_xml(root: Element) -> Result<Self> {
        root.tileset()
    }
}

impl Document for Template {
    fn from_xml(root: Element) -> Result<Self> {
        Ok(Self { object: root.all("object").next().ok_or_else(|| damaged("a template has no object"))?.object()? })
    }
}
