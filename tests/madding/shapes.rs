//! Small levels made of triangles, and the files that hold them.

use base64::Engine;
use serde_json::{Value, json};

/// In the scenario's axes, with z up.
pub type Point = [f64; 3];
pub type Shape = Vec<[Point; 3]>;

/// Its corners go from the x axis towards the y axis, as seen from its front.
pub fn quad([a, b, c, d]: [Point; 4]) -> Shape {
    vec![[a, b, c], [a, c, d]]
}

/// Ground that rises along x from one height to another.
pub fn ramp([x0, y0, x1, y1]: [f64; 4], [z0, z1]: [f64; 2]) -> Shape {
    quad([[x0, y0, z0], [x1, y0, z1], [x1, y1, z1], [x0, y1, z0]])
}

pub fn slab(rect: [f64; 4], z: f64) -> Shape {
    ramp(rect, [z, z])
}

pub fn block(rect @ [x0, y0, x1, y1]: [f64; 4], [low, high]: [f64; 2]) -> Shape {
    let corners = [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]];
    let side = |ends: &[[f64; 2]]| {
        let ([xa, ya], [xb, yb]) = (ends[0], ends[1]);
        quad([[xa, ya, low], [xb, yb, low], [xb, yb, high], [xa, ya, high]])
    };
    let underside = slab(rect, low).into_iter().map(|[a, b, c]| [a, c, b]);
    corners.windows(2).flat_map(side).chain(slab(rect, high)).chain(underside).collect()
}

/// A ramp between radii of 3 and 6 m round the origin, which rises 3 m in each turn.
pub fn spiral(turns: u32) -> Shape {
    let at = |n: u32, radius: f64| {
        let (sin, cos) = (std::f64::consts::TAU * f64::from(n) / 48.0).sin_cos();
        [radius * cos, radius * sin, f64::from(n) / 16.0]
    };
    (0..48 * turns).flat_map(|n| quad([at(n, 3.0), at(n, 6.0), at(n + 1, 6.0), at(n + 1, 3.0)])).collect()
}

/// The corners as a file with y up has them.
fn with_y_up(shape: &Shape) -> impl Iterator<Item = Point> {
    shape.iter().flat_map(|&[a, b, c]| [a, c, b]).map(|[x, y, z]| [x, z, y])
}

/// Each part is a node and a material of its name.
pub fn obj(parts: &[(&str, Shape)]) -> String {
    let mut text = String::new();
    for (name, shape) in parts {
        text += &format!("o {name}\nusemtl {name}_paint\n");
        text.extend(with_y_up(shape).map(|[x, y, z]| format!("v {x} {y} {z}\n")));
        text.extend((1..=shape.len()).rev().map(|n| format!("f -{} -{} -{}\n", 3 * n, 3 * n - 1, 3 * n - 2)));
    }
    text
}

/// The JSON and its one buffer, which has no `uri` yet. Part n is node n, mesh n and material n.
pub fn gltf(parts: &[(&str, Shape)]) -> (Value, Vec<u8>) {
    let mut bytes = Vec::new();
    let mut file = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": Vec::from_iter(0..parts.len()) }] });
    let mut lists: [Vec<Value>; 5] = Default::default();
    for (n, (name, shape)) in parts.iter().enumerate() {
        let [min, max] = [f64::min, f64::max]
            .map(|pick| [0, 1, 2].map(|axis| with_y_up(shape).map(|point| point[axis]).reduce(pick).unwrap()));
        let items = [
            json!({ "name": name, "mesh": n }),
            json!({ "primitives": [{ "attributes": { "POSITION": n }, "material": n }] }),
            json!({ "name": format!("{name}_paint") }),
            json!({ "bufferView": n, "componentType": 5126, "type": "VEC3", "count": 3 * shape.len(), "min": min, "max": max }),
            json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": 36 * shape.len() }),
        ];
        lists.iter_mut().zip(items).for_each(|(list, item)| list.push(item));
        bytes.extend(with_y_up(shape).flatten().flat_map(|number| (number as f32).to_le_bytes()));
    }
    for (key, list) in ["nodes", "meshes", "materials", "accessors", "bufferViews"].into_iter().zip(lists) {
        file[key] = list.into();
    }
    file["buffers"] = json!([{ "byteLength": bytes.len() }]);
    (file, bytes)
}

pub fn embedded((mut file, bytes): (Value, Vec<u8>)) -> String {
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    file["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
    file.to_string()
}

pub fn glb((file, bytes): (Value, Vec<u8>)) -> Vec<u8> {
    let mut json = file.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let whole = word(28 + json.len() + bytes.len());
    [b"glTF", &word(2)[..], &whole, &word(json.len()), b"JSON", &json, &word(bytes.len()), b"BIN\0", &bytes].concat()
}

/// The heights at which a vertical line meets a shape.
pub fn heights_at(shape: &[[Point; 3]], [x, y]: [f64; 2]) -> impl Iterator<Item = f64> {
    shape.iter().filter_map(move |&[a, b, c]| {
        let side = |p: Point, q: Point| (p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x);
        let weights = [side(b, c), side(c, a), side(a, b)];
        let sum: f64 = weights.iter().sum();
        let is_inside = sum.abs() > 1e-9 && weights.iter().all(|weight| weight / sum >= -1e-9);
        is_inside.then(|| (weights[0] * a[2] + weights[1] * b[2] + weights[2] * c[2]) / sum)
    })
}

/// Whether a shape passes within 0.3 m of a point.
pub fn is_on(shape: &[[Point; 3]], [x, y, z]: Point) -> bool {
    let mut offsets = (-3..=3).flat_map(|i| (-3..=3).map(move |j| [i, j].map(|n| 0.09 * f64::from(n))));
    let is_near =
        |[dx, dy]: [f64; 2]| heights_at(shape, [x + dx, y + dy]).any(|it| (it - z).hypot(dx.hypot(dy)) <= 0.3);
    is_near([0.0; 2]) || offsets.any(is_near)
}
