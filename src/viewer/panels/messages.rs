//! Words over the map: progress, notices, a scenario's mistakes, and the help.

use egui::{Align2, Area, Grid, Id, Order, Rect, RichText, Ui, vec2};

use crate::viewer::theme;

const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Look",
        &[
            ("Scroll, + or -", "zoom, from the whole map down to one face"),
            ("Drag, or arrows", "move about"),
            ("Home or 0", "fit the whole map"),
            ("T", "tilt the view, or look straight down"),
            ("Right drag, Shift+drag", "go round the level"),
            ("Page Up, Page Down", "show one more floor, or one fewer"),
            ("C, G, I, L", "show or hide the controls, the plots, the description and the legend"),
            ("Ctrl and + or -", "make the panels larger or smaller"),
            ("S, V", "save a screenshot, or record an animation, in the current folder"),
        ],
    ),
    (
        "Question",
        &[
            ("Click", "inspect an agent; pause to see why it does what it does"),
            ("Double-click", "zoom to it and follow it"),
            ("F, P, Esc", "follow it, pin it as a card, and let it go"),
            ("/ or Ctrl+F", "find agents by name, id or formula"),
            ("N", "list the findings so far"),
        ],
    ),
    (
        "Run",
        &[
            ("Space", "pause or play"),
            ("Full stop, comma", "one tick, and rewind; or drag along the timeline"),
            ("[ or ]", "slower or faster"),
            ("R", "start again"),
            ("Ctrl+S", "save a snapshot of the run"),
            ("Drop a file", "open a scenario or a snapshot, or run this one on a map"),
        ],
    ),
    (
        "Change",
        &[
            ("E", "edit the level and its rules; there, Ctrl+Z undoes and Ctrl+S saves"),
            ("K", "fork the run side by side, or switch sides"),
            ("Right-click", "send the selected actor there"),
            ("Save the file", "start again with your changes"),
        ],
    ),
];

/// The splash screen, shown until the first run is built.
pub(in crate::viewer) fn splash(ui: &mut Ui, doing: &str) {
    ui.vertical_centered(|ui| {
        ui.add_space(0.4 * ui.available_height());
        ui.label(RichText::new("madding").size(44.0).color(theme::BRIGHT));
        ui.label(RichText::new(doing).color(theme::FAINT));
        ui.add_space(8.0);
        ui.spinner();
    });
}

pub(in crate::viewer) fn messages(
    ui: &Ui,
    pane: Rect,
    problem: &mut Option<(&str, String)>,
    notice: &mut Option<(String, f64)>,
    loading: Option<String>,
) {
    notice.take_if(|notice| ui.input(|input| input.time) > notice.1);
    let hovering = ui.input(|input| !input.raw.hovered_files.is_empty());
    let line = match notice {
        _ if hovering => Some("Drop a scenario to open it, or a map to run this one on it"),
        _ if loading.is_some() => loading.as_deref(),
        notice => notice.as_ref().map(|notice| notice.0.as_str()),
    };
    if line.is_none() && problem.is_none() {
        return;
    }
    let area = Area::new(Id::unique("messages")).order(Order::Foreground).pivot(Align2::CENTER_TOP);
    // A notice lets clicks through to the map.
    area.interactable(problem.is_some()).fixed_pos(pane.center_top() + vec2(0.0, 12.0)).show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if let Some(line) = line {
            theme::card().show(ui, |ui| ui.label(RichText::new(line).color(theme::BRIGHT)));
        }
        problem.take_if(|(heading, problem)| {
            let shown = theme::card().stroke((1.5, theme::WARNING)).inner_margin(12).show(ui, |ui| {
                ui.label(RichText::new(*heading).color(theme::WARNING));
                let words = RichText::new(problem.trim_end()).monospace().color(theme::BRIGHT);
                egui::ScrollArea::both()
                    .max_width(pane.width() - 48.0)
                    .max_height(pane.height() - 120.0)
                    .show(ui, |ui| ui.label(words));
                ui.button("Dismiss").clicked()
            });
            shown.inner
        });
    });
}

pub(in crate::viewer) fn help(ui: &Ui, open: &mut bool) {
    if !*open {
        return;
    }
    let modal = egui::Modal::new(Id::unique("help")).frame(theme::card().fill(theme::PANEL).inner_margin(22)).show(
        ui.ctx(),
        |ui| {
            ui.set_width(600.0);
            egui::ScrollArea::vertical().min_scrolled_height(ui.ctx().content_rect().height() - 80.0).show(ui, |ui| {
                ui.label(RichText::new("Every dot has a mind").heading().color(theme::BRIGHT));
                ui.label(
                    "Each agent has a personality, a mood and ties to others, and picks what to do by the scenario's \
                 formulas. Its colour and face show its mood, its shirt its group, and its badge what it is doing.",
                );
                for (title, rows) in HELP {
                    theme::section(ui, title);
                    Grid::new(title).min_col_width(120.0).spacing(vec2(8.0, 3.0)).show(ui, |ui| {
                        for (input, effect) in rows {
                            ui.label(RichText::new(*input).color(theme::BRIGHT));
                            ui.label(RichText::new(*effect).color(theme::FAINT));
                            ui.end_row();
                        }
                    });
                }
            });
        },
    );
    *open = !modal.should_close();
}
