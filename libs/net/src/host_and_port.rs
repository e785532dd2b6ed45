//! A machine and perhaps a port, as people type them.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};
use std::str::FromStr;

/// A host name or an IP address, and the port if one was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostAndPort {
    /// The name or IP address, in lower case and without brackets.
    pub host: String,
    /// The port, which is never 0.
    pub port: Option<u16>,
}

impl From<IpAddr> for HostAndPort {
    fn from(ip: IpAddr) -> Self {
        Self { host: ip.to_string(), port: None }
    }
}

impl FromStr for HostAndPort {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_ipv6 =
            |host: &str| host.split('%').next().is_some_and(|ip| ip.parse::<Ipv6Addr>().is_ok());
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !is_ipv6(text) && !text.ends_with(']') => (host, Some(port)),
            _ => (text, None),
        };
        let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
        let is_name =
            !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "-._".contains(c));
        if !is_name && !is_ipv6(host) || text.contains('/') {
            return Err(
                "an address looks like 192.168.1.20, annas-laptop:27412 or [fd00::1]:27412",
            );
        }
        let number = |port: &str| port.parse().ok().filter(|&port| port > 0);
        let port = port.map(|port| number(port).ok_or("a port is a number from 1 to 65535"));
        Ok(Self { host: host.to_lowercase(), port: port.transpose()? })
    }
}

impl fmt::Display for HostAndPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.host.contains(':') {
            true => write!(f, "[{}]", self.host)?,
            false => f.write_str(&self.host)?,
        }
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}
