//! Beginning a tournament, or taking one up again.

use std::net::SocketAddr;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread;

use clap::Args;
use latehome_formats::FileError;
use latehome_terminal::Failure;
use tracing::info;

use super::offline_races::OfflineRaces;
use super::publish::Publisher;
use super::{Director, Mode, News};
use crate::runtime::admin_socket::{self, Refusal};
use crate::runtime::database::Store;
use crate::runtime::{Identity, Service, StartError};
use crate::tournament::amendment::Amendment;
use crate::tournament::bracket::Bracket;
use crate::tournament::file::{self, TournamentFile};
use crate::tournament::folder::Folder;
use crate::tournament::plan::counted;
use crate::tournament::record::Action;
use crate::web::scoreboard::Scoreboard;

/// How to run a tournament.
#[derive(Debug, Default, Args)]
pub struct Options {
    /// The tournament file
    pub file: PathBuf,
    /// Keep everything in this folder, and go on from what is there
    #[arg(long, value_name = "DIR")]
    pub data: PathBuf,
    /// Listen for the game here; port 0 picks a free one [default: every address, port 27412]
    #[arg(long, value_name = "IP:PORT")]
    pub bind: Option<SocketAddr>,
    /// Serve the scoreboard here [default: the game's address, over TCP]
    #[arg(long, value_name = "IP:PORT")]
    pub http: Option<SocketAddr>,
    /// Give people's seats to rookies, fly other courses at full speed, and exit
    #[arg(long)]
    pub rehearse: bool,
    /// Exit after the last race, rather than keep the scoreboard up
    #[arg(long)]
    pub until_done: bool,
    /// Take up changes to the file, as far as it isn't too late for them
    #[arg(long)]
    pub accept_changes: bool,
    /// Fly this many offline races at once [default: one to a core, less one if people are entered]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZero<u16>>,
    /// Never announce the server on the LAN
    #[arg(long)]
    pub no_discovery: bool,
    /// Print events as JSON, one to a line
    #[arg(long)]
    pub json: bool,
}

impl Director {
    /// Takes the folder and the ports. Nothing is flown until it is [run](Director::run).
    pub fn open(options: &Options) -> Result<Self, Failure> {
        let failed = |error: FileError| Failure::Failed(error.to_string());
        let (file, folder) = (file::read(&options.file)?, Folder(options.data.clone()));
        let lock = folder.lock().map_err(failed)?;
        let store = match Store::open(&folder.database())? {
            Some(store) => resume(store, &file, options)?,
            None => Store::create(
                &folder.database(),
                file.plan.clone(),
                &file.entrants,
                options.rehearse,
            )
            .map_err(failed)?,
        };
        let (post, news) = mpsc::channel();
        let hall = (!options.rehearse)
            .then(|| open_hall(&folder, &store, options, post.clone()))
            .transpose()?;
        let scoreboard = match (options.http, hall.as_ref().map(Service::address).or(options.bind))
        {
            (Some(address), _) => Some(Scoreboard::bind(address)?),
            // Where the system picked the game's port, it may have given that TCP port to another.
            (None, Some(address)) => Some(Scoreboard::bind(address).or_else(|error| {
                options.bind.filter(|bind| bind.port() == 0).map_or(Err(error), Scoreboard::bind)
            })?),
            (None, None) => None,
        };
        let admin = post.clone();
        admin_socket::listen(&folder, move |request| {
            let (reply, replied) = mpsc::channel();
            admin.send(News::Admin(request, reply)).ok();
            replied.recv().unwrap_or(Err(Refusal::Failed("the server is closing".to_owned())))
        })
        .map_err(failed)?;

        let has_people = hall.is_some()
            && store.record().entrants.iter().any(|(entrant, _)| entrant.is_person());
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let jobs =
            options.jobs.map_or((cores - usize::from(has_people)).max(1), |jobs| jobs.get().into());
        let mut director = Self {
            bracket: Bracket::of(store.record(), &Default::default()),
            herald: Publisher::new(hall.as_ref(), scoreboard, options.json),
            garage: OfflineRaces::new(jobs, post).map_err(StartError::System)?,
            mode: Mode::Running,
            until_done: options.until_done || options.rehearse,
            trouble: None,
            present: Default::default(),
            call: None,
            flying: Default::default(),
            unfiled: Default::default(),
            _lock: lock,
            store,
            file,
            folder,
            hall,
            news,
        };
        director.open_the_doors(has_people)?;
        Ok(director)
    }

