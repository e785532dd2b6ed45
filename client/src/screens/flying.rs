//! What every screen that shows a race has in common.

use latehome_shared::flight::Input;
use macroquad::prelude::{KeyCode, Rect, vec2};

use crate::app::Context;
use crate::scene::Lesson;
use crate::ui::canvas::Align::Centre;
use crate::ui::input::Nav;
use crate::ui::palette::{DIM, FAINT};
use crate::ui::{self, Focus, Form};
use crate::view::RaceView;

/// Whether `key` was pressed, unless the player has bound it to flying.
pub(super) fn shortcut(cx: &Context, key: KeyCode) -> bool {
    cx.input.key == Some(key) && !cx.settings.keys.uses(cx.devices.layout.position(key))
}

/// The controls through this frame, in order. See [`crate::ui::input::Devices::flying`].
pub(super) fn controls(cx: &mut Context, view: &RaceView, beside_a_menu: bool) -> [Input; 2] {
    let (keys, ship) = (&cx.settings.keys, view.own_place(&cx.canvas));
    let inputs = cx.devices.flying(&cx.input, keys, ship, beside_a_menu);
    if view.scene.course.map().weapons.enabled {
        cx.devices.arm(inputs, &cx.input, keys, ship, cx.now)
    } else {
        inputs
    }
}

/// How to fire, at the start of a race with weapons.
pub(super) fn gunnery_tip(cx: &Context, view: &RaceView) -> Option<String> {
    let [beam, driver] = [cx.settings.keys.beam, cx.settings.keys.driver]
        .map(|keys| cx.devices.layout.label(keys[0]));
    (view.scene.course.map().weapons.enabled && view.scene.time().0 < 200.0).then(|| {
        match cx.devices.on_gamepad {
            true => {
                "Left trigger: beam. Left bumper: mass driver. Aim with the right stick".to_owned()
            }
            false => format!(
                "{beam}: beam. {driver}: mass driver. The nose follows your thrust, or the mouse"
            ),
        }
    })
}

/// The keys for contours and the debug overlay.
pub(super) fn toggles(cx: &Context, view: &mut RaceView) {
    view.contours ^=
        shortcut(cx, KeyCode::G) || cx.input.pad.pressed.contains(&crate::platform::Button::Select);
    view.debug ^= shortcut(cx, KeyCode::F3);
}

/// Up and down, or a click, pick a ship to watch. Backspace, or a gamepad's X, leaves it to the game.
pub(super) fn choose_ship(cx: &Context, view: &mut RaceView, clicks: bool) {
    match cx.input.nav {
        Some(Nav::Up) => view.director.choose_next(&view.order, -1),
        Some(Nav::Down) => view.director.choose_next(&view.order, 1),
        Some(Nav::Erase) => view.director.chosen = None,
        _ if clicks && cx.input.click.is_some() => view.director.choose_next(&view.order, 1),
        _ => {}
    }
}

/// A lesson in words, with the player's own keys.
pub(super) fn wording(cx: &Context, lesson: Lesson) -> String {
    let (keys, label) = (&cx.settings.keys, |key| cx.devices.layout.label(key));
    let thrust = |slot: usize| {
        Vec::from_iter(keys.all()[..4].iter().map(|bound| label(bound[slot])))
            .join(" ")
            .replace("Up Left Down Right", "the arrow keys")
    };
    let (thrust, boost) = match cx.devices.on_gamepad {
        true => ("the left stick".to_owned(), "the right trigger".to_owned()),
        false => (format!("{} or {}", thrust(0), thrust(1)), label(keys.boost[0])),
    };
    match lesson {
        Lesson::Thrust => format!("Thrust with {thrust}"),
        Lesson::Coast => "Now let go. Nothing slows you down, and the dots show where you will coast".to_owned(),
        Lesson::Boost => format!("Press {boost} to boost. If the tank is empty, coast until BOOST lights up"),
        Lesson::Refuel => "Fly inside a star's dotted ring to fill your tank".to_owned(),
        Lesson::Flyby => "A moving black hole can throw you on. Steer the dots close behind its outline, but keep them out of the red".to_owned(),
        Lesson::Dodge => "Red dots end in a crash. Thrust up or down until they turn blue".to_owned(),
    }
}

/// A small button in the top right corner, for those with only a mouse. It says whether it, Escape or
/// a gamepad's Start was pressed.
pub(super) fn menu_wanted(cx: &Context) -> bool {
    escape_button(cx, "Esc: menu")
}

/// The same, with another `label`.
pub(super) fn escape_button(cx: &Context, label: &str) -> bool {
    let place = Rect::new(cx.canvas.size.x - 96.0, 12.0, 84.0, 26.0);
    cx.canvas.rectangle(place.point(), place.size(), FAINT.with_alpha(0.6));
    cx.canvas.text(label, place.center() + vec2(0.0, 5.0), (14.0, DIM, Centre));
    cx.input.nav == Some(Nav::Back) || cx.input.click.is_some_and(|at| place.contains(at))
}

/// A short menu over a race. It gives the index of the choice made, and Escape makes the first.
pub(super) fn short_menu(
    cx: &Context,
    focus: &mut Focus,
    title: &str,
    choices: &[&str],
) -> Option<usize> {
    let room = ui::dialog(&cx.canvas, title, vec2(420.0, 82.0 + 42.0 * choices.len() as f32));
    let mut form = Form::new(&cx.canvas, &cx.input, focus, room);
    let pressed = choices.iter().enumerate().filter(|(_, label)| form.button(label)).last();
    pressed.map(|(index, _)| index).or((cx.input.nav == Some(Nav::Back)).then_some(0))
}
