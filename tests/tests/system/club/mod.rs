//! `serve --data`, run with nobody at it.

mod any_fault;
mod page;
mod upgrades;

use latehome_formats::to_toml;
use latehome_tests::http;
use latehome_tests::maps::dash;
use latehome_tests::process::{Process, eventually};
use serde_json::{Value, json};

use crate::released::SECOND;
use crate::scratch::Scratch;

fn admin(scratch: &Scratch, command: &str) -> Value {
    let ended = scratch.run(&format!("admin --data data --json {command}"));
    ended.assert(0, &[]);
    ended.json().remove(0)
}

fn stop(server: Process) {
    server.signal("TERM");
    server.finish().assert(0, &[]);
}

fn page(address: &str) -> String {
    String::from_utf8(http::request("GET", address, "/").1).unwrap()
}

/// The one column of text that `sql` selects from the club in `data`.
fn query(scratch: &Scratch, sql: &str) -> Vec<String> {
    query_file(scratch, "data/club.db", sql)
}

fn query_file(scratch: &Scratch, file: &str, sql: &str) -> Vec<String> {
    let database = rusqlite::Connection::open(scratch.path(file)).unwrap();
    let mut statement = database.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn a_cup_and_a_record_outlast_a_restart_and_are_on_the_page_as_text() {
    let scratch = Scratch::with_map(&dash(300.0));
    let (server, address) = scratch.serve("--data data --cup 1 --races 1 --bots 1 --bot-pilot ace");
    let bot = scratch.bot(&address, "--pilot rookie --name <b>Al&");
    let results = server.event("results");
    let standings = server.event("cup_finished")["standings"].take();
    let al = results["results"]
        .as_array()
        .unwrap()
        .iter()
        .find(|line| line["name"] == "<b>Al&")
        .unwrap();
    let line =
        json!({ "place": 1, "name": "<b>Al&", "points": if al["place"] == 1 { 2 } else { 1 } });
    assert_eq!(standings, json!([line]));
    server.finish().assert(0, &[]);
    bot.finish();

    let (server, address) = scratch.serve("--data data");
    let get = |path: &str| http::request("GET", &address, path);
    let page = page(&address);
    let record =
        format!("<bdi>&lt;b&gt;Al&amp;</bdi><b>{:.3} s</b>", al["earth_seconds"].as_f64().unwrap());
    assert!(page.contains(&record) && page.contains("Cup 1") && !page.contains("<b>Al"), "{page}");
    let replay = std::path::Path::new(results["replay"].as_str().unwrap());
    let (_, served) = get(&format!("/replays/{}", replay.file_name().unwrap().display()));
    assert_eq!(served, std::fs::read(scratch.path("").join(replay)).unwrap());
    assert_eq!(get("/replays/..%2Fidentity.toml").0, 404);
    stop(server);
}

#[test]
fn a_kick_lasts_until_a_restart_and_a_ban_until_it_is_lifted() {
    let scratch = Scratch::with_map(&dash(300.0));
    let (server, address) = scratch.serve("--data data --players 3");
    let join = |address: &str, name| scratch.bot(address, &format!("--pilot ace --name {name}"));
    let (al, bo) = (join(&address, "Al"), join(&address, "Bo"));
    let _both = [(); 2].map(|()| server.event("joined"));
    scratch.run("admin --data data kick Cy").assert(2, &["Cy"]);
    admin(&scratch, "kick Al");
    let kept_out = json!([{ "name": "Al", "banned": false }, { "name": "Bo", "banned": true }]);
    assert_eq!(admin(&scratch, "ban Bo")["kept_out"], kept_out);
    for thrown_out in [al, bo, join(&address, "Al")] {
        thrown_out.finish().assert(1, &[]);
    }
    stop(server);

    let (server, address) = scratch.serve("--data data --players 3");
    join(&address, "Bo").finish().assert(1, &[]);
    let _al = join(&address, "Al");
    assert_eq!(server.event("joined")["name"], "Al");
    assert_eq!(admin(&scratch, "unban Bo")["kept_out"], json!([]));
    let _bo = join(&address, "Bo");
    assert_eq!(server.event("joined")["name"], "Bo");
    stop(server);
}

#[test]
fn admin_skips_through_the_rotation_changes_the_rules_and_starts_a_race() {
    let scratch = Scratch::with_map(&dash(300.0));
    scratch.write(
        "other.toml",
        to_toml(&latehome_shared::map::Map { name: "Other".into(), ..dash(200.0) }),
    );
    let (server, address) = scratch.serve("--data data --map other.toml --players 2");
    let _al = scratch.bot(&address, "--pilot ace --name Al");
    server.event("joined");
    admin(&scratch, "skip");
    let rules = admin(&scratch, "rules --bots 2 --nightmare on");
    assert_eq!(
        (&rules["bots"], &rules["nightmare"], &rules["mode"]),
        (&json!(2), &json!(true), &json!("race"))
    );
    scratch.run("admin --data data rules --minutes 3").assert(2, &["time-attack"]);
    scratch.run("admin --data data entrants").assert(2, &["is for a tournament"]);
    assert_eq!(admin(&scratch, "announce Hello")["lobbies"][0]["pilots"][0]["name"], "Al");
    admin(&scratch, "start");
    let started = server.event("started");
    assert_eq!(
        (&started["map"], started["pilots"].as_array().unwrap().len()),
        (&json!("Other"), 3)
    );
    stop(server);
    scratch.run("admin --data data skip").assert(1, &["no club is running"]);
}

#[test]
fn a_damaged_history_is_refused_and_left_as_it_is() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("data")).unwrap();
    scratch.write("data/club.db", "not a database, but long enough to be taken for one");
    scratch
        .run("serve --bind 127.0.0.1:0 --no-discovery --data data")
        .assert(2, &["club.db", "damaged"]);
    assert!(std::fs::read(scratch.path("data/club.db")).unwrap().starts_with(b"not a database"));
}

