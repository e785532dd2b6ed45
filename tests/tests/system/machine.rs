//! Machines on a LAN of their own: network namespaces, none with a default route.

use std::process::Command;

use latehome_tests::maps::dash;
use latehome_tests::process::Process;
use serde_json::Value;

use crate::scratch::Scratch;

/// A machine with a network of its own. It ends with the process that holds it open.
pub(crate) struct Machine {
    holder: Process,
    pub(crate) scratch: Scratch,
}

const HOLD: &str = "ip link set lo up && echo up && exec sleep 600";

impl Machine {
    pub(crate) fn first() -> Self {
        let scratch = Scratch::with_map(&dash(9000.0));
        Self::held_by(scratch.command("unshare", "--map-root-user --net sh -c"), scratch)
    }

    fn held_by(mut shell: Command, scratch: Scratch) -> Self {
        let holder = Process::start(shell.arg(HOLD));
        holder.line();
        Self { holder, scratch }
    }

    /// Another machine, on a cable of its own from this one. This end is `10.N.0.1` and that `10.N.0.2`.
    pub(crate) fn neighbour(&self, n: u8) -> Self {
        let other = Self::held_by(self.command("unshare", "--net sh -c"), Scratch::new());
        self.ip(&format!(
            "link add cable{n} type veth peer name cable{n} netns {}",
            other.holder.id()
        ));
        for (machine, host) in [(self, 1), (&other, 2)] {
            machine.ip(&format!("address add 10.{n}.0.{host}/24 dev cable{n}"));
            machine.ip(&format!("link set cable{n} up"));
        }
        other
    }

    pub(crate) fn command(&self, program: &str, arguments: &str) -> Command {
        let enter = format!("--target {} --user --net --preserve-credentials", self.holder.id());
        let mut command = self.scratch.command("nsenter", &enter);
        command.arg(program).args(arguments.split_whitespace());
        command
    }

    pub(crate) fn ip(&self, arguments: &str) {
        Process::start(&mut self.command("ip", arguments)).finish().assert(0, &[]);
    }

    pub(crate) fn serve(&self, arguments: &str) -> Process {
        let server = Process::start(&mut self.command(
            env!("CARGO_BIN_EXE_server"),
            &format!("serve --json --map map.toml {arguments}"),
        ));
        server.event("listening");
        server
    }

    pub(crate) fn game(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_game"), arguments)
    }

    pub(crate) fn list(&self) -> Vec<Value> {
        Process::start(&mut self.game("list --json")).finish().json()
    }
}
