//! Pilots in rows, as large as their number allows, and with nothing to scroll.

use latehome_shared::livery::Livery;
use latehome_shared::map::Team;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use crate::screens::tables::assist_mark;
use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING, Viewport};
use crate::ui::palette::{self, DANGER, DIM, FAINT, PANEL, TEXT};
use crate::view::team_name;

/// The least and the most distance from one row to the next, on a large screen and on a small one.
const WALL_PITCH: [f32; 2] = [30.0, 76.0];
const HAND_PITCH: [f32; 2] = [30.0, 52.0];
/// The least and the most width of a column.
const NARROWEST: f32 = 290.0;
const WIDEST: f32 = 940.0;
/// A row has room for an aside if it is this many times as wide as it is high.
const ROOM_FOR_ASIDE: f32 = 9.0;
const ROW_GAP: f32 = 3.0;
const ROW: Color = Color::new(0.09, 0.11, 0.21, 0.92);

/// How a pilot stands in a knockout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Fate {
    #[default]
    Safe,
    /// They are about to go out, or just have.
    InDanger,
    LongOut,
}

/// One pilot's row.
#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    pub(super) place: Option<u32>,
    pub(super) name: &'a str,
    pub(super) livery: Option<Livery>,
    pub(super) team: Option<Team>,
    /// What the row is about: points, a time or kills.
    pub(super) figure: String,
    /// Words before the figure, where there is room, and their colour.
    pub(super) aside: Option<(String, Color)>,
    /// The share of the row that is filled with the pilot's colour.
    pub(super) bar: f32,
    pub(super) fate: Fate,
    pub(super) is_own: bool,
    pub(super) is_assisted: bool,
}

impl Row<'_> {
    pub(super) fn draw(&self, canvas: &Canvas, place: Rect) {
        let style = match place.h {
            56.0.. => Style::HEADLINE,
            36.0.. => Style::TITLE,
            _ => Style::LABEL,
        };
        let style = if canvas.viewport.is_roomy() || place.h < 36.0 { style } else { Style::LABEL };
        let own_colour = self.team.map(palette::team).or(self.livery.map(palette::ship));
        let colour = own_colour.filter(|_| self.fate != Fate::LongOut).unwrap_or(DIM);
        let ink = match self.fate {
            Fate::Safe => TEXT,
            Fate::InDanger => DANGER,
            Fate::LongOut => DIM,
        };
        if self.is_own {
            canvas.panel(place.inset(-1.5), TEXT);
        }
        canvas.panel(place, if self.is_own { FAINT } else { ROW });
        let (fill, share) =
            if self.fate == Fate::InDanger { (DANGER, 1.0) } else { (colour, self.bar) };
        let bar = place.inset(2.0);
        let bar = Rect { w: bar.w * share.clamp(0.0, 1.0), ..bar };
        canvas.rectangle(bar, fill.with_alpha(0.2));
        canvas.rectangle(Rect { y: bar.bottom() - 2.0, h: 2.0, ..bar }, fill.with_alpha(0.8));

        let mut rest = place.padded(GAP.max(place.h / 5.0));
        if let Some(rank) = self.place {
            let digits = rest.cut_left(canvas.width("00", style).ceil());
            canvas.fitted_label(&rank.to_string(), digits, style.tinted(ink).right());
        }
        let size = style.line().min(place.h) * 0.42;
        let badge = rest.cut_left(2.0 * size).center();
        if let Some(livery) = self.livery {
            canvas.ship(livery, badge, size, Vec2::X, colour);
        }
        let mut write = |words: &str, style: Style, least: f32| {
            let width = canvas.width(words, style).ceil().max(least);
            canvas.label(words, rest.cut_right(width), style.right());
        };
        let aside = self.aside.as_ref().filter(|_| place.w >= ROOM_FOR_ASIDE * place.h.min(40.0));
        // Figures of different lengths would put the asides out of line.
        write(&self.figure, style.tinted(ink), aside.map_or(0.0, |_| canvas.width("000", style)));
        if let Some((words, colour)) = aside {
            write(
                words,
                if style == Style::HEADLINE { Style::TITLE } else { Style::LABEL }.tinted(*colour),
                0.0,
            );
        }
        if self.is_assisted {
            assist_mark(canvas, rest.cut_right(1.5 * size).center(), 0.75 * size);
        }
        let name = style.tinted(if self.fate == Fate::Safe { colour } else { ink }).for_name();
        canvas.fitted_label(self.name, rest, name);
    }
}

/// A row, and where it is. One that is on its way to another place passes behind those that aren't.
pub(super) struct PlacedRow<'a> {
    pub(super) row: Row<'a>,
    pub(super) place: Rect,
    pub(super) is_moving: bool,
}

/// Draws `rows`. Nothing but scenery may have been drawn before them.
pub(super) fn draw(canvas: &Canvas, rows: &[PlacedRow<'_>]) {
    for is_moving in [true, false] {
        for placed in rows.iter().rev().filter(|placed| placed.is_moving == is_moving) {
            placed.row.draw(canvas, placed.place);
        }
        if is_moving {
            canvas.end_scenery();
        }
    }
}

/// Places for rows, down one column after another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    area: Rect,
    columns: usize,
    rows: usize,
    pitch: f32,
}

