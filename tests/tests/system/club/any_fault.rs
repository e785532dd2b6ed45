//! A club's evening in virtual time, on a real database. Whichever write fails, and wherever the
//! server is killed, nobody is told of anything that a restart would lose.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use latehome::session::Profile;
use latehome_formats::read_replay;
use latehome_net::wire::Role;
use latehome_server::hosting::{Order, OrderId, Settings};
use latehome_server::runtime::{ServerOptions, latest_cup};
use latehome_shared::contest::{Rules, Spec};
use latehome_shared::limits::ReadLimits;
use latehome_shared::mode::Mode;
use latehome_shared::pilot::PilotKind::{Ace, Forward};
use latehome_shared::random::Random;
use latehome_tests::maps::{dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

use super::query;
use crate::scratch::Scratch;

const RACES: u16 = 2;
const TIME_ATTACK: Mode = Mode::TimeAttack { seconds: 2 };

/// What can befall one transaction.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    ReplayFails,
    CommitFails,
    KilledBefore,
    KilledBeforeCommit,
    KilledAfterCommit,
}

use Fault::*;
const FAULTS: [Fault; 5] =
    [ReplayFails, CommitFails, KilledBefore, KilledBeforeCommit, KilledAfterCommit];

/// The faults to come, by the number of their transaction, and how far the evening has got.
#[derive(Default)]
struct Script {
    faults: BTreeMap<usize, Fault>,
    writes: usize,
    is_killed: bool,
}

/// What a restart would find.
#[derive(Debug, Default)]
struct OnDisk {
    flown: u16,
    replays: usize,
    standings: Vec<String>,
    times: Vec<String>,
}

struct Evening {
    scratch: Scratch,
    mode: Mode,
    network: Network,
    script: Rc<RefCell<Script>>,
    disk: OnDisk,
    /// The orders that have yet to be answered well, the last first, and the one that is waiting.
    orders: Vec<Order>,
    waiting: Option<OrderId>,
}

fn settings(mode: Mode) -> Settings {
    let settings = racing(dash(200.0), 2);
    let spec = Spec { mode, ..settings.rules.spec };
    Settings { rules: Rules { cup: RACES, spec, ..settings.rules }, ..settings }
}

impl Evening {
    /// Al thrusts and Bo coasts. After the first race the operator bans Eve, and changes a rule.
    fn new(mode: Mode, faults: BTreeMap<usize, Fault>) -> Self {
        let mut network = Network::new(settings(mode), 0);
        network.step = Duration::from_millis(20);
        network.join(Profile::bot("Al", Forward), Weather::CLEAN);
        network.join(Profile { always_ready: true, ..Profile::person("Bo") }, Weather::CLEAN);
        network.join(Profile { role: Role::Spectator, ..Profile::person("Eve") }, Weather::CLEAN);
        let rules = Rules { bot_pilot: Ace, ..settings(mode).rules };
        let mut evening = Self {
            scratch: Scratch::new(),
            mode,
            network,
            script: Rc::new(RefCell::new(Script { faults, ..Script::default() })),
            disk: OnDisk::default(),
            orders: vec![Order::SetRules(rules), Order::Ban("Eve".to_owned())],
            waiting: None,
        };
        evening.start_server();
        evening
    }

    fn options(&self) -> ServerOptions {
        ServerOptions::keeping(&self.scratch.path("data"), settings(self.mode), false).unwrap()
    }

    fn start_server(&mut self) {
        let ServerOptions { club, settings, .. } = self.options();
        let (mut club, script) = (club.unwrap(), self.script.clone());
        self.network.restart_server(settings);
        (0..3).for_each(|machine| self.network.restart(machine));
        self.waiting = None;
        self.network.disk = Box::new(move |changes| {
            let script = &mut *script.borrow_mut();
            let fault = script.faults.remove(&script.writes);
            script.writes += 1;
            match fault {
                Some(ReplayFails | KilledBefore) => {}
                Some(CommitFails | KilledBeforeCommit) => club.save_replays(changes).unwrap(),
                Some(KilledAfterCommit) | None => drop(club.store(changes).unwrap()),
            }
            script.is_killed =
                matches!(fault, Some(KilledBefore | KilledBeforeCommit | KilledAfterCommit));
            (!script.is_killed).then(|| fault.map_or(Ok(()), |_| Err("it is full".to_owned())))
        });
    }

    fn read_disk(&mut self) {
        let replays = std::fs::read_dir(self.scratch.path("data/replays")).unwrap();
        let replays = replays
            .map(|file| read_replay(&file.unwrap().path(), ReadLimits::Usual).unwrap().verify());
        self.disk = OnDisk {
            flown: latest_cup(&self.scratch.path("data")).unwrap().map_or(0, |cup| cup.flown),
            replays: replays.map(Result::unwrap).count(),
            standings: query(&self.scratch, "SELECT name || ' ' || points FROM standings"),
            times: query(&self.scratch, "SELECT holder || ' ' || millis FROM times ORDER BY 1"),
        };
        let disk = &self.disk;
        assert!(usize::from(disk.flown) <= disk.replays, "points without a replay: {disk:?}");
        assert_eq!(disk.flown == RACES, !disk.standings.is_empty(), "{disk:?}");
    }

