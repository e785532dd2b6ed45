//! Who gets in, and what each may do.

use std::fs;

use latehome_tests::http;
use latehome_tests::maps::dash;
use latehome_tests::process::Process;

use super::{Volunteer, at_check_in};
use crate::event::{Event, RUN, column};
use crate::scratch::Scratch;

/// Every route that takes a key. Those that take an order are sent one that only an organiser may give.
const ROUTES: [(&str, &str); 7] = [
    ("POST", "/api/admin"),
    ("POST", "/admin/order"),
    ("GET", "/admin/screen/now"),
    ("GET", "/admin/screen/races"),
    ("GET", "/admin/screen/race?number=1"),
    ("GET", "/admin/screen/rulings"),
    ("GET", "/admin/screen/people"),
];

#[test]
fn no_route_answers_without_a_live_key_or_to_another_sites_page() {
    let scratch = at_check_in();
    let event = Event::open(&scratch);
    let stranger = |key: &str| Volunteer { site: event.text("scoreboard").into(), key: key.into() };
    assert_eq!(event.get("/admin").0, 404);
    stranger("").is_refused("status", 401, "no key");
    stranger("guess").is_refused("status", 401, "doesn't work");

    let [pat, gone, replaced] =
        ["Pat", "Gone", "Sam"].map(|it| Volunteer::at(&event, it, "organiser"));
    let marshal = Volunteer::at(&event, "sam", "marshal");
    pat.give("unlink GONE");
    let (stored, code) =
        (fs::read_to_string(scratch.path("data/links.toml")).unwrap(), event.code("Cy"));
    assert!(!stored.contains(&pat.key));
    let hash = stored.split("key_hash = \"").nth(1).unwrap().split('"').next().unwrap();
    let elsewhere = "Origin: http://elsewhere.example";
    let open = ["/admin/screen/home", "/admin/screen/person?name=Cy", "/admin/screen/more"];
    for (method, path) in ROUTES.into_iter().chain(open.map(|path| ("GET", path))) {
        let refused = |who: &Volunteer, headers: &[&str], status| {
            let response = who.send(method, path, headers, &["hold"]);
            assert_eq!(response.status, status, "{path} with {:?} and {headers:?}", who.key);
            assert!(!String::from_utf8_lossy(&response.body).contains(&code));
            assert_eq!(http::header(&response.head, "access-control-allow-origin"), None);
        };
        for who in [&stranger(""), &stranger("guess"), &stranger(hash), &gone, &replaced] {
            refused(who, &[], 401);
        }
        refused(&pat, &[elsewhere], 403);
        refused(&pat, &["Origin: null"], 403);
        if !open.contains(&path) && !path.ends_with("people") {
            refused(&marshal, &[], 403);
        }
        let preflight = stranger("").send("OPTIONS", path, &[elsewhere], &[]);
        assert_eq!(http::header(&preflight.head, "access-control-allow-headers"), None);
    }
    assert_eq!(column(&event.admin("rulings")["rulings"], "text"), "");

    let page = stranger("").send("GET", "/admin", &[], &[]);
    let policy = http::header(&page.head, "content-security-policy").unwrap();
    assert!(page.status == 200 && policy.contains("frame-ancestors 'none'"));
    event.admin("unlink Pat");
    event.admin("unlink Sam");
    assert_eq!(event.get("/admin").0, 404);
}

#[test]
fn a_marshal_looks_up_enters_and_reissues_and_nothing_else() {
    let scratch = at_check_in();
    let event = Event::open(&scratch);
    let marshal = Volunteer::holding(&event.admin("link Sam"));
    assert_eq!(marshal.give("entrants"), event.admin("entrants"));
    assert_eq!(marshal.give("enter Di")["code"], event.code("Di"));
    assert_eq!(marshal.give("reissue cy --json")["code"], event.code("Cy"));
    for order in [
        "status",
        "rulings",
        "race 1",
        "start",
        "hold",
        "pause",
        "announce Hi",
        "void 1",
        "undo 1",
        "withdraw Cy",
        "withdraw Cy --dry-run",
        "disqualify Cy",
        "substitute Cy Ed",
        "kick Cy",
        "adjust Cy --points 1",
        "penalty Cy --race 1 --seconds 1",
        "links",
        "unlink Pat",
        "link Ed --role organiser",
        "link Sam --role organiser",
    ] {
        marshal.is_refused(order, 403, "marshal");
    }
    assert_eq!(column(&event.admin("rulings")["rulings"], "made_by"), "Sam Sam");
}

#[test]
fn a_bad_request_is_told_why_and_can_name_no_folder() {
    let scratch = at_check_in();
    let event = Event::open(&scratch);
    let pat = Volunteer::at(&event, "Pat", "organiser");
    pat.is_refused("--data elsewhere status", 400, "--data");
    pat.is_refused("dance", 400, "dance");
    pat.is_refused("disqualify Cy", 400, "--reason");
    pat.is_refused("penalty Cy --race 1 --seconds nan --reason x", 400, "a number");
    pat.is_refused("start --dry-run", 400, "rulings");
    pat.is_refused("skip", 400, "for a club");
    pat.is_refused("link Admin", 400, "command line");
    pat.is_refused("unlink pat", 403, "your own link");
    let key = [format!("Authorization: Bearer {}", pat.key)];
    for (body, status) in [(&b"{"[..], 400), (br#"{"order":[]}"#, 400), (&[b' '; 9000], 413)] {
        assert_eq!(http::send("POST", &pat.site, "/api/admin", &key, body).status, status);
    }
    assert_eq!(event.admin("status")["state"], "held");
}

#[test]
fn one_command_gives_the_first_link_which_outlasts_a_restart_and_needs_consent_for_plain_http() {
    let scratch = at_check_in();
    let run = |more: &str| {
        Process::start(
            &mut scratch.server(&format!("{RUN} --bind 127.0.0.1:0 --organiser Pat {more}")),
        )
    };
    let exposed = "--public-url http://race.example.org/cup";
    run(exposed).finish().assert(2, &["plain HTTP", "--allow-http"]);
    let server = run(&format!("{exposed} --allow-http"));
    let first = Volunteer::holding(&server.event("link"));
    assert_eq!(first.site, "http://race.example.org/cup/");
    scratch.run("admin --data data link Sam").assert(2, &["--allow-http"]);
    scratch.run("admin --data data link Sam --allow-http").assert(0, &[]);
    drop(server);
    scratch.run("admin --data data unlink Sam").assert(0, &[]);

    let server = run("");
    let site = server.event("listening")["scoreboard"].as_str().unwrap().to_owned();
    assert_eq!(column(&Volunteer { site, ..first }.give("links")["links"], "name"), "Pat");
}

#[test]
fn a_club_takes_its_orders_by_a_link_too_and_logs_who_gave_them() {
    let scratch = Scratch::with_map(&dash(450.0));
    let (server, _) = scratch.serve("--data data --organiser Pat");
    let pat = Volunteer::holding(&server.event("link"));
    let marshal = Volunteer::holding(&pat.give("link Sam"));
    assert_eq!(pat.give("rules --bots 3")["bots"], 3);
    assert_eq!(marshal.give("status")["lobbies"][0]["rules"]["bots"], 3);
    marshal.is_refused("skip", 403, "marshal");
    pat.is_refused("announce Hi --dry-run", 400, "rulings");
    pat.is_refused("hold", 400, "for a tournament");
    pat.give("skip");
    server.log("By Pat: That course is skipped");
}
