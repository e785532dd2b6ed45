//! A tournament between races: when you fly next, how you stand, and the race that has just ended.

use latehome_net::wire::Bulletin;
use macroquad::prelude::{Rect, vec2};

use super::flying;
use super::results::Table;
use crate::app::Context;
use crate::session::SessionView;
use crate::ui::canvas::Align::{Centre, Left};
use crate::ui::palette::{DIM, FUEL, GOOD, TEXT};
use crate::ui::{self, ordinal};

/// Draws it, and says whether the game's menu is wanted.
pub(super) fn draw(cx: &Context, session: &SessionView, bulletin: &Bulletin) -> bool {
    let (canvas, Some(welcome)) = (&cx.canvas, session.welcome()) else { return false };
    let room = ui::dialog(canvas, &welcome.server, vec2(1040.0, 648.0));
    let line = |words: &str, top: f32, size: f32, colour| {
        canvas.text(
            &canvas.fitted(words, size, room.w),
            vec2(room.x, room.y + top),
            (size, colour, Left),
        );
    };
    line(
        &bulletin.next,
        22.0,
        if canvas.width(&bulletin.next, 28.0) <= room.w { 28.0 } else { 20.0 },
        GOOD,
    );
    let announced =
        bulletin.announcement.iter().flat_map(|words| canvas.wrapped(words, 16.0, room.w));
    announced.take(2).zip([50.0, 70.0]).for_each(|(words, top)| line(&words, top, 16.0, FUEL));
    line(
        &format!("You are here as {}. Scoreboard: {}", welcome.name, bulletin.scoreboard),
        room.h,
        16.0,
        DIM,
    );

    let table = Table {
        canvas,
        flight: session.flight(),
        own: &welcome.name,
        top: room.point() + vec2(0.0, 98.0),
    };
    match session.flight().and_then(|flight| flight.results()) {
        Some(results) => {
            let own = results.iter().find(|line| line.name == welcome.name);
            let title = own.map_or("LAST RACE".to_owned(), |own| {
                format!("YOU CAME {}", ordinal(own.place as usize).to_uppercase())
            });
            table.race(&title, results, None);
        }
        None => {
            let middle = Rect { w: 660.0, ..room }.center();
            canvas.text("Races start here by themselves", middle, (20.0, TEXT, Centre));
            canvas.text(
                "You fly in yours, and watch the others",
                middle + vec2(0.0, 28.0),
                (16.0, DIM, Centre),
            );
        }
    }
    let lines = bulletin
        .table
        .iter()
        .map(|(place, name, points)| (*place as usize, name.as_str(), *points));
    table.totals(&bulletin.title.to_uppercase(), room.w, lines);
    flying::menu_wanted(cx)
}

/// What a tournament has to say over a race.
pub(super) fn overlay(cx: &Context, session: &SessionView, bulletin: &Bulletin, is_flying: bool) {
    let foot = cx.canvas.size.y;
    if let Some(words) = &bulletin.pause {
        return ui::banner(&cx.canvas, words, FUEL, foot / 3.0);
    }
    // Nothing distracts a pilot in flight.
    if !is_flying {
        let news = session.chat().back().filter(|remark| (cx.now - remark.heard).as_secs() < 20);
        let (words, colour) = news.map_or((&bulletin.next, GOOD), |remark| (&remark.words, FUEL));
        ui::banner(&cx.canvas, words, colour, foot - 132.0);
    }
}
