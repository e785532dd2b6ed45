//! What every screen that shows a race has in common.

use std::time::Duration;

use latehome_shared::flight::Input;
use macroquad::prelude::KeyCode;

use crate::app::Context;
use crate::platform::Button;
use crate::ui::input::{Device, Nav, Steering};
use crate::ui::palette::{FUEL, PATH};
use crate::ui::{self, Form, FormState, Width};
use crate::view::{HudLayout, OnScreenControls, RaceView, Viewpoint};

/// How long the cockpit's controls are explained, after a pilot has switched to it.
const COCKPIT_TIP_TIME: Duration = Duration::from_secs(3);

/// Whether `key` was pressed, unless the player has bound it to flying.
pub(super) fn shortcut(cx: &Context, key: KeyCode) -> bool {
    cx.input.key == Some(key) && !cx.settings.keys.uses(cx.devices.layout.position(key))
}

/// Which of the keys from 1 to 4 was pressed, counting from 0. They go by where they are, since some
/// keyboards need Shift for digits.
pub(super) fn digit(cx: &Context) -> Option<usize> {
    let key = cx.devices.layout.position(cx.input.key?);
    let digits = [KeyCode::Key1, KeyCode::Key2, KeyCode::Key3, KeyCode::Key4];
    digits.into_iter().position(|digit| digit == key).filter(|_| !cx.settings.keys.uses(key))
}

/// What a pilot needs room for, with the device in use.
pub(super) fn pilots_controls(cx: &Context) -> OnScreenControls {
    if cx.input.device == Device::Touch { OnScreenControls::Thumbs } else { OnScreenControls::None }
}

/// The ship's controls through this frame, in order. See [`ui::input::Piloting::controls`].
pub(super) fn controls(cx: &mut Context, view: &RaceView) -> [Input; 2] {
    let Some(ship) = view.own_place(&cx.canvas) else { return [Input::COAST; 2] };
    let steering = Steering {
        keys: &cx.settings.keys,
        layout: &cx.devices.layout,
        ship,
        turn: view.turn(&cx.canvas),
        ahead: view.ahead(),
        pad: view.thumb_pad(&cx.canvas),
        beside_a_menu: view.options.playground.is_some(),
        now: cx.now,
    };
    cx.devices.piloting.controls(&cx.input, &steering)
}

/// Draws the race, after acting on the keys for contours and the debug overlay.
pub(super) fn draw(cx: &Context, view: &mut RaceView) {
    view.options.contours ^=
        shortcut(cx, KeyCode::G) || cx.input.pad.pressed.contains(&Button::Select);
    view.debug.is_on ^= shortcut(cx, KeyCode::F3);
    view.options.viewpoint = cx.viewpoint.get();
    view.options.graphics = cx.graphics();
    view.draw(&cx.canvas);
}

/// Switches between overhead and the cockpit, by the key, the button or a gamepad's right stick.
pub(super) fn choose_viewpoint(
    cx: &Context,
    view: &RaceView,
    layout: &HudLayout,
    banners: &mut ui::Banners,
) {
    let (input, viewpoint) = (&cx.input, cx.viewpoint.get());
    let key = input.key.map(|key| cx.devices.layout.position(key));
    if ui::view_button(&cx.canvas, input, layout.view_button, viewpoint == Viewpoint::Cockpit)
        || key.is_some_and(|key| cx.settings.keys.changes_view(key))
        || input.pad.pressed.contains(&Button::RightStick)
    {
        cx.viewpoint.set(viewpoint.other());
        cx.viewpoint_changed.set(Some(cx.now));
    }
    let is_new = cx.viewpoint_changed.get().is_some_and(|then| cx.now < then + COCKPIT_TIP_TIME);
    if let Some(refusal) = view.refusal() {
        banners.add(&cx.canvas, &format!("The cockpit can't be shown: {refusal}"), FUEL);
    } else if is_new && viewpoint == Viewpoint::Cockpit && view.is_piloting() {
        banners.add(&cx.canvas, "Up is forwards, down brakes, and left and right steer", PATH);
    }
}

/// The stick and the buttons, for someone who is flying by touch.
pub(super) fn draw_thumbs(cx: &Context, view: &RaceView) {
    if let Some(own) = view.scene.own_figure().filter(|_| cx.input.device == Device::Touch) {
        let can_boost = own.ship.can_boost(&own.course.map().ship);
        cx.devices.piloting.thumbs.draw(
            &cx.canvas,
            &view.thumb_pad(&cx.canvas),
            can_boost,
            view.scene.is_towing(),
        );
    }
}

/// Up and down, or a button, pick a ship to watch. Backspace, a gamepad's X or the other button
/// leaves that to the game.
pub(super) fn choose_ship(cx: &Context, view: &mut RaceView, layout: &HudLayout) {
    let Some([next, automatic]) = layout.ship_buttons else { return };
    let (canvas, input) = (&cx.canvas, &cx.input);
    if ui::button(canvas, input, next, "Next ship") || input.nav == Some(Nav::Down) {
        view.commentary.spectator.choose_next(&view.commentary.order, 1);
    }
    if input.nav == Some(Nav::Up) {
        view.commentary.spectator.choose_next(&view.commentary.order, -1);
    }
    let is_chosen = view.commentary.spectator.chosen.is_some();
    if is_chosen
        && (ui::button(canvas, input, automatic, "Best fight") || input.nav == Some(Nav::Erase))
    {
        view.commentary.spectator.chosen = None;
    }
}

/// Draws the menu's button, and says whether it, Escape or a gamepad's Start was pressed.
pub(super) fn menu_wanted(cx: &Context, layout: &HudLayout) -> bool {
    ui::menu_button(&cx.canvas, &cx.input, layout.menu) || cx.input.nav == Some(Nav::Back)
}

/// A short menu over a race. It gives the choice made, and Escape makes the first.
pub(super) fn short_menu<T: Copy>(
    cx: &Context,
    state: &mut FormState,
    title: &str,
    choices: &[(&str, T)],
) -> Option<T> {
    let mut form = Form::dialog(&cx.canvas, &cx.input, state, title, Width::Narrow);
    let pressed = choices.iter().filter(|(label, _)| form.button(label)).last();
    let escaped = choices.first().filter(|_| cx.input.nav == Some(Nav::Back));
    pressed.or(escaped).map(|&(_, choice)| choice)
}
