//! The way in: greetings, then a request to join, then the password if there is one.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use latehome_shared::codec;
use latehome_shared::wire::{Farewell, Greeting, Join, PakeMessage, Proof, ToServer, Token};

use super::allowance::Allowance;
use crate::password::{Binding, Challenge};

/// The most connections that may be part-way in at once. Others are told to try again.
pub const MOST_AT_THE_DOOR: usize = 128;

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
    Challenged(Join, Box<Challenge>),
}

/// What a caller's message leads to.
pub(super) enum Step {
    Wait,
    Challenge(PakeMessage),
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

/// The password, and who has been guessing at it.
#[derive(Debug)]
pub(super) struct Door {
    password: Option<String>,
    /// By address, with `None` for the overflow.
    guessers: BTreeMap<Option<IpAddr>, Allowance>,
}

impl Door {
    pub(super) fn new(password: Option<String>) -> Self {
        Self { password, guessers: BTreeMap::new() }
    }

    pub(super) fn set_password(&mut self, password: Option<String>) {
        self.password = password;
    }

    /// Takes a caller's next message. A token that `is_known` needs no password.
    pub(super) fn hear(
        &mut self,
        now: Instant,
        caller: &mut Caller,
        bytes: &[u8],
        is_known: impl Fn(Token) -> bool,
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
            (Stage::Greeted, Ok(ToServer::Join(join))) => match &self.password {
                Some(password) if !is_known(join.token) => {
                    if let Some(refusal) = self.lockout(now, caller.address) {
                        return refusal;
                    }
                    let (challenge, message) = Challenge::new(password, caller.binding);
                    caller.stage = Stage::Challenged(join, Box::new(challenge));
                    Step::Challenge(message)
                }
                _ => Step::Admit(join, None),
            },
            (Stage::Challenged(join, challenge), Ok(ToServer::Answer(message, proof))) => {
                // Checked again here, or many challenges opened at once would each be a free guess.
                if let Some(refusal) = self.lockout(now, caller.address) {
                    return refusal;
                }
                match challenge.judge(&message, &proof) {
                    Some(proof) => Step::Admit(join, Some(proof)),
                    None => self.count_wrong_guess(now, caller.address),
                }
            }
            _ => Step::Refuse(Farewell::Nonsense),
        }
    }

    fn guesser(&self, address: IpAddr) -> Option<IpAddr> {
        Some(address).filter(|_| {
            self.guessers.len() < MOST_GUESSERS || self.guessers.contains_key(&Some(address))
        })
    }

    fn lockout(&self, now: Instant, address: IpAddr) -> Option<Step> {
        let wait = self.guessers.get(&self.guesser(address))?.wait(now);
        let seconds = wait.as_secs_f64().ceil() as u16;
        (seconds > 0).then_some(Step::Refuse(Farewell::SlowDown(seconds)))
    }

    fn count_wrong_guess(&mut self, now: Instant, address: IpAddr) -> Step {
        self.guessers.retain(|_, allowance| !allowance.is_untouched(now));
        let fresh = Allowance::new(FREE_GUESSES, GUESS_INTERVAL, now);
        self.guessers.entry(self.guesser(address)).or_insert(fresh).spend(now);
        Step::Refuse(Farewell::WrongPassword)
    }
}
