//! Whole sets of rules, for a host who wants one press and a race.

use latehome_net::wire::{Rules, ShipRule};
use latehome_shared::generator::{Length, Options};
use latehome_shared::race::Mode;

/// The rules of someone who has never hosted.
pub(super) fn usual() -> Rules {
    Rules {
        cup: 5,
        bots: 3,
        vote: true,
        mix: true,
        options: Options::for_menus(),
        ..Rules::default()
    }
}

/// Each with its name, and a line about it.
pub(super) fn all() -> [(&'static str, &'static str, Rules); 5] {
    let (party, usual) = (usual(), Rules { mix: false, ..usual() });
    let short = Options { length: Length::Short, ..usual.options };
    [
        ("Party cup", "Five rounds. Vote for a race or a match", party),
        (
            "Capture the flag",
            "Three matches, in two teams",
            Rules { mode: Mode::FLAG, cup: 3, ..usual },
        ),
        (
            "Time attack",
            "Five minutes a course to set your best time",
            Rules { mode: Mode::TIME_ATTACK, cup: 3, bots: 1, options: short, ..usual },
        ),
        (
            "Dogfight",
            "Ramming and guns, in ships that you pick",
            Rules { contact: true, weapons: true, ships: ShipRule::Own, ..usual },
        ),
        (
            "Nightmare",
            "Three races past black holes you can't see",
            Rules { nightmare: true, cup: 3, ..usual },
        ),
    ]
}
