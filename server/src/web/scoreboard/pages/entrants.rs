//! Who is checked in, which heat they are in, and about when it flies.

use latehome_formats::report::counted;
use latehome_net::web::PAGE_PATH;
use maud::{Markup, html};

use super::pieces::{entrant, ordinal, pane, rating};
use super::{Board, league};
use crate::tournament::bracket::SeatStatus;
use crate::tournament::live_status::{
    EntrantStatus, LiveStatus, Outlook, Phase, Wait, running_order,
};
use crate::tournament::summary::Summary;
use crate::web::alphabet;

/// Such as "4 of 60 checked in", if anyone has to be.
pub(super) fn check_in_count(status: &LiveStatus) -> Option<String> {
    let each = Vec::from_iter(status.entrants.iter().filter_map(|it| presence(status, it)));
    let here = each.iter().filter(|&&is_here| is_here).count();
    (!each.is_empty()).then(|| format!("{here} of {} checked in", each.len()))
}

/// Whether they are checked in, as long as that matters.
fn presence(status: &LiveStatus, each: &EntrantStatus) -> Option<bool> {
    let is_open = !matches!(status.state, Phase::Finished | Phase::Stopped);
    each.is_checked_in.filter(|_| is_open && each.outlook != Outlook::Out)
}

pub(super) fn tick(is_here: bool) -> Markup {
    let label = if is_here { "checked in" } else { "not checked in" };
    html! { span.tick.here[is_here] role="img" aria-label=(label) {} }
}

pub(super) fn list(Board { status, .. }: Board<'_>) -> Markup {
    let is_waiting = matches!(status.state, Phase::Held | Phase::Paused | Phase::Stuck);
    pane(
        "entrants",
        &html! {
            h2 { "Entrants" @if is_waiting { span { "times from the start" } } }
            (rows(status))
        },
    )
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
        Outlook::Waiting(_) if status.state == Phase::Stopped => "still to fly".to_owned(),
        Outlook::Waiting(Wait { races: 0, .. }) => "flies next".to_owned(),
        Outlook::Waiting(Wait { minutes, .. }) => format!("in about {minutes} min"),
        Outlook::OnLadder => "flies in every round".to_owned(),
        Outlook::Through => "going through".to_owned(),
        Outlook::Done => "has flown".to_owned(),
        Outlook::Out if status.state == Phase::Finished => return String::new(),
        Outlook::Out => return "Out".to_owned(),
    };
    format!("{} · {when}", each.heat.as_deref().unwrap_or("Entered"))
}

/// What someone who has found their name is shown, on every page.
pub(super) fn card(Board { summary, status, links }: Board<'_>, name: &str) -> Markup {
    let each = status.entrants.iter().find(|each| each.name == name);
    let presence = each.and_then(|each| presence(status, each));
    html! {
        h3 { (entrant(name, each.map_or(SeatStatus::Entered, |each| each.status))) }
        button.button #forget { "Not me" }
        @match presence {
            Some(true) => p.presence { (tick(true)) "Checked in" },
            Some(false) => p.presence.away {
                (tick(false)) "Not checked in"
                @if links.has_game { a href=(PAGE_PATH) { "Check in now" } }
            },
            None => {},
        }
        @if let Some(each) = each {
            p.outlook { (outlook(status, each)) }
            p.dim { (standing(summary, name)) }
        } @else {
            p.dim { "Nobody in this tournament has that name." }
        }
    }
}

fn outlook(status: &LiveStatus, each: &EntrantStatus) -> Markup {
    let heat = each.heat.as_deref().unwrap_or_default();
    html! {
        @match &each.outlook {
            Outlook::Flying(number) => {
                @let race = number.and_then(|number| status.live_race(number));
                "Flying now in " a href=[number.map(|number| format!("/race/{number}"))] { (heat) }
                @if let Some(race) = race.and_then(|race| race.progress.as_ref()).filter(|race| race.seconds > 0) {
                    @for (place, _) in running_order(race).iter().filter(|(_, (_, pilot))| pilot.name == each.name) {
                        ": " b { (ordinal(*place)) " of " (race.pilots.len()) }
                    }
                }
            }
            Outlook::Waiting(Wait { title, races, minutes }) => {
                (title) ": "
                @match (races, status.state) {
                    (_, Phase::Stopped) => "still to fly",
                    (0, _) => b { "you fly next" },
                    (_, Phase::Running) => { b { "in about " (minutes) " min" } ", after " (counted(*races, "race")) }
                    _ => { b { "about " (minutes) " min" } " after racing starts" }
                }
            }
            Outlook::OnLadder => {},
            Outlook::Through => { (heat) ": as things stand, " b { "you go through" } }
            Outlook::Done => { (heat) ": you have flown your races" }
            Outlook::Out => @if status.state != Phase::Finished { "You have no more races" },
        }
    }
}

/// Their seed, and once they have flown, their place and their races.
fn standing(summary: &Summary, name: &str) -> Markup {
    let heats = summary.stages.iter().flat_map(|stage| &stage.heats);
    let lines = Vec::from_iter(
        heats.filter_map(|heat| Some((heat, heat.entrants.iter().find(|line| line.name == name)?))),
    );
    let flown = lines.iter().flat_map(|(heat, line)| heat.races.iter().zip(&line.places));
    let last = flown.filter_map(|(race, place)| race.zip(*place)).next_back();
    let overall = summary.standings.iter().find(|place| place.name == name);
    let bot = overall.and_then(|overall| Some((overall, summary.bot_in(overall.seat)?)));
    html! {
        @if let Some((overall, bot)) = bot {
            @if bot.rung.races > 0 {
                (ordinal(overall.place)) " of " (summary.standings.len()) ", rated " (rating(bot.rung.rating)) ". "
            }
            a href=(league::address(bot)) { "Its races and faults" }
        } @else if let Some((overall, (race, place))) = overall.zip(last) {
            (ordinal(overall.place)) " of " (summary.standings.len()) " overall. "
            a href={ "/race/" (race) } { (ordinal(place)) " in your last race" }
        } @else if let Some((_, line)) = lines.last() {
            "Seed " (line.seeding)
        }
    }
}
