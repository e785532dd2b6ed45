//! Dust and comets, rolling on the height map.

use latehome_shared::random::Random;
use latehome_shared::vector::Vec2;

use super::{GridPoint, HeightMap};

const COMETS: usize = 3;
/// The fewest and the most specks in a comet's tail, and how many ticks each lasts.
const SHORTEST_TAIL: f32 = 50.0;
const LONGEST_TAIL: f32 = 90.0;
const TAIL_TICKS: f32 = 70.0;
/// Dust lasts this many ticks at most, so that wells don't sweep the sky clean.
const DUST_TICKS: f32 = 500.0;
/// Anything pulled harder than this, in px a tick a tick, has fallen into a body.
const SWALLOWED: f32 = 0.25;

/// One speck of dust, or of a comet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Speck {
    /// Where the speck is, from the height map's origin.
    pub offset: GridPoint,
    velocity: GridPoint,
    /// The speck's age, from 0 at its birth to 1 at its end.
    pub age: f32,
}

impl Speck {
    /// Moves it on, and says whether it is still there.
    #[inline]
    fn roll(&mut self, heights: &HeightMap, slide: GridPoint, ticks: f32, lifetime: f32) -> bool {
        self.age += ticks / lifetime;
        self.offset =
            [0, 1].map(|axis| self.offset[axis] + slide[axis] + self.velocity[axis] * ticks);
        let Some(pull) = heights.pull(self.offset) else { return false };
        self.velocity = [0, 1].map(|axis| self.velocity[axis] + pull[axis] * ticks);
        self.age < 1.0 && pull[0].abs() + pull[1].abs() < SWALLOWED
    }
}

/// A head that sheds a tail.
#[derive(Clone, Debug, Default)]
pub struct Comet {
    /// The head.
    pub head: Speck,
    /// Each speck of the tail is born again at the head when its time is up.
    pub tail: Vec<Speck>,
}

/// All the scenery round one camera.
#[derive(Debug)]
pub struct Particles {
    /// The dust.
    pub dust: Vec<Speck>,
    /// The comets.
    pub comets: Vec<Comet>,
    origin: Vec2,
    random: Random,
}

impl Particles {
    /// Scenery with this many specks of dust. The first step scatters them.
    pub fn new(dust: usize) -> Self {
        let unborn = Speck { age: 1.0, ..Speck::default() };
        let comets = vec![Comet { head: unborn, tail: Vec::new() }; COMETS];
        Self { dust: vec![unborn; dust], comets, origin: Vec2::ZERO, random: Random::new(0) }
    }

    /// Lets `ticks` pass, on a height map that may have slid along since the last step.
    pub fn step(&mut self, heights: &HeightMap, ticks: f32) {
        let slide = std::mem::replace(&mut self.origin, heights.origin()) - heights.origin();
        let slide = [slide.x as f32, slide.y as f32];
        let random = &mut self.random;
        let mut between = |low: f32, high: f32| random.between(low.into(), high.into()) as f32;
        let [width, height] = HeightMap::SIZE;

        for speck in &mut self.dust {
            if !speck.roll(heights, slide, ticks, DUST_TICKS) {
                let (offset, velocity) = (
                    [between(0.0, width), between(0.0, height)],
                    [between(-0.6, 0.6), between(-0.6, 0.6)],
                );
                *speck = Speck { offset, velocity, age: between(0.0, 0.1) };
            }
        }
        for Comet { head, tail } in &mut self.comets {
            if !head.roll(heights, slide, ticks, f32::INFINITY) {
                // Comets come in from ahead, where the camera is going.
                let (offset, velocity) = (
                    [width - 40.0, between(0.15, 0.85) * height],
                    [between(-4.0, -1.5), between(-2.0, 2.0)],
                );
                *head = Speck { offset, velocity, age: 0.0 };
                let length = between(SHORTEST_TAIL, LONGEST_TAIL) as usize;
                *tail = (0..length)
                    .map(|index| Speck { age: index as f32 / length as f32, ..*head })
                    .collect();
            }
            for speck in tail {
                speck.roll(heights, slide, ticks, TAIL_TICKS);
                if speck.age >= 1.0 {
                    let velocity = head.velocity.map(|along| 0.3 * along + between(-0.22, 0.22));
                    *speck = Speck { offset: head.offset, velocity, age: speck.age.fract() };
                }
            }
        }
    }
}
