//! The view from the cockpit: frames that a real driver has drawn, measured against theory.

mod shaders;

use std::process::Command;

use latehome_shared::map::{Earth, Map};
use latehome_shared::vector::vec2;
use latehome_tests::maps::dash;
use latehome_tests::process::Process;
use serde_json::{Value, json};

use crate::scratch::Scratch;
use crate::screen::Screen;

const WIDTH: usize = 1280;
const HEIGHT: usize = 720;
/// The `tracer` program draws what is θ from straight ahead this many times tan(θ/2) from the centre.
const SCALE: f64 = 1200.0;

/// The green of each pixel.
struct Frame(Vec<u8>);

/// Draws each of `scenes` with effects low at the lowest resolution, and then high at the highest.
fn render(scenes: &[Value]) -> Vec<[Frame; 2]> {
    let (folder, screen) = (tempfile::tempdir().unwrap(), Screen::new());
    let file = |index: usize, low: bool| folder.path().join(format!("{index}-{low}"));
    let frames = Vec::from_iter(scenes.iter().enumerate().flat_map(|(index, scene)| {
        [true, false].map(|low| {
            let mut frame = scene.clone();
            (frame["file"], frame["low"]) = (json!(file(index, low)), json!(low));
            frame
        })
    }));
    let mut tracer = Command::new(env!("CARGO_BIN_EXE_tracer"));
    tracer.arg(json!(frames).to_string()).env("DISPLAY", &screen.display);
    Process::start(&mut tracer).finish().assert(0, &[]);
    let read = |index, low| Frame(std::fs::read(file(index, low)).unwrap());
    (0..scenes.len()).map(|index| [true, false].map(|low| read(index, low))).collect()
}

fn angle(pixels: f64) -> f64 {
    2.0 * (pixels / SCALE).atan()
}

impl Frame {
    /// The angle from the centre to the shadow's edge, going `across` and `up` a pixel at a time.
    fn edge(&self, across: isize, up: isize) -> f64 {
        let first = (HEIGHT / 2 * WIDTH + WIDTH / 2).saturating_add_signed(across.min(0));
        let light =
            |steps| self.0[first.saturating_add_signed(steps * (across + up * WIDTH as isize))];
        angle((0..).find(|&steps| light(steps) > 40).unwrap() as f64)
    }

    /// The angle to the right at which the light is centred.
    fn star(&self) -> f64 {
        let lit = self.0.iter().enumerate().filter(|&(_, &light)| light > 30);
        let (sum, weight) = lit.fold((0.0, 0.0), |(sum, weight), (pixel, &light)| {
            let x = (pixel % WIDTH) as f64 + 0.5 - WIDTH as f64 / 2.0;
            (sum + x * f64::from(light), weight + f64::from(light))
        });
        angle(sum / weight)
    }
}

fn assert_near(what: &str, seen: f64, expected: f64) {
    let error = 100.0 * (seen / expected - 1.0);
    println!("{what}: {:.2}° for {:.2}°, {error:+.2}%", seen.to_degrees(), expected.to_degrees());
    assert!(error.abs() < 2.0, "{what} is out by {error:.2}%");
}

fn resting(r: f64, spin: f64) -> Value {
    json!({"hole": r, "spin": spin, "velocity": 0.0, "dilation": (1.0 - 2.0 / r).powf(-0.5)})
}

#[test]
fn a_resting_observer_sees_a_round_shadow_of_the_size_that_synge_gives() {
    let distances = [10.0_f64, 25.0];
    for (r, frames) in distances.into_iter().zip(render(&distances.map(|r| resting(r, 0.0)))) {
        let radius = (27.0 * (1.0 - 2.0 / r) / (r * r)).sqrt().asin();
        for frame in frames {
            for (across, up) in [(1, 0), (-1, 0), (0, 1)] {
                assert_near(&format!("the shadow from {r} M"), frame.edge(across, up), radius);
            }
        }
    }
}

#[test]
fn the_edge_of_a_far_shadow_is_sharp_and_round_to_a_pixel() {
    let r = 60.0_f64;
    let radius = SCALE * ((27.0 * (1.0 - 2.0 / r) / (r * r)).sqrt().asin() / 2.0).tan();
    for Frame(light) in render(&[resting(r, 0.0)]).into_iter().flatten() {
        let sky = light[0];
        assert!(sky > 50, "the sky is only {sky}");
        for (pixel, &light) in light.iter().enumerate() {
            let [x, y] = [(pixel % WIDTH, WIDTH), (pixel / WIDTH, HEIGHT)]
                .map(|(at, side)| at as f64 + 0.5 - side as f64 / 2.0);
            let beyond = x.hypot(y) - radius;
            let is_right = if beyond < 0.0 { light < sky / 8 } else { light > sky - sky / 8 };
            assert!(is_right || beyond.abs() < 1.2, "{light} at {beyond:.1} px beyond the edge");
        }
    }
}

#[test]
fn a_spinning_holes_shadow_has_its_edges_at_the_two_orbits_of_light() {
    let (r, spins) = (10.0_f64, [0.9_f64, -0.6]);
    for (a, frames) in spins.into_iter().zip(render(&spins.map(|a| resting(r, a)))) {
        // Light that comes from the right of the hole goes round it from +x towards +y.
        for side in [1.0_f64, -1.0] {
            let impact = -a + side * 6.0 * ((-side * a).acos() / 3.0).cos();
            let sine = ((1.0 - 2.0 / r) * impact + 2.0 * a / r) / (r * r - 2.0 * r + a * a).sqrt();
            for frame in &frames {
                let seen = frame.edge(side as isize, 0);
                assert_near(&format!("side {side} with spin {a}"), seen, sine.asin().abs());
            }
        }
    }
}

#[test]
fn a_star_moves_forward_as_the_aberration_formula_says() {
    let cases = [(0.0_f64, 0.6_f64), (0.5, 1.0), (0.9, 2.0)];
    let scenes = cases.map(|(speed, star)| {
        let dilation = (1.0 - speed * speed).powf(-0.5);
        json!({"star": star, "velocity": speed * dilation, "dilation": dilation})
    });
    for ((speed, star), frames) in cases.into_iter().zip(render(&scenes)) {
        let expected = ((star.cos() + speed) / (1.0 + speed * star.cos())).acos();
        for frame in frames {
            assert_near(&format!("a star at {speed} c"), frame.star(), expected);
        }
    }
}

#[test]
fn a_replay_filmed_from_the_cockpit_has_earth_growing_ahead() {
    let earth = Some(Earth { position: vec2(500.0, 0.0), radius: 100.0, mass: 0.0 });
    let (scratch, screen) = (Scratch::with_map(&Map { earth, ..dash(0.0) }), Screen::new());
    scratch.run("simulate --map map.toml --pilot forward --record .").assert(0, &[]);
    let mut film = scratch.game("replay 0001.lhr --view cockpit --frames film --fps 1");
    Process::start(film.env("DISPLAY", &screen.display)).finish().assert(0, &["Wrote 3 frames"]);

    let earth = |name: &str| {
        let file = std::fs::File::open(scratch.path(&format!("film/{name}.png"))).unwrap();
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size()];
        reader.next_frame(&mut pixels).unwrap();
        // The sky is dark, and no instrument is in this part of the picture.
        let middle = (300..400).flat_map(|y| (400..WIDTH).map(move |x| 3 * (y * WIDTH + x)));
        middle.filter(|&at| pixels[at + 2] > 110).count()
    };
    let (far, near) = (earth("00000"), earth("00001"));
    assert!(far > 2000 && near > 2 * far, "Earth grew from {far} pixels to {near}");
}
