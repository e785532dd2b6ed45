//! Fuel, speed and the two clocks, or in a match, the hull and the kills.

use std::f32::consts::TAU;

use latehome_shared::arena::Fighter;
use latehome_shared::flight::Status;
use latehome_shared::map::{Course, Mass};
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2 as World;
use macroquad::prelude::{Color, Rect, Vec2};

use super::{Hud, seconds};
use crate::scene::Figure;
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{DANGER, DIM, EARTH, FAINT, FUEL, GOOD, PATH, SPACE, TEXT, WARP};
use crate::view::ships::colour_of;

/// Seconds to a turn of the dial's hands: quick, so that they can be seen to part.
const DIAL_TURN: f64 = 20.0;
/// A dashboard this wide has longer captions, and the dial.
const FULL_WIDTH: f32 = 680.0;
/// A fuel gauge this wide has a lamp for the boost.
const FULL_GAUGE: f32 = 170.0;
const BOOST_LAMP: f32 = 62.0;

/// What an empty tank is called, with what would fill it on `course` from `position`. The longest
/// wording comes first.
fn empty_captions(course: &Course, position: World) -> &'static [&'static str] {
    let (rules, left) = (&course.map().ship, course.distance_left(position));
    let is_ahead = |star: &Mass| {
        course.map().earth.is_none()
            || course.distance_left(star.centre) < left + star.refuels_within
    };
    let mut stars = course.masses().iter().filter(|mass| mass.refuels_within > 0.0);
    if rules.star_refuel > 0.0 && stars.any(is_ahead) {
        &["EMPTY: skim a star", "EMPTY: to a star", "EMPTY"]
    } else if rules.trickle > 0.0 && rules.reserve > rules.burn_rate {
        &["EMPTY: coast to refill", "EMPTY: coast", "EMPTY"]
    } else {
        &["EMPTY"]
    }
}

/// The tank, and whether there is enough in it for a boost. Every race empties it, so that is shown as
/// a way of flying, and not as an alarm.
pub(crate) fn fuel_gauge(canvas: &Canvas, figure: &Figure, mut place: Rect) {
    let (rules, ship) = (&figure.course.map().ship, &figure.ship);
    let is_full_size = place.w >= FULL_GAUGE;
    let (caption, colour) = match ship.fuel <= rules.burn_rate {
        true => {
            let mut captions = empty_captions(&figure.course, figure.position).iter().copied();
            (captions.find(|it| canvas.width(it, Style::SMALL) <= place.w).unwrap_or("EMPTY"), FUEL)
        }
        false if figure.course.arena().is_some() => {
            (if is_full_size { "FUEL AND AMMO" } else { "AMMO" }, DIM)
        }
        false => ("FUEL", DIM),
    };
    canvas.label(caption, cut_caption(&mut place), Style::SMALL.tinted(colour));

    let mut bar = place.middle(Vec2::new(place.w, Style::SMALL.line()));
    let can_boost = ship.can_boost(rules);
    let lamp = bar.cut_right(if is_full_size { BOOST_LAMP } else { PADDING });
    canvas.rectangle(lamp, if can_boost { PATH } else { FAINT });
    if is_full_size {
        let ink = if can_boost { SPACE } else { DIM };
        canvas.label("BOOST", lamp, Style::SMALL.tinted(ink).centred());
    }
    let share = (ship.fuel / rules.tank.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) as f32;
    canvas.rectangle(bar, FAINT);
    canvas.rectangle(Rect { w: bar.w * share, ..bar }, FUEL);
}

fn cut_caption(place: &mut Rect) -> Rect {
    place.cut_top(Style::SMALL.line() - GAP)
}

fn reading(canvas: &Canvas, mut place: Rect, caption: &str, value: &str, colour: Color) {
    canvas.label(caption, cut_caption(&mut place), Style::CAPTION);
    canvas.fitted_label(value, place, Style::TITLE.tinted(colour));
}

