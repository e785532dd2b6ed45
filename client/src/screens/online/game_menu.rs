//! The menu over a lobby or a race. The game goes on underneath.

use latehome_net::wire::{Command, Emote, Occasion};
use latehome_shared::flight::{Input, Rescue};
use latehome_shared::mode::EndRule;

use super::invitation::Invitation;
use super::tournament;
use super::wifi::WifiQuestions;
use crate::app::{Context, Next};
use crate::platform::Connection;
use crate::scene::Scene;
use crate::screens::settings::SettingsScreen;
use crate::screens::{GuestScreen, steering_help};
use crate::session::News;
use crate::ui::{Form, FormState, Width};

#[derive(Default)]
pub(super) struct GameMenu {
    form: FormState,
    /// Which emote the keys are on.
    emote: usize,
}

impl GameMenu {
    /// Draws the menu. `scene` is the latest that has been shown. Once the menu has closed, this gives where to go.
    pub(super) fn frame(
        &mut self,
        cx: &mut Context,
        news: &News,
        connection: &Connection,
        scene: Option<&Scene>,
    ) -> Option<Next> {
        let is_over = news.results.is_some();
        let race = scene.filter(|scene| scene.occasion != Occasion::WarmUp && !is_over);
        let is_host = news.is_host();
        let mut form =
            Form::dialog(&cx.canvas, &cx.input, &mut self.form, "The game goes on", Width::Narrow);
        let mut is_done = form.back("Back to it");
        for (label, rescue) in race.map(rescues).unwrap_or_default() {
            if form.button(label) {
                connection.with(|session| session.steer(Input::asking(rescue)));
                is_done = true;
            }
        }
        if !news.is_spectator {
            steering_help::row(&mut form, &mut cx.settings.steering_help, news.forbids_assist);
        }
        let emotes = Emote::ALL.map(Emote::words);
        if let Some(index) = race.and_then(|_| form.keys(&emotes, emotes.len(), &mut self.emote)) {
            connection.with(|session| session.emote(Emote::ALL[index]));
            is_done = true;
        }
        let what = if race.is_some_and(|scene| scene.arena.is_some()) { "match" } else { "race" };
        let commands = [
            (format!("Restart the {what} for all"), Command::Restart),
            (format!("Abandon the {what}"), Command::Abandon),
        ];
        for (label, command) in commands.into_iter().filter(|_| is_host && race.is_some()) {
            if form.button(&label) {
                connection.with(|session| session.command(command));
                is_done = true;
            }
        }
        let wants_scoreboard = news.bulletin.is_some() && form.button("Scoreboard");
        let wants_settings = form.button("Settings");
        let has_page = news.welcome.as_ref().is_some_and(|welcome| welcome.web.is_some());
        if has_page && Invitation::is_on_show(news) && race.is_none() && form.button("Wi-Fi code…")
        {
            return Some(Next::Open(Box::new(WifiQuestions::new(cx))));
        }
        let is_player = connection.with(|session| session.profile().has_device_seat());
        if is_player && !is_host && race.is_none() && form.button("Change player") {
            return Some(Next::Replace(Box::new(GuestScreen::changing_player(connection, cx))));
        }
        if form.button(if is_host { "Leave, and close the game for all" } else { "Leave" }) {
            return Some(Next::Back);
        }
        if wants_scoreboard {
            tournament::show_scoreboard(cx, news);
        }
        match wants_settings {
            true => Some(Next::Open(Box::new(SettingsScreen::default()))),
            false => (is_done || wants_scoreboard).then_some(Next::Stay),
        }
    }
}

/// The ways out for the viewer's ship, if it is still racing.
fn rescues(scene: &Scene) -> Vec<(&'static str, Rescue)> {
    let is_racing = scene
        .own_figure()
        .is_some_and(|own| !own.ship.is_done(&scene.course) && !own.ship.has_given_up());
    let give_up = match scene.course.mode().rulebook().ending {
        EndRule::Cutoff => "Give up this race",
        EndRule::FullTime => "Sit this match out",
        EndRule::Attempts => "Start this attempt again",
    };
    let respawn = scene.course.map().respawn.enabled.then_some(("Stuck? Respawn", Rescue::Respawn));
    let all = respawn.into_iter().chain([(give_up, Rescue::GiveUp)]);
    all.filter(|_| is_racing && scene.time().0 > 0.0).collect()
}
