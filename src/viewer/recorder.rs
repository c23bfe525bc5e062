//! Records the map as an animated GIF. The window takes the pictures, and another thread encodes them.
//!
//! While it records, the viewer's clock never passes the time of a frame that has not been taken. So the animation is
//! even and plays at the chosen speed, even where the window cannot keep up.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{SyncSender, TrySendError, sync_channel},
    thread::JoinHandle,
};

use egui::{Align2, Area, Id, Key, LayerId, Order, Rect, RichText, Sense, Ui, epaint::ClippedShape, vec2};
use glam::UVec2;

use super::{
    Viewer,
    camera::from_egui,
    fork::{Side, split::button_area},
    keyboard, theme,
};
use crate::{
    error::Result,
    files::{unused_path, write_whole},
    render::{Canvas, FRAMES_A_SECOND, write_recording},
    text::bytes,
};

/// The most pixels along a side, the most frames that wait for the encoder, and the longest recording in seconds.
const LONGEST_SIDE: f32 = 1280.0;
const QUEUE: usize = 4;
const LONGEST: f64 = 600.0;
const RED: egui::Color32 = egui::Color32::from_rgb(240, 70, 70);

#[derive(Default)]
pub(super) struct Recorder {
    recording: Option<Recording>,
    /// It outlives the recording, until the file is whole.
    encoder: Option<(PathBuf, JoinHandle<Result<()>>)>,
    /// Whether the user has asked to start or stop.
    is_toggled: bool,
    /// The seconds by which the viewer's clock is behind the wall's.
    lost: f64,
    /// A frame for the window to take.
    pub shot: Option<Shot>,
}

struct Recording {
    to_encoder: SyncSender<Canvas>,
    /// A frame that the encoder had no room for.
    waiting: Option<Canvas>,
    size: UVec2,
    pixels_per_point: f32,
    /// By the viewer's clock.
    began: f64,
    frames: u32,
}

/// The shapes over the map, and how they go into a frame.
pub(super) struct Shot {
    pub shapes: Vec<ClippedShape>,
    pub map: Rect,
    pub size: UVec2,
    pub pixels_per_point: f32,
}

impl Recording {
    fn seconds(&self) -> f64 {
        f64::from(self.frames) / FRAMES_A_SECOND
    }

    fn next_frame_at(&self) -> f64 {
        self.began + self.seconds()
    }

    fn send(&mut self) {
        if let Some(Err(TrySendError::Full(frame))) = self.waiting.take().map(|frame| self.to_encoder.try_send(frame)) {
            self.waiting = Some(frame);
        }
    }
}

/// Closing the window keeps what has been recorded.
impl Drop for Recorder {
    fn drop(&mut self) {
        self.recording = None;
        self.encoder.take().into_iter().for_each(|encoder| _ = encoder.1.join());
    }
}

impl Recorder {
    /// The command that starts or stops it, for a menu.
    pub fn button(&mut self, ui: &mut Ui) {
        let button = ui.button(if self.recording.is_some() { "Stop recording" } else { "Record" });
        self.is_toggled |= button.on_hover_text("Record the map as a GIF in the current folder: V").clicked();
    }

    /// The length so far, while it records.
    pub fn seconds(&self) -> Option<f64> {
        self.recording.as_ref().map(Recording::seconds)
    }

    /// The viewer's time, at this time of the wall clock.
    pub fn clock(&mut self, wall: f64) -> f64 {
        let Some(due) = self.recording.as_ref().map(Recording::next_frame_at) else { return wall - self.lost };
        // A frame that is only a little late is made up for by the next.
        self.lost = self.lost.max(wall - due - 1.0 / FRAMES_A_SECOND);
        due.min(wall - self.lost)
    }

    /// Takes the picture of a `shot`.
    pub fn add(&mut self, frame: Canvas) {
        if let Some(recording) = &mut self.recording {
            (recording.waiting, recording.frames) = (Some(frame), recording.frames + 1);
            recording.send();
        }
    }

    fn start(&mut self, ui: &Ui, map: Rect, stem: &Path) {
        let (path, (to_encoder, frames)) = (unused_path(stem, "gif"), sync_channel(QUEUE));
        let pixels_per_point = ui.pixels_per_point().min(LONGEST_SIDE / map.size().max_elem());
        let size = (from_egui(map.size()) * pixels_per_point).round().as_uvec2().max(UVec2::ONE);
        let began = ui.input(|input| input.time);
        self.recording = Some(Recording { to_encoder, waiting: None, size, pixels_per_point, began, frames: 0 });
        let encode = |path: PathBuf| move || write_whole(&path, |out| write_recording(out, frames.into_iter()));
        self.encoder = Some((path.clone(), std::thread::spawn(encode(path))));
    }

