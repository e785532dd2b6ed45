//! The window: opening it, or saying plainly why it can't be opened, and pacing its frames.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_terminal::Failure;
use macroquad::miniquad::conf::Conf;
use macroquad::miniquad::window::set_ime_enabled;
use macroquad::prelude::{is_quit_requested, prevent_quit};

const WITHOUT_A_WINDOW: &str = "`latehome bot` and `latehome-server` run without one";

/// Set by Ctrl-C.
pub(crate) static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The open window.
pub(crate) struct Window;

impl Window {
    pub(crate) fn new() -> Self {
        prevent_quit();
        // An input method for Chinese, Japanese or Korean would take the keys that fly the ship.
        // A prompt turns it on for as long as it is open.
        set_ime_enabled(false);
        Self
    }

    /// Whether the player has asked to close the window.
    pub(crate) fn is_closing(&self) -> bool {
        is_quit_requested() || INTERRUPTED.load(Ordering::Relaxed)
    }

    /// Whether the window fills the screen, on a platform where that can change without the game's say.
    pub(crate) fn is_fullscreen(&self) -> Option<bool> {
        None
    }

    pub(crate) fn set_fullscreen(&mut self, fullscreen: bool) {
        macroquad::window::set_fullscreen(fullscreen);
    }

    /// Waits for as long as it takes to draw no more than `frame_cap` frames a second, unless that is 0.
    pub(crate) fn finish_frame(&mut self, began: Timestamp, frame_cap: u16) {
        super::os::follow_held_buttons();
        if let Some(shortest) = Duration::from_secs(1).checked_div(frame_cap.into()) {
            std::thread::sleep(shortest.saturating_sub(Timestamp::now() - began));
        }
    }
}

/// Fails if there is plainly no display, so that nothing is started in vain.
pub(crate) fn check() -> Result<(), Failure> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") {
        let cause =
            if is_set("WAYLAND_DISPLAY") { "; under Wayland, turn on XWayland" } else { "" };
        return Err(Failure::Failed(format!(
            "there is no display to open a window on (DISPLAY isn't set{cause}). {WITHOUT_A_WINDOW}"
        )));
    }
    Ok(())
}

/// Runs `game` in a window. On macOS the process ends with the window, and this doesn't return.
pub fn open<T: 'static>(
    fullscreen: bool,
    game: impl Future<Output = T> + 'static,
) -> Result<T, Failure> {
    let conf = Conf {
        window_title: "Late Home".to_owned(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        fullscreen,
        ..Conf::default()
    };
    // macroquad's only way to report a missing display or driver is to panic before the first frame.
    let opened = Arc::new(AtomicBool::new(false));
    let (report, main, is_open) = (panic::take_hook(), std::thread::current().id(), opened.clone());
    panic::set_hook(Box::new(move |info| {
        if is_open.load(Ordering::Relaxed) || std::thread::current().id() != main {
            report(info);
        }
    }));
    let (is_open, (post, finished)) = (opened.clone(), mpsc::channel());
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        crate::ui::gpu::open_window(conf, async move {
            is_open.store(true, Ordering::Relaxed);
            post.send(game.await).ok();
        });
    }));
    outcome.map_err(|cause| {
        if opened.load(Ordering::Relaxed) {
            panic::resume_unwind(cause);
        }
        let words =
            cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref().copied());
        Failure::Failed(format!(
            "can't open a window on this display ({}). Check that the display is running, and that \
             OpenGL is installed. {WITHOUT_A_WINDOW}",
            words.unwrap_or("no reason given")
        ))
    })?;
    finished
        .try_recv()
        .map_err(|_| Failure::Failed("the window was closed from outside".to_owned()))
}
