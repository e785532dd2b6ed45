//! A server on the internet. Here the test plays the proxy itself, over loopback.

#[cfg(target_os = "linux")]
mod image;
mod monitoring;
#[cfg(target_os = "linux")]
mod proxies;

use std::net::SocketAddr;

use latehome::session::{Ending, Profile};
use latehome_net::wire::Farewell;
use latehome_shared::pilot::PilotKind;
use latehome_tests::http;
use latehome_tests::maps::dash;
use latehome_tests::process::Process;
use latehome_tests::web_client::{self, WebClient};

use crate::event::{RUN, planned};
use crate::scratch::Scratch;

const PUBLIC: &str = "https://race.example.org/cup/";

/// How it ends for `name`, whom a proxy says is at `guest`. It is `None` if they get in.
fn knock(server: &str, name: &str, guest: &str, password: &str) -> Option<Farewell> {
    let profile = Profile::bot(name, PilotKind::Forward).knowing(Some(password.to_owned()), None);
    let mut phone = WebClient::new(profile, server.parse().unwrap()).forwarded_for(guest);
    phone.until(|session| session.ending().is_some() || session.welcome().is_some());
    phone.session.ending().map(|ending| match ending {
        Ending::Farewell(farewell) => *farewell,
        other => panic!("{other}"),
    })
}

#[test]
fn bans_and_wrong_guesses_go_by_the_guest_and_not_by_the_proxy() {
    let scratch = Scratch::with_map(&dash(400.0));
    let (server, address) =
        scratch.serve(&format!("--public-url {PUBLIC} --data data --password orbit --players 9"));
    assert_eq!(knock(&address, "Mal", "2001:db8:0:1::5", "orbit"), None);
    scratch.run("admin --data data ban Mal").assert(0, &[]);
    for disguise in ["2001:db8:0:1::5", "2001:db8:0:1::6", "192.0.2.1, 2001:db8:0:1::5"] {
        assert_eq!(knock(&address, "Nice", disguise, "orbit"), Some(Farewell::KeptOut));
    }
    let mut guesses = (0..20).map(|_| knock(&address, "Eve", "192.0.2.9", "apogee"));
    assert!(guesses.any(|ending| matches!(ending, Some(Farewell::SlowDown(_)))));
    server.log("192.0.2.9 gave a wrong password");
    assert_eq!(knock(&address, "Ann", "2001:db8:0:2::5", "orbit"), None);
}

#[test]
fn a_header_from_a_stranger_is_ignored_and_the_log_says_so_once() {
    let scratch = Scratch::with_map(&dash(400.0));
    let (server, address) = scratch
        .serve(&format!("--public-url {PUBLIC} --trusted-proxy 10.0.0.0/8 --password orbit"));
    let mut guesses = (0..20).map(|n| knock(&address, "Eve", &format!("192.0.2.{n}"), "apogee"));
    assert!(guesses.any(|ending| matches!(ending, Some(Farewell::SlowDown(_)))));
    server.signal("TERM");
    let log = server.finish().stderr;
    assert_eq!(log.matches("give --trusted-proxy 127.0.0.1").count(), 1, "{log}");
    assert!(log.contains("127.0.0.1 gave a wrong password") && !log.contains("192.0.2."), "{log}");
}

#[test]
fn a_proxy_that_changes_the_host_is_refused_with_advice_until_the_public_url_is_given() {
    let scratch = Scratch::with_map(&dash(400.0));
    let open = |arguments: &str| {
        let (server, address) = scratch.serve(arguments);
        let address: SocketAddr = address.parse().unwrap();
        (server, web_client::open(address, "https://race.example.org").err())
    };
    let (server, refusal) = open("");
    assert_eq!(refusal, Some(403));
    server.log("give --public-url https://race.example.org/");
    let (server, refusal) = open(&format!("--public-url {PUBLIC}"));
    assert_eq!(refusal, None);
    server.log("proxy_set_header X-Forwarded-For");
}

#[test]
fn every_link_and_slip_of_a_tournament_begins_with_the_public_url() {
    let scratch = planned(&["Ann"], "[[stage]]\nkind = 'final'\nmap = 'map.toml'");
    let public = PUBLIC.trim_end_matches('/');
    let line = format!("{RUN} --bind 127.0.0.1:0 --public-url {public}");
    let server = Process::start(&mut scratch.server(&line));
    let listening = server.event("listening");
    assert_eq!(listening["scoreboard"], PUBLIC);
    assert_eq!(
        listening["web"].as_str(),
        cfg!(page).then_some("https://race.example.org/cup/play")
    );
    assert!(listening["invitation"].as_str().unwrap().starts_with("race.example.org:"));
    let front = http::request("GET", listening["address"].as_str().unwrap(), "/").1;
    for page in [std::fs::read(scratch.path("data/slips.html")).unwrap(), front] {
        let page = String::from_utf8(page).unwrap();
        assert!(page.contains("race.example.org/cup") && !page.contains("127.0.0.1"), "{page}");
    }
    drop(server);
    let mut shown = scratch.server(&format!("tournament show --data data --public-url {public}"));
    assert_eq!(Process::start(&mut shown).line(), PUBLIC);
}

#[test]
fn a_clubs_page_and_the_games_have_no_link_that_leaves_a_proxys_path() {
    let scratch = Scratch::with_map(&dash(100.0));
    let (server, address) = scratch.serve("--data data --races 1");
    let _bot = scratch.bot(&address, "--pilot forward");
    server.finish().assert(0, &[]);
    let (_server, address) = scratch.serve("--data data");
    let get = |path| String::from_utf8(http::request("GET", &address, path).1).unwrap();
    assert!(get("/").contains("replays/0001.lhr"));
    for page in [get("/"), get("/play")] {
        assert!(!page.contains("=\"/") && !page.contains("=/"), "{page}");
    }
}

#[test]
fn a_bad_address_is_refused_with_the_option_that_had_it() {
    for (option, words) in [
        ("--public-url race.example.org", "must begin with https://"),
        ("--share https://race.example.org", "an address looks like"),
        ("--trusted-proxy 10.0.0.0/33", "172.16.0.0/12"),
    ] {
        let name = option.split(' ').next().unwrap();
        let line = format!("serve --bind 127.0.0.1:0 --no-discovery {option}");
        Scratch::new().run(&line).assert(2, &[name, words]);
    }
}
