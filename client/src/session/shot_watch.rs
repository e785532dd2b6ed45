//! The shots that a program at the controls is told of. The server sends none, so they are worked out
//! from what each ship was seen to be firing. One that has hit a ship is taken to fly on.

use std::collections::BTreeMap;

use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{ShipId, Shot, Sky};
use latehome_shared::prediction::Rival;
use latehome_shared::sighting::Sighting;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};

/// After a longer silence than this, in ticks, the watch starts afresh.
const LONGEST_GAP: u32 = TICKS_PER_SECOND;

#[derive(Debug, Default)]
pub(super) struct ShotWatch {
    tick: Tick,
    shots: Vec<Shot>,
    /// The rivals that were last seen with the beam's trigger held.
    firing: BTreeMap<ShipId, Rival>,
}

impl ShotWatch {
    /// The shots at `tick`, when these `rivals` were seen. `own` are the pilot's own latest, as fired.
    pub(super) fn advance(
        &mut self,
        tick: Tick,
        rivals: &[Sighting],
        own: impl Iterator<Item = Shot>,
        fleet: &Fleet,
    ) -> &[Shot] {
        if tick.since(self.tick) > LONGEST_GAP {
            *self = Self { tick, ..Self::default() };
        }
        let (course, own) = (fleet.course(), Vec::from_iter(own));
        while self.tick < tick {
            let sky = Sky::at(course, self.tick);
            self.tick = self.tick + 1;
            self.shots.retain_mut(|shot| shot.step(course, &sky));
            self.shots.extend(self.firing.values_mut().filter_map(|rival| rival.step(&sky)));
            self.shots.extend(own.iter().filter(|shot| shot.born == self.tick));
        }
        for sighting in rivals {
            match sighting.input().trigger() {
                Some(_) => self.firing.insert(sighting.id, Rival::seen(fleet, tick, sighting)),
                None => self.firing.remove(&sighting.id),
            };
            if let Some(slug) = sighting.slug(tick, course) {
                self.shots.retain(|shot| (shot.owner, shot.born) != (slug.owner, slug.born));
                self.shots.push(slug);
            }
        }
        &self.shots
    }
}
