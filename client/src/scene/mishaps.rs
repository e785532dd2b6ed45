//! What went wrong in a replay: its wrecks and its bots' faults, which its timeline marks.

use latehome_formats::wrecks::what_befell;
use latehome_shared::fleet::Entrant;
use latehome_shared::flight::ShipId;
use latehome_shared::names;
use latehome_shared::replay::notes::Fault;
use latehome_shared::replay::{Playback, WreckWatch};
use latehome_shared::time::Tick;

/// No timeline could show more marks than this.
const MOST_MISHAPS: usize = 5000;

/// One wreck or fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mishap {
    /// When it happened.
    pub tick: Tick,
    /// Whose it was.
    pub ship: ShipId,
    /// Whether a bot was retired, and no ship wrecked.
    pub is_fault: bool,
    /// A sentence that says who, what and when.
    pub caption: String,
}

impl Mishap {
    fn order(&self) -> (Tick, ShipId, bool) {
        (self.tick, self.ship, self.is_fault)
    }
}

/// A direction along a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Towards its end.
    On,
    /// Towards its start.
    Back,
}

/// A replay's mishaps. Its wrecks are found by flying it a tick at a time, so that no frame need wait.
#[derive(Debug)]
pub struct Mishaps {
    /// Earliest first.
    found: Vec<Mishap>,
    playback: Playback,
    end: Tick,
    watch: WreckWatch,
}

impl Mishaps {
    /// A search through `playback`, which is at the start of a replay that ends at `end`.
    pub fn of(playback: Playback, end: Tick) -> Self {
        Self { found: Vec::new(), playback, end, watch: WreckWatch::default() }
    }

    /// Those found so far, earliest first.
    pub fn found(&self) -> &[Mishap] {
        &self.found
    }

    /// Looks for wrecks in one more tick, and says whether there was one left to look at.
    pub fn search(&mut self) -> bool {
        if self.playback.race().is_over() || self.playback.race().tick() >= self.end {
            return false;
        }
        self.playback.step();
        self.watch.note(self.playback.race());
        while let Some(wreck) = self.watch.wrecks.pop() {
            let deed = what_befell(&wreck, self.entrants());
            self.add(wreck.tick, wreck.ship, false, &format!("{deed} at tick {}", wreck.tick));
        }
        true
    }

    /// Adds a fault, which a replay doesn't record.
    pub fn add_fault(&mut self, Fault { ship, tick, why }: &Fault) {
        self.add(*tick, *ship, true, &format!("was {why}"));
    }

    fn add(&mut self, tick: Tick, ship: ShipId, is_fault: bool, words: &str) {
        if self.found.len() < MOST_MISHAPS {
            let name = &self.entrants()[ship.index()].name;
            let caption = names::printable(&format!("{name} {words}"));
            let mishap = Mishap { tick, ship, is_fault, caption };
            let place = self.found.partition_point(|other| other.order() < mishap.order());
            self.found.insert(place, mishap);
        }
    }

    fn entrants(&self) -> &[Entrant] {
        self.playback.race().entrants()
    }

    /// The next mishap this `way` from the one that is `shown`, or else from `now`, going round at the ends.
    /// Only those of a `chosen` ship count, if it had any.
    pub fn next(
        &self,
        now: Tick,
        shown: Option<&Mishap>,
        chosen: Option<ShipId>,
        way: Way,
    ) -> Option<&Mishap> {
        let chosen = chosen.filter(|&ship| self.found.iter().any(|it| it.ship == ship));
        let all = || self.found.iter().filter(move |it| chosen.is_none_or(|ship| it.ship == ship));
        let from = shown.map_or((now, ShipId(u16::MAX), true), Mishap::order);
        match way {
            Way::On => all().find(|it| it.order() > from).or(all().next()),
            Way::Back => all().rfind(|it| it.order() < from).or(all().next_back()),
        }
    }
}

#[cfg(test)]
mod tests {
    use latehome_formats::map::BuiltIn;
    use latehome_shared::contest::local::simulate;
    use latehome_shared::pilot::PilotKind;

    use super::*;

    #[test]
    fn jumping_goes_round_the_chosen_ships_mishaps_or_else_everyones() {
        let field = ["Al", "Bo", "Cy"].map(|name| (name.to_owned(), PilotKind::Forward));
        let replay = simulate(&BuiltIn::TUTORIAL.course(), &field);
        let mut mishaps = Mishaps::of(replay.play().unwrap(), replay.end);
        for (tick, ship) in [(90, 0), (10, 1), (10, 0)] {
            mishaps.add_fault(&Fault { ship: ShipId(ship), tick: Tick(tick), why: String::new() });
        }
        let tour = |chosen: Option<u16>, way| {
            let mut shown = None;
            [(); 4].map(|()| {
                shown = mishaps.next(Tick(50), shown, chosen.map(ShipId), way);
                shown.map(|it| (it.tick.0, it.ship.0)).unwrap()
            })
        };
        assert_eq!(tour(None, Way::On), [(90, 0), (10, 0), (10, 1), (90, 0)]);
        assert_eq!(tour(None, Way::Back), [(10, 1), (10, 0), (90, 0), (10, 1)]);
        assert_eq!(tour(Some(0), Way::On), [(90, 0), (10, 0), (90, 0), (10, 0)]);
        assert_eq!(tour(Some(2), Way::On), tour(None, Way::On));
    }
}
