//! The formula language: parsed, type-checked and turned into WGSL. It knows nothing of agents:
//! the caller says what each name means.
//!
//! A formula is a flat list of steps, each using only earlier ones, so nothing that walks one recurses.

mod clauses;
mod lexer;
mod offsets;
mod parser;
mod subformulas;
mod value;
mod wgsl;

use std::ops::Range;

use crate::error::Error;

pub(crate) use clauses::{Clause, MAX_CLAUSES};
pub(crate) use offsets::{FAR, Relative};
pub(crate) use parser::{parse, reserved_words};
pub(crate) use subformulas::{Named, Subformula};
pub(crate) use wgsl::{Emitted, Emitter, literal};

/// No number is larger than this. Even the longest sum that a formula can hold then has a square that fits in an `f32`.
pub(crate) const LARGEST: f32 = 1e15;
pub(crate) const MAX_STEPS: usize = 512;
pub(crate) const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Truth,
    /// An id, or nobody.
    Agent,
    /// A spot of the place with this number, or nowhere. With no number it is nowhere, which suits any place.
    Spot(Option<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
    Not,
    If,
    Min,
    Max,
    Clamp,
    Lerp,
    Abs,
    Floor,
    Mod,
    Sqrt,
    Exp,
    Log,
    Random,
    /// A truth used as a number: 1 or 0.
    Count,
}

#[derive(Clone, Debug)]
enum Step<I> {
    Number(f64),
    Truth(bool),
    Input(I),
    /// An operator, and the earlier steps that it takes.
    Apply(Operator, Vec<usize>),
}

/// A checked formula whose names have been resolved to inputs of type `I`. The last step is its value.
#[derive(Clone, Debug)]
pub(crate) struct Formula<I> {
    steps: Vec<Step<I>>,
    /// A `random()` draws from this stream plus the index of its step, so it gives the same value in every shader.
    first_stream: u32,
}

impl<I> Formula<I> {
    pub fn number(value: f32) -> Self {
        Self { steps: vec![Step::Number(value.into())], first_stream: 0 }
    }

    pub fn truth(value: bool) -> Self {
        Self { steps: vec![Step::Truth(value)], first_stream: 0 }
    }

    pub fn input(input: I) -> Self {
        Self { steps: vec![Step::Input(input)], first_stream: 0 }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &I> {
        self.steps.iter().filter_map(|step| match step {
            Step::Input(input) => Some(input),
            _ => None,
        })
    }

    /// Its value, if it is a plain number or truth.
    pub fn constant(&self) -> Option<f64> {
        match self.steps[..] {
            [Step::Number(value)] => Some(value),
            [Step::Truth(value)] => Some(value.into()),
            _ => None,
        }
    }

    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    pub fn with_streams_from(self, first_stream: u32) -> Self {
        Self { first_stream, ..self }
    }
}

impl<I: Clone> Formula<I> {
    /// A condition that holds whenever all of these do, made of those of their `and`ed parts that read only
    /// `wanted` inputs and draw no random number. None if there are no such parts.
    pub fn implied_by<'a>(conditions: impl Iterator<Item = &'a Self>, wanted: impl Fn(&I) -> bool) -> Option<Self>
    where
        I: 'a,
    {
        let mut steps = Vec::new();
        // For each step of a condition, `kept` has the new step that it implies, and whether the two are equivalent.
        let mut implied = |condition: &Self| {
            let mut kept: Vec<Option<(usize, bool)>> = Vec::new();
            for step in &condition.steps {
                let same = |operands: &[usize]| {
                    operands.iter().map(|&n| kept[n].filter(|kept| kept.1).map(|kept| kept.0)).collect()
                };
                let (step, is_same) = match step {
                    Step::Input(input) => (wanted(input).then(|| step.clone()), true),
                    Step::Apply(Operator::Random, _) => (None, false),
                    Step::Apply(Operator::And, both) if both.iter().any(|&n| kept[n].is_none_or(|kept| !kept.1)) => {
                        let parts: Vec<usize> = both.iter().filter_map(|&n| Some(kept[n]?.0)).collect();
                        (
                            parts.first().map(|&first| Step::Apply(Operator::And, vec![first, parts[parts.len() - 1]])),
                            false,
                        )
                    }
                    Step::Apply(operator, operands) => {
                        (Option::map(same(operands), |operands| Step::Apply(*operator, operands)), true)
                    }
                    constant => (Some(constant.clone()), true),
                };
                kept.push(step.map(|step| {
                    steps.push(step);
                    (steps.len() - 1, is_same)
                }));
            }
            kept.pop().flatten().map(|last| last.0)
        };
        let parts: Vec<usize> = conditions.filter_map(&mut implied).collect();
        let first = *parts.first()?;
        parts.into_iter().fold(first, |so_far, part| {
            steps.push(Step::Apply(Operator::And, vec![so_far, part]));
            steps.len() - 1
        });
        Some(Self { steps, first_stream: 0 })
    }
}

/// An error, and the bytes of the formula that it is about.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub span: Range<usize>,
    pub error: Box<Error>,
}

impl Mistake {
    fn at(span: &Range<usize>, error: Error) -> Self {
        Self { span: span.clone(), error: Box::new(error) }
    }

    fn new(span: &Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::at(span, Error::input(message).help(help))
    }
}
