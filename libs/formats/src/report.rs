//! Results and ships, for scripts and for people.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use latehome_shared::contest::{FlownRace, teams};
use latehome_shared::fleet;
use latehome_shared::fleet::Entrant;
use latehome_shared::flight::{Hazard, Ship, ShipId, Status};
use latehome_shared::map::{Map, Team};
use latehome_shared::mode::Mode;
use latehome_shared::names;
use latehome_shared::outcome::{Outcome, Standing};
use latehome_shared::replay::{Replay, Wreck};
use latehome_shared::structure::{LiveStructure, Particle, Structures};
use latehome_shared::time::Millis;
use latehome_shared::vector::Vec2;
use serde::Serialize;

use crate::wrecks::{self, WreckRow};

/// The reason for each bot's retirement from a race, by its pilot's name.
pub type Faults = BTreeMap<String, String>;
/// How long each program thought for in an offline race, by its pilot's name.
pub type Thinking = BTreeMap<String, Millis>;

/// A race's results, ready to print.
#[derive(Clone, Copy, Debug)]
pub struct Results<'a> {
    /// What was raced.
    pub map: &'a Map,
    /// The mode that it was raced in.
    pub mode: Mode,
    /// Who flew, in the order of their ships, from which a team race's sides follow.
    pub entrants: &'a [Entrant],
    /// Best first.
    pub standings: &'a [Standing],
    /// The faults of its bots, as far as they are known here. A replay doesn't record them.
    pub faults: &'a Faults,
    /// Who had steering help, as far as that is known here. A replay doesn't record it.
    pub assisted: &'a BTreeSet<String>,
    /// How long its programs thought for, as far as that is known here. A replay doesn't record it.
    pub thinking: &'a Thinking,
    /// Every wreck, if the race was watched for them.
    pub wrecks: Option<&'a [Wreck]>,
    /// Where the replay is, if there is one.
    pub replay: Option<&'a Path>,
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "results")]
struct ResultsEvent<'a> {
    seed: Option<u64>,
    map: &'a str,
    mode: &'static str,
    replay: Option<String>,
    results: Vec<ResultRow>,
    /// Each side's score, in a team race.
    #[serde(skip_serializing_if = "Option::is_none")]
    teams: Option<BTreeMap<&'static str, u32>>,
}

/// One pilot's result, as every JSON output gives it.
#[derive(Clone, Debug, Serialize)]
pub struct ResultRow {
    /// From 1. Equal results share a place.
    pub place: u32,
    /// The pilot.
    pub name: String,
    /// `finished` or `unfinished`, or in a match, `fought`.
    pub status: &'static str,
    /// A finisher's time, by Earth's clock.
    pub earth_seconds: Option<f64>,
    /// The same by the ship's own clock.
    pub ship_seconds: Option<f64>,
    /// How often the ship was wrecked.
    pub crashes: u32,
    /// Each of those crashes, if the race was watched for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrecks: Option<Vec<WreckRow>>,
    /// How far it still was from Earth, in px.
    pub distance_left: u64,
    /// Why its bot was retired, if it was.
    pub fault: Option<String>,
    /// How long it thought for, if it is a program and was flown offline.
    pub thinking_seconds: Option<f64>,
    /// Whether the pilot had steering help for any of it.
    pub assisted: bool,
    /// `sun` or `moon`, in a team race.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<&'static str>,
    /// The pilot's score, kills, deaths and team, in a match.
    #[serde(flatten)]
    pub fight: Option<FightRow>,
}

/// One pilot's part in a match, as every JSON output gives it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct FightRow {
    /// Their kills, or in teams, their team's kills or captures.
    pub score: u32,
    /// Enemies wrecked.
    pub kills: u32,
    /// How often they were wrecked.
    pub deaths: u32,
    /// `sun` or `moon`, if there are teams.
    pub team: Option<&'static str>,
    /// How far into the match they left it for good, if they did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_seconds: Option<f64>,
}

impl FightRow {
    /// `None` unless `outcome` is that of a match.
    pub fn of(outcome: Outcome) -> Option<Self> {
        let Outcome::Fought { score, kills, deaths, team, left } = outcome else { return None };
        let (team, left_seconds) = (team.map(Team::name), left.map(Millis::seconds));
        Some(Self { score, kills, deaths, team, left_seconds })
    }
}

impl ResultRow {
    /// A row for each of `standings`.
    pub fn all(standings: &[Standing], faults: &Faults) -> Vec<Self> {
        standings.iter().map(|standing| Self::new(standing, faults)).collect()
    }

    /// Fills in how long this row's pilot thought for, if `thinking` has that.
    pub fn add_thinking(&mut self, thinking: &Thinking) {
        self.thinking_seconds = thinking.get(&self.name).map(|time| time.seconds());
    }

