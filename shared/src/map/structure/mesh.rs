//! A checked structure: its edges, and the mass of each particle.

use super::{MOST_PARTICLES, MOST_STRUCTURES, Structure};
use crate::map::{MapError, MapKey};
use crate::sort;
use crate::terrain::FURTHEST;
use crate::vector::{Vec2, greater};

/// A flat mesh has under two triangles to a point. This leaves room for cross-bracing.
const MOST_TRIANGLES: usize = 3 * MOST_PARTICLES;
/// A triangle that is less than this many px high is flat.
const FLAT: f64 = 0.001;
/// 2³² over the golden ratio, whose multiples spread most evenly.
const GOLDEN_TURN: u32 = 0x9e37_79b9;

/// A structure that is safe to step.
#[derive(Debug, PartialEq)]
pub struct Mesh {
    structure: Structure,
    pub(crate) masses: Vec<f64>,
    is_pinned: Vec<bool>,
    /// Edges that follow each other seldom share an end, so the processor can solve several at once.
    edges: Vec<Edge>,
    /// For each triangle, its edges.
    pub(crate) sides: Vec<[TriangleSide; 3]>,
    /// For each particle, its edges.
    pub(crate) edges_at: Vec<Vec<usize>>,
    /// The particles that aren't pinned, in an order in which any run is spread over the whole.
    pub(crate) scattered: Vec<usize>,
}

/// The line between two particles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// The indices of the two particles, the lesser first.
    pub ends: [usize; 2],
    /// At rest, in px.
    pub length: f64,
}

/// An edge, as a side of one triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TriangleSide {
    pub(crate) edge: usize,
    /// 1 if the edge runs clockwise round the triangle on the screen, and otherwise −1.
    pub(crate) turn: i32,
}

/// Checks how many structures, points and triangles a map has in all.
pub(crate) fn check_totals(structures: &[Structure]) -> Result<(), MapError> {
    if structures.len() > MOST_STRUCTURES {
        let key = MapKey { item: None, path: "structure" };
        return key.refuse(format!("may appear {MOST_STRUCTURES} times at most"));
    }
    let (mut points, mut triangles) = (0, 0);
    for (index, structure) in structures.iter().enumerate() {
        points += structure.points.len();
        triangles += structure.triangles.len();
        if points > MOST_PARTICLES {
            return key(index, "points").refuse(format!(
                "bring the map to {points} particles, and it may have {MOST_PARTICLES} at most"
            ));
        }
        if triangles > MOST_TRIANGLES {
            return key(index, "triangles").refuse(format!(
                "bring the map's structures to {triangles}, and they may have {MOST_TRIANGLES} at most"
            ));
        }
    }
    Ok(())
}

fn key(index: usize, path: &'static str) -> MapKey {
    MapKey { item: Some(("structure", index)), path }
}

impl Mesh {
    /// Checks and weighs the map's structure number `index`.
    pub(crate) fn new(index: usize, structure: &Structure) -> Result<Self, MapError> {
        check_numbers(index, structure)?;
        check_points(key(index, "points"), &structure.points)?;
        check_triangles(key(index, "triangles"), structure)?;
        let count = structure.points.len();
        let (mut masses, mut is_pinned) = (vec![0.0; count], vec![false; count]);
        for triangle in structure.triangles.iter() {
            for (&point, area) in triangle.iter().zip(voronoi_areas(corners(structure, triangle))) {
                masses[point as usize] += area * structure.density;
            }
        }
        if let Some(point) = masses.iter().position(|&mass| mass == 0.0) {
            let problem = format!("has point {point} in no triangle, so it would have no mass");
            return Err(key(index, "points").at(point, problem));
        }
        for (place, &pin) in structure.pins.iter().enumerate() {
            let fault = || key(index, "pins").at(place, out_of_range(pin, count));
            *is_pinned.get_mut(pin as usize).ok_or_else(fault)? = true;
        }
        let (edges, sides) = edges(structure);
        let mut edges_at = vec![Vec::new(); count];
        for (index, edge) in edges.iter().enumerate() {
            edge.ends.into_iter().for_each(|end| edges_at[end].push(index));
        }
        let mut scattered = Vec::from_iter((0..count).filter(|&point| !is_pinned[point]));
        sort::by_number(&mut scattered, |&point| (point as u32).wrapping_mul(GOLDEN_TURN).into());
        let structure = structure.clone();
        Ok(Self { structure, masses, is_pinned, edges, sides, edges_at, scattered })
    }

    /// The structure, as the map has it.
    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    /// Its edges, in an order of their own.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Whether particle number `point` never moves.
    pub fn is_pinned(&self, point: usize) -> bool {
        self.is_pinned[point]
    }
}

fn corners(structure: &Structure, triangle: &[u32; 3]) -> [Vec2; 3] {
    triangle.map(|point| structure.points[point as usize])
}

/// For each corner of a triangle, the area that is nearer to it than to the other two.
fn voronoi_areas(corners: [Vec2; 3]) -> [f64; 3] {
    let [a, b, c] = corners;
    let area = (b - a).cross(c - a).abs() / 2.0;
    let arms = |at: usize| [1, 2].map(|on| corners[(at + on) % 3] - corners[at]);
    let cotangents = [0, 1, 2].map(|at| arms(at)[0].dot(arms(at)[1]) / (2.0 * area));
    let Some(obtuse) = cotangents.iter().position(|&cotangent| cotangent < 0.0) else {
        // The three cells meet at the circumcentre.
        return [0, 1, 2].map(|at| {
            let [next, previous] = arms(at).map(Vec2::length_squared);
            (next * cotangents[(at + 2) % 3] + previous * cotangents[(at + 1) % 3]) / 8.0
        });
    };
    // The circumcentre is outside, so each sharp corner has only the right triangle that is cut off
    // by the bisector of its side to the obtuse one.
    let mut areas = [0, 1, 2].map(|at| match at == obtuse {
        true => 0.0,
        false => (corners[at] - corners[obtuse]).length_squared() / (8.0 * cotangents[at]),
    });
    areas[obtuse] = area - areas.iter().sum::<f64>();
    areas
}

