//! Reads waypoints from a table: a row each, with its number, its position and its neighbours.

use std::cmp::Reverse;

use csv::StringRecord;
use glam::{DVec2, Vec2};

use super::{MAX_LINKS, Waypoints};
use crate::{
    error::{Error, Result, Site, Source, shorten},
    scenario::{
        ground::world::{Ground, World},
        source::{document::Entry, sheet},
    },
    world::graph::{Graph, MAX_WAYPOINTS},
};

const FORM: &str = "start it with `node,x,y,neighbours`, or for a map's cells with `node,column,row,neighbours`";

const NAMES: [&[&str]; 6] =
    [&["node", "waypoint", "id"], &["neighbours", "neighbors", "links"], &["x"], &["y"], &["column", "col"], &["row"]];

struct Header {
    /// The columns that hold the waypoint's number, its two coordinates and its neighbours.
    columns: [usize; 4],
    len: usize,
    /// The side of a cell, if the coordinates count cells.
    cell: Option<f64>,
}

struct Row {
    number: u64,
    point: Vec2,
    neighbours: Vec<u64>,
    site: Site,
}

/// Also returns where each waypoint's row is in the file.
pub(super) fn read(entry: &Entry, world: &World) -> Result<(Waypoints, Vec<Site>)> {
    let source = match entry.key.as_str() {
        "file" => sheet::open(&entry.node)?,
        _ => Source::new("waypoints.table", entry.node.text()?, ""),
    };
    let filled = |delimiter| sheet::rows(&source, delimiter).filter(|row| row.0.iter().any(|cell| !cell.is_empty()));
    // The header is the first row that has the most names, so that a title may stand above it.
    let candidates = sheet::DELIMITERS.into_iter().flat_map(|delimiter| {
        filled(delimiter).take(sheet::MOST_ABOVE + 1).enumerate().map(move |(above, row)| (delimiter, above, row.0))
    });
    let best = candidates
        .min_by_key(|(_, _, row)| Reverse(NAMES.iter().filter(|names| !called(row, names).is_empty()).count()));
    let delimiter = best.as_ref().map_or(b',', |best| best.0);
    let mut records = best.into_iter().flat_map(|(delimiter, above, _)| filled(delimiter).skip(above)).peekable();
    let Some((headings, site)) = records.next().filter(|_| records.peek().is_some()) else {
        return Err(entry
            .node
            .site
            .error("this table has no waypoints")
            .help(format!("{FORM}, and add a row for each")));
    };
    let header = Header::read(&headings, world).map_err(|error| error.at(&site))?;
    let check_quotes = |row: &Site| sheet::check_quotes(row, delimiter, header.len, 3);
    check_quotes(&site)?;
    let mut rows = Vec::new();
    for (record, site) in records {
        check_quotes(&site)?;
        if rows.len() == MAX_WAYPOINTS {
            let message = format!("the table has more than the limit of {MAX_WAYPOINTS} waypoints");
            return Err(site.error(message).help("keep those at crossings, corners and dead ends"));
        }
        rows.push(header.row(&record, &site, world).map_err(|error| error.at(&site))?);
    }
    rows.sort_by_key(|row| row.number);
    let waypoints = Waypoints { graph: link(&rows)?, numbers: rows.iter().map(|row| row.number).collect() };
    Ok((waypoints, rows.into_iter().map(|row| row.site).collect()))
}

/// The columns that have one of these names.
fn called(headings: &StringRecord, names: &[&str]) -> Vec<usize> {
    (0..headings.len()).filter(|&at| names.iter().any(|name| headings[at].eq_ignore_ascii_case(name))).collect()
}

