//! `simulate`: race offline, on every core.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, ArgMatches, Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use latehome_bots::{BotCommand, Driver, Limits};
use latehome_formats::report::Results;
use latehome_formats::{ReplayFolder, disk, notes_beside, ship};
use latehome_shared::contest::FlownRace;
use latehome_shared::craft::Craft;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::MOST_SHIPS;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::SEED_LIMIT;
use latehome_shared::names::{self, Names};
use latehome_shared::pilot::PilotKind;
use latehome_terminal::{Failure, on_interrupt, pilot_parser, print};
use rayon::prelude::*;
use tracing::info;

use super::bot_folder::ReadyBot;
use super::options::{CourseOptions, parse_seed};
use super::summary::Summary;

/// Races for each core between one printing and the next. More keeps the cores busier.
const BATCH_PER_CORE: usize = 16;

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("courses").required(true).args(["seed", "seeds", "map"])))]
pub(super) struct Simulate {
    #[command(flatten)]
    pilots: Pilots,
    /// Fly this ship file, or needle, manta, whale or standard: once for all, or once for each pilot, in the order that they are given
    #[arg(long, value_name = "FILE")]
    ship: Vec<PathBuf>,
    /// Give every pilot steering help
    #[arg(long)]
    assist: bool,
    /// Retire a bot that takes longer than this over an answer
    #[arg(long, value_name = "SECONDS", default_value_t = latehome_bots::PATIENCE.as_secs(), value_parser = value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    #[command(flatten)]
    bot_limits: BotLimits,
    /// Race every seed from A up to, but not including, B
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Option<Range<u64>>,
    /// Save each race's replay in this folder, with what its bots said, drew and logged
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Print each race's results as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    course: CourseOptions,
}

#[derive(Debug, Args)]
#[group(required = true, multiple = true)]
struct Pilots {
    /// Enter this built-in pilot; give it again for more
    #[arg(long, value_name = "P", value_parser = pilot_parser())]
    pilot: Vec<PilotKind>,
    /// Enter the bot that this command runs; give it again for more
    #[arg(long, value_name = "CMD")]
    command: Vec<BotCommand>,
    /// Enter the bot in this folder, built and run as its bot.toml says; give it again for more
    #[arg(long, value_name = "FOLDER")]
    bot: Vec<PathBuf>,
}

/// The limits of a league, but for its sandbox.
#[derive(Debug, Args)]
struct BotLimits {
    /// Retire a bot that thinks for longer than this in one race
    #[arg(long, value_name = "S", value_parser = parse_thinking)]
    seconds: Option<Duration>,
    /// Give a bot this much thinking as each minute of a race begins, on top of any --seconds
    #[arg(long, value_name = "S", value_parser = parse_thinking)]
    seconds_per_minute: Option<Duration>,
    /// Keep each bot to this much memory, on Linux
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(Limits::MEMORY_MIB))]
    memory_mib: Option<u64>,
}

impl BotLimits {
    /// Fails unless this machine can impose them.
    fn checked(&self) -> Result<Limits, Failure> {
        let Self { seconds: thinking, seconds_per_minute: thinking_per_minute, memory_mib } = *self;
        let limits = Limits { thinking, thinking_per_minute, memory_mib, ..Limits::default() };
        let refusal =
            |why| Failure::Failed(format!("this machine can't impose --memory-mib: {why}"));
        limits.check_machine().map(|()| limits).map_err(refusal)
    }
}

fn parse_thinking(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().map_err(|_| "it must be a number of seconds, such as 2.5")?;
    Limits::thinking_of(seconds).map_err(|why| format!("it {why}"))
}

fn parse_seeds(text: &str) -> Result<Range<u64>, String> {
    let (first, end) = text.split_once("..").ok_or("write it as A..B, such as 0..100")?;
    let end = if end.parse() == Ok(SEED_LIMIT) { SEED_LIMIT } else { parse_seed(end)? };
    let seeds = parse_seed(first)?..end;
    if seeds.is_empty() {
        Err("B must be greater than A, since it is left out".to_owned())
    } else {
        Ok(seeds)
    }
}

