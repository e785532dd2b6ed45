//! Setting up a server of your own.

use std::path::PathBuf;

use latehome_formats::{courses, disk};
use latehome_net::names;
use latehome_net::wire::Rules;
use latehome_server::hosting::{SavedCup, Settings};
use latehome_server::runtime::{self, data_folder};
use latehome_terminal::Failure;
use macroquad::prelude::{Rect, vec2};

use super::Online;
use super::menu::backdrop;
use super::options::ask_name;
use crate::app::{Context, Next, Screen};
use crate::platform::native::connection::Connection;
use crate::session::Profile;
use crate::ui::palette::{DANGER, DIM};
use crate::ui::{self, Answer, Focus, Form, Prompt};

/// Where games hosted from the menu keep their identity, replays and cup.
pub(super) fn host_folder() -> Option<PathBuf> {
    Some(disk::home_folder()?.join("host"))
}

enum Asking {
    Name,
    Password,
}

pub(super) struct HostSetup {
    focus: Focus,
    rules: Rules,
    password: Option<String>,
    unfinished: Option<SavedCup>,
    prompt: Option<(Asking, Prompt)>,
    trouble: Option<String>,
}

impl HostSetup {
    pub(super) fn new(cx: &mut Context) -> Self {
        let unfinished = host_folder().map_or(Ok(None), |data| data_folder::unfinished_cup(&data));
        let unfinished = unfinished.unwrap_or_else(|error| {
            cx.notify(format!("The last cup can't be resumed. {error}"));
            None
        });
        let rules = Rules { cup: 5, bots: 3, ..Rules::default() };
        Self {
            focus: Focus::default(),
            rules,
            password: None,
            unfinished,
            prompt: None,
            trouble: None,
        }
    }

    fn open(&self, cx: &Context, resume: Option<SavedCup>) -> Result<Connection, Failure> {
        let settings = Settings {
            name: format!("{}'s game", cx.settings.name),
            password: self.password.clone(),
            rules: self.rules,
            resume,
            ..Settings::new(courses::random_seed())
        };
        let data = host_folder()
            .ok_or(Failure::Failed("there is no home folder to keep the cup in".to_owned()))?;
        let options =
            runtime::Options::keeping(&data, cx.reach.bind, cx.reach.discovery, settings)?;
        Connection::host(Profile::person(&cx.settings.name), options)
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

        let room = ui::dialog(&cx.canvas, "Host a game", vec2(920.0, 590.0));
        let left = Rect { w: room.w / 2.0 - 12.0, ..room };
        let mut form = Form::new(&cx.canvas, &cx.input, &mut self.focus, left);
        let resumed = self.unfinished.clone().filter(|cup| {
            form.button(&format!("Go on with the cup: race {} of {}", cup.flown + 1, cup.rules.cup))
        });
        let started =
            form.button(if self.unfinished.is_some() { "Start afresh" } else { "Open the lobby" });
        if form.entry("Your name", &cx.settings.name) {
            self.prompt = Some((Asking::Name, ask_name(&cx.settings.name)));
        }
        if form.entry("Password", if self.password.is_some() { "set" } else { "none" }) {
            self.prompt =
                Some((Asking::Password, Prompt::password("Password, or nothing for none")));
        }
        let back = form.back("Back");
        match &self.trouble {
            Some(trouble) => form.note(trouble, DANGER),
            None => form.note("Friends on this network will see your game under Join. If your firewall asks, allow Late Home on private networks.", DIM),
        }
        form.column(left.offset(vec2(left.w + 24.0, 0.0)));
        super::rules::edit(&mut form, &mut self.rules, (false, false));

        if started || resumed.is_some() {
            match self.open(cx, resumed) {
                Ok(visit) => return Next::Replace(Box::new(Online::new(visit, cx))),
                Err(failure) => self.trouble = Some(ui::capitalised(failure)),
            }
        }
        if back { Next::Back } else { Next::Stay }
    }
}
