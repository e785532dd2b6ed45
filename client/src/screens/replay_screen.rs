//! Watching a replay: pause, seek, speed and follow, with its mishaps and its bots' notes.

use std::sync::Arc;
use std::time::Duration;

use latehome_shared::flight::ShipId;
use latehome_shared::replay::notes::{ASK_EVERY, BotNotes, NotesError, RaceNotes};
use latehome_shared::replay::{ByteSource, Replay, VerifyError};
use latehome_shared::time::{TICKS_PER_SECOND, Tick, in_ticks};
use macroquad::prelude::{Color, KeyCode, Rect, Vec2, vec2};

use super::debrief::{Debrief, within_frame};
use super::tables::verdict;
use super::{flying, notes_panel};
use crate::app::{Context, Next, Screen};
use crate::platform::Button;
use crate::scene::analysis::CloseFinish;
use crate::scene::replay_cursor::ReplayCursor;
use crate::scene::{Mishap, Mishaps, Way};
use crate::ui::canvas::Canvas;
use crate::ui::input::{Device, Nav};
use crate::ui::layout::{Area, PADDING, TARGET};
use crate::ui::palette::{DANGER, DIM, FAINT, FUEL, PANEL, SPACE, TEXT, WARP};
use crate::ui::{self, TapTarget};
use crate::view::{Graphics, HudLayout, OnScreenControls, RaceView};

const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// Ticks skipped by a press of left or right, and shown after the race has ended.
const SKIP: f64 = 5.0 * TICKS_PER_SECOND as f64;
const AFTERMATH: f64 = TICKS_PER_SECOND as f64;
/// For how many ticks the keys are explained, if the replay isn't paused.
const HINT_TICKS: f64 = 200.0;
const BUTTON_WIDTH: f32 = 64.0;
/// Ticks at full speed before the slow motion, for someone who has come to see a close finish.
const LEAD_IN: f64 = 75.0;
/// For how many ticks before and after it a mishap is named, once it has been jumped to.
const AROUND_MISHAP: f64 = 100.0;

/// Where the player has asked to go.
pub(super) enum Exit {
    Back,
    Analysis,
}

pub(crate) struct ReplayScreen {
    replay: Arc<Replay>,
    close_finish: Option<CloseFinish>,
    cursor: ReplayCursor,
    view: RaceView,
    reading: f64,
    /// An index into [`SPEEDS`].
    speed: usize,
    paused: bool,
    mishaps: Mishaps,
    /// A jump to a mishap that has been asked for. It waits until all of them have been found.
    jump: Option<Way>,
    /// The mishap that was jumped to, while the replay is still near it.
    visited: Option<Mishap>,
    notes: RaceNotes,
    /// Whether the panel of notes covers the race.
    are_notes_enlarged: bool,
}

impl ReplayScreen {
    pub(crate) fn new(replay: &Replay) -> Result<Self, VerifyError> {
        let cursor = ReplayCursor::new(replay)?;
        let view = RaceView::new(cursor.stage(replay), Graphics::default());
        let close_finish = CloseFinish::of(replay.results.iter().map(|line| line.outcome));
        let replay = Arc::new(replay.clone());
        Ok(Self {
            mishaps: cursor.mishaps(),
            replay,
            close_finish,
            cursor,
            view,
            reading: 0.0,
            speed: 2,
            paused: false,
            jump: None,
            visited: None,
            notes: RaceNotes::default(),
            are_notes_enlarged: false,
        })
    }

    /// Shows the bots' notes that are in `file`, and follows the first bot that has any.
    pub(crate) fn add_notes(&mut self, file: &dyn ByteSource) -> Result<(), NotesError> {
        self.notes = RaceNotes::read(file, &self.replay)?;
        self.notes.faults.iter().for_each(|fault| self.mishaps.add_fault(fault));
        self.view.commentary.spectator.chosen = self.notes.bots.first().map(|&(ship, _)| ship);
        Ok(())
    }

    /// The notes of the bot that is being followed.
    fn followed_notes(&self) -> Option<&BotNotes> {
        self.notes.of(self.view.commentary.subject?)
    }

    fn tick(&self) -> Tick {
        Tick(self.reading as u32)
    }

