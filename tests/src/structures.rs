//! A fight among structures, and how well one client sees any race that has them.

use std::collections::BTreeMap;
use std::time::Duration;

use latehome::scene::Scene;
use latehome::session::Profile;
use latehome_formats::map::BuiltIn;
use latehome_server::hosting::Settings;
use latehome_shared::flight::{Input, ShipId, Status, Weapon};
use latehome_shared::map::{Course, Map, Structure};
use latehome_shared::race::Race;
use latehome_shared::random::Random;
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};

use crate::network::Network;
use crate::weather::Weather;

/// A pilot sees what is within this many px.
const IN_VIEW: f64 = 600.0;

/// The citadel, with at least this many particles in nets, barricades, moons and girders. It is made as
/// many times as wide as it takes to hold them, at 2,000 to the original's width. The moons have `jelly` for their
/// strength.
pub fn cluttered_arena(particles: usize, jelly: f64) -> Map {
    let citadel = BuiltIn::called("citadel").unwrap().course();
    let mut map = Map { structures: Vec::new(), ..citadel.map().clone() };
    let has_room = |place: Vec2, course: &Course| {
        let (outline, arena) = (course.ground().unwrap().outline(), map.arena.as_ref().unwrap());
        outline.clearance(place, 110.0) >= 110.0
            && !map.terrain[0].triangles.iter().any(|triangle| triangle.contains(place))
            && course.masses().iter().all(|mass| (mass.centre - place).length() > 400.0)
            && arena.spawns.iter().all(|&spawn| (spawn - place).length() > 140.0)
    };
    let grid = (0..14).flat_map(|x| (0..8).map(move |y| vec2(x.into(), y.into())));
    let places = grid.map(|cell| vec2(135.0, 115.0) + cell * 225.0);
    let places = Vec::from_iter(places.filter(|&place| has_room(place, &citadel)));
    let (width, mut random) = (map.bounds.unwrap().max.x, Random::new(1));
    let (mut count, mut tile, mut index) = (0, 0, 0);
    while count < particles {
        if count / 2000 > tile {
            (tile, index) = (tile + 1, 0);
        }
        let centre = places[index] + vec2(width * tile as f64, 0.0);
        let arm = Vec2::from_angle(random.between(0.0, 3.0)) * 105.0;
        let structure = match index % 4 {
            0 => Structure::net(centre - arm, centre + arm),
            1 => Structure::barricade(centre - arm, centre + arm),
            2 => Structure { strength: jelly, ..Structure::moon(centre, 110.0, arm / 200.0) },
            _ => {
                let Structure { points, triangles, .. } = Structure::moon(centre, 70.0, Vec2::ZERO);
                Structure::new(points, triangles)
            }
        };
        (count, index) = (count + structure.points.len(), index + 1);
        map.structures.push(structure);
    }
    map.bounds.as_mut().unwrap().max.x = width * (tile + 1) as f64;
    map
}

/// What ship `id` does at `tick` in a brawl: it thrusts and fires some new way in each second.
pub fn brawling(id: ShipId, tick: Tick) -> Input {
    let mut random = Random::new(u64::from(id.0) << 32 | u64::from(tick.0 / 50));
    let [thrust, aim] = [(); 2].map(|()| Vec2::from_angle(random.between(0.0, 6.3)));
    let weapon = if random.chance(0.2) { Weapon::Driver } else { Weapon::Beam };
    Input::thrusting(thrust).with_aim(Some(aim)).with_trigger(Some(weapon))
}

/// How one pilot saw a stretch of a race. The errors are in px.
#[derive(Debug, Default)]
pub struct Seen {
    /// The bytes of datagrams and messages that it was sent in each second.
    pub bytes: Vec<f64>,
    /// In each frame, how far news moved its own ship.
    pub corrections: Vec<f64>,
    /// In each frame, how far each particle in view was drawn from where it was.
    pub particle_errors: Vec<f64>,
    /// In each frame, how far each rival in view was drawn from where it was.
    pub rival_errors: Vec<f64>,
    /// In how many ticks its ship was pushed.
    pub jolts: usize,
}

