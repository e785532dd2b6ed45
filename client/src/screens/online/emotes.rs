//! What pilots say with one press, in flight.

use std::time::Duration;

use latehome_net::wire::Emote;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use crate::app::Context;
use crate::screens::flying;
use crate::session::News;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP, TARGET};
use crate::ui::palette::{self, SPACE, TEXT};
use crate::ui::{self, Banners, Style};
use crate::view::{HudLayout, RaceView};

const SHOWN_FOR: Duration = Duration::from_millis(2500);
/// The most emotes that are shown as banners, for ships that are out of sight.
const MOST_BANNERS: usize = 2;
/// How far above its ship a bubble is.
const RISE: f32 = 52.0;
/// The tray's width, and what it makes do with beside a map or a ship.
const TRAY_WIDTH: f32 = 440.0;
const NARROW_TRAY: f32 = 280.0;

/// The emotes, as a row of buttons that opens over the race.
#[derive(Default)]
pub(super) struct Tray {
    is_open: bool,
}

impl Tray {
    /// Draws the tray with the `button` that opens it, and gives the emote that was pressed or keyed.
    pub(super) fn frame(
        &mut self,
        cx: &Context,
        button: Option<Rect>,
        layout: &HudLayout,
    ) -> Option<Emote> {
        let (canvas, input) = (&cx.canvas, &cx.input);
        let icon = |centre, ink| speech_icon(canvas, centre, ink);
        self.is_open ^=
            button.is_some_and(|place| ui::icon_button(canvas, input, place, "Emotes", icon));
        self.is_open &= button.is_some();
        let mut pressed = flying::digit(cx).map(|index| Emote::ALL[index]);
        if self.is_open {
            let wanted = { layout.stage }.cut_top(TARGET).cut_right(TRAY_WIDTH.min(layout.stage.w));
            let narrow = { wanted }.cut_right(NARROW_TRAY);
            let row = [wanted, narrow].into_iter().find_map(|row| canvas.float(row, layout.stage));
            let Some(row) = row else { return pressed };
            for (index, emote) in Emote::ALL.into_iter().enumerate() {
                let label = input.device.with_key(emote.words(), &(index + 1).to_string());
                if ui::button(canvas, input, row.column(index, Emote::ALL.len()), &label) {
                    pressed = Some(emote);
                }
            }
        }
        self.is_open &= pressed.is_none();
        pressed
    }
}

fn speech_icon(canvas: &Canvas, centre: Vec2, ink: Color) {
    bubble(canvas, Rect::around(centre - vec2(0.0, 2.0), vec2(24.0, 16.0)), ink);
    canvas.dots([-6.0, 0.0, 6.0].map(|along| (centre + vec2(along, -2.0), 1.8, SPACE)));
}

fn bubble(canvas: &Canvas, place: Rect, colour: Color) {
    let foot = vec2(place.center().x, place.bottom() - 1.0);
    canvas.panel(place, colour);
    canvas.triangles([
        [vec2(-5.0, 0.0), vec2(5.0, 0.0), vec2(0.0, 7.0)].map(|at| (foot + at, colour))
    ]);
}

/// Shows what has just been said: in a bubble over the ship, or as a banner if there is no room there.
pub(super) fn draw(cx: &Context, view: &RaceView, news: &News, banners: &mut Banners) {
    let (canvas, mut room) = (&cx.canvas, 0..MOST_BANNERS);
    for emote in news.emotes.iter().rev().filter(|emote| cx.now < emote.heard + SHOWN_FOR) {
        let colour = news.livery_of(&emote.name).map_or(TEXT, palette::ship);
        let style = Style::BODY.tinted(SPACE).centred();
        let size = vec2(canvas.width(&emote.words, style) + 3.0 * GAP, style.line() + GAP);
        let over_its_ship = view.place_of(canvas, &emote.name).and_then(|ship| {
            let wanted = Rect::around(ship - vec2(0.0, RISE), size);
            canvas.float(wanted, wanted.inset(-GAP).intersect(view.layout(canvas).stage)?)
        });
        if let Some(place) = over_its_ship {
            bubble(canvas, place, colour);
            canvas.label(&emote.words, place, style);
        } else if room.next().is_some() {
            banners.add(canvas, &format!("{}: {}", emote.name, emote.words), colour);
        }
    }
}
