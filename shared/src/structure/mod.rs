//! Things that bend and break: triangles with a particle at each corner and a length constraint on
//! each edge. `docs/physics.md` gives the model.
//!
//! A [`Structure`] is what a map holds, a [`Mesh`] is one that has been checked and weighed, and a
//! [`LiveStructure`] is one as it stands in a race. A race steps them all through [`Structures`].

mod contact;
mod effort;
mod islands;
mod live;
mod news;
mod particle;
mod shots;
mod solver;
mod surroundings;

use std::sync::Arc;

pub use live::LiveStructure;
pub use news::{NewsCursor, StructureNews};
pub use particle::{MovedShip, Particle};
pub use shots::Blocked;
pub use solver::Link;

use crate::flight::Sky;
use crate::map::Course;
use crate::map::{Edge, Mesh};
use crate::random::Digest;

/// All of a race's structures, in the map's order. A clone shares each until that one is stepped.
#[derive(Clone, Debug, Default)]
pub struct Structures {
    all: Vec<Arc<LiveStructure>>,
    island: islands::Island,
}

impl Structures {
    /// The course's structures, as they are at tick 0.
    pub fn at_start(course: &Course) -> Self {
        Self::of(course.meshes().iter().cloned().map(LiveStructure::at_start).map(Arc::new))
    }

    fn of(all: impl Iterator<Item = Arc<LiveStructure>>) -> Self {
        Self { all: all.collect(), ..Self::default() }
    }

    /// Whether the course has none.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Each structure, in the map's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &LiveStructure> + Clone {
        self.all.iter().map(|structure| &**structure)
    }

    /// Takes them through the tick that `sky` shows, and that `ships` have just flown. It gives the
    /// indices of the ships that they have pushed.
    pub fn step(&mut self, ships: &mut [MovedShip<'_>], course: &Course, sky: &Sky) -> Vec<usize> {
        if self.is_empty() {
            return Vec::new();
        }
        let all = Vec::from_iter(self.all.iter_mut().map(Arc::make_mut));
        islands::step(all, ships, course, sky, &mut self.island)
    }

    /// As [`Self::step`], for only the structures whose indices are `chosen`.
    pub(crate) fn step_only(
        &mut self,
        chosen: &[usize],
        ships: &mut [MovedShip<'_>],
        course: &Course,
        sky: &Sky,
    ) -> Vec<usize> {
        let mut is_chosen = vec![false; self.all.len()];
        chosen.iter().for_each(|&index| is_chosen[index] = true);
        let chosen = self.all.iter_mut().zip(is_chosen).filter(|&(_, is_chosen)| is_chosen);
        let chosen = chosen.map(|(structure, _)| Arc::make_mut(structure)).collect();
        islands::step(chosen, ships, course, sky, &mut self.island)
    }

    /// A copy with only the structures whose indices are `chosen`.
    pub(crate) fn only(&self, chosen: &[usize]) -> Self {
        Self::of(chosen.iter().map(|&index| self.all[index].clone()))
    }

    /// How many particles structure number `index` has.
    pub(crate) fn size_of(&self, index: usize) -> usize {
        self.all[index].particles.len()
    }

    /// Adds every bit that changes to `digest`, and nothing if there are none.
    pub(crate) fn digest(&self, digest: Digest) -> Digest {
        self.iter().fold(digest, |digest, structure| structure.digest(digest))
    }
}
