//! Choosing the keys that fly.

use super::backdrop::backdrop;
use crate::app::{Context, Next, Screen};
use crate::ui::input::{Bindings, BoundKey};
use crate::ui::palette::{DIM, FUEL};
use crate::ui::{Form, FormState, Width};

const OTHER_DEVICES: [&str; 2] = [
    "Gamepad: the left stick thrusts, and A or the right trigger boosts. With weapons, the right \
     stick aims, and the left trigger and bumper fire. Press the right stick for the cockpit.",
    "Mouse: hold to thrust towards the pointer, and swipe to boost. With weapons, the pointer aims, \
     and the right and middle buttons fire.",
];

#[derive(Debug, Default)]
pub(super) struct KeyBindings {
    form: FormState,
    waiting: Option<Waiting>,
}

/// A wait for the key to put in one of an action's two slots.
#[derive(Debug, Default)]
struct Waiting {
    action: usize,
    slot: usize,
    form: FormState,
    /// Whether a key has been pressed that can't be bound.
    is_refused: bool,
}

impl Screen for KeyBindings {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let (canvas, input) = (&cx.canvas, &cx.input);
        let (layout, keys) = (&cx.devices.layout, &mut cx.settings.keys);
        if let Some(Waiting { action, slot, form, is_refused }) = &mut self.waiting {
            let title = format!("Press a key for: {}", Bindings::ACTIONS[*action]);
            let mut form = Form::dialog(canvas, input, form, &title, Width::Narrow);
            if *is_refused {
                form.note("That key can't be used. Try another.", FUEL);
            }
            let is_cancelled = form.back("Cancel");
            let key = input.key.and_then(|key| BoundKey::new(layout.position(key)));
            *is_refused |= input.key.is_some() && key.is_none();
            if let Some(key) = key {
                keys.bind(*action, *slot, key);
            }
            self.waiting.take_if(|_| is_cancelled || key.is_some());
            return Next::Stay;
        }

        let mut form = Form::dialog(canvas, input, &mut self.form, "Keys", Width::Wide);
        form.split(0.5);
        for (slot, heading) in ["First key", "Second key"].into_iter().enumerate() {
            form.note(heading, DIM);
            for (action, (name, bound)) in Bindings::ACTIONS.into_iter().zip(keys.all()).enumerate()
            {
                if form.entry(name, &layout.label(bound[slot])) {
                    self.waiting = Some(Waiting { action, slot, ..Waiting::default() });
                }
            }
            form.note(OTHER_DEVICES[slot], DIM);
            form.next_column();
        }
        if form.action("Restore the usual keys") {
            *keys = Bindings::default();
        }
        if form.back("Back") { Next::Back } else { Next::Stay }
    }
}
