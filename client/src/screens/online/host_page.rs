//! The host's page: the rules, the password, and sending someone away.

use latehome_net::wire::{Command, LobbyView, Rules, Venue};

use crate::app::Context;
use crate::screens::rules::{self, Files};
use crate::session::SessionView;
use crate::ui::{Answer, Form, FormState, Prompt, Width};

pub(super) struct HostPage {
    form: FormState,
    rules: Rules,
    /// Which of the other pilots is picked out.
    picked: i32,
    password: Option<Prompt>,
}

impl HostPage {
    pub(super) fn new(rules: Rules) -> Self {
        Self { form: FormState::default(), rules, picked: 0, password: None }
    }

    /// Says whether it has been closed.
    pub(super) fn frame(
        &mut self,
        cx: &Context,
        session: &mut SessionView,
        lobby: &LobbyView,
    ) -> bool {
        if let Some(mut prompt) = self.password.take() {
            match prompt.frame(&cx.canvas, &cx.input) {
                Answer::Pending => self.password = Some(prompt),
                Answer::Given(text) => {
                    session.command(Command::SetPassword((!text.is_empty()).then_some(text)));
                }
                Answer::Cancelled => {}
            }
            return false;
        }
        let before = self.rules;
        let mut form =
            Form::dialog(&cx.canvas, &cx.input, &mut self.form, "Your game", Width::Wide);
        form.split(0.5);
        let files = Files { map: !lobby.playlist.is_empty(), ship: lobby.has_ship_file };
        rules::edit_race(&mut form, &mut self.rules, files);

        form.next_column();
        rules::edit_ships(&mut form, &mut self.rules, files);
        if self.rules != before {
            session.command(Command::SetRules(self.rules));
        }
        let course = session.next_course().map_or("", |course| &course.map().name);
        if self.rules.venue == Venue::Generated && form.entry("Skip this course", course) {
            session.command(Command::SkipCourse);
        }
        if form.entry("Password", if lobby.locked { "set" } else { "none" }) {
            self.password = Some(Prompt::password("Password, or nothing for none"));
        }
        let own = session.welcome().map(|welcome| welcome.name.clone());
        let others = Vec::from_iter(
            lobby.pilots.iter().filter(|pilot| pilot.here && Some(&pilot.name) != own.as_ref()),
        );
        if let Some(index) = self.picked.checked_rem_euclid(others.len() as i32) {
            let name = &others[index as usize].name;
            self.picked = index + form.stepper("Pilot", name);
            if form.button(&format!("Kick {name}")) {
                session.command(Command::Kick(name.clone()));
            }
        }
        form.back("Done")
    }
}
