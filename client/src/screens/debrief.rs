//! Why a race was won: the routes, the speeds, the flybys and the homecoming, with the replay a press
//! away.

use std::sync::Arc;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_shared::map::{BodyKind, Course, Landmark, Mass};
use latehome_shared::names;
use latehome_shared::outcome::Outcome;
use latehome_shared::replay::{Replay, VerifyError};
use macroquad::prelude::{Rect, vec2};

use super::ReplayScreen;
use super::backdrop::backdrop;
use crate::app::{Context, Next, Screen};
use crate::platform::{self, Task};
use crate::scene::analysis::{Analysis, Analyst, CloseFinish, Pass, homecoming};
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{DIM, FUEL, TEXT, WARP};
use crate::ui::{Form, FormState, Style, Width, ordinal};
use crate::view::Minimap;
use crate::view::charts::{self, Comparison};

/// The most height that the course takes, and the height of the chart, on a large screen and a small.
const ROOMY: Heights = Heights { course: 290.0, chart: 150.0 };
const COMPACT: Heights = Heights { course: 200.0, chart: 120.0 };
/// The width of each pilot's column in the table of flybys.
const GAIN_WIDTH: f32 = 70.0;
/// Slow work gets this much of each frame, or if frames are slow anyway, this share of one.
const SLICE: Duration = Duration::from_millis(5);
const SLICE_SHARE: f32 = 0.3;

struct Heights {
    course: f32,
    chart: f32,
}

/// The screen that follows any race of which there is a replay.
pub(crate) struct Debrief {
    replay: Arc<Replay>,
    findings: Findings,
    /// The pilot who is looking, if they were in the race.
    viewer: Option<String>,
    /// Which journey is being looked at, once the player has picked one.
    picked: Option<usize>,
    /// When the findings came.
    since: Timestamp,
    form: FormState,
    watching: Option<Box<ReplayScreen>>,
}

enum Findings {
    /// The course is being built.
    Starting(Task<Result<Analyst, VerifyError>>),
    Flying(Box<Analyst>),
    Found(Result<Analysis, VerifyError>),
    /// A match has no analysis, and goes straight to its replay.
    None,
}

/// Calls `step` until it gives an answer, or has had its part of this frame.
pub(super) fn within_frame<T>(cx: &Context, mut step: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = platform::now() + SLICE.max(cx.elapsed.mul_f32(SLICE_SHARE));
    loop {
        let answer = step();
        if answer.is_some() || platform::now() >= deadline {
            return answer;
        }
    }
}

/// What is said of a replay that can't be played, for this reason.
pub(super) fn unplayable(why: impl std::fmt::Display) -> String {
    format!("The race's replay can't be played: {why}.")
}

impl Debrief {
    /// The pilot called `viewer` is addressed as "you", and is looked at first.
    pub(crate) fn new(replay: Arc<Replay>, viewer: Option<String>) -> Self {
        Self::beside(replay, viewer, None)
    }

    /// As [`Debrief::new`], with a course that may be the replay's: see [`Replay::play_beside`].
    pub(super) fn beside(
        replay: Arc<Replay>,
        viewer: Option<String>,
        known: Option<Arc<Course>>,
    ) -> Self {
        let findings = match replay.clone() {
            replay if replay.mode.is_match() => Findings::None,
            replay => {
                Findings::Starting(Task::spawn(move || Analyst::new(&replay, known.as_deref())))
            }
        };
        let (picked, form, watching) = Default::default();
        Self { replay, findings, viewer, picked, since: Timestamp::START, form, watching }
    }

    /// Goes on working out the findings, for a part of this frame.
    fn work(&mut self, cx: &Context) {
        let next = match &mut self.findings {
            Findings::Starting(task) => task.poll().map(|started| match started {
                Ok(analyst) => Findings::Flying(Box::new(analyst)),
                Err(why) => Findings::Found(Err(why)),
            }),
            Findings::Flying(analyst) => within_frame(cx, || analyst.step()).map(Findings::Found),
            Findings::Found(_) | Findings::None => None,
        };
        if let Some(next) = next {
            (self.findings, self.since, self.form) = (next, cx.now, FormState::default());
        }
    }

