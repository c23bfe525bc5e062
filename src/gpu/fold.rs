//! Drops the branches of a shader that its constants rule out, and the functions that only those call.
//!
//! A driver would find them too, but only after it has inlined and optimised them. Most scenarios use few of the
//! switches, so much of a kernel is such branches.

use std::collections::HashMap;

use wgpu::naga::{self, Arena, Block, Expression, Handle, Literal, LocalVariable, Module, Statement, UnaryOperator};

/// The module must be valid. No loop's `continuing` may use a value from its body, which is true of `for` and `while`.
pub(super) fn fold(module: &mut Module) {
    let Module { functions, entry_points, constants, global_expressions, .. } = module;
    let functions = functions.iter_mut().map(|(_, function)| function);
    for function in functions.chain(entry_points.iter_mut().map(|entry| &mut entry.function)) {
        let literal = |constant: Handle<naga::Constant>| &global_expressions[constants[constant].init];
        let (expressions, locals) = (&function.expressions, &function.local_variables);
        Folder { expressions, locals, literal: &literal, known: HashMap::new() }.fold(&mut function.body);
        // A name would keep an expression that is no longer reached.
        function.named_expressions.clear();
    }
    naga::compact::compact(module, naga::compact::KeepUnused::No);
}

struct Folder<'a> {
    expressions: &'a Arena<Expression>,
    locals: &'a Arena<LocalVariable>,
    literal: &'a dyn Fn(Handle<naga::Constant>) -> &'a Expression,
    /// naga turns `a && b` into a branch that sets a variable with no name. These are the ones that are constant.
    known: HashMap<Handle<LocalVariable>, bool>,
}

impl Folder<'_> {
    fn value_of(&self, expression: &Expression) -> Option<bool> {
        match *expression {
            Expression::Literal(Literal::Bool(value)) => Some(value),
            Expression::Constant(constant) => self.value_of((self.literal)(constant)),
            Expression::Unary { op: UnaryOperator::LogicalNot, expr } => Some(!self.value_of(&self.expressions[expr])?),
            Expression::Load { pointer } => self.known.get(&self.unnamed_at(pointer)?).copied(),
            _ => None,
        }
    }

    fn unnamed_at(&self, pointer: Handle<Expression>) -> Option<Handle<LocalVariable>> {
        let Expression::LocalVariable(variable) = self.expressions[pointer] else { return None };
        self.locals[variable].name.is_none().then_some(variable)
    }

    /// If a block ends by setting one of naga's own variables to a constant: that variable, and the value.
    fn result_of(&self, block: &Block) -> Option<(Handle<LocalVariable>, bool)> {
        let &Statement::Store { pointer, value } = block.last()? else { return None };
        self.unnamed_at(pointer).zip(self.value_of(&self.expressions[value]))
    }

    fn fold(&mut self, block: &mut Block) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            match &mut statement {
                Statement::If { condition, accept, reject } => {
                    if let Some(holds) = self.value_of(&self.expressions[*condition]) {
                        let mut taken = std::mem::take(if holds { accept } else { reject });
                        self.fold(&mut taken);
                        self.known.extend(self.result_of(&taken));
                        block.append(&mut taken);
                    } else {
                        self.fold(accept);
                        self.fold(reject);
                        self.known.extend(self.result_of(accept).filter(|&it| self.result_of(reject) == Some(it)));
                        block.push(statement, span);
                    }
                }
                other => {
                    match other {
                        Statement::Block(inner) => self.fold(inner),
                        Statement::Loop { body, .. } => self.fold(body),
                        Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| self.fold(&mut case.body)),
                        _ => {}
                    }
                    block.push(statement, span);
                }
            }
            if block.last().is_some_and(Statement::is_terminator) {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga::{self, valid};

    #[test]
    fn only_the_calls_that_constants_rule_out_are_dropped() {
        let cases = [
            ("if OFF { _ = f(); }", false),
            ("if OFF { } else { _ = f(); }", true),
            ("if !ON && out > 0u { _ = f(); }", false),
            ("if out > 0u && OFF && out < 9u { _ = f(); }", false),
            ("if out > 0u && ON { _ = f(); }", true),
            ("if ON || f() { out = 1u; }", false),
            ("if out > 0u || OFF { _ = f(); }", true),
            ("if !OFF { return; } let late = f(); out = u32(late);", false),
            ("for (var n = 0u; OFF && n < out; n++) { _ = f(); }", false),
            ("var flag = true; if ON { flag = false; } if out > 0u { flag = true; } if flag { _ = f(); }", true),
        ];
        for (body, is_called) in cases {
            let source = format!(
                "const ON = true; const OFF = false; @group(0) @binding(0) var<storage, read_write> out: u32;
                fn f() -> bool {{ out++; return true; }} @compute @workgroup_size(1) fn main() {{ {body} }}"
            );
            let mut module = naga::front::wgsl::parse_str(&source).unwrap();
            super::fold(&mut module);
            valid::Validator::new(valid::ValidationFlags::all(), Default::default()).validate(&module).unwrap();
            assert_eq!(module.functions.len(), usize::from(is_called), "{body}");
        }
    }
}
