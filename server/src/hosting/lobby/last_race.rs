//! What counts of a lobby's race, and what is kept of it to be shown.

use std::collections::BTreeMap;

use latehome_net::wire::{Lesson, Recap, RecapLine};
use latehome_shared::contest::{CountedResult, FlownRace, Points, Sanction, teams};
use latehome_shared::fleet;
use latehome_shared::flight::ShipId;
use latehome_shared::outcome::Outcome;

use crate::hosting::replay_offer::ReplayOffer;

/// The race that the show is about.
#[derive(Debug)]
pub(super) struct LastRace {
    pub(super) recap: Recap,
    pub(super) replay: ReplayOffer,
}

impl LastRace {
    /// Scores `race`, and gives the results that count for the cup. Those are people's, unless the race
    /// was a `lesson`. Beating a filler is worth a point, but the filler scores none.
    pub(super) fn count(race: &FlownRace, lesson: Option<Lesson>) -> (Self, Vec<CountedResult>) {
        let FlownRace { replay, assisted, .. } = race;
        let (results, points) = (&replay.results, Points::Field(replay.results.len()));
        let ships =
            BTreeMap::from_iter(replay.entrants.iter().map(|it| &it.name).zip(ShipId::all()));
        let ship = |row: usize| ships[&results[row].name];
        let is_filler = |row: usize| replay.entrants[ship(row).index()].filler;
        let scores = |result: &CountedResult| lesson.is_none() && !is_filler(result.row);
        let side_of = |row: usize| fleet::side_of(replay.mode, ship(row));

        let mut counted = points.count(results, |_| Some(Sanction::default()));
        let mut team_scores = teams::judge(&mut counted, points, side_of);
        for line in results {
            if let Outcome::Fought { score, team: Some(team), left: None, .. } = line.outcome {
                team_scores.get_or_insert_default()[team.index()] = score;
            }
        }
        let liveries = Vec::from_iter(replay.liveries());
        let lines =
            counted.iter().map(|result @ &CountedResult { row, outcome, points, .. }| RecapLine {
                standing: results[row].clone(),
                livery: liveries[ship(row).index()],
                filler: is_filler(row),
                assisted: assisted.contains(&results[row].name),
                team: outcome.team().or(side_of(row)),
                points: if scores(result) { points } else { 0 },
            });
        let (course, mode, lines) = (replay.map.name.clone(), replay.mode, lines.collect());
        counted.retain(scores);
        let recap = Recap { course, mode, lesson, lines, team_scores };
        (Self { recap, replay: ReplayOffer::of(replay) }, counted)
    }
}