    fn analysis(&self) -> Option<&Analysis> {
        if let Findings::Found(Ok(analysis)) = &self.findings { Some(analysis) } else { None }
    }

    /// Draws the findings, and says whether they have been closed.
    fn report(&mut self, cx: &mut Context) -> bool {
        let replay = &self.replay;
        let analysis = match &self.findings {
            Findings::Found(Ok(analysis)) => analysis,
            Findings::None => {
                let entered = self
                    .viewer
                    .as_deref()
                    .filter(|&name| replay.entrants.iter().any(|it| it.name == name));
                self.watching = watch(cx, replay, entered).map(Box::new);
                return self.watching.is_none();
            }
            Findings::Found(Err(why)) => return interim(cx, &mut self.form, &unplayable(why)),
            _ => return interim(cx, &mut self.form, "Flying the race again…"),
        };
        let (journeys, viewer) = (&analysis.journeys, self.viewer.as_deref());
        let viewers = journeys.iter().position(|journey| Some(&*journey.name) == viewer);
        let index = self.picked.or(viewers).unwrap_or(0);
        let pair = Comparison { analysis, own: &journeys[index], rival: analysis.rival_of(index) };
        let name = |index| if viewers == Some(index) { "you" } else { &*journeys[index].name };
        let leader = viewers.filter(|&own| journeys[own].place == 1).unwrap_or(0);
        let title = match (journeys.len(), journeys[0].outcome) {
            (2.., Outcome::Finished { .. }) => format!("Why {} won", name(leader)),
            _ => analysis.course.map().name.clone(),
        };

        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, &title, Width::Wide);
        let wants_replay = form.main_action("Replay");
        let finish = CloseFinish::of(journeys.iter().map(|journey| journey.outcome));
        let wants_finish = finish.is_some() && form.action("Photo finish");
        let is_closed = form.back("Back");
        form.split(0.58);
        form.note(&analysis.verdict(index, viewer), TEXT);
        pictures(&mut form, pair);
        form.next_column();
        if journeys.len() > 1 {
            let pilot = format!("{} {}", ordinal(pair.own.place as usize), pair.own.name);
            let next = index as i32 + form.name_stepper("Pilot", &pilot);
            self.picked = Some(next.rem_euclid(journeys.len() as i32) as usize);
        }
        flybys(&mut form, pair);
        if let Some(story) = homecoming(name(index), pair.own.outcome) {
            form.note(&story, WARP);
        }
        if let Some(finish) = &finish {
            lanes(&mut form, finish, Some(analysis), cx.now.since(self.since).as_secs_f64());
        }

        if wants_replay || wants_finish {
            let followed = if wants_finish { &journeys[0] } else { pair.own };
            let screen = watch(cx, replay, Some(&followed.name));
            self.watching =
                screen.map(|it| Box::new(if wants_finish { it.at_the_finish() } else { it }));
        }
        is_closed
    }
}

/// `replay`, following the pilot with this name. If it can't be played, the player is told.
fn watch(cx: &mut Context, replay: &Replay, name: Option<&str>) -> Option<ReplayScreen> {
    let opened = ReplayScreen::new(replay)
        .map_err(|error| error.to_string())
        .and_then(|mut screen| name.map_or(Ok(()), |name| screen.follow(name)).map(|()| screen));
    opened.map_err(|why| cx.notify(format!("That replay can't be played. {why}"))).ok()
}

impl Screen for Debrief {
    fn frame(&mut self, cx: &mut Context) -> Next {
        self.work(cx);
        if let Some(replay) = &mut self.watching {
            let has_left = replay.play(cx).is_some();
            self.watching.take_if(|_| has_left);
            return if has_left && self.analysis().is_none() { Next::Back } else { Next::Stay };
        }
        backdrop(cx);
        if self.report(cx) { Next::Back } else { Next::Stay }
    }
}

/// What stands in for the findings while there are none. It says whether it has been closed.
pub(super) fn interim(cx: &Context, state: &mut FormState, words: &str) -> bool {
    let mut form = Form::dialog(&cx.canvas, &cx.input, state, "Analysis", Width::Narrow);
    form.note(words, DIM);
    form.back("Back")
}

