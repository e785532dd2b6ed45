//! Watching a replay: pause, seek, speed and follow.

use std::sync::Arc;
use std::time::Duration;

use latehome_shared::flight::ShipId;
use latehome_shared::replay::{Replay, VerifyError};
use latehome_shared::time::{TICKS_PER_SECOND, in_ticks};
use macroquad::prelude::{KeyCode, Rect, vec2};

use super::debrief::Debrief;
use super::flying;
use super::tables::verdict;
use crate::app::{Context, Next, Screen};
use crate::platform::Button;
use crate::scene::analysis::CloseFinish;
use crate::scene::replay_cursor::ReplayCursor;
use crate::ui::input::{Device, Nav};
use crate::ui::layout::{Area, PADDING, TARGET};
use crate::ui::palette::{DIM, FAINT, FUEL, PANEL};
use crate::ui::{self, TapTarget};
use crate::view::{Graphics, OnScreenControls, RaceView};

const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// Ticks skipped by a press of left or right, and shown after the race has ended.
const SKIP: f64 = 5.0 * TICKS_PER_SECOND as f64;
const AFTERMATH: f64 = TICKS_PER_SECOND as f64;
/// For how many ticks the keys are explained, if the replay isn't paused.
const HINT_TICKS: f64 = 200.0;
const BUTTON_WIDTH: f32 = 64.0;
/// Ticks at full speed before the slow motion, for someone who has come to see a close finish.
const LEAD_IN: f64 = 75.0;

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
}

impl ReplayScreen {
    pub(crate) fn new(replay: &Replay) -> Result<Self, VerifyError> {
        let cursor = ReplayCursor::new(replay)?;
        let view = RaceView::new(cursor.stage(replay), Graphics::default());
        let close_finish = CloseFinish::of(replay.results.iter().map(|line| line.outcome));
        let replay = Arc::new(replay.clone());
        Ok(Self { replay, close_finish, cursor, view, reading: 0.0, speed: 2, paused: false })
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
        flying::draw(cx, &mut self.view);
        &self.view
    }

    /// Draws the buttons and the timeline in `bar`, and acts on them and on their keys.
    fn transport(&mut self, cx: &Context, mut bar: Rect) {
        let (canvas, input) = (&cx.canvas, &cx.input);
        let pressed = |keys: &[KeyCode], button| {
            input.key.is_some_and(|key| keys.contains(&key)) || input.pad.pressed.contains(&button)
        };
        let is_stopped = self.paused || self.reading >= self.length();
        let label = if is_stopped { "Play" } else { "Pause" };
        if ui::button(canvas, input, bar.cut_left(BUTTON_WIDTH), label)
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

        canvas.panel(bar, PANEL.with_alpha(0.6));
        let line = bar.padded(PADDING).middle(vec2(bar.w, 4.0));
        let played = Rect { w: line.w * (self.reading / self.length()) as f32, ..line };
        canvas.rectangle(line, FAINT);
        canvas.rectangle(played, FUEL);
        canvas.dot(vec2(played.right(), line.center().y), 8.0, FUEL);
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
    }

    /// Acts on this frame's input, and draws.
    pub(super) fn play(&mut self, cx: &mut Context) -> Option<Exit> {
        self.view.options.controls = OnScreenControls::Bar;
        self.show(cx, self.reading, cx.elapsed).listen(&mut cx.sound);
        let layout = self.view.layout(&cx.canvas);
        let mut banners = layout.banners;
        flying::choose_viewpoint(cx, &self.view, &layout, &mut banners);
        let hint = match cx.input.device {
            Device::Keyboard => "Space: pause. Left, right: seek. - and +: speed. Up, down: ship",
            Device::Gamepad => "A: pause. Left, right: seek. Bumpers: speed. Up, down: ship",
            Device::Mouse | Device::Touch => "",
        };
        if let Some(finish) = self.slow_motion() {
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
