//! The head-up display: the instruments over a race, and news of what has just happened.

mod clearance;
mod dashboard;
mod feed;
mod layout;
mod news;
mod score;
mod standings;

use latehome_net::wire::Occasion;
use latehome_shared::flight::Status;
use latehome_shared::time::{Millis, TICKS_PER_SECOND};
use macroquad::prelude::{Rect, Vec2, vec2};

pub(crate) use dashboard::fuel_gauge;
pub(crate) use feed::team_name;
pub(crate) use layout::{HudLayout, OnScreenControls};
pub(super) use news::NOTABLE_FLYBY;
pub(crate) use news::what_was_hit;

use super::camera::Projection;
use super::flags::draw_flag;
use super::minimap::Minimap;
use super::ships::colour_of;
use super::{RaceView, edge_towards};
use crate::scene::Figure;
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{DANGER, EARTH, FUEL, PANEL, TEXT, WARP};

/// The time limit is shown once it is this many seconds away, and in red for the last few.
const LIMIT_WARNING: f64 = 30.0;
const LIMIT_ALARM: f64 = 10.0;
/// A panel's opacity, and how near a body or a ship comes before the panel starts to fade.
const PANEL_OPACITY: f32 = 0.7;
const FADE_WITHIN: f32 = 50.0;
/// The least opacity of the dashboard and of a match's score.
const FIRM_OPACITY: f32 = 0.6;
/// How far inside the stage the arrow to Earth keeps, so that its words fit.
const EARTH_ARROW_MARGIN: f32 = 64.0;
/// The room that the arrow takes with its words, and how far down that the arrow is.
const EARTH_SIGN: Vec2 = vec2(100.0, 66.0);
const EARTH_ARROW_DEPTH: f32 = 15.0;

pub(super) fn seconds(ticks: f64) -> f64 {
    ticks / f64::from(TICKS_PER_SECOND)
}

fn minutes_and_seconds(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// What drawing the instruments needs.
#[derive(Clone, Copy)]
pub(super) struct Hud<'a> {
    pub(super) canvas: &'a Canvas,
    pub(super) view: &'a RaceView,
    /// The view from the cockpit has no projection.
    pub(super) projection: Option<Projection>,
    pub(super) layout: HudLayout,
    /// The ship that the camera is on.
    pub(super) subject: &'a Figure,
}

