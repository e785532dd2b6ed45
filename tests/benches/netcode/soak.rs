//! Two hundred short races in a row, each with new clients, which then leave or are killed. It takes
//! half an hour.

use latehome_formats::to_toml;
use latehome_tests::figures::Verdicts;
use latehome_tests::maps::dash;
use latehome_tests::meter;

use crate::Programs;

pub(crate) fn run(verdicts: &mut Verdicts, programs: &Programs) {
    std::fs::write(programs.0.path().join("dash.toml"), to_toml(&dash(50.0))).unwrap();
    let (server, invitation) =
        programs.serve("--map dash.toml --data data --players 8 --bots 9 --max-players 128");
    let mut memory = Vec::new();
    for race in 1..=200 {
        let bots =
            programs.bots(&format!("{invitation} --pilot rookie --count 8 --name race{race}"));
        server.event("results");
        if race % 2 == 0 {
            bots.signal("TERM");
            bots.finish().assert(0, &[]);
        }
        if race % 50 == 0 {
            memory.push(meter::memory(&server, "VmRSS"));
        }
    }
    println!("MiB after 50, 100, 150 and 200 races: {memory:.2?}");
    verdicts.at_most("memory after 200 races, over that after 50", memory[3] / memory[0], 1.05);
}
