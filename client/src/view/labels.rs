//! Names beside ships, and markers for those that are out of sight.
//!
//! A name takes the first free place round its ship, and keeps it for as long as it can. It never covers
//! another name or a ship. In a pack the nearest few are named, at the ends of short lines.

use std::time::Duration;

use latehome_shared::flight::Status;
use latehome_shared::sort;
use macroquad::prelude::{Rect, Vec2, vec2};

use super::edge_towards;
use super::looks::Looks;
use super::ships::{Painter, colour_of, hull_colour};
use crate::scene::Figure;
use crate::ui::Style;
use crate::ui::layout::Area;
use crate::ui::palette::{self, SPACE, TEXT};

/// A name that is more than this many times as wide as it is high is cut short.
const WIDEST_NAME: f32 = 6.5;
/// The ways in which a name may lie from its ship, in order of preference.
const WAYS: [Vec2; 8] = [
    vec2(0.0, -1.0),
    vec2(0.0, 1.0),
    vec2(1.0, 0.0),
    vec2(-1.0, 0.0),
    vec2(0.7, -0.7),
    vec2(-0.7, -0.7),
    vec2(0.7, 0.7),
    vec2(-0.7, 0.7),
];
/// How far from its ship's edge a name may be.
const GAPS: [f32; 3] = [5.0, 24.0, 46.0];
/// A name needs this much room round it to take a place, and none to keep it, so that it doesn't flicker.
const ELBOW_ROOM: f32 = 3.0;
/// How long a name that has no place waits before it looks again, and how long it takes to come clear.
const PATIENCE: Duration = Duration::from_millis(300);
const FADE: Duration = Duration::from_millis(200);
/// The room on the stage for each name that is shown, in square units.
const ROOM_FOR_A_NAME: f32 = 240.0 * 240.0;
/// The most rivals that are marked at the edge of the stage, on a large screen and on a small one.
const MOST_MARKERS: usize = 8;
const FEW_MARKERS: usize = 3;
/// How far inside that edge they are, and the room that each takes.
const MARKER_MARGIN: f32 = 22.0;
const MARKER: Vec2 = Vec2::splat(28.0);

/// Where a ship's name was in the last frame, and for how long that has been so.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tag {
    /// The index of its place, counting each of the [`WAYS`] at each of the [`GAPS`].
    slot: Option<usize>,
    pub(super) age: Duration,
}

impl Tag {
    /// The tag of a name that has yet to look for a place.
    pub(super) const NEW: Self = Self { slot: None, age: PATIENCE };
}

/// A ship, as names must keep clear of it.
#[derive(Clone, Copy)]
struct Obstacle {
    at: Vec2,
    radius: f32,
}

/// The room for names.
struct Clearing {
    stage: Rect,
    ships: Vec<Obstacle>,
    taken: Vec<Rect>,
}

impl Clearing {
    /// The place number `slot` round `ship`, for a name of `size`.
    fn place(ship: Obstacle, size: Vec2, slot: usize) -> Rect {
        let (way, gap) = (WAYS[slot % WAYS.len()], GAPS[slot / WAYS.len()]);
        let nearest = ship.at + way * (ship.radius + gap);
        Rect::around(nearest + (2.0 * way).clamp(Vec2::NEG_ONE, Vec2::ONE) * size / 2.0, size)
    }

    fn is_free(&self, place: Rect) -> bool {
        let is_clear = |ship: &Obstacle| {
            place.nearest(ship.at).distance_squared(ship.at) > ship.radius.powi(2)
        };
        self.stage.contains(place.point())
            && self.stage.contains(place.point() + place.size())
            && !self.taken.iter().any(|other| other.overlaps(&place))
            && self.ships.iter().all(is_clear)
    }

