//! A club's answers to `admin`. An order is answered once it is stored.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc::Receiver;

use latehome_formats::FileError;
use latehome_shared::contest::Venue;
use latehome_shared::names;
use latehome_terminal::Failure;
use serde_json::json;

use super::store::{Club, latest_cup};
use super::tables::{self, SCHEMA};
use crate::answer::{Answer, Refusal, Reply};
use crate::club::admin::{Request, describe, describe_rules};
use crate::hosting::{Change, Order, ServerStatus, Visitor};
use crate::rule_flags::{self, RuleChanges};
use crate::runtime::folder_lock::{self, FolderLock};
use crate::runtime::sqlite::Sqlite;
use crate::runtime::{Remote, admin_socket, data_folder};

/// Has `admin --data` reach the `server` whose folder is `data`, until the lock is dropped.
pub(crate) fn take_orders(data: &Path, server: Remote) -> Result<FolderLock, FileError> {
    let lock = folder_lock::take(&data_folder::club_lock_in(data))?;
    let folder = data.to_owned();
    admin_socket::listen(&data_folder::club_admin_in(data), move |request| {
        answer(&server, &folder, request)
    })?;
    Ok(lock)
}

fn answer(server: &Remote, data: &Path, request: Request) -> Reply {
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
        Request::Ban { name } => return ban(server, data, &name),
        Request::Forget { name } => return forget(server, data, &name),
        Request::Unban { name } => {
            (Some(Order::Readmit(Some(name.clone()))), format!("{name} may come back"))
        }
    };
    let status = wait_for(&order.map_or_else(|| server.status(), |order| server.order(order)))?;
    Ok(Answer { text: words, ..describe(&status) })
}

/// The server knows who has been since it started, and the history knows who raced before that.
fn ban(server: &Remote, data: &Path, name: &str) -> Reply {
    let status = match wait_for(&server.order(Order::Ban(name.to_owned()))) {
        Err(Refusal::Bad(_)) => {
            let absent = called(name, people_in(data)?)?.swap_remove(0);
            wait_for(&server.order(Order::BanAbsent(absent)))
        }
        outcome => outcome,
    };
    Ok(Answer { text: format!("{name} is banned"), ..describe(&status?) })
}

fn forget(server: &Remote, data: &Path, name: &str) -> Reply {
    let lobbies = wait_for(&server.status())?.lobbies;
    let pilots = Vec::from_iter(lobbies.into_iter().flat_map(|lobby| lobby.view.pilots));
    let listed = pilots.iter().map(|pilot| Visitor::named(&pilot.name));
    let names = names_of(called(name, people_in(data)?.into_iter().chain(listed))?);
    wait_for(&server.order(Order::Forget(names.clone())))?;
    let mut answer = forgotten(&names);
    if pilots.iter().any(|pilot| pilot.here && names.contains(&pilot.name)) {
        answer.text += ". They are still here, and their next race will put the name back: `ban` keeps them out";
    }
    Ok(answer)
}

/// As `forget`, in a club whose server isn't running.
pub(crate) fn forget_while_stopped(data: &Path, name: &str) -> Result<Answer, Failure> {
    let _lock = folder_lock::take(&data_folder::club_lock_in(data))?;
    let names = names_of(called(name, people_in(data)?)?);
    let changes = Vec::from_iter(names.iter().cloned().map(Change::Forget));
    Club::open(data)?.store(&changes).map_err(|error| Failure::Failed(error.to_string()))?;
    Ok(forgotten(&names))
}

fn forgotten(names: &[String]) -> Answer {
    let text = format!("The club's page and records no longer name {}", names.join(" or "));
    Answer { text, json: json!({ "forgotten": names }) }
}

/// Everyone whom the history or the cup in `data` names.
fn people_in(data: &Path) -> Result<Vec<Visitor>, Refusal> {
    let read = || -> Result<_, FileError> {
        let mut database = Sqlite::inspect(&data_folder::club_in(data), &SCHEMA)?;
        let mut people = database.transact(tables::people)?;
        people.extend(latest_cup(data).ok().flatten().iter().flat_map(|cup| cup.people()));
        Ok(people)
    };
    read().map_err(|error| Refusal::Failed(error.to_string()))
}

/// Those of `people` who are called `name`, in any case. Only if there are none do names that merely
/// look like it count, since a rude one may be hard to type.
fn called(name: &str, people: impl IntoIterator<Item = Visitor>) -> Result<Vec<Visitor>, Refusal> {
    let mut alike = Vec::from_iter(people.into_iter().filter(|person| person.is_called(name)));
    let is_same = |person: &Visitor| names::folded(&person.name) == names::folded(name);
    if alike.iter().any(is_same) {
        alike.retain(is_same);
    }
    if alike.is_empty() {
        let name = names::clean(name);
        return Err(Refusal::Bad(format!(
            "nobody called {name} is here, or in the club's history"
        )));
    }
    Ok(alike)
}

fn names_of(people: Vec<Visitor>) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(people.into_iter().map(|person| person.name)))
}

fn change_rules(server: &Remote, changes: &RuleChanges) -> Reply {
    // Every lobby has the same rules.
    let lobby = wait_for(&server.status())?.lobbies.swap_remove(0);
    let present = lobby.view.rules;
    let in_use = lobby.playlist.iter().flatten().filter(|_| present.spec.venue == Venue::File);
    let rules = changes.0.over(present, &Vec::from_iter(in_use.map(|course| course.map())));
    let rules = rules.map_err(|error| Refusal::Bad(rule_flags::explain(error)))?;
    // Rules that are in force already may not be stored yet, so only a bare question is no order.
    if !changes.0.is_empty() {
        wait_for(&server.order(Order::SetRules(rules)))?;
    }
    Ok(describe_rules(&rules))
}

fn wait_for(answer: &Receiver<Result<ServerStatus, Refusal>>) -> Result<ServerStatus, Refusal> {
    answer.recv().map_err(|_| Refusal::Failed("the server is closing".to_owned()))?
}
