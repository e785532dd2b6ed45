//! Beginning a tournament, or taking one up again. Nothing is served before its state is loaded.

use std::net::SocketAddr;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::SystemTime;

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
use super::offline_races::OfflineRaces;
use super::publisher::{self, Publisher};
use super::storage::TournamentStore;
use super::{Incoming, TournamentServer, bot_trials, league_files, limits};
use crate::admin::{Desk, FirstLink, Recipient};
use crate::authors::{Authors, Trial};
use crate::hosting::{Server, TOURNAMENT_SPECTATORS};
use crate::metrics::Metrics;
use crate::runtime::service::cannot_start;
use crate::runtime::{Identity, Reach, Service, admin_socket, socket};
use crate::tournament::{
    Amendment, BrokenFolder, Difference, Director, DirectorSetup, EntrantField, Folder, Intake,
    Record,
};
use crate::web::sign_up::{Invitation, SignUp};
use crate::web::{self, Listener, Reception};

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
    /// The addresses that it gives out, its proxy and its metrics.
    #[command(flatten)]
    pub reach: Reach,
    /// The link to the organiser's page that it prints, if any.
    #[command(flatten)]
    pub first_link: FirstLink,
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
        let mut file = file::read(&options.file, options.read_limits)?;
        if options.rehearse {
            file.add_stand_ins();
        }
        let folder = Folder { path: options.data.clone(), limits: options.read_limits };
        let launcher = prepare_for_bots(&file, options)?;
        let (mut storage, stored) = TournamentStore::take(&folder)?;
        let mut record = match stored {
            Some(record) => resume(&mut storage, record, &file, options)?,
            None => {
                file.warnings.iter().for_each(|warning| warn!("{warning}"));
                let (plan, entrants) = (file.plan.clone(), file.entrants.clone());
                let record = Record::new(plan, entrants, options.rehearse, secret::random());
                storage.open().and_then(|it| it.begin(&record)).map_err(Failure::failed)?;
                record
            }
        };
        let authors = open_authors(&file, &folder)?;
        if let Some(authors) = authors.as_ref().filter(|_| record.takes_sign_ups()) {
            authors.check_machine()?;
        }
        let mut folders = file.bot_folders(&folder, authors.clone());
        let broken = folders.as_mut().map(|it| take_in_bots(it, &mut storage, &mut record));
        let broken = broken.transpose()?.unwrap_or_default();
        let (sender, inbox) = mpsc::channel();
        let metrics = Metrics::default();
        let monitor = options.reach.serve_metrics(&metrics)?;
        let start = || start_service(&folder, &record, options, &metrics, sender.clone());
        let service = (!options.rehearse).then(start).transpose()?;
        let listener = bind_scoreboard(options, service.as_ref(), &metrics)?;
        let publisher = Publisher::new(&folder, service.as_ref(), listener.as_ref(), options);

        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let spare_cores = (cores - usize::from(record.has_people())).max(1);
        let jobs = options.jobs.map_or(spare_cores, |jobs| jobs.get().into());
        let offline = OfflineRaces::new(jobs, launcher, sender.clone()).map_err(cannot_start)?;
        let watch =
            |_| league_files::watch(options.file.clone(), folder.limits, folders, sender.clone());
        let league_files = record.plan.ladder().map(watch).transpose().map_err(cannot_start)?;
        let desk = Arc::new(open_desk(&folder, &record, &publisher, sender.clone()));
        admin_socket::listen(&folder.admin_file(), desk.clone()).map_err(Failure::failed)?;
        publisher.write_slips(&record);

        let (scoreboard, TournamentFile { bots, maps, sign_up_word, .. }) =
            (publisher.scoreboard(), file);
        let game = publisher.game_url().map(str::to_owned);
        let setup = DirectorSetup {
            folder,
            bots,
            maps,
            scoreboard,
            game,
            jobs,
            date: Some(SystemTime::now()),
        };
        let mut director = Director::new(record, setup, Timestamp::now());
        director.handle_broken(broken);
        director.handle_signed_up_authors(authors.as_ref().map_or(0, |it| it.signed_up()));
        let sign_up = open_sign_up(&director, sign_up_word, sender);
        let others = web::admin::routes(desk.clone())
            .merge(sign_up.clone().map(SignUp::routes).unwrap_or_default());
        let scoreboard = listener
            .map(|it| publisher.serve(it, &director, service.as_ref(), others, authors.clone()));
        let scoreboard = scoreboard.transpose().map_err(cannot_start)?;
        publisher.announce_opening(service.as_ref(), director.record());
        desk.print_first_link(&options.first_link, options.json)?;
        Ok(Self {
            director,
            inbox,
            service,
            offline,
            league_files,
            authors,
            publisher,
            scoreboard,
            reply: None,
            sign_up,
            place: None,
            are_slips_stale: false,
            until_done: options.until_done || options.rehearse,
            storage,
            metrics,
            _monitor: monitor,
        })
    }
}

