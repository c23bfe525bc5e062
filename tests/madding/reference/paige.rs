//! Paige 2020, chapter 6, by its equation numbers, with the readings in docs/models.md.

#[derive(Clone, Copy, Debug)]
pub struct Npc {
    pub conscientiousness: f64,
    pub extraversion: f64,
    pub agreeableness: f64,
    pub neuroticism: f64,
    pub pleasantness: f64,
    pub energy: f64,
}

fn lerp(a: f64, b: f64, x: f64) -> f64 {
    a + (b - a) * x
}

impl Npc {
    pub fn of(agent: &madding::Agent) -> Self {
        Self::with(|name| agent.value(name).unwrap())
    }

    pub fn with(value: impl Fn(&str) -> f64) -> Self {
        Self {
            conscientiousness: value("conscientiousness"),
            extraversion: value("extraversion"),
            agreeableness: value("agreeableness"),
            neuroticism: value("neuroticism"),
            pleasantness: value("pleasantness"),
            energy: value("energy"),
        }
    }

    /// 6.1-6.3.
    pub fn desired_energy(&self) -> f64 {
        let epsilon = self.extraversion * 2.0 - 1.0;
        let omega = if epsilon == 0.0 { 1.0 } else { epsilon / epsilon.abs() };
        0.5 * epsilon + 0.5 * self.neuroticism * omega - 0.5 * self.conscientiousness * omega
    }

    /// 6.4-6.6. This and the next three give the pleasantness and energy factors.
    pub fn go_to_node(&self, gamma: f64) -> [f64; 2] {
        let interest = 1.0 / gamma;
        [0.25 * interest + 0.75 * interest * self.conscientiousness, lerp(0.5, 0.0, self.extraversion)]
    }

    /// 6.7 and 6.8.
    pub fn follow(&self, perception: f64) -> [f64; 2] {
        [0.5 * perception + 0.5 * self.extraversion, 0.75]
    }

    /// 6.9-6.11.
    pub fn share(&self, to_share: usize, visited: usize) -> [f64; 2] {
        let beta = to_share as f64 / visited as f64;
        [0.125 * self.agreeableness + 0.125 * self.extraversion + 0.75 * beta, 0.75]
    }

    /// 6.12 and 6.13.
    pub fn wait(&self, perception: f64) -> [f64; 2] {
        [0.5 * self.extraversion + 0.5 * self.extraversion * perception, self.extraversion]
    }

    /// 6.18.
    fn tau(&self) -> f64 {
        lerp(0.1, 0.5, self.neuroticism)
    }

    /// 6.15.
    pub fn energy_change(&self, factor: f64) -> f64 {
        lerp(-self.tau(), self.tau(), factor.clamp(0.0, 1.0)) * (1.0 - self.energy.abs())
    }

    /// 6.16 and 6.17.
    pub fn pleasantness_change(&self, factor: f64) -> f64 {
        let lambda = lerp(0.0, -0.25, self.neuroticism);
        lerp(-self.tau(), self.tau(), (factor + lambda).clamp(0.0, 1.0)) * (1.0 - self.pleasantness.abs())
    }

    /// 6.14 and 6.19-6.21, for pleasantness and energy factors.
    pub fn potential_value(&self, [p_factor, e_factor]: [f64; 2]) -> f64 {
        let from_desired = |pleasantness: f64, energy: f64| (1.0 - pleasantness).hypot(self.desired_energy() - energy);
        let current = from_desired(self.pleasantness, self.energy);
        let potential = from_desired(
            self.pleasantness + self.pleasantness_change(p_factor),
            self.energy + self.energy_change(e_factor),
        );
        (current - potential) / 8f64.sqrt()
    }

    /// 6.22-6.24.
    pub fn perception_after(&self, perception: f64, potential_value: f64) -> f64 {
        let sigma = (1.0 - (2.0 * perception - 1.0).abs()) / 2.0;
        let phi = -lerp(0.0, potential_value.abs(), self.neuroticism * self.agreeableness);
        perception + sigma * (potential_value + phi)
    }
}
