//! Which ship a watcher's camera follows.

use latehome_shared::flight::{ShipId, Status};

use super::{ArenaScene, Figure, Scene};

/// The least time between cuts, and the time spent on a ship whose race has ended, in ticks.
const SHOT: f64 = 200.0;
const LINGER: f64 = 100.0;
/// A fight one place further down must be this many px closer to be as good to watch.
const PLACE_WORTH: f64 = 40.0;

/// Follows your own ship, or a chosen one, or the closest fight.
#[derive(Debug, Default)]
pub struct SpectatorCamera {
    /// The ship that the watcher has picked, if they have.
    pub chosen: Option<ShipId>,
    /// The ship that is being followed, and the time of the cut to it.
    shot: Option<(ShipId, f64)>,
}

impl SpectatorCamera {
    /// The ship to follow now.
    pub fn subject(&mut self, scene: &Scene, order: &[(usize, ShipId)]) -> Option<ShipId> {
        let now = scene.time().0;
        let is_worth_watching = |id: &ShipId| match scene.figure(*id).ship.status {
            _ if scene.arena.is_some() && scene.figure(*id).ship.has_given_up() => false,
            Status::Home(since) => now < since.0 + LINGER,
            Status::Wrecked { during, .. } if !scene.course.map().respawn.enabled => {
                now < during.at(LINGER).0
            }
            _ => true,
        };
        let held =
            self.shot.filter(|&(_, since)| (since..since + SHOT).contains(&now)).map(|shot| shot.0);
        let subject = (scene.own.filter(is_worth_watching).or(self.chosen))
            .or(held.filter(is_worth_watching))
            .or_else(|| match &scene.arena {
                Some(arena) => closest_to_the_action(scene, arena),
                None => closest_fight(scene, order),
            })
            .or(self.shot.map(|shot| shot.0))
            .or(order.first().map(|first| first.1))?;
        if held != Some(subject) {
            self.shot = Some((subject, now));
        }
        Some(subject)
    }

    /// Cuts to `ship` for one shot from the time `from`. Any other ship that was chosen no longer is.
    pub fn cut_to(&mut self, ship: ShipId, from: f64) {
        self.chosen.take_if(|chosen| *chosen != ship);
        self.shot = Some((ship, from));
    }

    /// Picks the ship `step` places behind the one being followed, going round at the ends.
    pub fn choose_next(&mut self, order: &[(usize, ShipId)], step: i32) {
        let current = order.iter().position(|&(_, id)| Some(id) == self.shot.map(|shot| shot.0));
        let index = (current.unwrap_or(0) as i32 + step).checked_rem_euclid(order.len() as i32);
        self.chosen = index.map(|index| order[index as usize].1);
    }
}

/// The ship to watch in a match: whoever has a flag, or else the ship that is nearest to an enemy.
fn closest_to_the_action(scene: &Scene, arena: &ArenaScene) -> Option<ShipId> {
    let flying = || scene.figures().iter().filter(|figure| figure.ship.status == Status::Flying);
    let dullness = |figure: &Figure| {
        let enemies = flying().filter(|other| other.id != figure.id && !other.is_ally_of(figure));
        let gaps = enemies.map(|enemy| (enemy.position - figure.position).length() as u32);
        (arena.towed_by(figure.id).is_none(), gaps.min())
    };
    flying().min_by_key(|figure| dullness(figure)).map(|figure| figure.id)
}

/// The one behind in the best fight, so that the camera's lead takes in both; or the last one flying.
fn closest_fight(scene: &Scene, order: &[(usize, ShipId)]) -> Option<ShipId> {
    let racing = order
        .iter()
        .map(|&(_, id)| scene.figure(id))
        .filter(|each| !each.ship.is_done(&scene.course));
    let racing: Vec<&Figure> = racing.collect();
    let dullness = |(place, pair): &(usize, &[&Figure])| {
        (pair[0].position - pair[1].position).length() + PLACE_WORTH * *place as f64
    };
    let best = racing.windows(2).enumerate().min_by(|a, b| dullness(a).total_cmp(&dullness(b)));
    best.map(|(_, pair)| pair[1].id).or(racing.first().map(|figure| figure.id))
}