    /// Finds `ship`'s name a place, if there is one, and brings its `tag` up to date.
    fn take(&mut self, ship: Obstacle, size: Vec2, tag: &mut Tag) -> Option<Rect> {
        let place = |slot| Self::place(ship, size, slot);
        let is_roomy = |slot: &usize| self.is_free(place(*slot).inset(-ELBOW_ROOM));
        let slot = match tag.slot {
            // A name at the end of a line comes back to its ship when it can.
            Some(slot) if self.is_free(place(slot)) => {
                Some(slot % WAYS.len()).filter(is_roomy).or(Some(slot))
            }
            None if tag.age < PATIENCE => return None,
            _ => (0..WAYS.len() * GAPS.len()).find(is_roomy),
        };
        if slot.is_none() || slot != tag.slot {
            *tag = Tag { slot, age: Duration::ZERO };
        }
        self.taken.extend(slot.map(place));
        slot.map(place)
    }
}

impl Painter<'_> {
    /// Names the ships that are flying on `stage`, but for the viewer's `own`, and marks the nearest rivals
    /// that are out of sight. The `subject` is the ship that is picked out.
    pub(super) fn labels(
        &self,
        all: &[&Figure],
        looks: &[Looks],
        subject: Option<&Figure>,
        own: Option<&Figure>,
        stage: Rect,
    ) {
        let is =
            |figure: &Figure, other: Option<&Figure>| other.is_some_and(|it| it.id == figure.id);
        let obstacle = |figure: &Figure| Obstacle {
            at: self.projection.place(figure.position),
            radius: self.reach(figure, is(figure, subject)),
        };
        let is_shown = |figure: &&Figure| {
            figure.ship.status == Status::Flying && self.canvas.shows(obstacle(figure).at, 0.0)
        };
        let mut shown = Vec::from_iter(all.iter().copied().filter(is_shown));
        let mut clearing = Clearing {
            stage,
            ships: shown.iter().map(|figure| obstacle(figure)).collect(),
            taken: subject.map_or(Vec::new(), |it| self.markers(it, all, stage)),
        };
        clearing.taken.extend(&self.canvas.last_reserved);
        // The subject chooses first, and then those that have a place already.
        let centre = subject.map_or(stage.center(), |it| obstacle(it).at);
        sort::by_number(&mut shown, |figure| {
            let has_place =
                is(figure, subject) || looks[figure.id.index()].tag.get().slot.is_some();
            f64::from(obstacle(figure).at.distance(centre)) + if has_place { 0.0 } else { 1e6 }
        });
        // Everyone looks for their friends in a lobby, but in a race many names would hide the course.
        let most = (stage.w * stage.h / ROOM_FOR_A_NAME).max(4.0) as usize;
        let mut left = if self.is_warm_up { shown.len() } else { most };
        let style = if self.is_for_a_room { Style::LABEL } else { Style::SMALL }.for_name();
        for figure in shown.into_iter().filter(|figure| !is(figure, own)) {
            let kept = &looks[figure.id.index()].tag;
            let (mut tag, ship, height) = (kept.get(), obstacle(figure), style.line());
            // The name of a ship that is hidden under the subject would be taken for the subject's.
            let is_hidden = subject
                .filter(|it| it.id != figure.id)
                .map(obstacle)
                .is_some_and(|it| it.at.distance(ship.at) < it.radius);
            if left == 0 || is_hidden {
                kept.set(Tag::NEW);
                continue;
            }
            let width = self.canvas.width(figure.name(), style).ceil().min(WIDEST_NAME * height);
            if let Some(place) = clearing.take(ship, vec2(width + height / 2.0, height), &mut tag) {
                left -= 1;
                self.name(figure, ship, place, style, tag);
            }
            kept.set(tag);
        }
    }

    /// Writes a name on a dark plate, with a line to its ship.
    fn name(&self, figure: &Figure, ship: Obstacle, place: Rect, style: Style, tag: Tag) {
        let (canvas, colour) = (self.canvas, colour_of(figure));
        let clear = (0.4 + tag.age.div_duration_f32(FADE)).min(1.0);
        let foot = place.nearest(ship.at);
        let edge = ship.at + (foot - ship.at).normalize_or_zero() * 0.7 * ship.radius;
        canvas.line(foot, edge, 1.0, colour.with_alpha(0.7 * clear * colour.a));
        canvas.rounded(place, place.h / 3.0, SPACE.with_alpha(0.6 * clear));
        let ink = palette::mix(colour, TEXT, 0.2).with_alpha(clear * colour.a.max(0.6));
        canvas.label(figure.name(), place.padded(place.h / 4.0 - 0.5), style.tinted(ink).centred());
    }

    /// Marks the nearest rivals that are out of sight, with their badges at the edge of `stage`. It gives
    /// the places that those take.
    fn markers(&self, subject: &Figure, all: &[&Figure], stage: Rect) -> Vec<Rect> {
        let (canvas, from) = (self.canvas, self.projection.place(subject.position));
        let racing = all.iter().filter(|ship| ship.id != subject.id && ship.arrival.is_none());
        let racing = racing
            .filter(|ship| self.course.arena().is_none() || ship.ship.status == Status::Flying);
        let placed = racing.map(|ship| (ship, self.projection.place(ship.position)));
        let mut unseen = Vec::from_iter(placed.filter(|&(_, at)| !canvas.shows(at, 0.0)));
        sort::by_number(&mut unseen, |(_, at)| at.distance(from).into());
        let most = if canvas.viewport.is_roomy() { MOST_MARKERS } else { FEW_MARKERS };
        let mut taken: Vec<Rect> = Vec::new();
        for (figure, at) in unseen.into_iter().take(most) {
            let way = (at - from).normalize_or_zero();
            let edge = edge_towards(from, way, stage.inset(MARKER_MARGIN));
            let place = Rect::around(edge, MARKER);
            let is_free =
                !taken.iter().any(|it| it.overlaps(&place)) && edge.distance(from) > MARKER.x;
            let Some(player) = figure.player.as_ref().filter(|_| is_free) else { continue };
            match figure.team {
                Some(team) => canvas.emblem(team, edge, 9.0, colour_of(figure)),
                None => canvas.ship(player.livery, edge, 10.0, way, hull_colour(figure)),
            }
            canvas.chevron(edge + way * 17.0, way, 6.0, colour_of(figure));
            taken.push(place);
        }
        taken
    }
}

