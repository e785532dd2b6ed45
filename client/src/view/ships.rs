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
use crate::ui::Ink;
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
/// However far the view draws back, the ship that it follows is drawn with at least this radius.
const SMALLEST_SHIP: f32 = 16.0;
/// Rivals are smaller, and the more so in a crowd or on a small screen, where they would hide the course.
const SMALLEST_RIVAL: f32 = 13.0;
const SMALLEST_IN_A_CROWD: f32 = 10.0;
const CROWD: usize = 20;
/// For a room to see, ships are this much larger.
const FOR_A_ROOM: f32 = 1.4;
/// The size of the ring round the ship that is followed, in the ship's radii.
const RING: f32 = 1.5;
/// The size of a team's mark round a ship, in the ship's radii.
const HALO: f32 = 1.75;

/// The colour of a ship's name, trail and shots, which in a team is the team's. A ghost is faint, and a ship that is nobody's can't be seen at all.
pub(super) fn colour_of(figure: &Figure) -> Color {
    match &figure.player {
        Some(player) if player.ghost => palette::TEXT.with_alpha(0.45),
        Some(player) => figure.team.map_or(palette::ship(player.livery), palette::team),
        None => palette::SPACE.with_alpha(0.0),
    }
}

/// The colour of a ship itself, which is its pilot's own even in a team.
pub(super) fn hull_colour(figure: &Figure) -> Color {
    figure.player.as_ref().map_or(colour_of(figure), |player| {
        let colour = palette::ship(player.livery);
        if player.ghost { palette::mix(colour, palette::TEXT, 0.6).with_alpha(0.4) } else { colour }
    })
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
    /// How many ships there are.
    pub(super) ships: usize,
    /// Whether the screen is an audience's, to be seen from across a room.
    pub(super) is_for_a_room: bool,
    pub(super) is_warm_up: bool,
}

