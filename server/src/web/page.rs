//! The browser client's files, which `build.rs` has put inside the program.

use std::sync::OnceLock;

use axum::Router;
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::get;
use latehome_net::web::PAGE_PATH;

use super::document::{Document, HTML, SVG};

struct PageFile {
    name: &'static str,
    plain: &'static [u8],
    gzipped: &'static [u8],
    /// Made at the first request, so that a server that no browser visits never reads the file.
    document: OnceLock<Document>,
}

// This defines `static FILES: [PageFile; _]`.
include!(concat!(env!("OUT_DIR"), "/page_files.rs"));

/// The routes that serve the files, if they are built in. They are enough to watch replays in.
pub(crate) fn routes() -> Option<Router> {
    let serve = |file: &'static PageFile| get(async move |request| file.answer(&request));
    let index = FILES.iter().find(|file| file.name == "index.html")?;
    let page =
        Router::new().route(PAGE_PATH, serve(index)).route(&format!("{PAGE_PATH}/"), serve(index));
    Some(FILES.iter().fold(page, |routes, file| {
        routes.route(&format!("{PAGE_PATH}/{}", file.name), serve(file))
    }))
}

impl PageFile {
    fn answer(&self, request: &HeaderMap) -> Response {
        let make = || Document::new(self.media_type(), self.plain).already_gzipped(self.gzipped);
        self.document.get_or_init(make).answer(request)
    }

    fn media_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("html") => HTML,
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => SVG,
            Some("wasm") => "application/wasm",
            _ => "text/plain; charset=utf-8",
        }
    }
}
