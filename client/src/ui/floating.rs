//! Finding room for what floats over a race, such as a banner or a name. Whatever is placed first in a
//! frame keeps its place, and the rest make way for it.

use macroquad::prelude::{Rect, Vec2, vec2};

use super::canvas::Canvas;
use super::layout::{Area, GAP};

/// A step to the side counts as this many steps up or down, so that banners stack.
const SIDEWAYS_COST: f32 = 3.0;

impl Canvas {
    /// Keeps whatever floats from now on in this frame away from `place`.
    pub(crate) fn reserve(&self, place: Rect) {
        self.reserved.borrow_mut().push(place);
    }

    /// Reserves and gives the free place in `area` that is nearest to `wanted`, if there is one.
    pub(crate) fn float(&self, wanted: Rect, area: Rect) -> Option<Rect> {
        let place = nearest_free(wanted, area, &self.reserved.borrow())?;
        self.reserve(place);
        Some(place)
    }
}

/// The best place lies where it is wanted, or against an edge of something that is `taken`.
fn nearest_free(wanted: Rect, area: Rect, taken: &[Rect]) -> Option<Rect> {
    let size = wanted.size();
    if size.cmpgt(area.size() + 0.5).any() {
        return None;
    }
    let corners = Rect::at(area.point(), area.size() - size);
    let at = |corner: Vec2| Rect::at(corners.nearest(corner), size);
    let is_free = |place: &Rect| !taken.iter().any(|other| other.inset(-GAP / 2.0).overlaps(place));
    let wanted = at(wanted.point());
    if is_free(&wanted) {
        return Some(wanted);
    }
    let beside = |it: &Rect| [it.point() - size - GAP, it.point() + it.size() + GAP];
    let stops = Vec::from_iter(taken.iter().flat_map(beside).chain([wanted.point()]));
    let cost = |place: &Rect| (place.point() - wanted.point()).abs().dot(vec2(SIDEWAYS_COST, 1.0));
    let places =
        stops.iter().flat_map(|across| stops.iter().map(|down| at(vec2(across.x, down.y))));
    places.filter(is_free).min_by(|one, other| cost(one).total_cmp(&cost(other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAGE: Rect = Rect::new(0.0, 0.0, 400.0, 200.0);
    const BANNER: Rect = Rect::new(100.0, 160.0, 200.0, 40.0);

    #[test]
    fn a_banner_stays_where_it_is_wanted_until_a_ship_is_there() {
        let place = |ship_y| nearest_free(BANNER, STAGE, &[Rect::new(180.0, ship_y, 40.0, 40.0)]);
        assert_eq!(place(50.0), Some(BANNER));
        assert_eq!(place(150.0), Some(Rect { y: 104.0, ..BANNER }));
    }

    #[test]
    fn a_banner_goes_beside_what_it_cannot_pass_and_waits_if_there_is_no_room() {
        let wall = |x| nearest_free(BANNER, STAGE, &[Rect::new(x, 0.0, 20.0, 200.0)]);
        assert_eq!(wall(120.0), Some(Rect { x: 146.0, ..BANNER }));
        assert_eq!(wall(190.0), None);
    }
}
