//! The keys of the world, its places, its lines and its waypoints.

use super::{
    floors::{MAX_ELEVATION, MAX_FLOORS, UP_AXES},
    lines::MAX_LINES,
    links::{MAX_LINKS, SPEEDS},
    looks,
    places::{COSTS, DOOR_STATES, LONGEST_QUEUE, MAX_PLACES, MAX_SPOTS, OBSTACLE_STATES},
    plans, walls,
    waypoints::ENDS,
    world::GENERATORS,
};
use crate::{
    scenario::{
        language::spread::MAX_SHARED,
        source::keys::{
            Kind, at_least, changing_number, coordinates, list, name, named, number, one_or_more, point, table,
            tables_of, text, truth, tuple, whole, words,
        },
    },
    world::{
        MAX_SIDE,
        maze::MOST_ROOMS,
        stack::{LinkKind, MAX_STOPS},
    },
};

pub(crate) fn tables() -> Kind {
    table! {
           /// The level. It needs exactly one of `map`, `text`, `wkt`, `size` and `generate`, unless the scenario has
           /// `[floors]`, or `--map` gives the map. A side can be at most 10 km long.
           "world" => ground().and(world()).and(looks::world_keys()).and(plans::world_keys()),
           /// A floor of a level that has several. It needs exactly one of `map`, `text`, `wkt` and `size`. A place that
           /// names no floor is on the first.
           "floors" => tables_of(MAX_FLOORS, ground().and(table! {
               /// The floor's height, in metres. It is added to the heights of a mesh.
               "elevation" => number(-MAX_ELEVATION, MAX_ELEVATION).default(0),
           })),
           /// A way between floors, which is entered only over the lines at its ends. The ground between those lines is
           /// taken out of their floors.
           "links" => tables_of(MAX_LINKS, link()),
           /// A place is an area, or a set of points that are called spots. It has exactly one of `rect`, `circle`,
           /// `polygon`, `spots`, `scatter` and `waypoint`, unless the map has an object or a node of the same name, which then
           /// gives the shape. Only `spots` and `scatter` can go together. All places together can have 4,194,304 spots.
           "places" => tables_of(MAX_PLACES, place().and(surface())),
           /// A line on the ground counts the agents who cross it. The counts `NAME.forward` and `NAME.backward` are
           /// measures, and formulas can read them. Over a line that is drawn towards greater y, forward is towards
           /// greater x.
           "lines" => tables_of(MAX_LINES, table! {
               /// The point at which the line starts.
               "from" => point(),
               /// The point at which the line ends.
               "to" => point(),
           }.require(&["from", "to"]).and(surface())),
           /// A waypoint graph, which agents explore with `go = "waypoints"`. Without `file` or `table`, the waypoints are
           /// the crossings, corners and dead ends of the map's corridors. There may be 1,024, with 15 links each. They
           /// are also the spots of a place called `waypoints`.
           "waypoints" => table! {
               /// The path of a CSV table of waypoints, relative to the scenario's file. Its columns are `node`, `x`, `y`
               /// and `neighbours`. It may have a cell's `column` and `row` in place of `x` and `y`.
               "file" => text(),
               /// The same table as for `file`, written in the scenario itself. It is dropped when an option replaces
               /// `world.text`.
               "table" => text(),
               /// An agent has reached a waypoint when it is within this many metres of it. From 1 m up, those who use the spot
        /// spread over that circle.
               "radius" => number(0.3, 50).default(1),
    }.and(surface()),
       }
}

/// The keys that say which surface is meant, in a world with heights.
fn surface() -> Kind {
    table! {
        /// The floor that it is on. By default it is the first, but scattered spots are on all floors.
        "floor" => name(),
        /// Picks the surface that is nearest to this height, in metres. By default it is the lowest of a mesh's main
        /// piece of ground.
        "elevation" => number(-MAX_ELEVATION, MAX_ELEVATION),
    }
}

