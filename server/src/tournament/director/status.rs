//! What is going on, in words for everyone.

use std::time::Instant;

use super::schedule::Slot;
use super::{Director, Mode};
use crate::tournament::record::Fixture;
use crate::tournament::summary::{self, Billing, Moment, State};

/// How many slots to come are billed, and how many of those awaited are named.
const BILLED: usize = 2;
const NAMED: usize = 3;

impl Director {
    pub(super) fn moment(&self) -> Moment {
        let (record, seats) = (self.record(), &self.bracket.field.seats);
        let live = self
            .flying
            .iter()
            .filter_map(|&number| Some((Some(number), &record.race(number)?.attempt)));
        let flying = live.chain(self.garage.attempts().map(|attempt| (None, attempt))).map(
            |(race, attempt)| Billing {
                race,
                pilots: attempt.pilots.clone(),
                ..self.billing(attempt.fixture)
            },
        );
        let next = self.queue().into_iter().take(BILLED).flat_map(|slot| slot.fixtures);
        let (state, headline) = self.headline();
        let people = seats.iter().filter(|seat| record.entrants[seat.entrant].0.is_person());
        Moment {
            state,
            headline,
            announcement: record.announcement().map(str::to_owned),
            checked_in: self.present.len(),
            people: people.count(),
            flying: flying.collect(),
            next: next.map(|fixture| self.billing(fixture)).collect(),
        }
    }

    /// The slots that people are waiting for.
    pub(super) fn queue(&self) -> Vec<Slot> {
        self.slots().into_iter().filter(|slot| slot.has_people).collect()
    }

    pub(super) fn title(&self, fixture: Fixture) -> String {
        summary::title(self.record(), fixture, self.bracket.current().heats.len())
    }

    fn billing(&self, fixture: Fixture) -> Billing {
        let pilots = self
            .bracket
            .starters(fixture.heat)
            .into_iter()
            .map(|seat| self.bracket.field.seats[seat].name.clone());
        let away = self.away(fixture.heat).map(str::to_owned).collect();
        let mut pilots = Vec::from_iter(pilots);
        pilots.sort_unstable();
        Billing { race: None, title: self.title(fixture), pilots, away }
    }

    fn headline(&self) -> (State, String) {
        let seconds_to =
            |at: Instant| at.saturating_duration_since(Instant::now()).as_secs_f64().ceil();
        let words = match (self.mode, self.call_ends(), &self.awaited()[..]) {
            _ if self.bracket.is_finished(self.record()) => {
                let winner =
                    self.bracket.current().ranking().next().filter(|line| line.has_flown());
                let winner =
                    winner.map(|line| format!("{} wins", self.bracket.field.seats[line.seat].name));
                return (State::Finished, winner.unwrap_or("The tournament is over".to_owned()));
            }
            (Mode::Paused, ..) => return (State::Paused, "Paused by the organiser".to_owned()),
            (Mode::Resuming(at), ..) => {
                return (State::Paused, format!("Going on in {}", seconds_to(at)));
            }
            _ if self.trouble.is_some() => {
                return (State::Stuck, "On hold, while the organiser mends a fault".to_owned());
            }
            (Mode::Held, ..) if self.record().races.is_empty() => {
                return (State::Held, "Check-in is open".to_owned());
            }
            (Mode::Held, ..) => {
                return (State::Held, "On hold, until the organiser goes on".to_owned());
            }
            (Mode::Running, None, _) => "Racing".to_owned(),
            (Mode::Running, Some(at), []) => format!("Starting in {} s", seconds_to(at)),
            (Mode::Running, Some(at), few) if few.len() <= NAMED => {
                format!("Waiting {} s for {}", seconds_to(at), few.join(", "))
            }
            (Mode::Running, Some(at), many) => {
                format!("Waiting {} s for {} pilots", seconds_to(at), many.len())
            }
        };
        (State::Running, words)
    }
}
