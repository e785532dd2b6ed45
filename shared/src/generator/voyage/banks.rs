//! The banks that keep ships to a voyage's line: one ribbon of weightless terrain, which runs from
//! Earth down one side, round behind the start, and up the other.

use std::f64::consts::{PI, TAU};

use crate::generator::rounded;
use crate::random::Random;
use crate::terrain::Triangle;
use crate::vector::{Vec2, greater};

/// From the line to each bank, in px, before it swells or narrows.
pub(super) const HALF_WIDTH: f64 = 640.0;
/// How far a bank swells and narrows along a leg, in px.
const SWELL: f64 = 70.0;
/// How much further out a bank is halfway round the outside of a right-angled bend, in px.
const BAY: f64 = 130.0;
/// The length of one of a bank's faces, in px.
const FACE: f64 = 270.0;
const THINNEST: f64 = 130.0;
const THICKEST: f64 = 380.0;

/// A place on the ribbon.
struct Post {
    /// The post's point on the side that ships meet.
    face: Vec2,
    /// The way from `face` through the bank, which is longer than 1 where it is aslant.
    outwards: Vec2,
}

/// The banks round `line`, which runs from the start to Earth's centre.
pub(super) fn around(line: &[Vec2], random: &mut Random) -> Vec<Triangle> {
    let circuit = Vec::from_iter(line.iter().rev().chain(&line[1..]).copied());
    let way = |leg: usize| (circuit[leg + 1] - circuit[leg]).unit();
    // The bank is always on the side that a positive turn leaves outside.
    let turns = Vec::from_iter((0..circuit.len()).map(|point| match point {
        _ if point == 0 || point == circuit.len() - 1 => 0.0,
        _ if point == line.len() - 1 => PI,
        _ => way(point - 1).angle_to(way(point)),
    }));
    let mut posts = Vec::new();
    for leg in 0..circuit.len() - 1 {
        let (from, to, outwards) = (circuit[leg], circuit[leg + 1], -way(leg).perpendicular());
        posts.extend(bend(from, outwards, turns[leg]));
        // On the inside of a bend, the banks of two legs meet short of it.
        let short = |turn: f64| (HALF_WIDTH + THICKEST) * libm::tan(greater(-turn, 0.0) / 2.0);
        let ends = [from + way(leg) * short(turns[leg]), to - way(leg) * short(turns[leg + 1])];
        posts.extend(straight(ends, outwards, random));
    }
    posts.extend(bend(line[line.len() - 1], -way(circuit.len() - 2).perpendicular(), 0.0));

    let rungs = Vec::from_iter(posts.iter().map(|post| {
        [post.face, post.face + post.outwards * random.between(THINNEST, THICKEST)].map(rounded)
    }));
    let halves = rungs.windows(2).flat_map(|pair| {
        let [[face, back], [next_face, next_back]] = [pair[0], pair[1]];
        [[face, back, next_face], [next_face, back, next_back]]
    });
    halves.map(Triangle::from).collect()
}

/// The posts at `corner`, where the line turns by `turn` radians onto a leg whose bank is `outwards`.
fn bend(corner: Vec2, outwards: Vec2, turn: f64) -> Vec<Post> {
    let before = |share: f64| outwards.turned(Vec2::from_angle(-turn * (1.0 - share)));
    if turn <= 0.0 {
        let outwards = before(0.5) / libm::cos(turn / 2.0);
        return vec![Post { face: corner + outwards * HALF_WIDTH, outwards }];
    }
    let faces = libm::ceil(turn * HALF_WIDTH / FACE) as u32;
    let posts = (0..=faces).map(|post| {
        let share = f64::from(post) / f64::from(faces);
        let radius = HALF_WIDTH + BAY * libm::sin(turn) * libm::sin(PI * share);
        Post { face: corner + before(share) * radius, outwards: before(share) }
    });
    posts.collect()
}

/// The posts between two points of a leg, leaving out both.
fn straight([from, to]: [Vec2; 2], outwards: Vec2, random: &mut Random) -> Vec<Post> {
    let faces = libm::ceil((to - from).length() / FACE) as u32;
    let (waves, phase) = (random.between(0.8, 1.8), random.between(0.0, TAU));
    let posts = (1..faces).map(|post| {
        let share = f64::from(post) / f64::from(faces);
        let swell = SWELL * libm::sin(PI * share) * libm::sin(phase + TAU * waves * share);
        Post { face: from.lerp(to, share) + outwards * (HALF_WIDTH + swell), outwards }
    });
    posts.collect()
}
