//! All that an open server keeps in its data folder: its replays, and then its database.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use latehome_formats::{
    FileError, ReplayFolder, StoredRules, TomlFile, disk, read_replay, replay_name,
};
use latehome_net::join_code::JoinCode;
use latehome_net::secret;
use latehome_net::wire::RaceId;
use latehome_shared::contest::Rules;
use latehome_shared::limits::ReadLimits;
use latehome_shared::replay::Replay;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tracing::{info, warn};

use super::tables::{self, SCHEMA, TomlTable};
use crate::club::{History, RaceTimes};
use crate::hosting::{Change, SavedCup, Settings};
use crate::runtime::data_folder::{self, CLUB, CUP_FILE, REPLAYS};
use crate::runtime::sqlite::Sqlite;

/// The cups, course records, bans and replays in a data folder.
#[derive(Debug)]
pub struct Club {
    data: PathBuf,
    database: Sqlite,
    folder: ReplayFolder,
    /// By race, the replays that may be written again: a time attack's, and any whose transaction has failed.
    open_replays: HashMap<u32, OpenReplay>,
    /// The rules that the server was started with.
    asked: Rules,
    history: watch::Sender<History>,
}

#[derive(Debug)]
struct OpenReplay {
    number: u32,
    times: RaceTimes,
    /// Whether the database has counted it as a race on its course.
    is_counted: bool,
}

const RULES_FORMAT: u32 = 1;

/// The rules that `admin` ordered. They hold for as long as the server is started with the same `asked`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct OrderedRules {
    format: u32,
    #[serde(with = "StoredRules")]
    asked: Rules,
    #[serde(with = "StoredRules")]
    ordered: Rules,
}

impl Club {
    /// Opens the club in `data`, or begins one. An older one is brought up to date.
    pub fn open(data: &Path) -> Result<Self, FileError> {
        let mut club = Self {
            data: data.to_owned(),
            folder: ReplayFolder::open(&data.join(REPLAYS))?,
            database: Sqlite::open(&data.join(CLUB), &SCHEMA)?,
            open_replays: HashMap::new(),
            asked: Rules::default(),
            history: watch::Sender::default(),
        };
        club.import_cup_file()?;
        club.read_ships_of_records()?;
        club.history.send_replace(club.database.transact(tables::history)?);
        Ok(club)
    }

    /// Moves a `cup.toml` into the database. A damaged one stays, for [`unfinished_cup`] to report.
    fn import_cup_file(&mut self) -> Result<(), FileError> {
        let Some(Ok(cup)) = read_cup_file(&self.data) else { return Ok(()) };
        self.database.transact(|sql| {
            cup.people().try_for_each(|person| tables::add_racer(sql, &person))?;
            TomlTable::CUP.write(sql, &cup)
        })?;
        self.set_cup_file_aside()
    }

    fn set_cup_file_aside(&self) -> Result<(), FileError> {
        let file = self.data.join(CUP_FILE);
        let aside = data_folder::copy_of_version(&file, SavedCup::FORMAT);
        fs::rename(&file, aside)
            .map_err(|error| FileError::new(&file, format!("it can't be moved aside: {error}")))
    }

    /// A record from schema 1 doesn't say which ship was flown, but its replay does.
    fn read_ships_of_records(&mut self) -> Result<(), FileError> {
        let replays = self.replays();
        self.database.transact(|sql| {
            for (number, holder) in tables::records_without_ships(sql)? {
                let race = read_replay(&replays.join(replay_name(number)), ReadLimits::Usual).ok();
                let times =
                    race.map_or_else(Vec::new, |race| RaceTimes::of(&race, &BTreeSet::new()).times);
                tables::set_ship(sql, number, times.iter().find(|time| time.holder == holder))?;
            }
            Ok(())
        })
    }

    /// Gives `settings` what the club remembers: its bans, the code of its page, and what `admin` made
    /// of its rules.
    pub fn restore(&mut self, settings: &mut Settings) -> Result<(), FileError> {
        let (bans, secret) =
            self.database.transact(|sql| Ok((tables::bans(sql)?, tables::secret(sql)?)))?;
        let password = settings.password.as_deref().unwrap_or_default();
        let [first, second, letters @ ..] = secret::derive::<10>(&secret, password.as_bytes());
        let number = 1000 + u32::from(u16::from_le_bytes([first, second])) % 9000;
        (settings.bans, settings.page_code) = (bans, Some(JoinCode::new(number, letters)));

        self.asked = settings.rules;
        match self
            .database
            .transact(|sql| TomlTable::RULES.read::<OrderedRules>(sql, RULES_FORMAT))?
        {
            Some(rules) if rules.asked != self.asked => {
                warn!("the options have changed, so they replace what `admin rules` had set");
                self.database.transact(|sql| TomlTable::RULES.clear(sql))?;
            }
            Some(OrderedRules { ordered, .. }) if ordered != self.asked => {
                info!("Going on with the rules that `admin rules` set");
                let without_cup = Rules { cup: 0, knockout: false, ..ordered };
                settings.rules = if settings.lobbies == 1 { ordered } else { without_cup };
            }
            _ => {}
        }
        Ok(())
    }

