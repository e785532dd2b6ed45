//! What stops a shot, and what the shot does to it.

use std::sync::Arc;

use super::live::UNHARMED;
use super::surroundings::Extent;
use super::{LiveStructure, Structures};
use crate::flight::Shot;
use crate::map::Course;
use crate::time::Tick;
use crate::vector::{Vec2, greater};

/// The damage that cuts an edge, as a share of what destroys the standard ship.
const TOUGHNESS: f64 = 0.12;
/// An edge stops shots this many px beyond its ends, so that none slips between two.
const OVERHANG: f64 = 2.0;

/// Where a structure has stopped a shot.
#[derive(Clone, Copy, Debug)]
pub struct Blocked {
    structure: usize,
    edge: usize,
    /// How far along the edge.
    along: f64,
    /// How far through the tick.
    share: f64,
}

impl Structures {
    /// If `shot` crossed an edge in the last tick, which it began at `from`, this puts it back there.
    pub fn block(&self, shot: &mut Shot, from: Vec2) -> Option<Blocked> {
        let first = self.first_crossing(from, shot.position);
        first.inspect(|blocked| shot.position = from.lerp(shot.position, blocked.share))
    }

    /// Whether an edge is in the way from `from` to `to`.
    pub fn are_between(&self, from: Vec2, to: Vec2) -> bool {
        self.first_crossing(from, to).is_some()
    }

    fn first_crossing(&self, from: Vec2, to: Vec2) -> Option<Blocked> {
        let mut first = None::<Blocked>;
        let path = Extent::of([from, to]).grown(OVERHANG);
        for (structure, live) in self.iter().enumerate().filter(|(_, it)| it.extent.meets(path)) {
            for rim in live.rim.iter().filter(|rim| rim.extent.meets(path)) {
                if let Some((share, along)) = live.crossing(rim.ends, from, to)
                    && first.is_none_or(|first| share < first.share)
                {
                    first = Some(Blocked { structure, edge: rim.edge, along, share });
                }
            }
        }
        first
    }

    /// Shoves and damages the edge that has blocked `shot`, whose owner flies `course`.
    pub(crate) fn strike(&mut self, blocked: Blocked, shot: &Shot, course: &Course, during: Tick) {
        let gun = course.map().weapons.gun(shot.weapon);
        let power = course.build().power;
        let live = Arc::make_mut(&mut self.all[blocked.structure]);
        let ends = live.mesh().edges()[blocked.edge].ends;
        for (end, share) in ends.into_iter().zip([1.0 - blocked.along, blocked.along]) {
            if !live.mesh().is_pinned(end) {
                // However light a particle is, it isn't thrown faster than the shot was fired.
                let particle = &mut live.particles[end];
                let shove =
                    (shot.velocity - particle.velocity).unit() * (gun.shove * power * share);
                particle.velocity += (shove / particle.mass).capped(gun.speed);
                live.speed = greater(live.speed, particle.velocity.length());
            }
        }
        live.disturbed = Some(during);
        if live.mesh().structure().breaks_at.is_finite() {
            let damage = libm::ceil(gun.damage * power / TOUGHNESS * f64::from(UNHARMED)) as u8;
            live.health[blocked.edge] = live.health[blocked.edge].saturating_sub(damage);
            if live.health[blocked.edge] == 0 {
                live.trace_rim();
            }
        }
    }
}

impl LiveStructure {
    /// How far through the last tick a point that went from `from` to `to` crossed the moving edge
    /// between `ends`, and how far along the edge.
    fn crossing(&self, ends: [usize; 2], from: Vec2, to: Vec2) -> Option<(f64, f64)> {
        let side = |[a, b]: [Vec2; 2], point: Vec2| (b - a).cross(point - a);
        let before = side(ends.map(|end| self.before[end]), from);
        let after = side(ends.map(|end| self.particles[end].position), to);
        if before * after > 0.0 || before == after {
            return None;
        }
        let share = before / (before - after);
        let [a, b] = ends.map(|end| self.position(end, share));
        let (length, reached) = ((b - a).length(), (from.lerp(to, share) - a).dot((b - a).unit()));
        (length > 0.0 && (-OVERHANG..=length + OVERHANG).contains(&reached))
            .then(|| (share, (reached / length).clamp(0.0, 1.0)))
    }
}
