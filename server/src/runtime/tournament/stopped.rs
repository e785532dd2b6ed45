//! A tournament that no server is running. It can still be ruled on, and browsed.

use std::net::SocketAddr;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use latehome_formats::FileError;
use latehome_net::Timestamp;
use latehome_terminal::{Failure, on_interrupt, print};
use tracing::warn;

use super::publisher;
use super::storage::TournamentStore;
use crate::answer::Reply;
use crate::metrics::Metrics;
use crate::runtime::service::cannot_start;
use crate::runtime::{Reach, database, folder_lock};
use crate::tournament::{
    Action, Director, DirectorOutput, Folder, Record, Terms, TournamentRequest,
};
use crate::web::scoreboard::{Links, Scoreboard};
use crate::web::{self, Proxy, Reception};

/// How often a tournament that is being browsed is checked for new rulings.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The tournament in `folder`, which isn't changed.
pub(crate) fn record_in(folder: &Folder) -> Result<Record, FileError> {
    database::read(&folder.database())?.ok_or_else(|| never_run(folder))
}

fn never_run(folder: &Folder) -> FileError {
    FileError::new(&folder.path, "no tournament has been run in this folder")
}

/// Answers `request` as its server would. Only a ruling that is allowed changes the folder.
pub(crate) fn ask(folder: &Folder, request: TournamentRequest, terms: &Terms) -> Reply {
    let (mut store, record) = match request {
        TournamentRequest::Rule(_) => {
            let (store, record) = TournamentStore::take(folder)?;
            (Some(store), record.ok_or_else(|| never_run(folder))?)
        }
        _ => (None, record_in(folder)?),
    };
    if let TournamentRequest::Rule(Action::Reissue { name }) = &request
        && let Some(own) =
            record.entrant_named(name).and_then(|it| record.entrants[it].submission.as_ref())
        && own.is_handed_in()
    {
        return Err(Failure::failed(
            "an author's link is replaced only while the league is running",
        ));
    }
    let now = Timestamp::now();
    let mut director = Director::stopped(record, folder.clone(), now);
    director.handle_request(now, request, terms);
    loop {
        match director.poll_output().expect("every request is answered") {
            DirectorOutput::Store(transaction) => {
                let stored = store.as_mut().expect("only a ruling is stored").store(&transaction);
                director.handle_stored(now, stored.map_err(|error| error.to_string()));
            }
            DirectorOutput::Reply(reply) => return reply,
            _ => {}
        }
    }
}

/// Serves the scoreboard on `address`, until it is interrupted.
pub(crate) fn show(folder: &Folder, address: SocketAddr, proxy: Proxy) -> Result<(), Failure> {
    if folder_lock::is_held(&folder.lock_file()) {
        let running = FileError::new(&folder.path, "a server is running in this folder");
        return Err(Failure::failed(running.advising("open its scoreboard instead")));
    }
    let last_written = || folder.database().metadata().and_then(|file| file.modified()).ok();
    let load =
        || record_in(folder).map(|it| Director::stopped(it, folder.clone(), Timestamp::now()));
    let (mut written, director) = (last_written(), load()?);
    let listener =
        publisher::bind_scoreboard(address, &Reception::new(&proxy, &Metrics::default()))?;
    let url = Reach { proxy, ..Reach::default() }.site_url(listener.address, None).to_string();
    let game = web::page::routes();
    let links = Links { url: url.clone(), has_game: game.is_some() };
    let scoreboard = Scoreboard::serve(listener, &director, folder.clone(), links, game, None)
        .map_err(cannot_start)?;

    let (running, interrupted) = mpsc::channel::<()>();
    on_interrupt(move || drop(running))?;
    print(url)?;
    while interrupted.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
        scoreboard.heartbeat();
        if std::mem::replace(&mut written, last_written()) != written {
            match load() {
                Ok(it) => scoreboard.show(Some(it.public_summary()), it.status(Timestamp::now())),
                Err(error) => warn!("the scoreboard isn't up to date. {error}"),
            }
        }
    }
    Ok(())
}
