//! The pictures of a Tiled map's tiles, and where each is drawn. Only the renderer asks for them, and whatever is missing
//! or damaged is left out.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use glam::{Affine2, DAffine2, DVec2, UVec2};
use serde_json::Value;

use super::{
    Parts, Sheet,
    document::{self, Document, Map},
    objects,
    tiles::Gid,
    tilesets::image_path,
};
use crate::{
    error::Source,
    files::read_bytes,
    world::maps::{Format, MAX_BYTES, MapFile},
};

/// A map with more is drawn without its tiles.
const MOST_SPRITES: usize = 1 << 20;
/// In all the images of one map.
const MOST_PIXELS: u64 = 1 << 26;

/// Its pixels are sRGB, row by row, with premultiplied alpha.
pub(crate) struct Image {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

pub(crate) struct Sprite {
    /// From its picture, whose sides run from 0 to 1, to metres in the map's own coordinates.
    pub to_metres: DAffine2,
    pub picture: usize,
    /// It multiplies the picture.
    pub tint: [u8; 4],
}

#[derive(Default)]
pub(crate) struct Art {
    pub pictures: Vec<Image>,
    /// From the bottom up.
    pub sprites: Vec<Sprite>,
    /// Whether any tile lacks its picture.
    pub has_gaps: bool,
}

impl Art {
    /// None unless the file is an orthogonal Tiled map with at least one picture. `cell` is a tile's side in metres.
    pub fn read(path: &Path, cell: f64) -> Option<Self> {
        let file = MapFile::open(path).ok().filter(|file| file.format == Format::Tiled)?;
        let source = Source::of_file(path, file.bytes).ok()?;
        let mut file = Map::parse(&source).ok()?;
        let references = std::mem::take(&mut file.tilesets);
        let (map, _) = Parts::new(&file, references, &source.folder, cell).ok()?;
        if map.projection.is_isometric || !map.tilesets.has_images() {
            return None;
        }
        let mut reader = Reader {
            map: &map,
            art: Self::default(),
            room: MOST_PIXELS,
            images: HashMap::new(),
            pictures: HashMap::new(),
        };
        let placed = objects::read(&map, &source.folder).unwrap_or_default();
        for (number, sheet) in map.sheets.iter().enumerate().filter(|sheet| sheet.1.tint[3] > 0.0) {
            reader.add_tiles(number)?;
            let own = &placed[placed.partition_point(|it| it.sheet < number)..];
            let shown = own.iter().zip(&sheet.layer.objects).filter(|pair| document::is_shown(&pair.1.visible));
            let mut tiles = Vec::from_iter(shown.filter_map(|(it, object)| Some((it.tile.as_ref()?, object.y))));
            if sheet.layer.draworder != "index" {
                tiles.sort_by(|a, b| a.1.total_cmp(&b.1));
            }
            for (tile, _) in tiles {
                let to_metres = tile.to_metres.unwrap_or_default();
                reader.add(sheet, tile.gid, DAffine2::from_translation(map.origin()) * to_metres)?;
            }
        }
        Some(reader.art).filter(|art| !art.sprites.is_empty())
    }
}

impl Sprite {
    /// Its frame, where the map's own origin is at this point.
    pub fn frame(&self, origin: DVec2) -> Affine2 {
        (DAffine2::from_translation(origin) * self.to_metres).as_affine2()
    }
}

struct Reader<'a> {
    map: &'a Parts<'a>,
    art: Art,
    /// How many more pixels may be held.
    room: u64,
    /// By path, and by the colour that stands for no colour.
    images: HashMap<(PathBuf, Option<[u8; 4]>), Option<Image>>,
    /// By a tile's id, the number of its picture.
    pictures: HashMap<u32, Option<usize>>,
}

