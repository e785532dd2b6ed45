//! Places and gaps as the race stands, or a time attack's best times.

use latehome_net::wire::BestTime;
use latehome_shared::flight::ShipId;
use latehome_shared::livery::Livery;
use latehome_shared::map::Team;
use latehome_shared::outcome::Outcome;
use latehome_shared::time::TICKS_PER_SECOND;
use macroquad::prelude::{Color, Rect, vec2};

use super::Hud;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{self, DANGER, DIM, FAINT, TEXT};
use crate::ui::{Style, ordinal};
use crate::view::ships::colour_of;

/// The most lines that a pilot is shown, and that a watcher is.
const PILOTS_LINES: usize = 6;
const WATCHERS_LINES: usize = 12;
/// The width of a time attack's table on a small screen, and its lines.
const SMALL_TABLE: f32 = 184.0;
const SMALL_TABLES_LINES: usize = 4;
/// That table is shown from the end of an attempt until this many ticks into the next.
const SMALL_TABLE_TICKS: f64 = 3.0 * TICKS_PER_SECOND as f64;
/// How much is left of a line that has a body right behind it.
const FAINTEST: f32 = 0.15;

/// One pilot's line.
struct StandingRow<'a> {
    /// Someone who has no time in a time attack has no place.
    place: Option<usize>,
    name: &'a str,
    livery: Option<Livery>,
    /// A team's mark is shown instead of the place.
    team: Option<Team>,
    colour: Color,
    /// Their time, how far they are behind, or their kills.
    time: String,
    /// Whether they would go out of a knockout, if the race ended now.
    is_in_danger: bool,
}

