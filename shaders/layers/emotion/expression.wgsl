// How an agent looks: its face (BASIC, eq. 6.1), its posture (eq. 6.2) and its gesture (Table 6.1). These depend only
// on the mind, so they are computed only for agents that are drawn or queried. The shapes are model-labelled.
// Imports: generated/mind, generated/rules, layers/emotion/state, layers/episodes/episodes, lib/common, lib/records

/// From -1 to 1, with 0 for neutral. The paper's eleven factors, and a flush:
///   eyes open, brows raised, inner brows raised, flush;
///   left of the mouth: wide, smiling, open; and pupils right;
///   right of the mouth: the same; and pupils down.
alias Face = mat3x4f;
/// Column 0: the far hand (out, up) and the near hand (out, up).
/// Column 1: head across, head down, chest out, feet apart.
alias Pose = mat2x4f;

struct Look {
    face: Face,
    pose: Pose,
}

const JOY = Look(Face(0.15, 0.6, 0.0, 0.5, 1.0, 1.0, 0.8, 0.0, 1.0, 1.0, 0.8, 0.0), Pose(0.7, 0.85, 0.7, 0.85, 0.0, -0.4, 0.3, 0.6));
const DISTRESS = Look(Face(-0.45, 0.0, 1.0, 0.0, 0.6, -1.0, 0.5, 0.0, 0.6, -1.0, 0.5, 0.3), Pose(0.1, 0.65, 0.1, 0.65, 0.0, 0.7, -0.5, -0.5));
const HOPE = Look(Face(0.6, 0.8, 0.4, 0.1, -0.1, 0.5, 0.0, 0.6, -0.1, 0.5, 0.0, -1.0), Pose(-0.65, 0.1, -0.65, 0.1, 0.3, -0.5, 0.0, -0.6));
const FEAR = Look(Face(1.0, 1.0, 0.8, -1.0, 0.6, -0.5, 0.9, 0.0, 0.6, -0.5, 0.9, 0.0), Pose(-0.1, 0.25, 0.65, 0.55, -0.9, 0.4, -0.7, -0.8));
const RELIEF = Look(Face(-1.0, 0.5, 0.45, 0.0, -0.4, 0.3, 0.5, 0.0, -0.4, 0.3, 0.5, 0.0), Pose(0.0, -0.15, -0.05, 1.0, -0.3, 0.0, 0.0, 0.2));
const DISAPPOINTMENT = Look(Face(-0.6, -0.3, 0.5, 0.0, -0.1, -0.6, 0.0, 0.0, -0.1, -0.6, 0.0, 1.0), Pose(-0.1, -0.3, -0.1, -0.3, 0.4, 1.0, -0.6, -0.2));
const PRIDE = Look(Face(-0.7, 0.8, -0.25, 0.0, 0.0, 0.1, 0.0, 0.0, 0.9, 1.0, 0.0, 0.0), Pose(0.15, -0.08, 0.15, -0.08, 0.0, -1.0, 1.0, 0.8));
const ANGER = Look(Face(0.35, -0.7, -1.0, 0.0, 0.8, -0.6, 0.6, 0.0, 0.8, -0.6, 0.6, 0.0), Pose(0.55, -0.05, 0.7, 0.6, 0.3, 0.4, 0.7, 1.0));
const LOVE = Look(Face(-0.1, 0.45, 0.55, 1.0, 0.45, 0.9, 0.0, 0.0, 0.45, 0.9, 0.0, 0.0), Pose(0.8, 0.2, 0.8, 0.2, 0.8, 0.1, 0.2, -0.4));
const HATE = Look(Face(-0.65, -0.9, -0.7, 0.0, 0.4, -0.9, 0.3, 1.0, -0.3, -0.2, 0.0, 0.0), Pose(-1.0, 0.02, -1.0, -0.06, -0.7, 0.2, 0.3, 0.3));

