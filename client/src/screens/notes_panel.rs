//! What a bot had said and logged by one tick of a replay.

use latehome_shared::names;
use latehome_shared::replay::notes::{ASK_EVERY, BotNotes};
use latehome_shared::time::Tick;
use macroquad::prelude::{Color, Rect, vec2};

use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{DIM, FUEL, PANEL, TEXT};

/// The most bytes that are shown of one line.
const LONGEST_LINE: usize = 400;
/// The height of a line of the panel.
const ROW: f32 = Style::SMALL.line();

/// The part of `room` that `notes` can fill. Without a log that is a heading and three lines.
pub(super) fn needed(mut room: Rect, notes: &BotNotes) -> Rect {
    if notes.log.is_empty() { room.cut_bottom(room.h.min(4.0 * ROW + 2.5 * GAP)) } else { room }
}

/// Draws the `notes` of the bot called `name` in `place`, as they stood at `now`: its last words, and under
/// them as much of the end of its log as fits, each line beside its tick.
pub(super) fn draw(canvas: &Canvas, place: Rect, name: &str, notes: &BotNotes, now: Tick) {
    canvas.panel(place, PANEL);
    let area = place.inset(GAP);
    let row = |index: usize| Rect { y: area.y + ROW * index as f32, h: ROW, ..area };
    let (mut heading, clock) = (row(0), format!("tick {now}"));
    let clock_place = heading.cut_right(canvas.width(&clock, Style::SMALL));
    canvas.label(&clock, clock_place, Style::SMALL.right());
    canvas.label(name, heading, Style::CAPTION.for_name());

    // Every figure is taken to be as wide as a nought, so that the lines don't jitter.
    let digits = now.0.max(100).ilog10() + 1;
    let gutter = canvas.width("0", Style::SMALL) * digits as f32;
    let wrapped = |text: &[u8]| {
        let text =
            String::from_utf8_lossy(&text[..text.len().min(LONGEST_LINE)]).replace('\t', " ");
        canvas.wrapped(&names::printable(&text), Style::SMALL, area.w - gutter - GAP)
    };
    let write = |index: usize, tick: Tick, lines: &[String], colour: Color| {
        let mut place = row(index);
        let margin = place.cut_left(gutter);
        canvas.text(
            &tick.to_string(),
            vec2(margin.right(), margin.center().y),
            Style::CAPTION.right(),
        );
        canvas.lines(lines, place, Style::SMALL.tinted(colour));
    };

    let rows = (area.h / ROW) as usize;
    let mut top = 1;
    if let Some((tick, words)) = notes.said_by(now).filter(|(_, words)| !words.trim().is_empty()) {
        let mut lines = wrapped(words.as_bytes());
        lines.truncate(if notes.log.is_empty() { rows.saturating_sub(top) } else { rows / 2 });
        write(top, tick, &lines, FUEL);
        top += lines.len();
    }
    let mut bottom = rows;
    for (tick, line) in notes.logged_by(now) {
        if bottom <= top {
            break;
        }
        let mut lines = wrapped(line);
        lines.truncate(bottom - top);
        // A blank line takes a row too.
        bottom -= lines.len().max(1);
        write(bottom, tick, &lines, if now.since(tick) < ASK_EVERY { TEXT } else { DIM });
    }
}
