//! Drops the declarations of a shader that none of its entry points reaches.
//!
//! A kernel uses a small part of the files that it builds on. Without the rest it is parsed several times faster, and
//! two scenarios that differ only in what it does not use give the same text, and so share a pipeline.

use std::collections::HashMap;

/// The source must have no block comments. Its other comments are dropped too.
pub(super) fn prune(source: &str) -> String {
    let lines = source.lines().map(|line| line.split_once("//").map_or(line, |parts| parts.0).trim_end());
    let code = String::from_iter(lines.filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]));
    let all = declarations(&code);
    let mut unreached: HashMap<&str, usize> =
        all.iter().enumerate().filter_map(|(n, it)| Some((name(it)?, n))).collect();
    let is_root =
        |it: &str| name(it).is_none() || ["@compute", "@vertex", "@fragment"].iter().any(|stage| it.starts_with(stage));
    let mut reached = Vec::from_iter((0..all.len()).filter(|&n| is_root(all[n])));
    let mut next = 0;
    while let Some(&n) = reached.get(next) {
        reached.extend(words(all[n]).filter_map(|word| unreached.remove(word)));
        next += 1;
    }
    reached.sort_unstable();
    reached.dedup();
    reached.into_iter().flat_map(|n| [all[n], "\n"]).collect()
}

/// Splits WGSL into declarations. Each ends at a `;` or a `}` that is outside all braces.
fn declarations(code: &str) -> Vec<&str> {
    let mut depth = 0;
    let ends = |letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0 && matches!(letter, ';' | '}')
    };
    code.split_inclusive(ends).map(str::trim).filter(|it| !it.is_empty()).collect()
}

/// The words of some code, without the member names that follow a `.`.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split(|letter: char| !letter.is_ascii_alphanumeric() && !matches!(letter, '_' | '.'));
    paths.filter_map(|path| path.split('.').next()).filter(|word| !word.is_empty())
}

fn name(declaration: &str) -> Option<&str> {
    let mut rest = words(declaration).skip_while(|word| !["fn", "struct", "const", "alias", "var"].contains(word));
    match rest.next()? {
        "var" => words(declaration.split(':').next()?).last(),
        _ => rest.next(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_an_entry_point_reaches_is_kept() {
        let source = "const A = 1u; // not B;\nconst B = 2u;\nstruct Pair { unused: u32, b: u32 }\nfn unused() { _ = B; }\n\
            @group(0) @binding(0) var<storage, read_write> out: Pair;\nvar<private> spare: u32;\n\
            @compute @workgroup_size(A)\nfn main() { if true { out.spare = helper(); } }\nfn helper() -> u32 { return 1u; }";
        let kept = super::prune(source);
        let names = Vec::from_iter(super::declarations(&kept).into_iter().filter_map(super::name));
        // A member that is declared under a function's name keeps that function, which does no harm.
        assert_eq!(names, ["A", "B", "Pair", "unused", "out", "main", "helper"]);
        let kept = super::prune(&source.replace("unused: u32", "a: u32"));
        let names = Vec::from_iter(super::declarations(&kept).into_iter().filter_map(super::name));
        assert_eq!(names, ["A", "Pair", "out", "main", "helper"]);
    }
}
