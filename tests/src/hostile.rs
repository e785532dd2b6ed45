//! Feeds untrusted bytes to everything that reads them, and goes on to use whatever is accepted.
//! The property tests and the fuzzer both call these, and any panic is a fault.

use std::path::Path;

use latehome::scene::{Preview, Scene};
use latehome::session::{Profile, Session};
use latehome_formats::{FileError, TomlFile, map, ship, to_toml};
use latehome_net::Timestamp;
use latehome_net::wire::{
    Briefing, Greeting, Join, Occasion, RaceId, Role, ToClient, ToServer, Token, Welcome,
};
use latehome_server::hosting::{Peer, Server, Settings};
use latehome_shared::codec;
use latehome_shared::flight::{Direction, Input, Ship};
use latehome_shared::livery::Livery;
use latehome_shared::map::{Course, Map};
use latehome_shared::race::{Entrant, Lineup, ShipId};
use latehome_shared::replay::Replay;
use latehome_shared::time::TICK;
use latehome_shared::vector::vec2;

use crate::workshop;

/// The most ticks flown of anything accepted, which keeps each case quick.
const TICKS: usize = 120;

fn course() -> std::sync::Arc<Course> {
    latehome_formats::courses::generated(1, latehome_shared::generator::Options::default())
}

/// As a map file. Says whether it was accepted.
pub fn map_file(bytes: &[u8]) -> bool {
    let parse = |bytes: &[u8]| {
        TomlFile::from_bytes(Path::new("map"), bytes).and_then(|file| {
            map::parse_with(&file, Course::new, |path| {
                Err(FileError::new(path, "no file is read here"))
            })
        })
    };
    let Ok(course) = parse(bytes) else { return false };
    assert_eq!(parse(to_toml(course.map()).as_bytes()).as_ref(), Ok(&course));
    let input = Input::thrusting(vec2(1.0, 0.3)).with_boost(Some(Direction::Up));
    crate::maps::flight(&course.into(), input).take(TICKS).for_each(|ship| assert_finite(&ship));
    true
}

/// As a map's drawing. Says whether it was accepted.
pub fn drawing(bytes: &[u8]) -> bool {
    let Ok(course) = workshop::drawn(bytes) else { return false };
    crate::maps::flight(&course.into(), Input::thrusting(vec2(1.0, 1.0)))
        .take(TICKS)
        .for_each(|ship| assert_finite(&ship));
    true
}

/// As a ship's picture. Says whether it was accepted.
pub fn picture(bytes: &[u8]) -> bool {
    let file = TomlFile::from_bytes(Path::new("ship"), b"format = 1\nname = 'S'\nimage = 's.png'")
        .unwrap();
    let Ok(ship) = ship::parse_with(&file, |_| Ok(bytes.to_vec())) else { return false };
    let course = course().for_craft(&ship.craft).into();
    crate::maps::flight(&course, Input::thrusting(vec2(0.3, 1.0)))
        .take(TICKS)
        .for_each(|ship| assert_finite(&ship));
    true
}

/// As a replay file, and as the body of one: no fuzzer gets past a CRC. Says whether it was flown.
pub fn replay(bytes: &[u8]) -> bool {
    let Some(mut replay) =
        Replay::from_bytes(bytes).ok().or_else(|| codec::decode::<Replay>(bytes).ok())
    else {
        return false;
    };
    replay.end.0 = replay.end.0.min(TICKS as u32);
    replay.verify().ok();
    let Ok(mut playback) = replay.play() else { return false };
    (0..TICKS).for_each(|_| playback.step());
    playback.race().ships().iter().for_each(assert_finite);
    !playback.race().standings().is_empty()
}

fn assert_finite(ship: &Ship) {
    let Ship { position, velocity, fuel, clock, .. } = ship;
    assert!(
        [position.x, position.y, velocity.x, velocity.y, *fuel, clock.0]
            .iter()
            .all(|x| x.is_finite()),
        "{ship:?}"
    );
}

/// Splits `bytes` into packets, each after a byte that says its kind and two that give its length.
fn packets(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let (&[kind, low, high], rest) = bytes.split_first_chunk()?;
        let packet;
        (packet, bytes) =
            rest.split_at(usize::from(u16::from_le_bytes([low, high])).min(rest.len()));
        Some((kind, packet))
    })
}

/// One packet for [`messages`]. Kinds 0 to 2 go to the server, from a stranger, and from the host as a
/// message and as a datagram; 3 and 4 go to a client as a message and as a datagram.
pub fn packet(kind: u8, bytes: &[u8]) -> Vec<u8> {
    [&[kind][..], &(bytes.len() as u16).to_le_bytes(), bytes].concat()
}

/// As a run of [`packet`]s, to a server and a client that are each in a race.
pub fn messages(bytes: &[u8]) {
    let mut now = Timestamp::START;
    let (mut server, mut session) =
        (racing_server(now), racing_session(now, course().map().clone()));
    let mut scene: Option<(std::sync::Arc<Course>, Scene)> = None;
    for (kind, packet) in packets(bytes).take(64) {
        match kind % 5 {
            0 => server.handle_message(now, Peer(2), packet),
            1 => server.handle_message(now, Peer(1), packet),
            2 => server.handle_datagram(now, Peer(1), packet),
            3 => session.handle_message(now, packet),
            _ => session.handle_datagram(now, packet),
        }
        for _ in 0..=kind / 5 {
            now += TICK;
            server.handle_timeout(now);
        }
        while server.poll_output().is_some() {}
        session.handle_timeout(now);
        session.poll_timeout();
        let Some(flight) = session.flight() else { continue };
        scene.take_if(|(course, _)| !std::sync::Arc::ptr_eq(course, flight.course()));
        let (course, scene) =
            scene.get_or_insert_with(|| (flight.course().clone(), Scene::new(flight)));
        scene.update(flight, now);
        scene.order();
        if let Some(prediction) = flight.own_ship().map(|cockpit| cockpit.prediction()) {
            Preview::of(*prediction.ship(), course, prediction.sky().clone());
        }
    }
}

