//! Discovery, between network namespaces that the tests make.

use latehome_formats::{disk, to_toml};
use latehome_tests::process::{Process, eventually};
use serde_json::Value;

use crate::machine::Machine;
use crate::screen::Screen;

fn names_and_addresses(servers: &[Value]) -> String {
    Vec::from_iter(servers.iter().map(|each| {
        format!("{} {}", each["name"].as_str().unwrap(), each["address"].as_str().unwrap())
    }))
    .join(", ")
}

#[test]
fn a_host_with_two_networks_is_listed_on_each_at_the_address_that_works_there() {
    let host = Machine::first();
    let (wired, wireless) = (host.neighbour(1), host.neighbour(2));
    let servers = [
        "--name Everywhere --players 9",
        "--name Wired --bind 10.1.0.1:5000",
        "--name Loopback --bind 127.0.0.1:5001",
        "--name Shy --bind 0.0.0.0:5002 --no-discovery",
    ]
    .map(|arguments| host.serve(arguments));
    assert_eq!(
        names_and_addresses(&wired.list()),
        "Everywhere 10.1.0.1:27412, Wired 10.1.0.1:5000"
    );
    let heard = wireless.list();
    assert_eq!(names_and_addresses(&heard), "Everywhere 10.2.0.1:27412");
    assert_eq!(host.list().len(), 2, "a host's own servers are each listed once");

    let _bot = Process::start(
        &mut wireless
            .game(&format!("bot {} --pilot forward", heard[0]["invitation"].as_str().unwrap())),
    );
    servers[0].event("joined");
    eventually(|| (wired.list().first()?["players"] == 1).then_some(()));
}

/// The results that a window has printed next, from its title to the blank line.
fn results(window: &Process) -> Vec<String> {
    std::iter::repeat_with(|| window.line()).take_while(|line| !line.is_empty()).collect()
}

/// The rules that a player last hosted by: a cup of one race, on the tutorial course.
const REMEMBERED: &str = r#"
    [hosting.rules]
    venue = "tutorial"
    options = { length = "normal", difficulty = "normal", preset = "standard" }
    bots = 3
    bot_pilot = "rookie"
    nightmare = false
    cup = 1"#;

#[test]
fn two_windows_host_find_join_race_a_cup_and_have_a_rematch() {
    let ann = Machine::first();
    let bo = ann.neighbour(1);
    let [(anns_screen, anns_game), (bos_screen, bos_game)] =
        [(&ann, "Ann"), (&bo, "Bo")].map(|(machine, name)| {
            let settings = format!(
                "format = 1\nname = \"{name}\"\n[graphics]\nlow_effects = true\nframe_cap = 30\n{REMEMBERED}"
            );
            disk::replace(&machine.scratch.path("home/settings.toml"), settings.as_bytes())
                .unwrap();
            let screen = Screen::new();
            let game = screen.open(machine.game(""));
            (screen, game)
        });
    let cup = || latehome_server::runtime::latest_cup(&ann.scratch.path("home/host")).unwrap();

    // Host, and open the lobby.
    anns_screen.xdotool("key Return Return");
    anns_game.log("latehome join 10.1.0.1:27412");
    // Join, and then the first game that is found.
    bos_screen.xdotool("key Down Return");
    bos_game.log("Games found");
    bos_screen.xdotool("key Return");
    bos_game.log("Joined Ann's game as Bo");
    eventually(|| (bo.list().first()?["players"] == 2).then_some(()));

    let screens = [&anns_screen, &bos_screen];
    let both = |keys| screens.iter().for_each(|screen| screen.xdotool(keys));
    // Both are ready.
    both("key Return");
    for round in 1..=2 {
        // The host skips through the show, which ignores keys at first, to the rematch.
        if round == 2 {
            eventually(|| {
                both("key Return n");
                (bo.list().first()?["racing"] == true).then_some(())
            });
        }
        both("keydown Right");
        let seen = results(&anns_game);
        assert_eq!(results(&bos_game), seen);
        // A title, the headings, and four pilots: one of the three bots has left for Bo.
        assert!(
            seen.len() == 6
                && ["Ann", "Bo"].iter().all(|name| seen
                    .iter()
                    .any(|line| line.ends_with(name) && line.contains(" s "))),
            "{seen:?}"
        );
        let saved = cup().unwrap();
        assert_eq!((saved.flown, saved.rules.cup), (1, 1), "round {round}: {}", to_toml(&saved));
        both("keyup Right");
    }
}
