//! The viewer's colours and type, and small parts that several panels draw.

use egui::{Color32, CornerRadius, FontId, Frame, Margin, Mesh, Rect, RichText, Stroke, TextStyle, Ui, pos2, vec2};
use glam::Vec2;

use crate::{
    render::{
        icon_of,
        scale::{Colour, swatch},
    },
    scenario::Action,
};

pub(super) const VOID: Color32 = Color32::from_rgb(12, 13, 18);
pub(super) const PANEL: Color32 = Color32::from_rgb(22, 24, 31);
pub(super) const RAISED: Color32 = Color32::from_rgb(40, 44, 56);
pub(super) const BRIGHT: Color32 = Color32::from_rgb(244, 245, 248);
const TEXT: Color32 = Color32::from_rgb(214, 218, 228);
pub(super) const FAINT: Color32 = Color32::from_rgb(150, 156, 172);
pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 205, 80);
pub(super) const WARNING: Color32 = Color32::from_rgb(255, 130, 100);

pub(super) fn apply(ui: &mut Ui) {
    if ui.visuals().panel_fill == PANEL {
        return;
    }
    let mut style = egui::Style { visuals: egui::Visuals::dark(), ..Default::default() };
    for (text, size) in
        [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 11.5), (TextStyle::Heading, 22.0)]
    {
        style.text_styles.insert(text, FontId::proportional(size));
    }
    style.interaction.selectable_labels = false;
    style.spacing.item_spacing = vec2(8.0, 5.0);
    style.spacing.button_padding = vec2(7.0, 3.0);
    style.spacing.combo_height = 460.0;
    style.spacing.slider_rail_height = 5.0;
    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, VOID);
    (visuals.slider_trailing_fill, visuals.weak_text_color) = (true, Some(FAINT));
    visuals.selection.bg_fill = Color32::from_rgb(62, 96, 160);
    visuals.selection.stroke.color = BRIGHT;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = RAISED;
    (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
    (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (RAISED, RAISED);
    widgets.hovered.weak_bg_fill = Color32::from_rgb(58, 64, 82);
    for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
        state.corner_radius = CornerRadius::same(4);
    }
    ui.ctx().set_theme(egui::Theme::Dark);
    ui.ctx().set_global_style(style.clone());
    ui.set_style(style);
}

pub(super) fn colour([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(super) fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

/// The frame for anything that floats over the map.
pub(super) fn card() -> Frame {
    Frame::new().fill(PANEL.gamma_multiply(0.94)).stroke(Stroke::new(1.0, RAISED)).corner_radius(7).inner_margin(8)
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(9.0);
    ui.label(RichText::new(title.to_uppercase()).size(12.0).extra_letter_spacing(1.2).color(ACCENT));
}

pub(super) fn note(ui: &mut Ui, text: impl Into<String>) -> egui::Response {
    ui.label(RichText::new(text).small().color(FAINT))
}

/// Text after the action's icon, unless that is only a letter.
pub(super) fn with_icon(action: Option<&Action>, text: &str) -> String {
    match action.map(|action| icon_of(action).0).filter(|icon| !icon.is_alphanumeric() && !icon.is_ascii()) {
        Some(icon) => format!("{icon} {text}"),
        None => text.to_owned(),
    }
}

/// A gradient mesh. `shade` takes a position whose axes run from 0 to 1, with y upward.
pub(super) fn gradient(rect: Rect, shade: impl Fn(Vec2) -> Color32) -> Mesh {
    const STEPS: u32 = 20;
    let mut mesh = Mesh::default();
    for n in 0..(STEPS + 1).pow(2) {
        let (column, row) = (n % (STEPS + 1), n / (STEPS + 1));
        let at = Vec2::new(column as f32, row as f32) / STEPS as f32;
        mesh.colored_vertex(pos2(rect.left() + at.x * rect.width(), rect.bottom() - at.y * rect.height()), shade(at));
        if column < STEPS && row < STEPS {
            mesh.add_triangle(n, n + 1, n + STEPS + 1);
            mesh.add_triangle(n + 1, n + STEPS + 2, n + STEPS + 1);
        }
    }
    mesh
}

/// A name cut in the middle to at most this many letters, since similar names tend to differ at an end.
pub(super) fn short(name: &str, most: usize) -> String {
    let letters: Vec<char> = name.chars().collect();
    if letters.len() <= most {
        return name.to_owned();
    }
    letters[..most / 2].iter().chain(&['…']).chain(&letters[letters.len() - (most - 1) / 2..]).collect()
}

const KEY_MARK: f32 = 13.0;

fn key_text(ui: &Ui, name: &str) -> std::sync::Arc<egui::Galley> {
    ui.painter().layout_no_wrap(short(name, 22), FontId::proportional(12.0), TEXT)
}

/// A square of colour and a name, as one widget, so that a wrapping row keeps them together.
pub(super) fn key(ui: &mut Ui, fill: Color32, name: &str) {
    let text = key_text(ui, name);
    let (rect, response) = ui.allocate_exact_size(text.size() + vec2(KEY_MARK, 0.0), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, name));
    ui.painter().rect_filled(Rect::from_center_size(rect.left_center() + vec2(4.5, 0.0), vec2(9.0, 9.0)), 2.0, fill);
    ui.painter().galley(rect.min + vec2(KEY_MARK, 0.0), text, TEXT);
}

/// The names with their swatches, in at most this many rows. Those that do not fit show on hovering over their count.
pub(super) fn keys<'a>(ui: &mut Ui, names: impl Iterator<Item = &'a str>, rows: usize) {
    coloured_keys(ui, names.enumerate().map(|(n, name)| (name, swatch(n))).collect(), rows);
}

pub(super) fn coloured_keys(ui: &mut Ui, keys: Vec<(&str, Colour)>, rows: usize) {
    const GAP: f32 = 8.0;
    const COUNT: f32 = 52.0;
    let (names, width) = (Vec::from_iter(keys.iter().map(|key| key.0)), ui.available_width());
    let (mut row, mut taken) = (1, 0.0);
    let fits = |name: &&&str| {
        let needs = key_text(ui, name).size().x + KEY_MARK;
        (row, taken) = if taken + needs > width { (row + 1, needs + GAP) } else { (row, taken + needs + GAP) };
        row < rows || (row == rows && (taken + COUNT <= width || Some(*name) == names.last()))
    };
    let shown = names.iter().take_while(fits).count();
    let list = |ui: &mut Ui, range: std::ops::Range<usize>| range.for_each(|n| key(ui, colour(keys[n].1), names[n]));
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, 1.0);
            list(ui, 0..shown);
            if shown < names.len() {
                note(ui, format!("+{} more", names.len() - shown))
                    .on_hover_ui(|ui| drop(ui.horizontal_wrapped(|ui| list(ui, shown..names.len()))));
            }
        });
    });
}
