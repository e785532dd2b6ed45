//! Ending a party's race for those who are still out, so that the people who are home aren't left waiting.

use latehome_shared::flight::ShipId;
use latehome_shared::race::Race;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

/// For how many ticks someone who is home waits for the next pilot. Each arrival starts the wait again,
/// so a field that is strung out gets home, and only those far behind it are cut off.
const LONGEST_WAIT: u32 = 20 * TICKS_PER_SECOND;

#[derive(Debug)]
pub(super) struct Stragglers {
    /// The ships whose pilots mind waiting.
    impatient: Vec<ShipId>,
    deadline: Option<Tick>,
}

impl Stragglers {
    pub(super) fn awaited_by(impatient: Vec<ShipId>) -> Self {
        Self { impatient, deadline: None }
    }

    /// Ship `id` has reached Earth in the tick that `race` has just flown.
    pub(super) fn note_arrival(&mut self, id: ShipId, race: &Race) {
        let is_rival = !race.entrants()[id.index()].filler && !race.fleet().is_ghost(id);
        if is_rival && (self.deadline.is_some() || self.impatient.contains(&id)) {
            self.deadline = Some(race.tick() + LONGEST_WAIT);
        }
    }

    /// The tick at which `race` ends, once that is set.
    pub(super) fn cutoff(&self, race: &Race) -> Option<Tick> {
        race.cutoff().into_iter().chain(self.deadline).min()
    }

    /// Whether everyone must give up in `race`'s next tick. That is an input, so a replay needs no
    /// rule for it.
    pub(super) fn is_time_up(&self, race: &Race) -> bool {
        self.deadline.is_some_and(|deadline| race.tick() + 1 >= deadline)
    }
}
