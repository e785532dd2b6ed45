//! Being a worker.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use latehome_shared::codec;
use latehome_shared::contest::FlownRace;
use latehome_shared::limits::ReadLimits;
use latehome_shared::replay::Replay;

use super::message::{self, DriverOrder, FromWorker, HEARTBEAT, ToWorker, VERSION};
use crate::files::FolderCopy;
use crate::program::POLL;
use crate::{BotCommand, Driver, PATIENCE, are_stopped, race, stop_all};

/// A cluster that takes a node back signals its processes one by one, perhaps the bots first. So a
/// race with a fault is held back for this long, in case the worker's own signal is on its way.
const SIGNAL_DELAY: Duration = Duration::from_millis(300);

/// Flies the races that are ordered on standard input, one at a time, until that closes or
/// [`stop_all`] is called.
pub fn work(read_limits: ReadLimits) -> Result<(), String> {
    let host = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
    report(&FromWorker::Ready { version: VERSION.to_owned(), host: host.trim().to_owned() });
    let (sender, orders) = mpsc::sync_channel(0);
    let no_thread = |error| format!("can't start a thread: {error}");
    thread::Builder::new().spawn(move || pass_orders(&sender)).map_err(no_thread)?;
    thread::Builder::new().spawn(beat).map_err(no_thread)?;

    let mut folders = Folders::default();
    while !are_stopped() {
        let done = match orders.recv_timeout(POLL) {
            Ok(order) => obey(order?, &mut folders, read_limits),
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        if let Err(why) = done {
            report(&FromWorker::Failed(why));
            break;
        }
    }
    Ok(())
}

/// Reads orders until the input ends. That means that the tournament has gone, and stops any race.
fn pass_orders(orders: &SyncSender<Result<ToWorker, String>>) {
    while let Some(order) = message::read(&mut io::stdin().lock()).transpose() {
        orders.send(order).ok();
    }
    stop_all();
}

fn beat() {
    loop {
        thread::sleep(HEARTBEAT);
        report(&FromWorker::Heartbeat);
    }
}

/// Sends `report`, unless the bots have been stopped, which would make any result false.
fn report(report: &FromWorker) {
    if !are_stopped() && message::write(&mut io::stdout().lock(), report).is_err() {
        stop_all();
    }
}

fn obey(order: ToWorker, folders: &mut Folders, read_limits: ReadLimits) -> Result<(), String> {
    match order {
        ToWorker::File { ship, file } => folder_of(ship, folders)?.add(&file).map_err(unwritten),
        ToWorker::Race { start, drivers } => {
            let start =
                Replay::read(Arc::new(start), read_limits).map_err(|error| error.to_string())?;
            let flown = fly(start, drivers, std::mem::take(folders))?;
            if !flown.faults.is_empty() {
                thread::sleep(SIGNAL_DELAY);
            }
            let FlownRace { replay, faults, notes, thinking, .. } = flown;
            for (ship, notes) in notes {
                report(&FromWorker::Notes { ship: ship.0, bytes: codec::encode(&notes) });
            }
            let thinking = thinking.into_iter().map(|(name, time)| (name, time.0)).collect();
            report(&FromWorker::Flown { replay: replay.to_bytes(), faults, thinking });
            Ok(())
        }
    }
}

fn fly(
    start: Replay,
    drivers: Vec<DriverOrder>,
    mut folders: Folders,
) -> Result<FlownRace, String> {
    let playback = start.play().map_err(|error| error.to_string())?;
    if drivers.len() != start.entrants.len() {
        return Err("the order doesn't have a driver for each ship".to_owned());
    }
    let mut field = Vec::new();
    for ((ship, entrant), driver) in (0..).zip(start.entrants).zip(drivers) {
        let driver = match driver {
            DriverOrder::BuiltIn(kind) => Driver::BuiltIn(kind),
            DriverOrder::Command { line, limits, is_found } => {
                let command =
                    line.parse::<BotCommand>()?.at_home(folder_of(ship, &mut folders)?.path());
                let command = command.limited(limits);
                if is_found {
                    let remedy = format!("Install it there, or withdraw {}", entrant.name);
                    command.locate().map_err(|error| format!("{error}. {remedy}"))?;
                }
                Driver::Command(command)
            }
        };
        field.push((entrant.name, driver));
    }
    let flight = race(playback.race().fleet(), &field, PATIENCE, false);
    flight.map(|(flown, _)| flown).map_err(|shortage| shortage.to_string())
}

/// The files that have come for the next race, by ship.
type Folders = HashMap<u16, FolderCopy>;

fn folder_of(ship: u16, folders: &mut Folders) -> Result<&FolderCopy, String> {
    Ok(match folders.entry(ship) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(FolderCopy::empty().map_err(unwritten)?),
    })
}

fn unwritten(error: io::Error) -> String {
    format!("a bot's files can't be written: {error}")
}
