//! A `bracket` stage: who is in each match of its [`Tree`], and who has won it.
//!
//! A match's winner follows its races, rulings and all, until a match that it leads to has been started.
//! From then on whoever went on stands, unless the later races are made void.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::scoring::Scorer;
use super::{HeatLine, HeatState, SeatId, StageRaces, StageState};
use crate::tournament::{Source, Tree};

/// What a match has besides its heat's lines, in which the points are races won.
#[derive(Clone, Debug)]
pub(crate) struct MatchState {
    /// The top side and the bottom. One is missing if it isn't known yet, or if the other has a bye.
    pub(crate) sides: [Option<SeatId>; 2],
    pub(crate) winner: Option<SeatId>,
    pub(crate) phase: MatchPhase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MatchPhase {
    /// A match that leads to this one isn't over.
    Waiting,
    /// Both sides are known, and no race has results.
    Ready,
    UnderWay,
    Won,
    /// The loser left the tournament before the match was decided.
    Walkover,
    /// The match has nobody to race against.
    Bye,
}

impl MatchPhase {
    pub(crate) fn is_over(self) -> bool {
        matches!(self, Self::Won | Self::Walkover | Self::Bye)
    }
}

impl MatchState {
    fn loser(&self) -> Option<SeatId> {
        self.winner.and_then(|winner| self.sides.into_iter().flatten().find(|&it| it != winner))
    }
}

/// What the races that have been started settle about the matches before them.
struct Settled {
    /// The matches that lead to one that has been started.
    closed: HashSet<usize>,
    /// The latest match that each seat has been called to.
    last_called: HashMap<SeatId, usize>,
}

impl Settled {
    fn by(races: &StageRaces<'_>, tree: Tree, scorer: &Scorer<'_>) -> Self {
        let (mut closed, mut last_called) = (HashSet::new(), HashMap::new());
        for (_, race) in races {
            let heat = race.attempt.fixture.heat;
            for seat in scorer.field.called_to(&race.attempt) {
                let last = last_called.entry(seat).or_default();
                *last = heat.max(*last);
            }
            let mut sources = Vec::from(tree.sources(heat));
            while let Some(source) = sources.pop() {
                if let Source::WinnerOf(earlier) | Source::LoserOf(earlier) = source
                    && closed.insert(earlier)
                {
                    sources.extend(tree.sources(earlier));
                }
            }
        }
        Self { closed, last_called }
    }

