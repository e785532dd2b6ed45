//! The route on which the game's page opens its WebSocket.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::get;
use latehome_net::web::{PAGE_PATH, SOCKET_PATH};
use latehome_net::wire::LARGEST_TO_SERVER;
use tokio::sync::Semaphore;

use super::{Guest, NO_PAGE, page, within_file_limit};

/// Inputs are a few dozen bytes, and there may be a thousand sockets.
const READ_BUFFER: usize = 2 << 10;

/// The game's page, and the WebSocket that it opens. Each socket is given to `run`, up to `most_sockets`
/// at a time.
pub(crate) fn game_routes<Running: Future<Output = Option<()>> + Send>(
    most_sockets: usize,
    run: impl FnOnce(WebSocket, IpAddr) -> Running + Clone + Send + Sync + 'static,
) -> Router {
    let places = Arc::new(Semaphore::new(within_file_limit(most_sockets, 2)));
    let open = async move |guest: Guest, upgrade: WebSocketUpgrade| {
        if !guest.is_from_own_page {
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
            run(socket, guest.address).await;
            drop(place);
        })
    };
    let missing = || Router::new().route(PAGE_PATH, get((StatusCode::NOT_FOUND, NO_PAGE)));
    page::routes().unwrap_or_else(missing).route(SOCKET_PATH, get(open))
}
