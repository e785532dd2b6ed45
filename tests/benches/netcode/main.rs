//! What the network costs and how it feels, over real QUIC on loopback: the figures in
//! `docs/figures.md`. It reads `/proc`, so it needs Linux.
//!
//! `cargo bench -p latehome-tests --bench netcode -- [feel] [remote] [cost] [crowds] [fights] [flags] [joins] [browsers]
//! [remote-tcp] [races] [thousand] [soak]`
//!
//! `browsers` and `remote-tcp` make network namespaces, and need root, `vde-switch` and `vde-wirefilter`.

mod baseline;
mod browsers;
mod cost;
mod crowds;
mod feel;
mod fights;
mod flags;
mod races;
mod soak;
mod swarm;
mod thousand;

use std::process::{Command, ExitCode};

use latehome_tests::figures::{arguments, run_parts};
use latehome_tests::process::Process;
use tempfile::TempDir;

/// Starts the programs, with a scratch folder for what they keep.
struct Programs(TempDir);

impl Programs {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("LATEHOME_DIR", self.0.path());
        command
    }

    /// A server, and its invitation.
    fn serve(&self, arguments: &str) -> (Process, String) {
        let line = format!("serve --bind 127.0.0.1:0 --no-discovery --json {arguments}");
        let server =
            Process::start(self.command(env!("CARGO_BIN_EXE_server")).args(line.split(' ')));
        let invitation = server.event("listening")["invitation"].as_str().unwrap().to_owned();
        (server, invitation)
    }

    /// Clients would be on other machines, so here they give way to the server.
    fn client(&self, program: &str, arguments: &str) -> Process {
        Process::start(self.command("nice").arg(program).args(arguments.split(' ')))
    }

    fn bots(&self, arguments: &str) -> Process {
        self.client(env!("CARGO_BIN_EXE_game"), &format!("bot {arguments}"))
    }

    /// Scripted clients: their kind, an address and a count.
    fn swarm(&self, arguments: &str) -> Process {
        self.client(&Self::own_path(), arguments)
    }

    /// This program again, to play another role.
    fn own_path() -> String {
        std::env::current_exe().unwrap().to_str().unwrap().to_owned()
    }
}

fn main() -> ExitCode {
    match &Vec::from_iter(arguments().iter().map(String::as_str))[..] {
        ["bare-server"] => baseline::server(),
        ["bare-clients", address, count] => {
            baseline::clients(address.parse().unwrap(), count.parse().unwrap())
        }
        ["browser-pilots", address] => browsers::pilots(address),
        [kind @ ("fidgets" | "gunners" | "joiners" | "browsers"), address, count]
            if address.contains(':') =>
        {
            swarm::run(kind, address, count.parse().unwrap())
        }
        _ => {
            let programs = Programs(TempDir::new().unwrap());
            return run_parts(&[
                ("feel", &feel::run),
                ("remote", &feel::remote),
                ("cost", &|verdicts| cost::run(verdicts, &programs)),
                ("crowds", &crowds::run),
                ("fights", &|verdicts| fights::run(verdicts, &programs)),
                ("flags", &flags::run),
                ("joins", &|verdicts| fights::joins(verdicts, &programs)),
                ("browsers", &|verdicts| browsers::run(verdicts, &programs)),
                ("remote-tcp", &|verdicts| browsers::remote(verdicts, &programs)),
                ("races", &|verdicts| races::run(verdicts, &programs)),
                ("thousand", &|verdicts| thousand::run(verdicts, &programs)),
                ("soak", &|verdicts| soak::run(verdicts, &programs)),
            ]);
        }
    }
    ExitCode::SUCCESS
}
