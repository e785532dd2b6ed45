//! Every screen at every size, with long names and crowds: no text is cut or covered, and nothing covers
//! the pilot's ship or a control.

use std::fs::DirEntry;
use std::net::SocketAddr;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use latehome::session::{Profile, Session};
use latehome_formats::to_toml;
use latehome_net::wire::Emote;
use latehome_tests::maps::dash;
use latehome_tests::process::eventually;
use latehome_tests::web_client::WebClient;

use crate::event::{Event, bots, planned};
use crate::scratch::Scratch;
use crate::tour::{Hand, Tour, WIDEST_NAME, returning};

const OFFLINE: &str = "--no-discovery --bind 127.0.0.1:0";

type Order = Box<dyn FnOnce(&mut Vec<WebClient>) + Send>;

/// Guests with long names, who touch no control.
struct Crowd {
    server: SocketAddr,
    orders: Sender<Order>,
}

impl Crowd {
    /// Nobody yet, at the game that `host` has opened.
    fn at(host: &mut Tour) -> Self {
        let invitation = host.logged("latehome join");
        let server = invitation.rsplit(' ').next().unwrap().split('#').next().unwrap();
        let (orders, inbox) = mpsc::channel::<Order>();
        thread::spawn(move || {
            let mut guests = Vec::new();
            loop {
                match inbox.recv_timeout(Duration::from_millis(20)) {
                    Ok(order) => order(&mut guests),
                    Err(RecvTimeoutError::Timeout) => guests.iter_mut().for_each(WebClient::poll),
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        Self { server: server.parse().unwrap(), orders }
    }

    /// Has the guests' thread do something, and waits until it has.
    fn order(&self, order: impl FnOnce(&mut Vec<WebClient>) + Send + 'static) {
        let (unfinished, finished) = mpsc::channel::<()>();
        let order = move |guests: &mut Vec<WebClient>| {
            order(guests);
            drop(unfinished);
        };
        self.orders.send(Box::new(order)).ok();
        finished.recv().ok();
    }

    /// Brings in guests until there are `pilots`, counting the host.
    fn grow_to(&self, pilots: usize) {
        let server = self.server;
        self.order(move |guests| {
            for number in guests.len() + 2..=pilots {
                let name = format!("Wolfeschlegelmann {number}");
                let mut guest = WebClient::new(Profile::person(&name), server);
                guest.until(|session| session.welcome().is_some());
                guests.push(guest);
                guests.iter_mut().for_each(WebClient::poll);
            }
        });
    }

    /// Has the first five guests do something.
    fn have_some(&self, act: fn(&mut Session)) {
        self.order(move |guests| guests.iter_mut().take(5).for_each(|it| act(&mut it.session)));
    }

    /// Sends everyone away, before their server closes.
    fn leave(self) {
        self.order(Vec::clear);
    }
}

fn host(scratch: &Scratch, rules: &str, hand: Hand) -> Tour {
    Tour::new(returning(scratch, &format!("host {OFFLINE} --max-players 64 {rules}")), hand)
}

#[test]
fn the_audit_finds_the_faults_of_a_window_that_is_too_small() {
    let scratch = Scratch::new();
    let mut tour = Tour::new(returning(&scratch, "practice tutorial"), Hand::Finger);
    tour.see("Boost");
    tour.resize("150x130");
    let faults = tour.take_faults().join("\n");
    for kind in ["is cut to", "covers your ship", "is out of the window"] {
        assert!(faults.contains(kind), "nothing {kind}:\n{faults}");
    }
}

/// The causes are due only after a minute, which the menus fill.
#[test]
fn the_menus_fit_and_a_host_who_is_alone_meanwhile_is_told_the_usual_causes() {
    let scratch = Scratch::new();
    let mut lonely = host(&scratch, "", Hand::Mouse);
    assert!(!lonely.see("Scan to race").contains("Nobody here"));
    lonely.audit("lobby of 1", "0 of 1 ready");

    first_visit();
    menus();
    flying_alone();

    lonely.audit("causes", "Nobody here yet");
    let shown = lonely.see("Nobody here yet");
    let causes = ["Another network", "Mobile data", "firewall", "Guest Wi-Fi"];
    assert!(causes.map(|cause| shown.find(cause).unwrap()).is_sorted(), "{shown}");
    lonely.visit("Wi-Fi code", "network's name");
    lonely.answer(&"W".repeat(32));
    lonely.audit("wi-fi password", "Its password");
    lonely.answer("periastron");
    lonely.audit("two codes", "Join the Wi-Fi");
    lonely.visit("Show the QR code", "Back");
    lonely.finish();
}

/// A newcomer, whose damaged settings put a notice over their first screens.
fn first_visit() {
    let scratch = Scratch::new();
    let game = returning(&scratch, OFFLINE);
    scratch.write("home/settings.toml", "format = 1\nvolume = 'loud'");
    let mut tour = Tour::new(game, Hand::Mouse);
    assert!(!tour.see("couldn't be read").contains(".toml"));
    tour.audit("first visit", "Your name");
    tour.visit("Letters", "Shift");
    tour.answer(WIDEST_NAME);
    tour.audit("welcome", "Welcome");
    tour.visit("Not now", "Quit");
    tour.finish();
}

fn menus() {
    let scratch = Scratch::new();
    let mut tour = Tour::new(returning(&scratch, OFFLINE), Hand::Mouse);
    tour.visit("Host", "phones");
    tour.visit("Your own rules", "Mode");
    tour.press("Done");
    tour.visit("Playlist", "An arena");
    tour.press("Done");
    tour.press("Back");
    tour.visit("Join", "Only watch");
    tour.visit("Type an address", "Cancel");
    tour.press("Cancel");
    tour.press("Back");
    tour.visit("Settings", "Volume");
    tour.visit("Keys", "First key");
    tour.visit("Thrust right", "Press a key");
    tour.finish();
}

fn flying_alone() {
    let is_replay = |file: &DirEntry| file.path().extension().is_some_and(|it| it == "lhr");
    let scratch = Scratch::new();
    let mut tour = Tour::new(returning(&scratch, OFFLINE), Hand::Finger);
    tour.visit("Practice", "Time trial");
    tour.visit("Time trial", "no time here");
    tour.press("Back");
    tour.visit("Next", "Bronze");
    tour.press("Back");
    tour.visit("Tutorial", "Hold a thumb");
    tour.audit("tutorial under way", "Boost");
    tour.visit("View", "Boost");
    tour.press("View");
    tour.visit("Menu", "Paused");
    tour.press("Leave");
    tour.visit("Match", "against bots");
    tour.visit("Start", "Cannon");
    tour.audit("match under way", "Cannon");
    tour.visit("Menu", "Paused");
    tour.finish();

    let scratch = Scratch::with_map(&dash(300.0));
    let mut tour = Tour::new(returning(&scratch, "practice map.toml"), Hand::Mouse);
    tour.audit("end of a trial", "Analysis");
    tour.visit("Analysis", "Replay");
    tour.press("Replay");
    tour.audit("replay", "Next ship");
    eventually(|| scratch.path("home/best").read_dir().ok()?.flatten().find(is_replay));
    tour.finish();

    let mut tour = Tour::new(returning(&scratch, OFFLINE), Hand::Mouse);
    tour.visit("Replays", "1 pilot");
    tour.finish();
}

/// Audits each act of a show on the host's screen and on the projector, until the act that waits.
fn follow_the_show(host: &mut Tour, projector: &mut Tour, pilots: usize) {
    host.see("Results");
    for act in 1.. {
        host.audit(&format!("act {act} with {pilots}"), "");
        projector.audit(&format!("projector's act {act} with {pilots}"), "");
        // An act also ends by itself, so a slow machine may miss one.
        host.resize("360x1990");
        let shown = host.see("");
        if !shown.contains("|Skip") {
            return;
        }
        host.press("Skip");
        host.see_other_than(&shown);
    }
}

#[test]
fn a_cup_fits_a_phone_and_a_projector_with_12_and_64_pilots() {
    let scratch = Scratch::with_map(&dash(1000.0));
    let rules = "--map map.toml --map map.toml --map map.toml --cup 2 --vote";
    let mut tour = host(&scratch, rules, Hand::Finger);
    let crowd = Crowd::at(&mut tour);
    let mut projector = Tour::new(scratch.game(&format!("watch {}", crowd.server)), Hand::Mouse);
    for pilots in [12, 64] {
        crowd.grow_to(pilots);
        crowd.have_some(|guest| guest.remark(&"What a long way home that was! ".repeat(4)));
        tour.audit(&format!("lobby of {pilots}"), "Rules, password");
        if pilots == 12 {
            projector.audit("projector's lobby", "Wolfe");
            tour.visit("Chat", "Say to everyone");
            tour.press("Cancel");
            tour.visit("Rules, password", "Kick");
            tour.press("Done");
        }
        tour.press("Start now");
        tour.audit(&format!("countdown of {pilots}"), "SPEED");
        crowd.have_some(|guest| guest.emote(Emote::ALL[0]));
        projector.audit(&format!("projector's race of {pilots}"), "");
        tour.audit(&format!("race of {pilots}"), "");
        follow_the_show(&mut tour, &mut projector, pilots);
        tour.visit("Results", "STANDINGS");
        tour.press("Back");
        tour.press("Lobby");
    }
    crowd.leave();
    tour.finish();
    projector.finish();
}

#[test]
fn every_other_contest_fits_for_a_pilot_and_for_a_watcher() {
    let contests = [
        ("flag", "--map citadel --mode flag", "HULL", Hand::Finger),
        ("deathmatch", "--map citadel --mode deathmatch", "HULL", Hand::Mouse),
        ("time attack", "--map map.toml --mode time-attack", "SPEED", Hand::Finger),
        ("knockout", "--map tutorial --knockout", "SPEED", Hand::Finger),
    ];
    for (name, rules, words, hand) in contests {
        let scratch = Scratch::with_map(&dash(100.0));
        let mut tour = host(&scratch, rules, hand);
        let crowd = Crowd::at(&mut tour);
        crowd.grow_to(12);
        let mut watcher = Tour::new(scratch.game(&format!("watch {}", crowd.server)), Hand::Mouse);
        tour.press("Start now");
        tour.audit(name, words);
        watcher.audit(&format!("watching {name}"), words);
        watcher.finish();
        if hand == Hand::Mouse {
            tour.press("Emotes");
            tour.audit("emotes", "Nice");
            tour.visit("Menu", "The game goes on");
        }
        crowd.leave();
        tour.finish();
    }
}

#[test]
fn a_pilot_is_told_when_a_tournaments_knockout_starts_and_then_that_they_are_in_danger() {
    let stage =
        "[[stage]]\nkind = 'knockout'\nmap = 'map.toml'\nstarts = 2999-09-25T19:00:00+05:30";
    let scratch = planned(&[WIDEST_NAME], &(bots("forward", &["Al", "Bo"]) + stage));
    scratch.write("map.toml", to_toml(&dash(100_000.0)));
    let event = Event::open(&scratch);
    let join = format!("join {} --code {}", event.text("invitation"), event.code(WIDEST_NAME));
    let mut tour = Tour::new(returning(&scratch, &join), Hand::Finger);
    tour.audit("waiting for a stage", "Knockout: starting in");
    event.admin("start --now");
    tour.audit("in danger", "You are in danger of going out");
    eventually(|| {
        (event.admin("status")["flying"][0]["in_danger"][0] == WIDEST_NAME).then_some(())
    });
    tour.finish();
}

#[test]
fn a_tournaments_questions_and_tables_fit() {
    let scratch = planned(&[WIDEST_NAME], "[[stage]]\nkind = 'final'\nmap = 'map.toml'");
    let event = Event::open(&scratch);
    let mut tour = Tour::new(returning(&scratch, OFFLINE), Hand::Mouse);
    tour.press("Join");
    tour.press("Type an address");
    tour.see("Cancel");
    tour.answer(event.text("address"));
    tour.audit("join code", "join code");
    tour.answer(&event.code(WIDEST_NAME));
    tour.audit("tournament", "Scoreboard");
    event.server.signal("TERM");
    tour.audit("disconnected", "Disconnected");
    tour.finish();
}
