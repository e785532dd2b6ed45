//! Beginning a tournament, or taking one up again. Nothing is served before its state is loaded.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread;

use clap::Args;
use latehome_bots::{BotCommand, Launcher};
use latehome_formats::FileError;
use latehome_formats::report::counted;
use latehome_net::{Timestamp, secret};
use latehome_shared::limits::ReadLimits;
use latehome_terminal::Failure;
use tracing::{info, warn};

use super::bot_folders::BotFolders;
use super::file::{self, TournamentFile};
use super::league_files::LeagueFiles;
use super::offline_races::OfflineRaces;
use super::publisher::Publisher;
use super::storage::{TakenFolder, TournamentStore};
use super::{Incoming, TournamentServer, bot_trials, limits};
use crate::answer::Refusal;
use crate::hosting::Ticket;
use crate::runtime::{Identity, Service, StartError, admin_socket};
use crate::tournament::amendment::{Amendment, Difference};
use crate::tournament::bracket::EntrantField;
use crate::tournament::director::{Director, DirectorSetup};
use crate::tournament::folder::Folder;
use crate::tournament::intake::{BrokenFolder, Intake};
use crate::tournament::record::Record;
use crate::web::Listener;

/// How to run a tournament.
#[derive(Debug, Default, Args)]
pub struct TournamentOptions {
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
    /// Put this address on the slips and in the invitation [default: the likeliest of this machine's]
    #[arg(long, value_name = "IP")]
    pub share: Option<IpAddr>,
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
    /// Fly offline races in workers, each started by this command, such as "srun -Q -n1"
    #[arg(long, value_name = "CMD")]
    pub launcher: Option<BotCommand>,
    /// Never announce the server on the LAN
    #[arg(long)]
    pub no_discovery: bool,
    /// Don't serve the game to browsers
    #[arg(long)]
    pub no_web: bool,
    /// Print events as JSON, one to a line
    #[arg(long)]
    pub json: bool,
    /// The limits on the tournament's files and replays, which the program's own `--allow-large` sets.
    #[arg(skip)]
    pub read_limits: ReadLimits,
}

impl TournamentServer {
    /// Takes the folder and the ports. Nothing is flown until it is [run](TournamentServer::run).
    pub fn open(options: &TournamentOptions) -> Result<Self, Failure> {
        let file = file::read(&options.file, options.read_limits)?;
        let folder = Folder::new(&options.data).within(options.read_limits);
        let launcher = prepare_for_bots(&file, options)?;
        let (mut storage, mut record) = match TakenFolder::take(&folder)? {
            (taken, Some(record)) => resume(taken, record, &file, options)?,
            (taken, None) => begin(taken, &file, options)?,
        };
        let mut folders = file.bot_folders(&folder);
        let broken = folders.as_mut().map(|it| take_in_bots(it, &mut storage, &mut record));
        let broken = broken.transpose()?.unwrap_or_default();
        let (tickets, (sender, inbox)) =
            (EntrantField::of(&record).tickets(&record), mpsc::channel());
        let mut service = (!options.rehearse)
            .then(|| start_service(&folder, &record, tickets, options, sender.clone()))
            .transpose()?;
        if let Some((service, ip)) = service.as_mut().zip(options.share) {
            service.share(ip);
        }
        let listener = bind_scoreboard(options, service.as_ref())?;
        let mut publisher = Publisher::new(&folder, service.as_ref(), listener.as_ref(), options);

        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let spare_cores = (cores - usize::from(record.has_people())).max(1);
        let jobs = options.jobs.map_or(spare_cores, |jobs| jobs.get().into());
        let offline =
            OfflineRaces::new(jobs, launcher, sender.clone()).map_err(StartError::System)?;
        let watch = |_| {
            LeagueFiles::watch(options.file.clone(), options.read_limits, folders, sender.clone())
        };
        let league_files =
            record.plan.ladder().map(watch).transpose().map_err(StartError::System)?;
        listen_for_admin(&folder, sender).map_err(unwritable)?;
        publisher.write_slips(&record);

        let scoreboard = publisher.scoreboard_url();
        let setup = DirectorSetup {
            folder,
            bots_folder: file.folder,
            has_bot_folders: file.bots.is_some(),
            limits: file.limits,
            maps: file.maps,
            scoreboard,
            jobs,
        };
        let mut director = Director::new(record, setup, Timestamp::now());
        director.handle_broken(broken);
        if let Some(listener) = listener {
            publisher.serve(listener, &director, service.as_ref()).map_err(StartError::System)?;
        }
        publisher.announce_opening(service.as_ref(), director.record().has_people());
        let until_done = options.until_done || options.rehearse;
        Ok(Self {
            director,
            inbox,
            service,
            offline,
            league_files,
            publisher,
            caller: None,
            until_done,
            storage,
        })
    }
}

/// Checks that bots can run as `file` says, and gives what starts workers, if there are to be any.
fn prepare_for_bots(
    file: &TournamentFile,
    options: &TournamentOptions,
) -> Result<Option<Launcher>, Failure> {
    limits::check_hidden(file, Some(&options.data))?;
    let has_live_races = file.entrants.iter().any(|entrant| entrant.is_person());
    if options.launcher.is_none() || has_live_races {
        limits::check_machine(file)?;
    }
    let Some(prefix) = &options.launcher else { return Ok(None) };
    let large = options.read_limits.choose(None, Some("--allow-large"));
    let launcher = Launcher::new(prefix, &Vec::from_iter(["worker"].into_iter().chain(large)))
        .map_err(|why| Failure::BadInput(format!("--launcher: {why}")))?;
    bot_trials::try_copies(file)?;
    Ok(Some(launcher))
}