// Paige's four expressions (Paige 2020, 6.3), which show the mood.
const HAPPY = Look(Face(0.0, 0.2, -0.13, 0.5, 1.0, 1.0, 0.09, 0.0, 1.0, 1.0, 0.09, 0.0), Pose(0.04, 0.05, 0.04, 0.05, 0.0, 0.0, 0.0, 0.0));
const CALM = Look(Face(-1.0, -0.64, 0.0, 0.0, -0.2, 0.0, 0.0, 0.0, -0.2, 0.0, 0.0, 0.0), Pose(-0.1, -0.12, -0.1, -0.12, 0.0, 0.0, 0.0, 0.0));
const SAD = Look(Face(-0.1, 0.0, 1.0, 0.0, 0.58, -0.93, 0.0, 0.0, 0.58, -0.93, 0.0, 0.0), Pose(-0.04, -0.05, -0.04, -0.05, 0.0, 0.0, 0.0, 0.0));
const SURPRISED = Look(Face(1.0, 1.0, 0.0, 0.0, -0.3, 0.0, 1.0, 0.0, -0.3, 0.0, 1.0, 0.0), Pose(0.23, 0.25, 0.23, 0.25, 0.0, 0.0, 0.0, 0.0));

/// The p of eq. 6.2: how much of the posture remains during a gesture.
const POSTURE_IN_GESTURE = 0.3;

struct Expression {
    face: Face,
    pose: Pose,
    /// The face's blend weights: the first and the second emotion of each pair; then happy, calm, sad and surprised.
    bright: Feeling,
    dark: Feeling,
    moods: vec4f,
    /// Multipliers, where 1 is normal.
    gesture_size: f32,
    gesture_speed: f32,
    spare: vec2f,
}

fn plus(sum: Look, look: Look, weight: f32) -> Look {
    return Look(sum.face + look.face * weight, sum.pose + look.pose * weight);
}

fn sum_of_emotions(shown: Feeling) -> Look {
    let up = bright(shown);
    let down = dark(shown);
    var sum = plus(plus(Look(), JOY, up[0].x), DISTRESS, down[0].x);
    sum = plus(plus(sum, HOPE, up[0].y), FEAR, down[0].y);
    sum = plus(plus(sum, RELIEF, up[0].z), DISAPPOINTMENT, down[0].z);
    sum = plus(plus(sum, PRIDE, up[1].x), ANGER, down[1].x);
    return plus(plus(sum, LOVE, up[1].y), HATE, down[1].y);
}

/// A pose that oscillates: its centre, its amplitude, and its frequency in hertz.
struct Gesture {
    held: Pose,
    swing: Pose,
    rate: f32,
}

/// Wave, shake, hug, slap, cower, dance and stamp; weep, pray, wipe_brow, slump, strut and shake_fist.
const GESTURES = array(
    Gesture(Pose(0.0, 0.0, 0.65, 0.8, 0.2, 0.0, 0.0, 0.0), Pose(0.0, 0.0, 0.25, -0.06, 0.1, 0.0, 0.0, 0.0), 2.0),
    Gesture(Pose(0.0, 0.0, 0.9, 0.08, 0.4, 0.1, 0.0, 0.2), Pose(0.0, 0.0, 0.0, 0.1, 0.0, 0.1, 0.0, 0.0), 2.5),
    Gesture(Pose(-1.0, 0.1, 0.75, 0.25, 0.8, 0.1, 0.0, 0.0), Pose(-0.1, 0.0, 0.1, 0.0, 0.15, 0.0, 0.0, 0.0), 0.7),
    Gesture(Pose(0.2, 0.0, 0.6, 0.6, 0.3, 0.0, 0.3, 0.6), Pose(0.0, 0.0, 0.25, -0.25, 0.3, 0.0, 0.0, 0.0), 1.5),
    Gesture(Pose(-0.2, 0.85, -0.2, 0.85, -0.4, 0.9, -0.6, -0.6), Pose(0.1, 0.0, -0.1, 0.0, 0.4, 0.0, 0.0, 0.0), 3.0),
    Gesture(Pose(0.4, 0.3, 0.4, 0.3, 0.0, 0.0, 0.0, 0.2), Pose(0.1, 0.22, -0.1, -0.22, 0.4, 0.0, 0.0, 0.3), 1.2),
    Gesture(Pose(0.3, 0.05, 0.3, 0.05, 0.0, 0.2, 0.3, 0.3), Pose(0.0, 0.15, 0.0, 0.15, 0.0, -0.3, 0.0, 0.4), 1.6),
    Gesture(Pose(-0.15, 0.62, -0.15, 0.62, 0.0, 0.9, -0.6, -0.4), Pose(0.0, 0.06, 0.0, 0.06, 0.0, 0.25, 0.2, 0.0), 2.2),
    Gesture(Pose(-0.7, 0.3, -0.7, 0.3, 0.0, -0.9, 0.2, -0.7), Pose(0.0, 0.1, 0.0, 0.1, 0.15, 0.0, 0.1, 0.0), 0.8),
    Gesture(Pose(0.0, -0.15, -0.1, 1.0, -0.2, -0.2, -0.1, 0.2), Pose(0.0, 0.0, 0.4, 0.0, -0.2, 0.0, 0.15, 0.0), 0.9),
    Gesture(Pose(-0.15, -0.35, -0.15, -0.35, 0.0, 1.0, -0.8, -0.2), Pose(0.05, 0.0, -0.05, 0.0, 0.6, 0.0, 0.1, 0.0), 0.7),
    Gesture(Pose(0.65, 0.55, 0.65, 0.55, 0.0, -1.0, 1.0, 0.9), Pose(-0.12, 0.12, -0.12, 0.12, 0.3, 0.0, 0.0, 0.0), 1.0),
    Gesture(Pose(-0.1, -0.1, 0.95, 0.75, 0.1, 0.3, 0.4, 0.6), Pose(0.0, 0.0, 0.12, 0.08, 0.0, 0.1, 0.0, 0.0), 3.0),
);

