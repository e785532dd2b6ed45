//! The third act: the points are counted up, and the pilots move to their new places.

use latehome_net::wire::{CupLine, Recap};
use macroquad::prelude::Rect;

use super::board::{self, Fate, Grid, PlacedRow, Row};
use super::stage::{Heading, eased};
use super::{Act, words};
use crate::screens::tables::ASSIST_KEY;
use crate::ui::layout::Area;
use crate::ui::palette::{DANGER, DIM, GOOD};

/// When the points begin to be counted, and the rows to move, and how long each takes, in seconds.
const COUNT_AT: f32 = 0.7;
const MOVE_AT: f32 = 1.7;
const TAKES: f32 = 1.1;

pub(super) fn draw(act: &Act<'_>, recap: &Recap) -> Heading {
    let (lobby, table) = (act.lobby, &act.lobby.table);
    let is_knockout = lobby.rules.is_knockout();
    let own = table.iter().position(|line| Some(&*line.name) == act.own);
    let cut = table.iter().position(|line| line.out_after.is_some());
    let grid = Grid::new(act.canvas().viewport, act.stage.body, table.len());
    let after = grid.choose(table.len(), own.or(cut));
    let mut before = after.clone();
    before.sort_by_key(|&index| (table[index].place_before, &table[index].name));

    let [counted, moved] = [COUNT_AT, MOVE_AT].map(|begins| eased(act.seconds, begins, TAKES));
    let most = table.iter().map(|line| line.points).max().unwrap_or(0).max(1) as f32;
    let rows = Vec::from_iter(after.iter().enumerate().map(|(slot, &index)| {
        let line = &table[index];
        let raced = recap.lines.iter().find(|raced| raced.standing.name == line.name);
        let gained = line.points.saturating_sub(line.points_before);
        let points = line.points_before as f32 + gained as f32 * counted;
        let row = Row {
            // Before the first race, everyone was level.
            place: (moved >= 0.5)
                .then_some(line.place)
                .or((lobby.flown > 1).then_some(line.place_before)),
            name: &line.name,
            livery: Some(line.livery),
            is_own: Some(index) == own,
            is_assisted: raced.is_some_and(|raced| raced.assisted),
            ..Row::default()
        };
        let result = raced.map(|raced| (words::result(recap, raced.standing.outcome), DIM));
        let row = match is_knockout {
            true => {
                let (fate, figure) = fate(line, lobby.flown, moved == 1.0);
                Row { fate, figure: figure.to_owned(), aside: result, ..row }
            }
            false => {
                // The times of a time attack stay up, since they are what its pilots flew for.
                let gain = (gained > 0).then(|| (format!("+{gained}"), GOOD));
                let aside = if recap.mode.has_attempts() { result } else { gain };
                Row { figure: format!("{points:.0}"), aside, bar: points / most, ..row }
            }
        };
        let from = before.iter().position(|&other| other == index).unwrap_or(slot);
        let [start, end] = [from, slot].map(|slot| grid.slot(slot));
        let place = Rect::at(start.point().lerp(end.point(), moved), end.size());
        PlacedRow { row, place, is_moving: from != slot && moved > 0.0 && moved < 1.0 }
    }));
    board::draw(act.canvas(), &rows);

    let kicker = words::round(lobby, lobby.flown);
    let mut heading = Heading::new(kicker, "The standings".to_owned());
    if moved >= 0.5 {
        let own = own.map(|own| &table[own]);
        heading.title = words::standings(lobby, own);
        if is_knockout && own.is_none_or(|own| own.out_after.is_some()) {
            heading.colour = DANGER;
        }
    }
    if rows.iter().any(|placed| placed.row.is_assisted) {
        heading.note = ASSIST_KEY.to_owned();
    }
    heading
}

/// How `line`'s pilot stands in a knockout after `flown` races, and the word for that. Those who have
/// just gone out aren't marked until that `is_revealed`.
fn fate(line: &CupLine, flown: u16, is_revealed: bool) -> (Fate, &'static str) {
    match line.out_after {
        Some(race) if race < flown => (Fate::LongOut, "out"),
        Some(_) if is_revealed => (Fate::InDanger, "OUT"),
        _ => (Fate::Safe, ""),
    }
}
