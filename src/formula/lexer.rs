//! Splits a formula into numbers, names and symbols.

use std::ops::Range;

use winnow::{
    ModalResult, Parser,
    ascii::{digit0, digit1},
    combinator::{alt, opt},
    token::{one_of, take_while},
};

use super::{LARGEST, Mistake};
use crate::error::shorten;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    /// May hold dots, as in `other.energy`.
    Name(&'a str),
    Symbol(&'a str),
    End,
}

/// The tokens with their spans. The last is always [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, Mistake> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let token = token(&mut rest).map_err(|_| stray(first, start))?;
        let span = start..text.len() - rest.len();
        if matches!(token, Token::Number(value) if value as f32 > LARGEST) {
            return Err(Mistake::new(&span, "this number is too large", format!("the largest is {LARGEST:e}")));
        }
        tokens.push((token, span));
        rest = rest.trim_start();
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

fn token<'a>(input: &mut &'a str) -> ModalResult<Token<'a>> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1));
    let name = (
        one_of(|c: char| c.is_alphabetic() || c == '_'),
        take_while(0.., |c: char| c.is_alphanumeric() || c == '_' || c == '.'),
    );
    let symbol = alt(("<=", ">=", "==", "!=", one_of(['+', '-', '*', '/', '<', '>', '(', ')', ',']).take()));
    alt((
        (digits, exponent).take().parse_to().map(Token::Number),
        name.take().map(Token::Name),
        symbol.map(Token::Symbol),
    ))
    .parse_next(input)
}

fn stray(character: char, at: usize) -> Mistake {
    let help = match character {
        '&' => "write `and`",
        '|' => "write `or`",
        '!' => "write `not`",
        '=' => "write `==` to compare",
        '%' => "write `mod(a, b)`",
        '^' => "write `a * a`, or `exp(b * log(a))`",
        '?' | ':' => "write `if(condition, a, b)`",
        _ => "formulas hold numbers, names, + - * /, comparisons, commas and round brackets",
    };
    let message = format!("`{}` cannot be used in a formula", shorten(&character.to_string()));
    Mistake::new(&(at..at + character.len_utf8()), message, help)
}
