//! `tournament`: from a file to published results.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, Subcommand};
use latehome_formats::report::{counted, to_json};
use latehome_formats::{FileError, disk, read_replay};
use latehome_net::Timestamp;
use latehome_shared::limits::ReadLimits;
use latehome_terminal::{Failure, on_interrupt, print};
use rayon::prelude::*;
use serde_json::json;
use tracing::{error, info, warn};

use super::simulate::progress_bar;
use crate::runtime::tournament::file::{self, TournamentFile};
use crate::runtime::tournament::stopped::{self, record_in};
use crate::runtime::tournament::{TournamentOptions, TournamentServer, bot_trials};
use crate::tournament::export::{self, CsvTable};
use crate::tournament::{Bracket, Director, Folder, RaceStart, Record, StoredResults, Summary};
use crate::web::scoreboard::StaticSite;
use crate::web::{self, Proxy};

#[derive(Debug, Subcommand)]
pub(super) enum Tournament {
    /// Check a tournament file and its roster, try its bots, and print the plan
    Check {
        /// The tournament file
        file: PathBuf,
        /// Print the plan as JSON
        #[arg(long)]
        json: bool,
    },
    /// Run a tournament, or go on with it
    Run(Box<TournamentOptions>),
    /// Serve the scoreboard of a tournament or a rehearsal that isn't running, and print its URL
    Show {
        /// The tournament's folder
        #[arg(long, value_name = "DIR")]
        data: PathBuf,
        /// Serve it here; port 0 picks a free one
        #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:0")]
        http: SocketAddr,
        #[command(flatten)]
        proxy: Proxy,
    },
    /// Print the standings, races and rulings, or write the scoreboard as a static site
    Export(Export),
    /// Fly every replay again, and compare it with the stored results
    Verify {
        /// The tournament's folder
        #[arg(long, value_name = "DIR")]
        data: PathBuf,
    },
}

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("format").required(true).args(["json", "csv", "html"])))]
pub(super) struct Export {
    /// The tournament's folder
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Everything, as one JSON object
    #[arg(long)]
    json: bool,
    /// One table, as CSV
    #[arg(long)]
    csv: bool,
    /// The scoreboard, with charts and replays, as a static site in this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["table", "output"])]
    html: Option<PathBuf>,
    /// Which table
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    table: CsvTable,
    /// Write this file, in place of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Tournament {
    pub(super) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        match self {
            Self::Check { file, json } => check(&file, json, limits),
            Self::Run(options) => {
                on_interrupt(latehome_bots::stop_all)?;
                TournamentServer::open(&TournamentOptions { read_limits: limits, ..*options })?
                    .run()
            }
            Self::Show { data, http, proxy } => {
                stopped::show(&Folder { path: data, limits }, http, proxy)
            }
            Self::Export(export) => export.run(limits),
            Self::Verify { data } => verify_all(&Folder { path: data, limits }),
        }
    }
}

impl Export {
    fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let folder = Folder { path: self.data, limits };
        let record = record_in(&folder)?;
        if let Some(path) = self.html {
            return write_site(record, folder, &path);
        }
        let summary = Summary::of(&record, &Bracket::of(&record), Some(&folder));
        let text = if self.json { to_json(&summary) } else { export::csv(&summary, self.table) };
        let Some(path) = self.output else { return print(text) };
        let is_precious = ["lhr", "db", "toml"].iter().any(|kind| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(kind))
        });
        if is_precious && path.exists() {
            let problem = "an export never replaces a replay, a database or a TOML file";
            return Err(FileError::new(&path, problem)
                .advising("give --output another name")
                .into());
        }
        disk::replace(&path, (text + "\n").as_bytes()).map_err(Failure::failed)
    }
}

fn write_site(record: Record, folder: Folder, path: &Path) -> Result<(), Failure> {
    let site = StaticSite::of(&Director::stopped(record, folder.clone(), Timestamp::now()), folder);
    if !site.has_game() {
        warn!("the site can't play its replays. {}", web::NO_PAGE);
    }
    let races = site.races();
    let progress = progress_bar(races as u64);
    let faults = site.write(path, || progress.inc(1))?;
    drop(progress);
    let written = format!("{} has {}", path.join("index.html").display(), counted(races, "race"));
    if faults.is_empty() {
        return print(written);
    }
    faults.iter().for_each(|fault| warn!("{fault}"));
    Err(Failure::Failed(format!("{written}, but no replay or chart for {} of them", faults.len())))
}

