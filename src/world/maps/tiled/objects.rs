//! Puts the objects of a Tiled map on the ground.

use std::{collections::HashMap, path::Path};

use glam::{DAffine2, DVec2};

use super::{
    Parts,
    document::{self, Document, Object, Template},
    figures::{self, checked, transformed},
    tiles::Gid,
};
use crate::{
    error::{Error, Result},
    world::{
        maps::{Figure, edition},
        polygons::{MAX_CORNERS, Ring},
    },
};

const MOST_TEMPLATES: usize = 1024;

/// An object, in metres.
pub(super) struct Placed {
    /// The number of its layer.
    pub sheet: usize,
    /// Empty if it has none.
    pub name: String,
    pub class: Option<String>,
    pub is_text: bool,
    /// What it is as a place.
    pub figure: Result<Figure>,
    pub tile: Option<TileObject>,
}

pub(super) struct TileObject {
    pub gid: Gid,
    /// The ground under it.
    pub footprint: Figure,
    /// From the pixels of its picture, if its tileset is known.
    pub to_metres: Option<DAffine2>,
}

/// The objects of all layers.
pub(super) fn read(map: &Parts, folder: &Path) -> Result<Vec<Placed>> {
    let mut reader = Reader { map, folder, templates: HashMap::new() };
    let (mut objects, mut corners) = (Vec::new(), 0);
    for (number, sheet) in map.sheets.iter().enumerate() {
        for object in &sheet.layer.objects {
            let whole = reader.with_template(object);
            let known = whole.as_ref().unwrap_or(object);
            let (name, class) = (known.name.clone().unwrap_or_default(), known.class().map(str::to_owned));
            let is_text = known.text.is_some() && !edition::is_first();
            let (figure, tile) = match whole.and_then(|object| reader.place(&object, sheet.offset)) {
                Ok((figure, tile)) => (Ok(figure), tile),
                Err(error) => (Err(error), None),
            };
            corners += figure.as_ref().map_or(0, |figure| figure.points().len());
            if corners > MAX_CORNERS {
                return Err(Error::input(format!("its objects are past the limit of {MAX_CORNERS} corners"))
                    .help("remove some"));
            }
            objects.push(Placed { sheet: number, name, class, is_text, figure, tile });
        }
    }
    Ok(objects)
}

struct Reader<'a> {
    map: &'a Parts<'a>,
    folder: &'a Path,
    templates: HashMap<String, Result<Object>>,
}

impl Reader<'_> {
    fn with_template(&mut self, object: &Object) -> Result<Object> {
        let own = object.clone();
        let Some(path) = &object.template else { return Ok(own) };
        if self.templates.len() == MOST_TEMPLATES && !self.templates.contains_key(path) {
            return Err(Error::input(format!("the map has over {MOST_TEMPLATES} templates"))
                .help("export it with them detached"));
        }
        let open = || {
            let Template { object, tileset } = Template::parse(&document::open(&self.folder.join(path))?)?;
            Ok(Object { gid: object.gid.map(|gid| self.map.tilesets.adopt(gid, tileset.as_ref())), ..object })
        };
        let model = self.templates.entry(path.clone()).or_insert_with(open).clone()?;
        Ok(Object {
            class: own.class().or(model.class()).map(str::to_owned),
            name: own.name.or(model.name),
            width: own.width.or(model.width),
            height: own.height.or(model.height),
            rotation: own.rotation.or(model.rotation),
            gid: own.gid.or(model.gid),
            ellipse: own.ellipse || model.ellipse,
            capsule: own.capsule || model.capsule,
            text: own.text.or(model.text),
            polygon: own.polygon.or(model.polygon),
            polyline: own.polyline.or(model.polyline),
            ..own
        })
    }

    /// `offset` is that of the object's layer, in pixels.
    fn place(&self, object: &Object, offset: DVec2) -> Result<(Figure, Option<TileObject>)> {
        let projection = self.map.projection;
        if projection.is_isometric && offset != DVec2::ZERO {
            let error = Error::input("on an isometric map, an object in a shifted layer is not read");
            return Err(error.help("move it to a layer with no offset"));
        }
        let to_screen = DAffine2::from_mat2_translation(projection.objects_to_screen(), offset);
        let to_metres = DAffine2::from_mat2_translation(self.map.screen_to_metres(), -self.map.origin());
        let Some(gid) = object.gid.map(Gid) else {
            let object = Object { capsule: object.capsule && !edition::is_first(), ..object.clone() };
            return Ok((checked(transformed(figures::outline(&object, to_screen), to_metres))?, None));
        };

        let picture = self.map.tilesets.picture(gid, projection).filter(|_| !edition::is_first());
        let size = picture.filter(|_| object.size() == DVec2::ZERO).map_or(object.size(), |picture| picture.size);
        let usual = DVec2::new(if projection.is_isometric { 0.5 } else { 0.0 }, 1.0);
        let alignment = picture.and_then(|picture| picture.alignment()).unwrap_or(usual);
        // From the bottom left corner of its picture.
        let to_metres =
            to_metres * figures::frame(object, to_screen) * DAffine2::from_translation((DVec2::Y - alignment) * size);
        let (figure, footprint) = if projection.is_isometric {
            // It stands on a diamond as wide as itself, up to one cell, whose front corner is the middle of its bottom
            // edge. A tileset's offset only fits the picture to that diamond.
            let front = to_metres.transform_point2(DVec2::new(size.x / 2.0, 0.0));
            let width = if size.x > 0.0 { (size.x / projection.cell.x).min(1.0) } else { 1.0 };
            let back = front - if edition::is_first() { 0.0 } else { width * self.map.cell };
            let footprint =
                if back == front { Figure::Points(vec![front]) } else { Figure::Ring(Ring::rect(back, front, false)) };
            (Figure::Points(vec![back.midpoint(front)]), footprint)
        } else {
            let corner = picture.map_or(DVec2::ZERO, |picture| picture.offset(size));
            let figure = match size {
                DVec2::ZERO => Figure::Points(vec![corner]),
                _ => Figure::Ring(Ring::rect(corner, corner + DVec2::new(size.x, -size.y), false)),
            };
            let figure = transformed(figure, to_metres);
            (figure.clone(), figure)
        };
        let to_metres = picture.map(|picture| to_metres * picture.drawn(gid, size));
        Ok((checked(figure)?, Some(TileObject { gid, footprint, to_metres })))
    }
}
