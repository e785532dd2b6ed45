//! Convex outlines, and whether two of them meet, by separating axes.

use std::f64::consts::TAU;

use crate::vector::{Vec2, greater, lesser, vec2};

/// The most corners that a polygon can have.
pub const MOST_CORNERS: usize = 16;
/// Corners this near to the foremost, in px, count as touching too.
const FLUSH: f64 = 0.05;

/// A convex polygon about some origin. With two corners it is a line segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polygon {
    /// Its corners, clockwise on the screen.
    corners: [Vec2; MOST_CORNERS],
    /// The outward unit normal of the side that follows each corner.
    normals: [Vec2; MOST_CORNERS],
    count: usize,
}

/// How a moving polygon meets a resting one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// How far through its motion, from 0 to 1.
    pub share: f64,
    /// The unit vector out of the resting one.
    pub normal: Vec2,
    /// If they overlap from the start, how far along `normal` it takes to part them: the minimum
    /// translation.
    pub depth: f64,
}

impl Polygon {
    /// A polygon of up to [`MOST_CORNERS`] corners, which must be convex and clockwise on the screen.
    pub fn new(points: &[Vec2]) -> Self {
        let (mut corners, mut normals) = ([Vec2::ZERO; MOST_CORNERS], [Vec2::ZERO; MOST_CORNERS]);
        for (index, &point) in points.iter().enumerate() {
            corners[index] = point;
            normals[index] = (point - points[(index + 1) % points.len()]).perpendicular().unit();
        }
        Self { corners, normals, count: points.len() }
    }

    /// As nearly a circle as it can be, with sides at `radius` from the origin that face along the axes.
    pub fn round(radius: f64) -> Self {
        let step = TAU / MOST_CORNERS as f64;
        let reach = radius / libm::cos(step / 2.0);
        Self::new(&std::array::from_fn::<_, MOST_CORNERS, _>(|corner| {
            Vec2::from_angle(step * (corner as f64 + 0.5)) * reach
        }))
    }

    /// Its corners.
    pub fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    fn normals(&self) -> &[Vec2] {
        &self.normals[..self.count]
    }

    /// How far its furthest corner is from the origin.
    pub fn reach(&self) -> f64 {
        self.corners().iter().map(|corner| corner.length()).fold(0.0, greater)
    }

    /// Its area.
    pub fn area(&self) -> f64 {
        let next = self.corners().iter().cycle().skip(1);
        self.corners().iter().zip(next).map(|(a, &b)| a.cross(b)).sum::<f64>() / 2.0
    }

    /// Turned as far as the unit vector `nose` is from +x.
    #[must_use]
    pub fn turned(&self, nose: Vec2) -> Self {
        let turn = |vector: Vec2| vector.turned(nose);
        Self { corners: self.corners.map(turn), normals: self.normals.map(turn), count: self.count }
    }

    /// How far it extends along `way`.
    pub fn extent(&self, way: Vec2) -> f64 {
        self.corners().iter().map(|corner| corner.dot(way)).fold(f64::NEG_INFINITY, greater)
    }

    /// The extent, along `way.perpendicular()`, of the corner or side that leads along `way`.
    pub fn face(&self, way: Vec2) -> (f64, f64) {
        let front = self.extent(way) - FLUSH;
        let foremost = self.corners().iter().filter(|corner| corner.dot(way) >= front);
        let across = foremost.map(|&corner| way.cross(corner));
        across.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), at| {
            (lesser(low, at), greater(high, at))
        })
    }

    /// How it meets `other`, if it starts `offset` from that and goes straight on by `motion`.
    pub fn sweep(&self, offset: Vec2, motion: Vec2, other: &Self) -> Option<Touch> {
        let theirs = other.normals().iter().zip(other.corners()).map(|(&normal, &corner)| {
            (normal, (offset - corner).dot(normal) - self.extent(-normal))
        });
        let ours = self.normals().iter().zip(self.corners()).map(|(&normal, &corner)| {
            (-normal, -(offset + corner).dot(normal) - other.extent(-normal))
        });
        // They meet once the last gap has closed, unless another has opened by then.
        let (mut entry, mut exit) = (None::<Touch>, 1.0);
        let mut shallowest = Touch { share: 0.0, normal: vec2(1.0, 0.0), depth: f64::INFINITY };
        for (normal, gap) in theirs.chain(ours) {
            let closing = -motion.dot(normal);
            if gap > 0.0 {
                if gap > closing {
                    return None;
                }
                if entry.is_none_or(|entry| gap / closing > entry.share) {
                    entry = Some(Touch { share: gap / closing, normal, depth: 0.0 });
                }
            } else {
                exit = if closing < 0.0 { lesser(exit, gap / closing) } else { exit };
                if -gap < shallowest.depth {
                    shallowest = Touch { share: 0.0, normal, depth: -gap };
                }
            }
        }
        Some(entry.unwrap_or(shallowest)).filter(|touch| touch.share <= exit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square() -> Polygon {
        Polygon::new(&[vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)])
    }

    #[test]
    fn a_sweep_finds_a_touch_that_neither_end_of_it_has() {
        let touch = square().sweep(vec2(-12.0, 0.5), vec2(40.0, 0.0), &square());
        assert_eq!(touch, Some(Touch { share: 0.25, normal: vec2(-1.0, 0.0), depth: 0.0 }));
        // It is level in y only after it has passed in x.
        assert_eq!(square().sweep(vec2(-4.0, -12.0), vec2(20.0, 20.0), &square()), None);
    }

    #[test]
    fn an_overlap_is_parted_the_shortest_way() {
        let touch = square().sweep(vec2(0.5, -1.75), Vec2::ZERO, &square());
        assert_eq!(touch, Some(Touch { share: 0.0, normal: vec2(0.0, -1.0), depth: 0.25 }));
    }
}
