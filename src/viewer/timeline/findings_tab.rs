//! The list of findings, in the left panel.

use egui::{Align, Button, CursorIcon, FontId, Layout, RichText, Sense, TextFormat, Ui, UiBuilder, text::LayoutJob};

use super::{
    findings::{Standing, title, visit},
    time_of,
};
use crate::{
    sim::Finding,
    viewer::{Pace, Session, camera::Lens, names, theme},
};

/// The tab's name, with the number of findings.
pub(in crate::viewer) fn findings_title(session: &Session) -> String {
    match session.findings.of(&session.simulation.scenario, Standing::Flaw).count() {
        0 => "Findings".to_owned(),
        count => format!("Findings ({count})"),
    }
}

pub(in crate::viewer) fn findings_tab(ui: &mut Ui, session: &mut Session, pace: &mut Pace, lens: &mut Lens) {
    session.findings.is_in_view = true;
    let (scenario, findings) = (&session.simulation.scenario, &session.findings);
    if !scenario.thresholds.is_on {
        theme::note(ui, "This scenario has `findings = false`, so nothing is looked for.");
        return;
    }
    let mut chosen = None;
    let mut list = |ui: &mut Ui, standing| {
        for (n, finding) in findings.of(scenario, standing) {
            let clicked = ui.push_id(n, |ui| card(ui, session, finding, standing, findings.is_visited(n))).inner;
            chosen = chosen.or(clicked.map(|example| (n, example)));
        }
    };
    egui::ScrollArea::vertical().id_salt("findings").auto_shrink(false).show(ui, |ui| {
        let until = time_of(scenario, findings.ticks);
        match findings.of(scenario, Standing::Flaw).next() {
            Some(_) => theme::note(ui, format!("Up to {until}. Click one to go and see.")),
            None => ui.label(format!("Up to {until}, nothing seems wrong. Jams, crushes and the like will show here.")),
        };
        list(ui, Standing::Flaw);
        let early = format!("These count only if they still hold at the end, at {} s.", scenario.seconds);
        for (standing, name, meaning) in [
            (Standing::Premature, "Too early to say", early.as_str()),
            (Standing::Intended, "Intended", "The scenario says that these are meant to happen."),
        ] {
            let count = findings.of(scenario, standing).count();
            if count > 0 {
                egui::CollapsingHeader::new(format!("{name} ({count})")).id_salt(name).show_unindented(ui, |ui| {
                    theme::note(ui, meaning);
                    list(ui, standing);
                });
            }
        }
    });
    if let Some((n, example)) = chosen {
        visit(session, pace, lens, n, example);
    }
}

/// Gives whether it was clicked, and if so on which example. An open card also has the hint and the examples.
fn card(ui: &mut Ui, session: &Session, finding: &Finding, standing: Standing, is_open: bool) -> Option<Option<usize>> {
    let colour = if standing == Standing::Flaw { theme::WARNING } else { theme::BRIGHT };
    let whole = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        let fill = theme::RAISED.gamma_multiply(if ui.response().hovered() { 0.9 } else { 0.45 });
        let frame = theme::card().fill(fill).stroke((1.0, if is_open { colour } else { theme::RAISED }));
        let contents = |ui: &mut Ui| {
            ui.set_width(ui.available_width());
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    theme::note(ui, format!("{:.0} s", finding.time));
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(egui::Label::new(RichText::new(title(finding)).color(colour)).truncate());
                    });
                });
            });
            ui.label(with_code(&finding.message, ui.visuals().text_color()));
            if is_open { details(ui, session, finding) } else { None }
        };
        frame.show(ui, contents).inner
    });
    let label = || egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Go to {}", title(finding)));
    whole.response.widget_info(label);
    let is_clicked = whole.response.on_hover_cursor(CursorIcon::PointingHand).clicked();
    (is_clicked || whole.inner.is_some()).then_some(whole.inner)
}

/// Gives the example that was clicked.
fn details(ui: &mut Ui, session: &Session, finding: &Finding) -> Option<usize> {
    let scenario = &session.simulation.scenario;
    ui.label(with_code(finding.intended.as_ref().unwrap_or(&finding.hint), theme::ACCENT));
    if scenario.ticks_in(finding.time) < session.first_tick() {
        let first = time_of(scenario, session.first_tick());
        theme::note(ui, format!("It began before {first}, which is as far back as this timeline goes."));
    }
    let mut clicked = None;
    for (n, example) in finding.examples.iter().enumerate() {
        let copy = if scenario.copies > 1 { format!(", copy {}", example.copy) } else { String::new() };
        let (name, id) = (names::of(scenario, example.agent), example.agent);
        if ui
            .add(Button::new(format!("{name} #{id} at {} s{copy}", example.time)).small().truncate().fill(theme::PANEL))
            .clicked()
        {
            clicked = Some(n);
        }
    }
    clicked
}

/// Sets what is between backticks in a brighter, fixed-width type.
fn with_code(text: &str, colour: egui::Color32) -> LayoutJob {
    let formats = [(FontId::proportional(12.5), colour), (FontId::monospace(11.5), theme::BRIGHT)];
    let mut job = LayoutJob::default();
    for (part, (font, colour)) in text.split('`').zip(formats.iter().cycle()) {
        job.append(part, 0.0, TextFormat { valign: Align::Center, ..TextFormat::simple(font.clone(), *colour) });
    }
    job
}
