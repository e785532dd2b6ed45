//! The lobby: who is here, what is next, chat, and free flight behind it all.

mod host;
mod people;

use std::net::SocketAddr;

use latehome_net::wire::{Command, LobbyView, Role, ShipRule, StartRule};
use latehome_net::{Fingerprint, names};
use latehome_shared::flight::Status;
use latehome_shared::time::EarthTime;
use macroquad::prelude::{KeyCode, Rect, vec2};

use host::HostPage;

use super::common::edit_livery;
use super::{flying, rules};
use crate::app::{Context, ship_choice};
use crate::session::SessionView;
use crate::ui::canvas::Align::Left;
use crate::ui::input::{Frame, Nav, Source};
use crate::ui::palette::{DANGER, DIM, EARTH, GOOD, PANEL, PATH, TEXT};
use crate::ui::{self, Answer, Focus, Form, Prompt};
use crate::view::{self, Minimap, RaceView};

const SIDE: f32 = 400.0;

#[derive(Default)]
pub(super) struct Lobby {
    focus: Focus,
    /// What is open over it.
    page: Option<Page>,
}

enum Page {
    Chat(Prompt),
    Host(HostPage),
}

impl Lobby {
    /// The arrow keys fly the ship while the focus is on Ready, and work the menu once Tab has left it.
    pub(super) fn leaves_the_keys_free(&self) -> bool {
        self.page.is_none() && self.focus.index == 0
    }

    /// Draws it, and says whether the game's menu is wanted. A host has an address and a key to `share`.
    pub(super) fn frame(
        &mut self,
        cx: &mut Context,
        session: &mut SessionView,
        warm_up: Option<&mut RaceView>,
        share: Option<(SocketAddr, Fingerprint)>,
    ) -> bool {
        let Some(lobby) = session.lobby().cloned() else { return false };
        let presses =
            if self.page.is_some() { std::mem::take(&mut cx.input) } else { Frame::default() };
        let arena = Rect::new(0.0, 0.0, cx.canvas.size.x - SIDE, cx.canvas.size.y);
        people::roster(cx, session, &lobby, arena);
        people::chat(cx, session, arena);
        warm_up.into_iter().for_each(|view| coach(cx, view, arena));

        let was_open = self.page.is_some();
        let wants_menu = self.side_panel(cx, session, &lobby, share);
        if was_open {
            cx.input = presses;
            self.page = self.page.take().and_then(|page| match page {
                Page::Host(page) => page.frame(cx, session, &lobby).map(Page::Host),
                Page::Chat(mut prompt) => match prompt.frame(&cx.canvas, &cx.input) {
                    Answer::Pending => Some(Page::Chat(prompt)),
                    Answer::Given(words) => {
                        session.remark(&words);
                        None
                    }
                    Answer::Cancelled => None,
                },
            });
        }
        wants_menu
    }

    fn side_panel(
        &mut self,
        cx: &mut Context,
        session: &mut SessionView,
        lobby: &LobbyView,
        share: Option<(SocketAddr, Fingerprint)>,
    ) -> bool {
        let (canvas, input, Some(welcome)) = (&cx.canvas, &cx.input, session.welcome().cloned())
        else {
            return false;
        };
        let column = Rect::new(canvas.size.x - SIDE + 20.0, 14.0, SIDE - 40.0, 0.0);
        canvas.rectangle(
            vec2(canvas.size.x - SIDE, 0.0),
            vec2(SIDE, canvas.size.y),
            PANEL.with_alpha(0.93),
        );
        let is_flying = self.focus.index == 0 && input.source == Source::Keyboard
            || input.source == Source::Stick;
        let nav = input.nav.filter(|nav| {
            !is_flying || !matches!(nav, Nav::Up | Nav::Down | Nav::Left | Nav::Right)
        });
        let on_ready = self.focus.index == 0;
        // Pointing at a button mustn't take the arrow keys away from the ship.
        let input = Frame { hover: None, ..input.clone() };
        let mut form = Form::steered_by(nav, canvas, &input, &mut self.focus, column);

        heading(&mut form, session, lobby, share);
        form.note(&waiting_for(lobby), GOOD);

        let is_pilot = session.profile().role == Role::Pilot;
        if is_pilot
            && form.button(if session.is_ready() { "Not ready after all" } else { "Ready (Enter)" })
        {
            session.set_ready(!session.is_ready());
        }
        if welcome.host && form.button("Start now, with everyone") {
            session.command(Command::Start);
        }
        if welcome.host && form.button("Rules, password and players") {
            self.page = Some(Page::Host(HostPage::new(lobby.rules)));
        }
        let own = lobby.pilots.iter().find(|pilot| pilot.name == welcome.name).filter(|_| is_pilot);
        let livery = own
            .and_then(|own| edit_livery(&mut form, session.profile().livery.unwrap_or(own.livery)));
        let ship = if is_pilot && lobby.rules.ships != ShipRule::Same {
            cx.ship.row(&mut form)
        } else {
            0
        };
        if form.button("Chat (T)") || flying::shortcut(cx, KeyCode::T) {
            self.page = Some(Page::Chat(Prompt::new("Say to everyone", "", names::LONGEST_REMARK)));
        }
        let wants_menu = form.button("Menu (Esc)") || (nav == Some(Nav::Back) && on_ready);
        form.note(if on_ready { "Tab: use these buttons" } else { "Esc: back to flying" }, DIM);
        if nav == Some(Nav::Back) || input.click.is_some() {
            self.focus.index = 0;
        }
        if let Some(livery) = livery {
            cx.settings.livery = Some(livery);
            session.dress(livery);
        }
        if ship != 0 {
            ship_choice::choose(cx, ship);
            session.bring(cx.ship.craft.as_ref().map(|craft| craft.design().clone()));
        }
        wants_menu
    }
}

