//! Writes formulas as branch-free WGSL, on top of `shaders/lib/formula.wgsl`.
//!
//! Beside each value runs its fault: whether an undefined operation went into it. Both sides of an
//! `if`, `and` or `or` are computed, but only the side that decides the result passes its fault on,
//! so `if(x > 0, 1 / x, 0)` is clean.

use super::{Formula, Operator, Step};

const CLEAN: &str = "false";

/// A finite number as WGSL, exactly.
pub(crate) fn literal(value: f32) -> String {
    format!("{value:e}f")
}

/// WGSL expressions for a formula's value and for whether it is faulty.
#[derive(Clone)]
pub(crate) struct Emitted {
    pub value: String,
    pub fault: String,
}

/// Collects the statements of formulas.
#[derive(Default)]
pub(crate) struct Emitter {
    statements: String,
    names: usize,
}

impl Emitter {
    /// `input` gives the WGSL for a name. The statements expect a random key called `key`.
    pub fn emit<I>(&mut self, formula: &Formula<I>, input: &dyn Fn(&I) -> String) -> Emitted {
        self.emit_steps(formula, input).pop().expect("a formula has a step")
    }

    /// The same, with the value of every step.
    pub fn emit_steps<I>(&mut self, formula: &Formula<I>, input: &dyn Fn(&I) -> String) -> Vec<Emitted> {
        let mut done: Vec<Emitted> = Vec::new();
        for (stream, step) in (formula.first_stream..).zip(&formula.steps) {
            let clean = |value| Emitted { value, fault: CLEAN.to_owned() };
            done.push(match step {
                Step::Number(value) => clean(format!("({})", literal(*value as f32))),
                Step::Truth(value) => clean(value.to_string()),
                Step::Input(name) => clean(input(name)),
                Step::Apply(operator, steps) => {
                    let operands: Vec<&Emitted> = steps.iter().map(|&step| &done[step]).collect();
                    self.apply(*operator, &operands, stream)
                }
            });
        }
        done
    }

    pub fn add_statement(&mut self, statement: &str) {
        self.statements += &format!("{statement}\n");
    }

    /// The statements since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.statements)
    }

    /// Whether any of these faults holds.
    pub fn any<'a>(&mut self, faults: impl IntoIterator<Item = &'a str>) -> String {
        let faults = faults.into_iter().filter(|&fault| fault != CLEAN).map(str::to_owned);
        faults.reduce(|a, b| self.bind(format!("{a} | {b}"))).unwrap_or(CLEAN.to_owned())
    }

    fn bind(&mut self, expression: String) -> String {
        self.names += 1;
        self.statements += &format!("let t{} = {expression};\n", self.names);
        format!("t{}", self.names)
    }

    fn apply(&mut self, operator: Operator, operands: &[&Emitted], stream: u32) -> Emitted {
        use Operator::*;
        let v = |n: usize| &operands[n].value;
        let values = || operands.iter().map(|operand| operand.value.clone());
        let infix = |symbol| format!("{} {symbol} {}", v(0), v(1));
        let call = |name| format!("{name}({})", values().collect::<Vec<_>>().join(", "));
        let mut fold = |name| values().reduce(|a, b| self.bind(format!("{name}({a}, {b})"))).unwrap_or_default();
        let expression = match operator {
            Add => infix("+"),
            Subtract => infix("-"),
            Less => infix("<"),
            AtMost => infix("<="),
            Greater => infix(">"),
            AtLeast => infix(">="),
            Equal => infix("=="),
            Unequal => infix("!="),
            And => infix("&"),
            Or => infix("|"),
            Negate => format!("-{}", v(0)),
            Not => format!("!{}", v(0)),
            If => format!("select({}, {}, {})", v(2), v(1), v(0)),
            Count => format!("select(0f, 1f, {})", v(0)),
            Min => fold("min"),
            Max => fold("max"),
            // WGSL's own `clamp` is undefined when the bounds cross.
            Clamp => format!("min(max({}, {}), {})", v(0), v(1), v(2)),
            Abs => call("abs"),
            Floor => call("floor"),
            Multiply => call("checked_multiply"),
            Divide => call("checked_divide"),
            Lerp => call("checked_lerp"),
            Mod => call("checked_mod"),
            Sqrt => call("checked_sqrt"),
            Exp => call("checked_exp"),
            Log => call("checked_log"),
            Random => format!("uniform_draw(mix_in(key, {stream}u))"),
        };
        let name = self.bind(expression);
        let inherited = self.inherited_fault(operator, operands);
        if matches!(operator, Multiply | Divide | Lerp | Mod | Sqrt | Exp | Log) {
            Emitted { value: format!("{name}.value"), fault: self.any([&*inherited, &format!("{name}.fault")]) }
        } else {
            Emitted { value: name, fault: inherited }
        }
    }

    fn inherited_fault(&mut self, operator: Operator, operands: &[&Emitted]) -> String {
        let fault = |n: usize| operands[n].fault.as_str();
        let (if_false, if_true) = match operator {
            Operator::If => (fault(2), fault(1)),
            Operator::And => (CLEAN, fault(1)),
            Operator::Or => (fault(1), CLEAN),
            _ => return self.any((0..operands.len()).map(fault)),
        };
        if if_false == CLEAN && if_true == CLEAN {
            return fault(0).to_owned();
        }
        let chosen = self.bind(format!("select({if_false}, {if_true}, {})", operands[0].value));
        self.any([fault(0), &chosen])
    }
}
