//! Setting up a server of your own.

use latehome_shared::names;
use tracing::warn;

use super::Online;
use super::backdrop::backdrop;
use super::rows::ask_name;
use super::rules::RulesEditor;
use crate::app::{Context, Next, Screen};
use crate::platform::{Hosted, NewGame, UnfinishedCup};
use crate::session::Profile;
use crate::ui::palette::{DANGER, DIM, TEXT};
use crate::ui::{self, Form, FormState, Prompt, PromptStatus, Width};

const GUESTS: &str = "Friends join on their phones, by a QR code in the lobby. They need your Wi-Fi, \
    and nothing to install.";
const ADVICE: &str = "The desktop game finds yours under Join. If your firewall asks, allow Late Home \
    on private networks.";

enum Asking {
    Name,
    Password,
    /// The unfinished cup had a password, and goes on once it has one again.
    CupPassword,
}

#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Afresh,
    WithTheCup,
}

pub(super) struct HostSetup {
    form: FormState,
    editor: RulesEditor,
    password: Option<String>,
    unfinished: Option<UnfinishedCup>,
    prompt: Option<(Asking, Prompt)>,
    /// It waits here until the playlist has been read.
    opening: Option<Opening>,
    trouble: Option<String>,
}

impl HostSetup {
    pub(super) fn new(cx: &mut Context) -> Self {
        let unfinished = UnfinishedCup::find().unwrap_or_else(|error| {
            warn!("{error}");
            cx.notify("The last cup can't be resumed, since its record can't be read");
            None
        });
        Self {
            form: FormState::default(),
            editor: RulesEditor::remembered(cx),
            password: None,
            unfinished,
            prompt: None,
            opening: None,
            trouble: None,
        }
    }

    /// Gives the lobby, once it has been asked for and can be opened.
    fn open(&mut self, cx: &mut Context) -> Option<Online> {
        let playlist = self.opening.and_then(|_| self.editor.playlist())?;
        let is_resuming = self.opening.take() == Some(Opening::WithTheCup);
        self.editor.remember(cx);
        let game = NewGame {
            name: format!("{}'s game", cx.settings.name),
            password: self.password.clone(),
            rules: self.editor.rules(),
            playlist,
            resume: self.unfinished.clone().filter(|_| is_resuming),
        };
        let connection = Hosted::start(
            Profile { limits: cx.limits, ..Profile::person(&cx.settings.name) },
            game,
            &cx.network,
        );
        let connection =
            connection.map_err(|failure| self.trouble = Some(ui::capitalised(failure)));
        connection.ok().map(|connection| Online::new(connection, cx))
    }
}

impl Screen for HostSetup {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if let Some((asking, prompt)) = &mut self.prompt {
            match (prompt.frame(&cx.canvas, &cx.input), asking) {
                (PromptStatus::Pending, _) => return Next::Stay,
                (PromptStatus::Given(name), Asking::Name) => cx.settings.name = names::clean(&name),
                (PromptStatus::Given(password), Asking::Password) => {
                    self.password = Some(password).filter(|text| !text.is_empty())
                }
                (PromptStatus::Given(password), Asking::CupPassword) => {
                    self.password = Some(password).filter(|text| !text.is_empty());
                    self.opening = Some(Opening::WithTheCup);
                }
                (PromptStatus::Cancelled, _) => {}
            }
            self.prompt = None;
            return Next::Stay;
        }
        if self.editor.show_open_page(cx) {
            return Next::Stay;
        }

        let mut form =
            Form::dialog(&cx.canvas, &cx.input, &mut self.form, "Host a game", Width::Wide);
        if let Some(cup) = &self.unfinished
            && form.button(&format!("Go on with the cup: {}", cup.next_race()))
        {
            if cup.had_password() && self.password.is_none() {
                let prompt = Prompt::password("This cup had a password. Set it again");
                self.prompt = Some((Asking::CupPassword, prompt));
            } else {
                self.opening = Some(Opening::WithTheCup);
            }
        }
        if form.main_action(if self.unfinished.is_some() {
            "Start afresh"
        } else {
            "Open the lobby"
        }) {
            self.opening = Some(Opening::Afresh);
        }
        if let Some(trouble) = &self.trouble {
            form.note(trouble, DANGER);
        }
        form.note(GUESTS, TEXT);
        form.split(0.5);
        self.editor.rows(&mut form);
        if form.name_entry("Your name", &cx.settings.name) {
            self.prompt = Some((Asking::Name, ask_name(&cx.settings.name)));
        }
        if form.entry("Password", if self.password.is_some() { "set" } else { "none" }) {
            self.prompt =
                Some((Asking::Password, Prompt::password("Password, or nothing for none")));
        }
        form.note(ADVICE, DIM);
        let back = form.back("Back");

        match self.open(cx) {
            Some(lobby) => Next::Replace(Box::new(lobby)),
            None if back => Next::Back,
            None => Next::Stay,
        }
    }
}
