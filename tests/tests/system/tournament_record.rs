//! Nothing is lost: kills, full disks and second servers.

use std::time::Duration;

use latehome_shared::random::Random;
use latehome_tests::process::Process;
use serde_json::Value;

use crate::event::{Event, RUN, bots, export, planned};
use crate::scratch::Scratch;

/// Seventeen short races, between one rookie and bots that don't think, so that a good share of the time
/// goes on the disk.
fn rehearsal() -> Scratch {
    let stages = "[course]\nlength = 'short'\n[[stage]]\nkind = 'qualifying'\nraces = 2\nadvance = 12\n\
        [[stage]]\nkind = 'heats'\nsize = 2\nside_by_side = 2\nraces = 2\nadvance = 1\n[[stage]]\nkind = 'final'\nraces = 3";
    planned(
        &["Ann"],
        &format!(
            "seed = 41\n{}{stages}",
            bots("forward", &Vec::from_iter("a b c d e f g h i j k l".split(' ')))
        ),
    )
}

/// Its races, without what differs from one folder and one day to the next.
fn races(export: &Value) -> Vec<Value> {
    let races = export["races"].as_array().unwrap().iter();
    races
        .map(|race| ["race", "title", "seed", "results"].map(|key| race[key].clone()).into())
        .collect()
}

#[test]
fn a_rehearsal_killed_a_hundred_times_ends_as_one_left_alone() {
    let scratch = rehearsal();
    let run = |data: &str| {
        scratch.server(&format!("tournament run cup.toml --rehearse --json --data {data}"))
    };
    Process::start(&mut run("alone")).finish().assert(0, &[]);
    let alone = export(&scratch, "alone");
    assert_eq!(races(&alone).len(), 17);

    let (mut random, mut kills) = (Random::new(6), 0);
    while kills < 100 {
        let (data, mut announced) = (format!("after-{kills}"), String::new());
        loop {
            let server = Process::start(&mut run(&data));
            // Half of the kills fall in the start-up, and half just after a result.
            if random.chance(0.5) {
                announced += &(server.line() + "\n");
            }
            std::thread::sleep(Duration::from_secs_f64(random.between(0.0, 0.015)));
            let ended = server.kill();
            announced += &ended.stdout;
            match ended.status {
                None => kills += u32::from(!ended.stdout.contains("\"finished\",\"standings\"")),
                Some(_) => break ended.assert(0, &[]),
            }
        }
        let survivor = export(&scratch, &data);
        assert_eq!(
            (&survivor["standings"], races(&survivor)),
            (&alone["standings"], races(&alone))
        );
        let events = announced.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let results = Vec::from_iter(events.filter(|event| event["event"] == "results"));
        assert!(results.iter().all(|event| survivor["races"].as_array().unwrap().contains(event)));
        assert!(
            results.is_sorted_by(|a, b| a["race"].as_u64() < b["race"].as_u64()),
            "none is flown twice"
        );
        scratch.run(&format!("tournament verify --data {data}")).assert(0, &[]);
    }
}

#[test]
fn real_runs_and_rehearsals_keep_apart_and_so_do_two_servers() {
    let scratch =
        planned(&[], &format!("seed = 41\n{}[[stage]]\nkind = 'final'", bots("forward", &["a"])));
    let event = Event::open(&scratch);
    event.server.event("finished");
    scratch
        .run(&format!("{RUN} --bind 127.0.0.1:0"))
        .assert(1, &["another server is already running"]);
    event.server.signal("TERM");
    event.server.finish().assert(0, &[]);
    scratch.run("admin --data data status").assert(1, &["no tournament is running"]);
    scratch.run(&format!("{RUN} --rehearse")).assert(2, &["holds a real tournament"]);
    scratch.run("tournament run cup.toml --data trial --rehearse").assert(0, &[]);
    scratch
        .run("tournament run cup.toml --data trial --bind 127.0.0.1:0")
        .assert(2, &["holds a rehearsal"]);
    assert_ne!(
        export(&scratch, "data")["races"][0]["seed"],
        export(&scratch, "trial")["races"][0]["seed"]
    );
}

#[test]
fn verify_finds_a_replay_that_is_missing_or_is_of_another_race() {
    let scratch = rehearsal();
    scratch.run(&format!("{RUN} --rehearse")).assert(0, &[]);
    std::fs::rename(scratch.path("data/replays/0001.lhr"), scratch.path("data/replays/0002.lhr"))
        .unwrap();
    let faults =
        ["0001.lhr: there is no such file", "not the one stored for race 2", "only 15 of 17 races"];
    scratch.run("tournament verify --data data").assert(1, &faults);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_or_read_only_disk_holds_the_tournament_until_it_is_mended() {
    // Its race waits at the gate, while the disk is spoiled.
    let gate =
        "[[bot]]\nname = 'gate'\ncommand = \"sh -c 'until [ -e go ]; do sleep 0.05; done'\"\n";
    for (spoil, mend, words) in [
        ("cat /dev/zero >data/junk; true", "rm data/junk", "no storage space"),
        (
            "mkdir -p data/replays && mount -t tmpfs -o ro none data/replays",
            "umount data/replays",
            "read-only",
        ),
    ] {
        let scratch = planned(&[], &format!("{gate}[[stage]]\nkind = 'final'\nmap = 'map.toml'"));
        let program = env!("CARGO_BIN_EXE_server");
        let script = format!(
            "mkdir data && mount -t tmpfs -o size=1m none data && exec {program} {RUN} --bind 127.0.0.1:0"
        );
        let server =
            Process::start(scratch.command("unshare", "--map-root-user --mount sh -c").arg(script));
        let scoreboard = server.event("listening")["scoreboard"].as_str().unwrap().to_owned();
        let inside = |script: &str| {
            let enter = format!(
                "--target {} --user --mount --wd --preserve-credentials sh -c",
                server.id()
            );
            Process::start(scratch.command("nsenter", &enter).arg(script)).finish()
        };
        inside(&format!("{spoil} && touch go")).assert(0, &[]);
        assert!(server.log("the tournament is on hold").contains(words));
        let health = || latehome_tests::http::request("GET", &scoreboard, "/health").0;
        latehome_tests::process::eventually(|| (health() == 503).then_some(()));
        assert_eq!(server.unread(), [""; 0], "nothing is announced that isn't stored");
        if spoil.contains("junk") {
            inside(&format!("{program} admin --data data withdraw gate"))
                .assert(1, &["the ruling isn't made", "full"]);
        }
        inside(mend).assert(0, &[]);
        assert_eq!(server.event("results")["race"], 1);
        server.event("finished");
        assert_eq!(
            (health(), inside(&format!("{program} tournament verify --data data")).status),
            (200, Some(0))
        );
    }
}
