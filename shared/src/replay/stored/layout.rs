//! The frozen twins. People's files depend on every line here, so never change, reorder or remove
//! one. [The parent module](super) says how to add to them.

use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};
use bincode::{Decode, Encode};

use super::{Frozen, SectionReader, SectionWriter, frozen_enum, frozen_struct};
use crate::codec::{self, Malformed};
use crate::limits::ReadLimits;
use crate::{craft, fleet, flight, livery, map, mode, outcome, replay, terrain, time, vector};

frozen_struct! {
    Replay = replay::Replay {
        map: Map,
        entrants: Vec<Entrant>,
        lineup: Lineup,
        inputs: Vec<InputLog>,
        end: Tick,
        checksums: Vec<u64>,
        results: Vec<Standing>,
        rules_version: InTheHeader,
        limits: NotStored,
    }
    added {
        "liveries" => liveries: Vec<Livery> = Vec::new(),
        "mode" => mode: Mode = mode::Mode::Race,
    }
}

frozen_struct! {
    Map = map::Map {
        format: u32,
        name: String,
        seed: Option<u64>,
        physics: Physics,
        ship: ShipRules,
        race: RaceRules,
        respawn: RespawnRules,
        start: Start,
        earth: Option<Earth>,
        bounds: Option<Bounds>,
        bodies: Vec<Body>,
        surfaces: Surfaces,
        contact: ContactRules,
        weapons: WeaponRules,
        terrain: Vec<Terrain>,
    }
    added {
        "route" => route: Vec<Vec2> = Vec::new(),
        "structures" => structures: Vec<Structure> = Vec::new(),
        "arena" => arena: Option<ArenaLayout> = None,
    }
}

frozen_struct! {
    ArenaLayout = map::ArenaLayout { bases: Vec<Vec2>, spawns: Vec<Vec2>, flag: FlagRules }
}

frozen_struct! {
    FlagRules = map::FlagRules { mass: f64, tether: f64, reach: f64, goal: f64, wait: u32 }
}

frozen_struct! { Physics = map::Physics { c: f64, influence: f64, fade: f64, floor: f64, wake: f64 } }

frozen_struct! {
    ShipRules = craft::ShipRules {
        radius: f64,
        dry_mass: f64,
        tank: f64,
        exhaust_speed: f64,
        burn_rate: f64,
        trickle: f64,
        reserve: f64,
        star_refuel: f64,
        star_reach: f64,
        boost: f64,
        boost_cooldown: u16,
    }
}

frozen_struct! { RaceRules = map::RaceRules { time_limit: u32, cutoff: f64 } }

frozen_struct! {
    RespawnRules = map::RespawnRules {
        enabled: bool,
        delay: u32,
        setback: f64,
        clearance: f64,
        speed_kept: f64,
        least_speed: f64,
    }
}

frozen_struct! { Vec2 = vector::Vec2 { x: f64, y: f64 } }
frozen_struct! { Start = map::Start { position: Vec2, velocity: Vec2 } }
frozen_struct! { Earth = map::Earth { position: Vec2, radius: f64, mass: f64 } }

frozen_struct! {
    Bounds = map::Bounds { min: Vec2, max: Vec2, walls: Walls, restitution: f64, friction: f64 }
}

frozen_enum! { Walls = map::Walls { Bounce, Lost } }

frozen_struct! {
    Body = map::Body {
        kind: BodyKind,
        position: Vec2,
        mass: f64,
        radius: Option<f64>,
        orbit: Option<Orbit>,
    }
    added { "body.spin" => spin: f64 = 0.0 }
}

frozen_enum! { BodyKind = map::BodyKind { Planet, Star, BlackHole } }
frozen_struct! { Orbit = map::Orbit { radius: f64, period: f64, phase: f64 } }

frozen_struct! {
    Surfaces = map::Surfaces { terrain: Surface, bodies: Surface }
    added { "surfaces.restitution" => restitution: f64 = 1.0 }
}

frozen_enum! { Surface = map::Surface { Crash, Bounce } }

frozen_struct! {
    ContactRules = map::ContactRules {
        enabled: bool,
        restitution: f64,
        turning: f64,
        spacing: f64,
        safe_blow: f64,
        damage: f64,
    }
}

frozen_struct! {
    WeaponRules = map::WeaponRules { enabled: bool, truce: u16, repair: f64, beam: Gun, driver: Gun }
}

frozen_struct! {
    Gun = map::Gun {
        reload: u16,
        fuel: f64,
        speed: f64,
        life: u16,
        recoil: f64,
        shove: f64,
        damage: f64,
        offset: f64,
    }
}

frozen_struct! {
    Terrain = terrain::Terrain {
        density: f64,
        softening: f64,
        colour: [u8; 3],
        triangles: Box<[Triangle]>,
    }
}

frozen_struct! {
    Structure = map::Structure {
        points: Box<[Vec2]>,
        triangles: Box<[[u32; 3]]>,
        density: f64,
        strength: f64,
        breaks_at: f64,
        pins: Vec<u32>,
        velocity: Vec2,
        colour: Option<[u8; 3]>,
    }
}

frozen_struct! { Entrant = fleet::Entrant { name: String, filler: bool } }
frozen_struct! { Livery = livery::Livery { colour: u8, shape: u8 } }

frozen_struct! {
    Lineup = fleet::Lineup {
        designs: Vec<Design>,
        choices: Vec<Option<u16>>,
        looks_only: bool,
        turn: u16,
    }
    added { "lineup.ghosts" => ghosts: Vec<bool> = Vec::new() }
}

frozen_struct! {
    Design = craft::Design { name: String, density: f64, width: u16, pixels: Vec<[u8; 4]> }
}

