//! An X server of a test's own, and a keyboard and mouse on it.

use std::process::Command;

use latehome_tests::process::Process;

pub(crate) struct Screen {
    server: Process,
    pub(crate) display: String,
}

impl Screen {
    pub(crate) fn new() -> Self {
        Self::sized("1280x720")
    }

    pub(crate) fn sized(size: &str) -> Self {
        let arguments = format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {size}x24");
        let server = Process::start(Command::new("Xvfb").args(arguments.split(' ')));
        Self { display: format!(":{}", server.line()), server }
    }

    /// Starts the game, and gives its window the keyboard. Presses wait in order until it reads them.
    pub(crate) fn open(&self, mut game: Command) -> Process {
        let game = Process::start(game.env("DISPLAY", &self.display));
        self.xdotool("search --sync --onlyvisible --name ^Late.Home$ windowfocus --sync");
        game
    }

    /// Clicks on `label`, where a line from the game's log of `targets` says that it is.
    pub(crate) fn click(&self, targets: &str, label: &str) {
        let (_, rest) = targets.split_once(&format!("{label}@")).unwrap();
        let place = rest.split('|').next().unwrap().trim().replace(',', " ");
        self.xdotool(&format!("mousemove {place} click 1"));
    }

    pub(crate) fn xdotool(&self, arguments: &str) {
        self.run("xdotool", arguments);
    }

    pub(crate) fn run(&self, program: &str, arguments: &str) {
        let mut command = Command::new(program);
        Process::start(command.args(arguments.split(' ')).env("DISPLAY", &self.display))
            .finish()
            .assert(0, &[]);
    }
}

impl Drop for Screen {
    /// Killed outright, it would leave its socket behind.
    fn drop(&mut self) {
        self.server.signal("TERM");
    }
}
