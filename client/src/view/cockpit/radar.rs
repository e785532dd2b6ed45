//! A small round map of what is near, with straight ahead at the top.

use latehome_shared::flight::Status;
use latehome_shared::map::{BodyKind, Landmark};
use latehome_shared::vector::{Vec2 as World, vec2 as world};
use macroquad::prelude::{BLACK, Color, Rect, Vec2, vec2};

use crate::scene::Figure;
use crate::ui::canvas::Canvas;
use crate::ui::palette::{DIM, EARTH, FUEL, PANEL, TEXT, WARP};
use crate::ui::rotation::Rotation;
use crate::view::RaceView;
use crate::view::flags::draw_flag;
use crate::view::ships::{colour_of, path_colour};
use crate::view::terrain::hue;

/// The radar's radius on the course, in px, and the share of that by which its centre is ahead of the
/// ship.
const RANGE: f64 = 950.0;
const LEAD: f64 = 0.55;
/// The most edges of terrain that the radar shows.
const MOST_EDGES: usize = 1500;

struct Radar<'a> {
    canvas: &'a Canvas,
    place: Rect,
    /// The point of the course at its centre.
    centre: World,
    turn: Rotation,
}

impl Radar<'_> {
    fn scale(&self) -> f32 {
        self.place.w / 2.0 / RANGE as f32
    }

    fn at(&self, point: World) -> Vec2 {
        self.place.center() + self.turn.to_screen(point - self.centre) * self.scale()
    }

    /// A disc of `radius` px, but `least` on the canvas. It shrinks away at the rim.
    fn spot(&self, point: World, radius: f64, least: f32) -> Option<(Vec2, f32)> {
        let room = (RANGE - (point - self.centre).length()) as f32 * self.scale();
        (room > 0.0).then(|| (self.at(point), (radius as f32 * self.scale()).max(least).min(room)))
    }

    fn dot(&self, point: World, radius: f64, least: f32, colour: Color) {
        if let Some((at, radius)) = self.spot(point, radius, least) {
            self.canvas.dot(at, radius, colour);
        }
    }

    /// Draws as much of a line as is in range.
    fn line(&self, from: World, to: World, colour: Color) {
        let (along, length) = ((to - from).unit(), (to - from).length());
        let (abeam, aside) = ((self.centre - from).dot(along), (self.centre - from).cross(along));
        let half = (RANGE * RANGE - aside * aside).max(0.0).sqrt();
        let [first, last] = [abeam - half, abeam + half].map(|at| at.clamp(0.0, length));
        if first < last {
            self.canvas.line(
                self.at(from + along * first),
                self.at(from + along * last),
                1.2,
                colour,
            );
        }
    }
}

/// Draws the radar in the square `place`, round `subject`, whose pilot faces along `heading`.
pub(super) fn draw(
    canvas: &Canvas,
    view: &RaceView,
    subject: &Figure,
    heading: World,
    place: Rect,
) {
    let (centre, course) = (subject.position + heading * (RANGE * LEAD), &view.shown.course);
    let radar = Radar { canvas, place, centre, turn: Rotation::facing(heading) };
    canvas.dot(place.center(), place.w / 2.0, PANEL.with_alpha(0.72));
    canvas.dotted_circle(place.center(), place.w / 2.0, 4.0, DIM.with_alpha(0.35));
    if let Some(bounds) = course.map().bounds {
        let (min, max) = (bounds.min, bounds.max);
        for side in [min, world(max.x, min.y), max, world(min.x, max.y), min].windows(2) {
            radar.line(side[0], side[1], EARTH.with_alpha(0.5));
        }
    }
    if let Some(ground) = course.ground() {
        for edge in ground.outline().near(centre, centre, RANGE).take(MOST_EDGES) {
            radar.line(edge.from, edge.to, hue(&course.map().terrain[edge.terrain]));
        }
    }
    for structure in view.scene.structures.iter().filter(|it| it.live.distance_to(centre) < RANGE) {
        for edge in structure.live.rim().take(MOST_EDGES) {
            let [from, to] = edge.ends.map(|end| structure.position(end));
            radar.line(from, to, crate::view::structures::hue(structure.live));
        }
    }
    for mass in course.masses() {
        let point = mass.position(view.scene.time());
        match mass.landmark {
            Landmark::Earth => radar.dot(point, mass.radius, 3.0, EARTH),
            Landmark::Body(BodyKind::Planet) => radar.dot(point, mass.radius, 2.0, DIM),
            Landmark::Body(BodyKind::Star) => {
                radar.dot(point, mass.refuels_within, 0.0, FUEL.with_alpha(0.2));
                radar.dot(point, mass.radius, 2.5, FUEL);
            }
            Landmark::Body(BodyKind::BlackHole) => {
                let Some((at, radius)) = radar.spot(point, mass.radius * 1.6, 4.5) else {
                    continue;
                };
                canvas.dot(at, radius, WARP);
                canvas.dot(at, radius * 0.6, BLACK);
                for way in
                    [vec2(1.0, 0.0), vec2(-1.0, 0.0)].into_iter().filter(|_| mass.spin != 0.0)
                {
                    let onward = way.perp() * mass.spin.signum() as f32;
                    canvas.chevron(at + way * (radius + 5.0), onward, 3.5, WARP);
                }
            }
        }
    }
    if let Some(preview) = view.commentary.preview.as_ref().filter(|_| view.is_piloting()) {
        let spots = preview.path.iter().step_by(5).filter_map(|&(_, at)| radar.spot(at, 0.0, 1.2));
        canvas.dots(spots.map(|(at, radius)| (at, radius, path_colour(preview))));
    }
    for figure in view.scene.arena.iter().flat_map(|arena| &arena.flags) {
        if let Some((at, size)) = radar.spot(figure.position, 0.0, 13.0) {
            draw_flag(canvas, figure.flag.team, at, size, view.scene.time());
        }
    }
    let flying = view.scene.figures().iter().filter(|ship| ship.ship.status == Status::Flying);
    for figure in flying {
        if let Some((at, size)) = radar.spot(figure.position, 0.0, 3.6) {
            let way = radar.turn.to_screen(figure.ship.velocity).normalize_or(Vec2::NEG_Y);
            canvas.chevron(at, way, size, colour_of(figure));
        }
    }
    canvas.chevron(radar.at(subject.position), Vec2::NEG_Y, 5.5, TEXT);
}
