//! The canvas that fills the page.

use latehome_net::Timestamp;
use macroquad::miniquad::conf::Conf;

use super::js;
use crate::platform::Insets;

/// Starts `game`, and returns at once. The browser then calls for each frame.
pub(crate) fn open_window(game: impl Future + 'static) {
    let conf = Conf { high_dpi: true, icon: None, ..Conf::default() };
    crate::ui::gpu::open_window(conf, async { drop(game.await) });
}

pub(crate) fn is_touch_screen() -> bool {
    js::window_is_touched()
}

pub(crate) fn safe_area() -> Insets {
    let [top, right, bottom, left] = [0, 1, 2, 3].map(|side| js::window_inset(side));
    Insets { top, right, bottom, left }
}

pub(crate) struct Window;

impl Window {
    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn is_closing(&self) -> bool {
        false
    }

    pub(crate) fn is_fullscreen(&self) -> Option<bool> {
        Some(js::window_is_fullscreen())
    }

    pub(crate) fn set_fullscreen(&mut self, fullscreen: bool) {
        js::window_set_fullscreen(fullscreen);
    }

    pub(crate) fn finish_frame(&mut self, _began: Timestamp, frame_cap: u16) {
        js::window_set_frame_cap(frame_cap);
    }
}
