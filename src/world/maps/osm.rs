//! Reads OpenStreetMap's XML, as its website, Overpass, JOSM and osmium write it.

use std::{collections::HashMap, rc::Rc, sync::Arc};

use glam::DVec2;
use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use super::{
    Level, Options,
    vector::{
        Bounds, LeftOut, Path,
        degrees::{self, Projection},
        features::{Feature, Geometry, Tags},
        joining, streets,
    },
};
use crate::{
    error::{Error, Result, Source, shorten},
    text::thousands,
};

/// Of nodes, ways and relations together.
const MAX_ELEMENTS: usize = 500_000;
/// Over all ways and multipolygons, so a way counts again for each multipolygon that it is in.
const MAX_CORNERS: usize = 2_000_000;
const SMALLER: &str = "export a smaller area";

type Failure = Box<dyn std::error::Error>;

/// A way's node. Overpass's `out geom` gives its position in place.
struct Corner {
    node: Option<i64>,
    at: Option<DVec2>,
}

struct Member {
    way: Option<i64>,
    is_hole: bool,
    corners: Vec<Corner>,
}

/// A node, a way or a relation.
#[derive(Default)]
struct Element {
    id: i64,
    at: Option<DVec2>,
    tags: Tags,
    corners: Vec<Corner>,
    members: Vec<Member>,
}

#[derive(Default)]
struct Document {
    bounds: Path,
    nodes: HashMap<i64, DVec2>,
    tagged_nodes: Vec<Element>,
    ways: Vec<Element>,
    relations: Vec<Element>,
    /// What the server says when it gives up on a query.
    remark: String,
}

pub(super) fn read(source: &Arc<Source>, options: &Options) -> Result<Level> {
    let (mut reader, mut document) = (Reader::from_str(&source.text), Document::default());
    reader.config_mut().expand_empty_elements = true;
    document.parse(&mut reader).map_err(|why| match why.downcast::<Error>() {
        Ok(error) => *error,
        Err(why) => {
            let at = (reader.buffer_position() as usize).min(source.text.len()).saturating_sub(1);
            let message = format!("this is not valid OpenStreetMap XML: {}", shorten(&why.to_string()));
            source.site(at..at).error(message).help("download it again")
        }
    })?;
    if document.remark.contains("error") {
        let message = format!("the server did not finish it: {}", shorten(document.remark.trim()));
        return Err(Error::input(message).help(SMALLER));
    }
    let crop = options.crop.map(|[west, south, east, north]| [DVec2::new(west, south), DVec2::new(east, north)]);
    let bounds = Bounds::around(crop.as_ref().map_or(&document.bounds[..], |corners| corners));
    let mut left_out = LeftOut::default();
    let mut features = document.features(&mut left_out)?;
    let extent = streets::extent(&features)?;
    if bounds.is_some_and(|bounds| !bounds.meets(&extent.corners())) {
        let Bounds { min, max } = extent;
        return Err(Error::input("nothing lies within its bounds")
            .help(format!("all of it is `crop = [{:.5}, {:.5}, {:.5}, {:.5}]`", min.x, min.y, max.x, max.y)));
    }
    let Bounds { min, max } = bounds.unwrap_or(extent);
    let projection = Projection::new(min.with_y(max.y));
    features.iter_mut().for_each(|feature| feature.transform(|point| projection.metres(point)));
    let bounds = bounds.and_then(|_| Bounds::around(&[min, max].map(|corner| projection.metres(corner))));
    streets::level(&features, bounds, left_out, vec![projection.note()])
}

/// The values of these attributes of a tag.
fn attributes<const N: usize>(tag: &BytesStart, keys: [&str; N]) -> Result<[Option<String>; N], Failure> {
    let mut values = [const { None }; N];
    // The check for repeated attributes is quadratic.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        if let Some(index) = keys.iter().position(|key| key.as_bytes() == attribute.key.0) {
            values[index] = Some(attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned());
        }
    }
    Ok(values)
}

