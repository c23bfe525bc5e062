//! `madding sweep`.

use super::{
    Exit, arguments,
    console::{complain, note, print},
    runner::{Runner, catch_interruptions, is_interrupted},
};
use crate::{
    error::Result,
    gpu::Gpu,
    sweep::{Standing, Sweep},
};

pub(super) fn sweep(arguments: &arguments::Sweep) -> Result<Exit> {
    let scenario = arguments.choice.load()?;
    let mut sweep = Sweep::open(&scenario, arguments.vary.clone(), arguments.seeds, &arguments.out)?;
    sweep.notes().into_iter().filter(|&new| scenario.notes().all(|said| said != new)).for_each(note);
    drop(scenario);
    sweep.refusals().for_each(|(setting, error)| complain(&error.clone().prefixed(format!("{setting} is skipped"))));
    let Standing { runs, done: earlier, .. } = sweep.standing();
    catch_interruptions();
    let ran = run_batches(&mut sweep, arguments.choice.adapter.as_deref(), earlier, runs);
    let written = sweep.write(&arguments.out);
    if let Err(error) = ran {
        written.unwrap_or_else(|error| complain(&error));
        return Err(error);
    }
    written?;
    let Standing { done, disappointing, failed, failure, .. } = sweep.standing();
    let counts =
        [(earlier, "were done before"), (disappointing, "failed an expectation"), (failed, "could not be run")];
    let counts =
        String::from_iter(counts.iter().filter(|count| count.0 > 0).map(|(count, what)| format!("; {count} {what}")));
    let rest = if done < runs { " The same command tries the rest." } else { "" };
    print(&format!(
        "{done} of {runs} runs are done{counts}.{rest}\nWrote runs.csv, means.csv and report.html in {}",
        arguments.out.display()
    ));
    Ok(match failure {
        _ if is_interrupted() => Exit::Interrupted,
        Some(kind) => kind.into(),
        None => Exit::unless_met(disappointing == 0),
    })
}

fn run_batches(sweep: &mut Sweep, adapter: Option<&str>, mut begun: usize, runs: usize) -> Result<()> {
    let mut kept = None;
    for batch in sweep.batches().iter().take_while(|_| !is_interrupted()) {
        let gpu = kept.take().map_or_else(|| Gpu::open(adapter, None), Ok)?;
        let name = sweep.name_of(batch);
        let mut runner = Runner { label: Some(format!("{begun} of {runs} runs; {name}")), ..Runner::default() };
        let outcomes =
            sweep.job(batch).and_then(|job| job.run(&gpu, &mut |simulation, end| runner.run(simulation, end)));
        match &outcomes {
            // The next batch gets a new device, in case this one is lost.
            Err(error) => complain(&error.clone().prefixed(format!("{name} failed with seed {}", batch.seeds[0]))),
            Ok(_) => kept = Some(gpu),
        }
        sweep.record(batch, outcomes)?;
        begun += batch.seeds.len();
    }
    Ok(())
}
