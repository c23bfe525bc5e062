// The shapes of places: rectangles, circles and polygons. A rectangle is x0, y0, x1, y1.
// In a world with heights the shapes are in the plan, and each has a storey, which is the ground that it lies on.
// Imports: lib/common, lib/records, spatial/map, spatial/sheets

/// A place's bounding box; all zero for a place of spots.
fn place_rect(place: u32) -> vec4f {
    return bitcast<vec4f>(map_four(place_at(place) + PLACE_RECT));
}

fn storey_of(place: u32) -> vec4u {
    return map_four(place_at(place) + PLACE_STOREY);
}

fn is_on_storey(place: u32, position: vec2f) -> bool {
    return !HAS_FLOORS || is_on(storey_of(place), position);
}

/// A position on the map.
fn centre_of(place: u32) -> vec2f {
    let rect = place_rect(place);
    let centre = 0.5 * (rect.xy + rect.zw);
    if HAS_FLOORS {
        let sheet = storey_of(place).x;
        return kept_on_sheet(bitcast<vec2f>(sheet_four(sheet, SHEET_RECT).xy) + config.cell, centre + shift_of(sheet));
    }
    return centre;
}

fn holds(rect: vec4f, point: vec2f) -> bool {
    return overlaps(rect, point.xyxy);
}

fn overlaps(a: vec4f, b: vec4f) -> bool {
    return all(a.xy <= b.zw) && all(b.xy <= a.zw);
}

fn nearest_in_rect(rect: vec4f, point: vec2f, inset: f32) -> vec2f {
    let middle = 0.5 * (rect.xy + rect.zw);
    return min(max(point, min(rect.xy + inset, middle)), max(rect.zw - inset, middle));
}

fn nearest_in_polygon(edges_at: u32, edges: u32, point: vec2f) -> vec2f {
    var nearest = point;
    var least = LARGEST;
    var inside = false;
    for (var n = 0u; n < edges; n++) {
        let edge = bitcast<vec4f>(map_four(edges_at + 4u * n));
        let along = edge.zw - edge.xy;
        let offset = point - edge.xy;
        let away = offset - along * saturate(dot(offset, along) / max(dot(along, along), 1e-12));
        nearest = select(nearest, point - away, dot(away, away) < least);
        least = min(least, dot(away, away));
        // A ray from a point inside meets an odd number of edges.
        let spans = (edge.y <= point.y) != (edge.w <= point.y);
        inside = inside != (spans & (dot(left(along), offset) * along.y > 0.0));
    }
    return select(nearest, point, inside);
}

/// The point of an area that is nearest to `point`, and for a rectangle at least `inset` inside if it can be.
fn nearest_in_shape(place: u32, point: vec2f, inset: f32) -> vec2f {
    var shape = vec4u();
    if HAS_SHAPES {
        shape = map_four(place_at(place) + PLACE_SHAPE);
    }
    if shape.y == 0u {
        return nearest_in_rect(place_rect(place), point, inset);
    }
    if shape.y > 1u {
        return nearest_in_polygon(shape.x, shape.y, point);
    }
    let offset = point - bitcast<vec2f>(map_four(shape.x).xy);
    return point - unit(offset) * max(0.0, length(offset) - bitcast<f32>(shape.z));
}

/// Like `nearest_in_shape`, for a position on the map. The result is on that position's sheet.
fn nearest_in_area(place: u32, position: vec2f, inset: f32) -> vec2f {
    if !HAS_FLOORS {
        return nearest_in_shape(place, position, inset);
    }
    let point = in_plan(position);
    return position + (nearest_in_shape(place, point, inset) - point);
}

/// In a straight line. It is 0 only inside the area.
fn distance_to_area(place: u32, position: vec2f) -> f32 {
    let across = distance(position, nearest_in_area(place, position, 0.0));
    if is_on_storey(place, position) {
        return across;
    }
    let heights = bitcast<vec2f>(storey_of(place).zw);
    return length(vec2f(across, max(abs(height_at(position) - 0.5 * (heights.x + heights.y)), RADIUS)));
}

fn is_in_area(place: u32, position: vec2f) -> bool {
    let point = in_plan(position);
    return holds(place_rect(place), point) && all(nearest_in_shape(place, point, 0.0) == point) && is_on_storey(place, position);
}

/// The multiplier on walking speed at a point. Where places overlap, the last one in the scenario file wins.
fn pace_at(position: vec2f) -> f32 {
    var pace = 1.0;
    for (var n = 0u; HAS_ZONES && n < config.zones.y; n++) {
        let place = listed_place(config.zones, n);
        if is_in_area(place, position) {
            pace = bitcast<f32>(place_word(place, PLACE_PACE));
        }
    }
    return pace;
}
