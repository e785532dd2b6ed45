//! The host's page: the rules, the password, and sending someone away.

use latehome_net::wire::{Command, LobbyView, Rules, Venue};
use macroquad::prelude::{Rect, vec2};

use crate::app::Context;
use crate::screens::rules;
use crate::session::SessionView;
use crate::ui::{self, Answer, Focus, Form, Prompt};

pub(super) struct HostPage {
    focus: Focus,
    rules: Rules,
    /// Which of the other pilots is picked out.
    picked: i32,
    password: Option<Prompt>,
}

impl HostPage {
    pub(super) fn new(rules: Rules) -> Self {
        Self { focus: Focus::default(), rules, picked: 0, password: None }
    }

    /// Gives itself back unless it has been closed.
    pub(super) fn frame(
        mut self,
        cx: &Context,
        session: &mut SessionView,
        lobby: &LobbyView,
    ) -> Option<Self> {
        if let Some(mut prompt) = self.password.take() {
            match prompt.frame(&cx.canvas, &cx.input) {
                Answer::Pending => self.password = Some(prompt),
                Answer::Given(text) => session
                    .command(Command::SetPassword(Some(text).filter(|text| !text.is_empty()))),
                Answer::Cancelled => {}
            }
            return Some(self);
        }
        let room = ui::dialog(&cx.canvas, "Your game", vec2(920.0, 590.0));
        let (left, before) = (Rect { w: room.w / 2.0 - 12.0, ..room }, self.rules);
        let mut form = Form::new(&cx.canvas, &cx.input, &mut self.focus, left);
        rules::edit(&mut form, &mut self.rules, (lobby.has_file, lobby.has_ship_file));
        if self.rules != before {
            session.command(Command::SetRules(self.rules));
        }

        form.column(left.offset(vec2(left.w + 24.0, 0.0)));
        let course = session.next_course().map_or("", |course| &course.map().name);
        if self.rules.venue == Venue::Generated && form.entry("Skip this course", course) {
            session.command(Command::SkipCourse);
        }
        if form.entry("Password", if lobby.locked { "set" } else { "none" }) {
            self.password = Some(Prompt::password("Password for newcomers, or nothing for none"));
        }
        let own = session.welcome().map(|welcome| welcome.name.clone());
        let others = Vec::from_iter(
            lobby.pilots.iter().filter(|pilot| pilot.here && Some(&pilot.name) != own.as_ref()),
        );
        if let Some(index) = self.picked.checked_rem_euclid(others.len() as i32) {
            let name = &others[index as usize].name;
            self.picked = index + form.stepper("Pilot", name).0;
            if form.button(&format!("Kick {name}")) {
                session.command(Command::Kick(name.clone()));
            }
        }
        let closed = form.back("Done");
        (!closed).then_some(self)
    }
}
