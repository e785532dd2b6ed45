//! Knockouts: who goes out, the ghosts that they become, and a restart.

use latehome_formats::to_toml;
use latehome_server::runtime::unfinished_cup;
use latehome_shared::flight::{ShipId, Weapon};

use super::*;

fn knockout() -> Settings {
    let mut map = dash(300.0);
    (map.start.velocity, map.race.cutoff) = (Vec2::ZERO, 10.0);
    Settings { max_players: 40, ..ruled(map, |rules| rules.knockout = true) }
}

fn final_order(network: &Network) -> Vec<(u32, &str)> {
    network.cups[0].iter().map(|line| (line.place, line.name.as_str())).collect()
}

#[test]
fn the_last_go_out_until_one_is_left_and_the_cup_lists_them_from_the_winner_to_the_first_out() {
    for (count, fields) in [(2, &[2][..]), (12, &[12, 8, 6, 4, 3, 2])] {
        let mut network = party(knockout(), field(count));
        for (race, &field) in fields.iter().enumerate() {
            network.until(20.0, |network| network.tick() > Some(0));
            let going_out = field - fields.get(race + 1).unwrap_or(&1);
            assert_eq!(usize::from(lobby(&network).going_out), going_out);
            after_races(&mut network, race + 1);
            let replay = Replay::from_bytes(&network.replays[race].to_bytes()).unwrap();
            assert_eq!((replay.entrants.len(), replay.results.len()), (count, field));
            assert_eq!(replay.verify(), Ok(()));
        }
        let names = Vec::from_iter(field(count).map(|pilot| pilot.name));
        assert_eq!(final_order(&network), Vec::from_iter((1..).zip(names.iter().map(|it| &**it))));
        assert!(lobby(&network).is_cup_over());
    }
}

#[test]
fn forty_pilots_who_dead_heat_every_time_still_end_with_one_winner() {
    let mut network = Network::new(Settings { quorum: Some(40), ..knockout() }, 1);
    network.step = std::time::Duration::from_millis(20);
    (0..40).for_each(|_| _ = network.join(paced("Twin", 1.0), Weather::CLEAN));
    network.until(200.0, |network| !network.cups.is_empty());
    assert!(final_order(&network).iter().map(|&(place, _)| place).eq(1..=40));
    assert_eq!(network.replays.len(), 9);
}

#[test]
fn a_ghost_shoots_nobody_and_is_waited_for_neither_in_the_lobby_nor_in_the_race() {
    let mut settings = knockout();
    (settings.rules.spec.contact, settings.rules.spec.weapons) = (true, true);
    let mut network = party(settings, field(3));
    after_races(&mut network, 1);
    let late = network.join(Profile::person("Late"), Weather::CLEAN);
    let waited = network.until(60.0, |network| network.tick().is_some());
    assert!(waited < 30.0, "only the show was waited for: {waited}");
    network.until(9.0, |network| network.tick() > Some(0));
    session(&mut network, late).steer(Input::COAST.with_trigger(Some(Weapon::Driver)));
    network.until(20.0, |network| {
        let Some(race) = network.server.races().next() else { return true };
        let ghosts = ShipId::all().take(4).map(|id| race.fleet().is_ghost(id));
        assert!(ghosts.eq([false, false, true, true]) && race.barrage().shots.is_empty());
        false
    });
    let replay = &network.replays[1];
    let Outcome::Finished { earth, .. } = replay.results[1].outcome else { panic!() };
    assert!(f64::from(replay.end.0) / 50.0 - earth.seconds() < 0.03);
    assert_eq!(final_order(&network), [(1, "P0"), (2, "P1"), (3, "P2")]);
}

#[test]
fn a_knockout_goes_on_after_a_restart_and_waits_for_a_contender_who_is_slow_to_return() {
    let mut network = party(knockout(), field(4));
    after_races(&mut network, 1);
    let scratch = Scratch::new();
    scratch.write("cup.toml", to_toml(network.cup.as_ref().unwrap()));
    let resume = unfinished_cup(&scratch.path("")).unwrap();
    network.restart_server(Settings { resume, quorum: Some(1), ..knockout() });
    network.machines[HOST].stalled = true;
    network.wait(20.0);
    assert_eq!(network.replays.len(), 1);
    network.machines[HOST].stalled = false;
    after_races(&mut network, 3);
    assert_eq!(final_order(&network), [(1, "P0"), (2, "P1"), (3, "P2"), (4, "P3")]);
    assert!(!network.cup.unwrap().is_unfinished());
}

#[test]
fn a_contender_who_walks_away_goes_out_in_place_of_the_slowest() {
    let mut network = party(knockout(), field(4));
    after_races(&mut network, 1);
    network.machines[1].stalled = true;
    network.server.handle_disconnected(network.now(), network.peer(1), true);
    after_races(&mut network, 3);
    assert_eq!(final_order(&network), [(1, "P0"), (2, "P2"), (3, "P1"), (4, "P3")]);
}

#[test]
fn serve_takes_the_knockouts_flags_and_refuses_those_that_contradict_it() {
    let scratch = Scratch::with_map(&dash(100.0));
    scratch
        .run("serve --bind 127.0.0.1:0 --no-discovery --knockout --teams")
        .assert(2, &["--knockout", "teams"]);
    scratch
        .run("serve --bind 127.0.0.1:0 --no-discovery --knockout --cup 3")
        .assert(2, &["--knockout", "--cup"]);
    let (server, address) = scratch.serve("--players 1 --races 1 --knockout --no-assist");
    let bot = scratch.bot(&address, "--pilot forward");
    assert_eq!(server.event("cup_finished")["standings"][0]["place"], 1);
    assert_eq!(bot.finish().json()[0]["results"][0]["assisted"], false);
}
