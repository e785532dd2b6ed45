//! The course as the viewer may see it. A nightmare hides each black hole until it has caught them.

use std::sync::Arc;

use latehome_net::wire::Occasion;
use latehome_shared::flight::{Hazard, Ship, Status};
use latehome_shared::map::{BodyKind, Course, Landmark};

use super::sky::Theme;
use super::{BlackHole, Minimap};
use crate::scene::{Figure, Scene};

/// What both views and the instruments draw of a course.
pub(super) struct ShownCourse {
    /// The course as the viewer flies it, without whatever is hidden.
    pub(super) course: Arc<Course>,
    /// Every hole, where it is now. A hidden one shows only by the light that it bends.
    pub(super) holes: Vec<BlackHole>,
    pub(super) theme: Theme,
    /// Whether the minimap goes in a corner, and not in a strip.
    pub(super) has_square_map: bool,
    /// In a nightmare, the holes that have shown themselves, as indices into the course's masses.
    revealed: Vec<usize>,
}

impl ShownCourse {
    pub(super) fn new(scene: &Scene) -> Self {
        let whole = scene.own_course();
        Self {
            course: match scene.occasion {
                Occasion::Nightmare => Arc::new(whole.without_holes()),
                _ => whole.clone(),
            },
            holes: Vec::new(),
            theme: Theme::of(whole.map()),
            has_square_map: scene.arena.is_some() || Minimap::wants_a_square(whole),
            revealed: Vec::new(),
        }
    }

    /// Moves the holes on, and reveals any that has caught `subject`.
    pub(super) fn update(&mut self, scene: &Scene, subject: Option<&Figure>) {
        if let Some(hole) = subject.and_then(|figure| captor(&figure.ship, &figure.course)) {
            self.reveal(hole, scene);
        }
        self.holes = BlackHole::all(&scene.course, &self.course, scene.time());
    }

    /// Reveals the holes that an `earlier` attempt at the same course found.
    pub(super) fn remember(&mut self, earlier: &Self, scene: &Scene) {
        earlier.revealed.iter().for_each(|&hole| self.reveal(hole, scene));
    }

    fn reveal(&mut self, hole: usize, scene: &Scene) {
        if scene.occasion == Occasion::Nightmare && !self.revealed.contains(&hole) {
            self.revealed.push(hole);
            self.course = Arc::new(scene.own_course().without_holes_but(&self.revealed));
        }
    }
}

/// The hole that has just wrecked `ship`, as an index into `course`'s masses.
fn captor(ship: &Ship, course: &Course) -> Option<usize> {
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
