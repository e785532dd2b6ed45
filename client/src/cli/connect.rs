//! What the commands that join a server have in common.

use std::path::Path;
use std::sync::Arc;

use clap::Args;
use latehome_formats::{disk, ship};
use latehome_shared::craft::Design;
use latehome_terminal::Failure;

use crate::platform::native::link::{Address, Destination, DeviceKey, Trust};
use crate::session::Profile;

/// Which server to join.
#[derive(Debug, Args)]
pub(crate) struct Connect {
    /// A host name or IP address, with :PORT unless that is 27412; or an invitation
    address: Address,
    /// The server's password
    #[arg(long, value_name = "P")]
    pub(crate) password: Option<String>,
    /// Go on even if the server's key has changed since last time
    #[arg(long)]
    accept_new_key: bool,
}

impl Connect {
    pub(crate) fn destination(&self, profile: &Profile) -> Arc<Destination> {
        let home = disk::home_folder();
        let trust = Trust::new(home.as_deref(), self.accept_new_key);
        Destination::new(self.address.clone(), trust, DeviceKey::kept_for(profile, home.as_deref()))
    }
}

/// The ship that `--ship` names.
pub(crate) fn design(ship: Option<&Path>) -> Result<Option<Design>, Failure> {
    Ok(ship.map_or(Ok(None), ship::chosen)?.map(|craft| craft.design().clone()))
}
