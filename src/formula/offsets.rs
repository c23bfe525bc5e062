//! Keeps formulas exact on maps that lie far from the origin, such as those in UTM coordinates.
//!
//! Near 5,700,000, a 32-bit float moves in steps of 0.5. So the GPU gives a coordinate relative to the map's corner, and
//! the corner is carried through the formula here, in 64 bits, until another large number cancels it.

use super::{Formula, LARGEST, Operator, Step};

/// From this size on, a 32-bit float no longer tells millimetres apart.
pub(crate) const FAR: f64 = 16_384.0;
/// The same for centimetres.
const TOO_FAR: f64 = 131_072.0;

/// A value as the sum of a formula and a constant.
pub(crate) struct Relative<I> {
    pub formula: Formula<I>,
    pub offset: f64,
    /// Whether a number that is too far from zero had to be rounded to 32 bits on the way.
    pub is_rounded: bool,
}

impl<I> Relative<I> {
    /// Moves the offset into the formula.
    pub fn absolute(self) -> Self {
        let last = self.formula.steps.len() - 1;
        let mut steps = Steps { all: self.formula.steps, is_rounded: self.is_rounded };
        steps.less(Part { step: Some(last), offset: self.offset }, 0.0);
        Self { formula: Formula { steps: steps.all, ..self.formula }, offset: 0.0, is_rounded: steps.is_rounded }
    }
}

impl<I> Formula<I> {
    /// `offset_of` gives what must be added to an input's value on the GPU. If it is always 0, nothing changes.
    pub fn with_offsets(self, offset_of: impl Fn(&I) -> f64) -> Relative<I> {
        if self.inputs().all(|input| offset_of(input) == 0.0) {
            return Relative { formula: self, offset: 0.0, is_rounded: false };
        }
        let mut steps = Steps { all: Vec::new(), is_rounded: false };
        let mut parts: Vec<Part> = Vec::new();
        for step in self.steps {
            parts.push(match step {
                Step::Number(offset) => Part { step: None, offset },
                Step::Input(ref input) => Part { offset: offset_of(input), step: Some(steps.push(step)) },
                Step::Truth(_) => Part { step: Some(steps.push(step)), offset: 0.0 },
                Step::Apply(operator, of) => steps.apply(operator, &Vec::from_iter(of.iter().map(|&n| parts[n]))),
            });
        }
        let last = parts[parts.len() - 1];
        // A constant that is added in 64 bits needs no step, so the value need not be the last step.
        steps.all.truncate(last.step.expect("a formula with an input is not a constant") + 1);
        Relative { formula: Self { steps: steps.all, ..self }, offset: last.offset, is_rounded: steps.is_rounded }
    }
}

/// The value of a step, if there is one, plus an offset.
#[derive(Clone, Copy)]
struct Part {
    step: Option<usize>,
    offset: f64,
}

impl Part {
    fn is_relative(&self) -> bool {
        self.step.is_some() && self.offset != 0.0
    }
}

struct Steps<I> {
    all: Vec<Step<I>>,
    is_rounded: bool,
}

impl<I> Steps<I> {
    fn push(&mut self, step: Step<I>) -> usize {
        self.all.push(step);
        self.all.len() - 1
    }

    /// A step whose value is `part - base`.
    fn less(&mut self, part: Part, base: f64) -> usize {
        let rest = part.offset - base;
        let Some(step) = part.step else { return self.push(Step::Number(rest)) };
        if rest == 0.0 {
            return step;
        }
        self.is_rounded |= rest.abs() >= TOO_FAR;
        let rest = self.push(Step::Number(rest));
        self.push(Step::Apply(Operator::Add, vec![step, rest]))
    }

    /// Applies an operator to each part less its base, and gives the result this offset.
    fn about(&mut self, operator: Operator, parts: &[Part], base: impl Fn(usize) -> f64, offset: f64) -> Part {
        let operands = parts.iter().enumerate().map(|(n, &part)| self.less(part, base(n))).collect();
        Part { step: Some(self.push(Step::Apply(operator, operands))), offset }
    }

    fn apply(&mut self, operator: Operator, parts: &[Part]) -> Part {
        use Operator::*;
        let base = parts.iter().find(|part| part.is_relative()).map_or(0.0, |part| part.offset);
        let scaled = |n: usize, offset: f64| {
            (parts[n].is_relative() && parts[1 - n].step.is_none() && offset.abs() <= LARGEST.into()).then_some(offset)
        };
        match (operator, parts) {
            (Add, &[a, b]) => self.sum(a, b),
            (Subtract, &[a, b]) => {
                let b = self.negated(b);
                self.sum(a, b)
            }
            (Negate, &[a]) => self.negated(a),
            (Multiply, &[a, b]) if let Some(offset) = (0..2).find_map(|n| scaled(n, a.offset * b.offset)) => {
                self.about(operator, parts, |n| if parts[n].is_relative() { base } else { 0.0 }, offset)
            }
            (Divide, &[a, b]) if let Some(offset) = scaled(0, a.offset / b.offset) => {
                self.about(operator, parts, |n| [base, 0.0][n], offset)
            }
            (Mod, &[_, Part { step: None, offset: period }]) if period != 0.0 => {
                self.about(operator, parts, |n| [base - base.rem_euclid(period), 0.0][n], 0.0)
            }
            (Floor, _) => self.about(operator, parts, |_| base.floor(), base.floor()),
            (Less | AtMost | Greater | AtLeast | Equal | Unequal, _) => self.about(operator, parts, |_| base, 0.0),
            (Min | Max | Clamp | If | Lerp, _) => {
                let is_value = |n: usize| !matches!((operator, n), (If, 0) | (Lerp, 2));
                let values = || parts.iter().enumerate().filter(|part| is_value(part.0)).map(|part| part.1);
                // If the result may be near zero, it is more exact with no offset.
                let is_near = |part: &Part| (part.offset - base).abs() < TOO_FAR;
                let base = if values().all(is_near) { base } else { 0.0 };
                self.about(operator, parts, |n| if is_value(n) { base } else { 0.0 }, base)
            }
            _ => self.about(operator, parts, |_| 0.0, 0.0),
        }
    }

    fn negated(&mut self, part: Part) -> Part {
        Part { step: part.step.map(|step| self.push(Step::Apply(Operator::Negate, vec![step]))), offset: -part.offset }
    }

    fn sum(&mut self, a: Part, b: Part) -> Part {
        let both = a.step.zip(b.step).map(|(a, b)| self.push(Step::Apply(Operator::Add, vec![a, b])));
        let sum = Part { step: both.or(a.step).or(b.step), offset: a.offset + b.offset };
        if sum.step.is_some() && sum.offset.abs() < FAR {
            Part { step: Some(self.less(sum, 0.0)), offset: 0.0 }
        } else {
            sum
        }
    }
}
