//! Options that several commands share.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, value_parser};
use latehome_formats::{courses, map, ship};
use latehome_net::names;
use latehome_net::wire::{Model, Rules, ShipRule, Venue};
use latehome_shared::generator::{self, Difficulty, Length, Preset};
use latehome_shared::map::{Course, SEED_LIMIT};
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::{MOST_SHIPS, Mode};
use latehome_terminal::{Failure, one_of, pilot_parser};
use tracing::{info, warn};

use crate::hosting::{SavedCup, Settings};
use crate::runtime::{self, Identity, data_folder};

pub(super) fn parse_seed(text: &str) -> Result<u64, String> {
    let seed = text.trim().parse().ok().filter(|&seed| seed < SEED_LIMIT);
    seed.ok_or_else(|| "a seed is a whole number from 0 to 2^53 - 1".to_owned())
}

/// Which course.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Course")]
pub(super) struct CourseOptions {
    /// Generate the course from this seed
    #[arg(long, value_name = "N", value_parser = parse_seed, allow_negative_numbers = true)]
    pub(super) seed: Option<u64>,
    /// Use this map file, or a built-in map: tutorial, moon, canyon, pinball or scrapyard, or the arenas maelstrom, citadel and hourglass. To host several in turn, give it again
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "length", "difficulty", "preset"])]
    pub(super) map: Vec<PathBuf>,
    /// How far it is to Earth, or how large an arena is
    #[arg(long, default_value = "normal", value_parser = one_of(Length::ALL, Length::name))]
    length: Length,
    /// How crowded the way is
    #[arg(long, default_value = "normal", value_parser = one_of(Difficulty::ALL, Difficulty::name))]
    difficulty: Difficulty,
    /// The kind of course. A voyage bends round spinning holes. Classic has resting bodies, one tank and one life
    #[arg(long, default_value = "standard", value_parser = one_of(Preset::ALL, Preset::name))]
    preset: Preset,
    /// Ships collide, from a spread start
    #[arg(long)]
    contact: bool,
    /// Ships have a plasma beam and a mass driver
    #[arg(long)]
    weapons: bool,
    /// The kind of contest. In a time attack each pilot flies alone, again and again, and their best time counts. Deathmatch and flag are fought in an arena
    #[arg(long, default_value = "race", value_parser = one_of(Mode::ALL, Mode::name))]
    mode: Mode,
    /// Fight a deathmatch in two teams
    #[arg(long)]
    teams: bool,
    /// How long a time attack or a match lasts [default: 5 for a time attack, 3 for a match]
    #[arg(long, value_name = "N")]
    minutes: Option<f64>,
}

impl CourseOptions {
    fn generator(&self) -> generator::Options {
        generator::Options { length: self.length, difficulty: self.difficulty, preset: self.preset }
    }

    fn maps(&self) -> Result<Vec<Arc<Course>>, Failure> {
        let load = |path: &PathBuf| map::load(path, Course::for_racing).map(Arc::new);
        let maps = self.map.iter().map(load).collect::<Result<Vec<_>, _>>()?;
        courses::check_mode(self.mode, maps.iter().map(|course| course.map()))
            .map_err(Failure::BadInput)?;
        Ok(maps)
    }

    /// The map file, or else the course of the seed, which is 0 if none was named.
    pub(super) fn course(&self) -> Result<Arc<Course>, Failure> {
        if self.map.len() > 1 {
            return Err(Failure::BadInput(
                "only `serve` and `host` take more than one --map".to_owned(),
            ));
        }
        Ok(courses::under(&self.rules()?, self.seed.unwrap_or(0), self.maps()?.first()))
    }

    pub(super) fn rules(&self) -> Result<Rules, Failure> {
        let mode = self.minutes.map_or(Ok(self.mode), |minutes| self.mode.lasting(minutes));
        let mode = mode.map_err(|why| Failure::BadInput(format!("--minutes: {why}")))?;
        let mode = if self.teams { mode.in_teams() } else { Ok(mode) };
        let mode = mode.map_err(|why| Failure::BadInput(format!("--teams: {why}")))?;
        if matches!(mode, Mode::TimeAttack { .. }) && (self.contact || self.weapons) {
            let why =
                "in a time attack each pilot flies alone, so it can't have --contact or --weapons";
            return Err(Failure::BadInput(why.to_owned()));
        }
        let venue = if self.map.is_empty() { Venue::Generated } else { Venue::File };
        let (options, contact, weapons) = (self.generator(), self.contact, self.weapons);
        Ok(Rules { venue, options, contact, weapons, mode, ..Rules::default() })
    }
}

