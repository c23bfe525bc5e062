//! The tab Controls: colours, pokes, parameters, and starting again.

use egui::{ComboBox, DragValue, Grid, RichText, Slider, SliderClamping, Ui};
use glam::Vec3;

use crate::{
    error::Result,
    formula::LARGEST,
    render::{HeatLayer, Look},
    scenario::{MAX_AGENTS, On, Scenario},
    sim::probe::Nudge,
    viewer::{Loader, Recipe, Session, map::Armed, theme},
};

/// The width of a control beside its label.
const FIELD: f32 = 150.0;

/// Events that any scenario can be poked with: what they add to pleasantness, energy and dominance.
const POKES: [(&str, Vec3); 4] = [
    ("Cheer", Vec3::new(1.2, 1.0, 0.2)),
    ("Scare", Vec3::new(-1.4, 1.4, -0.9)),
    ("Soothe", Vec3::new(1.0, -1.2, 0.0)),
    ("Sadden", Vec3::new(-1.2, -1.0, -0.2)),
];

#[derive(Default)]
pub(in crate::viewer) struct Controls {
    layers: Vec<HeatLayer>,
    formula: String,
    mistake: Option<String>,
    armed: Option<Nudge>,
    radius: f32,
    /// The number of agents and the seed for the next run.
    agents: u64,
    seed: u64,
}

impl Controls {
    /// For a new run.
    pub fn reset(&mut self, session: &Session) {
        let scenario = &session.simulation.scenario;
        *self = Self {
            layers: HeatLayer::all(scenario),
            formula: Some(std::mem::take(&mut self.formula))
                .filter(|text| HeatLayer::parse(scenario, "", text).is_ok())
                .unwrap_or_default(),
            radius: (scenario.world.size().min_element() / 15.0).clamp(2.0, 100.0).round(),
            agents: scenario.regulars().into(),
            seed: scenario.luck,
            ..Self::default()
        };
    }

    pub fn armed_poke(&self) -> Option<Armed> {
        self.armed.map(|nudge| Armed { nudge, radius: self.radius })
    }

    /// Gives whether it was armed.
    pub fn disarm(&mut self) -> bool {
        self.armed.take().is_some()
    }

    /// Gives a run to start, if one is asked for.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        loader: &Loader,
        look: &mut Look,
    ) -> Result<Option<Recipe>> {
        let contents = |ui: &mut Ui| {
            ui.spacing_mut().slider_width = FIELD - 56.0;
            self.colours(ui, &session.simulation.scenario, look);
            self.pokes(ui, &session.simulation.scenario);
            parameters(ui, session)?;
            Ok(self.restart(ui, session, loader))
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents).inner
    }

    fn colours(&mut self, ui: &mut Ui, scenario: &Scenario, look: &mut Look) {
        theme::section(ui, "Colours");
        Grid::new("colours").num_columns(2).min_col_width(70.0).show(ui, |ui| {
            let heatmaps = self.layers.iter().filter(|layer| layer.makes_heatmap());
            choose_layer(ui, "Heatmap", &mut look.heat, "none", heatmaps);
            let label = ui.label("Opacity");
            ui.add_enabled(look.heat.is_some(), Slider::new(&mut look.opacity, 0.0..=1.0).fixed_decimals(2))
                .labelled_by(label.id);
            ui.end_row();
            let (unchosen, layers) =
                (look.usual_agents(), self.layers.iter().filter(|layer| layer.run_map().is_none()));
            choose_layer(ui, "Agents", &mut look.agents, unchosen, layers);
        });
        let label = theme::note(ui, "Or a heatmap of any formula");
        let field = egui::TextEdit::singleline(&mut self.formula)
            .hint_text("extraversion * nearby")
            .desired_width(f32::INFINITY);
        let field = ui.add(field.font(egui::TextStyle::Monospace)).labelled_by(label.id);
        if field.changed() {
            self.mistake = None;
        }
        if field.lost_focus()
            && ui.input(|input| input.key_pressed(egui::Key::Enter))
            && !self.formula.trim().is_empty()
        {
            match HeatLayer::parse(scenario, "formula", &self.formula) {
                Ok(layer) if layer.makes_heatmap() => {
                    self.layers.extend((!self.layers.contains(&layer)).then(|| layer.clone()));
                    look.heat = Some(layer);
                }
                Ok(layer) => look.agents = Some(layer),
                Err(error) => {
                    self.mistake = Some(Vec::from_iter([error.message].into_iter().chain(error.help)).join("; "));
                    field.request_focus();
                }
            }
        }
        if let Some(mistake) = &self.mistake {
            ui.label(RichText::new(mistake).small().color(theme::WARNING));
        }
    }

    fn pokes(&mut self, ui: &mut Ui, scenario: &Scenario) {
        theme::section(ui, "Drop an event");
        // An event that recurs everywhere is a rule of the world, so it is not offered as a poke.
        let own = scenario.events.iter().enumerate().filter(|(_, event)| {
            event.scene.on == On::Agents
                && (event.scene.place.is_some()
                    || event.is_injected
                    || (event.every.is_none() && event.at > 0.0 && event.at.is_finite()))
        });
        let own = own.map(|(index, event)| (event.name.as_str(), Nudge::Event(index)));
        // The scenario's own event stands in for the built-in one of its name.
        let built_in = POKES.into_iter().filter(|poke| !own.clone().any(|own| own.0.eq_ignore_ascii_case(poke.0)));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 5.0;
            for (name, nudge) in own.clone().chain(built_in.map(|(name, mood)| (name, Nudge::Mood(mood)))) {
                let what = match nudge {
                    Nudge::Mood(mood) => {
                        format!("Adds {} to pleasantness, {} to energy and {} to dominance", mood.x, mood.y, mood.z)
                    }
                    Nudge::Event(_) => "The scenario's own event".to_owned(),
                };
                if ui
                    .add(egui::Button::new(theme::short(name, 24)).selected(self.armed == Some(nudge)))
                    .on_hover_text(what)
                    .clicked()
                {
                    self.armed = Some(nudge).filter(|_| self.armed != Some(nudge));
                }
            }
        });
        Grid::new("poke").num_columns(2).min_col_width(70.0).show(ui, |ui| {
            let label = ui.label("Radius");
            ui.add(Slider::new(&mut self.radius, 1.0..=500.0).logarithmic(true).fixed_decimals(0).suffix(" m"))
                .labelled_by(label.id);
        });
        theme::note(
            ui,
            if self.armed.is_some() { "Click the map to drop it. Esc stops." } else { "Pick one, then click the map." },
        );
    }

    fn restart(&mut self, ui: &mut Ui, session: &mut Session, loader: &Loader) -> Option<Recipe> {
        let recipe = loader.recipe();
        theme::section(ui, "Run");
        let scenario = &session.simulation.scenario;
        let (mut asked, mut copy) = (None, session.copy);
        Grid::new("run").num_columns(2).min_col_width(70.0).show(ui, |ui| {
            let label = ui.label("Scenario");
            let choice = ComboBox::from_id_salt("scenario")
                .width(FIELD)
                .height(ui.ctx().content_rect().height())
                .truncate()
                .selected_text(scenario.title())
                .show_ui(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for choice in loader.choices() {
                        let name = choice.shown().file_name().unwrap_or_default().to_string_lossy();
                        if ui.selectable_label(choice.shown() == recipe.shown(), name).clicked() {
                            asked = Some(choice);
                        }
                    }
                    theme::note(ui, "Or drop a file on the window");
                });
            choice.response.labelled_by(label.id);
            ui.end_row();
            let most = MAX_AGENTS / u64::from(scenario.copies);
            let speed = self.agents as f64 / 100.0 + 1.0;
            number(ui, "Population", DragValue::new(&mut self.agents).range(0..=most).speed(speed));
            number(ui, "Seed", DragValue::new(&mut self.seed));
            if scenario.copies > 1 {
                number(ui, "Copy", DragValue::new(&mut copy).range(0..=scenario.copies - 1));
            }
        });
        ui.horizontal(|ui| {
            let (again, reseeded) = (ui.button("Restart").clicked(), ui.button("Next seed").clicked());
            self.seed = self.seed.wrapping_add(reseeded.into());
            if again || reseeded {
                let agents = Some(self.agents).filter(|&agents| agents != u64::from(scenario.regulars()));
                let seed = Some(self.seed).filter(|&seed| seed != scenario.luck);
                asked = Some(Recipe { agents: agents.or(recipe.agents), seed: seed.or(recipe.seed), ..recipe.clone() });
            }
        });
        if copy != session.copy {
            session.show_copy(copy);
        }
        asked
    }
}

