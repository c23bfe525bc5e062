//! `madding bench`.

use super::{
    Exit, arguments,
    console::{complain, note, print, say},
    spinner,
};
use crate::{
    bench::{Bench, CASES, Case, Earlier, HEADER, Measurement, Record, Trial, write_page},
    error::{Error, Result},
    files::{folder_of, prepare_folder},
    gpu::Gpu,
    layout::Tuning,
    text::thousands,
};

pub(super) fn bench(arguments: &arguments::Bench) -> Result<Exit> {
    let earlier = arguments.compare.as_deref().map(Earlier::read).transpose()?;
    let mut overrides = arguments.choice.overrides();
    let asked = overrides.agents.take();
    if asked == Some(0) {
        return Err(
            Error::input("there is nothing to time with no agents").help("give `--agents` a number such as 10000")
        );
    }
    let mut names = match (&arguments.choice.scenario, &earlier) {
        (Some(name), _) => vec![name.to_string_lossy().into_owned()],
        _ if arguments.tune => vec!["town".to_owned()],
        (_, Some(earlier)) => earlier.cases.iter().map(|case| case.name.clone()).collect(),
        _ => CASES.map(|case| case.0.to_owned()).into(),
    };
    names.dedup();
    let cases: Vec<Case> = names.iter().map(|name| Case::named(name, &overrides)).collect::<Result<_>>()?;
    cases.iter().try_for_each(|case| arguments.choice.accept(&case.scenario(None, &overrides)?))?;
    // `--json` may bring the earlier file up to date, but not drop any of its cases.
    let overwrites = arguments.choice.outputs.protect(&arguments.compare);
    let mut held = earlier.iter().flat_map(|earlier| &earlier.cases);
    if !held.all(|case| names.contains(&case.name) && asked.is_none_or(|agents| agents == case.agents)) {
        overwrites.clone()?;
    }
    if arguments.tune {
        cases[0].check_tunable()?;
    }
    arguments.json.iter().chain(&arguments.html).try_for_each(|path| prepare_folder(folder_of(path)))?;
    let bench = Bench::new(Gpu::open(arguments.choice.adapter.as_deref(), None)?, overrides)?;
    let mut session = Session {
        arguments,
        record: Record::new(&bench, arguments.budget_ms),
        bench: &bench,
        earlier: earlier.as_ref(),
        updates_earlier: overwrites.is_err(),
        unwritten: Vec::new(),
    };
    print(&format!("madding {} on {}", env!("CARGO_PKG_VERSION"), bench.gpu.adapter));
    if arguments.tune {
        return tune(&bench, &cases[0], asked).map(|()| Exit::Done);
    }
    print(&format!("Switches on: {}", session.record.tuning));
    print(&format!("A shader copies {:.1} GB/s, read and written together.\n\n{HEADER}", bench.bandwidth / 1e9));
    let ran = cases.iter().try_for_each(|case| session.run(case, asked));
    if session.updates_earlier && ran.is_ok() {
        session.unwritten.extend(arguments.json.iter().filter_map(|path| session.record.write(path).err()));
    }
    session.unwritten.iter().for_each(complain);
    ran?;

    let record = &session.record;
    for sizes in record.cases.chunk_by(|a, b| a.name == b.name) {
        let largest = &sizes[sizes.len() - 1];
        print(&format!("\n{}", largest.passes_table(earlier.as_ref().and_then(|earlier| earlier.case_of(largest)))));
    }
    let is_as_fast = earlier.as_ref().map_or(Ok(true), |earlier| compare(&bench, record, earlier))?;
    let all_fit = arguments.budget_ms.is_none() || record.cases.len() == cases.len();
    if !session.unwritten.is_empty() {
        return Ok(Exit::BadInput);
    }
    Ok(Exit::unless_met(is_as_fast && all_fit && record.cases.iter().all(|case| case.check.ok)))
}

fn tune(bench: &Bench, case: &Case, agents: Option<u64>) -> Result<()> {
    let path = Tuning::prepare_cache(&bench.gpu)?;
    // A GPU needs a large crowd to be kept busy.
    let usual = if bench.gpu.adapter.software { 50_000 } else { 500_000 };
    let agents = match agents {
        Some(agents) => agents,
        None if case.name == "town" => case.most_agents(&bench.gpu, &bench.overrides).min(usual),
        // Use the scenario's own population, since its map may have room for no more.
        None => {
            case.scenario(None, &bench.overrides).map(|it| u64::from(it.agents_per_copy()) * u64::from(it.copies))?
        }
    };
    let (name, first) = (&case.name, Tuning::usual_for(&bench.gpu));
    print(&format!(
        "Tuning on {name} at {}. It starts from the default switches: {first}\n\n{}",
        thousands(agents),
        Trial::HEADER
    ));
    let bar = spinner(&bench.progress);
    let best = bench.tune(case, agents, &mut |trial| {
        bar.suspend(|| print(&trial.line()));
        Ok(())
    })?;
    drop(bar);
    best.keep_for(&bench.gpu)?;
    print(&format!("\nSwitches on from now: {best}\nKept in {}; remove that file to undo it.", path.display()));
    Ok(())
}

