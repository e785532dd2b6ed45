//! The end of a cup: its podium, its awards, and who has won most tonight.

use latehome_formats::report::counted;
use latehome_net::wire::LobbyView;
use macroquad::prelude::{Color, Rect, get_time, vec2};

use crate::screens::rules::round_name;
use crate::session::News;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{self, DIM, FLAME, FUEL, SPACE, TEXT};
use crate::ui::{Form, Style};

const HEIGHT: f32 = 150.0;
/// The colour and the height of the step for each place.
const STEPS: [(Color, f32); 3] = [(FUEL, 84.0), (Color::from_hex(0xc5cee0), 66.0), (FLAME, 52.0)];
/// Which of three columns the first, second and third in the standings stand in.
const COLUMNS: [usize; 3] = [1, 0, 2];
const BADGE: f32 = 32.0;
const SPARKS: u8 = 36;
/// How many of the night's winners are listed.
const TALLY_LINES: usize = 5;

/// The podium, and the awards under it.
pub(super) fn draw(form: &mut Form<'_>, news: &News, lobby: &LobbyView) {
    form.block(HEIGHT, |canvas, area| {
        confetti(canvas, area);
        for (column, (place, name, points)) in COLUMNS.into_iter().zip(lobby.standings()) {
            let (mut stand, (colour, height)) = (area.column(column, 3), STEPS[place - 1]);
            let mut step = stand.cut_bottom(height);
            canvas.panel(step, colour);
            let ink = |style: Style| style.tinted(SPACE).centred();
            canvas.label(
                &counted(points as usize, "point"),
                step.cut_bottom(Style::SMALL.line()),
                ink(Style::SMALL),
            );
            canvas.label(&place.to_string(), step, ink(Style::TITLE));

            let livery = news.livery_of(name);
            let style = Style::BODY.tinted(livery.map_or(TEXT, palette::ship)).centred();
            canvas.fitted_label(name, stand.cut_bottom(style.line()), style);
            if let Some(livery) = livery {
                canvas.badge(livery, stand.cut_bottom(BADGE).center(), BADGE / 2.0);
            }
        }
    });
    for award in &lobby.awards {
        form.note(&format!("{}: {} {}", award.title, award.name, award.deed), TEXT);
    }
}

/// Sparks that drift down `area`, each at its own pace.
fn confetti(canvas: &Canvas, area: Rect) {
    let area = area.inset(GAP);
    canvas.dots((0..SPARKS).map(|index| {
        let [across, pace] = [0.618_f32, 0.414].map(|step| (f32::from(index) * step).fract());
        let fallen =
            (get_time() * f64::from(0.12 + 0.14 * pace) + f64::from(index) * 0.27).fract() as f32;
        let colour = palette::PLANETS[usize::from(index) % palette::PLANETS.len()];
        (area.point() + area.size() * vec2(across, fallen), 2.0, colour.with_alpha(1.0 - fallen))
    }));
}

/// The cups and races won since the server started.
pub(super) fn tally(form: &mut Form<'_>, lobby: &LobbyView) {
    if !lobby.tally.is_empty() {
        form.paragraph("WON TONIGHT", Style::CAPTION);
    }
    for wins in lobby.tally.iter().take(TALLY_LINES) {
        let words = format!(
            "{}, {}",
            counted(wins.cups as usize, "cup"),
            counted(wins.races as usize, round_name(&lobby.rules))
        );
        form.block(Style::SMALL.line(), |canvas, mut line| {
            let style = Style::BODY.tinted(DIM).right();
            canvas.label(&words, line.cut_right(canvas.width(&words, style).ceil()), style);
            canvas.label(&wins.name, line, Style::BODY);
        });
    }
}
