//! Keeping a live race's own bots a little ahead of its clock.

use std::path::PathBuf;

use latehome_bots::Driver;
use latehome_net::wire::RaceId;
use latehome_shared::flight::{Input, ShipId};
use latehome_shared::race::Race;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

use super::input_buffer::InputBuffer;
use crate::hosting::bot_orders::{BotGroup, BotOrder, BotReport, BotTask, Glimpse};
use crate::hosting::outbox::{Outbox, Output};

/// How many ticks ahead the bots decide.
const LEAD: u32 = TICKS_PER_SECOND;
/// The lead in a fight, where what the bots know of their rivals is soon out of date.
const FIGHTING_LEAD: u32 = TICKS_PER_SECOND / 2;
/// The lead in a match, where the bots must aim and dodge.
const MATCH_LEAD: u32 = TICKS_PER_SECOND / 5;
/// The lead while the rest of a race is flown faster than real time.
const HURRIED_LEAD: u32 = 10 * TICKS_PER_SECOND;

#[derive(Debug)]
pub(super) struct Bots {
    race: RaceId,
    groups: Vec<FlyingGroup>,
}

#[derive(Debug)]
struct FlyingGroup {
    ships: Vec<ShipId>,
    state: GroupState,
}

#[derive(Debug, PartialEq, Eq)]
enum GroupState {
    Idle,
    Thinking,
    /// The server can't fly the group, so its ships coast.
    Failed,
}

impl FlyingGroup {
    /// For how many ticks from `now` its inputs are decided.
    fn ticks_in_hand(&self, buffers: &[InputBuffer], now: Tick) -> u32 {
        buffers[self.ships[0].index()].known_until().since(now)
    }
}

impl Bots {
    pub(super) fn start(
        id: RaceId,
        race: &Race,
        drivers: Vec<(ShipId, Driver)>,
        logs: Option<&PathBuf>,
        outbox: &mut Outbox,
    ) -> Self {
        let (built_in, programs): (Vec<_>, _) =
            drivers.into_iter().partition(|(_, driver)| matches!(driver, Driver::BuiltIn(_)));
        let groups = [built_in].into_iter().chain(programs.into_iter().map(|bot| vec![bot]));
        let mut started = Self { race: id, groups: Vec::new() };
        for (number, bots) in groups.filter(|bots| !bots.is_empty()).enumerate() {
            let ships = bots.iter().map(|&(ship, _)| ship).collect();
            started.groups.push(FlyingGroup { ships, state: GroupState::Idle });
            let task = BotTask::Start { race: Box::new(race.clone()), bots, logs: logs.cloned() };
            outbox.push(order(id, number, task));
        }
        started
    }

    /// Whether every group that still flies has decided its inputs for tick `now`.
    pub(super) fn have_decided(&self, buffers: &[InputBuffer], now: Tick) -> bool {
        let mut flying = self.groups.iter().filter(|group| group.state != GroupState::Failed);
        flying.all(|group| group.ticks_in_hand(buffers, now) > 0)
    }

    /// Asks for more inputs from each group that is running short.
    pub(super) fn top_up(
        &mut self,
        race: &Race,
        buffers: &[InputBuffer],
        is_hurried: bool,
        inputs: &[Input],
        outbox: &mut Outbox,
    ) {
        let lead = match (race.course().is_fight(), is_hurried) {
            (true, false) if race.arena().is_some() => MATCH_LEAD,
            (true, _) => FIGHTING_LEAD,
            (false, true) => HURRIED_LEAD,
            (false, false) => LEAD,
        };
        let tick = race.tick();
        for (number, group) in self.groups.iter_mut().enumerate() {
            if group.state == GroupState::Idle && group.ticks_in_hand(buffers, tick) <= lead * 3 / 4
            {
                let own = group.ships.iter().map(|ship| race.ships()[ship.index()]).collect();
                let task = BotTask::Fly {
                    own,
                    seen: Glimpse::of(race, inputs).into(),
                    until: tick + lead,
                };
                outbox.push(order(self.race, number, task));
                group.state = GroupState::Thinking;
            }
        }
    }

    /// Takes a group's inputs and gives any faults, or passes on why the server couldn't fly it.
    pub(super) fn handle_report(
        &mut self,
        report: BotReport,
        buffers: &mut [InputBuffer],
        now: Tick,
    ) -> Result<Vec<(ShipId, String)>, String> {
        let group = &mut self.groups[report.group.number];
        let decisions = report.outcome.inspect_err(|_| group.state = GroupState::Failed)?;
        let mut faults = Vec::new();
        for (&ship, decision) in group.ships.iter().zip(decisions.bots) {
            buffers[ship.index()].receive(now, decisions.until, decision.changes);
            faults.extend(decision.fault.map(|fault| (ship, fault)));
        }
        group.state = GroupState::Idle;
        Ok(faults)
    }

    /// Tells the bots how `race` ended.
    pub(super) fn finish(self, race: &Race, outbox: &mut Outbox) {
        for number in 0..self.groups.len() {
            outbox.push(order(self.race, number, BotTask::Finish(race.standings())));
        }
    }
}

fn order(race: RaceId, number: usize, task: BotTask) -> Output {
    Output::FlyBots(BotOrder { group: BotGroup { race, number }, task })
}
