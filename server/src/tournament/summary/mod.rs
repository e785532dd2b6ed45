//! A tournament as it is published: in an export, on the scoreboard and by `admin`. The field names
//! are those of the JSON. Nothing that is serialised is secret.

mod bracket;
mod league;
mod race;
mod stage;

use std::sync::Arc;

use serde::Serialize;

use super::{Action, Bracket, Folder, OverallPlace, Record, SeatId, SeatStatus};

pub(crate) use bracket::{MatchView, RoundView};
pub(crate) use league::{BotView, LeagueView};
pub(crate) use race::{ShownRace, ShownResult, as_recorded, title};
pub(crate) use stage::{DrawStood, HeatView, StagePhase, StageView};

#[derive(Serialize)]
pub(crate) struct Summary {
    pub(crate) name: String,
    pub(crate) rehearsal: bool,
    pub(crate) finished: bool,
    pub(crate) standings: Vec<OverallPlace>,
    pub(crate) stages: Vec<StageView>,
    /// The races that have results, in the order of their numbers.
    pub(crate) races: Vec<Arc<ShownRace>>,
    pub(crate) rulings: Vec<RulingView>,
    /// Whether any stage is fought in an arena.
    #[serde(skip)]
    pub(crate) has_matches: bool,
    /// The league, if the first stage is a ladder.
    #[serde(skip)]
    pub(crate) league: Option<LeagueView>,
}

#[derive(Debug, Serialize)]
pub(crate) struct RulingView {
    pub(crate) number: u32,
    pub(crate) at: String,
    #[serde(flatten)]
    pub(crate) action: Action,
    pub(crate) text: String,
    pub(crate) reason: String,
    pub(crate) made_by: Option<String>,
    pub(crate) undone: bool,
}

impl Summary {
    /// The summary gives each replay's path in `folder`, or without one, its address on the scoreboard.
    pub(crate) fn of(record: &Record, bracket: &Bracket, folder: Option<&Folder>) -> Self {
        Self::with_races(record, bracket, ShownRace::after(0, record, bracket, folder).collect())
    }

    /// The summary, for a caller that has worked out its `races` already.
    pub(crate) fn with_races(
        record: &Record,
        bracket: &Bracket,
        races: Vec<Arc<ShownRace>>,
    ) -> Self {
        let stages = (0..record.plan.stages.len()).map(|it| StageView::of(record, bracket, it));
        let stages = Vec::from_iter(stages);
        Self {
            name: record.plan.name.clone(),
            rehearsal: record.rehearsal,
            finished: bracket.is_finished(record),
            standings: bracket.standings(&record.plan),
            has_matches: stages.iter().any(|stage| stage.mode.is_match()),
            stages,
            races,
            rulings: rulings(record),
            league: bracket.ladder.as_ref().map(|ladder| LeagueView::of(record, bracket, ladder)),
        }
    }

    /// Nobody stands on the podium without a result, and nobody moves up to take their place.
    pub(crate) fn is_on_podium(&self, place: &OverallPlace) -> bool {
        self.finished && place.place <= 3 && place.has_result
    }

    /// The first stage that `place`'s holder wouldn't have reached, had a ruling come before it began.
    pub(crate) fn stage_kept_in(&self, place: &OverallPlace) -> Option<&StageView> {
        let keeps = |stood: &DrawStood| stood.kept.contains(&place.name);
        let stage = self.stages.iter().find(|stage| stage.draw_stood.as_ref().is_some_and(keeps));
        stage.filter(|_| place.status == SeatStatus::Entered)
    }

    /// What the entrant who was once called `name` is called now. Only a league's bot can be renamed.
    pub(crate) fn present_name<'a>(&'a self, name: &'a str) -> &'a str {
        let mut bots = self.league.iter().flat_map(|league| &league.bots);
        bots.find(|bot| bot.former_names.iter().any(|it| it == name)).map_or(name, |bot| &bot.name)
    }

    /// The league's bot that has this number.
    pub(crate) fn bot(&self, number: usize) -> Option<&BotView> {
        self.league.as_ref()?.bots.iter().find(|bot| bot.number() == number)
    }

    /// The league's bot that has `seat`.
    pub(crate) fn bot_in(&self, seat: Option<SeatId>) -> Option<&BotView> {
        self.league.as_ref()?.bots.get(seat?)
    }

    /// The stage that `race` was flown in.
    pub(crate) fn stage_of(&self, race: &ShownRace) -> Option<&StageView> {
        self.stages.get(race.stage - 1)
    }

    pub(crate) fn race(&self, number: u32) -> Option<&ShownRace> {
        Some(&self.races[self.races.binary_search_by_key(&number, |race| race.race).ok()?])
    }
}

pub(crate) fn rulings(record: &Record) -> Vec<RulingView> {
    let undone = record.undone();
    let views = (1..).zip(&record.rulings).map(|(number, ruling)| RulingView {
        number,
        at: ruling.at.clone(),
        action: ruling.action.clone(),
        text: ruling.action.to_string(),
        reason: ruling.reason.clone(),
        made_by: ruling.made_by.clone(),
        undone: undone.contains(&number),
    });
    views.collect()
}
