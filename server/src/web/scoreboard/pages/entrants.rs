//! Who is checked in, which heat they are in, and about when it flies.

use latehome_formats::report::counted;
use maud::{Markup, html};

use super::pieces::{entrant, ordinal, pane, rating};
use super::running_order::is_level;
use super::{Address, Board, Page, fights};
use crate::tournament::{
    EntrantStatus, LiveStatus, Outlook, SeatStatus, ShownRace, TournamentState, Wait, running_order,
};
use crate::web::alphabet;

/// Such as "4 of 60 checked in", if anyone has to be.
pub(super) fn check_in_count(status: &LiveStatus) -> Option<String> {
    let each = Vec::from_iter(status.entrants.iter().filter_map(|it| presence(status, it)));
    let here = each.iter().filter(|&&is_here| is_here).count();
    (!each.is_empty()).then(|| format!("{here} of {} checked in", each.len()))
}

/// Whether an entrant is checked in, as long as that matters.
fn presence(status: &LiveStatus, each: &EntrantStatus) -> Option<bool> {
    let is_open = !matches!(status.state, TournamentState::Finished | TournamentState::Stopped);
    each.is_checked_in.filter(|_| is_open && each.outlook != Outlook::Out)
}

pub(super) fn tick(is_here: bool) -> Markup {
    let label = if is_here { "checked in" } else { "not checked in" };
    html! { span.tick.here[is_here] role="img" aria-label=(label) {} }
}

pub(super) fn list(Board { status, .. }: Board<'_>) -> Markup {
    use TournamentState::{Held, Paused, Stuck};
    let is_waiting = matches!(status.state, Held | Paused | Stuck);
    let title = html! { h2 { "Entrants" @if is_waiting { span { "times from the start" } } } };
    pane("entrants", &html! { (title) (rows(status)) })
}

