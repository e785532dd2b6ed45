//! The browser client's files, which `build.rs` has put inside the program.

use std::sync::OnceLock;

use axum::Router;
use axum::extract::RawQuery;
use axum::http::HeaderMap;
use axum::response::{Redirect, Response};
use axum::routing::get;
use latehome_net::web::PAGE_PATH;

use super::document::{Document, HTML, SVG};

const INDEX: &str = "index.html";
/// The line of the index that [`SERVED`] replaces.
const MARKER: &str = "<!-- server -->";
/// Tells the page where its files and its socket are, from where it is itself, so that it works under a
/// proxy's path. A static site's page has no socket.
const SERVED: &str = r#"<base href="play/"><meta name="game-socket" content="play/socket">"#;

struct PageFile {
    name: &'static str,
    plain: &'static [u8],
    gzipped: &'static [u8],
    /// Made at the first request, so that a server that no browser visits never reads the file.
    document: OnceLock<Document>,
}

// This defines `static FILES: [PageFile; _]`.
include!(concat!(env!("OUT_DIR"), "/page_files.rs"));

/// Whether this build has the page.
pub(crate) fn is_built_in() -> bool {
    FILES.iter().any(|file| file.name == INDEX)
}

/// Each file's name and contents. By themselves they are a static site, which has no game server.
pub(super) fn files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    FILES.iter().map(|file| (file.name, file.plain))
}

/// The routes that serve the files, if they are built in. They are enough to watch replays in.
pub(crate) fn routes() -> Option<Router> {
    let add = |routes: Router, file: &'static PageFile| {
        let (path, serve) =
            (format!("{PAGE_PATH}/{}", file.name), get(async move |request| file.answer(&request)));
        match file.name {
            INDEX => routes.route(PAGE_PATH, serve).route(&path, get(up_to_page)),
            _ => routes.route(&path, serve),
        }
    };
    let folder = Router::new().route(&format!("{PAGE_PATH}/"), get(up_to_page));
    is_built_in().then(|| FILES.iter().fold(folder, add))
}

/// The page's links are right only at its own address, so those in its folder lead there.
async fn up_to_page(RawQuery(query): RawQuery) -> Redirect {
    let query = query.map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("..{PAGE_PATH}{query}"))
}

impl PageFile {
    fn answer(&self, request: &HeaderMap) -> Response {
        let make = || match self.name {
            INDEX => {
                Document::new(HTML, String::from_utf8_lossy(self.plain).replace(MARKER, SERVED))
            }
            _ => Document::new(self.media_type(), self.plain).already_gzipped(self.gzipped),
        };
        self.document.get_or_init(make).answer(request)
    }

    fn media_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => SVG,
            Some("wasm") => "application/wasm",
            _ => "text/plain; charset=utf-8",
        }
    }
}
