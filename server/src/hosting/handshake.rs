//! How a client gets in: greetings, then a request to join with the proof of a seat, then a password or
//! a join code if one is demanded.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_net::password::{Binding, Challenge};
use latehome_net::seat::SeatId;
use latehome_net::wire::{Farewell, Greeting, Join, Proof, ToClient, ToServer};
use latehome_shared::codec;

use super::rate_limit::{Rate, RateLimit};

/// The most connections that may be part-way in at once. A newcomer then takes the place of a
/// loiterer, or is told to try again.
pub const MOST_HANDSHAKES: usize = 128;

/// The wrong guesses that one [`Guesser`] is allowed.
const GUESSES: Rate = Rate { burst: 3, interval: Duration::from_secs(10) };
/// How many addresses have their wrong guesses counted apart.
const MOST_GUESSERS: usize = 1024;

/// A connection that isn't in yet.
#[derive(Debug)]
pub(super) struct Handshake {
    pub(super) address: IpAddr,
    binding: Binding,
    stage: HandshakeStage,
}

#[derive(Debug, Default)]
enum HandshakeStage {
    #[default]
    Connected,
    Greeted,
    Challenged(Join, Demand, Box<Challenge>),
}

/// What a client must prove.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Demand {
    Nothing,
    Password {
        password: String,
        /// Whether the server knows the client's seat.
        is_member: bool,
    },
    Code(String),
    /// Nobody has the ticket that the client named. That fails as any wrong code does, and counts as a guess.
    UnknownTicket,
}

impl Demand {
    fn secret(&self) -> Option<&str> {
        match self {
            Self::Password { password: secret, .. } | Self::Code(secret) => Some(secret),
            Self::Nothing | Self::UnknownTicket => None,
        }
    }
}

/// What a client's message leads to.
pub(super) enum Step {
    Wait,
    Say(ToClient),
    Admit(Join, Option<Proof>),
    Refuse(Farewell),
    /// The client speaks another version.
    WrongVersion(Greeting),
}

impl Handshake {
    pub(super) fn new(address: IpAddr, binding: Binding) -> Self {
        Self { address, binding, stage: HandshakeStage::Connected }
    }
}

/// Who a wrong guess is counted against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Guesser {
    /// A member, who mustn't be shut out of a race by the guesses of others at the same address.
    Member(SeatId),
    Address(IpAddr),
    /// All the addresses beyond [`MOST_GUESSERS`].
    Overflow,
}

/// Judges handshakes, and remembers who has been guessing.
#[derive(Debug, Default)]
pub(super) struct Handshakes {
    guessers: BTreeMap<Guesser, RateLimit>,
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
        match (std::mem::take(&mut handshake.stage), codec::decode(bytes)) {
            (HandshakeStage::Connected, _) => match Greeting::from_bytes(bytes) {
                Some(greeting) if greeting.is_compatible() => {
                    handshake.stage = HandshakeStage::Greeted;
                    Step::Wait
                }
                Some(greeting) => Step::WrongVersion(greeting),
                None => Step::Refuse(Farewell::Nonsense),
            },
            (HandshakeStage::Greeted, Ok(ToServer::Join(join)))
                if join.seat.is_proved(&handshake.binding) =>
            {
                let demanded = demand(&join);
                let (secret, ask): (_, fn(_) -> _) = match &demanded {
                    Demand::Nothing => return Step::Admit(join, None),
                    Demand::Password { password, .. } => (password.clone(), ToClient::Challenge),
                    Demand::Code(code) => (code.clone(), ToClient::CodeChallenge),
                    Demand::UnknownTicket => {
                        (handshake.binding.unguessable_text(), ToClient::CodeChallenge)
                    }
                };
                let guesser = self.guesser(handshake.address, &join, &demanded);
                if let Some(refusal) = self.lockout(now, guesser) {
                    return refusal;
                }
                let (challenge, message) = Challenge::new(&secret, handshake.binding);
                handshake.stage = HandshakeStage::Challenged(join, demanded, Box::new(challenge));
                Step::Say(ask(message))
            }
            (
                HandshakeStage::Challenged(join, demanded, challenge),
                Ok(ToServer::Answer(message, proof)),
            ) => {
                // Checked again here, or many challenges opened at once would each be a free guess.
                let guesser = self.guesser(handshake.address, &join, &demanded);
                if let Some(refusal) = self.lockout(now, guesser) {
                    return refusal;
                }
                // The secret may have been changed since the challenge was put.
                let latest = demand(&join);
                let is_current = latest == Demand::Nothing || latest.secret() == demanded.secret();
                if let Some(proof) = challenge.judge(&message, &proof).filter(|_| is_current) {
                    return Step::Admit(join, Some(proof));
                }
                self.count_wrong_guess(now, guesser);
                let is_code = matches!(demanded, Demand::Code(_) | Demand::UnknownTicket);
                Step::Refuse(if is_code { Farewell::WrongCode } else { Farewell::WrongPassword })
            }
            _ => Step::Refuse(Farewell::Nonsense),
        }
    }

    fn guesser(&self, address: IpAddr, join: &Join, demand: &Demand) -> Guesser {
        let by_address = Guesser::Address(address);
        match demand {
            Demand::Password { is_member: true, .. } => Guesser::Member(join.seat.id()),
            _ if self.guessers.len() < MOST_GUESSERS => by_address,
            _ if self.guessers.contains_key(&by_address) => by_address,
            _ => Guesser::Overflow,
        }
    }

    fn lockout(&self, now: Timestamp, guesser: Guesser) -> Option<Step> {
        let wait = self.guessers.get(&guesser)?.wait(now);
        let seconds = wait.as_secs_f64().ceil() as u16;
        (seconds > 0).then_some(Step::Refuse(Farewell::SlowDown(seconds)))
    }

    fn count_wrong_guess(&mut self, now: Timestamp, guesser: Guesser) {
        self.guessers.retain(|_, limit| !limit.is_full(now));
        let fresh = RateLimit::new(GUESSES, now);
        self.guessers.entry(guesser).or_insert(fresh).spend(now);
    }
}
