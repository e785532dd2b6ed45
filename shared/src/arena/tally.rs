//! Who is on which side, what they have scored, and when time is up.

use bincode::{Decode, Encode};

use crate::fleet::Fleet;
use crate::flight::{Blow, Hazard, ShipId};
use crate::map::Team;
use crate::mode::{Mode, RankRule};
use crate::outcome::Outcome;
use crate::random::Digest;
use crate::time::{TICKS_PER_SECOND, Tick};

/// If nobody takes the lead in this many ticks of overtime, the match is a draw.
const OVERTIME: u32 = 60 * TICKS_PER_SECOND;

/// Something that everyone in a match should hear of. A flag is named by the team that defends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Event {
    /// A ship was wrecked.
    Death {
        /// The ship that was wrecked.
        victim: ShipId,
        /// What wrecked it in the end.
        by: Hazard,
        /// The enemy's blow that did it or led to it, which makes it that enemy's kill.
        blow: Option<Blow>,
    },
    /// A ship has a flag in tow.
    Taken {
        /// The team whose flag it is.
        flag: Team,
        /// The ship.
        by: ShipId,
    },
    /// A flag has come loose.
    Dropped {
        /// The team whose flag it is.
        flag: Team,
        /// The ship that let go of it, was wrecked, or had its line cut.
        carrier: ShipId,
        /// The ship that cut the line.
        cut_by: Option<ShipId>,
    },
    /// A flag is back at its base.
    Returned {
        /// The team whose flag it is.
        flag: Team,
        /// The defender that touched it, unless it was lost or left lying.
        by: Option<ShipId>,
    },
    /// A flag has reached its enemy's base. They score, and it goes home.
    Captured {
        /// The team whose flag it is.
        flag: Team,
        /// The last ship to tow it.
        by: ShipId,
    },
    /// A pilot has been moved, to even the teams.
    ChangedTeam {
        /// The pilot's ship.
        ship: ShipId,
        /// The pilot's new team.
        team: Team,
    },
    /// Time is up and the lead is shared, so whoever takes it next wins.
    Overtime,
}

/// One pilot's part in a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Fighter {
    /// The pilot's side, if there are teams.
    pub team: Option<Team>,
    /// Enemies wrecked.
    pub kills: u32,
    /// How often they were wrecked.
    pub deaths: u32,
}

/// The standing of a match. Only [`Event`]s change it, so whoever hears them all can keep a copy.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Tally {
    mode: Mode,
    fighters: Vec<Fighter>,
    team_scores: [u32; 2],
    is_overtime: bool,
}

impl Tally {
    /// Ships are dealt to the teams in turn, so those who are listed together are split evenly.
    pub(super) fn new(fleet: &Fleet) -> Self {
        let (mode, count) = (fleet.course().mode(), fleet.starts().len());
        let fighters = ShipId::all().take(count).map(|id| {
            let team = mode.has_teams().then(|| Team::of_slot(fleet.lineup().slot(id, count)));
            Fighter { team, ..Fighter::default() }
        });
        Self { mode, fighters: fighters.collect(), team_scores: [0; 2], is_overtime: false }
    }

    /// Counts `event`. One that names a ship that isn't in the match is ignored.
    pub fn take_in(&mut self, event: &Event) {
        match *event {
            Event::Death { victim, blow, .. } => {
                self.change(victim, |victim| victim.deaths += 1);
                let Some(Blow { by: killer, .. }) = blow else { return };
                self.change(killer, |killer| killer.kills += 1);
                if self.mode.rulebook().ranking == RankRule::Kills
                    && let Some(team) = self.team_of(victim)
                {
                    self.team_scores[team.other().index()] += 1;
                }
            }
            Event::Captured { flag, .. } => self.team_scores[flag.other().index()] += 1,
            Event::ChangedTeam { ship, team } => self.change(ship, |it| it.team = Some(team)),
            Event::Overtime => self.is_overtime = true,
            Event::Taken { .. } | Event::Dropped { .. } | Event::Returned { .. } => {}
        }
    }

    fn change(&mut self, id: ShipId, change: impl FnOnce(&mut Fighter)) {
        if let Some(fighter) = self.fighters.get_mut(id.index()) {
            change(fighter);
        }
    }

    /// Ship `id`'s part.
    pub fn fighter(&self, id: ShipId) -> Fighter {
        self.fighters.get(id.index()).copied().unwrap_or_default()
    }

    /// The side of ship `id`, if there are teams.
    pub fn team_of(&self, id: ShipId) -> Option<Team> {
        self.fighter(id).team
    }

    /// Whether two ships are in one team.
    pub fn are_allies(&self, a: ShipId, b: ShipId) -> bool {
        self.team_of(a).is_some() && self.team_of(a) == self.team_of(b)
    }

    pub(super) fn are_enemies(&self, a: ShipId, b: ShipId) -> bool {
        a != b && !self.are_allies(a, b)
    }

    pub(super) fn ships(&self) -> impl Iterator<Item = ShipId> {
        ShipId::all().take(self.fighters.len())
    }

    /// The ships of `team`, those that have left the match among them.
    pub fn members(&self, team: Team) -> impl Iterator<Item = ShipId> {
        let fighters = ShipId::all().zip(&self.fighters);
        fighters.filter(move |(_, fighter)| fighter.team == Some(team)).map(|(id, _)| id)
    }

    /// `team`'s kills in a deathmatch, or its captures.
    pub fn team_score(&self, team: Team) -> u32 {
        self.team_scores[team.index()]
    }

    /// What ship `id` is ranked by: its team's score, or without teams, its own kills.
    pub fn score(&self, id: ShipId) -> u32 {
        self.team_of(id).map_or(self.fighter(id).kills, |team| self.team_score(team))
    }

    /// How ship `id` stands by its score. The tally doesn't know who has left.
    pub fn outcome(&self, id: ShipId) -> Outcome {
        let Fighter { team, kills, deaths } = self.fighter(id);
        Outcome::Fought { score: self.score(id), kills, deaths, team, left: None }
    }

    /// Whether time ran out on a tie.
    pub fn is_overtime(&self) -> bool {
        self.is_overtime
    }

    /// The tick at which the clock runs out: at full time, and then at the end of overtime.
    pub fn deadline(&self) -> Tick {
        let full_time = Tick(u32::from(self.mode.seconds().unwrap_or(0)) * TICKS_PER_SECOND);
        if self.is_overtime { full_time + OVERTIME } else { full_time }
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let Self { fighters, team_scores: [sun, moon], is_overtime, mode: _ } = self;
        let fighters = fighters.iter().flat_map(|&Fighter { team, kills, deaths }| {
            [team.map_or(0, |team| 1 + team as u32), kills, deaths]
        });
        let words = fighters.chain([*sun, *moon, (*is_overtime).into()]);
        words.map(u64::from).fold(digest, Digest::word)
    }
}
