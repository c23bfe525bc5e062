// What is being looked at, and the colours of moods. Colours are sRGB, as the target stores them.

struct View {
    /// The point of the world at the pane's top left corner.
    corner: vec2f,
    /// The pane within the target, in pixels.
    pane_origin: vec2f,
    pane_size: vec2f,
    heat_cells: vec2u,
    /// The sides of a pixel and of a cell of the heatmap, in metres.
    pixel: f32,
    heat_cell: f32,
    copy: u32,
    shows_heat: u32,
    places: u32,
    spare: u32,
}

/// What is drawn of one agent.
struct Figure {
    /// In pixels from the pane's corner.
    centre: vec2f,
    /// Pleasantness and energy, and the direction of its gaze: two snorm16 each.
    mood: u32,
    gaze: u32,
    /// Happy, calm, sad and surprised: four unorm8.
    face: u32,
    /// 0 if it is not in the pane.
    shown: u32,
}

@group(0) @binding(24) var<uniform> view: View;

const NEUTRAL_COLOUR = vec3f(0.66, 0.66, 0.68);
const EXCITED_COLOUR = vec3f(1.0, 0.80, 0.16);
const CONTENT_COLOUR = vec3f(0.16, 0.86, 0.68);
const GLOOMY_COLOUR = vec3f(0.30, 0.42, 1.0);
const TENSE_COLOUR = vec3f(1.0, 0.18, 0.36);

/// The quadrant of the mood plane gives the hue, and the distance from its centre the strength.
fn mood_colour(mood: vec2f) -> vec3f {
    let toward = smoothstep(vec2f(-0.6), vec2f(0.6), unit(mood));
    let hue = mix(mix(GLOOMY_COLOUR, CONTENT_COLOUR, toward.x), mix(TENSE_COLOUR, EXCITED_COLOUR, toward.x), toward.y);
    let faint = 1.0 - saturate(length(mood) / 0.8);
    return mix(hue, NEUTRAL_COLOUR, faint * faint);
}
