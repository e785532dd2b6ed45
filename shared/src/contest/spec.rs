//! What is played, and the course that follows from it.

use std::sync::Arc;

use bincode::{Decode, Encode};

use crate::generator::{Options, generate, generate_arena};
use crate::map::Course;
use crate::mode::Mode;
use crate::pilot::PilotKind;

/// All that defines one contest, but for its seed and its pilots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Spec {
    /// Where the course comes from.
    pub venue: Venue,
    /// What kind of course to generate. Only the length bears on an arena.
    pub options: Options,
    /// What kind of contest it is.
    pub mode: Mode,
    /// Whether ships collide, in a mode that leaves that open.
    pub contact: bool,
    /// Whether ships are armed, in a mode that leaves that open.
    pub weapons: bool,
    /// Whether black holes are hidden from everyone.
    pub nightmare: bool,
    /// Whose ships are flown.
    pub ships: ShipRule,
    /// The ship for all, under [`ShipRule::Same`].
    pub model: Model,
}

impl Spec {
    /// The contest's course: the venue's `map`, or with none, the course that belongs to `seed`,
    /// which must be below [`crate::map::SEED_LIMIT`]. A playlist's generated entries are never arenas.
    pub fn course(&self, seed: u64, map: Option<&Course>) -> Arc<Course> {
        let course = map.cloned().unwrap_or_else(|| {
            let map = match self.venue {
                Venue::Generated if self.mode.is_match() => {
                    generate_arena(seed, self.options.length)
                }
                _ => generate(seed, self.options),
            };
            Course::for_racing(map).expect("the generator makes only valid maps")
        });
        Arc::new(course.with_options(self.contact, self.weapons).for_mode(self.mode))
    }
}

/// What a host chooses: the contest, who else is in it, and how one follows another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Rules {
    /// What is played.
    pub spec: Spec,
    /// The most filler bots in a race: see [`Rules::fillers`].
    pub bots: u16,
    /// Who flies the filler bots.
    pub bot_pilot: PilotKind,
    /// Races to a cup. With 0 there is no cup, and points add up for ever.
    pub cup: u16,
    /// Whether pilots vote between the next few courses.
    pub vote: bool,
    /// Whether one generated course in three gives way to a match.
    pub mix: bool,
    /// Whether the last of each race go out, in a mode that allows it: see [`Rules::is_knockout`].
    pub knockout: bool,
    /// Whether newcomers get a round for no points before their first race, and before their first guns.
    pub lessons: bool,
    /// Whether pilots may fly with steering help.
    pub assist: bool,
}

impl Rules {
    /// Whether the last of each race go out until one is left, however long the `cup`. Teams have no last.
    pub fn is_knockout(&self) -> bool {
        self.knockout && !self.spec.mode.has_teams()
    }

    /// Whether races lead to a podium.
    pub fn has_cup(&self) -> bool {
        self.cup > 0 || self.is_knockout()
    }

    /// Whether `flown` races decide a cup, in which so many pilots are `left`.
    pub fn ends_cup(&self, flown: u16, left: usize) -> bool {
        if self.is_knockout() { flown > 0 && left <= 1 } else { (1..=flown).contains(&self.cup) }
    }

    /// How many filler bots race so many `people`. One leaves for each person after the first.
    pub fn fillers(&self, people: usize) -> usize {
        usize::from(self.bots).saturating_sub(people.saturating_sub(1))
    }
}

impl From<Spec> for Rules {
    /// The same contest again and again, with no bots and no cup.
    fn from(spec: Spec) -> Self {
        Self {
            spec,
            bots: 0,
            bot_pilot: PilotKind::Rookie,
            cup: 0,
            vote: false,
            mix: false,
            knockout: false,
            lessons: false,
            assist: true,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Spec::default().into()
    }
}

/// Where a contest's course comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub enum Venue {
    /// Each seed has a course of its own.
    #[default]
    Generated,
    /// The map of this name that comes with the game.
    BuiltIn(MapName),
    /// The server's playlist, such as the map files that it was started with.
    File,
}

/// The first 16 bytes of a built-in map's name. A fixed size lets a [`Spec`] be copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct MapName([u8; 16]);

impl From<&str> for MapName {
    fn from(name: &str) -> Self {
        Self(std::array::from_fn(|index| name.as_bytes().get(index).copied().unwrap_or(0)))
    }
}

/// Whose ships are flown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub enum ShipRule {
    /// Everyone flies the host's choice.
    #[default]
    Same,
    /// Each pilot's own ship is shown, and flies as the standard ship does.
    Looks,
    /// Each pilot flies their own.
    Own,
}

impl ShipRule {
    /// Every rule, strictest first.
    pub const ALL: [Self; 3] = [Self::Same, Self::Looks, Self::Own];

    /// The rule's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Looks => "looks",
            Self::Own => "own",
        }
    }
}

/// The ship that a host can choose for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub enum Model {
    /// The map's own ship.
    #[default]
    Standard,
    /// The small built-in craft.
    Needle,
    /// The middling built-in craft.
    Manta,
    /// The large built-in craft.
    Whale,
    /// The ship file that the server was started with.
    File,
}
