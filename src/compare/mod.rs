//! Compares two sets of runs: what has changed by more than seeds do.

mod changes;
mod read;
mod side;
mod words;

use changes::{Pair, Test};
use serde::Serialize;
use side::Setting;
pub(crate) use side::Side;

use crate::error::{Error, Result, shorten};

/// Serialised, it is what `--json` prints.
#[derive(Serialize)]
pub(crate) struct Comparison {
    /// The two folders.
    sides: [String; 2],
    /// How many figures, findings and expectations have changed.
    changes: usize,
    settings: Vec<Pair>,
    notes: Vec<String>,
}

impl Comparison {
    pub fn of(sides: &[Side; 2]) -> Result<Self> {
        let (matches, mut notes) = (matches(sides)?, Vec::from_iter(sides.iter().flat_map(|side| side.notes.clone())));
        for (n, side) in sides.iter().enumerate() {
            let alone = side.settings.iter().filter(|&it| matches.iter().all(|pair| !std::ptr::eq(pair[n], it)));
            let names = Vec::from_iter(alone.map(Setting::name));
            notes.extend(
                (!names.is_empty()).then(|| format!("Only `{}` has {}.", side.path.display(), names.join("; "))),
            );
        }
        let mut pairs = Vec::from_iter(matches.into_iter().map(Pair::of));
        let (mut of_figures, mut of_others) = (Vec::new(), Vec::new());
        for Pair { figures, findings, expectations, .. } in &mut pairs {
            of_figures.extend(figures.iter_mut().map(|figure| &mut figure.test));
            of_others.extend(findings.iter_mut().chain(expectations).map(|it| &mut it.test));
        }
        [of_figures, of_others].into_iter().for_each(Test::conclude);
        let changed = |pair: &Pair| {
            let others = pair.findings.iter().chain(&pair.expectations).map(|it| &it.test);
            pair.figures.iter().map(|figure| &figure.test).chain(others).filter(|test| test.changed).count()
        };
        let sides = sides.each_ref().map(|side| side.path.display().to_string());
        Ok(Self { sides, changes: pairs.iter().map(changed).sum(), settings: pairs, notes })
    }
}

/// Pairs the settings that agree on every key that both have. A lone setting that matches none is the baseline of all.
fn matches([a, b]: &[Side; 2]) -> Result<Vec<[&Setting; 2]>> {
    let every_pair = || a.settings.iter().flat_map(|a| b.settings.iter().map(move |b| [a, b]));
    let agree = |[a, b]: &[&Setting; 2]| {
        let mut shared = a.keys.iter().filter_map(|(key, value)| Some(b.keys.get(key)? == value)).peekable();
        shared.peek().is_some() && shared.all(|agrees| agrees)
    };
    let matched = Vec::from_iter(every_pair().filter(agree));
    if !matched.is_empty() {
        return Ok(matched);
    }
    if a.settings.len() == 1 || b.settings.len() == 1 {
        return Ok(every_pair().collect());
    }
    let [a, b] = [a, b].map(|side| {
        let names = Vec::from_iter(side.settings.iter().take(4).map(|setting| shorten(&setting.name())));
        let more = if side.settings.len() > names.len() { " and more" } else { "" };
        format!("`{}` has {}{more}", side.path.display(), names.join("; "))
    });
    Err(Error::input(format!("the two have no setting in common: {a}, and {b}"))
        .help("give both sweeps the same `--vary`, or compare a sweep with the runs of a single setting"))
}
