//! The plots along the bottom. They come from sums that the GPU keeps, and are read once a simulated second.

use egui::{Align2, FontId, Rect, Sense, Ui, vec2};
use egui_plot::{Bar, BarChart, FilledArea, Line, Plot, PlotPoints, Points};
use glam::Vec2;

use crate::{
    columns::MOOD,
    error::Result,
    gpu::Timing,
    layout::constants::{MOOD_SQUARES, SAMPLE_PRESENT, SAMPLE_STUCK},
    render::scale::{mood_colour, round_below, swatch},
    schedule::Each,
    sim::Sample,
    text::{figure, thousands},
    viewer::{Pace, Session, overlay::name_quadrants, session::Moment, theme},
};

const HEIGHT: f32 = 196.0;
/// The most samples in a plot; a longer run is thinned.
const MOST_POINTS: u32 = 240;
/// In real seconds: the least time between readings, for a run that goes very fast.
const REST: f64 = 0.25;
const MEAN_MOOD: &str = "Mean mood";

#[derive(Default)]
pub(in crate::viewer) struct Plots {
    samples: Vec<Sample>,
    /// The agents in each square of the mood plane.
    moods: Vec<u32>,
    read_at: Option<(Moment, std::time::Instant)>,
    /// The measure that is plotted in place of the mood.
    measure: std::cell::Cell<Option<usize>>,
}

impl Plots {
    pub fn refresh(&mut self, session: &mut Session, pace: &mut Pace, shown: bool) -> Result<()> {
        let (ticks, copy, edits) = session.moment();
        let moment = (ticks / session.simulation.scenario.ticks_in(1.0), copy, edits);
        let is_fresh = |(then, at): (Moment, std::time::Instant)| {
            then == moment || (!pace.paused && at.elapsed().as_secs_f64() < REST)
        };
        if !shown || session.simulation.is_mid_tick() || self.read_at.is_some_and(is_fresh) {
            return Ok(());
        }
        session.simulation.take_reading()?;
        self.samples = session.simulation.timeline(Some(MOST_POINTS)).collect::<Result<_>>()?;
        // At the very start nobody has chosen anything yet.
        self.samples.drain(..usize::from(self.samples.len() > 1));
        self.moods = session.probe.count_moods(&session.simulation, copy)?;
        self.read_at = Some((moment, std::time::Instant::now()));
        pace.wants_timings = true;
        Ok(())
    }

