//! Proving a password without sending it, by SPAKE2.
//!
//! Both halves are bound to keying material that only the two ends of one TLS connection share. So
//! an impostor learns nothing to guess at offline, and a proof relayed to another connection fails.
//! The client proves first, so that every guess is one that the server can count.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::SeedableRng;
use spake2::{Ed25519Group, Identity, Password, Spake2};
use unicode_normalization::UnicodeNormalization;

use crate::secret;
use crate::wire::{PakeMessage, Proof};

/// What ties the proof of a password or a seat to one connection.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// Bytes that both ends of the connection have, and no other connection does.
    pub shared: [u8; 32],
    /// Fresh random bytes that only this end has. They are its half's only randomness.
    pub private: [u8; 32],
}

impl Binding {
    /// A password that the other end can't know.
    pub fn unguessable_text(&self) -> String {
        hex::encode(secret::derive::<16>(&self.private, b"unguessable"))
    }
}

const CLIENT: &[u8] = b"latehome client";
const SERVER: &[u8] = b"latehome server";

/// A key that both sides hold only if they began with the same password and binding.
pub struct Agreed(Vec<u8>);

impl Agreed {
    fn new(exchange: Spake2<Ed25519Group>, theirs: &PakeMessage) -> Option<Self> {
        exchange.finish(theirs).ok().map(Self)
    }

    fn prove(&self, side: &[u8]) -> Proof {
        secret::derive(&self.0, side)
    }

    /// Whether `proof` shows that the server knows the password too.
    pub fn is_server(&self, proof: &Proof) -> bool {
        secret::is_derived(proof, &self.0, SERVER)
    }
}

/// The server's half, waiting for an answer.
#[derive(Debug)]
pub struct Challenge(Spake2<Ed25519Group>);

impl Challenge {
    /// A challenge, and the message that puts it to the client.
    pub fn new(password: &str, binding: Binding) -> (Self, PakeMessage) {
        let (exchange, message) = start(password, binding, Spake2::start_b_with_rng);
        (Self(exchange), message)
    }

    /// The server's own proof, if the client's is right.
    pub fn judge(self, message: &PakeMessage, proof: &Proof) -> Option<Proof> {
        let agreed = Agreed::new(self.0, message)?;
        secret::is_derived(proof, &agreed.0, CLIENT).then(|| agreed.prove(SERVER))
    }
}

/// The client's half: what to send back, and the key with which to check the server's proof.
pub fn answer(
    password: &str,
    binding: Binding,
    challenge: &PakeMessage,
) -> Option<(PakeMessage, Proof, Agreed)> {
    let (exchange, message) = start(password, binding, Spake2::start_a_with_rng);
    let agreed = Agreed::new(exchange, challenge)?;
    Some((message, agreed.prove(CLIENT), agreed))
}

fn start(
    password: &str,
    binding: Binding,
    side: impl Fn(&Password, &Identity, &Identity, ChaCha20Rng) -> (Spake2<Ed25519Group>, Vec<u8>),
) -> (Spake2<Ed25519Group>, PakeMessage) {
    // Keyboards and systems differ in how they compose accents.
    let password = Password::new(password.nfc().collect::<String>());
    let [client, server] =
        [CLIENT, SERVER].map(|who| Identity::new(&[who, &binding.shared].concat()));
    let (exchange, message) =
        side(&password, &client, &server, ChaCha20Rng::from_seed(binding.private));
    (exchange, message.try_into().expect("an Ed25519 SPAKE2 message has 33 bytes"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn both_sides_accept(server: (&str, u8), client: (&str, u8)) -> bool {
        let (challenge, question) =
            Challenge::new(server.0, Binding { shared: [server.1; 32], private: secret::random() });
        let (message, proof, agreed) = answer(
            client.0,
            Binding { shared: [client.1; 32], private: secret::random() },
            &question,
        )
        .unwrap();
        assert!(!agreed.is_server(&proof), "a client's proof must not pass as the server's");
        challenge.judge(&message, &proof).is_some_and(|proof| agreed.is_server(&proof))
    }

    #[test]
    fn the_right_password_passes_however_its_accents_are_composed() {
        assert!(both_sides_accept(("caf\u{e9}", 1), ("cafe\u{301}", 1)));
    }

    #[test]
    fn a_wrong_password_fails() {
        assert!(!both_sides_accept(("orbit", 1), ("Orbit", 1)));
    }

    #[test]
    fn the_right_password_relayed_from_another_connection_fails() {
        assert!(!both_sides_accept(("orbit", 1), ("orbit", 2)));
    }
}
