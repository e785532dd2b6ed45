//! Who is in the lobby, and what they have been saying.

use std::time::Duration;

use latehome_net::wire::{LobbyView, Member};
use macroquad::prelude::{Rect, Vec2, vec2};

use crate::app::Context;
use crate::session::SessionView;
use crate::ui::canvas::Align::{Left, Right};
use crate::ui::palette::{self, DANGER, DIM, FAINT, FUEL, GOOD, PANEL, TEXT};

const COLUMNS: usize = 4;
const ROWS: usize = 8;
const CHAT_LINES: usize = 5;
const CHAT_LASTS: Duration = Duration::from_secs(90);

pub(super) fn roster(cx: &Context, session: &SessionView, lobby: &LobbyView, arena: Rect) {
    let canvas = &cx.canvas;
    let columns = if lobby.pilots.len() > 9 { COLUMNS } else { 3 };
    let pitch = vec2((arena.w - 16.0) / columns as f32, 26.0);
    let cell = |index: usize| {
        vec2(10.0, 10.0) + pitch * vec2((index % columns) as f32, (index / columns) as f32)
    };
    let shown =
        if lobby.pilots.len() > COLUMNS * ROWS { COLUMNS * ROWS - 1 } else { lobby.pilots.len() };
    for (index, pilot) in lobby.pilots.iter().take(shown).enumerate() {
        let is_own = session.welcome().is_some_and(|welcome| welcome.name == pilot.name);
        canvas.rectangle(cell(index), pitch - vec2(4.0, 2.0), if is_own { FAINT } else { PANEL });
        member(cx, pilot, cell(index), pitch.x - 4.0, lobby.flown > 0);
    }
    let more =
        (lobby.pilots.len() > shown).then(|| format!("and {} more", lobby.pilots.len() - shown));
    if let Some(words) =
        more.or((lobby.spectators > 0).then(|| format!("{} watching", lobby.spectators)))
    {
        canvas.text(&words, cell(shown) + vec2(8.0, 17.0), (14.0, DIM, Left));
    }
}

/// A ready mark, the ship, the name, the points and the ping.
fn member(cx: &Context, pilot: &Member, corner: Vec2, width: f32, scored: bool) {
    let (canvas, at) = (&cx.canvas, |x| corner + vec2(x, 17.0));
    if pilot.ready {
        canvas.line(corner + vec2(6.0, 12.0), corner + vec2(10.5, 17.5), 2.5, GOOD);
        canvas.line(corner + vec2(9.5, 17.5), corner + vec2(18.0, 6.0), 2.5, GOOD);
    } else {
        canvas.dotted_circle(corner + vec2(12.0, 12.0), 5.0, 4.0, DIM.with_alpha(0.6));
    }
    canvas.badge(pilot.livery, corner + vec2(32.0, 12.0), 9.0);
    let (ping, colour) =
        if pilot.here { (format!("{} ms", pilot.ping), DIM) } else { ("away".to_owned(), DANGER) };
    canvas.text(&ping, at(width - 6.0), (12.0, colour, Right));
    if scored {
        canvas.text(&pilot.points.to_string(), at(width - 48.0), (14.0, FUEL, Right));
    }
    let room = width - if scored { 120.0 } else { 92.0 };
    canvas.text(
        &canvas.fitted(&pilot.name, 16.0, room),
        at(46.0),
        (16.0, palette::ship(pilot.livery), Left),
    );
}

pub(super) fn chat(cx: &Context, session: &SessionView, arena: Rect) {
    let (canvas, room) = (&cx.canvas, arena.w - 330.0);
    let recent = session.chat().iter().filter(|remark| cx.now < remark.heard + CHAT_LASTS);
    let lines = recent.flat_map(|remark| {
        let (words, colour) = if remark.name.is_empty() {
            (remark.words.clone(), FUEL)
        } else {
            (format!("{}: {}", remark.name, remark.words), TEXT)
        };
        canvas.wrapped(&words, 16.0, room).into_iter().map(move |line| (line, colour))
    });
    for (row, (line, colour)) in Vec::from_iter(lines).iter().rev().take(CHAT_LINES).enumerate() {
        canvas.text(
            line,
            vec2(16.0, arena.bottom() - 16.0 - 22.0 * row as f32),
            (16.0, *colour, Left),
        );
    }
}
