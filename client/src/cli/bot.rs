//! `latehome bot`: built-in pilots and other programs, over real connections, with no window.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use clap::{ArgGroup, Args, value_parser};
use latehome_bots::{BotCommand, LivePilot};
use latehome_net::join_code::JoinCode;
use latehome_shared::flight::MOST_SHIPS;
use latehome_shared::limits::ReadLimits;
use latehome_shared::names;
use latehome_shared::pilot::PilotKind;
use latehome_terminal::{Failure, on_interrupt, pilot_parser};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tracing::info;

use super::connect;
use super::connect::Connect;
use crate::platform::native::console;
use crate::platform::native::link::{self, Client, Destination};
use crate::session::{Ending, Profile, SessionEvent};

/// The pause between one connection and the next, so that their handshakes don't swamp the server.
const PACE: Duration = Duration::from_millis(4);
/// Pilots think on the thread that carries their connection, so more threads than cores keep a slow
/// thinker from making the others late.
const THREADS_PER_CORE: usize = 4;

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("driver").required(true).args(["pilot", "command"])))]
pub(crate) struct Bot {
    /// Fly this built-in pilot
    #[arg(long, value_name = "P", value_parser = pilot_parser())]
    pilot: Option<PilotKind>,
    /// Fly the bot that this command runs
    #[arg(long, value_name = "CMD")]
    command: Option<BotCommand>,
    /// The name to race under [default: the pilot's, or the command's last file's]
    #[arg(long, value_name = "N")]
    name: Option<String>,
    /// The join code from an entrant's slip, for a tournament
    #[arg(long, value_name = "C", conflicts_with = "count")]
    code: Option<JoinCode>,
    /// Bring this ship file, or needle, manta or whale, for a host who allows that
    #[arg(long, value_name = "FILE")]
    ship: Option<PathBuf>,
    /// Fly with steering help, unless the server forbids it
    #[arg(long)]
    assist: bool,
    /// Open this many connections, each with a numbered name
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u16).range(1..=MOST_SHIPS as i64))]
    count: u16,
    /// Print each race's results as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connect: Connect,
}

enum BotNews {
    Event(SessionEvent),
    Ended(Ending),
}

impl Bot {
    pub(crate) fn run(self, limits: ReadLimits) -> Result<(), Failure> {
        let first = Profile { limits, wants_assist: self.assist, ..self.profile()? };
        let destination = self.connect.destination(&first);
        let nth = |number: u16| Profile {
            name: names::numbered(&first.name, number.into()),
            ..first.clone()
        };
        let profiles =
            if self.count == 1 { vec![first.clone()] } else { (1..=self.count).map(nth).collect() };

        let (stop, stopped) = watch::channel(false);
        on_interrupt(move || {
            stop.send_replace(true);
            latehome_bots::stop_all();
        })?;
        let (post, reports) = mpsc::channel();
        let threads = match self.command {
            // Waiting for a program's answer holds up its thread.
            Some(_) => profiles.len(),
            None => THREADS_PER_CORE * thread::available_parallelism().map_or(1, NonZero::get),
        };
        let mut workers = Vec::new();
        for first in 0..threads.min(profiles.len()) {
            let share = profiles.iter().cloned().enumerate().skip(first).step_by(threads).collect();
            let flying = fly(share, destination.clone(), stopped.clone(), post.clone());
            let runtime = link::runtime().map_err(link::no_threads)?;
            workers.push(
                thread::Builder::new()
                    .spawn(move || runtime.block_on(flying))
                    .map_err(link::no_threads)?,
            );
        }
        drop(post);
        let outcome = self.report(&destination, reports);
        // A thread kills the programs that it was flying as it ends.
        workers.into_iter().for_each(|worker| drop(worker.join()));
        outcome
    }

    fn profile(&self) -> Result<Profile, Failure> {
        let name = |own: &str| self.name.clone().unwrap_or_else(|| own.to_owned());
        let profile = match (self.pilot, self.command.clone()) {
            (Some(kind), _) => Profile::bot(&name(kind.name()), kind),
            (None, command) => {
                let command = command.expect("clap demands a pilot or a command");
                command.locate().map_err(|error| Failure::BadInput(error.to_string()))?;
                Profile::automatic(
                    &name(&command.name()),
                    Arc::new(move |fleet, name, id| {
                        Box::new(LivePilot::as_guest(&command, fleet, name, id))
                    }),
                )
            }
        };
        let design = connect::design(self.ship.as_deref())?;
        Ok(Profile { design, ..profile }.knowing(self.connect.password.clone(), self.code))
    }

    /// Speaks for the first bot, and for any that fails.
    fn report(
        &self,
        destination: &Destination,
        reports: mpsc::Receiver<(usize, BotNews)>,
    ) -> Result<(), Failure> {
        let (mut orderly, mut failure) = (0, None);
        for (index, report) in reports {
            match report {
                BotNews::Ended(ending) if ending.is_orderly() => orderly += 1,
                BotNews::Ended(ending) => {
                    if self.count > 1 && failure.is_none() {
                        info!("Bot {} is out: {ending}", index + 1);
                    }
                    failure.get_or_insert(ending);
                }
                BotNews::Event(_) if index > 0 => {}
                BotNews::Event(event) => console::report(event, self.json),
            }
        }
        match failure {
            Some(ending) => Err(Failure::Failed(link::complaint(destination.address(), &ending))),
            None if orderly == self.count => Ok(()),
            None => Err(Failure::Failed("a bot stopped unexpectedly".to_owned())),
        }
    }
}

/// Flies some of the bots, each known by its index, until they have all ended.
async fn fly(
    profiles: Vec<(usize, Profile)>,
    destination: Arc<Destination>,
    stopped: watch::Receiver<bool>,
    post: mpsc::Sender<(usize, BotNews)>,
) {
    let bots = profiles.into_iter().map(|(index, profile)| {
        let (destination, mut stopped, post) = (destination.clone(), stopped.clone(), post.clone());
        async move {
            tokio::time::sleep(PACE * index as u32).await;
            let client = Client::new(profile);
            let leaver = client.clone();
            tokio::spawn(async move {
                if stopped.wait_for(|&stop| stop).await.is_ok() {
                    leaver.with(|session| session.end(Ending::Left));
                }
            });
            let ending = client
                .run(destination, |event| drop(post.send((index, BotNews::Event(event)))))
                .await;
            post.send((index, BotNews::Ended(ending))).ok();
        }
    });
    JoinSet::from_iter(bots).join_all().await;
}
