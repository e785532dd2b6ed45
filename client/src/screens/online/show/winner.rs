//! The first act: who won, or on a pilot's screen, where they came.

use latehome_formats::report::counted;
use latehome_net::wire::{Recap, RecapLine};
use latehome_shared::map::Team;
use macroquad::prelude::{Rect, Vec2, vec2};

use super::board::{self, Grid, Row};
use super::stage::{Heading, Lettering, eased};
use super::words::{self, Verdict};
use super::{Act, fanfare};
use crate::scene::analysis::story;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{self, DANGER, DIM, FUEL, GOOD, TEXT};
use crate::ui::{Style, ordinal};

/// The most of the body's height that the ship takes, where it stands above the words.
const SHIP_SHARE: f32 = 0.42;
const LARGEST_SHIP: f32 = 95.0;
/// The height of the teams' totals, on a large screen and on a small one.
const WALL_SCORES: f32 = 76.0;
const HAND_SCORES: f32 = 48.0;
/// The most of a pilot's time attack that is given to their own place, beside the table.
const OWN_SHARE: f32 = 0.4;

pub(super) fn draw(act: &Act<'_>, recap: &Recap) -> Heading {
    let own = recap.lines.iter().find(|line| Some(&*line.standing.name) == act.own);
    let verdict = own.map_or_else(|| Verdict::for_all(recap), |own| Verdict::for_pilot(recap, own));
    let round = recap
        .lesson
        .map_or_else(|| words::round(act.lobby, act.lobby.flown), |_| "Practice".to_owned());
    let mut heading = Heading::new(format!("{round}: {}", recap.course), String::new());
    let star = own.or(words::best(recap).first().copied());
    heading.note = match (recap.lesson, star) {
        (Some(_), _) if act.lobby.lesson.is_some() => {
            "That was practice, and so is the next".to_owned()
        }
        (Some(_), _) => "That was practice. Now it counts".to_owned(),
        (None, Some(star)) => {
            let name = if own.is_some() { "you" } else { &star.standing.name };
            story(name, star.standing.outcome).unwrap_or_default()
        }
        (None, None) => String::new(),
    };
    if verdict.is_glad && act.is_lively() {
        fanfare::confetti(act.canvas(), act.seconds + 1.0);
    }
    let mut body = act.stage.body_and_title();
    match (own, recap.team_scores) {
        (None, Some(scores)) => {
            heading.title = format!("{}, {}", verdict.headline, verdict.detail);
            heading.colour = words::winning_team(scores).map_or(TEXT, palette::team);
            sides(act, recap, scores);
        }
        (None, None) if recap.mode.has_attempts() => {
            heading.title = match verdict.is_glad {
                true => format!("{} {}", verdict.headline, verdict.detail),
                false => verdict.headline,
            };
            table(act, recap, act.stage.body, &Vec::from_iter(&recap.lines));
        }
        (Some(_), None) if recap.mode.has_attempts() => {
            let place = match act.canvas().viewport.is_portrait() {
                true => body.cut_top(body.h * OWN_SHARE),
                false => body.cut_left(body.w * OWN_SHARE),
            };
            hero(act, place, &verdict, None, last_line(act, recap, own));
            table(act, recap, body, &Vec::from_iter(&recap.lines));
        }
        (_, scores) => {
            let totals = scores.map(|scores| (body.cut_bottom(scores_height(act)), scores));
            hero(act, body, &verdict, star, last_line(act, recap, own));
            if let Some((place, scores)) = totals {
                board::team_scores(act.canvas(), place.middle(vec2(760.0, place.h)), scores);
            }
        }
    }
    heading
}

fn scores_height(act: &Act<'_>) -> f32 {
    if act.canvas().viewport.is_roomy() { WALL_SCORES } else { HAND_SCORES }
}

/// What comes under the verdict: for a pilot, what the race has brought them, and for a room, who came next.
fn last_line(act: &Act<'_>, recap: &Recap, own: Option<&RecapLine>) -> (String, Style) {
    let style = Lettering::of(act.canvas().viewport).note.centred();
    let Some(own) = own else {
        let people = recap.lines.iter().filter(|line| !line.filler).skip(words::best(recap).len());
        let next = people.take(2).map(|line| {
            format!("{} {}", ordinal(line.standing.place as usize), line.standing.name)
        });
        return (Vec::from_iter(next).join(", "), style.tinted(FUEL));
    };
    let is_out = words::just_out(act.lobby).any(|line| line.name == own.standing.name);
    let (words, colour) = match own.points {
        _ if recap.lesson.is_some() => (String::new(), DIM),
        _ if is_out => ("You are out".to_owned(), DANGER),
        _ if act.lobby.rules.is_knockout() => ("You are through".to_owned(), GOOD),
        points => (format!("+{}", counted(points as usize, "point")), GOOD),
    };
    (words, Lettering::of(act.canvas().viewport).line.tinted(colour).centred())
}

