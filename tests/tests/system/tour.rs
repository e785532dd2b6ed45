//! A window that is led from screen to screen, and resized at each, while the game audits its layout.
//!
//! With `LATEHOME_SHOTS=FOLDER`, a picture of each screen at the first few sizes is kept there.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::Instant;

use latehome_tests::process::{PATIENCE, Process};

use crate::scratch::Scratch;
use crate::screen::Screen;

/// Phones both ways up, a tablet, the smallest window that counts as roomy, and a projector. Only the
/// rows in view are audited, so the last two are tall enough to show all of the narrowest forms, in two
/// columns and in one.
const SIZES: [&str; 8] =
    ["360x640", "750x300", "1000x600", "640x360", "768x1024", "1920x1080", "640x2000", TALL];
const PICTURED: usize = 3;
/// The size at which things are pressed, since nothing has to be scrolled to.
const TALL: &str = "360x2000";
/// The widest name that there can be.
pub(crate) const WIDEST_NAME: &str = "WWWWWWWWWWWWWWWWWWWW";

/// What the player presses with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hand {
    Mouse,
    Finger,
}

pub(crate) struct Tour {
    pub(crate) game: Process,
    pub(crate) screen: Screen,
    hand: Hand,
    /// The screen that is being audited.
    stop: String,
    /// What the game last logged of its targets, and of its size and its words.
    targets: String,
    shown: String,
    faults: BTreeSet<String>,
    /// Every other line of its log so far.
    pub(crate) log: Vec<String>,
}

/// Stores the settings of someone who has played before, and gives the game's command.
pub(crate) fn returning(scratch: &Scratch, arguments: &str) -> Command {
    std::fs::create_dir_all(scratch.path("home")).unwrap();
    let graphics = "[graphics]\nlow_effects = true\nreduced_motion = true\nframe_cap = 60";
    scratch.write("home/settings.toml", format!("format = 1\nname = '{WIDEST_NAME}'\n{graphics}"));
    scratch.game(arguments)
}

impl Tour {
    /// A tour that needs no pixels, so Mesa is told to draw none.
    pub(crate) fn new(mut game: Command, hand: Hand) -> Self {
        if std::env::var_os("LATEHOME_SHOTS").is_none() {
            game.env("LP_NO_RAST", "1");
        }
        Self::painted(game, hand)
    }

    /// A tour whose window is really drawn.
    pub(crate) fn painted(mut game: Command, hand: Hand) -> Self {
        game.env("LATEHOME_LOG", "latehome::targets=debug,latehome::layout=trace");
        game.envs((hand == Hand::Finger).then_some(("LATEHOME_TOUCH", "1")));
        let screen = Screen::sized("1920x2000");
        let (stop, targets, shown, faults, log) = Default::default();
        let mut tour =
            Self { game: screen.open(game), screen, hand, stop, targets, shown, faults, log };
        tour.screen.xdotool("getwindowfocus windowmove 0 0");
        tour.resize(TALL);
        tour
    }

    /// Reads the log until `is_done`.
    #[track_caller]
    fn until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_done(self) {
            let Some(line) = self.game.next_log(deadline) else {
                panic!(
                    "no {what:?}, but {}\n{:?}\n{:#?}",
                    self.shown,
                    self.log.last(),
                    self.faults
                );
            };
            if let Some((_, fault)) = line.split_once("Layout fault at ") {
                self.faults.insert(format!("{}, {fault}", self.stop));
            } else if let Some(shown) = line.strip_prefix("Shown at ") {
                self.shown = shown.to_owned();
            } else if line.is_empty() || line.ends_with(char::is_numeric) && line.contains('@') {
                self.targets = format!("|{line}");
            } else {
                self.log.push(line);
            }
        }
    }

    pub(crate) fn resize(&mut self, size: &str) {
        self.screen.xdotool(&format!("getwindowfocus windowsize {}", size.replace('x', " ")));
        self.until(size, |tour| tour.shown.starts_with(size));
    }

    /// Waits until `words` are on the screen, and gives all that is, with `|` between the texts. A change
    /// of figures alone isn't seen.
    #[track_caller]
    pub(crate) fn see(&mut self, words: &str) -> String {
        self.until(words, |tour| tour.shown.contains(words));
        self.shown.clone()
    }

    /// Waits until the screen shows something other than `before`.
    #[track_caller]
    pub(crate) fn see_other_than(&mut self, before: &str) {
        self.until("change", |tour| tour.shown != before);
    }

    /// Waits for a line of the log that has `words`.
    #[track_caller]
    pub(crate) fn logged(&mut self, words: &str) -> String {
        let find = |tour: &Self| tour.log.iter().find(|line| line.contains(words)).cloned();
        self.until(words, |tour| find(tour).is_some());
        find(self).unwrap()
    }

    /// Waits for the target whose label begins with `label`, and gives its centre.
    #[track_caller]
    pub(crate) fn find(&mut self, label: &str) -> String {
        let start = format!("|{label}");
        self.until(label, |tour| tour.targets.contains(&start));
        let target = self.targets.split_once(&start).unwrap().1.split('|').next().unwrap();
        target.rsplit('@').next().unwrap().replace(',', " ")
    }

    #[track_caller]
    pub(crate) fn press(&mut self, label: &str) {
        let place = self.find(label);
        self.screen.xdotool(&format!("mousemove {place} click --delay 0 1"));
    }

    /// Types `text` into a prompt, and ends it with Enter.
    pub(crate) fn answer(&self, text: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(["type", "--", &format!("{text}\r")]).env("DISPLAY", &self.screen.display);
        Process::start(&mut xdotool).finish().assert(0, &[]);
    }

    /// Waits for the screen that shows `words`, and audits it at every size.
    #[track_caller]
    pub(crate) fn audit(&mut self, stop: &str, words: &str) {
        self.see(words);
        self.stop = format!("{stop} by {:?}", self.hand).to_lowercase();
        println!("{}: {:.100}", self.stop, self.shown);
        for size in SIZES {
            self.resize(size);
            if let Ok(folder) = std::env::var("LATEHOME_SHOTS")
                && SIZES[..PICTURED].contains(&size)
            {
                let file = format!("{folder}/{}-{size}.png", self.stop.replace(' ', "-"));
                self.screen.run("import", &format!("-window root -crop {size}+0+0 {file}"));
            }
        }
        self.stop = format!("after {}", self.stop);
    }

    /// Presses `label`, and audits the screen that it leads to, which shows `words`.
    #[track_caller]
    pub(crate) fn visit(&mut self, label: &str, words: &str) {
        self.press(label);
        self.audit(label.trim_end_matches('…'), words);
    }

    /// The faults that have been found since this was last called.
    pub(crate) fn take_faults(&mut self) -> Vec<String> {
        std::mem::take(&mut self.faults).into_iter().collect()
    }

    /// Fails if any fault has been found.
    #[track_caller]
    pub(crate) fn finish(mut self) {
        let faults = self.take_faults();
        assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    }
}
