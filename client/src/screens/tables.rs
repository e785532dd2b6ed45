//! Results and standings as tables, which drop their lesser columns to fit a narrow form.

use latehome_shared::livery::Livery;
use latehome_shared::map::{Course, Team};
use latehome_shared::outcome::{Outcome, Standing, winners};
use macroquad::prelude::{Color, Vec2, vec2};

use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{self, DIM, EARTH, FAINT, FUEL, GOOD, PATH, WARP};
use crate::ui::{Form, Style, ordinal};
use crate::view::team_name;

/// The least that is left for the place, the badge and the name.
const NAME_WIDTH: f32 = 150.0;
/// What [`assist_mark`] means.
pub(super) const ASSIST_KEY: &str = "A wheel marks a pilot who had steering help";

struct Column {
    heading: &'static str,
    colour: Color,
    /// Whether the column stays, however little room there is.
    is_essential: bool,
    cells: Vec<String>,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    place: usize,
    name: &'a str,
    /// A team's mark is shown instead of the place.
    team: Option<Team>,
    is_assisted: bool,
}

/// The team that `line`'s pilot was in, if any, and its score.
fn side(line: &Standing) -> Option<(Team, u32)> {
    if let Outcome::Fought { team, score, .. } = line.outcome { Some((team?, score)) } else { None }
}

/// How a race or a match went for the pilot called `own`, who may not have been in it.
pub(super) fn verdict(results: &[Standing], own: &str) -> String {
    let own = results.iter().find(|line| line.name == own);
    let Some(best @ Standing { outcome: Outcome::Fought { .. }, .. }) = results.first() else {
        return match own {
            Some(Standing { place: 1, outcome: Outcome::Finished { .. }, .. }) => {
                "You won!".to_owned()
            }
            Some(line) => format!("You came {}", ordinal(line.place as usize)),
            None => "Results".to_owned(),
        };
    };
    match (own, side(best)) {
        (Some(line), _) if line.outcome.has_left() => "You left the match".to_owned(),
        (Some(Standing { place: place @ 2.., .. }), None) => {
            format!("You came {}", ordinal(*place as usize))
        }
        _ if winners(results).is_empty() => "A draw".to_owned(),
        (Some(Standing { place: 1, .. }), Some(_)) => "Your team won!".to_owned(),
        (Some(_), Some(_)) => "Your team lost".to_owned(),
        (Some(_), None) => "You won!".to_owned(),
        (None, Some((team, _))) => format!("{} won", team_name(team)),
        (None, None) => format!("{} won", best.name),
    }
}

/// The steering wheel that marks a pilot who had steering help.
pub(super) fn assist_mark(canvas: &Canvas, centre: Vec2, radius: f32) {
    let width = (radius / 4.5).max(1.5);
    let rim = |step: u8| {
        centre
            + Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 16.0)
                * (radius - width / 2.0)
    };
    (0..16).for_each(|step| canvas.line(rim(step), rim(step + 1), width, PATH));
    for spoke in [vec2(-0.9, -0.15), vec2(0.9, -0.15), vec2(0.0, 0.9)] {
        canvas.line(centre, centre + spoke * radius, width, PATH);
    }
    canvas.dot(centre, radius / 3.0, PATH);
}

/// The two teams' scores in large figures.
pub(super) fn team_scores(form: &mut Form<'_>, scores: [u32; 2]) {
    form.block(Style::HEADLINE.line(), |canvas, place| {
        for (team, score) in Team::ALL.into_iter().zip(scores) {
            let (mut rest, colour) = (place.column(team.index(), 2), palette::team(team));
            canvas.panel(rest, colour.with_alpha(0.12));
            rest = rest.padded(GAP);
            canvas.emblem(team, rest.cut_left(30.0).center(), 15.0, colour);
            canvas.label(&score.to_string(), rest, Style::HEADLINE.tinted(colour).right());
            canvas.label(&team_name(team), rest, Style::LABEL.tinted(colour));
        }
    });
}

/// Draws tables about one race's pilots.
pub(super) struct Tables<'a> {
    /// How the ship of the pilot with some name looks.
    pub(super) livery_of: &'a dyn Fn(&str) -> Option<Livery>,
    /// Whether the pilot with some name had steering help in the race.
    pub(super) was_assisted: &'a dyn Fn(&str) -> bool,
    /// The name whose line is highlighted.
    pub(super) own: &'a str,
}

