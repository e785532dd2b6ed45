//! Checking what a worker says of a race, before any of it counts.

use std::collections::BTreeMap;
use std::sync::Arc;

use latehome_formats::report::Faults;
use latehome_shared::contest::FlownRace;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::ShipId;
use latehome_shared::replay::Replay;
use latehome_shared::replay::notes::{BotNotes, LARGEST_NOTES};
use latehome_shared::time::Millis;
use latehome_shared::{codec, names};

use crate::pipes::LOG_KEPT;
use crate::{Driver, offline};

/// The most bytes kept of a fault, which is more than a true one has. The longest quotes a command.
const LONGEST_FAULT: usize = 2000;

/// A race that has been ordered, and what has been accepted of it so far.
pub(super) struct Audit<'a> {
    /// The race's replay as it stands before the first tick.
    pub(super) start: Replay,
    field: &'a [(String, Driver)],
    notes: BTreeMap<ShipId, BotNotes>,
}

impl<'a> Audit<'a> {
    pub(super) fn new(fleet: &Arc<Fleet>, field: &'a [(String, Driver)]) -> Self {
        Self { start: offline::start_line(fleet, field).replay(), field, notes: BTreeMap::new() }
    }

    pub(super) fn add_notes(&mut self, ship: ShipId, bytes: &[u8]) -> Result<(), String> {
        let may_have_some = self.field.get(ship.index()).is_some_and(is_program);
        let notes = (may_have_some && bytes.len() <= LARGEST_NOTES).then(|| codec::decode(bytes));
        let notes = notes.and_then(Result::ok).filter(|it: &BotNotes| it.log.len() <= LOG_KEPT);
        self.notes
            .insert(ship, notes.ok_or("it sent notes that no bot in its race can have left")?);
        Ok(())
    }

    /// The race, if `replay` is a true flight of the one that was ordered.
    pub(super) fn conclude(
        self,
        replay: &[u8],
        faults: Faults,
        thinking: BTreeMap<String, u32>,
    ) -> Result<FlownRace, String> {
        let replay = Replay::read(Arc::new(replay.to_vec()), self.start.limits)
            .map_err(|error| format!("its replay can't be read: {error}"))?;
        let Replay { inputs, end, checksums, results, .. } = replay.clone();
        if replay != (Replay { inputs, end, checksums, results, ..self.start }) {
            return Err("its replay is of another race".to_owned());
        }
        replay.verify().map_err(|error| format!("its replay is false: {error}"))?;
        let has_program =
            |name: &String| self.field.iter().any(|pilot| pilot.0 == *name && is_program(pilot));
        if !faults.keys().all(has_program) {
            return Err("it sent a fault of a bot that isn't in its race".to_owned());
        }
        let faults = faults.into_iter().map(|(name, why)| {
            (name, names::printable(&why[..why.floor_char_boundary(LONGEST_FAULT)]))
        });
        let thinking = thinking.into_iter().filter(|(name, _)| has_program(name));
        let thinking = thinking.map(|(name, time)| (name, Millis(time))).collect();
        let notes = self.notes.into_iter().collect();
        Ok(FlownRace { notes, thinking, ..FlownRace::new(replay, faults.collect()) })
    }
}

fn is_program((_, driver): &(String, Driver)) -> bool {
    matches!(driver, Driver::Command(_))
}

#[cfg(test)]
mod tests {
    use latehome_formats::map::BuiltIn;
    use latehome_shared::flight::{Input, Rescue};
    use latehome_shared::pilot::PilotKind;

    use super::*;

    #[test]
    fn only_a_true_flight_of_the_race_that_was_ordered_is_accepted() {
        let field = [
            ("Ann".to_owned(), Driver::Command("ann".parse().unwrap())),
            ("Bob".to_owned(), Driver::BuiltIn(PilotKind::Forward)),
        ];
        let course = BuiltIn::TUTORIAL.course();
        let fleet = Fleet::standard(course.clone(), 2);
        let flight = |fleet, field| {
            offline::start_line(fleet, field).fly(|_, _| Input::asking(Rescue::GiveUp))
        };
        let verdict = |replay: &Replay, blamed: &str| {
            let faults = Faults::from([(blamed.to_owned(), "it \x1bfell".to_owned())]);
            Audit::new(&fleet, &field).conclude(&replay.to_bytes(), faults, BTreeMap::new())
        };
        let true_flight = flight(&fleet, &field);
        assert_eq!(verdict(&true_flight, "Ann").unwrap().faults["Ann"], "it fell");

        let mut misplaced = true_flight.clone();
        misplaced.results.reverse();
        let with_contact = Fleet::standard(Arc::new(course.with_options(true, false)), 2);
        let swapped = [field[1].clone(), field[0].clone()];
        for (replay, blamed, why) in [
            (&misplaced, "Ann", "is false"),
            (&flight(&with_contact, &field), "Ann", "another race"),
            (&flight(&fleet, &swapped), "Ann", "another race"),
            (&true_flight, "Bob", "a fault of"),
            (&true_flight, "Cy", "a fault of"),
        ] {
            assert!(verdict(replay, blamed).unwrap_err().contains(why), "{why}");
        }
        for (ship, length) in [(0, LOG_KEPT + 1), (1, 1), (2, 1)] {
            let notes = codec::encode(&BotNotes { log: vec![0; length], ..BotNotes::default() });
            assert!(Audit::new(&fleet, &field).add_notes(ShipId(ship), &notes).is_err());
        }
    }
}
