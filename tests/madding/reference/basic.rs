//! How an agent appraises an event in BASIC, by the equations in docs/emotions.md.

use madding::Agent;

use crate::support::EMOTIONS;

/// The five pairs of emotions, each positive for the first of its two.
pub type Feeling = [f64; 5];

pub struct Weights {
    pub mood: f64,
    pub memory: f64,
    pub ffm: f64,
    pub event_receive: f64,
}

#[derive(Debug)]
pub struct Character {
    conscientiousness: f64,
    extraversion: f64,
    agreeableness: f64,
    neuroticism: f64,
    social_knowledge: f64,
    personal_goals: f64,
    affective_experience: f64,
    pub emotion: Feeling,
    slow_mood: Feeling,
    pub memories: Vec<(u32, Feeling)>,
}

impl Character {
    pub fn of(agent: &Agent, memories: &[(u32, [f32; 5])]) -> Self {
        let value = |name: &str| agent.value(name).unwrap();
        let pairs = |prefix: &str| -> Feeling {
            let pole = |n: usize| value(&format!("{prefix}{}", EMOTIONS[n]));
            std::array::from_fn(|pair| pole(2 * pair) - pole(2 * pair + 1))
        };
        Self {
            conscientiousness: value("conscientiousness"),
            extraversion: value("extraversion"),
            agreeableness: value("agreeableness"),
            neuroticism: value("neuroticism"),
            social_knowledge: value("social_knowledge"),
            personal_goals: value("personal_goals"),
            affective_experience: value("affective_experience"),
            emotion: pairs(""),
            slow_mood: pairs("mood."),
            memories: memories.iter().map(|(id, feeling)| (*id, feeling.map(f64::from))).collect(),
        }
    }

    pub fn memory_of(&self, source: Option<u32>) -> Feeling {
        self.memories.iter().find(|memory| Some(memory.0) == source).map_or([0.0; 5], |memory| memory.1)
    }

    /// What it feels of an event that comes from another agent, or with no source from its surroundings.
    pub fn felt(&self, w: &Weights, event: Feeling, source: Option<u32>) -> Feeling {
        let s = event.iter().fold(0.0, |most: f64, amount| most.max(amount.abs()));
        let (c, e, a, n) = (self.conscientiousness, self.extraversion, self.agreeableness, self.neuroticism);
        std::array::from_fn(|pair| {
            // 4.1 and 4.2
            let outlook =
                w.mood * (self.emotion[pair] + self.slow_mood[pair]) / 2.0 + w.memory * self.memory_of(source)[pair];
            let coloured = event[pair] * (0.5 + e) + s * self.social_knowledge * (1.5 - e) * outlook;
            // 4.3
            let k = 2.0 * w.ffm * self.personal_goals;
            let of_source = if source.is_some() { 1.0 } else { -1.0 };
            let taken = coloured * (k * (n - 0.5 + of_source * (c - 0.5) / 2.0 + coloured.signum() * (a - 0.5))).exp2();
            // 4.4
            let mean_memory =
                self.memories.iter().map(|it| it.1[pair]).sum::<f64>() / self.memories.len().max(1) as f64;
            w.event_receive * (taken + s * w.memory * self.affective_experience * mean_memory)
        })
    }
}
