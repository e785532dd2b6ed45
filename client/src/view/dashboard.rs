//! Fuel, speed and the two clocks.

use std::f32::consts::TAU;

use macroquad::prelude::{Vec2, vec2};

use super::hud::seconds;
use super::ships::colour_of;
use crate::scene::{Figure, Scene};
use crate::ui::canvas::Align::{Centre, Left};
use crate::ui::canvas::Canvas;
use crate::ui::palette::{DANGER, DIM, EARTH, FAINT, FUEL, PANEL, PATH, SPACE, TEXT, WARP};

/// Seconds to a turn of the dial's hands: quick, so that they can be seen to part.
const DIAL_TURN: f64 = 20.0;

/// The tank and the boost, 270 units wide.
pub(crate) fn fuel(canvas: &Canvas, figure: &Figure, corner: Vec2) {
    let (rules, ship) = (&figure.course.map().ship, &figure.ship);
    let (label, colour) =
        match (ship.fuel <= rules.burn_rate, rules.trickle > 0.0 && rules.star_refuel > 0.0) {
            (true, true) => ("EMPTY: coast, or skim a star", DANGER),
            (true, false) => ("EMPTY", DANGER),
            (false, _) => ("FUEL", DIM),
        };
    canvas.text(label, corner + vec2(0.0, 24.0), (14.0, colour, Left));
    let share = (ship.fuel / rules.tank.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) as f32;
    canvas.rectangle(corner + vec2(0.0, 34.0), vec2(200.0, 18.0), FAINT);
    canvas.rectangle(corner + vec2(0.0, 34.0), vec2(200.0 * share, 18.0), FUEL);
    let can_boost = ship.can_boost(rules);
    canvas.rectangle(
        corner + vec2(206.0, 34.0),
        vec2(62.0, 18.0),
        if can_boost { PATH } else { FAINT },
    );
    canvas.text(
        "BOOST",
        corner + vec2(237.0, 48.0),
        (14.0, if can_boost { SPACE } else { DIM }, Centre),
    );
}

pub(super) fn draw(canvas: &Canvas, scene: &Scene, subject: &Figure) {
    let corner = vec2(canvas.size.x / 2.0 - 410.0, canvas.size.y - 78.0);
    canvas.rectangle(corner, vec2(820.0, 68.0), PANEL.with_alpha(0.8));
    fuel(canvas, subject, corner + vec2(16.0, 0.0));
    let reading = |x, label: &str, value: &str, colour| {
        canvas.text(label, corner + vec2(x, 24.0), (14.0, DIM, Left));
        canvas.text(value, corner + vec2(x, 54.0), (28.0, colour, Left));
    };
    let ((rate, speed), earth) = (scene.pace(subject), seconds(scene.time().0));
    reading(312.0, "SPEED", &format!("{speed:.2} c"), TEXT);
    reading(430.0, "EARTH CLOCK", &format!("{earth:.1} s"), EARTH);
    if scene.own == Some(subject.id) {
        let ship = seconds(subject.ship.clock.0);
        dial(canvas, corner + vec2(584.0, 34.0), [earth, ship], rate);
        reading(640.0, &format!("SHIP CLOCK  ×{rate:.2}"), &format!("{ship:.1} s"), WARP);
    } else {
        reading(
            560.0,
            &format!("WATCHING   clock ×{rate:.2}"),
            &canvas.fitted(subject.name(), 28.0, 245.0),
            colour_of(subject),
        );
    }
}

/// A hand for each clock, with the time lost marked between them. It glows while time runs slow.
fn dial(canvas: &Canvas, centre: Vec2, [earth, ship]: [f64; 2], rate: f64) {
    let hand =
        |seconds: f64| Vec2::from_angle((seconds / DIAL_TURN).fract() as f32 * TAU - TAU / 4.0);
    canvas.glow(centre, 75.0, WARP.with_alpha((2.5 * (0.85 - rate as f32)).clamp(0.0, 1.0)));
    canvas.dot(centre, 28.0, FAINT);
    canvas.dot(centre, 26.0, SPACE);
    let lost = (earth - ship).min(DIAL_TURN);
    canvas.dots((0..(lost * 6.0) as u16).map(|step| {
        (centre + hand(ship + f64::from(step) / 6.0) * 22.0, 2.2, WARP.with_alpha(0.6))
    }));
    canvas.line(centre, centre + hand(earth) * 24.0, 2.0, EARTH);
    canvas.line(centre, centre + hand(ship) * 24.0, 2.0, WARP);
}