    pub fn show(&self, ui: &mut Ui, session: &Session, pace: &Pace) {
        if ui.available_height() < 2.0 * HEIGHT || ui.available_width() < 300.0 {
            return;
        }
        egui::Panel::bottom("plots").frame(theme::panel()).resizable(false).exact_size(HEIGHT).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(14.0, 2.0);
            ui.spacing_mut().interact_size.y = 14.0;
            let (square, width) = (HEIGHT - 52.0, ui.available_width());
            // A narrow panel leaves some plots out.
            let rest = width - square - 14.0;
            let shares = if width > 760.0 {
                [0.47, 0.3, 0.23]
            } else if width > 520.0 {
                [0.56, 0.44, 0.0]
            } else {
                [1.0, 0.0, 0.0]
            };
            ui.horizontal_top(|ui| {
                let mut part = |width: f32, contents: &dyn Fn(&mut Ui)| {
                    if width > 0.0 {
                        let size = vec2(width, ui.available_height());
                        ui.allocate_ui_with_layout(size, egui::Layout::top_down(egui::Align::Min), |ui| {
                            ui.set_width(width);
                            contents(ui);
                        });
                    }
                };
                part(shares[0] * rest - 14.0, &|ui| self.actions(ui, session));
                part(shares[1] * rest - 14.0, &|ui| self.over_time(ui, session));
                part(square, &|ui| self.mood_plane(ui));
                part(shares[2] * rest - 14.0, &|ui| passes(ui, session, pace));
            });
        });
    }

    fn times(&self, session: &Session) -> Vec<f64> {
        self.samples.iter().map(|sample| session.simulation.scenario.seconds_in(sample.ticks)).collect()
    }

    fn actions(&self, ui: &mut Ui, session: &Session) {
        let (actions, times) = (&session.simulation.scenario.actions, self.times(session));
        let [present, stuck] = [SAMPLE_PRESENT, SAMPLE_STUCK]
            .map(|field| thousands(self.samples.last().map_or(0, |sample| sample.count(field))));
        title(ui, "What they do", &format!("% of {present} present; {stuck} stuck"));
        theme::keys(ui, actions.iter().map(|action| action.name.as_str()), 2);
        ui.add_space(6.0);
        over_time("actions").default_y_bounds(0.0, 100.0).y_grid_spacer(marks(&[0.0, 50.0, 100.0])).show(ui, |plot| {
            let mut below = vec![0.0; times.len()];
            for (n, action) in actions.iter().enumerate() {
                let share = |sample: &Sample| {
                    100.0 * sample.actions(&session.simulation.scenario)[n] as f64
                        / sample.count(SAMPLE_PRESENT).max(1) as f64
                };
                let above: Vec<f64> =
                    self.samples.iter().zip(&below).map(|(sample, below)| below + share(sample)).collect();
                let fill = theme::PANEL.lerp_to_gamma(theme::colour(swatch(n)), 0.85);
                plot.add(FilledArea::new(&action.name, &times, &below, &above).fill_color(fill));
                below = above;
            }
        });
    }

    /// The mean mood, or one of the scenario's own measures.
    fn over_time(&self, ui: &mut Ui, session: &Session) {
        let (scenario, times) = (&session.simulation.scenario, self.times(session));
        let mut chosen = self.measure.get();
        if scenario.measures.is_empty() {
            title(ui, MEAN_MOOD, "");
        } else {
            let name = |measure: Option<usize>| measure.map_or(MEAN_MOOD, |measure| &scenario.measures[measure].name);
            ui.spacing_mut().button_padding.y = 0.0;
            let list = egui::ComboBox::from_id_salt("measure")
                .width(ui.available_width().min(170.0))
                .truncate()
                .selected_text(name(chosen));
            let list = list.show_ui(ui, |ui| {
                for measure in [None].into_iter().chain((0..scenario.measures.len()).map(Some)) {
                    ui.selectable_value(&mut chosen, measure, name(measure));
                }
            });
            list.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Measure"));
            self.measure.set(chosen);
        }
        let value = |sample: &Sample, line: usize| match chosen {
            Some(measure) => sample.measures(scenario).nth(measure)?,
            None => Some(sample.means()?[line]),
        };
        let now = chosen.map(|_| {
            format!("now {}", self.samples.last().and_then(|sample| value(sample, 0)).map_or("none".into(), figure))
        });
        let names = now.as_deref().map_or(MOOD.to_vec(), |now| vec![now]);
        theme::keys(ui, names.iter().copied(), 2);
        ui.add_space(6.0);
        let plot = over_time("lines").set_margin_fraction(vec2(0.0, 0.1));
        let plot = if chosen.is_some() { plot.include_y(0.0) } else { plot.include_y(-0.1).include_y(0.1) };
        plot.show(ui, |plot| {
            for line in 0..names.len() {
                let points =
                    self.samples.iter().zip(&times).filter_map(|(sample, &time)| Some([time, value(sample, line)?]));
                plot.line(Line::new("", PlotPoints::from_iter(points)).color(theme::colour(swatch(line))).width(1.8));
            }
        });
    }

    fn mood_plane(&self, ui: &mut Ui) {
        title(ui, "Moods now", "");
        let most = self.moods.iter().copied().max().unwrap_or(0).max(1) as f32;
        let square = ui.available_width() / MOOD_SQUARES as f32;
        let plot =
            still("moods").show_axes(false).show_grid(false).default_x_bounds(-1.0, 1.0).default_y_bounds(-1.0, 1.0);
        let shown = plot.show_x(false).show_y(false).show(ui, |plot| {
            for (index, &count) in (0..).zip(&self.moods).filter(|square| *square.1 > 0) {
                let at = Vec2::new((index % MOOD_SQUARES) as f32, (index / MOOD_SQUARES) as f32);
                let mood = 2.0 * (at + 0.5) / MOOD_SQUARES as f32 - 1.0;
                // A dot's area shows the count.
                let radius = (0.7 * square * (count as f32 / most).sqrt()).max(0.55);
                plot.points(
                    Points::new("", mood.as_dvec2().to_array()).radius(radius).color(theme::colour(mood_colour(mood))),
                );
            }
        });
        shown
            .response
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "The crowd on the mood plane"));
        name_quadrants(ui.painter(), shown.response.rect, |_| theme::FAINT);
    }
}

