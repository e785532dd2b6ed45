//! Whole conversations between the real server and real clients, with some packets tampered with on
//! the way. The property tests and the fuzzer both call this, and any panic is a fault.
//!
//! Since everything else in a conversation is honest, a mutation can land anywhere in it: in the
//! proof of a password, in the lobby, in a fight or in a tournament.

use std::sync::Arc;

use latehome::scene::Scene;
use latehome::session::{Profile, Session};
use latehome_net::join_code::JoinCode;
use latehome_net::wire::{Bulletin, Command, RaceId, Role};
use latehome_server::hosting::{Bulletins, HostCommand, RaceSpec, Server, Settings, Ticket};
use latehome_shared::contest::{Rules, ShipRule, Spec};
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, Weapon};
use latehome_shared::livery::Livery;
use latehome_shared::map::{Course, Map};
use latehome_shared::time::TICK;
use latehome_shared::vector::vec2;

use crate::maps::{course, dash, racing};
use crate::network::{Channel, Network};
use crate::weather::Weather;
use crate::workshop::block;

/// The bytes that describe one [`Edit`].
pub const EDIT_BYTES: usize = 5;

/// A change to one packet.
#[derive(Clone, Copy)]
struct Edit {
    channel: Channel,
    /// Which of that channel's packets, counting both ways from the start.
    packet: u8,
    offset: usize,
    kind: u8,
    byte: u8,
}

impl Edit {
    fn new(&[what, packet, low, high, byte]: &[u8; EDIT_BYTES]) -> Self {
        let channel = if what % 2 == 0 { Channel::Stream } else { Channel::Datagram };
        // A conversation has about this many messages.
        let packet = if channel == Channel::Stream { packet % 80 } else { packet };
        let offset = u16::from_le_bytes([low, high]).into();
        Self { channel, packet, offset, kind: what / 2 % 8, byte }
    }

    fn apply(self, bytes: &mut Vec<u8>) {
        let Some(offset) = self.offset.checked_rem(bytes.len()) else { return };
        match self.kind {
            0 => bytes.insert(offset, self.byte),
            1 => _ = bytes.remove(offset),
            2 => bytes.truncate(offset),
            _ => bytes[offset] = self.byte,
        }
    }
}

/// Holds the conversation that the first byte picks, with the edits that the rest describe. Says
/// whether it came to its proper end: both pilots let in, and told the results of their race.
pub fn tampered(bytes: &[u8]) -> bool {
    let Some((which, edits)) = bytes.split_first() else { return false };
    let edits = Vec::from_iter(edits.as_chunks().0.iter().take(64).map(Edit::new));
    let mut talk = Talk::new(edits);
    if which % 2 == 0 {
        talk.in_a_lobby()
    } else {
        talk.in_a_tournament()
    }
    let pilots = &talk.network.machines[..2];
    pilots.iter().all(|pilot| pilot.results.len() == 1 && pilot.session.ending().is_none())
}

fn short_fight() -> Map {
    let mut map = dash(120.0);
    (map.contact.enabled, map.weapons.enabled, map.weapons.truce) = (true, true, 0);
    map
}

struct Talk {
    network: Network,
    /// What the second machine is drawing, and of which race.
    scene: Option<(Arc<Course>, Scene)>,
}

impl Talk {
    fn new(edits: Vec<Edit>) -> Self {
        let (password, host) = (Some("orbit".to_owned()), Some(Network::seat(0).id()));
        let mut network = Network::new(Settings { password, host, ..racing(short_fight(), 2) }, 0);
        network.step = TICK;
        let (mut messages, mut datagrams) = (0, 0);
        network.tamper = Box::new(move |channel, bytes| {
            let count = if channel == Channel::Stream { &mut messages } else { &mut datagrams };
            // Most datagrams belong to the countdown, so they are counted two at a time.
            let packet = if channel == Channel::Stream { *count } else { *count / 2 };
            *count += 1;
            let due =
                edits.iter().filter(|edit| (edit.channel, edit.packet.into()) == (channel, packet));
            due.for_each(|edit| edit.apply(bytes));
        });
        Self { network, scene: None }
    }

    fn in_a_lobby(&mut self) {
        let watcher = Profile { role: Role::Spectator, ..Profile::person("Cy") };
        for profile in [Profile::person("Al"), Profile::person("Zoë"), watcher] {
            self.network.join(profile.knowing(Some("orbit".to_owned()), None), Weather::CLEAN);
        }
        self.wait(10);
        let rules = self.session(0).lobby().map(|lobby| lobby.rules).unwrap_or_default();
        let rules = Rules { spec: Spec { ships: ShipRule::Own, ..rules.spec }, cup: 2, ..rules };
        self.session(0).command(Command::SetRules(rules));
        self.session(0).command(Command::SetPassword(None));
        self.session(0).command(Command::Kick("Cy".to_owned()));
        self.session(1).dress(Livery { colour: 3, shape: 2 });
        self.session(1).bring(Some(block(24, 20).design().clone()));
        self.session(1).remark("Hello");
        self.session(1).warm_up();
        self.wait(5);
        (0..2).for_each(|pilot| self.session(pilot).set_ready(true));
        self.race();
    }

    fn in_a_tournament(&mut self) {
        let tickets = [1, 2].map(|number| Ticket {
            name: format!("P{number}"),
            code: JoinCode::new(number, [number as u8; 8]),
        });
        self.network.server =
            Server::for_tournament("Cup".to_owned(), tickets.to_vec(), self.network.now());
        for ticket in tickets {
            self.network
                .join(Profile::person("x").knowing(None, Some(ticket.code)), Weather::CLEAN);
        }
        self.wait(10);
        let bulletin = Bulletin { table: vec![(1, "P1".to_owned(), 3)], ..Bulletin::default() };
        self.direct(HostCommand::Post(Bulletins::new(bulletin, [])));
        (0..2).for_each(|pilot| self.session(pilot).practise());
        self.wait(5);
        self.session(0).stop_practising();
        self.direct(HostCommand::Start(RaceSpec {
            id: RaceId(1),
            fleet: Fleet::standard(course(short_fight()), 2),
            people: vec![1, 2],
            bots: Vec::new(),
            assist: true,
            logs: "none".into(),
        }));
        self.race();
        self.direct(HostCommand::Announce(RaceId(1)));
        self.wait(3);
    }

    fn race(&mut self) {
        self.wait(140);
        for (pilot, weapon) in [Weapon::Driver, Weapon::Beam].into_iter().enumerate() {
            self.session(pilot).steer(Input::thrusting(vec2(1.0, 0.0)).with_trigger(Some(weapon)));
        }
        self.wait(70);
    }

    fn session(&mut self, machine: usize) -> &mut Session {
        &mut self.network.machines[machine].session
    }

    fn direct(&mut self, command: HostCommand) {
        self.network.server.handle_command(self.network.now(), command);
    }

    /// Lets `ticks` pass, and works out what there would be to draw.
    fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.network.step();
            let Some(flight) = self.network.machines[1].session.flight() else { continue };
            self.scene.take_if(|(course, _)| !Arc::ptr_eq(course, flight.course()));
            let (course, scene) =
                self.scene.get_or_insert_with(|| (flight.course().clone(), Scene::new(flight)));
            scene.update(flight, self.network.now());
            scene.order();
            if flight.reading().is_some_and(|reading| reading > 0.0 && reading % 10.0 < 1.0) {
                scene.preview(course);
            }
        }
    }
}