    fn new(Standing { place, name, outcome, crashes }: &Standing, faults: &Faults) -> Self {
        let (status, earth_seconds, ship_seconds, distance_left) = match *outcome {
            Outcome::Finished { earth, ship } => {
                ("finished", Some(earth.seconds()), Some(ship.seconds()), 0)
            }
            Outcome::Unfinished { distance_left } => ("unfinished", None, None, distance_left),
            Outcome::Fought { .. } => ("fought", None, None, 0),
        };
        Self {
            place: *place,
            name: name.clone(),
            status,
            earth_seconds,
            ship_seconds,
            crashes: *crashes,
            wrecks: None,
            distance_left,
            fault: faults.get(name).cloned(),
            thinking_seconds: None,
            assisted: false,
            team: None,
            fight: FightRow::of(*outcome),
        }
    }
}

/// A structure, as `trace` and the bot protocol give it.
#[derive(Serialize)]
pub struct StructureState {
    particles: Vec<ParticleState>,
    /// The ends of each edge that has snapped.
    snapped: Vec<[usize; 2]>,
}

#[derive(Serialize)]
struct ParticleState {
    x: f64,
    y: f64,
    vx: f64,
    vy: f64,
    mass: f64,
    #[serde(skip_serializing_if = "crate::is_default")]
    lost: bool,
}

impl StructureState {
    /// Each of `structures`, in the map's order.
    pub fn all(structures: &Structures) -> Vec<Self> {
        structures.iter().map(Self::of).collect()
    }

    fn of(structure: &LiveStructure) -> Self {
        let particle = |(point, &Particle { position: Vec2 { x, y }, velocity, mass })| {
            let lost = structure.is_lost(point);
            ParticleState { x, y, vx: velocity.x, vy: velocity.y, mass, lost }
        };
        Self {
            particles: structure.particles().iter().enumerate().map(particle).collect(),
            snapped: structure.snapped().map(|edge| edge.ends).collect(),
        }
    }
}

/// A ship, as `trace` and the bot protocol give it.
#[derive(Serialize)]
pub struct ShipState {
    x: f64,
    y: f64,
    vx: f64,
    vy: f64,
    fuel: f64,
    ship_time: f64,
    state: &'static str,
    #[serde(flatten)]
    body: Option<BodyState>,
}

/// Its heading and the state that goes with one, in a race where ships have a heading.
#[derive(Serialize)]
struct BodyState {
    nose: Vec2,
    spin: f64,
    damage: f64,
}

impl From<&Ship> for ShipState {
    fn from(ship: &Ship) -> Self {
        let state = match ship.status {
            Status::Flying => "flying",
            Status::Wrecked { by: Hazard::Space, .. } => "lost",
            Status::Wrecked { .. } => "crashed",
            Status::Home(_) => "home",
        };
        let (Vec2 { x, y }, Vec2 { x: vx, y: vy }) = (ship.position, ship.velocity);
        let body =
            ship.body.map(|it| BodyState { nose: it.nose, spin: it.spin, damage: it.damage });
        Self { x, y, vx, vy, fuel: ship.fuel, ship_time: ship.clock.0, state, body }
    }
}

impl<'a> Results<'a> {
    /// The results that `race` records, with its bots' `faults` and the place where its replay is kept.
    pub fn of(race: &'a Replay, faults: &'a Faults, replay: Option<&'a Path>) -> Self {
        static NOBODY: BTreeSet<String> = BTreeSet::new();
        static UNTIMED: Thinking = Thinking::new();
        let Replay { map, mode, entrants, results: standings, .. } = race;
        Self {
            map,
            mode: *mode,
            entrants,
            standings,
            faults,
            assisted: &NOBODY,
            thinking: &UNTIMED,
            wrecks: None,
            replay,
        }
    }

    /// All that is known of a `race` that has just been flown, and the place where its replay is kept.
    pub fn flown(race: &'a FlownRace, replay: Option<&'a Path>) -> Self {
        Self {
            assisted: &race.assisted,
            thinking: &race.thinking,
            wrecks: race.wrecks.as_deref(),
            ..Self::of(&race.replay, &race.faults, replay)
        }
    }

    /// The side of the pilot called `name`, in a team race.
    fn side_of(&self, name: &str) -> Option<Team> {
        let (ship, _) = ShipId::all().zip(self.entrants).find(|(_, each)| each.name == name)?;
        fleet::side_of(self.mode, ship)
    }

    /// The wrecks of each pilot, by name, if they are known.
    fn wrecks_by_pilot(&self) -> Option<BTreeMap<&str, Vec<Wreck>>> {
        let mut by_pilot = BTreeMap::<_, Vec<_>>::new();
        for wreck in self.wrecks? {
            by_pilot.entry(&*self.entrants[wreck.ship.index()].name).or_default().push(*wreck);
        }
        Some(by_pilot)
    }

