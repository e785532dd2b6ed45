//! A race's results, beside the standings that they lead to.

use latehome_net::wire::{LobbyView, Role};
use latehome_shared::race::{Outcome, Standing};
use latehome_shared::time::Millis;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use crate::app::Context;
use crate::session::{FlightView, SessionView};
use crate::ui::canvas::Align::{Left, Right};
use crate::ui::canvas::Canvas;
use crate::ui::palette::{self, DIM, EARTH, FAINT, FUEL, TEXT, WARP};
use crate::ui::{self, Focus, Form, ordinal};

const ROW: f32 = 26.0;
const MOST_ROWS: usize = 16;

/// Those who arrived having aged least, and by how much they had.
fn youngest(results: &[Standing]) -> Option<(Vec<&str>, Millis)> {
    let age = |line: &Standing| {
        if let Outcome::Finished { ship, .. } = line.outcome { Some(ship) } else { None }
    };
    let least = results.iter().filter_map(age).min()?;
    Some((
        results
            .iter()
            .filter(|line| age(line) == Some(least))
            .map(|line| line.name.as_str())
            .collect(),
        least,
    ))
}

fn headline(results: &[Standing], lobby: &LobbyView, own: &str) -> String {
    let standings = lobby.standings();
    let winners = Vec::from_iter(standings.iter().filter(|line| line.0 == 1).map(|line| line.1));
    match (&winners[..], results.iter().find(|line| line.name == own)) {
        (&[winner], _) if lobby.is_cup_over() && winner == own => "You win the cup!".to_owned(),
        ([winner], _) if lobby.is_cup_over() => format!("{winner} wins the cup!"),
        _ if lobby.is_cup_over() => format!("{} share the cup!", winners.join(" and ")),
        (_, Some(Standing { place: 1, outcome: Outcome::Finished { .. }, .. })) => {
            "You won!".to_owned()
        }
        (_, Some(line)) => format!("You came {}", ordinal(line.place as usize)),
        (_, None) => "Results".to_owned(),
    }
}

/// Draws them, and says whether the player has put them away.
pub(super) fn draw(cx: &Context, session: &mut SessionView, focus: &mut Focus) -> bool {
    let (Some(flight), Some(lobby), Some(welcome)) =
        (session.flight(), session.lobby(), session.welcome())
    else {
        return true;
    };
    let (canvas, results, standings) =
        (&cx.canvas, flight.results().unwrap_or_default(), lobby.standings());
    let rows = results.len().max(standings.len()).min(MOST_ROWS);
    let room = ui::dialog(
        canvas,
        &headline(results, lobby, &welcome.name),
        vec2(1040.0, 204.0 + ROW * rows as f32),
    );
    let table = Table {
        canvas,
        flight: Some(flight),
        own: &welcome.name,
        top: room.point() + vec2(0.0, 14.0),
    };
    table.race(&flight.course().map().name, results, Some(Standing::points));
    let title = match lobby.rules.cup {
        0 => "STANDINGS".to_owned(),
        _ if lobby.is_cup_over() => "FINAL STANDINGS".to_owned(),
        races => format!("AFTER RACE {} OF {races}", lobby.flown),
    };
    table.totals(&title, room.w, standings.into_iter());

    if let Some((names, age)) = youngest(results) {
        let award = format!("Youngest home, having aged only {age} s: {}", names.join(", "));
        canvas.text(
            &canvas.fitted(&award, 20.0, room.w),
            vec2(room.x, room.bottom() - 56.0),
            (20.0, WARP, Left),
        );
    }
    if session.ending().is_some() {
        return false;
    }
    let again = if lobby.is_cup_over() { "Rematch" } else { "Ready for the next race" };
    let half = Rect::new(room.x, room.bottom() - 36.0, room.w / 2.0 - 6.0, 36.0);
    let mut form = Form::new(canvas, &cx.input, focus, half);
    let ready = session.profile().role == Role::Pilot && form.button(again);
    form.column(half.offset(vec2(half.w + 12.0, 0.0)));
    if ready {
        session.set_ready(true);
    }
    form.back("To the lobby") || ready
}

