//! What a bot is told of blows, shots, teams and flags.

use latehome_shared::arena::{Arena, Flag, FlagState};
use latehome_shared::flight::{Blow, Shot, Weapon};
use serde::Serialize;

use super::Motion;

/// The last blow that a ship took.
#[derive(Serialize)]
pub(super) struct LastBlow {
    by: u16,
    with: &'static str,
    ticks_ago: u16,
}

impl From<Blow> for LastBlow {
    fn from(Blow { by, weapon, age }: Blow) -> Self {
        let with = match weapon {
            Some(Weapon::Beam) => "beam",
            Some(Weapon::Driver) => "driver",
            None => "hull",
        };
        Self { by: by.0, with, ticks_ago: age }
    }
}

#[derive(Serialize)]
pub(super) struct ShotInFlight {
    owner: u16,
    weapon: Weapon,
    #[serde(flatten)]
    motion: Motion,
}

impl From<&Shot> for ShotInFlight {
    fn from(shot: &Shot) -> Self {
        let motion = Motion::new(shot.position, shot.velocity);
        Self { owner: shot.owner.0, weapon: shot.weapon, motion }
    }
}

#[derive(Serialize)]
pub(super) struct MatchState {
    ends_at: u32,
    overtime: bool,
    flags: Vec<FlagInPlay>,
}

impl From<&Arena> for MatchState {
    fn from(Arena { tally, flags, .. }: &Arena) -> Self {
        let flags = flags.iter().map(FlagInPlay::from).collect();
        Self { ends_at: tally.deadline().0, overtime: tally.is_overtime(), flags }
    }
}

#[derive(Serialize)]
struct FlagInPlay {
    team: &'static str,
    state: &'static str,
    carrier: Option<u16>,
    #[serde(flatten)]
    motion: Motion,
}

impl From<&Flag> for FlagInPlay {
    fn from(flag: &Flag) -> Self {
        Self {
            team: flag.team.name(),
            state: match flag.state {
                FlagState::Home => "home",
                FlagState::Towed { .. } => "towed",
                FlagState::Loose { .. } => "loose",
            },
            carrier: flag.carrier().map(|id| id.0),
            motion: Motion::new(flag.position(), flag.velocity()),
        }
    }
}