impl Seen {
    /// What the first of `pilots` sees in a race's first `seconds`. Each has a link with `weather`.
    pub fn of(
        settings: Settings,
        (pilots, weather): (u16, Weather),
        seconds: u32,
        steer: impl Fn(ShipId, Tick) -> Input,
    ) -> Self {
        let mut network = Network::new(settings, 1);
        network.step = Duration::from_millis(10);
        for number in 0..pilots {
            let profile = Profile { always_ready: true, ..Profile::person(&format!("P{number}")) };
            network.join(profile, weather);
        }
        network.until(60.0, |network| network.tick().is_some_and(|tick| tick > 0));
        let mut scene = Scene::new(network.machines[0].session.flight().unwrap());
        let (mut seen, mut frames, mut truth) = (Self::default(), Vec::new(), BTreeMap::new());
        let (mut corrections, mut bytes) = (Vec2::ZERO, network.machines[0].bytes_down);
        for step in 1..=100 * seconds {
            network.step();
            let race = network.server.races().next().unwrap();
            truth.entry(race.tick().0).or_insert_with(|| race.clone());
            for machine in &mut network.machines {
                if let Some(own) = machine.session.flight().and_then(|flight| flight.own_ship()) {
                    let input = steer(own.id(), own.prediction().tick());
                    machine.session.steer(input);
                }
            }
            let (now, machine) = (network.clock(0), &mut network.machines[0]);
            if step % 2 == 0 {
                machine.session.handle_timeout(now);
                let flight = machine.session.flight().unwrap();
                scene.update(flight, now);
                frames.push(Drawn::of(&scene));
                let so_far = flight.own_ship().unwrap().corrections();
                seen.corrections
                    .push((so_far - std::mem::replace(&mut corrections, so_far)).length());
            }
            if step % 100 == 0 {
                seen.bytes.push((machine.bytes_down - bytes) as f64);
                bytes = machine.bytes_down;
            }
        }
        let own = scene.own.unwrap();
        seen.jolts = truth.values().filter(|race| race.jolted().contains(&own)).count();
        for frame in frames {
            let tick = frame.time as u32;
            if let (Some(before), Some(after)) = (truth.get(&tick), truth.get(&(tick + 1))) {
                seen.compare(&frame, own, before, after);
            }
        }
        seen
    }

    fn compare(&mut self, frame: &Drawn, own: ShipId, before: &Race, after: &Race) {
        let (share, eye) = (frame.time.fract(), frame.ships[own.index()]);
        let error = |truly: Vec2, drawn: Vec2| {
            ((truly - eye).length() < IN_VIEW).then(|| (drawn - truly).length())
        };
        for (structure, drawn) in after.structures().iter().zip(&frame.particles) {
            let is_free = |&it: &usize| !structure.is_lost(it) && !structure.mesh().is_pinned(it);
            let points = (0..drawn.len()).filter(is_free);
            self.particle_errors
                .extend(points.filter_map(|it| error(structure.position(it, share), drawn[it])));
        }
        for (id, (before, after)) in ShipId::all().zip(before.ships().iter().zip(after.ships())) {
            if id != own && before.status == Status::Flying {
                let truly = before.position.lerp(after.position, share);
                self.rival_errors.extend(error(truly, frame.ships[id.index()]));
            }
        }
    }
}

/// Where everything was drawn.
struct Drawn {
    time: f64,
    ships: Vec<Vec2>,
    particles: Vec<Vec<Vec2>>,
}

impl Drawn {
    fn of(scene: &Scene) -> Self {
        let particles = scene.structures.iter().map(|structure| {
            (0..structure.live.particles().len()).map(|point| structure.position(point)).collect()
        });
        Self {
            time: scene.time().0,
            ships: scene.figures().iter().map(|figure| figure.position).collect(),
            particles: particles.collect(),
        }
    }
}
