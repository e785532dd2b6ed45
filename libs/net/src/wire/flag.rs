//! A flag in a snapshot.

use bincode::{Decode, Encode};
use latehome_shared::arena::{Flag, FlagState};
use latehome_shared::map::{ArenaLayout, Team};
use latehome_shared::vector::vec2;

/// Who has a flag, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct FlagNews {
    team: Team,
    state: FlagState,
    motion: Motion,
}

/// A position and a proper velocity.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
enum Motion {
    Exact([f64; 4]),
    Rough([f32; 4]),
}

impl FlagNews {
    /// The bytes that a snapshot needs for both flags.
    pub const ROOM: usize = 64;

    /// The news of `flag` for a pilot of `team`, or for a watcher. Whoever may tow the flag predicts it,
    /// and so gets every bit. There is no news of a flag that is at home.
    pub fn of(flag: &Flag, team: Option<Team>) -> Option<Self> {
        let numbers = [flag.position().x, flag.position().y, flag.velocity().x, flag.velocity().y];
        let motion = match team == Some(flag.team.other()) {
            true => Motion::Exact(numbers),
            false => Motion::Rough(numbers.map(|number| number as f32)),
        };
        (flag.state != FlagState::Home).then_some(Self {
            team: flag.team,
            state: flag.state,
            motion,
        })
    }

    /// `team`'s flag, as a snapshot with this `news` has it. Numbers that no real server would send
    /// count as no news.
    pub fn flag(news: &[Self], team: Team, layout: &ArenaLayout) -> Flag {
        let mut flag = Flag::at_home(team, layout);
        let Some(news) = news.iter().find(|news| news.team == team) else { return flag };
        let numbers @ [x, y, u, v] = match news.motion {
            Motion::Exact(numbers) => numbers,
            Motion::Rough(numbers) => numbers.map(f64::from),
        };
        if numbers.iter().all(|number| number.is_finite()) {
            flag.state = news.state;
            (flag.particle.position, flag.particle.velocity) = (vec2(x, y), vec2(u, v));
        }
        flag
    }
}
