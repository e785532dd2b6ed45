//! One attempt at a course, beside a ghost.

use std::sync::Arc;

use latehome_formats::campaign::Clock;
use latehome_shared::livery::Livery;
use latehome_shared::race::{Fleet, ShipId};
use latehome_shared::replay::Replay;
use latehome_shared::time::{Millis, Tick};
use macroquad::prelude::Color;

use super::{BestRun, Ghost};
use crate::app::Context;
use crate::scene::replay_cursor::ReplayCursor;
use crate::scene::solo::Solo;
use crate::scene::{Checkpoints, Player, Scene};
use crate::ui::palette::{DANGER, GOOD, TEXT};
use crate::view::RaceView;

/// For how many ticks a split is shown.
const SPLIT_TICKS: f64 = 125.0;

pub(super) struct Run {
    pub(super) solo: Solo,
    pub(super) view: RaceView,
    ghost: Option<ReplayCursor>,
    /// Those of the best run as this one began.
    to_beat: Checkpoints,
    /// The reading at which the latest checkpoint was passed.
    passed_at: f64,
}

/// A time, and how it compares with the one to beat.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) time: Millis,
    pub(super) to_beat: Option<Millis>,
}

impl Split {
    /// The seconds lost or gained, with their sign.
    pub(super) fn difference(self) -> Option<String> {
        let (sign, to_beat) = (if self.is_ahead() { '−' } else { '+' }, self.to_beat?);
        Some(format!("{sign}{}", Millis(self.time.0.abs_diff(to_beat.0))))
    }

    pub(super) fn is_ahead(self) -> bool {
        self.to_beat.is_none_or(|to_beat| self.time < to_beat)
    }

    pub(super) fn colour(self) -> Color {
        match self.to_beat {
            None => TEXT,
            Some(_) if self.is_ahead() => GOOD,
            Some(_) => DANGER,
        }
    }
}

impl Run {
    pub(super) fn new(
        fleet: &Arc<Fleet>,
        clock: Clock,
        best: Option<&BestRun>,
        ghost: Option<(&Replay, Ghost)>,
        cx: &Context,
    ) -> Self {
        let livery = cx.settings.livery.unwrap_or(Livery { colour: 0, shape: 0 });
        let own = Player { name: cx.settings.name.clone(), livery, ghost: false };
        let cursor = ghost.and_then(|(replay, _)| ReplayCursor::new(replay).ok());
        let rival = ghost.filter(|_| cursor.is_some());
        let rival =
            rival.map(|(_, ghost)| Player { name: ghost.name().to_owned(), livery, ghost: true });
        let scene = Scene::staged(fleet.clone(), [own].into_iter().chain(rival), Some(ShipId(0)));
        let mut view = RaceView::new(scene, cx.settings.graphics);
        // Left to itself, the camera would go to the ghost when the run ends, and its clocks run on.
        view.spectator.chosen = view.scene.own;
        Self {
            solo: Solo::new(fleet.clone(), &cx.settings.name).timed_on(clock),
            view,
            ghost: cursor,
            to_beat: best
                .map_or(Checkpoints::new(clock), |best| Checkpoints::of(&best.replay, clock)),
            passed_at: 0.0,
        }
    }

    pub(super) fn advance(&mut self, ticks: f64) {
        let passed = self.splits().count();
        self.solo.advance(ticks);
        if self.splits().count() > passed {
            self.passed_at = self.solo.reading();
        }
        let tick = Tick(self.solo.reading() as u32);
        if let Some(ghost) = &mut self.ghost {
            ghost.seek(tick);
        }
        let ghost = self.ghost.iter().flat_map(|ghost| ghost.poses(tick));
        self.view.scene.show_shots(self.solo.race().barrage());
        self.view.scene.pose(self.solo.reading(), [self.solo.pose()].into_iter().chain(ghost));
        self.view.scene.show_structures(self.solo.race().structures(), self.solo.race().tick());
    }

    /// One for each checkpoint passed.
    pub(super) fn splits(&self) -> impl Iterator<Item = Split> {
        let times = self.solo.checkpoints().times().iter().enumerate();
        times
            .map(|(index, &time)| Split { time, to_beat: self.to_beat.times().get(index).copied() })
    }

    /// What to say of a checkpoint that has just been passed, if there is a best run to compare with.
    pub(super) fn split_news(&self) -> Option<(String, Color)> {
        let (index, split) = self.splits().enumerate().last()?;
        let (number, count, difference) = (index + 1, Checkpoints::COUNT, split.difference()?);
        let words = format!("Split {number} of {count}:  {difference} s");
        (self.solo.reading() < self.passed_at + SPLIT_TICKS).then_some((words, split.colour()))
    }
}
