//! A tournament between races: when you fly next, how you stand, and the race that has just ended.

use std::time::Duration;

use macroquad::prelude::Color;

use super::invitation::Invitation;
use super::overlay::Overlay;
use super::review::Review;
use crate::app::Context;
use crate::platform::{Connection, site};
use crate::screens::tables::Tables;
use crate::session::{News, RaceResults, Session};
use crate::ui::layout::Area;
use crate::ui::palette::{DIM, FUEL, GOOD, TEXT};
use crate::ui::{Form, FormState, Style, Width, ordinal};

/// How long an announcement stays over a race.
const NEWS_LASTS: Duration = Duration::from_secs(20);
/// The share of a projector's width that the QR code takes.
const INVITATION_SHARE: f32 = 0.32;

/// Draws the tournament's tables, and gives what the player has opened over it.
pub(super) fn frame(
    cx: &mut Context,
    state: &mut FormState,
    review: &mut Review,
    news: &News,
    connection: &Connection,
    invitation: Option<&Invitation>,
) -> Option<Overlay> {
    let (canvas, welcome, bulletin) = (&cx.canvas, news.welcome.as_ref()?, news.bulletin.as_ref()?);
    let (mut page, is_roomy) = (canvas.viewport.page(), canvas.viewport.is_roomy());
    let on_show = invitation.filter(|_| is_roomy && Invitation::is_on_show(news));
    let beside = on_show.map(|invitation| (invitation, page.cut_right(page.w * INVITATION_SHARE)));
    let mut form = Form::dialog_in(page, canvas, &cx.input, state, &welcome.server, Width::Wide);
    if let Some((invitation, place)) = beside {
        invitation.draw(canvas, place);
    }

    form.paragraph(&bulletin.next, if is_roomy { Style::TITLE } else { Style::LABEL }.tinted(GOOD));
    if let Some(words) = &bulletin.announcement {
        form.note(words, FUEL);
    }
    let name = &welcome.name;
    // Others read a projector, and can't press its button.
    let own = match news.is_spectator {
        true => format!("Scoreboard: {}", bulletin.scoreboard),
        false => format!("You are checked in as {name}."),
    };
    form.note(&own, DIM);
    if !news.is_spectator && form.button("Practise while you wait") {
        connection.with(Session::practise);
    }

    if !bulletin.table.is_empty() {
        form.split(0.64);
    }
    review.photo_finish(cx, &mut form, news, connection);
    let tables = Tables {
        livery_of: &|name| news.livery_of(name),
        was_assisted: &|name| news.was_assisted(name),
        own: name,
    };
    match &news.results {
        Some(RaceResults { course, standings }) => {
            let own = standings.iter().find(|line| line.name == *name);
            let place = own.map(|own| format!("You came {}", ordinal(own.place as usize)));
            let title = place.as_deref().unwrap_or("Last race").to_uppercase();
            tables.race(&mut form, &title, Some(course), standings);
        }
        None => form
            .note("Races start here by themselves. You fly in yours, and watch the others.", TEXT),
    }
    if !bulletin.table.is_empty() {
        form.next_column();
        let lines =
            bulletin.table.iter().map(|(place, name, points)| (*place as usize, &**name, *points));
        tables.totals(&mut form, &bulletin.title.to_uppercase(), &Vec::from_iter(lines));
    }

    let wants_menu = form.back("Menu");
    review.button(&mut form, news);
    if !news.is_spectator && form.action("Scoreboard") {
        show_scoreboard(cx, news);
    } else if (news.is_spectator || is_roomy) && invitation.is_some() && form.action("QR code") {
        return Some(Overlay::Invitation(FormState::default()));
    }
    wants_menu.then(Overlay::menu)
}

pub(super) fn show_scoreboard(cx: &mut Context, news: &News) {
    let url = news.bulletin.as_ref().map_or("", |bulletin| &bulletin.scoreboard);
    let entrant = news.welcome.as_ref().filter(|_| !news.is_spectator);
    if let Err(why) = site::show_scoreboard(url, entrant.map_or("", |welcome| &welcome.name)) {
        cx.notify(why);
    }
}

/// What a tournament has to say over a race. Only a pause distracts a pilot in flight.
pub(super) fn banner<'a>(
    cx: &Context,
    news: &'a News,
    is_flying: bool,
) -> Option<(&'a str, Color)> {
    let bulletin = news.bulletin.as_ref()?;
    let announcement = news.chat.back().filter(|remark| cx.now < remark.heard + NEWS_LASTS);
    match (&bulletin.pause, announcement) {
        (Some(pause), _) => Some((pause, FUEL)),
        _ if is_flying => None,
        (None, Some(remark)) => Some((&remark.words, FUEL)),
        (None, None) => Some((&bulletin.next, GOOD)),
    }
}
