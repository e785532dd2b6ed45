//! A tournament and a league: their pages, orders, exports, sign-up and uploads.

use latehome_shared::random::Random;
use latehome_tests::http;
use latehome_tests::process::Process;
use serde_json::json;

use crate::event::{Event, RUN, bots, planned};
use crate::scratch::Scratch;
use crate::timings::Timings;
use crate::timings::Wait::{Any, Brief, Unnoticed};

/// The pages, what an open page asks for every second, and what a script that follows the races would.
const PAGES: &str = "/ /entrants /standings /bracket /races /race/1 /race/1/paths /race/1/replay /part/now \
    /part/front /part/league /part/table /part/bracket /part/races /part/names /part/entrant-1 /part/race-1 \
    /part/bot-1 /api/now /api/races?limit=10 /api/standings /api/bracket /api/rulings";
const ORGANISERS_SCREENS: &str = "now people person?name=1 races race?number=1 rulings more";

/// An event of so many `bots`, which has been flown to its end. Each of `stages` has the keys of one.
fn flown(timings: &mut Timings, what: &str, count: usize, stages: &[&str]) -> Scratch {
    let names = Vec::from_iter((1..=count).map(|name| name.to_string()));
    let stages = stages.iter().map(|keys| format!("[[stage]]\nmap = 'map.toml'\n{keys}\n"));
    let entrants = bots("forward", &Vec::from_iter(names.iter().map(String::as_str)));
    let scratch = planned(&[], &(entrants + &String::from_iter(stages)));
    let mut run = scratch.server(&format!("{RUN} --bind 127.0.0.1:0 --until-done"));
    timings.time(what, Any, || assert!(run.output().unwrap().status.success()));
    scratch
}

/// Times all that both kinds of event have. Each page is timed as it is first drawn.
fn look_round<'a>(timings: &mut Timings, scratch: &'a Scratch) -> Event<'a> {
    for (wait, arguments) in [
        (Brief, "export --json"),
        (Brief, "export --csv --table races"),
        (Any, "export --html site"),
        (Any, "verify"),
    ] {
        let mut command = scratch.server(&format!("tournament {arguments} --data data"));
        timings.time(arguments, wait, || assert!(command.output().unwrap().status.success()));
    }
    let event = timings.time("run again, until it listens", Brief, || Event::open(scratch));
    let key = [format!(
        "Authorization: Bearer {}",
        event.admin("link Pat --role organiser")["key"].as_str().unwrap()
    )];
    let pages = PAGES.split_whitespace().map(|path| (path.to_owned(), Unnoticed));
    let screens =
        ORGANISERS_SCREENS.split(' ').map(|name| (format!("/admin/screen/{name}"), Unnoticed));
    let whole = ["/api/races", "/api/tournament"].map(|path| (path.to_owned(), Brief));
    for (path, wait) in pages.chain(screens).chain(whole) {
        let answer = timings
            .time(&path, wait, || http::send("GET", event.text("scoreboard"), &path, &key, b""));
        assert_eq!(answer.status, 200, "{path}");
    }
    for order in [
        "status",
        "entrants --csv",
        "race 1",
        "disqualify 1 --dry-run",
        "disqualify 1 --reason test",
    ] {
        timings.time(&format!("admin {order}"), Brief, || event.try_to(order).assert(0, &[]));
    }
    event
}

pub(crate) fn tournament(timings: &mut Timings) {
    let (count, stages) = (
        100 * timings.scale,
        ["kind = 'heats'\nraces = 2\nadvance = 1", "kind = 'bracket'\nbest_of = 3"],
    );
    let scratch = flown(timings, "a tournament of 100 bots: run", count, &stages);
    look_round(timings, &scratch);

    let roster = Vec::from_iter((0..count).map(|number| format!("Pilot {number}")));
    let roster = Vec::from_iter(roster.iter().map(String::as_str));
    let scratch = planned(&roster, "[sign_up]\n[[stage]]\nkind = 'heats'");
    let event = timings.time("100 people: run, until it listens", Brief, || Event::open(&scratch));
    timings.time("/sign-up", Unnoticed, || event.get("/sign-up"));
    for name in ["Ann", "Bo"] {
        let request = json!({ "name": name }).to_string();
        let send = || {
            http::send("POST", event.text("scoreboard"), "/api/sign-up", &[], request.as_bytes())
        };
        assert_eq!(
            timings.time(&format!("{name} signs up beside them"), Unnoticed, send).status,
            200
        );
    }
    timings.time("admin enter", Brief, || event.admin("enter Late"));
}

pub(crate) fn league(timings: &mut Timings) {
    let ladder = format!("kind = 'ladder'\nraces = {}", 30 * timings.scale);
    let scratch = flown(timings, "a league of 64 bots and 30 rounds: run", 64, &[&ladder]);
    let event = look_round(timings, &scratch);

    let (url, mut random) = (event.admin("invite Ann")["url"].take(), Random::new(1));
    std::fs::create_dir(scratch.path("bot")).unwrap();
    let answers = r#"read race; t=0; while read line; do echo "{\"tick\":$t,\"thrust\":[1,0]}"; t=$((t + 5)); done"#;
    scratch.write("bot/bot.sh", answers);
    for file in 0..150 * timings.scale {
        let noise = (0..30_000).map(|_| random.between(0.0, 16.0) as u8);
        scratch.write(&format!("bot/{file}.bin"), Vec::from_iter(noise));
    }
    let mut submit = scratch.server(&format!("submit bot {}", url.as_str().unwrap()));
    timings.time("submit, 150 files and 4.5 MB", Any, || {
        Process::start(&mut submit).finish().assert(0, &[])
    });
    let key =
        [format!("Authorization: Bearer {}", url.as_str().unwrap().rsplit('=').next().unwrap())];
    let page = || http::send("GET", event.text("scoreboard"), "/api/author/page", &key, b"");
    assert_eq!(timings.time("an author's page", Unnoticed, page).status, 200);
}
