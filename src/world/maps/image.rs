//! Reads a PNG floor plan: dark is wall, and light or transparent is floor.

use glam::IVec2;

use super::{Level, Walls, checked_size, edition, walls::counted};
use crate::{
    error::{Error, Result},
    world::Grid,
};

const MID_GREY: u8 = 128;
/// Tones that differ by less than this are the same to the eye, or differ only by noise.
const CONTRAST: u8 = 16;
/// Fewer pixels than this are a speck.
const SPECK: usize = 4;

/// Each pixel's lightness over white, from 0 to 255.
struct Picture {
    size: IVec2,
    tones: Vec<u8>,
}

pub(super) fn read(bytes: &[u8], pixel: f32, walls: &Walls) -> Result<Level> {
    walls.allow_only(&["darker_than"], "a PNG")?;
    let picture = Picture::decode(bytes)?;
    let mut notes = Vec::new();
    let is_wall = match walls.darker_than.or(edition::is_first().then_some(MID_GREY)) {
        Some(limit) => picture.darker_than(limit),
        None => picture.find_walls(&mut notes),
    };
    if !is_wall.contains(&true) && notes.is_empty() {
        notes.push("no wall was found in the picture; dark pixels are wall, and transparent ones are floor".to_owned());
    } else if !is_wall.contains(&false) {
        notes.push("no floor was found in the picture; light or transparent pixels are floor".to_owned());
    }
    Ok(Level { notes, ..Grid::new(picture.size, pixel, is_wall).coarsened()?.into() })
}

