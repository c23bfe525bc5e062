//! Tells clicks and double-clicks however long frames take.
//!
//! egui gives an event the time of the frame that takes it in, and the window system's own times do not reach it. All
//! that is known of an event is that it came after the frame before had begun. So the limits for a click's length and
//! for the pause in a double-click grow by that span.

use egui::{Context, Event, InputOptions, Plugin, PointerButton, RawInput, Ui};

pub(super) struct SlowFrames;

impl Plugin for SlowFrames {
    fn debug_name(&self) -> &'static str {
        "slow frames"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        let last = context.input(|input| input.time);
        let (span, usual) = (input.time.map_or(input.predicted_dt.into(), |now| now - last), InputOptions::default());
        context.options_mut(|options| {
            options.input_options.max_click_duration = usual.max_click_duration + span;
            options.input_options.max_double_click_delay = usual.max_double_click_delay + span;
        });
    }
}

/// How many times the main button has come up in this frame. A slow one can hold a whole double-click.
pub(super) fn releases(ui: &Ui) -> usize {
    let is_release =
        |event: &&Event| matches!(event, Event::PointerButton { button: PointerButton::Primary, pressed: false, .. });
    ui.input(|input| input.events.iter().filter(is_release).count())
}
