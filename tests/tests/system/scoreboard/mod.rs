//! The scoreboard, in Chromium at a phone's size and a projector's, and for scripts.

mod entrants;
mod league;
mod projector;
mod races;
mod site;
mod stages;
mod truth;

use latehome_tests::browser::{Browser, Device, Tab};
use latehome_tests::http;
use serde_json::{Value, json};

use crate::event::{Event, bots, column, export, planned};
use crate::scratch::Scratch;

const PROJECTOR: Device = Device::desktop(1920, 1080);
const HOSTILE: &str = "<img src=x onerror=alert(1)><script>alert(2)</script>";
const PAGES: [&str; 7] =
    ["", "entrants", "standings", "bracket", "races", "race/1", "no/such/page"];

/// `count` names: those given, and then numbered pilots.
fn crowd(count: usize, named: &[&str]) -> Vec<String> {
    let numbered = (1..).map(|number| format!("Pilot {number}"));
    named.iter().map(|&name| name.to_owned()).chain(numbered).take(count).collect()
}

fn borrowed(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

/// A script for the first element that `selector` finds.
fn find(selector: &str) -> String {
    format!("document.querySelector({})", json!(selector))
}

/// Waits until the element that `selector` finds shows `words`.
#[track_caller]
fn expect(tab: &mut Tab<'_>, selector: &str, words: &str) {
    let text = format!("{}?.innerText.replace(/\\s+/g, ' ')", find(selector));
    tab.wait_for(&format!("{text}.includes({})", json!(words)));
}

fn press(tab: &Tab<'_>, selector: &str) {
    tab.run(&format!("{}.click()", find(selector)));
}

/// Types into the search box, and waits until `name` is the first match.
#[track_caller]
fn search(tab: &mut Tab<'_>, typed: &str, name: &str) {
    tab.run(&format!("{}.focus()", find("#find")));
    tab.type_text(typed);
    expect(tab, "#matches:not([hidden]) button:not([hidden])", name);
}

/// Checks that `page` of the scoreboard at `url`, which `tab` shows, fits `screen` and has only its own markup.
fn assert_fits(tab: &mut Tab<'_>, url: &str, screen: Device, page: &str) {
    tab.wait_for("[...document.querySelectorAll('.chart')].every(chart => chart.firstChild)");
    tab.wait_for("[...document.images].every(image => image.naturalWidth)");
    let faults = tab.evaluate(&format!(
        "[document.documentElement.scrollWidth > {width} && 'it scrolls sideways',
          {width} > 900 && document.documentElement.scrollHeight > innerHeight && 'it scrolls down',
          document.querySelector('[href^=\"/\"], [src^=\"/\"], [data-path^=\"/\"]') && 'a link would leave the path of a proxy',
          document.querySelector('body script, [onerror]') && 'a name became markup',
          performance.getEntriesByType('resource').some(each => !each.name.startsWith('{url}')) && 'it loads from elsewhere',
         ].filter(Boolean).join()",
        width = screen.width,
    ));
    assert_eq!(faults, "", "{page} at {screen:?}");
    tab.keep_picture(page);
}

fn cup() -> Scratch {
    let entrants = bots("forward", &borrowed(&crowd(37, &[HOSTILE, &"W".repeat(64)])));
    let stages = "[[stage]]\nkind = 'heats'\nraces = 2\nadvance = 2\n[[stage]]\nkind = 'final'";
    planned(&[], &format!("{entrants}{stages}"))
}

#[test]
fn every_page_fits_the_screen_and_keeps_names_as_text() {
    let scratch = cup();
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    event.server.event("finished");
    event.admin("announce <b>Pizza</b>");
    let (url, mut tab) = (event.text("scoreboard"), chromium.tab(Device::PHONE));
    tab.visit(url);
    search(&mut tab, "onerror", HOSTILE);
    press(&tab, "#matches button:not([hidden])");
    for screen in [Device::desktop(320, 640), Device::PHONE, Device::desktop(1024, 768), PROJECTOR]
    {
        tab.resize(screen);
        for page in PAGES {
            tab.visit(&format!("{url}{page}"));
            expect(&mut tab, "#own", HOSTILE);
            expect(&mut tab, "#now", "<b>Pizza</b>");
            assert_fits(&mut tab, url, screen, page);
        }
    }
}

#[test]
fn every_page_says_in_view_that_the_server_is_not_answering_until_it_is_back() {
    let scratch = cup();
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    event.server.event("finished");
    let url = event.text("scoreboard").to_owned();
    let mut tabs = PAGES.map(|page| {
        let mut tab = chromium.tab(Device::PHONE);
        tab.visit(&format!("{url}{page}"));
        tab.run("scrollTo(0, 1e6)");
        tab
    });
    drop(event);
    for tab in &mut tabs {
        tab.wait_for("document.elementFromPoint(195, 30).id === 'offline'");
    }
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    let again = format!("tournament show --data data --http {address}");
    let _again = latehome_tests::process::Process::start(&mut scratch.server(&again));
    for tab in &mut tabs {
        tab.wait_for("document.getElementById('offline').hidden");
    }
}

#[test]
fn a_wrong_address_gets_a_page_with_a_way_back() {
    let scratch = cup();
    let event = Event::open(&scratch);
    for (path, root) in [
        ("/brackets", "./"),
        ("/race/999", "../"),
        ("/race/one", "../"),
        ("/race/1/path/x", "../../../"),
    ] {
        let (status, page) = event.get(path);
        let page = String::from_utf8(page).unwrap();
        assert!(status == 404 && page.contains(r#"href="./">Back to the scoreboard"#), "{path}");
        assert!(page.contains(&format!(r#"<base href="{root}">"#)), "{path}");
    }
}

#[test]
fn scripts_get_json_and_replays_and_nothing_else() {
    let scratch = cup();
    let event = Event::open(&scratch);
    event.server.event("finished");
    let json = |path: &str| serde_json::from_slice::<Value>(&event.get(path).1).unwrap();
    assert_eq!(json("/api/standings")["standings"], export(&scratch, "data")["standings"]);
    assert_eq!(
        (&json("/api/now")["state"], &json("/health")["ok"]),
        (&"finished".into(), &true.into())
    );
    let replay = json("/api/races")["races"][1]["replay"].take();
    assert_eq!(
        event.get(replay.as_str().unwrap()),
        (200, std::fs::read(scratch.path("data/replays/0002.lhr")).unwrap())
    );
    for (query, races, more) in [
        ("limit=2", "10 11", true),
        ("after=3&limit=2", "4 5", true),
        ("after=9", "10 11", false),
        ("after=11", "", false),
    ] {
        let some = json(&format!("/api/races?{query}"));
        assert_eq!((column(&some["races"], "race"), &some["more"]), (races.into(), &more.into()));
    }
    assert_eq!(json("/api/races?after=0")["races"], json("/api/tournament")["races"]);
    let (status, refusal) = event.get("/api/races?limit=1001");
    assert!(status == 400 && String::from_utf8(refusal).unwrap().contains("from 0 to 1000"));

    std::fs::copy(scratch.path("data/replays/0001.lhr"), scratch.path("data/replays/0099.lhr"))
        .unwrap();
    for path in [
        "/race/99/replay",
        "/race/99/chart",
        "/race/99/course",
        "/race/99/path/0",
        "/admin.toml",
        "/slips.html",
        "/race/..%2Fadmin.toml/replay",
        "/api/entrants",
    ] {
        assert!((400..500).contains(&event.get(path).0), "{path}");
    }
    assert_eq!(http::request("POST", event.text("scoreboard"), "/api/standings").0, 405);
}
