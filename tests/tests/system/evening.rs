//! A guest's whole evening on a phone, in each of three browsers.
//!
//! With a folder named in `LATEHOME_PICTURES`, each step leaves a screenshot there.

use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};

use latehome_formats::to_toml;
use latehome_shared::map::Map;
use latehome_tests::browser::{Browser, Device, Engine, HOST, Tab};
use latehome_tests::maps::{dash, empty_arena};
use latehome_tests::process::Process;
use serde_json::{Value, json};

use crate::event::{Event, bots, planned};
use crate::page::{standing_start, thrust_along_the_course, wait_for_a_race, with_settings};
use crate::scratch::Scratch;

/// Notes the event in answer to which the game's text field was first given the focus.
const WATCH_THE_FOCUS: &str = "
    const focus = HTMLInputElement.prototype.focus;
    HTMLInputElement.prototype.focus = function () {
      window.focusedIn ??= window.event?.type ?? 'no event';
      focus.call(this);
    };";

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn a_guest_has_a_whole_evening_in_chromium() {
    evening(Engine::Chromium);
}

#[test]
#[ignore = "needs Firefox and geckodriver"]
fn a_guest_has_a_whole_evening_in_firefox() {
    evening(Engine::Firefox);
}

#[test]
#[ignore = "needs WebKitGTK's driver"]
fn a_guest_has_a_whole_evening_in_webkit() {
    evening(Engine::WebKit);
}

fn evening(engine: Engine) {
    let club = Scratch::with_map(&Map { name: "Amber".to_owned(), ..dash(200.0) });
    club.write("beryl.toml", to_toml(&Map { name: "Beryl".to_owned(), ..standing_start() }));
    club.write("field.toml", to_toml(&empty_arena()));
    let (server, address) =
        club.serve("--map beryl.toml --map field.toml --data data --cup 3 --vote");
    let cup = planned(
        &[],
        &(bots("forward", &["Ada", "Bo"]) + "[[stage]]\nkind = 'final'\nmap = 'map.toml'"),
    );
    let tournament = Event::open(&cup);
    let scoreboard =
        tournament.text("scoreboard").trim_start_matches("http://").trim_end_matches('/');
    let servers = [address.as_str(), scoreboard].map(|it| it.parse::<SocketAddr>().unwrap());
    let [game, scoreboard] = servers.map(|server| format!("http://{HOST}:{}", server.port()));

    let browser = Browser::guest(engine, &servers);
    let mut guest = Guest { phone: browser.tab(Device::IPHONE), engine, server, club: &club };
    guest.joins(&game);
    guest.votes_and_races_by_touch();
    guest.fights_a_match();
    guest.flies_a_time_attack();
    guest.sees_the_podium();
    faults_fail_the_test(&mut guest.phone);
    tournament.server.event("finished");
    guest.reads_the_scoreboard(&scoreboard);
}

struct Guest<'a> {
    phone: Tab<'a>,
    engine: Engine,
    server: Process,
    club: &'a Scratch,
}

