//! The seeds on which a pilot did worst, and the commands that show one of them.

use std::cmp::Reverse;
use std::fmt;
use std::path::{Path, PathBuf};

use latehome_bots::Driver;
use latehome_formats::replay_name;
use latehome_shared::contest::FlownRace;
use latehome_shared::outcome::{Outcome, Standing};

/// How many seeds are named for each pilot.
const NAMED: usize = 3;

#[derive(Debug)]
pub(super) struct WorstSeeds {
    /// Each pilot's name, and its worst races so far, with the very worst first.
    pilots: Vec<(String, Vec<BadRace>)>,
}

#[derive(Debug)]
struct BadRace {
    seed: u64,
    is_retired: bool,
    outcome: Outcome,
    crashes: u32,
    /// Where the race was recorded, if it was.
    replay: Option<PathBuf>,
}

impl WorstSeeds {
    /// Watches the programs in `field`, or if it has none, its built-in pilots.
    pub(super) fn of(field: &[(String, Driver)]) -> Self {
        let is_built_in = |driver: &Driver| matches!(driver, Driver::BuiltIn(_));
        let has_no_program = field.iter().all(|(_, driver)| is_built_in(driver));
        let watched = field.iter().filter(|(_, driver)| has_no_program || !is_built_in(driver));
        Self { pilots: watched.map(|(name, _)| (name.clone(), Vec::new())).collect() }
    }

    pub(super) fn add(&mut self, seed: u64, flown: &FlownRace, replay: Option<&Path>) {
        for (name, races) in &mut self.pilots {
            let line = flown.replay.results.iter().find(|line| line.name == *name);
            let Some(&Standing { outcome, crashes, .. }) = line else { continue };
            let (is_retired, replay) =
                (flown.faults.contains_key(name), replay.map(Path::to_owned));
            races.push(BadRace { seed, is_retired, outcome, crashes, replay });
            races.sort_by_key(|race| Reverse(race.badness()));
            races.truncate(NAMED);
        }
    }
}

impl BadRace {
    /// A fault is worst of all. After that a race goes by its result, and a match by how many more
    /// deaths than kills the pilot had, since its score may be its team's.
    fn badness(&self) -> impl Ord + use<> {
        let deficit = match self.outcome {
            Outcome::Fought { kills, deaths, .. } => i64::from(deaths) - i64::from(kills),
            Outcome::Finished { .. } | Outcome::Unfinished { .. } => 0,
        };
        (self.is_retired, deficit, self.outcome.rank())
    }

    /// The commands that show this race from the ship of the pilot called `name`.
    fn commands(&self, name: &str) -> Vec<String> {
        let watch =
            |path: &Path| typed(&["latehome", "replay", &path.to_string_lossy(), "--follow", name]);
        if let Some(path) = &self.replay {
            return vec![watch(path)];
        }
        let folder = unused_folder(self.seed);
        let given = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        let again = recording_one(given, self.seed, &folder);
        vec![typed(&again), watch(&Path::new(&folder).join(replay_name(1_u64)))]
    }
}

/// A folder that doesn't exist, so that the replay to be recorded there will be its first.
fn unused_folder(seed: u64) -> String {
    let mut folder = format!("seed-{seed}");
    for copy in 2.. {
        if !Path::new(&folder).exists() {
            break;
        }
        folder = format!("seed-{seed}-{copy}");
    }
    folder
}

/// The `given` command line, changed to fly only `seed` and record it in `folder`. It keeps every
/// pilot, and `--seeds` rather than `--seed`, because both decide who starts where in a fight.
fn recording_one(mut given: impl Iterator<Item = String>, seed: u64, folder: &str) -> Vec<String> {
    let mut words = Vec::new();
    while let Some(word) = given.next() {
        if word == "--seeds" {
            given.next();
        } else if word != "--json" && !word.starts_with("--seeds=") {
            words.push(word);
        }
    }
    words.extend(
        ["--seeds", &format!("{seed}..{}", seed + 1), "--record", folder].map(String::from),
    );
    words
}

/// `words` as they are typed in this system's shell.
fn typed(words: &[impl AsRef<str>]) -> String {
    let quoted = |word: &str| match shlex::try_quote(word) {
        Ok(bare) if bare == word => word.to_owned(),
        Ok(quoted) if cfg!(unix) => quoted.into_owned(),
        // Windows has only double quotes, and its backslashes separate folders.
        _ if word.contains([' ', '"']) => format!("\"{}\"", word.replace('"', "\\\"")),
        _ => word.to_owned(),
    };
    Vec::from_iter(words.iter().map(|word| quoted(word.as_ref()))).join(" ")
}

impl fmt::Display for BadRace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count =
            |count: u32, one, many| format!("{count} {}", if count == 1 { one } else { many });
        let crashes = count(self.crashes, "crash", "crashes");
        let how = match self.outcome {
            _ if self.is_retired => "retired".to_owned(),
            Outcome::Finished { earth, .. } => format!("{:.1} s, {crashes}", earth.seconds()),
            Outcome::Unfinished { .. } => format!("didn't get home, {crashes}"),
            Outcome::Fought { kills, deaths, .. } => {
                format!("{}, {}", count(kills, "kill", "kills"), count(deaths, "death", "deaths"))
            }
        };
        write!(f, "{} ({how})", self.seed)
    }
}

impl fmt::Display for WorstSeeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, races) in &self.pilots {
            let seeds = Vec::from_iter(races.iter().map(BadRace::to_string)).join(", ");
            writeln!(f, "Worst seeds for {name}: {seeds}")?;
        }
        let last = self.pilots.last().and_then(|(name, races)| Some((name, races.first()?)));
        let Some((name, race)) = last else { return Ok(()) };
        write!(f, "To watch {name} on seed {}:", race.seed)?;
        race.commands(name).iter().try_for_each(|command| write!(f, "\n    {command}"))
    }
}
