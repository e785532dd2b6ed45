//! The routes of an author's own page, and of `submit`. Only the page's empty frame is served without a key.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use futures_util::StreamExt;
use latehome_formats::report::to_json;
use latehome_net::Timestamp;
use serde::Serialize;
use serde_json::json;
use tracing::warn;

use super::ScoreboardSite;
use super::pages::author as page;
use crate::access_key::AccessKey;
use crate::authors::{AUTHOR_PAGE, Authors, NotNow, Place};
use crate::bot_files::MOST_BYTES;
use crate::web::document::{Document, HTML, JSON};

#[derive(Clone)]
struct AuthorSite {
    site: Arc<ScoreboardSite>,
    authors: Arc<Authors>,
}

/// The place of the author whose key a request has.
struct Own(Arc<Place>);

/// A request that isn't carried out: its status, and the reason for people.
struct Refused(StatusCode, String);

type Answer = Result<Response, Refused>;

pub(super) fn router(site: Arc<ScoreboardSite>, authors: Arc<Authors>) -> Router {
    let file = |kind, text: &'static str| {
        let file = Document::new(kind, text);
        get(async move |request: HeaderMap| file.answer(&request))
    };
    Router::new()
        .route(&format!("/{AUTHOR_PAGE}"), get(frame))
        .route("/author.css", file("text/css", include_str!("author.css")))
        .route("/author.js", file("text/javascript", include_str!("scripts/author.js")))
        .route("/api/author", get(overview))
        .route("/api/author/page", get(contents))
        .route("/api/author/upload/{name}", post(upload))
        .route("/api/author/versions/{number}", get(version))
        .route("/api/author/versions/{number}/fly", post(go_back))
        .layer(axum::middleware::map_response(keep_private))
        .with_state(AuthorSite { site, authors })
}

async fn keep_private(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

impl FromRequestParts<AuthorSite> for Own {
    type Rejection = Refused;

    async fn from_request_parts(request: &mut Parts, shared: &AuthorSite) -> Result<Self, Refused> {
        let place =
            AccessKey::presented_in(&request.headers).and_then(|key| shared.authors.place_of(&key));
        let why = "this link isn't whole, or has been replaced: ask the organiser for a new one";
        place.map(Self).ok_or(Refused(StatusCode::UNAUTHORIZED, why.to_owned()))
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        (self.0, in_json(&json!({ "error": self.1 }))).into_response()
    }
}

impl From<NotNow> for Refused {
    fn from(why: NotNow) -> Self {
        match why {
            NotNow::Busy => {
                Self(StatusCode::CONFLICT, "your last version is still being sent or tried".into())
            }
            NotNow::TooOften(wait) => Self(
                StatusCode::TOO_MANY_REQUESTS,
                format!("you are handing in too often: wait {} s", wait.as_secs() + 1),
            ),
        }
    }
}

fn in_json(value: &impl Serialize) -> Response {
    ([(header::CONTENT_TYPE, JSON)], to_json(value)).into_response()
}

async fn frame(State(shared): State<AuthorSite>, request: HeaderMap) -> Response {
    Document::new(HTML, page::frame(shared.site.edition().board()).into_string()).answer(&request)
}

async fn contents(State(shared): State<AuthorSite>, Own(place): Own, request: HeaderMap) -> Answer {
    on_disk(move || {
        let (edition, folder) = (shared.site.edition(), &shared.site.folder);
        let contents = page::contents(edition.board(), &place.author(), folder).into_string();
        io::Result::Ok(Document::new(HTML, contents).answer(&request))
    })
    .await
}

async fn overview(Own(place): Own) -> Response {
    let author = place.author();
    in_json(&json!({ "name": author.name, "flying": author.flying, "versions": author.versions }))
}

async fn version(Own(place): Own, Path(number): Path<u32>) -> Answer {
    let unknown = || Refused(StatusCode::NOT_FOUND, format!("there is no version {number}"));
    place.author().version(number).map(in_json).ok_or_else(unknown)
}

async fn go_back(Own(place): Own, Path(number): Path<u32>) -> Answer {
    let own = place.clone();
    if place.author().flying != Some(number) && !on_disk(move || own.go_back_to(number)).await? {
        let why = format!("version {number} wasn't accepted, or is no longer kept");
        return Err(Refused(StatusCode::NOT_FOUND, why));
    }
    Ok(overview(Own(place)).await)
}

/// Takes the body as a file called `name`, and answers with its version, which has yet to be tried.
async fn upload(Own(place): Own, Path(name): Path<String>, body: Body) -> Answer {
    check_length(body.size_hint().lower())?;
    let turn = match place.take_turn(Timestamp::now()) {
        Ok(turn) => turn,
        Err(not_now) => {
            // A sender who is cut off in mid-file never reads the answer.
            receive(body, None).await?;
            return Err(not_now.into());
        }
    };
    let (turn, spool) = on_disk(|| turn.spool().map(|spool| (turn, Arc::new(spool)))).await?;
    receive(body, Some(&spool)).await?;
    let number = on_disk(move || turn.hand_in(&name, spool)).await?;
    Ok((StatusCode::ACCEPTED, version(Own(place), Path(number)).await?).into_response())
}

/// Reads all of `body`, into the `spool` if there is one.
async fn receive(body: Body, spool: Option<&Arc<File>>) -> Result<(), Refused> {
    let (mut pieces, mut length) = (body.into_data_stream(), 0);
    while let Some(piece) = pieces.next().await {
        let cut_short = |_| Refused(StatusCode::BAD_REQUEST, "the file didn't all arrive".into());
        let piece = piece.map_err(cut_short)?;
        length += piece.len() as u64;
        check_length(length)?;
        if let Some(mut spool) = spool.cloned() {
            on_disk::<_, io::Error>(move || spool.write_all(&piece)).await?;
        }
    }
    Ok(())
}

fn check_length(length: u64) -> Result<(), Refused> {
    let why = || format!("the file is too large: the limit is {} MiB", MOST_BYTES >> 20);
    (length <= MOST_BYTES)
        .then_some(())
        .ok_or_else(|| Refused(StatusCode::PAYLOAD_TOO_LARGE, why()))
}

/// Does `work` on the thread for slow work. The organiser's log says why it failed, and the author isn't told.
async fn on_disk<T: Send + 'static, E: ToString>(
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, Refused> {
    let done = tokio::task::spawn_blocking(|| work().map_err(|error| error.to_string())).await;
    done.unwrap_or_else(|bug| Err(bug.to_string())).map_err(|why| {
        warn!("what an author sent can't be stored. {why}");
        let why = "the server can't write to its disk, so tell the organiser";
        Refused(StatusCode::SERVICE_UNAVAILABLE, why.to_owned())
    })
}
