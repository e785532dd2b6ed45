//! A race's results, beside the standings that they lead to.

use latehome_net::wire::LobbyView;
use latehome_shared::outcome::{Outcome, Standing};
use latehome_shared::time::Millis;
use macroquad::prelude::KeyCode;

use super::lobby::roster::readiness;
use super::review::Review;
use super::{ballot, chat, podium};
use crate::app::Context;
use crate::platform::Connection;
use crate::scene::analysis::homecoming;
use crate::screens::flying;
use crate::screens::rules::round_name;
use crate::screens::tables::{Tables, verdict};
use crate::session::{News, RaceResults};
use crate::ui::palette::{DIM, GOOD, TEXT, WARP};
use crate::ui::{Form, FormState, Width};

/// Where the player has asked to go from the results.
pub(super) enum Departure {
    Chat,
    Lobby,
    /// The server has closed, so there is nothing else to do.
    Leave,
}

/// Those who arrived having aged least, and by how much they had.
fn youngest(results: &[Standing]) -> Option<(Vec<&str>, Millis)> {
    let age = |line: &Standing| {
        if let Outcome::Finished { ship, .. } = line.outcome { Some(ship) } else { None }
    };
    let least = results.iter().filter_map(age).min()?;
    Some((
        results
            .iter()
            .filter(|line| age(line) == Some(least))
            .map(|line| line.name.as_str())
            .collect(),
        least,
    ))
}

fn headline(results: &[Standing], lobby: &LobbyView, own: &str) -> String {
    let standings = lobby.standings();
    let winners = Vec::from_iter(
        standings.iter().filter(|&&(place, ..)| place == 1).map(|&(_, name, _)| name),
    );
    match winners[..] {
        [winner] if lobby.is_cup_over() && winner == own => "You win the cup!".to_owned(),
        [winner] if lobby.is_cup_over() => format!("{winner} wins the cup!"),
        [ref others @ .., last] if lobby.is_cup_over() => {
            format!("{} and {last} share the cup!", others.join(", "))
        }
        _ => verdict(results, own),
    }
}

pub(super) fn frame(
    cx: &Context,
    state: &mut FormState,
    review: &mut Review,
    news: &News,
    connection: &Connection,
) -> Option<Departure> {
    let (Some(RaceResults { course, standings: results }), Some(lobby), Some(welcome)) =
        (&news.results, &news.lobby, &news.welcome)
    else {
        return Some(Departure::Lobby);
    };
    let title = headline(results, lobby, &welcome.name);
    let mut form = Form::dialog(&cx.canvas, &cx.input, state, &title, Width::Wide);
    let is_closed = news.ending.is_some();
    match is_closed {
        true => form.note("The server has closed.", DIM),
        false => form.note(&readiness(lobby), GOOD),
    }
    let chat_lines = chat::lines(cx, news, form.column().w).take(3).count();
    if chat_lines > 0 {
        form.block(chat::height(chat_lines as u8), |_, place| chat::draw(cx, news, place));
    }
    let own = results.iter().find(|line| line.name == welcome.name);
    let story = match (own, results.first()) {
        (Some(own), _) => homecoming("you", own.outcome),
        (None, winner) => winner.and_then(|winner| homecoming(&winner.name, winner.outcome)),
    };
    form.note(&story.unwrap_or_default(), TEXT);
    if let Some((names, age)) = youngest(results) {
        form.note(&format!("Youngest home, having aged only {age} s: {}", names.join(", ")), WARP);
    }

    form.split(0.6);
    review.photo_finish(cx, &mut form, news, connection);
    let tables = Tables { livery_of: &|name| news.livery_of(name), own: &welcome.name };
    if lobby.is_cup_over() {
        podium::draw(&mut form, news, lobby);
    }
    tables.race(&mut form, &course.map().name, course, results, true);
    form.next_column();
    let title = match lobby.rules.cup {
        0 => "STANDINGS".to_owned(),
        _ if lobby.is_cup_over() => "FINAL STANDINGS".to_owned(),
        races => {
            format!("after {} {} of {races}", round_name(&lobby.rules), lobby.flown).to_uppercase()
        }
    };
    tables.totals(&mut form, &title, &lobby.standings());
    if lobby.is_cup_over() {
        podium::tally(&mut form, lobby);
    }

    if is_closed {
        let is_leaving = form.back("Leave");
        review.button(&mut form, news);
        return is_leaving.then_some(Departure::Leave);
    }
    let again = if lobby.is_cup_over() { "Rematch" } else { "Ready" };
    let is_ready = !news.is_spectator && form.main_action(again);
    if is_ready {
        connection.with(|session| session.set_ready(true));
    }
    let wants_chat = form.action("Chat") || flying::shortcut(cx, KeyCode::T);
    review.button(&mut form, news);
    let wants_lobby = form.back("Lobby");
    ballot::rows(cx, &mut form, news, connection);
    (wants_lobby || is_ready).then_some(Departure::Lobby).or(wants_chat.then_some(Departure::Chat))
}
