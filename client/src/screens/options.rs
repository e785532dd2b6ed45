//! The Settings screen.

use latehome_net::names;
use latehome_shared::livery::Livery;
use macroquad::prelude::{Rect, vec2};

use super::common::{ask_name, backdrop, edit_livery};
use crate::app::{Context, Next, Screen, ship_choice};
use crate::sound::Cue;
use crate::ui::input::{Bindings, Key, Nav};
use crate::ui::palette::DIM;
use crate::ui::{self, Answer, Focus, Form, Prompt};

const FRAME_CAPS: [u16; 6] = [30, 60, 120, 144, 240, 0];

#[derive(Debug, Default)]
pub(super) struct Options {
    focus: Focus,
    prompt: Option<Prompt>,
}

impl Screen for Options {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if let Some(mut prompt) = self.prompt.take() {
            match prompt.frame(&cx.canvas, &cx.input) {
                Answer::Pending => self.prompt = Some(prompt),
                Answer::Given(name) => cx.settings.name = names::clean(&name),
                Answer::Cancelled => {}
            }
            return Next::Stay;
        }
        let room = ui::dialog(&cx.canvas, "Settings", vec2(920.0, 430.0));
        let (left, settings) = (Rect { w: room.w / 2.0 - 12.0, ..room }, &mut cx.settings);
        let mut form = Form::new(&cx.canvas, &cx.input, &mut self.focus, left);
        if form.entry("Your name", &settings.name) {
            self.prompt = Some(ask_name(&settings.name));
        }
        settings.livery =
            edit_livery(&mut form, settings.livery.unwrap_or(Livery { colour: 0, shape: 0 }))
                .or(settings.livery);
        let ship = cx.ship.row(&mut form);
        let (louder, _) = form.stepper("Volume", &format!("{}%", 10 * settings.volume));
        settings.volume = (i32::from(settings.volume) + louder).clamp(0, 10) as u8;
        cx.sound.cues.extend((louder != 0).then_some(Cue::Count));
        form.switch("Mute (F9)", &mut settings.muted);
        form.switch("Tips", &mut settings.tips);
        let keys = form.button("Keys");

        form.column(left.offset(vec2(left.w + 24.0, 0.0)));
        let graphics = &mut settings.graphics;
        form.switch("Full screen (F11)", &mut graphics.fullscreen);
        form.choice("Frame cap", &mut graphics.frame_cap, &FRAME_CAPS, |cap| {
            if cap == 0 { "None".to_owned() } else { cap.to_string() }
        });
        form.choice("Effects", &mut graphics.low_effects, &[false, true], |low| {
            if low { "Low" } else { "High" }.to_owned()
        });
        form.switch("Lensing", &mut graphics.lensing);
        form.switch("Accretion disc", &mut graphics.accretion_disc);
        form.switch("Dotted horizon", &mut graphics.horizon);
        let back = form.back("Back");
        if !cx.sound.has_speaker() {
            form.note("No sound device was found, so the game is silent.", DIM);
        }
        if ship != 0 {
            ship_choice::choose(cx, ship);
        }
        match (keys, back) {
            (true, _) => Next::Open(Box::new(Keys::default())),
            (_, true) => Next::Back,
            _ => Next::Stay,
        }
    }
}

#[derive(Debug, Default)]
struct Keys {
    focus: Focus,
    /// The action and the slot that the next key is for.
    binding: Option<(usize, usize)>,
}

impl Screen for Keys {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let (layout, keys) = (&cx.devices.layout, &mut cx.settings.keys);
        if let Some(slot) = self.binding {
            let room = ui::dialog(
                &cx.canvas,
                &format!("Press a key for: {}", Bindings::ACTIONS[slot.0]),
                vec2(560.0, 130.0),
            );
            Form::new(&cx.canvas, &cx.input, &mut Focus::default(), room)
                .note("Esc leaves it as it is.", DIM);
            let key = cx.input.key.and_then(|key| Key::new(layout.position(key)));
            key.into_iter().for_each(|key| keys.bind(slot, key));
            self.binding.take_if(|_| {
                key.is_some() || cx.input.nav == Some(Nav::Back) || cx.input.click.is_some()
            });
            return Next::Stay;
        }
        let room = ui::dialog(&cx.canvas, "Keys", vec2(920.0, 520.0));
        let mut form = Form::new(&cx.canvas, &cx.input, &mut self.focus, room);
        for slot in 0..2 {
            form.column(Rect {
                x: room.x + (room.w / 2.0 + 12.0) * slot as f32,
                w: room.w / 2.0 - 12.0,
                ..room
            });
            for (action, (name, bound)) in Bindings::ACTIONS.into_iter().zip(keys.all()).enumerate()
            {
                if form.entry(name, &layout.label(bound[slot])) {
                    self.binding = Some((action, slot));
                }
            }
            if slot == 0 {
                form.note("Gamepad: the left stick thrusts, and A or the right trigger boosts. Mouse or touch: hold to thrust towards the pointer, and swipe to boost. With weapons, the right stick or the pointer aims; the left trigger and bumper fire, as do the right and middle buttons.", DIM);
            }
        }
        if form.button("Restore the usual keys") {
            *keys = Bindings::default();
        }
        if form.back("Back") { Next::Back } else { Next::Stay }
    }
}
