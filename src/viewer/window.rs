//! The window and its event loop.

use std::{
    panic,
    sync::Arc,
    time::{Duration, Instant},
};

use egui::ViewportId;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Window, WindowId},
};

use super::{
    Opening, Viewer,
    screen::{Scene, Screen},
};
use crate::{
    error::{Error, Result},
    files::{unused_path, write_whole},
};

/// In points.
const WINDOW: [f64; 2] = [1440.0, 900.0];

/// A connection to the display.
pub(crate) struct Display(EventLoop<()>);

impl Display {
    pub fn connect() -> Result<Self> {
        // winit panics if X11's keyboard library is missing.
        let hook = panic::take_hook();
        panic::set_hook(Box::new(|_| ()));
        let connected = panic::catch_unwind(EventLoop::new);
        panic::set_hook(hook);
        let instead = "`madding run` simulates with no window, and `madding render` draws a picture";
        match connected {
            Ok(Ok(events)) => Ok(Self(events)),
            Ok(Err(_)) => Err(Error::gpu("there is no display to open a window on").help(instead)),
            Err(_) => Err(Error::gpu("a library for the window is missing")
                .help(format!("on Debian or Ubuntu, install libxkbcommon-x11-0. {instead}"))),
        }
    }

    /// Returns when the window is closed.
    pub fn show(self, opening: Opening, adapter: Option<String>) -> Result<()> {
        let mut app = App { opening: Some(opening), adapter, open: None, outcome: Ok(()) };
        self.0.run_app(&mut app).map_err(|error| Error::gpu(format!("the display failed: {error}")))?;
        app.outcome
    }
}

struct App {
    opening: Option<Opening>,
    adapter: Option<String>,
    open: Option<Open>,
    outcome: Result<()>,
}

struct Open {
    viewer: Viewer,
    screen: Screen,
    input: egui_winit::State,
    title: String,
}

impl App {
    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        let rescued = self.open.as_ref().filter(|_| self.outcome.is_ok()).map(|open| open.viewer.rescue_edits());
        let files = Vec::from_iter(rescued.iter().flatten().map(|path| format!("`{}`", path.display())));
        let error =
            if files.is_empty() { error } else { error.help(format!("your edits are in {}", files.join(" and "))) };
        self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(Err(error));
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.opening.take().map(|opening| Open::new(events, opening, self.adapter.as_deref())) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.fail(events, error),
            None => {}
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (Some(open), StartCause::ResumeTimeReached { .. }) = (&self.open, cause) {
            events.set_control_flow(ControlFlow::Wait);
            open.screen.window.request_redraw();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested if !open.viewer.ask_to_close() => open.screen.window.request_redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested => match open.frame() {
                Ok(_) if open.viewer.is_closing() => events.exit(),
                Ok(wait) => events.set_control_flow(ControlFlow::WaitUntil(Instant::now() + wait)),
                Err(error) => self.fail(events, error),
            },
            _ if open.input.on_window_event(&open.screen.window, &event).repaint => open.screen.window.request_redraw(),
            _ => {}
        }
    }

    /// The surface must be dropped while there is still a display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

impl Open {
    fn new(events: &ActiveEventLoop, opening: Opening, adapter: Option<&str>) -> Result<Self> {
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let room = monitor
            .map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()))
            .filter(|room| room.height > 0.0);
        let [width, height] =
            room.map_or(WINDOW, |room| [WINDOW[0].min(0.95 * room.width), WINDOW[1].min(0.9 * room.height)]);
        let attributes =
            Window::default_attributes().with_title("madding").with_inner_size(LogicalSize::new(width, height));
        let window =
            events.create_window(attributes).map_err(|error| Error::gpu(format!("cannot open a window: {error}")))?;
        let screen = Screen::new(Arc::new(window), adapter)?;
        let (scale, longest) =
            (screen.window.scale_factor() as f32, screen.gpu.device.limits().max_texture_dimension_2d as usize);
        let input = egui_winit::State::new(
            egui::Context::default(),
            ViewportId::ROOT,
            events,
            Some(scale),
            None,
            Some(longest),
        );
        screen.window.request_redraw();
        Ok(Self { viewer: Viewer::new(&screen.gpu, opening), screen, input, title: String::new() })
    }

    /// Draws a frame, and returns how long the next can wait.
    fn frame(&mut self) -> Result<Duration> {
        /// The pause between frames of a hidden window, and the longest pause of an idle one.
        const HIDDEN: Duration = Duration::from_millis(50);
        const LONGEST: Duration = Duration::from_secs(1);
        let (context, window) = (self.input.egui_ctx().clone(), Arc::clone(&self.screen.window));
        let mut outcome = Ok(());
        let mut input = self.input.take_egui_input(&window);
        input.time = input.time.map(|wall| self.viewer.recorder.clock(wall));
        let mut output = context.run_ui(input, |ui| outcome = outcome.clone().and_then(|()| self.viewer.ui(ui)));
        self.input.handle_platform_output(&window, output.platform_output);
        self.screen.update_textures(&self.viewer, &mut output.textures_delta);
        let scene = Scene::new(&context, output.shapes, output.pixels_per_point);
        let shown = outcome.and_then(|()| self.screen.present(&scene));
        let photographed = shown.is_ok() && std::mem::take(&mut self.viewer.wishes.screenshot);
        let shot = photographed.then(|| self.screen.photograph(&scene));
        let filmed = self.viewer.recorder.shot.take().filter(|_| shown.is_ok());
        let filmed = filmed.map(|shot| self.screen.film(&context, shot));
        self.screen.free_textures(&mut output.textures_delta);
        filmed.transpose()?.into_iter().for_each(|frame| self.viewer.recorder.add(frame));
        if let Some(shot) = shot.transpose()? {
            let path = unused_path(&self.viewer.folder.join("madding"), "png");
            let saved = write_whole(&path, |out| shot.write_png(out));
            self.viewer
                .notify(&context, saved.map_or_else(|error| error.message, |()| format!("Saved {}", path.display())));
        }
        if self.title != self.viewer.title() {
            self.title = self.viewer.title();
            window.set_title(&self.title);
        }
        let wanted = output.viewport_output.get(&ViewportId::ROOT).map_or(LONGEST, |viewport| viewport.repaint_delay);
        Ok(if shown? { wanted.min(LONGEST) } else { HIDDEN })
    }
}
