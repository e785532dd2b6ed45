//! A race in flight, its result, and what rulings make of that.

use latehome_formats::to_toml;
use latehome_tests::browser::{Browser, Device};
use latehome_tests::maps::dash;
use latehome_tests::process::{Process, eventually};
use serde_json::Value;

use super::{PROJECTOR, borrowed, crowd, expect, find, press, search};
use crate::event::{Event, bots, planned};

/// A bot that is retired at once. It coasts, and so is home after anyone who thrusts.
const COASTER: &str = "[[bot]]\nname = 'Abe'\ncommand = 'true'\n";

#[test]
fn the_front_page_shows_the_ships_and_their_order_and_then_the_result() {
    let others = bots("forward", &borrowed(&crowd(22, &[])));
    let stage = "[[stage]]\nkind = 'final'\nmap = 'map.toml'";
    let scratch = planned(&["Ann", "Bo"], &format!("wait = 0\n{COASTER}{others}{stage}"));
    scratch.write("map.toml", to_toml(&dash(4000.0)));
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    let (mut screen, mut phone) = (chromium.tab(PROJECTOR), chromium.tab(Device::PHONE));
    screen.visit(event.text("scoreboard"));
    phone.visit(event.text("scoreboard"));
    search(&mut phone, "abe", "Abe");
    press(&phone, "#matches button:not([hidden])");
    let _ann = event.check_in("Ann", "forward");
    event.admin("start");
    // It is paused as soon as the ships have spread out, so that no page can be too slow to see it.
    eventually(|| {
        let race = &serde_json::from_slice::<Value>(&event.get("/api/now").1).unwrap()["flying"][0];
        let front = String::from_utf8(event.get("/part/front").1).unwrap();
        (race["order"][23] == "Abe" && !front.contains("starting")).then_some(())
    });
    event.admin("pause");

    expect(&mut screen, ".ship:last-of-type", "24 Abe");
    screen.wait_for("document.querySelectorAll('.ship').length === 24");
    screen.wait_for("document.querySelectorAll('.marker').length >= 24");
    expect(&mut phone, "#own", "Flying now in Final: 24th of 24");
    expect(&mut phone, ".marker.own", "Abe");
    let left = format!("parseFloat({}.style.left)", find(".marker.own"));
    let behind = format!("{left} < parseFloat({}.style.left)", find(".marker.named:not(.own)"));
    phone.wait_for(&behind);

    phone.visit(&format!("{}race/1", event.text("scoreboard")));
    expect(&mut phone, "main", "Running order");
    let link = find(".spotlight h2 a");
    screen.run(&format!("{link}.focus()"));
    event.admin("start");
    event.server.event("results");
    expect(&mut screen, ".spotlight", "Bo no-show");
    expect(&mut screen, ".result:last-of-type", "24 Abe");
    assert_eq!(screen.evaluate(&format!("document.activeElement === {link}")), true);
    expect(&mut phone, ".chart", "In white: Abe");
    let winner = format!("{}.getBoundingClientRect().bottom < innerHeight", find(".result"));
    assert_eq!(phone.evaluate(&winner), true, "the results begin on the first screen");
    phone.wait_for(&format!("{}?.naturalWidth > 0", find(".path[src='race/1/path/23']")));
}