/// The search box's script hides the rows that don't match, or shows the note.
pub(super) fn matches(Board { status, .. }: Board<'_>) -> Markup {
    html! { (rows(status)) p.dim #unmatched { "Nobody has that name. Try a few letters of it." } }
}

fn rows(status: &LiveStatus) -> Markup {
    html! {
        @for each in alphabet::sorted(&status.entrants, |each| &each.name) {
            @let presence = presence(status, each);
            button.row.entrant.away[presence == Some(false)] data-name=(each.name) data-key=(each.name) {
                @if let Some(is_here) = presence { (tick(is_here)) }
                span.name {
                    (entrant(&each.name, each.status))
                    @if presence == Some(false) { " " span.absent { "not checked in" } }
                    span.detail { (brief_outlook(status, each)) }
                }
            }
        }
    }
}

fn brief_outlook(status: &LiveStatus, each: &EntrantStatus) -> String {
    let when = match &each.outlook {
        Outlook::Flying(_) => "flying now".to_owned(),
        Outlook::Waiting(_) if status.state == TournamentState::Stopped => {
            "still to fly".to_owned()
        }
        Outlook::Waiting(Wait { races: 0, .. }) => "flies next".to_owned(),
        Outlook::Waiting(wait) => format!("in about {}", wait.length()),
        Outlook::AwaitingRival => "rival not known yet".to_owned(),
        Outlook::OnLadder => "flies in every round".to_owned(),
        Outlook::Through => "going through".to_owned(),
        Outlook::Done { flown: 0, .. } => "didn't fly".to_owned(),
        Outlook::Done { missed: 0, .. } => "has flown".to_owned(),
        Outlook::Done { flown, missed } => format!("flew {flown} of {}", flown + missed),
        Outlook::Out if status.state == TournamentState::Finished => return String::new(),
        Outlook::Out => return "Out".to_owned(),
    };
    format!("{} · {when}", each.heat.as_deref().unwrap_or("Entered"))
}

/// What someone who has found their name is shown, on every page. A bot that has been renamed since
/// is found by its old name, and the card's heading tells the page the new one.
pub(super) fn card(board: Board<'_>, name: &str) -> Markup {
    let Board { summary, status, links, .. } = board;
    let name = summary.present_name(name);
    let each = status.entrants.iter().find(|each| each.name == name);
    let presence = each.and_then(|each| presence(status, each));
    html! {
        h3 data-name=(name) { (entrant(name, each.map_or(SeatStatus::Entered, |each| each.status))) }
        button.button #forget { "Not me" }
        @match presence {
            Some(true) => p.presence { (tick(true)) "Checked in" },
            Some(false) => p.presence.away {
                (tick(false)) "Not checked in"
                @if links.has_game { a href=(board.link(Address::Play)) { "Check in now" } }
            },
            None => {},
        }
        @if let Some(each) = each {
            p.outlook { (outlook(board, each)) }
            p.dim { (standing(board, name)) }
        } @else if summary.standings.iter().any(|place| place.name == name) {
            p.dim { "A substitute has taken your place." }
        } @else {
            p.dim { "Nobody in this tournament has that name." }
        }
    }
}

fn outlook(board: Board<'_>, each: &EntrantStatus) -> Markup {
    let status = board.status;
    let heat = each.heat.as_deref().unwrap_or_default();
    html! {
        @match &each.outlook {
            Outlook::Flying(number) => {
                @let race = number.and_then(|number| status.live_race(number));
                "Flying now in " a href=[number.map(|number| board.link(Page::Race(number)))] { (heat) }
                @if let Some(race) = race.and_then(|race| race.progress.as_ref()).filter(|race| race.seconds > 0) {
                    @for (place, _) in running_order(race).iter().filter(|(_, (_, pilot))| pilot.name == each.name) {
                        ": " b { @if *place == 1 && is_level(race) { "level for the lead" } @else { (ordinal(*place)) " of " (race.pilots.len()) } }
                    }
                }
            }
            Outlook::Waiting(wait @ Wait { title, races, .. }) => {
                (title) ": "
                @match (races, status.state) {
                    (_, TournamentState::Stopped) => "still to fly",
                    (0, _) => b { "you fly next" },
                    (_, TournamentState::Running) => { b { "in about " (wait.length()) } ", after " (counted(*races, "race")) }
                    _ => { b { "about " (wait.length()) } " after racing starts" }
                }
            }
            Outlook::AwaitingRival => { (heat) ": your rival isn't known yet" }
            Outlook::OnLadder => {},
            Outlook::Through => { (heat) ": as things stand, " b { "you go through" } }
            Outlook::Done { flown: 0, .. } => { (heat) ": you didn't fly" }
            Outlook::Done { missed: 0, .. } => { (heat) ": you have flown your races" }
            Outlook::Done { flown, missed } => { (heat) ": you flew " (flown) " of " (flown + missed) " races" }
            Outlook::Out => @if status.state != TournamentState::Finished { "You have no more races" },
        }
    }
}

/// An entrant's seed, or once they have been called to a race, their place and how that race went.
fn standing(board: Board<'_>, name: &str) -> Markup {
    let summary = board.summary;
    let heats = summary.stages.iter().flat_map(|stage| &stage.heats);
    let line = heats.rev().find_map(|heat| heat.entrants.iter().find(|line| line.name == name));
    let last = || summary.races.iter().rev().find_map(|race| Some((race, part_in(race, name)?)));
    let overall = summary.standings.iter().find(|place| place.name == name);
    let bot = overall.and_then(|overall| Some((overall, summary.bot_in(overall.seat)?)));
    html! {
        @if let Some((overall, bot)) = bot {
            @if bot.rung.races > 0 {
                (ordinal(overall.place)) " of " (summary.standings.len()) ", rated " (rating(bot.rung.rating)) ". "
            }
            a href=(board.link(Page::Bot(bot.number()))) { "Its races and faults" }
        } @else if let Some((overall, (race, part))) = overall.zip(last()) {
            (ordinal(overall.place)) " of " (summary.standings.len()) " overall. "
            a href=(board.link(Page::Race(race.race))) { (part) }
        } @else if let Some(line) = line {
            "Seed " (line.total.seeding)
        }
    }
}

/// What `name` is told of `race` if it is their last, unless they weren't called to it.
fn part_in(race: &ShownRace, name: &str) -> Option<String> {
    let result = race.results.iter().find(|result| result.recorded.name == name);
    let mut others = race.no_shows.iter().chain(race.stopped.iter().flatten());
    if result.is_none() && others.all(|other| other != name) {
        return None;
    }
    let Some(result) = result.filter(|_| race.counts) else {
        let words =
            if race.counts { "You missed your last race" } else { "Your last race doesn't count" };
        return Some(words.to_owned());
    };
    Some(match (result.place().map(ordinal), fights::verb(result), result.penalty_seconds()) {
        (None, ..) => "You were disqualified from your last race".to_owned(),
        (_, Some(verb), _) => format!("You {verb} your last match"),
        (Some(place), _, Some(_)) => format!("{place} in your last race, after a penalty"),
        (Some(place), ..) => format!("{place} in your last race"),
    })
}
