//! Decodes the tiles of a layer.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DMat2, DVec2, I64Vec2};

use super::document::{Data, Layer};
use crate::error::{Error, Result, shorten};

/// A tile as it is placed: its id among those of all tilesets, and in the top four bits how it is flipped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gid(pub u32);

impl Gid {
    pub fn id(self) -> u32 {
        self.0 & (u32::MAX >> 4)
    }

    /// Whether x and y are swapped. This happens before the other flips.
    pub fn is_transposed(self) -> bool {
        self.0 & (1 << 29) != 0
    }

    /// What its flips do to a point, about the middle of the tile.
    pub fn flips(self) -> DMat2 {
        let mirror = DMat2::from_diagonal([31, 30].map(|bit| if self.0 & (1 << bit) == 0 { 1.0 } else { -1.0 }).into());
        if self.is_transposed() { mirror * DMat2::from_cols(DVec2::Y, DVec2::X) } else { mirror }
    }
}

/// A rectangle of tiles: a whole layer, or a chunk of an infinite one.
pub(super) struct Block<'a> {
    layer: &'a Layer,
    pub corner: I64Vec2,
    pub size: I64Vec2,
    data: &'a Data,
}

pub(super) fn blocks(layer: &Layer, infinite: bool) -> impl Iterator<Item = Block<'_>> {
    let block = move |corner: [i32; 2], size: [u32; 2], data| Block {
        layer,
        corner: corner.map(i64::from).into(),
        size: size.map(i64::from).into(),
        data,
    };
    let whole =
        layer.data.iter().filter(move |_| !infinite).map(move |data| block([0, 0], [layer.width, layer.height], data));
    whole.chain(
        layer.chunks.iter().map(move |chunk| block([chunk.x, chunk.y], [chunk.width, chunk.height], &chunk.data)),
    )
}

impl Block<'_> {
    /// Each non-empty tile's position (column and row) and gid. The block's size must have been checked.
    pub fn tiles(&self) -> Result<impl Iterator<Item = (I64Vec2, Gid)>> {
        let wanted = self.size.element_product() as usize;
        let decoded = self.decode(wanted).and_then(|tiles| match tiles.len() {
            found if found < wanted => Err(format!("it has {found} tiles, and its size is {wanted}").into()),
            found if found > wanted => Err(format!("it has more tiles than its size of {wanted}").into()),
            _ => Ok(tiles),
        });
        let tiles = decoded.map_err(|why| {
            Error::input(format!("the layer `{}` is damaged: {why}", shorten(&self.layer.name)))
                .help("open the map in Tiled, and save it again")
        })?;
        let placed =
            (0..).zip(tiles).map(|(n, tile)| (self.corner + I64Vec2::new(n % self.size.x, n / self.size.x), Gid(tile)));
        Ok(placed.filter(|tile| tile.1.id() != 0))
    }

    /// Never unpacks more than one tile past `wanted`.
    fn decode(&self, wanted: usize) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
        let text = match self.data {
            Data::Tiles(tiles) => return Ok(tiles.clone()),
            Data::Csv(text) => {
                return Ok(text.split_terminator(',').map(|tile| tile.trim().parse()).collect::<Result<_, _>>()?);
            }
            Data::Base64(text) => text,
        };
        let packed = BASE64_STANDARD.decode(String::from_iter(text.split_whitespace()))?;
        let reader: Box<dyn Read> = match self.layer.compression.as_str() {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
            "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
            other => return Err(format!("`{}` is no compression that Tiled has", shorten(other)).into()),
        };
        let mut bytes = Vec::new();
        reader.take(4 * (wanted as u64 + 1)).read_to_end(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().map(|&tile| u32::from_le_bytes(tile)).collect())
    }
}
