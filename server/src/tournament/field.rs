//! Who is in a tournament, once the rulings have been applied to its entrants.

use std::collections::HashMap;

use serde::Serialize;

use super::{Action, Contestant, RaceStart, Record};
use crate::hosting::Ticket;

/// An index into a field's seats.
pub(crate) type SeatId = usize;

/// A place in the tournament. A substitute takes it over, with its points.
#[derive(Clone, Debug)]
pub(crate) struct Seat {
    /// Who holds the seat, as an index into the record's entrants.
    pub(crate) entrant: usize,
    pub(crate) name: String,
    pub(crate) status: SeatStatus,
    /// The [`Record::lot`] of its first holder.
    pub(crate) lot: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SeatStatus {
    #[default]
    Entered,
    /// The entrant flies no more, and their results stand.
    Withdrawn,
    /// The entrant flies no more, and their results are struck out.
    Disqualified,
    /// The bot's folder has gone. The bot flies again when it is back.
    Absent,
    /// A substitute has their seat.
    Replaced,
}

impl SeatStatus {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Entered => "entered",
            Self::Withdrawn => "withdrawn",
            Self::Disqualified => "disqualified",
            Self::Absent => "absent",
            Self::Replaced => "replaced",
        }
    }
}

/// Every seat, in the order that they were added.
#[derive(Clone, Debug, Default)]
pub(crate) struct EntrantField {
    pub(crate) seats: Vec<Seat>,
    /// The names of those whom substitutes have replaced.
    pub(crate) replaced: Vec<String>,
    /// Each seat, by the name of anyone who has ever held it.
    by_name: HashMap<String, SeatId>,
}

impl EntrantField {
    pub(crate) fn of(record: &Record) -> Self {
        let entrants = record.entrants.iter().enumerate();
        let index_of: HashMap<_, _> =
            entrants.clone().map(|(index, it)| (&it.name, index)).collect();
        let mut field = Self::default();
        for (index, _) in entrants.filter(|(_, entrant)| entrant.is_listed) {
            field.add(record, index);
        }
        let undone = record.undone();
        for (number, ruling) in (1..).zip(&record.rulings) {
            let stands = !undone.contains(&number);
            match &ruling.action {
                Action::Enter { name } if stands && field.seat_of(name).is_none() => {
                    if let Some(&index) = index_of.get(name) {
                        field.add(record, index);
                    }
                }
                Action::Withdraw { name } if stands => field.mark(name, SeatStatus::Withdrawn),
                Action::Disqualify { name, race: None } if stands => {
                    field.mark(name, SeatStatus::Disqualified)
                }
                Action::Substitute { name, by } => {
                    let Some((id, &entrant)) = field.seat_of(name).zip(index_of.get(by)) else {
                        continue;
                    };
                    // Even if this is undone, what the substitute flew meanwhile belongs to the seat.
                    field.by_name.insert(by.clone(), id);
                    if stands {
                        let seat = &mut field.seats[id];
                        (seat.entrant, seat.status) = (entrant, SeatStatus::Entered);
                        field.replaced.push(std::mem::replace(&mut seat.name, by.clone()));
                    }
                }
                _ => {}
            }
        }
        field
    }

    fn add(&mut self, record: &Record, index: usize) {
        let entrant = &record.entrants[index];
        self.by_name.extend(entrant.names().map(|name| (name.clone(), self.seats.len())));
        let is_absent = entrant.submission.as_ref().is_some_and(|it| it.is_missing);
        self.seats.push(Seat {
            entrant: index,
            name: entrant.name.clone(),
            status: if is_absent { SeatStatus::Absent } else { SeatStatus::Entered },
            lot: record.lot(entrant.names().next().unwrap_or(&entrant.name)),
        });
    }

    fn mark(&mut self, name: &str, status: SeatStatus) {
        if let Some(seat) = self.seat_of(name).map(|id| &mut self.seats[id])
            && seat.status != SeatStatus::Disqualified
        {
            seat.status = status;
        }
    }

    pub(crate) fn seat_of(&self, name: &str) -> Option<SeatId> {
        self.by_name.get(name).copied()
    }

    /// The seats of those who were called to a race, whether they came or not.
    pub(crate) fn called_to(&self, race: &RaceStart) -> impl Iterator<Item = SeatId> {
        race.pilots.iter().chain(&race.no_shows).filter_map(|name| self.seat_of(name))
    }

    /// Who holds `seat` now.
    pub(crate) fn holder<'a>(&self, record: &'a Record, seat: SeatId) -> &'a Contestant {
        &record.entrants[self.seats[seat].entrant]
    }

    /// The seats that people hold.
    pub(crate) fn people(&self, record: &Record) -> impl Iterator<Item = &Seat> {
        self.seats.iter().filter(|seat| record.entrants[seat.entrant].is_person())
    }

    /// The seats of the people who still fly.
    pub(crate) fn active_people(&self, record: &Record) -> impl Iterator<Item = &Seat> {
        self.people(record).filter(|seat| seat.status == SeatStatus::Entered)
    }

    /// The name and join code of each person in a seat that is `wanted`. Those who no longer fly may
    /// still use theirs to watch.
    pub(crate) fn tickets(&self, record: &Record, wanted: fn(&Seat) -> bool) -> Vec<Ticket> {
        let ticket =
            |seat: &Seat| Ticket { name: seat.name.clone(), code: record.code(seat.entrant) };
        self.people(record).filter(|seat| wanted(seat)).map(ticket).collect()
    }

    /// Whether the seat's holder is a person who still flies, and so should be connected. A rehearsal
    /// expects nobody.
    pub(crate) fn is_expected(&self, record: &Record, seat: SeatId) -> bool {
        !record.rehearsal && self.is_active(seat) && self.holder(record, seat).is_person()
    }

    /// Whether the seat's holder still flies.
    pub(crate) fn is_active(&self, seat: SeatId) -> bool {
        self.seats[seat].status == SeatStatus::Entered
    }
}
