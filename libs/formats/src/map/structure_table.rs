//! A map file's `[[structure]]` table.

use latehome_shared::map::Structure;
use latehome_shared::vector::{Vec2, vec2};
use serde::Deserialize;

use crate::FileError;

/// How far apart a drawing's particles are, unless `spacing` says, in px.
const SPACING: f64 = 24.0;
/// The most places in one `pinned_at`.
const MOST_PLACES: usize = 1000;

/// A printed map has the points and triangles in place of the drawing's name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StructureTable {
    pub(crate) svg: Option<String>,
    spacing: Option<f64>,
    kind: Option<Kind>,
    across: Option<Vec<Vec2>>,
    points: Option<Vec<Vec<f64>>>,
    triangles: Option<Vec<Vec<u32>>>,
    density: Option<f64>,
    strength: Option<f64>,
    breaks_at: Option<f64>,
    pins: Option<Vec<u32>>,
    #[serde(default)]
    pinned_at: Vec<Vec2>,
    #[serde(default)]
    velocity: Vec2,
    colour: Option<[u8; 3]>,
}

/// The ready-made structures.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Net,
    Barricade,
    Moon,
}

impl Kind {
    fn across(self, ends: &[Vec2]) -> Option<Structure> {
        let &[from, to] = ends else { return None };
        let length = (to - from).length();
        (24.0..=4000.0).contains(&length).then(|| match self {
            Self::Net => Structure::net(from, to),
            Self::Barricade => Structure::barricade(from, to),
            Self::Moon => Structure::moon(from.lerp(to, 0.5), length / 2.0, Vec2::ZERO),
        })
    }
}

/// `lists`, each of which must have `N` items, or else the index of one that hasn't and a complaint.
/// Left to itself, TOML's reader drops an array's extra items unseen.
fn arrays<T, const N: usize>(
    lists: Vec<Vec<T>>,
    what: &str,
) -> Result<Vec<[T; N]>, (usize, String)> {
    let array = |(index, list): (usize, Vec<T>)| {
        list.try_into()
            .map_err(|list: Vec<T>| (index, format!("expected {what}, but found {}", list.len())))
    };
    lists.into_iter().enumerate().map(array).collect()
}

impl StructureTable {
    /// What it describes. `mesh` reads the drawing of some name at some spacing, and `fault` places a
    /// problem at one of its keys, or at an item under one.
    pub(crate) fn structure(
        self,
        mesh: impl FnOnce(&str, f64) -> Result<Structure, FileError>,
        fault: impl Fn(&[&str], &str) -> FileError,
    ) -> Result<Structure, FileError> {
        if self.spacing.is_some() && self.svg.is_none() {
            return Err(fault(&["spacing"], "`structure.spacing` is only for meshing an `svg`"));
        }
        let plain = match (self.svg, (self.kind, self.across), (self.points, self.triangles)) {
            (Some(name), (None, None), (None, None)) => match self.spacing.unwrap_or(SPACING) {
                spacing @ 2.0..=10_000.0 => mesh(&name, spacing)?,
                _ => {
                    return Err(fault(
                        &["spacing"],
                        "`structure.spacing` must be from 2 to 10000 px",
                    ));
                }
            },
            (None, (Some(kind), Some(ends)), (None, None)) => {
                kind.across(&ends).ok_or_else(|| {
                    fault(
                        &["across"],
                        "`structure.across` must be two places, from 24 to 4000 px apart",
                    )
                })?
            }
            (None, (None, None), (Some(points), Some(triangles))) => {
                let at = |key: &str, (index, problem): (usize, String)| {
                    fault(&[key, &index.to_string()], &format!("`structure.{key}`: {problem}"))
                };
                let points =
                    arrays(points, "two numbers, [x, y]").map_err(|it| at("points", it))?;
                let triangles = arrays(triangles, "the indices of three points")
                    .map_err(|it| at("triangles", it))?;
                Structure::new(
                    Vec::from_iter(points.into_iter().map(|[x, y]| vec2(x, y))),
                    triangles,
                )
            }
            _ => {
                let problem = "a [[structure]] takes `points` and `triangles`, or `svg`, or `kind` and `across`";
                return Err(fault(&["svg"], problem));
            }
        };
        let is_a_place = |place: &Vec2| place.length().is_finite();
        if self.pinned_at.len() > MOST_PLACES || !self.pinned_at.iter().all(is_a_place) {
            let problem = format!("`structure.pinned_at` takes up to {MOST_PLACES} finite places");
            return Err(fault(&["pinned_at"], &problem));
        }
        let nearest = self.pinned_at.iter().filter_map(|&place| {
            let gaps = plain.points.iter().map(|&point| (point - place).length_squared());
            gaps.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
        });
        Ok(Structure {
            density: self.density.unwrap_or(plain.density),
            strength: self.strength.unwrap_or(plain.strength),
            breaks_at: self.breaks_at.unwrap_or(plain.breaks_at),
            pins: self.pins.unwrap_or(plain.pins).into_iter().chain(nearest).collect(),
            velocity: self.velocity,
            colour: self.colour.or(plain.colour),
            ..plain
        })
    }
}
