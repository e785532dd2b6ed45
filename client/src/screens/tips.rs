//! What a first-timer is told, in words that suit the device in their hands.

use latehome_shared::arena::Event;
use macroquad::prelude::Color;

use crate::app::Context;
use crate::scene::Lesson;
use crate::ui::input::Device;
use crate::ui::palette::{self, FUEL};
use crate::view::{RaceView, team_name};

/// For how many ticks of a race the guns are explained.
const GUNNERY_TICKS: f64 = 200.0;
/// For how many ticks a match's aim is explained, and how to tow a flag.
const OBJECTIVE_TICKS: f64 = 150.0;

pub(super) fn lesson(cx: &Context, lesson: Lesson) -> String {
    let (keys, label) = (&cx.settings.keys, |key| cx.devices.layout.label(key));
    let thrust_keys = |slot: usize| {
        let labels = Vec::from_iter(keys.all()[..4].iter().map(|bound| label(bound[slot])));
        labels.join(" ").replace("Up Left Down Right", "the arrow keys")
    };
    let when_empty = "It needs fuel";
    match (lesson, cx.input.device) {
        (Lesson::Thrust, Device::Touch) => "Hold a thumb down and slide it to thrust".to_owned(),
        (Lesson::Thrust, Device::Gamepad) => "Thrust with the left stick".to_owned(),
        (Lesson::Thrust, _) => format!("Thrust with {} or {}", thrust_keys(0), thrust_keys(1)),
        (Lesson::Coast, _) => {
            "Now let go. Nothing slows you down, and the dots show where you will coast".to_owned()
        }
        (Lesson::Boost, Device::Touch) => format!("Tap Boost for a sudden push. {when_empty}"),
        (Lesson::Boost, Device::Gamepad) => format!("The right trigger is BOOST. {when_empty}"),
        (Lesson::Boost, _) => format!("Press {} for a BOOST. {when_empty}", label(keys.boost[0])),
        (Lesson::Refuel, _) => "Fly inside a star's dotted ring to fill your tank".to_owned(),
        (Lesson::Flyby, _) => "A moving black hole can throw you on. Steer the dots close behind \
            its outline, but keep them out of the red"
            .to_owned(),
        (Lesson::Dodge, _) => {
            "Red dots end in a crash. Thrust sideways until they turn blue".to_owned()
        }
    }
}

/// What the tutorial says of a lesson at its end.
pub(super) fn verdict(lesson: Lesson, is_done: bool) -> &'static str {
    let (done, missed) = match lesson {
        Lesson::Thrust => ("You used the engine", "You hardly used the engine"),
        Lesson::Coast => ("You let go and coasted", "You didn't let go and coast"),
        Lesson::Boost => ("You boosted", "You didn't boost"),
        Lesson::Refuel => ("You refuelled at the star", "You didn't refuel at the star"),
        Lesson::Flyby => ("The black hole threw you on", "The black hole didn't throw you on"),
        Lesson::Dodge => ("You dodged a crash", "You didn't dodge a crash"),
    };
    if is_done { done } else { missed }
}

/// How to fire, at the start of a race with weapons.
pub(super) fn gunnery(cx: &Context, view: &RaceView) -> Option<String> {
    if !view.scene.course.map().weapons.enabled || view.scene.time().0 > GUNNERY_TICKS {
        return None;
    }
    let keys = &cx.settings.keys;
    let [beam, driver] = [keys.beam, keys.driver].map(|[key, _]| cx.devices.layout.label(key));
    Some(match cx.input.device {
        Device::Touch => "Hold Beam or Cannon to fire. Slide to aim".to_owned(),
        Device::Gamepad => {
            "Left trigger: beam. Left bumper: cannon. Aim with the right stick".to_owned()
        }
        Device::Keyboard | Device::Mouse => {
            format!("{beam}: beam. {driver}: cannon. The nose follows your thrust, or the mouse")
        }
    })
}

/// For a pilot in a match: what it is about as it begins, and what to do with a flag.
pub(super) fn objective(cx: &Context, view: &RaceView) -> Option<(String, Color)> {
    let (scene, own) = (&view.scene, view.scene.own_figure()?);
    let colour = own.team.map_or(FUEL, palette::team);
    let (taken, _) = scene
        .arena
        .as_ref()?
        .events
        .iter()
        .rfind(|(_, event)| matches!(event, Event::Taken { by, .. } if *by == own.id))
        .copied()
        .unzip();
    if scene.is_towing() && taken.is_some_and(|at| scene.time().0 < at.0 + OBJECTIVE_TICKS) {
        let button = match cx.input.device {
            Device::Touch => {
                return Some(("Tow it to your base, or let go to throw it".to_owned(), colour));
            }
            Device::Gamepad => "The left bumper".to_owned(),
            Device::Keyboard | Device::Mouse => cx.devices.layout.label(cx.settings.keys.driver[0]),
        };
        return Some((format!("Tow it to your base. {button} lets go"), colour));
    }
    let words =
        match (scene.course.mode().has_flags(), own.team.map(|it| [it, it.other()].map(team_name)))
        {
            (true, Some([own, other])) => {
                format!("You are {own}. Tow {other}'s flag to your base")
            }
            (_, Some([own, _])) => format!("You are {own}. The team with the most kills wins"),
            (_, None) => "Everyone is an enemy. The most kills win".to_owned(),
        };
    (scene.time().0 < OBJECTIVE_TICKS).then_some((words, colour))
}

/// How to pick a ship to watch, where the buttons on the screen don't say.
pub(super) fn watching(device: Device) -> Option<&'static str> {
    match device {
        Device::Keyboard => Some("Up and down: pick a ship. Backspace: follow the best fight"),
        Device::Gamepad => Some("Up and down: pick a ship. X: follow the best fight"),
        Device::Mouse | Device::Touch => None,
    }
}