/// Whose game it is, how to get to it, and what is raced next.
fn heading(
    form: &mut Form<'_>,
    session: &SessionView,
    lobby: &LobbyView,
    share: Option<(SocketAddr, Fingerprint)>,
) {
    let canvas = form.canvas;
    let mut line = |words: &str, size: f32, colour| {
        let space = form.space(size + 2.0);
        canvas.text(
            &canvas.fitted(words, size, space.w),
            vec2(space.x, space.y + size * 0.9),
            (size, colour, Left),
        );
    };
    line(session.welcome().map_or("", |welcome| &welcome.server), 28.0, TEXT);
    if let Some((address, key)) = share {
        let words =
            address.to_string().replace(&format!(":{}", latehome_net::wire::DEFAULT_PORT), "");
        line(&words, if canvas.width(&words, 40.0) <= SIDE - 40.0 { 40.0 } else { 28.0 }, EARTH);
        line(&format!("Key {key}"), 14.0, DIM);
    }
    let stage = match lobby.rules.cup {
        0 => "Next".to_owned(),
        races if lobby.is_cup_over() => format!("Race 1 of {races}"),
        races => format!("Race {} of {races}", lobby.flown + 1),
    };
    if let Some(course) = session.next_course() {
        line(&format!("{stage}: {}", course.map().name), 20.0, TEXT);
        line(&ui::capitalised(rules::summary(&lobby.rules)), 14.0, DIM);
        let hidden = lobby.rules.nightmare.then(|| course.without_holes());
        Minimap::draw(
            canvas,
            hidden.as_ref().unwrap_or(course),
            EarthTime(macroquad::prelude::get_time() * 50.0),
            form.space(72.0),
        );
    }
}

fn waiting_for(lobby: &LobbyView) -> String {
    let here = lobby.pilots.iter().filter(|pilot| pilot.here).count();
    let ready = lobby.pilots.iter().filter(|pilot| pilot.ready).count();
    match lobby.start {
        StartRule::AllReady if here > 0 && ready == here => "Starting in a moment".to_owned(),
        StartRule::AllReady => format!("{ready} of {here} ready"),
        StartRule::Quorum(quorum) => format!("{ready} ready, and the race starts with {quorum}"),
        StartRule::Within(seconds) => format!("{ready} of {here} ready. Starting in {seconds} s"),
    }
}

/// The fuel gauge, and a word for a first-timer.
fn coach(cx: &Context, view: &mut RaceView, arena: Rect) {
    flying::toggles(cx, view);
    let lesson = view.lesson().filter(|_| cx.settings.tips);
    let Some(own) = view.scene.own_figure() else { return };
    view::draw_fuel(&cx.canvas, own, vec2(arena.right() - 290.0, arena.bottom() - 68.0));
    let (words, colour) = match (own.ship.status, lesson) {
        (Status::Wrecked { by, .. }, _) => (view::what_was_hit(by).to_owned(), DANGER),
        (_, Some(lesson)) => (flying::wording(cx, lesson), PATH),
        (_, None) => return,
    };
    ui::banner_within(
        &cx.canvas,
        &words,
        colour,
        vec2(arena.center().x, arena.bottom() - 132.0),
        arena.w - 80.0,
    );
}
