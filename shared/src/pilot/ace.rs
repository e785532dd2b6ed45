//! The searching pilot: a beam search that rolls along with the race.
//!
//! The beam holds the most promising plans for the next several seconds. At each decision the ace
//! commits to the first move of the best plan, drops the plans that begin otherwise, and extends
//! the rest. Nothing is searched twice, so a long look ahead costs no more than a short one.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use super::{Pilot, StepBudget, compass};
use crate::flight::{Direction, Input, Ship, Sky, Status};
use crate::lanes::InstructionSet;
use crate::map::{BodyKind, Course, Landmark, Surface};
use crate::sort;
use crate::time::Tick;
use crate::vector::{Vec2, greater, lesser};

/// Ticks for which one move is held.
const MOVE_TICKS: u32 = 25;
/// Moves in a full-length plan.
const DEPTH: usize = 24;
/// Plans kept. With the moves tried from each, this fixes the budget of steps.
const WIDTH: usize = 64;
/// Until the plans are full length, a decision adds two moves at half width, for the price of one.
const CATCHING_UP: [usize; 2] = [WIDTH / 2; 2];
/// When the ship isn't where the plans expected, as after a bump, the beam is rebuilt eight moves
/// deep and eight plans wide. That costs about as much as one ordinary decision.
const RECOVERY: [usize; 8] = [8; 8];
/// Ticks of coasting after a plan's end, by which it is judged.
const GLIDE_TICKS: u32 = 50;
/// What it costs to try one more move after a plan.
const STEPS_A_PLAN: u32 = MOVE_TICKS + GLIDE_TICKS;

/// Plans that end in the same cell of position, velocity and fuel compete for one place. Without
/// this the beam fills with near copies, and loses the odd-looking plans that set up a flyby.
const CELL: [f64; 3] = [200.0, 3.0, 30.0];

/// How far the speed that a ship has now is expected to carry it, in px.
const SPEED_LASTS: f64 = 8000.0;
/// How much of that speed depends on its pointing at Earth. A flyby may yet turn the rest.
const HEADING_WORTH: f64 = 0.8;
/// What speed still in the tank is worth, beside speed in hand. The last quarter of a tank is worth
/// this much more again, because it can also steer.
const FUEL_WORTH: f64 = 0.9;
const RESERVE_WORTH: f64 = 0.7;
/// The proper speed that even a ship at rest is expected to pick up, in c. Without it, a slow ship
/// would rather circle a hole for ever, waiting for a better throw, than get on.
const SPEED_TO_COME: f64 = 0.2;

/// A wall this many ticks ahead begins to count against a plan.
const WALL_LOOK_AHEAD: f64 = 200.0;
/// What a wall right in front of the ship counts as, in ticks lost.
const WALL_PENALTY: f64 = 900.0;

/// How far `careful` keeps from a black hole's centre, in px, and from a star's, in its radii.
const HOLE_DISTANCE: f64 = 150.0;
const STAR_DISTANCE: f64 = 3.0;

pub(super) struct Ace {
    course: Arc<Course>,
    /// What the ace can do: coast, thrust, or boost and thrust the same way.
    moves: Vec<Input>,
    /// The masses to keep away from, by index, with the distance to keep.
    keep_away: Vec<(usize, f64)>,
    /// 1 − 2U/c² between the course's wells, which is where speeds are compared.
    open_space: f64,
    /// Best first. All are `depth` moves long.
    beam: Vec<FlightPlan>,
    depth: usize,
    /// The tick at which the plans begin, and the ship that they begin with.
    root: Root,
    search: PendingSearch,
    held: Input,
}

/// The extending of the beam that is still to be done before the next decision. It can stop between
/// any two plans.
#[derive(Default)]
struct PendingSearch {
    /// For each move that is yet to be added, how many plans to keep.
    widths: VecDeque<usize>,
    /// For the first of those moves: the longer plans that have yet to be flown, and those that have
    /// been flown without a crash.
    untried: Vec<FlightPlan>,
    survivors: Vec<FlightPlan>,
}

#[derive(Clone, Copy, PartialEq)]
struct Root {
    tick: Tick,
    ship: Ship,
}

