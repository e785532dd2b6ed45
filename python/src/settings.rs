//! What a set of environments plays.

use std::path::Path;
use std::sync::Arc;

use latehome_formats::{TomlFile, map, to_toml};
use latehome_shared::contest::{RuleKey, RuleKeys, Rules, Spec};
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::MOST_SHIPS;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{Course, MapUse};
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Race;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};
use serde::{Deserialize, Serialize};

use crate::{Error, action, observation};

/// Whom a lone learner meets in a match, unless it names its rivals.
const USUAL_RIVALS: [PilotKind; 3] = [PilotKind::Rookie; 3];

/// The options as Python gives them. Pickles hold these, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "extension", derive(pyo3::FromPyObject), pyo3(from_item_all))]
pub(crate) struct EnvSettings {
    /// The text of a map file, from [`map_text`]. With none, each seed has a course.
    map: Option<String>,
    #[serde(flatten)]
    #[cfg_attr(feature = "extension", pyo3(from_py_with = crate::bindings::keys_from))]
    keys: RuleKeys,
    /// The names of the built-in pilots to race or fight.
    rivals: Option<Vec<String>>,
    pub(crate) envs: usize,
    /// How many learners' ships each environment has.
    pub(crate) ships: usize,
    /// The most environments in a heat.
    pub(crate) envs_per_course: usize,
    /// Whether an episode that has ended is followed by another.
    pub(crate) restarts: bool,
}

/// [`EnvSettings`] that have been checked.
#[derive(Debug)]
pub(crate) struct Setup {
    /// The arguments, with every key spelt out, and one environment to a course where ships can't
    /// share one.
    pub(crate) settings: EnvSettings,
    /// The built-in pilots in each episode. Their ships come before the learners'.
    pub(crate) rivals: Vec<PilotKind>,
    spec: Spec,
    /// The course of every episode, if there is a map.
    map: Option<Arc<Course>>,
}

/// The map file at `path`, or the built-in map of that name, as text that needs no other file.
pub(crate) fn map_text(path: &Path) -> Result<String, Error> {
    Ok(to_toml(map::load(path, MapUse::Racing, ReadLimits::Usual)?.map()))
}

/// The course that the text of a map file describes.
pub(crate) fn course_from(text: &str) -> Result<Course, Error> {
    Ok(map::parse(&TomlFile::from_bytes(Path::new("map"), text.as_bytes())?, MapUse::Racing)?)
}

impl Setup {
    pub(crate) fn new(mut settings: EnvSettings) -> Result<Self, Error> {
        let map = settings.map.as_deref().map(course_from).transpose()?;
        let rules = settings.keys.over(Rules::default(), map.as_ref().map(Course::map).as_slice());
        let rules = rules.map_err(|error| Error::Argument(error.to_string()))?;
        settings.keys = RuleKeys::fill(RuleKey::COURSE, |key| key.value(rules));
        let spec = rules.spec;
        let rivals = match &settings.rivals {
            Some(names) => names.iter().map(|name| rival(name)).collect::<Result<_, _>>()?,
            None if spec.mode.is_match() && settings.ships == 1 => USUAL_RIVALS.to_vec(),
            None => Vec::new(),
        };
        if settings.ships + rivals.len() > MOST_SHIPS {
            return Err(Error::Argument(format!("a race holds {MOST_SHIPS} ships at most")));
        }

        let map = map.map(|course| spec.course(0, Some(&course)));
        let mut setup = Self { settings, rivals, spec, map };
        let most = if setup.is_solo() { setup.settings.envs.min(MOST_SHIPS) } else { 1 };
        setup.settings.envs_per_course = setup.settings.envs_per_course.min(most);
        Ok(setup)
    }

    /// The course of an episode.
    pub(crate) fn course(&self, seed: u64) -> Arc<Course> {
        self.map.clone().unwrap_or_else(|| self.spec.course(seed, None))
    }

    /// The tick at which a time attack's minutes are up. An episode is one attempt.
    pub(crate) fn time_up(&self) -> Option<Tick> {
        Some(Tick(u32::from(self.spec.mode.seconds_of_attempts()?) * TICKS_PER_SECOND))
    }

    /// The start of a race on `course` with this many `learners`. It is as `simulate --seeds` has
    /// it: rivals have the same names, which seed their mistakes, and `seed` rotates the places.
    pub(crate) fn race(&self, course: Arc<Course>, seed: u64, learners: usize) -> Race {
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
    pub(crate) fn is_solo(&self) -> bool {
        let has_structures = self.map.as_ref().is_some_and(|it| !it.map().structures.is_empty());
        self.settings.ships == 1 && self.rivals.is_empty() && !self.is_fight() && !has_structures
    }

    /// Whether episodes are fought in an arena.
    pub(crate) fn is_match(&self) -> bool {
        self.spec.mode.is_match()
    }

    fn is_fight(&self) -> bool {
        let Spec { contact, weapons, .. } = self.spec;
        let has_fight_on_map = self.map.as_ref().is_some_and(|course| course.is_fight());
        contact || weapons || self.is_match() || has_fight_on_map
    }

    /// The numbers in one ship's observation.
    pub(crate) fn observation_size(&self) -> usize {
        observation::size(self.is_fight())
    }

    /// The numbers in one ship's action.
    pub(crate) fn action_size(&self) -> usize {
        if self.is_fight() { action::FIGHT } else { action::RACE }
    }
}

fn rival(name: &str) -> Result<PilotKind, Error> {
    PilotKind::called(name).ok_or_else(|| {
        let names = PilotKind::ALL.map(PilotKind::name).join(", ");
        Error::Argument(format!("a rival must be one of {names}, not {name:?}"))
    })
}
