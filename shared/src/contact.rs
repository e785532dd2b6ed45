//! Ships colliding as rigid bodies. Each collision conserves momentum and angular momentum.

use crate::flight::{Ship, ShipId, Status, is_open};
use crate::map::Course;
use crate::polygon::Polygon;
use crate::sort;
use crate::time::Tick;
use crate::vector::{Vec2, greater, lesser};

/// Ships that overlap are moved apart until there is this gap between them, in px.
const SKIN: f64 = 0.02;

/// A ship that has just flown a tick.
pub(crate) struct Mover<'a> {
    pub(crate) id: ShipId,
    pub(crate) ship: &'a mut Ship,
    pub(crate) course: &'a Course,
    /// Where the ship began the tick.
    pub(crate) from: Vec2,
    pub(crate) is_jolted: bool,
}

impl Mover<'_> {
    /// The mover for `ship`, unless it was wrecked or home for any of the tick.
    pub(crate) fn new<'a>(
        id: ShipId,
        before: &Ship,
        ship: &'a mut Ship,
        course: &'a Course,
    ) -> Option<Mover<'a>> {
        (before.status == Status::Flying && ship.status == Status::Flying).then_some(Mover {
            id,
            ship,
            course,
            from: before.position,
            is_jolted: false,
        })
    }

    pub(crate) fn motion(&self) -> Vec2 {
        self.ship.position - self.from
    }

    /// How readily the ship gives way to a blow along `normal` at `arm`, and how fast that point goes.
    fn response(&self, arm: Vec2, normal: Vec2) -> (f64, f64) {
        let (lever, spin) = (arm.cross(normal), self.ship.body.map_or(0.0, |body| body.spin));
        let give =
            1.0 / self.ship.mass(self.course) + lever * lever / self.ship.inertia(self.course);
        (give, self.ship.velocity.dot(normal) + spin * lever)
    }

    pub(crate) fn push(&mut self, momentum: Vec2, arm: Vec2) {
        self.ship.push(momentum, arm, self.course);
        self.is_jolted = true;
    }

    fn shift(&mut self, by: Vec2) {
        if is_open(self.course, self.ship.position, self.ship.position + by) {
            self.ship.position += by;
        }
    }
}

/// Settles every collision of the tick `during`. Allies bounce off each other unharmed.
pub(crate) fn collide(
    movers: &mut [Mover<'_>],
    during: Tick,
    are_allies: impl Fn(ShipId, ShipId) -> bool,
) {
    let span = |mover: &Mover<'_>| {
        let (from, to, reach) = (mover.from.x, mover.ship.position.x, mover.course.build().reach);
        (lesser(from, to) - reach, greater(from, to) + reach)
    };
    let mut spans = Vec::from_iter(movers.iter().map(span).zip(0..));
    sort::by_number(&mut spans, |&((left, _), _)| left);
    for (rank, &((_, right), first)) in spans.iter().enumerate() {
        for &(_, second) in spans[rank + 1..].iter().take_while(|((left, _), _)| *left <= right) {
            if let Ok([a, b]) = movers.get_disjoint_mut([first, second]) {
                let are_allies = are_allies(a.id, b.id);
                meet(a, b, during, are_allies);
            }
        }
    }
}

fn meet<'a>(a: &mut Mover<'a>, b: &mut Mover<'a>, during: Tick, are_allies: bool) -> Option<()> {
    let (offset, motion) = (a.from - b.from, a.motion() - b.motion());
    if Vec2::ZERO.distance_to_segment(offset, offset + motion)
        > a.course.build().reach + b.course.build().reach
    {
        return None;
    }
    let hulls = [a.ship.hull(a.course), b.ship.hull(b.course)];
    let touch = hulls[0].sweep(offset, motion, &hulls[1])?;
    let (normal, masses) = (touch.normal, [a.ship.mass(a.course), b.ship.mass(b.course)]);

    // The two ships are put back to touching, without moving their centre of mass.
    let overlap = greater(touch.depth - motion.dot(normal) * (1.0 - touch.share), 0.0) + SKIN;
    a.shift(normal * (overlap * masses[1] / (masses[0] + masses[1])));
    b.shift(normal * (-overlap * masses[0] / (masses[0] + masses[1])));

    let point = b.ship.position + point_of_contact(&hulls, offset + motion * touch.share, normal);
    let arms = [point - a.ship.position, point - b.ship.position];
    let [(give_a, speed_a), (give_b, speed_b)] =
        [a.response(arms[0], normal), b.response(arms[1], normal)];
    let rules = a.course.map().contact;
    let blow = greater((1.0 + rules.restitution) * (speed_b - speed_a) / (give_a + give_b), 0.0);
    let ids = [b.id, a.id];
    for (index, (mover, way)) in [(a, normal), (b, -normal)].into_iter().enumerate() {
        mover.push(way * blow, arms[index]);
        if !are_allies {
            let damage = greater(blow / masses[index] - rules.safe_blow, 0.0) * rules.damage;
            mover.ship.harm(damage, during, ids[index], None);
        }
    }
    Some(())
}

/// The middle of where two hulls touch, from the second's centre. The first's is `offset` from that.
fn point_of_contact([first, second]: &[Polygon; 2], offset: Vec2, normal: Vec2) -> Vec2 {
    let ((low, high), (near, far), shift) =
        (second.face(normal), first.face(-normal), normal.cross(offset));
    let middle = (greater(low, shift - far) + lesser(high, shift - near)) / 2.0;
    normal * second.extent(normal) + normal.perpendicular() * middle
}
