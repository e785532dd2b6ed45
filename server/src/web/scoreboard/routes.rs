//! What is at which address.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use latehome_formats::report::to_json;
use serde_json::json;
use tokio::sync::watch;

use super::charts::{ChartLayer, Charts};
use super::edition::Edition;
use super::logs;
use super::pages::{Page, PagePart};
use crate::tournament::folder::Folder;
use crate::tournament::live_status::TournamentState;
use crate::web::document::{Document, HTML, JSON, SVG};
use crate::web::download;

/// A director that has been silent for this long is stuck, most likely on a disk that doesn't answer.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);
/// Browsers are to load nothing from elsewhere, and to run no script but the page's own.
const HEADERS: [(header::HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'self'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    (header::CACHE_CONTROL, "no-cache"),
];
const SCRIPT: &str = "text/javascript";
const ICON: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="#2f7fe0"/></svg>"##;
/// The path, the media type and the text of each file that never changes.
const FILES: [(&str, &str, &str); 10] = [
    ("/icon.svg", SVG, ICON),
    ("/style.css", "text/css", include_str!("style.css")),
    ("/board.css", "text/css", include_str!("board.css")),
    ("/league.css", "text/css", include_str!("league.css")),
    ("/live.js", SCRIPT, include_str!("scripts/live.js")),
    ("/parts.js", SCRIPT, include_str!("scripts/parts.js")),
    ("/morph.js", SCRIPT, include_str!("scripts/morph.js")),
    ("/finder.js", SCRIPT, include_str!("scripts/finder.js")),
    ("/paging.js", SCRIPT, include_str!("scripts/paging.js")),
    ("/chart.js", SCRIPT, include_str!("scripts/chart.js")),
];

struct ScoreboardSite {
    editions: watch::Receiver<Edition>,
    heartbeats: watch::Receiver<Instant>,
    folder: Folder,
    charts: Mutex<Charts>,
}

type SiteState = State<Arc<ScoreboardSite>>;
/// What an address has in it, unless that isn't of the right kind.
type InPath<T> = Result<Path<T>, PathRejection>;

impl ScoreboardSite {
    fn edition(&self) -> Edition {
        self.editions.borrow().clone()
    }

    fn not_found(&self, page: Page) -> Response {
        (StatusCode::NOT_FOUND, [(header::CONTENT_TYPE, HTML)], self.edition().page(page).body)
            .into_response()
    }

    fn answer(&self, document: Option<Document>, request: &HeaderMap) -> Response {
        document.map_or_else(|| self.not_found(Page::Missing), |document| document.answer(request))
    }
}

pub(super) fn router(
    editions: watch::Receiver<Edition>,
    heartbeats: watch::Receiver<Instant>,
    folder: Folder,
) -> Router {
    let mut router = Router::new();
    for (path, kind, text) in FILES {
        let file = Document::new(kind, text);
        router = router.route(path, get(async move |request: HeaderMap| file.answer(&request)));
    }
    for (path, page) in Page::TABS {
        let tab = async move |site: SiteState, request: HeaderMap| {
            site.edition().page(page).answer(&request)
        };
        router = router.route(path, get(tab));
    }
    let drawing = |drawing| {
        get(async move |site: SiteState, race: InPath<u32>, request: HeaderMap| {
            draw(site, race.ok().map(|Path(number)| (number, drawing)), request).await
        })
    };
    router
        .route("/part/{name}", get(part))
        .route("/api/{name}", get(api))
        .route("/race/{number}", get(race))
        .route("/race/{number}/chart", drawing(ChartLayer::Whole))
        .route("/race/{number}/course", drawing(ChartLayer::Course))
        .route("/race/{number}/paths", drawing(ChartLayer::Leaders))
        .route("/race/{number}/path/{row}", get(pilots_path))
        .route("/race/{number}/replay", get(replay))
        .route("/bot/{number}", get(bot))
        .route("/bot/{number}/logs/{key}", get(list_of_logs))
        .route("/bot/{number}/logs/{key}/{race}", get(log))
        .route("/health", get(health))
        .fallback(async |site: SiteState| site.not_found(Page::Missing))
        .layer(axum::middleware::map_response(async |mut response: Response| {
            for (name, value) in HEADERS {
                response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
            }
            response
        }))
        .with_state(Arc::new(ScoreboardSite {
            editions,
            heartbeats,
            folder,
            charts: Mutex::default(),
        }))
}

async fn part(site: SiteState, Path(name): Path<String>, request: HeaderMap) -> Response {
    site.answer(PagePart::named(&name).map(|part| site.edition().part(&part)), &request)
}

async fn api(site: SiteState, Path(name): Path<String>, request: HeaderMap) -> Response {
    site.answer(site.edition().api(&name), &request)
}

/// The page of a race that hasn't begun fills in by itself when it does.
async fn race(site: SiteState, number: InPath<u32>, request: HeaderMap) -> Response {
    let Ok(Path(number)) = number else { return site.not_found(Page::Missing) };
    let (edition, page) = (site.edition(), Page::Race(number));
    let board = edition.board();
    match board.summary.race(number).is_some() || board.status.live_race(number).is_some() {
        true => edition.page(page).answer(&request),
        false => site.not_found(page),
    }
}

async fn bot(site: SiteState, number: InPath<usize>, request: HeaderMap) -> Response {
    let edition = site.edition();
    let bot = number.ok().and_then(|Path(number)| edition.board().summary.bot(number));
    site.answer(bot.map(|bot| edition.page(Page::Bot(bot.number()))), &request)
}

async fn list_of_logs(site: SiteState, author: InPath<(usize, String)>) -> Response {
    for_author(site, author.ok().map(|Path((bot, key))| (bot, key, None))).await
}

async fn log(site: SiteState, log: InPath<(usize, String, u32)>) -> Response {
    for_author(site, log.ok().map(|Path((bot, key, race))| (bot, key, Some(race)))).await
}

async fn for_author(
    State(site): SiteState,
    wanted: Option<(usize, String, Option<u32>)>,
) -> Response {
    let work = tokio::task::spawn_blocking(move || {
        let edition = site.edition();
        let answer = wanted.and_then(|(bot, key, race)| {
            logs::answer(edition.board(), &site.folder, (bot, &key), race)
        });
        answer.unwrap_or_else(|| site.not_found(Page::Missing))
    });
    work.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

async fn pilots_path(site: SiteState, pilot: InPath<(u32, usize)>, request: HeaderMap) -> Response {
    draw(site, pilot.ok().map(|Path((number, row))| (number, ChartLayer::Path(row))), request).await
}

async fn draw(
    State(site): SiteState,
    wanted: Option<(u32, ChartLayer)>,
    request: HeaderMap,
) -> Response {
    let work = tokio::task::spawn_blocking(move || {
        let mut charts = site.charts.lock().unwrap_or_else(PoisonError::into_inner);
        let drawn = wanted.and_then(|(number, drawing)| {
            charts.get(site.edition().board(), &site.folder, number, drawing)
        });
        site.answer(drawn, &request)
    });
    work.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// Only a race that has been announced gives its replay away.
async fn replay(site: SiteState, number: InPath<u32>) -> Response {
    let edition = site.edition();
    let race = number.ok().and_then(|Path(number)| edition.board().summary.race(number));
    let Some(number) = race.filter(|race| race.replay.is_some()).map(|race| race.race) else {
        return site.not_found(Page::Missing);
    };
    let Some(file) = download::file(site.folder.replay(number)).await else {
        return site.not_found(Page::Missing);
    };
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename=race-{number}.lhr"))], file)
        .into_response()
}

async fn health(site: SiteState) -> Response {
    let is_silent = site.heartbeats.borrow().elapsed() > LONGEST_SILENCE;
    let state =
        if is_silent { TournamentState::Stuck } else { site.edition().board().status.state };
    let is_well = state != TournamentState::Stuck;
    let status = if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, [(header::CONTENT_TYPE, JSON)], to_json(&json!({ "ok": is_well, "state": state })))
        .into_response()
}
