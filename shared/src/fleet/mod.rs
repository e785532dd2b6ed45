//! Who flies which craft, and from where.

pub(crate) mod spawn;

use std::sync::Arc;

use bincode::{Decode, Encode};

use crate::craft::{Craft, CraftError, Design};
use crate::flight::{Input, MOST_SHIPS, Ship, ShipId, Sky, is_open};
use crate::lanes::InstructionSet;
use crate::map::{Course, Mass, Team};
use crate::mode::Mode;
use crate::time::EarthTime;
use crate::vector::{Vec2, greater, outwards};

/// Slots to each side of the start in one row, and the rows tried behind it and then ahead.
const LANES: i32 = 12;
const ROWS: i32 = 64;

/// Each design gets a copy of the map's bodies. This many copied bodies take about 18 MiB.
const MOST_COPIED_BODIES: usize = 200_000;

/// Who flies a ship.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Entrant {
    /// The pilot's name, which is unique within the race.
    pub name: String,
    /// Whether the pilot is a bot that only fills a seat. Such a bot's arrival doesn't start the cutoff.
    pub filler: bool,
}

/// The ships of one race, in the form that is sent and stored. By default all are standard.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Lineup {
    /// The different designs, with no repeats.
    pub designs: Vec<Design>,
    /// For each ship in turn, the index of its design. Any without one is standard.
    pub choices: Vec<Option<u16>>,
    /// Whether every ship flies as the standard one does, however it looks.
    pub looks_only: bool,
    /// Where ships start side by side, each one's place is its id plus this, so that places rotate.
    pub turn: u16,
    /// For each ship in turn, whether it is a [ghost](Fleet::is_ghost). Any that isn't listed is not.
    pub ghosts: Vec<bool>,
}

impl Lineup {
    /// The most bytes of pictures in one race.
    pub const MOST_BYTES: usize = 2 << 20;

    /// The lineup with a craft, or none, for each ship. A ship whose picture doesn't fit is standard.
    pub fn of<'a>(crafts: impl IntoIterator<Item = Option<&'a Craft>>) -> Self {
        Self::of_at_most(crafts, usize::MAX)
    }

    /// The same, where ships beyond the first `most_designs` different ones are standard too.
    fn of_at_most<'a>(
        crafts: impl IntoIterator<Item = Option<&'a Craft>>,
        most_designs: usize,
    ) -> Self {
        let (mut lineup, mut room) = (Self::default(), Self::MOST_BYTES);
        for design in crafts.into_iter().map(|craft| craft.map(Craft::design)) {
            let choice = design.and_then(|design| {
                lineup.designs.iter().position(|known| known == design).or_else(|| {
                    let room_left = room.checked_sub(design.pixels.as_flattened().len());
                    room = room_left.filter(|_| lineup.designs.len() < most_designs)?;
                    lineup.designs.push(design.clone());
                    Some(lineup.designs.len() - 1)
                })
            });
            lineup.choices.push(choice.map(|index| index as u16));
        }
        if lineup.designs.is_empty() { Self::default() } else { lineup }
    }

    /// Which place on the start line ship `id` of `count` has.
    pub(crate) fn slot(&self, id: ShipId, count: usize) -> usize {
        (id.index() + usize::from(self.turn)) % count
    }
}

/// A lineup that has been checked, on its course.
#[derive(Clone, Debug)]
pub struct Fleet {
    course: Arc<Course>,
    lineup: Lineup,
    crafts: Vec<Craft>,
    /// The course as each of the `crafts` flies it. There are none if only their looks differ.
    fitted: Vec<Arc<Course>>,
    count: usize,
    /// Each ship at the start. There are none if ships can't touch, since all then start in one place.
    spread: Vec<Ship>,
}

impl Fleet {
    /// `count` standard ships.
    pub fn standard(course: Arc<Course>, count: usize) -> Arc<Self> {
        Self::launch(course, Lineup::default(), Vec::new(), count)
    }

