//! Everything that a tournament decides, with no disk, clock, thread or terminal of its own. It only logs.
//! `docs/tournaments.md` and `docs/leagues.md` are the organiser's pages.
//!
//! The `record` holds only facts: who entered, what was drawn, what was flown and what was ruled.
//! The `bracket` and the `summary` follow from the record alone, so a running server, an export and
//! a restarted server always agree. The `director` decides what to fly next, and tells nobody of
//! anything until it is stored. `runtime::tournament` is its shell.

mod admin;
mod amendment;
mod bot_setup;
mod bracket;
mod director;
pub(crate) mod export;
mod field;
mod folder;
mod forecast;
mod intake;
mod live_status;
mod log_keys;
mod mail_merge;
mod plan;
mod record;
mod ruling;
mod sign_up;
mod start_time;
mod summary;
mod tree;

pub(crate) use admin::{AuthorRequest, Terms, TournamentRequest};
pub(crate) use amendment::{Amendment, Difference};
pub(crate) use bot_setup::BotSetup;
pub(crate) use bracket::{
    Bracket, Growth, HeatLine, Ladder, MatchPhase, OverallPlace, Rating, RatingStep, Rung,
    StageState,
};
pub(crate) use director::{
    Director, DirectorOutput, DirectorSetup, JobId, LONGEST_SLEEP, OfflineJob, Transaction,
};
pub(crate) use field::{EntrantField, SeatId, SeatStatus};
pub(crate) use folder::Folder;
pub(crate) use forecast::{Forecast, Shift};
pub(crate) use intake::{BotFolder, BrokenFolder, FolderBot, FolderFault, Intake};
pub(crate) use live_status::{
    EntrantStatus, LiveCourse, LiveStatus, Outlook, RaceNotice, StageWait, TournamentState, Wait,
    running_order,
};
pub(crate) use log_keys::LogKeys;
pub(crate) use plan::{
    Contestant, Plan, StageKind, StagePlan, Submission, TEAM_POINTS, fault_in_name,
};
pub(crate) use record::{
    Draw, Fixture, RaceRecord, RaceStart, Record, RecordChange, Scoring, StoredResults,
};
pub(crate) use ruling::{Action, Ruling};
pub(crate) use sign_up::{Admission, Applicant, NoPlace, Place, SignUpState};
pub(crate) use start_time::StartTime;
pub(crate) use summary::{
    BotView, DrawStood, HeatView, LeagueView, MatchView, RoundView, RulingView, ShownRace,
    ShownResult, StagePhase, StageView, Summary,
};
pub(crate) use tree::{Source, Tree};