fn link() -> Kind {
    let end = table! {
        /// The line across the link's end, at least 0.6 m long. For a lift it is the door.
        "line" => tuple("[[x0, y0], [x1, y1]]", 2, point()),
    };
    table! {
        /// What it is. An escalator and a jump lead only from the first end to the second.
        "kind" => words(LinkKind::NAMES),
        /// Its ends: two, or for a lift one for each of up to 32 stops. With several floors, each end needs a `floor`.
        "ends" => list(end.require(&["line"]).and(surface())).with("minItems", 2).with("maxItems", MAX_STOPS),
        /// The speed of an escalator or a lift, in metres a second along its slope. By default those are 0.65 and 1.5.
        /// On stairs or a ramp, everyone walks at this speed, and not at the one that the slope would give them.
        "speed" => number(SPEEDS.start(), SPEEDS.end()),
        /// How many times its real duration the link counts as, when agents choose a route. By default it is 1, but 0.7
        /// for an escalator.
        "cost" => number(COSTS.start(), COSTS.end()),
        /// How many agents a lift holds. The rest wait in a queue.
        "capacity" => whole(1, 200).default(12),
    }
    .require(&["kind", "ends"])
}

/// The keys that `[world]` and each floor have.
fn ground() -> Kind {
    table! {
        /// The path of a map file, relative to the scenario's file. It can be plain text, Moving AI, Tiled, LDtk, PNG, WKT,
        /// DXF, GeoJSON or OpenStreetMap XML, or a mesh whose name ends in `.glb`, `.gltf` or `.obj`.
        "map" => text(),
        /// A map written in the scenario itself, as rows of equal length with `.` for floor and `#` for wall.
        "text" => text(),
        /// A floor plan written in the scenario itself, as WKT polygons in metres. Their holes are walls.
        "wkt" => text(),
        /// The size of an empty floor, in metres. Each side is from 0.5 to 10,000.
        "size" => tuple("[width, height]", 2, number(0.5, MAX_SIDE)),

        /// The side of one character, tile or pixel of the map, in metres. Only a pixel can be smaller than 0.1. By
        /// default it is 1, but 2 for a generated town and 4 for a maze. Other maps ignore it.
        "cell" => number(0.001, 100),
        /// An offset that is added to the map's own coordinates.
        "origin" => point().default([0, 0]),
        /// The axis of a mesh that points up. With `"y"`, the scenario's x, y and z are the mesh's X, Z and Y.
        "up" => words(UP_AXES).default("y"),
        /// The metres in one unit of a mesh, a DXF or a GeoJSON map, such as 0.01 for centimetres. It overrides the units
        /// that a DXF names.
        "scale" => number(1e-6, 1e4).default(1),
        /// The nodes and materials of a mesh that are neither ground nor wall, such as doors and water. A name that ends
        /// in `*` stands for all that start so.
        "leave_out" => one_or_more(name()),
        /// The headroom that an agent needs on a mesh, in metres.
        "height" => number(0.5, 10).default(1.8),
        /// The highest step that an agent takes on a mesh, in metres. It can be at most half of `height`.
        "step" => number(0, 5).default(0.4),
        /// The steepest slope that an agent walks on a mesh, in degrees.
        "slope" => number(0, 75).default(45),
        /// Whether a mesh is a navmesh, which already keeps a body's radius from the walls. By default, one with no
        /// walls is taken to be. Setting it to true also lifts the limit of `slope`.
        "navmesh" => truth(),
        /// A point on the piece of a mesh where agents start and spots are scattered. By default that is the largest
        /// piece of connected ground that is not a roof.
        "main_ground" => coordinates("[x, y, z]", 3),
    }
    .and(walls::keys())
    .and(plans::keys())
}

fn world() -> Kind {
    table! {
        /// Generates the map. `"town"` has streets and blocks, with two cells for each agent. `"maze"` has corridors
        /// one cell wide, with a few loops.
        "generate" => words(GENERATORS),
        /// How many corridors a generated maze has side by side. By default it is 9 to 16, depending on the number of
        /// agents.
        "rooms" => whole(2, MOST_ROOMS),
        /// Whether `--agents` stretches the floor and its places, so that the crowd's density stays the same. It is
        /// only for `size` and `text`.
        "grows" => truth().default(false),
        /// Whether a program can add obstacles during the run, and remove them again. There may be 4,096 at once.
        "editable" => truth().default(false),
        /// Global variables, of which each copy has its own. Any number of agents can `add` to one, and see the result
        /// from the next tick on, but only an event with `on = "world"` can `set` it.
        "variables" => named! { MAX_SHARED,
            /// The variable's value at the start. Formulas read it as `world.NAME`. It is kept to a millionth, within
            /// ±8e12.
            NAME => changing_number()
        },
    }
}