#[test]
fn someone_who_has_left_can_be_banned_even_after_a_restart_and_a_ban_outlasts_a_kill() {
    let scratch = Scratch::with_map(&dash(100.0));
    let join =
        |address: &str, name| scratch.bot(address, &format!("--pilot forward --name {name}"));
    let (server, address) = scratch.serve("--data data --races 1");
    join(&address, "Al").finish().assert(0, &[]);
    server.finish().assert(0, &[]);

    let (server, address) = scratch.serve("--data data --players 2");
    let bo = join(&address, "Bo");
    server.event("joined");
    bo.signal("TERM");
    server.event("left");
    scratch.run("admin --data data ban Cy").assert(2, &["nobody called Cy"]);
    admin(&scratch, "ban bo");
    admin(&scratch, "ban al");
    server.kill();

    let (server, address) = scratch.serve("--data data");
    for name in ["Al", "Bo"] {
        join(&address, name).finish().assert(1, &[]);
    }
    stop(server);
}

#[test]
fn the_rules_that_admin_set_outlast_a_kill_until_the_server_is_given_other_options() {
    let scratch = Scratch::with_map(&dash(100.0));
    let server = scratch.serve("--data data --bots 1").0;
    admin(&scratch, "rules --bots 5 --cup 3");
    server.kill();
    for (options, expected) in [("--bots 1", [5, 3]), ("--bots 2", [2, 0]), ("--bots 1", [1, 0])] {
        let server = scratch.serve(&format!("--data data {options}")).0;
        let rules = admin(&scratch, "rules");
        assert_eq!(json!([rules["bots"], rules["cup"]]), json!(expected), "{options}");
        stop(server);
    }
}

#[test]
fn a_cup_that_had_a_password_goes_on_only_with_one() {
    let scratch = Scratch::with_map(&dash(100.0));
    let (server, address) = scratch.serve("--data data --cup 3 --races 1 --password orbit");
    let _al = scratch.bot(&address, "--pilot forward --password orbit");
    server.finish().assert(0, &[]);
    let open = scratch.run("serve --bind 127.0.0.1:0 --no-discovery --data data --cup 3");
    open.assert(2, &["had a password", "--password", "--new-cup"]);
    for (options, flown) in [("--password apogee", 1), ("--new-cup", 0), ("", 0)] {
        let server = scratch.serve(&format!("--data data --cup 3 {options}")).0;
        assert_eq!(admin(&scratch, "status")["lobbies"][0]["races_flown"], flown, "{options}");
        stop(server);
    }
}

#[test]
fn a_time_attacks_finished_run_outlasts_a_skip_a_stop_and_a_kill() {
    let endings: [fn(&Scratch, Process); 3] = [
        |scratch, server| {
            admin(scratch, "skip");
            stop(server);
        },
        |_, server| stop(server),
        |_, server| drop(server.kill()),
    ];
    let running = endings.map(|end| {
        let scratch = Scratch::new();
        scratch.write("map.toml", SECOND.text("club/dash.toml"));
        let (server, address) = scratch.serve("--data data --mode time-attack --minutes 60");
        let bot = scratch.bot(&address, "--pilot forward --name Al");
        (end, scratch, server, address, bot)
    });
    for (end, scratch, server, address, _bot) in running {
        let record = "<bdi>Al</bdi><b>2.815 s</b>";
        eventually(|| page(&address).contains(record).then_some(()));
        end(&scratch, server);
        let (server, address) = scratch.serve("--data data");
        assert!(page(&address).contains(record));
        let verified = scratch.run("verify --json data/replays/0001.lhr").json().remove(0);
        assert_eq!(verified["results"][0]["earth_seconds"], 2.815);
        stop(server);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_no_cup_is_announced_an_order_fails_and_so_does_the_server() {
    let scratch = Scratch::with_map(&dash(100.0));
    // The replays have a disk of their own, so it is the database that fails.
    let script = r#"unshare --mount sh -ec '
        ip link set lo up; mkdir data; mount -t tmpfs -o size=256k none data
        mkdir data/replays; mount -t tmpfs none data/replays
        "$0" serve --bind 127.0.0.1:27412 --no-discovery --json --map map.toml --data data \
            --cup 1 >events & server=$!
        until grep -q listening events; do sleep 0.05; done
        cat /dev/zero >data/ballast || true
        "$1" bot 127.0.0.1 --pilot forward --name Al --json >told &
        until [ -e data/replays/0001.lhr ]; do sleep 0.05; done
        "$0" admin --data data ban Al || echo "admin: $?"
        kill $server; wait $server || echo "serve: $?"
        ls data/replays; ! grep -e results -e cup_finished events told' "$0" "$1""#;
    let programs = [env!("CARGO_BIN_EXE_server"), env!("CARGO_BIN_EXE_game")];
    let ended = Process::start(scratch.isolated(script).args(programs)).finish();
    ended.assert(0, &["isn't stored yet", "closed without saving", "a cup of 1 pilot", "the bans"]);
    assert_eq!(ended.stdout, "admin: 1\nserve: 1\n0001.lhr\n");
}