    fn open_the_doors(&mut self, has_people: bool) -> Result<(), Failure> {
        self.issue_tickets();
        self.open_the_scoreboard().map_err(StartError::System)?;
        let is_order =
            |action: &&Action| matches!(action, Action::Hold | Action::Pause | Action::Start);
        let was_held = self
            .record()
            .in_force()
            .filter(is_order)
            .last()
            .is_some_and(|last| *last != Action::Start);
        if has_people {
            info!("Slips to print: {}", self.folder.slips().display());
        }
        // Even a finished tournament is held, since a ruling can give it another race to fly.
        match (has_people, was_held, self.bracket.is_finished(self.record())) {
            (true, _, true) => self.set_mode(Mode::Held),
            (true, _, false) => self.hold_because("people need time to check in"),
            (false, true, _) => self.hold_because("the organiser left it so"),
            (false, false, _) => {}
        }
        Ok(())
    }
}

fn open_hall(
    folder: &Folder,
    store: &Store,
    options: &Options,
    post: Sender<News>,
) -> Result<Service, Failure> {
    let event = (store.record().plan.name.clone(), store.record().entrants.len());
    let identity = Identity::kept_in(folder.path())?;
    let (service, notices) =
        Service::for_tournament(options.bind, &identity, !options.no_discovery, event, Vec::new())?;
    let forward =
        move || notices.into_iter().all(|notice| post.send(News::TournamentHost(notice)).is_ok());
    thread::Builder::new().spawn(forward).map_err(StartError::System)?;
    Ok(service)
}

/// Checks that `store` holds the tournament that `file` describes, or can be made to.
fn resume(mut store: Store, file: &TournamentFile, options: &Options) -> Result<Store, Failure> {
    if store.record().rehearsal != options.rehearse {
        let held = if options.rehearse {
            "a real tournament, which a rehearsal"
        } else {
            "a rehearsal, which a real run"
        };
        let error = FileError::new(&options.data, format!("it holds {held} mustn't touch"));
        return Err(error.advising("give --data another folder").into());
    }
    let Amendment { changes, entrants } = Amendment::between(store.record(), file);
    let is_too_late = changes.iter().any(|(_, late)| late.is_some());
    if is_too_late || (!changes.is_empty() && !options.accept_changes) {
        let lines = changes.iter().map(|(words, late)| match late {
            Some(why) => format!("\n  {words} (too late: {why})"),
            None => format!("\n  {words}"),
        });
        let advice = if is_too_late {
            "Put back what is too late"
        } else {
            "Add --accept-changes to take these up"
        };
        return Err(Failure::BadInput(format!(
            "{}, or a file that it names, has changed since the tournament in {} began:{}\n{advice}, or begin afresh in another folder",
            options.file.display(),
            options.data.display(),
            String::from_iter(lines),
        )));
    }
    if !changes.is_empty() || entrants != store.record().entrants {
        let changes = changes.into_iter().map(|(words, _)| words).collect();
        store
            .amend(file.plan.clone(), entrants, changes)
            .map_err(|error| Failure::Failed(error.to_string()))?;
    }
    let flown = store.record().races.iter().filter(|race| race.outcome.is_some()).count();
    info!("Going on with {}, after {}", file.plan.name, counted(flown, "race"));
    Ok(store)
}
