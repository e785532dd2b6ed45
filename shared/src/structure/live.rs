//! One structure as it stands in a race: where its particles are, and which edges are left.

use std::sync::Arc;

use super::surroundings::Extent;
use super::{Edge, Mesh, Particle};
use crate::random::Digest;
use crate::time::Tick;
use crate::vector::{Vec2, greater, vec2};

/// The health of an edge that no shot has hit.
pub(super) const UNHARMED: u8 = u8::MAX;

/// One structure at one tick.
#[derive(Clone, Debug)]
pub struct LiveStructure {
    mesh: Arc<Mesh>,
    pub(super) particles: Vec<Particle>,
    /// Where each particle was a tick ago.
    pub(super) before: Vec<Vec2>,
    /// Whether each particle has gone into a hole, or out of the map.
    pub(super) is_lost: Vec<bool>,
    /// For each edge, what is left for shots to cut. At 0 it has snapped.
    pub(super) health: Vec<u8>,
    pub(super) disturbed: Option<Tick>,
    // The fields below are worked out from those above.
    pub(super) rim: Vec<RimEdge>,
    /// The box round the particles that aren't lost, through the last tick.
    pub(super) extent: Extent,
    pub(super) speed: f64,
}

/// An edge that is left, and hasn't a whole triangle on both sides. Only these stop anything.
#[derive(Clone, Copy, Debug)]
pub(super) struct RimEdge {
    pub(super) edge: usize,
    pub(super) ends: [usize; 2],
    /// How many more whole triangles it runs clockwise round than anticlockwise.
    pub(super) turns: i32,
    /// The box round the edge, through the last tick.
    pub(super) extent: Extent,
}

impl LiveStructure {
    pub(super) fn at_start(mesh: Arc<Mesh>) -> Self {
        let structure = mesh.structure();
        let particle = |(point, (&position, &mass))| {
            let velocity = if mesh.is_pinned(point) { Vec2::ZERO } else { structure.velocity };
            Particle { position, velocity, mass }
        };
        let points = structure.points.iter().zip(&mesh.masses).enumerate();
        let mut live = Self {
            particles: points.map(particle).collect(),
            before: structure.points.to_vec(),
            is_lost: vec![false; structure.points.len()],
            health: vec![UNHARMED; mesh.edges().len()],
            disturbed: None,
            rim: Vec::new(),
            extent: Extent::of([]),
            speed: 0.0,
            mesh,
        };
        live.trace_rim();
        live.measure();
        live
    }

    /// What the structure is made of.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Its particles, in the order of its points. A particle that is lost stays where it was lost.
    pub fn particles(&self) -> &[Particle] {
        &self.particles
    }

    /// Where particle number `point` was, `share` of the way through the last tick.
    pub fn position(&self, point: usize, share: f64) -> Vec2 {
        self.before[point].lerp(self.particles[point].position, share)
    }

    /// Whether that particle has gone into a black hole, or out of the map.
    pub fn is_lost(&self, point: usize) -> bool {
        self.is_lost[point]
    }

