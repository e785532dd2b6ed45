//! Ships made from pictures. A [`Design`] may hold anything, and a [`Craft`] is one that has been
//! checked and measured. Only designs travel, so nobody can lie about a mass or a hull.

mod build;
mod hull;
mod rules;

use std::ops::RangeInclusive;

use bincode::{Decode, Encode};

use crate::limits;
use crate::polygon::Polygon;
use crate::vector::{Vec2, vec2};
pub use build::{Build, Performance};
pub use rules::ShipRules;

/// The most pixels along a picture's side.
pub const LARGEST: usize = 128;
/// A pixel counts as part of the ship from this alpha up.
pub const OPAQUE: u8 = 128;
const DENSITIES: RangeInclusive<f64> = 0.001..=1000.0;
/// What a pilot's own ship must keep within. A lighter ship would have no drawback to speak of.
const FAIR_DENSITIES: RangeInclusive<f64> = 0.25..=1.0;
const FAIR_PIXELS: u32 = 1500;
const LONGEST_NAME: usize = 40;

/// A ship as it is drawn. Its nose points right.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Design {
    /// What it is called.
    pub name: String,
    /// Mass to an opaque pixel.
    pub density: f64,
    /// Pixels to a row.
    pub width: u16,
    /// Red, green, blue and alpha, a row at a time.
    pub pixels: Vec<[u8; 4]>,
}

/// Why a design can't be flown.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum CraftError {
    /// Its name is empty, long or unprintable.
    #[error("its name must be one line, of 1 to {LONGEST_NAME} characters")]
    Name,
    /// Its density is out of range.
    #[error("its density must be from 0.001 to 1000")]
    Density,
    /// Its picture is too large, or isn't whole rows.
    #[error("the ship in its picture must fit within {LARGEST} by {LARGEST} pixels")]
    Size,
    /// Nothing in its picture is opaque.
    #[error("its picture is fully transparent, or nowhere even half opaque")]
    Empty,
    /// It can be flown, but not against other pilots' own.
    #[error(
        "a pilot's own ship has a density from 0.25 to 1, and {FAIR_PIXELS} opaque pixels at most"
    )]
    Unfair,
    /// A race has too many different ships for a course with so many bodies.
    #[error(
        "so many different ships, among so many bodies, take too much memory; {}",
        limits::ADVICE
    )]
    TooMany,
}

/// A checked design, with its mass, inertia and hull.
#[derive(Clone, Debug, PartialEq)]
pub struct Craft {
    design: Design,
    /// How many pixels are opaque.
    area: u32,
    centre: Vec2,
    inertia: f64,
    hull: Polygon,
}

impl Craft {
    /// Checks and measures `design`. Each opaque pixel is a square of even density.
    pub fn new(design: Design) -> Result<Self, CraftError> {
        let (name, width, count) = (&design.name, usize::from(design.width), design.pixels.len());
        if !(1..=LONGEST_NAME).contains(&name.trim().chars().count())
            || name.len() > 4 * LONGEST_NAME
            || name.contains(char::is_control)
        {
            return Err(CraftError::Name);
        }
        if !DENSITIES.contains(&design.density) {
            return Err(CraftError::Density);
        }
        if width > LARGEST || count > width * LARGEST || !count.is_multiple_of(width) {
            return Err(CraftError::Size);
        }
        let opaque = design.pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] >= OPAQUE);
        let opaque = Vec::from_iter(
            opaque.map(|(index, _)| [index % width, index / width].map(|at| at as i32)),
        );
        if opaque.is_empty() {
            return Err(CraftError::Empty);
        }
        let middles = || opaque.iter().map(|&[x, y]| vec2(f64::from(x) + 0.5, f64::from(y) + 0.5));
        let centre = middles().fold(Vec2::ZERO, |sum, middle| sum + middle) / opaque.len() as f64;
        let spread: f64 =
            middles().map(|middle| (middle - centre).length_squared() + 1.0 / 6.0).sum();
        let corners = Vec::from_iter(
            hull::around(&opaque).into_iter().map(|[x, y]| vec2(x.into(), y.into()) - centre),
        );
        Ok(Self {
            area: opaque.len() as u32,
            centre,
            inertia: spread * design.density,
            hull: Polygon::new(&corners),
            design,
        })
    }

    /// Checks that it may race against other pilots' own ships.
    pub fn check_fair(&self) -> Result<(), CraftError> {
        let is_fair = FAIR_DENSITIES.contains(&self.design.density) && self.area <= FAIR_PIXELS;
        is_fair.then_some(()).ok_or(CraftError::Unfair)
    }

    /// What it was made from.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// Its picture's width and height.
    pub fn size(&self) -> [u16; 2] {
        [self.design.width, (self.design.pixels.len() / usize::from(self.design.width)) as u16]
    }

    /// Its mass, with an empty tank.
    pub fn mass(&self) -> f64 {
        self.design.density * f64::from(self.area)
    }

    /// Its centre of mass, in pixels from its picture's top left corner.
    pub fn centre(&self) -> Vec2 {
        self.centre
    }

    /// Its moment of inertia about its centre of mass.
    pub fn inertia(&self) -> f64 {
        self.inertia
    }

    /// Its convex hull, about its centre of mass.
    pub fn hull(&self) -> &Polygon {
        &self.hull
    }
}