fn racing_server(now: Timestamp) -> Server {
    let token = Token([1; 16]);
    let mut server = Server::new(
        Settings { host: Some(token), ..crate::maps::racing(crate::maps::dash(300.0), 1) },
        now,
    );
    for peer in [Peer(1), Peer(2)] {
        server.handle_connected(now, peer, [10, 0, 0, 1].into(), crate::network::binding(Peer(0)));
        server.handle_message(now, peer, &Greeting::ours().to_bytes());
    }
    for message in [
        ToServer::Join(Join {
            name: "Al".to_owned(),
            role: Role::Pilot,
            token,
            ticket: None,
            automatic: false,
        }),
        ToServer::Ready(true),
    ] {
        server.handle_message(now, Peer(1), &codec::encode(&message));
    }
    server.handle_timeout(now);
    assert_eq!(server.races().count(), 1);
    server
}

fn racing_session(now: Timestamp, map: Map) -> Session {
    let mut session = Session::new(Profile::person("Al"), now);
    session.handle_timeout(now);
    session.handle_connected(now, crate::network::binding(Peer(0)), Token([1; 16]));
    session.handle_message(now, &Greeting::ours().to_bytes());
    let welcome = Welcome {
        proof: None,
        server: "Test".to_owned(),
        name: "Al".to_owned(),
        host: false,
        web: None,
    };
    for message in [ToClient::Welcome(welcome), briefing(map)] {
        session.handle_message(now, &codec::encode(&message));
    }
    assert!(session.flight().is_some());
    session
}

fn briefing(mut map: Map) -> ToClient {
    (map.contact.enabled, map.weapons.enabled) = (true, true);
    let lineup = Lineup::of([None, Some(&workshop::block(3, 2))]);
    let entrants = ["Al", "Bo"].map(|name| Entrant { name: name.to_owned(), filler: false }).into();
    ToClient::Race(Box::new(Briefing {
        race: RaceId(1),
        map,
        entrants,
        lineup,
        liveries: Livery::all().take(2).collect(),
        you: Some(ShipId(0)),
        occasion: Occasion::Race,
    }))
}

/// An honest run of every kind of packet, as a place for mutation to start from.
pub fn conversation() -> Vec<u8> {
    use latehome_net::wire::{Arrival, Command, Down, Echo, Inputs, Own, Snapshot, Up};
    use latehome_shared::race::{Outcome, Standing};
    use latehome_shared::sighting::Sighting;
    use latehome_shared::time::Tick;

    let (course, input) = (course(), Input::thrusting(vec2(1.0, 0.0)));
    let (ship, race, outcome) =
        (Ship::at_start(&course), RaceId(1), Outcome::Unfinished { distance_left: 5 });
    let snapshot = |clock| {
        let own = Some(Own { ship, acknowledged: Tick(3), late: 0 });
        let rivals = vec![Sighting::of(ShipId(1), &ship, input, &course)];
        codec::encode(&Down::Snapshot(Snapshot {
            race,
            clock,
            echo: Some(Echo { serial: 1, age: 40 }),
            own,
            rivals,
        }))
    };
    let join = Join {
        name: "Zoë".to_owned(),
        role: Role::Spectator,
        token: Token([2; 16]),
        ticket: Some(7),
        automatic: true,
    };
    let results = vec![Standing { place: 1, name: "Al".to_owned(), outcome, crashes: 0 }];
    [
        packet(250, &codec::encode(&ToServer::Join(join))),
        packet(251, &codec::encode(&ToServer::Command(Command::Kick("Zoë".to_owned())))),
        packet(
            252,
            &codec::encode(&Up::Inputs(Inputs {
                race,
                serial: 1,
                until: Tick(9),
                changes: vec![(4, input)],
            })),
        ),
        packet(1, &codec::encode(&ToServer::Chat("Hello".to_owned()))),
        packet(1, &codec::encode(&ToServer::Command(Command::SetRules(Default::default())))),
        packet(1, &codec::encode(&ToServer::WarmUp)),
        packet(1, &codec::encode(&ToServer::Craft(Some(workshop::block(2, 2).design().clone())))),
        packet(3, &codec::encode(&ToClient::Bulletin(Default::default()))),
        packet(54, &snapshot(2)),
        packet(54, &snapshot(14)),
        packet(
            3,
            &codec::encode(&ToClient::Arrived(
                vec![Arrival { ship: ShipId(1), outcome }],
                Some(Tick(90)),
            )),
        ),
        packet(3, &codec::encode(&briefing(crate::maps::dash(300.0)))),
        packet(54, &snapshot(5)),
        packet(3, &codec::encode(&ToClient::Results(results))),
    ]
    .concat()
}
