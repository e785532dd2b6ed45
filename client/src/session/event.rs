//! What a session tells whoever runs it.

use std::sync::Arc;

use latehome_formats::report::Faults;
use latehome_net::wire::Welcome;
use latehome_shared::map::Course;
use latehome_shared::outcome::Standing;

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
pub enum SessionEvent {
    /// The client is in, or back in.
    Welcomed(Welcome),
    /// The connection failed, and the session is trying for another.
    Reconnecting,
    /// A race ended, perhaps with some bots retired.
    Results(Arc<Course>, Vec<Standing>, Faults),
}