    /// Wound on to just before its close finish.
    pub(super) fn at_the_finish(self) -> Self {
        Self { reading: self.close_finish.map_or(0.0, |finish| finish.from.0 - LEAD_IN), ..self }
    }

    /// The close finish, while that is on the screen.
    fn slow_motion(&self) -> Option<CloseFinish> {
        self.close_finish.filter(|finish| (finish.from.0..finish.until.0).contains(&self.reading))
    }

    pub(crate) fn follow(&mut self, name: &str) -> Result<(), String> {
        let names = || self.cursor.race().entrants().iter().map(|entrant| entrant.name.as_str());
        let found = ShipId::all().zip(names()).find(|&(_, each)| each == name).map(|(id, _)| id);
        self.view.commentary.spectator.chosen = Some(found.ok_or_else(|| {
            format!("{name} isn't in this race: it has {}", Vec::from_iter(names()).join(", "))
        })?);
        Ok(())
    }

    /// How long the replay plays, in ticks.
    pub(crate) fn length(&self) -> f64 {
        self.cursor.end().at(AFTERMATH).0
    }

    /// Draws the race at `reading`, `elapsed` after the frame before.
    pub(crate) fn show(&mut self, cx: &Context, reading: f64, elapsed: Duration) -> &RaceView {
        self.reading = reading.clamp(0.0, self.length());
        self.cursor.show(&mut self.view.scene, self.reading);
        self.view.update(elapsed);
        let drawing = self.followed_notes().map(|notes| notes.drawn_at(self.tick()).to_vec());
        self.view.scene.bot_drawing = drawing.unwrap_or_default();
        flying::draw(cx, &mut self.view);
        &self.view
    }

    /// Goes to the next mishap, or the one before: to its very tick in a pause, and otherwise to its approach.
    fn visit_mishap(&mut self, way: Way) {
        let (now, camera) = (self.tick(), &mut self.view.commentary.spectator);
        let next = self.mishaps.next(now, self.visited.as_ref(), camera.chosen, way);
        let Some(mishap) = next.cloned() else { return };
        let lead = if self.paused { 0.0 } else { AROUND_MISHAP };
        self.reading = mishap.tick.at(-lead).0.max(0.0);
        camera.cut_to(mishap.ship, self.reading);
        self.visited = Some(mishap);
    }

    /// Pauses at the tick of the next question to the bots, or of the one before.
    fn step(&mut self, way: Way) {
        let questions = self.reading / f64::from(ASK_EVERY);
        let question = match way {
            Way::On => questions.floor() + 1.0,
            Way::Back => questions.ceil() - 1.0,
        };
        (self.reading, self.paused) = (question * f64::from(ASK_EVERY), true);
    }

    /// Draws the timeline along `line`. Wrecks are marked above it and faults below, and those of the ship
    /// that is being followed stand out.
    fn timeline(&self, canvas: &Canvas, line: Rect) {
        let at = |reading: f64| {
            vec2(line.x + line.w * (reading / self.length()) as f32, line.center().y)
        };
        canvas.rectangle(line, FAINT);
        canvas.rectangle(Rect { w: at(self.reading).x - line.x, ..line }, FUEL);
        for followed in [false, true] {
            let is_followed = |it: &Mishap| Some(it.ship) == self.view.commentary.subject;
            for mishap in self.mishaps.found().iter().filter(|it| is_followed(it) == followed) {
                let (height, strength) = if followed { (12.0, 1.0) } else { (6.0, 0.55) };
                let side = if mishap.is_fault { 1.0 } else { -1.0 };
                let centre = at(mishap.tick.0.into()) + vec2(0.0, side * (line.h + height / 2.0));
                let mark = Rect::around(centre, vec2(if followed { 3.0 } else { 2.0 }, height));
                canvas.rectangle(mark, colour_of(mishap).with_alpha(strength));
            }
        }
        canvas.dot(at(self.reading), 7.0, FUEL);
    }

