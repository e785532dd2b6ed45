//! The lobby: who is here, what is next, chat, and free flight beside it all.

mod layout;
pub(super) mod roster;

use latehome_net::wire::{Command, LobbyView};
use latehome_shared::contest::{Rules, ShipRule, Spec};
use latehome_shared::flight::Status;
use macroquad::prelude::{KeyCode, Rect, Vec2, vec2};

use layout::LobbyLayout;
use roster::PilotCards;

use super::host_page::HostPage;
use super::invitation::{self, Invitation};
use super::overlay::Overlay;
use super::wifi::WifiQuestions;
use super::{ballot, chat};
use crate::app::{Context, ship_choice};
use crate::platform::Connection;
use crate::screens::backdrop::backdrop;
use crate::screens::rows::{ask_name, course_preview, edit_livery};
use crate::screens::{flying, rules, tips};
use crate::session::News;
use crate::ui::input::{InputFrame, Nav, NavSource};
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{DANGER, GOOD, PATH};
use crate::ui::{self, Banners, Form, FormState, Style};
use crate::view::{self, RaceView};

/// The share of the width beside the panel that the QR code takes. A pilot needs some to fly in.
const PILOTS_INVITATION: f32 = 0.46;
const WATCHERS_INVITATION: f32 = 0.66;
/// The fuel gauge's height and its greatest width, and the most of the playground's width that it takes.
const GAUGE: Vec2 = vec2(270.0, 40.0);
const GAUGE_SHARE: f32 = 0.4;

#[derive(Default)]
pub(super) struct LobbyScreen {
    form: FormState,
    /// Whether the host has asked to stop flying, and have this window be the projector.
    pub(super) wants_projector: bool,
}

impl LobbyScreen {
    /// The arrow keys fly the ship while the focus is on Ready, and work the panel once Tab has left it.
    pub(super) fn leaves_the_keys_free(&self) -> bool {
        self.form.focus == 0
    }

    /// Draws the lobby, and gives what the player has opened over it.
    pub(super) fn frame(
        &mut self,
        cx: &mut Context,
        news: &News,
        connection: &Connection,
        warm_up: Option<&mut RaceView>,
        invitation: Option<&Invitation>,
    ) -> Option<Overlay> {
        let (Some(lobby), Some(welcome)) = (&news.lobby, &news.welcome) else {
            backdrop(cx);
            return None;
        };
        let roster = PilotCards { lobby, own: &welcome.name };
        let (is_pilot, hosted) = (!news.is_spectator, connection.hosted());
        let on_show = invitation.filter(|_| Invitation::is_on_show(news));
        let share = on_show.map(|_| if is_pilot { PILOTS_INVITATION } else { WATCHERS_INVITATION });
        let layout = LobbyLayout::new(cx.canvas.viewport, &roster, share);
        match (warm_up, layout.playground) {
            (Some(view), Some(playground)) => draw_warm_up(cx, view, playground),
            (Some(view), None) => {
                // With no playground, no finger or click can fly the ship.
                view.options.playground = Some(Rect::default());
                backdrop(cx);
            }
            (None, _) => backdrop(cx),
        }
        if let (Some(invitation), Some(place)) = (on_show, layout.invitation) {
            invitation.draw(&cx.canvas, place);
        }
        if let Some(place) = layout.roster {
            roster.draw(&cx.canvas, place);
        }
        chat::draw(cx, news, layout.chat);

        let was_flying = self.leaves_the_keys_free();
        let input = for_the_panel(&cx.input, was_flying && is_pilot);
        let mut form =
            Form::panel(&cx.canvas, &input, &mut self.form, &welcome.server, layout.panel);
        if is_pilot && form.main_action(if news.is_ready { "Not ready" } else { "Ready" }) {
            connection.with(|session| session.set_ready(!news.is_ready));
        }
        form.note(&roster::readiness(lobby), GOOD);
        match (on_show.zip(layout.invitation), hosted) {
            (Some((invitation, place)), _) => invitation.add_causes(&mut form, place),
            (None, Some(hosted)) => invitation::describe(&mut form, hosted),
            (None, None) => {}
        }
        next_race(&mut form, news, lobby);
        ballot::rows(cx, &mut form, news, connection);
        let wants_page = hosted.is_some() && host_rows(&mut form, connection);
        let mut opened = wants_page.then(|| Overlay::Host(Box::new(HostPage::new(cx, lobby))));
        self.wants_projector = hosted.is_some() && form.button("Don't fly: be the projector");
        let network = cx.wifi.as_ref().map_or("none", |wifi| &wifi.name);
        if on_show.is_some() && form.name_entry("Wi-Fi code", network) {
            opened = Some(Overlay::Wifi(Box::new(WifiQuestions::new(cx))));
        }
        if form.name_entry("Your name", &welcome.name) {
            opened = Some(Overlay::Name(Box::new(ask_name(&welcome.name))));
        }
        let own = lobby.pilots.iter().find(|pilot| is_pilot && pilot.name == welcome.name);
        let livery = own.map(|own| connection.with(|it| it.profile().livery).unwrap_or(own.livery));
        if let Some(livery) = livery.and_then(|livery| edit_livery(&mut form, livery)) {
            cx.settings.livery = Some(livery);
            connection.with(|session| session.dress(livery));
        }
        let has_choice = is_pilot && lobby.rules.spec.ships != ShipRule::Same;
        let ship_step = if has_choice { cx.ship.row(&mut form) } else { 0 };
        if layout.roster.is_none() {
            form.block(roster.height(form.column()), |canvas, place| roster.draw(canvas, place));
        }
        if invitation.is_some() && form.button("Show the QR code") {
            opened = Some(Overlay::Invitation(FormState::default()));
        }
        if is_pilot && input.device.has_keys() {
            let hint = if was_flying {
                "Enter: ready. T: chat. Tab: these buttons"
            } else {
                "Esc: back to flying"
            };
            form.paragraph(hint, Style::CAPTION);
        }
        if form.action("Chat") || flying::shortcut(cx, KeyCode::T) {
            opened = Some(Overlay::chat());
        }
        if form.action("Menu") || (input.nav == Some(Nav::Back) && was_flying) {
            opened = Some(Overlay::menu());
        }

        if input.nav == Some(Nav::Back) || input.click.is_some() {
            self.form.focus = 0;
        }
        if ship_step != 0 {
            ship_choice::choose(cx, ship_step);
            let design = cx.ship.craft.as_ref().map(|craft| craft.design().clone());
            connection.with(|session| session.bring(design));
        }
        opened
    }
}

