//! Pictures of a race that is over: the routes, the speeds, and a close finish in slow motion.

use latehome_shared::outcome::Outcome;
use latehome_shared::time::{EarthTime, TICKS_PER_SECOND};
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::Minimap;
use crate::scene::analysis::{Analysis, CloseFinish, Journey, Pass, Waypoint};
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{self, DANGER, EARTH, FAINT, GOOD, SPACE, TEXT};

/// About the most pieces of line in the routes of all those who aren't being compared.
const MOST_PIECES: usize = 4000;
/// The width of the speeds beside the chart, and the c between its lines.
const SCALE_WIDTH: f32 = 36.0;
const SPEED_STEP: f64 = 0.2;
const PASS_MARK: f32 = 9.0;
/// How far above its line a flyby's number stands: the first of these that covers no other number.
const PASS_RISES: [f32; 4] = [19.0, -19.0, 38.0, -38.0];
/// The height of a ship's lane in a photo finish, the width of its name, and of Earth beyond the line.
const LANE: f32 = 26.0;
const NAME_WIDTH: f32 = 104.0;
const EARTH_WIDTH: f32 = 66.0;
/// For how many seconds the photo finish stands still as the winner arrives, and at its end.
const FREEZE: f64 = 1.5;

/// One pilot's race beside their rival's.
#[derive(Clone, Copy)]
pub(crate) struct Comparison<'a> {
    pub(crate) analysis: &'a Analysis,
    pub(crate) own: &'a Journey,
    pub(crate) rival: Option<&'a Journey>,
}

impl Comparison<'_> {
    /// Everyone's routes on the course, with the two that are compared on top.
    pub(crate) fn routes(&self, canvas: &Canvas, room: Rect) {
        let map = Minimap::new(&self.analysis.course, room.inset(1.0));
        map.draw(canvas, EarthTime(0.0), 1.0);
        let (all, place) = (&self.analysis.journeys, |point: &Waypoint| map.place(point.position));
        let points: usize = all.iter().flat_map(|it| &it.stretches).map(Vec::len).sum();
        for journey in all {
            let colour = palette::ship(journey.livery).with_alpha(0.4);
            trace(canvas, journey, points / MOST_PIECES + 1, 1.0, colour, &place);
        }
        self.draw_pair(canvas, map.frame(), &place);
    }

    /// Speed against the way from the start to Earth, so that a flyby is at one place for both.
    pub(crate) fn speeds(&self, canvas: &Canvas, room: Rect) {
        let mut plot = room;
        let foot = plot.cut_bottom(Style::CAPTION.line() - GAP);
        let scale = plot.cut_left(SCALE_WIDTH);
        let foot = Rect { x: plot.x, w: plot.w, ..foot };
        canvas.label("Start", foot, Style::CAPTION);
        canvas.label("Earth", foot, Style::CAPTION.tinted(EARTH).right());
        canvas.rectangle(plot, SPACE);

        let points = self.rival.into_iter().chain([self.own]).flat_map(Journey::waypoints);
        let fastest = points.map(|point| point.speed).fold(0.0, f64::max).min(1.0);
        let top = fastest + SPEED_STEP / 2.0;
        let height = |speed: f64| plot.bottom() - plot.h * (speed / top) as f32;
        for speed in (1..).map(|line| f64::from(line) * SPEED_STEP).take_while(|&it| it < top) {
            let y = height(speed);
            canvas.line(vec2(plot.x, y), vec2(plot.right(), y), 1.0, FAINT);
            canvas.text(&format!("{speed:.1} c"), vec2(scale.right(), y), Style::CAPTION.right());
        }
        let course = &self.analysis.course;
        let length = course.distance_left(course.map().start.position).max(1.0);
        self.draw_pair(canvas, plot, &|point| {
            let along = (1.0 - point.left / length) as f32;
            plot.nearest(vec2(plot.x + plot.w * along, height(point.speed)))
        });
    }

    /// The rival's colour, unless the two have picked the same.
    pub(crate) fn colour_of(&self, journey: &Journey) -> Color {
        let colour = palette::ship(journey.livery);
        let clashes = !std::ptr::eq(journey, self.own) && colour == palette::ship(self.own.livery);
        if clashes { palette::DIM } else { colour }
    }

    /// Both lines with their crashes, and the numbers of the pilot's flybys.
    fn draw_pair(&self, canvas: &Canvas, frame: Rect, place: &dyn Fn(&Waypoint) -> Vec2) {
        let rival = self.rival.map(|rival| (rival, 1.8));
        for (journey, width) in rival.into_iter().chain([(self.own, 2.8)]) {
            trace(canvas, journey, 1, width, self.colour_of(journey), place);
            // A long course is drawn stretched, so a ship can touch Earth outside its picture.
            let is_home = matches!(journey.outcome, Outcome::Finished { .. });
            if let Some(arrival) = journey.waypoints().last().filter(|_| is_home) {
                canvas.dot(place(arrival), 6.0, EARTH);
                canvas.dot(place(arrival), 3.0, TEXT);
            }
            for at in journey.crashes.iter().map(place) {
                for arm in [vec2(4.5, 4.5), vec2(4.5, -4.5)] {
                    canvas.line(at - arm, at + arm, 2.2, DANGER);
                }
            }
        }
        let mut taken: Vec<Vec2> = Vec::new();
        for (number, pass) in (1..).zip(&self.own.passes) {
            let at = place(&pass.closest);
            let spots = PASS_RISES.map(|rise| frame.inset(PASS_MARK).nearest(at - vec2(0.0, rise)));
            let is_clear = |spot: &Vec2| {
                taken.iter().chain([&at]).all(|other| other.distance(*spot) >= 2.0 * PASS_MARK)
            };
            let mark = spots.into_iter().find(is_clear).unwrap_or(spots[0]);
            taken.push(mark);
            canvas.line(at, mark, 1.0, pass_colour(pass));
            pass_mark(canvas, mark, number, pass);
        }
    }
}

