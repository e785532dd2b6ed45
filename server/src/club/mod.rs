//! A club: an open server with a data folder, which runs with nobody at it. It remembers its cups and
//! its course records, and takes orders from `admin`.

pub(crate) mod admin;
mod forgotten;
mod records;

pub(crate) use forgotten::Forgotten;
pub(crate) use records::{CourseRecord, PilotTime, RaceTimes};

use crate::hosting::CupStanding;

/// What a club's page shows of its past.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct History {
    /// The latest cups, newest first.
    pub(crate) cups: Vec<Cup>,
    /// The people who have won most cups, and how many.
    pub(crate) champions: Vec<(String, u32)>,
    /// The records of the courses that are raced most.
    pub(crate) records: Vec<CourseRecord>,
    pub(crate) forgotten: Forgotten,
}

/// A cup that has been decided.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cup {
    /// The club's first cup is number 1.
    pub(crate) number: u32,
    /// The day on which it was decided, in UTC, as 2026-01-31.
    pub(crate) day: String,
    pub(crate) standings: Vec<CupStanding>,
}
