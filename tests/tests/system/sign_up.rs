//! People who sign themselves up, from a script and from a phone, and the organiser's mail merge.

use std::thread;

use latehome_tests::http;
use serde_json::{Value, json};

use crate::event::{Event, RUN, column, export, planned};

const FINAL: &str = "[[stage]]\nkind = 'final'\nmap = 'map.toml'";

fn file(sign_up: &str) -> String {
    format!("[sign_up]\n{sign_up}\n{FINAL}")
}

fn post(url: &str, origin: &str, body: &str) -> (u16, Value) {
    let origin = Vec::from_iter((!origin.is_empty()).then(|| format!("Origin: {origin}")));
    let answer = http::send("POST", url, "/api/sign-up", &origin, body.as_bytes());
    (answer.status, serde_json::from_slice(&answer.body).unwrap_or_default())
}

pub(crate) fn sign_up(event: &Event<'_>, request: Value) -> (u16, Value) {
    post(event.text("scoreboard"), "", &request.to_string())
}

#[test]
fn a_place_outlasts_a_kill_and_its_code_races_beside_the_roster() {
    let scratch = planned(&["Bo"], &file("word = 'periastron'"));
    let event = Event::open(&scratch);
    let request = json!({ "name": " Zoë ", "word": "Periastron", "token": "0123456789abcdef" });
    let (status, place) = sign_up(&event, request.clone());
    assert_eq!((status, &place["name"]), (200, &json!("Zoë")));
    drop(event);

    let event = Event::open(&scratch);
    assert_eq!(sign_up(&event, request).1["code"], place["code"]);
    assert_eq!(event.code("Zoë"), place["code"]);
    let _pilots = ["Zoë", "Bo"].map(|name| event.check_in(name, "forward"));
    event.admin("start");
    assert_eq!(event.server.event("results")["results"].as_array().unwrap().len(), 2);

    assert_eq!(sign_up(&event, json!({ "name": "Cy", "word": "periastron" })).0, 409);
    let public = ["/sign-up", "/api/now", "/api/tournament"].map(|path| event.get(path).1).concat();
    let public = String::from_utf8(public).unwrap();
    assert!(public.contains("Sign-up has closed"));
    assert!(!public.contains("periastron") && !public.contains(place["code"].as_str().unwrap()));
}

#[test]
fn a_crowd_gets_exactly_the_places_that_there_are() {
    let scratch = planned(&[], &file("most = 10"));
    let event = Event::open(&scratch);
    let url = event.text("scoreboard");
    // Each of 20 people presses twice.
    let answers = thread::scope(|scope| {
        let press = |number| {
            let request = json!({ "name": format!("P{number}"), "token": format!("{number:016}") });
            scope.spawn(move || post(url, "", &request.to_string()))
        };
        let presses = Vec::from_iter((0..40).map(|count| press(count / 2)));
        Vec::from_iter(presses.into_iter().map(|press| press.join().unwrap()))
    });
    assert!(answers.chunks(2).all(|pair| pair[0] == pair[1]), "{answers:?}");
    assert_eq!(answers.iter().filter(|(status, _)| *status == 200).count(), 20);
    assert_eq!(event.admin("status")["people"], 10);
    let slips = std::fs::read_to_string(scratch.path("data/slips.html")).unwrap();
    assert_eq!(slips.matches("<article>").count(), 10);

    // Nobody waits for someone who is withdrawn to check in.
    let (_, entered) = answers.iter().find(|(status, _)| *status == 200).unwrap();
    event.admin(&format!("withdraw {} --reason left", entered["name"].as_str().unwrap()));
    assert_eq!(event.admin("status")["people"], 9);
}

