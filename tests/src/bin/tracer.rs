//! Draws the cockpit's view of a plain sky, for tests to measure. It needs a display.
//!
//! Its argument is a JSON list of frames. Each has `file`, where the green of every pixel is written,
//! `low` for low effects and the lowest resolution, and `velocity` and `dilation` for an observer at the
//! origin who looks along +x. With `hole` and `spin`, a hole is that many M ahead, against a grey sky.
//! With `star`, the sky is black but for a star at that many radians to the right.

use std::f32::consts::TAU;

use latehome::platform::native::window::display;
use latehome::ui::canvas::Canvas;
use latehome::ui::gpu::screenshot;
use latehome::view::cockpit::{Eye, Observer, Sky, Tracer, Windscreen};
use latehome::view::{BlackHole, Graphics};
use latehome_shared::vector::{Vec2, vec2};
use macroquad::prelude::{Texture2D, next_frame};
use serde_json::Value;

const WINDSCREEN: Windscreen =
    Windscreen { centre: macroquad::math::vec2(640.0, 360.0), scale: 1200.0 };
const SKY_WIDTH: u16 = 1024;
const SKY_HEIGHT: u16 = 256;
const STAR_RADIUS: f32 = 0.03;

fn sky(star: Option<f64>) -> Texture2D {
    let share = |pixel: u16, of: u16| (f32::from(pixel) + 0.5) / f32::from(of) - 0.5;
    let pixels = (0..SKY_HEIGHT).flat_map(|y| (0..SKY_WIDTH).map(move |x| (x, y)));
    let bytes = Vec::from_iter(pixels.flat_map(|(x, y)| {
        let (longitude, z) = (TAU * share(x, SKY_WIDTH), 2.0 * share(y, SKY_HEIGHT));
        let gap = star.map_or(0.7 * STAR_RADIUS, |star| (longitude - star as f32).hypot(z));
        let light = (255.0 * (1.0 - gap / STAR_RADIUS)) as u8;
        [light, light, light, 255]
    }));
    Texture2D::from_rgba8(SKY_WIDTH, SKY_HEIGHT, &bytes)
}

fn draw(canvas: &Canvas, frame: &Value) {
    let number = |key: &str| frame[key].as_f64().unwrap();
    let observer = Observer {
        position: Vec2::ZERO,
        height: 0.0,
        velocity: vec2(number("velocity"), 0.0),
        dilation: number("dilation") as f32,
        gaze: vec2(1.0, 0.0),
        bank: 0.0,
    };
    let hole = frame["hole"].as_f64().map(|distance| BlackHole {
        position: vec2(20.0 * distance, 0.0),
        size: 20.0,
        spin: number("spin") as f32,
        is_hidden: true,
    });
    let eye = Eye::new(observer, hole.as_slice(), WINDSCREEN);
    let graphics = Graphics { low_effects: frame["low"] == true, ..Graphics::default() };
    let (mut tracer, sky) = (Tracer::default(), Sky::starless(sky(frame["star"].as_f64())));
    tracer.draw(canvas, &eye, &sky, 0.0, graphics).unwrap();
    let green = Vec::from_iter(screenshot().get_image_data().iter().map(|pixel| pixel[1]));
    std::fs::write(frame["file"].as_str().unwrap(), green).unwrap();
}

fn main() {
    let frames: Vec<Value> = serde_json::from_str(&std::env::args().nth(1).unwrap()).unwrap();
    let draw_all = async move {
        let mut canvas = Canvas::default();
        for frame in &frames {
            canvas.fit();
            canvas.set_resolution(if frame["low"] == true { 0.0 } else { 1.0 });
            draw(&canvas, frame);
            next_frame().await;
        }
    };
    display::open(false, draw_all).unwrap();
}
