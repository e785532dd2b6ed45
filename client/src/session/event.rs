//! What a session tells whoever runs it.

use std::collections::BTreeSet;
use std::sync::Arc;

use latehome_formats::report::Faults;
use latehome_net::wire::Welcome;
use latehome_shared::fleet::Entrant;
use latehome_shared::map::Course;
use latehome_shared::outcome::Standing;

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
pub enum SessionEvent {
    /// The client is in, or back in.
    Welcomed(Welcome),
    /// The connection failed, and the session is trying for another.
    Reconnecting,
    /// A race ended.
    Results(Arc<Course>, Vec<Standing>, PilotNotes),
}

/// What a race's standings don't say of its pilots.
#[derive(Clone, Debug, PartialEq)]
pub struct PilotNotes {
    /// Who flew, in the order of their ships.
    pub entrants: Vec<Entrant>,
    /// Why each bot that was retired was.
    pub faults: Faults,
    /// Who had steering help.
    pub assisted: BTreeSet<String>,
}
