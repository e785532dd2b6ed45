//! What a set of environments plays.

use std::path::Path;
use std::sync::Arc;

use latehome_formats::{TomlFile, courses, map, to_toml};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::map::Course;
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::{Entrant, Fleet, MOST_SHIPS, Mode, Race};
use serde::{Deserialize, Serialize};

use crate::{Error, action, observation};

/// Whom a lone learner meets in a match, unless it names its rivals.
const USUAL_RIVALS: [PilotKind; 3] = [PilotKind::Rookie; 3];

/// The options as Python gives them. Pickles hold these, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "extension", derive(pyo3::FromPyObject), pyo3(from_item_all))]
pub struct Settings {
    /// The text of a map file, from [`map_text`]. With none, each seed has a course.
    map: Option<String>,
    preset: String,
    length: String,
    difficulty: String,
    contact: bool,
    weapons: bool,
    mode: String,
    teams: bool,
    minutes: Option<f64>,
    /// Built-in pilots.
    rivals: Option<Vec<String>>,
    /// How many environments there are.
    pub envs: usize,
    /// The learners' ships in each.
    pub ships: usize,
    /// The most environments in a heat.
    pub envs_per_course: usize,
    /// Whether an episode that has ended is followed by another.
    pub restarts: bool,
}

/// [`Settings`] that have been checked.
#[derive(Debug)]
pub struct Contest {
    /// As given, but with one environment to a course where ships can't share one.
    pub settings: Settings,
    /// The built-in pilots in each episode. Their ships come before the learners'.
    pub rivals: Vec<PilotKind>,
    map: Option<Arc<Course>>,
    options: Options,
    mode: Mode,
}

/// The map file at `path`, or the built-in map of that name, as text that needs no other file.
pub fn map_text(path: &Path) -> Result<String, Error> {
    Ok(to_toml(map::load(path, Course::for_racing)?.map()))
}

/// The course that such text describes.
pub fn course_from(text: &str) -> Result<Course, Error> {
    Ok(map::parse(&TomlFile::from_bytes(Path::new("map"), text.as_bytes())?, Course::for_racing)?)
}

impl Settings {
    /// As on the command line, an arena has a deathmatch unless it is asked for another match.
    fn mode(&self, map: Option<&Course>) -> Result<Mode, Error> {
        let modes = [Mode::Race, Mode::DEATHMATCH, Mode::FLAG];
        let asked = one_of("mode", &self.mode, &modes, Mode::name)?;
        let mode = map.map_or(asked, |course| asked.on(course.map()));
        if asked.is_match() && !mode.is_match() {
            return Err(Error::Argument(format!(
                "mode {:?} needs a map that is an arena",
                self.mode
            )));
        }
        let mode = self.minutes.map_or(Ok(mode), |minutes| mode.lasting(minutes));
        let mode = if self.teams { mode.and_then(Mode::in_teams) } else { mode };
        mode.map_err(|problem| Error::Argument(problem.to_owned()))
    }
}

impl Contest {
    /// Checks `settings`.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let options = Options {
            preset: one_of("preset", &settings.preset, &Preset::ALL, Preset::name)?,
            length: one_of("length", &settings.length, &Length::ALL, Length::name)?,
            difficulty: one_of(
                "difficulty",
                &settings.difficulty,
                &Difficulty::ALL,
                Difficulty::name,
            )?,
        };
        let map = settings.map.as_deref().map(course_from).transpose()?;
        let mode = settings.mode(map.as_ref())?;
        let rival = |name: &String| one_of("a rival", name, &PilotKind::ALL, PilotKind::name);
        let rivals = match &settings.rivals {
            Some(names) => names.iter().map(rival).collect::<Result<_, _>>()?,
            None if mode.is_match() && settings.ships == 1 => USUAL_RIVALS.to_vec(),
            None => Vec::new(),
        };
        if settings.ships + rivals.len() > MOST_SHIPS {
            return Err(Error::Argument(format!("a race holds {MOST_SHIPS} ships at most")));
        }

        let mut contest = Self { settings, rivals, map: None, options, mode };
        contest.map = map.map(|course| contest.under_rules(&course));
        let most = if contest.is_solo() { contest.settings.envs.min(MOST_SHIPS) } else { 1 };
        contest.settings.envs_per_course = contest.settings.envs_per_course.min(most);
        Ok(contest)
    }

    /// The course of an episode.
    pub fn course(&self, seed: u64) -> Arc<Course> {
        let generate = if self.is_match() { courses::generated_arena } else { courses::generated };
        self.map.clone().unwrap_or_else(|| self.under_rules(&generate(seed, self.options)))
    }

    fn under_rules(&self, course: &Course) -> Arc<Course> {
        let course = course.with_options(self.settings.contact, self.settings.weapons);
        Arc::new(course.for_mode(self.mode))
    }

    /// The start of a race on `course` with this many `learners`. It is as `simulate --seeds` has
    /// it: rivals have the same names, which seed their mistakes, and `seed` rotates the places.
    pub fn race(&self, course: Arc<Course>, seed: u64, learners: usize) -> Race {
        let rivals = self.rivals.iter().enumerate().map(|(index, kind)| {
            match self.rivals[..index].iter().filter(|&other| other == kind).count() {
                0 => kind.name().to_owned(),
                earlier => format!("{kind} {}", earlier + 1),
            }
        });
        let names = rivals.chain((0..learners).map(|ship| format!("ship_{ship}")));
        let entrants = Vec::from_iter(names.map(|name| Entrant { name, filler: false }));
        let turn = (seed % entrants.len() as u64) as u16;
        Race::of(Fleet::of(course, entrants.iter().map(|_| None), false, turn), entrants)
    }

    /// Whether each episode has one ship, which nothing that another does could affect. Many such
    /// episodes can be flown as one race.
    pub fn is_solo(&self) -> bool {
        let has_structures = self.map.as_ref().is_some_and(|it| !it.map().structures.is_empty());
        self.settings.ships == 1 && self.rivals.is_empty() && !self.is_fight() && !has_structures
    }

    /// Whether it is fought in an arena.
    pub fn is_match(&self) -> bool {
        self.mode.is_match()
    }

    fn is_fight(&self) -> bool {
        let Settings { contact, weapons, .. } = self.settings;
        contact
            || weapons
            || self.is_match()
            || self.map.as_ref().is_some_and(|course| course.is_fight())
    }

    /// The numbers in one ship's observation.
    pub fn observation_size(&self) -> usize {
        observation::size(self.is_fight())
    }

    /// The numbers in one ship's action.
    pub fn action_size(&self) -> usize {
        if self.is_fight() { action::FIGHT } else { action::RACE }
    }
}

/// The one of `choices` that is called `given`.
fn one_of<T: Copy>(
    what: &str,
    given: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, Error> {
    choices.iter().copied().find(|&choice| name(choice) == given).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().copied().map(name)).join(", ");
        Error::Argument(format!("{what} must be one of {names}, not {given:?}"))
    })
}
