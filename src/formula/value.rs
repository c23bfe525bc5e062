//! Evaluates a formula on the CPU, for the conditions on a run's summary. Agents' formulas run only on the GPU.

use super::{Formula, Operator, Step};

impl<I> Formula<I> {
    pub fn is_random(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Apply(Operator::Random, _)))
    }

    /// A truth is 1 or 0. None if the value depends on an input that has none, or on an undefined operation.
    pub fn value(&self, input: impl Fn(&I) -> Option<f64>) -> Option<f64> {
        let mut done: Vec<Option<f64>> = Vec::new();
        for step in &self.steps {
            done.push(match step {
                Step::Number(value) => Some(*value),
                Step::Truth(truth) => Some(f64::from(*truth)),
                Step::Input(name) => input(name),
                Step::Apply(operator, steps) => {
                    apply(*operator, &Vec::from_iter(steps.iter().map(|&n| done[n]))).filter(|value| value.is_finite())
                }
            });
        }
        done.pop().flatten()
    }
}

fn apply(operator: Operator, operands: &[Option<f64>]) -> Option<f64> {
    use Operator::*;
    let (a, b) = ((*operands.first()?)?, || operands[1]);
    let all = || operands.iter().copied().collect::<Option<Vec<f64>>>();
    Some(match operator {
        Add => a + b()?,
        Subtract => a - b()?,
        Multiply => a * b()?,
        Divide => a / b()?,
        Negate => -a,
        Less => (a < b()?).into(),
        AtMost => (a <= b()?).into(),
        Greater => (a > b()?).into(),
        AtLeast => (a >= b()?).into(),
        Equal => (a == b()?).into(),
        Unequal => (a != b()?).into(),
        And if a == 0.0 => a,
        Or if a != 0.0 => a,
        And | Or => b()?,
        Not => 1.0 - a,
        If => operands[if a == 0.0 { 2 } else { 1 }]?,
        Min => all()?.into_iter().fold(a, f64::min),
        Max => all()?.into_iter().fold(a, f64::max),
        Clamp => a.max(b()?).min(operands[2]?),
        Lerp => a + (b()? - a) * operands[2]?,
        Abs => a.abs(),
        Floor => a.floor(),
        Mod => a - b()? * (a / b()?).floor(),
        Sqrt => a.sqrt(),
        Exp => a.exp(),
        Log => a.ln(),
        Count => a,
        Random => return None,
    })
}
