//! The browser client's files.

use axum::Router;

/// The routes that serve them, if they are built in.
pub(crate) fn routes() -> Option<Router> {
    None
}
