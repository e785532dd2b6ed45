//! The Settings screen.

use latehome_shared::livery::Livery;
use latehome_shared::names;

use super::backdrop::backdrop;
use super::key_bindings::KeyBindings;
use super::rows::{ask_name, edit_livery};
use super::steering_help;
use crate::app::{Context, Next, Screen, ship_choice};
use crate::sound::Cue;
use crate::ui::input::Device;
use crate::ui::palette::DIM;
use crate::ui::{Form, FormState, Prompt, PromptStatus, Width};
use crate::view::Graphics;

/// Frames a second, with 0 for no cap.
const FRAME_CAPS: [u16; 6] = [30, 60, 120, 144, 240, 0];

#[derive(Debug, Default)]
pub(super) struct SettingsScreen {
    form: FormState,
    name: Option<Prompt>,
}

fn edit_graphics(form: &mut Form<'_>, graphics: &mut Graphics) {
    form.switch(&form.input.device.with_key("Full screen", "F11"), &mut graphics.fullscreen);
    form.choice("Frame cap", &mut graphics.frame_cap, &FRAME_CAPS, |cap| {
        if cap == 0 { "None".to_owned() } else { cap.to_string() }
    });
    form.choice("Effects", &mut graphics.low_effects, &[false, true], |low| {
        if low { "Low" } else { "High" }.to_owned()
    });
    form.switch("Reduced motion", &mut graphics.reduced_motion);
    form.switch("Lensing", &mut graphics.lensing);
    form.switch("Accretion disc", &mut graphics.accretion_disc);
    form.switch("Dotted horizon", &mut graphics.horizon);
}

impl Screen for SettingsScreen {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if let Some(mut prompt) = self.name.take() {
            match prompt.frame(&cx.canvas, &cx.input) {
                PromptStatus::Pending => self.name = Some(prompt),
                PromptStatus::Given(name) => cx.settings.name = names::clean(&name),
                PromptStatus::Cancelled => {}
            }
            return Next::Stay;
        }
        let (settings, device) = (&mut cx.settings, cx.input.device);
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, "Settings", Width::Wide);
        form.split(0.5);
        if form.name_entry("Your name", &settings.name) {
            self.name = Some(ask_name(&settings.name));
        }
        let livery = settings.livery.unwrap_or(Livery { colour: 0, shape: 0 });
        settings.livery = edit_livery(&mut form, livery).or(settings.livery);
        let ship_step = cx.ship.row(&mut form);
        let louder = form.stepper("Volume", &format!("{}%", 10 * settings.volume));
        settings.volume = (i32::from(settings.volume) + louder).clamp(0, 10) as u8;
        cx.sound.cues.extend((louder != 0).then_some(Cue::Count));
        form.switch(&device.with_key("Mute", "F9"), &mut settings.muted);
        form.switch("Tips", &mut settings.tips);
        steering_help::row(&mut form, &mut settings.steering_help, false);

        form.next_column();
        edit_graphics(&mut form, &mut settings.graphics);
        let wants_keys = device != Device::Touch && form.button("Keys");
        if !cx.sound.has_speaker() {
            form.note("No sound device was found, so the game is silent.", DIM);
        }
        let back = form.back("Back");

        if ship_step != 0 {
            ship_choice::choose(cx, ship_step);
        }
        match (wants_keys, back) {
            (true, _) => Next::Open(Box::new(KeyBindings::default())),
            (_, true) => Next::Back,
            _ => Next::Stay,
        }
    }
}
