//! How a server is reached from outside: the addresses that it gives out, its proxy, and its monitor.

use std::net::SocketAddr;

use clap::Args;
use latehome_net::HostAndPort;
use latehome_terminal::Failure;
use tracing::info;

use super::addresses_to_share;
use super::service::cannot_start;
use crate::metrics::Metrics;
use crate::web::{HELP_HEADING, Listener, Proxy, Reception, Serving, SiteUrl};

/// The options that say how a server is reached.
#[derive(Clone, Debug, Default, Args)]
pub struct Reach {
    /// Give this address to guests, in the invitation, the QR code and any slips [default: the host of
    /// --public-url, or else the likeliest of this machine's]
    #[arg(long, value_name = "HOST[:PORT]")]
    pub(crate) share: Option<HostAndPort>,
    #[command(flatten)]
    pub(crate) proxy: Proxy,
    /// Serve /metrics here, for Prometheus. Keep it private, as on 127.0.0.1:9412
    #[arg(long, value_name = "IP:PORT", help_heading = HELP_HEADING)]
    pub(crate) metrics: Option<SocketAddr>,
}

impl Reach {
    /// What guests give the desktop game, to join a server that is `bound` to this address.
    pub(super) fn game_address(&self, bound: SocketAddr) -> HostAndPort {
        let HostAndPort { host, port } = match (&self.share, &self.proxy.public_url) {
            (Some(share), _) => share.clone(),
            (None, Some(url)) => HostAndPort { host: url.host().to_owned(), port: None },
            (None, None) => addresses_to_share(bound.ip())[0].into(),
        };
        HostAndPort { host, port: port.or(Some(bound.port())) }
    }

    /// Where browsers find the pages that are served at `bound`. The port of `--share` is the game's, so
    /// it is the pages' too only if they are on the `game_port`.
    pub(super) fn site_url(&self, bound: SocketAddr, game_port: Option<u16>) -> SiteUrl {
        self.proxy.public_url.clone().unwrap_or_else(|| {
            let mut address = self.game_address(bound);
            if game_port.is_some_and(|port| port != bound.port()) {
                address.port = Some(bound.port());
            }
            SiteUrl::direct(address)
        })
    }

    /// Begins to serve `metrics`, if that was asked for.
    pub(super) fn serve_metrics(&self, metrics: &Metrics) -> Result<Option<Serving>, Failure> {
        let Some(address) = self.metrics else { return Ok(None) };
        let listener = Listener::bind(address, Reception::default()).map_err(|why| {
            Failure::Failed(format!("--metrics can't listen on {address}: {why}"))
        })?;
        let bound = listener.address;
        let serving = listener.serve(metrics.routes()).map_err(cannot_start)?;
        info!("Metrics: http://{bound}/metrics");
        Ok(Some(serving))
    }
}

#[cfg(test)]
mod tests {
    use clap::{Command, FromArgMatches};

    use super::*;

    #[test]
    fn desktops_are_given_the_shared_address_and_browsers_the_public_url() {
        let public = "https://race.example.org/cup/";
        for (options, web_port, game, site) in [
            ("", 27412, "10.0.0.2:27412", "http://10.0.0.2:27412/"),
            ("--share Den.example", 27412, "den.example:27412", "http://den.example:27412/"),
            ("--share den.example:9", 27412, "den.example:9", "http://den.example:9/"),
            ("--share den.example:9", 80, "den.example:9", "http://den.example/"),
            ("--share fd00::1", 8080, "[fd00::1]:27412", "http://[fd00::1]:8080/"),
            (&format!("--public-url {public}"), 27412, "race.example.org:27412", public),
            (&format!("--public-url {public} --share 10.0.0.3"), 80, "10.0.0.3:27412", public),
        ] {
            let command = Reach::augment_args(Command::new("").no_binary_name(true));
            let matches = command.try_get_matches_from(options.split_whitespace()).unwrap();
            let reach = Reach::from_arg_matches(&matches).unwrap();
            let bound = |port| SocketAddr::from(([10, 0, 0, 2], port));
            assert_eq!(reach.game_address(bound(27412)).to_string(), game);
            assert_eq!(reach.site_url(bound(web_port), Some(27412)).to_string(), site);
        }
    }
}
