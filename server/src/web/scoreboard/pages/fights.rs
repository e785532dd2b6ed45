//! How a match is shown, in flight or flown. A team has a sign and a name as well as a colour.

use latehome_formats::chart::COLOURS;
use latehome_formats::report::{FightRow, counted};
use latehome_shared::arena::Team;
use maud::{Markup, html};

/// How a team is shown.
pub(super) struct Badge {
    sign: &'static str,
    name: &'static str,
    pub(super) colour: &'static str,
}

/// In the order of [`Team::ALL`].
static BADGES: [Badge; 2] = [
    Badge { sign: "☼", name: "Sun", colour: COLOURS[1] },
    Badge { sign: "☾", name: "Moon", colour: COLOURS[0] },
];

/// That of the pilot's team, if there are teams.
pub(super) fn badge(fight: FightRow) -> Option<&'static Badge> {
    let team = Team::ALL.into_iter().find(|team| Some(team.name()) == fight.team)?;
    Some(&BADGES[team.index()])
}

/// What goes before the name of a pilot who is in a team.
pub(super) fn team(fight: Option<FightRow>) -> Markup {
    html! {
        @if let Some(Badge { sign, name, .. }) = fight.and_then(badge) {
            span class={ "team " (name) } role="img" aria-label=(name) { (sign) } " "
        }
    }
}

/// A pilot's kills and deaths.
pub(super) fn figure(FightRow { kills, deaths, .. }: FightRow) -> Markup {
    let noun = if kills == 1 { " kill, " } else { " kills, " };
    html! { span.figure { b { (kills) } (noun) (counted(deaths as usize, "death")) } }
}

pub(super) fn in_words(FightRow { kills, deaths, .. }: FightRow) -> String {
    format!("{}, {}", counted(kills as usize, "kill"), counted(deaths as usize, "death"))
}

/// Each team's score, in the order of [`BADGES`], if the pilots are in teams.
fn scores(fights: impl Iterator<Item = FightRow>) -> Option<[u32; 2]> {
    let mut scores = None;
    for fight in fights {
        let team = Team::ALL.into_iter().position(|team| Some(team.name()) == fight.team)?;
        scores.get_or_insert([0; 2])[team] = fight.score;
    }
    scores
}

/// A row with both teams' scores, if there are teams.
pub(super) fn scoreline(fights: impl Iterator<Item = FightRow>) -> Markup {
    let [sun, moon] = &BADGES;
    html! {
        @if let Some([first, second]) = scores(fights) {
            p.row.scoreline {
                span class={ "team " (sun.name) } { (sun.sign) " " (sun.name) }
                b { (first) " – " (second) }
                span class={ "team " (moon.name) } { (moon.name) " " (moon.sign) }
            }
        }
    }
}

/// Such as "Sun, 3–1", if there are teams.
pub(super) fn verdict(fights: impl Iterator<Item = FightRow>) -> Option<String> {
    let [sun, moon] = scores(fights)?;
    let winner = if sun == moon { "a draw" } else { BADGES[usize::from(moon > sun)].name };
    Some(format!("{winner}, {}–{}", sun.max(moon), sun.min(moon)))
}