#[test]
fn every_view_of_a_race_has_what_counts_beside_what_was_recorded() {
    let entrants = bots("ace", &["Ace"]) + &bots("rookie", &["Rook"]) + &bots("careful", &["Care"]);
    let stages = "[[stage]]\nkind = 'qualifying'\nadvance = 1\n[[stage]]\nkind = 'final'";
    let scratch =
        planned(&[], &format!("seed = 3\n{entrants}[course]\nlength = 'short'\n{stages}"));
    scratch.run("tournament run cup.toml --data data --rehearse").assert(0, &["tournament show"]);
    let admin = |order: &str| scratch.run(&format!("admin --data data {order}"));
    let recorded = admin("race 1 --json").json().remove(0)["results"].take();
    let [first, second, third] = [0, 1, 2].map(|row| recorded[row]["name"].as_str().unwrap());
    let time = recorded[0]["earth_seconds"].as_f64().unwrap();

    let shown = Process::start(&mut scratch.server("tournament show --data data"));
    let (url, chromium) = (shown.line(), Browser::chromium());
    let mut phone = chromium.tab(Device::PHONE);
    phone.visit(&format!("{url}race/1"));
    let row = |name: &str| format!(".result[data-name={name}]");
    phone.run(&format!("{}.focus()", find(&row(first))));
    admin(&format!("penalty {first} --race 1 --seconds 500 --reason cutting")).assert(0, &[]);
    admin(&format!("disqualify {third} --race 1 --reason ramming")).assert(0, &[]);

    expect(&mut phone, &row(third), &format!("– {third} disqualified Recorded 3rd"));
    expect(&mut phone, ".result", &format!("1 {second} was 2nd"));
    expect(&mut phone, &row(first), &format!("2 {first} penalised +500 s Recorded 1st, {time:.3}"));
    expect(&mut phone, &row(first), &format!("{:.3}", time + 500.0));
    assert_eq!(phone.evaluate("document.activeElement.dataset.name"), first);
    phone.visit(&format!("{url}races"));
    expect(&mut phone, "a[href='race/1']", &format!("changed by a ruling {second}"));
    phone.visit(&format!("{url}bracket"));
    expect(&mut phone, ".bracket .stood", &format!("it would have {second} in place of {first}"));

    let printed = admin("race 1").stdout;
    let line = printed.lines().find(|line| line.contains(first)).unwrap();
    let words = Vec::from_iter(line.split_whitespace()).join(" ");
    let expected = format!("2 {:.3} s 2 1 {time:.3} s the server", time + 500.0);
    assert_eq!(words, format!("{expected} {first} (penalised, +500 s)"));
    let csv = scratch.run("tournament export --data data --csv --table races").stdout;
    let lines = Vec::from_iter(csv.lines());
    assert!(
        lines[0].ends_with(",counted_place,counted_seconds,points,ruling,penalty_seconds,mode")
    );
    assert!(lines[1].contains(&format!(",1,{first},finished,{time:.3},")), "{csv}");
    assert!(lines[1].ends_with(&format!(",2,{:.3},2,penalised,500.000,race", time + 500.0)));
    assert!(lines[3].ends_with(",,,0,disqualified,,race"), "{csv}");
}

#[test]
fn the_bracket_tells_provisional_from_final_and_gives_seeds_and_ties() {
    let stage = |keys| format!("[[stage]]\nmap = 'map.toml'\n{keys}\n");
    let stages = stage("kind = 'qualifying'\nraces = 2\nadvance = 1") + &stage("kind = 'final'");
    let scratch = planned(&["Ann"], &(bots("forward", &["Bo", "Cy"]) + &stages));
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    let mut phone = chromium.tab(Device::PHONE);
    phone.visit(&format!("{}bracket", event.text("scoreboard")));
    expect(&mut phone, "[data-key=Qualifying]", "provisional draw");
    // Without Ann, who isn't here, the second race waits for the organiser.
    event.admin("start --now");
    expect(&mut phone, "[data-key=Qualifying]", "Provisional, after 1 of 2");
    expect(&mut phone, ".provisional .advances", "ahead on seed");
    event.until("state", "held");
    event.admin("start --now");
    expect(&mut phone, "[data-key=Qualifying]", "Final result");
    let seeds = "[...document.querySelectorAll('[data-key=Qualifying] td.seed')]";
    assert_eq!(
        phone.evaluate(&format!("{seeds}.map(cell => cell.innerText).sort().join()")),
        "1,2,3"
    );
}

#[test]
fn a_maps_name_can_not_reorder_the_text_round_it() {
    let stage = "[[stage]]\nkind = 'final'\nmap = 'map.toml'";
    let scratch = planned(&[], &(bots("forward", &["Ann"]) + stage));
    let mut map = dash(450.0);
    map.name = "Can\u{202e}yon".to_owned();
    scratch.write("map.toml", to_toml(&map));
    let event = Event::open(&scratch);
    assert_eq!(event.server.event("results")["map"], "Canyon");
    assert!(event.try_to("race 1").stdout.contains("on Canyon"));
}
