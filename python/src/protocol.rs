//! The bot protocol's messages, as far as an observation needs them.

use std::collections::HashSet;

use latehome_shared::flight::{Hazard, RigidBody, Ship, Status};
use latehome_shared::map::Course;
use latehome_shared::structure::Structures;
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use serde::Deserialize;
use serde_json::Value;

use crate::observation::{Around, Motion, SeenFlag, SeenShot, SeenSide};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Message {
    Race {
        you: u16,
        map: Value,
    },
    Tick(TickMessage),
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TickMessage {
    pub(crate) tick: u32,
    ships: Vec<ToldShip>,
    shots: Vec<SeenShot>,
    structures: Vec<ToldStructure>,
    ends_at: Option<u32>,
    flags: Vec<SeenFlag>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToldShip {
    #[serde(flatten)]
    motion: Motion,
    fuel: f64,
    state: String,
    boost_wait: u16,
    nose: Vec2,
    spin: f64,
    damage: f64,
    reload: u16,
    truce: u16,
    #[serde(flatten)]
    side: SeenSide,
}

#[derive(Deserialize)]
struct ToldStructure {
    particles: Vec<ToldParticle>,
    snapped: HashSet<[usize; 2]>,
}

#[derive(Deserialize)]
struct ToldParticle {
    x: f64,
    y: f64,
    #[serde(default)]
    lost: bool,
}

impl TickMessage {
    /// Each ship, as far as the message tells of it.
    pub(crate) fn ships(&self, course: &Course) -> Vec<Ship> {
        let fresh = Ship::at_start(course);
        let grounded = Status::Wrecked { during: Tick(0), by: Hazard::Space };
        let ships = self.ships.iter().map(|told| {
            let ToldShip { motion, fuel, boost_wait, nose, spin, damage, reload, truce, .. } =
                *told;
            let body = fresh.body.map(|it| RigidBody { nose, spin, damage, reload, truce, ..it });
            Ship {
                position: motion.position(),
                velocity: motion.velocity(),
                fuel,
                boost_wait,
                status: if told.state == "flying" { Status::Flying } else { grounded },
                body,
                ..fresh
            }
        });
        ships.collect()
    }

    /// What there is to see besides ships. `unharmed` is the course's structures as they start.
    pub(crate) fn around(self, unharmed: &Structures) -> Around {
        let edges = unharmed.iter().zip(&self.structures).flat_map(|(structure, told)| {
            let place = |end: usize| {
                told.particles.get(end).filter(|it| !it.lost).map(|it| vec2(it.x, it.y))
            };
            let whole = structure.edges().filter(|edge| !told.snapped.contains(&edge.ends));
            whole.filter_map(move |edge| Some([place(edge.ends[0])?, place(edge.ends[1])?]))
        });
        let (edges, sides) = (edges.collect(), self.ships.iter().map(|told| told.side).collect());
        let Self { shots, ends_at, flags, .. } = self;
        Around { edges, shots, deadline: ends_at.map(Tick), sides, flags }
    }
}

/// The protocol's map is a map file as JSON, which has null for infinity.
pub(crate) fn as_toml(value: Value) -> toml::Value {
    match value {
        Value::Null => f64::INFINITY.into(),
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => {
            number.as_i64().map_or(number.as_f64().unwrap_or(f64::NAN).into(), Into::into)
        }
        Value::String(text) => text.into(),
        Value::Array(items) => toml::Value::Array(items.into_iter().map(as_toml).collect()),
        Value::Object(fields) => {
            toml::Value::Table(fields.into_iter().map(|(key, it)| (key, as_toml(it))).collect())
        }
    }
}
