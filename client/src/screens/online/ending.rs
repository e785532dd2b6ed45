//! Why a session has ended or couldn't begin, and what can be done about it.

use latehome_net::wire::Farewell;
use latehome_shared::names;
use tracing::info;

use crate::app::{Context, players};
use crate::platform::{Connection, site};
use crate::session::{Ending, News, Profile};
use crate::ui::palette::{DIM, TEXT};
use crate::ui::{self, Form, FormState, Prompt, PromptStatus, Width};

const LONGEST_CODE: usize = 24;

/// What the player has chosen to do.
pub(super) enum Remedy {
    Leave,
    Rejoin(Box<Profile>),
    /// To come in as another of the people who share this device.
    ChangePlayer,
}

#[derive(Default)]
pub(super) struct EndingDialog {
    form: FormState,
    /// Asks for the password, or at a tournament for the join code.
    secret: Option<Prompt>,
}

fn ask_code(so_far: &str) -> Prompt {
    info!("Asking for a join code");
    Prompt::new("The join code from your slip", so_far, LONGEST_CODE).with_verb("Join")
}

fn ask_password() -> Prompt {
    Prompt::password("This game has a password").with_verb("Join")
}

impl EndingDialog {
    pub(super) fn frame(
        &mut self,
        cx: &mut Context,
        connection: &Connection,
        news: &News,
        ending: &Ending,
    ) -> Option<Remedy> {
        let profile = &connection.with(|session| session.profile().clone());
        let prompt = self.secret.take().or_else(|| match ending {
            Ending::PasswordNeeded => Some(ask_password()),
            Ending::Farewell(Farewell::CodeNeeded) if news.sign_up.is_none() => Some(ask_code("")),
            _ => None,
        });
        if let Some(prompt) = prompt {
            return self.ask(cx, prompt, profile, ending);
        }
        if let (Ending::Farewell(Farewell::CodeNeeded), Some(url)) = (ending, &news.sign_up) {
            return self.offer_sign_up(cx, url, profile);
        }
        if *ending == Ending::Farewell(Farewell::Replaced) {
            return self.offer_the_seat_back(cx, profile);
        }

        let title = match news.welcome {
            Some(_) => "Disconnected".to_owned(),
            None => format!("Couldn't join {}", connection.address()),
        };
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, &title, Width::Medium);
        form.note(&(ui::capitalised(ending) + "."), if ending.is_orderly() { DIM } else { TEXT });
        let (again, back) = match ending {
            // A new key must be chosen, not accepted by one press of Enter too many.
            Ending::KeyChanged { .. } => {
                let back = form.back("Back");
                (form.action("Accept the new key"), back)
            }
            _ => (form.main_action("Try again"), form.back("Back")),
        };
        match ending {
            _ if !again => return back.then_some(Remedy::Leave),
            Ending::Farewell(Farewell::WrongPassword) => self.secret = Some(ask_password()),
            Ending::Farewell(Farewell::WrongCode | Farewell::CodeCancelled) => {
                let code = profile.code.map(|code| code.to_string());
                self.secret = Some(ask_code(&code.unwrap_or_default()));
            }
            _ => {
                if let Ending::KeyChanged { .. } = ending {
                    connection.accept_new_key();
                }
                return Some(Remedy::Rejoin(Box::new(profile.clone())));
            }
        }
        None
    }

    fn offer_sign_up(&mut self, cx: &mut Context, url: &str, profile: &Profile) -> Option<Remedy> {
        let title = "This is a tournament";
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, title, Width::Narrow);
        form.note("Sign up, and you get a link and a code that let you in.", TEXT);
        let (signs_up, leaves) = (form.main_action("Sign up"), form.back("Back"));
        if form.button("I have a code") {
            self.secret = Some(ask_code(""));
        }
        let name = if profile.name == names::clean("") { "" } else { &profile.name };
        if signs_up && let Err(why) = site::open_sign_up(url, name) {
            cx.notify(why);
        }
        leaves.then_some(Remedy::Leave)
    }

    fn offer_the_seat_back(&mut self, cx: &Context, profile: &Profile) -> Option<Remedy> {
        let title = "Your seat has moved";
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, title, Width::Narrow);
        form.note(
            "You joined again from another tab or window. Your ship and points are there.",
            TEXT,
        );
        let (takes_it, leaves) = (form.main_action("Take it back"), form.back("Leave"));
        if profile.has_device_seat() && form.button("Join as another player") {
            return Some(Remedy::ChangePlayer);
        }
        if !takes_it {
            return leaves.then_some(Remedy::Leave);
        }
        // The player may have changed their name in the other tab.
        let stored = players::names(&cx.storage).into_iter().nth(profile.player.into());
        let name = stored.unwrap_or_else(|| profile.name.clone());
        Some(Remedy::Rejoin(Box::new(Profile { name, ..profile.clone() })))
    }

    fn ask(
        &mut self,
        cx: &Context,
        mut prompt: Prompt,
        profile: &Profile,
        ending: &Ending,
    ) -> Option<Remedy> {
        let text = match prompt.frame(&cx.canvas, &cx.input) {
            PromptStatus::Pending => {
                self.secret = Some(prompt);
                return None;
            }
            PromptStatus::Cancelled => return Some(Remedy::Leave),
            PromptStatus::Given(text) => text,
        };
        // A platform has only one field, so the old prompt must close before another opens.
        drop(prompt);
        let mut profile = profile.clone();
        if matches!(ending, Ending::PasswordNeeded | Ending::Farewell(Farewell::WrongPassword)) {
            profile.password = Some(text);
        } else {
            match text.parse() {
                Ok(code) => profile.code = Some(code),
                Err(why) => self.secret = Some(ask_code(&text).complaining(ui::capitalised(why))),
            }
        }
        self.secret.is_none().then(|| Remedy::Rejoin(Box::new(profile)))
    }
}
