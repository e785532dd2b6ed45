//! What to draw of a race at one instant. It reads a flight or a replay, and never changes either.

pub mod analysis;
mod arena;
mod checkpoints;
mod coach;
mod commentary;
mod flyby;
mod ghost;
mod live;
mod mishaps;
mod practice;
mod preview;
pub mod replay_cursor;
pub mod scenery;
mod shots;
mod skies;
pub mod smoothing;
mod spectator_camera;
mod splits;
mod stakes;
mod structures;

use std::sync::Arc;

use latehome_net::Timestamp;
use latehome_net::wire::Occasion;
use latehome_shared::arena::Arena;
use latehome_shared::fleet::{Entrant, Fleet};
use latehome_shared::flight::{Input, Ship, ShipId, Sky, Status};
use latehome_shared::livery::Livery;
use latehome_shared::map::{Course, Team};
use latehome_shared::outcome::Outcome;
use latehome_shared::prediction::Rival;
use latehome_shared::race::{Barrage, Race};
use latehome_shared::ranking::with_places;
use latehome_shared::replay::notes::Shape;
use latehome_shared::time::{EarthTime, Tick};
use latehome_shared::vector::Vec2;

pub use arena::{ArenaScene, EventLog, FlagFigure};
pub use checkpoints::Checkpoints;
pub use coach::{Coach, Lesson};
pub use commentary::Commentary;
pub use flyby::{Flyby, FlybyWatch};
pub use ghost::GhostRun;
pub use live::LinkQuality;
pub use mishaps::{Mishap, Mishaps, Way};
pub use practice::PracticeContest;
pub use preview::{PREVIEW_TICKS, Preview};
use skies::Skies;
pub use spectator_camera::SpectatorCamera;
pub use splits::Splits;
pub use structures::{ShownStructure, ShownStructures};

/// Who a ship belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    /// The player's name.
    pub name: String,
    /// How their ship looks.
    pub livery: Livery,
    /// Whether the ship is only the memory of an earlier run.
    pub ghost: bool,
}

/// One ship through one tick.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// The ship as the tick begins.
    pub before: Ship,
    /// The ship as the tick ends.
    pub after: Ship,
    /// What its pilot is doing.
    pub input: Input,
}

impl Pose {
    /// The pose of a ship that doesn't move.
    fn still(ship: Ship, input: Input) -> Self {
        Self { before: ship, after: ship, input }
    }

    /// Where the ship is, `share` of the way through the tick.
    fn position(&self, share: f64) -> Vec2 {
        match self.before.status {
            Status::Flying => self.before.position.lerp(self.after.position, share),
            _ => self.before.position,
        }
    }
}

/// One ship, as it is drawn.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The ship's id in its race.
    pub id: ShipId,
    /// Who flies the ship. A ship in the warm-up that is nobody's isn't drawn.
    pub player: Option<Player>,
    /// The ship's side, if there are teams.
    pub team: Option<Team>,
    /// Whether a bot flies it only to fill a seat.
    pub is_filler: bool,
    /// The course as this ship flies it, with its own hull and tank.
    pub course: Arc<Course>,
    /// Where to draw the ship.
    pub position: Vec2,
    /// Where the ship is believed to be, before smoothing.
    pub target: Vec2,
    /// The ship as the tick began. For a rival in a live race that is an estimate, with no clock.
    pub ship: Ship,
    /// What its pilot is doing.
    pub input: Input,
    /// The ship's times, once it is known to be home.
    pub arrival: Option<Outcome>,
    /// In a live race, where the server last said that the ship was.
    pub last_heard: Option<Vec2>,
    pose: Pose,
    /// In a live race, a rival as far as it has been flown on.
    rival: Rival,
    /// The tick of the news that it was flown from.
    seen: Option<Tick>,
    /// For each weapon, when its latest shot was born.
    latest_shots: [Tick; 2],
}

impl Figure {
    /// The player's name.
    pub fn name(&self) -> &str {
        self.player.as_ref().map_or("", |player| &player.name)
    }

    /// Whether this ship is in one team with `other`.
    pub fn is_ally_of(&self, other: &Self) -> bool {
        self.team.is_some() && self.team == other.team
    }
}

/// Every ship of one race, at one instant.
#[derive(Debug)]
pub struct Scene {
    /// The course, as the standard ship flies it.
    pub course: Arc<Course>,
    /// Who flies what.
    pub fleet: Arc<Fleet>,
    /// The shots as they are at the end of the tick that is shown, and the latest hits.
    pub barrage: Barrage,
    /// The score and the flags, if it is a match.
    pub arena: Option<ArenaScene>,
    /// The course's nets, girders and the like.
    pub structures: ShownStructures,
    /// In a replay, what the bot that is being followed drew for this tick.
    pub bot_drawing: Vec<Shape>,
    /// What the race is flown for.
    pub occasion: Occasion,
    /// The viewer's own ship, if they have one.
    pub own: Option<ShipId>,
    /// Ticks from the start, once that is known. It is negative in the countdown.
    pub reading: Option<f64>,
    /// The tick at which the race ends, once someone's arrival has set it.
    pub cutoff: Option<Tick>,
    /// How good the connection is, in a live race.
    pub link: Option<LinkQuality>,
    figures: Vec<Figure>,
    skies: Skies,
    last_frame: Option<Timestamp>,
    /// The own ship's corrections as of the last frame.
    corrections: Vec2,
}

