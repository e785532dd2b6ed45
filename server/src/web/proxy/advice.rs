//! Noticing from its requests that a proxy is set up wrongly, and saying what to change.
//!
//! Anyone can send such requests. So the advice asks whether the proxy is the reader's own, quotes only
//! what has been parsed, and is seldom repeated.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::net::IpAddr;
use std::time::Duration;

use axum::http::header::{CONNECTION, HOST, REFERER, SEC_WEBSOCKET_KEY, UPGRADE};
use axum::http::request::Parts;
use axum::http::{StatusCode, Version};
use latehome_net::Timestamp;
use latehome_net::web::PAGE_PATH;

use super::{FORWARDED_FOR, Proxy, origin, text};
use crate::web::SiteUrl;

/// How long it is before the same kind of advice is given again.
const REPEAT_AFTER: Duration = Duration::from_secs(600);
/// A longer URL than this is nobody's public address, and isn't quoted.
const LONGEST_URL: usize = 200;

/// Something that is wrong with a proxy, or with what the server was told of it.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(in crate::web) enum ProxyFault {
    #[error(
        "a guest opened the game under {0}, which isn't where links and slips point. If that is \
         your proxy, give --public-url {0}"
    )]
    OtherUrl(SiteUrl),
    #[error(
        "a page at {0} was refused, as another site's. If that is your proxy, give --public-url {0} \
         and any path that follows"
    )]
    OtherOrigin(SiteUrl),
    #[error(
        "X-Forwarded-For from {0} is ignored, so bans and limits take all who come that way for one \
         guest. If that is your proxy, give --trusted-proxy {0}"
    )]
    Untrusted(IpAddr),
    #[error(
        "the proxy at {0} doesn't say who its guests are, so limits take them all for one, and bans go \
         by seat and name. Have it set X-Forwarded-For. In nginx, that is \
         `proxy_set_header X-Forwarded-For $remote_addr;`"
    )]
    NoAddress(IpAddr),
    #[error(
        "nobody can race through the proxy at {0}, which doesn't pass WebSockets on. In nginx, add \
         `proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; \
         proxy_set_header Connection $http_connection;`"
    )]
    NoUpgrade(IpAddr),
    #[error(
        "the proxy must replace {0} with / at the start of each address. In nginx, end `location {0}` and \
         `proxy_pass` with a /. In Caddy, use `handle_path {0}*`"
    )]
    PathKept(String),
}

/// Remembers what advice has been given.
#[derive(Default)]
pub(in crate::web) struct Adviser {
    given: HashMap<Discriminant<ProxyFault>, Timestamp>,
}

impl Adviser {
    /// Whether `fault` is to be logged now.
    pub(in crate::web) fn is_news(&mut self, fault: &ProxyFault, now: Timestamp) -> bool {
        let kind = discriminant(fault);
        let is_news = self.given.get(&kind).is_none_or(|&given| now >= given + REPEAT_AFTER);
        if is_news {
            self.given.insert(kind, now);
        }
        is_news
    }
}

impl Proxy {
    /// What is shown to be wrong by a `request` from `caller`, and the `status` of its answer.
    pub(in crate::web) fn faults(
        &self,
        caller: IpAddr,
        request: &Parts,
        status: StatusCode,
    ) -> impl Iterator<Item = ProxyFault> {
        let is_quotable = |url: &SiteUrl| url.to_string().len() <= LONGEST_URL;
        let headers = &request.headers;
        let was_refused = status == StatusCode::FORBIDDEN && !self.is_from_own_page(headers);
        let faults = [
            self.other_url(request).filter(is_quotable).map(ProxyFault::OtherUrl),
            origin(headers)
                .filter(|it| was_refused && is_quotable(it))
                .map(ProxyFault::OtherOrigin),
            self.address_fault(caller, request),
            has_lost_upgrade(request).then_some(ProxyFault::NoUpgrade(caller)),
            self.kept_path(request).filter(|_| status == StatusCode::NOT_FOUND),
        ];
        faults.into_iter().flatten()
    }

    /// The game's page names itself as it asks for its files. This is the URL that it is under, if it came
    /// through a proxy and that isn't the public URL.
    fn other_url(&self, request: &Parts) -> Option<SiteUrl> {
        request.uri.path().strip_prefix(PAGE_PATH)?.strip_prefix('/')?;
        let page = text(&request.headers, REFERER)?.split('?').next()?;
        let seen: SiteUrl = page.strip_suffix(PAGE_PATH)?.parse().ok()?;
        let direct = SiteUrl::direct(text(&request.headers, HOST)?.parse().ok()?);
        let is_proxied = seen != direct || request.headers.contains_key(FORWARDED_FOR);
        (is_proxied && self.public_url.as_ref() != Some(&seen)).then_some(seen)
    }

    fn address_fault(&self, caller: IpAddr, Parts { headers, .. }: &Parts) -> Option<ProxyFault> {
        if !self.trusts(caller) {
            return headers.contains_key(FORWARDED_FOR).then_some(ProxyFault::Untrusted(caller));
        }
        // A health check from the proxy's machine names no guest either, but it isn't made at the public URL.
        let is_a_guests = self.public_url.as_ref().is_some_and(|url| {
            origin(headers).is_some_and(|origin| url.has_origin_of(&origin))
                || text(headers, HOST).is_some_and(|host| url.is_at(host))
        });
        (is_a_guests && self.forwarded(headers).is_none()).then_some(ProxyFault::NoAddress(caller))
    }

    fn kept_path(&self, request: &Parts) -> Option<ProxyFault> {
        let public = self.public_url.as_ref()?.path();
        let is_kept = [public, "//"].iter().any(|start| request.uri.path().starts_with(start));
        (public != "/" && is_kept).then(|| ProxyFault::PathKept(public.to_owned()))
    }
}

/// Whether `request` left its browser as a call for a WebSocket, and is no longer one.
fn has_lost_upgrade(Parts { headers, version, .. }: &Parts) -> bool {
    let is_upgrade = *version == Version::HTTP_11
        && headers.contains_key(UPGRADE)
        && text(headers, CONNECTION).is_some_and(|it| it.to_ascii_lowercase().contains("upgrade"));
    headers.contains_key(SEC_WEBSOCKET_KEY) && !is_upgrade
}