/// The authors of the tournament in `folder`, if it is a league.
fn open_authors(file: &TournamentFile, folder: &Folder) -> Result<Option<Arc<Authors>>, FileError> {
    let Some(ladder) = file.plan.ladder() else { return Ok(None) };
    let (spec, map) = (file.plan.spec(0), ladder.map.as_ref().map(|name| file.maps[name].clone()));
    // Every trial has the same course, so that an author can compare them. It gives no round's seed away.
    let course = Box::new(move || spec.course(0, map.as_deref()));
    let trial = Trial { setup: file.bots.clone(), data: folder.path.clone(), course };
    Ok(Some(Arc::new(Authors::open(folder.authors(), trial)?)))
}

/// The desk that brings orders to the director, whose thread reads `inbox`.
fn open_desk(
    folder: &Folder,
    record: &Record,
    publisher: &Publisher,
    inbox: Sender<Incoming>,
) -> Desk {
    let ask = Box::new(move |request, terms| {
        admin_socket::relay(|caller| drop(inbox.send(Incoming::Admin(request, terms, caller))))
    });
    let recipient = Recipient::Tournament { is_league: record.plan.ladder().is_some(), ask };
    Desk::new(record.plan.name.clone(), &folder.path, publisher.url.clone(), recipient)
}

/// Checks that bots can run as `file` says, and gives what starts workers, if there are to be any.
fn prepare_for_bots(
    file: &TournamentFile,
    options: &TournamentOptions,
) -> Result<Option<Launcher>, Failure> {
    limits::check_hidden(&file.bots, Some(&options.data))?;
    let has_live_races = file.plan.places_for_people() > 0
        || file.entrants.iter().any(|entrant| entrant.is_person());
    if options.launcher.is_none() || has_live_races {
        limits::check_machine(&file.bots)?;
    }
    let Some(prefix) = &options.launcher else { return Ok(None) };
    let large = options.read_limits.choose(None, Some("--allow-large"));
    let launcher = Launcher::new(prefix, &Vec::from_iter(["worker"].into_iter().chain(large)))
        .map_err(|why| Failure::BadInput(format!("--launcher: {why}")))?;
    bot_trials::try_copies(file)?;
    Ok(Some(launcher))
}

/// Checks that `record` is of the tournament that `file` describes, or can be made to be.
fn resume(
    storage: &mut TournamentStore,
    mut record: Record,
    file: &TournamentFile,
    options: &TournamentOptions,
) -> Result<Record, Failure> {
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
    let changes = amendment.into_changes(&record);
    storage.change(&mut record, changes).map_err(Failure::failed)?;
    let flown = record.races.iter().filter(|race| race.results.is_some()).count();
    info!("Going on with {}, after {}", record.plan.name, counted(flown, "race"));
    Ok(record)
}

