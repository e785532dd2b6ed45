//! Who is in the lobby, and who is ready.

use latehome_net::wire::{LobbyView, Member, StartRule};
use macroquad::prelude::Rect;

use crate::ui::Style;
use crate::ui::canvas::Canvas;
use crate::ui::layout::{Area, GAP};
use crate::ui::palette::{self, DANGER, DIM, FAINT, FUEL, GOOD, PANEL};

/// The height of a pilot's card, and the least width of one in a small and in a large lobby.
const CARD_HEIGHT: f32 = 24.0;
const WIDE_CARD: f32 = 250.0;
const NARROW_CARD: f32 = 150.0;
const SMALL_LOBBY: usize = 9;
const ROW_PITCH: f32 = CARD_HEIGHT + 3.0;
const ICON: f32 = 16.0;

/// What the next race is waiting for.
pub(in crate::screens::online) fn readiness(lobby: &LobbyView) -> String {
    let here = lobby.pilots.iter().filter(|pilot| pilot.here).count();
    let ready = lobby.pilots.iter().filter(|pilot| pilot.ready).count();
    match lobby.start {
        StartRule::AllReady if here > 0 && ready == here => "Starting in a moment".to_owned(),
        StartRule::AllReady => format!("{ready} of {here} ready"),
        StartRule::Quorum(quorum) => format!("{ready} ready, and the race starts with {quorum}"),
        StartRule::Within(seconds) => format!("{ready} of {here} ready. Starting in {seconds} s"),
    }
}

/// A grid with a card for each pilot.
pub(super) struct PilotCards<'a> {
    pub(super) lobby: &'a LobbyView,
    pub(super) own: &'a str,
}

impl PilotCards<'_> {
    fn columns(&self, area: Rect) -> usize {
        area.columns_of(if self.lobby.pilots.len() > SMALL_LOBBY { NARROW_CARD } else { WIDE_CARD })
    }

    /// How much of `area` it needs to show everyone.
    pub(super) fn height(&self, area: Rect) -> f32 {
        let cards = self.lobby.pilots.len() + usize::from(!self.lobby.spectators.is_empty());
        ROW_PITCH * cards.div_ceil(self.columns(area)) as f32
    }

    /// Draws the cards. Pilots who don't fit in `area` are only counted.
    pub(super) fn draw(&self, canvas: &Canvas, area: Rect) {
        let (pilots, columns) = (&self.lobby.pilots, self.columns(area));
        let room = columns * (area.h / ROW_PITCH) as usize;
        let card = |index: usize| Rect {
            y: area.y + ROW_PITCH * (index / columns) as f32,
            h: CARD_HEIGHT,
            ..area.column(index % columns, columns)
        };
        let shown = if pilots.len() > room { room.saturating_sub(1) } else { pilots.len() };
        for (index, pilot) in pilots[..shown].iter().enumerate() {
            self.card(canvas, pilot, card(index));
        }
        let others = match (pilots.len() - shown, self.lobby.spectators.len()) {
            (0, 0) => return,
            (0, _) if shown == room => return,
            (0, watching) => format!("{watching} watching"),
            (more, _) => format!("and {more} more"),
        };
        canvas.label(&others, card(shown).padded(GAP), Style::CAPTION);
    }

    /// A ready mark, the ship, the name, the points and, where there is room, the ping.
    fn card(&self, canvas: &Canvas, pilot: &Member, place: Rect) {
        canvas.panel(place, if pilot.name == self.own { FAINT } else { PANEL });
        let mut rest = place.padded(GAP / 2.0);
        let mark = rest.cut_left(ICON).center();
        if pilot.ready {
            canvas.tick(mark, GOOD);
        } else {
            canvas.dotted_circle(mark, 5.0, 4.0, DIM.with_alpha(0.6));
        }
        canvas.badge(pilot.livery, rest.cut_left(ICON - GAP / 2.0).center(), ICON / 2.0);
        let mut figure = |words: &str, style: Style| {
            canvas.label(words, rest.cut_right(canvas.width(words, style).ceil()), style);
        };
        if !pilot.here {
            figure("away", Style::SMALL.tinted(DANGER));
        } else if place.w >= WIDE_CARD {
            figure(&format!("{} ms", pilot.ping), Style::CAPTION);
        }
        if self.lobby.flown > 0 {
            figure(&pilot.points.to_string(), Style::SMALL.tinted(FUEL));
        }
        canvas.label(&pilot.name, rest, Style::BODY.tinted(palette::ship(pilot.livery)).for_name());
    }
}