impl Reader<'_> {
    /// None if there are too many.
    fn add_tiles(&mut self, number: usize) -> Option<()> {
        let (map, projection) = (self.map, self.map.projection);
        for (sheet, block) in map.blocks(|other| other == number).ok()? {
            let Ok(tiles) = block.tiles() else {
                self.art.has_gaps = true;
                continue;
            };
            for (at, gid) in tiles {
                let foot = at.as_dvec2() * projection.cell + sheet.offset + projection.bottom_left();
                let drawn = map.tilesets.picture(gid, projection).map(|it| it.drawn(gid, it.size_in_layer(projection)));
                let to_metres = DAffine2::from_mat2(map.screen_to_metres()) * DAffine2::from_translation(foot);
                self.add(sheet, gid, to_metres * drawn.unwrap_or_default())?;
            }
        }
        Some(())
    }

    /// `to_metres` starts from the pixels of the tile's picture. None if there are too many.
    fn add(&mut self, sheet: &Sheet, gid: Gid, to_metres: DAffine2) -> Option<()> {
        if !self.pictures.contains_key(&gid.id()) {
            let picture = self.cut_out(gid);
            self.pictures.insert(gid.id(), picture.as_ref().map(|_| self.art.pictures.len()));
            self.art.pictures.extend(picture);
        }
        match self.pictures[&gid.id()].filter(|_| to_metres.is_finite()) {
            Some(picture) => {
                let to_metres = to_metres * DAffine2::from_scale(self.art.pictures[picture].size.as_dvec2());
                let tint = sheet.tint.map(|share| (255.0 * share).round() as u8);
                self.art.sprites.push(Sprite { to_metres, picture, tint });
            }
            None => self.art.has_gaps = true,
        }
        (self.art.sprites.len() <= MOST_SPRITES).then_some(())
    }

    fn cut_out(&mut self, gid: Gid) -> Option<Image> {
        let picture = self.map.tilesets.picture(gid, self.map.projection)?;
        let (tileset, size) = (picture.tileset, picture.size.as_uvec2());
        let own = picture.tile.filter(|tile| tile.image.is_string());
        let path = image_path(picture.folder, own.map_or(&tileset.image, |tile| &tile.image))?;
        let key = (path, document::colour(&tileset.transparentcolor));
        let image =
            self.images.entry(key).or_insert_with_key(|key| Image::open(&key.0, key.1, &mut self.room)).as_ref()?;
        let number = |value: &Value| document::number(value).unwrap_or(0.0).max(0.0);
        let corner = match own {
            Some(tile) => DVec2::new(number(&tile.x), number(&tile.y)),
            None => {
                let (margin, spacing) = (number(&tileset.margin), number(&tileset.spacing));
                let columns = ((f64::from(image.size.x) - margin + spacing) / (picture.size.x + spacing)) as u32;
                let place = UVec2::new(picture.id.checked_rem(columns)?, picture.id / columns);
                margin + place.as_dvec2() * (picture.size + spacing)
            }
        };
        let part = image.part(corner.as_uvec2(), size)?;
        self.room = self.room.checked_sub(part.pixels.len() as u64)?;
        Some(part)
    }
}

impl Image {
    /// A PNG, whose pixels are taken from `room`. Those of the colour `unseen` become clear.
    fn open(path: &Path, unseen: Option<[u8; 4]>, room: &mut u64) -> Option<Self> {
        // Opening a pipe would wait for ever.
        let bytes = read_bytes(Some(path).filter(|path| path.is_file())?, MAX_BYTES).ok()?;
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
        let size = decoder.read_header_info().map(|header| UVec2::new(header.width, header.height)).ok()?;
        *room = room.checked_sub(size.as_u64vec2().element_product())?;
        let mut reader = decoder.read_info().ok()?;
        let mut samples = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut samples).ok()?;
        let pixel = |samples: &[u8]| {
            let [red, green, blue, alpha] = match *samples {
                [grey, alpha] => [grey, grey, grey, alpha],
                [red, green, blue, alpha] => [red, green, blue, alpha],
                _ => [0; 4],
            };
            let alpha = if unseen == Some([red, green, blue, u8::MAX]) { 0 } else { alpha };
            [red, green, blue, u8::MAX].map(|part| (u16::from(part) * u16::from(alpha) / 255) as u8)
        };
        Some(Self { size, pixels: samples.chunks(frame.color_type.samples()).map(pixel).collect() })
    }

    /// None if it is empty, or reaches past the image.
    fn part(&self, corner: UVec2, size: UVec2) -> Option<Self> {
        let row = |y: u32| &self.pixels[(y * self.size.x + corner.x) as usize..][..size.x as usize];
        (size.min_element() > 0 && corner.saturating_add(size).cmple(self.size).all())
            .then(|| Self { size, pixels: (corner.y..corner.y + size.y).flat_map(row).copied().collect() })
    }
}
