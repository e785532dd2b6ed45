//! Places and gaps, as the race stands.

use latehome_shared::race::{Outcome, ShipId};
use macroquad::prelude::{Rect, vec2};

use super::Hud;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{DIM, FAINT, TEXT};
use crate::ui::{Style, ordinal};
use crate::view::ships::colour_of;

/// The most lines that a pilot is shown, and that a watcher is.
const PILOTS_LINES: usize = 6;
const WATCHERS_LINES: usize = 12;

impl Hud<'_> {
    pub(super) fn standings(&self) {
        let order = &self.view.order;
        if order.len() == 1 && self.layout.place.is_some() {
            // A pilot who flies alone has no place to be told.
            return;
        }
        let Some(own_row) = order.iter().position(|&(_, id)| id == self.subject.id) else { return };
        if let Some(place) = self.layout.place {
            self.own_place(own_row, place);
        }
        let Some(area) = self.layout.standings else { return };
        // A watcher's are large where they can be, for a room that is looking at a projector.
        let (most, style) = match (self.layout.place, self.canvas.viewport.is_roomy()) {
            (Some(_), _) => (PILOTS_LINES, Style::SMALL),
            (None, true) => (WATCHERS_LINES, Style::LABEL),
            (None, false) => (WATCHERS_LINES, Style::SMALL),
        };
        let pitch = style.line() + 2.0;
        let shown = order.len().min(most).min(((area.h - GAP) / pitch) as usize);
        self.panel(Rect { h: pitch * shown as f32 + GAP, ..area });
        for line in 0..shown {
            // The last line is the subject's own, if that is further down.
            let row = if line + 1 == shown { own_row.max(line) } else { line };
            let top = area.y + GAP / 2.0 + pitch * line as f32;
            self.line(row, Rect { y: top, h: pitch, ..area }, style);
        }
    }

    /// "3rd of 8", and where there are no standings, the gap to the leader.
    fn own_place(&self, row: usize, area: Rect) {
        let (canvas, order) = (self.canvas, &self.view.order);
        let style = if canvas.viewport.is_roomy() { Style::HEADLINE } else { Style::TITLE };
        let (place, mut rest) = (ordinal(order[row].0), area.padded(GAP));
        canvas.label(&place, rest.cut_left(canvas.width(&place, style).ceil()), style);
        let (of, beside) = (format!("of {}", order.len()), vec2(rest.x, rest.center().y));
        if self.layout.standings.is_some() || row == 0 {
            canvas.text(&of, beside, Style::BODY.tinted(DIM));
        } else {
            let half_line = vec2(0.0, Style::SMALL.line() / 2.0 - 1.0);
            canvas.text(&of, beside - half_line, Style::CAPTION);
            canvas.text(&self.gap(row, self.subject.id), beside + half_line, Style::CAPTION);
        }
    }

    fn line(&self, row: usize, place: Rect, style: Style) {
        let (canvas, (rank, id)) = (self.canvas, self.view.order[row]);
        let (figure, is_subject) = (self.view.scene.figure(id), id == self.subject.id);
        if is_subject {
            canvas.rectangle(place, FAINT.with_alpha(0.6));
        }
        let figures = style.tinted(if is_subject { TEXT } else { DIM }).right();
        let mut rest = place.padded(GAP / 2.0);
        canvas.label(&rank.to_string(), rest.cut_left(place.h), figures);
        let badge = rest.cut_left(place.h * 0.6);
        if let Some(player) = &figure.player {
            let picture = canvas.sprites.ship(player.livery);
            canvas.sprite(picture, badge.center(), badge.w * 0.55, colour_of(figure));
        }
        let gap = self.gap(row, id);
        canvas.label(&gap, rest.cut_right(canvas.width(&gap, style).ceil()), figures);
        canvas.label(figure.name(), rest, style.tinted(colour_of(figure).with_alpha(1.0)));
    }

    /// A ship's time if it is home, and otherwise how far it is behind the leader.
    fn gap(&self, row: usize, id: ShipId) -> String {
        let (scene, (_, leader)) = (&self.view.scene, self.view.order[0]);
        match scene.figure(id).arrival {
            Some(Outcome::Finished { earth, .. }) => earth.to_string(),
            _ if scene.figure(id).ship.is_done(&scene.course) => "out".to_owned(),
            _ if row == 0 => String::new(),
            _ => format!("+{:.1} s", self.view.splits.gap(scene, leader, id)),
        }
    }
}
