//! The instruments: places, clocks, fuel, speed, the way to Earth, and what has just happened.

use latehome_shared::flight::{Hazard, Status};
use latehome_shared::map::{BodyKind, Course, Landmark};
use latehome_shared::race::Outcome;
use latehome_shared::time::TICKS_PER_SECOND;
use macroquad::prelude::{Color, Vec2, vec2};

use super::camera::flat;
use super::canvas::Align::{Centre, Left, Right};
use super::canvas::Canvas;
use super::palette::{self, DANGER, DIM, EARTH, FAINT, FUEL, GOOD, PANEL, PATH, TEXT, WARP};
use super::race::RaceView;
use crate::scene::Figure;
use crate::session::{Cockpit, Flight};

const MARGIN: f32 = 20.0;
/// Lines in the list of places. The last is the subject's, if it is further down.
const PLACES_SHOWN: usize = 6;
/// The time limit is shown once it is this many seconds away.
const LIMIT_WARNING: f64 = 30.0;

fn seconds(ticks: f64) -> f64 {
    ticks / f64::from(TICKS_PER_SECOND)
}

pub(super) fn ordinal(place: usize) -> String {
    let suffix = match (place % 10, place % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}

pub(super) fn draw(canvas: &Canvas, view: &RaceView, flight: &Flight) {
    let Some(subject) = view.subject() else { return };
    let own = flight.cockpit().map(|cockpit| &view.scene.figures()[cockpit.id().index()]);
    places(canvas, view, flight, own.unwrap_or(subject));
    progress(canvas, view, flight.course(), subject);
    earth_arrow(canvas, view, flight.course(), subject);
    dashboard(canvas, view, flight, subject);
    time_left(canvas, view, flight);
    match flight.reading() {
        None => announce(canvas, "Get ready", TEXT, "Waiting for the server"),
        Some(reading @ ..0.0) => {
            let hint = if own.is_some() { "Arrows or WASD: thrust      Space: boost" } else { "" };
            let count = seconds(-reading).ceil().to_string();
            canvas.text(&count, vec2(canvas.size.x / 2.0, 250.0), (120.0, TEXT, Centre));
            canvas.text(hint, vec2(canvas.size.x / 2.0, 290.0), (20.0, DIM, Centre));
        }
        Some(..35.0) => canvas.text("Go!", vec2(canvas.size.x / 2.0, 250.0), (120.0, GOOD, Centre)),
        Some(_) => news(canvas, view, flight, own),
    }
}

fn announce(canvas: &Canvas, headline: &str, colour: Color, detail: &str) {
    let width = canvas.width(headline, 40.0).max(canvas.width(detail, 20.0)) + 48.0;
    canvas.rectangle(
        vec2((canvas.size.x - width) / 2.0, 104.0),
        vec2(width, 96.0),
        PANEL.with_alpha(0.7),
    );
    canvas.text(headline, vec2(canvas.size.x / 2.0, 150.0), (40.0, colour, Centre));
    canvas.text(detail, vec2(canvas.size.x / 2.0, 182.0), (20.0, TEXT, Centre));
}

fn news(canvas: &Canvas, view: &RaceView, flight: &Flight, own: Option<&Figure>) {
    let Some(own) = own else { return };
    let map = flight.course().map();
    if let Some(Outcome::Finished { earth, ship }) = flight.arrival(own.id) {
        let place = view.order.iter().find(|(_, id)| *id == own.id).map_or(1, |&(place, _)| place);
        let detail = format!("{earth} s passed on Earth, and {ship} s for you");
        announce(canvas, &format!("Home in {} place", ordinal(place)), GOOD, &detail);
    } else if let Status::Wrecked { by, during } = own.ship.status {
        let headline = match by {
            Hazard::Body(BodyKind::Planet) => "You hit a planet",
            Hazard::Body(BodyKind::Star) => "You flew into a star",
            Hazard::Body(BodyKind::BlackHole) => "A black hole caught you",
            Hazard::Space => "Lost in space",
        };
        let wait = seconds((during + map.respawn.delay).at(1.0).0 - view.scene.time().0).max(0.0);
        let detail = if map.respawn.enabled {
            format!("Back in {wait:.1} s")
        } else {
            "Your race is over".to_owned()
        };
        announce(canvas, headline, DANGER, &detail);
    }
}

fn places(canvas: &Canvas, view: &RaceView, flight: &Flight, focus: &Figure) {
    let row = view.order.iter().position(|&(_, id)| id == focus.id).unwrap_or(0);
    let shown = view.order.len().min(PLACES_SHOWN);
    canvas.rectangle(
        Vec2::splat(MARGIN - 10.0),
        vec2(230.0, 66.0 + 20.0 * shown as f32),
        PANEL.with_alpha(0.55),
    );
    let place = ordinal(view.order[row].0);
    canvas.text(&place, vec2(MARGIN, 52.0), (40.0, TEXT, Left));
    let of = format!("of {}", view.order.len());
    canvas.text(&of, vec2(MARGIN + canvas.width(&place, 40.0) + 8.0, 52.0), (20.0, DIM, Left));

    let left = |figure: &Figure| flight.course().distance_left(figure.position);
    for line in 0..shown {
        let (place, id) = view.order[if line + 1 == shown { row.max(line) } else { line }];
        let y = 80.0 + 20.0 * line as f32;
        let gap = match flight.arrival(id) {
            Some(Outcome::Finished { earth, .. }) => format!("{earth} s"),
            _ if id == focus.id => String::new(),
            _ => format!("{:+} px", (left(focus) - left(&view.scene.figures()[id.index()])) as i64),
        };
        let colour = if id == focus.id { TEXT } else { DIM };
        let name = canvas.fitted(&flight.entrants()[id.index()].name, 14.0, 110.0);
        canvas.text(&place.to_string(), vec2(MARGIN + 18.0, y), (14.0, colour, Right));
        canvas.text(&name, vec2(MARGIN + 28.0, y), (14.0, palette::ship(id), Left));
        canvas.text(&gap, vec2(MARGIN + 210.0, y), (14.0, colour, Right));
    }
}

/// The whole course as a line, with its stars and holes, and every ship.
fn progress(canvas: &Canvas, view: &RaceView, course: &Course, subject: &Figure) {
    let (from, to) = (vec2(290.0, 30.0), vec2(canvas.size.x - 290.0, 30.0));
    let whole = course.distance_left(course.map().start.position);
    let place =
        |point| from.lerp(to, (1.0 - course.distance_left(point) / whole).clamp(0.0, 1.0) as f32);
    canvas.line(from, to, 2.0, FAINT);
    canvas.line(from, place(subject.position), 2.0, DIM);
    for mass in course.masses() {
        match mass.landmark {
            Landmark::Body(BodyKind::Star) => canvas.dot(place(mass.centre), 4.0, FUEL),
            Landmark::Body(BodyKind::BlackHole) => {
                canvas.dot(place(mass.centre), 5.0, WARP);
                canvas.dot(place(mass.centre), 3.0, palette::SPACE);
            }
            Landmark::Body(BodyKind::Planet) => {}
            Landmark::Earth => canvas.dot(to + vec2(10.0, 0.0), 9.0, EARTH),
        }
    }
    let marker = |figure: &Figure, size, colour| {
        let at = place(figure.position) + vec2(0.0, 12.0);
        canvas.turned_sprite(&canvas.sprites.ship, at, Vec2::splat(size), 0.0, colour);
    };
    view.scene.figures().iter().for_each(|figure| marker(figure, 6.0, palette::ship(figure.id)));
    marker(subject, 10.0, TEXT);
}

/// At the edge of the window, on the line from the ship to Earth, until Earth comes into view.
fn earth_arrow(canvas: &Canvas, view: &RaceView, course: &Course, subject: &Figure) {
    let (way, left) = (course.homeward(subject.position), course.distance_left(subject.position));
    if canvas.shows(view.camera.place(subject.position + way * left, canvas), -40.0) {
        return;
    }
    let (min, max) = (vec2(50.0, 110.0), canvas.size - vec2(50.0, 150.0));
    let (from, way) = (view.camera.place(subject.position, canvas).clamp(min, max), flat(way));
    let room = Vec2::select(way.cmpgt(Vec2::ZERO), max - from, from - min);
    let at = from + way * (room / way.abs().max(Vec2::splat(1e-6))).min_element();
    canvas.glow(at, 44.0, EARTH.with_alpha(0.6));
    for side in [1.0, -1.0] {
        canvas.line(at + way * 9.0, at - way * 7.0 + way.perp() * 12.0 * side, 4.0, EARTH);
    }
    canvas.text("Earth", at + vec2(0.0, 32.0), (14.0, EARTH, Centre));
    canvas.text(&format!("{left:.0} px"), at + vec2(0.0, 48.0), (14.0, DIM, Centre));
}

fn dashboard(canvas: &Canvas, view: &RaceView, flight: &Flight, subject: &Figure) {
    let (map, ship) = (flight.course().map(), &subject.ship);
    let corner = vec2(canvas.size.x / 2.0 - 380.0, canvas.size.y - 78.0);
    canvas.rectangle(corner, vec2(760.0, 68.0), PANEL.with_alpha(0.75));
    let at = |x, y| corner + vec2(x, y);
    let bar = |x, width, share: f64, colour| {
        canvas.rectangle(at(x, 34.0), vec2(width, 18.0), FAINT);
        canvas.rectangle(at(x, 34.0), vec2(width * share.clamp(0.0, 1.0) as f32, 18.0), colour);
    };

    let dry = ship.fuel <= map.ship.burn_rate;
    let (label, colour) = match (dry, map.ship.trickle > 0.0 && map.ship.star_refuel > 0.0) {
        (true, true) => ("EMPTY: coast, or skim a star", DANGER),
        (true, false) => ("EMPTY", DANGER),
        (false, _) => ("FUEL", DIM),
    };
    canvas.text(label, at(16.0, 24.0), (14.0, colour, Left));
    bar(16.0, 200.0, ship.fuel / map.ship.tank.max(f64::MIN_POSITIVE), FUEL);
    let can_boost = ship.can_boost(&map.ship);
    canvas.rectangle(at(222.0, 34.0), vec2(62.0, 18.0), if can_boost { PATH } else { FAINT });
    canvas.text(
        "BOOST",
        at(253.0, 48.0),
        (14.0, if can_boost { palette::SPACE } else { DIM }, Centre),
    );

    let flying = ship.status == Status::Flying;
    let rate = if flying { view.clock_rate(subject) } else { 1.0 };
    let speed = if flying { ship.velocity.length() * rate / map.physics.c } else { 0.0 };
    let reading = |x, label: &str, value: String, colour| {
        canvas.text(label, at(x, 24.0), (14.0, DIM, Left));
        canvas.text(&value, at(x, 54.0), (28.0, colour, Left));
    };
    reading(316.0, "SPEED", format!("{speed:.2} c"), TEXT);
    reading(440.0, "EARTH CLOCK", format!("{:.1} s", seconds(view.scene.time().0)), EARTH);
    if flight.cockpit().map(Cockpit::id) == Some(subject.id) {
        reading(
            580.0,
            &format!("SHIP CLOCK  ×{rate:.2}"),
            format!("{:.1} s", seconds(ship.clock.0)),
            WARP,
        );
    } else {
        let name = canvas.fitted(&flight.entrants()[subject.id.index()].name, 28.0, 170.0);
        reading(580.0, "WATCHING", name, palette::ship(subject.id));
    }
}

fn time_left(canvas: &Canvas, view: &RaceView, flight: &Flight) {
    let end = flight.cutoff().map_or(flight.course().map().race.time_limit, |tick| tick.0);
    let left = seconds(f64::from(end) - view.scene.time().0).max(0.0);
    let corner = vec2(canvas.size.x - MARGIN, 35.0);
    if flight.cutoff().is_some() || left < LIMIT_WARNING {
        let colour = if left < 10.0 { DANGER } else { FUEL };
        canvas.text(&format!("Race ends in {:.0} s", left.ceil()), corner, (20.0, colour, Right));
    } else {
        canvas.text(
            &canvas.fitted(&flight.course().map().name, 14.0, 230.0),
            corner,
            (14.0, DIM, Right),
        );
    }
}