    /// Drops any unfinished cup, even one that can't be read.
    pub(crate) fn drop_cup(&mut self) -> Result<(), FileError> {
        if self.data.join(CUP_FILE).exists() {
            self.set_cup_file_aside()?;
        }
        self.database.transact(|sql| TomlTable::CUP.clear(sql))
    }

    /// The folder of its replays.
    pub(crate) fn replays(&self) -> PathBuf {
        self.data.join(REPLAYS)
    }

    /// Its history, as that grows.
    pub(crate) fn history(&self) -> watch::Receiver<History> {
        self.history.subscribe()
    }

    /// Carries out an [`crate::hosting::Output::Store`], and gives the path of each race's replay, in order. After a
    /// failure it can be called again with the same changes, and any later ones.
    pub fn store(&mut self, changes: &[Change]) -> Result<Vec<PathBuf>, FileError> {
        self.save_replays(changes)?;
        self.commit(changes)
    }

    /// The first half of [`Club::store`], which leaves the replays synced.
    pub fn save_replays(&mut self, changes: &[Change]) -> Result<(), FileError> {
        current(changes).try_for_each(|change| match change {
            Change::Race(id, race) => self.save_replay(*id, &race.replay, &race.assisted),
            Change::BestRuns(id, runs) => self.save_replay(*id, &runs.replay(), &runs.assisted),
            _ => Ok(()),
        })
    }

    /// A race has one file, however often it is saved.
    fn save_replay(
        &mut self,
        id: RaceId,
        replay: &Replay,
        assisted: &BTreeSet<String>,
    ) -> Result<(), FileError> {
        let (times, replays) = (RaceTimes::of(replay, assisted), self.replays());
        if let Some(open) = self.open_replays.get_mut(&id.0) {
            let (path, bytes) = (replays.join(replay_name(open.number)), replay.to_bytes());
            // A nearly full disk may have no room for a second copy.
            if !fs::read(&path).is_ok_and(|saved| saved == bytes) {
                disk::replace(&path, &bytes)?;
            }
            open.times = times;
        } else {
            let path = self.folder.save(replay)?;
            let too_large = |_| FileError::new(&path, "its number is too large");
            let number = self.folder.last.try_into().map_err(too_large)?;
            self.open_replays.insert(id.0, OpenReplay { number, times, is_counted: false });
        }
        Ok(())
    }

    fn commit(&mut self, changes: &[Change]) -> Result<Vec<PathBuf>, FileError> {
        let Self { database, open_replays, folder, asked, .. } = self;
        let last_replay = folder.last.try_into().unwrap_or(u32::MAX);
        let history = database.transact(|sql| {
            current(changes).try_for_each(|change| match change {
                Change::Race(id, _) | Change::BestRuns(id, _) => {
                    let OpenReplay { number, times, is_counted } = &open_replays[&id.0];
                    tables::add_times(sql, times, *number, !is_counted)
                }
                Change::Racers(people) => {
                    people.iter().try_for_each(|person| tables::add_racer(sql, person))
                }
                Change::CupEnd(standings) => tables::add_cup(sql, standings),
                Change::Cup(cup) => TomlTable::CUP.write(sql, cup),
                Change::Bans(bans) => tables::set_bans(sql, bans),
                &Change::Rules(ordered) => {
                    let (format, asked) = (RULES_FORMAT, *asked);
                    TomlTable::RULES.write(sql, &OrderedRules { format, asked, ordered })
                }
                Change::Forget(name) => forget(sql, name, last_replay),
            })?;
            changes.iter().any(bears_on_history).then(|| tables::history(sql)).transpose()
        })?;
        if let Some(history) = history {
            self.history.send_replace(history);
        }
        self.open_replays.values_mut().for_each(|open| open.is_counted = true);
        let replays = self.replays();
        let ended = changes.iter().filter_map(|change| {
            let Change::Race(id, _) = change else { return None };
            Some(replays.join(replay_name(self.open_replays.remove(&id.0)?.number)))
        });
        Ok(ended.collect())
    }
}

fn bears_on_history(change: &Change) -> bool {
    !matches!(change, Change::Racers(_) | Change::Cup(_) | Change::Bans(_) | Change::Rules(_))
}