fn place() -> Kind {
    table! {
        /// Makes the place a rectangle, with x0 < x1 and y0 < y1.
        "rect" => coordinates("[x0, y0, x1, y1]", 4),
        /// Makes the place a circle. The radius is from 0.01 to 100,000.
        "circle" => coordinates("[x, y, radius]", 3),
        /// Makes the place a polygon, with up to 1,024 corners.
        "polygon" => list(point()).with("minItems", 1),
        /// Makes the place a set of spots at these points. The list can be empty only if the place has `spare`.
        /// In a world with heights, a point can be `[x, y, z]`, which picks the nearest surface.
        "spots" => list(point().with("maxItems", 3)),
        /// Makes the place this many spots, put at random in the map's largest connected area. `--agents` scales the
        /// number. If the place also lists `spots`, those are its first, and only the rest are put at random.
        "scatter" => whole(1, MAX_SPOTS),
        /// Makes the place a spot at each of these waypoints, which are given by number or as `"first"` or `"last"`.
        "waypoint" => one_or_more(at_least(0).or(words(ENDS))),
        /// Whether an agent leaves the world when it reaches this place as its destination.
        "exit" => truth().default(false),
        /// Multiplies the speed of agents inside an area, as on stairs or in mud. Where areas overlap, the last in the
        /// file counts. Routes heed it, so agents go round a slow area if that is quicker.
        "speed" => number(0.05, 4).default(1),
        /// How many metres of plain floor a metre in an area counts as, when agents choose a route. It does not slow
        /// them. Where areas overlap, the last in the file that has a cost counts. By default it is 1.
        "cost" => number(COSTS.start(), COSTS.end()),
        /// The direction in which an area can be crossed, such as `[1, 0]` for towards greater x. Nobody can step
        /// against it, or be pushed against it.
        "one_way" => point(),
        /// Makes an area an obstacle that starts in this state. While it is present it is a wall. Events `build` and
        /// `clear` it, and formulas read `NAME.built`.
        "obstacle" => words(OBSTACLE_STATES),
        /// Lets events `build` and `clear` the place's spots, and says whether they are there at the start. Formulas
        /// read `NAME.built`.
        "built" => truth(),
        /// How many more spots a program can add to the place during the run. A place that has it needs no shape.
        "spare" => whole(0, MAX_SPOTS).default(0),
        /// Makes an area a door that starts in this state. A shut door stops agents and their contact with each other,
        /// but not sight. Events `open` and `shut` it, and formulas read `NAME.open`. There may be 32 doors.
        "door" => words(DOOR_STATES),
        /// Scatters the spots around those of an earlier place, as `homes = { scatter = 40, near = "villages" }` does.
        /// If several places are named in this way, every point of the map belongs to the nearest of their spots, and
        /// these spots fall only on points that belong to the named place. It is only for `scatter`.
        "near" => name(),
        /// Puts the scattered spots at the map's points of this name, as `among = "homes"` does at the doors of a map from
        /// OpenStreetMap. Spots beyond one for each point stand around those points. On a map that has none, the spots
        /// fall anywhere. It is only for `scatter`.
        "among" => name(),
        /// An agent has reached a spot when it is within this many metres of it.
        "radius" => number(0.3, 50).default(0.5),
        /// Variables of which each spot of each copy has its own, such as a stall's stock. All places together can use
        /// 32 names.
        "variables" => named! { MAX_SHARED,
            /// The variable's value at the start. Formulas read it as `spot.NAME`. It cannot be called `queue` or
            /// `users`. A list has a value for each spot.
            NAME => super::spot_values::keys()
        },
        /// How many agents can use one spot at once. An agent that finds the spot full gives up. Formulas read
        /// `spot.users`. An exit cannot have it. By default there is no limit.
        "capacity" => whole(1, 1000),
        /// Takes the place of `capacity`, but agents that find the spot full wait in a queue. Formulas read
        /// `spot.users`, `spot.queue` and `waited`.
        "servers" => whole(1, 1000),
        /// How many agents can wait at one spot. It is only for `servers` or a `ride`. The default is raised to
        /// hold four batches, and to fill a `queue_line`.
        "queue" => whole(0, LONGEST_QUEUE).default(30),
    }
    .and(super::service::keys())
    .and(looks::place_keys())
}