/// How to host races.
#[derive(Clone, Debug, Args)]
pub struct RaceOptions {
    /// Listen here; port 0 picks a free one [default: every address, port 27412]
    #[arg(long, value_name = "IP:PORT")]
    bind: Option<SocketAddr>,
    /// What players see the server called
    #[arg(long)]
    name: Option<String>,
    /// Let in only those who know this
    #[arg(long, value_parser = NonEmptyStringValueParser::new())]
    password: Option<String>,
    /// Fill up to this many empty seats with bots
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(..=MOST_SHIPS as i64))]
    bots: u16,
    /// Who flies those bots
    #[arg(long, value_name = "P", default_value = "rookie", value_parser = pilot_parser())]
    bot_pilot: PilotKind,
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
    /// Race cups of this many races. With --data, an unfinished cup goes on after a restart
    #[arg(long, value_name = "N", conflicts_with = "lobbies", value_parser = value_parser!(u16).range(1..))]
    cup: Option<u16>,
    /// Start a new cup, even if the last is unfinished
    #[arg(long, requires = "cup")]
    new_cup: bool,
    /// Let pilots vote between the next three courses
    #[arg(long)]
    vote: bool,
    /// Have a match in place of one generated course in three. With --vote, each ballot has one
    #[arg(long, conflicts_with = "map")]
    mix: bool,
    /// Hide the black holes from everyone
    #[arg(long)]
    nightmare: bool,
    /// Whose ships are flown: one for all, pilots' own for their looks only, or pilots' own
    #[arg(long, value_name = "RULE", default_value = "same", value_parser = one_of(ShipRule::ALL, ShipRule::name))]
    ships: ShipRule,
    /// The ship for all: a ship file, or needle, manta or whale [default: the map's own]
    #[arg(long, value_name = "FILE")]
    ship: Option<PathBuf>,
    /// Run this many lobbies side by side; newcomers take the first free seat
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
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
    /// Put this address in the invitation and the QR code [default: that of the default route]
    #[arg(long, value_name = "IP")]
    share: Option<IpAddr>,
    #[command(flatten)]
    course: CourseOptions,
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
    pub fn prepare(self, runner: Runner) -> Result<runtime::Options, Failure> {
        if let Some(players) = self.players.filter(|&players| players > self.max_players) {
            let seats = self.max_players;
            return Err(Failure::BadInput(format!(
                "--players {players} can never be met with {seats} seats: raise --max-players"
            )));
        }
        if self.players == Some(0) && self.bots == 0 {
            return Err(Failure::BadInput("--players 0 would race nobody: add --bots".to_owned()));
        }
        if self.mix && self.course.mode.is_match() {
            return Err(Failure::BadInput(
                "--mix puts matches between races, so it needs the mode race or time-attack"
                    .to_owned(),
            ));
        }
        let playlist = self.course.maps()?.into_iter().map(Some).collect();
        let ship_file = self.ship.as_deref().map_or(Ok(None), ship::chosen)?;
        let defaults = Settings::new(self.course.seed.unwrap_or_else(courses::random_seed));
        let resume = match (&self.data, self.cup) {
            (Some(data), Some(_)) if !self.new_cup => data_folder::unfinished_cup(data)?,
            _ => None,
        };
        let settings = Settings {
            name: self.name.as_deref().map_or(defaults.name.clone(), names::clean),
            password: self.password,
            rules: Rules {
                bots: self.bots,
                bot_pilot: self.bot_pilot,
                nightmare: self.nightmare,
                cup: self.cup.unwrap_or(0),
                ships: self.ships,
                model: if ship_file.is_some() { Model::File } else { Model::Standard },
                vote: self.vote,
                mix: self.mix,
                ..self.course.rules()?
            },
            playlist,
            ship_file,
            resume,
            max_players: self.max_players,
            max_spectators: self.max_spectators,
            quorum: self.players,
            races: self.races,
            lobbies: self.lobbies,
            ..defaults
        };
        if let Some(cup) = &settings.resume {
            info!("Going on with the cup, from race {} of {}", cup.flown + 1, cup.rules.cup);
            warn_of_unused_options(&settings, cup, self.course.seed);
        }
        let discoverable = !self.no_discovery;
        let options = match (&self.data, runner) {
            (Some(data), _) => runtime::Options::keeping(data, self.bind, discoverable, settings)?,
            (None, Runner::Window) => {
                runtime::Options::for_window(self.bind, discoverable, settings)?
            }
            (None, Runner::Headless) => {
                runtime::Options::new(Identity::of_this_user()?, self.bind, discoverable, settings)
            }
        };
        Ok(runtime::Options { web: !self.no_web, share: self.share, ..options })
    }
}

/// A cup keeps the rules that it was saved with, whatever the command line now says.
fn warn_of_unused_options(settings: &Settings, cup: &SavedCup, seed: Option<u64>) {
    let (asked, kept) = (settings.rules, cup.rules);
    let options = [
        ("--map", asked.venue != kept.venue),
        ("--seed", seed.is_some_and(|seed| !kept.vote && seed + u64::from(cup.flown) != cup.seed)),
        ("--length", asked.options.length != kept.options.length),
        ("--difficulty", asked.options.difficulty != kept.options.difficulty),
        ("--preset", asked.options.preset != kept.options.preset),
        ("--mode", asked.mode.name() != kept.mode.name()),
        ("--minutes", asked.mode.minutes().zip(kept.mode.minutes()).is_some_and(|(a, b)| a != b)),
        (
            "--teams",
            asked.mode.name() == kept.mode.name()
                && asked.mode.has_teams() != kept.mode.has_teams(),
        ),
        ("--mix", asked.mix != kept.mix),
        ("--vote", asked.vote != kept.vote),
        ("--cup", asked.cup != kept.cup),
        ("--bots", asked.bots != kept.bots),
        ("--bot-pilot", asked.bot_pilot != kept.bot_pilot),
        ("--nightmare", asked.nightmare != kept.nightmare),
        ("--contact", asked.contact != kept.contact),
        ("--weapons", asked.weapons != kept.weapons),
        ("--ships", asked.ships != kept.ships),
        ("--ship", asked.model != kept.model),
    ];
    let differing =
        Vec::from_iter(options.iter().filter(|(_, differs)| *differs).map(|(name, _)| *name));
    if kept.venue == Venue::File && settings.playlist.is_empty() {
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
