//! How the time to read a plan grows with its size.

use cpu_time::ProcessTime;
use madding::{Error, Overrides, Scenario};

const SIZES: [usize; 2] = [1000, 10_000];
const ROUNDS: usize = 5;

/// The corners of square blocks of 4 m, which stand 8 m apart in rows, and those of the ground around them.
fn blocks(count: usize) -> (Vec<[[f64; 2]; 4]>, [[f64; 2]; 4]) {
    let across = (count as f64).sqrt().ceil() as usize;
    let square = |[x, y]: [f64; 2], side: f64| [[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
    let block = |n: usize| square([n % across, n / across].map(|it| 2.0 + 8.0 * it as f64), 4.0);
    ((0..count).map(block).collect(), square([0.0; 2], 8.0 * across as f64))
}

/// Each block is four loose lines, and has a block of its own with a chair in it.
fn dxf(count: usize) -> String {
    let (blocks, ground) = blocks(count);
    let lines = |layer: &str, corners: &[[f64; 2]; 4]| {
        let line = |n: usize| {
            let [[x0, y0], [x1, y1]] = [corners[n], corners[(n + 1) % 4]];
            format!("0\nLINE\n8\n{layer}\n10\n{x0}\n20\n{y0}\n11\n{x1}\n21\n{y1}\n")
        };
        String::from_iter((0..4).map(line))
    };
    let chair = |n| format!("0\nBLOCK\n2\nchair{n}\n0\nPOINT\n8\n0\n10\n1\n20\n1\n0\nENDBLK\n");
    let block = |(n, corners)| lines("walls", corners) + &format!("0\nINSERT\n8\nchairs\n2\nchair{n}\n");
    format!(
        "0\nSECTION\n2\nBLOCKS\n{}0\nENDSEC\n0\nSECTION\n2\nENTITIES\n{}{}0\nENDSEC\n0\nEOF\n",
        String::from_iter((0..count).map(chair)),
        lines("floor", &ground),
        String::from_iter(blocks.iter().enumerate().map(block))
    )
}

fn geojson(count: usize) -> String {
    let (blocks, ground) = blocks(count);
    let feature = |kind: &str, corners: &[[f64; 2]; 4]| {
        let geometry = format!(r#"{{"type":"Polygon","coordinates":[{:?}]}}"#, [&corners[..], &corners[..1]].concat());
        format!(r#"{{"type":"Feature","properties":{{"indoor":"{kind}"}},"geometry":{geometry}}}"#)
    };
    let all = Vec::from_iter(blocks.iter().map(|block| feature("wall", block)).chain([feature("area", &ground)]));
    format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, all.join(","))
}

/// Each block is a house, with a path to it.
fn osm(count: usize) -> String {
    let house = |(n, corners): (usize, &[[f64; 2]; 4])| {
        let [x, y] = corners[0];
        let all = corners.iter().copied().chain([[x - 2.0, y - 2.0], [x + 6.0, y - 2.0]]).zip(6 * n..);
        let nodes = all.map(|([x, y], id)| format!("<node id='{id}' lon='{:.7}' lat='{:.7}'/>", x / 111e3, y / 111e3));
        let way = |id: usize, corners: &[usize], tag: &str| {
            let corners = String::from_iter(corners.iter().map(|corner| format!("<nd ref='{}'/>", 6 * n + corner)));
            format!("<way id='{id}'>{corners}<tag {tag}/></way>")
        };
        String::from_iter(nodes)
            + &way(2 * n, &[0, 1, 2, 3, 0], "k='building' v='house'")
            + &way(2 * n + 1, &[4, 5], "k='highway' v='footway'")
    };
    format!("<osm>{}</osm>", String::from_iter(blocks(count).0.iter().enumerate().map(house)))
}

pub fn plans() -> Result<(), Error> {
    for (name, write) in [("DXF", dxf as fn(usize) -> String), ("GeoJSON", geojson), ("OpenStreetMap", osm)] {
        let files = SIZES.map(|count| Overrides::new().file("plan", write(count)));
        let mut least = [f64::INFINITY; 2];
        for (size, file) in (0..ROUNDS).flat_map(|_| files.iter().enumerate()) {
            let began = ProcessTime::now();
            Scenario::parse("format = 1\nworld.map = 'plan'\ngroups.none.count = 0", file)?;
            least[size] = least[size].min(began.elapsed().as_secs_f64());
        }
        let [small, large] = least;
        println!(
            "{name}: {small:.3} s of CPU for {} blocks, {large:.3} s for {}: x{:.1}",
            SIZES[0],
            SIZES[1],
            large / small
        );
    }
    Ok(())
}
