//! Tells the terminal what happens in a session.

use latehome_formats::report::Results;
use latehome_terminal::print;
use tracing::info;

use crate::session::Event;

/// Prints results on standard output, as a table or as `json`, and logs the other events.
pub(crate) fn report(event: Event, json: bool) {
    match event {
        Event::Welcomed(welcome) => info!("Joined {} as {}", welcome.server, welcome.name),
        Event::Reconnecting => info!("The server has gone quiet. Reconnecting"),
        Event::Results(course, standings, ref faults) => {
            let results = Results {
                map: course.map(),
                mode: course.mode(),
                standings: &standings,
                faults,
                replay: None,
            };
            print(results.render(json)).ok();
        }
    }
}
