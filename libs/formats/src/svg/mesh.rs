//! A drawing's filled shapes as an even mesh, for a structure. `i_triangle` lays the lattice.

use std::collections::BTreeMap;

use i_triangle::int::uniform::IntUniformTriangulatable;
use latehome_shared::map::{MOST_PARTICLES, Structure};
use latehome_shared::terrain::Triangle;
use latehome_shared::vector::{Vec2, vec2};

use super::outlines::Contour;

/// An outline may stray by this share of the spacing, to do without a particle.
const STRAYING: f64 = 1.0 / 24.0;
/// A triangle of less than this many square px is left out.
const SLIVER: f64 = 0.5;

/// Meshes `shapes` with particles about `spacing` px apart.
pub(super) fn of(mut shapes: Vec<Vec<Contour>>, spacing: f64) -> Result<Structure, String> {
    let (mut area, mut outline) = (0.0, 0.0);
    for contour in shapes.iter_mut().flatten() {
        thin_out(contour, spacing);
        for (from, to) in corners(contour).zip(corners(contour).cycle().skip(1)) {
            area += from.cross(to) / 2.0;
            outline += (to - from).length();
        }
    }
    // The mesh would have at least this many particles. They are counted first, since meshing a vast drawing
    // finely would take all memory.
    if area.abs() / (spacing * spacing) + outline / spacing / 2.0 > MOST_PARTICLES as f64 {
        return Err(format!(
            "it makes over {MOST_PARTICLES} particles, which is the limit; use a greater `spacing`"
        ));
    }
    let mesh = shapes.uniform_triangulate((spacing * Triangle::STEPS) as u64);
    let (mut indices, mut points, mut triangles) = (BTreeMap::new(), Vec::new(), Vec::new());
    for corners in mesh.into_triangulation::<u32>().triangles() {
        let triangle = Triangle(corners.map(|corner| [corner.x, corner.y]));
        let [a, b, c] = triangle.corners();
        if (b - a).cross(c - a).abs() / 2.0 >= SLIVER {
            triangles.push([0, 1, 2].map(|corner| {
                *indices.entry(triangle.0[corner]).or_insert_with(|| {
                    points.push([a, b, c][corner]);
                    points.len() as u32 - 1
                })
            }));
        }
    }
    if triangles.is_empty() {
        Err(super::NOTHING_FILLED.to_owned())
    } else {
        Ok(Structure::new(points, triangles))
    }
}

fn corners(contour: &Contour) -> impl Iterator<Item = Vec2> + Clone {
    contour.iter().map(|at| vec2(at.x.into(), at.y.into()) / Triangle::STEPS)
}

/// Drops the points of a curve that are closer than particles need be.
fn thin_out(contour: &mut Contour, spacing: f64) {
    let points = Vec::from_iter(corners(contour));
    let (mut kept, mut index) = (0, 0);
    contour.retain(|_| {
        let (from, here, to) = (points[kept], points[index], points[(index + 1) % points.len()]);
        let stays = index == 0
            || (to - from).length() > spacing
            || here.distance_to_segment(from, to) > STRAYING * spacing;
        (kept, index) = (if stays { index } else { kept }, index + 1);
        stays
    });
}
