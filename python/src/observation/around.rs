//! What there is to see besides ships and the course, as either a race or the bot protocol gives it.

use latehome_shared::arena::{FlagState, Team};
use latehome_shared::flight::Weapon;
use latehome_shared::race::{Race, ShipId};
use latehome_shared::time::Tick;
use latehome_shared::vector::Vec2;

/// All of it. In a plain race it is empty.
#[derive(Default)]
pub struct Around {
    /// The ends of each edge of a structure that is neither snapped nor lost.
    pub edges: Vec<[Vec2; 2]>,
    /// The shots in flight.
    pub shots: Vec<SeenShot>,
    /// In a match, the tick at which the clock runs out.
    pub deadline: Option<Tick>,
    /// In a match, one for each ship.
    pub sides: Vec<Side>,
    /// In capture the flag, both.
    pub flags: Vec<SeenFlag>,
}

/// A shot in flight.
pub struct SeenShot {
    /// Who fired it.
    pub owner: ShipId,
    /// Whether it is the mass driver's.
    pub is_slug: bool,
    /// In px.
    pub position: Vec2,
    /// Its proper velocity.
    pub velocity: Vec2,
}

/// One ship's side in a match.
pub struct Side {
    /// If there are teams.
    pub team: Option<Team>,
    /// The team's, or else its own.
    pub score: u32,
}

/// A flag in play.
pub struct SeenFlag {
    /// Who defends it.
    pub team: Team,
    /// Where it belongs.
    pub base: Vec2,
    /// Whether it stands there.
    pub is_home: bool,
    /// Who is towing it.
    pub carrier: Option<ShipId>,
    /// In px.
    pub position: Vec2,
    /// Its proper velocity.
    pub velocity: Vec2,
}

impl Around {
    /// In `race`, as it stands.
    pub fn of(race: &Race) -> Self {
        let edges = race.structures().iter().flat_map(|structure| {
            let ends = structure.edges().map(|edge| edge.ends);
            let ends = ends.filter(|ends| !ends.iter().any(|&end| structure.is_lost(end)));
            ends.map(|ends| ends.map(|end| structure.particles()[end].position))
        });
        let shots = race.barrage().shots.iter().map(|shot| SeenShot {
            owner: shot.owner,
            is_slug: shot.weapon == Weapon::Driver,
            position: shot.position,
            velocity: shot.velocity,
        });
        let around = Self { edges: edges.collect(), shots: shots.collect(), ..Self::default() };
        let Some((arena, layout)) = race.arena().zip(race.course().arena()) else { return around };

        let side = |id| Side { team: arena.tally.team_of(id), score: arena.tally.score(id) };
        let flags = arena.flags.iter().map(|flag| SeenFlag {
            team: flag.team,
            base: layout.base(flag.team),
            is_home: flag.state == FlagState::Home,
            carrier: flag.carrier(),
            position: flag.position(),
            velocity: flag.velocity(),
        });
        Self {
            deadline: Some(arena.tally.deadline()),
            sides: ShipId::all().take(race.ships().len()).map(side).collect(),
            flags: flags.collect(),
            ..around
        }
    }
}
