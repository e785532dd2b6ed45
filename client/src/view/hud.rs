//! The instruments, and what has just happened.

use latehome_shared::flight::{Hazard, Status};
use latehome_shared::map::BodyKind;
use latehome_shared::race::Outcome;
use latehome_shared::time::TICKS_PER_SECOND;
use macroquad::prelude::{Color, Rect, vec2};

use super::camera::flat;
use super::minimap::Minimap;
use super::ships::colour_of;
use super::{RaceView, dashboard, edge_towards, standings};
use crate::scene::{Figure, Scene};
use crate::ui::canvas::Align::{Centre, Right};
use crate::ui::canvas::Canvas;
use crate::ui::ordinal;
use crate::ui::palette::{DANGER, DIM, EARTH, FUEL, GOOD, PANEL, TEXT};

/// The time limit is shown once it is this many seconds away.
const LIMIT_WARNING: f64 = 30.0;
/// For how many ticks an arrival and a flyby are announced, and the least gain that is worth it.
const ARRIVAL_TICKS: f64 = 200.0;
const FLYBY_TICKS: f64 = 110.0;
pub(super) const NOTABLE_FLYBY: f64 = 0.03;

pub(super) fn seconds(ticks: f64) -> f64 {
    ticks / f64::from(TICKS_PER_SECOND)
}

pub(super) fn draw(canvas: &Canvas, view: &RaceView) {
    let (scene, Some(subject)) = (&view.scene, view.subject()) else { return };
    standings::draw(canvas, view, subject);
    minimap(canvas, view, subject);
    earth_arrow(canvas, view, subject);
    dashboard::draw(canvas, scene, subject);
    time_left(canvas, scene);
    flyby(canvas, view, subject);
    let shout = |words: &str, colour| {
        canvas.text(words, vec2(canvas.size.x / 2.0, 250.0), (120.0, colour, Centre))
    };
    match scene.reading {
        None => announce(canvas, "Get ready", TEXT, "Waiting for the server"),
        Some(reading @ ..0.0) => shout(&seconds(-reading).ceil().to_string(), TEXT),
        Some(..35.0) => shout("Go!", GOOD),
        Some(_) => news(canvas, view),
    }
}

fn announce(canvas: &Canvas, headline: &str, colour: Color, detail: &str) {
    let width = canvas.width(headline, 40.0).max(canvas.width(detail, 20.0)) + 48.0;
    canvas.rectangle(
        vec2((canvas.size.x - width) / 2.0, 104.0),
        vec2(width, 96.0),
        PANEL.with_alpha(0.75),
    );
    canvas.text(headline, vec2(canvas.size.x / 2.0, 150.0), (40.0, colour, Centre));
    canvas.text(detail, vec2(canvas.size.x / 2.0, 182.0), (20.0, TEXT, Centre));
}

pub(crate) fn what_was_hit(hazard: Hazard) -> &'static str {
    match hazard {
        Hazard::Body(BodyKind::Planet) => "You hit a planet",
        Hazard::Body(BodyKind::Star) => "You flew into a star",
        Hazard::Body(BodyKind::BlackHole) => "A black hole caught you",
        Hazard::Terrain => "You hit the rocks",
        Hazard::Shot(_) => "You were shot down",
        Hazard::Ship(_) => "You were rammed",
        Hazard::Space => "Lost in space",
    }
}

