//! Whole sets of rules, for a host who wants one press and a race.

use latehome_shared::contest::{Rules, ShipRule, Spec};
use latehome_shared::generator::{Length, Options};
use latehome_shared::mode::Mode;

/// The rules of someone who has never hosted.
pub(super) fn usual() -> Rules {
    let spec = Spec { options: Options::voyage(), ..Spec::default() };
    Rules { cup: 5, bots: 3, vote: true, mix: true, lessons: true, ..spec.into() }
}

/// Every preset, with its name and a line about it.
pub(super) fn all() -> [(&'static str, &'static str, Rules); 7] {
    let (party, usual) = (usual(), Rules { mix: false, ..usual() });
    let spec = usual.spec;
    let options = Options { length: Length::Short, ..spec.options };
    [
        ("Party cup", "Five rounds. Vote for a race or a match", party),
        (
            "Knockout",
            "The last of each race are out, until one is left",
            Rules { spec: Spec { options, ..spec }, knockout: true, vote: false, ..usual },
        ),
        (
            "Teams",
            "Five races, in which every place counts for a side",
            Rules { spec: Spec { mode: Mode::TeamRace, ..spec }, ..usual },
        ),
        (
            "Capture the flag",
            "Three matches, in two teams",
            Rules { spec: Spec { mode: Mode::FLAG, ..spec }, cup: 3, ..usual },
        ),
        (
            "Time attack",
            "Five minutes a course to set your best time",
            Rules {
                spec: Spec { mode: Mode::TIME_ATTACK, options, ..spec },
                cup: 3,
                bots: 1,
                ..usual
            },
        ),
        (
            "Dogfight",
            "Ramming and guns, in ships that you pick",
            Rules {
                spec: Spec { contact: true, weapons: true, ships: ShipRule::Own, ..spec },
                ..usual
            },
        ),
        (
            "Nightmare",
            "Three races past black holes you can't see",
            Rules { spec: Spec { nightmare: true, ..spec }, cup: 3, ..usual },
        ),
    ]
}
