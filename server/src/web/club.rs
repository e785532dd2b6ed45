//! A club's page: the way in, its latest cups and its course records. Maud escapes whatever is spliced
//! in, so names stay text.
//!
//! While the game has a password, the page shows its history only to those who give its code, which
//! everyone is told as they join. It never asks for the password, which would cross plain HTTP.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, RawQuery, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use bytes::Bytes;
use latehome_formats::replay_name;
use latehome_net::discovery::Listing;
use latehome_net::join_code::JoinCode;
use latehome_net::secret;
use latehome_shared::replay::Replay;
use maud::{Markup, html};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use tokio::sync::watch;

use super::{download, shell};
use crate::club::{CourseRecord, Cup, Forgotten, History};
use crate::hosting::CupStanding;

/// How many of a cup's standings are shown before the rest are unfolded.
const PODIUM: usize = 3;
const STYLE: &str = include_str!("club.css");

struct ClubSite {
    history: watch::Receiver<History>,
    listing: watch::Receiver<Listing>,
    replays: PathBuf,
    /// The last copy of each replay that was sent without a forgotten name, for downloads to share.
    masked: Mutex<HashMap<u32, Bytes>>,
    code: JoinCode,
    /// Whether the game is served beside the page.
    has_game: bool,
}

pub(crate) fn routes(
    history: watch::Receiver<History>,
    listing: watch::Receiver<Listing>,
    replays: PathBuf,
    code: JoinCode,
) -> Router {
    let (masked, has_game) = (Mutex::default(), super::page::is_built_in());
    Router::new()
        .route("/", get(front))
        .route("/replays/{name}", get(replay))
        .route("/style.css", get(([(CONTENT_TYPE, "text/css")], STYLE)))
        .with_state(Arc::new(ClubSite { history, listing, replays, masked, code, has_game }))
}

/// What a request may see.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Public,
    /// The request gave this code, which the page's links must carry too.
    Member(JoinCode),
    NoCode,
    WrongCode,
}

impl ClubSite {
    fn access(&self, RawQuery(query): &RawQuery) -> Access {
        if !self.listing.borrow().password {
            return Access::Public;
        }
        let mut pairs = query.as_deref().unwrap_or_default().split('&');
        let Some(typed) = pairs.find_map(|pair| pair.strip_prefix("code=")) else {
            return Access::NoCode;
        };
        // Hashes are compared, so the time that it takes tells nothing of the code.
        let hash = |code: JoinCode| secret::derive::<32>(code.to_string().as_bytes(), b"page");
        match percent_decode_str(typed).decode_utf8_lossy().parse() {
            Ok(code) if hash(code) == hash(self.code) => Access::Member(code),
            _ => Access::WrongCode,
        }
    }

    /// Replay `number` without its forgotten names, or `None` if it has none and its file will do.
    fn mask(&self, number: u32, forgotten: &Forgotten) -> Result<Option<Bytes>, StatusCode> {
        if !forgotten.bears_on(number) {
            return Ok(None);
        }
        let replay = std::fs::read(self.replays.join(replay_name(number))).ok();
        let replay = replay.and_then(|file| Replay::from_bytes(&file).ok());
        let mut replay = replay.ok_or(StatusCode::NOT_FOUND)?;
        if !forgotten.hide_in(&mut replay, number) {
            return Ok(None);
        }
        let bytes = Bytes::from(replay.to_bytes());
        let mut masked = self.masked.lock();
        let shared = masked.entry(number).or_default();
        if *shared != bytes {
            *shared = bytes;
        }
        Ok(Some(shared.clone()))
    }
}

async fn front(site: State<Arc<ClubSite>>, query: RawQuery) -> Response {
    // These are copied, since the thread that ticks would have to wait while they were borrowed.
    let (history, listing) = (site.history.borrow().clone(), site.listing.borrow().clone());
    let (status, body) = match site.access(&query) {
        Access::Public => (StatusCode::OK, past(&history, site.has_game, None)),
        Access::Member(code) => (StatusCode::OK, past(&history, site.has_game, Some(code))),
        Access::NoCode => (StatusCode::OK, ask_for_code(false)),
        Access::WrongCode => (StatusCode::FORBIDDEN, ask_for_code(true)),
    };
    let headers = [
        (CONTENT_SECURITY_POLICY, "default-src 'self' data:"),
        (CACHE_CONTROL, "private, no-cache"),
    ];
    (status, headers, Html(page(&listing, site.has_game, &body).into_string())).into_response()
}

