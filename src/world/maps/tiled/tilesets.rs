//! A map's tilesets, and what they say of each tile.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use glam::{DAffine2, DMat2, DVec2};

use super::{
    document::{self, Document, Object, Reference, Tile, Tileset},
    projection::Projection,
    terrain::{self, Mask},
    tiles::Gid,
};
use crate::{
    error::{Error, Result, shorten},
    world::maps::{MAX_BYTES, walls::listed},
};

const MOST_TILESETS: usize = 1024;

pub(super) struct Tilesets {
    /// In the order of their first ids.
    sets: Vec<Set>,
}

struct Set {
    first: u32,
    /// The name of its file, if it has one.
    file: Option<String>,
    /// The folder that the paths of its images start from.
    folder: PathBuf,
    contents: Result<Tileset>,
    /// Where each tile is in the tileset's `tiles`, which lists only those that it says something of.
    listed: HashMap<u32, usize>,
}

/// One tile's picture.
#[derive(Clone, Copy)]
pub(super) struct Picture<'a> {
    pub tileset: &'a Tileset,
    pub folder: &'a Path,
    /// Its id in the tileset, and what that says of it.
    pub id: u32,
    pub tile: Option<&'a Tile>,
    /// In pixels.
    pub size: DVec2,
    pub shapes: &'a [Object],
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Where an image that a tileset names would be.
pub(super) fn image_path(folder: &Path, image: &serde_json::Value) -> Option<PathBuf> {
    Some(folder.join(image.as_str()?.replace('\\', "/")))
}

impl Tilesets {
    /// A tileset that cannot be read is an error only where it is needed.
    pub fn open(references: Vec<Reference>, folder: &Path) -> Self {
        let mut bytes = 0;
        let mut open = |number: usize, path: &str| {
            if number >= MOST_TILESETS || bytes > MAX_BYTES {
                let message = format!("it has over {MOST_TILESETS} tilesets, or over {} MiB of them", MAX_BYTES >> 20);
                return Err(Error::input(message).help("remove those that it does not use"));
            }
            let source = document::open(&folder.join(path))?;
            bytes += source.text.len() as u64;
            Reference::parse(&source)?.embedded
        };
        let set = |(number, Reference { firstgid, source, embedded })| {
            let contents = source.as_ref().map_or(embedded, |path| open(number, path));
            let tiles = contents.iter().flat_map(|tileset| tileset.tiles.iter().enumerate());
            // The oldest JSON lists a tile again for its properties. The first entry has the rest.
            let listed = Vec::from_iter(tiles.map(|(n, tile)| (tile.id, n))).into_iter().rev().collect();
            let own_folder = source.as_ref().and_then(|path| Path::new(path).parent());
            let folder = folder.join(own_folder.unwrap_or(Path::new("")));
            Set { first: firstgid, file: source.map(|path| file_name(&path).to_owned()), folder, contents, listed }
        };
        let mut sets = Vec::from_iter(references.into_iter().enumerate().map(set));
        sets.sort_by_key(|set| set.first);
        Self { sets }
    }

    /// Why the first that cannot be read cannot.
    pub fn fault(&self) -> Option<&Error> {
        self.sets.iter().find_map(|set| set.contents.as_ref().err())
    }

    fn readable(&self) -> impl Iterator<Item = (u32, &Tileset)> {
        self.sets.iter().filter_map(|set| Some((set.first, set.contents.as_ref().ok()?)))
    }

    /// The tiles that are listed, with their ids in the map.
    fn tiles(&self) -> impl Iterator<Item = (u32, &Tile)> {
        self.readable().flat_map(|(first, set)| set.tiles.iter().map(move |tile| (first.saturating_add(tile.id), tile)))
    }

    /// Each tile's id in the map, with the name of each of its properties that is true.
    pub fn switches(&self) -> impl Iterator<Item = (u32, &str)> {
        self.tiles().flat_map(|(id, tile)| {
            let is_on = |value: &serde_json::Value| *value == true || *value == 1 || *value == "true" || *value == "1";
            tile.properties.iter().filter(move |it| is_on(&it.value)).map(move |it| (id, it.name.as_str()))
        })
    }

    pub fn classes(&self) -> impl Iterator<Item = (u32, &str)> {
        self.tiles().filter_map(|(id, tile)| Some((id, tile.class.as_ref().or(tile.kind.as_ref())?.as_str())))
    }

    pub fn terrains(&self) -> impl Iterator<Item = (u32, &str, Mask)> {
        self.readable().flat_map(|(first, set)| {
            terrain::patches(set).map(move |(id, name, part)| (first.saturating_add(id), name, part))
        })
    }

    /// The tiles that have collision shapes.
    pub fn shaped(&self) -> impl Iterator<Item = u32> {
        self.tiles().filter(|tile| tile.1.objectgroup.as_ref().is_some_and(|it| !it.objects.is_empty())).map(|it| it.0)
    }

    /// Whether any image that a tileset names is there.
    pub fn has_images(&self) -> bool {
        self.sets.iter().any(|set| {
            let images = set.contents.iter().flat_map(|it| it.tiles.iter().map(|tile| &tile.image).chain([&it.image]));
            images.filter_map(|image| image_path(&set.folder, image)).any(|path| path.is_file())
        })
    }

