//! Part of one structure in a few hundred bytes at most: enough to keep a client's own copy of it true.
//!
//! A small structure fits whole. Of a large one each piece of news has an even scatter of particles, and
//! the client moves the others as it had to move their nearest neighbours among those.

use std::collections::VecDeque;
use std::sync::Arc;

use bincode::{Decode, Encode};

use super::live::UNHARMED;
use super::{LiveStructure, Mesh, Particle, Structures};
use crate::vector::{Vec2, bounding, greater, vec2};

/// How many edges one piece of news tells of.
const WINDOW: usize = 384;
/// The most bytes in news, besides its particles and its edges.
const HEADER_BYTES: usize = 22;
/// With room for fewer particles than this, a structure waits for the next snapshot.
const FEWEST_PARTICLES: usize = 12;
/// The finest step of position, in px, and the lowest top speed. Each is doubled until all fit.
const FINEST_STEP: f64 = 1.0 / 64.0;
const LOWEST_TOP_SPEED: f64 = 1.0 / 8.0;
const MOST_DOUBLINGS: u8 = 48;

/// News of one structure. Every bit pattern reads as finite particles.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct StructureNews {
    structure: u16,
    /// Where its particles begin in [`Mesh::scattered`], and which window of edges it has.
    cursor: NewsCursor,
    scale: Scale,
    particles: Vec<PackedParticle>,
    /// A bit for each edge of the window, set if it has snapped. Zeros at the end are left off.
    snapped: Vec<u8>,
}

/// How far through a large structure a client has been told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct NewsCursor {
    particle: u16,
    window: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
struct Scale {
    /// In px.
    centre: [i32; 2],
    step_doublings: u8,
    speed_doublings: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
struct PackedParticle {
    /// Two 16-bit numbers of steps from the centre.
    position: [[u8; 2]; 2],
    /// Square roots of shares of the top speed, so that slow particles are told finely.
    velocity: [i8; 2],
}

impl PackedParticle {
    const LOST: Self = Self { position: [i16::MIN.to_le_bytes(); 2], velocity: [0; 2] };
}

fn doubled(least: f64, times: u8) -> f64 {
    least * (1u64 << times.min(MOST_DOUBLINGS)) as f64
}

impl Scale {
    fn to_fit(particles: impl Iterator<Item = Particle> + Clone) -> Self {
        let (min, max) = bounding(particles.clone().map(|particle| particle.position));
        let reach = greater(max.x - min.x, max.y - min.y) / 2.0 + 1.0;
        let speed = particles.map(|particle| particle.velocity.length()).fold(0.0, greater);
        let doublings = |least: f64, needed: f64| {
            (0..MOST_DOUBLINGS).take_while(|&times| doubled(least, times) < needed).count() as u8
        };
        Self {
            centre: <[f64; 2]>::from(min.lerp(max, 0.5)).map(|px| px as i32),
            step_doublings: doublings(FINEST_STEP, reach / f64::from(i16::MAX)),
            speed_doublings: doublings(LOWEST_TOP_SPEED, speed),
        }
    }

    /// The centre, the step of position and the top speed.
    fn units(self) -> (Vec2, f64, f64) {
        (
            vec2(self.centre[0].into(), self.centre[1].into()),
            doubled(FINEST_STEP, self.step_doublings),
            doubled(LOWEST_TOP_SPEED, self.speed_doublings),
        )
    }

    fn pack(self, structure: &LiveStructure, point: usize) -> PackedParticle {
        if structure.is_lost[point] {
            return PackedParticle::LOST;
        }
        let ((centre, step, top_speed), particle) = (self.units(), structure.particles[point]);
        PackedParticle {
            position: <[f64; 2]>::from((particle.position - centre) / step)
                .map(|steps| (libm::round(steps) as i16).to_le_bytes()),
            velocity: <[f64; 2]>::from(particle.velocity / top_speed)
                .map(|share| libm::round(share.abs().sqrt().copysign(share) * 127.0) as i8),
        }
    }

