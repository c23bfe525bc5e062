// The way to a point that is in the walker's own region, but behind a wall. No flow field leads there.
//
// A lattice of 8 x 8 nodes covers the region's tile. A breadth-first search spreads over it from the point, and the
// walker heads for the first node that it can walk straight to. That node stays in its view as it goes, so it never turns
// back. A tile of more than 8 x 8 cells has a node for every second or fourth cell, and a narrow way can then be missed.
// Imports: lib/records, spatial/flow_fields, spatial/lines, spatial/map, spatial/sheets

/// A set of nodes: a bit for each, row by row.
alias Nodes = vec2u;

struct Lattice {
    /// The cell of node 0, and the cells from one node to the next.
    first: vec2i,
    pitch: i32,
    /// The nodes that are joined to the next one along x, and along y.
    along_x: Nodes,
    along_y: Nodes,
    /// The nodes that are within a pitch of the goal.
    near_goal: Nodes,
}

fn only_node(node: u32) -> Nodes {
    return select(Nodes(), Nodes(1u << (node % 32u)), vec2u(node / 32u) == vec2u(0u, 1u));
}

fn first_node(nodes: Nodes) -> u32 {
    return select(countTrailingZeros(nodes.x), 32u + countTrailingZeros(nodes.y), nodes.x == 0u);
}

fn cell_of_node(lattice: Lattice, node: u32) -> vec2i {
    return lattice.first + lattice.pitch * vec2i(vec2u(node % 8u, node / 8u));
}

fn point_of_node(lattice: Lattice, node: u32) -> vec2f {
    return (vec2f(cell_of_node(lattice, node)) + 0.5) * config.cell;
}

fn is_in_region(cell: vec2i, region: u32) -> bool {
    return all(cell < config.map_cells) && region_at(cell) == region;
}

fn lattice_over(region: u32, goal: vec2i) -> Lattice {
    var lattice = Lattice();
    lattice.pitch = (1i << config.tile_shift) / 8;
    lattice.first = (tile_of(goal) << vec2u(config.tile_shift)) + lattice.pitch / 2;
    for (var node = 0u; node < 64u; node++) {
        let cell = cell_of_node(lattice, node);
        if !is_in_region(cell, region) {
            continue;
        }
        // A region ends with its tile, so no node is joined to one past the lattice's edge.
        var is_joined = vec2(true);
        for (var n = 1; n <= lattice.pitch; n++) {
            is_joined &= vec2(is_in_region(cell + vec2i(n, 0), region), is_in_region(cell + vec2i(0, n), region));
        }
        lattice.along_x |= select(Nodes(), only_node(node), is_joined.x);
        lattice.along_y |= select(Nodes(), only_node(node), is_joined.y);
        lattice.near_goal |= select(Nodes(), only_node(node), all(abs(cell - goal) < vec2i(lattice.pitch)));
    }
    return lattice;
}

fn neighbours_of_nodes(lattice: Lattice, nodes: Nodes) -> Nodes {
    let sideways = ((nodes & lattice.along_x) << vec2u(1u)) | ((nodes >> vec2u(1u)) & lattice.along_x);
    let down = nodes & lattice.along_y;
    let up = Nodes((nodes.x >> 8u) | (nodes.y << 24u), nodes.y >> 8u) & lattice.along_y;
    return sideways | up | Nodes(down.x << 8u, (down.y << 8u) | (down.x >> 24u));
}

/// Those of these nodes that can be walked to in a straight line.
fn nodes_in_reach(lattice: Lattice, nodes: Nodes, start: vec2f) -> Nodes {
    var found = Nodes();
    for (var left = nodes; any(left != Nodes()); left &= ~only_node(first_node(left))) {
        let node = first_node(left);
        found |= select(Nodes(), only_node(node), can_walk_straight(start, point_of_node(lattice, node)));
    }
    return found;
}

/// The point to walk straight to next. It is `goal` itself if nothing is in the way, or if no way is found.
fn way_round(position: vec2f, goal: vec2f, region: u32) -> vec2f {
    let start = footing(position);
    let end = settled(footing(goal));
    if can_walk_straight(start, end) {
        return goal;
    }
    let lattice = lattice_over(region, map_cell(end));
    var wave = nodes_in_reach(lattice, lattice.near_goal, end);
    var reached = wave;
    while any(wave != Nodes()) {
        let found = nodes_in_reach(lattice, wave, start);
        if any(found != Nodes()) {
            // A walker that is at a node and cannot walk to the next is on one-way ground, which the search ignores.
            let is_at_it = all(cell_of_node(lattice, first_node(found)) == map_cell(start));
            return select(point_of_node(lattice, first_node(found)), goal, is_at_it);
        }
        wave = neighbours_of_nodes(lattice, wave) & ~reached;
        reached |= wave;
    }
    return goal;
}
