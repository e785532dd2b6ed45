//! What is going on in a running tournament at this moment. The field names are those of the JSON.

use std::sync::Arc;

use latehome_formats::is_default;
use latehome_shared::map::Course;
use latehome_shared::ranking::with_places;
use serde::{Deserialize, Serialize};

use super::{SeatStatus, SignUpState, StartTime};
use crate::hosting::{PilotProgress, RaceProgress};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct LiveStatus {
    pub(crate) state: TournamentState,
    /// The state, in a sentence.
    pub(crate) headline: String,
    pub(crate) announcement: Option<String>,
    /// How many of the `people` are connected.
    pub(crate) checked_in: usize,
    /// How many people are entered, not counting those who are withdrawn or disqualified.
    pub(crate) people: usize,
    /// How sign-up stands, if the tournament has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sign_up: Option<SignUpState>,
    pub(crate) flying: Vec<RaceNotice>,
    pub(crate) next: Vec<RaceNotice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) waiting: Option<StageWait>,
    /// The holder of each seat.
    #[serde(skip)]
    pub(crate) entrants: Vec<EntrantStatus>,
    /// What the live races are flown on. Those that fly at once share a course.
    #[serde(skip)]
    pub(crate) course: Option<LiveCourse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TournamentState {
    Running,
    Held,
    Paused,
    /// The disk can't be written, or this machine can't start a race's bots.
    Stuck,
    Finished,
    /// The tournament has races left, and no server is running it.
    Stopped,
}

/// A stage that may not begin yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct StageWait {
    /// Which stage, counting from 1.
    pub(crate) stage: usize,
    /// The time that it waits for. Without one, it waits for the organiser.
    pub(crate) until: Option<StartTime>,
}

/// A race that has no results yet.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct RaceNotice {
    /// The race's number, once it has begun, if it is live.
    pub(crate) race: Option<u32>,
    pub(crate) title: String,
    pub(crate) pilots: Vec<String>,
    /// The people called to it who aren't connected.
    pub(crate) away: Vec<String>,
    /// If it is under way, its pilots with the leader first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) order: Option<Vec<String>>,
    /// In a knockout, how many of its pilots go out after it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) going_out: usize,
    /// The pilots who would go out if it ended now. A pilot who is level with a safe one isn't listed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) in_danger: Vec<String>,
    #[serde(skip)]
    pub(crate) progress: Option<RaceProgress>,
}

/// A course that is compared by its address, since its terrain may be large.
#[derive(Clone, Debug)]
pub(crate) struct LiveCourse(pub(crate) Arc<Course>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EntrantStatus {
    pub(crate) name: String,
    pub(crate) status: SeatStatus,
    /// Whether they are connected. Bots, and people in a rehearsal, needn't be.
    pub(crate) is_checked_in: Option<bool>,
    /// What their heat of the current stage is called, if they are in one.
    pub(crate) heat: Option<String>,
    pub(crate) outlook: Outlook,
}

/// What lies ahead of an entrant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outlook {
    /// They are in a race, which has a number if it is live.
    Flying(Option<u32>),
    Waiting(Wait),
    /// They are in a bracket's match, whose other side isn't known yet.
    AwaitingRival,
    /// They fly in each round of a ladder.
    OnLadder,
    /// Their races in this stage are over, and as things stand they go on.
    Through,
    /// Their races in this stage are over, and as things stand they don't go on.
    Done {
        flown: usize,
        missed: usize,
    },
    /// They fly no more.
    Out,
}

/// How long it is until a heat's next race.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wait {
    /// The title of the heat's next race.
    pub(crate) title: String,
    /// How many races come first, with any that is being flown.
    pub(crate) races: usize,
    /// About how long those take, if nothing holds them up.
    pub(crate) minutes: u64,
}

impl PartialEq for LiveCourse {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl LiveStatus {
    /// The live race with this number, if it is being flown.
    pub(crate) fn live_race(&self, number: u32) -> Option<&RaceNotice> {
        self.flying.iter().find(|race| race.race == Some(number))
    }
}

/// The pilots of a race in flight, leader first. Each has their place, and the index of their ship.
pub(crate) fn running_order(race: &RaceProgress) -> Vec<(u32, (usize, &PilotProgress))> {
    let mut pilots = Vec::from_iter(race.pilots.iter().enumerate());
    pilots.sort_by_key(|(_, pilot)| pilot.outcome.listing());
    with_places(pilots, |(_, pilot)| pilot.outcome.rank())
}
