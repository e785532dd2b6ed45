//! The replays on this machine: races that you hosted, and your best runs.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use latehome_formats::{FileError, read_replay};
use latehome_server::runtime::data_folder;
use latehome_shared::race::Outcome;
use latehome_shared::replay::Replay;
use macroquad::prelude::{Rect, vec2};

use super::ReplayScreen;
use super::menu::backdrop;
use crate::app::{Context, Next, Screen};
use crate::ui::palette::DIM;
use crate::ui::{self, Focus, Form};

const PAGE: usize = 8;

pub(super) struct Replays {
    focus: Focus,
    /// Newest first, with their ages.
    files: Vec<(Duration, PathBuf)>,
    page: usize,
    /// Those on that page, read.
    shown: Vec<Result<Replay, FileError>>,
}

impl Replays {
    pub(super) fn new() -> Self {
        let folders = [
            super::host::host_folder().map(|data| data_folder::replays_in(&data)),
            super::trial::best_runs_folder(),
        ];
        let entries = folders
            .into_iter()
            .flatten()
            .filter_map(|folder| folder.read_dir().ok())
            .flatten()
            .flatten();
        let replays = entries
            .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "lhr"));
        let mut files = Vec::from_iter(replays.filter_map(|entry| {
            Some((
                SystemTime::now()
                    .duration_since(entry.metadata().ok()?.modified().ok()?)
                    .unwrap_or_default(),
                entry.path(),
            ))
        }));
        files.sort();
        let mut replays = Self { focus: Focus::default(), files, page: 0, shown: Vec::new() };
        replays.turn(0);
        replays
    }

    fn pages(&self) -> usize {
        self.files.len().div_ceil(PAGE).max(1)
    }

    fn turn(&mut self, step: i32) {
        self.page = (self.page as i32 + step).rem_euclid(self.pages() as i32) as usize;
        self.shown = self
            .files
            .iter()
            .skip(self.page * PAGE)
            .take(PAGE)
            .map(|(_, path)| read_replay(path))
            .collect();
    }
}

fn describe(replay: &Replay) -> String {
    match replay.results.first().map(|line| (latehome_net::names::clean(&line.name), line.outcome))
    {
        Some((name, Outcome::Finished { earth, .. })) => format!("{name}, {earth} s"),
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
        let (room, pages) = (ui::dialog(&cx.canvas, "Replays", vec2(920.0, 480.0)), self.pages());
        let mut form = Form::new(&cx.canvas, &cx.input, &mut self.focus, room);
        if self.files.is_empty() {
            form.note("None yet. Races that you host are kept here, and so is your best time trial on each course.", DIM);
        }
        let rows = self.shown.iter().zip(&self.files[self.page * PAGE..]);
        let chosen = rows.filter(|(replay, (age, _))| match replay {
            Ok(replay) => form.entry(
                &format!("{}: {}", replay.map.name, describe(replay)),
                &format!("{} racing, {}", replay.entrants.len(), ago(*age)),
            ),
            Err(_) => form.entry("A damaged replay", &ago(*age)),
        });
        let chosen = chosen.last().map(|(replay, (_, path))| {
            let replay = replay.as_ref().map_err(FileError::clone)?;
            replay
                .verify()
                .and_then(|()| ReplayScreen::new(replay))
                .map_err(|error| FileError::new(path, error))
        });
        let half = Rect::new(room.x, room.bottom() - 36.0, room.w / 2.0 - 6.0, 36.0);
        form.column(half);
        let step = if pages > 1 {
            form.stepper("Page", &format!("{} of {pages}", self.page + 1)).0
        } else {
            0
        };
        form.column(half.offset(vec2(half.w + 12.0, 0.0)));
        let back = form.back("Back");

        if step != 0 {
            self.turn(step);
            self.focus.index = self.shown.len();
        }
        match chosen {
            Some(Ok(theatre)) => return Next::Open(Box::new(theatre)),
            Some(Err(error)) => cx.notify(error),
            None => {}
        }
        if back { Next::Back } else { Next::Stay }
    }
}