#[derive(Clone, Copy)]
struct FlightPlan {
    /// Indices into the ace's moves.
    moves: [u8; DEPTH + 1],
    /// The ship at the plan's end.
    ship: Ship,
    /// Ticks spent closer to a mass than `keep_away` allows.
    ticks_too_close: u32,
    /// The tick at which the ship is expected home.
    arrival: f64,
}

impl Ace {
    pub(super) fn daring(course: Arc<Course>, start: Ship) -> Self {
        Self::new(course, start, Vec::new())
    }

    pub(super) fn careful(course: Arc<Course>, start: Ship) -> Self {
        let keep_away =
            course.masses().iter().enumerate().filter_map(|(index, mass)| match mass.landmark {
                Landmark::Body(BodyKind::BlackHole) => Some((index, HOLE_DISTANCE)),
                Landmark::Body(BodyKind::Star) => Some((index, STAR_DISTANCE * mass.radius)),
                Landmark::Body(BodyKind::Planet) | Landmark::Earth => None,
            });
        let keep_away = keep_away.collect();
        Self::new(course, start, keep_away)
    }

    fn new(course: Arc<Course>, start: Ship, keep_away: Vec<(usize, f64)>) -> Self {
        let boosts = Direction::ALL.map(|way| Input::thrusting(way.vector()).with_boost(Some(way)));
        let [ahead, right, hard_right, back_right, back, back_left, hard_left, left] =
            compass(course.axis());
        let thrusts = [Input::COAST, ahead, right, hard_right, back, hard_left, left];
        let moves = [&thrusts[..], &boosts, &[back_right, back_left]].concat();
        let mut ace = Self {
            open_space: open_space(&course),
            course,
            moves,
            keep_away,
            beam: Vec::new(),
            depth: 0,
            root: Root { tick: Tick(0), ship: start },
            search: PendingSearch::default(),
            held: Input::COAST,
        };
        ace.replan(ace.root, [&[WIDTH; DEPTH / 2][..], &CATCHING_UP].concat());
        ace
    }

    /// Forgets every plan. The search will build the beam again from `root`, to each of `widths`.
    fn replan(&mut self, root: Root, widths: impl Into<VecDeque<usize>>) {
        self.root = root;
        self.beam = vec![FlightPlan {
            moves: [0; DEPTH + 1],
            ship: root.ship,
            ticks_too_close: 0,
            arrival: 0.0,
        }];
        self.depth = 0;
        self.search = PendingSearch { widths: widths.into(), ..PendingSearch::default() };
    }

    /// Goes on with the search for as long as `budget` lasts, and says whether it is done.
    fn search_on(&mut self, budget: &mut StepBudget) -> bool {
        while let Some(&width) = self.search.widths.front() {
            if self.search.untried.is_empty() {
                self.search.untried = self.longer_plans();
            }
            let count = self.search.untried.len().min((budget.left() / STEPS_A_PLAN) as usize);
            if count == 0 {
                return false;
            }
            budget.spend(count as u32 * STEPS_A_PLAN);
            let mut plans = Vec::from_iter(self.search.untried.drain(..count));
            let sky = self.fly(&mut plans, self.depth);
            plans.retain(|plan| !matches!(plan.ship.status, Status::Wrecked { .. }));
            self.judge(&mut plans, sky);
            self.search.survivors.append(&mut plans);
            if self.search.untried.is_empty() {
                self.keep_the_best(width);
                self.search.widths.pop_front();
            }
        }
        true
    }

    /// Every plan of the beam, followed by every move that is worth trying after it.
    fn longer_plans(&self) -> Vec<FlightPlan> {
        let mut plans = Vec::with_capacity(self.beam.len() * self.moves.len());
        for plan in &self.beam {
            let skipped = self.backward_diagonals(&plan.ship);
            for (index, input) in (0..).zip(&self.moves) {
                let pointless = match input.boost() {
                    Some(_) => !plan.ship.can_boost(&self.course.map().ship),
                    None => input.is_thrusting() && plan.ship.status != Status::Flying,
                };
                if !pointless && !skipped.contains(input) {
                    let mut longer = *plan;
                    longer.moves[self.depth] = index;
                    plans.push(longer);
                }
            }
        }
        plans
    }

