//! The vote for the next course.

use latehome_formats::report::counted;

use crate::app::Context;
use crate::platform::Connection;
use crate::screens::flying;
use crate::session::News;
use crate::ui::{Form, Style};
use crate::view;

/// A card for each course on the ballot, if there is one. The digits vote too.
pub(super) fn rows(cx: &Context, form: &mut Form<'_>, news: &News, connection: &Connection) {
    let (Some(lobby), Some(welcome), [_, ..]) = (&news.lobby, &news.welcome, &*news.ballot) else {
        return;
    };
    let own = lobby.pilots.iter().find(|pilot| pilot.name == welcome.name);
    let heading = match own {
        Some(_) => cx.input.device.with_key("VOTE FOR THE NEXT COURSE", "1, 2, 3"),
        None => "THE VOTE FOR THE NEXT COURSE".to_owned(),
    };
    form.paragraph(&heading, Style::CAPTION);
    let mut wanted = flying::digit(cx).filter(|&index| index < news.ballot.len());
    for (index, sketch) in news.ballot.iter().enumerate() {
        let is_for_it = |vote: Option<u8>| vote.map(usize::from) == Some(index);
        let detail = match lobby.pilots.iter().filter(|pilot| is_for_it(pilot.vote)).count() {
            0 => "no votes".to_owned(),
            votes => counted(votes, "vote"),
        };
        let detail = match sketch.mode.is_match() {
            true => format!("{}, {detail}", sketch.mode.rulebook().title),
            false => detail,
        };
        let is_chosen = own.is_some_and(|own| is_for_it(own.vote));
        let picture = |canvas: &_, place| view::draw_sketch(canvas, sketch, place);
        if form.option(&sketch.name, &detail, is_chosen, Some(&picture)) {
            wanted = Some(index);
        }
    }
    if let Some(index) = wanted {
        connection.with(|session| session.vote(index as u8));
    }
}
