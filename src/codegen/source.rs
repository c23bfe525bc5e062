//! Puts a shader's source together from its imports.
//!
//! A shader lists what it builds on in lines such as `// Imports: lib/agent, generated/mind`. Each is a file of
//! `shaders/`, or WGSL that is generated here. Joining them is enough, since WGSL's declarations may come in any order.

use std::{borrow::Cow, collections::BTreeSet};

use super::{behaviour, mind, switches};
use crate::{
    layout::{self, BufferPlan},
    scenario::{Scenario, layers},
};

/// Each file's path within `shaders/`, without `.wgsl`, and its text. `build.rs` lists them.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

const IMPORTS: &str = "// Imports: ";

/// The shaders that compiled formulas call, besides the layers' `name_shaders`.
const FOR_FORMULAS: [&str; 7] =
    ["generated/mind", "lib/formula", "lib/subject", "lib/ties", "decision/party", "spatial/sheets", "stats/reasons"];

/// The source of a shader, with all that it imports. `formulas` is any WGSL that its caller has compiled for it.
pub(crate) fn compose(shader: &str, formulas: &str, scenario: &Scenario, plan: &BufferPlan) -> String {
    let mut source = switches::constants(scenario, plan) + formulas;
    let (mut wanted, mut joined) = (Vec::from_iter(imports(formulas)), BTreeSet::new());
    wanted.push(shader.to_owned());
    while let Some(name) = wanted.pop() {
        if joined.insert(name.clone()) {
            let text = module(&name, scenario, plan);
            wanted.extend(imports(&text));
            source += &text;
        }
    }
    source
}

fn imports(text: &str) -> impl Iterator<Item = String> {
    let lists = text.lines().filter_map(|line| line.strip_prefix(IMPORTS));
    lists.flat_map(|list| list.split(',')).map(|name| name.trim().to_owned())
}

fn import_line<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    format!("{IMPORTS}{}\n", Vec::from_iter(names).join(", "))
}

/// The line of imports that compiled formulas need.
pub(super) fn formula_imports() -> String {
    import_line(FOR_FORMULAS.into_iter().chain(layers::all().flat_map(|layer| layer.name_shaders).copied()))
}

fn module(name: &str, scenario: &Scenario, plan: &BufferPlan) -> Cow<'static, str> {
    let text = match name.strip_prefix("generated/") {
        Some(name) => generated(name, scenario, plan).map(Cow::Owned),
        None => FILES.iter().find(|file| file.0 == name).map(|file| Cow::Borrowed(file.1)),
    };
    text.unwrap_or_else(|| panic!("there is no shader `{name}`"))
}

fn generated(name: &str, scenario: &Scenario, plan: &BufferPlan) -> Option<String> {
    let formulas = match name {
        "mind" => return Some(import_line(["lib/agent", "lib/records", "spatial/map"]) + &mind::accessors(scenario)),
        "rules" => return Some(rules(scenario, plan)),
        "offers" => import_line(["decision/targets", "perception/crowds"]) + &behaviour::offers(scenario),
        "conditions" => behaviour::conditions(scenario),
        "completions" => behaviour::completions(scenario),
        "agent_events" => behaviour::agent_events(scenario),
        "world_events" => behaviour::world_events(scenario),
        "move_gates" => behaviour::move_gates(scenario),
        "costs" => behaviour::costs(scenario),
        "metrics" => behaviour::metrics(scenario),
        _ => behaviour::declared(scenario, scenario.formula_sets().find(|set| set.function == name)?),
    };
    Some(formula_imports() + &formulas)
}

/// The struct `Rules` and its binding, which is in the address space that the tuning chooses.
fn rules(scenario: &Scenario, plan: &BufferPlan) -> String {
    let with_rules = layers::LAYERS.iter().filter(|layer| !(layer.1.rules)(scenario).is_empty());
    let of_layers = Vec::from_iter(with_rules.map(|layer| format!("layers/{}/rules", layer.0)));
    let members = String::from_iter(layout::rules(scenario).iter().map(|it| format!("{}: {},\n", it.name, it.kind)));
    let space = if plan.tuning.rules_in_storage { "storage, read" } else { "uniform" };
    import_line(of_layers.iter().map(String::as_str).chain(["lib/records"]))
        + &format!("struct Rules {{\n{members}}}\n@group(0) @binding(2) var<{space}> rules: Rules;\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{layout::Tuning, scenario::Overrides};

    /// Each word of some code, with the character after it. Comments and the names of members are left out.
    fn words(text: &str) -> Vec<(&str, char)> {
        let mut all = Vec::new();
        for line in text.lines().map(|line| line.split("//").next().unwrap()) {
            for piece in line.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)) {
                let end = piece.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(piece.len());
                all.extend((end > 0).then(|| (&piece[..end], piece[end..].chars().next().unwrap_or(' '))));
            }
        }
        all
    }

    /// The names that a module declares, each with the word that declares it.
    fn declarations(text: &str) -> Vec<(&str, &str)> {
        let declared = text.lines().filter_map(|line| {
            let line = if line.starts_with("@group") { &line[line.find("var")?..] } else { line };
            let (kind, rest) = match line.strip_prefix("var<") {
                Some(rest) => ("var", rest.split_once("> ")?.1),
                None => line.split_once(' ').filter(|it| it.0 != "var" || it.1.contains("texture"))?,
            };
            ["fn", "struct", "const", "alias", "var"].contains(&kind).then(|| (words(rest)[0].0, kind))
        });
        declared.collect()
    }

    fn uses(user: &str, module: &str) -> bool {
        let (all, own) = (words(user), declarations(user));
        let is_local = |name| all.windows(2).any(|pair| ["let", "var"].contains(&pair[0].0) && pair[1].0 == name);
        declarations(module).into_iter().filter(|it| own.iter().all(|own| own.0 != it.0)).any(|(name, kind)| {
            let mut after = all.iter().filter(|word| word.0 == name).map(|word| word.1);
            match kind {
                "fn" => after.any(|next| next == '('),
                "var" => after.any(|next| "[.".contains(next)) && !is_local(name),
                _ => after.next().is_some(),
            }
        })
    }

    #[test]
    fn each_shader_imports_exactly_what_it_uses() {
        let scenario = Scenario::load("hall", &Overrides::new()).unwrap();
        let plan = BufferPlan::new(&scenario, Tuning::FOR_HARDWARE);
        let mut wrong = Vec::new();
        for &(file, text) in FILES {
            let (listed, mut reached) = (BTreeSet::from_iter(imports(text)), BTreeSet::from([file.to_owned()]));
            let mut wanted = Vec::from_iter(listed.clone());
            while let Some(name) = wanted.pop() {
                if reached.insert(name.clone()) {
                    let imported = module(&name, &scenario, &plan);
                    wanted.extend(imports(&imported));
                    match (listed.contains(&name), uses(text, &imported)) {
                        (true, false) => wrong.push(format!("{file} imports {name} and does not use it")),
                        (false, true) => wrong.push(format!("{file} uses {name} and does not import it")),
                        _ => {}
                    }
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
