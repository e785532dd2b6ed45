//! Tells the terminal what happens in a session.

use latehome_formats::report::Results;
use latehome_terminal::print;
use tracing::info;

use crate::session::SessionEvent;

/// Prints results on standard output, as a table or as `json`, and logs the other events.
pub(crate) fn report(event: SessionEvent, json: bool) {
    match event {
        SessionEvent::Welcomed(welcome) => info!("Joined {} as {}", welcome.server, welcome.name),
        SessionEvent::Reconnecting => info!("The server has gone quiet. Reconnecting"),
        SessionEvent::Results(course, standings, notes) => {
            let results = Results {
                map: course.map(),
                mode: course.mode(),
                standings: &standings,
                entrants: &notes.entrants,
                faults: &notes.faults,
                assisted: &notes.assisted,
                thinking: &Default::default(),
                wrecks: None,
                replay: None,
            };
            print(results.render(json)).ok();
        }
    }
}
