//! One stage: its heats, and how settled they are.

use std::collections::BTreeSet;

use latehome_formats::is_default;
use latehome_shared::contest::Spec;
use latehome_shared::mode::Mode;
use serde::Serialize;

use super::{MatchView, RoundView};
use crate::tournament::{Bracket, HeatLine, Record, SeatId, StageKind, StageState, StartTime};

#[derive(Debug, Serialize)]
pub(crate) struct StageView {
    pub(crate) name: String,
    pub(crate) kind: StageKind,
    /// The most races of a heat. A knockout has as many as it takes, and none until it is drawn.
    pub(crate) races: usize,
    /// How many rounds of a ladder have begun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) round: Option<usize>,
    pub(crate) advance: Option<usize>,
    pub(crate) state: StagePhase,
    pub(crate) draw_stood: Option<DrawStood>,
    /// Empty until it is drawn, and in a ladder. A bracket's are its matches.
    pub(crate) heats: Vec<HeatView>,
    /// How the stage is raced and who goes on from it, in words.
    #[serde(skip)]
    pub(crate) format: String,
    #[serde(skip)]
    pub(crate) mode: Mode,
    /// What is played, if the stage has course keys of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) course: Option<Spec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) starts: Option<StartTime>,
    /// Whether the stage waits for the organiser.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) hold: bool,
    /// How many go out of each race of a knockout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) drop: Option<usize>,
    /// A bracket's rounds, once it is drawn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) rounds: Vec<RoundView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) third_place: Option<MatchView>,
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
                name: record.plan.heat_title(&stage.draw, number),
                races: heat.races.clone(),
                provisional: match rules.kind {
                    StageKind::Heats => unfinished.contains(&number),
                    StageKind::Bracket => !stage.matches[number].phase.is_over(),
                    _ => !unfinished.is_empty(),
                },
                entrants: heat.lines.clone(),
            })
        });
        let tree = stage.and_then(|stage| Some((stage, rules.tree(&stage.draw)?)));
        let first_heat = stage.and_then(|stage| stage.heats.first());
        Self {
            name: record.plan.title(index),
            kind: rules.kind,
            races: first_heat.map_or(rules.races_for(0), |heat| heat.races.len()),
            round: (rules.kind == StageKind::Ladder).then(|| record.rounds_drawn()),
            advance: rules.advance,
            state,
            draw_stood: stage.and_then(|stage| DrawStood::of(bracket, stage)),
            heats: heats.collect(),
            format: rules.format(),
            mode: record.plan.spec(index).mode,
            course: rules.course,
            starts: rules.starts,
            hold: rules.hold,
            drop: rules.drop,
            rounds: tree.map(|(stage, tree)| RoundView::all(stage, tree)).unwrap_or_default(),
            third_place: tree
                .and_then(|(stage, tree)| Some(MatchView::of(stage, tree, tree.third_place()?))),
        }
    }
}

impl DrawStood {
    fn of(bracket: &Bracket, stage: &StageState) -> Option<Self> {
        let redrawn = BTreeSet::from_iter(stage.redrawn()?.iter().copied());
        let drawn = BTreeSet::from_iter(stage.ranking().map(|line| line.seat));
        let name = |&seat: &SeatId| bracket.field.seats[seat].name.clone();
        Some(Self {
            kept: drawn.difference(&redrawn).map(name).collect(),
            left_out: redrawn.difference(&drawn).map(name).collect(),
        })
    }
}
