//! `faces.csv`: chosen agents' faces over time, as ARKit's blendshapes. The GPU gives the shares of the fourteen looks
//! that a face is a blend of, and each look is spelled out here.

use std::path::Path;

use super::{Recorder, Sitters};
use crate::{
    columns::heart::Feeling,
    error::Result,
    files::Draft,
    sim::{Simulation, probe::Expression},
};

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

fn blendshapes(expression: &Expression) -> impl Iterator<Item = f32> {
    let poles = Feeling::from(expression.bright).into_iter().zip(Feeling::from(expression.dark));
    let shares = Vec::from_iter(poles.flat_map(<[f32; 2]>::from).chain(expression.moods));
    BLENDSHAPES.split(' ').map(move |name| {
        let amount =
            |look: &[(&str, f32)]| look.iter().find(|part| name.starts_with(part.0)).map_or(0.0, |part| part.1);
        LOOKS.iter().zip(&shares).fold(0.0, |sum, (look, share)| sum + share * amount(look)).min(1.0)
    })
}

pub(crate) struct Faces {
    draft: Draft,
    sitters: Sitters,
}

impl Faces {
    pub fn begin(path: &Path, ids: Vec<u32>) -> Result<Self> {
        let mut draft = Draft::begin(path)?;
        draft.add(|out| writeln!(out, "time,id,{}", BLENDSHAPES.replace(' ', ",")))?;
        Ok(Self { draft, sitters: Sitters::new(ids) })
    }
}

impl Recorder for Faces {
    fn catch_up(&mut self, simulation: &mut Simulation) -> Result<u32> {
        let time = simulation.scenario.seconds_in(simulation.ticks);
        for (id, dossier) in self.sitters.read(simulation)?.iter().filter(|(_, dossier)| dossier.body.is_some()) {
            let weights = String::from_iter(blendshapes(&dossier.expression).map(|weight| format!(",{weight:.3}")));
            self.draft.add(|out| writeln!(out, "{time},{id}{weights}"))?;
        }
        Ok(Sitters::next_tick(simulation))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.draft.finish()
    }
}
