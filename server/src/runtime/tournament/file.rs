//! Reading a tournament file and its roster, with every fault in them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use latehome_bots::{BotCommand, Driver};
use latehome_formats::{FileError, Keys, TomlFile, beside, map, roster};
use latehome_net::secret;
use latehome_shared::contest::{RuleKeys, Rules, Spec};
use latehome_shared::flight::MOST_SHIPS;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::{Course, MapUse, SEED_LIMIT};
use latehome_shared::names;

use super::bot_folders::BotFolders;
use super::plan_keys;
use crate::authors::Authors;
use crate::tournament::{
    BotSetup, Contestant, Folder, Intake, Plan, Record, StageKind, StagePlan, fault_in_name,
};

const FORMAT: u32 = 1;
/// How many may sign up, unless the file says.
const USUAL_SIGN_UPS: u64 = 128;
const LONGEST_WAIT: u64 = 24 * 3600;
/// Only this many keys that don't suit the mode are reported, since finding each parses the file again.
const MOST_UNSUITED: usize = 20;

/// A tournament file without a fault.
#[derive(Debug, Default)]
pub(crate) struct TournamentFile {
    pub(crate) plan: Plan,
    /// The people on the roster, and then each `[[bot]]`. The bots of a `bots` folder aren't among them.
    pub(crate) entrants: Vec<Contestant>,
    pub(crate) bots: BotSetup,
    /// What people must know to sign up. It is kept out of the plan, whose changes are published.
    pub(crate) sign_up_word: Option<String>,
    /// The maps that its stages name.
    pub(crate) maps: HashMap<String, Arc<Course>>,
    /// The roster's headings from which the names came. A bare list has none.
    pub(crate) roster_columns: Vec<String>,
    /// What looks like a mistake, but may be meant.
    pub(crate) warnings: Vec<FileError>,
}

/// What has been read of a tournament file so far.
#[derive(Default)]
struct FileReader {
    path: PathBuf,
    read_limits: ReadLimits,
    found: TournamentFile,
    map_hashes: BTreeMap<String, String>,
    /// Each name so far and where it stands, by [`names::folded`] and by [`names::looks`].
    taken: [HashMap<String, (String, String)>; 2],
    faults: Vec<FileError>,
}

pub(crate) fn read(path: &Path, read_limits: ReadLimits) -> Result<TournamentFile, Vec<FileError>> {
    let file = TomlFile::read_within(path, read_limits).map_err(|error| vec![error])?;
    let mut reading = FileReader { path: path.to_owned(), read_limits, ..FileReader::default() };
    reading.found.bots.home = path.parent().unwrap_or(Path::new("")).to_owned();
    let (plan, mut faults) = file.survey(FORMAT, |keys| reading.plan(&file, keys));
    faults.extend(reading.faults);
    faults.sort();
    let plan = plan.filter(|_| faults.is_empty()).ok_or(faults)?;
    let sizes = plan
        .sizes(reading.found.entrants.len() + plan.places_for_people())
        .into_iter()
        .map(|heats| heats.iter().sum());
    for (index, (stage, entrants)) in plan.stages.iter().zip(sizes).enumerate() {
        let name = match stage.kind {
            StageKind::Final => "final",
            StageKind::Knockout => "knockout",
            _ => continue,
        };
        if MOST_SHIPS < entrants {
            let problem = format!(
                "{entrants} would reach the {name}, and a race takes {MOST_SHIPS}: let fewer advance"
            );
            return Err(vec![file.error_under(["stage", &index.to_string()], problem)]);
        }
    }
    Ok(TournamentFile { plan, ..reading.found })
}

impl TournamentFile {
    /// What reads its `bots` folder and its `authors`' bots, if it has either, and keeps copies in `data`.
    pub(super) fn bot_folders(
        &self,
        data: &Folder,
        authors: Option<Arc<Authors>>,
    ) -> Option<BotFolders> {
        let has_any = self.bots.folders.is_some() || authors.is_some();
        has_any.then(|| BotFolders::new(self.bots.clone(), authors, data.bot_copies()))
    }

    /// Adds someone for each place that people may sign up for, so that a rehearsal has a full field.
    pub(super) fn add_stand_ins(&mut self) {
        let taken = HashSet::<_>::from_iter(self.entrants.iter().map(|it| names::folded(&it.name)));
        let guests = (1..).map(|number| format!("Guest {number}"));
        let free = guests.filter(|name| !taken.contains(&names::folded(name)));
        self.entrants
            .extend(free.take(self.plan.places_for_people()).map(|name| Contestant::person(&name)));
    }

