//! The way in for someone who has opened a server's page: a name, and then the lobby.

use latehome_net::names;

use super::Online;
use super::backdrop::backdrop;
use super::rows::ask_name;
use crate::app::{Context, Next, Screen};
use crate::platform::{Address, Connection, Origin};
use crate::session::Profile;
use crate::ui::{self, Answer, Prompt};

pub(crate) struct Guest {
    profile: Profile,
    address: Address,
    /// Until there is a name.
    prompt: Option<Prompt>,
}

impl Guest {
    /// Joins at once.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    pub(crate) fn known(profile: Profile, address: Address) -> Self {
        Self { profile, address, prompt: None }
    }

    /// Asks for a name first, and suggests the profile's.
    pub(crate) fn unnamed(profile: Profile, address: Address) -> Self {
        Self { prompt: Some(ask_name(&profile.name).with_verb("Join")), profile, address }
    }
}

impl Screen for Guest {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        match self.prompt.as_mut().map(|prompt| prompt.frame(&cx.canvas, &cx.input)) {
            Some(Answer::Pending) => return Next::Stay,
            Some(Answer::Cancelled) => return Next::Back,
            Some(Answer::Given(name)) => {
                self.profile.name = names::clean(&name);
                cx.settings.name.clone_from(&self.profile.name);
            }
            None => {}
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
