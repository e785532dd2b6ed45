//! What is at which address.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use latehome_formats::report::to_json;
use serde_json::json;

use super::ScoreboardSite;
use super::api::RaceRange;
use super::assets::{LOOKS, SCRIPTS};
use super::charts::ChartLayer;
use super::edition::Edition;
use super::logs::{self, LogAddress};
use super::pages::{Board, Page, PagePart};
use crate::tournament::{Folder, TournamentState};
use crate::web::document::{Document, HTML, JSON};
use crate::web::download;

/// Browsers are to load nothing from elsewhere, and to run no script but the page's own.
const HEADERS: [(header::HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'self'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    (header::CACHE_CONTROL, "no-cache"),
];

type Site = State<Arc<ScoreboardSite>>;
/// What is at an address, or the status with which [`finish`] is to say that nothing is.
type Found = Result<Response, StatusCode>;

impl ScoreboardSite {
    pub(super) fn edition(&self) -> Edition {
        self.edition.lock().clone()
    }

    fn not_found(&self, page: Page, uri: &Uri) -> Response {
        let body = self.edition().page(page, uri.path()).body;
        (StatusCode::NOT_FOUND, [(header::CONTENT_TYPE, HTML)], body).into_response()
    }
}

pub(super) fn router(site: Arc<ScoreboardSite>) -> Router {
    let mut router = Router::new();
    for asset in LOOKS.iter().chain(SCRIPTS) {
        let file = Document::new(asset.media_type, asset.text);
        let answer = async move |request: HeaderMap| file.answer(&request);
        router = router.route(&format!("/{}", asset.name), get(answer));
    }
    for (path, page) in Page::TABS {
        let tab = async move |site: Site, request| site.edition().page(page, path).answer(&request);
        router = router.route(path, get(tab));
    }
    let drawing = |layer| get(move |site, Path(race), request| draw(site, race, layer, request));
    let path = |site, Path((race, row)), request| draw(site, race, ChartLayer::Path(row), request);
    router
        .route("/part/{name}", get(part))
        .route("/api/now", get(async |site: Site, request| site.edition().now().answer(&request)))
        .route("/api/races", get(races))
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
    let kind = response.headers().get(header::CONTENT_TYPE);
    let is_explained = kind.is_some_and(|kind| kind == HTML || kind == JSON);
    if matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::BAD_REQUEST) && !is_explained
    {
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
    slowly(move || Some(site.edition().api(&name)?.answer(&request))).await
}

/// All of the races, unless the query asks for only some.
async fn races(site: Site, uri: Uri, request: HeaderMap) -> Found {
    match RaceRange::asked_by(uri.query().unwrap_or_default()) {
        Ok(None) => api(site, Path("races".to_owned()), request).await,
        Ok(Some(range)) => {
            let races = move || Document::new(JSON, range.to_json(site.edition().board()));
            slowly(move || Some(races().answer(&request))).await
        }
        Err(why) => {
            let body = to_json(&json!({ "error": why }));
            Ok((StatusCode::BAD_REQUEST, [(header::CONTENT_TYPE, JSON)], body).into_response())
        }
    }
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