/// Enters the bots in `folders` if nothing has been drawn yet, and gives the folders that are broken.
/// Later on they are only copied, in case a copy has been lost.
fn take_in_bots(
    folders: &mut BotFolders,
    storage: &mut TournamentStore,
    record: &mut Record,
) -> Result<Vec<BrokenFolder>, Failure> {
    let in_use = record.versions();
    let is_needed = |version: &String| record.draws.is_empty() || in_use.contains(version);
    let found = folders.read_built(&in_use, is_needed).map_err(Failure::Failed)?;
    if latehome_bots::are_stopped() {
        return Err(Failure::failed("interrupted"));
    }
    let Intake { changes, news, warnings, broken } = Intake::of(record, &found);
    if record.draws.is_empty() {
        storage.change(record, changes).map_err(Failure::failed)?;
        news.iter().for_each(|words| info!("{words}"));
        warnings.iter().for_each(|words| warn!("{words}"));
    }
    if record.entrants.is_empty() && !record.takes_sign_ups() && record.plan.ladder().is_none() {
        let faults = broken.iter().map(|it| format!("\n  {}: {}", it.folder, it.problem));
        let why =
            format!("nobody is entered: `bots` has no sound bot{}", String::from_iter(faults));
        return Err(Failure::BadInput(why));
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

/// Starts the server that flies the live races. It has room for the entrants and as many again who come
/// late, and takes no call before it has their tickets.
fn start_service(
    folder: &Folder,
    record: &Record,
    options: &TournamentOptions,
    metrics: &Metrics,
    inbox: Sender<Incoming>,
) -> Result<Service, Failure> {
    let (identity, socket) = (Identity::kept_in(&folder.path)?, socket::bind(options.bind)?);
    let tickets = EntrantField::of(record).tickets(record, |_| true);
    let server = Server::for_tournament(record.plan.name.clone(), tickets, Timestamp::now());
    let places = 2 * (record.entrants.len() + record.plan.places_for_people())
        + usize::from(TOURNAMENT_SPECTATORS);
    let (discoverable, reach) = (!options.no_discovery, options.reach.clone());
    let launched = Service::launch(
        socket,
        &identity,
        discoverable,
        (server, places),
        None,
        reach,
        metrics.clone(),
    );
    let (service, notices) = launched.map_err(cannot_start)?;
    let forward =
        move || notices.into_iter().all(|notice| inbox.send(Incoming::Live(notice)).is_ok());
    thread::Builder::new().spawn(forward).map_err(cannot_start)?;
    Ok(service)
}

/// What answers those who come to sign up, if the tournament lets them.
fn open_sign_up(
    director: &Director,
    word: Option<String>,
    inbox: Sender<Incoming>,
) -> Option<Arc<SignUp>> {
    let (record, state) = (director.record(), director.status(Timestamp::now()).sign_up?);
    let invitation = Invitation {
        name: record.plan.name.clone(),
        id: hex::encode(secret::derive::<8>(&record.secret, b"event")),
        word,
        is_league: record.plan.ladder().is_some(),
    };
    let apply = move |applicant, outcome| drop(inbox.send(Incoming::Applicant(applicant, outcome)));
    Some(SignUp::new(invitation, state, apply))
}

/// Takes the scoreboard's port. A rehearsal has a scoreboard only if it is given an address.
fn bind_scoreboard(
    options: &TournamentOptions,
    service: Option<&Service>,
    metrics: &Metrics,
) -> Result<Option<Listener>, Failure> {
    let Some(address) = options.http.or(service.map(|it| it.address)).or(options.bind) else {
        return Ok(None);
    };
    // Where the system picked the game's port, it may have given that TCP port to another program.
    let any_port = options.bind.filter(|bind| bind.port() == 0 && options.http.is_none());
    let reception = Reception::new(&options.reach.proxy, metrics);
    let bind = |address| publisher::bind_scoreboard(address, &reception);
    bind(address).or_else(|error| any_port.map_or(Err(error), bind)).map(Some)
}
