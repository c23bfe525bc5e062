//! The formula language: parsed, type-checked and turned into WGSL. It knows nothing of agents:
//! the caller says what each name means.
//!
//! A formula is a flat list of steps, each using only earlier ones, so nothing that walks one recurses.

mod lexer;
mod parser;
mod wgsl;

use std::ops::Range;

use crate::error::Error;

pub(crate) use parser::{parse, reserved_words};
pub(crate) use wgsl::{Emitted, Emitter, literal};

/// No number is larger than this. It leaves room for a formula's longest sum to be squared in an `f32`.
pub(crate) const LARGEST: f32 = 1e15;
pub(crate) const MAX_STEPS: usize = 512;
pub(crate) const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Truth,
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
    Number(f32),
    Truth(bool),
    Input(I),
    /// An operator, and the earlier steps that it takes.
    Apply(Operator, Vec<usize>),
}

/// A checked formula whose names have been resolved to inputs of type `I`. The last step is its value.
#[derive(Clone, Debug)]
pub(crate) struct Formula<I> {
    steps: Vec<Step<I>>,
}

impl<I> Formula<I> {
    pub fn number(value: f32) -> Self {
        Self { steps: vec![Step::Number(value)] }
    }

    pub fn truth(value: bool) -> Self {
        Self { steps: vec![Step::Truth(value)] }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &I> {
        self.steps.iter().filter_map(|step| match step {
            Step::Input(input) => Some(input),
            _ => None,
        })
    }

    pub fn steps(&self) -> usize {
        self.steps.len()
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
