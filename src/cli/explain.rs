//! `madding explain`.

use super::{arguments::Explain, check_agent, runner::Runner, tick_at};
use crate::{error::Result, report::story::Biographer};

pub(super) fn explain(arguments: &Explain) -> Result<String> {
    let Explain { from, agent, copy, at, json } = arguments;
    let start = from.load()?;
    check_agent(&start.scenario, *copy, Some(*agent))?;
    let end = tick_at(&start, at.unwrap_or(start.scenario.seconds))?;
    let mut simulation = from.begin(&start, None)?;
    let mut biographer = Biographer::new(&simulation, *copy, *agent)?;
    Runner::default().run_with(&mut simulation, end, |simulation| biographer.catch_up(simulation))?;
    let story = biographer.finish(&mut simulation)?;
    Ok(if *json { serde_json::to_string_pretty(&story).expect("its keys are text") } else { story.to_string() })
}
