//! The page itself, in Chromium at a phone's size.

use latehome_tests::browser::{Browser, Device, Tab};
use latehome_tests::maps::dash;
use serde_json::{Value, json};

use super::{at_check_in, before_the_final, three_bots};
use crate::event::{Event, bots, column, planned};
use crate::scratch::{Scratch, kept};
use crate::sign_up::sign_up;

const HOSTILE: &str = "--help <img src=x onerror=alert(1)> & 100% WWWWWWWWWWWWWWWWWWWW";

/// The page, as one volunteer has it open.
struct Phone<'a>(Tab<'a>);

impl<'a> Phone<'a> {
    fn open(browser: &'a Browser, link: &Value) -> Self {
        let mut tab = browser.tab(Device { pixel_ratio: 1.0, ..Device::IPHONE });
        tab.visit(link["url"].as_str().unwrap());
        Self(tab)
    }

    /// Waits until the page shows `words`, and checks that it fits and has only its own markup.
    #[track_caller]
    fn sees(&mut self, words: &str) {
        self.0.sees(words);
        assert_eq!(self.0.evaluate("document.querySelector('img')"), Value::Null, "at {words:?}");
    }

    /// Waits until the page takes taps, and taps the first thing whose text begins with `label` so many `times`.
    #[track_caller]
    fn taps(&mut self, label: &str, times: u32) {
        self.0.wait_for(&format!(
            "import('./admin/scripts/screen.js').then(({{ isSettling }}) => {{
               const all = [...(document.querySelector('.sheet') ?? document).querySelectorAll('a, button:enabled')];
               const target = all.find((each) => each.innerText.startsWith({}));
               if (!target || (isSettling() && target.tagName === 'BUTTON')) return false;
               for (let tap = 0; tap < {times}; tap++) target.click();
               return true;
             }})",
            json!(label)
        ));
    }

    #[track_caller]
    fn tap(&mut self, label: &str) {
        self.taps(label, 1);
    }

    #[track_caller]
    fn fill(&mut self, field: &str, text: &str) {
        let field = format!("document.querySelector('[name=\"{field}\"]:not([type=hidden])')");
        self.0.wait_for(&format!("({field}.select(), {field}.focus(), true)"));
        self.0.type_text(text);
    }
}

#[test]
fn a_marshal_finds_one_person_and_enters_another_until_the_link_is_withdrawn() {
    let scratch = at_check_in();
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    let mut phone = Phone::open(&chromium, &event.admin("link Sam"));
    phone.sees("Not here 3");
    assert_eq!(phone.0.evaluate("location.hash + document.cookie"), "#home");
    phone.0.reload();
    phone.fill("find", "EMI");
    phone.0.wait_for("document.querySelectorAll('a.row').length === 1");
    phone.tap("Émile");
    phone.sees(&event.code("Émile"));
    let link = phone.0.evaluate("document.querySelector('.qr + [data-share]').dataset.share");
    assert_eq!(link, format!("{}#code={}", event.text("web"), event.code("Émile")));

    phone.tap("People");
    phone.tap("+ Enter someone");
    phone.fill("name", HOSTILE);
    phone.taps("Enter them", 2);
    phone.sees("They scan this");
    phone.sees(&event.code(HOSTILE));
    assert_eq!(column(&event.admin("rulings")["rulings"], "made_by"), "Sam");

    event.admin("unlink Sam");
    phone.sees("has been withdrawn");
    assert!(
        !phone
            .0
            .evaluate("document.querySelector('#screen').innerText")
            .to_string()
            .contains("onerror")
    );
}

#[test]
fn an_organiser_sees_what_a_ruling_would_change_and_makes_it_once_though_its_answer_is_lost() {
    let scratch = three_bots();
    let (event, chromium) = (before_the_final(&scratch), Browser::chromium());
    let mut phone = Phone::open(&chromium, &event.admin("link Pat --role organiser"));
    phone.tap("Races");
    phone.tap("1");
    phone.sees("0 wrecks");
    phone.tap("Penalty");
    phone.fill("--seconds", "60");
    phone.fill("--reason", "<img src=x>");
    phone.tap("See what would change");
    phone.sees("place 1 → 3");
    assert_eq!(column(&event.admin("rulings")["rulings"], "action"), "hold void");

    phone.0.run(
        "const real = fetch;
         window.fetch = (path, request) => real(path, request).then((response) => {
           if (request.method !== 'POST') return response;
           window.fetch = real;
           throw new TypeError('the answer was lost');
         });",
    );
    phone.taps("Confirm", 2);
    phone.sees("+60 s penalty");
    phone.tap("Rulings");
    phone.sees("by Pat");
    phone.tap("Now");
    phone.fill("words", "Pizza is here");
    phone.taps("Announce", 2);
    phone.sees("Take down");
    phone.tap("Start");
    phone.sees(" wins");
    assert_eq!(
        column(&event.admin("rulings")["rulings"], "action"),
        "hold void penalty announce start"
    );

    // Another port is another site, whose page has somehow got a key.
    let link = event.admin("link Di --role organiser");
    let script = format!(
        "const send = (mode) => fetch(new URL('api/admin', {url}), {{
           method: 'POST', mode, headers: {{ Authorization: 'Bearer ' + {key} }}, body: '{{\"order\":[\"hold\"]}}',
         }}).then((response) => response.type, () => 'blocked');
         Promise.all([send('cors'), send('no-cors')]).then((fates) => (window.fates = fates.join()));",
        url = link["url"],
        key = link["key"],
    );
    let elsewhere = Scratch::with_map(&dash(450.0));
    let (_other, address) = elsewhere.serve("");
    phone.0.visit(&format!("http://{address}/health"));
    phone.0.run(&script);
    phone.0.wait_for("window.fates === 'blocked,opaque'");
    assert_eq!(event.admin("rulings")["rulings"].as_array().unwrap().len(), 5);
}

