//! Random formulas, as text and as values in f64. It shares nothing with the product's parser.

use fastrand::Rng;

#[derive(Debug)]
pub enum Tree {
    Number(f64),
    Name(usize),
    Node(&'static str, Vec<Tree>),
}

/// A value, and a bound on how far an f32 computation of it may be out.
#[derive(Clone, Copy)]
pub struct Rough {
    pub value: f64,
    pub error: f64,
}

/// Of one operation. It allows for a GPU's division, `exp` and `log`, which are not correctly rounded.
const ROUNDING: f64 = 1e-6;

impl Tree {
    pub fn number(rng: &mut Rng, depth: u32, names: usize) -> Self {
        const ARITIES: [(&str, usize); 16] = [
            ("+", 2),
            ("-", 2),
            ("*", 2),
            ("/", 2),
            ("-", 2),
            ("neg", 1),
            ("min", 2),
            ("max", 3),
            ("clamp", 3),
            ("lerp", 3),
            ("abs", 1),
            ("floor", 1),
            ("mod", 2),
            ("sqrt", 1),
            ("exp", 1),
            ("log", 1),
        ];
        match rng.u32(0..if depth == 0 { 3 } else { 24 }) {
            0 => Self::Number(f64::from(rng.u32(0..400)) / 100.0),
            1 | 2 => Self::Name(rng.usize(..names)),
            3 => Self::truth(rng, depth - 1, names),
            4..8 => Self::Node(
                "if",
                vec![
                    Self::truth(rng, depth - 1, names),
                    Self::number(rng, depth - 1, names),
                    Self::number(rng, depth - 1, names),
                ],
            ),
            _ => {
                let (name, arity) = ARITIES[rng.usize(..ARITIES.len())];
                Self::Node(name, (0..arity).map(|_| Self::number(rng, depth - 1, names)).collect())
            }
        }
    }

    fn truth(rng: &mut Rng, depth: u32, names: usize) -> Self {
        let name = ["<", "<=", ">", ">=", "==", "!=", "and", "or", "and", "or", "not"]
            [rng.usize(..if depth == 0 { 6 } else { 11 })];
        let below = depth.saturating_sub(1);
        Self::Node(
            name,
            match name {
                "not" => vec![Self::truth(rng, below, names)],
                "and" | "or" => vec![Self::truth(rng, below, names), Self::truth(rng, below, names)],
                _ => vec![Self::number(rng, below, names), Self::number(rng, below, names)],
            },
        )
    }

    fn binding(&self) -> u8 {
        match self {
            Self::Node("or", _) => 1,
            Self::Node("and", _) => 2,
            Self::Node("not", _) => 3,
            Self::Node("<" | "<=" | ">" | ">=" | "==" | "!=", _) => 4,
            Self::Node("+" | "-", _) => 5,
            Self::Node("*" | "/", _) => 6,
            Self::Node("neg", _) => 7,
            _ => 8,
        }
    }

