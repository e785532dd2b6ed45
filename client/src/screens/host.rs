//! Setting up a server of your own.

use latehome_net::names;
use latehome_net::wire::Rules;

use super::Online;
use super::backdrop::backdrop;
use super::rows::ask_name;
use super::rules::{self, Files};
use crate::app::{Context, Next, Screen};
use crate::platform::{Connection, Hosted, NewGame, UnfinishedCup};
use crate::session::Profile;
use crate::ui::palette::{DANGER, DIM};
use crate::ui::{self, Answer, Form, FormState, Prompt, Width};

const ADVICE: &str = "Friends on this network will see your game under Join. If your firewall asks, \
    allow Late Home on private networks.";

enum Asking {
    Name,
    Password,
}

pub(super) struct HostSetup {
    form: FormState,
    rules: Rules,
    password: Option<String>,
    unfinished: Option<UnfinishedCup>,
    prompt: Option<(Asking, Prompt)>,
    trouble: Option<String>,
}

impl HostSetup {
    pub(super) fn new(cx: &mut Context) -> Self {
        let unfinished = UnfinishedCup::find().unwrap_or_else(|error| {
            cx.notify(format!("The last cup can't be resumed. {error}"));
            None
        });
        let rules = Rules { cup: 5, bots: 3, ..Rules::default() };
        Self {
            form: FormState::default(),
            rules,
            password: None,
            unfinished,
            prompt: None,
            trouble: None,
        }
    }

    fn open(&self, cx: &Context, resume: Option<UnfinishedCup>) -> Result<Connection, String> {
        let game = NewGame {
            name: format!("{}'s game", cx.settings.name),
            password: self.password.clone(),
            rules: self.rules,
            resume,
        };
        Hosted::start(Profile::person(&cx.settings.name), game, &cx.network)
    }
}

impl Screen for HostSetup {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if let Some((asking, prompt)) = &mut self.prompt {
            match (prompt.frame(&cx.canvas, &cx.input), asking) {
                (Answer::Pending, _) => return Next::Stay,
                (Answer::Given(name), Asking::Name) => cx.settings.name = names::clean(&name),
                (Answer::Given(password), Asking::Password) => {
                    self.password = Some(password).filter(|text| !text.is_empty())
                }
                (Answer::Cancelled, _) => {}
            }
            self.prompt = None;
            return Next::Stay;
        }

        let mut form =
            Form::dialog(&cx.canvas, &cx.input, &mut self.form, "Host a game", Width::Wide);
        let resumed = self.unfinished.clone().filter(|cup| {
            form.button(&format!("Go on with the cup: race {} of {}", cup.next_race(), cup.races()))
        });
        let started = form.main_action(if self.unfinished.is_some() {
            "Start afresh"
        } else {
            "Open the lobby"
        });
        match &self.trouble {
            Some(trouble) => form.note(trouble, DANGER),
            None => form.note(ADVICE, DIM),
        }
        form.split(0.5);
        if form.entry("Your name", &cx.settings.name) {
            self.prompt = Some((Asking::Name, ask_name(&cx.settings.name)));
        }
        if form.entry("Password", if self.password.is_some() { "set" } else { "none" }) {
            self.prompt =
                Some((Asking::Password, Prompt::password("Password, or nothing for none")));
        }
        rules::edit_ships(&mut form, &mut self.rules, Files::default());
        form.next_column();
        rules::edit_race(&mut form, &mut self.rules, Files::default());
        let back = form.back("Back");

        if started || resumed.is_some() {
            match self.open(cx, resumed) {
                Ok(connection) => return Next::Replace(Box::new(Online::new(connection, cx))),
                Err(failure) => self.trouble = Some(ui::capitalised(failure)),
            }
        }
        if back { Next::Back } else { Next::Stay }
    }
}
