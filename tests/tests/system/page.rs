//! The browser client, in real Chromium. These need the page, which `scripts/test` builds in.

use std::process::Command;

use latehome_formats::to_toml;
use latehome_shared::map::{Earth, Map};
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::browser::{Browser, Device, Tab};
use latehome_tests::maps::{dash, space};
use latehome_tests::process::{Process, eventually};
use serde_json::{Value, json};

use crate::event::{Event, column, planned};
use crate::machine::Machine;
use crate::scratch::Scratch;
use crate::screen::Screen;

const SETTINGS: &str = "localStorage['latehome-1/files/settings.toml']";

/// The ships start at rest, and only thrust along the course brings them to Earth.
pub(crate) fn standing_start() -> Map {
    let mut map = space(Vec2::ZERO, Vec2::ZERO);
    map.earth = Some(Earth { position: vec2(5400.0, 0.0), radius: 5000.0, mass: 0.0 });
    (map.race.time_limit, map.race.cutoff) = (15_000, 10.0);
    map
}

/// A script that stores `settings`, unless some are stored. Someone who has them goes straight to the menu.
pub(crate) fn with_settings(settings: &str) -> String {
    let text = json!(format!("format = 1\n{settings}"));
    format!("{SETTINGS} ??= JSON.stringify({{ written: 0, base64: btoa({text}) }})")
}

/// The text of the settings that the browser has stored.
pub(crate) fn stored_settings(tab: &Tab<'_>) -> String {
    tab.evaluate(&format!("atob(JSON.parse({SETTINGS}).base64)")).as_str().unwrap().to_owned()
}

/// On an upright phone, the course runs up the screen.
pub(crate) fn thrust_along_the_course(phone: &Tab<'_>) {
    phone.slide([100.0, 500.0], [100.0, 400.0]);
}

pub(crate) fn wait_for_a_race(phone: &mut Tab<'_>) {
    phone.find_without("Boost", "Chat");
}

/// The text of the QR code on `screen`, once there is one.
fn scan(screen: &Screen, scratch: &Scratch) -> String {
    let picture = scratch.path("lobby.png").display().to_string();
    eventually(|| {
        screen.run("import", &format!("-window root {picture}"));
        let mut scanner = Command::new("zbarimg");
        let read =
            Process::start(scanner.args(["--quiet", "--raw", "--nodbus", &picture])).finish();
        Some(read.stdout.lines().next()?.to_owned())
    })
}

/// The page's folder as a static site, with no game server, and its URL.
pub(crate) fn static_site(scratch: &Scratch) -> (Process, String) {
    let folder = option_env!("LATEHOME_WEB").unwrap_or_default();
    std::os::unix::fs::symlink(folder, scratch.path("game")).unwrap();
    let (server, url) = file_server(scratch);
    (server, url + "game/")
}

