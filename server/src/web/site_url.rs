//! Where browsers reach a server.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use latehome_net::HostAndPort;
use latehome_net::web::PAGE_PATH;

/// The URL of a server's front page. It is written with a `/` at its end, and every link that the
/// server gives out begins with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteUrl {
    is_https: bool,
    /// As browsers write it, with no port if that is the scheme's own.
    authority: HostAndPort,
    /// What a proxy strips. It begins and ends with `/`.
    path: String,
}

impl SiteUrl {
    fn new(is_https: bool, mut authority: HostAndPort, path: String) -> Self {
        authority.port.take_if(|port| *port == if is_https { 443 } else { 80 });
        Self { is_https, authority, path }
    }

    /// The URL of a server that browsers reach at `authority`, with no proxy.
    pub(crate) fn direct(authority: HostAndPort) -> Self {
        Self::new(false, authority, "/".to_owned())
    }

    /// The URL of the game, if the page is built in.
    pub(crate) fn game(&self) -> Option<String> {
        super::page::is_built_in().then(|| format!("{self}{}", &PAGE_PATH[1..]))
    }

    /// Whether what a browser sends here is safe from others on its network: it is encrypted, or never
    /// leaves the machine.
    pub fn keeps_secrets(&self) -> bool {
        let is_loopback = self.host().parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        self.is_https || is_loopback || self.host() == "localhost"
    }

    pub(crate) fn host(&self) -> &str {
        &self.authority.host
    }

    pub(super) fn path(&self) -> &str {
        &self.path
    }

    /// Whether a browser takes pages under the two URLs to be from one site.
    pub(super) fn has_origin_of(&self, other: &Self) -> bool {
        (self.is_https, &self.authority) == (other.is_https, &other.authority)
    }

    /// Whether a request to this URL has `host` as its `Host` header.
    pub(super) fn is_at(&self, host: &str) -> bool {
        host.parse().is_ok_and(|it| self.has_origin_of(&Self::new(self.is_https, it, "/".into())))
    }
}

impl FromStr for SiteUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (is_https, rest) = match text.trim().split_once("://") {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => (true, rest),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => (false, rest),
            _ => {
                return Err(
                    "it must begin with https:// or http://, as in https://race.example.org/",
                );
            }
        };
        if rest.contains(['?', '#', '@']) {
            return Err(
                "links are made by adding to it, so it can't have a ?, a # or a user's name",
            );
        }
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        if !authority.is_ascii() {
            return Err("write its name as browsers send it, in the form that begins with xn--");
        }
        let folders = Vec::from_iter(path.split_terminator('/'));
        let is_plain = |folder: &&str| {
            !matches!(*folder, "" | "." | "..")
                && folder.chars().all(|c| c.is_ascii_alphanumeric() || "-._~%".contains(c))
        };
        if !folders.iter().all(is_plain) {
            return Err(
                "its path must be names of letters, digits and - . _ ~ %, with one / between",
            );
        }
        let path = folders.iter().fold("/".to_owned(), |path, folder| path + folder + "/");
        Ok(Self::new(is_https, authority.parse()?, path))
    }
}

impl fmt::Display for SiteUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.is_https { "https" } else { "http" };
        write!(f, "{scheme}://{}{}", self.authority, self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_written_as_a_browser_would_with_a_slash_at_its_end() {
        for (typed, meant, keeps_secrets) in [
            ("https://race.example.org", "https://race.example.org/", true),
            (" HTTPS://Race.Example.org:443/Cup ", "https://race.example.org/Cup/", true),
            ("http://race.example.org:443/a/b/", "http://race.example.org:443/a/b/", false),
            ("http://[::1]:80", "http://[::1]/", true),
            ("http://localhost:8080", "http://localhost:8080/", true),
            ("http://127.0.0.1.example.org", "http://127.0.0.1.example.org/", false),
        ] {
            let url: SiteUrl = typed.parse().unwrap();
            assert_eq!((url.to_string().as_str(), url.keeps_secrets()), (meant, keeps_secrets));
        }
    }

    #[test]
    fn a_url_that_links_cannot_be_made_from_is_refused_with_the_reason() {
        for (typed, reason) in [
            ("race.example.org", "https://"),
            ("wss://race.example.org", "https://"),
            ("https://", "an address looks like"),
            ("https://race.example.org:70000", "a port"),
            ("https://race.example.org/?cup", "a ?"),
            ("https://ann@race.example.org", "user's name"),
            ("https://rennen.münchen.example", "xn--"),
            ("https://race.example.org/winter cup", "its path"),
            ("https://race.example.org/a//b", "its path"),
            ("https://race.example.org/../b", "its path"),
        ] {
            assert!(typed.parse::<SiteUrl>().unwrap_err().contains(reason), "{typed}");
        }
    }
}
