//! The host's page: the rules, the password, and sending someone away.

use latehome_net::wire::{Command, LobbyView};

use super::invitation;
use crate::app::Context;
use crate::platform::{Connection, Hosted};
use crate::screens::rules::RulesEditor;
use crate::session::News;
use crate::ui::{Form, FormState, Prompt, PromptStatus, Width};

pub(super) struct HostPage {
    form: FormState,
    editor: RulesEditor,
    /// Which of the others is picked out.
    picked: i32,
    password: Option<Prompt>,
}

impl HostPage {
    pub(super) fn new(cx: &Context, lobby: &LobbyView) -> Self {
        let editor = RulesEditor::of_lobby(cx, lobby);
        Self { form: FormState::default(), editor, picked: 0, password: None }
    }

    /// Draws the page, and says whether it has been closed. Each change takes effect at once.
    pub(super) fn frame(
        &mut self,
        cx: &mut Context,
        news: &News,
        connection: &Connection,
        lobby: &LobbyView,
        hosted: &Hosted,
    ) -> bool {
        let before = self.editor.rules();
        let is_closed = match self.password.take() {
            Some(prompt) => {
                self.ask_password(cx, connection, prompt);
                false
            }
            None => {
                !self.editor.show_open_page(cx) && self.front(cx, news, connection, lobby, hosted)
            }
        };
        if let Some(playlist) = self.editor.take_new_playlist() {
            hosted.set_playlist(playlist);
            self.editor.remember(cx);
        }
        if self.editor.rules() != before {
            connection.with(|session| session.command(Command::SetRules(self.editor.rules())));
            self.editor.remember(cx);
        }
        is_closed
    }

    fn ask_password(&mut self, cx: &Context, connection: &Connection, mut prompt: Prompt) {
        match prompt.frame(&cx.canvas, &cx.input) {
            PromptStatus::Pending => self.password = Some(prompt),
            PromptStatus::Given(text) => {
                connection.with(|session| {
                    session.command(Command::SetPassword((!text.is_empty()).then_some(text)))
                });
            }
            PromptStatus::Cancelled => {}
        }
    }

    fn front(
        &mut self,
        cx: &Context,
        news: &News,
        connection: &Connection,
        lobby: &LobbyView,
        hosted: &Hosted,
    ) -> bool {
        let mut form =
            Form::dialog(&cx.canvas, &cx.input, &mut self.form, "Your game", Width::Wide);
        form.split(0.5);
        self.editor.rows(&mut form);

        let course = news.next_course.as_ref().filter(|_| news.ballot.is_empty());
        if form.name_entry("Skip this course", course.map_or("", |course| &course.map().name)) {
            connection.with(|session| session.command(Command::SkipCourse));
        }
        if form.entry("Password", if lobby.locked { "set" } else { "none" }) {
            self.password = Some(Prompt::password("Password, or nothing for none"));
        }
        let own = news.welcome.as_ref().map(|welcome| welcome.name.clone());
        let pilots =
            lobby.pilots.iter().filter(|pilot| pilot.here).map(|pilot| ("Pilot", &pilot.name));
        let members = pilots.chain(lobby.spectators.iter().map(|name| ("Watcher", name)));
        let others = Vec::from_iter(members.filter(|&(_, name)| Some(name) != own.as_ref()));
        if let Some(index) = self.picked.checked_rem_euclid(others.len() as i32) {
            let (role, name) = others[index as usize];
            self.picked = index + form.name_stepper(role, name);
            if form.button(&format!("Kick {name}")) {
                connection.with(|session| session.command(Command::Kick(name.clone())));
            }
        }
        if lobby.kicked > 0
            && form.entry("Let them all back in", &format!("{} kicked", lobby.kicked))
        {
            connection.with(|session| session.command(Command::ReadmitAll));
        }
        invitation::details(&mut form, hosted);
        form.back("Done")
    }
}
