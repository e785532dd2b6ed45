//! Everything that a server decides, with no socket, clock or thread of its own.
//!
//! A [`Server`] takes bytes and the time through its `handle_*` methods, and gives back what to do
//! through [`Server::poll_output`]. Slow work (flying bots, building a course, saving a replay) leaves as an
//! [`Output`] too, so nothing can hold up a tick.
//!
//! Imports point one way: from the server to its lobbies or its tournament, from those to the live
//! races, and from all of them to the outbox and the plain values that it carries.

mod bans;
mod bot_orders;
mod change;
mod command;
mod contest;
mod course_order;
mod cup;
mod handshake;
mod host_mode;
mod lessons;
mod live_race;
mod lobbies;
mod lobby;
mod operator;
mod outbox;
mod practice;
mod progress;
mod rate_limit;
mod replay_offer;
mod server;
mod settings;
mod store_queue;
mod time_attack;
mod tournament_host;
mod warm_up;

pub use bans::{Ban, Visitor};
pub use bot_orders::{BotGroup, BotOrder, BotReport};
pub(crate) use bot_orders::{BotTask, Decision, Decisions, Glimpse};
pub use change::{BestRuns, Change};
pub use command::{Bulletins, HostCommand, RaceSpec, Ticket};
pub use course_order::{BuiltCourse, CourseOrder};
pub use cup::{CupStanding, SavedCup};
pub use handshake::MOST_HANDSHAKES;
pub use operator::{LobbyStatus, Order, OrderId, ServerStatus};
pub use outbox::{Event, LinkReport, Output, Peer};
pub(crate) use progress::PilotProgress;
pub use progress::RaceProgress;
pub(crate) use rate_limit::{Rate, RateLimit};
pub use server::Server;
pub use settings::{Playlist, Settings};
pub use tournament_host::TOURNAMENT_SPECTATORS;
