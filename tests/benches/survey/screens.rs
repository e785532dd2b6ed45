//! From a press to the frame that shows its screen, in the real window. The times include starting `xdotool`,
//! the wait for a frame, and the layout's audit. They leave out the filling of pixels, which is a GPU's work.

use std::fs;

use latehome_tests::maps::dash;

use crate::scratch::Scratch;
use crate::timings::Timings;
use crate::timings::Wait::{Any, Brief, Unnoticed};
use crate::tour::{Hand, Tour, returning};

/// What is pressed, in order, and words of the screen that it leads to.
const MENUS: [(&str, &str); 25] = [
    ("Host", "phones"),
    ("Your own rules", "Mode"),
    ("Done", "phones"),
    ("Playlist", "Pick maps"),
    ("Done", "phones"),
    ("Back", "Quit"),
    ("Join", "Only watch"),
    ("Back", "Quit"),
    ("Settings", "Volume"),
    ("Back", "Quit"),
    ("Replays", "12 pilots"),
    ("Back", "Quit"),
    ("Practice", "Time trial"),
    ("Time trial", "no time here"),
    ("Back", "Tutorial"),
    ("Next", "Bronze"),
    ("Back", "Tutorial"),
    ("Tutorial", "Hold a thumb"),
    ("Menu", "Paused"),
    ("Leave", "Time trial"),
    ("Match", "against bots"),
    ("Start", "Cannon"),
    ("Menu", "Paused"),
    ("Leave", "against bots"),
    ("Back", "Time trial"),
];

fn follow(timings: &mut Timings, tour: &mut Tour, label: &str, words: &str) {
    // A form takes two frames to settle, and its buttons may move meanwhile.
    ["360x1990", "360x2000"].into_iter().for_each(|size| tour.resize(size));
    tour.find(label);
    timings.time(&format!("{label}, to \"{words}\""), Unnoticed, || {
        tour.press(label);
        tour.see(words)
    });
}

pub(crate) fn run(timings: &mut Timings) {
    let (scratch, scale) = (Scratch::with_map(&dash(9000.0)), timings.scale);
    let rookies = |count: usize| "--pilot rookie ".repeat(count);
    scratch.run(&format!("simulate --seed 5005 {} --record few", rookies(12))).assert(0, &[]);
    scratch.run(&format!("simulate --seed 5005 {} --record .", rookies(12 * scale))).assert(0, &[]);
    fs::create_dir_all(scratch.path("home/host/replays")).unwrap();
    for number in 1..=50 * scale {
        let copy = scratch.path(&format!("home/host/replays/{number:04}.lhr"));
        fs::copy(scratch.path("few/0001.lhr"), copy).unwrap();
    }
    let open = |timings: &mut Timings, what, arguments: &str, words| {
        timings.time(what, Brief, || {
            let mut tour = Tour::new(returning(&scratch, arguments), Hand::Finger);
            tour.see(words);
            tour
        })
    };
    let offline = "--no-discovery --bind 127.0.0.1:0";
    let mut tour = open(timings, "the menu, with 50 replays kept", offline, "Quit");
    MENUS.iter().for_each(|(label, words)| follow(timings, &mut tour, label, words));
    drop(tour);
    open(timings, "replay, of 12 ships", "replay 0001.lhr", "Next ship");

    let mut tour =
        open(timings, "host, to the lobby", &format!("host {offline} --max-players 200"), "ready");
    let invitation = tour.logged("latehome join");
    let _guests = timings.time("12 bots join it", Any, || {
        let guests = format!("--pilot forward --count {}", 12 * scale);
        let guests = scratch.bot(invitation.rsplit(' ').next().unwrap(), &guests);
        tour.see("forward");
        guests
    });
    follow(timings, &mut tour, "Rules, password", "Kick");
    follow(timings, &mut tour, "Done", "ready");
    follow(timings, &mut tour, "Start now", "SPEED");
}