    /// Adds the bots in its `bots` folder to its entrants, each to be run from a copy in `copies`.
    /// It gives a fault for each folder that a tournament would leave out.
    pub(crate) fn add_folder_bots(&mut self, copies: &Folder) -> Result<Vec<FileError>, String> {
        let Some((bots, mut folders)) =
            self.bots.folders.as_ref().zip(self.bot_folders(copies, None))
        else {
            return Ok(Vec::new());
        };
        let found = folders.read_built(&BTreeSet::new(), |_| true)?;
        let mut record = Record::new(self.plan.clone(), self.entrants.clone(), true, [0; 32]);
        let Intake { changes, warnings, broken, .. } = Intake::of(&record, &found);
        self.warnings.extend(warnings.into_iter().map(|words| FileError::new(bots, words)));
        record.apply(changes, "");
        self.entrants = record.entrants;
        Ok(broken.iter().map(|it| FileError::new(&bots.join(&it.folder), &it.problem)).collect())
    }
}

impl FileReader {
    fn plan(&mut self, file: &TomlFile, keys: &mut Keys<'_>) -> Plan {
        let name = plan_keys::name(keys);
        let hints = roster::Hints::read(keys);
        if let Some(roster) = keys.optional::<String>("roster") {
            self.roster(&beside(&self.path, &roster), &hints);
        }
        super::limits::read(keys, &mut self.found.bots);
        keys.tables("bot", |keys, _| self.bot(keys));
        let folders = keys.optional::<String>("bots").map(|bots| beside(&self.path, &bots));
        if let Some(bots) = folders.as_ref().filter(|bots| !bots.is_dir()) {
            keys.fault("bots", format!("`bots`: there is no folder {}", bots.display()));
        }
        self.found.bots.folders = folders;
        let sign_up = keys.table("sign_up", |keys| self.sign_up(keys));
        let has_bots = keys.has("bot") || keys.has("bots");
        let (mut stages, own_keys) = self.stages(keys);
        // A league may begin with nobody, since its authors hand their bots in later.
        let is_league = stages.first().is_some_and(|first| first.kind == StageKind::Ladder);
        let may_grow = is_league || keys.has("sign_up");
        if is_league && keys.has("roster") {
            keys.fault("roster", "a ladder is for bots alone, so it can't have a `roster`");
        } else if self.found.entrants.is_empty() && self.faults.is_empty() && !has_bots && !may_grow
        {
            keys.fault("roster",
                "nobody is entered: name a `roster` with people in it, or add [sign_up], a [[bot]] or a `bots` folder",
            );
        }
        if stages.is_empty() {
            keys.fault("stage", "there must be at least one [[stage]]");
        }
        let (course, assist) = self.course(file, keys, &mut stages, &own_keys);
        Plan {
            name: name.unwrap_or_default(),
            seed: keys.count("seed", 0..=SEED_LIMIT - 1),
            wait: keys.count("wait", 0..=LONGEST_WAIT).unwrap_or(120),
            notice: keys.count("notice", 0..=LONGEST_WAIT).unwrap_or(15),
            course,
            assist,
            sign_up,
            stages,
            maps: self.map_hashes.clone(),
        }
    }

    /// Reads each `[[stage]]` and its map. With them come each one's course keys, unless those are at fault.
    fn stages(&mut self, keys: &mut Keys<'_>) -> (Vec<StagePlan>, Vec<Option<RuleKeys>>) {
        let (mut is_first, mut latest_start) = (true, None);
        let stages = keys.tables("stage", |keys, later| {
            let (stage, own_keys) = plan_keys::stage(keys, later == 0);
            if let Some(name) = &stage.map {
                self.map(name);
            }
            if !std::mem::take(&mut is_first) && stage.kind == StageKind::Ladder {
                keys.fault("kind", "a ladder must be the first stage");
            }
            if let Some(starts) = stage.starts
                && let Some(earlier) =
                    latest_start.replace(starts).filter(|&it| starts.is_before(it))
            {
                keys.fault("starts", format!("`starts` is before an earlier stage's, {earlier}"));
            }
            (stage, own_keys)
        });
        stages.into_iter().unzip()
    }