impl Guest<'_> {
    fn joins(&mut self, site: &str) {
        let phone = &mut self.phone;
        phone.prepare(&with_settings("[graphics]\nframe_cap = 10"));
        phone.prepare(WATCH_THE_FOCUS);
        // The layout audit logs the words that are on the screen.
        phone.visit(&format!("{site}/play?audit"));
        assert_eq!(phone.evaluate("[devicePixelRatio, isSecureContext]"), json!([3, false]));
        phone.answer("Zoë 星");
        assert_eq!(self.server.event("joined")["name"], "Zoë 星");

        // An iPhone shows its keyboard only for a focus that is given during a touch.
        phone.find("Chat");
        phone.run("window.focusedIn = null;");
        phone.tap("Chat");
        phone.answer("Good luck");
        assert_eq!(phone.evaluate("focusedIn"), "touchend");

        // Plain HTTP has no wake lock, so a video keeps the screen on. WebKit counts only one with sound.
        phone.wait_for("!awake.paused && awake.videoWidth > 0");
        let is_audible =
            phone.evaluate("!awake.muted && awake.srcObject.getAudioTracks().length > 0");
        assert_eq!(is_audible, self.engine == Engine::WebKit);
        let extras =
            phone.evaluate("['antialias', 'depth'].filter((it) => gl.getContextAttributes()[it])");
        assert_eq!(extras, json!([]));
    }

    fn votes_and_races_by_touch(&mut self) {
        // A vote is lost if the phone has stalled for so long that it must join again.
        self.phone.tap_until("Beryl", |phone| phone.has_logged("Beryl|1 vote"));
        self.looks_at("lobby");
        self.phone.tap("Ready");
        assert_eq!(self.server.event("started")["map"], "Beryl");
        wait_for_a_race(&mut self.phone);

        self.phone.back();
        self.phone.find("Back to it");
        self.looks_at("menu");
        self.phone.tap("Back to it");
        self.phone.reload();
        assert!(self.phone.log("Joined").ends_with(" as Zoë 星"));
        wait_for_a_race(&mut self.phone);
        self.looks_at("race");

        thrust_along_the_course(&self.phone);
        assert_eq!(self.own_result()["status"], "finished");
        self.phone.lift();
        self.phone.find("Results");
        self.looks_at("winner");
        self.phone.tap_away("Results");
        self.phone.find("Back");
        self.looks_at("results");
    }

    fn fights_a_match(&mut self) {
        self.host_starts("--vote off --mode deathmatch --minutes 0.1");
        self.phone.tap("Beam");
        self.looks_at("match");
        assert_eq!(self.own_result()["status"], "fought");
    }

    fn flies_a_time_attack(&mut self) {
        self.host_starts("--mode time-attack --minutes 0.15");
        self.phone.find("Start again");
        self.looks_at("time attack");
        assert_eq!(self.own_result()["status"], "finished");
    }

    fn sees_the_podium(&mut self) {
        assert_eq!(self.server.event("cup_finished")["standings"][0]["name"], "Zoë 星");
        self.phone.log("You win the cup!");
        self.phone.reload();
        self.phone.log("You win the cup!");
        self.looks_at("podium");
    }

    fn reads_the_scoreboard(&mut self, site: &str) {
        let phone = &mut self.phone;
        phone.visit(site);
        phone.run("document.getElementById('find').focus();");
        phone.type_text("ad");
        phone.wait_for(
            "document.querySelector('#matches button:not([hidden])').innerText.includes('Ada')",
        );
        phone.visit(&format!("{site}/race/1"));
        phone.wait_for("document.querySelector('.chart').firstChild !== null");
        assert_eq!(phone.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
        self.looks_at("scoreboard");
    }

    /// The host changes the `rules`, and starts the next round without waiting for anyone.
    fn host_starts(&self, rules: &str) {
        for order in [&format!("rules {rules}"), "start"] {
            self.club.run(&format!("admin --data data {order}")).assert(0, &[]);
        }
        self.server.event("started");
    }

    /// The guest's row of the next results, once those have reached the phone.
    fn own_result(&mut self) -> Value {
        let row = self.server.event("results")["results"][0].take();
        self.phone.log("Raced");
        assert_eq!(row["name"], "Zoë 星");
        row
    }

    /// Checks that WebGL has refused nothing, which it says only in warnings that no script can read.
    fn looks_at(&self, step: &str) {
        assert_eq!(self.phone.evaluate("window.gl?.getError() ?? 0"), 0, "{step}");
        self.phone.keep_picture(step);
    }
}

/// Shows that the evening would have noticed each kind of fault, in this very browser.
fn faults_fail_the_test(phone: &mut Tab<'_>) {
    for (fault, complaint) in [
        ("console.error('on purpose')", "on purpose"),
        ("throw new Error('on purpose')", "on purpose"),
        ("Promise.reject(new Error('on purpose'))", "on purpose"),
        (
            "document.body.appendChild(document.createElement('iframe')).contentWindow.alert('on purpose')",
            "raised an alert",
        ),
    ] {
        let script = json!(format!("setTimeout(() => {{ {fault} }})"));
        let failure = catch_unwind(AssertUnwindSafe(|| {
            phone.run(&format!("document.head.append(Object.assign(document.createElement('script'), {{ text: {script} }}));"));
            phone.wait_for("false");
        }));
        let said = failure.unwrap_err().downcast::<String>().unwrap();
        assert!(said.contains(complaint), "{fault}: {said}");
    }
}
