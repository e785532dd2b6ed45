//! What the player sees of steering help: its switch, its mark round the ship, and the offer of it.

use latehome_shared::assist::Help;
use latehome_shared::flight::Status;
use macroquad::prelude::{KeyCode, Rect, Vec2, vec2};

use super::flying;
use crate::app::Context;
use crate::platform::Button;
use crate::ui::input::Device;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{DIM, GOOD};
use crate::ui::{Banners, Form, Style};
use crate::view::RaceView;

/// The radius of the ring round a ship that is being helped.
const RING: f32 = 30.0;
/// The ring fades for this many ticks, so that help which comes and goes doesn't flicker.
const FADE_TICKS: f64 = 25.0;
/// Help is offered at this crash of a race, for this many ticks.
pub(super) const CRASHES_TO_OFFER: u32 = 3;
const OFFER_TICKS: f64 = 350.0;

/// The switch, or why there is none.
pub(super) fn row(form: &mut Form<'_>, is_on: &mut bool, is_forbidden: bool) {
    match is_forbidden {
        true => form.note("This game allows no steering help.", DIM),
        false => form.switch("Steering help", is_on),
    }
}

/// The label of a button that turns the help the other way from how it is.
pub(super) fn switching(is_on: bool) -> &'static str {
    if is_on { "Turn off steering help" } else { "Turn on steering help" }
}

/// Shows over a race what the help is doing, or offers it, if it `is_allowed` there.
pub(super) fn show(cx: &mut Context, view: &RaceView, banners: &mut Banners, is_allowed: bool) {
    mark(cx, view);
    if is_allowed && offer(cx, view, banners) {
        cx.settings.steering_help = true;
    }
}

/// Rings the viewer's ship while it is being helped, with an arrow for the way that it is pushed.
/// Before the start, it says that help is on.
fn mark(cx: &Context, view: &RaceView) {
    let (canvas, scene) = (&cx.canvas, &view.scene);
    let own = scene.own_figure().filter(|own| own.ship.status == Status::Flying);
    let Some((own, at)) = own.zip(view.own_place(canvas)).filter(|_| view.is_piloting()) else {
        return;
    };
    let now = scene.time().0;
    let (words, strength) = match view.commentary.help {
        Help::Off => return,
        _ if now <= 0.0 => ("Steering help is on", 1.0),
        Help::Ready => return,
        Help::Steered(tick) => ("Helping", 1.0 - (now - tick.at(1.0).0) / FADE_TICKS),
    };
    if strength <= 0.0 {
        return;
    }
    let colour = GOOD.with_alpha(strength.min(1.0) as f32);
    canvas.dotted_circle(at, RING, 6.0, colour);
    if own.input.is_thrusting() {
        let way = view.turn(canvas).to_screen(own.input.thrust().unit());
        canvas.chevron(at + way * RING, way, 8.0, colour);
    }
    let style = Style::CAPTION.tinted(colour).centred();
    let size = vec2(canvas.width(words, style) + GAP, style.line());
    let wanted = Rect::around(at + Vec2::Y * (RING + style.line()), size);
    if let Some(place) = canvas.float(wanted, Rect::around(wanted.center(), 2.0 * size)) {
        canvas.label(words, place, style);
    }
}

/// Offers help to a racer who flies without it and keeps crashing, and says whether it was taken.
fn offer(cx: &Context, view: &RaceView, banners: &mut Banners) -> bool {
    let scene = &view.scene;
    let is_due = scene.own_figure().is_some_and(|own| {
        own.ship.crashes == CRASHES_TO_OFFER && !own.ship.is_done(&scene.course)
    });
    let is_lately = view
        .commentary
        .last_wreck
        .is_some_and(|tick| scene.time().0 < tick.at(0.0).0 + OFFER_TICKS);
    if !is_due || !is_lately || scene.arena.is_some() || cx.settings.steering_help {
        return false;
    }
    let label = match cx.input.device {
        Device::Gamepad => format!("{} (X)", switching(false)),
        device => device.with_key(switching(false), "H"),
    };
    banners.button(&cx.canvas, &cx.input, &label)
        || flying::shortcut(cx, KeyCode::H)
        || cx.input.pad.pressed.contains(&Button::West)
}
