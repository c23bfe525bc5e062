//! Colour scales and their legends. Each can be read with any of the three kinds of dichromacy. The shaders look them
//! up in textures that are filled from here.

use glam::{Vec2, Vec3, vec2};

use super::{HeatLayer, run_map::Totalled};
use crate::{
    columns::{EMOTIONS, MOOD, sign_of},
    layout::constants::DENSEST,
    scenario::Scenario,
};

/// In sRGB.
pub(crate) type Colour = [u8; 3];

pub(crate) fn mix(a: Colour, b: Colour, share: f32) -> Colour {
    let real = |colour: Colour| Vec3::from(colour.map(f32::from));
    real(a).lerp(real(b), share.clamp(0.0, 1.0)).to_array().map(|channel| channel.round() as u8)
}

const NEUTRAL: Colour = [158, 158, 164];

/// The quadrant of the mood plane gives the hue, and the distance from its centre the strength. Without
/// red and green, lightness still shows pleasantness, and blue against yellow shows energy.
pub(crate) fn mood_colour(mood: Vec2) -> Colour {
    let (tense, excited, gloomy, content) = ([235, 56, 40], [255, 200, 48], [72, 84, 240], [96, 240, 226]);
    let toward = (mood.normalize_or_zero() / 1.2 + 0.5).clamp(Vec2::ZERO, Vec2::ONE).map(|t| t * t * (3.0 - 2.0 * t));
    let hue = mix(mix(gloomy, content, toward.x), mix(tense, excited, toward.x), toward.y);
    mix(hue, NEUTRAL, (1.0 - mood.length() / 0.8).max(0.0).powi(2))
}

/// The corners of the mood plane, and what to call them.
pub(crate) const QUADRANTS: [(&str, Vec2); 4] = [
    ("tense", vec2(-1.0, 1.0)),
    ("excited", vec2(1.0, 1.0)),
    ("gloomy", vec2(-1.0, -1.0)),
    ("content", vec2(1.0, -1.0)),
];

/// For the nth group or action: Okabe and Ito's seven colours, and then paler and darker rounds of them.
pub(crate) fn swatch(n: usize) -> Colour {
    const COLOURS: [Colour; 8] = [
        [230, 159, 0],
        [86, 180, 233],
        [0, 158, 115],
        [240, 228, 66],
        [204, 121, 167],
        [213, 94, 0],
        [0, 114, 178],
        [238, 238, 238],
    ];
    let colour = COLOURS[n % COLOURS.len()];
    match n / COLOURS.len() % 3 {
        0 => colour,
        1 => mix(colour, [30; 3], 0.4),
        _ => mix(colour, [200; 3], 0.55),
    }
}

/// In the order of the emotions. The first of a pair is the lighter.
pub(crate) const EMOTION_COLOURS: [Colour; 10] = [
    [255, 214, 40],
    [56, 96, 194],
    [130, 240, 170],
    [182, 96, 255],
    [186, 225, 249],
    [70, 146, 119],
    [255, 144, 44],
    [238, 48, 24],
    [249, 156, 193],
    [110, 70, 30],
];

