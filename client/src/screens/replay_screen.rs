//! Watching a replay: pause, seek, speed and follow.

use std::time::Duration;

use latehome_shared::race::ShipId;
use latehome_shared::replay::{Replay, VerifyError};
use latehome_shared::time::{TICKS_PER_SECOND, Tick, in_ticks};
use macroquad::prelude::{KeyCode, Rect, vec2};

use super::flying;
use crate::app::{Context, Next, Screen};
use crate::platform::Button;
use crate::scene::replay_cursor::ReplayCursor;
use crate::scene::{Player, Scene};
use crate::ui::canvas::Align::{Centre, Left};
use crate::ui::input::Nav;
use crate::ui::palette::{DIM, FAINT, FUEL, PANEL, TEXT};
use crate::view::{Graphics, RaceView};

const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// Ticks skipped by a press of left or right, and shown after the race has ended.
const SKIP: f64 = 5.0 * TICKS_PER_SECOND as f64;
const AFTERMATH: f64 = TICKS_PER_SECOND as f64;

pub(crate) struct ReplayScreen {
    reel: ReplayCursor,
    view: RaceView,
    reading: f64,
    /// An index into [`SPEEDS`].
    speed: usize,
    paused: bool,
}

impl ReplayScreen {
    pub(crate) fn new(replay: &Replay) -> Result<Self, VerifyError> {
        let reel = ReplayCursor::new(replay)?;
        let players = replay
            .entrants
            .iter()
            .zip(replay.liveries())
            .map(|(entrant, livery)| Player { name: entrant.name.clone(), livery, ghost: false });
        let view = RaceView::new(
            Scene::staged(reel.race().fleet().clone(), players, None),
            Graphics::default(),
        );
        Ok(Self { reel, view, reading: 0.0, speed: 2, paused: false })
    }

    pub(crate) fn follow(&mut self, name: &str) -> Result<(), String> {
        let names = || self.reel.race().entrants().iter().map(|entrant| entrant.name.as_str());
        let found = ShipId::all().zip(names()).find(|&(_, each)| each == name).map(|(id, _)| id);
        self.view.director.chosen = Some(found.ok_or_else(|| {
            format!("{name} isn't in this race: it has {}", Vec::from_iter(names()).join(", "))
        })?);
        Ok(())
    }

    /// In ticks.
    pub(crate) fn length(&self) -> f64 {
        self.reel.end().at(AFTERMATH).0
    }

    /// Draws the race at `reading`, `elapsed` after the frame before.
    pub(crate) fn show(&mut self, cx: &Context, reading: f64, elapsed: Duration) -> &mut RaceView {
        self.reading = reading.clamp(0.0, self.length());
        let tick = Tick(self.reading as u32);
        self.reel.seek(tick);
        self.view.scene.cutoff = self.reel.race().cutoff().filter(|_| tick < self.reel.end());
        self.view.scene.pose(self.reading, self.reel.poses(tick));
        self.view.scene.show_shots(self.reel.race().barrage());
        self.view.update(elapsed);
        self.view.draw(&cx.canvas, cx.settings.graphics, None);
        &mut self.view
    }
}

impl Screen for ReplayScreen {
    fn frame(&mut self, cx: &mut Context) -> Next {
        let strip =
            Rect::new(cx.canvas.size.x / 2.0 - 410.0, cx.canvas.size.y - 138.0, 820.0, 56.0);
        let bar = Rect::new(strip.x + 16.0, strip.y, strip.w - 32.0, 24.0);
        let buttons = [0.0, 1.0, 2.0, 3.0]
            .map(|index| Rect::new(bar.x + 86.0 * index, strip.y + 26.0, 80.0, 24.0));
        let (input, clicked) =
            (&cx.input, |place: Rect| cx.input.click.is_some_and(|at| place.contains(at)));
        let pressed = |keys: &[KeyCode], button| {
            input.key.is_some_and(|key| keys.contains(&key)) || input.pad.pressed.contains(&button)
        };

        if clicked(buttons[0])
            || input.nav == Some(Nav::Accept)
            || input.key == Some(KeyCode::Space)
        {
            self.paused = !self.paused && self.reading < self.length();
            self.reading %= self.length();
        }
        let slower = clicked(buttons[1])
            || pressed(&[KeyCode::Minus, KeyCode::KpSubtract], Button::LeftBumper);
        let faster =
            clicked(buttons[2]) || pressed(&[KeyCode::Equal, KeyCode::KpAdd], Button::RightBumper);
        self.speed =
            (self.speed + usize::from(faster)).saturating_sub(slower.into()).min(SPEEDS.len() - 1);
        let reading = match (input.nav, input.click.or(input.held).filter(|&at| bar.contains(at))) {
            (_, Some(at)) => f64::from((at.x - bar.x) / bar.w) * self.length(),
            (Some(Nav::Left), _) => self.reading - SKIP,
            (Some(Nav::Right), _) => self.reading + SKIP,
            _ if self.paused => self.reading,
            _ => self.reading + in_ticks(cx.elapsed) * SPEEDS[self.speed],
        };
        flying::choose_ship(cx, &mut self.view, clicked(buttons[3]));
        flying::toggles(cx, &mut self.view);
        self.show(cx, reading, cx.elapsed);
        self.view.listen(&mut cx.sound);

        let canvas = &cx.canvas;
        canvas.rectangle(strip.point(), strip.size(), PANEL.with_alpha(0.8));
        let head = vec2(bar.x + bar.w * (self.reading / self.length()) as f32, bar.center().y);
        canvas.line(vec2(bar.x, head.y), vec2(bar.right(), head.y), 4.0, FAINT);
        canvas.line(vec2(bar.x, head.y), head, 4.0, FUEL);
        canvas.dot(head, 7.0, FUEL);
        let is_stopped = self.paused || self.reading >= self.length();
        for (place, label) in buttons.into_iter().zip([
            if is_stopped { "Play" } else { "Pause" },
            "Slower",
            "Faster",
            "Next ship",
        ]) {
            canvas.rectangle(place.point(), place.size(), FAINT);
            canvas.text(label, place.center() + vec2(0.0, 5.0), (14.0, TEXT, Centre));
        }
        canvas.text(
            &format!("×{}", SPEEDS[self.speed]),
            vec2(bar.x + 348.0, strip.y + 43.0),
            (16.0, FUEL, Left),
        );
        canvas.text(
            "Space: pause   Left, right: seek   - +: speed   Up, down: ship",
            vec2(bar.x + 404.0, strip.y + 43.0),
            (14.0, DIM, Left),
        );
        if flying::escape_button(cx, "Esc: leave") { Next::Back } else { Next::Stay }
    }
}
