//! A `bracket` stage, drawn from left to right. `stages.css` draws the lines between the matches.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use maud::{Markup, html};

use super::pieces::entrant;
use super::{Board, Page, bracket};
use crate::tournament::{MatchPhase, MatchView, RoundView, ShownRace, StageView};

/// The most matches in one column. So many can be read on a projector.
const MOST_MATCHES: usize = 16;
/// The columns that take those down to one.
const MOST_COLUMNS: usize = 5;
/// The columns that a phone has room for. `stages.css` hides the others.
const COLUMNS_ON_PHONE: usize = 3;

/// As much of a bracket as fits a screen. One of more than 32 entrants is cut into sections, whose
/// winners meet on a further sheet.
#[derive(Debug, PartialEq)]
struct Sheet {
    rounds: Range<usize>,
    /// Which of the `sections` of those rounds it has, from 0 at the top.
    section: usize,
    sections: usize,
}

impl Sheet {
    /// The sheets of a bracket that has so many `rounds`, and so many `matches` in the first.
    fn all(matches: usize, rounds: usize) -> Vec<Self> {
        let (mut sheets, mut first) = (Vec::new(), 0);
        loop {
            let sections = (matches >> first).div_ceil(MOST_MATCHES);
            let end = match sections {
                1 => rounds,
                _ => rounds.min(first + MOST_COLUMNS.min(sections.ilog2() as usize + 1)),
            };
            sheets.extend((0..sections).map(|section| Self {
                rounds: first..end,
                section,
                sections,
            }));
            if end == rounds {
                return sheets;
            }
            // A section's last round is the next sheet's first, so that each winner can be followed.
            first = end - 1;
        }
    }

    /// Each of its rounds, with those of the round's matches that are on it.
    fn columns<'a>(&self, stage: &'a StageView) -> Vec<(&'a RoundView, &'a [MatchView])> {
        let column = |round: &'a RoundView| {
            let count = round.matches.len() / self.sections;
            (round, &round.matches[self.section * count..][..count])
        };
        stage.rounds[self.rounds.clone()].iter().map(column).collect()
    }

    /// The first of its columns that has a match to fly now.
    fn open_column(&self, stage: &StageView) -> Option<usize> {
        self.columns(stage).iter().position(|(_, matches)| matches.iter().any(is_open))
    }
}

fn is_open(each: &MatchView) -> bool {
    matches!(each.state, MatchPhase::Ready | MatchPhase::UnderWay)
}

/// The sheets that are being flown come first, and then those nearest the final.
pub(super) fn sheets(board: Board<'_>, stage: &StageView) -> Markup {
    let Some(first) = stage.rounds.first() else { return html! {} };
    let mut sheets = Sheet::all(first.matches.len(), stage.rounds.len());
    sheets.sort_by_key(|it| (it.open_column(stage).is_none(), Reverse(it.rounds.start)));
    html! { @for each in &sheets { (sheet(board, stage, each)) } }
}

fn sheet(board: Board<'_>, stage: &StageView, sheet: &Sheet) -> Markup {
    let key = format!("{} {} {}", stage.name, sheet.rounds.start, sheet.section);
    let columns = sheet.columns(stage);
    let views = columns.len().saturating_sub(COLUMNS_ON_PHONE) + 1;
    let usual_view = sheet.open_column(stage).unwrap_or(usize::MAX).min(views - 1);
    let third = stage.third_place.as_ref().filter(|_| sheet.rounds.end == stage.rounds.len());
    let matches = columns.iter().flat_map(|(_, matches)| *matches).chain(third);
    html! {
        section.tree data-key=(key) data-high=(columns[0].1.len()) data-wide=(columns.len()) {
            (bracket::about(stage, &html! {
                @if sheet.sections > 1 { " Section " (sheet.section + 1) " of " (sheet.sections) "." }
            }))
            @if views > 1 {
                div.views role="radiogroup" aria-label="The first round to show" {
                    @for (view, (round, _)) in columns[..views].iter().enumerate() {
                        label.button { input type="radio" name=(key) value=(view) checked[view == usual_view]; (round.name) }
                    }
                }
            }
            div.rounds {
                @for (round, matches) in &columns {
                    @let is_final = round.matches.len() == 1;
                    div.column {
                        h3 { (round.name) }
                        div.slots {
                            @for each in *matches {
                                div.slot.last[is_final] {
                                    @if is_final { (champion(each)) }
                                    (card(board, each))
                                    @if let Some(third) = third.filter(|_| is_final) {
                                        div.third { h3 { (third.name) } (card(board, third)) }
                                    }
                                }
                            }
                        }
                    }
                }
            }
            (notes(matches))
        }
    }
}