    /// Reads `[course]`: its contest, and whether it allows steering help. It then lays the `own_keys` of
    /// each of the `stages` over that, and finds what doesn't go with the stage's mode.
    fn course(
        &mut self,
        file: &TomlFile,
        keys: &mut Keys<'_>,
        stages: &mut [StagePlan],
        own_keys: &[Option<RuleKeys>],
    ) -> (Spec, bool) {
        let maps = stages.iter().map(|stage| Some(self.found.maps.get(stage.map.as_ref()?)?.map()));
        let maps = Vec::from_iter(maps);
        // The maps decide the tournament's mode only if they are all arenas.
        let arenas = maps.iter().map(|map| map.filter(|map| map.arena.is_some()));
        let arenas = arenas.collect::<Option<Vec<_>>>().unwrap_or_default();
        let unsaid = || Some(RuleKeys::default().over(Rules::default(), &arenas).ok()?.spec);
        let mut assist = false;
        let spec = keys.table("course", |keys| {
            assist = keys.optional("assist").unwrap_or(false);
            plan_keys::course(keys, &arenas)
        });
        let Some(spec) = spec.unwrap_or_else(unsaid) else { return (Spec::default(), assist) };
        let stages = stages.iter_mut().zip(own_keys).zip(maps).enumerate();
        let faults = stages.flat_map(|(index, ((stage, own), map))| {
            let faults = own.as_ref().map(|own| plan_keys::lay_over(spec, stage, own, map));
            faults.into_iter().flatten().map(move |(key, problem)| {
                file.error_under(["stage", &index.to_string(), key], problem)
            })
        });
        self.faults.extend(faults.take(MOST_UNSUITED));
        (spec, assist)
    }

    /// Reads `[sign_up]`, and gives how many may.
    fn sign_up(&mut self, keys: &mut Keys<'_>) -> usize {
        self.found.sign_up_word = keys.optional("word");
        if self.found.sign_up_word.as_deref().is_some_and(|word| names::folded(word).is_empty()) {
            keys.fault("word", "`word` is blank: leave it out, and anyone may sign up");
        }
        keys.count("most", 1..=MOST_SHIPS as u64).unwrap_or(USUAL_SIGN_UPS) as usize
    }

    fn roster(&mut self, path: &Path, hints: &roster::Hints) {
        let roster::Roster { rows, columns, faults, warnings } = roster::read(path, hints);
        self.found.roster_columns = columns;
        self.found.warnings.extend(warnings);
        self.faults.extend(faults);
        for roster::Row { line, name, notes } in rows {
            self.enter(Contestant { notes, ..Contestant::person(&name) }, |problem| {
                FileError::in_line(path, line, problem)
            });
        }
    }

    fn enter(&mut self, entrant: Contestant, at: impl Fn(String) -> FileError) {
        let name = &entrant.name;
        self.faults.extend(fault_in_name(name).map(&at));
        let (here, [same, alike]) = ((name.clone(), at(String::new()).place()), &mut self.taken);
        let twin = same.entry(names::folded(name)).or_insert(here.clone());
        let double = alike.entry(names::looks(name)).or_insert(here.clone());
        if *twin != here {
            self.faults.push(at(format!(
                "the name \"{name}\" is a duplicate of \"{}\" in {}. If one person signed up \
                 twice, delete one of the two. If they are two people, add an initial or a \
                 nickname to one name",
                twin.0, twin.1
            )));
        } else if *double != here {
            let problem = format!("\"{name}\" looks much like \"{}\" in {}", double.0, double.1);
            self.found.warnings.push(at(problem));
        }
        self.found.entrants.push(entrant);
    }

    fn bot(&mut self, keys: &mut Keys<'_>) {
        let name = keys.required::<String>("name");
        let (pilot, command) = (keys.optional("pilot"), keys.optional::<String>("command"));
        if keys.has("pilot") == keys.has("command") {
            keys.fault("pilot", "a [[bot]] takes either a `pilot` or a `command`");
        }
        let command = command.and_then(|line| {
            let command = self.command(&line);
            command.map_err(|problem| keys.fault("command", problem)).ok()
        });
        let driver = pilot.map(Driver::BuiltIn).or(command.map(Driver::Command));
        if let Some(name) = name {
            self.enter(
                Contestant { driver, ..Contestant::person(&names::tidy(&name)) },
                |problem| keys.error("name", problem),
            );
        }
    }

    /// The command that `line` gives, if its program is there.
    fn command(&self, line: &str) -> Result<BotCommand, String> {
        let command: BotCommand = line.parse().map_err(|why| format!("`command`: {why}"))?;
        let as_run = command.clone().within(&self.found.bots.home).limited(self.found.bots.listed);
        as_run.locate().map_err(|error| error.to_string())?;
        Ok(command)
    }

    /// Reads the map called `name`, unless an earlier stage has named it too.
    fn map(&mut self, name: &str) {
        if self.map_hashes.contains_key(name) {
            return;
        }
        let path = beside(&self.path, name);
        let is_built_in = !path.exists() && path.extension().is_none();
        let path = if is_built_in { Path::new(name) } else { &path };
        let bytes = match map::load_with_bytes(path, MapUse::Racing, self.read_limits) {
            Ok((course, bytes)) => {
                self.found.maps.insert(name.to_owned(), Arc::new(course));
                bytes
            }
            Err(error) => {
                self.faults.push(error);
                Vec::new()
            }
        };
        self.map_hashes.insert(name.to_owned(), hex::encode(secret::derive::<16>(&bytes, b"map")));
    }
}
