//! A race on a server, flown or watched.

use latehome_net::wire::BestTimes;
use latehome_shared::flight::{Input, Rescue};
use latehome_shared::map::Team;
use latehome_shared::time::in_ticks;
use macroquad::prelude::{Color, KeyCode, Rect, Vec2, vec2};

use super::emotes::{self, Tray};
use super::overlay::Overlay;
use super::show::words::{self, STAKES_TICKS};
use super::tournament;
use crate::app::Context;
use crate::platform::{Button, Connection};
use crate::screens::{flying, tips};
use crate::session::{News, Session};
use crate::ui::input::{Device, Nav};
use crate::ui::palette::{self, DANGER, DIM, FUEL, GOOD, PATH, TEXT};
use crate::ui::{self, Banners};
use crate::view::{OnScreenControls, RaceView, team_name};

/// For how many ticks of a race a watcher is told how to pick a ship.
const WATCHING_TIP_TICKS: f64 = 150.0;

/// Draws the race. This gives what the player has opened over it, and where further banners can go.
pub(super) fn frame(
    cx: &Context,
    view: &mut RaceView,
    tray: &mut Tray,
    news: &News,
    connection: &Connection,
) -> (Option<Overlay>, Banners) {
    let (canvas, scene) = (&cx.canvas, &view.scene);
    let sits_out =
        scene.arena.is_some() && scene.own_figure().is_some_and(|own| own.ship.has_given_up());
    let is_flying =
        !sits_out && scene.own_figure().is_some_and(|own| !own.ship.is_done(&scene.course));
    let is_left_out = !news.is_spectator && scene.own.is_none() && news.bulletin.is_none();
    let may_practise = !news.is_spectator && scene.own.is_none() && news.bulletin.is_some();
    view.options.controls = match (view.is_piloting(), is_left_out || sits_out || may_practise) {
        (true, _) => flying::pilots_controls(cx),
        (false, true) => OnScreenControls::Bar,
        (false, false) => OnScreenControls::None,
    };
    (view.options.stage, view.options.is_party) = (None, news.bulletin.is_none());
    view.options.in_danger = view.scene.in_danger(&view.commentary.order, news.going_out());
    flying::draw(cx, view);
    let layout = view.layout(canvas);
    let mut banners = layout.banners;
    flying::choose_viewpoint(cx, view, &layout, &mut banners);
    if let Some((words, colour)) = tournament::banner(cx, news, is_flying) {
        banners.add(canvas, words, colour);
    }
    for (words, colour) in stakes(view, news) {
        banners.add(canvas, &words, colour);
    }
    let is_attempt = view.commentary.best_times.is_some();
    if let Some(emote) = tray.frame(cx, layout.quick_button.filter(|_| !is_attempt), &layout) {
        connection.with(|session| session.emote(emote));
    }
    if let Some(button) = layout.quick_button.filter(|_| is_attempt) {
        offer_another_attempt(cx, view, connection, button, &mut banners);
    }

    if is_flying {
        flying::draw_thumbs(cx, view);
        // A lesson has a sentence of its own.
        let is_lesson = news.lobby.as_ref().is_some_and(|lobby| lobby.lesson.is_some());
        if let Some((words, colour)) = tips::objective(cx, view).filter(|_| !is_lesson) {
            banners.add(canvas, &words, colour);
        }
        let lesson = view.lesson().filter(|_| cx.settings.tips);
        if let Some(tip) = tips::gunnery(cx, view).or(lesson.map(|it| tips::lesson(cx, it))) {
            banners.add(canvas, &tip, PATH);
        }
    } else if let Some(bar) = layout.bar.filter(|_| sits_out) {
        if bar_button(cx, bar, "Rejoin the match") {
            connection.with(|session| session.steer(Input::asking(Rescue::Respawn)));
        }
    } else if let Some(bar) = layout.bar.filter(|_| may_practise) {
        if bar_button(cx, bar, "Practise while you wait") {
            connection.with(Session::practise);
        }
    } else if let Some(bar) = layout.bar {
        let (words, colour, label) = match (news.is_ready, view.scene.arena.is_some()) {
            (true, false) => ("You are in the next race", GOOD, "Sit the next one out"),
            (true, true) => ("You are in the next round", GOOD, "Sit the next one out"),
            (false, false) => ("This race began without you", FUEL, "Be in the next race"),
            (false, true) => ("This match began without you", FUEL, "Be in the next round"),
        };
        banners.add(canvas, words, colour);
        if bar_button(cx, bar, label) {
            connection.with(|session| session.set_ready(!news.is_ready));
        }
    } else if view.scene.time().0 < WATCHING_TIP_TICKS
        && let Some(tip) = tips::watching(cx.input.device)
    {
        banners.add(canvas, tip, DIM);
    }
    emotes::draw(cx, view, news, &mut banners);
    flying::choose_ship(cx, view, &layout);
    (flying::menu_wanted(cx, &layout).then(Overlay::menu), banners)
}

