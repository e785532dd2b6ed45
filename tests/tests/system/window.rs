//! The real window, under Xvfb, played by key presses.

use std::process::Command;

use latehome_shared::map::{Earth, Map};
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::space;
use latehome_tests::process::Process;

use crate::desk::Desk;

/// An X server of its own.
struct Screen {
    server: Process,
    display: String,
}

impl Screen {
    fn new() -> Self {
        let arguments = "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24";
        let server = Process::start(Command::new("Xvfb").args(arguments.split(' ')));
        Self { display: format!(":{}", server.line()), server }
    }

    /// Starts the game, and gives its window the keyboard.
    fn open(&self, mut game: Command) -> Process {
        let game = Process::start(game.env("DISPLAY", &self.display));
        self.xdotool("search --sync --onlyvisible --name ^Late.Home$ windowfocus --sync");
        game
    }

    fn xdotool(&self, arguments: &str) {
        let mut xdotool = Command::new("xdotool");
        Process::start(xdotool.args(arguments.split(' ')).env("DISPLAY", &self.display))
            .finish()
            .assert(0, &[]);
    }
}

impl Drop for Screen {
    /// Killed outright, it would leave its socket behind.
    fn drop(&mut self) {
        self.server.signal("TERM");
    }
}

/// The ship starts at rest, and only thrust down and to the left can bring it to Earth.
fn earth_below_left() -> Map {
    let mut map = space(Vec2::ZERO, Vec2::ZERO);
    map.earth = Some(Earth { position: vec2(-350.0, 350.0), radius: 250.0, mass: 0.0 });
    map.race.time_limit = 2000;
    map
}

#[test]
fn a_player_joins_gets_ready_and_flies_home_by_the_keys() {
    let (desk, screen) = (Desk::with_map(&earth_below_left()), Screen::new());
    let (server, address) = desk.serve("--players 1 --races 1");
    let game = screen.open(desk.game(&format!("join {address} --name Ann")));
    screen.xdotool("key Return keydown Left keydown Down");

    let line = &server.event("results")["results"][0];
    assert_eq!((&line["name"], &line["status"]), (&"Ann".into(), &"finished".into()));
    let shown = [game.line(), game.line(), game.line()];
    assert!(
        shown[2].contains(&format!("{:.3} s", line["earth_seconds"].as_f64().unwrap())),
        "{shown:?}"
    );
    screen.xdotool("keyup Left keyup Down key Escape");
    game.finish().assert(0, &[]);
}

#[test]
fn a_host_races_a_guest_who_has_no_window() {
    let (desk, screen) = (Desk::with_map(&earth_below_left()), Screen::new());
    let host = screen.open(
        desk.game("host --bind 127.0.0.1:0 --no-discovery --map map.toml --player Ann --players 2"),
    );
    screen.xdotool("key Return keydown a keydown s");
    let guest = desk.bot(host.log("latehome join").rsplit(' ').next().unwrap(), "--pilot ace");

    let results = guest.event("results");
    let ann =
        results["results"].as_array().unwrap().iter().find(|line| line["name"] == "Ann").unwrap();
    assert_eq!(ann["status"], "finished");
    host.line();
    screen.xdotool("keyup a keyup s key Escape");
    host.finish().assert(0, &[]);
    guest.finish().assert(0, &[]);
}