/// The input, less whatever is flying the ship.
pub(super) fn for_the_panel(input: &InputFrame, keys_fly: bool) -> InputFrame {
    let flies =
        input.source == NavSource::Stick || (keys_fly && input.source == NavSource::Keyboard);
    let is_arrow = |nav: &Nav| matches!(nav, Nav::Up | Nav::Down | Nav::Left | Nav::Right);
    // Pointing at a button mustn't take the arrow keys away from the ship.
    InputFrame {
        nav: input.nav.filter(|nav| !(flies && is_arrow(nav))),
        hover: None,
        ..input.clone()
    }
}

fn next_race(form: &mut Form<'_>, news: &News, lobby: &LobbyView) {
    let Some(course) = news.next_course.as_ref() else { return };
    let round = ui::capitalised(rules::round_name(&lobby.rules));
    let which = match lobby.rules.cup {
        _ if lobby.lesson.is_some() => "For no points".to_owned(),
        races if races == 0 || lobby.rules.is_knockout() => "Next".to_owned(),
        races if lobby.is_cup_over() => format!("{round} 1 of {races}"),
        races => format!("{round} {} of {races}", lobby.flown + 1),
    };
    let style = if form.canvas.viewport.is_roomy() { Style::LABEL } else { Style::BODY };
    let is_decided = news.ballot.is_empty();
    let mode = if is_decided { course.mode() } else { lobby.rules.spec.mode };
    let name = if is_decided { &course.map().name } else { "by vote" };
    form.paragraph(&format!("{which}: {name}"), style);
    form.paragraph(
        &ui::capitalised(rules::summary(&Rules {
            spec: Spec { mode, ..lobby.rules.spec },
            bots: 0,
            ..lobby.rules
        })),
        Style::CAPTION,
    );
    if is_decided {
        let hidden = lobby.rules.spec.nightmare.then(|| course.without_holes());
        course_preview(form, Some(hidden.as_ref().unwrap_or(course)));
    }
}

/// Adds the rows that only a host has, and says whether the host's page is wanted.
fn host_rows(form: &mut Form<'_>, connection: &Connection) -> bool {
    if form.button("Start now, with everyone") {
        connection.with(|session| session.command(Command::Start));
    }
    form.button("Rules, password and players")
}

/// The playground, with the fuel gauge and a word for a first-timer.
pub(super) fn draw_warm_up(cx: &Context, view: &mut RaceView, playground: Rect) {
    view.options.playground = Some(playground);
    view.options.controls = flying::pilots_controls(cx);
    flying::draw(cx, view);
    // The ship may fly anywhere in the playground, so it shows through a thumb's button.
    flying::draw_thumbs(cx, view);
    view.begin_instruments(&cx.canvas);
    let lesson = view.lesson().filter(|_| cx.settings.tips);
    let Some(own) = view.scene.own_figure() else { return };
    let area = playground.inset(GAP);
    let size = GAUGE.min(vec2(playground.w * GAUGE_SHARE, GAUGE.y));
    if let Some(gauge) = cx.canvas.float({ area }.cut_bottom(GAUGE.y).middle(size), area) {
        view::fuel_gauge(&cx.canvas, own, gauge);
    }
    let mut banners = Banners::from_top(area);
    match (own.ship.status, lesson) {
        (Status::Wrecked { by, .. }, _) => banners.add(&cx.canvas, view::what_was_hit(by), DANGER),
        (_, Some(lesson)) => banners.add(&cx.canvas, &tips::lesson(cx, lesson), PATH),
        (_, None) => {}
    }
}