    /// Which of the two `seats` of match `heat` went on from it, if a later race shows that.
    fn went_on(&self, tree: Tree, heat: usize, seats: [SeatId; 2]) -> Option<usize> {
        seats.iter().enumerate().find_map(|(row, seat)| {
            let later = *self.last_called.get(seat).filter(|&&last| last > heat)?;
            Some(if tree.sources(later).contains(&Source::LoserOf(heat)) { 1 - row } else { row })
        })
    }
}

/// Fills and scores the matches of `stage`, whose heats have their races and no lines yet.
pub(super) fn score(
    stage: &mut StageState,
    tree: Tree,
    races: &StageRaces<'_>,
    scorer: &Scorer<'_>,
) {
    let (field, settled) = (scorer.field, Settled::by(races, tree, scorer));
    let mut seedings = HashMap::new();
    let seeds =
        Vec::from_iter(stage.draw.heats.iter().flatten().zip(1..).map(|(name, seeding)| {
            field.seat_of(name).filter(|&seat| *seedings.entry(seat).or_insert(seeding) == seeding)
        }));
    for (index, heat) in stage.heats.iter_mut().enumerate() {
        let sources = tree.sources(index);
        let sides = sources.map(|source| match source {
            Source::Seed(seed) => seeds.get(seed).copied().flatten(),
            Source::WinnerOf(earlier) => stage.matches[earlier].winner,
            Source::LoserOf(earlier) => stage.matches[earlier].loser(),
        });
        let is_known = sources.into_iter().all(|source| match source {
            Source::Seed(_) => true,
            Source::WinnerOf(it) | Source::LoserOf(it) => stage.matches[it].phase.is_over(),
        });
        heat.lines.extend(sides.into_iter().flatten().map(|seat| HeatLine::new(seat, field)));
        heat.lines.iter_mut().for_each(|line| line.total.seeding = seedings[&line.seat]);
        scorer.score_heat(heat);
        let phase = match heat.lines.len() {
            _ if !is_known => MatchPhase::Waiting,
            2 => decide(heat, index, tree, &settled, scorer),
            _ => MatchPhase::Bye,
        };
        if !matches!(phase, MatchPhase::Ready | MatchPhase::UnderWay) {
            heat.certain = 0;
        }
        let winner = heat.lines.first().filter(|_| phase.is_over()).map(|line| line.seat);
        stage.matches.push(MatchState { sides, winner, phase });
    }
    rank(stage, tree, scorer);
}

/// How a match of two stands. If it is over, its winner's line is put first.
fn decide(
    heat: &mut HeatState,
    index: usize,
    tree: Tree,
    settled: &Settled,
    scorer: &Scorer<'_>,
) -> MatchPhase {
    let unflown = heat.races.iter().filter(|race| race.is_none()).count();
    let [leader, other] = [&heat.lines[0], &heat.lines[1]];
    let lead = leader.total.points.abs_diff(other.total.points) as usize;
    let is_decided = unflown == 0 || lead > unflown;
    let seats = [leader.seat, other.seat];
    let [leader_stays, other_stays] = seats.map(|seat| scorer.field.is_active(seat));
    if !is_decided && leader_stays && other_stays && !settled.closed.contains(&index) {
        heat.certain = (unflown - lead) / 2 + 1;
        heat.lines[0].tie_break = None;
        return if unflown < heat.races.len() { MatchPhase::UnderWay } else { MatchPhase::Ready };
    }

    let is_upset = match settled.went_on(tree, index, seats) {
        Some(row) => row == 1,
        None => !is_decided && !leader_stays && other_stays,
    };
    if is_upset {
        heat.lines.swap(0, 1);
    }
    let is_walkover = !is_decided && !scorer.field.is_active(heat.lines[1].seat);
    heat.lines[0].stood = !is_walkover && (is_upset || !is_decided);
    if is_upset || !is_decided {
        heat.lines.iter_mut().for_each(|line| line.tie_break = None);
    }
    heat.lines[1].out_after = Some(heat.races.len() - unflown);
    if is_walkover { MatchPhase::Walkover } else { MatchPhase::Won }
}

/// Orders everyone by their latest match: the later round first, then its winners and those who have
/// yet to lose, then those who have flown, and then by seed.
fn rank(stage: &mut StageState, tree: Tree, scorer: &Scorer<'_>) {
    let (mut latest, mut has_flown, mut has_missed) =
        (BTreeMap::new(), HashSet::new(), HashSet::new());
    for (index, heat) in stage.heats.iter_mut().enumerate() {
        let has_races = heat.races.iter().any(Option::is_some);
        for (row, line) in heat.lines.iter_mut().enumerate() {
            latest.insert(line.seat, (index, row));
            if line.total.has_result() {
                has_flown.insert(line.seat);
            } else if has_races || !scorer.field.is_active(line.seat) {
                has_missed.insert(line.seat);
            }
            line.is_placed = has_flown.contains(&line.seat) || !has_missed.contains(&line.seat);
        }
    }
    stage.order = latest.into_values().collect();
    stage.order.sort_by_key(|&(heat, row)| {
        let line = &stage.heats[heat].lines[row];
        let is_undecided = stage.matches[heat].winner.is_none();
        let round = Reverse(tree.first_in_round(heat));
        (round, line.out_after.is_some(), is_undecided, !line.is_placed, line.total.seeding)
    });
}
