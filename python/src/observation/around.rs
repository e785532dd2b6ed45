//! What there is to see besides ships and the course, as either a race or the bot protocol gives it.

use latehome_shared::arena::FlagState;
use latehome_shared::flight::{ShipId, Weapon};
use latehome_shared::map::Team;
use latehome_shared::race::Race;
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use serde::{Deserialize, Deserializer};

/// The structures, shots, score and flags. A plain race has none of them.
#[derive(Default)]
pub(crate) struct Around {
    /// The ends of each edge of a structure that is neither snapped nor lost.
    pub(crate) edges: Vec<[Vec2; 2]>,
    pub(crate) shots: Vec<SeenShot>,
    /// In a match, the tick at which the clock runs out.
    pub(crate) deadline: Option<Tick>,
    /// In a match, each ship's side.
    pub(crate) sides: Vec<SeenSide>,
    /// In capture the flag, both flags.
    pub(crate) flags: Vec<SeenFlag>,
}

/// A position in px and a proper velocity. This and the types below have the bot protocol's fields.
#[derive(Clone, Copy, Default, Deserialize)]
pub(crate) struct Motion {
    x: f64,
    y: f64,
    vx: f64,
    vy: f64,
}

#[derive(Deserialize)]
pub(crate) struct SeenShot {
    pub(crate) owner: u16,
    pub(crate) weapon: Weapon,
    #[serde(flatten)]
    pub(crate) motion: Motion,
}

/// One ship's side in a match.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct SeenSide {
    pub(crate) team: Option<Team>,
    /// The team's score, or without teams, the ship's.
    pub(crate) score: u32,
}

#[derive(Deserialize)]
pub(crate) struct SeenFlag {
    /// The team that defends the flag.
    pub(crate) team: Team,
    #[serde(rename = "state", deserialize_with = "says_home")]
    pub(crate) is_home: bool,
    pub(crate) carrier: Option<u16>,
    #[serde(flatten)]
    pub(crate) motion: Motion,
}

fn says_home<'de, D: Deserializer<'de>>(state: D) -> Result<bool, D::Error> {
    Ok(String::deserialize(state)? == "home")
}

impl Motion {
    fn new(Vec2 { x, y }: Vec2, Vec2 { x: vx, y: vy }: Vec2) -> Self {
        Self { x, y, vx, vy }
    }

    pub(crate) fn position(self) -> Vec2 {
        vec2(self.x, self.y)
    }

    pub(crate) fn velocity(self) -> Vec2 {
        vec2(self.vx, self.vy)
    }
}

impl Around {
    /// What there is to see in `race` now.
    pub(crate) fn of(race: &Race) -> Self {
        let edges = race.structures().iter().flat_map(|structure| {
            let ends = structure.edges().map(|edge| edge.ends);
            let ends = ends.filter(|ends| !ends.iter().any(|&end| structure.is_lost(end)));
            ends.map(|ends| ends.map(|end| structure.particles()[end].position))
        });
        let shots = race.barrage().shots.iter().map(|shot| SeenShot {
            owner: shot.owner.0,
            weapon: shot.weapon,
            motion: Motion::new(shot.position, shot.velocity),
        });
        let around = Self { edges: edges.collect(), shots: shots.collect(), ..Self::default() };
        let Some(arena) = race.arena() else { return around };

        let side = |id| SeenSide { team: arena.tally.team_of(id), score: arena.tally.score(id) };
        let flags = arena.flags.iter().map(|flag| SeenFlag {
            team: flag.team,
            is_home: flag.state == FlagState::Home,
            carrier: flag.carrier().map(|id| id.0),
            motion: Motion::new(flag.position(), flag.velocity()),
        });
        Self {
            deadline: Some(arena.tally.deadline()),
            sides: ShipId::all().take(race.ships().len()).map(side).collect(),
            flags: flags.collect(),
            ..around
        }
    }
}
