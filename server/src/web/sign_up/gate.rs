//! Who gets as far as asking for a place: those who know the word, at a limited rate from each address.
//!
//! A whole room may share one address, and be told to sign up at the same moment. So the rate holds back
//! only what no room does, and it is the word that keeps strangers out.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use latehome_net::{Timestamp, secret};
use latehome_shared::names;

use crate::hosting::{Rate, RateLimit};

/// A room of 120 who all press at once are in after a minute, since the page waits its turn by itself.
const REQUESTS: Rate = Rate { burst: 60, interval: Duration::from_secs(1) };
const WRONG_WORDS: Rate = Rate { burst: 20, interval: Duration::from_secs(5) };
/// The most addresses that are remembered. Any other waits for one of them to be forgotten.
const MOST_ADDRESSES: usize = 10_000;

pub(super) struct Gate {
    /// Hashes are compared, so the time that it takes tells nothing of the word.
    word: Option<[u8; 32]>,
    callers: HashMap<IpAddr, Caller>,
}

struct Caller {
    requests: RateLimit,
    wrong_words: RateLimit,
}

/// Why a request goes no further.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Barred {
    WrongWord,
    /// The address may try again after this long.
    TooFast(Duration),
}

/// A phone adds capitals and spaces of its own, so neither matters.
fn hash(word: &str) -> [u8; 32] {
    secret::derive(names::folded(word).as_bytes(), b"word")
}

impl Gate {
    pub(super) fn new(word: Option<&str>) -> Self {
        Self { word: word.map(hash), callers: HashMap::new() }
    }

    pub(super) fn admit(
        &mut self,
        now: Timestamp,
        address: IpAddr,
        word: &str,
    ) -> Result<(), Barred> {
        let is_right = self.word.is_none_or(|right| right == hash(word));
        let Caller { requests, wrong_words } = self.caller(now, address)?;
        // The right word must wait too, or the answer would tell a guesser which one it is.
        let wait = requests.wait(now).max(wrong_words.wait(now));
        if !wait.is_zero() {
            return Err(Barred::TooFast(wait));
        }
        if is_right { requests } else { wrong_words }.spend(now);
        is_right.then_some(()).ok_or(Barred::WrongWord)
    }

    fn caller(&mut self, now: Timestamp, address: IpAddr) -> Result<&mut Caller, Barred> {
        if self.callers.len() >= MOST_ADDRESSES && !self.callers.contains_key(&address) {
            self.callers.retain(|_, it| !(it.requests.is_full(now) && it.wrong_words.is_full(now)));
            if self.callers.len() >= MOST_ADDRESSES {
                return Err(Barred::TooFast(WRONG_WORDS.interval));
            }
        }
        Ok(self.callers.entry(address).or_insert_with(|| Caller {
            requests: RateLimit::new(REQUESTS, now),
            wrong_words: RateLimit::new(WRONG_WORDS, now),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM: [u8; 4] = [192, 0, 2, 1];
    const ELSEWHERE: [u8; 4] = [192, 0, 2, 2];

    #[test]
    fn a_room_of_120_behind_one_address_is_in_after_a_minute_and_holds_up_nobody_else() {
        let (mut gate, mut now) = (Gate::new(None), Timestamp::START);
        for _ in 0..120 {
            while let Err(Barred::TooFast(wait)) = gate.admit(now, ROOM.into(), "") {
                assert_eq!(gate.admit(now, ELSEWHERE.into(), ""), Ok(()));
                now += wait;
            }
        }
        assert_eq!(now - Timestamp::START, Duration::from_secs(60));
    }

    #[test]
    fn a_guesser_is_slowed_down_and_learns_nothing_while_waiting() {
        let (mut gate, now) = (Gate::new(Some("Periastron")), Timestamp::START);
        assert_eq!(gate.admit(now, ROOM.into(), " periastron "), Ok(()));
        for _ in 0..20 {
            assert_eq!(gate.admit(now, ROOM.into(), "apastron"), Err(Barred::WrongWord));
        }
        let wait = Duration::from_secs(5);
        for word in ["apastron", "periastron"] {
            assert_eq!(gate.admit(now, ROOM.into(), word), Err(Barred::TooFast(wait)));
        }
        assert_eq!(gate.admit(now + wait, ROOM.into(), "periastron"), Ok(()));
    }

    #[test]
    fn addresses_that_have_gone_quiet_are_forgotten() {
        let (mut gate, now) = (Gate::new(None), Timestamp::START);
        for host in 0..MOST_ADDRESSES as u32 {
            gate.admit(now, host.to_be_bytes().into(), "").unwrap();
        }
        assert!(gate.admit(now, ROOM.into(), "").is_err());
        assert_eq!(gate.admit(now + Duration::from_secs(1), ROOM.into(), ""), Ok(()));
        assert_eq!(gate.callers.len(), 1);
    }
}
