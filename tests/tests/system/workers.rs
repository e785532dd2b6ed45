//! Offline races in workers: the same results wherever they ran, and whatever the workers did.

use std::fs;

use latehome_formats::{read_replay, to_toml};
use latehome_shared::limits::ReadLimits;
use latehome_tests::maps::dash;
use latehome_tests::process::{Ended, Process, eventually};

use crate::bot_faults::{FINAL, entered};
use crate::event::{RUN, bots, export, planned, untimed};
use crate::limits::{LINGERER, running};
use crate::scratch::{Scratch, kept};

const RACES: usize = 6;

/// Steers by a file that is beside it, and exits at the tick that its argument names.
const STEADY: &str = r#"#!/bin/sh
read -r thrust <own/thrust
echo "flying with $thrust" >&2
tick=0
read -r race
while read -r question && [ $tick != "$1" ]; do
    echo "{\"tick\":$tick,\"thrust\":[$thrust,0]}"
    tick=$((tick + 5))
done
"#;

/// A tournament in `organiser/`, which has been flown without workers into `organiser/here`.
fn flown_here(limits: &str, before_each_race: &str) -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir_all(scratch.path("organiser/own")).unwrap();
    let entrants = entered("Ann", "own/steady never own")
        + &entered("Bob", "sh first.sh own/steady 20 own")
        + &bots("rookie", &["Cy"]);
    let stage = format!("[[stage]]\nkind = 'qualifying'\nmap = 'map.toml'\nraces = {RACES}");
    let cup = format!("format = 1\nname = 'Cup'\nseed = 1\n[limits]\n{limits}\n{entrants}{stage}");
    scratch.write("organiser/cup.toml", cup);
    scratch.write("organiser/map.toml", to_toml(&dash(450.0)));
    scratch.write("organiser/first.sh", format!("{before_each_race}\nexec \"$@\""));
    scratch.write("organiser/own/thrust", "0.9\n");
    scratch.script("organiser/own/steady", STEADY);
    run(&scratch, "here", &[]).assert(0, &["Bob retired at tick 20"]);
    scratch
}

fn arguments(data: &str) -> String {
    format!("tournament run cup.toml --data {data} --bind 127.0.0.1:0 --no-discovery --until-done")
}

fn run(scratch: &Scratch, data: &str, more: &[&str]) -> Ended {
    let mut server = scratch.server(&arguments(data));
    Process::start(server.args(more).current_dir(scratch.path("organiser"))).finish()
}

/// A launcher whose workers can't see `scratch`.
fn without_disk(scratch: &Scratch) -> String {
    format!("bwrap --dev-bind / / --tmpfs {} --chdir /", scratch.path("").display())
}

/// Checks that `organiser/away` has the standings, faults, replays, notes and logs of `organiser/here`.
fn assert_same_as_here(scratch: &Scratch) {
    let [here, away] = ["organiser/here", "organiser/away"].map(|data| {
        let export = export(scratch, data);
        let races =
            export["races"].as_array().unwrap().iter().map(|race| untimed(race["results"].clone()));
        let files = fs::read_dir(scratch.path(data).join("replays")).unwrap().map(Result::unwrap);
        let mut files =
            Vec::from_iter(files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())));
        files.sort();
        (export["standings"].clone(), Vec::from_iter(races), files)
    });
    assert_eq!(here.2.len(), 4 * RACES, "a replay, its notes and two logs for each race");
    assert_eq!(here, away);
}

#[test]
fn workers_that_cannot_see_the_organisers_disk_fly_sandboxed_bots_to_the_same_results() {
    let scratch = flown_here("sandbox = true\nmemory_mib = 64", "");
    let ended = run(&scratch, "away", &["--jobs", "3", "--launcher", &without_disk(&scratch)]);
    ended.assert(0, &[]);
    assert!(!ended.stderr.contains("warning"), "{ended:?}");
    assert_same_as_here(&scratch);
}

#[test]
fn a_sandboxed_ladder_gives_the_same_ratings_in_workers() {
    let scratch = Scratch::new();
    for bot in 6..10 {
        let folder = format!("organiser/bots/{bot}");
        fs::create_dir_all(scratch.path(&folder).join("own")).unwrap();
        let entry = format!("format = 1\nname = 'Bot {bot}'\ncommand = 'own/steady'");
        scratch.write(&format!("{folder}/bot.toml"), entry);
        scratch.write(&format!("{folder}/own/thrust"), format!("0.{bot}\n"));
        scratch.script(&format!("{folder}/own/steady"), STEADY);
    }
    let rounds = RACES / 2;
    let stage = format!("[[stage]]\nkind = 'ladder'\nmap = 'map.toml'\nsize = 2\nraces = {rounds}");
    let head = "format = 1\nname = 'League'\nseed = 1\nbots = 'bots'\n[limits]\nsandbox = true";
    scratch.write("organiser/cup.toml", format!("{head}\n{stage}"));
    scratch.write("organiser/map.toml", to_toml(&dash(450.0)));
    run(&scratch, "here", &[]).assert(0, &[]);
    run(&scratch, "away", &["--jobs", "2", "--launcher", &without_disk(&scratch)]).assert(0, &[]);
    assert_same_as_here(&scratch);
    assert_eq!(export(&scratch, "organiser/away")["standings"][0]["name"], "Bot 9");
}

