//! Options that several commands share.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, value_parser};
use latehome_formats::map::{self, BuiltIn};
use latehome_formats::{courses, ship};
use latehome_shared::contest::{Model, RuleKey, Rules, Spec, Venue};
use latehome_shared::flight::MOST_SHIPS;
use latehome_shared::generator::Options;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{Course, MapUse, SEED_LIMIT};
use latehome_shared::names;
use latehome_terminal::Failure;
use tracing::{info, warn};

use crate::hosting::{SavedCup, Settings};
use crate::rule_flags::{self, RuleFlags};
use crate::runtime::{Identity, Reach, ServerOptions};

pub(super) fn parse_seed(text: &str) -> Result<u64, String> {
    let seed = text.trim().parse().ok().filter(|&seed| seed < SEED_LIMIT);
    seed.ok_or_else(|| "a seed is a whole number from 0 to 2^53 - 1".to_owned())
}

/// Which course, and by which rules. A host's options have the flags of a `PARTY` too.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Course")]
pub(super) struct CourseOptions<const PARTY: bool = false> {
    /// Generate the course from this seed
    #[arg(long, value_name = "N", value_parser = parse_seed, allow_negative_numbers = true)]
    pub(super) seed: Option<u64>,
    #[arg(long, value_name = "FILE", help = map_help(), conflicts_with_all = ["seed", "length", "difficulty", "preset"])]
    pub(super) map: Vec<PathBuf>,
    #[command(flatten)]
    flags: RuleFlags<PARTY, false>,
}

fn map_help() -> String {
    let [races, arenas] = [false, true].map(|is_arena| {
        let maps = BuiltIn::named().filter(|map| map.is_arena == is_arena);
        Vec::from_iter(maps.map(|map| map.name)).join(", ")
    });
    format!(
        "Use this map file, a built-in map ({races}) or a built-in arena ({arenas}). To host several \
         in turn, give it again"
    )
}

impl<const PARTY: bool> CourseOptions<PARTY> {
    /// The flags laid over `usual`, and the maps that they name.
    fn over(&self, usual: Spec, limits: ReadLimits) -> Result<(Rules, Vec<Course>), Failure> {
        let load = |path: &PathBuf| map::load(path, MapUse::Racing, limits);
        let courses = self.map.iter().map(load).collect::<Result<Vec<_>, _>>()?;
        let venue = if courses.is_empty() { Venue::Generated } else { Venue::File };
        let maps = Vec::from_iter(courses.iter().map(Course::map));
        let rules = self.flags.0.over(Spec { venue, ..usual }.into(), &maps);
        Ok((rules.map_err(|error| Failure::BadInput(rule_flags::explain(error)))?, courses))
    }
}

impl CourseOptions {
    /// What is played, and the map if one is named.
    pub(super) fn contest(&self, limits: ReadLimits) -> Result<(Spec, Option<Course>), Failure> {
        if self.map.len() > 1 {
            return Err(Failure::bad_input("only `serve` and `host` take more than one --map"));
        }
        self.over(Spec::default(), limits).map(|(rules, mut maps)| (rules.spec, maps.pop()))
    }
}

const HOST_PRESET_HELP: &str = "The kind of course. A voyage bends round spinning holes. Classic has \
    resting bodies, one tank and one life [default: voyage, or with --seed, standard]";

/// How to host races.
#[derive(Clone, Debug, Args)]
#[command(mut_arg("preset", |preset| preset.help(HOST_PRESET_HELP)))]
#[command(mut_arg("mix", |mix| mix.conflicts_with("map")))]
#[command(mut_arg("knockout", |knockout| knockout.conflicts_with_all(["cup", "lobbies"])))]
pub struct RaceOptions {
    /// Listen here; port 0 picks a free one [default: every address, port 27412]
    #[arg(long, value_name = "IP:PORT")]
    bind: Option<SocketAddr>,
    /// What players see the server called
    #[arg(long)]
    name: Option<String>,
    /// Let in only those who know this. With --data, it makes the club's page private too
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    password: Option<String>,
    /// Seats for pilots
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT_SEATS, value_parser = value_parser!(u16).range(1..=MOST_SHIPS as i64))]
    max_players: u16,
    /// Places for spectators
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT_SPECTATORS, value_parser = value_parser!(u16).range(..=MOST_SHIPS as i64))]
    max_spectators: u16,
    /// Start once this many connected pilots are ready [default: when all are]
    #[arg(long, value_name = "N")]
    players: Option<u16>,
    /// Close after this many races
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    races: Option<u32>,
    /// Start a new cup, even if the last is unfinished
    #[arg(long)]
    new_cup: bool,
    /// The ship for all: a ship file, or needle, manta or whale [default: the map's own]
    #[arg(long, value_name = "FILE")]
    ship: Option<PathBuf>,
    /// Run this many lobbies side by side; newcomers take the first free seat
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "cup", value_parser = value_parser!(u16).range(1..=256))]
    lobbies: u16,
    /// Keep the server's identity, cups, records, bans and replays in this folder
    #[arg(long, value_name = "DIR")]
    pub(super) data: Option<PathBuf>,
    /// Never announce the server on the LAN
    #[arg(long)]
    no_discovery: bool,
    /// Don't serve the game to browsers, which otherwise use TCP on the same port
    #[arg(long)]
    no_web: bool,
    #[command(flatten)]
    reach: Reach,
    #[command(flatten)]
    course: CourseOptions<true>,
}

