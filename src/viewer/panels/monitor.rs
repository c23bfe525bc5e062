//! The inspector's parts on talking to an agent, on its plan, and on its episodes and quirks.

use egui::{Grid, ProgressBar, RichText, Slider, Ui, vec2};

use super::inspector::Wish;
use crate::{
    columns::Role,
    layout::constants::{STAGE_QUEUED, STAGE_WALKING},
    scenario::{
        BEGIN, Decider, Scenario,
        layers::{
            dialogue::Exchange,
            episodes::{EPISODES, MOST_INTENSE},
        },
    },
    sim::{
        Simulation,
        intent::{Intent, Step},
    },
    viewer::{person::Person, theme},
};

/// The agent's dialogue and its plan.
pub(super) fn intent(ui: &mut Ui, scenario: &Scenario, person: &Person, wishes: &mut Vec<Wish>) {
    if scenario.opening_of(person.group).is_some() {
        talk(ui, scenario, person, wishes);
    }
    if scenario.groups[person.group].decides_by(Decider::Plan) && !scenario.layers.planning.goals.is_empty() {
        plan(ui, scenario, person);
    }
}

fn talk(ui: &mut Ui, scenario: &Scenario, person: &Person, wishes: &mut Vec<Wish>) {
    theme::section(ui, "Dialogue");
    let exchange = Exchange::of(scenario, &person.mind);
    let answers = Vec::from_iter(exchange.iter().flat_map(Exchange::answers));
    let mut offer = |ui: &mut Ui, words: &str, number: u32| {
        if ui.add(egui::Button::new(words).wrap()).clicked() {
            wishes.push(Wish::Set(scenario.columns.index_of("answer"), number as f32));
        }
    };
    if let Some((_, words)) = exchange.and_then(|exchange| exchange.said) {
        ui.label(RichText::new(format!("“{words}”")).color(theme::BRIGHT));
        answers.iter().for_each(|&(number, words)| offer(ui, words, number));
    }
    if answers.is_empty() {
        offer(ui, "Talk", BEGIN);
    }
}

/// The traits outside their middle third that bear on a step, each with which way it moves the cost.
fn biases(step: &Step, scenario: &Scenario, person: &Person) -> String {
    let bias = |&(name, is_dearer): &(&str, bool)| {
        let value = scenario.columns.named(name).get(&person.mind);
        let sign = if (value > 0.5) == is_dearer { '+' } else { '−' };
        ((value - 0.5).abs() > 1.0 / 6.0).then(|| format!("{sign}{name}"))
    };
    Vec::from_iter(step.traits.iter().filter_map(bias)).join(" ")
}

fn plan(ui: &mut Ui, scenario: &Scenario, person: &Person) {
    let intent = Intent::of(scenario, &person.mind);
    theme::section(ui, "Plan");
    let Some((goal, later)) = intent.goals.split_first() else {
        theme::note(ui, "It has no goal.");
        return;
    };
    ui.label(format!("Goal: {goal}{}", String::from_iter(later.iter().map(|goal| format!(", then {goal}")))));
    if intent.steps.is_empty() {
        theme::note(ui, if intent.is_searching { "It is looking for a plan." } else { "It has no plan for now." });
    }
    Grid::new("plan").num_columns(3).spacing(vec2(8.0, 2.0)).min_row_height(0.0).show(ui, |ui| {
        for (n, step) in intent.steps.iter().enumerate() {
            let name = RichText::new(format!("{}. {}", n + 1, theme::short(&step.name, 14)));
            ui.label(match n.cmp(&intent.done) {
                std::cmp::Ordering::Less => name.color(theme::FAINT).strikethrough(),
                std::cmp::Ordering::Equal => name.color(theme::ACCENT),
                std::cmp::Ordering::Greater => name,
            });
            ui.label(format!("{:.1}", step.cost)).on_hover_text("Its cost");
            ui.add(egui::Label::new(RichText::new(biases(step, scenario, person)).small()).wrap())
                .on_hover_text("Each trait adds 30% to the cost, or takes it off");
            ui.end_row();
        }
    });
}

fn progress(ui: &mut Ui, simulation: &Simulation, person: &Person) {
    let scenario = &simulation.scenario;
    let word = |field| scenario.columns.named(field).bits(&person.mind);
    let is_there = ![STAGE_WALKING, STAGE_QUEUED].contains(&word("stage")) && person.action(scenario).is_some();
    let left = word("ends").saturating_sub(simulation.ticks());
    let done = if is_there { 1.0 - left as f32 / word("duration").max(1) as f32 } else { 0.0 };
    ui.add(ProgressBar::new(done).text(person.doing(scenario)).desired_height(16.0).corner_radius(3));
}

pub(super) fn episodes(ui: &mut Ui, simulation: &Simulation, person: &Person, wishes: &mut Vec<Wish>) {
    let columns = &simulation.scenario.columns;
    let word = |field| columns.named(field).bits(&person.mind);
    theme::section(ui, "Activity");
    progress(ui, simulation, person);
    theme::section(ui, "Episodes");
    let left = simulation.scenario.seconds_in(word("episode_ends").saturating_sub(simulation.ticks()));
    match word("episode").checked_sub(1) {
        Some(n) => ui.colored_label(theme::ACCENT, format!("In {} for {left:.0} s more.", EPISODES[n as usize])),
        None => theme::note(ui, "None, until an intensity passes its mark."),
    };
    ui.spacing_mut().slider_width = (ui.available_width() - 130.0).clamp(40.0, 130.0);
    Grid::new("episodes").num_columns(2).spacing(vec2(8.0, 3.0)).show(ui, |ui| {
        for (n, name) in EPISODES.into_iter().enumerate() {
            let Some(column) = columns.readable(&format!("intensity.{name}")) else { continue };
            let (mut value, label) = (columns[column].get(&person.mind) as f32, ui.label(name));
            let slider = Slider::new(&mut value, 0.0..=MOST_INTENSE).clamping(egui::SliderClamping::Edits);
            let slider = ui.add(slider.fixed_decimals(1)).labelled_by(label.id);
            let inset = slider.rect.height() / 2.5;
            let along = (person.thresholds[n] / MOST_INTENSE).min(1.0) * (ui.spacing().slider_width - 2.0 * inset);
            ui.painter().vline(slider.rect.left() + inset + along, slider.rect.y_range(), (2.0, theme::WARNING));
            wishes.extend((slider.changed() && value.is_finite()).then_some(Wish::Set(column, value)));
            ui.end_row();
        }
    });
    let active = columns.iter().filter(|column| column.role == Role::ActiveQuirks && column.bits(&person.mind) == 1);
    for name in active.filter_map(|column| column.name.strip_prefix("active.")) {
        ui.colored_label(theme::WARNING, format!("Its {name} is active."));
    }
}