fn tone_of(pixel: &[u8]) -> u8 {
    let sample = |n: usize| u32::from(pixel[n]);
    // The weights of luma in Rec. 601.
    let luma = if pixel.len() < 3 { sample(0) } else { (299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / 1000 };
    let opacity = if pixel.len().is_multiple_of(2) { sample(pixel.len() - 1) } else { 255 };
    (255 - ((255 - luma) * opacity).div_ceil(255)) as u8
}

fn midway(dark: u8, light: u8) -> u8 {
    dark + (light - dark).div_ceil(2)
}

impl Picture {
    fn decode(bytes: &[u8]) -> Result<Self> {
        let damaged = |error: png::DecodingError| {
            Error::input(format!("the PNG is damaged ({error})")).help("export it again, or fetch it again")
        };
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let header = decoder.read_header_info().map_err(damaged)?;
        let size = checked_size([header.width, header.height].map(i64::from), "pixels")?;
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let pixels = samples.chunks(frame.color_type.samples()).take(size.element_product() as usize);
        Ok(Self { size, tones: pixels.map(tone_of).collect() })
    }

    fn darker_than(&self, limit: u8) -> Vec<bool> {
        self.tones.iter().map(|&tone| tone < limit).collect()
    }

    /// What is darker than mid grey or, if next to nothing is, nearer to the picture's ink than to its paper.
    fn find_walls(&self, notes: &mut Vec<String>) -> Vec<bool> {
        let mut counts = [0usize; 256];
        self.tones.iter().for_each(|&tone| counts[usize::from(tone)] += 1);
        let count = |tones: std::ops::RangeInclusive<u8>| tones.map(|tone| counts[usize::from(tone)]).sum::<usize>();
        let ink = (0..=255).find(|&tone| count(0..=tone) >= SPECK).unwrap_or(255);
        // The commonest light tone that stands out from the ink.
        let papers = (MID_GREY.max(ink.saturating_add(CONTRAST))..=255).filter(|&tone| tone - ink >= CONTRAST);
        let Some(paper) = papers.filter(|&tone| count(tone..=tone) > 0).max_by_key(|&tone| count(tone..=tone)) else {
            return self.darker_than(MID_GREY);
        };
        let limit = if ink < MID_GREY { MID_GREY } else { midway(ink, paper) };
        let mut walls = self.darker_than(limit);
        if limit > MID_GREY {
            notes.push(format!(
                "the picture has no dark walls, so its grey or coloured pixels darker than {limit} of 255 are taken for \
                 walls; set `world.walls.darker_than` to choose"
            ));
        }
        if count(limit..=paper.saturating_sub(CONTRAST)) == 0 {
            return walls;
        }
        let mended = self.mend_lines(&mut walls, paper);
        if mended > 0 {
            notes.push(format!(
                "thin walls in the picture fade in places, and {} were made wall to close them; \
                 `--set world.walls.darker_than={limit}` leaves them open",
                counted(mended, "lighter pixel")
            ));
        }
        notes.extend(self.note_on_marks(&walls, paper));
        walls
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        (at.cmpge(IVec2::ZERO) & at.cmplt(self.size)).all().then(|| (at.y * self.size.x + at.x) as usize)
    }

    fn pixels(&self) -> impl Iterator<Item = (usize, IVec2)> {
        Grid::span(IVec2::ZERO, self.size - 1).enumerate()
    }

    fn around(&self, at: IVec2, reach: i32) -> impl Iterator<Item = (usize, IVec2)> {
        Grid::span(at - reach, at + reach).filter_map(|other| Some((self.index(other)?, other)))
    }

    /// If a pixel is the middle of a line that has paper on both sides, the darkness summed across that line.
    fn line_weight(&self, at: IVec2, paper: u8) -> Option<u32> {
        let darkness = |at| self.index(at).map_or(0, |index| u32::from(paper.saturating_sub(self.tones[index])));
        let across = |step: IVec2| {
            let [far, before, middle, after, beyond] = [-2, -1, 0, 1, 2].map(|n| darkness(at + step * n));
            (far.max(beyond) < CONTRAST.into() && middle >= before.max(after)).then_some(before + middle + after)
        };
        [IVec2::X, IVec2::Y].into_iter().filter_map(across).min()
    }

    /// Anti-aliasing spreads a thin line over two pixels wherever it runs between them, and both may then be light.
    /// Its weight stays the same, so this follows each thin wall for as long as it does. Returns how many pixels it adds.
    fn mend_lines(&self, walls: &mut [bool], paper: u8) -> usize {
        let is_faint =
            |index: usize, walls: &[bool]| !walls[index] && paper.saturating_sub(self.tones[index]) >= CONTRAST;
        let mut ends = Vec::new();
        for (_, at) in self.pixels().filter(|pixel| is_faint(pixel.0, walls)) {
            let lines = self.around(at, 1).filter(|other| walls[other.0]);
            let weights = lines.filter_map(|other| self.line_weight(other.1, paper));
            ends.extend(
                weights.filter(|&weight| self.has_weight(at, weight, paper)).take(1).map(|weight| (at, weight)),
            );
        }
        let mut mended = 0;
        while let Some((at, weight)) = ends.pop() {
            let Some(index) = self.index(at).filter(|&index| !walls[index]) else { continue };
            walls[index] = true;
            mended += 1;
            let onward = self.around(at, 1).filter(|other| is_faint(other.0, walls));
            ends.extend(onward.filter(|other| self.has_weight(other.1, weight, paper)).map(|other| (other.1, weight)));
        }
        mended
    }

    /// Whether a pixel is the middle of a line of this weight, within a fifth.
    fn has_weight(&self, at: IVec2, weight: u32, paper: u8) -> bool {
        self.line_weight(at, paper).is_some_and(|own| 5 * own.abs_diff(weight) <= weight)
    }

    /// Tells of what is drawn on the floor, apart from the soft edges of walls.
    fn note_on_marks(&self, walls: &[bool], paper: u8) -> Option<String> {
        let is_mark = |&(index, at): &(usize, IVec2)| {
            !walls[index]
                && paper.saturating_sub(self.tones[index]) >= CONTRAST
                && !self.around(at, 1).any(|other| walls[other.0])
        };
        let mut counts = [0usize; 256];
        self.pixels().filter(is_mark).for_each(|pixel| counts[usize::from(self.tones[pixel.0])] += 1);
        let (total, commonest) = (counts.iter().sum(), (0..=paper).max_by_key(|&tone| counts[usize::from(tone)])?);
        (total >= SPECK).then(|| {
            format!(
                "the picture has {} that count as floor; if they are walls, add `--set world.walls.darker_than={}`",
                counted(total, "light grey or coloured pixel"),
                midway(commonest, paper)
            )
        })
    }
}
