//! Asking for the Wi-Fi network that the invitation offers.

use crate::app::wifi::{self, LONGEST_NAME, Wifi};
use crate::app::{Context, Next, Screen};
use crate::screens::backdrop::backdrop;
use crate::ui::{Prompt, PromptStatus};

const PRIVACY: &str = "It is never sent or stored, but anyone who scans the code can read it.";

/// Two questions, one after the other.
pub(super) struct WifiQuestions {
    /// The network's name, once that has been given.
    name: Option<String>,
    prompt: Prompt,
}

fn ask_network(so_far: &str) -> Prompt {
    Prompt::suggesting("The Wi-Fi network's name", so_far, LONGEST_NAME)
        .with_verb("Next")
        .explaining("Guests join it by a second QR code. Leave this empty for none.")
}

fn ask_password() -> Prompt {
    Prompt::password("Its password, if it has one").explaining(PRIVACY)
}

impl WifiQuestions {
    pub(super) fn new(cx: &Context) -> Self {
        Self { name: None, prompt: ask_network(cx.wifi.as_ref().map_or("", |wifi| &wifi.name)) }
    }

    /// Draws the question, and says whether there are no more.
    pub(super) fn ask(&mut self, cx: &mut Context) -> bool {
        let answer = match self.prompt.frame(&cx.canvas, &cx.input) {
            PromptStatus::Pending => return false,
            PromptStatus::Cancelled => return true,
            PromptStatus::Given(answer) => answer,
        };
        self.prompt = match &self.name {
            None if answer.is_empty() => {
                cx.wifi = None;
                return true;
            }
            None => match wifi::check_name(&answer) {
                Ok(()) => {
                    self.name = Some(answer);
                    ask_password()
                }
                Err(why) => ask_network(&answer).complaining(why.to_owned()),
            },
            Some(name) => match Wifi::new(name, &answer) {
                Ok(wifi) => {
                    cx.wifi = Some(wifi.into());
                    return true;
                }
                Err(why) => ask_password().complaining(why.to_owned()),
            },
        };
        false
    }
}

impl Screen for WifiQuestions {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if self.ask(cx) { Next::Back } else { Next::Stay }
    }
}