#[test]
fn a_clubs_organiser_changes_a_rule_kicks_someone_and_adds_a_volunteer() {
    let scratch = Scratch::with_map(&dash(450.0));
    let (server, address) = scratch.serve("--data data --organiser Pat --players 2");
    let chromium = Browser::chromium();
    let mut phone = Phone::open(&chromium, &server.event("link"));
    let _pilot = scratch.bot(&address, "--pilot rookie --name Rude");
    phone.sees("1 pilot here");
    phone.tap("Rules");
    phone.fill("--cup", "7");
    scratch.run("admin --data data rules --nightmare on").assert(0, &[]);
    phone.tap("Change");
    phone.sees("The rules are changed");
    let rules = scratch.run("admin --data data rules --json").json().remove(0);
    assert_eq!((&rules["cup"], &rules["nightmare"]), (&json!(7), &json!(true)));

    phone.tap("People");
    phone.tap("Kick");
    phone.tap("Kick them out");
    phone.tap("Let back");
    phone.sees("Rude may come back");
    phone.tap("More");
    phone.tap("Add a volunteer");
    phone.fill("name", "Sam");
    phone.tap("Make their link");
    phone.sees("Let them scan this");
    phone.tap("Done");
    phone.sees("marshal");
}

#[test]
fn a_cup_of_the_day_takes_one_command_and_then_only_phones() {
    let scratch = Scratch::with_map(&dash(450.0));
    let example = std::fs::read_to_string(kept("examples/tournament/cup-of-the-day.toml")).unwrap();
    let brief =
        example.replace("minutes = 15", "minutes = 0.1").replace("notice = 20", "notice = 0");
    scratch.write("cup.toml", brief.replace("[[stage]]", "[[stage]]\nmap = 'map.toml'"));
    let event = Event::open_at(&scratch, "127.0.0.1:0 --organiser Pat");
    let chromium = Browser::chromium();
    let mut phone = Phone::open(&chromium, &event.server.event("link"));
    phone.sees("Sign-up and check-in are open");

    let arrive = |name| {
        let place = sign_up(&event, json!({ "name": name })).1;
        let code = place["code"].as_str().unwrap();
        scratch.bot(event.text("invitation"), &format!("--pilot forward --code {code}"))
    };
    let _pilots = ["Ann", "Bo", "Cy"].map(arrive);
    sign_up(&event, json!({ "name": "Gone Home" }));
    phone.sees("3 of 4 are checked in");
    phone.tap("Gone Home");
    phone.tap("Withdraw");
    phone.tap("See what would change");
    phone.sees("Nothing has changed yet");
    phone.tap("Confirm");
    phone.sees("withdrawn");
    phone.tap("Now");
    phone.tap("Start");
    phone.sees("flying");
    assert_eq!(event.server.event("results")["mode"], "time-attack");
    phone.sees("Knockout");
    phone.tap("Start");
    let standings = event.server.event("finished")["standings"].take();
    phone.sees(&format!("{} wins", standings[0]["name"].as_str().unwrap()));
    phone.tap("Races");
    phone.sees("Knockout");
    assert_eq!(column(&standings, "place"), "1 2 3 4");
    scratch.run("tournament verify --data data").assert(0, &[]);
}

#[test]
fn a_leagues_organiser_invites_an_author_and_sees_why_their_bot_was_refused() {
    let ladder = "[[stage]]\nkind = 'ladder'\nmap = 'map.toml'\nraces = 9\ninterval = 3600";
    let scratch = planned(&[], &(bots("forward", &["House", "Guest"]) + ladder));
    let (event, chromium) = (Event::open(&scratch), Browser::chromium());
    let mut phone = Phone::open(&chromium, &event.admin("link Pat --role organiser"));
    phone.tap("Authors");
    phone.tap("Invite an author");
    phone.fill("name", "Ann");
    phone.tap("Make their link");
    phone.sees("Let them scan this");
    let url = phone.0.evaluate("document.querySelector('[data-share]').dataset.share");
    phone.tap("Done");
    phone.sees("nothing yet");
    scratch.write("bot.sh", "exit 3");
    scratch.run(&format!("submit bot.sh {}", url.as_str().unwrap())).assert(1, &["refused"]);
    phone.sees("refused");
    phone.tap("Ann");
    phone.sees("In its trial race it was retired");
    phone.tap("Withdraw link");
    phone.tap("Withdraw the link");
    phone.sees("no link");
}
