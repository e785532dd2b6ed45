//! Small drawings, ships and fights.

use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::path::Path;
use std::sync::Arc;

use latehome_formats::{FileError, READER_CRASHED, TomlFile, map};
use latehome_shared::contest::local::simulate_in;
use latehome_shared::craft::{Craft, Design};
use latehome_shared::fleet::Fleet;
use latehome_shared::map::{Course, Map, MapUse, Surface};
use latehome_shared::pilot::PilotKind;
use latehome_shared::random::Random;
use latehome_shared::replay::Replay;
use latehome_shared::terrain::Terrain;
use latehome_shared::vector::{Vec2, bounding, vec2};
use rayon::prelude::*;

use crate::maps::dash;

/// An SVG document that has `shapes` in it.
pub fn svg(shapes: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="99" height="99">{shapes}</svg>"#
    )
}

/// A map whose terrain is `drawing`, with the default density and softening, and a start well clear of it.
/// The game survives a panic in its SVG libraries, and this turns that back into a panic.
pub fn drawn(drawing: &[u8]) -> Result<Course, FileError> {
    let text =
        b"format = 1\nname = 'Drawn'\nstart.position = [-2e6, 0]\n[[terrain]]\nsvg = 'd.svg'";
    let file = TomlFile::from_bytes(Path::new("m.toml"), text)?;
    map::parse_with(&file, MapUse::Flying, |_| Ok(drawing.to_vec()))
        .inspect_err(|error| assert!(!error.to_string().contains(READER_CRASHED), "{error}"))
}

/// `map` with `shapes` for its terrain, at `density`.
pub fn among(mut map: Map, shapes: &str, density: f64, surface: Surface) -> Map {
    map.terrain = vec![Terrain {
        density,
        ..drawn(svg(shapes).as_bytes()).unwrap().map().terrain[0].clone()
    }];
    map.surfaces.terrain = surface;
    map
}

/// A solid rectangle at the usual density.
pub fn block(width: u16, height: usize) -> Craft {
    let pixels = vec![[255; 4]; usize::from(width) * height];
    Craft::new(Design { name: "Block".to_owned(), density: 0.25, width, pixels }).unwrap()
}

/// A short race that has terrain, a craft, contact and weapons in it.
pub fn brawl() -> Replay {
    let mut map = among(dash(900.0), r#"<path d="M300 40l200-30v90z"/>"#, 0.01, Surface::Bounce);
    (map.contact.enabled, map.weapons.enabled, map.weapons.truce) = (true, true, 0);
    let craft = block(6, 4);
    let fleet = Fleet::of(
        Arc::new(Course::new(map).unwrap()),
        [None, Some(&craft), None].into_iter(),
        false,
        1,
    );
    simulate_in(&fleet, &["a", "b", "c"].map(|name| (name.to_owned(), PilotKind::Rookie)))
}

/// How far a course's one terrain pulls differently from the direct sum over its px, at `samples` seeded
/// points of each kind: near it as a share of the strongest pull, and far off as a share of the pull there.
pub fn pull_errors(course: &Course, samples: usize) -> (f64, f64) {
    let (terrain, ground) = (&course.map().terrain[0], course.ground().unwrap());
    let mut pixels = BTreeSet::new();
    for triangle in terrain.triangles.iter() {
        let (min, max) = bounding(triangle.corners());
        let within = (min.y.floor() as i32..max.y.ceil() as i32)
            .flat_map(|y| (min.x.floor() as i32..max.x.ceil() as i32).map(move |x| (x, y)));
        pixels.extend(
            within
                .filter(|&(x, y)| triangle.contains(vec2(f64::from(x) + 0.5, f64::from(y) + 0.5))),
        );
    }
    let pixels = Vec::from_iter(
        pixels.into_iter().map(|(x, y)| vec2(f64::from(x) + 0.5, f64::from(y) + 0.5)),
    );
    let compare = |point: Vec2| {
        let pull = |&pixel: &Vec2| {
            (pixel - point).unit()
                * (terrain.density / ((pixel - point).length() + terrain.softening).powi(2))
        };
        let direct = pixels.iter().map(pull).fold(Vec2::ZERO, |sum, each| sum + each);
        ((ground.pull(point) - direct).length(), direct.length())
    };
    let ((min, max), mut random) = (ground.outline().extent(), Random::new(1));
    let edges = Vec::from_iter(ground.outline().near(min, max, 1.0));
    let (mut near, mut far) = (Vec::new(), Vec::new());
    while near.len() < samples {
        // From half a px off an edge, outwards.
        let edge = edges[random.below(edges.len())];
        let point = edge.from.lerp(edge.to, random.between(0.0, 1.0))
            + edge.normal * 2f64.powf(random.between(-1.0, 8.0));
        if !terrain.triangles.iter().any(|triangle| triangle.contains(point)) {
            near.push(point);
            far.push(
                min.lerp(max, 0.5)
                    + Vec2::from_angle(random.between(0.0, 7.0))
                        * ((max - min).length() * 2f64.powf(random.between(0.0, 8.0))),
            );
        }
    }
    let [near, far]: [Vec<_>; 2] =
        [near, far].map(|points| points.into_par_iter().map(compare).collect());
    let most = |figures: &mut dyn Iterator<Item = f64>| figures.fold(0.0, f64::max);
    (
        most(&mut near.iter().map(|each| each.0)) / most(&mut near.iter().map(|each| each.1)),
        most(&mut far.iter().map(|each| each.0 / each.1)),
    )
}

/// `file` with the length and the CRC that a replay of those contents has. No mutated replay gets
/// past those two otherwise.
pub fn resealed(file: &[u8]) -> Vec<u8> {
    let Some(body) = file.get(20..file.len().saturating_sub(4)) else { return file.to_vec() };
    let mut bytes = [&file[..16], &(body.len() as u32).to_le_bytes(), body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Ragged walls `length` px long and 1,200 apart at their backs, with a rock every 300 px, in about `triangles`.
pub fn gorge(length: f64, triangles: usize) -> String {
    let (mut random, rocks) = (Random::new(1), (length / 300.0) as usize);
    let mut shapes = String::new();
    for side in [-1.0, 1.0] {
        let points = triangles * 3 / 8;
        let wall = (0..=points).map(|point| {
            let x = length * point as f64 / points as f64;
            format!(
                "{x:.2} {:.2} ",
                side * (420.0
                    + 70.0 * (x / 290.0 + side).sin()
                    + 16.0 * (x / 23.0).sin()
                    + random.between(0.0, 1.0))
            )
        });
        shapes += &format!(
            r#"<path d="M0 {0} {1} {length} {0}z"/>"#,
            side * 600.0,
            String::from_iter(wall)
        );
    }
    for rock in 0..rocks {
        let (centre, points) = (
            vec2(300.0 * rock as f64 + 150.0, random.between(-220.0, 220.0)),
            triangles / 4 / rocks + 2,
        );
        let outline = (0..points)
            .map(|point| centre + Vec2::from_angle(TAU * point as f64 / points as f64) * 50.0);
        shapes += &format!(
            r#"<path d="M{}z"/>"#,
            String::from_iter(outline.map(|at| format!("{:.2} {:.2} ", at.x, at.y)))
        );
    }
    svg(&shapes)
}