/// Every edge once, and the edges of each triangle.
fn edges(structure: &Structure) -> (Vec<Edge>, Vec<[TriangleSide; 3]>) {
    let mut uses = Vec::with_capacity(3 * structure.triangles.len());
    for (index, triangle) in structure.triangles.iter().enumerate() {
        let [a, b, c] = corners(structure, triangle);
        let is_clockwise = (b - a).cross(c - a) > 0.0;
        uses.extend([0, 1, 2].map(|side| {
            let [from, to] = [side, (side + 1) % 3].map(|corner| triangle[corner] as usize);
            let turn = if (from < to) == is_clockwise { 1 } else { -1 };
            ([from.min(to), from.max(to)], index, side, turn)
        }));
    }
    uses.sort_unstable();
    // Each edge takes the first round in which neither of its ends has an edge yet.
    let mut rounds_taken = vec![0u32; structure.points.len()];
    let mut shared = Vec::from_iter(uses.chunk_by(|a, b| a.0 == b.0).map(|uses| {
        let ([from, to], ..) = uses[0];
        let round = (rounds_taken[from] | rounds_taken[to]).trailing_ones().min(u32::BITS - 1);
        rounds_taken[from] |= 1 << round;
        rounds_taken[to] |= 1 << round;
        (round, uses)
    }));
    sort::by_number(&mut shared, |&(round, _)| round.into());

    let (mut edges, mut sides) =
        (Vec::new(), vec![[TriangleSide::default(); 3]; structure.triangles.len()]);
    for (edge, (_, uses)) in shared.into_iter().enumerate() {
        let (ends @ [from, to], ..) = uses[0];
        edges.push(Edge { ends, length: (structure.points[to] - structure.points[from]).length() });
        for &(_, triangle, side, turn) in uses {
            sides[triangle][side] = TriangleSide { edge, turn };
        }
    }
    (edges, sides)
}

fn check_numbers(index: usize, structure: &Structure) -> Result<(), MapError> {
    key(index, "density").within(1e-9..=1e9, structure.density)?;
    key(index, "strength").within(0.0..=f64::INFINITY, structure.strength)?;
    key(index, "breaks_at").within(0.0..=f64::INFINITY, structure.breaks_at)?;
    if structure.breaks_at <= 1.0 {
        return key(index, "breaks_at")
            .refuse("must be over 1, since it is a multiple of an edge's length");
    }
    key(index, "velocity").vector(structure.velocity)
}

fn check_points(key: MapKey, points: &[Vec2]) -> Result<(), MapError> {
    let is_in_range = |point: &Vec2| point.x.abs() <= FURTHEST && point.y.abs() <= FURTHEST;
    if let Some(point) = points.iter().position(|point| !is_in_range(point)) {
        let problem = format!("must be numbers within ±{FURTHEST} px, but point {point} isn't");
        return Err(key.at(point, problem));
    }
    // Adding 0 makes −0 the same as 0.
    let bits = points.iter().map(|point| [point.x + 0.0, point.y + 0.0].map(f64::to_bits));
    let Some((first, again)) = first_repeat(bits) else { return Ok(()) };
    let Vec2 { x, y } = points[again];
    Err(key.at(again, format!("repeats [{x}, {y}], as points {first} and {again} (from 0)")))
}

fn check_triangles(key: MapKey, structure: &Structure) -> Result<(), MapError> {
    if structure.triangles.is_empty() {
        return key.refuse("must have at least one triangle");
    }
    for (index, triangle) in structure.triangles.iter().enumerate() {
        let count = structure.points.len();
        if let Some(&point) = triangle.iter().find(|&&point| point as usize >= count) {
            return Err(key.at(index, out_of_range(point, count)));
        }
        let [a, b, c] = corners(structure, triangle);
        let longest = [b - a, c - b, a - c].map(Vec2::length).into_iter().fold(0.0, greater);
        if (b - a).cross(c - a).abs() <= FLAT * longest {
            let problem = format!("has a flat triangle, {triangle:?}: its corners are in a line");
            return Err(key.at(index, problem));
        }
    }
    let sorted = structure.triangles.iter().copied().map(|mut triangle| {
        triangle.sort_unstable();
        triangle
    });
    let Some((_, again)) = first_repeat(sorted) else { return Ok(()) };
    Err(key.at(again, format!("repeats the triangle {:?}", structure.triangles[again])))
}

fn out_of_range(point: u32, count: usize) -> String {
    format!(
        "has the index {point}, which is out of range: there are {count} points, counted from 0"
    )
}

/// The indices of the earliest item that repeats another, and of that other, which comes first.
fn first_repeat<T: Ord>(items: impl Iterator<Item = T>) -> Option<(usize, usize)> {
    let mut sorted = Vec::from_iter(items.zip(0..));
    sorted.sort_unstable();
    let repeats = sorted.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    repeats.map(|pair| (pair[0].1, pair[1].1)).min_by_key(|&(_, again)| again)
}
