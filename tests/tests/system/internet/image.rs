//! The container image, built and run by buildah.
//!
//! The Containerfile's first stage is replaced by the server that the tests have built. Compose isn't run,
//! but the image is given the command that the compose file has.

use latehome_tests::process::Process;

use crate::event::planned;
use crate::scratch::kept;

/// Builds the image, and races on it. Then it starts the server again, on the same volume. Its arguments are
/// the repository, the two programs and the server's command.
const SCRIPT: &str = r#"
    repository=$0 server=$1 game=$2 command=$3
    ip link set lo up
    buildah() { command buildah --root "$PWD/store" --runroot "$PWD/state" --storage-driver vfs "$@"; }
    "$repository/scripts/image-files" "$server" built/image
    mkdir -p context event && cp cup.toml map.toml people.csv event && chmod -R a+rX event
    buildah bud --quiet --isolation chroot --pull-never --build-context build=built \
        -f "$repository/Containerfile" -t latehome-server context >&2
    container=$(buildah from --pull-never latehome-server)
    entrypoint=$(buildah inspect --format '{{index .OCIv1.Config.Entrypoint 0}}' "$container")
    inside() { buildah run --isolation chroot -v "$PWD/event:/event:ro" "$container" "$entrypoint" "$@"; }
    start() {
        : >events
        inside $command --json >events 2>&1 </dev/null &
        until grep -q listening events; do kill -0 $! || { cat events >&2; exit 1; }; sleep 0.05; done
        id=$(pgrep -x latehome-server)
    }

    start
    echo "user $(stat -c %u "/proc/$id")"
    echo "health $(curl -sf --noproxy '*' http://127.0.0.1:27412/health)"
    echo "page $(curl -s --noproxy '*' -o /dev/null -w '%{http_code}' http://127.0.0.1:27412/play)"
    code=$(inside admin --data /data entrants --json | grep -oP '"code":"\K[^"]+')
    "$game" bot 127.0.0.1 --pilot forward --code "$code" >/dev/null &
    until grep -q 'Ann checked in' events; do sleep 0.05; done
    inside admin --data /data start >&2
    until grep -q '"event":"finished"' events; do sleep 0.05; done
    kill "$id"; wait

    start
    grep -o 'Going on with .*' events
    inside tournament verify --data /data
    echo "in the volume: $(find store -path '*/buildah-volumes/*' -name 0001.lhr -printf %f)"
"#;

/// The command of the compose file's game, for a domain of the test's.
fn composed_command() -> String {
    let compose = std::fs::read_to_string(kept("examples/internet/compose.yaml")).unwrap();
    let lines = compose.split_once("command: >-\n").unwrap().1.lines();
    let lines = lines.take_while(|line| line.starts_with("      "));
    String::from_iter(lines).replace("${DOMAIN}", "race.example.org")
}

#[test]
#[ignore = "needs buildah"]
fn the_image_runs_a_race_without_root_and_keeps_it_in_its_volume() {
    let scratch = planned(&["Ann"], "[[stage]]\nkind = 'final'\nmap = 'map.toml'");
    // The image's user needs an id of its own, which `buildah unshare` arranges for someone who isn't root.
    let isolate = r#"set -- unshare --net --pid --kill-child --mount-proc sh -ec "$@"
        [ "$(id -u)" = 0 ] || set -- buildah unshare "$@"
        exec "$@""#;
    let mut shell = scratch.command("sh", "-c");
    shell.args([isolate, "sh"]);
    shell.arg(SCRIPT).arg(kept(""));
    shell.args([env!("CARGO_BIN_EXE_server"), env!("CARGO_BIN_EXE_game"), &composed_command()]);
    let ended = Process::start(&mut shell).finish();
    ended.assert(0, &[]);
    let expected = [
        "user 10001",
        r#"health {"ok":true,"state":"held"}"#,
        "page 200",
        "Going on with Test Cup, after 1 race",
        "1 of 1 race verified",
        "in the volume: 0001.lhr",
    ];
    assert_eq!(Vec::from_iter(ended.stdout.lines()), expected);
}
