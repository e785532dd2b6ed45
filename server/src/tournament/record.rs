//! The facts of a tournament. Races and rulings are only ever added.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use latehome_formats::report::{Faults, Thinking};
use latehome_net::join_code::JoinCode;
use latehome_net::secret;
use latehome_shared::contest::{Conduct, FlownRace};
use latehome_shared::map::SEED_LIMIT;
use latehome_shared::names;
use latehome_shared::outcome::Standing;
use latehome_shared::time::TICKS_PER_SECOND;

use super::{Action, Contestant, Plan, Ruling};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) plan: Plan,
    pub(crate) scoring: Scoring,
    pub(crate) rehearsal: bool,
    /// What the codes follow from, and the courses too if the plan has no seed.
    pub(crate) secret: [u8; 32],
    /// Everyone who has ever been entered.
    pub(crate) entrants: Vec<Contestant>,
    /// Every draw under which a race has been started.
    pub(crate) draws: Vec<Draw>,
    /// For each stage that has begun, the index of its draw. This holds the draw in place while the
    /// stage has no results yet.
    pub(crate) begun: BTreeMap<usize, usize>,
    /// Races and rulings are numbered from 1, in this order.
    pub(crate) races: Vec<RaceRecord>,
    pub(crate) rulings: Vec<Ruling>,
}

/// The rules that turn results into standings. An event keeps those that it began under, so a
/// change to scoring is a new version here, and never rewrites a stored event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scoring {
    /// First place's points follow the heats as they were drawn.
    V1,
    /// Late entries count towards first place's points, and join heats in the order that they came.
    V2,
    /// A match that an entrant missed counts against them in a tie, as one that they left does.
    V3,
}

/// One step in the growth of a record. The database and [`Record::apply`] each carry it out.
#[derive(Clone, Debug)]
pub(crate) enum RecordChange {
    /// Replaces the plan.
    Plan(Box<Plan>),
    /// Adds an entrant, or replaces one.
    Entrant { index: usize, entrant: Box<Contestant> },
    /// Adds a draw.
    Draw { index: usize, draw: Draw },
    /// Holds a stage to a draw, or with `None` lets it follow rulings again.
    Begun { stage: usize, draw: Option<usize> },
    /// Adds a race that has begun.
    Race { number: u32, draw: usize, attempt: RaceStart },
    /// The results' `at` is set when they are stored.
    Results { race: u32, results: StoredResults },
    /// Adds a ruling.
    Ruling { action: Action, reason: String, made_by: Option<String> },
}

/// Who was put in which heat of a stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Draw {
    pub(crate) stage: usize,
    /// A ladder has a draw for each round, and any other stage has one for them all.
    pub(crate) round: Option<usize>,
    pub(crate) heats: Vec<Vec<String>>,
}

/// A race that the plan calls for. All count from 0, and earlier rounds sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Fixture {
    pub(crate) stage: usize,
    pub(crate) round: usize,
    pub(crate) heat: usize,
}

/// An attempt at a fixture, as it stood at the start.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RaceStart {
    pub(crate) fixture: Fixture,
    /// The seed of the race's course, unless its stage names a map.
    pub(crate) seed: Option<u64>,
    /// Whether people flew it, rather than only the server.
    pub(crate) live: bool,
    pub(crate) pilots: Vec<String>,
    pub(crate) no_shows: Vec<String>,
}

/// A live race is recorded before anyone sees its course. If it is interrupted it never gets results.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RaceRecord {
    pub(crate) attempt: RaceStart,
    /// An index into the record's draws.
    pub(crate) draw: usize,
    pub(crate) results: Option<StoredResults>,
}

/// What the database keeps of a [`FlownRace`]. Its replay, logs and notes are files.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StoredResults {
    /// When the results were stored, in UTC.
    pub(crate) at: String,
    /// The name of the race's course.
    pub(crate) map: String,
    /// Whether the race was made void before it had results.
    pub(crate) stopped: bool,
    /// Whether the race was a match that went past full time.
    pub(crate) overtime: bool,
    /// The standings are empty if the race was stopped or nobody came, and then there is no replay.
    pub(crate) standings: Vec<Standing>,
    /// How each person's connection fared, by name.
    pub(crate) conduct: BTreeMap<String, Conduct>,
    pub(crate) faults: Faults,
    pub(crate) thinking: Thinking,
    /// The names of those who had steering help.
    pub(crate) assisted: BTreeSet<String>,
}

