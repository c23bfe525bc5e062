//! Precedence climbing that resolves names and checks types as it goes.

use std::ops::{Range, RangeInclusive};

use super::{
    Formula, MAX_DEPTH, MAX_STEPS, Mistake, Operator, Step, Type,
    lexer::{Token, tokens},
};
use crate::error::{Error, shorten};

const FUNCTIONS: [(&str, Operator, RangeInclusive<usize>, &str); 12] = [
    ("min", Operator::Min, 2..=MAX_STEPS, "min(a, b, ...)"),
    ("max", Operator::Max, 2..=MAX_STEPS, "max(a, b, ...)"),
    ("clamp", Operator::Clamp, 3..=3, "clamp(x, low, high)"),
    ("lerp", Operator::Lerp, 3..=3, "lerp(a, b, t)"),
    ("abs", Operator::Abs, 1..=1, "abs(x)"),
    ("floor", Operator::Floor, 1..=1, "floor(x)"),
    ("mod", Operator::Mod, 2..=2, "mod(a, b)"),
    ("sqrt", Operator::Sqrt, 1..=1, "sqrt(x)"),
    ("exp", Operator::Exp, 1..=1, "exp(x)"),
    ("log", Operator::Log, 1..=1, "log(x)"),
    ("if", Operator::If, 3..=3, "if(condition, a, b)"),
    ("random", Operator::Random, 0..=0, "random()"),
];

// How tightly operators bind, loosest first.
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARE: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;
const SIGN: u8 = 7;

/// The words of the language itself.
pub(crate) fn reserved_words() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.into_iter().map(|function| function.0).chain(["and", "or", "not", "true", "false"])
}

/// Says what a name stands for.
type Resolver<'a, I> = &'a dyn Fn(&str) -> Result<(I, Type), Error>;

/// Parses a formula whose value must have the type `wanted`.
pub(crate) fn parse<I>(text: &str, wanted: Type, resolve: Resolver<I>) -> Result<Formula<I>, Mistake> {
    let mut parser = Parser { tokens: tokens(text)?, next: 0, steps: Vec::new(), resolve };
    let value = parser.expression(OR, 0)?;
    let (token, span) = parser.take();
    match token {
        Token::End => parser.convert(&value, wanted).map(|_| Formula { steps: parser.steps, first_stream: 0 }),
        Token::Symbol(")") => Err(Mistake::new(&span, "this `)` closes nothing", "remove it, or add a `(`")),
        Token::Symbol(",") => Err(Mistake::new(&span, "a comma outside a function", "decimals take a point: 0.5")),
        _ => Err(Mistake::new(&span, "expected an operator here", "join the two parts, with `*` or `and` for example")),
    }
}

struct Value {
    step: usize,
    kind: Type,
    span: Range<usize>,
}

struct Parser<'a, I> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    steps: Vec<Step<I>>,
    resolve: Resolver<'a, I>,
}

