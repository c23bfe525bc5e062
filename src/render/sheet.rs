//! The dimensions, colours and text styles that all finished pictures share.

use super::{canvas::Style, scale::Colour};

// In the units of the layout, which are pixels at the usual height.
pub(super) const HEIGHT: f32 = 1000.0;
pub(super) const SIDEBAR: f32 = 420.0;
pub(super) const MARGIN: f32 = 24.0;
pub(super) const COLUMN: f32 = SIDEBAR - 2.0 * MARGIN;

pub(super) const BACKGROUND: Colour = [22, 24, 31];
pub(super) const BRIGHT: Colour = [240, 241, 245];
pub(super) const TITLE: Style = Style { size: 40.0, colour: BRIGHT, align: 0.0, room: COLUMN };
pub(super) const HEADING: Style = Style { size: 22.0, ..TITLE };
pub(super) const NOTE: Style = Style { size: 17.0, colour: [176, 181, 194], ..TITLE };
