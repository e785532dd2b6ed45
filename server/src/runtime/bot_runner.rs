//! Flies the bots that a live race has ordered: built-in pilots, and programs.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use latehome_bots::{Driver, LivePilot};
use latehome_shared::flight::{Input, Ship, ShipId};
use latehome_shared::pilot::{Pilot, Surroundings};
use latehome_shared::prediction::{EnemyFlag, Prediction};
use latehome_shared::race::Race;
use latehome_shared::time::Tick;
use rayon::prelude::*;

use crate::hosting::{BotGroup, BotOrder, BotReport, BotTask, Decision, Decisions, Glimpse};

/// Runs any number of groups of bots.
#[derive(Default)]
pub struct BotRunner(BTreeMap<BotGroup, Vec<RunningBot>>);

struct RunningBot {
    id: ShipId,
    pilot: Box<dyn Pilot>,
    prediction: Prediction,
    last: Input,
}

impl BotRunner {
    /// Carries out `order`. This may take a good part of a second. A pilot that panics takes its
    /// own group out of its race, and nothing else.
    pub fn handle(&mut self, BotOrder { group, task }: BotOrder) -> Option<BotReport> {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.perform(group, task)))
            .unwrap_or_else(|_| Err("a pilot met a bug in the server".to_owned()));
        if outcome.is_err() {
            self.0.remove(&group);
        }
        Some(BotReport { group, outcome: outcome.transpose()? })
    }

    fn perform(&mut self, group: BotGroup, task: BotTask) -> Result<Option<Decisions>, String> {
        match task {
            BotTask::Start { race, bots, logs } => {
                let start =
                    |(id, driver): &(_, _)| RunningBot::start(&race, *id, driver, logs.as_deref());
                self.0.insert(group, bots.par_iter().map(start).collect::<Result<_, _>>()?);
                Ok(None)
            }
            BotTask::Fly { own, seen, until } => Ok(self.0.get_mut(&group).map(|bots| {
                let bots = bots.par_iter_mut().zip(own);
                let bots = bots.map(|(bot, ship)| bot.fly(ship, &seen, until)).collect();
                Decisions { until, bots }
            })),
            BotTask::Finish(results) => {
                for mut bot in self.0.remove(&group).unwrap_or_default() {
                    bot.pilot.finish(&results);
                }
                Ok(None)
            }
        }
    }
}

impl RunningBot {
    fn start(
        race: &Race,
        id: ShipId,
        driver: &Driver,
        logs: Option<&Path>,
    ) -> Result<Self, String> {
        let (fleet, name) = (race.fleet(), &race.entrants()[id.index()].name);
        let log = logs.map(|path| latehome_bots::log_beside(path, id));
        let pilot = match driver {
            Driver::BuiltIn(kind) => kind.pilot(fleet, name, id),
            Driver::Command(command) => {
                let started = LivePilot::new(command, fleet, name, id, log);
                Box::new(started.map_err(|shortage| shortage.to_string())?)
            }
        };
        let prediction = Prediction::new(fleet.course_of(id).clone(), Tick(0), fleet.start_of(id));
        Ok(Self { id, pilot, prediction, last: Input::COAST })
    }

    fn fly(&mut self, ship: Ship, seen: &Glimpse, until: Tick) -> Decision {
        let Glimpse { tick, ships, shots, arena, structures } = seen;
        let enemy_flag = arena.as_ref().and_then(|arena| EnemyFlag::of(self.id, arena));
        let nearby = structures.around(ship.position);
        self.prediction.confirm_among(*tick, ship, Vec::new(), enemy_flag, nearby);
        ships.iter().for_each(|sighting| self.pilot.sight(*tick, sighting));
        let around = Surroundings { shots, arena: arena.as_ref(), structures: Some(structures) };
        self.pilot.survey(*tick, around);
        let mut changes = Vec::new();
        while self.prediction.tick() < until {
            let tick = self.prediction.tick();
            let input = self.pilot.steer(tick, self.prediction.ship());
            if input != self.last.held() {
                changes.push((tick, input));
            }
            self.last = input;
            self.prediction.step(input);
        }
        Decision { changes, fault: self.pilot.fault() }
    }
}

#[cfg(test)]
mod tests {
    use latehome_formats::map::BuiltIn;
    use latehome_net::wire::RaceId;
    use latehome_shared::fleet::Entrant;
    use latehome_shared::pilot::PilotKind;

    use super::*;

    struct Buggy;

    impl Pilot for Buggy {
        fn steer(&mut self, _: Tick, _: &Ship) -> Input {
            panic!("a pilot's bug");
        }
    }

    #[test]
    fn a_pilot_that_panics_fails_its_own_group_and_no_other() {
        let entrant = Entrant { name: "Bot".to_owned(), filler: true };
        let race = Race::new(BuiltIn::TUTORIAL.course(), [entrant]);
        let (mut runner, groups) =
            (BotRunner::default(), [1, 2].map(|race| BotGroup { race: RaceId(race), number: 0 }));
        for group in groups {
            let bots = vec![(ShipId(0), Driver::BuiltIn(PilotKind::Forward))];
            let task = BotTask::Start { race: Box::new(race.clone()), bots, logs: None };
            assert!(runner.handle(BotOrder { group, task }).is_none());
        }
        runner.0.get_mut(&groups[0]).unwrap()[0].pilot = Box::new(Buggy);
        let flew = groups.map(|group| {
            let own = race.ships().to_vec();
            let task = BotTask::Fly { own, seen: Box::default(), until: Tick(9) };
            runner.handle(BotOrder { group, task }).unwrap().outcome.is_ok()
        });
        assert_eq!(flew, [false, true]);
    }
}
