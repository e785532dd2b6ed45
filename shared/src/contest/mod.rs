//! What is being played, said once for every way of playing.
//!
//! A [`Spec`] defines one contest, and builds its course from a seed. A host's [`Rules`] add how one
//! contest follows another. Whatever takes rules from people fills [`RuleKeys`], and lays those over the
//! rules in force. [`local`] flies a contest in this process.
//!
//! A contest ends as a [`FlownRace`]. [`Points`] says what counts of that, and a [`series`] adds it up.
//! [`teams`] scores a race between two sides.

mod keys;
pub mod local;
mod result;
pub mod series;
mod spec;
pub mod teams;

pub use keys::{KeyError, KeyKind, KeyValue, RuleKey, RuleKeys, check_map};
pub use result::{Conduct, CountedResult, FlownRace, Points, Sanction};
pub use spec::{MapName, Model, Rules, ShipRule, Spec, Venue};
