//! On a server: connecting, the lobby, the race, the results, and whatever ends it all.

use std::sync::Arc;

use latehome_net::wire::{Farewell, Occasion, Role};
use latehome_shared::flight::Input;
use macroquad::prelude::{Rect, vec2};
use tracing::info;

use super::common::backdrop;
use super::lobby::Lobby;
use super::options::Options;
use super::{flying, results, tournament};
use crate::app::{Context, Next, Screen};
use crate::platform::{Address, Connection};
use crate::scene::Scene;
use crate::session::{Ending, Health, Profile, SessionView};
use crate::ui::input::{Frame, Nav};
use crate::ui::palette::{DANGER, DIM, FUEL, GOOD, PATH, TEXT};
use crate::ui::{self, Answer, Focus, Form, Prompt};
use crate::view::RaceView;

/// A spectator's results give way to the lobby after this many seconds.
const RESULTS_SHOWN: f64 = 20.0;

pub(crate) struct Online {
    connection: Connection,
    view: Option<RaceView>,
    lobby: Lobby,
    /// The focus of the results, or of the last word from the server.
    focus: Focus,
    /// The menu over the race, while it is open.
    menu: Option<Focus>,
    /// Asks for the password, or at a tournament for the join code.
    secret: Option<Prompt>,
    /// Seconds for which the present results have been up, or `None` once they have been put away.
    results: Option<f64>,
    /// For a session that a command began: how to word a bad ending as the program exits.
    complaint: Option<fn(&Address, &Ending) -> String>,
}

/// What a frame asks for.
enum Wish {
    Go(Next),
    Rejoin(Profile),
}

