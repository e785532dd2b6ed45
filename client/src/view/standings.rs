//! Places and gaps, as the race stands.

use latehome_shared::race::Outcome;
use macroquad::prelude::vec2;

use super::RaceView;
use super::ships::colour_of;
use crate::scene::Figure;
use crate::ui::canvas::Align::{Left, Right};
use crate::ui::canvas::Canvas;
use crate::ui::ordinal;
use crate::ui::palette::{DIM, FAINT, PANEL, TEXT};

/// Lines, and the size of their text: for a pilot, and for a room that is watching a projector.
const FOR_A_PILOT: (usize, f32) = (6, 14.0);
const FOR_A_ROOM: (usize, f32) = (12, 20.0);

pub(super) fn draw(canvas: &Canvas, view: &RaceView, subject: &Figure) {
    let scene = &view.scene;
    let focus = scene.own.unwrap_or(subject.id);
    let Some(row) = view.order.iter().position(|&(_, id)| id == focus) else { return };
    let (most, size) = if scene.own.is_some() { FOR_A_PILOT } else { FOR_A_ROOM };
    let (shown, pitch, width) = (view.order.len().min(most), size + 7.0, size * 15.5);
    let top = if scene.own.is_some() { 64.0 } else { 16.0 };
    canvas.rectangle(
        vec2(10.0, 10.0),
        vec2(width, top + pitch * shown as f32),
        PANEL.with_alpha(0.6),
    );
    if scene.own.is_some() {
        let place = ordinal(view.order[row].0);
        canvas.text(&place, vec2(20.0, 52.0), (40.0, TEXT, Left));
        let of = format!("of {}", view.order.len());
        canvas.text(&of, vec2(28.0 + canvas.width(&place, 40.0), 52.0), (20.0, DIM, Left));
    }

    for line in 0..shown {
        // The last line is the focus's own, if it is further down.
        let index = if line + 1 == shown { row.max(line) } else { line };
        let (place, id) = view.order[index];
        let (figure, y) = (scene.figure(id), top + pitch * (line as f32 + 0.75));
        if id == focus {
            canvas.rectangle(
                vec2(10.0, y - pitch * 0.75),
                vec2(width, pitch),
                FAINT.with_alpha(0.8),
            );
        }
        let gap = match figure.arrival {
            Some(Outcome::Finished { earth, .. }) => format!("{earth}"),
            _ if figure.ship.is_done(&scene.course) => "out".to_owned(),
            _ if index == 0 => String::new(),
            _ => format!("+{:.1} s", view.splits.gap(scene, view.order[0].1, id)),
        };
        let ink = if id == focus { TEXT } else { DIM };
        canvas.text(&place.to_string(), vec2(12.0 + size * 1.8, y), (size, ink, Right));
        if let Some(player) = &figure.player {
            canvas.sprite(
                canvas.sprites.ship(player.livery),
                vec2(12.0 + size * 2.7, y - size * 0.35),
                size * 0.5,
                colour_of(figure),
            );
        }
        canvas.text(
            &canvas.fitted(figure.name(), size, size * 7.8),
            vec2(12.0 + size * 3.6, y),
            (size, colour_of(figure).with_alpha(1.0), Left),
        );
        canvas.text(&gap, vec2(width + 2.0, y), (size, ink, Right));
    }
}
