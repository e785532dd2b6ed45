//! Names over ships, and markers for those that are out of sight.

use latehome_shared::flight::Status;
use macroquad::prelude::{Rect, Vec2, vec2};

use super::edge_towards;
use super::ships::{Painter, colour_of};
use crate::scene::Figure;
use crate::ui::Style;
use crate::ui::layout::Area;

/// How far above its ship a name is.
const RISE: f32 = 24.0;
/// How much higher a name is in a team, to clear the team's mark.
const OVER_HALO: f32 = 10.0;
/// A name that is wider than this is cut short.
const WIDEST_NAME: f32 = 120.0;
/// Ships nearer to each other than this can't be told apart, so neither is named.
const CROWDED: f32 = 16.0;
/// The most rivals that are marked at the edge of the stage, on a large screen and on a small one.
const MOST_MARKERS: usize = 8;
const FEW_MARKERS: usize = 3;
/// How far inside that edge they are.
const MARKER_MARGIN: f32 = 22.0;

/// Whether a name at `label` could only belong to the ship at `own`, and not to one of the `others`.
fn is_unmistakable(label: Rect, own: Vec2, mut others: impl Iterator<Item = Vec2>) -> bool {
    let foot = vec2(label.center().x, label.bottom());
    others.all(|other| other.distance(own) > CROWDED && other.distance(foot) > own.distance(foot))
}

impl Painter<'_> {
    /// Names each of `named` where that can't mislead, and covers no earlier name.
    pub(super) fn labels<'f>(&self, named: impl Iterator<Item = &'f Figure>, all: &[&Figure]) {
        let place = |figure: &Figure| self.projection.place(figure.position);
        let is_flying = |figure: &Figure| figure.ship.status == Status::Flying;
        let mut taken: Vec<Rect> = Vec::new();
        for figure in named.filter(|ship| is_flying(ship) && self.canvas.shows(place(ship), 0.0)) {
            let style = Style::SMALL.tinted(colour_of(figure)).centred();
            let size = vec2(self.canvas.width(figure.name(), style).min(WIDEST_NAME) + 4.0, 14.0);
            let rise = RISE + figure.team.map_or(0.0, |_| OVER_HALO);
            let label = Rect::around(place(figure) - vec2(0.0, rise), size);
            let others = all.iter().filter(|other| other.id != figure.id && is_flying(other));
            if !taken.iter().any(|other| other.overlaps(&label))
                && is_unmistakable(label, place(figure), others.map(|other| place(other)))
            {
                taken.push(label);
                self.canvas.label(figure.name(), label, style);
            }
        }
    }

    /// Marks the nearest rivals that are out of sight, with their badges at the edge of `stage`.
    pub(super) fn markers(&self, subject: &Figure, all: &[&Figure], stage: Rect) {
        let (canvas, from) = (self.canvas, self.projection.place(subject.position));
        let racing = all.iter().filter(|ship| ship.id != subject.id && ship.arrival.is_none());
        let racing = racing
            .filter(|ship| self.course.arena().is_none() || ship.ship.status == Status::Flying);
        let placed = racing.map(|ship| (ship, self.projection.place(ship.position)));
        let mut unseen = Vec::from_iter(placed.filter(|&(_, at)| !canvas.shows(at, 0.0)));
        unseen.sort_by(|(_, a), (_, b)| a.distance(from).total_cmp(&b.distance(from)));
        let most = if canvas.viewport.is_roomy() { MOST_MARKERS } else { FEW_MARKERS };
        for (figure, at) in unseen.into_iter().take(most) {
            let Some(player) = &figure.player else { continue };
            let way = (at - from).normalize_or_zero();
            let edge = edge_towards(from, way, stage.inset(MARKER_MARGIN));
            match figure.team {
                Some(team) => canvas.emblem(team, edge, 8.0, colour_of(figure)),
                None => {
                    canvas.sprite(canvas.sprites.ship(player.livery), edge, 9.0, colour_of(figure))
                }
            }
            canvas.chevron(edge + way * 17.0, way, 6.0, colour_of(figure));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ship_is_not_named_while_another_is_on_the_same_spot_or_under_its_name() {
        let label = Rect::around(vec2(0.0, -RISE), vec2(60.0, 14.0));
        let named = |other: Vec2| is_unmistakable(label, Vec2::ZERO, [other].into_iter());
        assert_eq!(
            [Vec2::ZERO, vec2(0.0, -20.0), vec2(40.0, 0.0)].map(named),
            [false, false, true]
        );
    }
}
