//! Pieces that several menus share.

use latehome_net::names;
use latehome_shared::livery::Livery;
use macroquad::prelude::{get_time, vec2};

use crate::app::Context;
use crate::ui::palette::{COLOUR_NAMES, SPACE, TEXT};
use crate::ui::sprites::{EARTH_GROUND, HULLS};
use crate::ui::{Form, Prompt};
use crate::view::sky;

/// The sky drifting past Earth, behind every menu.
pub(super) fn backdrop(cx: &Context) {
    let canvas = &cx.canvas;
    sky::draw(
        canvas,
        vec2(get_time() as f32 * 90.0, 0.0),
        !cx.settings.graphics.low_effects,
        std::iter::empty(),
    );
    canvas.sprite(
        &canvas.sprites.earth,
        canvas.size + vec2(20.0, 60.0),
        460.0 / EARTH_GROUND,
        TEXT,
    );
}

pub(super) fn ask_name(name: &str) -> Prompt {
    Prompt::new("Your name", name, names::LONGEST)
}

/// A row for the colour and one for the shape. It gives the new livery, if either was changed.
pub(super) fn edit_livery(form: &mut Form<'_>, livery: Livery) -> Option<Livery> {
    let Livery { colour, shape } = livery.reduced();
    let (colour_step, _) = form.stepper("Colour", COLOUR_NAMES[usize::from(colour)]);
    let (shape_step, middle) = form.stepper("Shape", HULLS[usize::from(shape)].0);
    form.canvas.dot(middle - vec2(128.0, 0.0), 16.0, SPACE);
    form.canvas.badge(livery, middle - vec2(128.0, 0.0), 12.0);
    let turned =
        |value: u8, step: i32, count: u8| (i32::from(value) + step).rem_euclid(count.into()) as u8;
    let new = Livery {
        colour: turned(colour, colour_step, Livery::COLOURS),
        shape: turned(shape, shape_step, Livery::SHAPES),
    };
    (colour_step != 0 || shape_step != 0).then_some(new)
}
