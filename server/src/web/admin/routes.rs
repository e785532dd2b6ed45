//! What is at which address, and what a request must show to get there.

use std::sync::Arc;
use std::thread;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Path, RawQuery, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use bytes::Bytes;
use maud::Markup;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, oneshot};

use super::caller::{Caller, Refusal};
use super::pieces::Query;
use super::receipts::Receipts;
use super::{outcome, screens};
use crate::access_key::AccessKey;
use crate::admin::Desk;
use crate::answer::Answer;
use crate::web::Guest;
use crate::web::document::{Document, JSON};

/// How many requests may wait for the server at once. Any more wait for their turn.
const MOST_AT_ONCE: usize = 16;
const LARGEST_REQUEST: usize = 8 << 10;
const LONGEST_ID: usize = 128;
/// Nothing is loaded from elsewhere, and no other site may show the page in a frame, to steal a tap.
const HEADERS: [(header::HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];
const SCRIPT: &str = "text/javascript";
/// The page's files. Their addresses follow their places in the source, so that imports work in both.
const FILES: [(&str, &str, &str); 6] = [
    ("/admin/style.css", "text/css", include_str!("style.css")),
    ("/admin/scripts/page.js", SCRIPT, include_str!("scripts/page.js")),
    ("/admin/scripts/orders.js", SCRIPT, include_str!("scripts/orders.js")),
    ("/admin/scripts/screen.js", SCRIPT, include_str!("scripts/screen.js")),
    ("/admin/scripts/server.js", SCRIPT, include_str!("scripts/server.js")),
    ("/scoreboard/scripts/morph.js", SCRIPT, include_str!("../scoreboard/scripts/morph.js")),
];

struct AdminSite {
    desk: Arc<Desk>,
    receipts: Receipts,
    turns: Arc<Semaphore>,
}

type Site = State<Arc<AdminSite>>;

/// The body of a request that gives an order.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OrderBody {
    order: Vec<String>,
}

pub(crate) fn routes(desk: Arc<Desk>) -> Router {
    let mut router = Router::new();
    for (path, kind, text) in FILES {
        let file = Document::new(kind, text);
        router = router.route(path, get(async move |request: HeaderMap| file.answer(&request)));
    }
    let (receipts, turns) = (Receipts::default(), Arc::new(Semaphore::new(MOST_AT_ONCE)));
    router
        .route("/admin", get(page))
        .route("/admin/screen/{name}", get(screen))
        .route("/admin/order", post(order_from_page))
        .route("/api/admin", post(order_from_script))
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .layer(axum::middleware::map_response(finish))
        .with_state(Arc::new(AdminSite { desk, receipts, turns }))
}

async fn finish(mut response: Response) -> Response {
    let challenge = (response.status() == StatusCode::UNAUTHORIZED)
        .then_some((header::WWW_AUTHENTICATE, "Bearer"));
    for (name, value) in HEADERS.into_iter().chain(challenge) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The page has nothing in it until its script has shown a key. It isn't there until a link is made.
async fn page(State(site): Site) -> Response {
    let is_on = site.aside(|site| Ok(!site.desk.links.holders()?.is_empty())).await;
    html(
        is_on.and_then(|is_on| {
            let why = "the organiser's page is off: `latehome-server admin link` turns it on";
            is_on.then(screens::empty_page).ok_or(Refusal::new(StatusCode::NOT_FOUND, why))
        }),
        screens::closed_page,
    )
}

async fn screen(
    State(site): Site,
    Path(name): Path<String>,
    RawQuery(query): RawQuery,
    guest: Guest,
    request: HeaderMap,
) -> Response {
    let query = Query::parse(&query.unwrap_or_default());
    let draw = move |_: &AdminSite, caller: &Caller<'_>| Ok(screens::draw(caller, &name, &query));
    match site.attend(guest, &request, draw).await {
        Ok((status, screen)) => (status, Html(screen.into_string())).into_response(),
        Err(refusal) => html(Err(refusal), screens::closed),
    }
}

async fn order_from_page(site: Site, guest: Guest, request: HeaderMap, body: Bytes) -> Response {
    let given = site.0.give(guest, &request, body).await;
    html(given.map(|(words, answer)| outcome::of(&words, answer)), outcome::refused)
}

async fn order_from_script(site: Site, guest: Guest, request: HeaderMap, body: Bytes) -> Response {
    let (status, json): (_, Value) = match site.0.give(guest, &request, body).await {
        Ok((_, answer)) => (StatusCode::OK, answer.json),
        Err(Refusal { status, why }) => (status, json!({ "error": why })),
    };
    (status, [(header::CONTENT_TYPE, JSON)], json.to_string()).into_response()
}

fn html(markup: Result<Markup, Refusal>, explain: fn(&str) -> Markup) -> Response {
    let (status, markup) = match markup {
        Ok(markup) => (StatusCode::OK, markup),
        Err(Refusal { status, why }) => (status, explain(&why)),
    };
    (status, Html(markup.into_string())).into_response()
}

impl AdminSite {
    /// Gives the order in `body`, and returns its words with its answer.
    async fn give(
        self: Arc<Self>,
        guest: Guest,
        request: &HeaderMap,
        body: Bytes,
    ) -> Result<(Vec<String>, Answer), Refusal> {
        let id = request.get("idempotency-key");
        let id = id.map(|id| String::from_utf8_lossy(id.as_bytes()).into_owned());
        let bad = |why| Refusal::new(StatusCode::BAD_REQUEST, why);
        self.attend(guest, request, move |site, caller| {
            let OrderBody { order } = serde_json::from_slice(&body).map_err(|error| {
                bad(format!(r#"the body must be like {{"order": ["status"]}}: {error}"#))
            })?;
            let answer = match id {
                None => caller.give(&order),
                Some(id) if id.len() <= LONGEST_ID => site.receipts.give_once(caller, id, &order),
                Some(_) => Err(bad(format!("an Idempotency-Key has {LONGEST_ID} bytes at most"))),
            };
            Ok((order, answer?))
        })
        .await
    }

    /// Does `work` for the holder of the request's key.
    async fn attend<T: Send + 'static>(
        self: Arc<Self>,
        guest: Guest,
        request: &HeaderMap,
        work: impl FnOnce(&Self, &Caller<'_>) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let no_key = "no key was given: open the link that an organiser made for you";
        let key = AccessKey::presented_in(request)
            .ok_or(Refusal::new(StatusCode::UNAUTHORIZED, no_key))?;
        if !guest.is_from_own_page {
            let why = "another site's page may not give orders";
            return Err(Refusal::new(StatusCode::FORBIDDEN, why));
        }
        self.aside(move |site| work(site, &Caller::admit(&site.desk, &key)?)).await
    }

    /// Does `work` on a thread of its own, since it waits for the disk. It goes on to its end even if the
    /// browser goes away. The web server's one thread for slow work could be busy with a chart.
    async fn aside<T: Send + 'static>(
        self: Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = self.turns.clone().acquire_owned().await;
        let (sender, outcome) = oneshot::channel();
        let run = move || {
            sender.send(work(&self)).ok();
            drop(turn);
        };
        // If no thread can be started, the sender is dropped.
        thread::Builder::new().name("order".into()).spawn(run).ok();
        outcome
            .await
            .unwrap_or(Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy")))
    }
}
