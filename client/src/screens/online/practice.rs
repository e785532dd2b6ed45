//! An entrant's free flight while they wait, beside word of when they race.

use super::lobby::{draw_warm_up, for_the_panel};
use super::overlay::Overlay;
use super::tournament;
use crate::app::Context;
use crate::platform::Connection;
use crate::session::{News, Session};
use crate::ui::layout::Area;
use crate::ui::palette::{DIM, FUEL, GOOD};
use crate::ui::{Form, FormState};
use crate::view::RaceView;

/// The panel's height on an upright screen, and its width on any other.
const PANEL_HEIGHT: f32 = 210.0;
const PANEL_WIDTH: f32 = 340.0;

/// Draws the warm-up and its panel, and gives what the player has opened over them.
pub(super) fn frame(
    cx: &mut Context,
    state: &mut FormState,
    warm_up: &mut RaceView,
    news: &News,
    connection: &Connection,
) -> Option<Overlay> {
    let (viewport, bulletin) = (cx.canvas.viewport, news.bulletin.as_ref()?);
    let mut playground = viewport.page();
    let panel = match viewport.is_portrait() {
        true => playground.cut_bottom(PANEL_HEIGHT),
        false => playground.cut_right(PANEL_WIDTH),
    };
    draw_warm_up(cx, warm_up, playground);

    let input = for_the_panel(&cx.input, true);
    let mut form = Form::panel(&cx.canvas, &input, state, "Practice", panel);
    form.note(&bulletin.next, GOOD);
    if let Some(words) = &bulletin.announcement {
        form.note(words, FUEL);
    }
    form.note("You are taken to your race when it starts.", DIM);
    if form.action("Stop") {
        connection.with(Session::stop_practising);
    }
    let (wants_scoreboard, wants_menu) = (form.action("Scoreboard"), form.back("Menu"));
    if wants_scoreboard {
        tournament::show_scoreboard(cx, news);
    }
    wants_menu.then(Overlay::menu)
}