    pub fn has_tiles_larger_than(&self, size: DVec2) -> bool {
        self.readable().any(|(_, set)| DVec2::new(set.tilewidth, set.tileheight).cmpgt(size).any())
    }

    /// The map's ids of some tiles of one tileset. `name` is its own or its file's, and is needed if there are several.
    pub fn ids(&self, name: Option<&str>, tiles: &[u32]) -> Result<Vec<u32>> {
        fn names(set: &Set) -> impl Iterator<Item = &str> {
            set.contents.iter().map(|it| it.name.as_str()).chain(set.file.as_deref())
        }
        let refused = |message: String| {
            let all = listed(self.sets.iter().filter_map(|set| names(set).next()));
            Error::input(message).help(format!("set `world.walls.tileset` to one of: {all}"))
        };
        let number = match name {
            Some(name) => (self.sets.iter().position(|set| names(set).any(|own| own == name)))
                .ok_or_else(|| refused(format!("it has no tileset `{}`", shorten(name))))?,
            None if self.sets.len() > 1 => return Err(refused("each of its tilesets has its own ids".to_owned())),
            None => 0,
        };
        let first = self.sets.get(number).map_or(1, |set| set.first);
        let id = |&tile: &u32| {
            let id = first.checked_add(tile).filter(|&id| self.sets.get(number + 1).is_none_or(|next| id < next.first));
            id.ok_or_else(|| {
                Error::input(format!("the tileset has no tile {tile}")).help("use the ID that Tiled shows")
            })
        };
        tiles.iter().map(id).collect()
    }

    /// Renumbers a template's tile for the map. One from a tileset that the map lacks becomes an unknown tile.
    pub fn adopt(&self, gid: u32, from: Option<&Reference>) -> u32 {
        let id = from.and_then(|from| {
            let file = file_name(from.source.as_ref()?);
            let set = self.sets.iter().find(|set| set.file.as_deref() == Some(file))?;
            Gid(gid).id().checked_sub(from.firstgid)?.checked_add(set.first)
        });
        gid - Gid(gid).id() + Gid(id.unwrap_or(0)).id()
    }

    /// None if its tileset is unknown.
    pub fn picture(&self, gid: Gid, map: Projection) -> Option<Picture<'_>> {
        let set = &self.sets[self.sets.partition_point(|set| set.first <= gid.id()).checked_sub(1)?];
        let tileset = set.contents.as_ref().ok()?;
        let tile = set.listed.get(&(gid.id() - set.first)).map(|&n| &tileset.tiles[n]);
        let width = tile.and_then(|tile| tile.width.or(tile.imagewidth)).unwrap_or(tileset.tilewidth);
        let height = tile.and_then(|tile| tile.height.or(tile.imageheight)).unwrap_or(tileset.tileheight);
        let size = if width > 0.0 && height > 0.0 { DVec2::new(width, height) } else { map.cell };
        let shapes = tile.and_then(|tile| tile.objectgroup.as_ref()).map_or(&[][..], |group| &group.objects);
        Some(Picture { tileset, folder: &set.folder, id: gid.id() - set.first, tile, size, shapes })
    }
}

impl Picture<'_> {
    /// The size at which it is drawn in a layer of tiles.
    pub fn size_in_layer(&self, map: Projection) -> DVec2 {
        if self.tileset.tilerendersize == "grid" { map.cell } else { self.size }
    }

    fn scale_to(&self, size: DVec2) -> DVec2 {
        let scale = size / self.size;
        if self.tileset.fillmode == "preserve-aspect-fit" { DVec2::splat(scale.min_element()) } else { scale }
    }

    /// How far the tileset shifts it, when it is drawn at this size.
    pub fn offset(&self, size: DVec2) -> DVec2 {
        DVec2::from(self.tileset.tileoffset) * self.scale_to(size)
    }

    /// From its own pixels to the screen, when it is drawn at this size with its bottom left corner at the origin.
    pub fn drawn(&self, gid: Gid, size: DVec2) -> DAffine2 {
        let across = if gid.is_transposed() { DVec2::new(size.y, size.x) } else { size };
        let middle = DVec2::new(across.x, -across.y) / 2.0 + self.offset(size);
        DAffine2::from_mat2_translation(gid.flips() * DMat2::from_diagonal(self.scale_to(size)), middle)
            * DAffine2::from_translation(-self.size / 2.0)
    }

    /// From the coordinates of its collision shapes to its own pixels. They may be drawn on a diamond at its foot.
    pub fn grid(&self) -> DAffine2 {
        let grid = &self.tileset.grid;
        if grid.orientation != "isometric" {
            return DAffine2::IDENTITY;
        }
        let diamond = Projection { cell: DVec2::new(grid.width, grid.height), is_isometric: true };
        DAffine2::from_mat2_translation(
            diamond.objects_to_screen(),
            DVec2::new(grid.width / 2.0, self.size.y - grid.height),
        )
    }

    /// The point of a tile object that its coordinates give, from (0, 0) at its top left to (1, 1), if the tileset says.
    pub fn alignment(&self) -> Option<DVec2> {
        let names = ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
        let number = names.iter().position(|name| *name == self.tileset.objectalignment)?;
        Some(DVec2::new((number % 3) as f64, (number / 3) as f64) / 2.0)
    }
}
