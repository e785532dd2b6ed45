//! The kinds of contest, and all that differs between them.
//!
//! A course and a replay each hold a mode, so this module lies below them and imports nothing. Other
//! code asks a mode's [`Rulebook`] what to do, and doesn't match on the mode itself.

use bincode::{Decode, Encode};

/// What kind of contest a course is flown for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub enum Mode {
    /// Everyone starts together, and the first home sets a cutoff for the rest.
    #[default]
    Race,
    /// Each pilot flies alone, as often as there is time for, and their best run counts. Its replay
    /// has those runs side by side: see [`crate::time_attack`].
    TimeAttack {
        /// How long the time attack lasts.
        seconds: u16,
    },
    /// A match in an [arena](crate::arena), which the most kills win.
    Deathmatch {
        /// How long the match lasts, without overtime.
        seconds: u16,
        /// Whether there are two teams. If not, everyone is alone.
        teams: bool,
    },
    /// A match between two teams, each of which tows the other's flag to its own base.
    Flag {
        /// How long the match lasts, without overtime.
        seconds: u16,
    },
    /// A race between two teams, in which every finisher's place counts for their side: see
    /// [`crate::contest::teams`].
    TeamRace,
}

/// What a mode is called, and how it is played.
#[derive(Clone, Copy, Debug)]
pub struct Rulebook {
    /// The mode's name on the command line, in files and in JSON.
    pub name: &'static str,
    /// The name that players see.
    pub title: &'static str,
    /// The line that tells players how to win.
    pub about: &'static str,
    /// Where ships start, and where they return after a wreck.
    pub spawning: SpawnRule,
    /// What ends the contest.
    pub ending: EndRule,
    /// What places go by.
    pub ranking: RankRule,
    /// Whether ships have contact and weapons.
    pub fighting: FightRule,
}

/// Where ships start, and where they return after a wreck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpawnRule {
    /// Ships start on the start line, and return a little way back along the course.
    StartLine,
    /// Ships start at an arena's spawns, and return to any that is safe.
    AnySpawn,
    /// Ships start at an arena's spawns, and return to one on their team's side.
    OwnSide,
}

/// What ends a contest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndRule {
    /// The first ship home sets a cutoff for the rest.
    Cutoff,
    /// Each pilot makes attempts alone until the time is up.
    Attempts,
    /// The clock runs out, and a tie goes to overtime.
    FullTime,
}

/// What places go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RankRule {
    /// The soonest home on Earth's clock wins.
    Arrival,
    /// The most kills win.
    Kills,
    /// The most captures of the enemy's flag win.
    Captures,
}

/// Whether ships have contact and weapons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FightRule {
    /// The map or the host may turn on either.
    Optional,
    /// Ships have neither, whatever the map says.
    Never,
    /// Ships have both, whatever the map says.
    Always,
}

impl Mode {
    /// A time attack of the usual length.
    pub const TIME_ATTACK: Self = Self::TimeAttack { seconds: 300 };
    /// A deathmatch of the usual length, without teams.
    pub const DEATHMATCH: Self = Self::Deathmatch { seconds: 180, teams: false };
    /// Capture the flag, of the usual length.
    pub const FLAG: Self = Self::Flag { seconds: 180 };
    /// One mode of each name.
    pub const ALL: [Self; 4] = [Self::Race, Self::TIME_ATTACK, Self::DEATHMATCH, Self::FLAG];