/// A plain web server of the files in `scratch`, and its URL.
pub(crate) fn file_server(scratch: &Scratch) -> (Process, String) {
    let server =
        Process::start(&mut scratch.command("python3", "-um http.server 0 --bind 127.0.0.1"));
    let url = server.line().split(['(', ')']).nth(1).unwrap().to_owned();
    (server, url)
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn a_guest_at_pixel_ratio_3_scans_races_by_touch_scans_again_and_keeps_their_points() {
    let (laptop, screen) = (Machine::first(), Screen::new());
    let guests_machine = laptop.neighbour(1);
    laptop.scratch.write("map.toml", to_toml(&standing_start()));
    std::fs::create_dir(laptop.scratch.path("home")).unwrap();
    laptop
        .scratch
        .write("home/settings.toml", "format = 1\n[graphics]\nframe_cap = 10\nlow_effects = true");
    let _host = screen.open(laptop.game(
        "host --no-discovery --map map.toml --data data --cup 2 --players 2 --player Hal --ready",
    ));
    let url = scan(&screen, &laptop.scratch);
    assert_eq!(url, "http://10.1.0.1:27412/play");

    let chromium = Browser::chromium_in(guests_machine.command("sh", ""));
    let mut phone = chromium.tab(Device::IPHONE);
    phone.visit(&url);
    assert_eq!(phone.evaluate("isSecureContext"), false);
    phone.answer("Zoë");
    phone.log(" as Zoë");
    phone.tap("Ready");
    wait_for_a_race(&mut phone);

    phone.reload();
    assert!(phone.log("Joined").ends_with(" as Zoë"));
    wait_for_a_race(&mut phone);
    thrust_along_the_course(&phone);
    screen.xdotool("keydown Right");
    phone.find("Lobby");
    phone.lift();
    let unmoved = "scrollY === 0 && visualViewport.scale === 1 && getSelection().isCollapsed";
    assert_eq!(phone.evaluate(unmoved), true);

    // Scanning the code again opens a new tab.
    let mut new_tab = chromium.tab(Device::IPHONE);
    new_tab.visit(&url);
    assert!(new_tab.log("Joined").ends_with(" as Zoë"));
    phone.find("Take it back");
    drop(phone);
    new_tab.tap_away("Ready");
    wait_for_a_race(&mut new_tab);
    thrust_along_the_course(&new_tab);
    new_tab.find("Results");
    new_tab.lift();

    let verified = laptop.scratch.run("verify --json data/replays/0001.lhr data/replays/0002.lhr");
    let points_in = |race: &Value| {
        assert_eq!(column(&race["results"], "status"), "finished finished");
        let own = race["results"].as_array().unwrap().iter().find(|row| row["name"] == "Zoë");
        // Of two pilots, the first gets 2 points and the second 1.
        3 - own.unwrap()["place"].as_u64().unwrap()
    };
    let total: u64 = verified.json().iter().map(points_in).sum();
    let clubs_page = new_tab.evaluate("fetch('/').then((answer) => answer.text())");
    let row = format!("Zoë</bdi><b>{total}</b>");
    assert!(clubs_page.as_str().unwrap().contains(&row), "no {row} in {clubs_page}");

    new_tab.tap_away("Ready");
    wait_for_a_race(&mut new_tab);
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn the_game_is_the_same_size_at_every_pixel_ratio() {
    let (scratch, chromium) = (Scratch::new(), Browser::chromium());
    let (_server, url) = static_site(&scratch);
    for phone in [Device::IPHONE, Device::ANDROID.sideways()] {
        let [plain, sharp] = [1.0, phone.pixel_ratio].map(|pixel_ratio| {
            let mut tab = chromium.tab(Device { pixel_ratio, ..phone });
            tab.visit(&url);
            tab.wait_for("document.activeElement.id === 'field'");
            // A dialog learns its height from its first frame, and may then move by a pixel.
            tab.run("window.firstFrames = 0; (function count() { firstFrames += 1; requestAnimationFrame(count); })()");
            tab.wait_for("firstFrames > 4");
            let field = tab.evaluate("field.getBoundingClientRect().toJSON()");
            (field, tab.find("Done"), tab.evaluate("glcanvas.width / innerWidth"))
        });
        assert_eq!((&sharp.0, sharp.1, &sharp.2), (&plain.0, plain.1, &json!(2)), "{phone:?}");
    }
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn a_slips_address_checks_its_owner_in_and_others_watch_the_race_and_its_replay() {
    let scratch = planned(&["Ann"], "[[stage]]\nkind = 'final'\nmap = 'map.toml'");
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    let (mut ann, mut fan) =
        (chromium.tab(Device::ANDROID), chromium.tab(Device::IPHONE.sideways()));
    let page = event.text("web");
    ann.visit(&format!("{page}#code={}", event.code("Ann")));
    event.until("checked_in", 1);
    fan.visit(&format!("{page}?watch"));
    fan.log("Joined Test Cup");

    event.admin("start");
    assert_eq!(event.server.event("results")["results"][0]["name"], "Ann");
    ann.log("Raced");
    fan.log("Raced");
    fan.visit(&format!("{}race/1", event.text("scoreboard")));
    let link = fan.evaluate("document.querySelector('a[href*=\"replay=\"]').href");
    fan.visit(link.as_str().unwrap());
    fan.find("Next ship");
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn the_static_site_flies_the_tutorial_with_sound_and_keeps_the_run_once_there_is_room() {
    let (scratch, chromium) = (Scratch::new(), Browser::chromium());
    let (_server, url) = static_site(&scratch);
    let mut phone = chromium.tab(Device::IPHONE);
    phone.prepare(
        "const start = AudioBufferSourceNode.prototype.start;
         AudioBufferSourceNode.prototype.start = function () {
           window.heardCue ||= !this.loop && this.buffer.getChannelData(0).some(each => each > 0.1);
           start.call(this);
         };",
    );
    phone.prepare("navigator.audioSession = { type: 'auto' };");
    phone.prepare(&with_settings(""));
    phone.visit(&url);
    phone.find_without("Practice", "Join");
    phone.tap("Settings");
    phone.tap_to_type("Your name");
    phone.answer("Ann");
    phone.tap("Back");
    phone.tap("Practice");
    phone.tap("Tutorial");
    phone.find("Boost");
    phone.run(
        "window.setItem = Storage.prototype.setItem;
         Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); };",
    );
    thrust_along_the_course(&phone);
    phone.find("Again");
    phone.lift();
    assert_eq!(phone.evaluate("heardCue"), true);
    assert_eq!(
        phone.evaluate("navigator.audioSession.type"),
        "playback",
        "an iPhone may be on silent"
    );
    assert!(phone.log("Not saved").ends_with("storage for this site is full"));
    phone.run("Storage.prototype.setItem = setItem");
    phone.log("Saved after all");

    phone.reload();
    phone.tap("Replays");
    phone.tap("Tutorial: Ann");
    phone.find("Next ship");
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn a_replay_opens_from_a_file_or_from_the_same_site_and_from_no_other() {
    let (scratch, chromium) = (Scratch::with_map(&dash(450.0)), Browser::chromium());
    scratch.run("simulate --map canyon --pilot rookie --record .").assert(0, &[]);
    let ((_server, url), (_other, elsewhere)) =
        (static_site(&scratch), static_site(&Scratch::new()));
    let mut phone = chromium.tab(Device::IPHONE);
    phone.prepare(&with_settings(""));
    phone.visit(&format!("{url}?replay=../0001.lhr"));
    phone.find("Next ship");
    for (path, complaint) in [
        (elsewhere.as_str(), "it is on another site"),
        ("../0002.lhr", "there is no such file"),
        ("../map.toml", "not a Late Home replay"),
    ] {
        phone.visit(&format!("{url}?replay={path}"));
        phone.log(complaint);
    }

    phone.run("HTMLInputElement.prototype.click = function () { window.chooser = this; }");
    phone.tap("Replays");
    phone.tap("Open a file");
    phone.wait_for("window.chooser?.type === 'file'");
    let chooser = phone.call("Runtime.evaluate", json!({ "expression": "chooser" }));
    let choice =
        json!({ "objectId": chooser["result"]["objectId"], "files": [scratch.path("0001.lhr")] });
    phone.call("DOM.setFileInputFiles", choice);
    phone.find("Next ship");
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn a_gamepad_works_the_menu() {
    let (scratch, chromium) = (Scratch::new(), Browser::chromium());
    let (_server, url) = static_site(&scratch);
    let mut tab = chromium.tab(Device::desktop(640, 480));
    tab.prepare(
        "window.pad = { index: 0, axes: [0, 0, 0, 0], buttons: [{ pressed: false }] };
         navigator.getGamepads = () => [null, pad];",
    );
    tab.prepare(&with_settings(""));
    tab.visit(&url);
    tab.find("Practice");
    tab.run("pad.buttons[0].pressed = true");
    tab.find("Time trial");
}