    /// Draws the followed bot's notes, if it has any. A tap or L makes them cover the race, or no longer.
    fn notes_panel(&mut self, cx: &Context, layout: &HudLayout) {
        let Some(small) = layout.notes else { return };
        let Some((notes, ship)) = self.followed_notes().zip(self.view.commentary.subject) else {
            return;
        };
        let (canvas, name) = (&cx.canvas, &self.replay.entrants[ship.index()].name);
        let place = match (self.are_notes_enlarged, canvas.viewport.is_portrait()) {
            (false, _) => notes_panel::needed(small, notes),
            (true, false) => layout.stage,
            (true, true) => layout.stage.combine_with(small),
        };
        if self.are_notes_enlarged {
            canvas.end_scenery();
            canvas.panel(place, SPACE);
        }
        canvas.reserve(place);
        notes_panel::draw(canvas, place, name, notes, self.tick());
        self.are_notes_enlarged ^= TapTarget::new(canvas, place).click(&cx.input).is_some()
            || cx.input.key == Some(KeyCode::L);
    }

    /// Draws the buttons and the timeline in `bar`, and acts on them and on their keys.
    fn transport(&mut self, cx: &Context, mut bar: Rect) {
        let (canvas, input) = (&cx.canvas, &cx.input);
        let pressed = |keys: &[KeyCode], button| {
            input.key.is_some_and(|key| keys.contains(&key)) || input.pad.pressed.contains(&button)
        };
        let is_stopped = self.paused || self.reading >= self.length();
        let label = if is_stopped { "Play" } else { "Pause" };
        let play_or_pause = |centre, ink| match is_stopped {
            true => triangle(canvas, centre, ink),
            false => [-5.0, 5.0]
                .into_iter()
                .for_each(|x| upright_bar(canvas, centre + vec2(x, 0.0), ink)),
        };
        if ui::icon_button(canvas, input, bar.cut_left(TARGET), label, play_or_pause)
            || pressed(&[KeyCode::Space, KeyCode::Enter, KeyCode::KpEnter], Button::South)
        {
            self.paused = !is_stopped;
            self.reading %= self.length();
        }
        let speed = format!("×{}", SPEEDS[self.speed]);
        if ui::button(canvas, input, bar.cut_right(BUTTON_WIDTH), &speed) {
            self.speed = (self.speed + 1) % SPEEDS.len();
        } else if pressed(&[KeyCode::Minus, KeyCode::KpSubtract], Button::LeftBumper) {
            self.speed = self.speed.saturating_sub(1);
        } else if pressed(&[KeyCode::Equal, KeyCode::KpAdd], Button::RightBumper) {
            self.speed = (self.speed + 1).min(SPEEDS.len() - 1);
        }
        let skip = |centre, ink| {
            triangle(canvas, centre - vec2(4.0, 0.0), ink);
            upright_bar(canvas, centre + vec2(8.0, 0.0), DANGER);
        };
        let is_tapped = !self.mishaps.found().is_empty()
            && ui::icon_button(canvas, input, bar.cut_right(TARGET), "Next wreck", skip);

        canvas.panel(bar, PANEL.with_alpha(0.6));
        let line = bar.padded(PADDING).middle(vec2(bar.w, 4.0));
        self.timeline(canvas, line);
        self.reading = match (TapTarget::new(canvas, bar).grip(input), input.nav) {
            (Some(at), _) => f64::from((at.x - line.x) / line.w) * self.length(),
            (_, Some(Nav::Left)) => self.reading - SKIP,
            (_, Some(Nav::Right)) => self.reading + SKIP,
            _ if self.paused => self.reading,
            _ => {
                let slowing = self.slow_motion().map_or(1.0, |_| CloseFinish::SPEED);
                self.reading + in_ticks(cx.elapsed) * SPEEDS[self.speed] * slowing
            }
        };
        if is_tapped || pressed(&[KeyCode::N], Button::RightTrigger) {
            self.jump = Some(Way::On);
        } else if pressed(&[KeyCode::B], Button::LeftTrigger) {
            self.jump = Some(Way::Back);
        } else if let Some(key @ (KeyCode::Comma | KeyCode::Period)) = input.key {
            self.step(if key == KeyCode::Comma { Way::Back } else { Way::On });
        }
    }