fn id_of(text: Option<String>) -> Result<Option<i64>, Failure> {
    Ok(text.map(|text| text.trim().parse().map_err(|_| format!("`{text}` is not an id"))).transpose()?)
}

fn position_of(longitude: Option<String>, latitude: Option<String>) -> Result<Option<DVec2>, Failure> {
    let Some((longitude, latitude)) = longitude.zip(latitude) else { return Ok(None) };
    let [x, y] = [&longitude, &latitude].map(|text| text.trim().replace(',', ".").parse().unwrap_or(f64::NAN));
    match DVec2::new(x, y) {
        at if degrees::is_on_earth(at) => Ok(Some(at)),
        _ => Err(format!("`{longitude}`, `{latitude}` is not a longitude and a latitude").into()),
    }
}

impl Document {
    fn parse(&mut self, reader: &mut Reader<&[u8]>) -> Result<(), Failure> {
        let (mut depth, mut count) = (0, 0);
        // None within anything else, and within an element that an editor has marked as deleted.
        let mut open: Option<Element> = None;
        loop {
            match reader.read_event()? {
                Event::Start(tag) => {
                    depth += 1;
                    match (depth, tag.name().0, &mut open) {
                        (2, b"node" | b"way" | b"relation", _) => {
                            count += 1;
                            open = Element::begun(&tag)?;
                        }
                        (2, b"bounds", _) => {
                            let [west, south, east, north] =
                                attributes(&tag, ["minlon", "minlat", "maxlon", "maxlat"])?;
                            self.bounds.extend(position_of(west, south)?.into_iter().chain(position_of(east, north)?));
                        }
                        (2, b"remark", _) => {
                            self.remark += &reader.read_text(tag.name())?.decode()?;
                            depth -= 1;
                        }
                        (3.., _, Some(element)) => element.add(&tag)?,
                        _ => {}
                    }
                    if count > MAX_ELEMENTS {
                        let most = thousands(MAX_ELEMENTS as u64);
                        let message = format!("it has more than the limit of {most} nodes, ways and relations");
                        return Err(Error::input(message).help(SMALLER).into());
                    }
                }
                Event::End(_) if depth <= 1 => return Ok(()),
                Event::End(tag) => {
                    depth -= 1;
                    if let Some(element) = open.take_if(|_| depth == 1) {
                        self.keep(tag.name().0, element);
                    }
                }
                Event::Eof => return Err("it is cut off".into()),
                _ => {}
            }
        }
    }

    fn keep(&mut self, kind: &[u8], element: Element) {
        match kind {
            b"node" => {
                self.nodes.extend(element.at.map(|at| (element.id, at)));
                self.tagged_nodes.extend((!element.tags.is_empty()).then_some(element));
            }
            b"way" => self.ways.push(element),
            _ => self.relations.push(element),
        }
    }

    /// The stretches of a way whose nodes the file has.
    fn stretches(&self, corners: &[Corner]) -> (Vec<Path>, bool) {
        let positions = Vec::from_iter(corners.iter().map(|it| it.at.or_else(|| self.nodes.get(&it.node?).copied())));
        let stretches = positions.split(Option::is_none).filter(|stretch| stretch.len() > 1);
        (stretches.map(|it| it.iter().flatten().copied().collect()).collect(), positions.iter().all(Option::is_some))
    }

