//! Tiled's three kinds of coordinates: those of objects, those of the screen, and the ground's columns and rows.

use glam::{DMat2, DVec2};

use super::document::{Map, damaged};
use crate::error::{Error, Result, shorten};

/// An isometric map's diamonds are squares seen from an angle, and are read as seen from above.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// The size of a cell on the screen, in pixels.
    pub cell: DVec2,
    pub is_isometric: bool,
}

impl Projection {
    pub fn of(map: &Map) -> Result<Self> {
        let cell = DVec2::new(map.tilewidth, map.tileheight);
        match map.orientation.as_str() {
            "" => Err(Error::input("it has no `orientation`, and so is no Tiled map")
                .help("name the map, and not a tileset or a world")),
            "orthogonal" | "isometric" if !cell.cmpgt(DVec2::ZERO).all() => Err(damaged("its tiles have no size")),
            "orthogonal" | "isometric" => Ok(Self { cell, is_isometric: map.orientation == "isometric" }),
            other => {
                Err(Error::input(format!("it is a {} map, whose tiles do not lie on a square grid", shorten(other)))
                    .help("only orthogonal and isometric maps are read; export its walls as a PNG"))
            }
        }
    }

    /// On an isometric map, objects are measured along the columns and rows, and a cell's side is its height.
    pub fn objects_to_screen(self) -> DMat2 {
        let across = self.cell.x / self.cell.y / 2.0;
        if self.is_isometric { DMat2::from_cols_array(&[across, 0.5, -across, 0.5]) } else { DMat2::IDENTITY }
    }

    pub fn screen_to_cells(self) -> DMat2 {
        let DVec2 { x, y } = self.cell.recip();
        DMat2::from_cols_array(&if self.is_isometric { [x, -x, y, y] } else { [x, 0.0, 0.0, y] })
    }

    /// Where the bottom left corner of a tile's picture goes on the screen, from the first corner of its cell.
    pub fn bottom_left(self) -> DVec2 {
        DVec2::new(if self.is_isometric { -self.cell.x / 2.0 } else { 0.0 }, self.cell.y)
    }
}
