//! The last race's full table, beside the standings and the evening's wins, for whoever asks for it.

use latehome_formats::report::counted;
use latehome_net::wire::LobbyView;

use super::review::Review;
use crate::app::Context;
use crate::screens::rules::round_name;
use crate::screens::tables::{Tables, team_scores};
use crate::session::News;
use crate::ui::layout::Area;
use crate::ui::palette::{DIM, TEXT};
use crate::ui::{Form, FormState, Style, Width};

/// Draws the tables, and says whether they have been closed.
pub(super) fn frame(cx: &Context, state: &mut FormState, review: &mut Review, news: &News) -> bool {
    let (Some(recap), Some(lobby), Some(welcome)) = (&news.recap, &news.lobby, &news.welcome)
    else {
        return true;
    };
    let mut form = Form::dialog(&cx.canvas, &cx.input, state, "Results", Width::Wide);
    let is_closed = form.back("Back");
    review.button(&mut form, news);
    form.split(0.6);
    let tables = Tables {
        livery_of: &|name| news.livery_of(name),
        was_assisted: &|name| news.was_assisted(name),
        own: &welcome.name,
    };
    // A match's table has its own scores above it.
    if let Some(scores) = recap.team_scores.filter(|_| !recap.mode.is_match()) {
        team_scores(&mut form, scores);
    }
    let results = Vec::from_iter(recap.lines.iter().map(|line| line.standing.clone()));
    let course = news.results.as_ref().map(|results| &*results.course);
    // A time attack is often won by less than a tenth.
    let decimals = if recap.mode.has_attempts() { 2 } else { 1 };
    tables.results(&mut form, &recap.course, course, &results, Some(decimals));
    form.next_column();
    let title = if lobby.is_cup_over() { "FINAL STANDINGS" } else { "STANDINGS" };
    tables.totals(&mut form, title, &lobby.standings());
    for award in &lobby.awards {
        form.note(&format!("{}: {} {}", award.title, award.name, award.deed), TEXT);
    }
    tally(&mut form, lobby);
    is_closed
}

/// The cups and races won since the server started.
fn tally(form: &mut Form<'_>, lobby: &LobbyView) {
    if !lobby.tally.is_empty() {
        form.paragraph("WON TONIGHT", Style::CAPTION);
    }
    for wins in &lobby.tally {
        let words = format!(
            "{}, {}",
            counted(wins.cups as usize, "cup"),
            counted(wins.races as usize, round_name(&lobby.rules))
        );
        form.block(Style::SMALL.line(), |canvas, mut line| {
            let style = Style::BODY.tinted(DIM).right();
            canvas.label(&words, line.cut_right(canvas.width(&words, style).ceil()), style);
            canvas.label(&wins.name, line, Style::BODY.for_name());
        });
    }
}
