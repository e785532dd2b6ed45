//! Who is in a tournament, once the rulings have been applied to its entrants.

use std::collections::BTreeMap;

use serde::Serialize;

use super::record::{Action, Record};

/// An index into a field's seats.
pub(crate) type SeatId = usize;

/// A place in the tournament. A substitute takes it over, with its points.
#[derive(Clone, Debug)]
pub(crate) struct Seat {
    /// Who holds it, as an index into the record's entrants.
    pub(crate) entrant: usize,
    pub(crate) name: String,
    pub(crate) status: Status,
    /// That of its first holder.
    pub(crate) lot: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Entered,
    /// They fly no more, and their results stand.
    Withdrawn,
    /// They fly no more, and their results are struck out.
    Disqualified,
    /// A substitute has their seat.
    Replaced,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    pub(crate) seats: Vec<Seat>,
    /// The names of those whom substitutes have replaced.
    pub(crate) replaced: Vec<String>,
    /// By the name of anyone who has ever held it.
    by_name: BTreeMap<String, SeatId>,
}

impl Field {
    pub(crate) fn of(record: &Record) -> Self {
        let entrants = record.entrants.iter().enumerate();
        let index_of = BTreeMap::from_iter(
            entrants.clone().map(|(index, (entrant, _))| (&entrant.name, index)),
        );
        let mut field = Self::default();
        entrants.filter(|(_, (_, listed))| *listed).for_each(|(index, _)| field.add(record, index));
        let undone = record.undone();
        for (number, ruling) in (1..).zip(&record.rulings) {
            let stands = !undone.contains(&number);
            match &ruling.action {
                Action::Enter { name } if stands && field.seat_of(name).is_none() => {
                    index_of.get(name).into_iter().for_each(|&index| field.add(record, index));
                }
                Action::Withdraw { name } if stands => field.mark(name, Status::Withdrawn),
                Action::Disqualify { name, race: None } if stands => {
                    field.mark(name, Status::Disqualified)
                }
                Action::Substitute { name, by } => {
                    let Some((id, &entrant)) = field.seat_of(name).zip(index_of.get(by)) else {
                        continue;
                    };
                    // Even if this is undone, what the substitute flew meanwhile belongs to the seat.
                    field.by_name.insert(by.clone(), id);
                    if stands {
                        let seat = &mut field.seats[id];
                        (seat.entrant, seat.status) = (entrant, Status::Entered);
                        field.replaced.push(std::mem::replace(&mut seat.name, by.clone()));
                    }
                }
                _ => {}
            }
        }
        field
    }

    fn add(&mut self, record: &Record, entrant: usize) {
        let name = record.entrants[entrant].0.name.clone();
        self.by_name.insert(name.clone(), self.seats.len());
        self.seats.push(Seat { entrant, lot: record.lot(&name), name, status: Status::Entered });
    }

    fn mark(&mut self, name: &str, status: Status) {
        if let Some(seat) = self.seat_of(name).map(|id| &mut self.seats[id])
            && seat.status != Status::Disqualified
        {
            seat.status = status;
        }
    }

    pub(crate) fn seat_of(&self, name: &str) -> Option<SeatId> {
        self.by_name.get(name).copied()
    }

    /// Whether the seat's holder still flies.
    pub(crate) fn is_active(&self, seat: SeatId) -> bool {
        self.seats[seat].status == Status::Entered
    }
}
