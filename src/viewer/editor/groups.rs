//! The editor's page for a group's personality and quirks.

use egui::{Grid, Slider, SliderClamping, Ui};
use toml_edit::{InlineTable, Item, TableLike};

use super::keys::{edit_text, get, names_in, number, put, table_at};
use crate::{columns::TRAITS, scenario::MAX_GROUPS, viewer::theme};

/// A group's own value for a key, or else the one that it inherits through `like`.
fn inherited<'a>(root: &'a dyn TableLike, group: &str, table: &str, key: &str) -> Option<&'a Item> {
    let models = std::iter::successors(Some(group), |group| get(root, &["groups", group, "like"])?.as_str());
    models.take(MAX_GROUPS).find_map(|group| get(root, &["groups", group, table, key]))
}

/// The mean and the standard deviation of a trait, whichever way its distribution is written.
fn spread(item: Option<&Item>) -> [f64; 2] {
    let part = |key| number(item?.get(key)?.as_value()?);
    match (item.and_then(Item::as_value).and_then(number), part("mean"), part("min").zip(part("max"))) {
        (Some(all), ..) => [all, 0.0],
        (_, Some(mean), _) => [mean, part("sd").unwrap_or_default()],
        (.., Some((min, max))) => [min.midpoint(max), (max - min) / 12f64.sqrt()],
        _ => [0.5, 0.18],
    }
}

fn round(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

fn slide(ui: &mut Ui, label: &str, value: &mut f64, most: f64) -> bool {
    let slider = Slider::new(value, 0.0..=most).clamping(SliderClamping::Edits).fixed_decimals(2);
    let label = ui.label(label);
    ui.add(slider).labelled_by(label.id).changed()
}

pub(super) fn show(ui: &mut Ui, root: &mut dyn TableLike, group: &str) {
    ui.spacing_mut().slider_width = 140.0;
    theme::section(ui, "Personality");
    Grid::new("traits").show(ui, |ui| {
        for name in TRAITS {
            let [mut mean, mut sd] = spread(inherited(root, group, "traits", name));
            if slide(ui, &format!("mean {name}"), &mut mean, 1.0) | slide(ui, "spread", &mut sd, 0.5) {
                let drawn = inherited(root, group, "traits", name).filter(|drawn| drawn.get("mean").is_some());
                let bounds = ["min", "max"].map(|key| Some((key, number(drawn?.get(key)?.as_value()?)?)));
                let traits = table_at(root, &["groups", group, "traits"]);
                if get(traits, &[name, "mean"]).is_none() {
                    put(traits, &[name], InlineTable::new());
                }
                for (key, value) in
                    [("mean", round(mean)), ("sd", round(sd))].into_iter().chain(bounds.into_iter().flatten())
                {
                    put(traits, &[name, key], value);
                }
            }
            ui.end_row();
        }
    });
    theme::section(ui, "Quirks");
    let quirks = names_in(root, &["quirks"]);
    if quirks.is_empty() {
        theme::note(ui, "The scenario has none. Each is a [quirks.NAME] table in its file.");
    }
    for name in &quirks {
        let share = inherited(root, group, "quirks", name).and_then(Item::as_value).and_then(number);
        let mut share = share.unwrap_or_default();
        if ui.horizontal(|ui| slide(ui, &format!("share with {name}"), &mut share, 1.0)).inner {
            put(root, &["groups", group, "quirks", name], share);
        }
        // Not in a grid, whose cells start narrow and so keep a text field narrow.
        ui.push_id(name, |ui| edit_text(ui, root, &["quirks", name, "test"], "set off if", false));
    }
}
