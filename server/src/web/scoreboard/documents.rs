//! The scoreboard's pages and JSON. Each is made once after each change, however many are watching.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use latehome_formats::report::to_json;
use latehome_shared::random::Digest;
use serde_json::json;

use super::pages::{self, Tab};
use crate::tournament::live_status::LiveStatus;
use crate::tournament::summary::Summary;

const HTML: &str = "text/html; charset=utf-8";
pub(super) const JSON: &str = "application/json";

/// A body, and the tag by which a browser knows that it has it already.
#[derive(Clone)]
pub(super) struct Document {
    kind: &'static str,
    pub(super) body: Bytes,
    tag: String,
}

/// A value, and the documents that have been made of it.
struct Cached<T> {
    value: T,
    documents: Mutex<BTreeMap<String, Document>>,
}

/// The tournament as it was last shown.
#[derive(Clone)]
pub(super) struct Edition {
    summary: Arc<Cached<Summary>>,
    status: Arc<Cached<LiveStatus>>,
    /// Whether the game is served beside the scoreboard.
    has_game: bool,
}

impl Document {
    pub(super) fn new(kind: &'static str, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        Self { kind, tag: format!("\"{:x}\"", Digest::default().bytes(&body).finish()), body }
    }

    pub(super) fn answer(self, request: &HeaderMap) -> Response {
        let is_held = request.get(header::IF_NONE_MATCH).is_some_and(|tag| *tag == self.tag);
        let headers = [(header::CONTENT_TYPE, self.kind), (header::ETAG, &self.tag)];
        if is_held {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, self.body.clone()).into_response()
        }
    }
}

impl<T> Cached<T> {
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
    pub(super) fn new(summary: Summary, status: LiveStatus, has_game: bool) -> Self {
        Self { summary: Cached::of(summary), status: Cached::of(status), has_game }
    }

    pub(super) fn revise(&mut self, summary: Option<Summary>, status: LiveStatus) {
        self.status = Cached::of(status);
        if let Some(summary) = summary {
            self.summary = Cached::of(summary);
        }
    }

    pub(super) fn summary(&self) -> &Summary {
        &self.summary.value
    }

    pub(super) fn status(&self) -> &LiveStatus {
        &self.status.value
    }

    pub(super) fn race_page(&self, number: u32) -> Option<Document> {
        let page = pages::race(self.summary(), self.summary().race(number)?, self.has_game);
        Some(Document::new(HTML, page.into_string()))
    }

    /// The parts of the pages that keep themselves up to date.
    pub(super) fn part(&self, name: &str) -> Option<Document> {
        Some(match name {
            "now" => self
                .status
                .document(name, HTML, |status| pages::now(status, self.has_game).into_string()),
            _ => {
                let tab = Tab::ALL.into_iter().find(|tab| tab.part() == name)?;
                self.summary.document(name, HTML, |summary| tab.render(summary).into_string())
            }
        })
    }

    pub(super) fn api(&self, name: &str) -> Option<Document> {
        let render: fn(&Summary) -> String = match name {
            "now" => return Some(self.status.document("api", JSON, to_json)),
            "tournament" => to_json,
            "standings" => |summary| to_json(&json!({ "standings": summary.standings })),
            "bracket" => |summary| to_json(&json!({ "stages": summary.stages })),
            "races" => |summary| to_json(&json!({ "races": summary.races })),
            "rulings" => |summary| to_json(&json!({ "rulings": summary.rulings })),
            _ => return None,
        };
        Some(self.summary.document(&format!("api/{name}"), JSON, render))
    }

    pub(super) fn page(&self, tab: Tab) -> Option<Document> {
        let (now, main) = (self.part("now")?.body, self.part(tab.part())?.body);
        let [now, main] = [&now, &main].map(|part| String::from_utf8_lossy(part));
        Some(Document::new(HTML, pages::tab(&self.summary.value, tab, &now, &main).into_string()))
    }
}