impl<'a, I> Parser<'a, I> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn take(&mut self) -> (Token<'a>, Range<usize>) {
        let token = self.tokens[self.next].clone();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        token
    }

    fn push(&mut self, step: Step<I>, kind: Type, span: Range<usize>) -> Result<Value, Mistake> {
        if self.steps.len() == MAX_STEPS {
            let message = format!("this formula has more than {MAX_STEPS} parts");
            return Err(Mistake::new(&span, message, "keep part of it in a variable"));
        }
        self.steps.push(step);
        Ok(Value { step: self.steps.len() - 1, kind, span })
    }

    /// A truth may stand for a number, but a number never for a truth.
    fn convert(&mut self, value: &Value, wanted: Type) -> Result<usize, Mistake> {
        match (value.kind, wanted) {
            (Type::Truth, Type::Number) => {
                Ok(self.push(Step::Apply(Operator::Count, vec![value.step]), wanted, value.span.clone())?.step)
            }
            (Type::Number, Type::Truth) => Err(Mistake::new(
                &value.span,
                "expected a condition, but this is a number",
                "compare it with something, as in `> 0`",
            )),
            (Type::Spot(of), Type::Spot(_)) if of.is_none() || value.kind == wanted => Ok(value.step),
            (Type::Spot(_), Type::Spot(_)) => {
                Err(Mistake::new(&value.span, "this is a spot of another place", "use a variable for each place"))
            }
            (Type::Spot(_), _) => Err(Mistake::new(&value.span, "this is a spot", "compare it, as in `!= nowhere`")),
            (_, Type::Spot(_)) => Err(Mistake::new(
                &value.span,
                "expected a spot here",
                "write `spot`, `nowhere`, or a variable that holds one",
            )),
            (Type::Agent, Type::Number | Type::Truth) => Err(Mistake::new(
                &value.span,
                "this is an agent, not a number or a condition",
                "compare it, as in `!= nobody`",
            )),
            (Type::Number | Type::Truth, Type::Agent) => Err(Mistake::new(
                &value.span,
                "expected an agent here",
                "write `me`, `other`, `nobody`, or a variable that holds one",
            )),
            _ => Ok(value.step),
        }
    }

    fn apply(&mut self, operator: Operator, values: &[Value], span: Range<usize>) -> Result<Value, Mistake> {
        use Operator::*;
        let places = values.iter().filter_map(|value| if let Type::Spot(of) = value.kind { Some(of) } else { None });
        let spot = places.reduce(Option::or).map(Type::Spot);
        let (takes, gives) = match operator {
            Equal | Unequal if let Some(spot) = spot => (spot, Type::Truth),
            If if let Some(spot) = spot => (spot, spot),
            And | Or | Not => (Type::Truth, Type::Truth),
            Equal | Unequal if values.iter().any(|value| value.kind == Type::Agent) => (Type::Agent, Type::Truth),
            If if values[1..].iter().any(|value| value.kind == Type::Agent) => (Type::Agent, Type::Agent),
            Less | AtMost | Greater | AtLeast | Equal | Unequal => (Type::Number, Type::Truth),
            If if values[1..].iter().all(|value| value.kind == Type::Truth) => (Type::Truth, Type::Truth),
            _ => (Type::Number, Type::Number),
        };
        let mut steps = Vec::new();
        for (n, value) in values.iter().enumerate() {
            steps.push(self.convert(value, if operator == If && n == 0 { Type::Truth } else { takes })?);
        }
        self.push(Step::Apply(operator, steps), gives, span)
    }

    fn expression(&mut self, loosest: u8, depth: usize) -> Result<Value, Mistake> {
        if depth > MAX_DEPTH {
            let message = format!("this formula is nested more than {MAX_DEPTH} deep");
            return Err(Mistake::new(&self.take().1, message, "remove brackets, or keep part of it in a variable"));
        }
        let mut left = self.operand(depth)?;
        let mut compared = false;
        while let Some((operator, binding)) = infix(self.peek()).filter(|&(_, binding)| binding >= loosest) {
            let (_, at) = self.take();
            if binding == COMPARE && compared {
                return Err(Mistake::new(&at, "comparisons cannot be chained", "write `a < b and b < c`"));
            }
            compared = binding == COMPARE;
            let right = self.expression(binding + 1, depth + 1)?;
            let span = left.span.start..right.span.end;
            left = self.apply(operator, &[left, right], span)?;
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Value, Mistake> {
        let (token, span) = self.take();
        let mut prefix = |operator, binding| {
            let value = self.expression(binding, depth + 1)?;
            let whole = span.start..value.span.end;
            self.apply(operator, &[value], whole)
        };
        match token {
            Token::Symbol("-") => prefix(Operator::Negate, SIGN),
            Token::Name("not") => prefix(Operator::Not, NOT),
            Token::Symbol("+") => self.expression(SIGN, depth + 1),
            Token::Symbol("(") => {
                let value = self.expression(OR, depth + 1)?;
                Ok(Value { span: span.start..self.close(&span)?, ..value })
            }
            Token::Number(value) => self.push(Step::Number(value), Type::Number, span),
            Token::Name(name @ ("true" | "false")) => self.push(Step::Truth(name == "true"), Type::Truth, span),
            Token::Name(name) if infix(token).is_none() => self.name(name, span, depth),
            _ => Err(Mistake::new(&span, "expected a value here", "write a number, a name or `(`")),
        }
    }

    /// Takes the `)` for the `(` at `open`, and gives its end.
    fn close(&mut self, open: &Range<usize>) -> Result<usize, Mistake> {
        match self.take() {
            (Token::Symbol(")"), span) => Ok(span.end),
            (Token::End, _) => Err(Mistake::new(open, "this `(` is never closed", "add a `)`")),
            (_, span) => Err(Mistake::new(&span, "expected an operator or `)` here", "check the brackets and commas")),
        }
    }

    fn name(&mut self, name: &str, span: Range<usize>, depth: usize) -> Result<Value, Mistake> {
        let function = FUNCTIONS.into_iter().find(|function| function.0 == name);
        let called = self.peek() == Token::Symbol("(");
        let (values, end) = if called { self.arguments(depth)? } else { (Vec::new(), span.end) };
        match function {
            Some((_, operator, count, _)) if count.contains(&values.len()) => {
                self.apply(operator, &values, span.start..end)
            }
            Some((.., usage)) => Err(Mistake::new(
                &(span.start..end),
                format!("`{name}` cannot take {} values", values.len()),
                format!("write `{usage}`"),
            )),
            // A name may have empty brackets: `time()` means `time`.
            None => match (self.resolve)(name) {
                Ok((input, kind)) if values.is_empty() => self.push(Step::Input(input), kind, span.start..end),
                Err(error) if !called => Err(Mistake::at(&span, error)),
                _ => {
                    let error = Error::input(format!("unknown function `{}`", shorten(name)));
                    Err(Mistake::at(&span, error.suggest(name, FUNCTIONS.map(|function| function.0))))
                }
            },
        }
    }

    fn arguments(&mut self, depth: usize) -> Result<(Vec<Value>, usize), Mistake> {
        let (_, open) = self.take();
        let mut values = Vec::new();
        if self.peek() != Token::Symbol(")") {
            values.push(self.expression(OR, depth + 1)?);
            while self.peek() == Token::Symbol(",") {
                self.take();
                values.push(self.expression(OR, depth + 1)?);
            }
        }
        Ok((values, self.close(&open)?))
    }
}

fn infix(token: Token) -> Option<(Operator, u8)> {
    Some(match token {
        Token::Name("or") => (Operator::Or, OR),
        Token::Name("and") => (Operator::And, AND),
        Token::Symbol("<") => (Operator::Less, COMPARE),
        Token::Symbol("<=") => (Operator::AtMost, COMPARE),
        Token::Symbol(">") => (Operator::Greater, COMPARE),
        Token::Symbol(">=") => (Operator::AtLeast, COMPARE),
        Token::Symbol("==") => (Operator::Equal, COMPARE),
        Token::Symbol("!=") => (Operator::Unequal, COMPARE),
        Token::Symbol("+") => (Operator::Add, SUM),
        Token::Symbol("-") => (Operator::Subtract, SUM),
        Token::Symbol("*") => (Operator::Multiply, PRODUCT),
        Token::Symbol("/") => (Operator::Divide, PRODUCT),
        _ => return None,
    })
}
