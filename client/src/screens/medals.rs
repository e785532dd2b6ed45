//! How the campaign's medals look.

use latehome_formats::campaign::{CampaignCourse, Medal};
use latehome_shared::time::Millis;
use macroquad::prelude::{Color, Rect, vec2};

use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, TARGET};
use crate::ui::palette::{DIM, EARTH, FAINT, FUEL, SPACE};
use crate::ui::{Form, Style};

pub(super) fn colour(medal: Medal) -> Color {
    match medal {
        Medal::Gold => FUEL,
        Medal::Silver => Color::from_hex(0xd5deee),
        Medal::Bronze => Color::from_hex(0xd9884a),
    }
}

/// A medal on its ribbon, filling `place`, or the empty socket where one would be.
pub(super) fn draw(canvas: &Canvas, place: Rect, medal: Option<Medal>) {
    let radius = 0.3 * place.size().min_element();
    let Some(metal) = medal.map(colour) else {
        canvas.dot(place.center(), radius, FAINT);
        return canvas.dot(place.center(), radius - 2.0, SPACE);
    };
    let centre = place.center() + vec2(0.0, 0.4 * radius);
    canvas.glow(centre, 2.2 * radius, metal.with_alpha(0.35));
    for side in [-0.6, 0.6] {
        canvas.line(centre, centre + vec2(side, -1.7) * radius, 0.6 * radius, EARTH);
    }
    canvas.dot(centre, radius, metal);
    canvas.dot(centre, 0.74 * radius, SPACE.with_alpha(0.3));
    canvas.dot(centre, 0.6 * radius, metal);
}

/// The time for each medal, side by side. Those that `best` has won are filled in.
pub(super) fn targets(form: &mut Form<'_>, challenge: &CampaignCourse, best: Option<Millis>) {
    form.block(TARGET, |canvas, place| {
        for (index, medal) in Medal::ALL.into_iter().enumerate() {
            let (mut cell, time) = (place.column(index, Medal::ALL.len()), challenge.target(medal));
            let is_won = best.is_some_and(|best| best <= time);
            draw(canvas, cell.cut_left(0.8 * TARGET), is_won.then_some(medal));
            let name = cell.cut_top(Style::SMALL.line());
            canvas.label(medal.name(), name, Style::SMALL.tinted(colour(medal)));
            let style = if is_won { Style::BODY } else { Style::BODY.tinted(DIM) };
            canvas.label(&format!("{:.1} s", time.seconds()), cell, style);
        }
    });
}
