//! The way in to a server that is already chosen: who is playing, and then the lobby.

use latehome_shared::names;

use super::Online;
use super::backdrop::backdrop;
use super::rows::ask_name;
use crate::app::{Context, Next, Screen, players};
use crate::platform::{Address, Connection, Origin};
use crate::session::Profile;
use crate::ui::palette::DIM;
use crate::ui::{self, Form, FormState, Prompt, PromptStatus, Width};

pub(crate) struct GuestScreen {
    profile: Profile,
    address: Address,
    step: GuestStep,
}

enum GuestStep {
    /// Picking from the names of the device's players.
    Picking(Vec<String>, FormState),
    /// Typing the name of the profile's player.
    Naming(Box<Prompt>),
    Joining,
}

impl GuestStep {
    fn naming(suggestion: &str) -> Self {
        Self::Naming(Box::new(ask_name(suggestion).with_verb("Join")))
    }
}

impl GuestScreen {
    /// Joins at once.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    pub(crate) fn known(profile: Profile, address: Address) -> Self {
        Self { profile, address, step: GuestStep::Joining }
    }

    /// Asks for a name first, and suggests the profile's.
    pub(crate) fn unnamed(profile: Profile, address: Address) -> Self {
        Self { step: GuestStep::naming(&profile.name), profile, address }
    }

    /// Asks first which of the device's players it is, or whether it is someone new.
    pub(crate) fn picking(profile: Profile, address: Address, cx: &Context) -> Self {
        let step = GuestStep::Picking(players::names(&cx.storage), FormState::default());
        Self { profile, address, step }
    }

    /// Asks who is playing, and comes back to `connection`'s server as that player.
    pub(super) fn changing_player(connection: &Connection, cx: &Context) -> Self {
        let profile = connection.with(|session| session.profile().clone());
        Self::picking(profile, connection.address().clone(), cx)
    }

    fn join(&self, cx: &mut Context) -> Next {
        let Profile { name, player, .. } = &self.profile;
        if self.profile.has_device_seat() {
            players::set_name(*player, name, &mut cx.settings, &mut cx.storage);
        }
        match Connection::join(
            Profile { limits: cx.limits, ..self.profile.clone() },
            self.address.clone(),
            Origin::Player,
        ) {
            Ok(connection) => Next::Replace(Box::new(Online::new(connection, cx))),
            Err(why) => {
                cx.notify(ui::capitalised(why));
                Next::Back
            }
        }
    }
}

impl Screen for GuestScreen {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let profile = &mut self.profile;
        match &mut self.step {
            GuestStep::Picking(names, state) => {
                let mut form =
                    Form::dialog(&cx.canvas, &cx.input, state, "Who is playing?", Width::Narrow);
                let picked = (0..).zip(names.iter()).filter(|(_, name)| form.button(name)).last();
                let is_new = form.button("Someone else");
                form.note("Each player on this device has their own ship and points.", DIM);
                if form.back("Back") {
                    return Next::Back;
                }
                if let Some((player, name)) = picked {
                    (profile.player, profile.name) = (player, name.clone());
                    self.step = GuestStep::Joining;
                } else if is_new {
                    profile.player = names.len().try_into().unwrap_or(u16::MAX);
                    self.step = GuestStep::naming("");
                }
            }
            GuestStep::Naming(prompt) => match prompt.frame(&cx.canvas, &cx.input) {
                PromptStatus::Pending => {}
                PromptStatus::Cancelled => {
                    // With no settings stored, the menu beneath would ask for a name again.
                    cx.settings.save_changes_since(&cx.settings, &mut cx.storage);
                    return Next::Back;
                }
                PromptStatus::Given(name) => {
                    profile.name = names::clean(&name);
                    profile.player =
                        players::number_of(&profile.name, &cx.storage).unwrap_or(profile.player);
                    self.step = GuestStep::Joining;
                }
            },
            GuestStep::Joining => return self.join(cx),
        }
        Next::Stay
    }
}
