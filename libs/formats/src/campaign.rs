//! The courses of Practice, each of which teaches one thing, and their medals.

use latehome_shared::outcome::Outcome;
use latehome_shared::replay::Replay;
use latehome_shared::time::Millis;

use crate::map::BuiltIn;

/// Which clock a run is timed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// The one that decides races.
    Earth,
    /// The ship's own.
    Ship,
}

impl Clock {
    /// The winner's time in `replay`, if anyone got home.
    pub fn time_of(self, replay: &Replay) -> Option<Millis> {
        match (self, replay.results.first()?.outcome) {
            (Self::Earth, Outcome::Finished { earth, .. }) => Some(earth),
            (Self::Ship, Outcome::Finished { ship, .. }) => Some(ship),
            (_, Outcome::Unfinished { .. } | Outcome::Fought { .. }) => None,
        }
    }
}

/// A prize for a time. The better is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medal {
    /// Within half as long again as the ace.
    Bronze,
    /// Within a quarter.
    Silver,
    /// Within a tenth.
    Gold,
}

impl Medal {
    /// Best first.
    pub const ALL: [Self; 3] = [Self::Gold, Self::Silver, Self::Bronze];

    /// What players see it called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bronze => "Bronze",
            Self::Silver => "Silver",
            Self::Gold => "Gold",
        }
    }

    /// The time that it allows, as a percentage of the ace's.
    fn allowance(self) -> u32 {
        match self {
            Self::Bronze => 150,
            Self::Silver => 125,
            Self::Gold => 110,
        }
    }
}

/// One course of the campaign.
#[derive(Debug)]
pub struct CampaignCourse {
    /// Best runs are stored under a hash of it, so a released one never changes.
    pub map: BuiltIn,
    /// What it teaches, in a word or three.
    pub subject: &'static str,
    /// How to win it.
    pub advice: &'static str,
    /// The clock that its medals go by.
    pub clock: Clock,
    /// Whether it must be flown from the cockpit.
    pub is_in_cockpit: bool,
    /// The ace's time in the standard ship. A test flies it again.
    pub ace: Millis,
}

impl CampaignCourse {
    const fn new(map: &'static str, ace: u32, subject: &'static str, advice: &'static str) -> Self {
        let map = BuiltIn::unlisted(map);
        Self { map, subject, advice, clock: Clock::Earth, is_in_cockpit: false, ace: Millis(ace) }
    }

    /// The longest time that wins `medal`. It is rounded up to a tenth of a second.
    pub fn target(&self, medal: Medal) -> Millis {
        Millis((self.ace.0 * medal.allowance() / 100).next_multiple_of(100))
    }

    /// The best medal that `time` wins.
    pub fn medal(&self, time: Millis) -> Option<Medal> {
        Medal::ALL.into_iter().find(|&medal| time <= self.target(medal))
    }
}

/// In the order that they are meant to be flown.
pub static CAMPAIGN: [CampaignCourse; 15] = [
    CampaignCourse::new(
        "let-go",
        20_372,
        "Coasting",
        "Hands off: these planets will steer you home, and an early push spoils their aim. Save your \
        one tank until the last of them is behind you.",
    ),
    CampaignCourse::new(
        "slalom",
        21_395,
        "Steering",
        "Red dots end in a crash. Thrust sideways, early and briefly, until they turn blue. Spend \
        the rest of your fuel on speed.",
    ),
    CampaignCourse::new(
        "hairpin",
        23_792,
        "Braking",
        "Nothing slows you down but your own engine, and this lane doubles back. Thrust backwards \
        long before you see the bend.",
    ),
    CampaignCourse::new(
        "pit-stop",
        22_499,
        "Fuel and stars",
        "Arrive at each star empty, and keep thrusting while you are inside its dotted ring. The \
        detour pays for itself.",
    ),
    CampaignCourse::new(
        "kick",
        19_304,
        "The boost",
        "Your engine is feeble here, but the tank refills fast. Boost every time that the lamp \
        lights: a boost goes the way that you are thrusting.",
    ),
    CampaignCourse::new(
        "slingshot",
        18_469,
        "The flyby",
        "A moving black hole gives its speed to a ship that passes close behind it. Steer your dots \
        just behind its outline, and keep them out of the red.",
    ),
    CampaignCourse::new(
        "wrong-side",
        26_121,
        "Which side to pass",
        "Pass in front of a moving hole and it holds you back, as these do on the straight line. \
        See which way each is going, and cross behind it.",
    ),
    CampaignCourse::new(
        "clockwork",
        28_198,
        "Moving holes",
        "These holes swing wide. A dotted outline shows where each will be when you get there, so \
        aim by the outline and not by the hole.",
    ),
    CampaignCourse {
        clock: Clock::Ship,
        ..CampaignCourse::new(
            "stay-young",
            7_887,
            "Time dilation",
            "Here the medals go by your own clock. Near the speed of light, more speed barely \
            shortens Earth's wait, but you age far less. Take fuel from every star.",
        )
    },
    CampaignCourse::new(
        "narrows",
        17_987,
        "Rock",
        "These walls wreck you. Look past each bend, and take the straightest line that the gorge \
        allows.",
    ),
    CampaignCourse::new(
        "bank-shot",
        20_373,
        "Bouncing",
        "These walls are springy. Don't brake: hit the slanted corners at full speed, and they turn \
        you for nothing.",
    ),
    CampaignCourse::new(
        "with-the-spin",
        16_055,
        "Spinning holes",
        "No engine can take this bend. Go round the outside of the hole, the way that it spins, and \
        close enough for your dots to point down the next leg.",
    ),
    CampaignCourse::new(
        "against-the-spin",
        16_476,
        "Leaving room",
        "The same bend, but the hole spins against you, and captures from much further out. Go \
        round it wider than before.",
    ),
    CampaignCourse {
        is_in_cockpit: true,
        ..CampaignCourse::new(
            "pilots-seat",
            20_949,
            "The cockpit",
            "This one is flown from inside. Up is forwards, down brakes, and left and right steer. \
            Watch the stars crowd ahead of you as you gain speed.",
        )
    },
    CampaignCourse::new(
        "late-home",
        32_669,
        "Everything",
        "Refuel, cross behind the moving holes, and let the spinning one turn you. Earth is waiting.",
    ),
];