    /// The edges that haven't snapped.
    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges_that(|health| health > 0)
    }

    /// The edges that have snapped.
    pub fn snapped(&self) -> impl Iterator<Item = &Edge> {
        self.edges_that(|health| health == 0)
    }

    fn edges_that(&self, test: impl Fn(u8) -> bool) -> impl Iterator<Item = &Edge> {
        let edges = self.mesh.edges().iter().zip(&self.health);
        edges.filter(move |&(_, &health)| test(health)).map(|(edge, _)| edge)
    }

    /// The edges that face open space.
    pub fn rim(&self) -> impl Iterator<Item = &Edge> {
        self.rim.iter().map(|rim| &self.mesh.edges()[rim.edge])
    }

    /// The corners of each triangle that has all three of its edges.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        let triangles = self.mesh.structure().triangles.iter().zip(&self.mesh.sides);
        let whole = triangles.filter(|(_, sides)| sides.iter().all(|it| self.health[it.edge] > 0));
        whole.map(|(corners, _)| corners.map(|point| point as usize))
    }

    /// By what share of its length `edge` is stretched. It is negative if it is squeezed.
    pub fn strain(&self, edge: &Edge) -> f64 {
        let [from, to] = edge.ends.map(|end| self.particles[end].position);
        (to - from).length() / edge.length - 1.0
    }

    /// The latest tick in which a ship or a shot struck the structure, or it tore.
    pub fn disturbed(&self) -> Option<Tick> {
        self.disturbed
    }

    /// The greatest proper speed of its particles.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// How far `position` is from the box round it.
    pub fn distance_to(&self, position: Vec2) -> f64 {
        let (before, beyond) = (self.extent.min - position, position - self.extent.max);
        let gap = |before: f64, beyond: f64| greater(greater(before, beyond), 0.0);
        vec2(gap(before.x, beyond.x), gap(before.y, beyond.y)).length()
    }

    /// Whether `position` is within its whole triangles, by how often the rim winds round it.
    pub(super) fn holds(&self, position: Vec2) -> bool {
        let crossings = self.rim.iter().map(|rim| {
            let [from, to] = rim.ends.map(|end| self.particles[end].position - position);
            match (from.y <= 0.0, to.y <= 0.0, from.cross(to) > 0.0) {
                (true, false, true) => rim.turns,
                (false, true, false) => -rim.turns,
                _ => 0,
            }
        });
        crossings.sum::<i32>() != 0
    }

    /// Snaps the edges that are too long, or have lost an end.
    pub(super) fn tear(&mut self, during: Tick) {
        let (breaks_at, mut has_torn) = (self.mesh.structure().breaks_at, false);
        for (&Edge { ends: [from, to], length }, health) in
            self.mesh.edges().iter().zip(&mut self.health)
        {
            let (span, most) =
                (self.particles[to].position - self.particles[from].position, length * breaks_at);
            if *health > 0
                && (span.length_squared() >= most * most || self.is_lost[from] || self.is_lost[to])
            {
                (*health, has_torn) = (0, true);
            }
        }
        if has_torn {
            self.disturbed = Some(during);
            self.trace_rim();
        }
    }

    /// Works out `rim` again, after an edge has snapped.
    pub(super) fn trace_rim(&mut self) {
        let mut turns = vec![None; self.health.len()];
        for sides in &self.mesh.sides {
            if sides.iter().all(|side| self.health[side.edge] > 0) {
                sides.iter().for_each(|side| *turns[side.edge].get_or_insert(0) += side.turn);
            }
        }
        self.rim.clear();
        for (edge, (&Edge { ends, .. }, turns)) in self.mesh.edges().iter().zip(turns).enumerate() {
            if self.health[edge] > 0 && turns != Some(0) {
                let extent = swept(ends, &self.before, &self.particles);
                self.rim.push(RimEdge { edge, ends, turns: turns.unwrap_or(0), extent });
            }
        }
    }

    /// Works out the extents and `speed` again, after particles have moved.
    pub(super) fn measure(&mut self) {
        self.rim
            .iter_mut()
            .for_each(|rim| rim.extent = swept(rim.ends, &self.before, &self.particles));
        let points = || (0..self.particles.len()).filter(|&point| !self.is_lost[point]);
        self.extent =
            Extent::of(points().flat_map(|it| [self.before[it], self.particles[it].position]));
        let speeds = points().map(|point| self.particles[point].velocity.length_squared());
        self.speed = speeds.fold(0.0, greater).sqrt();
    }

    pub(super) fn digest(&self, digest: Digest) -> Digest {
        let particles = self.particles.iter().zip(&self.is_lost);
        let add =
            |digest, (it, &is_lost): (&Particle, &bool)| it.digest(digest).word(is_lost.into());
        particles.fold(digest, add).bytes(&self.health)
    }
}

fn swept([from, to]: [usize; 2], before: &[Vec2], particles: &[Particle]) -> Extent {
    Extent::of([before[from], before[to], particles[from].position, particles[to].position])
}