    /// `count` ships, as `lineup` has them.
    pub fn new(course: Arc<Course>, lineup: Lineup, count: usize) -> Result<Arc<Self>, CraftError> {
        if lineup.designs.len() > most_designs(&course, lineup.looks_only) {
            return Err(CraftError::TooMany);
        }
        let crafts = lineup
            .designs
            .iter()
            .take(MOST_SHIPS)
            .cloned()
            .map(Craft::new)
            .collect::<Result<_, _>>()?;
        Ok(Self::launch(course, lineup, crafts, count))
    }

    /// A ship for each of `crafts`, or a standard one for each `None`. The rest is as in [`Lineup`].
    pub fn of<'a>(
        course: Arc<Course>,
        crafts: impl ExactSizeIterator<Item = Option<&'a Craft>>,
        looks_only: bool,
        turn: u16,
    ) -> Arc<Self> {
        let (count, turn) = (crafts.len(), if course.is_fight() { turn } else { 0 });
        let lineup = Lineup::of_at_most(crafts, most_designs(&course, looks_only));
        Self::new(course, Lineup { looks_only, turn, ..lineup }, count)
            .expect("a craft's design is sound")
    }

    /// A fleet of only these `ships`, in this order.
    pub fn with_only(&self, ships: &[ShipId]) -> Arc<Self> {
        let crafts = ships.iter().map(|&id| self.craft_of(id));
        Self::of(self.course.clone(), crafts, self.lineup.looks_only, 0)
    }

    /// The same fleet, with these [`Lineup::ghosts`].
    pub fn with_ghosts(self: Arc<Self>, ghosts: Vec<bool>) -> Arc<Self> {
        let mut fleet = Arc::unwrap_or_clone(self);
        fleet.lineup.ghosts = if ghosts.contains(&true) { ghosts } else { Vec::new() };
        Arc::new(fleet)
    }

    fn launch(course: Arc<Course>, lineup: Lineup, crafts: Vec<Craft>, count: usize) -> Arc<Self> {
        let fitted = crafts.iter().filter(|_| !lineup.looks_only);
        let fitted = fitted.map(|craft| Arc::new(course.for_craft(craft))).collect();
        let mut fleet = Self { course, lineup, crafts, fitted, count, spread: Vec::new() };
        if fleet.course.is_fight() {
            fleet.spread = fleet.spread_out();
        }
        Arc::new(fleet)
    }

    /// Each ship at the start, in a place of its own for as long as there are any.
    fn spread_out(&self) -> Vec<Ship> {
        let (course, count) = (&self.course, self.count);
        let ids = || ShipId::all().take(count);
        let reach = ids().map(|id| self.course_of(id).build().reach).fold(0.0, greater);
        let slots = match course.arena() {
            Some(layout) => spawn::starts(layout, course, reach, count),
            None => slots(course, reach).take(count).collect(),
        };
        let start = |id| {
            let own = self.course_of(id);
            match (slots.get(self.lineup.slot(id, count)), own.arena()) {
                (Some(&position), Some(layout)) => spawn::spawned(position, layout, own),
                (Some(&position), None) => Ship { position, ..Ship::at_start(own) },
                (None, _) => Ship::at_start(own),
            }
        };
        ids().map(start).collect()
    }

    /// Takes its `ships` through the tick of `sky`. Those of one design fly together.
    pub(crate) fn step(&self, ships: &mut [Ship], inputs: &[Input], sky: &Sky) {
        if self.fitted.is_empty() {
            return Ship::step_all(ships, inputs, &self.course, sky);
        }
        let mut all = Vec::from_iter(ShipId::all().zip(ships).zip(inputs));
        all.sort_by_key(|((id, _), _)| self.lineup.choices.get(id.index()));
        let is_alike = |a: ShipId, b: ShipId| Arc::ptr_eq(self.course_of(a), self.course_of(b));
        for alike in all.chunk_by_mut(|((a, _), _), ((b, _), _)| is_alike(*a, *b)) {
            let ((first, _), _) = alike[0];
            let ships = alike.iter_mut().map(|((_, ship), input)| (&mut **ship, **input));
            InstructionSet::best().step(ships, self.course_of(first), sky);
        }
    }

    /// The course, as the standard ship flies it.
    pub fn course(&self) -> &Arc<Course> {
        &self.course
    }

    /// The lineup that the fleet was made from.
    pub fn lineup(&self) -> &Lineup {
        &self.lineup
    }

    /// Whether ship `id` flies for nothing. It touches no ship, shot or structure, has no place, and
    /// isn't waited for.
    pub fn is_ghost(&self, id: ShipId) -> bool {
        self.lineup.ghosts.get(id.index()) == Some(&true)
    }

    /// The side of ship `id` in a team race. A match keeps its sides in its tally, since they can change.
    pub fn race_team(&self, id: ShipId) -> Option<Team> {
        side_of(self.course.mode(), id)
    }

    /// The course as ship `id` flies it.
    pub fn course_of(&self, id: ShipId) -> &Arc<Course> {
        self.choice_of(id).and_then(|choice| self.fitted.get(choice)).unwrap_or(&self.course)
    }

    /// The craft that ship `id` looks like, unless it is the standard one.
    pub fn craft_of(&self, id: ShipId) -> Option<&Craft> {
        self.crafts.get(self.choice_of(id)?)
    }

    fn choice_of(&self, id: ShipId) -> Option<usize> {
        self.lineup.choices.get(id.index())?.map(usize::from)
    }

    /// Ship `id` on the start line.
    pub fn start_of(&self, id: ShipId) -> Ship {
        self.spread.get(id.index()).copied().unwrap_or_else(|| Ship::at_start(self.course_of(id)))
    }

    /// Every ship on the start line.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = Ship> {
        (0..self.count).map(|index| self.start_of(ShipId(index as u16)))
    }
}

