//! A server for a phone to join.

use std::process::Command;

use latehome_tests::browser::Tab;
use latehome_tests::process::Process;
use tempfile::TempDir;

pub(crate) struct Party {
    server: Process,
    pub(crate) url: String,
    _home: TempDir,
}

impl Party {
    pub(crate) fn open(arguments: &str) -> Self {
        let line = format!("serve --bind 127.0.0.1:0 --no-discovery --json --seed 1 {arguments}");
        let (mut command, home) =
            (Command::new(env!("CARGO_BIN_EXE_server")), TempDir::new().unwrap());
        let server =
            Process::start(command.args(line.split_whitespace()).env("LATEHOME_DIR", home.path()));
        let url = server.event("listening")["web"].as_str().map(str::to_owned);
        let url = url.expect("LATEHOME_WEB names the folder that scripts/build-page wrote");
        Self { server, url, _home: home }
    }

    /// A server that starts a race of `ships` as soon as one person is ready.
    pub(crate) fn racing(ships: usize, arguments: &str) -> Self {
        Self::open(&format!("--players 1 --max-players {ships} --bots {} {arguments}", ships - 1))
    }

    /// Has `phone` join, and returns once its race is on the screen, with a thumb held forwards.
    pub(crate) fn fly(&self, phone: &mut Tab<'_>) {
        phone.visit(&format!("{}?name=Ann&ready", self.url));
        self.server.event("started");
        phone.find_without("Boost", "Chat");
        phone.slide([100.0, 600.0], [100.0, 500.0]);
    }
}