    /// A line about the file, once the encoder has finished or failed.
    fn outcome(&mut self) -> Option<String> {
        let (path, thread) = self.encoder.take_if(|encoder| encoder.1.is_finished())?;
        self.recording = None;
        let written = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let size = bytes(path.metadata().map_or(0, |file| file.len()));
        Some(written.map_or_else(|error| error.message, |()| format!("Saved {} ({size})", path.display())))
    }

    /// A red frame round the map, the length so far, and a button that stops it.
    fn sign(&mut self, ui: &Ui, map: Rect) {
        let Some(seconds) = self.seconds() else { return };
        let area = Area::new(Id::unique("recording")).order(Order::Foreground).pivot(Align2::LEFT_BOTTOM);
        area.fixed_pos(map.left_bottom() + vec2(10.0, -46.0)).show(ui.ctx(), |ui| {
            ui.ctx().layer_painter(ui.layer_id()).rect_stroke(map, 0.0, (2.0, RED), egui::StrokeKind::Inside);
            theme::card().inner_margin(5).show(ui, |ui| {
                ui.horizontal(|ui| {
                    let (dot, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover());
                    ui.painter().circle_filled(dot.center(), 5.0, RED);
                    ui.label(RichText::new(format!("Recording, {} s", seconds.floor())).color(theme::BRIGHT));
                    self.is_toggled |= ui.button("Stop").on_hover_text("V").clicked();
                });
            });
        });
    }
}

/// What has been painted so far, without the menus, the notices and the map's own buttons.
fn shapes_of_map(ui: &Ui, map: Rect) -> Vec<ClippedShape> {
    let buttons = [Id::unique("floors"), Id::unique("find"), button_area(Side::A), button_area(Side::B)];
    let is_shown = |layer: &LayerId| layer.order <= Order::Middle && !buttons.contains(&layer.id);
    let mut layers = vec![ui.layer_id()];
    ui.memory(|memory| layers.extend(memory.layer_ids().filter(is_shown).filter(|&layer| layer != ui.layer_id())));
    layers.sort_by_key(|layer| layer.order);
    ui.ctx().graphics(|graphics| {
        let shapes = layers.iter().filter_map(|&layer| graphics.get(layer)).flat_map(|list| list.all_entries());
        shapes.filter(|shape| shape.clip_rect.intersects(map)).cloned().collect()
    })
}

impl Viewer {
    /// Starts or stops a recording, and asks the window for a frame if one is due. Call once the map has been painted.
    pub(super) fn record(&mut self, ui: &Ui) {
        if let Some(line) = self.recorder.outcome() {
            self.notify(ui.ctx(), line);
        }
        let (Some(session), recorder, map) = (&self.session, &mut self.recorder, self.map.whole) else { return };
        recorder.is_toggled |= keyboard::pressed(ui, Key::V);
        recorder.is_toggled |= recorder.seconds() >= Some(LONGEST);
        recorder.sign(ui, map);
        // A new recording waits until the last has been written.
        if recorder.is_toggled && (recorder.recording.is_some() || recorder.encoder.is_none()) {
            recorder.is_toggled = false;
            if recorder.recording.take().is_none() && map.is_positive() {
                recorder.start(ui, map, &self.folder.join(session.simulation.scenario.title()));
            }
        }
        if recorder.encoder.is_some() {
            ui.ctx().request_repaint();
        }
        let Some(recording) = &mut recorder.recording else { return };
        recording.send();
        let is_due = ui.input(|input| input.time) >= recording.next_frame_at() && recording.waiting.is_none();
        let is_in_step = self.fork.other.as_ref().is_none_or(|other| other.is_in_step(session));
        if is_due && is_in_step && !session.simulation.is_mid_tick() {
            // If the map has grown since the start, it is shrunk to fit.
            let fitting = (recording.size.as_vec2() + 1.0) / from_egui(map.size());
            let pixels_per_point = recording.pixels_per_point.min(fitting.min_element());
            recorder.shot = Some(Shot { shapes: shapes_of_map(ui, map), map, size: recording.size, pixels_per_point });
        }
    }
}
