//! A race on a server, flown or watched.

use latehome_net::wire::Role;

use super::overlay::Overlay;
use super::tournament;
use crate::app::Context;
use crate::screens::{flying, tips};
use crate::session::SessionView;
use crate::ui::input::{Device, Nav};
use crate::ui::palette::{DIM, FUEL, GOOD, PATH};
use crate::ui::{self, Banners};
use crate::view::{Controls, RaceView};

/// For how many ticks of a race a watcher is told how to pick a ship.
const WATCHING_TIP_TICKS: f64 = 150.0;

/// Draws it. It gives what the player has opened over it, and where further banners can go.
pub(super) fn frame(
    cx: &Context,
    view: &mut RaceView,
    session: &mut SessionView,
) -> (Option<Overlay>, Banners) {
    let (canvas, scene) = (&cx.canvas, &view.scene);
    let is_flying = scene.own_figure().is_some_and(|own| !own.ship.is_done(&scene.course));
    let is_left_out = session.profile().role == Role::Pilot
        && scene.own.is_none()
        && session.bulletin().is_none();
    view.controls = match (view.is_piloting(), is_left_out) {
        (true, _) => flying::pilots_controls(cx),
        (false, true) => Controls::Bar,
        (false, false) => Controls::None,
    };
    flying::draw(cx, view, session.flight());
    let layout = view.layout(canvas);
    let mut banners = layout.banners;
    flying::choose_viewpoint(cx, view, &layout, &mut banners);
    if let Some((words, colour)) = tournament::news(cx, session, is_flying) {
        banners.add(canvas, words, colour);
    }

    if is_flying {
        flying::draw_thumbs(cx, view);
        let lesson = view.lesson().filter(|_| cx.settings.tips);
        if let Some(tip) = tips::gunnery(cx, view).or(lesson.map(|it| tips::lesson(cx, it))) {
            banners.add(canvas, &tip, PATH);
        }
    } else if let Some(bar) = layout.bar {
        let (news, colour, label) = match session.is_ready() {
            true => ("You are in the next race", GOOD, "Sit the next one out"),
            false => ("This race began without you", FUEL, "Be in the next race"),
        };
        banners.add(canvas, news, colour);
        let label = match cx.input.device {
            Device::Gamepad => format!("{label} (A)"),
            device => device.with_key(label, "Enter"),
        };
        if ui::button(canvas, &cx.input, bar, &label) || cx.input.nav == Some(Nav::Accept) {
            session.set_ready(!session.is_ready());
        }
    } else if view.scene.time().0 < WATCHING_TIP_TICKS
        && let Some(tip) = tips::watching(cx.input.device)
    {
        banners.add(canvas, tip, DIM);
    }
    flying::choose_ship(cx, view, &layout);
    (flying::menu_wanted(cx, &layout).then(Overlay::menu), banners)
}