impl Tables<'_> {
    /// The `results` of a race or a match, with both clocks to the thousandth. How far the unfinished
    /// got is given if the `course` is known.
    pub(super) fn race(
        &self,
        form: &mut Form<'_>,
        title: &str,
        course: Option<&Course>,
        results: &[Standing],
    ) {
        self.results(form, title, course, results, None);
    }

    /// As [`Self::race`]. With `decimals`, only Earth's clock is shown, to that many places.
    pub(super) fn results(
        &self,
        form: &mut Form<'_>,
        title: &str,
        course: Option<&Course>,
        results: &[Standing],
        decimals: Option<usize>,
    ) {
        let length = course.map(|course| course.distance_left(course.map().start.position));
        let is_roomy = form.canvas.viewport.is_roomy();
        let unit = if is_roomy { " s" } else { "" };
        let column = |heading, colour, is_essential, cell: &dyn Fn(&Standing) -> String| Column {
            heading,
            colour,
            is_essential,
            cells: results.iter().map(cell).collect(),
        };
        let earth = |line: &Standing| match line.outcome {
            Outcome::Finished { earth, .. } => match decimals {
                Some(decimals) => format!("{:.decimals$}{unit}", earth.seconds()),
                None => format!("{earth}{unit}"),
            },
            Outcome::Fought { .. } => String::new(),
            Outcome::Unfinished { distance_left } => {
                length.map_or("not home".to_owned(), |length| {
                    let share = (1.0 - distance_left as f64 / length).clamp(0.0, 0.99);
                    format!("got {:.0}%", 100.0 * share)
                })
            }
        };
        let ship = |line: &Standing| match line.outcome {
            Outcome::Finished { ship, .. } => format!("{ship}{unit}"),
            _ => String::new(),
        };
        let record = |line: &Standing| match line.outcome {
            Outcome::Fought { deaths, left: Some(_), .. } => ["left".into(), deaths.to_string()],
            Outcome::Fought { kills, deaths, .. } => [kills, deaths].map(|it| it.to_string()),
            _ => Default::default(),
        };
        let is_match = results.iter().any(|line| matches!(line.outcome, Outcome::Fought { .. }));
        let crashes = column("CRASHES", DIM, false, &|line| line.crashes.to_string());
        let columns = match is_match {
            true => vec![
                column("KILLS", GOOD, true, &|line| record(line)[0].clone()),
                column("DEATHS", DIM, false, &|line| record(line)[1].clone()),
            ],
            false if decimals.is_some() => vec![column("TIME", EARTH, true, &earth), crashes],
            false => vec![
                column(if is_roomy { "EARTH CLOCK" } else { "EARTH" }, EARTH, true, &earth),
                column(if is_roomy { "SHIP CLOCK" } else { "SHIP" }, WARP, false, &ship),
                crashes,
            ],
        };
        let sides = Vec::from_iter(results.iter().filter_map(side));
        if !sides.is_empty() {
            let score = |team| sides.iter().find(|side| side.0 == team).map_or(0, |side| side.1);
            team_scores(form, Team::ALL.map(score));
        }
        let lines = results.iter().map(|line| Row {
            place: line.place as usize,
            name: &line.name,
            team: side(line).map(|(team, _)| team),
            is_assisted: (self.was_assisted)(&line.name),
        });
        self.draw(form, title, lines.clone(), columns);
        if { lines }.any(|row| row.is_assisted) {
            form.paragraph(ASSIST_KEY, Style::CAPTION);
        }
    }

    /// Places, names and points.
    pub(super) fn totals(&self, form: &mut Form<'_>, title: &str, lines: &[(usize, &str, u32)]) {
        let cells = lines.iter().map(|(.., total)| total.to_string()).collect();
        let total = Column { heading: "TOTAL", colour: FUEL, is_essential: true, cells };
        self.draw(
            form,
            title,
            lines.iter().map(|&(place, name, _)| Row {
                place,
                name,
                team: None,
                is_assisted: false,
            }),
            vec![total],
        );
    }

    fn draw<'n>(
        &self,
        form: &mut Form<'_>,
        title: &str,
        lines: impl Iterator<Item = Row<'n>>,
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
            canvas.label(title, rest, Style::CAPTION.for_name());
        });
        for (row, Row { place: rank, name, team, is_assisted }) in lines.enumerate() {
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
                let (first, livery) = (rest.cut_left(digits), (self.livery_of)(name));
                let colour = team.map(palette::team).or(livery.map(palette::ship)).unwrap_or(DIM);
                match team {
                    Some(team) => canvas.emblem(team, first.center(), first.h * 0.45, colour),
                    None => canvas.fitted_label(&rank.to_string(), first, style.right()),
                }
                let badge = rest.cut_left(place.h * 0.8);
                if let Some(livery) = livery {
                    canvas.sprite(
                        canvas.sprites.ship(livery),
                        badge.center(),
                        badge.w / 2.0,
                        colour,
                    );
                }
                if is_assisted {
                    assist_mark(canvas, rest.cut_right(place.h * 0.8).center(), place.h * 0.4);
                }
                canvas.label(name, rest, style.tinted(colour).for_name());
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(lines: &[(&str, u32, u32, Option<Team>)]) -> Vec<Standing> {
        let line = |&(name, place, score, team): &(&str, _, _, _)| Standing {
            place,
            name: name.to_owned(),
            outcome: Outcome::Fought { score, kills: 0, deaths: 0, team, left: None },
            crashes: 0,
        };
        lines.iter().map(line).collect()
    }

    #[test]
    fn a_shared_first_place_is_a_win_within_a_team_and_a_draw_between_enemies() {
        let (sun, moon) = (Some(Team::Sun), Some(Team::Moon));
        let won = results(&[("Ann", 1, 2, moon), ("Bo", 1, 2, moon), ("Cy", 3, 1, sun)]);
        let verdicts = ["Bo", "Cy", "a watcher"].map(|name| verdict(&won, name));
        assert_eq!(verdicts, ["Your team won!", "Your team lost", "Moon won"]);
        assert_eq!(verdict(&results(&[("Ann", 1, 2, sun), ("Bo", 1, 2, moon)]), "Ann"), "A draw");
        let tied = results(&[("Ann", 1, 4, None), ("Bo", 1, 4, None), ("Cy", 3, 0, None)]);
        assert_eq!(["Ann", "Cy"].map(|name| verdict(&tied, name)), ["A draw", "You came 3rd"]);
    }
}
