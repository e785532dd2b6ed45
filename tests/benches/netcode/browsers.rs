//! What WebSocket peers cost beside QUIC ones, and how their inputs fare on a link that loses packets.

use std::process::Command;
use std::time::Duration;

use latehome::platform::native::link::Address;
use latehome::session::Profile;
use latehome_net::Timestamp;
use latehome_shared::limits::ReadLimits;
use latehome_tests::feel::{Feel, Probe};
use latehome_tests::figures::Verdicts;
use latehome_tests::meter;
use latehome_tests::process::{Process, eventually};
use latehome_tests::web_client::WebClient;

use crate::Programs;

const PEERS: u16 = 64;
const PILOTS: u16 = 16;

/// Two network namespaces, joined by a wire that delays and loses packets as `wirefilter`'s options in `$3` say.
/// TCP must meet real losses, so a relay wouldn't do.
const LOSSY_WIRE: &str = r#"
    mount -t tmpfs none /run; ip link set lo up; ip netns add guest
    ip tuntap add near mode tap; ip tuntap add far mode tap
    vde_switch --daemon --hub --tap near --sock /run/hub </dev/null >&2
    sleep infinity | wirefilter -v /run/hub:tap://far $3 >&2 &
    sleep 1; ip link set far netns guest
    ip addr add 10.9.0.1/24 dev near; ip link set near up
    ip -n guest addr add 10.9.0.2/24 dev far; ip -n guest link set far up
    "$0" serve --bind 10.9.0.1:27412 --no-discovery --seed 3 --players "$2" --races 1 --data lossy >&2 &
    sleep 1; ip netns exec guest "$1" browser-pilots 10.9.0.1:27412"#;

fn cpu(programs: &Programs, kind: &str) -> f64 {
    let (server, invitation) =
        programs.serve(&format!("--seed 1 --players {PEERS} --max-players {PEERS}"));
    let address = invitation.parse::<Address>().unwrap();
    let _swarm = programs.swarm(&format!("{kind} {address} {PEERS}"));
    server.event("started");
    let cpu = meter::cpu(&server, Duration::from_secs(15));
    assert!(server.unread().is_empty(), "someone dropped out, so the load was too light");
    cpu
}

pub(crate) fn run(verdicts: &mut Verdicts, programs: &Programs) {
    let [quic, web] = ["fidgets", "browsers"].map(|kind| 100.0 * cpu(programs, kind));
    let what = format!("{PEERS} browsers ({web:.1}% of a core) over {PEERS} by QUIC ({quic:.1}%)");
    verdicts.at_most(&what, web / quic, 1.5);

    let what = "browsers at 30 ms and 2% loss: % of changes of input on their tick";
    verdicts.at_least(what, on_time(programs, "-d 15 -l 2"), 99.0);
}

/// Browsers on the link of [`Weather::REMOTE`](latehome_tests::weather::Weather::REMOTE), by the system's own TCP.
pub(crate) fn remote(verdicts: &mut Verdicts, programs: &Programs) {
    let what = "browsers at 100 ms, with jitter and 3% loss: % of changes of input on their tick";
    verdicts.at_least(what, on_time(programs, "-d 50+20 -l 3"), 99.0);
}

/// The percentage of inputs that land on their tick, over a `wire` with those options.
fn on_time(programs: &Programs, wire: &str) -> f64 {
    std::fs::remove_dir_all(programs.0.path().join("lossy")).ok();
    let mut unshare: Command = programs.command("unshare");
    unshare.args(["--net", "--mount", "--pid", "--kill-child", "sh", "-ec", LOSSY_WIRE]);
    unshare.args([env!("CARGO_BIN_EXE_server"), &Programs::own_path(), &PILOTS.to_string(), wire]);
    Process::start(&mut unshare).line().parse().unwrap()
}

/// Flies rookies at a person's controls, and prints the percentage of their inputs that were on time.
pub(crate) fn pilots(address: &str) {
    let fly = |number| {
        let profile = Profile { always_ready: true, ..Profile::person(&format!("P{number}")) };
        let (mut client, mut probe) =
            (WebClient::new(profile, address.parse().unwrap()), Probe::default());
        std::thread::spawn(move || {
            while client.session.ending().is_none() {
                client.poll();
                probe.attend(&mut client.session, Timestamp::now());
                std::thread::sleep(Duration::from_millis(4));
            }
            probe
        })
    };
    let pilots = Vec::from_iter((0..PILOTS).map(fly));
    let probes = Vec::from_iter(pilots.into_iter().map(|pilot| pilot.join().unwrap()));
    let replay = eventually(|| {
        latehome_formats::read_replay("lossy/replays/0001.lhr".as_ref(), ReadLimits::Usual).ok()
    });
    println!("{}", 100.0 * Feel::of(&probes, &replay).on_time);
}
