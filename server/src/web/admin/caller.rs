//! Someone whose key has been accepted, and why a request may be refused.

use axum::http::StatusCode;
use latehome_formats::FileError;
use latehome_terminal::Failure;
use serde::de::DeserializeOwned;
use tracing::warn;

use crate::access_key::AccessKey;
use crate::admin::{AdminOrder, Desk, Holder, Role};
use crate::answer::Answer;

/// The only way from a request to the desk, so no route can forget to check a key or a role.
pub(super) struct Caller<'a> {
    pub(super) desk: &'a Desk,
    pub(super) holder: Holder,
}

#[derive(Clone, Debug)]
pub(super) struct Refusal {
    pub(super) status: StatusCode,
    pub(super) why: String,
}

impl<'a> Caller<'a> {
    pub(super) fn admit(desk: &'a Desk, key: &AccessKey) -> Result<Self, Refusal> {
        let hash = key.hash();
        let holder = desk.links.holders()?.into_iter().find(|holder| holder.key_hash == hash);
        let why = "this link doesn't work, or has been withdrawn: ask an organiser for a new one";
        Ok(Self { desk, holder: holder.ok_or(Refusal::new(StatusCode::UNAUTHORIZED, why))? })
    }

    pub(super) fn is_organiser(&self) -> bool {
        self.holder.role == Role::Organiser
    }

    /// Gives the order that has these `words`, and waits for its answer.
    pub(super) fn give(&self, words: &[impl AsRef<str>]) -> Result<Answer, Refusal> {
        let order = AdminOrder::parse(words)?;
        match self.desk.objection(&self.holder, &order) {
            Some(why) => Err(Refusal::new(StatusCode::FORBIDDEN, why)),
            None => Ok(self.desk.obey(order, &self.holder.name)?),
        }
    }

    /// What a screen needs of the JSON that answers `words`.
    pub(super) fn ask<T: DeserializeOwned>(&self, words: &[&str]) -> Result<T, Refusal> {
        Ok(serde_json::from_value(self.give(words)?.json).map_err(Failure::failed)?)
    }
}

impl Refusal {
    pub(super) fn new(status: StatusCode, why: impl Into<String>) -> Self {
        Self { status, why: why.into() }
    }
}

/// What makes `admin` exit with 2 is a 400, and what makes it exit with 1 is a 500.
impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::BadInput(why) => Self::new(StatusCode::BAD_REQUEST, why),
            other => Self::new(StatusCode::INTERNAL_SERVER_ERROR, other.to_string()),
        }
    }
}

/// The file of links can't be read. Its path and its contents are no business of a caller who is still unknown.
impl From<FileError> for Refusal {
    fn from(error: FileError) -> Self {
        warn!("no link to the organiser's page works. {error}");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the links can't be read: the server's log says why",
        )
    }
}
