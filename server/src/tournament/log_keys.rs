//! The secret addresses at which a league's authors read their bots' logs.

use std::collections::HashMap;

use latehome_net::secret;

use super::{Action, EntrantField, Record};

/// The source of each entrant's key. An entrant is known by their index in the record.
pub(crate) struct LogKeys {
    secret: [u8; 32],
    /// Each reissue gives a new key.
    reissues: HashMap<usize, u32>,
}

impl LogKeys {
    pub(crate) fn of(record: &Record, field: &EntrantField) -> Self {
        let mut reissues = HashMap::new();
        for ruling in &record.rulings {
            if let Action::Reissue { name } = &ruling.action
                && let Some(seat) = field.seat_of(name)
            {
                *reissues.entry(field.seats[seat].entrant).or_default() += 1;
            }
        }
        Self { secret: secret::derive(&record.secret, b"logs"), reissues }
    }

    fn key(&self, entrant: usize) -> String {
        let purpose = format!("{entrant} {}", self.reissues.get(&entrant).unwrap_or(&0));
        hex::encode(secret::derive::<16>(&self.secret, purpose.as_bytes()))
    }

    /// The address of their logs on the scoreboard.
    pub(crate) fn route(&self, entrant: usize) -> String {
        format!("/bot/{}/logs/{}", entrant + 1, self.key(entrant))
    }

    /// Whether `key` is theirs. Hashes are compared, so the time that it takes gives nothing away.
    pub(crate) fn admits(&self, entrant: usize, key: &str) -> bool {
        let hash = |key: &str| secret::derive::<32>(&self.secret, format!("is {key}").as_bytes());
        hash(key) == hash(&self.key(entrant))
    }
}
