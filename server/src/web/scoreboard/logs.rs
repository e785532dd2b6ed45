//! A league's logs and notes, each for whoever has its bot's key. Nothing here is cached, by anyone.

use std::path::PathBuf;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use latehome_formats::{notes_beside, open_notes};
use latehome_shared::flight::ShipId;
use latehome_shared::replay::notes::RaceNotes;
use serde::Deserialize;

use super::pages::{self, Board, KeptOuting, Outing};
use crate::tournament::{BotView, Folder};
use crate::web::document::HTML;

/// How many of a bot's latest races are listed. Older ones keep their addresses.
const MOST_LISTED: usize = 300;
const TEXT: &str = "text/plain; charset=utf-8";
const UNCACHED: (header::HeaderName, &str) = (header::CACHE_CONTROL, "no-store");

/// The address of what bot `number` left of a `race`, or without one, of the list of its races.
#[derive(Deserialize)]
pub(super) struct LogAddress {
    number: usize,
    key: String,
    race: Option<u32>,
}

impl LogAddress {
    /// Its bot, unless its key is wrong.
    fn bot<'a>(&self, Board { summary, .. }: Board<'a>) -> Option<&'a BotView> {
        let keys = &summary.league.as_ref()?.log_keys;
        summary.bot(self.number).filter(|bot| keys.admits(bot.entrant, &self.key))
    }

    /// Its bot's part in its race, unless its key is wrong.
    pub(super) fn outing<'a>(&self, board: Board<'a>) -> Option<Outing<'a>> {
        Outing::in_race(board.summary.race(self.race?)?, self.bot(board)?)
    }
}

/// The page that lists a bot's races. This and all that follows read the disk.
pub(super) fn list(board: Board<'_>, folder: &Folder, address: &LogAddress) -> Option<Response> {
    let bot = address.bot(board)?;
    let route = board.summary.league.as_ref()?.log_keys.route(bot.entrant);
    let outings = Outing::all(board.summary, bot).take(MOST_LISTED);
    let outings = Vec::from_iter(outings.map(|outing| kept(folder, outing)));
    let page = pages::logs(board, bot, &outings, &route).into_string();
    Some(([(header::CONTENT_TYPE, HTML), UNCACHED], page).into_response())
}

/// Looks for the files that were kept of `outing`.
pub(super) fn kept<'a>(folder: &Folder, outing: Outing<'a>) -> KeptOuting<'a> {
    let has_log = log_path(folder, outing).is_some_and(|path| path.exists());
    let has_notes = notes_beside(&folder.replay(outing.race.race)).exists();
    KeptOuting { outing, has_log, has_notes }
}

pub(super) fn log(board: Board<'_>, folder: &Folder, address: &LogAddress) -> Option<Response> {
    let log = std::fs::read(log_path(folder, address.outing(board)?)?).ok()?;
    Some(([(header::CONTENT_TYPE, TEXT), UNCACHED], log).into_response())
}

pub(super) fn own_notes(
    board: Board<'_>,
    folder: &Folder,
    address: &LogAddress,
) -> Option<Response> {
    let Outing { race, result } = address.outing(board)?;
    notes(folder, race.race, result.ship)
}

/// The notes on `race` with everyone's faults, and no bot's thoughts but those of ship `own`. They are
/// downloaded under a name that goes with the replay's.
pub(super) fn notes(folder: &Folder, race: u32, own: Option<ShipId>) -> Option<Response> {
    let file = open_notes(&folder.replay(race))?;
    let notes = RaceNotes::read_only(&file, &|ship| Some(ship) == own).ok()?;
    let name = [(header::CONTENT_DISPOSITION, format!("attachment; filename=race-{race}.notes"))];
    Some((name, [UNCACHED], notes.to_bytes()).into_response())
}

fn log_path(folder: &Folder, outing: Outing<'_>) -> Option<PathBuf> {
    Some(latehome_bots::log_beside(&folder.replay(outing.race.race), outing.result.ship?))
}
