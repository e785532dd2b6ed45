//! A league's logs, each for whoever has its bot's key. Nothing here is cached, by anyone.

use std::path::PathBuf;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::pages::{self, Board, Outing};
use crate::tournament::{BotView, Folder};
use crate::web::document::HTML;

/// How many of a bot's latest races are searched for logs to list. Older ones keep their addresses.
const MOST_LISTED: usize = 300;
const TEXT: &str = "text/plain; charset=utf-8";

/// The address of the log that bot `number` wrote in a `race`, or without one, of the list of its logs.
#[derive(Deserialize)]
pub(super) struct LogAddress {
    number: usize,
    key: String,
    race: Option<u32>,
}

/// What is at `address`, which is nothing if its key is wrong. This reads the disk.
pub(super) fn answer(board: Board<'_>, folder: &Folder, address: LogAddress) -> Option<Response> {
    let LogAddress { number, key, race } = address;
    let (summary, keys) = (board.summary, &board.summary.league.as_ref()?.log_keys);
    let bot: &BotView = summary.bot(number).filter(|bot| keys.admits(bot.entrant, &key))?;
    let (kind, body) = match race {
        Some(race) => {
            let outing = Outing::in_race(summary.race(race)?, bot)?;
            (TEXT, std::fs::read(path(folder, outing)?).ok()?)
        }
        None => {
            let has_log = |outing: &Outing<'_>| path(folder, *outing).is_some_and(|it| it.exists());
            let logged =
                Vec::from_iter(Outing::all(summary, bot).take(MOST_LISTED).filter(has_log));
            (HTML, pages::logs(board, bot, &logged, &keys.route(bot.entrant)).into_string().into())
        }
    };
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-store")];
    Some((headers, body).into_response())
}

fn path(folder: &Folder, outing: Outing<'_>) -> Option<PathBuf> {
    Some(latehome_bots::log_beside(&folder.replay(outing.race.race), outing.result.ship?))
}
