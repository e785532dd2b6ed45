//! The organiser's orders, and who may give them.
//!
//! There is one set of orders, in one set of words. `admin` on the server's machine, `POST /api/admin` and
//! the organiser's page all bring an [`AdminOrder`] to the server's [`Desk`], which hands it on.

mod desk;
mod links;
mod order;

pub use desk::FirstLink;
pub(crate) use desk::{Desk, Recipient};
pub(crate) use links::{Holder, LinkBook, LinkRequest, Role};
pub(crate) use order::{AdminCommand, AdminOrder};

/// Whom a ruling names as its maker if it was made by `admin`, on the server's own machine.
pub(crate) const COMMAND_LINE: &str = "admin";
