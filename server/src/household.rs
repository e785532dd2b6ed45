//! The address that bans and limits go by.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// Stands for the address of every guest whose proxy didn't pass it on.
pub(crate) const UNKNOWN: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);

/// What `ip` has in common with every other address that its holder could use. On the internet, a
/// household has one IPv4 address, but a whole /64 of IPv6, in which a phone moves by itself each day.
pub(crate) fn of(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        // The internet's addresses are those in 2000::/3.
        IpAddr::V6(ip) if ip.segments()[0] >> 13 == 1 => {
            Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into()
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_ipv6_address_on_the_internet_is_widened() {
        for (ip, household) in [
            ("2001:db8:1:2:a:b:c:d", "2001:db8:1:2::"),
            ("fd00::7", "fd00::7"),
            ("::1", "::1"),
            ("::ffff:192.0.2.7", "192.0.2.7"),
        ] {
            assert_eq!(super::of(ip.parse().unwrap()).to_string(), household);
        }
    }
}
