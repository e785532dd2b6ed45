//! A club's memory, and its answers to `admin`.

mod tables;

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;

use latehome_formats::FileError;
use latehome_net::names;
use latehome_shared::contest::Venue;
use tokio::sync::watch;

use super::folder_lock::{self, FolderLock};
use super::sqlite::Sqlite;
use super::{Remote, admin_socket, data_folder};
use crate::answer::{Answer, Refusal, Reply};
use crate::club::admin::{Request, describe, describe_rules};
use crate::club::{CourseRecord, History};
use crate::hosting::{Ban, CupStanding, Order, ServerStatus};
use crate::rule_flags::{self, RuleChanges};

/// Something for a club to remember.
#[derive(Debug)]
pub(super) enum Entry {
    /// A race's best time, which may be a record.
    Time(CourseRecord),
    Cup(Vec<CupStanding>),
    /// All of them.
    Bans(Vec<Ban>),
}

/// The cups, course records and bans in a data folder.
#[derive(Debug)]
pub struct Club {
    file: Sqlite,
    replays: PathBuf,
    history: watch::Sender<History>,
    /// What the disk hasn't taken yet.
    unsaved: Vec<Entry>,
}

impl Club {
    /// Opens the one in `data`, or begins one. It also gives who is banned.
    pub(super) fn open(data: &Path) -> Result<(Self, Vec<Ban>), FileError> {
        let mut file = Sqlite::open(&data_folder::club_in(data), &tables::SCHEMA)?;
        let (history, bans) =
            file.transact(|sql| Ok((tables::history(sql)?, tables::bans(sql)?)))?;
        let (replays, history) = (data_folder::replays_in(data), watch::Sender::new(history));
        Ok((Self { file, replays, history, unsaved: Vec::new() }, bans))
    }

    /// Where the replays of its records are.
    pub(super) fn replays(&self) -> &Path {
        &self.replays
    }

    /// Its history, as that grows.
    pub(super) fn history(&self) -> watch::Receiver<History> {
        self.history.subscribe()
    }

    /// Stores `entries`. If that fails they are kept, and go in with the next.
    pub(super) fn note(
        &mut self,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Result<(), FileError> {
        self.unsaved.extend(entries);
        if !self.unsaved.is_empty() {
            self.history.send_replace(self.file.transact(|sql| {
                self.unsaved.iter().try_for_each(|entry| tables::store(sql, entry))?;
                tables::history(sql)
            })?);
            self.unsaved.clear();
        }
        Ok(())
    }
}

/// Has `admin --data` reach the `server` whose folder is `data`, until the lock is dropped.
pub(crate) fn take_orders(data: &Path, server: Remote) -> Result<FolderLock, FileError> {
    let lock = folder_lock::take(&data_folder::club_lock_in(data))?;
    admin_socket::listen(&data_folder::club_admin_in(data), move |request| {
        answer(&server, request)
    })?;
    Ok(lock)
}

fn answer(server: &Remote, request: Request) -> Reply {
    let (order, words) = match request {
        Request::Status => return Ok(describe(&wait_for(&server.status())?)),
        Request::Rules(changes) => return change_rules(server, &changes),
        Request::Announce(words) => {
            let words = names::clean_remark(&words);
            if words.is_empty() {
                return Err(Refusal::Bad("there is nothing in that to announce".to_owned()));
            }
            server.announce(words);
            (None, "Everyone who is here has been told".to_owned())
        }
        Request::Start => {
            (Some(Order::Start), "The next race starts now, with whoever is here".to_owned())
        }
        Request::Skip => (Some(Order::Skip), "That course is skipped".to_owned()),
        Request::Restart => (Some(Order::Restart), "The race starts again".to_owned()),
        Request::Kick { name } => {
            (Some(Order::Kick(name.clone())), format!("{name} is out until the server restarts"))
        }
        Request::Ban { name } => (Some(Order::Ban(name.clone())), format!("{name} is banned")),
        Request::Unban { name } => {
            (Some(Order::Readmit(Some(name.clone()))), format!("{name} may come back"))
        }
    };
    let status = wait_for(&order.map_or_else(|| server.status(), |order| server.order(order)))?;
    Ok(Answer { text: words, ..describe(&status) })
}

fn change_rules(server: &Remote, changes: &RuleChanges) -> Reply {
    // Every lobby has the same rules.
    let lobby = wait_for(&server.status())?.lobbies.swap_remove(0);
    let present = lobby.view.rules;
    let in_use = lobby.playlist.iter().flatten().filter(|_| present.spec.venue == Venue::File);
    let rules = changes.0.over(present, &Vec::from_iter(in_use.map(|course| course.map())));
    let rules = rules.map_err(|error| Refusal::Bad(rule_flags::explain(error)))?;
    if rules != present {
        wait_for(&server.order(Order::SetRules(rules)))?;
    }
    Ok(describe_rules(&rules))
}

fn wait_for(answer: &Receiver<Result<ServerStatus, String>>) -> Result<ServerStatus, Refusal> {
    answer
        .recv()
        .map_err(|_| Refusal::Failed("the server is closing".to_owned()))?
        .map_err(Refusal::Bad)
}
