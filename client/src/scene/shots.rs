//! The shots to draw.
//!
//! The server sends no drops of plasma and no hits. A live scene fires the drops of the ships that
//! it flies on, and works out for itself where they strike. That is only for show: damage and kills
//! come with the news of each ship.

use latehome_shared::flight::{ShipId, Shot, Weapon};
use latehome_shared::race::{Barrage, ShotTarget, Strike};
use latehome_shared::time::Tick;

use super::Scene;

/// How many of the latest hits are kept, for their sparks.
const STRIKES_KEPT: usize = 64;
/// The most shots that are flown. It is more than 256 ships can have in the air.
const MOST_SHOTS: usize = 8192;
/// A pilot can't see shots that are fired further off than this, in px.
const SIGHT: f64 = 2500.0;

impl Scene {
    /// Shows the shots of a race that is known exactly.
    pub fn show_shots(&mut self, barrage: &Barrage) {
        self.barrage.shots.clone_from(&barrage.shots);
        if barrage.strikes.last() != self.barrage.strikes.last() {
            self.note_strikes(barrage.strikes.iter().copied());
        }
    }

    /// Flies the shots on from tick `from` to the end of the tick that is shown.
    pub(super) fn fly_shots(&mut self, from: Tick) {
        for shot in std::mem::take(&mut self.barrage.shots) {
            self.fly_shot(shot, from);
        }
    }

    /// Adds a shot that is known as it was at tick `known`, unless it has been added before.
    pub(super) fn fire(&mut self, shot: Shot, known: Tick) {
        let eye = self.own_figure().map(|own| own.position);
        let is_in_sight = eye.is_none_or(|eye| (shot.position - eye).length() < SIGHT);
        let latest = &mut self.figures[shot.owner.index()].latest_shots[shot.weapon as usize];
        if shot.born > *latest && is_in_sight && self.barrage.shots.len() < MOST_SHOTS {
            *latest = shot.born;
            self.fly_shot(shot, known);
        }
    }

    /// Takes back the drops that `owner` was taken to have fired after `tick`, when it had let go.
    pub(super) fn cease_fire(&mut self, owner: ShipId, tick: Tick) {
        let is_mistaken =
            |shot: &Shot| (shot.owner, shot.weapon) == (owner, Weapon::Beam) && shot.born > tick;
        self.barrage.shots.retain(|shot| !is_mistaken(shot));
    }

    fn fly_shot(&mut self, mut shot: Shot, from: Tick) {
        let (shown, mut strike) = (Tick(self.time().0 as u32), None);
        let flies_on = self.skies.since(from).all(|sky| {
            let (start, ticks_ago) = (shot.position, f64::from(shown.since(sky.tick())));
            let flies_on = shot.step(&self.course, sky);
            let is_blocked = self.structures.believed().block(&mut shot, start).is_some();
            let foes = self.figures.iter().filter(|it| !it.is_ally_of(self.figure(shot.owner)));
            let mut targets = foes.map(|figure| {
                // Ships are known only in the tick that is shown, so they are wound straight back.
                let (ship, after) = (&figure.pose.before, figure.pose.after.position);
                let motion = after - ship.position;
                let from = ship.position - motion * ticks_ago;
                ShotTarget { id: figure.id, ship, course: &figure.course, from, motion }
            });
            let target = targets.find(|target| target.hit_by(&shot, start).is_some());
            strike = target.map(|target| Strike { shot, target: target.id, during: shown });
            flies_on && !is_blocked && strike.is_none()
        });
        self.note_strikes(strike);
        self.barrage.shots.extend(flies_on.then_some(shot));
    }

    fn note_strikes(&mut self, strikes: impl IntoIterator<Item = Strike>) {
        let kept = &mut self.barrage.strikes;
        kept.extend(strikes);
        kept.drain(..kept.len().saturating_sub(STRIKES_KEPT));
    }
}