impl Simulate {
    /// `matches` is the whole command line, which alone has the order that the pilots were given in.
    pub(super) fn run(self, limits: ReadLimits, matches: &ArgMatches) -> Result<(), Failure> {
        on_interrupt(latehome_bots::stop_all)?;
        let built = self.pilots.bot.iter().map(|folder| ReadyBot::build(folder));
        let built = built.collect::<Result<Vec<_>, _>>()?;
        let (field, patience) = (self.field(&built)?, Duration::from_secs(self.timeout));
        let ((spec, map), crafts) =
            (self.course.contest(limits)?, self.crafts(field.len(), matches)?);
        let fleet = |seed: u64| {
            let course = spec.course(self.course.seed.unwrap_or(seed), map.as_ref());
            let turn = (seed % field.len() as u64) as u16;
            Fleet::of(course, crafts.iter().map(Option::as_ref), false, turn)
        };
        let mut folder = self.record.as_deref().map(ReplayFolder::open).transpose()?;
        let go_on = || match latehome_bots::are_stopped() {
            true => Err(Failure::Failed("interrupted".to_owned())),
            false => Ok(()),
        };

        let (mut seeds, mut summary) = (self.seeds.clone().unwrap_or(0..1), Summary::of(&field));
        let races = seeds.end - seeds.start;
        let progress = progress_bar(races);
        while !seeds.is_empty() {
            let batch: Vec<_> =
                seeds.by_ref().take(BATCH_PER_CORE * rayon::current_num_threads()).collect();
            let race = |seed| {
                go_on()?;
                let (flown, unstarted) =
                    latehome_bots::race(&fleet(seed), &field, patience, self.assist)
                        .map_err(Failure::failed)?;
                if let Some(error) = unstarted.first() {
                    return Err(Failure::BadInput(error.to_string()));
                }
                progress.inc(1);
                go_on().map(|()| flown)
            };
            let flights = batch.par_iter().copied().with_max_len(1).map(race).collect::<Vec<_>>();
            for (seed, flown) in batch.into_iter().zip(flights) {
                let flown = flown?;
                let replay = progress.suspend(|| self.report(&flown, folder.as_mut()))?;
                summary.add(seed, &flown, replay.as_deref());
            }
        }
        drop(progress);
        match (races, self.json) {
            (1, _) => {}
            (_, true) => info!("{summary}"),
            (_, false) => print(summary)?,
        }
        Ok(())
    }

    /// The built-in pilots, the commands and then the `built` folders, each under a name of its own.
    fn field(&self, built: &[ReadyBot]) -> Result<Vec<(String, Driver)>, Failure> {
        let Pilots { pilot, command, .. } = &self.pilots;
        if pilot.len() + command.len() + built.len() > MOST_SHIPS {
            return Err(Failure::BadInput(format!("a race takes {MOST_SHIPS} pilots at most")));
        }
        let built_in = pilot.iter().map(|&kind| (kind.name().to_owned(), Driver::BuiltIn(kind)));
        let limits = self.bot_limits.checked()?;
        let commands = command.iter().map(|it| (it.name(), it));
        let commands = commands.chain(built.iter().map(|it| (it.name.clone(), &it.command)));
        let programs =
            commands.map(|(name, it)| (name, Driver::Command(it.clone().limited(limits))));
        let mut names = Names::default();
        Ok(built_in.chain(programs).map(|(name, driver)| (names.claim(&name), driver)).collect())
    }

    /// Each pilot's ship, in the order of the field.
    fn crafts(&self, pilots: usize, matches: &ArgMatches) -> Result<Vec<Option<Craft>>, Failure> {
        let crafts =
            self.ship.iter().map(|path| ship::chosen(path)).collect::<Result<Vec<_>, _>>()?;
        match crafts.len() {
            0 | 1 => Ok(vec![crafts.into_iter().flatten().next(); pilots]),
            count if count == pilots => {
                let places = |id| matches.subcommand()?.1.indices_of(id);
                let places = Vec::from_iter(
                    ["pilot", "command", "bot"].into_iter().filter_map(places).flatten(),
                );
                let turn = |own| places.iter().filter(|&other| other < own).count();
                Ok(places.iter().map(|own| crafts[turn(own)].clone()).collect())
            }
            count => Err(Failure::BadInput(format!(
                "there are {count} ships for {pilots} pilots: give --ship once, or once for each"
            ))),
        }
    }

    /// Prints a race's results, and gives the path of its replay if that is recorded.
    fn report(
        &self,
        flown @ FlownRace { replay, faults, notes, .. }: &FlownRace,
        folder: Option<&mut ReplayFolder>,
    ) -> Result<Option<PathBuf>, Failure> {
        let path = folder.map(|folder| folder.save(replay)).transpose().map_err(Failure::failed)?;
        if let Some(path) = path.as_deref().map(notes_beside) {
            match flown.notes_file() {
                Some(bytes) => disk::replace(&path, &bytes).map_err(Failure::failed)?,
                // Some may be left from a replay of the same number that has been deleted.
                None => drop(std::fs::remove_file(path)),
            }
        }
        let logs = notes.iter().map(|(ship, notes)| (ship, &notes.log));
        for (ship, log) in logs.filter(|(_, log)| !log.is_empty()) {
            let (name, text) = (&replay.entrants[ship.index()].name, String::from_utf8_lossy(log));
            let show = |line| info!("{name}: {}", names::printable(line));
            let Some(path) = &path else {
                text.lines().for_each(show);
                continue;
            };
            disk::replace(&latehome_bots::log_beside(path, *ship), log).map_err(Failure::failed)?;
            // The last line of a retired bot's log says more than its fault may.
            if let Some(last) = text.lines().last().filter(|_| faults.contains_key(name)) {
                show(last);
            }
        }
        faults.iter().for_each(|(name, why)| info!("{}: {name} {why}", replay.map.name));
        print(Results::flown(flown, path.as_deref()).render(self.json))?;
        Ok(path)
    }
}

/// It shows only on a terminal, and clears itself when it is dropped.
pub(super) fn progress_bar(races: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos} of {len} races, {eta} to go");
    let bar = ProgressBar::new(races).with_style(style.expect("the template is valid"));
    bar.tick();
    bar
}