impl Hud<'_> {
    /// Earth's clock in ticks. It stops when the subject's race does.
    pub(super) fn earth_clock(&self) -> f64 {
        let (scene, map) = (&self.view.scene, self.view.scene.course.map());
        let end = match self.subject.ship.status {
            Status::Home(at) => at,
            Status::Wrecked { during, .. } if !map.respawn.enabled => during.at(1.0),
            _ => EarthTime(scene.cutoff.map_or(map.race.time_limit, |tick| tick.0).into()),
        };
        scene.time().0.min(end.0)
    }

    pub(super) fn dashboard(&self) {
        let Self { canvas, subject, .. } = *self;
        self.firm_panel(self.layout.dashboard);
        let is_full_size = self.layout.dashboard.w >= FULL_WIDTH;
        let mut rest =
            self.layout.dashboard.inset(if is_full_size { 9.0 } else { 4.0 }).padded(GAP);
        let (rate, speed) = self.view.scene.pace(subject);
        let (earth, ship) = (seconds(self.earth_clock()), seconds(subject.ship.clock.0));
        let cell = rest.w * if is_full_size { 0.145 } else { 0.21 };

        if self.view.scene.own != Some(subject.id) {
            let caption =
                if is_full_size { &format!("WATCHING   clock ×{rate:.2}") } else { "WATCHING" };
            let mut place = rest.cut_right(cell * 1.6);
            canvas.label(caption, cut_caption(&mut place), Style::CAPTION);
            let style = Style::TITLE.tinted(colour_of(subject).with_alpha(1.0)).for_name();
            canvas.fitted_label(subject.name(), place, style);
        } else if let Some(arena) = &self.view.scene.arena {
            let Fighter { kills, deaths, .. } = arena.tally.fighter(subject.id);
            reading(canvas, rest.cut_right(cell), "DEATHS", &deaths.to_string(), DIM);
            reading(canvas, rest.cut_right(cell * 0.8), "KILLS", &kills.to_string(), GOOD);
        } else if is_full_size {
            let caption = format!("SHIP CLOCK  ×{rate:.2}");
            reading(canvas, rest.cut_right(cell * 1.4), &caption, &format!("{ship:.1} s"), WARP);
            dial(canvas, rest.cut_right(rest.h + 2.0 * PADDING), earth, ship, rate);
        } else {
            reading(canvas, rest.cut_right(cell), "SHIP", &format!("{ship:.1} s"), WARP);
        }
        if self.view.scene.arena.is_some() {
            let body = subject.ship.body.filter(|_| subject.ship.status == Status::Flying);
            let hull = body.map_or(0.0, |body| (100.0 * (1.0 - body.damage)).max(0.0));
            let colour = if hull > 50.0 { TEXT } else { DANGER };
            reading(canvas, rest.cut_right(cell), "HULL", &format!("{hull:.0}%"), colour);
        } else {
            let caption = if is_full_size { "EARTH CLOCK" } else { "EARTH" };
            reading(canvas, rest.cut_right(cell), caption, &format!("{earth:.1} s"), EARTH);
            reading(canvas, rest.cut_right(cell), "SPEED", &format!("{speed:.2} c"), TEXT);
        }
        rest.cut_right(if is_full_size { PADDING } else { 0.0 });
        fuel_gauge(canvas, subject, rest);
    }
}

/// A hand for each clock, with the time lost marked between them. It glows while time runs slow.
fn dial(canvas: &Canvas, place: Rect, earth: f64, ship: f64, rate: f64) {
    let (centre, radius) = (place.center(), place.h / 2.0);
    let hand = |seconds: f64, length: f32| {
        centre + Vec2::from_angle((seconds / DIAL_TURN).fract() as f32 * TAU - TAU / 4.0) * length
    };
    let glow = (2.5 * (0.85 - rate as f32)).clamp(0.0, 1.0);
    canvas.glow(centre, 3.0 * radius, WARP.with_alpha(glow));
    canvas.dot(centre, radius + 2.0, FAINT);
    canvas.dot(centre, radius, SPACE);
    let lost = (0..((earth - ship).min(DIAL_TURN) * 6.0) as u16).map(|step| f64::from(step) / 6.0);
    canvas.dots(lost.map(|lost| (hand(ship + lost, radius - 4.0), 2.2, WARP.with_alpha(0.6))));
    canvas.line(centre, hand(earth, radius - 2.0), 2.0, EARTH);
    canvas.line(centre, hand(ship, radius - 2.0), 2.0, WARP);
}

#[cfg(test)]
mod tests {
    use latehome_formats::map::BuiltIn;

    use super::*;

    #[test]
    fn an_empty_tank_is_sent_to_a_star_only_while_one_lies_ahead() {
        let course = BuiltIn::TUTORIAL.course();
        let (start, earth) = (course.map().start.position, course.map().earth.unwrap().position);
        assert_eq!(empty_captions(&course, start)[0], "EMPTY: skim a star");
        assert_eq!(empty_captions(&course, earth)[0], "EMPTY: coast to refill");
        let mut one_tank = course.map().clone();
        (one_tank.ship.star_refuel, one_tank.ship.trickle) = (0.0, 0.0);
        assert_eq!(empty_captions(&Course::new(one_tank).unwrap(), start), ["EMPTY"]);
    }
}
