//! One attempt at a course, beside a ghost.

use std::sync::Arc;

use latehome_formats::campaign::Clock;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::ShipId;
use latehome_shared::livery::Livery;
use latehome_shared::pilot::StepBudget;
use latehome_shared::time::{Millis, Tick};
use macroquad::prelude::Color;

use super::BestRun;
use crate::app::Context;
use crate::scene::{Checkpoints, GhostRun, Player, PracticeContest, Scene};
use crate::ui::palette::{DANGER, GOOD, TEXT};
use crate::view::RaceView;

/// For how many ticks a split is shown.
const SPLIT_TICKS: f64 = 125.0;

pub(super) struct TrialAttempt {
    pub(super) practice: PracticeContest,
    pub(super) view: RaceView,
    pub(super) ghost: Option<GhostRun>,
    /// The best run's checkpoints, as they stood when this attempt began.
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

impl TrialAttempt {
    /// Counting down, beside the ghost that has this name and run, if there is one.
    pub(super) fn new(
        fleet: &Arc<Fleet>,
        clock: Clock,
        best: Option<&BestRun>,
        ghost: Option<(&str, GhostRun)>,
        cx: &Context,
    ) -> Self {
        let livery = cx.settings.livery.unwrap_or(Livery { colour: 0, shape: 0 });
        let own = Player { name: cx.settings.name.clone(), livery, ghost: false };
        let (ghost_name, ghost) = ghost.unzip();
        let rival = ghost_name.map(|name| Player { name: name.to_owned(), livery, ghost: true });
        let scene = Scene::staged(fleet.clone(), [own].into_iter().chain(rival), Some(ShipId(0)));
        let mut view = RaceView::new(scene, cx.settings.graphics);
        // Left to itself, the camera would go to the ghost when the run ends, and its clocks run on.
        view.commentary.spectator.chosen = view.scene.own;
        Self {
            practice: PracticeContest::alone(fleet.clone(), &cx.settings.name, clock),
            view,
            ghost,
            to_beat: best
                .map_or(Checkpoints::new(clock), |best| Checkpoints::of(&best.replay, clock)),
            passed_at: 0.0,
        }
    }

    /// Lets a frame of `ticks` pass, unless the ghost has yet to be flown that far.
    pub(super) fn advance(&mut self, ticks: f64) {
        let passed = self.splits().count();
        let wanted = Tick((self.practice.reading() + ticks) as u32);
        if let Some(ghost) = &mut self.ghost {
            ghost.keep_ahead_of(wanted, ticks);
        }
        if self.ghost.as_ref().is_none_or(|ghost| ghost.pose(wanted).is_some()) {
            self.practice.advance(ticks, &mut StepBudget::for_a_frame());
        }
        if self.splits().count() > passed {
            self.passed_at = self.practice.reading();
        }
        self.view.commentary.help = self.practice.help();
        let shown = Tick(self.practice.reading() as u32);
        self.practice.show(&mut self.view.scene, self.ghost.as_ref().and_then(|it| it.pose(shown)));
    }

    /// Whether the countdown is waiting for the ace to plan its opening.
    pub(super) fn awaits_the_ace(&self) -> bool {
        self.ghost.as_ref().is_some_and(|ghost| ghost.pose(Tick(0)).is_none())
    }

    /// One for each checkpoint passed.
    pub(super) fn splits(&self) -> impl Iterator<Item = Split> {
        let times = self.practice.checkpoints().times().iter().enumerate();
        times
            .map(|(index, &time)| Split { time, to_beat: self.to_beat.times().get(index).copied() })
    }

    /// What to say of a checkpoint that has just been passed, if there is a best run to compare with.
    pub(super) fn split_news(&self) -> Option<(String, Color)> {
        let (index, split) = self.splits().enumerate().last()?;
        let (number, count, difference) = (index + 1, Checkpoints::COUNT, split.difference()?);
        let words = format!("Split {number} of {count}:  {difference} s");
        (self.practice.reading() < self.passed_at + SPLIT_TICKS).then_some((words, split.colour()))
    }
}