impl Header {
    fn read(headings: &StringRecord, world: &World) -> Result<Self> {
        let [number, neighbours, x, y, across, down] = NAMES;
        let column = |names: &[&str]| match called(headings, names)[..] {
            [column] => Ok(column),
            [] => Err(Error::input(format!("the table has no column `{}`", names[0])).help(FORM)),
            _ => Err(Error::input(format!("more than one column could be `{}`", names[0])).help("keep one of them")),
        };
        let counts_cells = called(headings, x).is_empty() && !called(headings, across).is_empty();
        let cell = match &world.ground {
            _ if !counts_cells => None,
            Ground::Map(grid) if grid.outline.is_none() => Some(grid.cell.into()),
            _ => return Err(Error::input("this world has no cells to count").help("give `x` and `y` in metres")),
        };
        let [x, y] = if counts_cells { [across, down] } else { [x, y] };
        Ok(Self { columns: [column(number)?, column(x)?, column(y)?, column(neighbours)?], len: headings.len(), cell })
    }

    fn row(&self, record: &StringRecord, site: &Site, world: &World) -> Result<Row> {
        if record.iter().skip(self.len).any(|cell| !cell.is_empty()) {
            let message = format!("this row has {} cells, and the header has {}", record.len(), self.len);
            return Err(Error::input(message).help("put spaces between neighbours, and write decimals as `3.5`"));
        }
        let [number, x, y, neighbours] = self.columns.map(|column| record.get(column).unwrap_or_default());
        let refuse =
            |cell: &str, what: &str, help: &str| Error::input(format!("`{}` is no {what}", shorten(cell))).help(help);
        let whole = |cell: &str| {
            // Some programs save every number as `3.0`.
            let number =
                cell.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number));
            number
                .map(|number| number as u64)
                .ok_or_else(|| refuse(cell, "waypoint's number", "write whole numbers, with spaces between neighbours"))
        };
        let real = |cell: &str| {
            let value = cell.replace(',', ".").parse::<f64>().ok().filter(|value| value.is_finite());
            value.ok_or_else(|| refuse(cell, "coordinate", "write a number such as `3.5`"))
        };
        let written = DVec2::new(real(x)?, real(y)?);
        let point = self.cell.map_or(world.local(&written.to_array()), |cell| (written + 0.5) * cell).as_vec2();
        let neighbours =
            neighbours.split([' ', ',', ';']).filter(|word| !word.is_empty()).map(whole).collect::<Result<_>>()?;
        Ok(Row { number: whole(number)?, point, neighbours, site: site.clone() })
    }
}

/// Builds the graph. A link needs to be named at only one of its ends. `rows` must be sorted by number.
fn link(rows: &[Row]) -> Result<Graph> {
    if let Some([_, again]) = rows.array_windows().find(|[a, b]| a.number == b.number) {
        return Err(again
            .site
            .error(format!("there is already a waypoint {}", again.number))
            .help("give each its own number"));
    }
    let mut graph = Graph { points: rows.iter().map(|row| row.point).collect(), links: vec![Vec::new(); rows.len()] };
    for (n, row) in rows.iter().enumerate() {
        for number in &row.neighbours {
            let other = rows.binary_search_by_key(number, |row| row.number).map_err(|_| {
                row.site.error(format!("there is no waypoint {number}")).help("add its row, or remove it from this one")
            })?;
            if other != n && !graph.links[n].contains(&other) {
                graph.links[n].push(other);
                graph.links[other].push(n);
            }
        }
    }
    if let Some((row, links)) = rows.iter().zip(&graph.links).find(|(_, links)| links.len() > MAX_LINKS) {
        let message = format!("waypoint {} has {} links, and the limit is {MAX_LINKS}", row.number, links.len());
        return Err(row.site.error(message).help("link it only to those next to it"));
    }
    let reached = graph.by_hops(0);
    if let Some(lost) = (0..rows.len()).rfind(|&n| reached.iter().all(|found| found.0 != n)) {
        let message = format!("waypoint {} cannot be reached from waypoint {}", rows[lost].number, rows[0].number);
        return Err(rows[lost].site.error(message).help("link it to the others, or remove it"));
    }
    Ok(graph)
}
