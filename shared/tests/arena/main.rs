//! The rules of a match, on small arenas that are made for each test.

mod deathmatch;
mod flag;
mod generated;
mod leaving;

use std::sync::Arc;

use latehome_shared::arena::{Arena, Event};
use latehome_shared::fleet::Entrant;
use latehome_shared::flight::{Input, Ship, Weapon};
use latehome_shared::generator::{Length, generate_arena};
use latehome_shared::map::{ArenaLayout, Body, BodyKind, Course, FlagRules, Map};
use latehome_shared::mode::Mode;
use latehome_shared::race::Race;
use latehome_shared::replay::Recording;
use latehome_shared::vector::{Vec2, vec2};

/// Open space under an arena's rules, with bases at x = ∓600, and a truce of one tick.
fn field(spawns: &[[f64; 2]]) -> Map {
    let layout = ArenaLayout {
        bases: vec![vec2(-600.0, 0.0), vec2(600.0, 0.0)],
        spawns: spawns.iter().map(|&[x, y]| vec2(x, y)).collect(),
        flag: FlagRules::default(),
    };
    let generated = generate_arena(0, Length::Normal);
    let mut map = Map {
        arena: Some(layout),
        bodies: Vec::new(),
        terrain: Vec::new(),
        structures: Vec::new(),
        ..generated
    };
    map.weapons.truce = 1;
    map
}

fn hole(x: f64, y: f64, mass: f64) -> Body {
    Body {
        kind: BodyKind::BlackHole,
        position: vec2(x, y),
        mass,
        radius: None,
        orbit: None,
        spin: 0.0,
    }
}

fn firing(weapon: Weapon, way: Vec2) -> Input {
    Input::COAST.with_aim(Some(way)).with_trigger(Some(weapon))
}

/// A match that is flown a tick at a time, with all that has happened in it.
struct Bout {
    recording: Recording,
    inputs: Vec<Input>,
    events: Vec<Event>,
}

impl Bout {
    /// A name that ends in "bot" is a filler's.
    fn new(map: Map, mode: Mode, names: &[&str]) -> Self {
        let course = Arc::new(Course::for_racing(map).unwrap().for_mode(mode));
        let entrants = names
            .iter()
            .map(|&name| Entrant { name: name.to_owned(), filler: name.ends_with("bot") });
        let recording = Recording::new(Race::new(course, Vec::from_iter(entrants)));
        Self { recording, inputs: vec![Input::COAST; names.len()], events: Vec::new() }
    }

    fn race(&self) -> &Race {
        self.recording.race()
    }

    fn arena(&self) -> &Arena {
        self.race().arena().unwrap()
    }

    fn ship(&self, index: usize) -> Ship {
        self.race().ships()[index]
    }

    fn step(&mut self) {
        self.recording.step(&self.inputs);
        self.inputs.iter_mut().for_each(|input| *input = input.held());
        self.events.extend(&self.recording.race().arena().unwrap().events);
    }

    fn wait(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.step());
    }

    /// Flies on until `is_done`, and gives the ticks that it took.
    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> u32 {
        for ticks in 0..5000 {
            if is_done(self) {
                return ticks;
            }
            self.step();
        }
        panic!("it never happened: {:?}", self.events);
    }

    /// Flies on until there is another event, and gives the first.
    #[track_caller]
    fn next_event(&mut self) -> Event {
        let heard = self.events.len();
        self.until(|bout| bout.events.len() > heard);
        self.events[heard]
    }
}
