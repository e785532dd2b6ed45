//! A server inside the game's own process. This is the only module that uses the server crate.

use std::cell::RefCell;
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use latehome_formats::{courses, disk};
use latehome_net::{Fingerprint, HostAndPort};
pub(crate) use latehome_server::cli::{RaceOptions, Runner};
use latehome_server::hosting::{SavedCup, Settings};
use latehome_server::runtime::{self, Notice, Service, data_folder};
use latehome_terminal::Failure;
use tracing::{error, info, warn};

use super::Connection;
use crate::platform::native::link::{Destination, DeviceKey, Trust, no_threads};
use crate::platform::{Address, Network, NewGame, Playlist};
use crate::session::Profile;

/// Whether a server of this process has closed with something unsaved.
static HAS_LOST_DATA: AtomicBool = AtomicBool::new(false);

/// A running server. Dropping it closes the game for everyone.
pub(crate) struct Hosted {
    service: RefCell<Service>,
    addresses: Vec<IpAddr>,
}

impl Hosted {
    /// Starts a game that was set up in the menu, and joins it as its host.
    pub(crate) fn start(
        profile: Profile,
        game: NewGame,
        network: &Network,
    ) -> Result<Connection, String> {
        let NewGame { name, password, rules, playlist, resume } = game;
        let (resume, defaults) =
            (resume.map(|UnfinishedCup(cup)| cup), Settings::new(courses::random_seed()));
        let settings = Settings { name, password, rules, playlist, resume, ..defaults };
        if settings.lacks_cups_password() {
            return Err("this cup had a password, so it needs one to go on".to_owned());
        }
        let mut options =
            runtime::ServerOptions::for_window(settings).map_err(|error| error.to_string())?;
        (options.bind, options.discoverable) = (network.bind, network.discovery);
        options.web = network.serves_browsers;
        Self::start_with(profile, options).map_err(|failure| failure.to_string())
    }

    /// Starts a server, and joins it as its host.
    pub(crate) fn start_with(
        profile: Profile,
        mut options: runtime::ServerOptions,
    ) -> Result<Connection, Failure> {
        let device = DeviceKey::kept_for(&profile, disk::home_folder().as_deref());
        options.settings.host =
            Some(device.seat_key(options.identity.fingerprint(), &profile).id());
        let (service, notices) = Service::start(options)?;
        thread::Builder::new()
            .spawn(|| notices.into_iter().for_each(log_notice))
            .map_err(no_threads)?;
        info!("Hosting. To join:\n  latehome join {}", service.invitation());
        if let Some(url) = service.web_url() {
            info!("{}", runtime::invitation_for_terminal(&url));
        } else if service.lacks_page() {
            info!("{}", runtime::NO_PAGE);
        }

        let own = Address::of_own_server(service.address, service.fingerprint);
        let destination = Destination::new(own, Trust::new(None, false), device);
        let mut connection =
            Connection::by_destination(profile, destination).map_err(Failure::Failed)?;
        let addresses = runtime::addresses_to_share(service.address.ip());
        connection.hosted = Some(Self { service: RefCell::new(service), addresses });
        Ok(connection)
    }

    /// The address to give to friends.
    pub(crate) fn address(&self) -> HostAndPort {
        self.service.borrow().shared_address().clone()
    }

    /// This machine's addresses that could be given instead, likeliest first.
    pub(crate) fn addresses(&self) -> &[IpAddr] {
        &self.addresses
    }

    /// Gives out `ip` from now on, here and on every watcher's screen.
    pub(crate) fn share(&self, ip: IpAddr) {
        self.service.borrow_mut().share(ip);
    }

    /// Races these maps from now on, whenever the rules call for the playlist.
    pub(crate) fn set_playlist(&self, playlist: Playlist) {
        self.service.borrow().remote.set_playlist(playlist);
    }

    /// How to get the page for browsers, if this build lacks it.
    pub(crate) fn missing_page(&self) -> Option<&'static str> {
        self.service.borrow().lacks_page().then_some(runtime::NO_PAGE)
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.service.borrow().fingerprint
    }
}

impl Drop for Hosted {
    fn drop(&mut self) {
        if let Err(loss) = self.service.get_mut().close() {
            error!("{loss}");
            HAS_LOST_DATA.store(true, Ordering::Relaxed);
        }
    }
}

/// Fails if a game that was hosted has closed with something unsaved, so that the exit status says so.
pub(crate) fn check_all_saved() -> Result<(), Failure> {
    match HAS_LOST_DATA.load(Ordering::Relaxed) {
        true => Err(Failure::Failed("part of a hosted game couldn't be saved".to_owned())),
        false => Ok(()),
    }
}

fn log_notice(notice: Notice) {
    match notice {
        Notice::Finished(_, Some(path)) => info!("Replay: {}", path.display()),
        Notice::Warning(words) => warn!("{words}"),
        Notice::Finished(_, None)
        | Notice::CupFinished(_)
        | Notice::Event(_)
        | Notice::Flown(..) => {}
    }
}

/// A cup that was under way when the player last hosted.
#[derive(Clone)]
pub(crate) struct UnfinishedCup(SavedCup);

impl UnfinishedCup {
    pub(crate) fn find() -> Result<Option<Self>, String> {
        let cup = data_folder::of_window().map_or(Ok(None), |data| runtime::unfinished_cup(&data));
        Ok(cup.map_err(|error| error.to_string())?.map(Self))
    }

    /// Which race is next, such as "race 2 of 5".
    pub(crate) fn next_race(&self) -> String {
        self.0.next_race()
    }

    pub(crate) fn had_password(&self) -> bool {
        self.0.locked
    }
}
