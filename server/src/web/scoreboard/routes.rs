//! What is at which address. Each page is made once for each edition, however many are watching.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bytes::Bytes;
use latehome_formats::report::to_json;
use latehome_formats::{chart, read_replay};
use latehome_shared::random::Digest;
use serde_json::json;
use tokio::sync::watch;

use super::pages::{self, Tab};
use crate::tournament::folder::Folder;
use crate::tournament::summary::{self, Moment, Summary};

const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
/// The most bytes of charts that are kept.
const CHARTS_KEPT: usize = 32 << 20;
/// Browsers are to load nothing from elsewhere, and to run no script but the page's own.
const HEADERS: [(header::HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'self'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    (header::CACHE_CONTROL, "no-cache"),
];

/// A body, and the tag by which a browser knows that it has it already.
#[derive(Clone)]
struct Document {
    kind: &'static str,
    body: Bytes,
    tag: String,
}

/// A value, and the documents that have been made of it.
struct Shelf<T> {
    value: T,
    documents: Mutex<BTreeMap<String, Document>>,
}

/// The tournament as it was last shown.
#[derive(Clone)]
pub(crate) struct Edition {
    summary: Arc<Shelf<Summary>>,
    moment: Arc<Shelf<Moment>>,
}

struct Site {
    editions: watch::Receiver<Edition>,
    folder: Folder,
    charts: Mutex<BTreeMap<u32, Document>>,
}

type Shared = State<Arc<Site>>;

impl Document {
    fn new(kind: &'static str, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        Self { kind, tag: format!("\"{:x}\"", Digest::default().bytes(&body).finish()), body }
    }

    fn answer(self, request: &HeaderMap) -> Response {
        let is_held = request.get(header::IF_NONE_MATCH).is_some_and(|tag| *tag == self.tag);
        let headers = [(header::CONTENT_TYPE, self.kind), (header::ETAG, &self.tag)];
        if is_held {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, self.body.clone()).into_response()
        }
    }
}

impl<T> Shelf<T> {
    fn of(value: T) -> Arc<Self> {
        Arc::new(Self { value, documents: Mutex::default() })
    }

    fn document(
        &self,
        name: &str,
        kind: &'static str,
        make: impl FnOnce(&T) -> String,
    ) -> Document {
        let mut documents = self.documents.lock().unwrap_or_else(PoisonError::into_inner);
        documents
            .entry(name.to_owned())
            .or_insert_with(|| Document::new(kind, make(&self.value)))
            .clone()
    }
}

impl Edition {
    pub(crate) fn new(summary: Summary, moment: Moment) -> Self {
        Self { summary: Shelf::of(summary), moment: Shelf::of(moment) }
    }

    pub(crate) fn revise(&mut self, summary: Option<Summary>, moment: Moment) {
        self.moment = Shelf::of(moment);
        summary.into_iter().for_each(|summary| self.summary = Shelf::of(summary));
    }

    /// The parts of the pages that keep themselves up to date.
    fn part(&self, name: &str) -> Option<Document> {
        Some(match name {
            "now" => self.moment.document(name, HTML, |moment| pages::now(moment).into_string()),
            _ => {
                let tab = Tab::ALL.into_iter().find(|tab| tab.part() == name)?;
                self.summary.document(name, HTML, |summary| tab.render(summary).into_string())
            }
        })
    }

    fn api(&self, name: &str) -> Option<Document> {
        let render: fn(&Summary) -> String = match name {
            "now" => return Some(self.moment.document("api", JSON, to_json)),
            "tournament" => to_json,
            "standings" => |summary| to_json(&json!({ "standings": summary.standings })),
            "bracket" => |summary| to_json(&json!({ "stages": summary.stages })),
            "races" => |summary| to_json(&json!({ "races": summary.races })),
            "rulings" => |summary| to_json(&json!({ "rulings": summary.rulings })),
            _ => return None,
        };
        Some(self.summary.document(&format!("api/{name}"), JSON, render))
    }

    fn page(&self, tab: Tab) -> Option<Document> {
        let (now, main) = (self.part("now")?.body, self.part(tab.part())?.body);
        let [now, main] = [&now, &main].map(|part| String::from_utf8_lossy(part));
        Some(Document::new(HTML, pages::tab(&self.summary.value, tab, &now, &main).into_string()))
    }
}

impl Site {
    fn edition(&self) -> Edition {
        self.editions.borrow().clone()
    }

    /// Only a race that has been announced gives its replay away.
    fn replay(&self, number: u32) -> Option<std::path::PathBuf> {
        self.edition()
            .summary
            .value
            .race(number)?
            .replay
            .as_ref()
            .map(|_| self.folder.replay(number))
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

pub(crate) fn router(editions: watch::Receiver<Edition>, folder: Folder) -> Router {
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
        .with_state(Arc::new(Site { editions, folder, charts: Mutex::default() }))
}

fn or_missing(document: Option<Document>, request: &HeaderMap) -> Response {
    let missing =
        || (StatusCode::NOT_FOUND, "There is no such page on this scoreboard.\n").into_response();
    document.map_or_else(missing, |document| document.answer(request))
}

async fn race(site: Shared, Path(number): Path<u32>, request: HeaderMap) -> Response {
    let summary = &site.edition().summary.value;
    let page = summary
        .race(number)
        .map(|race| Document::new(HTML, pages::race(summary, race).into_string()));
    or_missing(page, &request)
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
    let state = site.edition().moment.value.state;
    let is_well = state != summary::State::Stuck;
    let status = if is_well { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, [(header::CONTENT_TYPE, JSON)], to_json(&json!({ "ok": is_well, "state": state })))
        .into_response()
}
