//! The real window, under Xvfb, played by key presses.

use latehome_server::runtime::Identity;
use latehome_shared::map::{Earth, Map};
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{dash, space};
use latehome_tests::process::{Process, eventually};

use crate::event::{Event, planned};
use crate::scratch::Scratch;
use crate::screen::Screen;

/// The ship starts at rest, and only thrust down and to the left can bring it to Earth.
fn earth_below_left() -> Map {
    let mut map = space(Vec2::ZERO, Vec2::ZERO);
    map.earth = Some(Earth { position: vec2(-350.0, 350.0), radius: 250.0, mass: 0.0 });
    // A window can be slow to open, so a rival's arrival leaves it plenty of time.
    (map.race.time_limit, map.race.cutoff) = (2000, 10.0);
    map
}

#[test]
fn a_player_joins_and_flies_home_by_the_arrow_keys() {
    let (scratch, screen) = (Scratch::with_map(&earth_below_left()), Screen::new());
    let (server, address) = scratch.serve("--players 1 --races 1");
    let game = screen.open(scratch.game_unaided(&format!("join {address} --name Ann --ready")));
    screen.xdotool("keydown Left keydown Down");

    let line = &server.event("results")["results"][0];
    assert_eq!((&line["name"], &line["status"]), (&"Ann".into(), &"finished".into()));
    let shown = [game.line(), game.line(), game.line()];
    assert!(
        shown[2].contains(&format!("{:.3} s", line["earth_seconds"].as_f64().unwrap())),
        "{shown:?}"
    );
    game.signal("TERM");
    game.finish().assert(0, &[]);
}

#[test]
fn a_host_on_a_french_keyboard_flies_by_the_keys_where_wasd_would_be() {
    let (scratch, screen) = (Scratch::with_map(&earth_below_left()), Screen::new());
    // Xvfb takes a new layout only once its test keyboard has been used.
    screen.xdotool("key shift");
    screen.run("setxkbmap", "fr");
    let host = screen.open(scratch.game_unaided(
        "host --bind 127.0.0.1:0 --no-discovery --map map.toml --player Ann --players 2 --ready",
    ));
    screen.xdotool("keydown q keydown s");
    let guest = scratch.bot(host.log("latehome join").rsplit(' ').next().unwrap(), "--pilot ace");

    let results = guest.event("results");
    let ann =
        results["results"].as_array().unwrap().iter().find(|line| line["name"] == "Ann").unwrap();
    assert_eq!(ann["status"], "finished");
    host.signal("INT");
    let ended = host.finish();
    ended.assert(0, &[]);
    assert!(!ended.stderr.contains("ALSA"), "{ended:?}");
    guest.finish().assert(0, &[]);
}

#[test]
fn a_mouse_alone_reaches_the_settings_and_they_are_kept() {
    let (scratch, screen) = (Scratch::new(), Screen::new());
    let mut menu = scratch.menu();
    menu.env("LATEHOME_LOG", "latehome::targets=debug");
    let game = screen.open(menu);
    let first_screen = game.log("Quit@");
    screen.click(&first_screen, "Settings");
    let settings = game.log("Lensing@");
    screen.click(&settings, "Lensing");
    screen.click(&settings, "Back");
    screen.click(&first_screen, "Quit");
    game.finish().assert(0, &[]);
    assert!(
        std::fs::read_to_string(scratch.path("home/settings.toml"))
            .unwrap()
            .contains("lensing = false")
    );
}

#[test]
fn a_time_trial_is_kept_as_the_best_run_and_verifies() {
    let (scratch, screen) = (Scratch::new(), Screen::new());
    let _game = screen.open(scratch.menu());
    // Practice, Time trial, the tutorial course, Start, a restart, and full thrust.
    screen
        .xdotool("key Down Down Return Up Up Return Down Down Right Up Up Return r keydown Right");
    let kept = eventually(|| {
        scratch
            .path("home/best")
            .read_dir()
            .ok()?
            .flatten()
            .find(|file| file.path().extension().is_some())
    });
    let verified = Process::start(scratch.server("verify --json").arg(kept.path())).finish().json();
    assert_eq!(
        (&verified[0]["map"], &verified[0]["results"][0]["status"]),
        (&"Tutorial".into(), &"finished".into())
    );
}

#[test]
fn a_replay_is_written_as_numbered_pictures() {
    let (scratch, screen) = (Scratch::with_map(&dash(250.0)), Screen::new());
    scratch.run("simulate --map map.toml --pilot forward --record .").assert(0, &[]);
    let film = || {
        Process::start(
            scratch.game("replay 0001.lhr --frames film --fps 4").env("DISPLAY", &screen.display),
        )
        .finish()
    };
    // The race takes just over a second, and a second more is shown.
    film().assert(0, &["Wrote 9 frames"]);
    let [first, later] = ["00000", "00003"]
        .map(|name| std::fs::read(scratch.path(&format!("film/{name}.png"))).unwrap());
    assert!(
        first.starts_with(b"\x89PNG")
            && first[16..24] == [0, 0, 5, 0, 0, 0, 2, 208]
            && first != later
    );
    film().assert(2, &["frames in it already"]);
}

#[test]
fn the_join_screen_asks_a_tournaments_pilot_for_their_code_and_takes_them_to_their_race() {
    let (scratch, screen) =
        (planned(&["Ann"], "[[stage]]\nkind = 'final'\nmap = 'map.toml'"), Screen::new());
    let event = Event::open(&scratch);
    let game = screen.open(scratch.menu());
    screen.xdotool(&format!("key Down Return Return type {}", event.text("address")));
    screen.xdotool("key Return");
    game.log("Asking for a join code");
    screen.xdotool(&format!("type {}", event.code("Ann").to_lowercase()));
    screen.xdotool("key Return");
    event.until("checked_in", 1);
    event.admin("start");
    assert_eq!(event.server.event("results")["results"][0]["name"], "Ann");
    assert_eq!(event.admin("race 1")["results"][0]["connection"]["through_bot"], false);
}

