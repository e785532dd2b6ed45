//! A server's address, as people type it.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use latehome_net::wire::DEFAULT_PORT;
use latehome_net::{Fingerprint, HostAndPort};

/// A host name or IP address, a port, and the fingerprint if it came as an invitation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// The name or IP address, in lower case and without brackets.
    pub host: String,
    /// The UDP port.
    pub port: u16,
    /// The key that the server must have.
    pub fingerprint: Option<Fingerprint>,
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (place, fingerprint) = match text.trim().split_once('#') {
            Some((place, fingerprint)) => (place, Some(fingerprint.parse()?)),
            None => (text.trim(), None),
        };
        let HostAndPort { host, port } = place.parse()?;
        Ok(Self { host, port: port.unwrap_or(DEFAULT_PORT), fingerprint })
    }
}

impl Address {
    /// The way to a server in this process, which is listening on `bound`.
    pub fn of_own_server(bound: std::net::SocketAddr, fingerprint: Fingerprint) -> Self {
        let ip =
            if bound.ip().is_unspecified() { IpAddr::from([127, 0, 0, 1]) } else { bound.ip() };
        Self { host: ip.to_string(), port: bound.port(), fingerprint: Some(fingerprint) }
    }
}

/// The host and the port, without the fingerprint.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        HostAndPort { host: self.host.clone(), port: Some(self.port) }.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_address_reads_with_or_without_a_port() {
        for (typed, meant) in [
            ("192.168.1.20", "192.168.1.20:27412"),
            (" Annas-Laptop.local:9 ", "annas-laptop.local:9"),
            ("::1", "[::1]:27412"),
            ("[::1]", "[::1]:27412"),
            ("[fe80::1%2]:9", "[fe80::1%2]:9"),
            ("fd00::1:9", "[fd00::1:9]:27412"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn an_invitation_carries_its_fingerprint() {
        let address: Address = format!("[::1]:9#{}", "0A".repeat(16)).parse().unwrap();
        assert_eq!(address.fingerprint, Some(Fingerprint([10; 16])));
    }

    #[test]
    fn what_is_not_an_address_is_refused() {
        for typed in ["", ":9", "host:", "host:0", "host:70000", "a b", "http://host", "host#12"] {
            assert!(typed.parse::<Address>().is_err(), "{typed}");
        }
    }
}
