//! The browser client's files, which `build.rs` has put inside the program.

use axum::Router;
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, VARY,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use latehome_net::web::PAGE_PATH;

struct PageFile {
    name: &'static str,
    /// The HTTP entity tag, which changes when the file does.
    tag: &'static str,
    plain: &'static [u8],
    gzipped: &'static [u8],
}

static FILES: &[PageFile] = include!(concat!(env!("OUT_DIR"), "/page_files.rs"));

/// The routes that serve them, if they are built in.
pub(crate) fn routes() -> Option<Router> {
    let serve = |file: &'static PageFile| get(async move |headers| file.respond(&headers));
    let index = FILES.iter().find(|file| file.name == "index.html")?;
    let page =
        Router::new().route(PAGE_PATH, serve(index)).route(&format!("{PAGE_PATH}/"), serve(index));
    Some(FILES.iter().fold(page, |routes, file| {
        routes.route(&format!("{PAGE_PATH}/{}", file.name), serve(file))
    }))
}

pub(super) fn takes_gzip(request: &HeaderMap) -> bool {
    items(request, ACCEPT_ENCODING).any(|encoding| encoding == "gzip")
}

impl PageFile {
    fn respond(&self, request: &HeaderMap) -> Response {
        // A browser keeps the file, but asks each time whether it has changed. Tomorrow's server at
        // this address may be another version, and the game must match it.
        let caching = [(ETAG, self.tag), (CACHE_CONTROL, "no-cache"), (VARY, "accept-encoding")];
        if items(request, IF_NONE_MATCH).any(|tag| tag == self.tag) {
            return (StatusCode::NOT_MODIFIED, caching).into_response();
        }
        let kind = [(CONTENT_TYPE, self.media_type()), (X_CONTENT_TYPE_OPTIONS, "nosniff")];
        if takes_gzip(request) {
            (caching, kind, [(CONTENT_ENCODING, "gzip")], self.gzipped).into_response()
        } else {
            (caching, kind, self.plain).into_response()
        }
    }

    fn media_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            Some("wasm") => "application/wasm",
            _ => "text/plain; charset=utf-8",
        }
    }
}

/// The items of a header that is a list.
fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

#[cfg(test)]
mod tests {
    use axum::body::HttpBody;

    use super::*;

    #[test]
    fn a_file_goes_compressed_to_those_who_ask_and_not_at_all_to_those_who_have_it() {
        let file = PageFile { name: "a.wasm", tag: "W/\"1\"", plain: &[0; 9], gzipped: &[0; 4] };
        let answer = |name, value: &str| {
            let response = file.respond(&HeaderMap::from_iter([(name, value.parse().unwrap())]));
            let is_gzipped = response.headers().contains_key(CONTENT_ENCODING);
            (response.status().as_u16(), is_gzipped, response.body().size_hint().lower())
        };
        assert_eq!(answer(ACCEPT_ENCODING, "deflate, gzip"), (200, true, 4));
        assert_eq!(answer(ACCEPT_ENCODING, "gzip;q=0, identity"), (200, false, 9));
        assert_eq!(answer(IF_NONE_MATCH, "W/\"0\", W/\"1\""), (304, false, 0));
        assert_eq!(answer(IF_NONE_MATCH, "W/\"0\""), (200, false, 9));
    }
}
