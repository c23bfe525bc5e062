//! Which panels are open, and where they go round the map.

use egui::Ui;

use super::{Recipe, Viewer, panels, story, theme, timeline};
use crate::error::Result;

/// In points: the width of the panel on the left, and the least width of a window that has room to keep it open.
const SIDE: f32 = 258.0;
const ROOMY: f32 = 1100.0;

/// What the panel on the left can show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tab {
    Controls,
    Findings,
    Edit,
}

pub(super) struct Shows {
    pub tab: Option<Tab>,
    pub plots: bool,
    pub help: bool,
    pub is_roomy: bool,
}

impl Default for Shows {
    fn default() -> Self {
        Self { tab: Some(Tab::Controls), plots: true, help: false, is_roomy: true }
    }
}

impl Shows {
    pub fn is_editing(&self) -> bool {
        self.tab == Some(Tab::Edit)
    }

    pub fn toggle(&mut self, tab: Tab) {
        self.tab = Some(tab).filter(|_| self.tab != Some(tab));
    }

    /// The controls give way to the map when the window becomes small, and come back when it grows.
    pub fn fit(&mut self, ui: &Ui) {
        let is_roomy = ui.available_width() >= ROOMY;
        if std::mem::replace(&mut self.is_roomy, is_roomy) != is_roomy && matches!(self.tab, None | Some(Tab::Controls))
        {
            self.tab = is_roomy.then_some(Tab::Controls);
        }
    }
}

impl Viewer {
    /// Shows all that is under the top bar. Gives a run to start, if one is asked for.
    pub(super) fn lay_out(&mut self, ui: &mut Ui) -> Result<Option<Recipe>> {
        let Some(session) = &mut self.session else { return Ok(None) };
        timeline::strip(ui, session, &mut self.pace, &mut self.map.camera);
        let mut recipe = Ok(None);
        if let Some(tab) = self.shows.tab {
            let side = egui::Panel::left("side").frame(theme::panel()).resizable(false).exact_size(SIDE);
            side.show(ui, |ui| {
                ui.push_id(tab as u8, |ui| match tab {
                    Tab::Controls => recipe = self.controls.show(ui, session, &self.loader, &mut self.look),
                    Tab::Findings => timeline::findings_tab(ui, session, &mut self.pace, &mut self.map.camera),
                    Tab::Edit => self.editor.tab(ui, &self.loader, &session.simulation.scenario),
                })
            });
        }
        panels::inspector(ui, session, &mut self.map.camera, self.pace.paused)?;
        if self.shows.plots {
            self.plots.show(ui, session, &self.fork, &self.pace);
        }
        story::introduction(ui, &session.simulation.scenario);

        let look = self.ready_look.catch_up(&self.look, &session.simulation)?;
        let pane = self.map.show(ui, session, &mut self.fork, look, self.pace.lag(), self.controls.armed_poke())?;
        timeline::announcements(ui, session, &self.pace, &self.map.camera);
        if self.shows.is_editing() {
            self.editor.on_map(ui, &mut self.map.camera, &session.simulation.scenario.world);
        }
        panels::cards(ui, pane, session);
        // The button would be in the way of drawing in that corner.
        self.search.show(ui, session, &mut self.map.camera, self.pace.lag(), !self.shows.is_editing())?;
        let doing = self.loader.doing().or(self.fork.doing());
        panels::messages(ui, self.map.whole, &mut self.problem, &mut self.notice, doing);
        panels::help(ui, &mut self.shows.help);
        recipe
    }
}
