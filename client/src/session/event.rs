//! What a session tells whoever runs it.

use latehome_formats::report::Results;
use latehome_net::wire::Welcome;
use latehome_shared::map::Map;
use latehome_shared::race::Standing;
use latehome_terminal::print;
use tracing::info;

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The client is in, or back in.
    Welcomed(Welcome),
    /// The connection failed, and the session is trying for another.
    Reconnecting,
    /// A race ended.
    Results(Box<Map>, Vec<Standing>),
}

impl Event {
    /// Tells the terminal: results on standard output, as a table or as `json`, and the rest in the log.
    pub fn report(self, json: bool) {
        match self {
            Self::Welcomed(welcome) => info!("Joined {} as {}", welcome.server, welcome.name),
            Self::Reconnecting => info!("The server has gone quiet. Reconnecting"),
            Self::Results(map, standings) => {
                let faults = &Default::default();
                print(
                    Results { map: &map, standings: &standings, faults, replay: None }.render(json),
                )
                .ok();
            }
        }
    }
}
