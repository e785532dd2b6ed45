//! What is at which address.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};

use super::ScoreboardSite;
use super::charts::ChartLayer;
use super::edition::Edition;
use super::logs::{self, LogAddress};
use super::pages::{Board, Page, PagePart};
use crate::tournament::{Folder, TournamentState};
use crate::web::document::{Document, HTML, SVG};
use crate::web::download;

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

type Site = State<Arc<ScoreboardSite>>;
/// What is at an address, or the status with which [`finish`] is to say that nothing is.
type Found = Result<Response, StatusCode>;

impl ScoreboardSite {
    fn edition(&self) -> Edition {
        self.edition.lock().clone()
    }

    fn not_found(&self, page: Page, uri: &Uri) -> Response {
        let body = self.edition().page(page, uri.path()).body;
        (StatusCode::NOT_FOUND, [(header::CONTENT_TYPE, HTML)], body).into_response()
    }
}

pub(super) fn router(site: Arc<ScoreboardSite>) -> Router {
    let mut router = Router::new();
    for (path, kind, text) in FILES {
        let file = Document::new(kind, text);
        router = router.route(path, get(async move |request: HeaderMap| file.answer(&request)));
    }
    for (path, page) in Page::TABS {
        let tab = async move |site: Site, request| site.edition().page(page, path).answer(&request);
        router = router.route(path, get(tab));
    }
    let drawing = |layer| get(move |site, Path(race), request| draw(site, race, layer, request));
    let path = |site, Path((race, row)), request| draw(site, race, ChartLayer::Path(row), request);
    router
        .route("/part/{name}", get(part))
        .route("/api/{name}", get(api))
        .route("/race/{number}", get(race))
        .route("/race/{number}/chart", drawing(ChartLayer::Whole))
        .route("/race/{number}/course", drawing(ChartLayer::Course))
        .route("/race/{number}/paths", drawing(ChartLayer::Leaders))
        .route("/race/{number}/path/{row}", get(path))
        .route("/race/{number}/replay", get(replay))
        .route("/race/{number}/replay.notes", get(faults))
        .route("/bot/{number}", get(bot))
        .route("/bot/{number}/logs/{key}", authors(logs::list))
        .route("/bot/{number}/logs/{key}/{race}", authors(logs::log))
        .route("/bot/{number}/logs/{key}/{race}/replay", get(authors_replay))
        .route("/bot/{number}/logs/{key}/{race}/replay.notes", authors(logs::own_notes))
        .route("/health", get(health))
        .fallback(StatusCode::NOT_FOUND)
        .layer(axum::middleware::map_response_with_state(site.clone(), finish))
        .with_state(site)
}

/// Gives every answer its headers, and an address that is wrong or can't be parsed a page that says so.
async fn finish(site: Site, uri: Uri, mut response: Response) -> Response {
    let is_page = response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == HTML);
    if matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::BAD_REQUEST) && !is_page {
        response = site.not_found(Page::Missing, &uri);
    }
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn part(site: Site, Path(name): Path<String>, request: HeaderMap) -> Found {
    let part = PagePart::named(&name).ok_or(StatusCode::NOT_FOUND)?;
    Ok(site.edition().part(&part).answer(&request))
}

async fn api(site: Site, Path(name): Path<String>, request: HeaderMap) -> Found {
    Ok(site.edition().api(&name).ok_or(StatusCode::NOT_FOUND)?.answer(&request))
}

/// The page of a race that hasn't begun fills in by itself when it does.
async fn race(site: Site, Path(number): Path<u32>, uri: Uri, request: HeaderMap) -> Response {
    let (edition, page) = (site.edition(), Page::Race(number));
    let board = edition.board();
    match board.summary.race(number).is_some() || board.status.live_race(number).is_some() {
        true => edition.page(page, uri.path()).answer(&request),
        false => site.not_found(page, &uri),
    }
}

async fn bot(site: Site, Path(number): Path<usize>, uri: Uri, request: HeaderMap) -> Found {
    let edition = site.edition();
    edition.board().summary.bot(number).ok_or(StatusCode::NOT_FOUND)?;
    Ok(edition.page(Page::Bot(number), uri.path()).answer(&request))
}

/// A route that `find` answers, for a bot's author.
fn authors(
    find: fn(Board<'_>, &Folder, &LogAddress) -> Option<Response>,
) -> MethodRouter<Arc<ScoreboardSite>> {
    get(move |site: Site, Path(address): Path<LogAddress>| {
        slowly(move || find(site.edition().board(), &site.folder, &address))
    })
}

/// The public replay, at an address beside which the game finds its author's notes.
async fn authors_replay(site: Site, Path(address): Path<LogAddress>) -> Found {
    let race = address.outing(site.edition().board()).map(|outing| outing.race.race);
    replay(site, Path(race.ok_or(StatusCode::NOT_FOUND)?)).await
}

/// The notes that anyone may have of a race that has been announced.
async fn faults(site: Site, Path(number): Path<u32>) -> Found {
    slowly(move || {
        site.edition().board().summary.race(number)?;
        logs::notes(&site.folder, number, None)
    })
    .await
}

async fn draw(site: Site, race: u32, layer: ChartLayer, request: HeaderMap) -> Found {
    slowly(move || {
        let drawing = site.charts.lock().get(site.edition().board(), &site.folder, race, layer)?;
        Some(drawing.answer(&request))
    })
    .await
}

/// Finds something on the thread for slow work.
async fn slowly(find: impl FnOnce() -> Option<Response> + Send + 'static) -> Found {
    let found = tokio::task::spawn_blocking(find).await;
    found.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?.ok_or(StatusCode::NOT_FOUND)
}

/// Only a race that has been announced gives its replay away.
async fn replay(site: Site, Path(number): Path<u32>) -> Found {
    let has_replay =
        site.edition().board().summary.race(number).is_some_and(|it| it.replay.is_some());
    let file = if has_replay { download::file(site.folder.replay(number)).await } else { None };
    let name = [(header::CONTENT_DISPOSITION, format!("attachment; filename=race-{number}.lhr"))];
    Ok((name, file.ok_or(StatusCode::NOT_FOUND)?).into_response())
}

async fn health(site: Site) -> Response {
    let state = site.edition().board().status.state;
    site.heartbeat.health((state != TournamentState::Stuck).then_some(state))
}