impl Painter<'_> {
    /// The radius with which a ship's hull is drawn. `is_followed` picks it out from its rivals.
    fn radius(&self, figure: &Figure, is_followed: bool) -> f32 {
        let least = match is_followed {
            true => SMALLEST_SHIP,
            false if self.canvas.viewport.is_roomy() && self.ships <= CROWD => SMALLEST_RIVAL,
            false => SMALLEST_IN_A_CROWD,
        };
        let true_size = 1.35 * figure.course.map().ship.radius as f32 * self.projection.scale;
        true_size.max(least * if self.is_for_a_room { FOR_A_ROOM } else { 1.0 })
    }

    /// How far from its centre a ship is drawn, with its team's mark or its ring.
    pub(super) fn reach(&self, figure: &Figure, is_followed: bool) -> f32 {
        let hull = figure.course.build().reach as f32 * self.projection.scale;
        let mark = figure.team.map_or(if is_followed { RING } else { 1.0 }, |_| HALO);
        mark * self.radius(figure, is_followed).max(hull)
    }

    /// A ribbon of light that narrows and fades behind the ship.
    pub(super) fn trail(&self, figure: &Figure, looks: &Looks, is_followed: bool) {
        let head = (figure.ship.status == Status::Flying).then_some((self.time, figure.position));
        let (colour, width) = (colour_of(figure), 0.5 * self.radius(figure, is_followed));
        // The trails of a crowd are short, or they would be all that could be seen.
        let life = TRAIL_TICKS * if is_followed || self.ships <= CROWD { 1.0 } else { 0.3 };
        let points = looks.trail.iter().copied().chain(head).filter_map(|(then, point)| {
            let fresh = 1.0 - ((self.time.0 - then.0) / life) as f32;
            let ink = colour.with_alpha(0.7 * colour.a * fresh * fresh).into();
            (fresh > 0.0).then(|| (self.projection.place(point), width * fresh, ink))
        });
        self.canvas.ribbon(&Vec::from_iter(points));
    }

    /// What lies under every hull: a ship's flame, its boost, or the blast that it has ended in.
    pub(super) fn fire(&self, figure: &Figure, is_followed: bool) {
        let (at, colour) = (self.projection.place(figure.position), hull_colour(figure));
        match figure.ship.status {
            Status::Flying => self.flame(figure, at, self.radius(figure, is_followed), colour.a),
            Status::Wrecked { during, .. } => {
                self.blast(at, during.at(0.0), [palette::FLAME, colour])
            }
            Status::Home(since) => self.blast(at, since, [palette::EARTH, colour]),
        }
    }

    pub(super) fn ship(&self, figure: &Figure, looks: &Looks, is_followed: bool) {
        let is_flying = figure.ship.status == Status::Flying;
        let Some(player) = figure.player.as_ref().filter(|_| is_flying) else { return };
        let (canvas, colour, at) =
            (self.canvas, hull_colour(figure), self.projection.place(figure.position));
        let (radius, reach) = (self.radius(figure, is_followed), self.reach(figure, is_followed));
        if is_followed {
            canvas.glow(at, 3.4 * radius, Ink::light(colour.with_alpha(colour.a)));
            // The pack is dimmed under the ship, so that it is never lost there.
            canvas.dot(at, 0.92 * RING * radius, palette::SPACE.with_alpha(0.7));
            canvas.sprite(
                &canvas.sprites.ring,
                at,
                RING * radius,
                palette::mix(colour, palette::TEXT, 0.7),
            );
        }
        if let Some(team) = figure.team {
            canvas.sprite(&canvas.sprites.halos[team.index()], at, reach, colour_of(figure));
        }
        match self.fleet.craft_of(figure.id) {
            Some(craft) => self.craft(craft, looks, at, figure.course.build().is_drawn, radius),
            None => canvas.ship(player.livery, at, radius, self.projection.way(looks.nose), colour),
        }
    }

    /// Draws `craft` at its true size if it `flies` as it looks, and otherwise with `radius`.
    fn craft(&self, craft: &Craft, looks: &Looks, at: Vec2, flies: bool, radius: f32) {
        let picture = looks.picture.get_or_init(|| picture_of(craft));
        let scale =
            if flies { self.projection.scale } else { radius / craft.hull().reach() as f32 };
        let nose = self.projection.way(looks.nose);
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

    fn flame(&self, figure: &Figure, at: Vec2, radius: f32, strength: f32) {
        let rules = &figure.course.map().ship;
        let just_boosted = figure.ship.boost_wait > 0
            && rules.boost_cooldown.saturating_sub(figure.ship.boost_wait) < 12;
        if just_boosted {
            let age =
                f32::from(rules.boost_cooldown - figure.ship.boost_wait.min(rules.boost_cooldown))
                    / 12.0;
            let light = Ink::light(palette::PATH.with_alpha(0.8 * strength * (1.0 - age)));
            self.canvas.sprite(&self.canvas.sprites.ring, at, radius * (1.2 + 2.0 * age), light);
            self.canvas.glow(at, radius * 2.6, light);
        }
        let thrust = self.projection.way(figure.input.thrust());
        let flicker = 0.85 + 0.3 * scatter(self.time.0 as i32, figure.id.0.into(), 0);
        let length = radius * 1.2 * thrust.length() * supply(&figure.ship, rules) * flicker;
        if let Some(back) = (-thrust).try_normalize().filter(|_| length > 0.0) {
            let (centre, radii) = (at + back * (0.4 * radius + length), vec2(length, 0.5 * radius));
            let ink = WHITE.with_alpha(strength).into();
            self.canvas.turned_sprite(&self.canvas.sprites.flame, centre, radii, back, ink);
        }
    }

    fn blast(&self, at: Vec2, since: EarthTime, [fire, debris]: [Color; 2]) {
        let age = ((self.time.0 - since.0) / BLAST_TICKS) as f32;
        if !(0.0..1.0).contains(&age) {
            return;
        }
        let spread = 1.0 - (1.0 - age).powi(3);
        let light = |colour: Color, share: f32| Ink::light(colour.with_alpha(share * (1.0 - age)));
        self.canvas.glow(at, 40.0 + 60.0 * spread, light(fire, 1.0));
        self.canvas.sprite(
            &self.canvas.sprites.ring,
            at,
            12.0 + 50.0 * spread,
            light(fire, 0.6 - 0.6 * age),
        );
        for shard in 0..28 {
            let [turn, speed] = [1, 2].map(|part| scatter(shard, since.0 as i32, part));
            let offset =
                Vec2::from_angle(turn * std::f32::consts::TAU) * (15.0 + 80.0 * speed) * spread;
            let colour = if shard % 2 == 0 { palette::TEXT } else { debris };
            self.canvas.streak(
                at + offset * (0.75 + 0.25 * age),
                at + offset,
                2.0 - age,
                light(colour, 1.0),
            );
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