    /// What the mode is called, and how it is played.
    #[inline]
    pub const fn rulebook(self) -> Rulebook {
        match self {
            Self::Race => Rulebook {
                name: "race",
                title: "Race",
                about: "All start together, and the first home wins.",
                spawning: SpawnRule::StartLine,
                ending: EndRule::Cutoff,
                ranking: RankRule::Arrival,
                fighting: FightRule::Optional,
            },
            Self::TeamRace => Rulebook {
                title: "Team race",
                about: "Sun against Moon. Everyone who gets home scores for their side.",
                ..Self::Race.rulebook()
            },
            Self::TimeAttack { .. } => Rulebook {
                name: "time-attack",
                title: "Time attack",
                about: "Fly alone, again and again. Your best time counts.",
                spawning: SpawnRule::StartLine,
                ending: EndRule::Attempts,
                ranking: RankRule::Arrival,
                fighting: FightRule::Never,
            },
            Self::Deathmatch { teams, .. } => Rulebook {
                name: "deathmatch",
                title: if teams { "Team deathmatch" } else { "Deathmatch" },
                about: match teams {
                    true => "Sun against Moon. The most kills win.",
                    false => "Everyone is an enemy. The most kills win.",
                },
                spawning: SpawnRule::AnySpawn,
                ending: EndRule::FullTime,
                ranking: RankRule::Kills,
                fighting: FightRule::Always,
            },
            Self::Flag { .. } => Rulebook {
                name: "flag",
                title: "Capture the flag",
                about: "Tow the other team's flag to your base.",
                spawning: SpawnRule::OwnSide,
                ending: EndRule::FullTime,
                ranking: RankRule::Captures,
                fighting: FightRule::Always,
            },
        }
    }

    /// The mode's name on the command line, in files and in JSON.
    pub fn name(self) -> &'static str {
        self.rulebook().name
    }

    /// Whether the mode is fought in an arena, rather than flown to Earth.
    pub fn is_match(self) -> bool {
        self.rulebook().spawning != SpawnRule::StartLine
    }

    /// Whether each pilot makes attempts alone, rather than flying once with the others.
    pub fn has_attempts(self) -> bool {
        self.rulebook().ending == EndRule::Attempts
    }

    /// How long the pilots have for their attempts, if the mode has those.
    pub fn seconds_of_attempts(self) -> Option<u16> {
        self.seconds().filter(|_| self.has_attempts())
    }

    /// Whether each team has a flag to defend.
    pub fn has_flags(self) -> bool {
        self.rulebook().ranking == RankRule::Captures
    }

    /// Whether pilots are in two teams.
    pub fn has_teams(self) -> bool {
        matches!(self, Self::Deathmatch { teams: true, .. } | Self::Flag { .. } | Self::TeamRace)
    }

    /// The same mode with teams or without, if it can be played so.
    pub fn with_teams(mut self, wanted: bool) -> Option<Self> {
        match &mut self {
            Self::Race | Self::TeamRace => self = if wanted { Self::TeamRace } else { Self::Race },
            Self::Deathmatch { teams, .. } => *teams = wanted,
            Self::TimeAttack { .. } | Self::Flag { .. } => {}
        }
        (self.has_teams() == wanted).then_some(self)
    }

    /// How long the mode lasts, to be changed. A race has no set length.
    pub fn seconds_mut(&mut self) -> Option<&mut u16> {
        match self {
            Self::Race | Self::TeamRace => None,
            Self::TimeAttack { seconds }
            | Self::Deathmatch { seconds, .. }
            | Self::Flag { seconds } => Some(seconds),
        }
    }

    /// How long the mode lasts, if that is set.
    pub fn seconds(mut self) -> Option<u16> {
        self.seconds_mut().copied()
    }

    /// [`Mode::seconds`], in minutes.
    pub fn minutes(self) -> Option<f64> {
        self.seconds().map(|seconds| f64::from(seconds) / 60.0)
    }

    /// This mode, if it suits a map that is an arena or isn't. Otherwise an arena has a deathmatch
    /// and any other map a race, so that one playlist can have both kinds.
    #[must_use]
    pub fn suited(self, is_arena: bool) -> Self {
        match (self.is_match(), is_arena) {
            (true, false) => Self::Race,
            (false, true) => Self::DEATHMATCH.with_teams(self.has_teams()).unwrap_or(self),
            _ => self,
        }
    }
}
