//! `/health`, which tells a monitor whether the server is working.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;

use super::document::JSON;

/// A thread that has been silent for this long is stuck, most likely on its disk.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

/// When the thread that runs the server was last seen to be working.
#[derive(Clone, Debug)]
pub(crate) struct Heartbeat(Arc<Mutex<Instant>>);

impl Heartbeat {
    pub(crate) fn start() -> Self {
        Self(Arc::new(Instant::now().into()))
    }

    /// `/health` fails unless this is called every few seconds.
    pub(crate) fn beat(&self) {
        *self.0.lock() = Instant::now();
    }

    /// The answer to `/health`. A server that knows that it is stuck gives no `state`.
    pub(crate) fn health(&self, state: Option<impl Serialize>) -> Response {
        let (status, body) = match state.filter(|_| self.0.lock().elapsed() <= LONGEST_SILENCE) {
            Some(state) => (StatusCode::OK, json!({ "ok": true, "state": state })),
            None => (StatusCode::SERVICE_UNAVAILABLE, json!({ "ok": false, "state": "stuck" })),
        };
        let headers = [(CONTENT_TYPE, JSON), (CACHE_CONTROL, "no-cache")];
        (status, headers, body.to_string()).into_response()
    }
}
