//! A session with one server, and the thread that keeps it connected.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use latehome_formats::disk;
use latehome_net::wire::Role;

use super::os::{self, KeepAwake};
use crate::platform::native::console;
use crate::platform::native::link::{self, Client, Destination, DeviceKey, Trust};
use crate::platform::{Address, Hosted, Origin};
use crate::session::{Ending, Profile, Session};

/// Dropping it says goodbye, and closes the server if it is ours. The network has its own thread, so
/// it goes on while the window is dragged or minimised.
pub(crate) struct Connection {
    client: Client,
    destination: Arc<Destination>,
    network: Option<JoinHandle<Ending>>,
    pub(super) hosted: Option<Hosted>,
    /// A spectator's screen may be a projector that nobody touches.
    _awake: Option<KeepAwake>,
}

impl Connection {
    /// Starts to join the server at `address`.
    pub(crate) fn join(profile: Profile, address: Address, origin: Origin) -> Result<Self, String> {
        let home = disk::home_folder();
        let trust = Trust::new(home.as_deref(), false);
        let trust = if origin == Origin::Search { trust.of_announced_key() } else { trust };
        let device = DeviceKey::kept_for(&profile, home.as_deref());
        Self::by_destination(profile, Destination::new(address, trust, device))
    }

    pub(crate) fn by_destination(
        profile: Profile,
        destination: Arc<Destination>,
    ) -> Result<Self, String> {
        let no_threads = |error| link::no_threads(error).to_string();
        let awake = (profile.role == Role::Spectator).then(os::keep_awake).flatten();
        let client = Client::new(profile);
        // The events are printed by a thread of their own, since a terminal can block.
        let (sender, events) = std::sync::mpsc::channel();
        thread::Builder::new()
            .spawn(|| events.into_iter().for_each(|event| console::report(event, false)))
            .map_err(no_threads)?;
        let running =
            client.clone().run(destination.clone(), move |event| drop(sender.send(event)));
        let runtime = link::runtime().map_err(no_threads)?;
        let network = thread::Builder::new()
            .name("network".into())
            .spawn(move || runtime.block_on(running))
            .map_err(no_threads)?;
        Ok(Self { client, destination, network: Some(network), hosted: None, _awake: awake })
    }

    /// A new session with the same server. If the server is ours, the new connection takes it over.
    pub(crate) fn rejoin(&mut self, profile: Profile) -> Result<Self, String> {
        let mut new = Self::by_destination(profile, self.destination.clone())?;
        new.hosted = self.hosted.take();
        Ok(new)
    }

    /// Looks at the session or acts on it. The network waits meanwhile, so be quick.
    pub(crate) fn with<T>(&self, act: impl FnOnce(&mut Session) -> T) -> T {
        self.client.with(act)
    }

    pub(crate) fn address(&self) -> &Address {
        self.destination.address()
    }

    /// The server, if it runs in this process.
    pub(crate) fn hosted(&self) -> Option<&Hosted> {
        self.hosted.as_ref()
    }

    /// Has the next session take whatever key the server shows.
    pub(crate) fn accept_new_key(&self) {
        self.destination.accept_new_key();
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.client.with(|session| session.end(Ending::Left));
        self.network.take().map(JoinHandle::join);
    }
}
