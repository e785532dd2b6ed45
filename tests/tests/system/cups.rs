//! Cups: points, rematches, and going on after the host has slept or restarted.

use latehome::session::Profile;
use latehome_formats::to_toml;
use latehome_server::hosting::Settings;
use latehome_server::runtime::unfinished_cup;
use latehome_shared::contest::Rules;
use latehome_shared::generator::{Length, Options};
use latehome_shared::pilot::PilotKind::Forward;
use latehome_tests::maps::{dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

use crate::scratch::{Scratch, kept};

/// Al and Bo thrust all the way and tie, and Cy coasts in behind them.
fn three_pilots(settings: Settings) -> Network {
    let mut network = Network::new(settings, 0);
    network.join(Profile::bot("Al", Forward), Weather::CLEAN);
    network.join(Profile::bot("Bo", Forward), Weather::CLEAN);
    network.join(Profile { always_ready: true, ..Profile::person("Cy") }, Weather::CLEAN);
    network
}

fn standings(network: &Network) -> String {
    let table = network.machines[2].session.lobby().unwrap().standings();
    Vec::from_iter(table.iter().map(|(place, name, points)| format!("{place} {name} {points}")))
        .join(", ")
}

fn after_races(network: &mut Network, races: usize) {
    network.until(400.0, |network| network.machines[2].results.len() == races);
}

#[test]
fn equal_places_score_equally_and_a_rematch_starts_from_nothing() {
    let settings = racing(dash(1000.0), 3);
    let mut network =
        three_pilots(Settings { rules: Rules { cup: 2, ..settings.rules }, ..settings });
    after_races(&mut network, 2);
    assert_eq!(standings(&network), "1 Al 6, 1 Bo 6, 3 Cy 2");
    assert!(network.machines[2].session.lobby().unwrap().is_cup_over());
    after_races(&mut network, 3);
    assert_eq!(standings(&network), "1 Al 3, 1 Bo 3, 3 Cy 1");
}

#[test]
fn after_a_restart_or_a_sleep_points_are_kept_and_the_broken_race_is_flown_again() {
    let mut rules = Rules { cup: 3, ..Rules::default() };
    rules.spec.options = Options { length: Length::Short, ..Options::default() };
    let settings = Settings { rules, quorum: Some(3), ..Settings::new(7) };
    let mut unbroken = three_pilots(settings.clone());
    after_races(&mut unbroken, 2);

    for restarts in [true, false] {
        let mut network = three_pilots(settings.clone());
        after_races(&mut network, 1);
        network.until(20.0, |network| network.tick() > Some(200));
        network.server_stalled = true;
        network.wait(20.0);
        if restarts {
            let scratch = Scratch::new();
            scratch.write("cup.toml", to_toml(network.cup.as_ref().unwrap()));
            let resume = unfinished_cup(&scratch.path("")).unwrap();
            network.restart_server(Settings { resume, quorum: Some(3), ..Settings::new(99) });
        } else {
            let now = network.now();
            network.server.handle_slept(now);
        }
        network.server_stalled = false;
        after_races(&mut network, 2);
        assert_eq!(
            (network.replays[1].map.seed, standings(&network)),
            (Some(8), standings(&unbroken))
        );
    }
}

#[test]
fn a_cup_of_format_1_still_resumes() {
    let scratch = Scratch::with_map(&dash(100.0));
    let text = std::fs::read_to_string(kept("tests/fixtures/cup-1.toml")).unwrap();
    scratch.write("cup.toml", &text);
    assert_eq!(to_toml(&unfinished_cup(&scratch.path("")).unwrap().unwrap()), text);
    scratch.serve("--data . --cup 5").0.log("from race 3 of 5");
}

#[cfg(unix)]
#[test]
fn a_real_server_that_is_put_to_sleep_flies_the_race_again() {
    let scratch = Scratch::with_map(&dash(1500.0));
    let (server, address) = scratch.serve("--players 1 --races 1 --cup 2 --data data");
    let bot = scratch.bot(&address, "--pilot forward");
    server.event("started");
    server.signal("STOP");
    std::thread::sleep(std::time::Duration::from_secs(7));
    server.signal("CONT");
    server.event("started");
    assert_eq!(server.event("results")["results"], bot.finish().json()[0]["results"]);
    assert_eq!(unfinished_cup(&scratch.path("data")).unwrap().unwrap().flown, 1);
}
