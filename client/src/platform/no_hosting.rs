//! Hosting, in a build that has no server in it. These types have no values.

use std::net::IpAddr;

use latehome_net::{Fingerprint, HostAndPort};

use super::{Connection, Network, NewGame, Playlist};
use crate::session::Profile;

pub(crate) enum Hosted {}

impl Hosted {
    pub(crate) fn start(_: Profile, _: NewGame, _: &Network) -> Result<Connection, String> {
        Err("this build of the game can't host".to_owned())
    }

    pub(crate) fn address(&self) -> HostAndPort {
        match *self {}
    }

    pub(crate) fn addresses(&self) -> &[IpAddr] {
        match *self {}
    }

    pub(crate) fn share(&self, _: IpAddr) {
        match *self {}
    }

    pub(crate) fn set_playlist(&self, _: Playlist) {
        match *self {}
    }

    pub(crate) fn missing_page(&self) -> Option<&'static str> {
        match *self {}
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        match *self {}
    }
}

#[derive(Clone)]
pub(crate) enum UnfinishedCup {}

impl UnfinishedCup {
    pub(crate) fn find() -> Result<Option<Self>, String> {
        Ok(None)
    }

    pub(crate) fn next_race(&self) -> String {
        match *self {}
    }

    pub(crate) fn had_password(&self) -> bool {
        match *self {}
    }
}
