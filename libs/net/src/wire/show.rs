//! What a party's screens show between one race and the next.

use std::time::Duration;

use bincode::{Decode, Encode};
use latehome_shared::livery::Livery;
use latehome_shared::map::Team;
use latehome_shared::mode::Mode;
use latehome_shared::outcome::Standing;

/// The one thing that every screen is showing. Phases come in this order, and some are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum ShowPhase {
    /// Who won the race.
    Winner,
    /// The race's best moment, which each client picks from the replay.
    Moment,
    /// How the race has changed the standings.
    Standings,
    /// The end of a cup, in place of its standings. It stays until a rematch is agreed.
    Podium,
    /// The vote for the next course.
    Vote,
    /// The next course. It stays until the race starts.
    NextCourse,
}

impl ShowPhase {
    /// How long the phase lasts, or for one that stays, the least that it does.
    pub const fn length(self) -> Duration {
        Duration::from_secs(match self {
            Self::Winner => 5,
            Self::Moment => 11,
            Self::Standings => 7,
            Self::Podium => 15,
            Self::Vote => 12,
            Self::NextCourse => 6,
        })
    }
}

/// How far the show has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct ShowClock {
    /// What is being shown.
    pub phase: ShowPhase,
    /// For how long it has been.
    pub elapsed: Duration,
    /// How much of its length is left.
    pub left: Duration,
}

/// A party's last race, as it is shown.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Recap {
    /// The name of its course.
    pub course: String,
    /// What kind of contest it was.
    pub mode: Mode,
    /// What it taught, if it was flown for no points.
    pub lesson: Option<Lesson>,
    /// A line for everyone but the ghosts, best first.
    pub lines: Vec<RecapLine>,
    /// Each side's score, by [`Team::index`], if there were sides.
    pub team_scores: Option<[u32; 2]>,
}

/// One pilot's line in a [`Recap`].
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct RecapLine {
    /// Who they are, and how they did.
    pub standing: Standing,
    /// How their ship looked.
    pub livery: Livery,
    /// Whether the pilot is a bot that only filled a seat.
    pub filler: bool,
    /// Whether they had steering help.
    pub assisted: bool,
    /// Their side, if there were sides.
    pub team: Option<Team>,
    /// The points that the race gave them.
    pub points: u32,
}

/// A short round for no points, in which newcomers try something before it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub enum Lesson {
    /// An easy race, which opens a cup.
    Flying,
    /// A match, which comes before the first round with weapons.
    Guns,
}

impl Lesson {
    /// What the round is called.
    pub fn title(self) -> &'static str {
        match self {
            Self::Flying => "First flight",
            Self::Guns => "Target practice",
        }
    }

    /// What to do in the round.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Flying => "Steer the way the arrow points until you reach Earth.",
            Self::Guns => "Get close to another ship, aim at it, and keep firing.",
        }
    }
}