frozen_struct! {
    Standing = outcome::Standing { place: u32, name: String, outcome: Outcome, crashes: u32 }
}

frozen_enum! {
    Outcome = outcome::Outcome {
        Finished { earth: Millis, ship: Millis },
        Unfinished { distance_left: u64 },
        Fought { score: u32, kills: u32, deaths: u32, team: Option<Team> }
            added { "outcome.left" => left: Option<Millis> = None },
    }
}

frozen_enum! { Team = map::Team { Sun, Moon } }

frozen_enum! { Direction = flight::Direction { Left, Right, Up, Down } }
frozen_enum! { Rescue = flight::Rescue { Respawn, GiveUp } }
frozen_enum! { Weapon = flight::Weapon { Beam, Driver } }

frozen_enum! {
    Mode = mode::Mode {
        Race,
        TimeAttack { seconds: u16 },
        Deathmatch { seconds: u16, teams: bool },
        Flag { seconds: u16 },
        TeamRace,
    }
}

/// Declares the twins of types that wrap one plain value.
macro_rules! frozen_wrappers {
    ($($name:ident = $live:path => $inner:ty),* $(,)?) => {$(
        #[derive(Encode, Decode)]
        pub(crate) struct $name($inner);

        impl Frozen for $name {
            type Live = $live;

            fn freeze(live: &Self::Live, _: &mut SectionWriter) -> Self {
                Self(live.0)
            }

            fn thaw(self, _: &mut SectionReader) -> Result<Self::Live, Malformed> {
                Ok($live(self.0))
            }
        }
    )*};
}

frozen_wrappers! {
    Tick = time::Tick => u32,
    Millis = time::Millis => u32,
    Triangle = terrain::Triangle => [[i32; 2]; 3],
}

#[derive(Encode, Decode)]
struct InputChange {
    after: u32,
    thrust: [i8; 2],
    buttons: Buttons,
}

#[derive(Encode, Decode)]
enum Buttons {
    None,
    Boost(Direction),
    Armed { boost: Option<Direction>, aim: Option<u8>, trigger: Option<Weapon> },
}

impl From<replay::InputChange> for InputChange {
    fn from(replay::InputChange { after, input }: replay::InputChange) -> Self {
        let sections = &mut SectionWriter::default();
        let buttons = match (
            Option::freeze(&input.boost, sections),
            input.aim,
            Option::freeze(&input.trigger, sections),
        ) {
            (boost, None, None) => boost.map_or(Buttons::None, Buttons::Boost),
            (boost, aim, trigger) => Buttons::Armed { boost, aim, trigger },
        };
        Self { after, thrust: input.thrust, buttons }
    }
}

impl From<InputChange> for replay::InputChange {
    fn from(InputChange { after, thrust, buttons }: InputChange) -> Self {
        let (boost, aim, trigger) = match buttons {
            Buttons::None => (None, None, None),
            Buttons::Boost(direction) => (Some(direction), None, None),
            Buttons::Armed { boost, aim, trigger } => (boost, aim, trigger),
        };
        // A variant without fields can't fail to thaw.
        let sections = &mut SectionReader::default();
        let (boost, trigger) =
            (boost.thaw(sections).unwrap_or(None), trigger.thaw(sections).unwrap_or(None));
        Self { after, input: flight::Input { thrust, boost, aim, trigger, rescue: None } }
    }
}

/// Stored as a list of [`InputChange`]s, with their rescues in sections. The changes are packed as they
/// are decoded, since a list of them would take several times the size of its file.
pub(crate) struct InputLog(replay::InputLog);

impl Encode for InputLog {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        self.0.changes().count().encode(encoder)?;
        self.0.changes().try_for_each(|change| InputChange::from(change).encode(encoder))
    }
}

impl<C> Decode<C> for InputLog {
    fn decode<D: Decoder<Context = C>>(decoder: &mut D) -> Result<Self, DecodeError> {
        let changes =
            (0..u64::decode(decoder)?).map(|_| codec::decode_unmetered::<InputChange>(decoder));
        changes
            .map(|change| change.map(replay::InputChange::from))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

bincode::impl_borrow_decode!(InputLog);

impl Frozen for InputLog {
    type Live = replay::InputLog;

    fn freeze(live: &Self::Live, sections: &mut SectionWriter) -> Self {
        for change in live.changes() {
            sections.put::<Option<Rescue>>("input.rescue", &change.input.rescue, &None);
        }
        Self(live.clone())
    }

    fn thaw(self, sections: &mut SectionReader) -> Result<Self::Live, Malformed> {
        let with_rescue = |mut change: replay::InputChange| {
            change.input.rescue = sections.take::<Option<Rescue>>("input.rescue")?.flatten();
            Ok(change)
        };
        self.0.changes().map(with_rescue).collect()
    }
}

/// Stands in for the limits, and takes no bytes: a replay has those that it is read under.
#[derive(Encode, Decode)]
pub(crate) struct NotStored;

impl Frozen for NotStored {
    type Live = ReadLimits;

    fn freeze(_: &Self::Live, _: &mut SectionWriter) -> Self {
        Self
    }

    fn thaw(self, sections: &mut SectionReader) -> Result<Self::Live, Malformed> {
        Ok(sections.limits)
    }
}

/// Stands in for the rules version, and takes no bytes: the file's header holds it.
#[derive(Encode, Decode)]
pub(crate) struct InTheHeader;

impl Frozen for InTheHeader {
    type Live = map::RulesVersion;

    fn freeze(_: &Self::Live, _: &mut SectionWriter) -> Self {
        Self
    }

    fn thaw(self, _: &mut SectionReader) -> Result<Self::Live, Malformed> {
        Ok(map::RulesVersion::V1)
    }
}