    fn check_what_is_told(&self) {
        let (now, disk) = (self.network.now(), &self.disk);
        let status = self.network.server.status(now).lobbies.remove(0).view;
        for machine in &self.network.machines {
            assert!(machine.results.len() <= disk.flown.into(), "{disk:?}");
            for view in machine.session.lobby().into_iter().chain([&status]) {
                let most = view.pilots.iter().map(|pilot| pilot.points).max().unwrap_or(0);
                assert!(view.flown <= disk.flown && most <= 2 * u32::from(disk.flown), "{view:?}");
            }
            let table = machine.session.news().best_times.iter();
            for row in table.flat_map(|(_, times)| &times.rows) {
                let time = row.time.map(|time| format!("{} {}", row.name, time.0));
                assert!(time.is_none_or(|time| disk.times.contains(&time)), "{row:?} {disk:?}");
            }
        }
    }

    /// An operator gives an order again until it is answered well, and then it must outlast a restart.
    fn give_orders(&mut self) {
        for (id, stored) in std::mem::take(&mut self.network.answers) {
            assert_eq!(self.waiting.take(), Some(id));
            match stored.ok().and_then(|()| self.orders.pop()) {
                Some(Order::Ban(_)) => assert_eq!(self.options().settings.bans.len(), 1),
                Some(_) => assert_eq!(self.options().settings.rules.bot_pilot, Ace),
                None => {}
            }
        }
        if let Some(order) = self.orders.last().filter(|_| self.disk.flown > 0)
            && self.waiting.is_none()
        {
            self.waiting = self.network.server.handle_order(self.network.now(), order.clone()).ok();
        }
    }

    /// Runs until the cup is on the disk, and gives how many transactions that took.
    fn run(&mut self) -> usize {
        let (mut writes, limit) = (0, self.network.now() + Duration::from_secs(200));
        while self.disk.standings.is_empty() {
            assert!(self.network.now() < limit, "the cup never ended: {:?}", self.disk);
            self.network.step();
            if std::mem::replace(&mut writes, self.script.borrow().writes) != writes {
                self.read_disk();
            }
            self.check_what_is_told();
            self.give_orders();
            if std::mem::take(&mut self.script.borrow_mut().is_killed) {
                self.start_server();
            }
        }
        assert!(self.orders.is_empty());
        assert_eq!(self.disk.standings, ["Al 4", "Bo 2"]);
        writes
    }
}

#[test]
fn a_crash_or_a_failed_write_at_any_step_leaves_the_same_cup_and_the_same_records() {
    let mut unbroken = Evening::new(Mode::Race, BTreeMap::new());
    for step in 0..unbroken.run() {
        for fault in FAULTS {
            println!("{fault:?} at transaction {step}");
            let mut evening = Evening::new(Mode::Race, [(step, fault)].into());
            evening.run();
            assert_eq!(evening.disk.times, unbroken.disk.times);
            // A server that is killed may leave one replay that it had yet to record.
            let unrecorded = usize::from(fault == KilledBeforeCommit);
            assert!(evening.disk.replays <= usize::from(RACES) + unrecorded);
        }
    }
}

#[test]
fn any_run_of_crashes_and_failed_writes_in_time_attacks_leaves_the_same_cup_and_the_same_records() {
    let mut unbroken = Evening::new(TIME_ATTACK, BTreeMap::new());
    let steps = unbroken.run();
    assert_eq!((unbroken.disk.times.len(), unbroken.disk.replays), (2, RACES.into()));
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let faults = (0..2 * steps)
            .filter_map(|step| Some((step, *FAULTS.get(random.between(0.0, 14.0) as usize)?)));
        let faults = BTreeMap::from_iter(faults);
        println!("seed {seed}: {faults:?}");
        let mut evening = Evening::new(TIME_ATTACK, faults);
        evening.run();
        assert_eq!(evening.disk.times, unbroken.disk.times);
    }
}

/// A network whose disk fails while the flag is set, after Al has flown one race of a cup of five.
fn after_one_race() -> (Network, Rc<RefCell<bool>>) {
    let settings = racing(dash(200.0), 1);
    let mut network =
        Network::new(Settings { rules: Rules { cup: 5, ..settings.rules }, ..settings }, 0);
    let is_full = Rc::new(RefCell::new(false));
    let flag = is_full.clone();
    network.disk =
        Box::new(move |_| Some(if *flag.borrow() { Err("full".into()) } else { Ok(()) }));
    network.step = Duration::from_millis(20);
    network.join(Profile::bot("Al", Forward), Weather::CLEAN);
    network.until(10.0, |network| network.machines[0].results.len() == 1);
    (network, is_full)
}

#[test]
fn a_cup_that_is_cut_short_is_decided_and_its_podium_waits_for_the_disk() {
    let (mut network, is_full) = after_one_race();
    let lobby = |network: &Network| network.machines[0].session.lobby().unwrap().clone();
    is_full.replace(true);
    let rules = Rules { cup: 1, ..lobby(&network).rules };
    network.server.handle_order(network.now(), Order::SetRules(rules)).unwrap();
    network.wait(20.0);
    assert!(network.answers[0].1.is_err() && !lobby(&network).is_cup_over());
    is_full.replace(false);
    network.until(2.5, |network| lobby(network).is_cup_over());
    assert_eq!(Vec::from_iter(network.cups.iter().map(|cup| &*cup[0].name)), ["Al"]);
}

#[test]
fn a_server_that_closes_tries_once_more_and_owns_up_to_what_is_still_unstored() {
    for is_mended in [false, true] {
        let (mut network, is_full) = after_one_race();
        network.until(10.0, |network| network.tick() > Some(1));
        is_full.replace(true);
        network.until(10.0, |network| network.server.unstored().is_some());
        is_full.replace(!is_mended);
        network.server.close(network.now());
        assert!(!network.server.is_closed());
        network.step();
        assert!(network.server.is_closed());
        assert_eq!(network.server.unstored().is_none(), is_mended);
        assert_eq!(network.replays.len(), 1 + usize::from(is_mended));
    }
}
