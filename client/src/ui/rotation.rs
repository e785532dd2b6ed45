//! Which way up a course is shown. The picture and the controls turn together.

use latehome_shared::flight::Direction;
use latehome_shared::vector::{Vec2 as World, vec2 as world};
use macroquad::prelude::{Vec2, vec2};

/// A rotation from the course to the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rotation {
    /// Where the course's +x points on the screen.
    x_axis: Vec2,
}

impl Rotation {
    pub(crate) const NONE: Self = Self { x_axis: Vec2::X };

    /// The rotation for an area of `size`. If the area is upright, the way `ahead` on the course runs
    /// up it.
    pub(crate) fn to_suit(size: Vec2, ahead: World) -> Self {
        if size.y > size.x { Self::facing(nearest_direction(ahead).vector()) } else { Self::NONE }
    }

    /// The rotation that has the unit vector `ahead` pointing up the screen.
    pub(crate) fn facing(ahead: World) -> Self {
        Self { x_axis: vec2(-ahead.y as f32, -ahead.x as f32) }
    }

    pub(crate) fn to_screen(self, way: World) -> Vec2 {
        self.x_axis.rotate(vec2(way.x as f32, way.y as f32))
    }

    pub(crate) fn to_course(self, way: Vec2) -> World {
        world(way.dot(self.x_axis).into(), way.dot(self.x_axis.perp()).into())
    }
}

/// Which of the four directions is most like `way`. With no way at all, it is right.
pub(crate) fn nearest_direction(way: World) -> Direction {
    match (way.x.abs() >= way.y.abs(), way.x >= 0.0, way.y >= 0.0) {
        (true, true, _) => Direction::Right,
        (true, false, _) => Direction::Left,
        (false, _, true) => Direction::Down,
        (false, _, false) => Direction::Up,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_an_upright_screen_up_is_towards_earth_wherever_that_is() {
        for ahead in Direction::ALL.map(Direction::vector) {
            let turn = Rotation::to_suit(vec2(360.0, 640.0), ahead);
            assert_eq!((turn.to_screen(ahead), turn.to_course(Vec2::NEG_Y)), (Vec2::NEG_Y, ahead));
            // The picture is turned, and not mirrored.
            assert_eq!(turn.to_screen(ahead.perpendicular()), Vec2::X);
            assert_eq!(Rotation::to_suit(vec2(640.0, 360.0), ahead), Rotation::NONE);
        }
    }
}
