//! How a client gets in: greetings, then a request to join, then a password or a join code if one is
//! demanded.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::password::{Binding, Challenge};
use latehome_net::wire::{Farewell, Greeting, Join, Proof, ToClient, ToServer};
use latehome_shared::codec;

use super::rate_limit::{Rate, RateLimit};

/// The most connections that may be part-way in at once. Others are told to try again.
pub const MOST_HANDSHAKES: usize = 128;

/// The wrong guesses that one address is allowed.
const GUESSES: Rate = Rate { burst: 3, interval: Duration::from_secs(10) };
/// Addresses whose wrong guesses are counted apart. Any more share one limit.
const MOST_GUESSERS: usize = 1024;

/// A connection that isn't in yet.
#[derive(Debug)]
pub(super) struct Handshake {
    pub(super) address: IpAddr,
    binding: Binding,
    progress: Progress,
}

#[derive(Debug, Default)]
enum Progress {
    #[default]
    Connected,
    Greeted,
    Challenged(Join, Demand, Box<Challenge>),
}

/// What a client must prove.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Demand {
    Nothing,
    Password(String),
    Code(String),
    /// Nobody has the ticket that it named. It fails as any wrong code does, and counts as a guess.
    UnknownTicket,
}

/// What a client's message leads to.
pub(super) enum Step {
    Wait,
    Say(ToClient),
    Admit(Join, Option<Proof>),
    Refuse(Farewell),
    /// It speaks another version.
    WrongVersion(Greeting),
}

impl Handshake {
    pub(super) fn new(address: IpAddr, binding: Binding) -> Self {
        Self { address, binding, progress: Progress::Connected }
    }
}

/// Judges handshakes, and remembers who has been guessing.
#[derive(Debug, Default)]
pub(super) struct Handshakes {
    /// By address, with `None` for the overflow.
    guessers: BTreeMap<Option<IpAddr>, RateLimit>,
}

impl Handshakes {
    /// Takes the next message of a client that isn't in yet.
    pub(super) fn handle_message(
        &mut self,
        now: Timestamp,
        handshake: &mut Handshake,
        bytes: &[u8],
        demand: impl Fn(&Join) -> Demand,
    ) -> Step {
        match (std::mem::take(&mut handshake.progress), codec::decode(bytes)) {
            (Progress::Connected, _) => match Greeting::from_bytes(bytes) {
                Some(greeting) if greeting.is_compatible() => {
                    handshake.progress = Progress::Greeted;
                    Step::Wait
                }
                Some(greeting) => Step::WrongVersion(greeting),
                None => Step::Refuse(Farewell::Nonsense),
            },
            (Progress::Greeted, Ok(ToServer::Join(join))) => {
                let demanded = demand(&join);
                let (secret, ask): (_, fn(_) -> _) = match &demanded {
                    Demand::Nothing => return Step::Admit(join, None),
                    Demand::Password(password) => (password.clone(), ToClient::Challenge),
                    Demand::Code(code) => (code.clone(), ToClient::CodeChallenge),
                    Demand::UnknownTicket => {
                        (handshake.binding.unguessable_text(), ToClient::CodeChallenge)
                    }
                };
                if let Some(refusal) = self.lockout(now, handshake.address) {
                    return refusal;
                }
                let (challenge, message) = Challenge::new(&secret, handshake.binding);
                handshake.progress = Progress::Challenged(join, demanded, Box::new(challenge));
                Step::Say(ask(message))
            }
            (
                Progress::Challenged(join, demanded, challenge),
                Ok(ToServer::Answer(message, proof)),
            ) => {
                // Checked again here, or many challenges opened at once would each be a free guess.
                if let Some(refusal) = self.lockout(now, handshake.address) {
                    return refusal;
                }
                // The secret may have been changed since the challenge was put.
                let is_current = [&demanded, &Demand::Nothing].contains(&&demand(&join));
                if let Some(proof) = challenge.judge(&message, &proof).filter(|_| is_current) {
                    return Step::Admit(join, Some(proof));
                }
                self.count_wrong_guess(now, handshake.address);
                let is_code = matches!(demanded, Demand::Code(_) | Demand::UnknownTicket);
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
        self.guessers.retain(|_, limit| !limit.is_full(now));
        let fresh = RateLimit::new(GUESSES, now);
        self.guessers.entry(self.guesser(address)).or_insert(fresh).spend(now);
    }
}
