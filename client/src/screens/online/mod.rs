//! On a server: connecting, the lobby, the race, the results, and whatever ends it all.

mod ballot;
mod chat;
mod emotes;
mod ending;
mod game_menu;
mod host_page;
mod invitation;
mod lobby;
mod overlay;
mod podium;
mod race;
mod results;
mod review;
mod tournament;
mod wifi;

use std::sync::Arc;
use std::time::Duration;

use latehome_net::wire::Occasion;
use latehome_shared::flight::Input;
use macroquad::prelude::Color;

use ending::{EndingDialog, Remedy};
use invitation::Invitation;
use lobby::LobbyScreen;
use overlay::{Beneath, Overlay};
use review::Review;

use super::GuestScreen;
use super::backdrop::backdrop;
use super::flying;
use crate::app::{Context, Next, Screen};
use crate::platform::{Address, Connection};
use crate::scene::Scene;
use crate::session::{Ending, Health, News, Profile, Session};
use crate::ui::palette::{DANGER, FUEL};
use crate::ui::{self, FormState};
use crate::view::RaceView;

/// A spectator's results give way to the lobby after this long.
const RESULTS_SHOWN: Duration = Duration::from_secs(20);
/// For this long the results ignore taps, which were meant for the buttons of the race.
const RESULTS_GUARD: Duration = Duration::from_millis(500);

pub(crate) struct Online {
    connection: Connection,
    view: Option<RaceView>,
    invitation: Option<Invitation>,
    lobby: LobbyScreen,
    /// The form that stands between races: the results, or a tournament's tables.
    tables: FormState,
    /// For how long the latest results have been up, or `None` once they have been put away.
    results: Option<Duration>,
    review: Review,
    emotes: emotes::Tray,
    overlay: Option<Overlay>,
    connecting: FormState,
    ending: EndingDialog,
    /// For a session that a command began: how to word a bad ending as the program exits.
    complaint: Option<fn(&Address, &Ending) -> String>,
}

impl Online {
    pub(crate) fn new(connection: Connection, cx: &Context) -> Self {
        if let Some(livery) = cx.settings.livery {
            connection.with(|session| session.dress(livery));
        }
        if let Some(craft) = &cx.ship.craft {
            // A ship that was named on the command line comes first.
            connection.with(|session| {
                session.bring(session.profile().design.clone().or(Some(craft.design().clone())))
            });
        }
        Self {
            connection,
            view: None,
            invitation: None,
            lobby: LobbyScreen::default(),
            tables: FormState::default(),
            results: Some(Duration::ZERO),
            review: Review::default(),
            emotes: emotes::Tray::default(),
            overlay: None,
            connecting: FormState::default(),
            ending: EndingDialog::default(),
            complaint: None,
        }
    }

