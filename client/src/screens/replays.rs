//! The replays on this machine: races that you hosted, and your best runs.

use std::time::Duration;

use latehome_formats::FileError;
use latehome_formats::report::counted;
use latehome_shared::outcome::Outcome;
use latehome_shared::replay::Replay;

use super::backdrop::backdrop;
use super::opening_replay::OpeningReplay;
use super::tables::verdict;
use super::trial::BEST_RUNS;
use crate::app::{Context, Next, Screen};
use crate::platform::{ReplayRequest, Storage, StoredFile};
use crate::ui::palette::DIM;
use crate::ui::{Form, FormState, Width};

/// Where games hosted from the menu keep their replays.
const HOSTED: &str = "host/replays";
/// A page's replays are all read when it is turned to.
const PAGE: usize = 8;
const NONE_YET: &str =
    "None yet. Races that you host are kept here, and so is your best time trial on each course.";

pub(super) struct Replays {
    form: FormState,
    /// Every stored replay, newest first.
    files: Vec<StoredFile>,
    page: usize,
    /// The replays of the page that is open, which have been read.
    shown: Vec<Result<Replay, FileError>>,
}

impl Replays {
    pub(super) fn new(cx: &Context) -> Self {
        let mut files = [HOSTED, BEST_RUNS].map(|folder| cx.storage.list(folder, ".lhr")).concat();
        files.sort();
        let mut replays = Self { form: FormState::default(), files, page: 0, shown: Vec::new() };
        replays.turn(0, &cx.storage);
        replays
    }

    fn pages(&self) -> usize {
        self.files.len().div_ceil(PAGE).max(1)
    }

    fn turn(&mut self, step: i32, storage: &Storage) {
        self.page = (self.page as i32 + step).rem_euclid(self.pages() as i32) as usize;
        self.shown = self
            .files
            .iter()
            .skip(self.page * PAGE)
            .take(PAGE)
            .map(|file| {
                let gone = || Err(FileError::new(file.name.as_ref(), "there is no such file"));
                storage.replay(&file.name).unwrap_or_else(gone)
            })
            .collect();
    }
}

fn describe(replay: &Replay) -> String {
    match replay
        .results
        .first()
        .map(|line| (latehome_shared::names::clean(&line.name), line.outcome))
    {
        Some((name, Outcome::Finished { earth, .. })) => format!("{name}, {earth} s"),
        Some((_, Outcome::Fought { .. })) => {
            latehome_shared::names::printable(&verdict(&replay.results, ""))
        }
        _ => "nobody home".to_owned(),
    }
}

fn ago(age: Duration) -> String {
    match age.as_secs() / 60 {
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}

impl Screen for Replays {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let pages = self.pages();
        let mut form =
            Form::dialog(&cx.canvas, &cx.input, &mut self.form, "Replays", Width::Medium);
        if self.files.is_empty() {
            form.note(NONE_YET, DIM);
        }
        let rows = self.shown.iter().zip(&self.files[self.page * PAGE..]);
        let chosen = rows.filter(|(replay, StoredFile { age, .. })| match replay {
            Ok(replay) => form.card(
                &format!("{}: {}", replay.map.name, describe(replay)),
                &format!("{}, {}", counted(replay.entrants.len(), "pilot"), ago(*age)),
            ),
            Err(_) => form.card("A damaged replay", &ago(*age)),
        });
        let chosen = chosen.last().map(|(replay, _)| replay.clone());
        let page = format!("{} of {pages}", self.page + 1);
        let step = if pages > 1 { form.stepper("Page", &page) } else { 0 };
        if ReplayRequest::CAN_CHOOSE_FILE
            && form.action("Open a file")
            && let Some(request) = ReplayRequest::choose_file()
        {
            return Next::Open(Box::new(OpeningReplay::requested(request)));
        }
        let back = form.back("Back");

        if step != 0 {
            self.turn(step, &cx.storage);
            self.form.focus = self.shown.len();
        }
        match chosen {
            Some(Ok(replay)) => {
                return Next::Open(Box::new(OpeningReplay::of(Replay {
                    limits: cx.limits,
                    ..replay
                })));
            }
            Some(Err(error)) => cx.report("That replay can't be played", &error),
            None => {}
        }
        if back { Next::Back } else { Next::Stay }
    }
}
