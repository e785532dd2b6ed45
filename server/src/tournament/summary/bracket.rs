//! A `bracket` stage as it is drawn: its rounds from left to right, and their matches from the top down.

use latehome_shared::contest::series::TieBreak;
use serde::Serialize;

use crate::tournament::{MatchPhase, SeatStatus, StageState, Tree};

#[derive(Debug, Serialize)]
pub(crate) struct RoundView {
    /// Such as "Quarter-final".
    pub(crate) name: String,
    /// The winners of matches `2n` and `2n + 1` meet in the next round's match `n`. Byes are matches too.
    pub(crate) matches: Vec<MatchView>,
}

#[derive(Debug, Serialize)]
pub(crate) struct MatchView {
    /// Which of the stage's heats the match is, from 1.
    pub(crate) heat: usize,
    /// Such as "Quarter-final 2".
    pub(crate) name: String,
    pub(crate) state: MatchPhase,
    /// The top side and the bottom. One is missing if it isn't known yet, or if the other has a bye.
    pub(crate) sides: [Option<MatchSide>; 2],
    /// The winner's index in `sides`.
    pub(crate) winner: Option<usize>,
    /// The numbers of the races that count.
    pub(crate) races: Vec<u32>,
    /// What decided the match, if it ended level.
    pub(crate) tie_break: Option<TieBreak>,
    /// Whether a ruling came too late to change the winner, whose next match had begun.
    pub(crate) stood: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct MatchSide {
    pub(crate) name: String,
    pub(crate) seed: usize,
    pub(crate) wins: u32,
    pub(crate) status: SeatStatus,
}

impl RoundView {
    pub(super) fn all(stage: &StageState, tree: Tree) -> Vec<Self> {
        let rounds = (0..tree.rounds).map(|round| Self {
            name: tree.round_name(round),
            matches: tree.round(round).map(|heat| MatchView::of(stage, tree, heat)).collect(),
        });
        rounds.collect()
    }
}

impl MatchView {
    pub(super) fn of(stage: &StageState, tree: Tree, index: usize) -> Self {
        let (heat, state) = (&stage.heats[index], &stage.matches[index]);
        let side = |seat| {
            let line = heat.lines.iter().find(|line| Some(line.seat) == seat)?;
            let (name, seed, wins) = (line.name.clone(), line.total.seeding, line.total.points);
            Some(MatchSide { name, seed, wins, status: line.status })
        };
        Self {
            heat: index + 1,
            name: tree.title(index),
            state: state.phase,
            sides: state.sides.map(side),
            winner: state.sides.iter().position(|&seat| seat.is_some() && seat == state.winner),
            races: heat.races.iter().flatten().copied().collect(),
            tie_break: heat.lines.first().and_then(|line| line.tie_break),
            stood: heat.lines.first().is_some_and(|line| line.stood),
        }
    }
}