#[cfg(test)]
mod tests {
    use latehome_shared::random::Random;

    use super::*;

    const STAGE: Rect = Rect::new(0.0, 0.0, 380.0, 560.0);
    const NAME: Vec2 = vec2(70.0, 19.0);

    #[test]
    fn in_a_moving_pack_no_name_covers_another_or_a_ship_or_leaves_the_stage() {
        let mut random = Random::new(1);
        let mut step = |most: f64| {
            vec2(random.between(-most, most) as f32, random.between(-most, most) as f32)
        };
        let mut ships =
            [0; 40].map(|_| Obstacle { at: vec2(120.0, 280.0) + step(70.0), radius: 12.0 });
        let mut tags = [Tag::NEW; 40];
        for _ in 0..200 {
            ships.iter_mut().for_each(|ship| ship.at += step(2.0));
            tags.iter_mut().for_each(|tag| tag.age += Duration::from_millis(16));
            let mut clearing = Clearing { stage: STAGE, ships: ships.into(), taken: Vec::new() };
            let named = ships.iter().zip(&mut tags);
            let names =
                Vec::from_iter(named.filter_map(|(&ship, tag)| clearing.take(ship, NAME, tag)));
            assert!(names.len() >= 8, "only {} are named", names.len());
            for (index, name) in names.iter().enumerate() {
                assert!(name.x >= 0.0 && name.right() <= STAGE.w);
                assert!(names[..index].iter().all(|other| other.intersect(*name).is_none()));
                assert!(ships.iter().all(|ship| name.nearest(ship.at).distance(ship.at) > 12.0));
            }
        }
    }

    #[test]
    fn a_name_that_has_made_way_for_a_ship_stays_where_it_went() {
        let (ship, mut tag) = (Obstacle { at: STAGE.center(), radius: 12.0 }, Tag::NEW);
        let above = Obstacle { at: ship.at - vec2(0.0, 30.0), ..ship };
        let is_above = [vec![ship], vec![ship, above], vec![ship]].map(|ships| {
            let mut clearing = Clearing { stage: STAGE, ships, taken: Vec::new() };
            clearing.take(ship, NAME, &mut tag).unwrap().bottom() < ship.at.y
        });
        assert_eq!(is_above, [true, false, false]);
    }
}
