//! A user's scratch folder, and the two programs run in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU8, Ordering};

use latehome_formats::to_toml;
use latehome_shared::map::Map;
use latehome_tests::process::{Ended, Process};
use tempfile::TempDir;

pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `map` in `map.toml`.
    pub(crate) fn with_map(map: &Map) -> Self {
        let scratch = Self::new();
        scratch.write("map.toml", to_toml(map));
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Writes a file that can be run.
    #[cfg(target_os = "linux")]
    pub(crate) fn script(&self, name: &str, text: &str) {
        self.write(name, text);
        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        std::fs::set_permissions(self.path(name), executable).unwrap();
    }

    pub(crate) fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        let path = std::env::var("PATH").unwrap_or_default();
        command.env("PATH", format!("{path}:/usr/sbin:/sbin"));
        command.env("LATEHOME_DIR", self.path("home")).env_remove("DISPLAY");
        command
    }

    pub(crate) fn game(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_game"), arguments)
    }

    /// The game at its menu, for someone who has played before.
    pub(crate) fn menu(&self) -> Command {
        self.game_unaided("--no-discovery --bind 127.0.0.1:0")
    }

    /// The game for someone who has played before, and so has no steering help.
    pub(crate) fn game_unaided(&self, arguments: &str) -> Command {
        std::fs::create_dir_all(self.path("home")).unwrap();
        self.write("home/settings.toml", "format = 1");
        self.game(arguments)
    }

    pub(crate) fn server(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_server"), arguments)
    }

    /// A shell script in network and process namespaces of its own, which end when it does.
    #[cfg(target_os = "linux")]
    pub(crate) fn isolated(&self, script: &str) -> Command {
        let mut command = self.command("unshare", "--map-root-user --net --pid --kill-child sh -c");
        command.arg(script);
        command
    }

    /// Runs `latehome-server` to its end.
    pub(crate) fn run(&self, arguments: &str) -> Ended {
        Process::start(&mut self.server(arguments)).finish()
    }

    /// A server of `map.toml` on a free loopback port, and its address.
    pub(crate) fn serve(&self, arguments: &str) -> (Process, String) {
        self.serve_at("127.0.0.1:0", arguments)
    }

    pub(crate) fn serve_at(&self, bind: &str, arguments: &str) -> (Process, String) {
        let line = format!("serve --bind {bind} --no-discovery --json --map map.toml {arguments}");
        let server = Process::start(&mut self.server(&line));
        let address = server.event("listening")["address"].as_str().unwrap().to_owned();
        (server, address)
    }

    pub(crate) fn bot(&self, address: &str, arguments: &str) -> Process {
        Process::start(&mut self.game(&format!("bot {address} --json {arguments}")))
    }
}

/// A file kept in the repository, from its root.
pub(crate) fn kept(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Any port on a loopback address that no other test uses, so that nothing takes it while its server restarts.
/// Only Linux has more than one such address.
pub(crate) fn own_loopback() -> String {
    static NEXT: AtomicU8 = AtomicU8::new(100);
    let host = if cfg!(target_os = "linux") { NEXT.fetch_add(1, Ordering::Relaxed) } else { 1 };
    format!("127.0.0.{host}:0")
}