    /// Makes the best `width` of the longer plans the beam. If all of them crashed, the beam stays as
    /// it is.
    fn keep_the_best(&mut self, width: usize) {
        let mut plans = std::mem::take(&mut self.search.survivors);
        if plans.is_empty() {
            return;
        }
        plans.sort_by(|a, b| {
            a.ticks_too_close.cmp(&b.ticks_too_close).then(a.arrival.total_cmp(&b.arrival))
        });
        self.beam = varied(&plans, width);
        self.depth += 1;
    }

    /// The two thrusts that the ace doesn't try, which turn with the way home on a course that bends.
    fn backward_diagonals(&self, ship: &Ship) -> [Input; 2] {
        let place =
            if self.course.has_route() { ship.position } else { self.course.map().start.position };
        let [_, _, _, back_right, _, back_left, _, _] = compass(self.course.homeward(place));
        [back_right, back_left]
    }

    /// Flies each plan's move number `depth`, and gives the sky at its end.
    fn fly(&self, plans: &mut [FlightPlan], depth: usize) -> Sky {
        let mut sky = Sky::at(&self.course, self.root.tick + depth as u32 * MOVE_TICKS);
        let mut flying = Vec::from_iter(plans);
        for tick in 0..MOVE_TICKS {
            flying.retain(|plan| plan.ship.status == Status::Flying);
            let ships = flying.iter_mut().map(|plan| {
                let input = self.moves[usize::from(plan.moves[depth])];
                (&mut plan.ship, if tick == 0 { input } else { input.held() })
            });
            InstructionSet::best().step(ships, &self.course, &sky);
            for plan in &mut flying {
                plan.ticks_too_close += u32::from(self.is_too_close(&plan.ship, &sky));
            }
            sky.advance(&self.course);
        }
        sky
    }

    /// Whether `ship` ends the tick of `sky` closer to a mass than `keep_away` allows.
    fn is_too_close(&self, ship: &Ship, sky: &Sky) -> bool {
        self.keep_away.iter().any(|&(index, distance)| {
            (ship.position - sky.position(index, 1.0)).length_squared() < distance * distance
        })
    }

    /// Sets each plan's arrival by where it would coast to, which shows how a flyby comes out.
    fn judge(&self, plans: &mut [FlightPlan], mut sky: Sky) {
        let mut gliders: Vec<_> = plans.iter().map(|plan| plan.ship).collect();
        for _ in 0..GLIDE_TICKS {
            let flying = gliders.iter_mut().filter(|glider| glider.status == Status::Flying);
            InstructionSet::best().step(
                flying.map(|glider| (glider, Input::COAST)),
                &self.course,
                &sky,
            );
            sky.advance(&self.course);
        }
        for (plan, glider) in plans.iter_mut().zip(gliders) {
            plan.arrival = match glider.status {
                // It may yet swerve, so it stays in the running, behind all that don't need to.
                Status::Wrecked { during, .. } => f64::from(u32::MAX - during.0),
                _ => self.arrival(&glider, &sky),
            };
        }
    }

    /// A guess at the tick at which `ship` will be home.
    fn arrival(&self, ship: &Ship, sky: &Sky) -> f64 {
        if let Status::Home(at) = ship.status {
            return at.0;
        }
        let map = self.course.map();
        let c = map.physics.c;
        // The speed that it would have clear of the wells that it is in, much of which is lost if
        // it is heading the wrong way.
        let energy = ship.energy(&self.course, sky);
        let homeward = self.course.homeward(ship.position);
        let free = c * greater(energy * energy - self.open_space, 0.0).sqrt();
        let reserve = map.ship.delta_v(lesser(ship.fuel, map.ship.tank / 4.0));
        let in_the_tank = FUEL_WORTH * map.ship.delta_v(ship.fuel) + RESERVE_WORTH * reserve;
        let alignment = ship.velocity.unit().dot(homeward);
        let proper = free * (1.0 - HEADING_WORTH + HEADING_WORTH * alignment) + in_the_tank;
        let hope = SPEED_TO_COME * c;
        let proper = proper / 2.0 + (proper * proper / 4.0 + hope * hope).sqrt();
        let speed = proper / (1.0 + proper * proper / (c * c)).sqrt();

        let left = self.course.distance_left(ship.position);
        let soon = lesser(left, SPEED_LASTS);
        sky.tick().at(0.0).0 + soon / speed + (left - soon) / (c / 2.0) + self.wall_ahead(ship)
    }