    /// In degrees.
    fn features(&self, left_out: &mut LeftOut) -> Result<Vec<Feature>> {
        /// In degrees: less than any two nodes differ by.
        const SAME: f64 = 1e-9;
        let mut corners = 0;
        let mut spend = |more: usize| {
            corners += more;
            let message = || format!("its ways have more than the limit of {} corners", thousands(MAX_CORNERS as u64));
            if corners > MAX_CORNERS { Err(Error::input(message()).help(SMALLER)) } else { Ok(()) }
        };
        let mut features = Vec::new();
        let mut add = |element: &Element, parts: Vec<Geometry>| {
            let tags = Rc::new(element.tags.clone());
            features.extend(parts.into_iter().map(|geometry| Feature { tags: Rc::clone(&tags), geometry }));
        };
        let matters =
            |it: &Element| ["building", "highway", "barrier", "natural"].iter().any(|&key| it.tags.contains_key(key));
        for node in &self.tagged_nodes {
            add(node, Vec::from_iter(node.at.map(Geometry::Point)));
        }
        for way in self.ways.iter().filter(|way| !way.tags.is_empty()) {
            spend(way.corners.len())?;
            let (stretches, is_whole) = self.stretches(&way.corners);
            if !is_whole && matters(way) {
                left_out.add("ways, or parts of them, whose nodes are not in the file");
            }
            // A closed road is a loop, unless it says that it is a square.
            let is_area = !way.tags.contains_key("highway") || way.tags.get("area").is_some_and(|it| it == "yes");
            let geometry = |mut path: Path| match is_area && is_whole && path.len() > 3 && path.first() == path.last() {
                true => Geometry::Polygon(vec![(path.drain(1..).collect(), false)]),
                false => Geometry::Line(path),
            };
            add(way, stretches.into_iter().map(geometry).collect());
        }
        let ways: HashMap<i64, &Element> = self.ways.iter().map(|way| (way.id, way)).collect();
        for relation in self.relations.iter().filter(|it| it.tags.get("type").is_some_and(|it| it == "multipolygon")) {
            let (mut lines, mut is_whole) = ([Vec::new(), Vec::new()], true);
            for member in &relation.members {
                let listed = member.way.and_then(|id| ways.get(&id)).map(|way| &way.corners);
                let corners = listed.filter(|_| member.corners.is_empty()).unwrap_or(&member.corners);
                spend(corners.len())?;
                is_whole &= member.way.is_none() || !corners.is_empty();
                lines[usize::from(member.is_hole)].extend(self.stretches(corners).0);
            }
            let [outer, inner] = lines.map(|lines| joining::join(lines, SAME));
            let is_open = !outer.lines.is_empty() || outer.rings.is_empty();
            if (is_open || !is_whole || !inner.lines.is_empty()) && matters(relation) {
                left_out.add("multipolygons, or parts of them, that do not close");
            }
            let holes = inner.rings.into_iter().filter(|_| !is_open).map(|ring| (ring, true));
            let rings = Vec::from_iter(outer.rings.into_iter().map(|ring| (ring, false)).chain(holes));
            add(relation, Vec::from_iter((!rings.is_empty()).then_some(Geometry::Polygon(rings))));
        }
        Ok(features)
    }
}

impl Element {
    /// None if it is deleted.
    fn begun(tag: &BytesStart) -> Result<Option<Self>, Failure> {
        let [id, longitude, latitude, action, visible] = attributes(tag, ["id", "lon", "lat", "action", "visible"])?;
        let element = Self { id: id_of(id)?.unwrap_or(0), at: position_of(longitude, latitude)?, ..Self::default() };
        Ok((action.as_deref() != Some("delete") && visible.as_deref() != Some("false")).then_some(element))
    }

    fn add(&mut self, child: &BytesStart) -> Result<(), Failure> {
        match child.name().0 {
            b"tag" => {
                let [key, value] = attributes(child, ["k", "v"])?;
                self.tags.extend(key.zip(value));
            }
            b"nd" => {
                let [node, longitude, latitude] = attributes(child, ["ref", "lon", "lat"])?;
                let corners = self.members.last_mut().map_or(&mut self.corners, |member| &mut member.corners);
                corners.push(Corner { node: id_of(node)?, at: position_of(longitude, latitude)? });
            }
            b"member" => {
                let [kind, id, role] = attributes(child, ["type", "ref", "role"])?;
                let way = id_of(id)?.filter(|_| kind.as_deref() == Some("way"));
                self.members.push(Member { way, is_hole: role.as_deref() == Some("inner"), corners: Vec::new() });
            }
            _ => {}
        }
        Ok(())
    }
}