/// What runs a server, which decides what it keeps when it is given no `--data`.
#[derive(Clone, Copy, Debug)]
pub enum Runner {
    /// `latehome-server serve`.
    Headless,
    /// `latehome host`.
    Window,
}

impl RaceOptions {
    /// Checks the options and opens the files that they name.
    pub fn prepare(self, runner: Runner, limits: ReadLimits) -> Result<ServerOptions, Failure> {
        if let Some(players) = self.players.filter(|&players| players > self.max_players) {
            let seats = self.max_players;
            return Err(Failure::BadInput(format!(
                "--players {players} can never be met with {seats} seats: raise --max-players"
            )));
        }
        // A seed names the same course for ever, so only a host who names none gets voyages.
        let is_named = self.course.seed.is_some() || !self.course.map.is_empty();
        let options = if is_named { Options::default() } else { Options::voyage() };
        let ship_file = self.ship.as_deref().map_or(Ok(None), ship::chosen)?;
        let model = if ship_file.is_some() { Model::File } else { Model::Standard };
        let (rules, maps) = self.course.over(Spec { options, model, ..Spec::default() }, limits)?;
        if self.players == Some(0) && rules.bots == 0 {
            return Err(Failure::BadInput("--players 0 would race nobody: add --bots".to_owned()));
        }
        let playlist = maps.into_iter().map(|course| Some(Arc::new(course))).collect();
        let defaults = Settings::new(self.course.seed.unwrap_or_else(courses::random_seed));
        let settings = Settings {
            name: self.name.as_deref().map_or(defaults.name.clone(), names::clean),
            password: self.password,
            rules,
            playlist,
            ship_file,
            max_players: self.max_players,
            max_spectators: self.max_spectators,
            quorum: self.players,
            races: self.races,
            lobbies: self.lobbies,
            ..defaults
        };
        let options = match (&self.data, runner) {
            (Some(data), _) => ServerOptions::keeping(data, settings, self.new_cup)?,
            (None, Runner::Window) => ServerOptions::for_window(settings)?,
            (None, Runner::Headless) => ServerOptions::new(Identity::of_this_user()?, settings),
        };
        if let Some(cup) = &options.settings.resume {
            info!("Going on with the cup, from {}", cup.next_race());
            warn_of_unused_options(&options.settings, cup, &self.course);
        }
        let (discoverable, web) = (!self.no_discovery, !self.no_web);
        Ok(ServerOptions { bind: self.bind, discoverable, web, reach: self.reach, ..options })
    }
}

/// A cup keeps the rules that it was saved with, whatever the command line now says.
fn warn_of_unused_options(settings: &Settings, cup: &SavedCup, given: &CourseOptions<true>) {
    let (asked, kept) = (settings.rules, cup.rules);
    let is_other_seed = |seed| !kept.vote && seed + u64::from(cup.flown) != cup.seed;
    let sources = [
        ("map", asked.spec.venue != kept.spec.venue),
        ("seed", given.seed.is_some_and(is_other_seed)),
        ("ship", asked.spec.model != kept.spec.model),
    ];
    let keys = RuleKey::all().filter(|key| given.flags.0.get(key.name).is_some());
    let keys = keys.map(|key| (key.name, key.value(asked) != key.value(kept)));
    let differing = sources.into_iter().chain(keys).filter(|&(_, differs)| differs);
    let differing = Vec::from_iter(differing.map(|(name, _)| rule_flags::flag(name)));
    if kept.spec.venue == Venue::File && settings.playlist.is_empty() {
        warn!(
            "this cup began on a map file. Give that with --map, or its other races are on generated courses"
        );
    }
    if !differing.is_empty() {
        let differing = differing.join(", ");
        warn!(
            "the unfinished cup keeps its own {differing}. To drop it and use these options, add --new-cup"
        );
    }
}
