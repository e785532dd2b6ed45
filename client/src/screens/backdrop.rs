//! What lies behind every menu.

use macroquad::prelude::{get_time, vec2};

use crate::app::Context;
use crate::view::draw_earth;
use crate::view::sky::{Starfield, Theme};

/// How fast the sky drifts, in px a second, and Earth's radius as a share of the window's shorter side.
const DRIFT: f32 = 90.0;
const EARTH_SIZE: f32 = 0.64;
/// The seconds in which Earth turns once, and how far round it begins, with a fine coast in view.
const DAY: f32 = 300.0;
const MORNING: f32 = 0.22;

/// The sky drifting past Earth.
pub(super) fn backdrop(cx: &Context) {
    let (canvas, size) = (&cx.canvas, cx.canvas.viewport.size);
    let graphics = cx.settings.graphics;
    let travel = if graphics.reduced_motion { 0.0 } else { get_time() as f32 * DRIFT };
    Starfield::still(Theme::MENUS, vec2(travel, 0.0)).draw(canvas, graphics);
    let radius = size.min_element() * EARTH_SIZE;
    let centre = size + vec2(0.04, 0.13) * radius;
    draw_earth(canvas, centre, 0.97 * radius, (MORNING + travel / DRIFT / DAY).fract());
}
