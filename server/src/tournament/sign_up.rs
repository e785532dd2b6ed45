//! People who enter themselves: what they ask for, and what they are told.

use latehome_net::secret;
use latehome_shared::names;
use serde::Serialize;

use super::{Action, Contestant, EntrantField, Record, fault_in_name};

/// Someone who wants a place.
#[derive(Clone, Debug)]
pub(crate) struct Applicant {
    pub(crate) name: String,
    /// A secret of the applicant's own making. A request that is sent again with the same name and token
    /// gets the same place.
    pub(crate) token: Option<String>,
}

/// What an applicant is given. The field names are those of the JSON.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Place {
    pub(crate) name: String,
    pub(crate) code: Option<String>,
    /// The link that lets them in, if there is a page for that.
    pub(crate) url: Option<String>,
}

/// Why an applicant has no place, in words for them.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoPlace {
    #[error("Sign-up has closed. The organiser may still be able to enter you.")]
    Closed,
    #[error("Every place is taken. One may come free if somebody withdraws.")]
    Full,
    #[error("That name won't do: {0}.")]
    BadName(String),
    #[error(
        "“{0}” is already entered. If that is you, use your link or ask the organiser for it. If \
         not, add an initial or a nickname."
    )]
    Taken(String),
    #[error("The server can't store your place just now.")]
    Unstored,
}

/// How sign-up stands. The names are those of the JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(crate) enum SignUpState {
    Open { places_left: usize },
    Full,
    Closed,
}

/// What comes of an application that isn't refused.
pub(crate) enum Admission {
    /// They signed up before, as the entrant with this index.
    Again(usize),
    /// This entrant is to be stored.
    New(Box<Contestant>),
}

impl EntrantField {
    /// How many places are taken by people who signed up. Someone who is out gives their place up.
    pub(crate) fn signed_up(&self, record: &Record) -> usize {
        let seats = (0..self.seats.len()).filter(|&seat| self.is_active(seat));
        seats.filter(|&seat| self.holder(record, seat).receipt.is_some()).count()
    }
}

impl SignUpState {
    /// How sign-up stands with this many places `taken`, if the tournament has any.
    pub(crate) fn of(record: &Record, taken: usize) -> Option<Self> {
        Some(match record.plan.sign_up?.saturating_sub(taken) {
            _ if !record.takes_sign_ups() => Self::Closed,
            0 => Self::Full,
            places_left => Self::Open { places_left },
        })
    }

    /// Fails unless someone can sign up with this many places `taken`.
    pub(crate) fn check(record: &Record, taken: usize) -> Result<(), NoPlace> {
        Self::of(record, taken).unwrap_or(Self::Closed).obstacle().map_or(Ok(()), Err)
    }

    pub(crate) fn is_open(self) -> bool {
        matches!(self, Self::Open { .. })
    }

    /// Why nobody can sign up, if nobody can.
    pub(crate) fn obstacle(self) -> Option<NoPlace> {
        match self {
            Self::Open { .. } => None,
            Self::Full => Some(NoPlace::Full),
            Self::Closed => Some(NoPlace::Closed),
        }
    }
}

impl Applicant {
    /// Whether the applicant may have a place. A name that looks like another is refused, where a roster
    /// only warns of it, since nobody is there to read a warning.
    pub(crate) fn vet(&self, record: &Record, field: &EntrantField) -> Result<Admission, NoPlace> {
        let (name, receipt) = (self.sound_name()?, self.receipt(record));
        let namesake = record.entrant_named(&name);
        let is_own = |&index: &usize| {
            let entrant = &record.entrants[index];
            // A code is reissued to shut out whoever had the old one.
            let reissue = Action::Reissue { name: entrant.name.clone() };
            entrant.receipt.as_ref() == Some(&receipt)
                && record.in_force().all(|action| *action != reissue)
        };
        if let Some(index) = namesake.filter(is_own) {
            return Ok(Admission::Again(index));
        }
        SignUpState::check(record, field.signed_up(record))?;
        let (looks, mut taken) =
            (names::looks(&name), record.entrants.iter().flat_map(Contestant::names));
        let double = namesake.map(|index| &record.entrants[index].name);
        if let Some(double) = double.or_else(|| taken.find(|other| names::looks(other) == looks)) {
            return Err(NoPlace::Taken(double.clone()));
        }
        Ok(Admission::New(
            Contestant { receipt: Some(receipt), ..Contestant::person(&name) }.into(),
        ))
    }

    /// Their name, tidied, if it is one that a roster could have.
    pub(crate) fn sound_name(&self) -> Result<String, NoPlace> {
        let name = names::tidy(&self.name);
        fault_in_name(&name).map_or(Ok(name), |fault| Err(NoPlace::BadName(fault)))
    }

    /// What is stored of the token. Without one, it is something that no later request can match.
    pub(crate) fn receipt(&self, record: &Record) -> String {
        let of_token =
            |token| secret::derive::<16>(&record.secret, format!("receipt {token}").as_bytes());
        hex::encode(self.token.as_ref().map_or_else(secret::random, of_token))
    }
}
