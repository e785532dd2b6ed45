//! The fourth act: the vote for the next course.

use latehome_formats::report::counted;
use latehome_net::wire::{Member, Sketch};
use macroquad::prelude::{Rect, vec2};

use super::stage::{Heading, Lettering};
use super::{Act, words};
use crate::screens::flying;
use crate::ui::input::Nav;
use crate::ui::layout::{Area, GAP, PADDING};
use crate::ui::palette::{BUTTON, DIM, FAINT, FUEL, GOOD, PANEL, TEXT};
use crate::ui::{Style, TapTarget};
use crate::view::draw_sketch;

/// The share of a wide card that its picture takes.
const PICTURE_SHARE: f32 = 0.45;
/// The width of the line round the card that has been chosen.
const RIM: f32 = 3.0;

/// Draws the ballot with `seconds_left` to vote in, and gives the course that the pilot has just picked.
pub(super) fn frame(
    act: &Act<'_>,
    ballot: &[Sketch],
    seconds_left: u32,
) -> (Heading, Option<usize>) {
    let (cx, count) = (act.cx, ballot.len());
    let own = act.lobby.pilots.iter().find(|pilot| Some(&*pilot.name) == act.own);
    let chosen = own.and_then(|own| own.vote).map(usize::from);
    let voters = |index| {
        let is_for_it = move |pilot: &&Member| pilot.vote.map(usize::from) == Some(index);
        Vec::from_iter(act.lobby.pilots.iter().filter(is_for_it))
    };
    let most = (0..count).map(|index| voters(index).len()).max().unwrap_or(0);
    let step = match cx.input.nav.filter(|_| !cx.input.is_repeat) {
        Some(Nav::Right | Nav::Down) => Some(chosen.map_or(0, |index| index + 1)),
        Some(Nav::Left | Nav::Up) => Some((chosen.unwrap_or(0) + count).saturating_sub(1)),
        _ => None,
    };
    let stepped = step.and_then(|index| index.checked_rem(count));
    let mut wanted = flying::digit(cx).filter(|&index| index < count).or(stepped);

    let body = act.stage.body;
    for (index, sketch) in ballot.iter().enumerate() {
        let pitch = body.h / count as f32;
        let place = match cx.canvas.viewport.is_portrait() {
            true => Rect { y: body.y + pitch * index as f32, h: pitch, ..body },
            false => body.column(index, count),
        };
        let (place, voters) = (place.inset(RIM + 1.0), voters(index));
        let rim = match own {
            Some(_) if chosen == Some(index) => GOOD,
            None if most > 0 && voters.len() == most => FUEL,
            _ => FAINT,
        };
        cx.canvas.panel(place.inset(-RIM), rim);
        if own.is_some() {
            cx.canvas.list_target(&sketch.name, place);
            wanted = TapTarget::new(&cx.canvas, place).click(&cx.input).map(|_| index).or(wanted);
        }
        cx.canvas.panel(place, if own.is_some() { BUTTON } else { PANEL.with_alpha(1.0) });
        card(act, sketch, &voters, place);
    }

    let title = match (own, chosen) {
        (None, _) => "Vote on your phone".to_owned(),
        (Some(_), None) => "Pick the next course".to_owned(),
        (Some(_), Some(_)) => "Your vote is in".to_owned(),
    };
    let mut heading = Heading::new(words::next_round(act.lobby), title);
    heading.note = match own.is_some() && cx.input.device.has_keys() {
        true => format!("Press 1, 2 or 3. {seconds_left} s left"),
        false => format!("{seconds_left} s left to vote"),
    };
    (heading, wanted.filter(|_| own.is_some()))
}

/// A course's picture, its name and its kind, and the ships of those who want it.
fn card(act: &Act<'_>, sketch: &Sketch, voters: &[&Member], place: Rect) {
    let (canvas, letters) = (act.canvas(), Lettering::of(act.canvas().viewport));
    let is_roomy = canvas.viewport.is_roomy();
    let mut rest = place.inset(if is_roomy { PADDING } else { GAP });
    let (name, kind) = (letters.line, if is_roomy { Style::TITLE } else { Style::SMALL });
    let name_height = if is_roomy { 2.0 * Style::TITLE.line() } else { 2.0 * Style::BODY.line() };
    let words_height = name_height + kind.line() + name.line();
    let picture = match rest.w > 2.0 * rest.h {
        true => rest.cut_right(rest.w * PICTURE_SHARE),
        false => rest.cut_top(rest.h - words_height - GAP),
    };
    draw_sketch(canvas, sketch, picture.inset(2.0));

    let squeeze = (rest.h / words_height).min(1.0);
    let title = Rect { h: name_height * squeeze, ..rest };
    canvas.fitted_paragraph(&sketch.name, title, name.for_name());
    let mode = Rect { y: title.bottom(), h: kind.line() * squeeze, ..rest };
    let colour = if sketch.mode.is_match() { FUEL } else { DIM };
    canvas.fitted_label(sketch.mode.rulebook().title, mode, kind.tinted(colour));
    let mut tally = Rect { y: mode.bottom(), h: name.line() * squeeze, ..rest };
    let votes = counted(voters.len(), "vote");
    let style = name.tinted(if voters.is_empty() { DIM } else { TEXT });
    canvas.fitted_label(&votes, tally.cut_left(canvas.width(&votes, style).ceil()), style);
    let radius = tally.h * 0.32;
    let pitch = ((tally.w - 2.0 * radius) / voters.len() as f32).min(2.0 * radius);
    for (index, voter) in voters.iter().enumerate() {
        let centre = vec2(tally.x + radius + pitch * index as f32, tally.center().y);
        canvas.badge(voter.livery, centre, radius);
    }
}
