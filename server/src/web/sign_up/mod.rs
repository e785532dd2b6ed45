//! Where people enter themselves: a page, and the route that it sends their names to.

mod gate;
mod page;

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use bytes::Bytes;
use latehome_formats::report::to_json;
use latehome_net::Timestamp;
use latehome_net::web::SIGN_UP_PAGE;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::oneshot;

use gate::{Barred, Gate};
pub(crate) use page::Invitation;

use super::Guest;
use super::document::{Document, HTML, JSON};
use crate::tournament::{Applicant, NoPlace, Place, SignUpState};

const LARGEST_REQUEST: usize = 4 << 10;
/// A shorter token could be guessed, and would give its place away.
const SHORTEST_TOKEN: usize = 16;

/// Where the answer to one applicant goes.
pub(crate) type Outcome = oneshot::Sender<Result<Place, NoPlace>>;

/// What the director's thread shares with the web server's.
pub(crate) struct SignUp {
    invitation: Invitation,
    state: Mutex<SignUpState>,
    gate: Mutex<Gate>,
    apply: Box<dyn Fn(Applicant, Outcome) + Send + Sync>,
}

#[derive(Deserialize)]
struct Request {
    name: String,
    word: Option<String>,
    token: Option<String>,
}

impl SignUp {
    /// Those who get past the `word` and the rate are handed to `apply`, which must not wait.
    pub(crate) fn new(
        invitation: Invitation,
        state: SignUpState,
        apply: impl Fn(Applicant, Outcome) + Send + Sync + 'static,
    ) -> Arc<Self> {
        let gate = Gate::new(invitation.word.as_deref()).into();
        Arc::new(Self { invitation, state: state.into(), gate, apply: Box::new(apply) })
    }

    pub(crate) fn show(&self, state: SignUpState) {
        *self.state.lock() = state;
    }

    /// The page needs the scoreboard's `style.css` and `icon.svg` beside it.
    pub(crate) fn routes(self: Arc<Self>) -> Router {
        let file = |kind, text: &'static str| {
            let file = Document::new(kind, text);
            get(async move |request: HeaderMap| file.answer(&request))
        };
        Router::new()
            .route(&format!("/{SIGN_UP_PAGE}"), get(show_page))
            .route("/sign-up.css", file("text/css", include_str!("sign-up.css")))
            .route("/sign-up.js", file("text/javascript", include_str!("sign-up.js")))
            .route("/api/sign-up", post(sign_up).layer(DefaultBodyLimit::max(LARGEST_REQUEST)))
            .with_state(self)
    }
}

async fn show_page(site: State<Arc<SignUp>>, request: HeaderMap) -> Response {
    let page = page::render(&site.invitation, *site.state.lock()).into_string();
    let policy = [(header::CONTENT_SECURITY_POLICY, "default-src 'self'")];
    (policy, Document::new(HTML, page).answer(&request)).into_response()
}

async fn sign_up(site: State<Arc<SignUp>>, guest: Guest, body: Bytes) -> Response {
    if !guest.is_from_own_page {
        return refusal(StatusCode::FORBIDDEN, "Only this server's own page may sign people up.");
    }
    let Ok(Request { name, word, token }) = serde_json::from_slice(&body) else {
        return refusal(
            StatusCode::BAD_REQUEST,
            r#"Send JSON such as {"name": "Ann", "word": "orbit"}."#,
        );
    };
    if token.as_ref().is_some_and(|token| token.len() < SHORTEST_TOKEN) {
        let why = format!("A token is at least {SHORTEST_TOKEN} random characters.");
        return refusal(StatusCode::BAD_REQUEST, &why);
    }
    let admitted =
        site.gate.lock().admit(Timestamp::now(), guest.address, &word.unwrap_or_default());
    match admitted {
        Ok(()) => {}
        Err(Barred::WrongWord) => {
            return refusal(
                StatusCode::FORBIDDEN,
                "That isn't the word. The organiser can tell you it.",
            );
        }
        Err(Barred::TooFast(wait)) => {
            let seconds = [(header::RETRY_AFTER, wait.as_secs_f64().ceil().to_string())];
            let why = "Many people are signing up from your network.";
            return (seconds, refusal(StatusCode::TOO_MANY_REQUESTS, why)).into_response();
        }
    }
    let (outcome, answered) = oneshot::channel();
    (site.apply)(Applicant { name, token }, outcome);
    match answered.await.unwrap_or(Err(NoPlace::Unstored)) {
        Ok(place) => answer(StatusCode::OK, &place),
        Err(why) => refusal(status_of(&why), &why.to_string()),
    }
}

fn status_of(why: &NoPlace) -> StatusCode {
    match why {
        NoPlace::BadName(_) => StatusCode::BAD_REQUEST,
        NoPlace::Taken(_) | NoPlace::Full | NoPlace::Closed => StatusCode::CONFLICT,
        NoPlace::Unstored => StatusCode::SERVICE_UNAVAILABLE,
    }
}

fn refusal(status: StatusCode, why: &str) -> Response {
    answer(status, &json!({ "error": why }))
}

fn answer(status: StatusCode, body: &impl Serialize) -> Response {
    let headers = [
        (header::CONTENT_TYPE, JSON),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (status, headers, to_json(body)).into_response()
}
