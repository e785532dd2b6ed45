//! Who a request is from, when a proxy may stand between a guest and the server.
//!
//! A proxy adds the address that called it to the end of `X-Forwarded-For`. Whatever came before that
//! is as trustworthy as that caller, so the list is read from its end, up to the first stranger. No
//! other header is believed, since a proxy passes on those that it doesn't set as the guest wrote them.

mod advice;
#[cfg(test)]
mod tests;

use std::net::{IpAddr, SocketAddr};

use axum::extract::FromRequestParts;
use axum::http::header::{AsHeaderName, HOST, ORIGIN};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use clap::Args;
use ipnet::IpNet;

pub(super) use advice::Adviser;

use super::SiteUrl;
use crate::household;

/// The heading in `--help` of the options for a server on the internet.
pub(crate) const HELP_HEADING: &str = "On the internet";

const FORWARDED_FOR: &str = "x-forwarded-for";

/// The proxy that is in front of a server, if one is.
#[derive(Clone, Debug, Default, Args)]
pub(crate) struct Proxy {
    /// Where browsers reach the server, such as https://race.example.org/cup/. Every link, slip and QR
    /// code begins with it. The proxy must strip its path
    #[arg(long, value_name = "URL", help_heading = HELP_HEADING)]
    #[allow(clippy::doc_markdown, rustdoc::bare_urls, reason = "this is the text of --help")]
    pub(crate) public_url: Option<SiteUrl>,
    /// Believe this proxy about its guests' addresses. For several, give it again [default: with
    /// --public-url, loopback]
    #[arg(long = "trusted-proxy", value_name = "ADDRESS[/BITS]", value_parser = parse_network, help_heading = HELP_HEADING)]
    pub(crate) trusted: Vec<IpNet>,
}

fn parse_network(text: &str) -> Result<IpNet, &'static str> {
    let alone = text.parse().map(|ip: IpAddr| ip.to_canonical().into());
    alone.or_else(|_| text.parse()).map_err(|_| "it looks like 10.0.0.5, 172.16.0.0/12 or fd00::/8")
}

/// Whoever made a request. Any handler can take this as an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Guest {
    /// Their [household]'s address, for bans and limits. It is never a trusted proxy's on another machine.
    pub(crate) address: IpAddr,
    /// False if a browser made the request for another site's page. Other programs name no page, and
    /// could name any.
    pub(crate) is_from_own_page: bool,
}

impl<State: Sync> FromRequestParts<State> for Guest {
    type Rejection = StatusCode;

    async fn from_request_parts(request: &mut Parts, _: &State) -> Result<Self, StatusCode> {
        request.extensions.get().copied().ok_or(StatusCode::INTERNAL_SERVER_ERROR)
    }
}

impl Proxy {
    /// Who sent `headers`, on a connection from `caller`.
    pub(crate) fn guest(&self, caller: IpAddr, headers: &HeaderMap) -> Guest {
        let address = match self.trusts(caller) {
            // Loopback is this machine's own browser as well as a proxy, and is never banned.
            true => self.forwarded(headers).or(caller.is_loopback().then_some(caller)),
            false => Some(caller),
        };
        let address = address.map_or(household::UNKNOWN, household::of);
        Guest { address, is_from_own_page: self.is_from_own_page(headers) }
    }

    fn trusts(&self, ip: IpAddr) -> bool {
        match self.trusted.as_slice() {
            [] => self.public_url.is_some() && ip.is_loopback(),
            networks => networks.iter().any(|network| network.contains(&ip)),
        }
    }

    /// The last address in `X-Forwarded-For` that isn't trusted, or its first if all are.
    fn forwarded(&self, headers: &HeaderMap) -> Option<IpAddr> {
        let lines = headers.get_all(FORWARDED_FOR).into_iter();
        let mut earliest = None;
        for entry in lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).rev() {
            let entry = str::from_utf8(entry).ok()?.trim();
            let with_port = |_| entry.parse().map(|address: SocketAddr| address.ip());
            let ip = earliest.insert(entry.parse().or_else(with_port).ok()?.to_canonical());
            if !self.trusts(*ip) {
                break;
            }
        }
        earliest
    }

    /// A page is the server's own if it is under the public URL, or at the host that was asked for.
    fn is_from_own_page(&self, headers: &HeaderMap) -> bool {
        let is_own = |origin: SiteUrl| {
            self.public_url.as_ref().is_some_and(|url| url.has_origin_of(&origin))
                || text(headers, HOST).is_some_and(|host| origin.is_at(host))
        };
        !headers.contains_key(ORIGIN) || origin(headers).is_some_and(is_own)
    }
}

fn text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn origin(headers: &HeaderMap) -> Option<SiteUrl> {
    text(headers, ORIGIN)?.parse().ok()
}
