//! The dimensions of personality and feeling, which tables, signals and layers all name.

/// The OCEAN traits.
pub(crate) const TRAITS: [&str; 5] = ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"];
/// The axes of the PAD model.
pub(crate) const MOOD: [&str; 3] = ["pleasantness", "energy", "dominance"];
/// The limit of each axis of mood.
/// Paige's mood changes shrink to nothing at +-1, so a mood that reached 1 would stay for good.
pub(crate) const MOOD_EDGE: f32 = 0.99;

/// Six for each trait, in the traits' order: the name in the NEO PI-R, and in the IPIP-NEO.
pub(crate) const FACETS: [[&str; 2]; 30] = [
    ["fantasy", "imagination"],
    ["aesthetics", "artistic_interests"],
    ["feelings", "emotionality"],
    ["actions", "adventurousness"],
    ["ideas", "intellect"],
    ["values", "liberalism"],
    ["competence", "self_efficacy"],
    ["order", "orderliness"],
    ["dutifulness", "dutifulness"],
    ["achievement_striving", "achievement_striving"],
    ["self_discipline", "self_discipline"],
    ["deliberation", "cautiousness"],
    ["warmth", "friendliness"],
    ["gregariousness", "gregariousness"],
    ["assertiveness", "assertiveness"],
    ["activity", "activity_level"],
    ["excitement_seeking", "excitement_seeking"],
    ["positive_emotions", "cheerfulness"],
    ["trust", "trust"],
    ["straightforwardness", "morality"],
    ["altruism", "altruism"],
    ["compliance", "cooperation"],
    ["modesty", "modesty"],
    ["tender_mindedness", "sympathy"],
    ["anxiety", "anxiety"],
    ["angry_hostility", "anger"],
    ["depression", "depression"],
    ["self_consciousness", "self_consciousness"],
    ["impulsiveness", "immoderation"],
    ["vulnerability", "vulnerability"],
];

/// The OCC emotions, in five pairs of opposites. Each pair is one number, which is positive for the first of the two.
pub(crate) const EMOTIONS: [&str; 10] =
    ["joy", "distress", "hope", "fear", "relief", "disappointment", "pride", "anger", "love", "hate"];
/// An emotion is full at 1, and can rise to this.
pub(crate) const EXTREME: f32 = 2.0;

/// A signed amount for each pair of emotions.
pub(crate) type Feeling = [f32; EMOTIONS.len() / 2];

/// 1 if the nth emotion is the first of its pair, and -1 if it is the second.
pub(crate) fn sign_of(emotion: usize) -> f32 {
    [1.0, -1.0][emotion % 2]
}
