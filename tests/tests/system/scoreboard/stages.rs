//! A drawn bracket, a knockout and the timetable.

use latehome_formats::to_toml;
use latehome_tests::browser::{Browser, Device};
use latehome_tests::maps::dash;
use serde_json::json;

use super::{HOSTILE, PROJECTOR, assert_fits, borrowed, crowd, expect, find, press};
use crate::event::{Event, bots, planned};

/// A script that gives what is wrong with the brackets on a page. Each match must lie to the right of the two
/// that lead to it and midway between them, where the lines are drawn, and none may be cut or overlap another.
const MISDRAWN: &str = "[...document.querySelectorAll('.rounds')].flatMap(rounds => {
    const boxes = (column) => [...column.querySelectorAll('.slot > .match')].map(it => it.getBoundingClientRect());
    const columns = [...rounds.children].filter(it => it.offsetWidth).map(boxes);
    const middle = (box) => box.top + box.height / 2;
    return columns.flatMap((column, index) => column.map((box, row) => {
      const [upper, lower] = columns[index - 1]?.slice(2 * row) ?? [];
      if (box.top < column[row - 1]?.bottom) return 'two overlap';
      if (rounds.scrollHeight > rounds.clientHeight + 1) return 'it is cut';
      if (upper && (upper.right >= box.left || Math.abs(middle(upper) + middle(lower) - 2 * middle(box)) > 2)) return 'a line misses';
    }));
  }).filter(Boolean).join()";

#[test]
fn a_bracket_of_any_size_is_drawn_whole_with_its_lines_meeting() {
    let chromium = Browser::chromium();
    let mut tab = chromium.tab(Device::IPHONE);
    for (entrants, byes, sheets) in [(5, 3, 1), (40, 24, 3)] {
        let entered = bots("forward", &borrowed(&crowd(entrants, &[HOSTILE, &"W".repeat(64)])));
        let stage =
            "[[stage]]\nkind = 'bracket'\nbest_of = 3\nthird_place = true\nmap = 'map.toml'";
        let scratch = planned(&[], &format!("{entered}{stage}"));
        let event = Event::open(&scratch);
        let winner = event.server.event("finished")["standings"][0]["name"].take();
        let url = event.text("scoreboard");
        for screen in [PROJECTOR, Device::desktop(1024, 768), Device::IPHONE] {
            tab.resize(screen);
            tab.visit(&format!("{url}bracket"));
            tab.wait_for(&format!("{}.textContent === {winner}", find(".champion bdi")));
            expect(&mut tab, ".tree", "Quarter-final");
            expect(&mut tab, ".third", "Third place");
            assert_fits(&mut tab, url, screen, "bracket");
            assert_eq!(tab.evaluate(MISDRAWN), "", "{entrants} at {screen:?}");
        }
        let counts = "['.bye', '.tree'].map(each => document.querySelectorAll(each).length)";
        assert_eq!(tab.evaluate(counts), json!([byes, sheets]));
        if sheets > 1 {
            press(&tab, ".views label");
            expect(&mut tab, ".rounds", "Round of 32");
            assert_eq!(tab.evaluate(MISDRAWN), "");
        }
        press(&tab, ".last > .match");
        expect(&mut tab, ".results", "The match");
    }
}

#[test]
fn a_knockout_shows_who_is_in_danger_and_then_who_went_out_and_the_timetable_is_in_the_readers_zone()
 {
    let entered = bots("forward", &["Bo"]) + "[[bot]]\nname = 'Abe'\ncommand = 'true'\n";
    let stages = "[[stage]]\nkind = 'knockout'\nadvance = 2\nmap = 'map.toml'\n\
                  [[stage]]\nkind = 'bracket'\nmap = 'map.toml'\nstarts = 2099-03-06T19:00:00+01:00";
    let scratch = planned(&["Ann"], &format!("{entered}{stages}"));
    scratch.write("map.toml", to_toml(&dash(3000.0)));
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    let (url, mut phone) = (event.text("scoreboard"), chromium.tab(Device::IPHONE));
    drop(phone.call("Emulation.setTimezoneOverride", json!({ "timezoneId": "Asia/Tokyo" })));
    drop(phone.call("Emulation.setLocaleOverride", json!({ "locale": "en-GB" })));
    phone.visit(url);
    expect(&mut phone, ".side", "The last goes out");
    expect(&mut phone, ".timetable", "7 Mar 2099, 03:00 GMT+9");
    phone.sees("Bracket");

    let _ann = event.check_in("Ann", "forward");
    event.admin("start");
    latehome_tests::process::eventually(|| {
        let now: serde_json::Value = serde_json::from_slice(&event.get("/api/now").1).unwrap();
        (now["flying"][0]["in_danger"] == json!(["Abe"])).then_some(())
    });
    event.admin("pause");
    expect(&mut phone, ".ship.danger", "Abe in danger");
    phone.visit(&format!("{url}bracket"));
    expect(&mut phone, ".survivor.danger", "Abe in danger");
    event.admin("start");
    expect(&mut phone, ".survivor.out", "3 Abe race 1");
    phone.sees("Knockout");
    expect(&mut phone, "#now", "3:00 GMT+9");
    press(&phone, ".survivor.out a");
    expect(&mut phone, ".result.danger", "Abe out");
}