impl Hud<'_> {
    pub(super) fn standings(&self) {
        let (count, own_row) = self.rows();
        // A pilot who flies alone has no place to be told.
        let is_alone =
            count == 1 && self.layout.place.is_some() && self.view.commentary.best_times.is_none();
        let Some(own_row) = own_row.filter(|_| !is_alone) else { return };
        if let Some(place) = self.layout.place.filter(|_| self.view.scene.arena.is_none()) {
            self.own_place(own_row, count, place);
        }
        let is_between_attempts = self.view.commentary.best_times.is_some()
            && (self.subject.arrival.is_some() || self.view.scene.time().0 <= SMALL_TABLE_TICKS);
        // A watcher's are large where they can be, for a room that is looking at a projector.
        let (most, style) = match (self.layout.place, self.canvas.viewport.is_roomy()) {
            (Some(_), _) => (PILOTS_LINES, Style::SMALL),
            (None, true) => (WATCHERS_LINES, Style::LABEL),
            (None, false) => (WATCHERS_LINES, Style::SMALL),
        };
        let pitch = style.line() + 2.0;
        let height = |lines: usize| pitch * lines as f32 + GAP;
        let small_table = || {
            let (stage, lines) = (self.layout.stage, count.min(SMALL_TABLES_LINES));
            let wanted = Rect { w: SMALL_TABLE, h: height(lines), ..stage };
            is_between_attempts.then(|| self.canvas.float(wanted, stage))?
        };
        let Some(area) = self.layout.standings.or_else(small_table) else { return };
        let shown = count.min(most).min(((area.h - GAP) / pitch) as usize);
        self.canvas.reserve(Rect { h: height(shown), ..area });
        // A small table is up only for a moment, so it doesn't fade.
        let is_firm = self.layout.standings.is_none();
        match is_firm {
            true => self.firm_panel(area),
            false => self.panel(Rect { h: height(shown), ..area }),
        }
        for line in 0..shown {
            // The last line is the subject's own, if that is further down.
            let row = if line + 1 == shown { own_row.max(line) } else { line };
            let top = area.y + GAP / 2.0 + pitch * line as f32;
            let place = Rect { y: top, h: pitch, ..area };
            let strength = if is_firm { 1.0 } else { FAINTEST + 2.0 * self.clearance(place) };
            self.line(&self.row(row), row == own_row, place, style, strength.min(1.0));
        }
    }

    /// The subject's line in a time attack's table.
    pub(super) fn best_time(&self) -> Option<&BestTime> {
        self.view.commentary.best_times.as_ref()?.rows.get(self.rows().1?)
    }

    /// How many rows there are, and which is the subject's.
    fn rows(&self) -> (usize, Option<usize>) {
        match (&self.view.commentary.best_times, &self.view.commentary.order) {
            // The first ship makes the attempt, and the others are ghosts.
            (Some(table), _) => {
                let name = self.view.scene.figure(ShipId(0)).name();
                (table.rows.len(), table.rows.iter().position(|row| row.name == name))
            }
            (None, order) => (order.len(), order.iter().position(|&(_, id)| id == self.subject.id)),
        }
    }

    fn row(&self, index: usize) -> StandingRow<'_> {
        if let Some(table) = &self.view.commentary.best_times {
            let BestTime { place, name, livery, time } = &table.rows[index];
            let (place, colour) = (time.map(|_| *place as usize), palette::ship(*livery));
            let time = time.map_or("no time".to_owned(), |time| self.time_words(time));
            return StandingRow {
                place,
                name,
                livery: Some(*livery),
                team: None,
                colour,
                time,
                is_in_danger: false,
            };
        }
        let (scene, (place, id)) = (&self.view.scene, self.view.commentary.order[index]);
        let figure = scene.figure(id);
        let time = match (figure.arrival, &scene.arena) {
            (_, Some(_)) if figure.ship.has_given_up() => "away".to_owned(),
            (_, Some(arena)) => arena.tally.fighter(id).kills.to_string(),
            (Some(Outcome::Finished { earth, .. }), _) => self.time_words(earth),
            _ if figure.ship.is_done(&scene.course) => "out".to_owned(),
            _ if index == 0 => String::new(),
            _ => format!(
                "+{:.1} s",
                self.view.commentary.splits.gap(scene, self.view.commentary.order[0].1, id)
            ),
        };
        let livery = figure.player.as_ref().map(|player| player.livery);
        StandingRow {
            place: Some(place),
            name: figure.name(),
            livery,
            team: figure.team,
            colour: colour_of(figure),
            time,
            is_in_danger: self.view.options.in_danger.contains(&id),
        }
    }

    /// "3rd of 8", and where there are no standings, the time that goes with it.
    fn own_place(&self, index: usize, count: usize, area: Rect) {
        let (canvas, row) = (self.canvas, self.row(index));
        let style = if canvas.viewport.is_roomy() { Style::HEADLINE } else { Style::TITLE };
        let style = if row.is_in_danger { style.tinted(DANGER) } else { style };
        let mut rest = area.padded(GAP);
        let Some(place) = row.place.map(ordinal) else {
            return canvas.fitted_label("No time yet", rest, Style::LABEL.tinted(DIM));
        };
        canvas.label(&place, rest.cut_left(canvas.width(&place, style).ceil()), style);
        let (of, beside) = (format!("of {count}"), vec2(rest.x, rest.center().y));
        if self.layout.standings.is_some() || row.time.is_empty() {
            canvas.text(&of, beside, Style::BODY.tinted(DIM));
        } else {
            let half_line = vec2(0.0, Style::SMALL.line() / 2.0 - 1.0);
            canvas.text(&of, beside - half_line, Style::CAPTION);
            canvas.text(&row.time, beside + half_line, Style::CAPTION);
        }
    }

    /// Draws a row. Its `strength` falls as a body or a ship comes behind it, so that neither spoils the other.
    fn line(
        &self,
        row: &StandingRow<'_>,
        is_subject: bool,
        place: Rect,
        style: Style,
        strength: f32,
    ) {
        let canvas = self.canvas;
        if is_subject {
            canvas.rectangle(place, FAINT.with_alpha(0.6 * strength));
        }
        let colour = row.colour.with_alpha(strength);
        let ink = match (row.is_in_danger, is_subject) {
            (true, _) => DANGER,
            (false, true) => TEXT,
            (false, false) => DIM,
        };
        let figures = style.tinted(ink.with_alpha(strength)).right();
        let mut rest = place.padded(GAP / 2.0);
        let rank = rest.cut_left(place.h);
        match row.team {
            Some(team) => canvas.emblem(team, rank.center(), 0.36 * rank.h, colour),
            None => {
                canvas.label(&row.place.map(|it| it.to_string()).unwrap_or_default(), rank, figures)
            }
        }
        let badge = rest.cut_left(place.h * 0.6);
        if let Some(livery) = row.livery {
            let colour = colour.with_alpha(row.colour.a * strength);
            canvas.sprite(canvas.sprites.ship(livery), badge.center(), badge.w * 0.55, colour);
        }
        canvas.label(&row.time, rest.cut_right(canvas.width(&row.time, style).ceil()), figures);
        canvas.label(row.name, rest, style.tinted(colour).for_name());
    }
}
