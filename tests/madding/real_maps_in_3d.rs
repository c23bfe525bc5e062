//! Runs on other people's meshes, in `levels/` of `MADDING_DATA`. See `real_maps.rs`.

use glam::{Mat4, Vec3};
use madding::Overrides;

use crate::{real_maps::data, reference::surface::Surface, shapes::*, support::*};

/// Its triangles, read without madding.
fn shape_of(name: &str) -> Shape {
    fn gather(node: gltf::Node, parent: Mat4, blob: &[u8], corners: &mut Vec<[f32; 3]>) {
        let matrix = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let reader = primitive.reader(|_| Some(blob));
            let points =
                Vec::from_iter(reader.read_positions().unwrap().map(|it| matrix.transform_point3(Vec3::from(it))));
            corners.extend(reader.read_indices().unwrap().into_u32().map(|n| points[n as usize].to_array()));
        }
        node.children().for_each(|child| gather(child, matrix, blob, corners));
    }
    let (path, mut corners) = (data(&format!("levels/{name}")), Vec::new());
    if name.ends_with("obj") {
        for tobj::Model { mesh, .. } in tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS).unwrap().0 {
            corners.extend(mesh.indices.iter().map(|&n| mesh.positions.as_chunks().0[n as usize]));
        }
    } else {
        let file = gltf::Gltf::from_slice_without_validation(&std::fs::read(path).unwrap()).unwrap();
        let roots = file.scenes().next().unwrap().nodes();
        roots.for_each(|node| gather(node, Mat4::IDENTITY, file.blob.as_ref().unwrap(), &mut corners));
    }
    corners.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b].map(|[x, y, z]| [x, z, y].map(f64::from))).collect()
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn town_runs_on_the_surface_of_every_level() {
    for (name, agents) in
        [("nav_test.obj", 400), ("undulating.obj", 400), ("zdm2.glb", 150), ("godot_level_mesh.obj", 8)]
    {
        // A small level runs in copies, since the mean walk of a handful of agents is mostly chance.
        let overrides =
            Overrides::new().agents(agents).set("copies", 100u64.div_ceil(agents)).map(data(&format!("levels/{name}")));
        let (mut simulation, shape) = (simulate(&built_in("town", &overrides)), shape_of(name));
        for _ in 0..6 {
            simulation.step(300).unwrap();
            let off = Vec::from_iter(points(&simulation).into_iter().filter(|&point| !is_on(&shape, point)));
            assert!(off.is_empty(), "{name}: {off:?}");
        }
        let health = simulation.summary().unwrap().health;
        assert!(health.stuck * 100 < agents && health.in_walls + health.unreachable == 0, "{name}: {health:?}");
        assert!(mean(&walks(&simulation)) > 2.0, "{name}");
    }
}

#[test]
#[ignore = "needs MADDING_DATA"]
fn a_lone_agent_walks_at_most_a_tenth_more_than_a_search_of_the_mesh() {
    let text = std::fs::read_to_string(data("levels/nav_mesh_test.txt")).unwrap();
    let pair = |line: &str| {
        let numbers = Vec::from_iter(line.strip_prefix("pf")?.split_whitespace().flat_map(str::parse::<f64>));
        Some([0, 3].map(|n| [numbers[n], numbers[n + 2], numbers[n + 1]]))
    };
    let pairs = Vec::from_iter(text.lines().filter_map(pair));
    let mut body = format!("collisions = false\nworld.map = '{}'\n", data("levels/nav_test.obj").display());
    for (n, [from, to]) in pairs.iter().enumerate() {
        body += &format!(
            "places.from{n} = {{ spots = [{from:?}], radius = 0.3 }}\nplaces.to{n} = {{ spots = [{to:?}], radius = 0.3, exit = true }}
            groups.g{n} = {{ count = 1, spawn = 'from{n}' }}\nactions.go{n} = {{ groups = 'g{n}', go = 'to{n}', score = 1 }}\n"
        );
    }
    let (simulation, surface) = (run(&body, 2500), Surface::of(&shape_of("nav_test.obj")));
    assert_eq!(pairs.len(), 21);
    for (agent, &[from, to]) in simulation.agents().unwrap().iter().zip(&pairs) {
        let (walked, least) = (agent.left_at().map(|_| agent.walked()), surface.length(from, to));
        println!("walked {walked:.1?}, and the search gives {least:.1?}");
        assert_eq!(walked.is_some(), least.is_some(), "{from:?} to {to:?}");
        assert!(walked <= least.map(|least| 1.1 * least + 2.0), "{from:?} to {to:?}: {walked:?}, {least:?}");
    }
}