fn passes(ui: &mut Ui, session: &Session, pace: &Pace) {
    let (times, on_gpu) = Timing::by_best_clock(&pace.timings);
    let mut passes: Vec<(&str, f64)> = Vec::new();
    for (step, time) in session.simulation.schedule.tick.iter().zip(times) {
        // A phase whose only pass seldom runs gets no bar, which would mostly read 0.
        if passes.last().is_none_or(|last| last.0 != step.phase && !matches!(step.each, Each::Seldom { .. })) {
            passes.push((step.phase, 0.0));
        }
        passes.last_mut().into_iter().for_each(|pass| pass.1 += 1000.0 * time.as_secs_f64());
    }
    let clock = if on_gpu { "on the GPU" } else { "wall time" };
    let total: f64 = passes.iter().map(|pass| pass.1).sum();
    title(ui, "A tick", &if passes.is_empty() { String::new() } else { format!("{} ms {clock}", figures(total)) });
    let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let bars = Rect::from_x_y_ranges(rect.left() + 54.0..=rect.right() - 32.0, rect.y_range());
    let plot = still("passes")
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_x(false)
        .show_y(false)
        .min_size(vec2(8.0, 8.0));
    let fill = ui.visuals().selection.bg_fill;
    plot.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(bars)), |plot| {
        let bar = |(n, pass): (usize, &(&str, f64))| {
            Bar::new(-(n as f64), pass.1).width(0.62).fill(fill).stroke(egui::Stroke::NONE)
        };
        plot.set_plot_bounds_x(0.0..=passes.iter().fold(1e-6, |longest, pass| pass.1.max(longest)));
        plot.set_plot_bounds_y(0.5 - passes.len().max(1) as f64..=0.5);
        plot.bar_chart(BarChart::new("", passes.iter().enumerate().map(bar).collect()).horizontal());
    });
    for (n, (name, time)) in passes.iter().enumerate() {
        let (y, font) =
            (rect.top() + (n as f32 + 0.5) * rect.height() / passes.len() as f32, FontId::proportional(12.0));
        ui.painter().text(egui::pos2(rect.left(), y), Align2::LEFT_CENTER, name, font.clone(), theme::FAINT);
        ui.painter().text(egui::pos2(rect.right(), y), Align2::RIGHT_CENTER, figures(*time), font, theme::BRIGHT);
    }
}

/// Formats a number with at least two significant figures, up to four decimals.
fn figures(value: f64) -> String {
    format!("{value:.*}", (1.0 - value.log10().floor()).clamp(0.0, 4.0) as usize)
}

fn title(ui: &mut Ui, text: &str, note: &str) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.label(egui::RichText::new(text).color(theme::BRIGHT));
        if !note.is_empty() {
            ui.add(egui::Label::new(egui::RichText::new(note).small().color(theme::FAINT)).truncate());
        }
    });
}

/// A plot that the pointer cannot move.
fn still<'a>(name: &str) -> Plot<'a> {
    let plot = Plot::new(name).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    plot.allow_axis_zoom_drag(false).sense(Sense::hover()).grid_color(theme::RAISED)
}

fn over_time<'a>(name: &str) -> Plot<'a> {
    let plot = still(name).include_x(1.0).include_x(10.0).set_margin_fraction(vec2(0.0, 0.0)).y_axis_min_width(26.0);
    let every = |input: egui_plot::GridInput| {
        let step = f64::from(round_below((input.bounds.1 / 2.0).max(1.0) as f32));
        let mark = |n: u32| egui_plot::GridMark { value: f64::from(n) * step, step_size: input.bounds.1 };
        (1..=(input.bounds.1 / step) as u32).map(mark).collect()
    };
    plot.x_grid_spacer(every).x_axis_formatter(|mark, _| format!("{} s", mark.value))
}

fn marks(values: &'static [f64]) -> impl Fn(egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    |_| values.iter().map(|&value| egui_plot::GridMark { value, step_size: 100.0 }).collect()
}
