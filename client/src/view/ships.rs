//! Ships, their wrecks, and the path ahead of your own.

use latehome_shared::craft::{Craft, ShipRules};
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Ship, Status};
use latehome_shared::map::{Course, Landmark};
use latehome_shared::time::{EarthTime, Tick};
use macroquad::prelude::{Color, Vec2, WHITE, vec2};

use super::camera::Projection;
use super::looks::{Looks, TRAIL_TICKS};
use crate::scene::{Figure, Preview};
use crate::ui::canvas::Canvas;
use crate::ui::palette;
use crate::ui::rotation::Rotation;
use crate::ui::sprites::{picture_of, scatter};

/// How long an explosion lasts, in ticks.
pub(super) const BLAST_TICKS: f64 = 45.0;
/// Ticks between the dots of the path, so that their spacing shows speed.
const DOT_EVERY: u32 = 4;
/// A moving body that will come within this many px of the path is shown where it will be then.
const CLOSE_PASS: f64 = 260.0;
/// However far the view draws back, a ship is drawn at least this big.
const SMALLEST_SHIP: f32 = 10.0;
/// On a small screen a crowd of that size would hide the course, so rivals may be smaller.
const SMALLEST_RIVAL: f32 = 7.0;
/// The size of a team's mark round a ship, in the ship's radii.
const HALO: f32 = 1.9;

/// A team's ships have its colour. A ghost is faint, and a ship that is nobody's can't be seen at all.
pub(super) fn colour_of(figure: &Figure) -> Color {
    match &figure.player {
        Some(player) if player.ghost => palette::TEXT.with_alpha(0.45),
        Some(player) => figure.team.map_or(palette::ship(player.livery), palette::team),
        None => palette::SPACE.with_alpha(0.0),
    }
}

/// The colour of a path, which tells how it ends.
pub(super) fn path_colour(preview: &Preview) -> Color {
    match preview.end {
        Status::Flying => palette::PATH,
        Status::Wrecked { .. } => palette::DANGER,
        Status::Home(_) => palette::GOOD,
    }
}

/// How strong the engine looks and sounds. An empty tank still burns the trickle, feebly.
pub(super) fn supply(ship: &Ship, rules: &ShipRules) -> f32 {
    match (ship.fuel > rules.burn_rate, rules.trickle > 0.0) {
        (true, _) => 1.0,
        (false, true) => 0.4,
        (false, false) => 0.0,
    }
}

/// What drawing a ship needs.
#[derive(Clone, Copy)]
pub(super) struct Painter<'a> {
    pub(super) canvas: &'a Canvas,
    pub(super) projection: Projection,
    pub(super) course: &'a Course,
    pub(super) fleet: &'a Fleet,
    pub(super) time: EarthTime,
}