    /// The ticks that `ship` is expected to lose to deadly terrain, which takes longer to steer round than a body.
    fn wall_ahead(&self, ship: &Ship) -> f64 {
        let ground =
            self.course.ground().filter(|_| self.course.map().surfaces.terrain == Surface::Crash);
        let way = ship.velocity.capped(self.course.map().physics.c) * WALL_LOOK_AHEAD;
        let entry =
            ground.and_then(|ground| ground.outline().entry(ship.position, ship.position + way));
        entry.map_or(0.0, |share| WALL_PENALTY * (1.0 - share))
    }

    /// Gives the first move of the best plan, and sets up the search for the next decision.
    fn commit(&mut self) -> Input {
        let mut chosen = [FlightPlan { ship: self.root.ship, ..self.beam[0] }];
        self.fly(&mut chosen, 0);
        let first = chosen[0].moves[0];
        self.beam.retain(|plan| plan.moves[0] == first);
        self.beam.iter_mut().for_each(|plan| plan.moves.rotate_left(1));
        self.depth = self.depth.saturating_sub(1);
        self.root = Root { tick: self.root.tick + MOVE_TICKS, ship: chosen[0].ship };
        match self.depth {
            0 => self.replan(self.root, RECOVERY),
            1..DEPTH => self.search.widths.extend(CATCHING_UP),
            _ => self.search.widths.push_back(WIDTH),
        }
        self.moves[usize::from(first)]
    }
}

/// 1 − 2U/c² at a point on the way home that is deeper than most.
fn open_space(course: &Course) -> f64 {
    let (start, sky) = (Ship::at_start(course), Sky::at(course, Tick(0)));
    let whole = course.distance_left(start.position);
    let mut samples: [f64; 32] = std::array::from_fn(|step| {
        let share = step as f64 / 32.0;
        let straight = start.position + course.axis() * whole * share;
        let position = course.route_point(whole * (1.0 - share)).unwrap_or(straight);
        let energy = Ship { position, velocity: Vec2::ZERO, ..start }.energy(course, &sky);
        energy * energy
    });
    sort::by_number(&mut samples, |&it| it);
    samples[8]
}

/// Up to `width` of the sorted `plans`, in order: the best in each coarse cell, then the best in
/// each finer cell, and so on.
fn varied(plans: &[FlightPlan], width: usize) -> Vec<FlightPlan> {
    let mut chosen = BTreeSet::new();
    for (fineness, quota) in [(1.0, width / 2), (3.0, width * 3 / 4), (9.0, width), (81.0, width)] {
        let mut taken = BTreeSet::new();
        for (index, plan) in plans.iter().enumerate() {
            if chosen.len() >= quota {
                break;
            }
            if taken.insert(cell(&plan.ship, fineness)) {
                chosen.insert(index);
            }
        }
    }
    chosen.into_iter().map(|index| plans[index]).collect()
}

fn cell(ship: &Ship, fineness: f64) -> [i64; 5] {
    let [place, speed, fuel] = CELL;
    let (position, velocity) = (ship.position / place, ship.velocity / speed);
    [position.x, position.y, velocity.x, velocity.y, ship.fuel / fuel]
        .map(|x| libm::floor(x * fineness) as i64)
}

impl Pilot for Ace {
    fn steer(&mut self, tick: Tick, ship: &Ship) -> Input {
        if ship.status != Status::Flying {
            return Input::COAST;
        }
        if tick.0.is_multiple_of(MOVE_TICKS) {
            self.think(tick, ship, &mut StepBudget::unlimited());
            let input = self.commit();
            self.held = input.held();
            return input;
        }
        self.held
    }

    fn think(&mut self, tick: Tick, ship: &Ship, budget: &mut StepBudget) -> bool {
        if ship.status != Status::Flying || !tick.0.is_multiple_of(MOVE_TICKS) {
            return true;
        }
        let now = Root { tick, ship: *ship };
        if self.root != now {
            self.replan(now, RECOVERY);
        }
        self.search_on(budget)
    }
}