/// The ship of the `star`, in rays of light, with the verdict under it or beside it.
fn hero(
    act: &Act<'_>,
    area: Rect,
    verdict: &Verdict,
    star: Option<&RecapLine>,
    last: (String, Style),
) {
    let (canvas, letters) = (act.canvas(), Lettering::of(act.canvas().viewport));
    let is_a_place = verdict.headline.starts_with(|first: char| first.is_ascii_digit());
    let large = if is_a_place { Style::HUGE } else { letters.hero };
    let heights = [large.line(), letters.line.line() * 1.2, last.1.line()];
    let words_height: f32 = heights.iter().sum();
    let radius = (area.h * SHIP_SHARE / 2.6).min(LARGEST_SHIP);
    let (ship, words) = match star {
        None => (None, area.middle(vec2(area.w, words_height))),
        Some(_) if area.h >= words_height + 2.4 * radius => {
            let mut both = area.middle(vec2(area.w, words_height + 2.5 * radius));
            (Some((both.cut_top(both.h - words_height - GAP).center(), radius)), both)
        }
        Some(_) => {
            let mut both = area.middle(vec2(620.0, words_height));
            let radius = (both.h / 3.0).min(both.w / 8.0);
            (Some((both.cut_left(3.0 * radius).center(), radius)), both)
        }
    };
    let colour =
        star.map_or(FUEL, |star| star.team.map_or(palette::ship(star.livery), palette::team));
    if let Some((star, (centre, radius))) = star.zip(ship) {
        let entry = eased(act.seconds, 0.0, 0.5);
        let light = colour.with_alpha(if verdict.is_glad { entry } else { 0.35 * entry });
        fanfare::rays(
            canvas,
            centre,
            canvas.viewport.size.max_element() * 0.55,
            light,
            act.seconds,
        );
        let centre = centre + Vec2::Y * (1.0 - entry) * 4.0 * radius;
        fanfare::ship(canvas, star.livery, centre, radius * entry, act.seconds);
    }
    let lines = [
        (&verdict.headline, large.centred()),
        (&verdict.detail, letters.line.centred()),
        (&last.0, last.1),
    ];
    let mut top = words.y;
    for ((text, style), height) in lines.into_iter().zip(heights) {
        let h = height * (words.h / words_height).min(1.0);
        canvas.fitted_paragraph(text, Rect { y: top, h, ..words }, style.for_name());
        top += h;
    }
}

/// The two sides' totals, and under each, what its pilots did for it.
fn sides(act: &Act<'_>, recap: &Recap, scores: [u32; 2]) {
    let mut body = act.stage.body;
    board::team_scores(act.canvas(), body.cut_top(scores_height(act)), scores);
    for team in Team::ALL {
        let lines = Vec::from_iter(recap.lines.iter().filter(|line| line.team == Some(team)));
        let side = match act.canvas().viewport.is_portrait() {
            true => {
                Rect { y: body.y + body.h / 2.0 * team.index() as f32, h: body.h / 2.0, ..body }
            }
            false => body.column(team.index(), 2).padded(PADDING / 4.0),
        };
        table(act, recap, side, &lines);
    }
}

fn table(act: &Act<'_>, recap: &Recap, area: Rect, lines: &[&RecapLine]) {
    let grid = Grid::new(act.canvas().viewport, area, lines.len());
    let own = lines.iter().position(|line| Some(&*line.standing.name) == act.own);
    for (slot, index) in grid.choose(lines.len(), own).into_iter().enumerate() {
        let RecapLine { standing, livery, team, assisted, .. } = lines[index];
        let row = Row {
            place: Some(standing.place).filter(|_| !recap.mode.is_match()),
            name: &standing.name,
            livery: Some(*livery),
            team: *team,
            figure: words::result(recap, standing.outcome),
            is_own: Some(index) == own,
            is_assisted: *assisted,
            ..Row::default()
        };
        row.draw(act.canvas(), grid.slot(slot));
    }
}
