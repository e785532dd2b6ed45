//! The first screen.

use macroquad::prelude::{Rect, vec2};

use super::common::backdrop;
use super::guest::Guest;
use super::host::HostSetup;
use super::join::Join;
use super::options::Options;
use super::practice::Practice;
use super::replays::Replays;
use crate::app::{Context, Next, Screen};
use crate::platform::{CAN_HOST, CAN_QUIT, Servers};
use crate::session::Profile;
use crate::ui::canvas::Align::{Centre, Left};
use crate::ui::palette::{DIM, TEXT};
use crate::ui::{Focus, Form};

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
        let offered = [
            ("Host", CAN_HOST),
            ("Join", cx.network.servers != Servers::None),
            ("Practice", true),
            ("Replays", true),
            ("Settings", true),
            ("Quit", CAN_QUIT),
        ];
        match offered.map(|(label, is_offered)| is_offered && form.button(label)) {
            [true, ..] => Next::Open(Box::new(HostSetup::new(cx))),
            [_, true, ..] => Next::Open(match &cx.network.servers {
                Servers::Only(address) => {
                    Box::new(Guest::unnamed(Profile::person(&cx.settings.name), address.clone()))
                }
                Servers::Any | Servers::None => Box::new(Join::new(cx)),
            }),
            [_, _, true, ..] => Next::Open(Box::new(Practice::default())),
            [.., true, _, _] => Next::Open(Box::new(Replays::new(cx))),
            [.., true, _] => Next::Open(Box::new(Options::default())),
            [.., true] => Next::Back,
            _ => Next::Stay,
        }
    }
}
