//! The inspector's parts on facets, temperament and tags, on what an agent has said, and on steering an actor.

use egui::{CollapsingHeader, RichText, Ui};

use super::inspector::{Wish, shares};
use crate::{
    columns::{FACETS, Role, TRAITS},
    scenario::{
        Scenario, Target,
        layers::temperament::{Remark, TEMPERAMENT},
    },
    viewer::{person::Person, theme},
};

pub(super) fn steer(ui: &mut Ui, scenario: &Scenario, (id, person): (u32, &Person), wishes: &mut Vec<Wish>) {
    let open = Vec::from_iter(
        scenario.actions.iter().enumerate().filter(|(_, action)| action.groups.0 >> person.group & 1 == 1),
    );
    if open.is_empty() || scenario.actors().all(|actor| actor.0 != id) {
        return;
    }
    theme::section(ui, "Steer");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for &(n, action) in open.iter().filter(|(_, action)| action.target != Target::Pointer) {
            wishes.extend(ui.button(theme::short(&action.name, 24)).clicked().then_some(Wish::Order(n)));
        }
    });
    if open.iter().any(|(_, action)| action.target == Target::Pointer) {
        theme::note(ui, "Right-click the map to send it there.");
    }
}

pub(super) fn show(ui: &mut Ui, scenario: &Scenario, person: &Person, wishes: &mut Vec<Wish>) {
    let columns = &scenario.columns;
    for (number, name) in TRAITS.iter().enumerate().filter(|_| scenario.layers.facets.is_on()) {
        let names = Vec::from_iter(FACETS[6 * number..][..6].iter().map(|facet| format!("facet.{}", facet[0])));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        CollapsingHeader::new(format!("Facets of {name}")).show_unindented(ui, |ui| {
            let mut edits = Vec::new();
            shares(ui, &names, scenario, person, &mut edits);
            // Keep the trait equal to the mean of its six facets.
            if let Some(&Wish::Set(facet, value)) = edits.first() {
                let change = (f64::from(value) - columns[facet].get(&person.mind)) / 6.0;
                wishes.push(Wish::Set(columns.index_of(name), (columns.named(name).get(&person.mind) + change) as f32));
            }
            wishes.extend(edits);
        });
    }
    if columns.find(TEMPERAMENT[0]).is_some() {
        theme::section(ui, "Temperament");
        if let Some(remark) = Remark::of(scenario, &person.mind) {
            let ([about, _, reason], at) = (remark.gist(scenario), scenario.seconds_in(remark.at));
            ui.label(RichText::new(format!("“{}”", remark.words(scenario))).color(theme::BRIGHT));
            theme::note(
                ui,
                format!("At {at:.0} s, on {about}{}{reason}.", if reason.is_empty() { "" } else { ", out of " }),
            );
        }
        shares(ui, &TEMPERAMENT, scenario, person, wishes);
    }
    for (title, prefix) in [("Tags", "tag."), ("Facts", "fact."), ("Quirks", "quirk.")] {
        let named = columns.iter().enumerate().filter(|(_, column)| column.role == Role::Tags);
        let named = Vec::from_iter(named.filter(|(_, column)| column.name.starts_with(prefix)));
        if named.is_empty() {
            continue;
        }
        theme::section(ui, title);
        ui.horizontal_wrapped(|ui| {
            for (index, column) in named {
                let mut has = column.bits(&person.mind) == 1;
                if ui.checkbox(&mut has, &column.name[prefix.len()..]).changed() {
                    wishes.push(Wish::Set(index, has.into()));
                }
            }
        });
    }
}
