//! Lines for the measures that the user has chosen, or else for the mean mood.

use egui::{ComboBox, PopupCloseBehavior, Role, Ui, WidgetInfo};
use egui_plot::{Line, LineStyle};

use super::{
    CHART, GAP, Row, Run,
    chart::{Chart, TimeAxis},
    note,
};
use crate::{
    columns::MOOD,
    render::scale::swatch,
    text::figure,
    viewer::{fork::Side, theme},
};

const MEAN_MOOD: &str = "Mean mood";

#[derive(Default)]
pub(super) struct Measures {
    pub chosen: Vec<String>,
}

/// A measure that is plotted.
pub(super) struct Plotted {
    name: String,
    /// The index of its colour.
    swatch: usize,
    /// Its least and its greatest value, in any run.
    range: [f64; 2],
}

impl Measures {
    /// The chosen measures that some run has.
    fn known(&self, runs: &[Run]) -> Vec<String> {
        let is_known = |name: &&String| runs.iter().any(|run| run.readings.values(name).is_some());
        self.chosen.iter().filter(is_known).cloned().collect()
    }

    /// The measures that can share an axis: those that stay between -1 and 1, other fractions, and whole numbers.
    /// On one axis, a count of thousands would flatten a share.
    pub fn groups(&self, runs: &[Run]) -> Vec<Vec<Plotted>> {
        let known = self.known(runs);
        let names = if known.is_empty() { MOOD.map(String::from).to_vec() } else { known };
        let mut groups: [Vec<Plotted>; 3] = Default::default();
        for (swatch, name) in names.into_iter().enumerate() {
            let values = runs.iter().filter_map(|run| run.readings.values(&name)).flatten().flatten();
            let values = values.copied().filter(|value| value.is_finite());
            // Rounding leaves the mean mood of a calm crowd slightly off 0, which should not fill the chart.
            let is_mood = MOOD.contains(&name.as_str());
            let least = if is_mood { [-0.1, 0.1] } else { [0.0; 2] };
            let range = values.clone().fold(least, |[low, high], value| [value.min(low), value.max(high)]);
            let is_whole = !is_mood && values.into_iter().all(|value| value.fract() == 0.0);
            let group = if is_whole { 0 } else { 1 + usize::from(range[1].max(-range[0]) <= 1.0) };
            groups[group].push(Plotted { name, swatch, range });
        }
        groups.into_iter().filter(|group| !group.is_empty()).collect()
    }

    pub fn show(&mut self, ui: &mut Ui, runs: &[Run], mut groups: Vec<Vec<Plotted>>, time: &mut TimeAxis, rows: usize) {
        ui.horizontal(|ui| self.heading(ui, runs));
        let mut row = Row(ui.available_rect_before_wrap());
        let room = (((row.0.width() + GAP + 1.0) / (CHART + GAP)) as usize).clamp(1, groups.len());
        let crowded_out = groups.split_off(room);
        groups[room - 1].extend(crowded_out.into_iter().flatten());
        let width = row.share(room);
        for (n, group) in groups.iter().enumerate() {
            row.add(ui, n, width, |ui| lines(ui, runs, group, time, rows));
        }
    }

    fn heading(&mut self, ui: &mut Ui, runs: &[Run]) {
        ui.spacing_mut().button_padding.y = 0.0;
        ui.spacing_mut().item_spacing.x = 6.0;
        let known = self.known(runs);
        let shown = match &known[..] {
            [] => MEAN_MOOD.to_owned(),
            [one] => theme::short(one, 16),
            several => format!("{} measures", several.len()),
        };
        let list =
            ComboBox::from_id_salt("measure").width(96.0).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let list = list.selected_text(shown).show_ui(ui, |ui| self.list(ui, runs));
        list.response.widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, "Measure"));

        let now =
            |run: Run| run.readings.values(&known[0]).and_then(|values| *values.last()?).map_or("none".into(), figure);
        let remark = match (known.len(), runs) {
            (1, &[only]) => format!("now {}", now(only)),
            (1, &[a, b]) => format!("now {} in A (dashed), {} in B", now(a), now(b)),
            (_, [_, _]) => "A dashed, B solid".to_owned(),
            _ => String::new(),
        };
        note(ui, &remark);
    }

    fn list(&mut self, ui: &mut Ui, runs: &[Run]) {
        ui.spacing_mut().item_spacing.y = 0.0;
        if ui.selectable_label(self.known(runs).is_empty(), MEAN_MOOD).clicked() {
            self.chosen.clear();
        }
        theme::note(ui, "Or any number of these");
        let mut listed: Vec<&String> = Vec::new();
        for name in runs.iter().flat_map(|run| &run.readings.series).map(|series| &series.name) {
            if listed.contains(&name) {
                continue;
            }
            listed.push(name);
            let place = self.chosen.iter().position(|chosen| chosen == name);
            if ui.selectable_label(place.is_some(), name).clicked() {
                match place {
                    Some(place) => drop(self.chosen.remove(place)),
                    None => self.chosen.push(name.clone()),
                }
            }
        }
    }
}

fn lines(ui: &mut Ui, runs: &[Run], group: &[Plotted], time: &mut TimeAxis, key_rows: usize) {
    let keys = Vec::from_iter(group.iter().map(|line| (line.name.as_str(), swatch(line.swatch))));
    theme::coloured_keys(ui, keys.clone(), key_rows);
    let keys = Vec::from_iter(keys.into_iter().map(|(name, colour)| (name, theme::colour(colour))));
    let names = Vec::from_iter(keys.iter().map(|key| key.0));
    let name = if names == MOOD { MEAN_MOOD.to_owned() } else { names.join(", ") };
    let range = group.iter().fold([0.0; 2], |[low, high], line| [line.range[0].min(low), line.range[1].max(high)]);
    let value = |key: usize, run: Run, sample: usize| run.readings.values(names[key])?[sample].map(figure);
    Chart { name: &name, range, keys: &keys, runs, value: &value }.show(ui, time, |plot| {
        for (run, &(name, colour)) in runs.iter().flat_map(|run| keys.iter().map(move |key| (run, key))) {
            let values = run.readings.values(name).unwrap_or_default().iter().zip(&run.readings.times);
            let points = Vec::from_iter(values.filter_map(|(value, &time)| Some([time, (*value)?])));
            let style = if run.side == Some(Side::A) { LineStyle::Dashed { length: 4.0 } } else { LineStyle::Solid };
            plot.line(Line::new("", points).color(colour).width(1.8).style(style));
        }
    });
}