fn check(path: &Path, json: bool, limits: ReadLimits) -> Result<(), Failure> {
    let mut file = file::read(path, limits)?;
    let scratch = tempfile::tempdir()
        .map_err(|error| Failure::Failed(format!("no temporary folder can be made: {error}")))?;
    let copies = Folder::new(scratch.path());
    on_interrupt(latehome_bots::stop_all)?;
    let broken = file.add_folder_bots(&copies).map_err(Failure::BadInput)?;
    file.warnings.iter().for_each(|warning| warn!("{warning}"));
    let tried = bot_trials::try_all(&file, &copies);
    if !broken.is_empty() {
        tried.unwrap_or_else(|failure| error!("{failure}"));
        return Err(broken.into());
    }
    tried?;
    let TournamentFile { plan, entrants, roster_columns, .. } = file;
    let (count, people) = (entrants.len(), entrants.iter().filter(|each| each.is_person()).count());
    let (bots, open_places) = (counted(count - people, "bot"), plan.places_for_people());
    // The plan is for a full field.
    let count = count + open_places;
    let in_a_row = plan.races_in_a_row(count);
    let seconds = in_a_row.iter().enumerate().map(|(stage, &races)| plan.seconds_for(stage, races));
    let minutes = (people + open_places > 0).then(|| seconds.sum::<u64>().div_ceil(60));
    if json {
        let stages = plan.stages.iter().zip(plan.sizes(count)).enumerate().map(|(index, (stage, heats))| {
            json!({ "name": plan.title(index), "kind": stage.kind, "races": stage.races_for(heats.iter().sum()), "advance": stage.advance, "heats": heats, "mode": plan.spec(index).mode.name(), "starts": stage.starts, "hold": stage.hold })
        });
        let names = Vec::from_iter(entrants.iter().map(|each| &each.name));
        return print(
            json!({ "name": plan.name, "entrants": names, "roster_column": roster_columns, "sign_up": plan.sign_up, "stages": Vec::from_iter(stages), "minutes": minutes }),
        );
    }
    let length = minutes.map_or("Only bots are entered, so it runs offline at full speed".to_owned(), |minutes| {
        let (races, wait) = (counted(in_a_row.iter().sum(), "race"), plan.wait);
        format!("{races} in a row take about {minutes} min, and up to {wait} s more for each that waits for someone")
    });
    let sign_up = plan.sign_up.map_or(String::new(), |most| format!(", up to {most} who sign up"));
    let source = match roster_columns.join("\" and \"") {
        headings if headings.is_empty() => "Names".to_owned(),
        headings => format!("Names, from \"{headings}\""),
    };
    let names =
        entrants.iter().filter(|each| each.is_person()).map(|each| format!("  {}\n", each.name));
    let names =
        if people > 0 { format!("{source}:\n{}", String::from_iter(names)) } else { String::new() };
    print(format!(
        "{names}{}: {people} on the roster{sign_up}, and {bots}\n{}{length}",
        plan.name,
        plan.outline(count)
    ))
}

fn verify_all(folder: &Folder) -> Result<(), Failure> {
    let record = record_in(folder)?;
    let races = (1..)
        .zip(&record.races)
        .filter_map(|(number, race)| Some((number, &race.attempt, race.results.as_ref()?)));
    let races = Vec::from_iter(races.filter(|(.., outcome)| !outcome.standings.is_empty()));
    let check = |&(number, attempt, outcome): &(u32, &RaceStart, &StoredResults)| {
        let path = folder.replay(number);
        let replay = read_replay(&path, folder.limits)?;
        replay.verify().map_err(|error| FileError::new(&path, error))?;
        let is_same = replay.results == outcome.standings
            && replay.map.name == outcome.map
            && replay.mode == record.plan.spec(attempt.fixture.stage).mode
            && attempt.seed.is_none_or(|seed| replay.map.seed == Some(seed));
        let problem = format!("it is a true flight, but not the one stored for race {number}");
        is_same.then_some(()).ok_or_else(|| FileError::new(&path, problem))
    };
    let faults: Vec<FileError> = races.par_iter().filter_map(|race| check(race).err()).collect();
    faults.iter().for_each(|fault| info!("{fault}"));
    let verdict =
        format!("{} of {} verified", races.len() - faults.len(), counted(races.len(), "race"));
    if faults.is_empty() { print(verdict) } else { Err(Failure::Failed(format!("only {verdict}"))) }
}