fn champion(last: &MatchView) -> Markup {
    let winner = last.winner.and_then(|side| last.sides[side].as_ref());
    html! { @if let Some(winner) = winner { p.champion { span { "Winner" } bdi { (winner.name) } } } }
}

/// A match, which leads to its race in flight, or else to its latest.
fn card(board: Board<'_>, each: &MatchView) -> Markup {
    let has_pilot = |name: &String| each.sides.iter().flatten().any(|side| side.name == *name);
    let mut flying = board.status.flying.iter().filter(|_| is_open(each));
    let live = flying.find(|race| race.pilots.iter().any(has_pilot)).and_then(|race| race.race);
    let race = live.or(each.races.last().copied());
    let is_bye = each.state == MatchPhase::Bye;
    html! {
        a.match.bye[is_bye].flying[live.is_some()] href=[race.map(|race| board.link(Page::Race(race)))]
            title={ (each.name) @if live.is_some() { ", flying now" } } {
            @for (index, side) in each.sides.iter().enumerate() {
                @let has_won = each.winner.map(|winner| winner == index).filter(|_| !is_bye);
                @if let Some(side) = side {
                    span.rival.won[has_won == Some(true)].lost[has_won == Some(false)] data-name=(side.name) {
                        span.seed { (side.seed) }
                        span.name title=(side.name) { (entrant(&side.name, side.status)) }
                        span.wins {
                            @match each.state {
                                MatchPhase::Walkover if has_won == Some(true) => abbr title="walkover" { "w/o" },
                                MatchPhase::Walkover => {}
                                _ if race.is_some() => { (side.wins) @if has_won == Some(true) && note(each).is_some() { "*" } }
                                _ => {}
                            }
                        }
                    }
                } @else {
                    span.rival.nobody { span.seed {} span.name { @if is_bye { "bye" } @else { "–" } } }
                }
            }
        }
    }
}

/// Why a match's winner went on, where its score doesn't say.
fn note(each: &MatchView) -> Option<&'static str> {
    let stood = each.stood.then_some("went on despite a ruling, since the next match had begun");
    stood.or(each.tie_break.map(|rule| rule.words()))
}

/// What the stars beside scores mean. Matches are named only if the stars mean different things.
fn notes<'a>(matches: impl Iterator<Item = &'a MatchView>) -> Markup {
    let mut noted = BTreeMap::<_, Vec<_>>::new();
    for each in matches.filter(|each| each.winner.is_some()) {
        if let Some(note) = note(each) {
            noted.entry(note).or_default().push(&*each.name);
        }
    }
    html! {
        p.notes {
            @for (note, names) in &noted {
                span { "* " (note) @if noted.len() > 1 { ": " (names.join(", ")) } ". " }
            }
        }
    }
}

/// All of `stage`'s matches.
fn matches(stage: &StageView) -> impl Iterator<Item = &MatchView> {
    stage.rounds.iter().flat_map(|round| &round.matches).chain(&stage.third_place)
}

/// For `race`'s page: how its match stands, with a link to each of the match's races.
pub(super) fn match_of(board: Board<'_>, race: &ShownRace) -> Markup {
    let stage = board.summary.stage_of(race);
    let mut matches = stage.into_iter().flat_map(matches);
    let each = matches.find(|each| each.heat == race.heat).filter(|each| each.races.len() > 1);
    html! {
        @if let Some(each @ MatchView { sides: [Some(top), Some(bottom)], .. }) = each {
            h2 data-key="match" { "The match" span { "races won" } }
            p.row.scoreline data-key="score" { bdi { (top.name) } b { (top.wins) " – " (bottom.wins) } bdi { (bottom.name) } }
            p.actions data-key="races" {
                @for (nth, &number) in (1..).zip(&each.races) {
                    a.button href=(board.link(Page::Race(number))) aria-current=[(number == race.race).then_some("page")] { "Race " (nth) }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_match_of_any_bracket_is_on_a_sheet_that_fits_a_screen() {
        for depth in 0..12 {
            for rounds in 1..=depth + 1 {
                let mut shown =
                    Vec::from_iter((0..rounds).map(|it| vec![false; 1 << (depth - it)]));
                for sheet in Sheet::all(1 << depth, rounds) {
                    assert!(sheet.rounds.len() <= MOST_COLUMNS, "{sheet:?}");
                    for round in &mut shown[sheet.rounds.clone()] {
                        let count = round.len() / sheet.sections;
                        assert!((1..=MOST_MATCHES).contains(&count), "{sheet:?}");
                        round[sheet.section * count..][..count].fill(true);
                    }
                }
                assert!(shown.concat().into_iter().all(|it| it), "{depth} and {rounds}");
            }
        }
    }
}
