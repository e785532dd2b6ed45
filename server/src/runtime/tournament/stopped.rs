//! A tournament that no server is running. It can still be ruled on, and browsed.

use std::net::SocketAddr;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use latehome_formats::FileError;
use latehome_net::Timestamp;
use latehome_terminal::{Failure, on_interrupt, print};
use tracing::warn;

use super::storage::TakenFolder;
use crate::answer::Answer;
use crate::runtime::{StartError, address_to_share, database, folder_lock};
use crate::tournament::admin::TournamentRequest;
use crate::tournament::director::{Director, DirectorOutput};
use crate::tournament::folder::Folder;
use crate::tournament::record::Record;
use crate::web::scoreboard::{Links, Scoreboard};
use crate::web::{self, Listener};

/// How often a tournament that is being browsed is checked for new rulings.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The tournament in `folder`, which isn't changed.
pub(crate) fn record_in(folder: &Folder) -> Result<Record, FileError> {
    database::read(&folder.database())?.ok_or_else(|| never_run(folder))
}

fn never_run(folder: &Folder) -> FileError {
    FileError::new(folder.path(), "no tournament has been run in this folder")
}

/// Answers `request` as its server would. Only a ruling that is allowed changes the folder.
pub(crate) fn ask(folder: &Folder, request: TournamentRequest) -> Result<Answer, Failure> {
    let (mut taken, record) = match request {
        TournamentRequest::Rule { .. } => {
            let (taken, record) = TakenFolder::take(folder)?;
            (Some(taken), record.ok_or_else(|| never_run(folder))?)
        }
        _ => (None, record_in(folder)?),
    };
    let now = Timestamp::now();
    let mut director = Director::stopped(record, folder.clone(), now);
    director.handle_request(now, request);
    loop {
        match director.poll_output().expect("every request is answered") {
            DirectorOutput::Store(transaction) => {
                let storage = taken.take().expect("only a ruling is stored").open();
                let stored = storage.and_then(|mut storage| storage.store(&transaction));
                director.handle_stored(now, stored.map_err(|error| error.to_string()));
            }
            DirectorOutput::Reply(reply) => return Ok(reply?),
            _ => {}
        }
    }
}

/// Serves the scoreboard on `address`, until it is interrupted.
pub(crate) fn show(folder: &Folder, address: SocketAddr) -> Result<(), Failure> {
    if folder_lock::is_held(&folder.lock_file()) {
        let running = FileError::new(folder.path(), "a server is running in this folder");
        return Err(Failure::Failed(running.advising("open its scoreboard instead").to_string()));
    }
    let last_written = || folder.database().metadata().and_then(|file| file.modified()).ok();
    let load = || -> Result<_, FileError> {
        let director = Director::stopped(record_in(folder)?, folder.clone(), Timestamp::now());
        Ok((director.public_summary(), director.status(Timestamp::now())))
    };
    let (mut written, (summary, status)) = (last_written(), load()?);
    let listener =
        Listener::bind(address).map_err(|error| StartError::Scoreboard(address, error))?;
    let (url, game) = (web::front_url(address_to_share(listener.address())), web::replay_routes());
    let links = Links { url: url.clone(), has_game: game.is_some() };
    let mut scoreboard = Scoreboard::new(summary, status, folder.clone(), links);
    scoreboard.serve(listener, game).map_err(StartError::System)?;

    let (running, interrupted) = mpsc::channel::<()>();
    on_interrupt(move || drop(running))?;
    print(url)?;
    while interrupted.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
        scoreboard.heartbeat();
        if std::mem::replace(&mut written, last_written()) != written {
            match load() {
                Ok((summary, status)) => scoreboard.show(Some(summary), status),
                Err(error) => warn!("the scoreboard isn't up to date. {error}"),
            }
        }
    }
    Ok(())
}
