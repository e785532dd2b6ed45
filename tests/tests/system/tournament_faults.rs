//! A tournament when its folder, its machine or its terminal lets it down.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::Stdio;

use latehome_tests::http;
use latehome_tests::process::{Process, eventually};

use crate::event::{Event, RUN, bots, column, export, planned};
use crate::scratch::Scratch;

const REHEARSE: &str = "tournament run cup.toml --data data --rehearse";

fn league(races: u32) -> String {
    format!("[[stage]]\nkind = 'qualifying'\nmap = 'map.toml'\nraces = {races}\n")
}

/// The server, after `limit` has been set in its shell.
fn under(limit: &str, scratch: &Scratch, arguments: &str) -> Process {
    let script = format!("ulimit {limit} && exec {} {arguments}", env!("CARGO_BIN_EXE_server"));
    Process::start(scratch.command("sh", "-c").arg(script))
}

#[test]
fn a_folder_whose_database_is_lost_or_out_of_date_is_refused_and_its_replays_are_kept() {
    let scratch = planned(&["Ann"], &league(3));
    scratch.run(REHEARSE).assert(0, &[]);
    let [database, replay] =
        ["data/tournament.db", "data/replays/0001.lhr"].map(|name| scratch.path(name));
    let (whole, first) = (fs::read(&database).unwrap(), fs::read(&replay).unwrap());

    fs::write(&database, "").unwrap();
    scratch.run(REHEARSE).assert(2, &["tournament.db: it is missing or empty", "has replays"]);
    fs::remove_file(&database).unwrap();
    scratch.run(REHEARSE).assert(2, &["tournament.db: it is missing or empty"]);
    fs::write(&database, whole).unwrap();
    scratch.run(REHEARSE).assert(0, &["after 3 races"]);
    scratch.write("data/replays/0005.lhr", &first);
    scratch.run(REHEARSE).assert(2, &["it stops at race 3", "a replay of race 5"]);

    scratch
        .run("tournament export --data data --csv --output data/replays/0001.lhr")
        .assert(2, &["never replaces a replay"]);
    scratch
        .run("simulate --seed 1 --length short --pilot forward --record data/replays")
        .assert(0, &[]);
    assert!(fs::read(&replay).unwrap() == first && scratch.path("data/replays/0006.lhr").exists());
}

#[test]
fn a_replay_that_was_never_recorded_is_moved_aside_and_not_overwritten() {
    let scratch = planned(&[], &(bots("forward", &["a"]) + &league(1)));
    let event = Event::open(&scratch);
    event.server.event("finished");
    scratch.write("data/replays/0002.lhr", "left by a killed server");
    event.admin("void 1 --reason test");
    event.server.event("results");
    let aside = fs::read_to_string(scratch.path("data/replays/0002.unrecorded-1.lhr")).unwrap();
    assert_eq!(aside, "left by a killed server");
    scratch.run("tournament verify --data data").assert(0, &[]);
}

#[test]
fn a_client_that_is_calling_as_a_large_tournament_restarts_is_let_in() {
    let names = Vec::from_iter((1..=3000).map(|number| format!("Pilot {number}")));
    let scratch = planned(&Vec::from_iter(names.iter().map(String::as_str)), &league(1));
    let event = Event::open_at(&scratch, &crate::scratch::own_loopback());
    let (_client, address) =
        (event.check_in("Pilot 3000", "forward"), event.text("address").to_owned());
    drop(event);
    Event::open_at(&scratch, &address).server.log("Pilot 3000 checked in");
}

#[test]
fn bots_that_the_machine_cannot_start_hold_the_race_and_the_limit_is_named() {
    let entry = |number| format!("[[bot]]\nname = 'b{number}'\ncommand = 'cat'\n");
    let scratch = planned(&[], &(String::from_iter((0..40).map(entry)) + &league(1)));
    let server = under("-n 100", &scratch, REHEARSE);
    assert!(server.log("the tournament is on hold").contains("its limit of 100 open files"));
    drop(server);
    assert_eq!(column(&export(&scratch, "data")["races"], "race"), "");
    // Only the soft limit is low this time, and the server raises that.
    under("-S -n 100", &scratch, REHEARSE).finish().assert(0, &[]);
}

#[test]
fn open_scoreboards_cannot_use_up_the_files_that_saving_needs() {
    let scratch = planned(&[], &(bots("forward", &["a"]) + &league(1)));
    let server = under("-n 256", &scratch, &format!("{RUN} --bind 127.0.0.1:0"));
    let url = server.event("listening")["scoreboard"].as_str().unwrap().to_owned();
    server.log("takes only 64 connections at once");
    server.event("finished");
    let address = url.trim_start_matches("http://").trim_end_matches('/');
    let _browsers = Vec::from_iter((0..300).map(|_| TcpStream::connect(address).unwrap()));
    scratch.run("admin --data data void 1 --reason test").assert(0, &[]);
    assert_eq!(server.event("results")["race"], 2);
    let open = fs::read_dir(format!("/proc/{}/fd", server.id())).unwrap().count();
    assert!(open < 128, "{open} files are open");
}

#[test]
fn a_tournament_goes_on_and_stops_when_told_although_nobody_reads_what_it_prints() {
    // The results of its races fill a pipe many times over.
    let names = Vec::from_iter((0..100).map(|number| format!("{number:060}")));
    let entrants = bots("forward", &Vec::from_iter(names.iter().map(String::as_str)));
    let scratch = planned(&[], &(entrants + &league(12)));
    let mut command = scratch.server(&format!("{RUN} --bind 127.0.0.1:0"));
    let (unread, pipe) = std::io::pipe().unwrap();
    command.stdin(Stdio::null()).stdout(pipe.try_clone().unwrap()).stderr(pipe);
    let server = Process::adopt(command.spawn().unwrap());
    let mut lines = BufReader::new(unread).lines().map(Result::unwrap);
    let url = lines.find_map(|line| Some(line.strip_prefix("Scoreboard: ")?.to_owned())).unwrap();

    eventually(|| {
        http::request("GET", &url, "/health").1.ends_with(b"\"finished\"}").then_some(())
    });
    server.signal("TERM");
    assert_eq!(server.finish().status, Some(0));
}

#[test]
fn health_fails_while_the_director_waits_for_a_disk_that_does_not_answer() {
    let scratch = planned(&[], &(bots("forward", &["a"]) + &league(1)));
    let event = Event::open(&scratch);
    event.server.event("finished");
    // Opening a named pipe waits for its other end.
    Process::start(&mut scratch.command("mkfifo", "data/replays/0002.lhr")).finish().assert(0, &[]);
    event.admin("void 1 --reason test");
    eventually(|| (event.get("/health").0 == 503).then_some(()));
    scratch.write("data/replays/0002.lhr", "");
    event.server.event("finished");
    assert_eq!(event.get("/health").0, 200);
}

#[test]
fn an_export_can_be_written_to_a_file_and_a_semicolon_in_a_name_starts_no_formula() {
    let scratch = planned(&[], &(bots("forward", &["Bo;=1+1;", "Zoë; B"]) + &league(1)));
    scratch.run(REHEARSE).assert(0, &[]);
    let written = scratch.run("tournament export --data data --csv --output out.csv");
    assert_eq!((written.status, written.stdout.as_str()), (Some(0), ""));
    let csv = fs::read_to_string(scratch.path("out.csv")).unwrap();
    assert_eq!(csv, scratch.run("tournament export --data data --csv").stdout);
    assert!(csv.contains(",\"Bo;'=1+1;\",") && csv.contains(",\"Zoë; B\","), "{csv}");
}
