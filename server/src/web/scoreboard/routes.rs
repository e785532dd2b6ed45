//! What is at which address.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use latehome_formats::report::to_json;
use latehome_formats::{chart, read_replay};
use serde_json::json;
use tokio::sync::watch;

use super::documents::{Document, Edition, JSON};
use super::pages::{self, Tab};
use crate::tournament::folder::Folder;
use crate::tournament::live_status::Phase;

/// A director that has been silent for this long is stuck, most likely on a disk that doesn't answer.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);
/// The most bytes of charts that are kept.
const CHARTS_KEPT: usize = 32 << 20;
/// Browsers are to load nothing from elsewhere, and to run no script but the page's own.
const HEADERS: [(header::HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'self'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    (header::CACHE_CONTROL, "no-cache"),
];

struct Site {
    editions: watch::Receiver<Edition>,
    heartbeats: watch::Receiver<Instant>,
    folder: Folder,
    charts: Mutex<BTreeMap<u32, Document>>,
}

type Shared = State<Arc<Site>>;

impl Site {
    fn edition(&self) -> Edition {
        self.editions.borrow().clone()
    }

    /// Only a race that has been announced gives its replay away.
    fn replay(&self, number: u32) -> Option<std::path::PathBuf> {
        self.edition().summary().race(number)?.replay.as_ref().map(|_| self.folder.replay(number))
    }

    fn chart(&self, number: u32) -> Option<Document> {
        let mut charts = self.charts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(chart) = charts.get(&number) {
            return Some(chart.clone());
        }
        let replay = read_replay(&self.replay(number)?).ok()?;
        let chart = Document::new("image/svg+xml", chart::of_replay(&replay).ok()?);
        if charts.values().map(|chart| chart.body.len()).sum::<usize>() > CHARTS_KEPT {
            charts.clear();
        }
        Some(charts.entry(number).or_insert(chart).clone())
    }
}

pub(super) fn router(
    editions: watch::Receiver<Edition>,
    heartbeats: watch::Receiver<Instant>,
    folder: Folder,
) -> Router {
    let fixed = |kind, text: &'static str| {
        get(async move |request: HeaderMap| Document::new(kind, text).answer(&request))
    };
    let named = |find: fn(&Edition, &str) -> Option<Document>| {
        get(async move |site: Shared, name: Path<String>, request: HeaderMap| {
            or_missing(find(&site.edition(), &name), &request)
        })
    };
    let tabs = Tab::ALL.into_iter().fold(Router::new(), |router, tab| {
        router.route(
            tab.path(),
            get(async move |site: Shared, request: HeaderMap| {
                or_missing(site.edition().page(tab), &request)
            }),
        )
    });
    tabs.route("/part/{name}", named(Edition::part))
        .route("/api/{name}", named(Edition::api))
        .route("/race/{number}", get(race))
        .route("/race/{number}/chart", get(drawing))
        .route("/race/{number}/replay", get(replay))
        .route("/health", get(health))
        .route("/style.css", fixed("text/css", include_str!("style.css")))
        .route("/live.js", fixed("text/javascript", include_str!("live.js")))
        .route("/icon.svg", fixed("image/svg+xml", pages::ICON))
        .fallback(async |request: HeaderMap| or_missing(None, &request))
        .layer(axum::middleware::map_response(async |mut response: Response| {
            response
                .headers_mut()
                .extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
            response
        }))
        .with_state(Arc::new(Site { editions, heartbeats, folder, charts: Mutex::default() }))
}

fn or_missing(document: Option<Document>, request: &HeaderMap) -> Response {
    let missing =
        || (StatusCode::NOT_FOUND, "There is no such page on this scoreboard.\n").into_response();
    document.map_or_else(missing, |document| document.answer(request))
}

async fn race(site: Shared, Path(number): Path<u32>, request: HeaderMap) -> Response {
    or_missing(site.edition().race_page(number), &request)
}

async fn drawing(State(site): Shared, Path(number): Path<u32>, request: HeaderMap) -> Response {
    or_missing(
        tokio::task::spawn_blocking(move || site.chart(number)).await.ok().flatten(),
        &request,
    )
}

async fn replay(State(site): Shared, Path(number): Path<u32>, request: HeaderMap) -> Response {
    let bytes = tokio::task::spawn_blocking(move || std::fs::read(site.replay(number)?).ok()).await;
    let Ok(Some(bytes)) = bytes else { return or_missing(None, &request) };
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename=race-{number}.lhr"))], bytes)
        .into_response()
}

async fn health(site: Shared) -> Response {
    let is_silent = site.heartbeats.borrow().elapsed() > LONGEST_SILENCE;
    let state = if is_silent { Phase::Stuck } else { site.edition().status().state };
    let is_well = state != Phase::Stuck;
    let status = if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, [(header::CONTENT_TYPE, JSON)], to_json(&json!({ "ok": is_well, "state": state })))
        .into_response()
}
