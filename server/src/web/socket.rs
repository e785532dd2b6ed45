//! The route on which the game's page opens its WebSocket.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::routing::get;
use latehome_net::web::{PAGE_PATH, SOCKET_PATH};
use latehome_net::wire::LARGEST_TO_SERVER;
use tokio::sync::Semaphore;

use super::{NO_PAGE, page, within_file_limit};

/// Inputs are a few dozen bytes, and there may be a thousand sockets.
const READ_BUFFER: usize = 2 << 10;

/// The game's page, and the WebSocket that it opens. Each socket is given to `run`, up to `most_sockets`
/// at a time.
pub(crate) fn game_routes<Running: Future<Output = Option<()>> + Send>(
    most_sockets: usize,
    run: impl FnOnce(WebSocket, IpAddr) -> Running + Clone + Send + Sync + 'static,
) -> Router {
    let places = Arc::new(Semaphore::new(within_file_limit(most_sockets, 2)));
    let open = async move |caller: ConnectInfo<SocketAddr>, headers, upgrade: WebSocketUpgrade| {
        if !is_from_own_page(&headers) {
            let why = "Only the page that this server serves may open this socket";
            return (StatusCode::FORBIDDEN, why).into_response();
        }
        let Ok(place) = places.try_acquire_owned() else {
            return (StatusCode::SERVICE_UNAVAILABLE, "The server is busy").into_response();
        };
        // A frame is one byte more than its message.
        let largest = LARGEST_TO_SERVER + 1;
        let upgrade =
            upgrade.read_buffer_size(READ_BUFFER).max_frame_size(largest).max_message_size(largest);
        upgrade.on_upgrade(async move |socket| {
            run(socket, caller.ip().to_canonical()).await;
            drop(place);
        })
    };
    let missing = || Router::new().route(PAGE_PATH, get((StatusCode::NOT_FOUND, NO_PAGE)));
    page::routes().unwrap_or_else(missing).route(SOCKET_PATH, get(open))
}

/// A browser always says which site's page is calling. Other programs say nothing, and could say
/// anything.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let Some(origin) = headers.get(ORIGIN) else { return true };
    let site = origin.to_str().ok().and_then(|origin| Some(origin.split_once("://")?.1));
    let host = headers.get(HOST).and_then(|host| host.to_str().ok());
    site.zip(host).is_some_and(|(site, host)| site.eq_ignore_ascii_case(host))
}