// A debug build stops at any target that is too small for a finger, so these two check those too.

#[test]
fn on_a_phones_screen_the_course_and_the_keys_turn_together() {
    let mut map = earth_below_left();
    map.earth = Some(Earth { position: vec2(450.0, 0.0), radius: 250.0, mass: 0.0 });
    for (size, towards_earth) in [("360 640", "Up"), ("640 360", "Right")] {
        let (scratch, screen) = (Scratch::with_map(&map), Screen::new());
        let (server, address) = scratch.serve("--players 1 --races 1");
        let game = screen.open(scratch.game(&format!("join {address} --name Ann --ready")));
        screen.xdotool(&format!("getwindowfocus windowsize --sync {size} keydown {towards_earth}"));

        let status = &server.event("results")["results"][0]["status"];
        assert_eq!(status, "finished", "in a window of {size}");
        game.line();
        game.signal("TERM");
        game.finish().assert(0, &[]);
    }
}

#[test]
fn on_a_phones_screen_the_keys_reach_every_menu_and_the_rows_that_are_out_of_sight() {
    // Each ends back at the first screen.
    let host = "Return Escape";
    let join_and_its_prompt = "Return Return Escape Escape";
    let tutorial_and_its_menu = "Return Return Escape Up Return Escape";
    let replays = "Return Escape";
    // Up goes round to Back, and then to Keys, which is the last row.
    let rebinding = "Return Up Up Return Return p Escape Escape";
    let visits = [host, join_and_its_prompt, tutorial_and_its_menu, replays, rebinding, "Return"];
    for size in ["360 640", "640 360"] {
        let (scratch, screen) = (Scratch::new(), Screen::new());
        let game = screen.open(scratch.menu());
        screen.xdotool(&format!("getwindowfocus windowsize --sync {size}"));
        screen.xdotool(&format!("key {}", visits.join(" Down ")));
        game.finish().assert(0, &[]);
        let settings = std::fs::read_to_string(scratch.path("home/settings.toml")).unwrap();
        assert!(settings.contains(r#"up = ["P", "W"]"#), "{settings}");
    }
}

#[test]
fn a_newcomer_types_a_name_over_the_suggestion_and_is_asked_only_once() {
    let (scratch, screen) = (Scratch::new(), Screen::new());
    let mut first_time = scratch.game("--no-discovery");
    first_time.env("LATEHOME_LOG", "latehome::targets=debug");
    let game = screen.open(first_time);
    game.log("Cancel@");
    screen.xdotool("type Hosty");
    // The name, not now for the tutorial, and Quit.
    screen.xdotool("key Return Escape Up Return");
    game.finish().assert(0, &[]);
    let settings = std::fs::read_to_string(scratch.path("home/settings.toml")).unwrap();
    assert!(settings.contains("name = \"Hosty\""), "{settings}");
    let game = screen.open(scratch.game("--no-discovery"));
    screen.xdotool("key Up Return");
    game.finish().assert(0, &[]);
}

#[test]
fn a_host_uses_the_windows_key_before_the_users_own_and_keeps_the_replay() {
    let (scratch, screen) = (Scratch::with_map(&latehome_tests::maps::dash(300.0)), Screen::new());
    let keys = ["home/host", "home"]
        .map(|folder| Identity::kept_in(&scratch.path(folder)).unwrap().fingerprint());
    let host = screen.open(scratch.game(
        "host --bind 127.0.0.1:0 --no-discovery --map map.toml --player Ann --players 3 --ready",
    ));
    let invitation = host.log("latehome join");
    let (address, announced) = invitation.rsplit(' ').next().unwrap().split_once('#').unwrap();
    assert_eq!(announced, keys[0].to_string());
    let invited =
        |key, name| scratch.bot(&format!("{address}#{key}"), &format!("--pilot ace --name {name}"));
    invited(keys[1], "Cy").finish().assert(1, &["not the one in the invitation"]);
    let guests = ["Al", "Bo"].map(|name| invited(keys[0], name));
    for guest in &guests {
        assert_eq!(guest.event("results")["results"].as_array().unwrap().len(), 3);
    }
    assert_eq!(scratch.path("home/host/replays").read_dir().unwrap().count(), 1);
    host.signal("INT");
    host.finish().assert(0, &[]);
}

#[test]
fn the_menu_goes_on_with_a_cup_that_had_a_password_only_once_it_has_one() {
    let (scratch, screen) = (Scratch::with_map(&dash(100.0)), Screen::new());
    let (server, address) = scratch.serve("--data home/host --cup 3 --races 1 --password orbit");
    let _al = scratch.bot(&address, "--pilot forward --password orbit");
    server.finish().assert(0, &[]);
    let mut menu = scratch.menu();
    menu.env("LATEHOME_LOG", "info,latehome::targets=debug");
    let game = screen.open(menu);
    screen.click(&game.log("Quit@"), "Host");
    for keys in ["Return", "a p o g e e Return"] {
        screen.click(&game.log("race 2 of 3@"), "race 2 of 3");
        game.log("Done@");
        screen.xdotool(&format!("key {keys}"));
    }
    let invitation = game.log("latehome join");
    let invitation = invitation.rsplit(' ').next().unwrap();
    scratch.bot(invitation, "--pilot forward").finish().assert(1, &["password"]);
    game.signal("TERM");
    game.finish().assert(0, &[]);
}
