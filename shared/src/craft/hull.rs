//! The convex hull of some pixels, in whole numbers.

use crate::polygon::MOST_CORNERS;

type Corner = [i32; 2];

/// Twice the area of a triangle. It is positive if that is clockwise on the screen.
fn turn(a: Corner, b: Corner, c: Corner) -> i32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The hull, clockwise on the screen, by Andrew's monotone chain. If it has too many corners, it loses those
/// that
/// take the least area with them.
pub(super) fn around(pixels: &[Corner]) -> Vec<Corner> {
    let mut corners = Vec::from_iter(
        pixels.iter().flat_map(|&[x, y]| [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]]),
    );
    corners.sort_unstable();
    corners.dedup();
    let mut hull = chain(corners.iter().copied());
    hull.extend(chain(corners.iter().rev().copied()));
    while hull.len() > MOST_CORNERS {
        let loss = |&index: &usize| {
            turn(
                hull[(index + hull.len() - 1) % hull.len()],
                hull[index],
                hull[(index + 1) % hull.len()],
            )
        };
        let least = (0..hull.len()).min_by_key(loss).unwrap_or_default();
        hull.remove(least);
    }
    hull
}

/// One half of the hull, without its last corner, which begins the other.
fn chain(sorted: impl Iterator<Item = Corner>) -> Vec<Corner> {
    let mut chain = Vec::new();
    for corner in sorted {
        while matches!(chain[..], [.., a, b] if turn(a, b, corner) <= 0) {
            chain.pop();
        }
        chain.push(corner);
    }
    chain.pop();
    chain
}
