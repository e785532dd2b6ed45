//! The way in: greetings, then a request to join, then a password or a join code if one is
//! demanded.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::password::{Binding, Challenge};
use latehome_net::wire::{Farewell, Greeting, Join, Proof, ToClient, ToServer};
use latehome_shared::codec;

use super::rate_limit::RateLimit;

/// The most connections that may be part-way in at once. Others are told to try again.
pub const MOST_HANDSHAKES: usize = 128;

/// Wrong guesses that an address gets at once, and the wait for each one after.
const FREE_GUESSES: u32 = 3;
const GUESS_INTERVAL: Duration = Duration::from_secs(10);
/// Addresses whose wrong guesses are counted apart. Any more share one allowance.
const MOST_GUESSERS: usize = 1024;

/// A connection that isn't in yet.
#[derive(Debug)]
pub(super) struct Caller {
    pub(super) address: IpAddr,
    binding: Binding,
    stage: Stage,
}

#[derive(Debug, Default)]
enum Stage {
    #[default]
    Connected,
    Greeted,
    Challenged(Join, Demand, Box<Challenge>),
}

/// What a caller must prove.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Demand {
    Nothing,
    Password(String),
    Code(String),
}

/// What a caller's message leads to.
pub(super) enum Step {
    Wait,
    Say(ToClient),
    Admit(Join, Option<Proof>),
    Refuse(Farewell),
    /// It speaks another version.
    Stranger(Greeting),
}

impl Caller {
    pub(super) fn new(address: IpAddr, binding: Binding) -> Self {
        Self { address, binding, stage: Stage::Connected }
    }
}

/// Who has been guessing.
#[derive(Debug, Default)]
pub(super) struct Door {
    /// By address, with `None` for the overflow.
    guessers: BTreeMap<Option<IpAddr>, RateLimit>,
}

impl Door {
    /// Takes a caller's next message.
    pub(super) fn hear(
        &mut self,
        now: Timestamp,
        caller: &mut Caller,
        bytes: &[u8],
        demand: impl Fn(&Join) -> Demand,
    ) -> Step {
        match (std::mem::take(&mut caller.stage), codec::decode(bytes)) {
            (Stage::Connected, _) => match Greeting::from_bytes(bytes) {
                Some(greeting) if greeting.is_compatible() => {
                    caller.stage = Stage::Greeted;
                    Step::Wait
                }
                Some(greeting) => Step::Stranger(greeting),
                None => Step::Refuse(Farewell::Nonsense),
            },
            (Stage::Greeted, Ok(ToServer::Join(join))) => {
                let demanded = demand(&join);
                let (secret, ask): (_, fn(_) -> _) = match &demanded {
                    Demand::Nothing => return Step::Admit(join, None),
                    Demand::Password(password) => (password, ToClient::Challenge),
                    Demand::Code(code) => (code, ToClient::CodeChallenge),
                };
                if let Some(refusal) = self.lockout(now, caller.address) {
                    return refusal;
                }
                let (challenge, message) = Challenge::new(secret, caller.binding);
                caller.stage = Stage::Challenged(join, demanded, Box::new(challenge));
                Step::Say(ask(message))
            }
            (
                Stage::Challenged(join, demanded, challenge),
                Ok(ToServer::Answer(message, proof)),
            ) => {
                // Checked again here, or many challenges opened at once would each be a free guess.
                if let Some(refusal) = self.lockout(now, caller.address) {
                    return refusal;
                }
                // The secret may have been changed since the challenge was put.
                let is_current = [&demanded, &Demand::Nothing].contains(&&demand(&join));
                if let Some(proof) = challenge.judge(&message, &proof).filter(|_| is_current) {
                    return Step::Admit(join, Some(proof));
                }
                self.count_wrong_guess(now, caller.address);
                let is_code = matches!(demanded, Demand::Code(_));
                Step::Refuse(if is_code { Farewell::WrongCode } else { Farewell::WrongPassword })
            }
            _ => Step::Refuse(Farewell::Nonsense),
        }
    }

    fn guesser(&self, address: IpAddr) -> Option<IpAddr> {
        Some(address).filter(|_| {
            self.guessers.len() < MOST_GUESSERS || self.guessers.contains_key(&Some(address))
        })
    }

    fn lockout(&self, now: Timestamp, address: IpAddr) -> Option<Step> {
        let wait = self.guessers.get(&self.guesser(address))?.wait(now);
        let seconds = wait.as_secs_f64().ceil() as u16;
        (seconds > 0).then_some(Step::Refuse(Farewell::SlowDown(seconds)))
    }

    fn count_wrong_guess(&mut self, now: Timestamp, address: IpAddr) {
        self.guessers.retain(|_, allowance| !allowance.is_untouched(now));
        let fresh = RateLimit::new(FREE_GUESSES, GUESS_INTERVAL, now);
        self.guessers.entry(self.guesser(address)).or_insert(fresh).spend(now);
    }
}
