//! Bytes, CPU and memory for one race of rookies, beside the baseline.

use std::time::Duration;

use latehome::platform::native::link::Address;
use latehome_tests::figures::Verdicts;
use latehome_tests::meter;
use latehome_tests::process::Process;
use latehome_tests::relay::Relay;
use latehome_tests::weather::Weather;

use crate::Programs;

const WINDOW: Duration = Duration::from_secs(20);
/// This many of the clients go through a relay that counts their bytes.
const METERED: u32 = 4;

/// Ships, and the most bytes a second, CPU over the baseline's, and MiB.
const TARGETS: [(u32, f64, Option<f64>, Option<f64>); 3] = [
    (16, 6000.0, None, Some(12.0)),
    (64, 9000.0, Some(1.3), None),
    (256, 10_000.0, Some(1.3), Some(40.0)),
];

fn baseline_cpu(programs: &Programs, clients: u32) -> f64 {
    let server = Process::start(programs.command(&Programs::own_path()).arg("bare-server"));
    let clients = programs
        .client(&Programs::own_path(), &format!("bare-clients {} {clients}", server.line()));
    clients.line();
    meter::cpu(&server, WINDOW)
}

pub(crate) fn run(verdicts: &mut Verdicts, programs: &Programs) {
    for (ships, most_bytes, most_cpu, most_memory) in TARGETS {
        let baseline = baseline_cpu(programs, ships);
        let (server, invitation) = programs
            .serve(&format!("--seed 1 --data data --players {ships} --max-players {ships}"));
        let address: Address = invitation.parse().unwrap();
        let relay = Relay::start(address.to_string().parse().unwrap(), Weather::CLEAN, 0);
        let _bots = [
            programs.bots(&format!("{invitation} --pilot rookie --count {}", ships - METERED)),
            programs.bots(&format!(
                "{} --accept-new-key --pilot rookie --name metered --count {METERED}",
                relay.address()
            )),
        ];
        server.event("started");
        let before = relay.bytes_down();
        let cpu = meter::cpu(&server, WINDOW);
        let bytes =
            (relay.bytes_down() - before) as f64 / WINDOW.as_secs_f64() / f64::from(METERED);
        let memory = meter::memory(&server, "VmHWM");
        assert!(
            server.unread().is_empty(),
            "someone dropped out, so the load was lighter than it should be"
        );

        println!(
            "{ships} ships: {:.1}% of a core, the baseline {:.1}%; {memory:.1} MiB",
            100.0 * cpu,
            100.0 * baseline
        );
        verdicts.at_most(
            &format!("{ships} ships: bytes a second to one client"),
            bytes,
            most_bytes,
        );
        if let Some(most) = most_cpu {
            verdicts.at_most(
                &format!("{ships} ships: CPU over the baseline's"),
                cpu / baseline,
                most,
            );
        }
        if let Some(most) = most_memory {
            verdicts.at_most(&format!("{ships} ships: peak memory, MiB"), memory, most);
        }
    }
}
