//! Something to serve from memory. It is hashed and compressed once, however many ask for it.

use std::io::Read;
use std::sync::{Arc, OnceLock};

use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use flate2::Compression;
use flate2::read::GzEncoder;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use latehome_shared::random::Digest;

pub(super) const HTML: &str = "text/html; charset=utf-8";
pub(super) const JSON: &str = "application/json";
pub(super) const SVG: &str = "image/svg+xml";

#[derive(Clone)]
pub(super) struct Document {
    media_type: &'static str,
    pub(super) body: Bytes,
    /// Compression matters because a room's phones use the same Wi-Fi that its pilots fly by.
    gzipped: Arc<OnceLock<Bytes>>,
    /// A browser sends the tag back to ask whether its copy is still good.
    tag: ETag,
}

impl Document {
    pub(super) fn new(media_type: &'static str, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        let tag = format!("W/\"{:x}\"", Digest::default().bytes(&body).finish());
        let tag = tag.parse().expect("hexadecimal digits in quotes are an entity tag");
        Self { media_type, body, gzipped: Arc::default(), tag }
    }

    /// For a body that would hold up the browsers' sockets if it were compressed on their thread.
    pub(super) fn already_gzipped(self, gzipped: &'static [u8]) -> Self {
        Self { gzipped: Arc::new(Bytes::from(gzipped).into()), ..self }
    }

    pub(super) fn answer(&self, request: &HeaderMap) -> Response {
        let headers = [
            (header::CONTENT_TYPE, self.media_type),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            // A browser keeps its copy, but asks each time whether it has changed. Even the game may
            // have, since tomorrow's server at this address may be another version.
            (header::CACHE_CONTROL, "no-cache"),
            (header::VARY, "accept-encoding"),
        ];
        let known = request.typed_get::<IfNoneMatch>();
        let mut response = if known.is_some_and(|tags| !tags.precondition_passes(&self.tag)) {
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else if takes_gzip(request) {
            let gzipped = self.gzipped.get_or_init(|| gzip(&self.body)).clone();
            (headers, [(header::CONTENT_ENCODING, "gzip")], gzipped).into_response()
        } else {
            (headers, self.body.clone()).into_response()
        };
        response.headers_mut().typed_insert(self.tag.clone());
        response
    }
}

fn takes_gzip(request: &HeaderMap) -> bool {
    let lines = request.get_all(header::ACCEPT_ENCODING).into_iter();
    let mut encodings =
        lines.filter_map(|line| line.to_str().ok()).flat_map(|line| line.split(','));
    encodings.any(|encoding| encoding.trim() == "gzip")
}

fn gzip(plain: &[u8]) -> Bytes {
    let mut gzipped = Vec::new();
    GzEncoder::new(plain, Compression::fast()).read_to_end(&mut gzipped).expect("it is in memory");
    gzipped.into()
}

#[cfg(test)]
mod tests {
    use axum::body::HttpBody;
    use axum::http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, ETAG, IF_NONE_MATCH};

    use super::*;

    #[test]
    fn a_document_goes_compressed_to_those_who_ask_and_not_at_all_to_those_who_have_it() {
        let document = Document::new(HTML, "123456789").already_gzipped(&[0; 4]);
        let answer = |name, value: &str| {
            let request = HeaderMap::from_iter([(name, value.parse().unwrap())]);
            let response = document.answer(&request);
            let is_gzipped = response.headers().contains_key(CONTENT_ENCODING);
            (response.status().as_u16(), is_gzipped, response.body().size_hint().lower())
        };
        assert_eq!(answer(ACCEPT_ENCODING, "deflate, gzip"), (200, true, 4));
        assert_eq!(answer(ACCEPT_ENCODING, "gzip;q=0, identity"), (200, false, 9));
        let first = document.answer(&HeaderMap::new());
        let tag = first.headers()[ETAG].to_str().unwrap();
        assert_eq!(answer(IF_NONE_MATCH, &format!("W/\"0\", {tag}")), (304, false, 0));
        assert_eq!(answer(IF_NONE_MATCH, "W/\"0\""), (200, false, 9));
    }
}