impl Hud<'_> {
    pub(super) fn draw(&self) {
        self.view.begin_instruments(self.canvas);
        if self.projection.is_none() {
            self.canvas.reserve(self.layout.radar);
        }
        self.minimap();
        self.standings();
        self.dashboard();
        // What floats is placed in order of importance.
        self.news();
        if let Some(arena) = &self.view.scene.arena {
            self.score(&arena.tally);
            self.feed(arena);
        } else {
            self.earth_arrow();
            self.status();
        }
        self.flyby();
    }

    /// A time at Earth. A party has no use for thousandths, and needs hundredths only to tell best
    /// times apart.
    fn time_words(&self, time: Millis) -> String {
        let decimals = match (self.view.options.is_party, &self.view.commentary.best_times) {
            (false, _) => 3,
            (true, Some(_)) => 2,
            (true, None) => 1,
        };
        format!("{:.decimals$}", time.seconds())
    }

    /// How clear `place` is: 1, falling to 0 as a body or a ship comes behind it.
    fn clearance(&self, place: Rect) -> f32 {
        let (scene, Some(projection)) = (&self.view.scene, self.projection) else { return 1.0 };
        let gap = |point| {
            let at = projection.place(point);
            place.nearest(at).distance(at)
        };
        let bodies =
            self.view.shown.course.masses().iter().map(|mass| {
                gap(mass.position(scene.time())) - mass.radius as f32 * projection.scale
            });
        let ships = scene.figures().iter().map(|ship| gap(ship.position));
        bodies.chain(ships).fold(FADE_WITHIN, f32::min).max(0.0) / FADE_WITHIN
    }

    /// How opaque a panel at `place` may be, so as to hide nothing.
    fn opacity(&self, place: Rect) -> f32 {
        PANEL_OPACITY * (0.15 + 0.85 * self.clearance(place))
    }

    fn panel(&self, place: Rect) {
        self.canvas.panel(place, PANEL.with_alpha(self.opacity(place)));
    }

    /// Draws a panel that never fades far, for figures that must stay legible over a star.
    fn firm_panel(&self, place: Rect) {
        self.canvas.panel(place, PANEL.with_alpha(self.opacity(place).max(FIRM_OPACITY)));
    }

    fn minimap(&self) {
        let Self { canvas, view, subject, .. } = *self;
        // Overhead, the place of the cockpit's radar is free.
        let (mut corner, is_portrait) = (self.layout.radar, canvas.viewport.is_portrait());
        let room = match (view.shown.has_square_map, self.projection) {
            (false, _) => self.layout.minimap,
            // The map must stand upright when the course does.
            (true, Some(_)) if is_portrait => corner.cut_left(corner.w - GAP),
            (true, Some(_)) => corner,
            // The strip is too narrow for it, or has the score in it.
            (true, None) if is_portrait || view.scene.arena.is_some() => return,
            (true, None) => self.layout.minimap,
        };
        let map = Minimap::new(&view.shown.course, room).among(view.scene.structures.believed());
        canvas.reserve(map.frame());
        map.draw(canvas, view.scene.time(), self.opacity(map.frame()));
        canvas.keep_clear("the map", map.frame());
        let figures = view.scene.figures().iter().filter(|figure| figure.player.is_some());
        let figures =
            figures.filter(|it| view.scene.arena.is_none() || it.ship.status == Status::Flying);
        for flag in view.scene.arena.iter().flat_map(|arena| &arena.flags) {
            draw_flag(canvas, flag.flag.team, map.place(flag.position), 13.0, view.scene.time());
        }
        figures.for_each(|figure| map.ship(canvas, figure, 4.5, colour_of(figure)));
        map.ship(canvas, subject, 9.5, TEXT);
        map.ship(canvas, subject, 6.0, colour_of(subject));
    }

    /// Points to Earth from the edge of the stage, until Earth comes into view.
    fn earth_arrow(&self) {
        let Self { canvas, projection: Some(projection), .. } = *self else { return };
        let (course, position) = (&self.view.scene.course, self.subject.position);
        let (homeward, left) = (course.homeward(position), course.distance_left(position));
        if canvas.shows(projection.place(position + homeward * left), 60.0) {
            return;
        }
        let (way, within) = (projection.way(homeward), self.layout.stage.inset(EARTH_ARROW_MARGIN));
        let wanted = edge_towards(projection.place(position), way, within);
        let from_corner = vec2(EARTH_SIGN.x / 2.0, EARTH_ARROW_DEPTH);
        let sign = canvas.float(Rect::at(wanted - from_corner, EARTH_SIGN), self.layout.stage);
        let Some(at) = sign.map(|sign| sign.point() + from_corner) else { return };
        canvas.glow(at, 44.0, EARTH.with_alpha(0.6));
        canvas.chevron(at, way, 13.0, EARTH);
        let light_seconds = seconds(left / course.map().physics.c);
        canvas.text("Earth", at + vec2(0.0, 27.0), Style::SMALL.tinted(EARTH).centred());
        let distance = format!("{light_seconds:.1} light-sec");
        canvas.text(&distance, at + vec2(0.0, 43.0), Style::CAPTION.centred());
    }

    /// The time left, once that matters, and until then the course's name.
    fn status(&self) {
        let (scene, place) = (&self.view.scene, self.layout.status);
        if let Some(table) = &self.view.commentary.best_times {
            let left = table.ticks_left.div_ceil(TICKS_PER_SECOND);
            let style =
                Style::TITLE.tinted(if f64::from(left) < LIMIT_WARNING { DANGER } else { FUEL });
            return self.canvas.fitted_label(&minutes_and_seconds(left), place, style.right());
        }
        let map = scene.course.map();
        let end = scene.cutoff.map_or(map.race.time_limit, |tick| tick.0);
        let left = seconds(f64::from(end) - self.earth_clock()).max(0.0);
        if scene.cutoff.is_some() || left < LIMIT_WARNING {
            let style = Style::LABEL.tinted(if left < LIMIT_ALARM { DANGER } else { FUEL });
            self.canvas.caption(&format!("Ends in {:.0} s", left.ceil()), place, style.right());
        } else if scene.occasion == Occasion::Nightmare {
            self.canvas.label("Nightmare", place, Style::SMALL.tinted(WARP).right());
        } else {
            self.canvas.caption(&map.name, place, Style::CAPTION.right().for_name());
        }
    }
}
