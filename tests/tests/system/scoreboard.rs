//! The scoreboard, in a browser and for scripts.

use latehome_tests::chromium::{Chromium, Device};
use latehome_tests::http;
use serde_json::Value;

use crate::desk::Desk;
use crate::event::{Event, bots, export, planned};

const HOSTILE: &str = "<img src=x onerror=alert(1)><script>alert(2)</script>";

fn cup() -> Desk {
    let mut names = Vec::from_iter((1..=35).map(|number| format!("Pilot {number}")));
    names.extend([HOSTILE.to_owned(), "W".repeat(64)]);
    let entrants = bots("forward", &Vec::from_iter(names.iter().map(String::as_str)));
    planned(
        &[],
        &format!(
            "{entrants}[[stage]]\nkind = 'heats'\nraces = 2\nadvance = 2\n[[stage]]\nkind = 'final'"
        ),
    )
}

#[test]
fn the_pages_fit_a_phone_and_a_projector_keep_names_as_text_and_follow_the_tournament() {
    let desk = cup();
    let (event, chromium) = (Event::open(&desk), Chromium::launch());
    let mut browser = chromium.tab(Device::PHONE);
    event.server.event("finished");
    let url = event.text("scoreboard").to_owned();
    for screen in [Device::desktop(360, 640), Device::desktop(1920, 1080)] {
        browser.resize(screen);
        for page in ["bracket", "races", "race/1", ""] {
            browser.visit(&format!("{url}{page}"));
            let faults = browser.evaluate(&format!(
                "[document.documentElement.scrollWidth > innerWidth && 'it scrolls sideways',
                  document.querySelector('body script, [onerror]') && 'a name became markup',
                  [...document.images].some(image => !image.naturalWidth) && 'a picture is missing',
                  performance.getEntriesByType('resource').some(each => !each.name.startsWith('{url}')) && 'it loads from elsewhere',
                 ].filter(Boolean).join()"
            ));
            assert_eq!(faults, "", "{page} at {screen:?}");
        }
    }
    assert_eq!(
        browser.evaluate("document.documentElement.scrollHeight <= innerHeight"),
        true,
        "all 37 fit a projector"
    );
    event.admin("announce <b>Pizza</b>");
    browser.wait_for(&format!(
        "['<b>Pizza</b>', '{HOSTILE}'].every(text => document.body.innerText.includes(text))"
    ));
    drop(event);
    browser.wait_for("!document.getElementById('offline').hidden");
}

#[test]
fn scripts_get_json_and_replays_and_nothing_else() {
    let desk = cup();
    let event = Event::open(&desk);
    event.server.event("finished");
    let json = |path| serde_json::from_slice::<Value>(&event.get(path).1).unwrap();
    assert_eq!(json("/api/standings")["standings"], export(&desk, "data")["standings"]);
    assert_eq!(
        (&json("/api/now")["state"], &json("/health")["ok"]),
        (&"finished".into(), &true.into())
    );
    let replay = json("/api/races")["races"][1]["replay"].take();
    assert_eq!(
        event.get(replay.as_str().unwrap()),
        (200, std::fs::read(desk.path("data/replays/0002.lhr")).unwrap())
    );

    std::fs::copy(desk.path("data/replays/0001.lhr"), desk.path("data/replays/0099.lhr")).unwrap();
    for path in [
        "/race/99/replay",
        "/race/99/chart",
        "/admin.toml",
        "/slips.html",
        "/race/..%2Fadmin.toml/replay",
        "/api/entrants",
    ] {
        assert!((400..500).contains(&event.get(path).0), "{path}");
    }
    assert_eq!(http::request("POST", event.text("scoreboard"), "/api/standings").0, 405);
}
