//! The organiser's page, and `POST /api/admin`.
//!
//! The page is a client of `admin`'s orders, and decides nothing. Its screens are made here from the answers
//! to `status`, `entrants` and the like, and its buttons send an order's words. Every request but those for
//! the page's own files carries a key in a header. There is no cookie, so a browser gives another site's page
//! no way to use that key.

mod answers;
mod caller;
mod forms;
mod outcome;
mod pieces;
mod receipts;
mod routes;
mod screens;

pub(crate) use routes::routes;