/// What rides on the race beyond its points: a lesson's sentence, who is in danger in a knockout, and
/// the teams' totals.
fn stakes(view: &RaceView, news: &News) -> Vec<(String, Color)> {
    let (scene, order) = (&view.scene, &view.commentary.order);
    let is_early = scene.time().0 < STAKES_TICKS;
    let in_danger = &view.options.in_danger;
    let names = Vec::from_iter(in_danger.iter().map(|&id| scene.figure(id).name()));
    let fate = match scene.own {
        Some(own) if scene.fleet.is_ghost(own) => {
            is_early.then(|| ("You are out, and fly as a ghost".to_owned(), DIM))
        }
        _ if is_early => words::stakes_in(news).map(|words| (words, FUEL)),
        Some(own) if in_danger.contains(&own) => {
            Some(("You are in danger of going out!".to_owned(), DANGER))
        }
        _ if in_danger.is_empty() => None,
        _ => Some((format!("In danger: {}", words::listed(&names, 2)), DIM)),
    };
    // A match's instruments have its score.
    let totals = scene.team_scores(order).filter(|_| scene.arena.is_none()).map(|scores| {
        let own = scene.own_figure().and_then(|own| own.team);
        let [first, second] = own.map_or(Team::ALL, |own| [own, own.other()]);
        let side = |team: Team| format!("{} {}", team_name(team), scores[team.index()]);
        match own {
            Some(own) if is_early => {
                (format!("You fly for {}. Every place counts", team_name(own)), palette::team(own))
            }
            _ => (format!("{}, {}", side(first), side(second)), own.map_or(TEXT, palette::team)),
        }
    });
    fate.into_iter().chain(totals).collect()
}

/// Draws a button in `bar`, and says whether it, Enter or a gamepad's A was pressed.
fn bar_button(cx: &Context, bar: Rect, label: &str) -> bool {
    let label = match cx.input.device {
        Device::Gamepad => format!("{label} (A)"),
        device => device.with_key(label, "Enter"),
    };
    // The second half of a double tap would undo the first.
    (ui::button(&cx.canvas, &cx.input, bar, &label) && !cx.input.is_second_tap)
        || cx.input.nav == Some(Nav::Accept)
}

/// If this is an attempt in a time attack: the table, with the time that is left now.
pub(super) fn best_times(cx: &Context, view: &RaceView, news: &News) -> Option<BestTimes> {
    let (heard, table) =
        news.best_times.as_ref().filter(|_| view.scene.course.mode().has_attempts())?;
    let ticks_left = table.ticks_left.saturating_sub(in_ticks(cx.now.since(*heard)) as u32);
    Some(BestTimes { ticks_left, ..table.clone() })
}

/// Lets the pilot start again by `button`, by R or by a gamepad's Y.
fn offer_another_attempt(
    cx: &Context,
    view: &RaceView,
    connection: &Connection,
    button: Rect,
    banners: &mut Banners,
) {
    let (canvas, input) = (&cx.canvas, &cx.input);
    let is_pressed = ui::icon_button(canvas, input, button, "Start again", |centre, ink| {
        let on_ring = |step: u8| centre + Vec2::from_angle(f32::from(step) * 0.39) * 9.0;
        (0..12).for_each(|step| canvas.line(on_ring(step), on_ring(step + 1), 2.0, ink));
        canvas.chevron(on_ring(12), vec2(1.0, 0.0), 5.0, ink);
    });
    if view.scene.time().0 <= 0.0 {
        let how = match input.device {
            Device::Touch => "The round arrow",
            Device::Gamepad => "Y",
            Device::Keyboard | Device::Mouse => "R",
        };
        banners.add(canvas, &format!("Your best time counts. {how} starts again"), DIM);
    } else if is_pressed
        || flying::shortcut(cx, KeyCode::R)
        || input.pad.pressed.contains(&Button::North)
    {
        connection.with(|session| session.steer(Input::asking(Rescue::GiveUp)));
    }
}