    fn team_scores(&self) -> Option<[(&'static str, u32); 2]> {
        let pilots = self.standings.iter().map(|Standing { place, name, outcome, .. }| {
            Some((self.side_of(name)?, *place, matches!(outcome, Outcome::Finished { .. })))
        });
        let scores = teams::scores(pilots.collect::<Option<Vec<_>>>()?);
        Some(Team::ALL.map(|team| (team.name(), scores[team.index()])))
    }

    /// A line for each side of a team race, for those who had steering help, for each pilot who was wrecked,
    /// and for the programs' thinking.
    fn footnotes(&self) -> String {
        let names = |is_listed: &dyn Fn(&str) -> bool| {
            let listed = self.standings.iter().filter(|line| is_listed(&line.name));
            Vec::from_iter(listed.map(|line| names::printable(&line.name))).join(", ")
        };
        let mut lines = String::new();
        for (team, score) in self.team_scores().into_iter().flatten() {
            let pilots = names(&|name| self.side_of(name).map(Team::name) == Some(team));
            writeln!(lines, "Team {team} scores {score}: {pilots}").ok();
        }
        if !self.assisted.is_empty() {
            writeln!(lines, "With steering help: {}", names(&|name| self.assisted.contains(name)))
                .ok();
        }
        for (name, own) in self.wrecks_by_pilot().unwrap_or_default() {
            writeln!(lines, "{} {}", names::printable(name), wrecks::told(&own, self.entrants))
                .ok();
        }
        if !self.thinking.is_empty() {
            let each = |(name, time): (&String, _)| format!("{} {time} s", names::printable(name));
            let times = Vec::from_iter(self.thinking.iter().map(each));
            writeln!(lines, "Thinking: {}", times.join(", ")).ok();
        }
        lines
    }

    /// The `results` event if `json`, and otherwise a table.
    pub fn render(&self, json: bool) -> String {
        let replay = self.replay.map(|path| format!("Replay: {}\n", path.display()));
        match json {
            true => self.event(),
            false => format!(
                "Results: {}\n{}{}{}",
                names::printable(&self.map.name),
                Self::table(self.standings, self.faults),
                self.footnotes(),
                replay.unwrap_or_default()
            ),
        }
    }

    /// A row for each pilot, with all that is known here.
    pub fn rows(&self) -> Vec<ResultRow> {
        let mut results = ResultRow::all(self.standings, self.faults);
        let wrecks = self.wrecks_by_pilot();
        for row in &mut results {
            let own = wrecks.as_ref().map(|all| all.get(&*row.name).into_iter().flatten());
            row.wrecks = own.map(|own| own.map(WreckRow::from).collect());
            row.add_thinking(self.thinking);
            row.assisted = self.assisted.contains(&row.name);
            row.team = self.side_of(&row.name).map(Team::name);
        }
        results
    }

    fn event(&self) -> String {
        to_json(&ResultsEvent {
            seed: self.map.seed,
            map: &self.map.name,
            mode: self.mode.name(),
            replay: self.replay.map(|path| path.to_string_lossy().into_owned()),
            results: self.rows(),
            teams: self.team_scores().map(BTreeMap::from),
        })
    }

    /// Names come last, because a terminal gives some scripts two columns to a character.
    pub fn table(standings: &[Standing], faults: &Faults) -> String {
        let headings = match standings.first().map(|line| line.outcome) {
            Some(Outcome::Fought { .. }) => "team  score  kills  deaths",
            _ => "Earth clock  ship clock  crashes",
        };
        let mut table = format!("  place  {headings}  pilot\n");
        for Standing { place, name, outcome, crashes } in standings {
            let figures = match *outcome {
                Outcome::Finished { earth, ship } => {
                    format!("{earth:>9} s  {ship:>8} s  {crashes:>7}")
                }
                Outcome::Unfinished { .. } => format!("{:>23}  {crashes:>7}", "didn't get home"),
                Outcome::Fought { score, kills, deaths, team, .. } => {
                    let team = team.map_or("-", Team::name);
                    format!("{team:>4}  {score:>5}  {kills:>5}  {deaths:>6}")
                }
            };
            let mark = match faults.contains_key(name) {
                true => " (retired)",
                false if outcome.has_left() => " (left)",
                false => "",
            };
            let name = names::printable(name);
            writeln!(table, "  {place:>5}  {figures}  {name}{mark}").ok();
        }
        table
    }
}

/// "1 race" or "3 races".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `value` as one line of JSON.
pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain fields are always JSON")
}
