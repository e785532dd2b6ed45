//! What particular screens do, in the real window.

use std::process::Command;

use latehome_tests::maps::dash;
use latehome_tests::process::{Process, eventually};

use crate::scratch::Scratch;
use crate::tour::{Hand, Tour, returning};

const OFFLINE: &str = "--no-discovery --bind 127.0.0.1:0";

#[test]
fn a_camera_reads_the_hosts_wifi_code_and_the_password_is_kept_nowhere() {
    let scratch = Scratch::new();
    let mut tour =
        Tour::painted(returning(&scratch, &format!("host {OFFLINE} --bots 3")), Hand::Mouse);
    let lobby = tour.see("Scan to race");
    assert!(!lobby.contains("Key") && !lobby.contains("rookie"), "{lobby}");
    assert_eq!(lobby.matches("127.0.0.1").count(), 1, "{lobby}");
    tour.press("Wi-Fi code");
    tour.see("network's name");
    tour.answer(r#"Ann's "5G"; upstairs"#);
    tour.see("Its password");
    tour.answer("short");
    tour.see("8 to 64");
    tour.answer(r"peri\astron:1,2");
    tour.see("Join the Wi-Fi");

    for size in ["1280x720", "360x640"] {
        tour.resize(size);
        let picture = scratch.path("lobby.png");
        tour.screen.run("import", &format!("-window root -crop {size}+0+0 {}", picture.display()));
        let read = Process::start(Command::new("zbarimg").args(["-q", "--raw"]).arg(picture));
        let read = read.finish().stdout;
        let mut codes = Vec::from_iter(read.lines());
        codes.sort_unstable();
        assert_eq!(codes[0], r#"WIFI:T:WPA;S:Ann's \"5G\"\; upstairs;P:peri\\astron\:1\,2;;"#);
        assert!(codes[1].starts_with("http://127.0.0.1:"), "{codes:?}");
    }
    tour.game.signal("TERM");
    let log = tour.log.concat() + &tour.game.finish().stderr;
    assert!(!log.contains("astron"), "{log}");
    Process::start(&mut scratch.command("grep", "-r astron home")).finish().assert(1, &[]);
}

#[test]
fn a_double_tap_leaves_a_pilot_ready_and_all_the_chat_can_be_read_again() {
    let scratch = Scratch::with_map(&dash(100.0));
    let (_server, address) = scratch.serve("--players 2");
    let mut tour =
        Tour::new(returning(&scratch, &format!("join {address} --name Ann")), Hand::Finger);
    let ready = tour.find("Ready");
    tour.screen.xdotool(&format!("mousemove {ready} click --repeat 2 --delay 20 1"));
    for remark in ["first", "second", "third"] {
        tour.press("Chat");
        tour.see("Say to everyone");
        tour.answer(remark);
        tour.see(&format!("Ann: {remark}"));
    }
    assert!(tour.see("1 ready").contains("Not ready"));
    tour.press("Chat");
    let history = tour.see("Say to everyone");
    let places = ["third", "second", "first"].map(|remark| history.find(remark).unwrap());
    assert!(places.is_sorted(), "{history}");
}

#[test]
fn punctuation_is_bound_as_itself_and_a_key_that_cannot_be_bound_is_refused() {
    let scratch = Scratch::new();
    let mut tour = Tour::new(returning(&scratch, OFFLINE), Hand::Mouse);
    tour.press("Settings");
    tour.press("Keys");
    for (action, key, label) in [("Boost", "apostrophe", "'"), ("Cannon", "slash", "/")] {
        tour.press(action);
        tour.see("Press a key");
        tour.screen.xdotool("key grave");
        tour.see("can't be used");
        tour.screen.xdotool(&format!("key {key}"));
        tour.see(&format!("|{action}|{label}|"));
    }
    eventually(|| {
        let settings = std::fs::read_to_string(scratch.path("home/settings.toml")).ok()?;
        let bound = [r#"boost = ["Apostrophe""#, r#"driver = ["Slash""#];
        bound.iter().all(|line| settings.contains(line)).then_some(())
    });
}

#[test]
fn a_seed_is_typed_and_the_form_stays_put_while_its_course_is_made() {
    let scratch = Scratch::new();
    let mut tour = Tour::new(returning(&scratch, OFFLINE), Hand::Mouse);
    tour.press("Practice");
    tour.press("Time trial");
    tour.see("no time here");
    let seed = tour.find("Seed");
    tour.screen.xdotool(&format!("mousemove 40 {} click 1", seed.split(' ').nth(1).unwrap()));
    tour.see("course's seed");
    tour.answer("9007199254740992");
    tour.see("whole number");
    tour.answer("9007199254740991");
    tour.see("|9007199254740991|");
    assert_eq!(tour.find("Seed"), seed);
    tour.see("no time here");
    assert_eq!(tour.find("Seed"), seed);
}

#[test]
fn a_time_trial_shows_a_released_best_before_it_is_flown() {
    let scratch = Scratch::new();
    let game = returning(&scratch, OFFLINE);
    let best = crate::scratch::kept("tests/fixtures/release-2/home/best");
    Process::start(scratch.command("cp", "-r").arg(best).arg("home")).finish().assert(0, &[]);
    let mut tour = Tour::new(game, Hand::Mouse);
    tour.press("Practice");
    tour.press("Time trial");
    tour.see("no time here");
    let course = tour.find("Course");
    tour.screen.xdotool(&format!("mousemove {course} key Right"));
    assert!(tour.see("Your best: ").contains("|Tutorial|"));
    tour.press("Start");
    assert!(tour.see("SPEED").contains("Your best: "));
}
