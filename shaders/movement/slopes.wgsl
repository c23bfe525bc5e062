// How slopes, stairs and escalators change a walker's speed. docs/models.md has the rule.
// Imports: spatial/map, spatial/sheets

/// In metres a second: the speed to which a strip's own speed is compared.
const USUAL_SPEED = 1.34;

/// The share of its speed at which an agent walks in a direction. A metre of rise takes as long as 2.3 m on the level,
/// and a metre of descent as 1.55 m. On slopes under two in five, that effort fades away.
fn slope_pace(slope: vec2f, direction: vec2f) -> f32 {
    let rise = dot(slope, direction);
    return 1.0 / (1.0 + abs(rise) * select(1.55, 2.3, rise > 0.0) * min(length(slope) / 0.4, 1.0));
}

struct Going {
    free_speed: f32,
    /// The share of the usual speed. Time gaps are divided by its square root.
    pace: f32,
    /// The direction of an escalator, or zero.
    belt: vec2f,
}

fn going_at(position: vec2f, direction: vec2f, free_speed: f32) -> Going {
    let tread = tread_of(map_cell(position));
    let speed = bitcast<f32>(sheet_word(tread.owner, SHEET_SPEED));
    if speed > 0.0 {
        return Going(speed, min(speed / USUAL_SPEED, 1.0), bitcast<vec2f>(sheet_four(tread.owner, SHEET_BELT).xy));
    }
    let pace = slope_pace(tread.slope, direction);
    return Going(free_speed * pace, pace, vec2f());
}
