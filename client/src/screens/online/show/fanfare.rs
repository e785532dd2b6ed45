//! Light and confetti, for whoever has won.

use std::f32::consts::TAU;

use latehome_shared::livery::Livery;
use macroquad::prelude::{Color, Vec2, vec2};

use crate::ui::Ink;
use crate::ui::canvas::Canvas;
use crate::ui::palette::{self, TEXT};
use crate::ui::sprites::scatter;

const RAYS: u8 = 14;
/// Radians a second that the rays turn by.
const RAYS_TURN: f32 = 0.12;
/// The area of window, in square units, to each piece of confetti.
const ROOM_PER_PIECE: f32 = 7000.0;

/// Rays that turn slowly about `centre`, and fade out at `reach`.
pub(super) fn rays(canvas: &Canvas, centre: Vec2, reach: f32, colour: Color, seconds: f32) {
    canvas.triangles((0..RAYS).map(|ray| {
        let rim = |share: f32| {
            let angle = TAU * (f32::from(ray) + share) / f32::from(RAYS) + RAYS_TURN * seconds;
            (centre + Vec2::from_angle(angle) * reach, colour.with_alpha(0.0))
        };
        [(centre, colour.with_alpha(0.3 * colour.a)), rim(0.0), rim(0.5)]
    }));
    canvas.glow(centre, reach * 0.6, colour.with_alpha(0.55 * colour.a));
}

/// Confetti that began to tumble from the top of the window `seconds` ago.
pub(super) fn confetti(canvas: &Canvas, seconds: f32) {
    let size = canvas.viewport.size;
    for piece in 0..(size.x * size.y / ROOM_PER_PIECE) as i32 {
        let [across, pace, delay, spin] = [0, 1, 2, 3].map(|part| scatter(piece, part, 0));
        let fallen = seconds * (0.16 + 0.2 * pace) - delay * 0.7;
        let sway = (seconds * (1.0 + pace) + TAU * spin).sin() * 18.0;
        let centre = vec2(size.x * across + sway, (size.y + 40.0) * fallen.fract() - 20.0);
        let turn = Vec2::from_angle(TAU * spin + seconds * (3.0 * spin - 1.5));
        let facing = (seconds * (3.0 + 4.0 * pace) + TAU * delay).cos();
        let (half, width) = (turn * (4.0 + 4.0 * pace), (4.0 + 4.0 * pace) * facing.abs());
        let livery = Livery { colour: (piece % i32::from(Livery::COLOURS)) as u8, shape: 0 };
        let colour = palette::ship(livery).with_alpha(0.45 + 0.45 * facing.abs());
        if fallen > 0.0 {
            canvas.line(centre - half, centre + half, width.max(1.0), colour);
        }
    }
}

/// A ship that hovers nose upwards on its flame.
pub(super) fn ship(canvas: &Canvas, livery: Livery, centre: Vec2, radius: f32, seconds: f32) {
    let colour = palette::ship(livery);
    let centre = centre + Vec2::Y * (seconds * 2.0 + centre.x).sin() * radius * 0.05;
    canvas.glow(centre, radius * 2.6, colour.with_alpha(0.5));
    let flicker = 1.0 + 0.08 * (seconds * 23.0 + centre.x).sin();
    for (share, fire) in [(1.0, palette::FLAME), (0.8, palette::FLAME), (0.5, TEXT)] {
        let radii = vec2(0.95 * flicker, 0.55) * radius * share;
        canvas.long_glow(centre + Vec2::Y * radius * 0.8, radii, Vec2::Y, Ink::light(fire));
    }
    canvas.ship(livery, centre, radius, Vec2::NEG_Y, colour);
}
