//! The projector's lobby: how to get in, and who has.

use latehome_formats::report::counted;
use latehome_net::wire::LobbyView;
use macroquad::prelude::Rect;

use super::board::{Grid, Row};
use super::stage::{Heading, Lettering, Stage, sky};
use super::words;
use crate::app::Context;
use crate::screens::flying;
use crate::screens::online::invitation::Invitation;
use crate::ui::layout::{Area, PADDING};
use crate::ui::palette::{DIM, GOOD};
use crate::view::RaceView;

/// The share of the screen that the invitation takes.
const INVITATION_SHARE: f32 = 0.38;
/// With no more pilots than this, there is room to show them warming up.
const FEW: usize = 12;
/// The height of a row of names under the playground.
const NAMES_PITCH: f32 = 44.0;

/// Draws the lobby, and gives the place that is left for its footer.
pub(super) fn draw(
    cx: &Context,
    lobby: &LobbyView,
    server: &str,
    warm_up: Option<&mut RaceView>,
    invitation: Option<&Invitation>,
) -> Rect {
    let (canvas, viewport) = (&cx.canvas, cx.canvas.viewport);
    let mut stage = Stage::new(viewport, false);
    let corner = invitation.map(|invitation| match viewport.is_portrait() {
        true => (invitation, stage.body.cut_top(stage.body.h * 0.6)),
        false => {
            let width = stage.body.w * INVITATION_SHARE;
            let place = stage.kicker.cut_right(width + PADDING);
            stage.title.cut_right(width + PADDING);
            (
                invitation,
                place.combine_with(stage.body.cut_right(width + PADDING)).padded(PADDING / 2.0),
            )
        }
    });
    let pilots = Vec::from_iter(lobby.pilots.iter().filter(|pilot| pilot.here));
    let mut names = stage.body;
    let mut playground = stage.body;
    let under_it = playground.cut_bottom(NAMES_PITCH * pilots.len().div_ceil(2) as f32);
    let all_fit = Grid::new(viewport, under_it, pilots.len()).capacity() >= pilots.len();
    match warm_up.filter(|_| viewport.is_roomy() && (1..=FEW).contains(&pilots.len()) && all_fit) {
        Some(view) => {
            names = under_it;
            view.options.playground = Some(playground);
            flying::draw(cx, view);
            canvas.end_scenery();
        }
        None => sky(cx),
    }
    let grid = Grid::new(viewport, names, pilots.len());
    // In a crowd, the newest arrivals are the ones who are looking for their names.
    let shown = &pilots[pilots.len().saturating_sub(grid.capacity())..];
    for (slot, pilot) in shown.iter().enumerate() {
        let row = Row {
            name: &pilot.name,
            livery: Some(pilot.livery),
            bar: f32::from(pilot.ready),
            ..Row::default()
        };
        let mut place = grid.slot(slot);
        let mark = place.cut_right(2.0 * PADDING).center();
        row.draw(canvas, place);
        match pilot.ready {
            true => canvas.tick(mark, GOOD),
            false => canvas.dotted_circle(mark, 6.0, 4.0, DIM),
        }
    }
    if pilots.is_empty() {
        let style = Lettering::of(viewport).line.tinted(DIM);
        canvas.fitted_paragraph(
            "Race home past black holes. Any phone can fly, with nothing to install",
            names,
            style,
        );
    }
    let kicker = match pilots.len() {
        0 => words::next_round(lobby),
        count => format!(
            "{} here. Next: {}",
            counted(count, "pilot"),
            words::next_round(lobby).to_lowercase()
        ),
    };
    stage.draw_heading(canvas, &Heading::new(kicker, server.to_owned()));
    if let Some((invitation, place)) = corner {
        invitation.draw(canvas, place);
    }
    stage.footer
}