fn news(canvas: &Canvas, view: &RaceView) {
    let Some(own) = view.scene.own_figure() else { return };
    let (respawn, now) = (view.scene.course.map().respawn, view.scene.time().0);
    match (own.ship.status, own.arrival) {
        (Status::Home(since), Some(Outcome::Finished { earth, ship }))
            if now < since.0 + ARRIVAL_TICKS =>
        {
            let place =
                view.order.iter().find(|(_, id)| *id == own.id).map_or(1, |&(place, _)| place);
            let detail = format!("{earth} s passed on Earth, and {ship} s for you");
            announce(canvas, &format!("Home in {} place", ordinal(place)), GOOD, &detail);
        }
        (Status::Wrecked { by, during }, _) if respawn.enabled => {
            let wait = seconds((during + respawn.delay).at(1.0).0 - now).max(0.0);
            let culprit = if let Hazard::Shot(id) | Hazard::Ship(id) = by {
                view.scene.figures().get(id.index())
            } else {
                None
            };
            let culprit =
                culprit.map(|culprit| format!("By {}. ", culprit.name())).unwrap_or_default();
            announce(canvas, what_was_hit(by), DANGER, &format!("{culprit}Back in {wait:.1} s"));
        }
        (Status::Wrecked { by, during }, _) if now < during.at(ARRIVAL_TICKS).0 => {
            announce(canvas, what_was_hit(by), DANGER, "Your race is over");
        }
        _ => {}
    }
}

fn flyby(canvas: &Canvas, view: &RaceView, subject: &Figure) {
    let Some(flyby) = view.flybys.latest.filter(|flyby| flyby.gain.abs() >= NOTABLE_FLYBY) else {
        return;
    };
    let age = ((view.scene.time().0 - flyby.ended.0) / FLYBY_TICKS) as f32;
    if (0.0..1.0).contains(&age) {
        let (words, colour) =
            if flyby.gain > 0.0 { ("Flyby!", GOOD) } else { ("Wrong side:", DANGER) };
        let at = view.camera.place(subject.position, canvas) + vec2(0.0, 52.0 + 14.0 * age);
        canvas.text(
            &format!("{words} {:+.2} c", flyby.gain),
            at,
            (28.0, colour.with_alpha(1.0 - age.powi(4)), Centre),
        );
    }
}

fn minimap(canvas: &Canvas, view: &RaceView, subject: &Figure) {
    let room = Rect::new(340.0, 12.0, canvas.size.x - 550.0, 54.0);
    let map = Minimap::draw(canvas, &view.shown, view.scene.time(), room);
    let figures = view.scene.figures().iter().filter(|figure| figure.player.is_some());
    canvas.dots(figures.map(|figure| (map.place(figure.position), 2.8, colour_of(figure))));
    canvas.dot(map.place(subject.position), 6.0, TEXT);
    canvas.dot(map.place(subject.position), 4.0, colour_of(subject));
}

/// At the edge of the window, on the line from the ship to Earth, until Earth comes into view.
fn earth_arrow(canvas: &Canvas, view: &RaceView, subject: &Figure) {
    let course = &view.scene.course;
    let (way, left) = (course.homeward(subject.position), course.distance_left(subject.position));
    if canvas.shows(view.camera.place(subject.position + way * left, canvas), 60.0) {
        return;
    }
    let from = view.camera.place(subject.position, canvas);
    let at = edge_towards(from, flat(way), vec2(80.0, 120.0), canvas.size - vec2(80.0, 150.0));
    canvas.glow(at, 44.0, EARTH.with_alpha(0.6));
    canvas.chevron(at, flat(way), 13.0, EARTH);
    canvas.text("Earth", at + vec2(0.0, 32.0), (14.0, EARTH, Centre));
    canvas.text(&format!("{left:.0} px"), at + vec2(0.0, 48.0), (14.0, DIM, Centre));
}

fn time_left(canvas: &Canvas, scene: &Scene) {
    let map = scene.course.map();
    let left = seconds(
        f64::from(scene.cutoff.map_or(map.race.time_limit, |tick| tick.0)) - scene.time().0,
    )
    .max(0.0);
    let corner = vec2(canvas.size.x - 16.0, 66.0);
    if scene.cutoff.is_some() || left < LIMIT_WARNING {
        canvas.rectangle(corner - vec2(172.0, 22.0), vec2(180.0, 30.0), PANEL.with_alpha(0.75));
        canvas.text(
            &format!("Race ends in {:.0} s", left.ceil()),
            corner,
            (20.0, if left < 10.0 { DANGER } else { FUEL }, Right),
        );
    } else {
        canvas.text(
            &canvas.fitted(&map.name, 14.0, 180.0),
            corner - vec2(0.0, 6.0),
            (14.0, DIM, Right),
        );
    }
}
