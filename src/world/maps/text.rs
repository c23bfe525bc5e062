//! Reads the two text formats: Moving AI `.map`, and plain rows of `#` and `.`.

use std::sync::Arc;

use glam::IVec2;

use crate::{
    error::{Result, Site, Source, shorten},
    world::{Grid, MAX_CELLS},
};

struct Alphabet {
    floor: &'static str,
    wall: &'static str,
}

const PLAIN: Alphabet = Alphabet { floor: ".", wall: "#" };
const MOVING_AI: Alphabet = Alphabet { floor: ".GS", wall: "@OTW" };

#[derive(Clone, Copy)]
struct Line<'a> {
    source: &'a Arc<Source>,
    start: usize,
    text: &'a str,
}

impl Line<'_> {
    fn site(&self) -> Site {
        self.source.site(self.start..self.start + self.text.len())
    }
}

/// Tells the format by the content: a Moving AI map starts with `type`.
pub(crate) fn read(source: &Arc<Source>, cell: f32) -> Result<Grid> {
    let text = source.text.trim_end();
    let mut start = 0;
    let lines = text.split_inclusive('\n').map(|text| {
        let line = Line { source, start, text: text.trim_end() };
        start += text.len();
        line
    });
    const HEADER: usize = 4;
    let lines: Vec<Line> = lines.skip_while(|line| line.text.is_empty()).take(HEADER + MAX_CELLS + 1).collect();
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else {
        return Err(source.site(0..0).error("the map is empty").help("write rows of `#` for wall and `.` for floor"));
    };
    if !first.text.starts_with("type") {
        return rows(&lines, first.text.chars().count(), &PLAIN, cell);
    }
    let header = lines.iter().take(HEADER).position(|line| line.text == "map").ok_or_else(|| {
        let site = lines.get(HEADER - 1).unwrap_or(last).site();
        site.error("the header has no `map` line")
            .help("it has four lines: `type octile`, `height N`, `width N`, `map`")
    })?;
    let (height, width) = (measure(&lines[..header], "height")?, measure(&lines[..header], "width")?);
    let body = &lines[header + 1..];
    if body.len() != height {
        let help = if body.len() < height { "the file seems cut off; fetch it again" } else { "correct `height`" };
        let message = format!("the map has {} rows, but its header says {height}", body.len());
        return Err(body.get(height).unwrap_or(last).site().error(message).help(help));
    }
    rows(body, width, &MOVING_AI, cell)
}

fn measure(header: &[Line], name: &str) -> Result<usize> {
    let found = header.iter().find_map(|line| Some((line, line.text.strip_prefix(name)?)));
    let (line, value) = found.unwrap_or((&header[0], ""));
    value.trim().parse().ok().filter(|value| (1..=MAX_CELLS).contains(value)).ok_or_else(|| {
        let message = format!("the header needs a {name} from 1 to {MAX_CELLS}");
        line.site().error(message).help(format!("write a line such as `{name} 256`"))
    })
}

fn rows(lines: &[Line], width: usize, alphabet: &Alphabet, cell: f32) -> Result<Grid> {
    let mut walls = Vec::new();
    for (row, line) in lines.iter().enumerate() {
        let before = walls.len();
        for (at, character) in line.text.char_indices() {
            let wall = alphabet.wall.contains(character);
            if !wall && !alphabet.floor.contains(character) {
                let site = line.source.site(line.start + at..line.start + at + character.len_utf8());
                return Err(site
                    .error(format!("`{}` is neither wall nor floor", shorten(&character.to_string())))
                    .help(format!(
                        "in this kind of map, wall is `{}` and floor is `{}`",
                        alphabet.wall, alphabet.floor
                    )));
            }
            walls.push(wall);
        }
        let length = walls.len() - before;
        if length > MAX_CELLS || row == MAX_CELLS {
            return Err(line
                .site()
                .error(format!("a map has at most {MAX_CELLS} cells a side"))
                .help("use larger cells"));
        }
        if length != width {
            let message = format!("this row has {length} cells, but the map is {width} wide");
            return Err(line
                .site()
                .error(message)
                .help("make all rows equally long, and check that the file is not cut off"));
        }
    }
    Ok(Grid::new(IVec2::new(width as i32, lines.len() as i32), cell, walls))
}
