//! How a match is shown, in flight or flown. A team has a sign and a name as well as a colour.

use latehome_formats::chart::COLOURS;
use latehome_formats::report::{FightRow, counted};
use latehome_shared::arena::Team;
use latehome_shared::race::{Outcome, Verdict};
use maud::{Markup, html};

use super::pieces::minutes;
use crate::tournament::summary::RaceView;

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

/// A pilot's kills and deaths, or when they left.
pub(super) fn figure(FightRow { kills, deaths, left_seconds, .. }: FightRow) -> Markup {
    if let Some(seconds) = left_seconds {
        return html! { span.figure { "left at " (minutes(seconds as u32)) } };
    }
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

/// A flown match's score and how it ended. A race has neither.
pub(super) fn heading(race: &RaceView) -> Markup {
    html! {
        (scoreline(race.results.iter().filter_map(|row| row.fight)))
        @if let Some(words) = ending(race) { p.row.ending { bdi { (words) } } }
    }
}

/// Such as "Sun won 3–1 in overtime", unless `race` is no match.
pub(super) fn ending(race: &RaceView) -> Option<String> {
    let (first, best, _) = *race.rows().first()?;
    let team = race.outcomes[0].team();
    let winner = team.map_or(&best.name[..], |team| BADGES[team.index()].name);
    let score = scores(race.results.iter().filter_map(|row| row.fight))
        .map(|[sun, moon]| format!(" {}–{}", sun.max(moon), sun.min(moon)))
        .unwrap_or_default();
    let others = race.outcomes.iter().enumerate();
    let mut enemies =
        others.filter(|&(row, it)| if team.is_some() { it.team() != team } else { row != first });
    let is_walkover = race.outcomes.len() > 1 && enemies.all(|(_, outcome)| outcome.has_left());
    Some(match (race.verdict()?, race.overtime) {
        (Verdict::Won, _) if is_walkover => format!("{winner} won, as the others left"),
        (Verdict::Won, true) => format!("{winner} won{score} in overtime"),
        (Verdict::Won, false) => format!("{winner} won{score}"),
        (Verdict::Drew, true) => format!("Drawn{score} after overtime"),
        (Verdict::Drew, false) => format!("Drawn{score}"),
        (Verdict::Lost, _) => "Nobody won".to_owned(),
    })
}

/// "won", "drew", "lost" or "left", unless a place says more of this result.
pub(super) fn verb(outcome: Outcome, verdict: Option<Verdict>) -> Option<&'static str> {
    match verdict? {
        Verdict::Won => Some("won"),
        Verdict::Drew => Some("drew"),
        Verdict::Lost if outcome.has_left() => Some("left"),
        Verdict::Lost => outcome.team().map(|_| "lost"),
    }
}
