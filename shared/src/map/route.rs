//! The way home on a course that bends: a line from the start, through the map's `route`, to Earth.

use super::Map;
use crate::vector::{Vec2, greater};

/// The way home points at the spot this many px further along the route, so it turns before a bend.
const LOOK_AHEAD: f64 = 900.0;

/// The cosine of half of a bend counts as no less than this, so that a route may turn right round.
const LEAST_COSINE: f64 = 0.1;

/// A map's route, with its lengths worked out once.
#[derive(Debug, PartialEq)]
pub(super) struct Route {
    /// There is at least one leg. The last ends at Earth's centre.
    legs: Vec<RouteLeg>,
    earth_radius: f64,
}

#[derive(Debug, PartialEq)]
struct RouteLeg {
    from: Vec2,
    to: Vec2,
    /// Halfway between this leg's direction and that of the one before. A ship enters the leg by crossing
    /// the line through `from` that is square to it. Its part along either leg is 1.
    entry: Vec2,
    /// The distance from `from` to Earth's surface, along the route, in px.
    left: f64,
}

impl Route {
    /// `map`'s route, unless the way home is a straight line or there is no Earth.
    pub(super) fn of(map: &Map) -> Option<Self> {
        let earth = map.earth.filter(|_| !map.route.is_empty())?;
        let points = [&[map.start.position][..], &map.route, &[earth.position]].concat();
        let (mut legs, mut left) = (Vec::new(), -earth.radius);
        for (index, ends) in points.windows(2).enumerate().rev() {
            let (before, from, to) = (points[index.saturating_sub(1)], ends[0], ends[1]);
            left += (to - from).length();
            let way = (to - from).unit();
            let halfway = ((from - before).unit() + way).unit();
            let entry = halfway / greater(halfway.dot(way), LEAST_COSINE);
            legs.push(RouteLeg { from, to, entry, left });
        }
        legs.reverse();
        Some(Self { legs, earth_radius: earth.radius })
    }

    /// How far it is from `position` to Earth's surface. Within a leg that goes by the share of the way
    /// from its entry to the next leg's, so there is no jump at a bend, however wide a ship takes it.
    pub(super) fn distance_left(&self, position: Vec2) -> f64 {
        let gaps = self.legs.iter().map(|leg| position.distance_to_segment(leg.from, leg.to));
        let nearest = gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let mut index = nearest.map_or(0, |(index, _)| index);
        // Outside a bend, two legs are equally near.
        let past_entry = |leg: &RouteLeg| (position - leg.from).dot(leg.entry);
        if self.legs.get(index + 1).is_some_and(|next| past_entry(next) > 0.0) {
            index += 1;
        } else if index > 0 && past_entry(&self.legs[index]) < 0.0 {
            index -= 1;
        }
        let leg = &self.legs[index];
        let (to_go, left_after) = match self.legs.get(index + 1) {
            Some(next) => (-past_entry(next), next.left),
            None => ((leg.to - position).length() - self.earth_radius, 0.0),
        };
        let (gone, to_go) = (past_entry(leg), greater(to_go, 0.0));
        if gone <= 0.0 {
            return leg.left - gone;
        }
        left_after + (leg.left - left_after) * to_go / (gone + to_go)
    }

    /// The point of the route that is `left` px from Earth's surface, or the end that is nearest to that.
    pub(super) fn point(&self, left: f64) -> Vec2 {
        let leg = &self.legs[self.legs.partition_point(|leg| leg.left >= left).saturating_sub(1)];
        let span = leg.to - leg.from;
        leg.from + (span.unit() * greater(leg.left - left, 0.0)).capped(span.length())
    }

    /// The unit vector along which a ship at `position` should head.
    pub(super) fn homeward(&self, position: Vec2) -> Vec2 {
        (self.point(self.distance_left(position) - LOOK_AHEAD) - position).unit()
    }
}
