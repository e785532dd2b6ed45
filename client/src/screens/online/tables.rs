//! Results and standings as tables, which drop their lesser columns to fit a narrow form.

use latehome_shared::race::{Outcome, Standing};
use macroquad::prelude::Color;

use crate::session::SessionView;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{self, DIM, EARTH, FAINT, FUEL, WARP};
use crate::ui::{Form, Style};

/// The least that is left for the place, the badge and the name.
const NAME_WIDTH: f32 = 150.0;
/// If the viewer's line is further down than this, it is repeated at the top, where they will see it.
const ROWS_IN_VIEW: usize = 7;

struct Column {
    heading: &'static str,
    colour: Color,
    /// Whether it stays, however little room there is.
    is_essential: bool,
    cells: Vec<String>,
}

/// Draws tables about one race's pilots.
pub(super) struct Tables<'a> {
    pub(super) session: &'a SessionView,
    /// The name whose line is highlighted.
    pub(super) own: &'a str,
}

impl Tables<'_> {
    /// The race's results, if it has them.
    pub(super) fn race(&self, form: &mut Form<'_>, title: &str, with_points: bool) {
        let Some((flight, results)) =
            self.session.flight().and_then(|it| Some((it, it.results()?)))
        else {
            return;
        };
        let length = flight.course().distance_left(flight.course().map().start.position);
        let is_roomy = form.canvas.viewport.is_roomy();
        let unit = if is_roomy { " s" } else { "" };
        let column = |heading, colour, is_essential, cell: &dyn Fn(&Standing) -> String| Column {
            heading,
            colour,
            is_essential,
            cells: results.iter().map(cell).collect(),
        };
        let earth = |line: &Standing| match line.outcome {
            Outcome::Finished { earth, .. } => format!("{earth}{unit}"),
            Outcome::Fought { score, .. } => score.to_string(),
            Outcome::Unfinished { distance_left } => {
                let share = (1.0 - distance_left as f64 / length).clamp(0.0, 0.99);
                format!("got {:.0}%", 100.0 * share)
            }
        };
        let ship = |line: &Standing| match line.outcome {
            Outcome::Finished { ship, .. } => format!("{ship}{unit}"),
            _ => String::new(),
        };
        let mut columns = vec![
            column(if is_roomy { "EARTH CLOCK" } else { "EARTH" }, EARTH, true, &earth),
            column(if is_roomy { "SHIP CLOCK" } else { "SHIP" }, WARP, false, &ship),
            column("CRASHES", DIM, false, &|line| line.crashes.to_string()),
        ];
        if with_points {
            let points = |line: &Standing| format!("+{}", line.points(results.len()));
            columns.push(column(if is_roomy { "POINTS" } else { "PTS" }, FUEL, true, &points));
        }
        let lines = results.iter().map(|line| (line.place as usize, line.name.as_str()));
        self.draw(form, title, lines, columns);
    }

    /// Places, names and points.
    pub(super) fn totals(&self, form: &mut Form<'_>, title: &str, lines: &[(usize, &str, u32)]) {
        let cells = lines.iter().map(|(.., total)| total.to_string()).collect();
        let total = Column { heading: "TOTAL", colour: FUEL, is_essential: true, cells };
        self.draw(form, title, lines.iter().map(|&(place, name, _)| (place, name)), vec![total]);
    }

    fn draw<'n>(
        &self,
        form: &mut Form<'_>,
        title: &str,
        lines: impl Iterator<Item = (usize, &'n str)>,
        columns: Vec<Column>,
    ) {
        let canvas = form.canvas;
        let style = if canvas.viewport.is_roomy() { Style::LABEL } else { Style::BODY };
        let spacing = if canvas.viewport.is_roomy() { PADDING } else { GAP };
        let mut columns = Vec::from_iter(columns.into_iter().map(|column| {
            let longest =
                column.cells.iter().max_by_key(|cell| cell.len()).map_or("", String::as_str);
            let width =
                canvas.width(longest, style).max(canvas.width(column.heading, Style::CAPTION));
            (width + spacing, column)
        }));
        while columns.iter().map(|(width, _)| width + GAP).sum::<f32>() + NAME_WIDTH
            > form.column().w
            && let Some(least) = columns.iter().rposition(|(_, column)| !column.is_essential)
        {
            columns.remove(least);
        }

        form.block(Style::CAPTION.line(), |canvas, place| {
            let mut rest = place.padded(GAP / 2.0);
            for (width, column) in columns.iter().rev() {
                canvas.label(column.heading, rest.cut_right(*width), Style::CAPTION.right());
            }
            canvas.label(title, rest, Style::CAPTION);
        });
        let lines = Vec::from_iter(lines.enumerate());
        let own = lines.iter().skip(ROWS_IN_VIEW).find(|&&(_, (_, name))| name == self.own);
        for &(row, (rank, name)) in own.into_iter().chain(&lines) {
            form.block(style.line() - 4.0, |canvas, place| {
                if name == self.own {
                    canvas.panel(place.inset(-GAP / 2.0).padded(GAP / 2.0), FAINT);
                }
                let mut rest = place.padded(GAP / 2.0);
                for (width, column) in columns.iter().rev() {
                    let style = style.tinted(column.colour).right();
                    canvas.fitted_label(&column.cells[row], rest.cut_right(*width), style);
                }
                let digits = canvas.width("00", style) + 1.0;
                canvas.fitted_label(&rank.to_string(), rest.cut_left(digits), style.right());
                let (badge, livery) = (rest.cut_left(place.h * 0.8), self.session.livery_of(name));
                if let Some(livery) = livery {
                    canvas.badge(livery, badge.center(), badge.w / 2.0);
                }
                canvas.label(name, rest, style.tinted(livery.map_or(DIM, palette::ship)));
            });
        }
    }
}