/// How many different ships a race on `course` has the memory for. A server keeps to this too, so that
/// its clients can join the race and its replay verifies.
fn most_designs(course: &Course, looks_only: bool) -> usize {
    let copied_bodies = if looks_only { 0 } else { course.map().bodies.len() };
    course.limits().most(MOST_COPIED_BODIES).checked_div(copied_bodies).unwrap_or(usize::MAX)
}

/// The places from which ships of this `reach` can start: abreast, from the middle outwards, and then in
/// rows. Places that are blocked are left out.
fn slots(course: &Course, reach: f64) -> impl Iterator<Item = Vec2> {
    let map = course.map();
    let (start, ahead) = (map.start.position, course.axis() * (reach * map.contact.spacing));
    let rows = (-ROWS..=0).rev().chain(1..=ROWS);
    let places = rows.flat_map(move |row| {
        outwards(LANES)
            .map(move |lane| start + ahead * f64::from(row) + ahead.perpendicular() * lane)
    });
    places.filter(move |&place| place == start || has_room(course, start, place, reach))
}

/// Whether a ship of this `reach` can start at `place`, which must be in sight of `open_space`.
fn has_room(course: &Course, open_space: Vec2, place: Vec2, reach: f64) -> bool {
    let is_clear_of =
        |mass: &Mass| (place - mass.position(EarthTime(0.0))).length() > mass.radius + 2.0 * reach;
    course.masses().iter().all(is_clear_of)
        && course
            .ground()
            .is_none_or(|ground| ground.outline().clearance(place, 3.0 * reach) > 2.0 * reach)
        && is_open(course, open_space, place)
        && course.map().bounds.is_none_or(|bounds| bounds.contains(place))
}

/// The side of `ship`, if `mode` is a team race. Ships go to the two sides in turn.
pub fn side_of(mode: Mode, ship: ShipId) -> Option<Team> {
    (mode == Mode::TeamRace).then(|| Team::of_slot(ship.index()))
}
