//! The last act: the next course, flown over from the start to Earth.

use std::sync::Arc;

use latehome_net::wire::{LobbyView, Occasion};
use latehome_shared::fleet::Fleet;
use latehome_shared::map::Course;
use latehome_shared::time::TICKS_PER_SECOND;
use latehome_shared::vector::Vec2;

use super::stage::{Heading, Lettering, eased};
use super::{Act, words};
use crate::scene::Scene;
use crate::ui::layout::{Area, PADDING};
use crate::ui::palette::{DANGER, PANEL, TEXT};
use crate::view::{Graphics, RaceView};

/// The seconds that the flight to Earth takes, and that the slower one back does, if the race is
/// still waiting by then.
const THERE: f32 = 6.5;
const BACK: f32 = 14.0;
/// How many px of the course fit across the window, at either end and in between.
const NEAR_BREADTH: f64 = 1500.0;
const FAR_BREADTH: f64 = 2800.0;
/// The camera cuts the route's corners by averaging over this many px on either side.
const CORNER: f64 = 1200.0;

pub(super) struct Flyover {
    pub(super) course: Arc<Course>,
    view: RaceView,
}

impl Flyover {
    pub(super) fn new(course: &Arc<Course>, lobby: &LobbyView, graphics: Graphics) -> Self {
        let mut scene = Scene::staged(Fleet::standard(course.clone(), 1), [], None);
        if lobby.rules.spec.nightmare {
            scene.occasion = Occasion::Nightmare;
        }
        Self { course: course.clone(), view: RaceView::new(scene, graphics) }
    }

    pub(super) fn draw(&mut self, act: &Act<'_>) -> Heading {
        let (canvas, view, graphics) = (act.canvas(), &mut self.view, act.cx.settings.graphics);
        let lap = act.seconds % (THERE + BACK);
        let share = eased(lap, 0.0, THERE) - eased(lap, THERE, BACK);
        let (centre, breadth) =
            shot(&self.course, if act.is_lively() { share.into() } else { 0.5 });
        view.scene.pose(f64::from(act.seconds) * f64::from(TICKS_PER_SECOND), []);
        view.options.stage = Some(act.stage.body);
        view.overhead.aim(centre, breadth);
        view.update(act.cx.elapsed);
        view.draw_course(canvas, graphics);
        act.stage.shade(canvas);

        let mode = self.course.mode();
        let about = (mode.is_match() || mode.has_attempts() || mode.has_teams())
            .then(|| mode.rulebook().about);
        if let Some(words) = words::stakes(act.lobby).or(about.map(str::to_owned)) {
            let style = Lettering::of(canvas.viewport).line.centred();
            let rows = canvas.wrapped(&words, style, act.stage.body.w - 2.0 * PADDING);
            let width = rows.iter().map(|row| canvas.width(row, style)).fold(0.0, f32::max);
            let strip =
                { act.stage.body }.cut_bottom(style.line() * rows.len() as f32 + 2.0 * PADDING);
            let place = strip.padded((strip.w - width) / 2.0 - PADDING);
            canvas.panel(place, PANEL);
            let colour =
                if act.lobby.going_out > 0 && act.lobby.lesson.is_none() { DANGER } else { TEXT };
            canvas.lines(&rows, place.inset(PADDING), style.tinted(colour));
        }
        let kicker = format!("Next: {}", words::next_round(act.lobby).to_lowercase());
        let title = act.lobby.lesson.map_or(&*self.course.map().name, |lesson| lesson.title());
        Heading::new(kicker, title.to_owned())
    }
}

/// Where the camera is and how many px it takes in, `share` of the way over `course`. An arena has no
/// way through, so there the camera draws back until it has all of it.
fn shot(course: &Course, share: f64) -> (Vec2, f64) {
    let start = course.map().start.position;
    if course.arena().is_some() {
        let (min, max) = course.extent(0.0);
        let whole = 1.3 * (max.y - min.y).max((max.x - min.x) / 1.7);
        return (min.lerp(max, 0.5), whole * (0.6 + 0.4 * share));
    }
    let length = course.distance_left(start);
    let point = |left: f64| {
        let left = left.clamp(0.0, length);
        course.route_point(left).unwrap_or(start + course.axis() * (length - left))
    };
    let height = 4.0 * share * (1.0 - share);
    let near = (-4..=4)
        .map(|step| point(length * (1.0 - share) + CORNER * height * f64::from(step) / 4.0));
    let centre = near.fold(Vec2::ZERO, |sum, point| sum + point) / 9.0;
    (centre, NEAR_BREADTH + (FAR_BREADTH - NEAR_BREADTH) * height.sqrt())
}
