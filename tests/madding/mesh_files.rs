//! Reading OBJ and glTF, and the settings that say what is walkable.

use serde_json::{Value, json};

use crate::{meshes::yard, shapes::*, support::*};

/// Writes `s.toml`, on a map of this name.
fn level<'a>(folder: &'a Folder, name: &str, contents: impl AsRef<[u8]>, keys: &str) -> &'a Folder {
    folder.write(name, contents);
    folder.write("s.toml", format!("format = 1\ngroups.none.count = 0\n[world]\nmap = '{name}'\n{keys}"));
    folder
}

fn mapped(change: impl Fn(Point) -> Point) -> Vec<(&'static str, Shape)> {
    yard().into_iter().map(|(name, shape)| (name, shape.iter().map(|it| it.map(&change)).collect())).collect()
}

/// What has z up in its file.
fn on_its_side() -> String {
    obj(&mapped(|[x, y, z]| [-x, z, y]))
}

#[test]
fn every_format_unit_and_axis_gives_the_same_level() {
    let folder = Folder::new();
    let area = level(&folder, "a.obj", obj(&yard()), "").area();
    let (mut apart, bytes) = gltf(&yard());
    apart["buffers"][0]["uri"] = "in%20here/a.bin".into();
    folder.write("in here/a.bin", bytes);
    for (name, contents, keys) in [
        ("a.OBJ", format!("\u{feff}{}", obj(&yard()).replace('\n', "\r\n")).into_bytes(), ""),
        ("d.obj", (obj(&yard()) + "v 30 0 0\nv 30 0 16\nl 1 -1 -2 2\n").into(), ""),
        ("a.glb", glb(gltf(&yard())), ""),
        ("a.gltf", embedded(gltf(&yard())).into(), ""),
        ("b.gltf", apart.to_string().into(), ""),
        ("b.obj", obj(&mapped(|point| point.map(|it| 100.0 * it))).into(), "scale = 0.01"),
        ("c.obj", on_its_side().into(), "up = 'z'"),
    ] {
        assert_near(level(&folder, name, contents, keys).area(), area, 0.02 * area);
    }
}

#[test]
fn nodes_are_moved_turned_scaled_and_mirrored_by_their_parents() {
    let (mut file, bytes) = gltf(&[("floor", block([0.0, 0.0, 4.0, 2.0], [-0.1, 0.0]))]);
    let half = 0.5f64.sqrt();
    file["nodes"][0]["scale"] = json!([-3, 1, 2]);
    let parent = json!({ "children": [0], "translation": [100, 7, 50], "rotation": [0, half, 0, half] });
    file["nodes"].as_array_mut().unwrap().push(parent);
    file["scenes"][0]["nodes"] = json!([1]);
    let world = &level(&Folder::new(), "a.glb", glb((file, bytes)), "").check("s.toml")["world"];
    let bounds = world["bounds"].as_array().unwrap().iter().chain(world["heights"].as_array().unwrap());
    bounds
        .zip([100.0, 50.0, 104.0, 62.0, 7.0, 7.0])
        .for_each(|(got, wanted)| assert_near(got.as_f64().unwrap(), wanted, 0.11));
}

#[test]
fn the_settings_decide_what_is_walkable() {
    let folder = Folder::new();
    for (name, contents) in [("a.obj", obj(&yard()).into_bytes()), ("a.glb", glb(gltf(&yard())))] {
        let area = |keys: &str| level(&folder, name, &contents, keys).area();
        // The canopy is 24 m2, the shed 36, and the deck with its steps 66.
        for (keys, gain) in [
            ("height = 1", 24.0),
            ("leave_out = 'canopy'", 24.0),
            ("leave_out = ['shed_paint', 'can*']", 60.0),
            ("step = 0.05\nslope = 10", -66.0),
        ] {
            assert_near(area(keys) - area(""), gain, 0.15 * f64::abs(gain));
        }
    }
    let hill =
        obj(&[("hill", [block([0.0, 0.0, 9.0, 9.0], [-1.0, 0.0]), ramp([9.0, 0.0, 14.0, 9.0], [0.0, 3.0])].concat())]);
    let area = |keys: &str| level(&folder, "b.obj", &hill, keys).area();
    assert_near(area("slope = 35") - area("slope = 25"), 45.0, 5.0);
}

fn altered(change: impl Fn(&mut Value)) -> Vec<u8> {
    let (mut file, bytes) = gltf(&yard());
    change(&mut file);
    glb((file, bytes))
}

#[test]
fn a_mesh_that_cannot_be_used_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("secret.bin", gltf(&yard()).1);
    let with_uri = |uri: &str| altered(|file| file["buffers"][0]["uri"] = uri.into());
    let walls = block([0.0, 0.0, 9.0, 9.0], [0.0, 3.0])[..8].to_vec();
    let whole = glb(gltf(&yard()));
    for (name, contents, wanted) in [
        ("a.obj", obj(&mapped(|point| point.map(|it| 100.0 * it))).into_bytes(), "scale = 0.01"),
        ("a.obj", on_its_side().into(), "up = \"z\""),
        ("a.obj", obj(&[("walls", walls)]).into(), "no walkable surface"),
        ("a.obj", b"v 0 0 0\n".into(), "no triangles"),
        ("a.obj", b"v 0 0 0\nf 1 2 3\n".into(), "not valid OBJ"),
        ("a.glb", whole[..whole.len() - 9].into(), "cut off"),
        ("a.glb", with_uri("gone.bin"), "gone.bin"),
        ("in/a.glb", with_uri("../secret.bin"), "outside"),
        ("in/a.glb", with_uri("%2e%2e/secret.bin"), "outside"),
        ("in/a.glb", with_uri(folder.path("secret.bin").to_str().unwrap()), "outside"),
        (
            "a.glb",
            altered(|file| file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])),
            "compression `KHR_draco",
        ),
        ("a.glb", altered(|file| file["accessors"][0]["count"] = 15_000_000.into()), "4,000,000 triangles"),
        ("a.glb", altered(|file| file["nodes"][0]["children"] = json!([0])), "not valid glTF"),
    ] {
        level(&folder, name, contents, "").refuse("check s.toml", &[wanted, "help:"]);
    }
    level(&folder, "a.glb", &whole, "leave_out = 'shad'").refuse("check s.toml", &["`shad`", "shed"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("secret.bin"), folder.path("in/link.bin")).unwrap();
        level(&folder, "in/a.glb", with_uri("link.bin"), "").refuse("check s.toml", &["outside"]);
    }
}
