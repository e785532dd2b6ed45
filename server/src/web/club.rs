//! A club's page: the way in, its latest cups and its course records. Maud escapes whatever is spliced
//! in, so names stay text.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use latehome_net::discovery::Listing;
use latehome_net::web::PAGE_PATH;
use maud::{DOCTYPE, Markup, html};
use tokio::sync::watch;

use crate::club::{CourseRecord, Cup, History};
use crate::hosting::CupStanding;

/// How many of a cup's standings are shown before the rest are unfolded.
const PODIUM: usize = 3;
const STYLE: &str = include_str!("club.css");

struct ClubSite {
    history: watch::Receiver<History>,
    listing: watch::Receiver<Listing>,
    replays: PathBuf,
    /// Whether the game is served beside the page.
    has_game: bool,
}

pub(crate) fn routes(
    history: watch::Receiver<History>,
    listing: watch::Receiver<Listing>,
    replays: PathBuf,
) -> Router {
    let has_game = super::page::routes().is_some();
    Router::new()
        .route("/", get(front))
        .route("/replays/{name}", get(replay))
        .route("/style.css", get(([(CONTENT_TYPE, "text/css")], STYLE)))
        .with_state(Arc::new(ClubSite { history, listing, replays, has_game }))
}

async fn front(site: State<Arc<ClubSite>>) -> Response {
    // Copies, since the thread that ticks would wait for a borrow.
    let (history, listing) = (site.history.borrow().clone(), site.listing.borrow().clone());
    let headers =
        [(CONTENT_SECURITY_POLICY, "default-src 'self' data:"), (CACHE_CONTROL, "no-cache")];
    (headers, Html(page(&history, &listing, site.has_game).into_string())).into_response()
}

/// Only the replays of the records on the page are given out.
async fn replay(
    site: State<Arc<ClubSite>>,
    Path(name): Path<String>,
) -> Result<Vec<u8>, StatusCode> {
    let is_shown = site.history.borrow().records.iter().any(|record| record.replay == name);
    let path = is_shown.then(|| site.replays.join(name)).ok_or(StatusCode::NOT_FOUND)?;
    let bytes = tokio::task::spawn_blocking(|| std::fs::read(path).ok()).await;
    bytes.ok().flatten().ok_or(StatusCode::NOT_FOUND)
}

fn page(history: &History, listing: &Listing, has_game: bool) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (listing.name) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="/style.css";
            }
            body {
                header {
                    h1 { bdi { (listing.name) } }
                    @if has_game {
                        p { a.button.play href=(PAGE_PATH) { "Race" } " " a.button href={ (PAGE_PATH) "?watch" } { "Watch" } }
                    }
                }
                p.presence { (presence(listing)) }
                main {
                    section { (records(&history.records, has_game)) (champions(&history.champions)) }
                    section { (cups(&history.cups)) }
                }
            }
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

fn records(records: &[CourseRecord], has_game: bool) -> Markup {
    let opener = if has_game { format!("{PAGE_PATH}?replay=") } else { String::new() };
    html! {
        h2 { "Course records" }
        @if records.is_empty() { p.dim { "Nobody has got home yet." } }
        @for record in records {
            a.row href={ (opener) "/replays/" (record.replay) } {
                bdi.name { (record.course) } bdi { (record.holder) } b { (record.time) " s" }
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
                p.row.winner[line.place == 1] { span.place { (line.place) } bdi.name { (line.name) } b { (line.points) } }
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