impl Grid {
    /// The grid in the middle of `area` that has the largest rows for `count` pilots, or for as many of
    /// them as can be read.
    pub(super) fn new(viewport: Viewport, area: Rect, count: usize) -> Self {
        let [least, most] = if viewport.is_roomy() { WALL_PITCH } else { HAND_PITCH };
        let most_rows = ((area.h / least) as usize).max(1);
        let arrangements = (1..=area.columns_of(NARROWEST)).map(|columns| {
            let rows = count.div_ceil(columns).clamp(1, most_rows);
            let width = area.column(0, columns).w;
            let pitch = (area.h / rows as f32).min(most).min((width / ROOM_FOR_ASIDE).max(40.0));
            let size = vec2(WIDEST * columns as f32, pitch * rows as f32);
            Self { area: area.middle(size), columns, rows, pitch }
        });
        let merit = |grid: &Self| (grid.capacity().min(count), grid.pitch as u32 / 10);
        let best = arrangements.rev().max_by_key(merit);
        best.expect("an area holds at least one column")
    }

    /// One column of rows that are `pitch` apart, down from the top of `area`.
    pub(super) fn list(area: Rect, pitch: f32) -> Self {
        Self { area, columns: 1, rows: (area.h / pitch) as usize, pitch }
    }

    pub(super) fn capacity(&self) -> usize {
        self.columns * self.rows
    }

    pub(super) fn slot(&self, index: usize) -> Rect {
        let (column, row) = (index / self.rows.max(1), index % self.rows.max(1));
        let y = self.area.y + self.pitch * row as f32;
        Rect { y, h: self.pitch - ROW_GAP, ..self.area.column(column, self.columns) }
    }

    /// Which of `count` rows to show, in order: the first, and if that leaves out the row that must be
    /// `seen`, then that one and its neighbours.
    pub(super) fn choose(&self, count: usize, seen: Option<usize>) -> Vec<usize> {
        let room = self.capacity().min(count);
        let Some(seen) = seen.filter(|&seen| seen >= room) else { return (0..room).collect() };
        let around = (room / 2).clamp(1, 6).min(room);
        let end = (seen + around.div_ceil(2)).min(count);
        (0..room - around).chain(end - around..end).collect()
    }
}

/// Draws two sides' totals, and a bar that shows each one's share of them.
pub(super) fn team_scores(canvas: &Canvas, place: Rect, scores: [u32; 2]) {
    canvas.panel(place, PANEL);
    let mut inside = place.padded(PADDING);
    let track = inside.cut_bottom(2.0 * GAP).middle(vec2(inside.w, GAP));
    let [sun, moon] = scores.map(|score| score as f32 + 0.01);
    canvas.rectangle(track, palette::team(Team::Moon));
    canvas.rectangle(Rect { w: track.w * sun / (sun + moon), ..track }, palette::team(Team::Sun));
    inside.h += GAP;
    // Moon's is the longer name, and both sides are written in one size.
    let (size, widest) =
        (inside.h.min(inside.w / 10.0), format!("Moon {}", scores[0].max(scores[1])));
    let largest = if inside.h < Style::HEADLINE.line() { Style::TITLE } else { Style::HEADLINE };
    let (_, style) = canvas.fitted_lines(&widest, largest, inside.w / 2.0 - size - 2.0 * GAP);
    for team in Team::ALL {
        let (mut side, colour) = (inside.column(team.index(), 2), palette::team(team));
        let (name, score) = (team_name(team), scores[team.index()]);
        let style = style.tinted(colour);
        let (mark, words, style) = match team {
            Team::Sun => (side.cut_left(size), format!("{name} {score}"), style),
            Team::Moon => (side.cut_right(size), format!("{score} {name}"), style.right()),
        };
        canvas.emblem(team, mark.center(), size * 0.42, colour);
        canvas.fitted_label(&words, side, style);
    }
}

#[cfg(test)]
mod tests {
    use super::super::stage::Stage;
    use super::*;

    #[test]
    fn a_projector_has_room_for_64_and_any_screen_shows_its_owners_row_once() {
        for viewport in Viewport::samples() {
            let body = Stage::new(viewport, viewport.is_roomy()).body;
            for count in [1, 2, 12, 40, 64, 256] {
                let grid = Grid::new(viewport, body, count);
                assert!(viewport.size.x < 1280.0 || grid.capacity() >= count.min(64), "{grid:?}");
                let last = grid.slot(grid.capacity() - 1);
                assert!(last.right() <= body.right() + 0.1 && last.bottom() <= body.bottom());
                for own in 0..count {
                    let shown = grid.choose(count, Some(own));
                    assert_eq!(shown.len(), grid.capacity().min(count));
                    assert!(shown.is_sorted_by(|a, b| a < b) && shown.contains(&own), "{shown:?}");
                    assert!(shown[0] == 0 && shown[shown.len() - 1] < count, "{shown:?}");
                }
            }
        }
    }
}