    /// The position and the velocity.
    fn unpack(self, packed: PackedParticle) -> [Vec2; 2] {
        let (centre, step, top_speed) = self.units();
        let [x, y] = packed.position.map(|bytes| f64::from(i16::from_le_bytes(bytes)));
        let [u, v] = packed.velocity.map(|root| f64::from(root) / 127.0).map(|it| it * it.abs());
        [centre + vec2(x, y) * step, vec2(u, v) * top_speed]
    }
}

impl Mesh {
    /// The free particles from `cursor` on, round and round.
    fn scattered_from(&self, cursor: NewsCursor) -> impl Iterator<Item = usize> + Clone {
        let (all, first) = (&self.scattered, usize::from(cursor.particle));
        all.iter().cycle().skip(first % all.len().max(1)).take(all.len()).copied()
    }
}

impl StructureNews {
    /// As much as fits in `room` bytes of the map's structure number `index`, from `cursor` on, and
    /// moves the cursor past that.
    pub fn of(
        index: usize,
        structure: &LiveStructure,
        cursor: &mut NewsCursor,
        room: usize,
    ) -> Option<Self> {
        let (mesh, windows) = (structure.mesh(), structure.health.chunks(WINDOW));
        let window_count = windows.len();
        let bytes = windows.skip(cursor.window.into()).take(1).flat_map(|window| window.chunks(8));
        let byte = |edges: &[u8]| edges.iter().rfold(0, |bits, &it| bits << 1 | u8::from(it == 0));
        let mut snapped = Vec::from_iter(bytes.map(byte));
        snapped.truncate(snapped.iter().rposition(|&bits| bits != 0).map_or(0, |last| last + 1));

        let free = mesh.scattered.len();
        let count = room.checked_sub(HEADER_BYTES + snapped.len())? / size_of::<PackedParticle>();
        if count < free.min(FEWEST_PARTICLES) {
            return None;
        }
        let points = mesh.scattered_from(*cursor).take(count);
        let there = points.clone().filter(|&point| !structure.is_lost[point]);
        let scale = Scale::to_fit(there.map(|point| structure.particles[point]));
        let particles = Vec::from_iter(points.map(|point| scale.pack(structure, point)));
        let next = NewsCursor {
            particle: ((usize::from(cursor.particle) + particles.len()) % free.max(1)) as u16,
            window: (cursor.window + 1) % window_count as u16,
        };
        let cursor = std::mem::replace(cursor, next);
        Some(Self { structure: index as u16, cursor, scale, particles, snapped })
    }
}

impl Structures {
    /// Takes in `news` of the tick that the structures have reached.
    pub(crate) fn hear(&mut self, news: &StructureNews) {
        if let Some(structure) = self.all.get_mut(usize::from(news.structure)) {
            let structure = Arc::make_mut(structure);
            structure.hear_of_edges(news);
            structure.hear_of_particles(news);
            structure.measure();
        }
    }
}

impl LiveStructure {
    fn hear_of_edges(&mut self, news: &StructureNews) {
        let window = self.health.iter_mut().skip(usize::from(news.cursor.window) * WINDOW);
        let mut has_changed = false;
        for (edge, health) in window.take(WINDOW).enumerate() {
            let has_snapped =
                news.snapped.get(edge / 8).is_some_and(|it| it >> (edge % 8) & 1 == 1);
            has_changed |= has_snapped != (*health == 0);
            *health = if has_snapped { 0 } else { UNHARMED };
        }
        if has_changed {
            self.trace_rim();
        }
    }

    fn hear_of_particles(&mut self, news: &StructureNews) {
        // How far out each particle's position and velocity are, where that is known.
        let pins = (0..self.particles.len()).map(|point| self.mesh().is_pinned(point));
        let mut errors = Vec::from_iter(pins.map(|is_pinned| is_pinned.then_some([Vec2::ZERO; 2])));
        let told = Vec::from_iter(self.mesh().scattered_from(news.cursor).zip(&news.particles));
        for (point, &packed) in told {
            // News is rounded, so a particle that agrees with it to within the rounding is left alone.
            let agrees = news.scale.pack(self, point) == packed;
            self.is_lost[point] = packed == PackedParticle::LOST;
            let ([position, velocity], own) = (news.scale.unpack(packed), self.particles[point]);
            errors[point] = Some(match agrees || self.is_lost[point] {
                true => [Vec2::ZERO; 2],
                false => [position - own.position, velocity - own.velocity],
            });
        }
        if errors.contains(&None) {
            self.spread(&mut errors);
        }
        for ((particle, before), error) in
            self.particles.iter_mut().zip(&mut self.before).zip(errors)
        {
            let [position, velocity] = error.unwrap_or_default();
            particle.position += position;
            particle.velocity += velocity;
            *before = particle.position;
        }
    }

    /// Gives each particle whose error is unknown the error of the nearest known one, going by the edges that
    /// are left.
    fn spread(&self, errors: &mut [Option<[Vec2; 2]>]) {
        let mut queue = VecDeque::from_iter((0..errors.len()).filter(|&it| errors[it].is_some()));
        while let Some(point) = queue.pop_front() {
            for &edge in self.mesh().edges_at[point].iter().filter(|&&edge| self.health[edge] > 0) {
                for end in self.mesh().edges()[edge].ends {
                    if errors[end].is_none() {
                        errors[end] = errors[point];
                        queue.push_back(end);
                    }
                }
            }
        }
    }
}