    /// Acts on this frame's input, and draws.
    pub(super) fn play(&mut self, cx: &mut Context) -> Option<Exit> {
        let is_searched = within_frame(cx, || (!self.mishaps.search()).then_some(())).is_some();
        if let Some(way) = self.jump.take_if(|_| is_searched) {
            self.visit_mishap(way);
        }
        self.visited.take_if(|it| (self.reading - f64::from(it.tick.0)).abs() > AROUND_MISHAP);
        self.view.options.controls = match self.followed_notes() {
            Some(_) => OnScreenControls::BarAndNotes,
            None => OnScreenControls::Bar,
        };
        self.show(cx, self.reading, cx.elapsed).listen(&mut cx.sound);
        let layout = self.view.layout(&cx.canvas);
        let mut banners = layout.banners;
        self.notes_panel(cx, &layout);
        flying::choose_viewpoint(cx, &self.view, &layout, &mut banners);
        let hint = match cx.input.device {
            Device::Keyboard if layout.notes.is_some() => {
                "Space: pause. Left, right: seek. Comma, full stop: step. N: next wreck. L: log"
            }
            Device::Keyboard => {
                "Space: pause. Left, right: seek. - and +: speed. Up, down: ship. N: next wreck"
            }
            Device::Gamepad => {
                "A: pause. Left, right: seek. Bumpers: speed. Up, down: ship. Triggers: wrecks"
            }
            Device::Mouse | Device::Touch => "",
        };
        if let Some(mishap) = &self.visited {
            banners.add(&cx.canvas, &mishap.caption, TEXT);
        } else if let Some(finish) = self.slow_motion() {
            banners.add(&cx.canvas, &finish.caption(), FUEL);
        } else if self.reading >= self.length() && self.replay.mode.is_match() {
            banners.add(&cx.canvas, &verdict(&self.replay.results, ""), FUEL);
        } else if self.reading >= self.length() {
            let button = match cx.input.device {
                Device::Keyboard => "Tab",
                Device::Gamepad => "Y",
                Device::Mouse | Device::Touch => "The chart button",
            };
            banners.add(&cx.canvas, &format!("{button} shows the routes, speeds and flybys"), DIM);
        } else if !hint.is_empty() && (self.paused || self.reading < HINT_TICKS) {
            banners.add(&cx.canvas, hint, DIM);
        }
        let mut wants_analysis = false;
        if let Some(mut bar) = layout.bar {
            wants_analysis =
                !self.replay.mode.is_match() && analysis_button(cx, bar.cut_right(TARGET));
            self.transport(cx, bar);
        }
        flying::choose_ship(cx, &mut self.view, &layout);
        let is_closed = ui::close_button(&cx.canvas, &cx.input, layout.menu);
        let is_closed = is_closed || cx.input.nav == Some(Nav::Back);
        is_closed.then_some(Exit::Back).or(wants_analysis.then_some(Exit::Analysis))
    }
}

fn colour_of(mishap: &Mishap) -> Color {
    if mishap.is_fault { WARP } else { DANGER }
}

/// The triangle that stands for playing.
fn triangle(canvas: &Canvas, centre: Vec2, ink: Color) {
    let corners = [vec2(-6.0, -8.0), vec2(8.0, 0.0), vec2(-6.0, 8.0)];
    canvas.triangles([corners.map(|corner| (centre + corner, ink))]);
}

fn upright_bar(canvas: &Canvas, centre: Vec2, ink: Color) {
    canvas.rectangle(Rect::around(centre, vec2(4.0, 16.0)), ink);
}

/// Draws the chart button, and says whether it, Tab or a gamepad's Y was pressed.
fn analysis_button(cx: &Context, place: Rect) -> bool {
    let (canvas, input) = (&cx.canvas, &cx.input);
    let is_pressed = ui::icon_button(canvas, input, place, "Analysis", |centre, ink| {
        let line = [vec2(-11.0, 7.0), vec2(-4.0, -3.0), vec2(2.0, 3.0), vec2(11.0, -8.0)];
        line.windows(2).for_each(|ends| canvas.line(centre + ends[0], centre + ends[1], 2.0, ink));
    });
    is_pressed || input.key == Some(KeyCode::Tab) || input.pad.pressed.contains(&Button::North)
}

impl Screen for ReplayScreen {
    fn frame(&mut self, cx: &mut Context) -> Next {
        match self.play(cx) {
            None => Next::Stay,
            Some(Exit::Back) => Next::Back,
            Some(Exit::Analysis) => {
                let viewer = Some(cx.settings.name.clone());
                Next::Open(Box::new(Debrief::new(self.replay.clone(), viewer)))
            }
        }
    }
}