    /// With only the brackets that the documented precedence needs.
    pub fn text(&self, names: &[&str]) -> String {
        let binding = self.binding();
        let part = |tree: &Self, least: u8| {
            if tree.binding() < least { format!("({})", tree.text(names)) } else { tree.text(names) }
        };
        match self {
            Self::Number(value) => value.to_string(),
            Self::Name(name) => names[*name].to_owned(),
            Self::Node("neg", parts) => format!("-{}", part(&parts[0], binding)),
            Self::Node("not", parts) => format!("not {}", part(&parts[0], binding)),
            Self::Node(name, parts) if binding < 8 => {
                format!("{} {name} {}", part(&parts[0], binding + u8::from(binding == 4)), part(&parts[1], binding + 1))
            }
            Self::Node(name, parts) => {
                format!("{name}({})", parts.iter().map(|tree| tree.text(names)).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// None where rounding alone could tip it over a step, so that f32 and f64 need not agree.
    pub fn evaluate(&self, inputs: &[f64]) -> Option<Rough> {
        let (name, parts) = match self {
            Self::Number(value) => return Some(Rough { value: *value, error: value * ROUNDING }),
            Self::Name(name) => return Some(Rough { value: inputs[*name], error: 0.0 }),
            Self::Node("if", parts) => {
                return parts[if parts[0].evaluate(inputs)?.value == 1.0 { 1 } else { 2 }].evaluate(inputs);
            }
            Self::Node(name, parts) => {
                (*name, parts.iter().map(|part| part.evaluate(inputs)).collect::<Option<Vec<_>>>()?)
            }
        };
        let exact: Vec<f64> = parts.iter().map(|part| part.value).collect();
        let value = apply(name, &exact);
        let mut error: f64 = 0.0;
        for corner in 0..1 << parts.len() {
            let nudge =
                |(n, part): (usize, &Rough)| part.value + part.error * if corner >> n & 1 == 1 { 1.0 } else { -1.0 };
            let nudged: Vec<f64> = parts.iter().enumerate().map(nudge).collect();
            if piece(name, &nudged) != piece(name, &exact) {
                return None;
            }
            error = error.max((apply(name, &nudged) - value).abs());
        }
        let scale = match name {
            "+" | "-" | "*" | "/" | "sqrt" => value.abs(),
            "exp" => value * (1.0 + exact[0].abs()),
            "log" => 1.0 + value.abs(),
            "mod" => exact[0].abs() + exact[1].abs(),
            "lerp" => (exact[0].abs() + exact[1].abs()) * (1.0 + exact[2].abs()),
            _ => 0.0,
        };
        let tiny = value != 0.0 && value.abs() < 1e-12;
        (value.abs() < 1e12 && !tiny).then_some(Rough { value, error: error + scale * ROUNDING })
    }
}

/// Which smooth piece of an operation these operands are on.
fn piece(name: &str, x: &[f64]) -> Option<(std::cmp::Ordering, i64)> {
    let (against, step) = match name {
        "<" | "<=" | ">" | ">=" | "==" | "!=" => (x[0] - x[1], 0.0),
        "/" => (x[1], 0.0),
        "mod" => (x[1], (x[0] / x[1]).floor()),
        "log" | "sqrt" => (x[0], 0.0),
        "floor" => (0.0, x[0].floor()),
        _ => return None,
    };
    Some((against.partial_cmp(&0.0)?, step as i64))
}

fn apply(name: &str, x: &[f64]) -> f64 {
    match name {
        "+" => x[0] + x[1],
        "-" => x[0] - x[1],
        "*" => x[0] * x[1],
        "/" | "mod" if x[1] == 0.0 => 0.0,
        "/" => x[0] / x[1],
        "mod" => x[0] - x[1] * (x[0] / x[1]).floor(),
        "neg" => -x[0],
        "min" => x[0].min(x[1]),
        "max" => x[0].max(x[1]).max(x[2]),
        "clamp" => x[0].max(x[1]).min(x[2]),
        "lerp" => x[0] + (x[1] - x[0]) * x[2],
        "abs" => x[0].abs(),
        "floor" => x[0].floor(),
        "sqrt" | "log" if x[0] <= 0.0 => 0.0,
        "sqrt" => x[0].sqrt(),
        "log" => x[0].ln(),
        "exp" => x[0].exp(),
        _ => f64::from(match name {
            "<" => x[0] < x[1],
            "<=" => x[0] <= x[1],
            ">" => x[0] > x[1],
            ">=" => x[0] >= x[1],
            "==" => x[0] == x[1],
            "!=" => x[0] != x[1],
            "and" => x[0] == 1.0 && x[1] == 1.0,
            "or" => x[0] == 1.0 || x[1] == 1.0,
            "not" => x[0] == 0.0,
            _ => unreachable!("no operation `{name}`"),
        }),
    }
}