/// From the grey of no emotion to the nth's own colour. Even a faint one has some of its hue.
fn emotion_colour(n: usize, strength: f32) -> Colour {
    const UNMOVED: Colour = [104, 106, 116];
    mix(UNMOVED, EMOTION_COLOURS[n.min(EMOTIONS.len() - 1)], 1.0 - (1.0 - strength).powi(2))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ramp {
    /// Viridis.
    Rising,
    /// Inferno.
    Hot,
    /// Blue through grey to orange.
    Diverging,
    Emotion(usize),
}

impl Ramp {
    /// The darkest ends are left out, as they would not show on the ground.
    pub fn colour(self, at: f32) -> Colour {
        let along = |gradient: colorous::Gradient, from: f32| {
            gradient.eval_continuous((from + (1.0 - from) * at).into()).as_array()
        };
        match self {
            Self::Rising => along(colorous::VIRIDIS, 0.12),
            Self::Hot => along(colorous::INFERNO, 0.2),
            Self::Emotion(n) => emotion_colour(n, at),
            Self::Diverging if at < 0.5 => mix([40, 110, 255], NEUTRAL, 2.0 * at),
            Self::Diverging => mix([255, 170, 10], NEUTRAL, 2.0 - 2.0 * at),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scale {
    MoodPlane,
    /// A ramp, with the labels of its low end, its middle and its high end.
    Ramp(Ramp, [String; 3]),
    Swatches(Vec<String>),
    /// Swatches along the first axis, and their strength along the second.
    Emotions,
}

impl Scale {
    /// The texels along a scale's first axis. The nth swatch is at texel n.
    pub(super) const STEPS: u32 = 256;

    /// Both axes run from 0 to 1.
    pub fn colour(&self, at: Vec2) -> Colour {
        let step = (at.x * (Self::STEPS - 1) as f32).round() as usize;
        match self {
            Self::MoodPlane => mood_colour(2.0 * at - 1.0),
            Self::Ramp(ramp, _) => ramp.colour(at.x),
            Self::Swatches(_) => swatch(step),
            Self::Emotions => emotion_colour(step, at.y),
        }
    }

    /// The names and colours of a categorical scale. Empty for a continuous one.
    pub fn key(&self) -> Vec<(&str, Colour)> {
        match self {
            Self::Swatches(names) => names.iter().enumerate().map(|(n, name)| (name.as_str(), swatch(n))).collect(),
            Self::Emotions => EMOTIONS.into_iter().zip(EMOTION_COLOURS).collect(),
            _ => Vec::new(),
        }
    }
}

/// What the colours of a layer mean.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Legend {
    pub title: String,
    pub scale: Scale,
    /// The values at the ends of the scale.
    pub(super) range: [f32; 2],
    /// Only for a map of the whole run.
    pub(super) totalled: Option<Totalled>,
}

impl Legend {
    /// `extremes` are the least and the greatest value of a typed formula.
    pub(super) fn new(layer: &HeatLayer, scenario: &Scenario, extremes: Option<[f32; 2]>) -> Self {
        let ramp =
            |ramp, [low, high]: [f32; 2]| (Scale::Ramp(ramp, [low, low.midpoint(high), high].map(label)), [low, high]);
        let swatches = |names| (Scale::Swatches(names), [0.0, (Scale::STEPS - 1) as f32]);
        let (scale, range) = match layer {
            HeatLayer::Mood => (Scale::MoodPlane, [-1.0, 1.0]),
            HeatLayer::Column(name) if MOOD.contains(name) => ramp(Ramp::Diverging, [-1.0, 1.0]),
            HeatLayer::Column(_) => ramp(Ramp::Rising, [0.0, 1.0]),
            &HeatLayer::Emotion(n) => {
                (Scale::Ramp(Ramp::Emotion(n), ["0", "0.5", "1 or more"].map(String::from)), [0.0, sign_of(n)])
            }
            HeatLayer::Strongest => (Scale::Emotions, [0.0, 1.0]),
            HeatLayer::Density => {
                (Scale::Ramp(Ramp::Hot, ["0".into(), label(DENSEST / 4.0), format!("{DENSEST} /m²")]), [0.0, 1.0])
            }
            HeatLayer::Stuck => (Scale::Ramp(Ramp::Hot, ["few", "half", "all"].map(String::from)), [0.0, 1.0]),
            HeatLayer::Group => swatches(scenario.groups.iter().map(|group| group.name.clone()).collect()),
            HeatLayer::Action => swatches(scenario.actions.iter().map(|action| action.name.clone()).collect()),
            HeatLayer::OfRun(_) => unreachable!("its legend is made with its texels"),
            HeatLayer::Typed(_) => match round_range(extremes.unwrap_or([0.0, 1.0])) {
                [low, high] if low == -high => ramp(Ramp::Diverging, [low, high]),
                range => ramp(Ramp::Rising, range),
            },
        };
        let mut title = if *layer == HeatLayer::Strongest { "strongest emotion" } else { layer.name() }.to_owned();
        if !matches!(layer, HeatLayer::Typed(_)) {
            title[..1].make_ascii_uppercase();
        }
        Self { title, scale, range, totalled: None }
    }
}

fn label(value: f32) -> String {
    // Seven significant figures hide the rounding error of `round_range`.
    let value: f32 = format!("{value:.6e}").parse().unwrap_or(value);
    if value == 0.0 || (1e-3..1e8).contains(&value.abs()) { (value + 0.0).to_string() } else { format!("{value:e}") }
}

/// The greatest of 1, 2, 5, 10, 20, ... and 0.5, 0.2, ... that is at most this.
pub(crate) fn round_below(value: f32) -> f32 {
    let power = 10f64.powf(f64::from(value).log10().floor());
    [5.0, 2.0].map(|step| (step * power) as f32).into_iter().find(|&round| round <= value).unwrap_or(power as f32)
}

/// Widens a range to round numbers, so that a legend holds still while the values creep.
fn round_range([low, high]: [f32; 2]) -> [f32; 2] {
    if high - low <= 2.0 * f32::EPSILON * high.abs().max(1e-20) {
        return if low == 0.0 { [0.0, 1.0] } else { [low.min(0.0), high.max(0.0)] };
    }
    let step = round_below((high - low) / 2.0);
    let [low, high, step] = [low, high, step].map(f64::from);
    let ends = [(low / step + 1e-4).floor(), (high / step - 1e-4).ceil()];
    ends.map(|steps| (steps * step) as f32)
}

#[cfg(test)]
mod tests {
    use glam::Mat3;

    use super::*;

    /// The least distance in CIELAB between any two, as seen with each kind of dichromacy. The matrices are
    /// those of Machado, Oliveira and Fernandes (2009), by rows.
    fn least_difference(colours: &[Colour]) -> f32 {
        let visions = [
            [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052],
            [0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969],
            [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304],
        ];
        let to_xyz = [0.434, 0.376, 0.190, 0.213, 0.715, 0.072, 0.018, 0.109, 0.873];
        let apply = |rows: &[f32; 9], colour: Vec3| {
            (Mat3::from_cols_array(rows).transpose() * colour).clamp(Vec3::ZERO, Vec3::ONE)
        };
        let lab = |vision, colour: Colour| {
            let linear = Vec3::from(colour.map(|channel| (f32::from(channel) / 255.0).powf(2.2)));
            let [x, y, z] = apply(&to_xyz, apply(vision, linear)).map(f32::cbrt).to_array();
            Vec3::new(116.0 * y, 500.0 * (x - y), 200.0 * (y - z))
        };
        let pairs = || (0..colours.len()).flat_map(|a| (0..a).map(move |b| (colours[a], colours[b])));
        let differences =
            visions.iter().flat_map(|vision| pairs().map(move |(a, b)| lab(vision, a).distance(lab(vision, b))));
        differences.fold(f32::INFINITY, f32::min)
    }

    #[test]
    fn scales_can_be_read_with_any_dichromacy() {
        /// A plainly visible difference: about four times the just noticeable one.
        const PLAIN: f32 = 10.0;
        let moods = QUADRANTS.map(|(_, corner)| mood_colour(0.6 * corner)).into_iter().chain([mood_colour(Vec2::ZERO)]);
        let ramps = [Ramp::Rising, Ramp::Hot, Ramp::Diverging]
            .map(|ramp| [0.0, 0.33, 0.67, 1.0].map(|at| ramp.colour(at)).to_vec());
        for colours in
            [moods.collect(), (0..8).map(swatch).collect(), EMOTION_COLOURS.to_vec()].into_iter().chain(ramps)
        {
            assert!(least_difference(&colours) > PLAIN, "{colours:?}: {}", least_difference(&colours));
        }
    }

    #[test]
    fn a_range_is_widened_to_round_numbers_and_is_never_empty() {
        let cases = [
            ([0.03, 0.97], ["0", "1"]),
            ([-3.2, 47.0], ["-20", "60"]),
            ([5.0, 5.0], ["0", "5"]),
            ([0.0, 0.0], ["0", "1"]),
            ([-1e15, 1e15], ["-1e15", "1e15"]),
        ];
        for (range, wanted) in cases {
            assert_eq!(round_range(range).map(label), wanted);
        }
    }
}
