//! The macroquad shell: keys in, pictures and sound out.
//!
//! The window is a stack of screens, of which the top one gets each frame. `view` draws a race,
//! `ui` has the canvas and the widgets, and `input` makes keyboard, mouse and gamepad look alike.

pub(crate) mod settings;
pub(crate) mod ship_choice;
pub(crate) mod sound;

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_terminal::Failure;
use macroquad::prelude::{KeyCode, is_quit_requested, next_frame, prevent_quit, set_fullscreen};

pub use settings::Graphics;
use settings::Settings;
use ship_choice::ShipChoice;
use sound::Sound;

use crate::platform::native::display;
use crate::ui;
use crate::ui::canvas::Canvas;
use crate::ui::input::{Devices, Frame};

/// Set by Ctrl-C.
pub(crate) static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A frame that took longer than this counts as this long, so that practice doesn't leap ahead.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
const NOTICE_TIME: Duration = Duration::from_secs(8);

/// How the menus may use the network.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// Where a server hosted from the menu listens.
    pub(crate) bind: Option<SocketAddr>,
    /// Whether to search the LAN, and to answer searches.
    pub(crate) discovery: bool,
}

/// What every screen can use.
pub(crate) struct Context {
    pub(crate) canvas: Canvas,
    pub(crate) devices: Devices,
    pub(crate) input: Frame,
    pub(crate) settings: Settings,
    pub(crate) hangar: ShipChoice,
    pub(crate) sound: Sound,
    pub(crate) reach: Reach,
    pub(crate) now: Timestamp,
    /// Since the last frame.
    pub(crate) elapsed: Duration,
    /// Something that the player should know, and when to stop showing it.
    pub(crate) notice: Option<(String, Timestamp)>,
    /// How the program will exit.
    pub(crate) outcome: Result<(), Failure>,
}

impl Context {
    pub(crate) fn notify(&mut self, words: impl ToString) {
        self.notice = Some((words.to_string(), self.now + NOTICE_TIME));
    }
}

/// One thing that the window can be doing.
pub(crate) trait Screen {
    /// Acts on this frame's input, and draws.
    fn frame(&mut self, cx: &mut Context) -> Next;
}

/// Where a screen goes next.
pub(crate) enum Next {
    Stay,
    Open(Box<dyn Screen>),
    Replace(Box<dyn Screen>),
    /// To the screen beneath, or out of the game if there is none.
    Back,
}

/// Runs the window until its last screen closes. `first` is called once there is a canvas.
pub(crate) fn run(
    reach: Reach,
    first: impl FnOnce(&mut Context) -> Box<dyn Screen> + 'static,
) -> Result<(), Failure> {
    let (settings, trouble) = Settings::load();
    display::open(settings.graphics.fullscreen, async move {
        prevent_quit();
        let mut cx = Context {
            canvas: Canvas::default(),
            devices: Devices::new(),
            input: Frame::default(),
            settings,
            hangar: ShipChoice::default(),
            sound: Sound::open(),
            reach,
            now: Timestamp::now(),
            elapsed: Duration::ZERO,
            notice: None,
            outcome: Ok(()),
        };
        trouble.into_iter().for_each(|words| cx.notify(words));
        ship_choice::choose(&mut cx, 0);
        let mut stack = vec![first(&mut cx)];
        while !stack.is_empty() && !is_quit_requested() && !INTERRUPTED.load(Ordering::Relaxed) {
            frame(&mut cx, &mut stack);
            next_frame().await;
            if let Some(shortest) =
                Duration::from_secs(1).checked_div(cx.settings.graphics.frame_cap.into())
            {
                std::thread::sleep(shortest.saturating_sub(Timestamp::now() - cx.now));
            }
        }
        // Goodbyes go out before the window closes, which on macOS ends the process.
        drop(stack);
        cx.outcome
    })?
}

fn frame(cx: &mut Context, stack: &mut Vec<Box<dyn Screen>>) {
    let now = Timestamp::now();
    cx.elapsed = (now - std::mem::replace(&mut cx.now, now)).min(LONGEST_FRAME);
    cx.canvas.fit();
    cx.input = cx.devices.poll(&cx.canvas, now);
    let before = cx.settings.clone();
    match cx.input.key {
        Some(KeyCode::F11) => cx.settings.graphics.fullscreen ^= true,
        Some(KeyCode::F9) => cx.settings.muted ^= true,
        _ => {}
    }

    match stack.last_mut().map_or(Next::Stay, |screen| screen.frame(cx)) {
        Next::Stay => {}
        Next::Open(screen) => stack.push(screen),
        Next::Replace(screen) => drop(stack.splice(stack.len() - 1.., [screen])),
        Next::Back => drop(stack.pop()),
    }
    cx.notice.take_if(|(_, until)| now > *until);
    if let Some((words, _)) = &cx.notice {
        ui::banner(&cx.canvas, words, ui::palette::FUEL, cx.canvas.size.y - 8.0);
    }
    cx.sound.finish_frame(cx.settings.loudness());
    if cx.settings.graphics.fullscreen != before.graphics.fullscreen {
        set_fullscreen(cx.settings.graphics.fullscreen);
    }
    if cx.settings != before
        && let Err(error) = cx.settings.save()
    {
        cx.notify(format!("Your settings couldn't be saved. {error}"));
    }
}
