//! What `serve` does about a full disk, a cup that it takes up again, and a machine on several
//! networks.

use latehome_tests::maps::dash;
use latehome_tests::process::Process;

use crate::scratch::Scratch;

#[test]
fn options_that_an_unfinished_cup_overrules_are_named() {
    let scratch = Scratch::with_map(&dash(100.0));
    let (server, address) = scratch.serve("--data data --cup 3 --players 1 --races 1");
    scratch.bot(&address, "--pilot forward").finish().assert(0, &[]);
    server.finish().assert(0, &[]);
    let resumed = |arguments: &str| {
        let line =
            format!("serve --bind 127.0.0.1:0 --no-discovery --json --data data {arguments}");
        let server = Process::start(&mut scratch.server(&line));
        server.event("listening");
        server.signal("TERM");
        server.finish()
    };
    assert!(!resumed("--cup 3 --map map.toml").stderr.contains("warning"));
    resumed("--cup 3 --weapons")
        .assert(0, &["began on a map file", "keeps its own --map, --weapons", "--new-cup"]);
}

#[cfg(target_os = "linux")]
#[test]
fn results_wait_for_a_full_disk_and_the_replay_is_not_lost() {
    let scratch = Scratch::with_map(&dash(100.0));
    let script = r#"unshare --mount sh -ec '
        ip link set lo up; mkdir -p data/replays; mount -t tmpfs -o size=16k none data/replays
        "$0" serve --bind 127.0.0.1:27412 --no-discovery --json --map map.toml --data data \
            --players 1 --races 1 >events 2>log &
        until grep -q listening events; do sleep 0.05; done
        cat /dev/zero >data/replays/ballast || true
        "$1" bot 127.0.0.1 --pilot forward --json >told &
        until grep -q "results wait" log; do sleep 0.05; done
        if grep results events told; then exit 9; fi
        rm data/replays/ballast; wait
        "$0" verify data/replays/0001.lhr >&2; cat told' "$0" "$1""#;
    let programs = [env!("CARGO_BIN_EXE_server"), env!("CARGO_BIN_EXE_game")];
    let told = Process::start(scratch.isolated(script).args(programs)).finish().json();
    assert_eq!(told[0]["results"][0]["status"], "finished");
}

#[cfg(target_os = "linux")]
#[test]
fn the_invitation_names_the_real_network_unless_the_host_picks_another() {
    let (scratch, route) = (Scratch::new(), "ip route add default via");
    for (routing, arguments, expected) in [
        ("true", "", "10.20.0.5:27412"),
        (&format!("{route} 10.20.0.1")[..], "", "10.20.0.5:27412"),
        (&format!("{route} 172.20.0.1"), "", "172.20.0.5:27412"),
        ("true", "--share 192.168.56.1", "192.168.56.1:27412"),
    ] {
        let script = format!(
            r#"for network in 192.168.56.1 10.20.0.5 172.20.0.5; do
                ip link add a$network type veth peer name b$network && ip link set b$network up &&
                    ip addr add $network/24 dev a$network && ip link set a$network up || exit
                until ip link show a$network | grep -q 'state UP'; do sleep 0.05; done
            done
            {routing} && exec "$0" serve --no-discovery --json {arguments}"#
        );
        let server = Process::start(scratch.isolated(&script).arg(env!("CARGO_BIN_EXE_server")));
        let invitation = server.event("listening")["invitation"].take();
        assert_eq!(invitation.as_str().unwrap().split('#').next(), Some(expected), "{routing}");
    }
}

#[cfg(unix)]
#[test]
fn a_joined_bot_whose_program_dies_has_a_fault_in_everyones_results() {
    let scratch = Scratch::with_map(&dash(300.0));
    let (server, address) = scratch.serve("--players 1 --races 1");
    let bot = scratch.bot(&address, "--command true");
    let results = server.event("results")["results"].take();
    assert!(results[0]["fault"].as_str().unwrap().contains("it exited"), "{results}");
    assert_eq!(bot.finish().json()[0]["results"], results);
}
