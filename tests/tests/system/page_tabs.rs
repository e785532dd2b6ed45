//! Several tabs of one real Chromium: whose the seat is, and what the browser keeps.

use latehome_tests::browser::{Browser, Device};
use latehome_tests::process::eventually;
use serde_json::{Value, json};

use crate::page::{standing_start, static_site, stored_settings, with_settings};
use crate::released::{SECOND, copy_folder};
use crate::scratch::Scratch;

/// The names and points of the people on the server whose folder is `data`, by name.
fn points(scratch: &Scratch) -> String {
    let status = scratch.run("admin --data data status --json").json().remove(0);
    let pilots = status["lobbies"][0]["pilots"].as_array().unwrap().iter();
    let line = |pilot: &Value| format!("{} {}", pilot["name"].as_str().unwrap(), pilot["points"]);
    let mut lines = Vec::from_iter(pilots.map(line));
    lines.sort();
    lines.join(", ")
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn the_newest_tab_has_the_seat_and_an_older_one_takes_it_back_or_joins_as_another_player() {
    let (scratch, chromium) = (Scratch::with_map(&standing_start()), Browser::chromium());
    let (server, address) = scratch.serve("--data data --password orbit --players 9");
    let url = format!("http://{address}/play?name=%3Cb%3E%E6%98%9F");

    let mut first = chromium.tab(Device::ANDROID);
    first.visit(&url);
    first.answer("Orbit");
    first.log("the password is wrong");
    first.tap("Try again");
    first.answer("orbit");
    assert_eq!(server.event("joined")["name"], "<b>星");
    first.find("Ready");
    assert_eq!(first.evaluate("document.querySelector('b') === null"), true);

    // A tab in a phone's background runs no scripts, and the server gives up on its socket.
    first.call("Debugger.enable", json!({}));
    first.call("Debugger.pause", json!({}));
    assert_eq!(server.event("left")["name"], "<b>星");
    let mut second = chromium.tab(Device::ANDROID.sideways());
    second.visit(&url);
    second.answer("orbit");
    assert!(second.log("Joined").ends_with(" as <b>星"));
    second.tap_to_type("Your name");
    second.answer("Ann");
    eventually(|| (points(&scratch) == "Ann 0").then_some(()));

    first.call("Debugger.disable", json!({}));
    first.find("Take it back");
    assert!(!second.has_logged("Disconnected"));
    first.tap("Take it back");
    second.tap("Join as another player");
    second.tap("Someone else");
    second.answer("Bo");
    second.log(" as Bo");
    assert_eq!(points(&scratch), "Ann 0, Bo 0");

    // A reload asks nothing. A new tab asks who it is, and doesn't know the password.
    second.reload();
    second.log(" as Bo");
    second.visit(&format!("http://{address}/play"));
    second.tap("Bo");
    second.answer("orbit");
    second.log(" as Bo");
    assert_eq!(points(&scratch), "Ann 0, Bo 0");
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn a_released_browser_and_desktop_get_their_points_back_in_a_released_cup() {
    let (scratch, chromium) = (SECOND.copy("club"), Browser::chromium());
    scratch.write("map.toml", SECOND.text("club/dash.toml"));
    copy_folder(&SECOND.path("home"), &scratch.path("home"));
    let (server, address) = scratch.serve("--data data --cup 3 --password orbit --players 9");
    let _desktop = scratch.bot(&address, "--pilot forward --name Zoë --password orbit");
    assert_eq!(server.event("joined")["name"], "Zoë");

    let mut phone = chromium.tab(Device::IPHONE);
    phone.prepare(&format!("Object.assign(localStorage, {})", SECOND.text("browser-storage.json")));
    phone.visit(&format!("http://{address}/play"));
    phone.answer("orbit");
    assert_eq!(server.event("joined")["name"], "Ann");
    assert_eq!(points(&scratch), "Ann 2, Zoë 2");

    phone.tap("Menu");
    phone.tap("Leave");
    phone.tap("Replays");
    phone.tap("Tutorial: Ann");
    phone.find("Next ship");
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn each_tab_stores_only_what_its_player_chose_and_not_the_effects_that_the_game_lowered() {
    let (scratch, chromium) = (Scratch::new(), Browser::chromium());
    let (_server, url) = static_site(&scratch);
    let [mut slow, mut other] = [(); 2].map(|()| chromium.tab(Device::ANDROID));
    slow.prepare(
        "const nextFrame = requestAnimationFrame;
         window.requestAnimationFrame = (draw) => setTimeout(() => nextFrame(draw), 60);",
    );
    for tab in [&mut slow, &mut other] {
        tab.prepare(&with_settings(""));
        tab.visit(&url);
        tab.tap("Settings");
    }
    other.tap_to_type("Your name");
    other.answer("Ann");
    eventually(|| stored_settings(&slow).contains("Ann").then_some(()));
    drop(other);

    slow.log("effects are now low");
    slow.tap("Mute");
    let stored =
        eventually(|| Some(stored_settings(&slow)).filter(|it| it.contains("muted = true")));
    assert!(
        stored.contains("name = \"Ann\"") && stored.contains("low_effects = false"),
        "{stored}"
    );
}
