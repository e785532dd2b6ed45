//! What is being played, said once for every way of playing.
//!
//! A [`Spec`] defines one contest, and builds its course from a seed. A host's [`Rules`] add how one
//! contest follows another. Whatever takes rules from people fills [`Keys`], and lays those over the
//! rules in force. [`local`] flies a contest in this process.

mod keys;
pub mod local;
mod spec;

pub use keys::{Key, KeyError, Keys, Kind, Value, check_map};
pub use spec::{MapName, Model, Rules, ShipRule, Spec, Venue};