fn number(ui: &mut Ui, name: &str, value: DragValue) {
    let label = ui.label(name);
    ui.add(value).labelled_by(label.id);
    ui.end_row();
}

fn choose_layer<'a>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Option<HeatLayer>,
    unchosen: &str,
    layers: impl Iterator<Item = &'a HeatLayer>,
) {
    let label = ui.label(name);
    let shown = chosen.as_ref().map_or(unchosen, HeatLayer::name).to_owned();
    let choice = ComboBox::from_id_salt(name).width(FIELD).truncate().selected_text(shown).show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.selectable_value(chosen, None, unchosen);
        layers.for_each(|layer| drop(ui.selectable_value(chosen, Some(layer.clone()), layer.name())));
    });
    choice.response.labelled_by(label.id);
    ui.end_row();
}

/// Formats a number briefly enough for the panel.
fn brief(value: f64) -> String {
    let rounded: f32 = format!("{value:.2e}").parse().unwrap_or_default();
    if value == 0.0 || (0.01..1e5).contains(&value.abs()) { rounded.to_string() } else { format!("{value:.0e}") }
}

fn parameters(ui: &mut Ui, session: &mut Session) -> Result<()> {
    let parameters = &session.simulation.scenario.parameters;
    if parameters.is_empty() {
        return Ok(());
    }
    theme::section(ui, "Parameters");
    let mut changed = None;
    Grid::new("parameters").num_columns(2).max_col_width(FIELD).show(ui, |ui| {
        ui.spacing_mut().slider_width = 78.0;
        for (index, parameter) in parameters.iter().enumerate() {
            // A file gives no range, so the slider reaches to three times its value. Any number can be typed.
            let reach = 3.0 * parameter.values.iter().fold(0.0, |most: f32, value| most.max(value.abs()));
            let reach = if reach > 0.0 { reach } else { 1.0 };
            let least = if parameter.values.iter().all(|&value| value > 0.0) { 0.0 } else { -reach };
            let mut value = session.parameter(index);
            let label = ui.add_sized([76.0, 18.0], |ui: &mut Ui| {
                ui.horizontal(|ui| ui.add(egui::Label::new(theme::short(&parameter.name, 11)).truncate())).inner
            });
            let slider = Slider::new(&mut value, least..=reach)
                .clamping(SliderClamping::Never)
                .custom_formatter(|value, _| brief(value));
            if ui.add(slider).labelled_by(label.id).changed() && value.is_finite() {
                changed = Some((index, value.clamp(-LARGEST, LARGEST)));
            }
            ui.end_row();
        }
    });
    changed.map_or(Ok(()), |(index, value)| session.set_parameter(index, value))
}
