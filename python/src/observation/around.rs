//! What there is to see besides ships and the course, as either a race or the bot protocol gives it.

use latehome_shared::arena::FlagState;
use latehome_shared::flight::{ShipId, Weapon};
use latehome_shared::map::Team;
use latehome_shared::race::Race;
use latehome_shared::time::Tick;
use latehome_shared::vector::Vec2;

/// The structures, shots, score and flags. A plain race has none of them.
#[derive(Default)]
pub struct Around {
    /// The ends of each edge of a structure that is neither snapped nor lost.
    pub edges: Vec<[Vec2; 2]>,
    /// The shots in flight.
    pub shots: Vec<SeenShot>,
    /// In a match, the tick at which the clock runs out.
    pub deadline: Option<Tick>,
    /// In a match, each ship's side.
    pub sides: Vec<SeenSide>,
    /// In capture the flag, both flags.
    pub flags: Vec<SeenFlag>,
}

/// A shot in flight.
pub struct SeenShot {
    /// Who fired the shot.
    pub owner: ShipId,
    /// Whether the shot is the mass driver's.
    pub is_slug: bool,
    /// Where the shot is, in px.
    pub position: Vec2,
    /// The shot's proper velocity.
    pub velocity: Vec2,
}

/// One ship's side in a match.
pub struct SeenSide {
    /// The ship's team, if there are teams.
    pub team: Option<Team>,
    /// The team's score, or without teams, the ship's.
    pub score: u32,
}

/// A flag in play.
pub struct SeenFlag {
    /// The team that defends the flag.
    pub team: Team,
    /// The flag's base.
    pub base: Vec2,
    /// Whether the flag stands at its base.
    pub is_home: bool,
    /// Who is towing the flag.
    pub carrier: Option<ShipId>,
    /// Where the flag is, in px.
    pub position: Vec2,
    /// The flag's proper velocity.
    pub velocity: Vec2,
}

impl Around {
    /// What there is to see in `race` now.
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

        let side = |id| SeenSide { team: arena.tally.team_of(id), score: arena.tally.score(id) };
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
