//! What a live race asks of the bots that the server flies itself, and what they answer.
//!
//! Bots think away from the tick and fly ahead of it, as a client does. Their inputs then wait in
//! the same buffers as anyone's.

use std::path::PathBuf;

use latehome_bots::Driver;
use latehome_net::wire::RaceId;
use latehome_shared::arena::Arena;
use latehome_shared::flight::{Input, Ship, ShipId, Shot};
use latehome_shared::outcome::Standing;
use latehome_shared::race::Race;
use latehome_shared::sighting::Sighting;
use latehome_shared::structure::Structures;
use latehome_shared::time::Tick;

/// Bots of one race that take their orders together. The built-in pilots are one group, and each
/// program is a group of its own, so that a slow one makes nobody else late.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BotGroup {
    pub(crate) race: RaceId,
    pub(crate) number: usize,
}

/// Work for a group.
#[derive(Debug)]
pub struct BotOrder {
    pub(crate) group: BotGroup,
    pub(crate) task: BotTask,
}

#[derive(Debug)]
pub(crate) enum BotTask {
    /// Get these pilots ready for `race`. A program's standard error is kept beside the path `logs`.
    Start { race: Box<Race>, bots: Vec<(ShipId, Driver)>, logs: Option<PathBuf> },
    /// Decide inputs up to tick `until`, for the group's `own` ships, in the race as it was `seen`.
    Fly { own: Vec<Ship>, seen: Box<Glimpse>, until: Tick },
    /// The race has ended with these results. The group gets no more orders.
    Finish(Vec<Standing>),
}

/// What bots are shown of a race at one tick.
#[derive(Debug, Default)]
pub(crate) struct Glimpse {
    pub(crate) tick: Tick,
    pub(crate) ships: Vec<Sighting>,
    pub(crate) shots: Vec<Shot>,
    pub(crate) arena: Option<Arena>,
    pub(crate) structures: Structures,
}

impl Glimpse {
    /// `race` as it stands, with `inputs` as the input that each ship is holding.
    pub(super) fn of(race: &Race, inputs: &[Input]) -> Self {
        Self {
            tick: race.tick(),
            ships: Sighting::of_all(race, inputs),
            shots: race.barrage().shots.clone(),
            arena: race.arena().cloned(),
            structures: race.structures().clone(),
        }
    }
}

/// A group's answer to a [`BotOrder`].
#[derive(Debug)]
pub struct BotReport {
    pub(crate) group: BotGroup,
    /// The inputs, or why the server itself can't fly the group.
    pub(crate) outcome: Result<Decisions, String>,
}

/// The inputs that a group has decided, up to `until`.
#[derive(Debug)]
pub(crate) struct Decisions {
    pub(crate) until: Tick,
    /// One for each bot, in the order in which they were started.
    pub(crate) bots: Vec<Decision>,
}

#[derive(Debug)]
pub(crate) struct Decision {
    /// Each change of input, with its tick.
    pub(crate) changes: Vec<(Tick, Input)>,
    /// Why the bot was retired, if it has been.
    pub(crate) fault: Option<String>,
}