impl Online {
    pub(crate) fn new(connection: Connection, cx: &Context) -> Self {
        if let Some(livery) = cx.settings.livery {
            connection.with(|session| session.dress(livery));
        }
        if let Some(craft) = &cx.ship.craft {
            // One that was named on the command line comes first.
            connection.with(|session| {
                session.bring(session.profile().design.clone().or(Some(craft.design().clone())))
            });
        }
        let (lobby, focus) = (Lobby::default(), Focus::default());
        Self {
            connection,
            view: None,
            lobby,
            focus,
            menu: None,
            secret: None,
            results: Some(0.0),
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

    fn play(&mut self, cx: &mut Context, session: &mut SessionView) -> Wish {
        // Whatever is on top takes this frame's presses.
        let is_modal =
            self.menu.is_some() || session.ending().is_some() || session.welcome().is_none();
        let presses = if is_modal { std::mem::take(&mut cx.input) } else { Frame::default() };
        self.show(cx, session, is_modal);
        if !is_modal {
            return Wish::Go(Next::Stay);
        }
        cx.input = presses;
        if let Some(ending) = session.ending() {
            return self.last_word(cx, session, ending);
        }
        if session.welcome().is_none() {
            let title = format!("Connecting to {}…", self.connection.address());
            let cancelled = flying::short_menu(cx, &mut self.focus, &title, &["Cancel"]);
            return Wish::Go(cancelled.map_or(Next::Stay, |_| Next::Back));
        }
        let leave = if self.connection.hosted().is_some() {
            "Leave, and close the game for all"
        } else {
            "Leave"
        };
        let choice = self.menu.as_mut().and_then(|focus| {
            flying::short_menu(cx, focus, "The game goes on", &["Back to it", "Settings", leave])
        });
        self.menu.take_if(|_| choice.is_some());
        Wish::Go(match choice {
            Some(1) => Next::Open(Box::new(Options::default())),
            Some(2) => Next::Back,
            _ => Next::Stay,
        })
    }

    fn show(&mut self, cx: &mut Context, session: &mut SessionView, is_modal: bool) {
        let is_racing = session.flight().is_some_and(|flight| {
            flight.occasion() != Occasion::WarmUp && flight.results().is_none()
        });
        if session.welcome().is_some() && self.connection.hosted().is_none() {
            cx.settings.last_server = Some(self.connection.address().to_string());
        }

        let (share, flight) = (self.connection.hosted(), session.flight());
        let wants_menu = match (&mut self.view, flight.and_then(|flight| flight.results())) {
            (Some(view), None) if is_racing => {
                (self.results, self.lobby, self.focus) = (
                    Some(0.0),
                    Lobby::default(),
                    if is_modal { self.focus } else { Focus::default() },
                );
                race(cx, view, session)
            }
            (view, _) if session.bulletin().is_some() => {
                match view {
                    Some(view) => view.draw_course(&cx.canvas, cx.settings.graphics),
                    None => backdrop(cx),
                }
                self.results = None;
                session.bulletin().is_some_and(|bulletin| tournament::draw(cx, session, bulletin))
            }
            (Some(view), Some(_)) if self.results.is_some() => {
                view.draw_course(&cx.canvas, cx.settings.graphics);
                cx.settings.tips &= view.scene.own.is_none();
                let shown = self.results.map_or(0.0, |seconds| seconds + cx.elapsed.as_secs_f64());
                let timed_out = session.profile().role == Role::Spectator && shown > RESULTS_SHOWN;
                let mut unused = Focus::default();
                let put_away = results::draw(
                    cx,
                    session,
                    if is_modal { &mut unused } else { &mut self.focus },
                );
                self.results = Some(shown).filter(|_| !put_away && !timed_out);
                false
            }
            (view, _) => {
                match view.as_mut().filter(|view| view.scene.occasion == Occasion::WarmUp) {
                    Some(view) => view.draw(&cx.canvas, cx.settings.graphics, flight),
                    None => backdrop(cx),
                }
                session.warm_up();
                let view = view.as_mut().filter(|view| view.scene.occasion == Occasion::WarmUp);
                self.lobby.frame(
                    cx,
                    session,
                    view,
                    share.map(|hosted| (hosted.address(), hosted.fingerprint())),
                )
            }
        };
        if wants_menu {
            self.menu = Some(Focus::default());
        }
        health(cx, session);
    }

    /// Steers the ship, and brings the scene up to date. This is the only part of a frame that holds
    /// the session, and so keeps the network waiting: all that is drawn comes from the copy that it gives.
    fn follow(&mut self, cx: &mut Context) -> SessionView {
        let is_racing =
            self.view.as_ref().is_some_and(|view| view.scene.occasion != Occasion::WarmUp);
        let hands_free = self.menu.is_none() && (is_racing || self.lobby.leaves_the_keys_free());
        let steered = self.view.as_ref().filter(|_| hands_free);
        let inputs =
            steered.map_or([Input::COAST; 2], |view| flying::controls(cx, view, !is_racing));
        let (session, new_scene) = self.connection.with(|session| {
            inputs.into_iter().for_each(|input| session.steer(input));
            session.handle_timeout(cx.now);
            // Every briefing makes a course of its own, even for the same map.
            let course = session.flight().map(|flight| flight.course());
            self.view
                .take_if(|view| !course.is_some_and(|now| Arc::ptr_eq(now, &view.scene.course)));
            let mut new_scene = session.flight().filter(|_| self.view.is_none()).map(Scene::new);
            let scene = new_scene.as_mut().or(self.view.as_mut().map(|view| &mut view.scene));
            if let (Some(scene), Some(flight)) = (scene, session.flight()) {
                if let (Occasion::WarmUp, Some(lobby)) = (flight.occasion(), session.lobby()) {
                    scene.recast(lobby);
                }
                scene.update(flight, cx.now);
            }
            (session.view(cx.now), new_scene)
        });
        if let Some(scene) = new_scene {
            self.view = Some(RaceView::new(scene, cx.settings.graphics));
        }
        if let Some(view) = &mut self.view {
            view.update(cx.elapsed);
            view.listen(&mut cx.sound);
        }
        session
    }

    /// Runs the prompt, if one is open or is called for.
    fn ask_for_secret(
        &mut self,
        cx: &mut Context,
        profile: &Profile,
        ending: &Ending,
    ) -> Option<Wish> {
        let mut prompt = self.secret.take().or_else(|| match ending {
            Ending::PasswordNeeded => Some(Prompt::password("This game has a password")),
            Ending::Farewell(Farewell::CodeNeeded) => Some(ask_code("")),
            _ => None,
        })?;
        let is_password =
            matches!(ending, Ending::PasswordNeeded | Ending::Farewell(Farewell::WrongPassword));
        self.secret = Some(match prompt.frame(&cx.canvas, &cx.input) {
            Answer::Pending => prompt,
            Answer::Cancelled => return Some(Wish::Go(Next::Back)),
            Answer::Given(text) if is_password => {
                return Some(Wish::Rejoin(Profile { password: Some(text), ..profile.clone() }));
            }
            Answer::Given(text) => match text.parse() {
                Ok(code) => {
                    cx.notice = None;
                    return Some(Wish::Rejoin(Profile { code: Some(code), ..profile.clone() }));
                }
                Err(why) => {
                    cx.notify(ui::capitalised(why));
                    ask_code(&text)
                }
            },
        });
        Some(Wish::Go(Next::Stay))
    }

    /// Why the session has ended, and what can be done about it.
    fn last_word(&mut self, cx: &mut Context, session: &SessionView, ending: &Ending) -> Wish {
        let (address, profile) = (&self.connection.address().clone(), session.profile());
        if let Some(complaint) = self.complaint {
            cx.outcome = if ending.is_orderly() { Ok(()) } else { Err(complaint(address, ending)) };
        }
        if let Some(wish) = self.ask_for_secret(cx, profile, ending) {
            return wish;
        }
        // The last results stay in view when a server closes after them.
        if ending.is_orderly()
            && self.results.is_some()
            && session.flight().is_some_and(|flight| flight.results().is_some())
        {
            ui::banner(
                &cx.canvas,
                "The server has closed. Press Enter to go on",
                TEXT,
                cx.canvas.size.y - 4.0,
            );
            let pressed =
                matches!(cx.input.nav, Some(Nav::Accept | Nav::Back)) || cx.input.click.is_some();
            return Wish::Go(if pressed { Next::Back } else { Next::Stay });
        }

        let title = if session.welcome().is_some() {
            "Disconnected".to_owned()
        } else {
            format!("Couldn't join {address}")
        };
        let words = ui::capitalised(ending) + ".";
        let height = 184.0 + 22.0 * cx.canvas.wrapped(&words, 16.0, 592.0).len() as f32;
        let room = ui::dialog(&cx.canvas, &title, vec2(640.0, height));
        let mut form = Form::new(&cx.canvas, &cx.input, &mut self.focus, room);
        form.note(&words, if ending.is_orderly() { DIM } else { TEXT });
        form.column(Rect { y: room.bottom() - 78.0, ..room });
        let (again, back) = match ending {
            // A new key must be chosen, not accepted by one press of Enter too many.
            Ending::KeyChanged { .. } => {
                let back = form.back("Back");
                (form.button("Accept the new key"), back)
            }
            _ => (form.button("Try again"), form.back("Back")),
        };
        match (again, back, ending) {
            (true, _, Ending::Farewell(Farewell::WrongPassword)) => {
                self.secret = Some(Prompt::password("The password"))
            }
            (true, _, Ending::Farewell(Farewell::WrongCode | Farewell::CodeCancelled)) => {
                self.secret =
                    Some(ask_code(&profile.code.map(|code| code.to_string()).unwrap_or_default()));
            }
            (true, _, ending) => {
                if let Ending::KeyChanged { .. } = ending {
                    self.connection.accept_new_key();
                }
                return Wish::Rejoin(profile.clone());
            }
            (_, true, _) => return Wish::Go(Next::Back),
            _ => {}
        }
        Wish::Go(Next::Stay)
    }
}

fn ask_code(so_far: &str) -> Prompt {
    info!("Asking for a join code");
    Prompt::new("The join code from your slip", so_far, 24)
}

/// Draws a race, and says whether the menu is wanted.
fn race(cx: &mut Context, view: &mut RaceView, session: &mut SessionView) -> bool {
    flying::toggles(cx, view);
    view.draw(&cx.canvas, cx.settings.graphics, session.flight());
    let wants_menu = flying::menu_wanted(cx);
    let say = |words: &str, colour| ui::banner(&cx.canvas, words, colour, cx.canvas.size.y - 86.0);
    let is_flying =
        view.scene.own_figure().is_some_and(|own| !own.ship.is_done(&view.scene.course));
    session
        .bulletin()
        .into_iter()
        .for_each(|bulletin| tournament::overlay(cx, session, bulletin, is_flying));
    if is_flying {
        let lesson =
            view.lesson().filter(|_| cx.settings.tips).map(|lesson| flying::wording(cx, lesson));
        flying::gunnery_tip(cx, view).or(lesson).into_iter().for_each(|words| say(&words, PATH));
        return wants_menu;
    }
    let is_left_out = session.profile().role == Role::Pilot
        && view.scene.own.is_none()
        && session.bulletin().is_none();
    flying::choose_ship(cx, view, !wants_menu && !is_left_out);
    match (is_left_out, session.is_ready()) {
        (true, true) => say("You are in the next race", GOOD),
        (true, false) => {
            say("This race began without you. Press Enter or click to be in the next", FUEL)
        }
        (false, _) if view.scene.time().0 < 150.0 => {
            say("Up and down: watch a ship.  Backspace: watch the closest fight", DIM)
        }
        (false, _) => {}
    }
    if is_left_out && !wants_menu && (cx.input.nav == Some(Nav::Accept) || cx.input.click.is_some())
    {
        session.set_ready(!session.is_ready());
    }
    wants_menu
}

fn health(cx: &Context, session: &SessionView) {
    let (words, colour) = match session.health() {
        _ if session.ending().is_some() => return,
        Health::Quiet => ("The server has gone quiet", DANGER),
        Health::Reconnecting => {
            ("The server has gone quiet. Reconnecting: your seat is kept", DANGER)
        }
        Health::Late => ("Your keys are reaching the server late", FUEL),
        Health::Good | Health::Connecting => return,
    };
    ui::banner(&cx.canvas, words, colour, cx.canvas.size.y - 160.0);
}

impl Screen for Online {
    fn frame(&mut self, cx: &mut Context) -> Next {
        let mut session = self.follow(cx);
        let wish = self.play(cx, &mut session);
        self.connection.with(|live| live.apply(session));
        match wish {
            Wish::Go(next) => next,
            Wish::Rejoin(profile) => match self.connection.rejoin(profile) {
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
            },
        }
    }
}
