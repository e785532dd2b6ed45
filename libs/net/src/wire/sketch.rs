//! A course in a few hundred bytes: enough for a small picture of it.

use bincode::{Decode, Encode};
use latehome_shared::map::{BodyKind, Course, Landmark};
use latehome_shared::mode::Mode;
use latehome_shared::sort;
use latehome_shared::terrain::Triangle;
use latehome_shared::time::EarthTime;
use latehome_shared::vector::Vec2;

/// The most bodies and triangles in a sketch. The largest are kept.
const MOST_DISCS: usize = 200;
const MOST_TRIANGLES: usize = 1500;

/// A course, as a vote or a playlist shows it. Lengths are in px.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Sketch {
    /// The course's name.
    pub name: String,
    /// The mode that the course will be flown in.
    pub mode: Mode,
    /// Where ships start.
    pub start: [f32; 2],
    /// The course's bodies, and Earth.
    pub discs: Vec<Disc>,
    /// The triangles of the terrain.
    pub rock: Vec<[[f32; 2]; 3]>,
}

/// A body or Earth, as it is at the start.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Disc {
    /// The kind of body, or `None` for Earth.
    pub kind: Option<BodyKind>,
    /// The position of the centre.
    pub centre: [f32; 2],
    /// The radius.
    pub radius: f32,
}

impl Sketch {
    /// The sketch of `course`, leaving out its black holes if they are `hidden`.
    pub fn of(course: &Course, hidden: bool) -> Self {
        let point = |Vec2 { x, y }| [x as f32, y as f32];
        let discs = course.masses().iter().map(|mass| Disc {
            kind: if let Landmark::Body(kind) = mass.landmark { Some(kind) } else { None },
            centre: point(mass.position(EarthTime(0.0))),
            radius: mass.radius as f32,
        });
        let mut discs =
            Vec::from_iter(discs.filter(|disc| !hidden || disc.kind != Some(BodyKind::BlackHole)));
        discs.sort_by(|a, b| {
            a.kind.is_some().cmp(&b.kind.is_some()).then(b.radius.total_cmp(&a.radius))
        });
        discs.truncate(MOST_DISCS);

        let map = course.map();
        let triangles = map.terrain.iter().flat_map(|terrain| terrain.triangles.iter().copied());
        let mut rock = Vec::from_iter(triangles.map(Triangle::corners));
        let area = |&[a, b, c]: &[Vec2; 3]| (b - a).cross(c - a).abs();
        sort::by_number(&mut rock, |it| -area(it));
        let rock =
            rock.into_iter().take(MOST_TRIANGLES).map(|corners| corners.map(point)).collect();
        Self {
            name: map.name.clone(),
            mode: course.mode().suited(map.arena.is_some()),
            start: point(map.start.position),
            discs,
            rock,
        }
    }
}