impl From<&FlownRace> for StoredResults {
    fn from(FlownRace { replay, faults, thinking, assisted, conduct, .. }: &FlownRace) -> Self {
        let is_past = |seconds| replay.end.0 > u32::from(seconds) * TICKS_PER_SECOND;
        Self {
            map: replay.map.name.clone(),
            overtime: replay.mode.is_match() && replay.mode.seconds().is_some_and(is_past),
            standings: replay.results.clone(),
            conduct: conduct.clone(),
            faults: faults.clone(),
            thinking: thinking.clone(),
            assisted: assisted.clone(),
            ..Self::default()
        }
    }
}

impl Record {
    /// A tournament in which nothing has happened yet. `secret` must be unguessable.
    pub(crate) fn new(
        plan: Plan,
        entrants: Vec<Contestant>,
        rehearsal: bool,
        secret: [u8; 32],
    ) -> Self {
        let (draws, begun, races, rulings) = Default::default();
        let scoring = Scoring::V3;
        Self { plan, scoring, rehearsal, secret, entrants, draws, begun, races, rulings }
    }

    /// Takes in `changes`, which were stored at the time `at`.
    pub(crate) fn apply(&mut self, changes: Vec<RecordChange>, at: &str) {
        for change in changes {
            match change {
                RecordChange::Plan(plan) => self.plan = *plan,
                RecordChange::Entrant { index, entrant } => match self.entrants.get_mut(index) {
                    Some(old) => *old = *entrant,
                    None => self.entrants.push(*entrant),
                },
                RecordChange::Draw { draw, .. } => self.draws.push(draw),
                RecordChange::Begun { stage, draw: Some(draw) } => {
                    _ = self.begun.insert(stage, draw)
                }
                RecordChange::Begun { stage, draw: None } => _ = self.begun.remove(&stage),
                RecordChange::Race { draw, attempt, .. } => {
                    self.races.push(RaceRecord { attempt, draw, results: None });
                }
                RecordChange::Results { race, results } => {
                    let results = StoredResults { at: at.to_owned(), ..results };
                    self.races[race as usize - 1].results = Some(results);
                }
                RecordChange::Ruling { action, reason, made_by } => {
                    self.rulings.push(Ruling { at: at.to_owned(), reason, made_by, action });
                }
            }
        }
    }

    /// The index that `draw` has or will have, and the changes that hold its stage to it.
    pub(crate) fn changes_to_begin(&self, draw: &Draw) -> (usize, Vec<RecordChange>) {
        let known = self.draws.iter().position(|each| each == draw);
        let (index, mut changes) = (known.unwrap_or(self.draws.len()), Vec::new());
        if known.is_none() {
            changes.push(RecordChange::Draw { index, draw: draw.clone() });
        }
        if self.begun.get(&draw.stage) != Some(&index) {
            changes.push(RecordChange::Begun { stage: draw.stage, draw: Some(index) });
        }
        (index, changes)
    }

    /// The changes that would make `entrants` its own. They begin with its own, in order.
    pub(crate) fn changes_to_entrants(&self, entrants: Vec<Contestant>) -> Vec<RecordChange> {
        let entrants = entrants.into_iter().enumerate();
        let edited = entrants.filter(|(index, new)| self.entrants.get(*index) != Some(new));
        edited
            .map(|(index, entrant)| RecordChange::Entrant { index, entrant: entrant.into() })
            .collect()
    }

    /// The version of each bot that is entered by its folder.
    pub(crate) fn versions(&self) -> BTreeSet<String> {
        let submissions = self.entrants.iter().flat_map(|entrant| &entrant.submission);
        submissions.map(|it| it.version.clone()).collect()
    }

    pub(crate) fn next_race(&self) -> u32 {
        self.races.len() as u32 + 1
    }

    /// How many rounds of a ladder have been drawn.
    pub(crate) fn rounds_drawn(&self) -> usize {
        self.draws.iter().rev().find_map(|draw| draw.round).map_or(0, |last| last + 1)
    }

