//! One thing to serve. It is hashed and compressed once, however many ask for it.

use std::io::Read;
use std::sync::{Arc, OnceLock};

use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use flate2::Compression;
use flate2::read::GzEncoder;
use latehome_shared::random::Digest;

use crate::web::page::takes_gzip;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const JSON: &str = "application/json";
pub(super) const SVG: &str = "image/svg+xml";

#[derive(Clone)]
pub(super) struct Document {
    kind: &'static str,
    pub(super) body: Bytes,
    /// A room's phones follow a race over the same Wi-Fi that its pilots fly by.
    gzipped: Arc<OnceLock<Bytes>>,
    /// By this a browser knows that it has it already.
    tag: String,
}

impl Document {
    pub(super) fn new(kind: &'static str, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        let tag = format!("W/\"{:x}\"", Digest::default().bytes(&body).finish());
        Self { kind, body, gzipped: Arc::default(), tag }
    }

    pub(super) fn answer(&self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, self.kind),
            (header::ETAG, &self.tag),
            (header::VARY, "accept-encoding"),
        ];
        if request.get(header::IF_NONE_MATCH).is_some_and(|tag| *tag == self.tag) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else if takes_gzip(request) {
            let gzipped = self.gzipped.get_or_init(|| gzip(&self.body)).clone();
            (headers, [(header::CONTENT_ENCODING, "gzip")], gzipped).into_response()
        } else {
            (headers, self.body.clone()).into_response()
        }
    }
}

fn gzip(plain: &[u8]) -> Bytes {
    let mut gzipped = Vec::new();
    GzEncoder::new(plain, Compression::fast()).read_to_end(&mut gzipped).expect("it is in memory");
    gzipped.into()
}