/// `changes` without the best runs that later ones replace.
fn current(changes: &[Change]) -> impl Iterator<Item = &Change> {
    let race_of = |change: &Change| match change {
        Change::Race(id, _) | Change::BestRuns(id, _) => Some(*id),
        _ => None,
    };
    changes.iter().enumerate().filter_map(move |(index, change)| {
        let mut later = changes[index + 1..].iter().filter_map(race_of);
        race_of(change).is_none_or(|race| later.all(|other| other != race)).then_some(change)
    })
}

/// The stored cup may be one that no server is running, so the name is taken out of it here.
fn forget(sql: &Connection, name: &str, last_replay: u32) -> rusqlite::Result<()> {
    if let Some(mut cup) = stored_cup(sql)? {
        cup.forget(name);
        TomlTable::CUP.write(sql, &cup)?;
    }
    tables::forget(sql, name, last_replay)
}

fn stored_cup(sql: &Connection) -> rusqlite::Result<Option<SavedCup>> {
    TomlTable::CUP.read(sql, SavedCup::FORMAT)
}

fn read_cup_file(data: &Path) -> Option<Result<SavedCup, FileError>> {
    let path = data.join(CUP_FILE);
    path.exists().then(|| TomlFile::read(&path)?.parse(SavedCup::FORMAT))
}

/// The latest cup in the folder `data`, whether it is finished or not. The folder isn't changed.
pub fn latest_cup(data: &Path) -> Result<Option<SavedCup>, FileError> {
    let database = data.join(CLUB);
    match read_cup_file(data) {
        Some(cup) => cup.map(Some).map_err(|error| error.advising("mend it, or start a new cup")),
        None if !database.exists() => Ok(None),
        None => Sqlite::inspect(&database, &SCHEMA)?.transact(stored_cup),
    }
}

/// The cup that was under way when a server last ran in `data`, if one was.
pub fn unfinished_cup(data: &Path) -> Result<Option<SavedCup>, FileError> {
    Ok(latest_cup(data)?.filter(SavedCup::is_unfinished))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use latehome_formats::map::BuiltIn;
    use latehome_shared::contest::local::simulate;
    use latehome_shared::pilot::PilotKind;

    use super::*;
    use crate::hosting::CupStanding;
    use latehome_shared::contest::FlownRace;

    #[test]
    fn a_transaction_that_fails_halfway_stores_nothing_and_its_retry_saves_no_second_replay() {
        let data = tempfile::tempdir().unwrap();
        let mut club = Club::open(data.path()).unwrap();
        let replay = simulate(&BuiltIn::TUTORIAL.course(), &[("Al".into(), PilotKind::Ace)]);
        let changes = [
            Change::Race(RaceId(1), Arc::new(FlownRace::new(replay, [].into()))),
            Change::CupEnd(vec![CupStanding {
                place: 1,
                name: "Al".into(),
                points: 1,
                filler: false,
            }]),
        ];
        let stored = |club: &mut Club, first: &str| {
            club.database.transact(|sql| sql.execute_batch(first)).unwrap();
            let is_stored = club.store(&changes).is_ok();
            let history = club.database.transact(tables::history).unwrap();
            assert_eq!(history, *club.history().borrow());
            let replays = fs::read_dir(club.replays()).unwrap().count();
            (is_stored, history.records.len(), history.cups.len(), replays)
        };
        let fail =
            "CREATE TRIGGER fail BEFORE INSERT ON standings BEGIN SELECT raise(FAIL, ''); END";
        assert_eq!(stored(&mut club, fail), (false, 0, 0, 1));
        assert_eq!(stored(&mut club, "DROP TRIGGER fail"), (true, 1, 1, 1));
    }

    #[test]
    fn a_name_is_not_forgotten_in_part_when_the_stored_cup_cannot_be_read() {
        let data = tempfile::tempdir().unwrap();
        let mut club = Club::open(data.path()).unwrap();
        let fill =
            "INSERT INTO cup VALUES (1, 'format = 99'); INSERT INTO racers VALUES ('Al', '')";
        club.database.transact(|sql| sql.execute_batch(fill)).unwrap();
        let refusal =
            crate::runtime::club::orders::forget_while_stopped(data.path(), "Al").unwrap_err();
        assert!(
            refusal.to_string().contains("club.db: its table cup, line 1: `format` is 99"),
            "{refusal}"
        );
        assert!(club.store(&[Change::Forget("Al".into())]).is_err());
        assert_eq!(club.database.transact(tables::people).unwrap().len(), 1);
    }

    #[test]
    fn a_ban_leaves_the_pages_history_alone_and_a_cup_does_not() {
        let data = tempfile::tempdir().unwrap();
        let mut club = Club::open(data.path()).unwrap();
        let page = club.history();
        club.store(&[Change::Bans(Vec::new())]).unwrap();
        assert!(!page.has_changed().unwrap());
        club.store(&[Change::CupEnd(Vec::new())]).unwrap();
        assert!(page.has_changed().unwrap());
    }
}
