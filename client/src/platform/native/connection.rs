//! A stay on one server: the thread that keeps the connection, and the server itself if it is ours.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use latehome_formats::disk;
use latehome_server::runtime::{self, Notice, Service};
use latehome_terminal::Failure;
use tracing::{error, info, warn};

use super::link::no_threads;
use super::link::{self, Address, Client, Route, SeatKey, Trust};
use crate::session::{Ending, Event, Profile};

/// Dropping it says goodbye, and closes the server if it has one. The network has its own thread, so
/// it goes on while the window is dragged or minimised.
pub(crate) struct Connection {
    pub(crate) client: Client,
    pub(crate) route: Arc<Route>,
    /// Our own server, and the address to give to friends.
    pub(crate) hosted: Option<(Service, SocketAddr)>,
    network: Option<JoinHandle<Ending>>,
}

impl Connection {
    pub(crate) fn join(profile: Profile, route: Arc<Route>) -> Result<Self, Failure> {
        let client = Client::new(profile);
        let (post, events) = std::sync::mpsc::channel::<Event>();
        let connection = client.clone().run(route.clone(), move |event| drop(post.send(event)));
        let runtime = link::runtime().map_err(no_threads)?;
        let network = thread::Builder::new()
            .name("network".into())
            .spawn(move || runtime.block_on(connection));
        thread::Builder::new()
            .spawn(|| events.into_iter().for_each(|event| event.report(false)))
            .map_err(no_threads)?;
        Ok(Self { client, route, hosted: None, network: Some(network.map_err(no_threads)?) })
    }

    /// Starts a server, and joins it as its host.
    pub(crate) fn host(profile: Profile, mut options: runtime::Options) -> Result<Self, Failure> {
        let seat = SeatKey::claim(disk::home_folder().as_deref(), &profile.name);
        let password = options.settings.password.clone();
        options.settings.host = Some(seat.token(options.identity.fingerprint(), &profile));
        let (service, notices) = Service::start(options)?;
        thread::Builder::new()
            .spawn(|| notices.into_iter().for_each(log_notice))
            .map_err(no_threads)?;
        let share = runtime::address_to_share(service.address());
        info!("Hosting. To join:\n  latehome join {share}#{}", service.fingerprint());

        let address = Address::of_own_server(service.address(), service.fingerprint());
        let mut visit = Self::join(
            Profile { password, ..profile },
            Route::new(address, Trust::new(None, false), seat),
        )?;
        visit.hosted = Some((service, share));
        Ok(visit)
    }

    /// Says goodbye, and waits for that to be sent.
    pub(crate) fn hang_up(&mut self) {
        self.client.with(|session| session.end(Ending::Left));
        self.network.take().map(JoinHandle::join);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.hang_up();
    }
}

fn log_notice(notice: Notice) {
    match notice {
        Notice::Finished(_, Some(Ok(path))) => info!("Replay: {}", path.display()),
        Notice::Finished(_, Some(Err(error))) => error!("the replay is lost. {error}"),
        Notice::Warning(words) => warn!("{words}"),
        Notice::Finished(_, None) | Notice::Event(_) | Notice::Flown(..) => {}
    }
}
