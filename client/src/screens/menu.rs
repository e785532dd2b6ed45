//! The first screen.

use macroquad::prelude::{Rect, get_time, vec2};

use super::host::HostSetup;
use super::join::Join;
use super::options::Options;
use super::practice::Practice;
use super::replays::Replays;
use crate::app::{Context, Next, Screen};
use crate::ui::canvas::Align::{Centre, Left};
use crate::ui::palette::{DIM, TEXT};
use crate::ui::sprites::EARTH_GROUND;
use crate::ui::{Focus, Form};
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

#[derive(Debug, Default)]
pub(crate) struct Menu(Focus);

impl Screen for Menu {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let (canvas, middle) = (&cx.canvas, cx.canvas.size / 2.0);
        canvas.text("LATE HOME", middle - vec2(0.0, 180.0), (96.0, TEXT, Centre));
        canvas.text(
            "First to Earth, by Earth's clock",
            middle - vec2(0.0, 138.0),
            (20.0, DIM, Centre),
        );
        canvas.text(
            concat!("Version ", env!("CARGO_PKG_VERSION")),
            vec2(16.0, canvas.size.y - 16.0),
            (14.0, DIM, Left),
        );

        let mut form = Form::new(
            canvas,
            &cx.input,
            &mut self.0,
            Rect::new(middle.x - 150.0, middle.y - 80.0, 300.0, 0.0),
        );
        match ["Host", "Join", "Practice", "Replays", "Settings", "Quit"]
            .map(|label| form.button(label))
        {
            [true, ..] => Next::Open(Box::new(HostSetup::new(cx))),
            [_, true, ..] => Next::Open(Box::new(Join::new(cx))),
            [_, _, true, ..] => Next::Open(Box::new(Practice::default())),
            [.., true, _, _] => Next::Open(Box::new(Replays::new())),
            [.., true, _] => Next::Open(Box::new(Options::default())),
            [.., true] => Next::Back,
            _ => Next::Stay,
        }
    }
}
