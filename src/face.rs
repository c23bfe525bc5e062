//! A face as ARKit's 52 blendshapes. The GPU gives the shares of the fourteen looks that a face is a blend of, and each
//! look is spelled out here.

const BLENDSHAPES: &str = "browDownLeft browDownRight browInnerUp browOuterUpLeft browOuterUpRight cheekPuff cheekSquintLeft \
    cheekSquintRight eyeBlinkLeft eyeBlinkRight eyeLookDownLeft eyeLookDownRight eyeLookInLeft eyeLookInRight \
    eyeLookOutLeft eyeLookOutRight eyeLookUpLeft eyeLookUpRight eyeSquintLeft eyeSquintRight eyeWideLeft \
    eyeWideRight jawForward jawLeft jawOpen jawRight mouthClose mouthDimpleLeft mouthDimpleRight mouthFrownLeft \
    mouthFrownRight mouthFunnel mouthLeft mouthLowerDownLeft mouthLowerDownRight mouthPressLeft mouthPressRight \
    mouthPucker mouthRight mouthRollLower mouthRollUpper mouthShrugLower mouthShrugUpper mouthSmileLeft \
    mouthSmileRight mouthStretchLeft mouthStretchRight mouthUpperUpLeft mouthUpperUpRight noseSneerLeft \
    noseSneerRight tongueOut";

/// For the ten emotions, and then happy, calm, sad and surprised. A name with no side is both sides. Joy, distress, fear,
/// anger, hate and surprise use the action units of EMFACS (hate those of disgust); the rest, and all amounts, are model-labelled.
const LOOKS: [&[(&str, f32)]; 14] = [
    &[("cheekSquint", 0.8), ("mouthSmile", 1.0)],
    &[("browInnerUp", 1.0), ("browDown", 0.5), ("mouthFrown", 1.0)],
    &[("browInnerUp", 0.6), ("browOuterUp", 0.5), ("eyeWide", 0.4), ("eyeLookUp", 0.6), ("mouthSmile", 0.4)],
    &[
        ("browInnerUp", 1.0),
        ("browOuterUp", 0.7),
        ("browDown", 0.3),
        ("eyeWide", 1.0),
        ("eyeSquint", 0.2),
        ("mouthStretch", 0.8),
        ("jawOpen", 0.5),
    ],
    &[("browInnerUp", 0.5), ("eyeBlink", 0.7), ("cheekPuff", 0.4), ("mouthFunnel", 0.4), ("mouthSmile", 0.3)],
    &[("browInnerUp", 0.5), ("eyeBlink", 0.4), ("eyeLookDown", 0.7), ("mouthFrown", 0.6), ("mouthShrugLower", 0.5)],
    &[
        ("browOuterUp", 0.6),
        ("eyeBlink", 0.35),
        ("mouthSmileLeft", 0.8),
        ("mouthSmileRight", 0.2),
        ("mouthDimpleLeft", 0.5),
    ],
    &[("browDown", 1.0), ("eyeWide", 0.5), ("eyeSquint", 0.6), ("mouthPress", 0.9)],
    &[("browInnerUp", 0.6), ("cheekSquint", 0.5), ("eyeBlink", 0.2), ("mouthSmile", 0.7)],
    &[("noseSneer", 1.0), ("mouthFrown", 0.7), ("mouthLowerDown", 0.5), ("browDown", 0.6), ("eyeSquint", 0.7)],
    &[("cheekSquint", 0.5), ("mouthSmile", 0.8)],
    &[("eyeBlink", 0.6)],
    &[("browInnerUp", 0.8), ("browDown", 0.3), ("mouthFrown", 0.8)],
    &[("browInnerUp", 0.9), ("browOuterUp", 0.9), ("eyeWide", 0.9), ("jawOpen", 0.6)],
];

pub(crate) fn blendshapes() -> impl Iterator<Item = &'static str> {
    BLENDSHAPES.split(' ')
}

/// How much of a blendshape each look has.
pub(crate) fn amounts(blendshape: &str) -> [f32; 14] {
    LOOKS.map(|look| look.iter().find(|part| blendshape.starts_with(part.0)).map_or(0.0, |part| part.1))
}
