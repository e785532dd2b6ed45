//! A club's answers to `admin`. An order is answered once it is stored.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use latehome_formats::FileError;
use latehome_shared::contest::Venue;
use latehome_shared::names;
use latehome_terminal::Failure;
use serde_json::json;

use super::store::{Club, latest_cup};
use super::tables::{self, SCHEMA};
use crate::admin::{Desk, Recipient};
use crate::answer::{Answer, Reply};
use crate::club::admin::{ClubRequest, describe, describe_rules};
use crate::hosting::{Change, Order, Visitor};
use crate::rule_flags::{self, RuleChanges};
use crate::runtime::data_folder::{CLUB, CLUB_ADMIN, CLUB_LOCK};
use crate::runtime::sqlite::Sqlite;
use crate::runtime::tick_loop::LoopInput;
use crate::runtime::{Remote, admin_socket, folder_lock};

/// What carries out the orders for the `server` whose folder is `data`.
pub(in crate::runtime) fn recipient(data: &Path, server: Remote) -> Recipient {
    let folder = data.to_owned();
    Recipient::Club(Box::new(move |request| answer(&server, &folder, request)))
}

/// Has `admin --data` reach the `desk` of the club in `data`, until the lock is dropped.
pub(crate) fn take_orders(data: &Path, desk: Arc<Desk>) -> Result<File, FileError> {
    let lock = folder_lock::take(&data.join(CLUB_LOCK))?;
    admin_socket::listen(&data.join(CLUB_ADMIN), desk)?;
    Ok(lock)
}

fn answer(server: &Remote, data: &Path, request: ClubRequest) -> Reply {
    let obey = |order, text: &str| {
        Ok(Answer { text: text.to_owned(), ..describe(&server.consult(Some(order))?) })
    };
    match request {
        ClubRequest::Status => Ok(describe(&server.consult(None)?)),
        ClubRequest::Rules(changes) => change_rules(server, &changes),
        ClubRequest::Announce(words) => announce(server, names::clean_remark(&words)),
        ClubRequest::Start => obey(Order::Start, "The next race starts now, with whoever is here"),
        ClubRequest::Skip => obey(Order::Skip, "That course is skipped"),
        ClubRequest::Restart => obey(Order::Restart, "The race starts again"),
        ClubRequest::Kick { name } => {
            obey(Order::Kick(name.clone()), &format!("{name} is out until the server restarts"))
        }
        ClubRequest::Ban { name } => {
            let text = format!("{name} is banned");
            match obey(Order::Ban(name.clone()), &text) {
                // The server knows who has been since it started, and the history knows who raced before.
                Err(Failure::BadInput(_)) => {
                    obey(Order::BanAbsent(called(&name, people_in(data)?)?.swap_remove(0)), &text)
                }
                reply => reply,
            }
        }
        ClubRequest::Unban { name } => {
            obey(Order::Readmit(Some(name.clone())), &format!("{name} may come back"))
        }
        ClubRequest::Forget { name } => forget(server, data, &name),
    }
}

fn announce(server: &Remote, words: String) -> Reply {
    if words.is_empty() {
        return Err(Failure::bad_input("there is nothing in that to announce"));
    }
    server.send(LoopInput::TellEveryone(words));
    let text = "Everyone who is here has been told".to_owned();
    Ok(Answer { text, ..describe(&server.consult(None)?) })
}

fn forget(server: &Remote, data: &Path, name: &str) -> Reply {
    let lobbies = server.consult(None)?.lobbies;
    let pilots = Vec::from_iter(lobbies.into_iter().flat_map(|lobby| lobby.view.pilots));
    let listed = pilots.iter().map(|pilot| Visitor::named(&pilot.name));
    let names = to_forget(data, name, listed.collect())?;
    server.consult(Some(Order::Forget(names.clone())))?;
    let mut answer = forgotten(&names);
    if pilots.iter().any(|pilot| pilot.here && names.contains(&pilot.name)) {
        answer.text += ". They are still here, and their next race will put the name back: `ban` keeps them out";
    }
    Ok(answer)
}

/// As `forget`, in a club whose server isn't running.
pub(crate) fn forget_while_stopped(data: &Path, name: &str) -> Reply {
    let _lock = folder_lock::take(&data.join(CLUB_LOCK))?;
    let names = to_forget(data, name, Vec::new())?;
    let changes = Vec::from_iter(names.iter().cloned().map(Change::Forget));
    Club::open(data)?.store(&changes).map_err(Failure::failed)?;
    Ok(forgotten(&names))
}

fn forgotten(names: &[String]) -> Answer {
    let text = format!("The club's page and records no longer name {}", names.join(" or "));
    Answer { text, json: json!({ "forgotten": names }) }
}

/// Everyone whom the history or the cup in `data` names.
fn people_in(data: &Path) -> Result<Vec<Visitor>, Failure> {
    let database = Sqlite::inspect(&data.join(CLUB), &SCHEMA);
    let mut people =
        database.and_then(|mut it| it.transact(tables::people)).map_err(Failure::failed)?;
    people.extend(latest_cup(data).ok().flatten().iter().flat_map(|cup| cup.people()));
    Ok(people)
}

/// Those of `people` who are called `name`, in any case. Only if there are none do names that merely
/// look like it count, since a rude one may be hard to type.
fn called(name: &str, mut people: Vec<Visitor>) -> Result<Vec<Visitor>, Failure> {
    people.retain(|person| person.is_called(name));
    let is_same = |person: &Visitor| names::folded(&person.name) == names::folded(name);
    if people.iter().any(is_same) {
        people.retain(is_same);
    }
    if people.is_empty() {
        let why = format!("nobody called {} is here, or in the club's history", names::clean(name));
        return Err(Failure::BadInput(why));
    }
    Ok(people)
}

/// The names that `name` stands for, in the history and among those `listed` in a lobby. A cup that
/// can't be read may hold the name too, so the order is refused before anything is changed.
fn to_forget(data: &Path, name: &str, listed: Vec<Visitor>) -> Result<Vec<String>, Failure> {
    latest_cup(data).map_err(Failure::failed)?;
    let people = called(name, [people_in(data)?, listed].concat())?;
    Ok(Vec::from_iter(BTreeSet::from_iter(people.into_iter().map(|person| person.name))))
}

fn change_rules(server: &Remote, changes: &RuleChanges) -> Reply {
    // Every lobby has the same rules.
    let lobby = server.consult(None)?.lobbies.swap_remove(0);
    let present = lobby.view.rules;
    let in_use = lobby.playlist.iter().flatten().filter(|_| present.spec.venue == Venue::File);
    let rules = changes.0.over(present, &Vec::from_iter(in_use.map(|course| course.map())));
    let rules = rules.map_err(|error| Failure::BadInput(rule_flags::explain(error)))?;
    // Rules that are in force already may not be stored yet, so only a bare question is no order.
    if !changes.0.is_empty() {
        server.consult(Some(Order::SetRules(rules)))?;
    }
    Ok(describe_rules(&rules))
}
