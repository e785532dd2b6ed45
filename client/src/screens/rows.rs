//! Rows and prompts that several forms share.

use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::names;
use latehome_shared::time::{EarthTime, TICKS_PER_SECOND};
use macroquad::prelude::{get_time, vec2};

use crate::ui::layout::{Area, TARGET};
use crate::ui::palette::{COLOUR_NAMES, SPACE};
use crate::ui::sprites::SHAPES;
use crate::ui::{Form, Prompt, Style};
use crate::view::Minimap;

const BADGE: f32 = 30.0;

pub(super) fn ask_name(name: &str) -> Prompt {
    Prompt::suggesting("Your name", name, names::LONGEST)
}

/// A row for the colour and one for the shape. It gives the new livery, if either was changed.
pub(super) fn edit_livery(form: &mut Form<'_>, livery: Livery) -> Option<Livery> {
    let Livery { colour, shape } = livery.reduced();
    let colour_step = form.stepper("Colour", COLOUR_NAMES[usize::from(colour)]);
    let shape_step = form.drawn_stepper("Shape", |canvas, place, ink| {
        let mut place = place.middle(vec2(3.0 * BADGE, place.h));
        let badge = place.cut_left(BADGE).center();
        canvas.dot(badge, BADGE / 2.0, SPACE);
        canvas.badge(livery, badge, BADGE * 0.38);
        canvas.label(SHAPES[usize::from(shape)].name, place, Style::BODY.tinted(ink));
    });
    let stepped =
        |value: u8, step: i32, count: u8| (i32::from(value) + step).rem_euclid(count.into()) as u8;
    let new = Livery {
        colour: stepped(colour, colour_step, Livery::COLOURS),
        shape: stepped(shape, shape_step, Livery::SHAPES),
    };
    (colour_step != 0 || shape_step != 0).then_some(new)
}

/// A small moving picture of `course`. Its place is the same for any course, or while there is none, so
/// that the rows under it stay put.
pub(super) fn course_preview(form: &mut Form<'_>, course: Option<&Course>) {
    let height = if form.canvas.viewport.is_roomy() { 2.5 * TARGET } else { 1.5 * TARGET };
    form.block(height, |canvas, place| {
        if let Some(course) = course {
            let time = EarthTime(get_time() * f64::from(TICKS_PER_SECOND));
            Minimap::new(course, place.inset(1.0)).draw(canvas, time, 1.0);
        }
    });
}
