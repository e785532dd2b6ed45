//! How a match is shown, in flight or flown. A team has a sign and a name as well as a colour.

use latehome_formats::chart::COLOURS;
use latehome_formats::report::{FightRow, counted};
use latehome_shared::outcome::{MatchVerdict, Outcome};
use maud::{Markup, html};

use super::pieces::minutes;
use crate::tournament::{ShownRace, ShownResult};

/// How a team is shown.
pub(super) struct Badge {
    sign: &'static str,
    name: &'static str,
    pub(super) colour: &'static str,
}

/// The teams' badges, in the order of `Team::ALL`.
static BADGES: [Badge; 2] = [
    Badge { sign: "☼", name: "Sun", colour: COLOURS[1] },
    Badge { sign: "☾", name: "Moon", colour: COLOURS[0] },
];

/// The badge of the pilot's team, if there are teams.
pub(super) fn badge(outcome: Outcome) -> Option<&'static Badge> {
    Some(&BADGES[outcome.team()?.index()])
}

/// What goes before the name of a pilot who is in a team.
pub(super) fn team(outcome: Outcome) -> Markup {
    html! {
        @if let Some(Badge { sign, name, .. }) = badge(outcome) {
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
fn scores(outcomes: impl Iterator<Item = Outcome>) -> Option<[u32; 2]> {
    let mut scores = None;
    for outcome in outcomes {
        scores.get_or_insert([0; 2])[outcome.team()?.index()] = FightRow::of(outcome)?.score;
    }
    scores
}

/// A row with both teams' scores, if there are teams.
pub(super) fn scoreline(outcomes: impl Iterator<Item = Outcome>) -> Markup {
    let [sun, moon] = &BADGES;
    html! {
        @if let Some([first, second]) = scores(outcomes) {
            p.row.scoreline {
                span class={ "team " (sun.name) } { (sun.sign) " " (sun.name) }
                b { (first) " – " (second) }
                span class={ "team " (moon.name) } { (moon.name) " " (moon.sign) }
            }
        }
    }
}

/// A flown match's score and how it ended. A race has neither.
pub(super) fn heading(race: &ShownRace) -> Markup {
    html! {
        (scoreline(race.results.iter().map(|it| it.outcome)))
        @if let Some(words) = ending(race) { p.row.ending dir="ltr" { (words) } }
    }
}

/// Such as "Sun won 3–1 in overtime", unless `race` is no match.
pub(super) fn ending(race: &ShownRace) -> Option<String> {
    let (first, verdict) = race.verdict()?;
    let team = first.outcome.team();
    let winner = badge(first.outcome).map_or(&first.recorded.name[..], |badge| badge.name);
    let score = scores(race.results.iter().map(|it| it.outcome))
        .map(|[sun, moon]| format!(" {}–{}", sun.max(moon), sun.min(moon)))
        .unwrap_or_default();
    let is_ally =
        |it: &ShownResult| it.row == first.row || (team.is_some() && it.outcome.team() == team);
    let is_walkover = race.results.len() > 1
        && race.results.iter().all(|it| is_ally(it) || it.outcome.has_left());
    Some(match (verdict, race.overtime) {
        (MatchVerdict::Won, _) if is_walkover => format!("{winner} won, as the others left"),
        (MatchVerdict::Won, true) => format!("{winner} won{score} in overtime"),
        (MatchVerdict::Won, false) => format!("{winner} won{score}"),
        (MatchVerdict::Drew, true) => format!("Drawn{score} after overtime"),
        (MatchVerdict::Drew, false) => format!("Drawn{score}"),
        (MatchVerdict::Lost, _) => "Nobody won".to_owned(),
    })
}

/// "won", "drew", "lost" or "left", unless a place says more of this result.
pub(super) fn verb(ShownResult { outcome, counted, .. }: &ShownResult) -> Option<&'static str> {
    match counted.as_ref()?.verdict? {
        MatchVerdict::Won => Some("won"),
        MatchVerdict::Drew => Some("drew"),
        MatchVerdict::Lost if outcome.has_left() => Some("left"),
        MatchVerdict::Lost => outcome.team().map(|_| "lost"),
    }
}