pub(super) struct Table<'a> {
    pub(super) canvas: &'a Canvas,
    /// Whose liveries to show.
    pub(super) flight: Option<&'a FlightView>,
    pub(super) own: &'a str,
    pub(super) top: Vec2,
}

impl Table<'_> {
    /// A race's results on the left, with the `points` that each line gets if those are known.
    pub(super) fn race(
        &self,
        title: &str,
        results: &[Standing],
        points: Option<fn(&Standing, usize) -> u32>,
    ) {
        self.canvas.text(&self.canvas.fitted(title, 14.0, 250.0), self.top, (14.0, DIM, Left));
        let columns = [
            (390.0, "EARTH CLOCK", EARTH),
            (505.0, "SHIP CLOCK", WARP),
            (590.0, "CRASHES", DIM),
            (660.0, points.map_or("", |_| "POINTS"), FUEL),
        ];
        let lines = results.iter().map(|line| {
            let [earth, ship] = match line.outcome {
                Outcome::Finished { earth, ship } => [format!("{earth} s"), format!("{ship} s")],
                Outcome::Unfinished { distance_left } => {
                    [format!("{distance_left} px"), "short".to_owned()]
                }
            };
            let points = points.map(|points| format!("+{}", points(line, results.len())));
            (
                line.place as usize,
                line.name.as_str(),
                [earth, ship, line.crashes.to_string(), points.unwrap_or_default()],
            )
        });
        self.draw(0.0, columns, lines.collect());
    }

    /// Places, names and points, from the right of that up to `right`.
    pub(super) fn totals<'n>(
        &self,
        title: &str,
        right: f32,
        lines: impl Iterator<Item = (usize, &'n str, u32)>,
    ) {
        self.canvas.text(title, self.top + vec2(700.0, 0.0), (14.0, DIM, Left));
        let lines = lines.map(|(place, name, total)| (place, name, [total.to_string()]));
        self.draw(700.0, [(right, "TOTAL", FUEL)], lines.collect());
    }

    /// Places and names from `left`, and then a cell under each column's title. The viewer's own
    /// line is always among those shown.
    fn draw<const N: usize>(
        &self,
        left: f32,
        columns: [(f32, &str, Color); N],
        lines: Vec<(usize, &str, [String; N])>,
    ) {
        let (canvas, own) = (self.canvas, lines.iter().position(|line| line.1 == self.own));
        columns.iter().for_each(|&(x, title, _)| {
            canvas.text(title, self.top + vec2(x - 6.0, 0.0), (14.0, DIM, Right))
        });
        let shown = lines.len().min(MOST_ROWS);
        for row in 0..shown {
            let index = if row + 1 == shown { own.unwrap_or(0).max(row) } else { row };
            let ((place, name, cells), at) =
                (&lines[index], self.top + vec2(0.0, 28.0 + ROW * row as f32));
            if Some(index) == own {
                canvas.rectangle(at + vec2(left, -19.0), vec2(columns[N - 1].0 - left, ROW), FAINT);
            }
            let livery = self
                .flight
                .iter()
                .flat_map(|flight| std::iter::zip(flight.entrants(), flight.liveries()))
                .find(|(each, _)| each.name == *name)
                .map(|pair| *pair.1);
            canvas.text(&place.to_string(), at + vec2(left + 30.0, 0.0), (20.0, TEXT, Right));
            livery
                .into_iter()
                .for_each(|livery| canvas.badge(livery, at + vec2(left + 48.0, -6.0), 9.0));
            canvas.text(
                &canvas.fitted(name, 20.0, 185.0),
                at + vec2(left + 64.0, 0.0),
                (20.0, livery.map_or(DIM, palette::ship), Left),
            );
            for (&(x, _, colour), cell) in columns.iter().zip(cells) {
                canvas.text(cell, at + vec2(x - 6.0, 0.0), (20.0, colour, Right));
            }
        }
    }
}