struct Session<'a> {
    arguments: &'a arguments::Bench,
    bench: &'a Bench,
    earlier: Option<&'a Earlier>,
    record: Record,
    /// Whether `--json` names the earlier file, which then stays until all is measured.
    updates_earlier: bool,
    /// Why files could not be written the last time. The measuring goes on, for the sake of the other outputs.
    unwritten: Vec<Error>,
}

impl Session<'_> {
    fn run(&mut self, case: &Case, asked: Option<u64>) -> Result<()> {
        let (bench, bar) = (self.bench, spinner(&self.bench.progress));
        if let Some(budget) = self.arguments.budget_ms {
            let best = bench.fill(case, budget, &mut |tried| bar.suspend(|| say(&tried.line())))?;
            let fit = best.as_ref().map_or("no".to_owned(), |best| thousands(best.agents));
            best.map_or(Ok(()), |best| bar.suspend(|| self.keep(case, best)))?;
            bar.suspend(|| print(&format!("{fit} agents of {} fit in {budget} ms", case.name)));
            return Ok(());
        }
        let before = self.earlier.iter().flat_map(|earlier| &earlier.cases).filter(|earlier| earlier.name == case.name);
        let sizes = asked.map_or_else(|| before.map(|earlier| earlier.agents).collect(), |agents| vec![agents]);
        let patience = self.arguments.patience;
        let mut keep = |measured| bar.suspend(|| self.keep(case, measured));
        if sizes.is_empty() {
            return bench.climb(case, patience, &mut keep);
        }
        sizes.into_iter().try_for_each(|agents| keep(bench.measure(case, agents)?))
    }

    /// Records a measurement. The files are rewritten each time, so that stopping loses only what is under way.
    fn keep(&mut self, case: &Case, mut measured: Measurement) -> Result<()> {
        /// A busy moment on the machine can slow a whole measurement, so a slowdown must persist through these retries.
        const MORE_TRIES: usize = 2;
        if let Some(earlier) = self.earlier.and_then(|earlier| earlier.times_of(&measured)) {
            for _ in 0..MORE_TRIES {
                if measured.tick_ms.is_slower_than(earlier) {
                    let again = self.bench.measure(case, measured.agents)?;
                    measured = if again.tick_ms.median < measured.tick_ms.median { again } else { measured };
                }
            }
        }
        print(&measured.line());
        self.record.cases.push(measured);
        let json = self.arguments.json.iter().filter(|_| !self.updates_earlier).map(|path| self.record.write(path));
        let html = self.arguments.html.iter().map(|path| write_page(path, &self.record));
        self.unwritten = json.chain(html).filter_map(Result::err).collect();
        Ok(())
    }
}

/// Prints the comparison. Returns true if nothing is slower.
fn compare(bench: &Bench, record: &Record, earlier: &Earlier) -> Result<bool> {
    let pairs = Vec::from_iter(record.cases.iter().filter_map(|now| Some((now, earlier.times_of(now)?))));
    if pairs.is_empty() {
        return Err(Error::input("the earlier file has none of these cases at these sizes")
            .help("leave out the case and `--agents` to measure what it has"));
    }
    if earlier.adapter != serde_json::json!(record.adapter) || earlier.options != bench.overrides.arguments() {
        note("the earlier file is from another adapter or driver, or had other options");
    }
    print("\ncase          agents   ms before     ms now   change  allowed");
    for (now, then) in &pairs {
        let (change, allowed) = (now.tick_ms.median / then.median - 1.0, then.allowance(&now.tick_ms));
        let verdict = if now.tick_ms.is_slower_than(then) { "  SLOWER" } else { "" };
        let (name, agents) = (&now.name, thousands(now.agents));
        print(&format!(
            "{name:9} {agents:>10} {:11.3} {:10.3} {:+7.0}% {:+7.0}%{verdict}",
            then.median,
            now.tick_ms.median,
            100.0 * change,
            100.0 * allowed
        ));
    }
    Ok(pairs.iter().all(|(now, then)| !now.tick_ms.is_slower_than(then)))
}