impl Scene {
    /// `players` on the start line. Any beyond `fleet`'s ships have standard ones.
    pub fn staged(
        fleet: Arc<Fleet>,
        players: impl IntoIterator<Item = Player>,
        own: Option<ShipId>,
    ) -> Self {
        let arena = Arena::new(&fleet).map(ArenaScene::new);
        let figure = |(id, player)| {
            let (ship, input) = (fleet.start_of(id), Input::COAST);
            let position = ship.position;
            let (player, course) = (Some(player), fleet.course_of(id).clone());
            Figure {
                id,
                player,
                team: arena.as_ref().map_or(fleet.race_team(id), |arena| arena.tally.team_of(id)),
                is_filler: false,
                course,
                position,
                target: position,
                ship,
                input,
                arrival: None,
                last_heard: None,
                pose: Pose::still(ship, input),
                rival: Rival::at_start(&fleet, id),
                latest_shots: [Tick(0); 2],
                seen: None,
            }
        };
        Self {
            figures: ShipId::all().zip(players).map(figure).collect(),
            course: fleet.course().clone(),
            structures: ShownStructures::at_start(fleet.course()),
            fleet,
            barrage: Barrage::default(),
            arena,
            bot_drawing: Vec::new(),
            occasion: Occasion::Race,
            own,
            reading: None,
            cutoff: None,
            link: None,
            skies: Skies::default(),
            last_frame: None,
            corrections: Vec2::ZERO,
        }
    }

    /// The `entrants` of a race on the start line, in their `liveries`.
    fn entered(
        fleet: &Arc<Fleet>,
        entrants: &[Entrant],
        liveries: impl IntoIterator<Item = Livery>,
        own: Option<ShipId>,
    ) -> Self {
        let players = ShipId::all().zip(entrants).zip(liveries).map(|((id, entrant), livery)| {
            Player { name: entrant.name.clone(), livery, ghost: fleet.is_ghost(id) }
        });
        let mut scene = Self::staged(fleet.clone(), players, own);
        for (figure, entrant) in scene.figures.iter_mut().zip(entrants) {
            figure.is_filler = entrant.filler;
        }
        scene
    }

    /// Shows ships whose flight is known exactly, at `reading`.
    pub fn pose(&mut self, reading: f64, poses: impl IntoIterator<Item = Pose>) {
        self.reading = Some(reading);
        if reading < 0.0 {
            return;
        }
        for (figure, pose) in self.figures.iter_mut().zip(poses) {
            figure.pose = pose;
            figure.target = pose.position(reading.fract());
            (figure.position, figure.ship, figure.input) = (figure.target, pose.before, pose.input);
            let is_home = matches!(pose.before.status, Status::Home(_));
            figure.arrival = is_home.then(|| Outcome::of(&pose.before, &self.course));
        }
    }

    /// Shows the shots, the structures and any match of a race that is known exactly. Its ships must
    /// have been posed, and `race` must be at the end of that tick.
    pub fn show_race(&mut self, race: &Race, events: &EventLog) {
        self.show_shots(race.barrage());
        self.show_structures(race.structures(), race.tick());
        self.show_arena(race, events);
    }

    /// The ships, in the order of their ids.
    pub fn figures(&self) -> &[Figure] {
        &self.figures
    }

    /// The ship that has this `id`.
    pub fn figure(&self, id: ShipId) -> &Figure {
        &self.figures[id.index()]
    }

    /// The viewer's own ship.
    pub fn own_figure(&self) -> Option<&Figure> {
        self.own.map(|id| self.figure(id))
    }

    /// The course as the viewer's own ship flies it, or for a watcher, as the standard ship does.
    pub fn own_course(&self) -> &Arc<Course> {
        self.own_figure().map_or(&self.course, |own| &own.course)
    }

    /// The moment shown. It stays at 0 through the countdown.
    pub fn time(&self) -> EarthTime {
        EarthTime(self.reading.unwrap_or(0.0).max(0.0))
    }

    /// The ships from first to last, as they stand, with their places. A pilot who is out of a knockout has none.
    pub fn order(&self) -> Vec<(usize, ShipId)> {
        let rank = |figure: &Figure| {
            let distance_left = self.course.distance_left(figure.position) as u64;
            figure.arrival.unwrap_or(Outcome::Unfinished { distance_left }).rank()
        };
        let present = self.figures.iter().filter(|figure| figure.player.is_some());
        let present = present.filter(|figure| !self.fleet.is_ghost(figure.id));
        if let Some(arena) = &self.arena {
            return arena.order(present.map(|figure| figure.id));
        }
        let ranked = with_places(present, |figure| rank(figure));
        ranked.into_iter().map(|(place, figure)| (place as usize, figure.id)).collect()
    }

    /// Where the viewer's ship would coast through `course`, which may lack bodies that are hidden.
    pub fn preview(&self, course: &Course) -> Option<Preview> {
        let next =
            self.reading.filter(|&reading| reading >= 0.0).map_or(0, |reading| reading as u32 + 1);
        let preview =
            Preview::of(self.own_figure()?.pose.after, course, Sky::at(course, Tick(next)));
        Some(preview.up_to(self.structures.believed()))
    }

    /// How fast a ship's clock runs beside Earth's, and its speed as a share of c.
    pub fn pace(&self, figure: &Figure) -> (f64, f64) {
        if figure.ship.status != Status::Flying {
            return (1.0, 0.0);
        }
        let tick = Tick(self.time().0 as u32);
        let rate = match self.skies.since(tick).next() {
            Some(sky) => figure.ship.clock_rate(&self.course, sky),
            None => figure.ship.clock_rate(&self.course, &Sky::at(&self.course, tick)),
        };
        (rate, figure.ship.velocity.length() * rate / self.course.map().physics.c)
    }
}
