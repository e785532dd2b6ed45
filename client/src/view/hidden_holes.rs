//! Which of a nightmare's black holes the viewer has found, by being caught.

use latehome_shared::flight::{Hazard, Ship, Status};
use latehome_shared::map::{BodyKind, Course, Landmark};

/// The one that has just wrecked `ship`, as an index into `course`'s masses.
pub(super) fn captor(ship: &Ship, course: &Course) -> Option<usize> {
    let Status::Wrecked { during, by: Hazard::Body(BodyKind::BlackHole) } = ship.status else {
        return None;
    };
    let masses = course.masses().iter().enumerate();
    let holes = masses.filter(|(_, mass)| mass.landmark == Landmark::Body(BodyKind::BlackHole));
    let gaps = holes.map(|(index, hole)| {
        (index, (hole.position(during.at(0.5)) - ship.position).length() - hole.radius)
    });
    gaps.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(index, _)| index)
}

#[cfg(test)]
mod tests {
    use latehome_shared::flight::{Input, Sky};
    use latehome_shared::map::{Body, Map, Start};
    use latehome_shared::time::Tick;
    use latehome_shared::vector::vec2;

    use super::*;

    #[test]
    fn only_the_hole_that_caught_the_ship_shows_itself() {
        let start = Start { position: vec2(0.0, 0.0), velocity: vec2(5.0, 0.0) };
        let bodies = [-3000.0, 600.0, 4000.0].map(|x| Body {
            kind: BodyKind::BlackHole,
            position: vec2(x, 0.0),
            mass: 400.0,
            radius: None,
            orbit: None,
            spin: 0.0,
        });
        let course =
            Course::new(Map { bodies: bodies.into(), ..Map::empty("Dark", start) }).unwrap();
        let mut ship = Ship::at_start(&course);
        let found = (0..200).find_map(|tick| {
            ship.step(Input::COAST, &course, &Sky::at(&course, Tick(tick)));
            captor(&ship, &course)
        });
        assert_eq!(found, Some(1));
        let shown = course.without_holes_but(&[1]);
        assert_eq!((shown.masses(), &*shown.map().bodies), (&course.masses()[1..2], &bodies[1..2]));
    }
}