    pub(crate) fn has_people(&self) -> bool {
        !self.rehearsal
            && (self.plan.places_for_people() > 0
                || self.entrants.iter().any(Contestant::is_person))
    }

    /// Whether sign-up is still on. It is until the first race begins, or a league's last round does.
    pub(crate) fn takes_sign_ups(&self) -> bool {
        let is_early = match self.plan.ladder() {
            Some(ladder) => self.rounds_drawn() < ladder.races,
            None => self.draws.is_empty(),
        };
        self.plan.sign_up.is_some() && !self.rehearsal && is_early
    }

    pub(crate) fn race(&self, number: u32) -> Option<&RaceRecord> {
        self.races.get(number.checked_sub(1)? as usize)
    }

    /// Race `number`, or what to tell an organiser who asks for it.
    pub(crate) fn race_asked_for(&self, number: u32) -> Result<&RaceRecord, String> {
        self.race(number).ok_or_else(|| match self.races.len() {
            0 => format!("there is no race {number}: none has begun"),
            last => format!("there is no race {number}: the latest is race {last}"),
        })
    }

    /// The numbers of the rulings that have been undone.
    pub(crate) fn undone(&self) -> HashSet<u32> {
        let target = |ruling: &Ruling| {
            if let Action::Undo { ruling } = ruling.action { Some(ruling) } else { None }
        };
        self.rulings.iter().filter_map(target).collect()
    }

    /// The rulings that stand, in order.
    pub(crate) fn in_force(&self) -> impl Iterator<Item = &Action> {
        let undone = self.undone();
        let rulings = (1..).zip(&self.rulings);
        rulings.filter(move |(number, _)| !undone.contains(number)).map(|(_, it)| &it.action)
    }

    pub(crate) fn void(&self) -> HashSet<u32> {
        let voided = self.in_force().filter(|action| matches!(action, Action::Void { .. }));
        voided.filter_map(Action::race).collect()
    }

    pub(crate) fn announcement(&self) -> Option<&str> {
        let words = self.in_force().filter_map(|action| {
            if let Action::Announce { words } = action { Some(words) } else { None }
        });
        words.last().map(String::as_str).filter(|words| !words.is_empty())
    }

    /// The index of the entrant whose name is `name`, in any letter case.
    pub(crate) fn entrant_named(&self, name: &str) -> Option<usize> {
        let folded = names::folded(name);
        self.entrants.iter().position(|entrant| names::folded(&entrant.name) == folded)
    }

    /// The code of entrant number `index`. Each reissue gives a new one.
    pub(crate) fn code(&self, index: usize) -> JoinCode {
        let reissue = Action::Reissue { name: self.entrants[index].name.clone() };
        let reissues = self.rulings.iter().filter(|ruling| ruling.action == reissue).count();
        let purpose = format!("code {index} {reissues}");
        JoinCode::new(index as u32 + 1, secret::derive(&self.secret, purpose.as_bytes()))
    }

    /// An entrant's random number, which seeds the first stage and settles a tie that nothing else
    /// does. Lower is better.
    pub(crate) fn lot(&self, name: &str) -> u64 {
        self.chance(&format!("lot {name}"))
    }

    /// An entrant's random number for one round of one stage.
    pub(crate) fn lot_in(&self, stage: usize, round: usize, name: &str) -> u64 {
        self.chance(&format!("round {stage} {round} {name}"))
    }

    /// The seeds for the heats that fly `round` together in `wave`: the first, and then a fresh one for
    /// each rerun. A rehearsal has its own, so that it gives nothing away.
    pub(crate) fn seeds(
        &self,
        stage: usize,
        wave: usize,
        round: usize,
    ) -> impl Iterator<Item = u64> {
        let occasion = if self.rehearsal { "rehearsal" } else { "course" };
        (0u64..).map(move |take| {
            self.chance(&format!("{occasion} {stage} {wave} {round} {take}")) % SEED_LIMIT
        })
    }

    fn chance(&self, purpose: &str) -> u64 {
        let seed = self.plan.seed.map(u64::to_le_bytes);
        let source = seed.as_ref().map_or(&self.secret[..], |seed| seed);
        u64::from_le_bytes(secret::derive(source, purpose.as_bytes()))
    }
}
