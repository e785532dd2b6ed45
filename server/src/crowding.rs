//! Who gives up their place when a server has no room for a newcomer's connection.
//!
//! A newcomer who had to wait for a place could be shut out by idle or stalled connections.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use latehome_net::Timestamp;

/// A connection keeps its place for at least this long, so that the members of a crowd who all come at
/// once don't push each other out before any has been served.
const GRACE: Duration = Duration::from_secs(1);

/// A connection that holds a place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Occupant<Id> {
    pub(crate) id: Id,
    pub(crate) address: IpAddr,
    pub(crate) arrived: Timestamp,
    /// When the connection last did anything.
    pub(crate) active: Timestamp,
}

/// The connection that has been quiet for longest, of those from the addresses that hold the most
/// places. There is none while those connections are all new.
pub(crate) fn who_gives_way<Id: Copy>(occupants: &[Occupant<Id>], now: Timestamp) -> Option<Id> {
    let mut places = HashMap::<IpAddr, usize>::new();
    for occupant in occupants {
        *places.entry(occupant.address).or_default() += 1;
    }
    let most = places.values().copied().max()?;
    let candidates = occupants.iter().filter(|occupant| {
        // Any address with over half as many as the greediest counts, since a crowd differs a little.
        2 * places[&occupant.address] > most && now >= occupant.arrived + GRACE
    });
    candidates.min_by_key(|occupant| occupant.active).map(|occupant| occupant.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: u64) -> Timestamp {
        Timestamp::START + Duration::from_secs(seconds)
    }

    /// Who gives way at 10 s. Each occupant is given as its host, and the seconds at which it arrived
    /// and was last active.
    fn choice(occupants: &[(u8, u64, u64)]) -> Option<usize> {
        let occupants =
            occupants.iter().enumerate().map(|(id, &(host, arrived, active))| Occupant {
                id,
                address: [10, 0, 0, host].into(),
                arrived: at(arrived),
                active: at(active),
            });
        who_gives_way(&Vec::from_iter(occupants), at(10))
    }

    #[test]
    fn a_stalled_download_gives_way_before_an_older_one_that_is_moving() {
        assert_eq!(choice(&[(1, 0, 10), (1, 5, 6), (1, 5, 8)]), Some(1));
    }

    #[test]
    fn an_address_that_holds_most_places_gives_way_however_busy_or_new_they_are() {
        assert_eq!(choice(&[(1, 0, 0), (2, 5, 10), (2, 5, 9), (2, 5, 10)]), Some(2));
        assert_eq!(choice(&[(1, 0, 0), (2, 10, 10), (2, 10, 10), (2, 10, 10)]), None);
    }
}