/// An emotion this near to EXTREME has its gesture (BASIC, 6.1). It fades from the moment that it is felt, so it is
/// never quite at the limit.
const NEARLY_EXTREME = 0.9 * EXTREME;

/// The gesture of the agent's strongest emotion if that is extreme, or NONE.
fn gesture_of_extreme(mind: Mind) -> u32 {
    let emotion = emotion_of(mind);
    let pair = greatest_of(bright(emotion) + dark(emotion));
    var all = GESTURES_OF_EXTREMES;
    return select(NONE, all[2u * pair + u32(emotion[pair / 3u][pair % 3u] < 0.0)], strongest(emotion) >= NEARLY_EXTREME);
}

fn gestures_for_action(mind: Mind) -> bool {
    let is_at_it = mind.action != NO_ACTION && mind.stage != STAGE_WALKING && mind.stage != STAGE_QUEUED;
    return is_at_it && rules.actions[mind.action].gesture != NONE;
}

/// One of GESTURES, or NONE.
fn gesture_of(mind: Mind) -> u32 {
    if gestures_for_action(mind) {
        return rules.actions[mind.action].gesture;
    }
    return select(NONE, gesture_of_extreme(mind), HAS_EMOTIONS);
}

/// The phase counts back from the action's end, so two agents that began together move together.
fn gesturing(gesture: u32, seconds_left: f32, size: f32, speed: f32) -> Pose {
    var all = GESTURES;
    return all[gesture].held + all[gesture].swing * (size * sin(6.2831853 * fract(all[gesture].rate * speed * seconds_left)));
}

/// `lag` is how much of the last tick is still to be shown.
fn expression_of(mind: Mind, lag: f32) -> Expression {
    let shown = shown_by(mind);
    let weights = weighed(shown, Table(ONES, ONES));
    let rest = 1.0 - strongest(shown);
    let moods = vec4f(mind.happy, mind.calm, mind.sad, mind.surprised) * rest;
    let of_emotions = sum_of_emotions(shown);
    // The mood's expression takes the place of the paper's neutral one.
    let of_mood = plus(plus(plus(plus(Look(), HAPPY, moods.x), CALM, moods.y), SAD, moods.z), SURPRISED, moods.w);
    let each = 1.0 / (rest + weights);
    let size = 1.0 + averaged(shown, GESTURE_SIZE);
    let speed = 1.0 + averaged(shown, GESTURE_SPEED);
    var pose = of_emotions.pose * (1.0 / max(weights, 1.0)) + of_mood.pose;
    let gesture = gesture_of(mind);
    // Without an action's end to go by, an agent's own speed sets its phase, so that a crowd is not in step.
    let ticks_left = select((bitcast<u32>(mind.free_speed) - clock.tick) & 0xffffu, mind.ends - clock.tick, gestures_for_action(mind));
    if gesture != NONE {
        pose = pose * POSTURE_IN_GESTURE + gesturing(gesture, (f32(bitcast<i32>(ticks_left)) + lag) * config.dt, size, speed);
    }
    let face = (of_emotions.face + of_mood.face) * each;
    return Expression(face, pose, bright(shown) * each, dark(shown) * each, moods * each, size, speed, vec2f());
}