fn unwritable(error: FileError) -> Failure {
    Failure::Failed(error.to_string())
}

fn begin(
    taken: TakenFolder,
    file: &TournamentFile,
    options: &TournamentOptions,
) -> Result<(TournamentStore, Record), Failure> {
    file.warnings.iter().for_each(|warning| warn!("{warning}"));
    let (plan, entrants) = (file.plan.clone(), file.entrants.clone());
    let record = Record::new(plan, entrants, options.rehearse, secret::random());
    let mut storage = taken.open().map_err(unwritable)?;
    storage.begin(&record).map_err(unwritable)?;
    Ok((storage, record))
}

/// Checks that `record` is of the tournament that `file` describes, or can be made to be.
fn resume(
    taken: TakenFolder,
    mut record: Record,
    file: &TournamentFile,
    options: &TournamentOptions,
) -> Result<(TournamentStore, Record), Failure> {
    if record.rehearsal != options.rehearse {
        let held = if options.rehearse {
            "a real tournament, which a rehearsal"
        } else {
            "a rehearsal, which a real run"
        };
        let error = FileError::new(&options.data, format!("it holds {held} mustn't touch"));
        return Err(error.advising("give --data another folder").into());
    }
    let amendment = Amendment::between(&record, &file.plan, &file.entrants);
    check_consent(&amendment.differences, options)?;
    let mut storage = taken.open().map_err(unwritable)?;
    let changes = amendment.into_changes(&record);
    storage.change(&mut record, changes).map_err(unwritable)?;
    let flown = record.races.iter().filter(|race| race.results.is_some()).count();
    info!("Going on with {}, after {}", record.plan.name, counted(flown, "race"));
    Ok((storage, record))
}

/// Enters the bots in `folders` if nothing has been drawn yet, and gives the folders that are broken.
/// Later on they are only copied, in case a copy has been lost.
fn take_in_bots(
    folders: &mut BotFolders,
    storage: &mut TournamentStore,
    record: &mut Record,
) -> Result<Vec<BrokenFolder>, Failure> {
    let found = folders.read(&record.versions()).map_err(unwritable)?;
    let Intake { changes, news, warnings, broken } = Intake::of(record, &found);
    if record.draws.is_empty() {
        storage.change(record, changes).map_err(unwritable)?;
        news.iter().for_each(|words| info!("{words}"));
        warnings.iter().for_each(|words| warn!("{words}"));
    }
    if record.entrants.is_empty() && record.plan.ladder().is_none() {
        let faults = broken.iter().map(|it| format!("\n  {}: {}", it.folder, it.problem));
        let faults = String::from_iter(faults);
        return Err(Failure::BadInput(format!(
            "nobody is entered: `bots` has no sound bot{faults}"
        )));
    }
    Ok(broken)
}

fn check_consent(differences: &[Difference], options: &TournamentOptions) -> Result<(), Failure> {
    let advice = if differences.iter().any(|each| each.too_late.is_some()) {
        "Put back what is too late"
    } else if !differences.is_empty() && !options.accept_changes {
        "Add --accept-changes to take these up"
    } else {
        return Ok(());
    };
    let lines = differences.iter().map(|Difference { words, too_late }| match too_late {
        Some(why) => format!("\n  {words} (too late: {why})"),
        None => format!("\n  {words}"),
    });
    Err(Failure::BadInput(format!(
        "{}, or a file that it names, has changed since the tournament in {} began:{}\n{advice}, or \
         begin afresh in another folder",
        options.file.display(),
        options.data.display(),
        String::from_iter(lines),
    )))
}

fn start_service(
    folder: &Folder,
    record: &Record,
    tickets: Vec<Ticket>,
    options: &TournamentOptions,
    inbox: Sender<Incoming>,
) -> Result<Service, Failure> {
    let (identity, discoverable) = (Identity::kept_in(folder.path())?, !options.no_discovery);
    let event = (record.plan.name.clone(), record.entrants.len());
    let (service, notices) =
        Service::for_tournament(options.bind, &identity, discoverable, event, tickets)?;
    let forward =
        move || notices.into_iter().all(|notice| inbox.send(Incoming::Live(notice)).is_ok());
    thread::Builder::new().spawn(forward).map_err(StartError::System)?;
    Ok(service)
}

/// Takes the scoreboard's port. A rehearsal has a scoreboard only if it is given an address.
fn bind_scoreboard(
    options: &TournamentOptions,
    service: Option<&Service>,
) -> Result<Option<Listener>, StartError> {
    let bind =
        |address| Listener::bind(address).map_err(|error| StartError::Scoreboard(address, error));
    let Some(address) = options.http.or(service.map(Service::address)).or(options.bind) else {
        return Ok(None);
    };
    // Where the system picked the game's port, it may have given that TCP port to another program.
    let any_port = options.bind.filter(|bind| bind.port() == 0 && options.http.is_none());
    bind(address).or_else(|error| any_port.map_or(Err(error), bind)).map(Some)
}

fn listen_for_admin(folder: &Folder, inbox: Sender<Incoming>) -> Result<(), FileError> {
    admin_socket::listen(&folder.admin_file(), move |request| {
        let (caller, reply) = mpsc::channel();
        inbox.send(Incoming::Admin(request, caller)).ok();
        reply.recv().unwrap_or(Err(Refusal::Failed("the server is closing".to_owned())))
    })
}
