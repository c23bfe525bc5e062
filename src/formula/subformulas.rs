//! Takes a formula apart into its terms, so that each can be shown with its value.

use super::{Formula, Operator, Step, Type};

/// What a formula's input is to a reader.
pub(crate) struct Named {
    pub text: String,
    pub kind: Type,
    /// Whether it is the same in every run, as an actor's name is.
    pub is_constant: bool,
    pub needs_target: bool,
}

/// A whole formula, or a part of one that is not constant.
#[derive(Clone, Debug)]
pub(crate) struct Subformula {
    /// The step that has its value.
    pub step: usize,
    /// 0 for the whole formula, 1 for its terms, 2 for theirs, and so on.
    pub depth: usize,
    pub text: String,
    pub kind: Type,
    pub is_name: bool,
    /// Whether it has a value only for a certain target.
    pub needs_target: bool,
}

/// How tightly a name, a number or a call binds.
const TIGHTEST: u8 = 8;

/// An operator's symbol and how tightly it binds. None for a function.
fn symbol(operator: Operator) -> Option<(&'static str, u8)> {
    use Operator::*;
    Some(match operator {
        Or => ("or", 1),
        And => ("and", 2),
        Not => ("not ", 3),
        Less => ("<", 4),
        AtMost => ("<=", 4),
        Greater => (">", 4),
        AtLeast => (">=", 4),
        Equal => ("==", 4),
        Unequal => ("!=", 4),
        Add => ("+", 5),
        Subtract => ("-", 5),
        Multiply => ("*", 6),
        Divide => ("/", 6),
        Negate => ("-", 7),
        _ => return None,
    })
}

/// A step as text, with how tightly its outermost operator binds.
struct Written(Named, u8);

impl Written {
    fn constant(text: String, kind: Type) -> Self {
        Self(Named { text, kind, is_constant: true, needs_target: false }, TIGHTEST)
    }

    fn within(&self, binding: u8) -> String {
        if self.1 < binding { format!("({})", self.0.text) } else { self.0.text.clone() }
    }

    fn applied(operator: Operator, operands: &[&Self]) -> Self {
        let (text, binding) = match (symbol(operator), operands) {
            (_, [only]) if operator == Operator::Count => (only.0.text.clone(), only.1),
            (Some((symbol, binding)), [only]) => (format!("{symbol}{}", only.within(binding)), binding),
            // Comparisons cannot be chained.
            (Some((symbol, binding)), [left, right]) => {
                let left = left.within(binding + u8::from(binding == 4));
                (format!("{left} {symbol} {}", right.within(binding + 1)), binding)
            }
            _ => {
                let listed = Vec::from_iter(operands.iter().map(|it| it.0.text.as_str())).join(", ");
                (format!("{}({listed})", format!("{operator:?}").to_lowercase()), TIGHTEST)
            }
        };
        let kind = match symbol(operator) {
            Some((_, ..=4)) => Type::Truth,
            _ if operator == Operator::If => operands[1].0.kind,
            _ => Type::Number,
        };
        let is_random = operator == Operator::Random;
        let is_constant = !is_random && operands.iter().all(|it| it.0.is_constant);
        let needs_target = is_random || operands.iter().any(|it| it.0.needs_target);
        Self(Named { text, kind, is_constant, needs_target }, binding)
    }
}

impl<I> Formula<I> {
    /// The formula, and after each part the parts that it is made of. The terms of `a + b - c` are all at one depth.
    pub fn subformulas(&self, name: impl Fn(&I) -> Named) -> Vec<Subformula> {
        let mut written: Vec<Written> = Vec::new();
        for step in &self.steps {
            written.push(match step {
                Step::Number(value) => Written::constant(value.to_string(), Type::Number),
                Step::Truth(truth) => Written::constant(truth.to_string(), Type::Truth),
                Step::Input(input) => Written(name(input), TIGHTEST),
                Step::Apply(operator, of) => {
                    Written::applied(*operator, &Vec::from_iter(of.iter().map(|&n| &written[n])))
                }
            });
        }
        let mut all = Vec::new();
        // Each step that is still to be listed, with its depth and whether it only carries on its parent's chain.
        let mut rest = vec![(self.steps.len() - 1, 0, false)];
        while let Some((step, depth, is_link)) = rest.pop() {
            let Written(Named { text, kind, is_constant, needs_target }, binding) = &written[step];
            let (is_count, operands) = match &self.steps[step] {
                Step::Apply(operator, operands) => (*operator == Operator::Count, &operands[..]),
                _ => (false, &[][..]),
            };
            if *is_constant {
                continue;
            }
            let is_listed = !is_link && !is_count;
            if is_listed {
                let (text, is_name) = (text.clone(), matches!(self.steps[step], Step::Input(_)));
                all.push(Subformula { step, depth, text, kind: *kind, is_name, needs_target: *needs_target });
            }
            let chains = [1, 2, 5, 6].contains(binding) && !is_count;
            rest.extend(operands.iter().enumerate().rev().map(|(n, &operand)| {
                (operand, depth + usize::from(is_listed), chains && n == 0 && written[operand].1 == *binding)
            }));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::parse;

    fn outline(text: &str) -> Vec<String> {
        let formula = parse(text, Type::Number, &|name| Ok((name.to_owned(), Type::Number))).unwrap();
        let name =
            |text: &String| Named { text: text.clone(), kind: Type::Number, is_constant: false, needs_target: false };
        Vec::from_iter(formula.subformulas(name).iter().map(|it| " ".repeat(it.depth) + &it.text))
    }

    #[test]
    fn a_formula_is_listed_term_by_term_without_its_constants() {
        assert_eq!(
            outline("a*(1 - b/100) + 2*3 - (c > 0.5)"),
            [
                "a * (1 - b / 100) + 2 * 3 - (c > 0.5)",
                " a * (1 - b / 100)",
                "  a",
                "  1 - b / 100",
                "   b / 100",
                "    b",
                " c > 0.5",
                "  c"
            ]
        );
        assert!(outline("2 * 3").is_empty());
    }

    #[test]
    fn brackets_are_kept_where_they_matter() {
        for text in ["a - (b - c)", "-(a + b) * c", "(a < b) == (c < d)", "not (a > 1 or b > 1) and c > 1"] {
            assert_eq!(outline(text)[0], text);
        }
        assert_eq!(outline("if((a > 1), min(b, 2), random())")[0], "if(a > 1, min(b, 2), random())");
    }
}
