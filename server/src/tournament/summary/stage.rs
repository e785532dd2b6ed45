//! One stage: its heats, and how settled they are.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::tournament::{Bracket, HeatLine, Record, SeatId, StageKind, StageState};

#[derive(Debug, Serialize)]
pub(crate) struct StageView {
    pub(crate) name: String,
    pub(crate) kind: StageKind,
    pub(crate) races: usize,
    /// How many rounds of a ladder have begun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) round: Option<usize>,
    pub(crate) advance: Option<usize>,
    pub(crate) state: StagePhase,
    pub(crate) draw_stood: Option<DrawStood>,
    /// Empty until it is drawn, and in a ladder.
    pub(crate) heats: Vec<HeatView>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StagePhase {
    Undrawn,
    /// The stage hasn't begun, so its draw still follows rulings.
    Drawn,
    UnderWay,
    Complete,
}

/// How a draw that stands differs from the one that rulings would now give. If nobody is named,
/// only the heats would differ.
#[derive(Debug, Serialize)]
pub(crate) struct DrawStood {
    /// The entrants who are in the stage, and wouldn't be if it were drawn now.
    pub(crate) kept: Vec<String>,
    /// The entrants who would be in the stage, and aren't.
    pub(crate) left_out: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct HeatView {
    pub(crate) name: String,
    /// The number of each race that has been flown and counts.
    pub(crate) races: Vec<Option<u32>>,
    /// Whether a race to come may still change its order, or who goes on from it.
    pub(crate) provisional: bool,
    pub(crate) entrants: Vec<HeatLine>,
}

impl StageView {
    pub(super) fn of(record: &Record, bracket: &Bracket, index: usize) -> Self {
        let (rules, stage) = (&record.plan.stages[index], bracket.stages.get(index));
        let pending = bracket.pending().filter(|fixture| fixture.stage == index);
        let unfinished = BTreeSet::from_iter(pending.map(|fixture| fixture.heat));
        let state = match stage {
            None => StagePhase::Undrawn,
            Some(_) if index + 1 < bracket.stages.len() || bracket.is_stage_over(record) => {
                StagePhase::Complete
            }
            Some(stage) if stage.is_fixed => StagePhase::UnderWay,
            Some(_) => StagePhase::Drawn,
        };
        let heats = stage.iter().flat_map(|stage| {
            stage.heats.iter().enumerate().map(|(number, heat)| HeatView {
                name: record.plan.heat_title(index, number, stage.heats.len()),
                races: heat.races.clone(),
                provisional: match rules.kind {
                    StageKind::Heats => unfinished.contains(&number),
                    StageKind::Ladder | StageKind::Qualifying | StageKind::Final => {
                        !unfinished.is_empty()
                    }
                },
                entrants: heat.lines.clone(),
            })
        });
        Self {
            name: record.plan.title(index),
            kind: rules.kind,
            races: rules.races,
            round: (rules.kind == StageKind::Ladder).then(|| record.rounds_drawn()),
            advance: rules.advance,
            state,
            draw_stood: stage.and_then(|stage| DrawStood::of(bracket, stage)),
            heats: heats.collect(),
        }
    }
}

impl DrawStood {
    fn of(bracket: &Bracket, stage: &StageState) -> Option<Self> {
        let redrawn = BTreeSet::from_iter(stage.redrawn.as_ref()?.iter().copied());
        let drawn = BTreeSet::from_iter(stage.ranking().map(|line| line.seat));
        let name = |&seat: &SeatId| bracket.field.seats[seat].name.clone();
        Some(Self {
            kept: drawn.difference(&redrawn).map(name).collect(),
            left_out: redrawn.difference(&drawn).map(name).collect(),
        })
    }
}