#[test]
fn a_worker_that_hangs_dies_lies_or_babbles_costs_a_retry_and_nothing_else() {
    let scratch = flown_here("", "");
    let mut lie =
        read_replay(&scratch.path("organiser/here/replays/0001.lhr"), ReadLimits::Usual).unwrap();
    lie.results.reverse();
    scratch.write("organiser/lie.lhr", lie.to_bytes());
    let launcher = r#"
        echo >>launches
        take_a_race() {
            echo '{"ready":{"version":"VERSION","host":"node7"}}'
            grep -q '^{"race"'
        }
        case $(wc -l <launches) in
            1) take_a_race; trap '' TERM; sleep 1000 ;;
            2) take_a_race; kill -9 $$ ;;
            3) take_a_race; echo "{\"flown\":{\"replay\":\"$(base64 -w0 lie.lhr)\",\"faults\":{}}}"; cat ;;
            4) echo 'Welcome to node7!'; exec "$@" ;;
            *) exec "$@" ;;
        esac"#;
    scratch.write("organiser/launch.sh", launcher.replace("VERSION", env!("CARGO_PKG_VERSION")));
    let ended = run(&scratch, "away", &["--jobs", "1", "--launcher", "sh launch.sh"]);
    let warnings = [
        "a worker on node7 failed: it said nothing for 10 s",
        "a worker on node7 failed: it exited",
        "a worker on node7 failed: its replay is false",
        "a worker didn't start: `Welcome to node7!` isn't a message",
    ];
    ended.assert(0, &warnings);
    assert!(!ended.stderr.contains("on hold"), "{ended:?}");
    assert_same_as_here(&scratch);
}

#[test]
fn a_node_that_lacks_a_bots_interpreter_holds_the_tournament_until_it_is_mended() {
    let scratch = flown_here("", "");
    scratch.write("organiser/launch.sh", r#"[ -e mended ] || PATH=/nowhere; exec "$@""#);
    let mut server = scratch.server(&arguments("away"));
    server.args(["--jobs", "1", "--launcher", "sh launch.sh"]);
    let server = Process::start(server.current_dir(scratch.path("organiser")));
    let why = server.log("the tournament is on hold");
    assert!(why.contains("can't run `sh`") && why.contains("or withdraw Bob"), "{why}");
    scratch.write("organiser/mended", "");
    server.finish().assert(0, &["The tournament can go on"]);
    assert_same_as_here(&scratch);
}

#[test]
fn a_launcher_that_is_missing_or_a_bot_that_a_worker_could_not_run_is_refused() {
    let scratch = flown_here("", "");
    run(&scratch, "away", &["--launcher", "no-such-srun -n1"])
        .assert(2, &["--launcher: can't run `no-such-srun`"]);
    scratch.write("organiser/unnamed.sh", "");
    scratch.write("organiser/first.sh", ". ./unnamed.sh; exec \"$@\"");
    run(&scratch, "away", &["--launcher", "env"])
        .assert(2, &["the bot Bob runs here, but wouldn't on a worker", "unnamed.sh"]);
    assert!(!scratch.path("organiser/away").exists());
}

#[test]
fn a_worker_and_its_bots_end_when_the_server_is_killed() {
    let unique = Scratch::new();
    let mark = unique.path("lingerer").display().to_string();
    let bot = entered("L", &format!("python3 linger.py {mark} hang"));
    let scratch = planned(&[], &format!("[limits]\nsandbox = true\n{bot}{FINAL}"));
    scratch.write("linger.py", LINGERER);
    let server =
        Process::start(&mut scratch.server(&format!("{RUN} --bind 127.0.0.1:0 --launcher env")));
    eventually(|| running(&format!("{mark}-child")).then_some(()));
    // The worker shares the server's standard error, so this waits for it too.
    server.kill();
    eventually(|| (!running(&mark)).then_some(()));
}

#[test]
#[ignore = "needs Slurm: scripts/test-extra runs it"]
fn on_slurm_a_node_that_dies_in_mid_round_changes_no_result() {
    // Node a asks to be killed in the middle of its third race, and only then does b begin.
    let scratch = flown_here(
        "",
        r#"if [ "$SLURMD_NODENAME" = a ]; then
            echo >>"$CLUSTER/races-on-a"
            [ $(wc -l <"$CLUSTER/races-on-a") -lt 3 ] || { touch "$CLUSTER/kill-a"; sleep 1000; }
        fi"#,
    );
    let cluster = scratch.path("cluster");
    fs::create_dir(&cluster).unwrap();
    let hold_b = r#"until [ $SLURMD_NODENAME = a ] || [ -e "$CLUSTER/a-is-dead" ]; do sleep 0.05; done
        [ ! -e "$CLUSTER/../organiser/cup.toml" ] && exec "$@""#;
    scratch.write("cluster/hold-b.sh", hold_b);
    let launcher = format!("srun -Q -n1 --chdir=/ sh {}/hold-b.sh", cluster.display());

    let namespaces = "--map-root-user --net --uts --pid --kill-child --mount-proc sh";
    let mut command = scratch.command("unshare", namespaces);
    command.arg(kept("tests/fixtures/slurm/cluster.sh")).arg(env!("CARGO_BIN_EXE_server"));
    command.args(arguments("away").split(' ')).args(["--jobs", "2", "--launcher", &launcher]);
    let ended = Process::start(
        command.current_dir(&cluster).env("CLUSTER", &cluster).env("TMPDIR", &cluster),
    )
    .finish();
    ended.assert(0, &["a worker on a failed"]);
    assert_eq!(fs::read_to_string(cluster.join("races-on-a")).unwrap().lines().count(), 3);
    assert_same_as_here(&scratch);
}