#[test]
fn a_request_that_is_wrong_is_told_why_and_enters_nobody() {
    let scratch = planned(&["Bo"], &file("word = 'orbit'"));
    let event = Event::open(&scratch);
    let (url, long) = (event.text("scoreboard"), json!({ "name": "x".repeat(5000) }).to_string());
    for (origin, body, status, why) in [
        ("", "name=Ann", 400, "Send JSON"),
        ("", r#"{"name": "Ann"}"#, 403, "isn't the word"),
        ("", r#"{"name": "Ann", "word": "orbit", "token": "1"}"#, 400, "at least 16"),
        ("", r#"{"name": " ", "word": "orbit"}"#, 400, "can't be blank"),
        ("", r#"{"name": "bo", "word": "orbit"}"#, 409, "“Bo” is already entered"),
        ("http://other.example", r#"{"name": "Ann", "word": "orbit"}"#, 403, "own page"),
        ("", &long, 413, ""),
    ] {
        let (given, answer) = post(url, origin, body);
        assert!(given == status && answer["error"].to_string().contains(why), "{given} {answer}");
    }
    assert!((0..100).any(|_| sign_up(&event, json!({ "name": "Ann" })).0 == 429));
    assert_eq!(event.admin("status")["people"], 1);
}

#[test]
fn a_roster_can_take_over_someone_who_signed_up_only_by_consent() {
    let scratch = planned(&["Bo"], &file(""));
    let code = sign_up(&Event::open(&scratch), json!({ "name": "Ann" })).1["code"].take();
    let run = format!("{RUN} --bind 127.0.0.1:0");
    scratch.write("people.csv", "name\nBo\nANN");
    scratch.run(&format!("{run} --accept-changes")).assert(2, &["as they spelt their name"]);
    scratch.write("people.csv", "name\nBo\nAnn");
    scratch.run(&run).assert(2, &["Ann has signed up, and is now listed too"]);
    let event = Event::open_at(&scratch, "127.0.0.1:0 --accept-changes");
    assert_eq!(column(&event.admin("entrants")["entrants"], "name"), "Bo Ann");
    assert_eq!(event.code("Ann"), code);
}

#[test]
fn a_check_and_a_rehearsal_are_of_a_full_field() {
    let scratch = planned(&["Guest 2"], &file("most = 3"));
    let plan = scratch.run("tournament check cup.toml --json").json().remove(0);
    assert_eq!(plan["stages"][0]["heats"], json!([4]));
    scratch.run(&format!("{RUN} --rehearse")).json();
    assert_eq!(export(&scratch, "data")["races"][0]["results"].as_array().unwrap().len(), 4);
}

#[test]
fn a_mail_merge_has_each_code_and_link_and_the_rosters_columns_as_text() {
    let scratch = planned(&["Bo"], &file(""));
    let roster =
        "name,email,Code,phone,phone\nBo,bo@example.com,,+44 1,2\nCy,,\"=A1\n\",,\nDi,,,,\n";
    scratch.write("people.csv", roster);
    let event = Event::open(&scratch);
    event.admin("withdraw Di");
    sign_up(&event, json!({ "name": "=1+1, Zoë" }));
    let code_and_link = |name| {
        let code = event.code(name);
        let link = event.listening["web"].as_str().map(|game| format!("{game}#code={code}"));
        format!("{code},{}", link.unwrap_or_default())
    };
    let [bo, cy, zoe] = ["Bo", "Cy", "=1+1, Zoë"].map(code_and_link);
    assert_eq!(
        event.try_to("entrants --csv").stdout,
        format!(
            "\u{feff}name,code,link,email,phone,phone 2,Code 2\n\
             Bo,{bo},bo@example.com,'+44 1,2,\n\
             Cy,{cy},,,,'=A1\n\
             \"'=1+1, Zoë\",{zoe},,,,\n"
        )
    );
}

#[cfg(target_os = "linux")]
pub(crate) mod in_a_browser {
    use latehome_tests::browser::{Browser, Device, Tab};

    use super::*;

    /// Fills in the sign-up page's form, and presses its button twice.
    pub(crate) fn submit(tab: &Tab<'_>, name: &str, word: &str) {
        let (name, word) = (json!(name), json!(word));
        tab.run(&format!(
            "const find = (id) => document.getElementById(id);
             [find('name').value, find('word').value] = [{name}, {word}];
             find('submit').click(); find('submit').click();"
        ));
    }

    #[test]
    fn a_lost_answer_and_a_reload_still_give_one_place_even_if_it_was_the_last() {
        let scratch = planned(&[], &file("most = 1\nword = 'orbit'"));
        let (event, chromium) = (Event::open(&scratch), Browser::chromium());
        let mut tab = chromium.tab(Device::IPHONE);
        tab.visit(event.text("scoreboard"));
        tab.sees("Sign-up and check-in are open");
        tab.run("document.querySelector('a[href$=sign-up]').click()");
        tab.sees("1 place left");
        submit(&tab, "<i>Ann</i>", "apogee");
        tab.sees("isn't the word");

        tab.run("const send = fetch; window.fetch = (...what) => send(...what).then(() => Promise.reject());");
        submit(&tab, "<i>Ann</i>", "orbit");
        tab.sees("tries again by itself");
        event.until("people", 1);
        for _ in 0..2 {
            tab.reload();
            tab.sees("You're in, <i>Ann</i>");
            tab.sees(&event.code("<i>Ann</i>"));
        }
        tab.run(
            "const forget = document.querySelector('.forget'); forget.click(); forget.click();",
        );
        latehome_tests::process::eventually(|| {
            String::from_utf8_lossy(&event.get("/sign-up").1).contains("is full").then_some(())
        });
        tab.reload();
        tab.sees("This event is full");
    }

    #[test]
    #[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
    fn a_guest_goes_from_the_game_to_sign_up_to_practice_and_from_the_scoreboard_to_their_race() {
        let scratch = planned(&[], &file("word = 'orbit'"));
        let (event, chromium) = (Event::open(&scratch), Browser::chromium());
        let mut tab = chromium.tab(Device::IPHONE);
        tab.visit(&format!("{}?name=Ann", event.text("web")));
        tab.find("I have a code");
        tab.keep_picture("no code");
        tab.tap("Sign up");
        tab.wait_for("document.getElementById('name')?.value === 'Ann'");
        submit(&tab, "Ann", "orbit");
        tab.sees("Check in and practise");
        tab.run("document.querySelector('a.go').click()");
        tab.find("Practise");
        tab.keep_picture("waiting");
        tab.tap("Practise");
        tab.find("Boost");
        tab.keep_picture("practice");
        tab.tap("Scoreboard");
        tab.wait_for("frames[0]?.document.getElementById('own')?.innerText.includes('Checked in')");
        tab.keep_picture("scoreboard");

        event.admin("start");
        tab.log("Raced");
        assert_eq!(tab.evaluate("frames.length"), 0);
        tab.find("Practise");
        tab.keep_picture("results");
    }
}
