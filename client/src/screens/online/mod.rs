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
mod practice;
mod race;
mod results;
mod review;
mod show;
mod tournament;
mod wifi;

use std::sync::Arc;

use latehome_net::wire::{Occasion, Role};
use latehome_shared::flight::Input;
use macroquad::prelude::Color;

use ending::{EndingDialog, Remedy};
use host_page::HostPage;
use invitation::Invitation;
use lobby::LobbyScreen;
use overlay::{Beneath, Overlay};
use review::Review;
use show::{Broadcast, House, Request, Show};

use super::GuestScreen;
use super::backdrop::backdrop;
use super::{flying, steering_help};
use crate::app::{Context, Next, Screen};
use crate::platform::{Address, Connection, site};
use crate::scene::Scene;
use crate::session::{Ending, Flight, Health, News, Profile, Session};
use crate::ui::palette::{DANGER, FUEL};
use crate::ui::{self, FormState};
use crate::view::RaceView;

pub(crate) struct Online {
    connection: Connection,
    view: Option<RaceView>,
    invitation: Option<Invitation>,
    lobby: LobbyScreen,
    /// A tournament's tables.
    tables: FormState,
    /// The panel beside a tournament's warm-up.
    practice: FormState,
    show: Show,
    /// Whether the player has left the show for the lobby, until the next race.
    has_left_the_show: bool,
    /// The last race's full table, while it is open over the show.
    results: Option<FormState>,
    broadcast: Broadcast,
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
            practice: FormState::default(),
            show: Show::default(),
            has_left_the_show: false,
            results: None,
            broadcast: Broadcast::default(),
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
        let has_results = self.is_show_on(news) && news.recap.is_some();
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
            return self.draw(cx, news, health);
        }
        let input = cx.input.take();
        self.draw(cx, news, health);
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

    fn is_show_on(&self, news: &News) -> bool {
        !self.has_left_the_show
            && news.bulletin.is_none()
            && (news.show.is_some() || news.results.is_some())
    }

    /// Draws the race, a tournament's tables, the show or the lobby.
    fn draw(&mut self, cx: &mut Context, news: &News, health: Health) -> Next {
        let is_show_on = self.is_show_on(news);
        let (connection, invitation) = (&self.connection, self.invitation.as_ref());
        let (house, mut banners) = (House { news, connection, invitation }, None);
        let (race, warm_up) = match &mut self.view {
            Some(view) if view.scene.occasion == Occasion::WarmUp => (None, Some(view)),
            view => (view.as_mut(), None),
        };
        let (mut opened, mut asked) = (None, None);
        match race {
            Some(view) if news.results.is_none() => {
                (self.lobby, self.tables, self.show, self.results) = Default::default();
                self.has_left_the_show = false;
                // Nobody should miss the start because they were typing.
                self.overlay.take_if(|overlay| !matches!(overlay, Overlay::Menu(_)));
                view.commentary.best_times = race::best_times(cx, view, news);
                let is_watching = news.is_spectator || (news.is_host() && view.scene.own.is_none());
                let mut room;
                (opened, room) = match is_watching && cx.canvas.viewport.is_roomy() {
                    true => self.broadcast.frame(cx, view, news, invitation),
                    false => race::frame(cx, view, &mut self.emotes, news, connection),
                };
                steering_help::show(cx, view, &mut room, !news.forbids_assist);
                banners = Some(room);
            }
            _ if news.bulletin.is_some() && warm_up.is_some() => {
                self.tables = FormState::default();
                opened = warm_up.and_then(|view| {
                    practice::frame(cx, &mut self.practice, view, news, connection)
                });
            }
            race if news.bulletin.is_some() => {
                match race {
                    Some(view) => view.draw_course(&cx.canvas, cx.settings.graphics),
                    None => backdrop(cx),
                }
                let (tables, review) = (&mut self.tables, &mut self.review);
                opened = tournament::frame(cx, tables, review, news, connection, invitation);
            }
            race if is_show_on => {
                cx.settings.tips &=
                    race.is_none_or(|it| it.scene.own.is_none() || it.scene.arena.is_some());
                // The table has all of the input while it is open.
                let input = self.results.is_some().then(|| cx.input.take());
                asked = self.show.frame(cx, house, &self.review);
                cx.input = input.unwrap_or_else(|| cx.input.take());
                self.results.take_if(|form| results::frame(cx, form, &mut self.review, news));
            }
            _ => {
                connection.with(Session::warm_up);
                match news.is_spectator {
                    true => asked = self.show.gathering(cx, house, warm_up),
                    false => opened = self.lobby.frame(cx, news, connection, warm_up, invitation),
                }
            }
        }
        self.overlay = self.overlay.take().or(opened);
        // Late steering matters only in a race, which is where there are banners.
        let matters = news.ending.is_none() && (banners.is_some() || health != Health::Late);
        if let Some((words, colour)) = trouble(health).filter(|_| matters) {
            match &mut banners {
                Some(banners) => banners.add(&cx.canvas, words, colour),
                None => cx.keep_warning(words),
            }
        }
        if std::mem::take(&mut self.lobby.wants_projector) {
            return self.change_role(cx, Role::Spectator);
        }
        asked.map_or(Next::Stay, |request| self.grant(cx, news, request))
    }

    /// Does what was asked for from the show.
    fn grant(&mut self, cx: &mut Context, news: &News, request: Request) -> Next {
        match request {
            Request::Results => self.results = Some(FormState::default()),
            Request::Analysis | Request::Replay => self.review.open(),
            Request::Lobby => self.has_left_the_show = true,
            Request::Chat => self.overlay = Some(Overlay::chat()),
            Request::Menu => self.overlay = Some(Overlay::menu()),
            Request::Rules => {
                let page = news.lobby.as_ref().map(|lobby| HostPage::new(cx, lobby));
                self.overlay = page.map(|page| Overlay::Host(Box::new(page)));
            }
            Request::Fly => return self.change_role(cx, Role::Pilot),
            Request::Leave => return Next::Back,
            Request::Ready | Request::Skip | Request::Start => {}
        }
        Next::Stay
    }

    /// Makes a host's window a pilot's, or the projector.
    fn change_role(&mut self, cx: &mut Context, role: Role) -> Next {
        let profile = self.connection.with(|session| session.profile().clone());
        self.rejoin(cx, Profile { role, ..profile })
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
            session.set_assisted(cx.settings.steering_help);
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
                if flight.occasion() == Occasion::WarmUp {
                    scene.assign_warm_up_ships(flight, session.news());
                }
                scene.update(flight, cx.now);
            }
            if let Some((view, own)) =
                self.view.as_mut().zip(session.flight().and_then(Flight::own_ship))
            {
                view.commentary.help = own.help();
            }
            (session.news().clone(), session.health(cx.now), old_view, new_scene)
        });
        if let Some(scene) = new_scene {
            if scene.own.is_some() && scene.occasion != Occasion::WarmUp {
                site::hide_scoreboard();
            }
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