impl Painter<'_> {
    pub(super) fn trail(&self, figure: &Figure, looks: &Looks) {
        let head = (figure.ship.status == Status::Flying).then_some((self.time, figure.position));
        let points = || looks.trail.iter().copied().chain(head);
        for ((then, from), (_, to)) in points().zip(points().skip(1)) {
            let fresh = 1.0 - ((self.time.0 - then.0) / TRAIL_TICKS) as f32;
            let [from, to] = [from, to].map(|point| self.projection.place(point));
            if self.canvas.shows(from, 30.0) {
                self.canvas.line(
                    from,
                    to,
                    1.0 + 2.0 * fresh,
                    colour_of(figure).with_alpha(0.5 * fresh * fresh),
                );
            }
        }
    }

    pub(super) fn ship(&self, figure: &Figure, looks: &Looks, own: bool) {
        let Some(player) = &figure.player else { return };
        let (canvas, colour, hull) =
            (self.canvas, colour_of(figure), self.canvas.sprites.ship(player.livery));
        let at = self.projection.place(figure.position);
        let radius = (1.35 * figure.course.map().ship.radius as f32 * self.projection.scale)
            .max(if own || canvas.viewport.is_roomy() { SMALLEST_SHIP } else { SMALLEST_RIVAL });
        match figure.ship.status {
            Status::Flying => {
                canvas.glow(at, radius * 3.5, colour.with_alpha(if own { 0.8 } else { 0.25 }));
                self.flame(figure, at, radius);
                if let Some(team) = figure.team {
                    let reach = figure.course.build().reach as f32 * self.projection.scale;
                    let colour = if own { palette::TEXT } else { colour };
                    canvas.sprite(
                        &canvas.sprites.halos[team.index()],
                        at,
                        HALO * radius.max(reach),
                        colour,
                    );
                }
                let turn = self.projection.way(looks.nose);
                if let Some(craft) = self.fleet.craft_of(figure.id) {
                    return self.craft(craft, looks, at, figure.course.build().is_drawn);
                }
                if own {
                    canvas.turned_sprite(
                        hull,
                        at,
                        Vec2::splat(radius * 1.35),
                        turn,
                        palette::TEXT.into(),
                    );
                }
                canvas.ship(player.livery, at, radius, turn, colour);
            }
            Status::Wrecked { during, .. } => {
                self.blast(at, during.at(0.0), [palette::FLAME, colour])
            }
            Status::Home(since) => self.blast(at, since, [palette::EARTH, colour]),
        }
    }

    /// Draws `craft` at its true size if it `flies` as it looks, and otherwise at the standard ship's.
    fn craft(&self, craft: &Craft, looks: &Looks, at: Vec2, flies: bool) {
        let picture = looks.picture.get_or_init(|| picture_of(craft));
        let fit = if flies {
            1.0
        } else {
            1.35 * self.fleet.course().map().ship.radius / craft.hull().reach()
        };
        let (scale, nose) = (fit as f32 * self.projection.scale, self.projection.way(looks.nose));
        let half = picture.size() / 2.0;
        let middle = at + nose.rotate(half - Rotation::NONE.to_screen(craft.centre())) * scale;
        self.canvas.picture(
            picture,
            middle,
            (half * scale).max(Vec2::splat(1.5)),
            nose,
            WHITE.into(),
        );
    }

    fn flame(&self, figure: &Figure, at: Vec2, radius: f32) {
        let rules = &figure.course.map().ship;
        let just_boosted = figure.ship.boost_wait > 0
            && rules.boost_cooldown.saturating_sub(figure.ship.boost_wait) < 12;
        if just_boosted {
            let age =
                f32::from(rules.boost_cooldown - figure.ship.boost_wait.min(rules.boost_cooldown))
                    / 12.0;
            self.canvas.glow(at, radius * (3.0 + 5.0 * age), palette::PATH.with_alpha(1.0 - age));
        }
        let thrust = self.projection.way(figure.input.thrust());

        let flicker = 0.85 + 0.3 * scatter(self.time.0 as i32, figure.id.0.into(), 0);
        let length = radius * 2.4 * thrust.length() * supply(&figure.ship, rules) * flicker;
        let back = -thrust.normalize_or_zero();
        for (share, colour) in [(1.0, palette::FLAME), (0.8, palette::FLAME), (0.55, palette::TEXT)]
        {
            let radii = vec2(length * 1.5, length.min(radius * 1.1)) * share;
            let centre = at + back * (radius * 0.6 + length * 0.45 * share);
            self.canvas.long_glow(centre, radii, back, crate::ui::Ink::light(colour));
        }
    }

    fn blast(&self, at: Vec2, since: EarthTime, [fire, debris]: [Color; 2]) {
        let age = ((self.time.0 - since.0) / BLAST_TICKS) as f32;
        if !(0.0..1.0).contains(&age) {
            return;
        }
        let spread = 1.0 - (1.0 - age).powi(3);
        self.canvas.glow(at, 40.0 + 90.0 * spread, fire.with_alpha(1.0 - age));
        for shard in 0..28 {
            let [turn, speed] = [1, 2].map(|part| scatter(shard, since.0 as i32, part));
            let offset =
                Vec2::from_angle(turn * std::f32::consts::TAU) * (15.0 + 80.0 * speed) * spread;
            let colour = if shard % 2 == 0 { palette::TEXT } else { debris };
            self.canvas.dot(at + offset, 3.0 - 1.5 * age, colour.with_alpha(1.0 - age));
        }
    }

    pub(super) fn preview(&self, preview: &Preview) {
        let colour = path_colour(preview);
        let least = if preview.end == Status::Flying { 0.0 } else { 0.7 };
        for (ahead, &(Tick(tick), point)) in preview.path.iter().enumerate() {
            if tick.is_multiple_of(DOT_EVERY) {
                let alpha = (1.0 - (ahead as f32 / preview.path.len() as f32).powi(3)).max(least);
                self.canvas.dot(self.projection.place(point), 2.2, colour.with_alpha(0.9 * alpha));
            }
        }
        for (ahead, ends) in preview.slug.windows(2).enumerate().skip(3) {
            let [from, to] = [ends[0], ends[1]].map(|end| self.projection.place(end));
            let alpha = 0.45 * (1.0 - ahead as f32 / preview.slug.len() as f32);
            self.canvas.line(from, to, 1.5, palette::FLAME.with_alpha(alpha));
        }
        self.close_passes(preview);
        if let (Status::Wrecked { .. }, Some(&(_, end))) = (preview.end, preview.path.last()) {
            let at = self.projection.place(end);
            for arm in [vec2(8.0, 8.0), vec2(8.0, -8.0)] {
                self.canvas.line(at - arm, at + arm, 3.0, palette::DANGER);
            }
        }
    }

    /// The path bends round where a body will be, not where it is, so that place gets an outline.
    fn close_passes(&self, preview: &Preview) {
        let scale = self.projection.scale;
        for mass in self
            .course
            .masses()
            .iter()
            .filter(|mass| mass.orbit.is_some() && mass.landmark != Landmark::Earth)
        {
            let near = preview
                .path
                .iter()
                .filter(|(_, point)| (*point - mass.centre).length() < mass.sweep() + CLOSE_PASS);
            let passes = near.map(|&(tick, point)| (mass.position(tick.at(0.0)), point));
            let gap = |(body, ship): &(_, _)| latehome_shared::vector::Vec2::length(*body - *ship);
            if let Some((body, _)) = passes
                .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                .filter(|pass| gap(pass) < CLOSE_PASS)
            {
                let radius = (mass.radius + self.course.map().ship.radius) as f32 * scale;
                self.canvas.dotted_circle(
                    self.projection.place(body),
                    radius,
                    4.0,
                    palette::TEXT.with_alpha(0.7),
                );
            }
        }
    }
}