/// Adds `finish` to `form` in slow motion. Its place is kept until `debrief` has its findings.
pub(super) fn photo_finish(
    cx: &Context,
    form: &mut Form<'_>,
    finish: &CloseFinish,
    debrief: Option<&mut Debrief>,
) {
    let Some(debrief) = debrief else { return lanes(form, finish, None, 0.0) };
    debrief.work(cx);
    lanes(form, finish, debrief.analysis(), cx.now.since(debrief.since).as_secs_f64());
}

fn lanes(form: &mut Form<'_>, finish: &CloseFinish, analysis: Option<&Analysis>, seconds: f64) {
    form.paragraph(&finish.caption(), Style::SMALL.tinted(FUEL));
    form.block(charts::photo_finish_height(finish), |canvas, place| {
        charts::photo_finish(canvas, place, finish, analysis, seconds);
    });
}

/// The routes and the speeds, with a key to their colours between them.
fn pictures(form: &mut Form<'_>, pair: Comparison<'_>) {
    let heights = if form.canvas.viewport.is_roomy() { ROOMY } else { COMPACT };
    let room = Rect { h: heights.course, ..form.column() };
    let height = Minimap::new(&pair.analysis.course, room).frame().h + 2.0;
    form.block(height.min(room.h), |canvas, place| pair.routes(canvas, place));
    form.block(Style::CAPTION.line(), |canvas, mut rest| {
        let widest = rest.w * 0.3;
        for journey in pair.rival.into_iter().chain([pair.own]) {
            let (colour, name) = (pair.colour_of(journey), &journey.name);
            let width = canvas.width(name, Style::SMALL).ceil().min(widest);
            canvas.label(name, rest.cut_right(width), Style::SMALL.tinted(colour).for_name());
            canvas.rectangle(rest.cut_right(PADDING).middle(vec2(PADDING, 3.0)), colour);
            rest.cut_right(0.0);
        }
        canvas.label("SPEED", rest, Style::CAPTION);
    });
    form.block(heights.chart, |canvas, place| pair.speeds(canvas, place));
}

/// What each of the pilot's flybys gained or cost, beside what the rival made of the same body.
fn flybys(form: &mut Form<'_>, pair: Comparison<'_>) {
    if pair.own.passes.is_empty() {
        return form.note("No flybys. Pass close behind a moving black hole to gain speed.", DIM);
    }
    form.block(Style::CAPTION.line(), |canvas, mut rest| {
        for journey in pair.rival.into_iter().chain([pair.own]) {
            let style = Style::SMALL.tinted(pair.colour_of(journey)).right().for_name();
            canvas.label(names::short(&journey.name), rest.cut_right(GAIN_WIDTH), style);
        }
        canvas.label("FLYBYS", rest, Style::CAPTION);
    });
    for (number, pass) in (1..).zip(&pair.own.passes) {
        form.block(Style::BODY.line() - GAP / 2.0, |canvas, mut rest| {
            if let Some(rival) = pair.rival {
                let same = rival.passes.iter().rfind(|other| other.body == pass.body);
                gain(canvas, rest.cut_right(GAIN_WIDTH), same);
            }
            gain(canvas, rest.cut_right(GAIN_WIDTH), Some(pass));
            charts::pass_mark(canvas, rest.cut_left(rest.h).center(), number, pass);
            let body = &pair.analysis.course.masses()[pass.body];
            canvas.fitted_label(body_name(body), rest, Style::BODY);
        });
    }
}

fn gain(canvas: &Canvas, place: Rect, pass: Option<&Pass>) {
    let words = match pass.map(|pass| pass.gain) {
        Some(Some(gain)) => format!("{gain:+.2} c"),
        Some(None) => "crashed".to_owned(),
        None => "none".to_owned(),
    };
    let colour = pass.map_or(DIM, charts::pass_colour);
    canvas.label(&words, place, Style::BODY.tinted(colour).right());
}

fn body_name(body: &Mass) -> &'static str {
    match body.landmark {
        Landmark::Body(BodyKind::BlackHole) if body.spin != 0.0 => "Spinning hole",
        Landmark::Body(BodyKind::BlackHole) => "Black hole",
        Landmark::Body(BodyKind::Star) => "Star",
        Landmark::Body(BodyKind::Planet) => "Planet",
        Landmark::Earth => "Earth",
    }
}
