//! The footer of the show: a note, and what can be pressed. A pilot has one button that stands out. A
//! projector has none, until someone reaches for it.

use std::time::Duration;

use latehome_net::Timestamp;
use macroquad::prelude::{KeyCode, Rect};

use super::stage::{Lettering, TALL_BUTTON};
use crate::app::Context;
use crate::platform::Button;
use crate::screens::flying;
use crate::ui::input::{Device, Nav};
use crate::ui::layout::{Area, GAP, PADDING, TARGET};
use crate::ui::palette::{FUEL, GOOD, SPACE, TEXT};
use crate::ui::{self, Style, TapTarget};

/// How long a projector's buttons stay after it was last touched.
const AWAKE_FOR: Duration = Duration::from_secs(4);
/// The width of the button that stands out, on a screen that lies flat.
const MAIN_WIDTH: f32 = 180.0;

/// What can be asked for from the footer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::screens::online) enum Request {
    Ready,
    /// The full table of the last race.
    Results,
    Analysis,
    /// A match has a replay in place of an analysis.
    Replay,
    Lobby,
    Chat,
    Menu,
    /// The server has closed, so there is nothing else to do.
    Leave,
    Skip,
    Start,
    Rules,
    /// The host wants to be a pilot again.
    Fly,
}

impl Request {
    fn label(self) -> &'static str {
        match self {
            Self::Ready => "Ready",
            Self::Results => "Results",
            Self::Analysis => "Analysis",
            Self::Replay => "Replay",
            Self::Lobby => "Lobby",
            Self::Chat => "Chat",
            Self::Menu => "Menu",
            Self::Leave => "Leave",
            Self::Skip => "Skip",
            Self::Start => "Start now",
            Self::Rules => "Rules",
            Self::Fly => "Fly too",
        }
    }

    /// Whether the key or the gamepad's button that stands for it has been pressed.
    fn is_keyed(self, cx: &Context) -> bool {
        let (input, key) = (&cx.input, |key| flying::shortcut(cx, key));
        let nav = input.nav.filter(|_| !input.is_repeat);
        let pad = |button| input.pad.pressed.contains(&button);
        match self {
            Self::Ready => nav == Some(Nav::Accept),
            Self::Lobby | Self::Menu | Self::Leave => nav == Some(Nav::Back),
            Self::Results => input.key == Some(KeyCode::Tab) || pad(Button::North),
            Self::Analysis | Self::Replay => key(KeyCode::R) || pad(Button::West),
            Self::Chat => key(KeyCode::T),
            Self::Skip | Self::Start => key(KeyCode::N) || pad(Button::RightBumper),
            Self::Rules | Self::Fly => false,
        }
    }
}

/// When someone last reached for a projector's mouse, keys or gamepad.
#[derive(Default)]
pub(super) struct Attention(Option<Timestamp>);

impl Attention {
    /// Whether the buttons should show in this frame. A touch screen can't be pointed at, so it always has them.
    pub(super) fn is_awake(&mut self, cx: &Context) -> bool {
        let input = &cx.input;
        let is_pressed =
            input.key.is_some() || input.nav.is_some() || !input.pad.pressed.is_empty();
        if is_pressed || input.hover.or(input.click).is_some() {
            self.0 = Some(cx.now);
        }
        input.device == Device::Touch || self.0.is_some_and(|then| cx.now < then + AWAKE_FOR)
    }
}

/// One frame's footer.
pub(super) struct Footer<'a> {
    pub(super) note: &'a str,
    /// For a pilot: whether they are ready already.
    pub(super) is_ready: Option<bool>,
    pub(super) buttons: &'a [Request],
}

impl Footer<'_> {
    /// Draws the footer in `area`, and gives what was asked for.
    pub(super) fn frame(&self, cx: &Context, mut area: Rect) -> Option<Request> {
        let (canvas, is_portrait) = (&cx.canvas, cx.canvas.viewport.is_portrait());
        let mut asked = None;
        if let Some(is_ready) = self.is_ready {
            let place =
                if is_portrait { area.cut_bottom(TALL_BUTTON) } else { area.cut_right(MAIN_WIDTH) };
            asked = ready_button(cx, place, is_ready).then_some(Request::Ready);
        }
        let row = (is_portrait && !self.buttons.is_empty()).then(|| area.cut_bottom(TARGET));
        for (index, &request) in self.buttons.iter().enumerate().rev() {
            let width = canvas.width(request.label(), Style::BODY).ceil() + 2.0 * PADDING;
            let place = match row {
                Some(row) => row.column(index, self.buttons.len()),
                None => area.cut_right(width.max(TARGET)),
            };
            if ui::button(canvas, &cx.input, place, request.label()) || request.is_keyed(cx) {
                asked = Some(request);
            }
        }
        let style = Lettering::of(canvas.viewport).note.for_name();
        let is_alone = is_portrait || (self.buttons.is_empty() && self.is_ready.is_none());
        canvas.fitted_paragraph(self.note, area, if is_alone { style.centred() } else { style });
        asked.or(Request::Chat.is_keyed(cx).then_some(Request::Chat))
    }
}

/// Says whether Ready was pressed. Once the pilot is ready there is nothing to press, so a second tap
/// can't undo the first.
fn ready_button(cx: &Context, place: Rect, is_ready: bool) -> bool {
    let (canvas, style) = (&cx.canvas, Style::LABEL.centred());
    if is_ready {
        canvas.panel(place, GOOD.with_alpha(0.16));
        let words = "You're in";
        let mut inside = place.padded((place.w - canvas.width(words, style)) / 2.0 - 3.0 * GAP);
        canvas.tick(inside.cut_left(3.0 * GAP).center(), GOOD);
        canvas.label(words, inside, style.tinted(GOOD));
        return false;
    }
    let (label, target) = (Request::Ready.label(), TapTarget::new(canvas, place));
    canvas.list_target(label, place);
    canvas.panel(place, if target.is_held(&cx.input) { TEXT } else { FUEL });
    canvas.label(&cx.input.device.with_key(label, "Enter"), place, style.tinted(SPACE));
    target.click(&cx.input).is_some() || Request::Ready.is_keyed(cx)
}
