//! Parts a condition at its top-level `and`s, so that a result can say which part was false.

use super::{
    Formula, Operator, Step,
    lexer::{Token, tokens},
};

/// A longer condition's last clause is all the rest of it.
pub(crate) const MAX_CLAUSES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Clause {
    /// As it is written, on one line.
    pub text: String,
    /// How many top-level `and`s come after it.
    later: usize,
}

impl Clause {
    /// The clauses of a condition that parses. `or` binds more loosely than `and`, so with one at the top there is
    /// only one clause.
    pub fn all_of(text: &str) -> Vec<Self> {
        let (mut depth, mut ands) = (0, Vec::new());
        for (token, span) in tokens(text).unwrap_or_default() {
            match token {
                Token::Symbol("(") => depth += 1,
                Token::Symbol(")") => depth -= 1,
                Token::Name("and") if depth == 0 => ands.push(span),
                Token::Name("or") if depth == 0 => {
                    ands.clear();
                    break;
                }
                _ => {}
            }
        }
        let cuts = &ands[..ands.len().min(MAX_CLAUSES - 1)];
        let clause = |n: usize| {
            let start = n.checked_sub(1).map_or(0, |before| cuts[before].end);
            let (end, later) = cuts.get(n).map_or((text.len(), 0), |cut| (cut.start, ands.len() - n));
            Self { text: Vec::from_iter(text[start..end].split_whitespace()).join(" "), later }
        };
        (0..=cuts.len()).map(clause).collect()
    }
}

impl<I: Clone> Formula<I> {
    /// The step whose value is whether this clause of the formula, and all those before it, hold.
    pub fn step_through(&self, clause: &Clause) -> usize {
        (0..clause.later).fold(self.steps.len() - 1, |step, _| match &self.steps[step] {
            Step::Apply(Operator::And, both) => both[0],
            _ => step,
        })
    }

    /// The formula without the clauses that come after this one.
    pub fn through(&self, clause: &Clause) -> Self {
        Self { steps: self.steps[..=self.step_through(clause)].to_vec(), first_stream: self.first_stream }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::{Type, parse};

    #[test]
    fn only_top_level_ands_part_a_condition() {
        let texts = |text| Vec::from_iter(Clause::all_of(text).into_iter().map(|clause| clause.text));
        assert_eq!(
            texts("a  >\n1 and not (b and c) and if(d and e, f, g)"),
            ["a > 1", "not (b and c)", "if(d and e, f, g)"]
        );
        assert_eq!(texts("a and b or c and d"), ["a and b or c and d"]);
        assert_eq!(texts("(a or b) and sand"), ["(a or b)", "sand"]);
    }

    #[test]
    fn the_first_clause_to_fail_is_the_first_that_is_false() {
        let text = "(x != 0 and x != 0.5) and ".to_owned()
            + &Vec::from_iter((1..10).map(|n| format!("x != {n}"))).join(" and ");
        let formula = parse(&text, Type::Truth, &|_| Ok(((), Type::Number))).unwrap();
        let clauses = Clause::all_of(&text);
        assert_eq!(clauses[MAX_CLAUSES - 1].text, "x != 7 and x != 8 and x != 9");
        for x in 0..10 {
            let failed = clauses.iter().position(|it| formula.through(it).value(|()| Some(x as f64)) == Some(0.0));
            assert_eq!(failed, Some(x.min(MAX_CLAUSES - 1)));
        }
    }
}