/// Only the replays of the records on the page are given out.
async fn replay(
    site: State<Arc<ClubSite>>,
    Path(name): Path<String>,
    query: RawQuery,
) -> Result<Response, StatusCode> {
    if let Access::NoCode | Access::WrongCode = site.access(&query) {
        return Err(StatusCode::FORBIDDEN);
    }
    let History { records, forgotten, .. } = site.history.borrow().clone();
    let mut shown = records.iter().map(|record| record.replay);
    let number = shown.find(|&number| replay_name(number) == name).ok_or(StatusCode::NOT_FOUND)?;
    let path = site.replays.join(name);
    let masked = tokio::task::spawn_blocking(move || site.mask(number, &forgotten)).await;
    match masked.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?? {
        Some(bytes) => Ok(bytes.into_response()),
        None => download::file(path).await.ok_or(StatusCode::NOT_FOUND),
    }
}

fn page(listing: &Listing, has_game: bool, body: &Markup) -> Markup {
    let head = shell::links(shell::NO_ICON, &["style.css"]);
    let body = html! {
        header {
            h1 { bdi { (listing.name) } }
            @if has_game {
                p { a.button.play href="play" { "Race" } " " a.button href="play?watch" { "Watch" } }
            }
        }
        p.presence { (presence(listing)) }
        (body)
    };
    shell::page(&listing.name, &head, &body)
}

fn past(history: &History, has_game: bool, code: Option<JoinCode>) -> Markup {
    html! {
        main {
            section { (records(&history.records, has_game, code)) (champions(&history.champions)) }
            section { (cups(&history.cups)) }
        }
    }
}

fn ask_for_code(was_wrong: bool) -> Markup {
    html! {
        h2 { "Cups and records are for members" }
        p.dim { "Join the game with its password, and the lobby's chat gives you this page's code." }
        @if was_wrong { p.wrong { "That isn't the code. It changes when the password does." } }
        form {
            input name="code" aria-label="The page's code" placeholder="1234-ABCD-EFGH" required
                autocapitalize="characters" spellcheck="false";
            button.button { "Open" }
        }
    }
}

fn presence(listing: &Listing) -> String {
    match (listing.players, listing.racing) {
        (0, _) => "Nobody is here just now".to_owned(),
        (1, true) => "1 pilot is racing".to_owned(),
        (1, false) => "1 pilot is in the lobby".to_owned(),
        (pilots, true) => format!("{pilots} pilots are racing"),
        (pilots, false) => format!("{pilots} pilots are in the lobby"),
    }
}

fn records(records: &[CourseRecord], has_game: bool, code: Option<JoinCode>) -> Markup {
    let query = code.map(|code| format!("?code={code}")).unwrap_or_default();
    let opener = if has_game { "play?replay=" } else { "" };
    html! {
        h2 { "Course records" }
        @if records.is_empty() { p.dim { "Nobody has got home yet." } }
        @for record in records {
            a.row href={ (opener) "replays/" (replay_name(record.replay)) (query) } {
                span.name {
                    bdi { (record.course) }
                    @if let Some(ship) = &record.ship { span.dim { ", in " bdi { (ship) } } }
                }
                bdi { (record.holder) } b { (record.time) " s" }
            }
        }
    }
}

fn champions(champions: &[(String, u32)]) -> Markup {
    html! {
        @if !champions.is_empty() { h2 { "Most cups won" } }
        @for (name, cups) in champions { p.row { bdi.name { (name) } b { (cups) } } }
    }
}

fn cups(cups: &[Cup]) -> Markup {
    let rows = |standings: &[CupStanding]| {
        html! {
            @for line in standings {
                p.row.winner[line.place == 1 && !line.filler].dim[line.filler] { span.place { (line.place) } bdi.name { (line.name) } b { (line.points) } }
            }
        }
    };
    html! {
        h2 { "Latest cups" }
        @if cups.is_empty() { p.dim { "No cup has been decided yet." } }
        div.cups {
            @for cup in cups {
                @let (podium, rest) = cup.standings.split_at(PODIUM.min(cup.standings.len()));
                article.card {
                    h3 { "Cup " (cup.number) " " time.dim { (cup.day) } }
                    (rows(podium))
                    @if !rest.is_empty() { details { summary { (rest.len()) " more" } (rows(rest)) } }
                }
            }
        }
    }
}