    /// For a session that a command began: if it ends badly, so does the program.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn deciding_the_exit_status(
        self,
        complaint: fn(&Address, &Ending) -> String,
    ) -> Self {
        Self { complaint: Some(complaint), ..self }
    }

    /// Draws the game and whatever dialog is over it, which then has all of the input.
    fn play(&mut self, cx: &mut Context, news: &News, health: Health) -> Next {
        let ending = news.ending.clone();
        if let (Some(complaint), Some(ending)) = (self.complaint, &ending) {
            let address = self.connection.address();
            cx.outcome = if ending.is_orderly() { Ok(()) } else { Err(complaint(address, ending)) };
        }
        self.overlay.take_if(|_| ending.is_some());
        // The last results stay in view when a server closes after them.
        let has_results = self.results.is_some() && news.results.is_some();
        let ending = ending.filter(|ending| !(ending.is_orderly() && has_results));
        // A watcher may go on looking back, but a pilot mustn't miss their next race.
        let must_fly = self.view.as_ref().is_some_and(|view| {
            view.scene.own.is_some() && view.scene.occasion != Occasion::WarmUp
        }) && news.results.is_none();
        self.review.is_open &= !must_fly && ending.is_none();
        self.review.update(cx, news);
        if self.review.is_open {
            self.review.frame(cx, news, &self.connection);
            return Next::Stay;
        }
        if self.overlay.is_none() && ending.is_none() && news.welcome.is_some() {
            return self.show(cx, news, health);
        }
        let input = cx.input.take();
        self.show(cx, news, health);
        cx.input = input;

        if let Some(ending) = ending {
            return match self.ending.frame(cx, &self.connection, news, &ending) {
                Some(Remedy::Rejoin(profile)) => self.rejoin(cx, *profile),
                Some(Remedy::ChangePlayer) => {
                    Next::Replace(Box::new(GuestScreen::changing_player(&self.connection, cx)))
                }
                Some(Remedy::Leave) => Next::Back,
                None => Next::Stay,
            };
        }
        if news.welcome.is_none() {
            let title = format!("Connecting to {}…", self.connection.address());
            let cancelled = flying::short_menu(cx, &mut self.connecting, &title, &[("Cancel", ())]);
            return cancelled.map_or(Next::Stay, |()| Next::Back);
        }
        let beneath = Beneath {
            scene: self.view.as_ref().map(|view| &view.scene),
            invitation: self.invitation.as_ref(),
        };
        let next = self
            .overlay
            .as_mut()
            .and_then(|overlay| overlay.frame(cx, news, &self.connection, beneath));
        self.overlay.take_if(|_| next.is_some());
        next.unwrap_or(Next::Stay)
    }

    /// Draws the race, a tournament's tables, the results or the lobby.
    fn show(&mut self, cx: &mut Context, news: &News, health: Health) -> Next {
        let (connection, is_over) = (&self.connection, news.results.is_some());
        let (invitation, mut banners) = (self.invitation.as_ref(), None);
        let (race, warm_up) = match &mut self.view {
            Some(view) if view.scene.occasion == Occasion::WarmUp => (None, Some(view)),
            view => (view.as_mut(), None),
        };
        let opened = match (race, news.bulletin.as_ref(), self.results) {
            (Some(view), ..) if !is_over => {
                (self.lobby, self.tables) = Default::default();
                self.results = Some(Duration::ZERO);
                // Nobody should miss the start because they were typing.
                self.overlay.take_if(|overlay| !matches!(overlay, Overlay::Menu(_)));
                let (opened, room) = race::frame(cx, view, &mut self.emotes, news, connection);
                banners = Some(room);
                opened
            }
            (race, Some(_), _) => {
                match race {
                    Some(view) => view.draw_course(&cx.canvas, cx.settings.graphics),
                    None => backdrop(cx),
                }
                self.results = None;
                tournament::frame(
                    cx,
                    &mut self.tables,
                    &mut self.review,
                    news,
                    connection,
                    invitation,
                )
            }
            (Some(view), None, Some(shown)) => {
                view.draw_course(&cx.canvas, cx.settings.graphics);
                cx.settings.tips &= view.scene.own.is_none() || view.scene.arena.is_some();
                if shown < RESULTS_GUARD {
                    cx.input.click = None;
                }
                let is_watcher = news.is_spectator;
                self.results = (!is_watcher || shown < RESULTS_SHOWN).then_some(shown + cx.elapsed);
                match results::frame(cx, &mut self.tables, &mut self.review, news, connection) {
                    Some(results::Departure::Chat) => self.overlay = Some(Overlay::chat()),
                    Some(results::Departure::Lobby) => self.results = None,
                    Some(results::Departure::Leave) => return Next::Back,
                    None => {}
                }
                None
            }
            _ => {
                connection.with(Session::warm_up);
                self.lobby.frame(cx, news, connection, warm_up, invitation)
            }
        };
        self.overlay = self.overlay.take().or(opened);
        if let Some((words, colour)) = trouble(health).filter(|_| news.ending.is_none()) {
            match &mut banners {
                Some(banners) => banners.add(&cx.canvas, words, colour),
                None => cx.keep_warning(words),
            }
        }
        Next::Stay
    }

    /// Steers the ship, and brings the scene up to date. Holding the session keeps the network
    /// waiting, so the rest of the frame is drawn from the news that this gives.
    fn follow(&mut self, cx: &mut Context) -> (Arc<News>, Health) {
        let is_racing =
            self.view.as_ref().is_some_and(|view| view.scene.occasion != Occasion::WarmUp);
        let hands_free = self.overlay.is_none() && (is_racing || self.lobby.leaves_the_keys_free());
        let steered = self.view.as_ref().filter(|_| hands_free);
        let inputs = steered.map_or([Input::COAST; 2], |view| flying::controls(cx, view));
        let (news, health, old_view, new_scene) = self.connection.with(|session| {
            inputs.into_iter().for_each(|input| session.steer(input));
            session.handle_timeout(cx.now);
            // Every briefing makes a course of its own, even for the same map.
            let course = session.flight().map(|flight| flight.course());
            let old_view = self
                .view
                .take_if(|view| !course.is_some_and(|now| Arc::ptr_eq(now, &view.scene.course)));
            let mut new_scene = session.flight().filter(|_| self.view.is_none()).map(Scene::new);
            let scene = new_scene.as_mut().or(self.view.as_mut().map(|view| &mut view.scene));
            if let (Some(scene), Some(flight)) = (scene, session.flight()) {
                if let (Occasion::WarmUp, Some(lobby)) = (flight.occasion(), session.lobby()) {
                    scene.assign_warm_up_ships(lobby);
                }
                scene.update(flight, cx.now);
            }
            (session.news().clone(), session.health(cx.now), old_view, new_scene)
        });
        if let Some(scene) = new_scene {
            let view = self.view.insert(RaceView::new(scene, cx.settings.graphics));
            if let Some(old_view) = &old_view {
                view.carry_on_from(old_view);
            }
        }
        if let Some(view) = &mut self.view {
            view.update(cx.elapsed);
            if !self.review.is_open {
                view.listen(&mut cx.sound);
            }
        }
        (news, health)
    }

    fn rejoin(&mut self, cx: &mut Context, profile: Profile) -> Next {
        match self.connection.rejoin(profile) {
            Ok(connection) => {
                cx.outcome = Ok(());
                Next::Replace(Box::new(Self {
                    complaint: self.complaint,
                    ..Self::new(connection, cx)
                }))
            }
            Err(failure) => {
                cx.notify(ui::capitalised(failure));
                Next::Back
            }
        }
    }
}

/// What is wrong with the link to the server, if anything is.
fn trouble(health: Health) -> Option<(&'static str, Color)> {
    match health {
        Health::Quiet => Some(("The server has gone quiet", DANGER)),
        Health::Reconnecting => {
            Some(("The server has gone quiet. Reconnecting: your seat is kept", DANGER))
        }
        Health::Late => Some(("Your steering is reaching the server late", FUEL)),
        Health::Good | Health::Connecting => None,
    }
}

impl Screen for Online {
    fn frame(&mut self, cx: &mut Context) -> Next {
        let (news, health) = self.follow(cx);
        self.invitation = Invitation::current(self.invitation.take(), &news, cx);
        if news.welcome.is_some() && self.connection.hosted().is_none() {
            cx.settings.last_server = Some(self.connection.address().to_string());
        }
        self.play(cx, &news, health)
    }
}
