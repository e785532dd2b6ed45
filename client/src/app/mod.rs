//! The frame loop: keys in, pictures and sound out.
//!
//! The window is a stack of screens, of which the top one gets each frame.

mod frame_rate;
mod governor;
mod notice;
pub(crate) mod players;
pub(crate) mod settings;
pub(crate) mod ship_choice;
pub(crate) mod wifi;

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_shared::limits::ReadLimits;
use macroquad::prelude::{KeyCode, next_frame};
use tracing::{info, warn};

use frame_rate::FrameRate;
use notice::ScreenNotice;
use settings::Settings;
use ship_choice::ShipChoice;
use wifi::Wifi;

use crate::platform::{self, Network, SaveNews, Storage, Window};
use crate::sound::Sound;
use crate::ui::canvas::Canvas;
use crate::ui::input::{Devices, InputFrame};
use crate::view::{Graphics, Viewpoint};

/// A frame that took longer than this counts as this long, so that practice doesn't leap ahead.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

/// What every screen can use.
pub(crate) struct Context {
    pub(crate) canvas: Canvas,
    pub(crate) devices: Devices,
    pub(crate) input: InputFrame,
    /// The settings in force. Only what changes in them during a screen's frame is stored.
    pub(crate) settings: Settings,
    pub(crate) storage: Storage,
    pub(crate) ship: ShipChoice,
    /// The viewpoint lasts from race to race, but isn't stored.
    pub(crate) viewpoint: Cell<Viewpoint>,
    /// When the player last changed the viewpoint.
    pub(crate) viewpoint_changed: Cell<Option<Timestamp>>,
    /// Without it, every frame is drawn at full resolution, however long that takes.
    pub(crate) frame_rate: Option<FrameRate>,
    pub(crate) sound: Sound,
    pub(crate) window: Window,
    pub(crate) network: Network,
    /// The limits on the maps and replays that are opened.
    pub(crate) limits: ReadLimits,
    pub(crate) now: Timestamp,
    /// The time since the last frame.
    pub(crate) elapsed: Duration,
    pub(crate) notice: Option<ScreenNotice>,
    /// The network that invitations offer, if the player has typed one.
    pub(crate) wifi: Option<Rc<Wifi>>,
    /// How the program will exit: in good order, or with this complaint.
    pub(crate) outcome: Result<(), String>,
}

impl Context {
    /// What a race is drawn with: the player's choices, and low effects if the device needs them and
    /// the player has left that to the game.
    pub(crate) fn graphics(&self) -> Graphics {
        let Settings { mut graphics, chose_effects, .. } = self.settings;
        let rate = self.frame_rate.as_ref().filter(|_| !chose_effects);
        graphics.low_effects |=
            rate.is_some_and(|rate| rate.wants_low_effects(self.viewpoint.get()));
        graphics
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

/// The game before its window has opened.
pub(crate) struct Game {
    pub(crate) settings: Settings,
    storage: Storage,
    network: Network,
    limits: ReadLimits,
    /// Why the stored settings aren't in use, if they aren't.
    complaint: Option<String>,
}

impl Game {
    /// Reads the settings.
    pub(crate) fn load(network: Network, limits: ReadLimits) -> Self {
        let mut storage = Storage::open();
        let (settings, complaint) = Settings::load(&mut storage);
        Self { settings, storage, network, limits, complaint }
    }

    /// Runs in an open window until the last screen closes. `screens` gives the first stack of them,
    /// from the bottom up.
    pub(crate) async fn run(
        self,
        screens: impl FnOnce(&mut Context) -> Vec<Box<dyn Screen>>,
    ) -> Result<(), String> {
        let mut cx = Context {
            canvas: Canvas::default(),
            devices: Devices::new(),
            input: InputFrame::default(),
            settings: self.settings,
            storage: self.storage,
            ship: ShipChoice::default(),
            viewpoint: Cell::default(),
            viewpoint_changed: Cell::default(),
            frame_rate: Some(FrameRate::default()),
            sound: Sound::open(),
            window: Window::new(),
            network: self.network,
            limits: self.limits,
            now: platform::now(),
            elapsed: Duration::ZERO,
            notice: None,
            wifi: None,
            outcome: Ok(()),
        };
        if self.complaint.is_some() {
            cx.notify("Your settings couldn't be read, so the defaults are in use");
        }
        ship_choice::choose(&mut cx, 0);
        // The screens are dropped first, so that goodbyes go out before the window closes. On macOS
        // that ends the process.
        let mut stack = screens(&mut cx);
        while !stack.is_empty() && !cx.window.is_closing() {
            frame(&mut cx, &mut stack);
            next_frame().await;
            cx.window.finish_frame(cx.now, cx.settings.graphics.frame_cap);
        }
        drop(stack);
        cx.outcome
    }
}

fn frame(cx: &mut Context, stack: &mut Vec<Box<dyn Screen>>) {
    let now = platform::now();
    cx.elapsed = (now - std::mem::replace(&mut cx.now, now)).min(LONGEST_FRAME);
    cx.canvas.fit();
    frame_rate::begin_frame(cx);
    cx.input = cx.devices.poll(&cx.canvas, cx.elapsed);
    if let Some(fullscreen) = cx.window.is_fullscreen() {
        cx.settings.graphics.fullscreen = fullscreen;
    }
    let before = cx.settings.clone();
    match cx.input.key {
        Some(KeyCode::F11) => cx.settings.graphics.fullscreen ^= true,
        Some(KeyCode::F9) => cx.settings.muted ^= true,
        _ => {}
    }

    match cx.below_the_notice(|cx| stack.last_mut().map_or(Next::Stay, |screen| screen.frame(cx))) {
        Next::Stay => {}
        Next::Open(screen) => stack.push(screen),
        Next::Replace(screen) => drop(stack.splice(stack.len() - 1.., [screen])),
        Next::Back => drop(stack.pop()),
    }
    cx.sound.finish_frame(cx.settings.loudness());
    if cx.settings.graphics.fullscreen != before.graphics.fullscreen {
        cx.window.set_fullscreen(cx.settings.graphics.fullscreen);
    }
    if cx.settings != before {
        cx.settings.chose_effects |=
            cx.settings.graphics.low_effects != before.graphics.low_effects;
        cx.settings.save_changes_since(&before, &mut cx.storage);
    }
    match cx.storage.poll(now) {
        Some(SaveNews::Failed(error)) => {
            warn!("Not saved: {error}");
            cx.notify(format!("Not saved yet, but the game keeps trying: {}", error.problem()));
        }
        Some(SaveNews::Recovered) => {
            info!("Saved after all");
            cx.notify("Everything is saved now");
        }
        None => {}
    }
}