/// A line through every `step`th point of `journey`, broken where it crashed.
fn trace(
    canvas: &Canvas,
    journey: &Journey,
    step: usize,
    width: f32,
    colour: Color,
    place: &dyn Fn(&Waypoint) -> Vec2,
) {
    for stretch in &journey.stretches {
        let points = Vec::from_iter(stretch.iter().step_by(step).chain(stretch.last()).map(place));
        points.windows(2).for_each(|ends| canvas.line(ends[0], ends[1], width, colour));
    }
}

pub(crate) fn pass_colour(pass: &Pass) -> Color {
    if pass.gain.is_some_and(|gain| gain > 0.0) { GOOD } else { DANGER }
}

/// The disc by which a flyby is known on the course, on the chart and in the table.
pub(crate) fn pass_mark(canvas: &Canvas, at: Vec2, number: usize, pass: &Pass) {
    canvas.dot(at, PASS_MARK, pass_colour(pass));
    canvas.text(&number.to_string(), at, Style::SMALL.tinted(SPACE).centred());
}

pub(crate) fn photo_finish_height(finish: &CloseFinish) -> f32 {
    LANE * finish.ships as f32 + GAP
}

/// The moment to show after `seconds`: the run-up, a freeze as the winner arrives, the rest, and again.
fn moment(finish: &CloseFinish, seconds: f64) -> EarthTime {
    let rate = CloseFinish::SPEED * f64::from(TICKS_PER_SECOND);
    let (run_up, rest) = (finish.won.0 - finish.from.0, finish.until.0 - finish.won.0);
    let played = (seconds * rate) % (run_up + rest + 2.0 * FREEZE * rate);
    let after = (played - run_up - FREEZE * rate).clamp(0.0, rest);
    EarthTime(finish.from.0 + played.min(run_up) + after)
}

/// The ships of `finish` in lanes, `seconds` after it was first shown. Until there is an `analysis`,
/// the lanes are empty.
pub(crate) fn photo_finish(
    canvas: &Canvas,
    place: Rect,
    finish: &CloseFinish,
    analysis: Option<&Analysis>,
    seconds: f64,
) {
    canvas.panel(place, SPACE);
    let earth = { place }.cut_right(EARTH_WIDTH);
    canvas.panel(earth, EARTH.with_alpha(0.22));
    let now = moment(finish, seconds);
    let ink = if now == finish.won { TEXT } else { EARTH };
    canvas.line(earth.point(), vec2(earth.x, earth.bottom()), 2.0, ink);

    let ships = || analysis.into_iter().flat_map(|it| &it.journeys).take(finish.ships);
    let furthest = ships().map(|ship| ship.short_by(finish.from)).fold(1.0, f64::max);
    let (start, size) = (place.x + NAME_WIDTH + 2.0 * PADDING, LANE * 0.4);
    for (row, ship) in ships().enumerate() {
        let lane = Rect { y: place.y + GAP / 2.0 + LANE * row as f32, h: LANE, ..place };
        let short = (ship.short_by(now) / furthest).clamp(0.0, 1.0) as f32;
        let centre = vec2(earth.x - (earth.x - start) * short - size, lane.center().y);
        let colour = palette::ship(ship.livery);
        canvas.rectangle(Rect { w: centre.x - lane.x, ..lane }.inset(2.0), colour.with_alpha(0.14));
        let name = Rect { w: NAME_WIDTH, ..lane }.padded(GAP);
        canvas.label(&ship.name, name, Style::SMALL.tinted(colour));
        canvas.glow(centre, 2.5 * size, colour.with_alpha(0.5));
        canvas.badge(ship.livery, centre, size);
        if let Outcome::Finished { earth: time, .. } = ship.outcome
            && time.seconds() * f64::from(TICKS_PER_SECOND) <= now.0 + 1e-6
        {
            let cell = Rect { x: earth.x, w: earth.w, ..lane };
            canvas.label(&time.to_string(), cell, Style::SMALL.centred());
        }
    }
}
