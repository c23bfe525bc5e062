//! `madding check`: everything that a run does before it needs a GPU.

use serde_json::{Value, json};

use super::{arguments::Check, render::check_extension, spinner};
use crate::{
    error::{Result, shorten},
    files::{folder_of, prepare_folder, write_whole},
    gpu::LARGEST_BINDING,
    layout::{
        BufferPlan, MapBuffers, Tuning,
        records::{Clock, Config},
        rules_bytes,
    },
    progress::Progress,
    render::blueprint,
    scenario::{Place, layers, object_names},
    setup::{Population, Sealed, Setup},
    sim::check_map_fit,
    text::{bytes, thousands},
    world::stack::Link,
};

/// The adapters that `LARGEST_BINDING` applies to.
const ANY_ADAPTER: &str = "any Vulkan or DirectX 12 adapter";

pub(super) fn check(arguments: &Check) -> Result<String> {
    arguments.out.iter().try_for_each(|path| check_extension(path, "png", "end it in `.png`"))?;
    let scenario = arguments.choice.load()?;
    let plan = BufferPlan::new(&scenario, Tuning::FOR_HARDWARE);
    let progress = Progress::default();
    let _spinner = spinner(&progress);
    let setup = plan.check_fit(&scenario, LARGEST_BINDING, ANY_ADAPTER).and_then(|()| Setup::new(&scenario, &progress));
    // Write the picture before reporting any error, which it may explain.
    if let Some(path) = &arguments.out {
        prepare_folder(folder_of(path))?;
        let picture = blueprint(&scenario, setup.as_ref().ok())?;
        write_whole(path, |out| picture.write_png(out))?;
    }
    let setup = setup?;
    setup.notes().iter().for_each(|note| super::console::note(note));
    // Copies differ only by chance, so if one has room they all do.
    Population::draw(&scenario, &setup, 1, &progress)?;
    let map_buffers = MapBuffers::new(&scenario, &plan, &setup, &progress);
    check_map_fit(&map_buffers, LARGEST_BINDING, ANY_ADAPTER)?;
    let map_bytes = map_buffers.bytes();
    let gpu_bytes =
        plan.bytes() + map_bytes + (rules_bytes(&scenario).len() + size_of::<Config>() + size_of::<Clock>()) as u64;
    // The maps of the whole run follow the size of the ground, and not the number of agents.
    let map_bytes = map_bytes + 4 * plan.run_maps.words();
    let (bounds, area) = (scenario.world.bounds(), setup.ground.walkable_area());
    let actions: Vec<&str> = scenario.actions.iter().map(|action| action.name.as_str()).collect();
    let (objects, layers) = (object_names(&scenario.world), Vec::from_iter(layers::summaries(&scenario)));
    let sealed = Sealed::all(&scenario, setup.land());
    if arguments.json {
        let groups = scenario.groups.iter().map(|group| (group.name.clone(), json!({ "count": group.count })));
        let mut report = json!({
            "scenario": scenario.name,
            "agents": scenario.agents(),
            "copies": scenario.copies,
            "gpu_bytes": gpu_bytes,
            "map_bytes": map_bytes,
            "world": { "bounds": bounds, "walkable_area": area },
            "sealed": { "area": two_decimals(Sealed::total_area(&sealed)), "pieces": Vec::from_iter(sealed.iter().map(sealed_json)) },
            "groups": serde_json::Map::from_iter(groups),
            "places": Vec::from_iter(scenario.places.iter().map(|place| &place.name)),
            "objects": objects,
            "actions": actions,
            "layers": layers,
            "findings": super::foreseen::json(&scenario),
        });
        if let Some(stack) = scenario.world.stack() {
            report["world"]["heights"] = json!(stack.heights);
            report["floors"] = stack.floors.iter().map(|floor| floor.name.as_str()).collect();
            report["links"] = stack.links.iter().map(|link| link.name.as_str()).collect();
        }
        return Ok(format!("{report:#}"));
    }
    let size = scenario.world.plan_size();
    let density = f64::from(scenario.agents_per_copy()) / area;
    let groups = scenario.groups.iter().map(|group| format!("{} ({})", group.name, thousands(group.count.into())));
    let listed = |items: Vec<String>| if items.is_empty() { "none".to_owned() } else { items.join(", ") };
    let mut lines = vec![
        format!("{} is valid: {} agents for {} s", scenario.name, thousands(scenario.agents()), scenario.seconds),
        format!(
            "  world    {:.1} x {:.1} m, {} m2 walkable, {density:.2} agents/m2",
            size.x,
            size.y,
            thousands(area.round() as u64)
        ),
        format!("  places   {}", listed(scenario.places.iter().map(Place::describe).collect())),
        format!("  groups   {}", listed(groups.collect())),
        format!("  actions  {}", listed(actions.into_iter().map(String::from).collect())),
        format!("  events   {}", listed(scenario.events.iter().map(|event| event.name.clone()).collect())),
        format!("  memory   {} on the GPU, of which the map is {}", bytes(gpu_bytes), bytes(map_bytes)),
    ];
    if !layers.is_empty() {
        lines.insert(4, format!("  layers   {}", layers.join(&format!("\n{:11}", ""))));
    }
    if let Some(stack) = scenario.world.stack() {
        lines.insert(2, format!("  links    {}", listed(stack.links.iter().map(Link::describe).collect())));
        lines.insert(
            2,
            format!("  floors   {}", listed((0..stack.floors.len()).map(|it| stack.describe(it)).collect())),
        );
    }
    if !objects.is_empty() {
        lines.insert(2, format!("  objects  {}", listed(objects.into_iter().map(shorten).collect())));
    }
    if !sealed.is_empty() {
        lines.insert(2, format!("  sealed   off from the main floor: {}", Sealed::describe(&sealed, &scenario.world)));
    }
    lines.extend(super::foreseen::lines(&scenario));
    lines.extend(arguments.out.iter().map(|path| format!("\nWrote {}", path.display())));
    Ok(lines.join("\n"))
}

fn sealed_json(Sealed { area, point, floor }: &Sealed) -> Value {
    let mut piece = json!({ "area": two_decimals(*area), "at": point.truncate().to_array().map(two_decimals) });
    if let Some(floor) = floor {
        (piece["floor"], piece["z"]) = (json!(floor), json!(two_decimals(point.z)));
    }
    piece
}

fn two_decimals(value: f64) -> f64 {
    (100.0 * value).round() / 100.0
}
