//! Many scripted clients in one process. They don't think, so that they leave the cores to the server.

use std::sync::Arc;
use std::time::Duration;

use latehome::platform::native::link::{self, Client, Destination, DeviceKey, Trust};
use latehome::session::{PilotMaker, Profile};
use latehome_shared::flight::{Input, Ship, Weapon};
use latehome_shared::pilot::Pilot;
use latehome_shared::random::{Digest, Random};
use latehome_shared::time::Tick;
use latehome_shared::vector::vec2;
use latehome_tests::web_client::WebClient;

/// Changes key twice a second, about as often as a rookie, and may hold the beam meanwhile.
struct Fidget {
    random: Random,
    input: Input,
    trigger: Option<Weapon>,
}

impl Pilot for Fidget {
    fn steer(&mut self, _: Tick, _: &Ship) -> Input {
        if self.random.chance(0.04) {
            let way = vec2(1.0, self.random.between(-1.0, 1.0));
            // One that fires saves its fuel for that.
            self.input = match self.trigger {
                Some(_) => Input::COAST.with_aim(Some(way)),
                None => Input::thrusting(way),
            };
        }
        self.input.with_trigger(self.trigger)
    }
}

fn profiles(count: u16, trigger: Option<Weapon>) -> impl Iterator<Item = Profile> {
    let fidget: PilotMaker = Arc::new(move |_, name, _| {
        let random = Random::new(Digest::default().bytes(name.as_bytes()).finish());
        Box::new(Fidget { random, input: Input::COAST, trigger })
    });
    (0..count).map(move |number| Profile::automatic(&format!("P{number}"), fidget.clone()))
}

/// Runs `count` clients of this `kind` until the process is killed.
pub(crate) fn run(kind: &str, address: &str, count: u16) {
    if kind == "browsers" {
        return in_browsers(address, count);
    }
    let destination =
        Destination::new(address.parse().unwrap(), Trust::new(None, false), DeviceKey::temporary());
    link::runtime().unwrap().block_on(async {
        let mut clients = Vec::new();
        for profile in profiles(count, (kind == "gunners").then_some(Weapon::Beam)) {
            clients.push(Client::new(profile));
            tokio::spawn(clients.last().unwrap().clone().run(destination.clone(), drop));
            tokio::time::sleep(Duration::from_millis(4)).await;
        }
        if kind == "joiners" {
            println!("{}", count_failures(&clients).await);
        }
        std::future::pending().await
    })
}

/// How many of `clients` give up before they are in.
async fn count_failures(clients: &[Client]) -> usize {
    let mut failures = 0;
    for client in clients {
        while client.with(|session| session.welcome().is_none() && session.ending().is_none()) {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        failures += usize::from(client.with(|session| session.welcome().is_none()));
    }
    failures
}

fn in_browsers(address: &str, count: u16) {
    let open = |profile| WebClient::new(profile, address.parse().unwrap());
    let mut clients = Vec::from_iter(profiles(count, None).map(open));
    loop {
        for client in &mut clients {
            client.poll();
            // Real browsers don't all speak in the same instant, which would spare the server work.
            std::thread::sleep(Duration::from_millis(12) / u32::from(count));
        }
    }
}
