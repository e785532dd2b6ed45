//! What a frame costs: the figures in `docs/figures.md`. It needs a display.
//!
//! `xvfb-run -s "-screen 0 1280x720x24" cargo bench -p latehome-tests --bench frame -- [heights] [work]
//! [overhead] [cockpit] [high] [practice]`

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use latehome::scene::scenery::{GridPoint, HeightMap, Particles};
use latehome::scene::{GhostRun, PracticeContest, Scene};
use latehome::session::Profile;
use latehome::ui::canvas::Canvas;
use latehome::view::{Graphics, RaceView, Viewpoint, prepare_shaders};
use latehome_formats::courses::generated;
use latehome_formats::map::BuiltIn;
use latehome_shared::fleet::Fleet;
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::map::{BodyKind, Course, Map};
use latehome_shared::mode::Mode;
use latehome_shared::pilot::{PilotKind, StepBudget};
use latehome_shared::random::Random;
use latehome_shared::time::{EarthTime, Tick, in_ticks};
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::figures::{Verdicts, quantile};
use latehome_tests::maps::{body, course, dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

const PARTS: [&str; 6] = ["heights", "practice", "high", "work", "overhead", "cockpit"];
const FRAME: Duration = Duration::from_micros(16_667);

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1000.0
}

fn height_map(verdicts: &mut Verdicts) {
    let mut random = Random::new(1);
    let mut anywhere = || vec2(random.between(-1450.0, 1450.0), random.between(-850.0, 850.0));
    let bodies = Vec::from_iter(
        (0..100).map(|n| body(BodyKind::Planet, anywhere(), 40.0 + 8.0 * f64::from(n), 1.0)),
    );
    let (course, mut heights) = (course(Map { bodies, ..dash(9000.0) }), HeightMap::default());
    let began = Instant::now();
    (0..100).for_each(|_| heights.update(&course, EarthTime(0.0), Vec2::ZERO));
    println!(
        "Redrawing the height map with 100 bodies in view takes {:.2} ms",
        milliseconds(began) / 100.0
    );

    let local = |at: Vec2| [(at - heights.origin()).x as f32, (at - heights.origin()).y as f32];
    let sources = Vec::from_iter(
        course.map().bodies.iter().map(|body| (local(body.position), body.mass as f32)),
    );
    let direct = |at: GridPoint| {
        sources.iter().fold([0.0; 2], |[x, y], &(body, mass)| {
            let (dx, dy) = (body[0] - at[0], body[1] - at[1]);
            let strength = mass / ((dx * dx + dy * dy) * (dx * dx + dy * dy).sqrt());
            [x + dx * strength, y + dy * strength]
        })
    };
    let points = Vec::from_iter((0..20_000).map(|_| local(anywhere())));
    fn cost(points: &[GridPoint], pull: impl Fn(GridPoint) -> GridPoint) -> f64 {
        let once = |_| {
            let began = Instant::now();
            points.iter().for_each(|&point| _ = black_box(pull(point)));
            milliseconds(began) * 1e6 / points.len() as f64
        };
        (0..20).map(once).fold(f64::INFINITY, f64::min)
    }
    let (summed, looked_up) =
        (cost(&points, direct), cost(&points, |point| heights.pull(point).unwrap()));
    verdicts.at_least(&format!("a lookup ({looked_up:.1} ns) beside the direct sum of 100 bodies ({summed:.0} ns), times as fast"), summed / looked_up, 10.0);

    let in_the_open = points.iter().filter(|at| {
        sources.iter().all(|(body, _)| (body[0] - at[0]).hypot(body[1] - at[1]) > 50.0)
    });
    let errors = Vec::from_iter(in_the_open.map(|&at| {
        let ([x, y], [true_x, true_y]) = (heights.pull(at).unwrap(), direct(at));
        f64::from(100.0 * (x - true_x).hypot(y - true_y) / true_x.hypot(true_y))
    }));
    let [median, most] = [0.5, 0.99].map(|share| quantile(errors.clone(), share));
    println!(
        "Over 50 px from any body its error is {median:.2}% at the median, and {most:.1}% at the 99th percentile"
    );
}

/// The most that the built-in pilots add to a frame, in a minute of each kind of practice.
fn practice(verdicts: &mut Verdicts) {
    let longest = |frame: &mut dyn FnMut(u32)| {
        let timed = |count| {
            let began = Instant::now();
            frame(count);
            milliseconds(began)
        };
        (0..3600).map(timed).fold(0.0, f64::max)
    };
    let arena = Course::clone(&BuiltIn::called("citadel").unwrap().course()).for_mode(Mode::FLAG);
    let names = Vec::from_iter((0..12).map(|ship| ship.to_string()));
    let fleet = Fleet::standard(arena.into(), names.len());
    let mut practice = PracticeContest::against_bots(&fleet, &names, PilotKind::Ace);
    let most = longest(&mut |_| practice.advance(in_ticks(FRAME), &mut StepBudget::for_a_frame()));
    verdicts.at_most("ms of a match against 11 aces, in the longest frame", most, 8.0);

    let mut ghost = GhostRun::of_the_ace(&Fleet::standard(generated(1, voyage()), 1));
    let tick = |frames: u32| Tick(in_ticks(FRAME * frames) as u32);
    let most = longest(&mut |count| _ = ghost.keep_ahead_of(tick(count), in_ticks(FRAME)));
    verdicts.at_most("ms of the ace's ghost on a voyage, in the longest frame", most, 8.0);
}

/// Draws ten seconds of a race of 64 rookies. It gives the milliseconds to the first frame, and for
/// each frame, those of the game's own work and of the whole with the driver's.
async fn race(
    canvas: &mut Canvas,
    options: Options,
    graphics: Graphics,
    viewpoint: Viewpoint,
    dust: Option<usize>,
) -> (f64, Vec<[f64; 2]>) {
    let mut network = Network::new(racing(generated(3, options).map().clone(), 64), 0);
    let seat = network.join(Profile { always_ready: true, ..Profile::person("Ann") }, Weather::BAD);
    (1..64)
        .for_each(|_| _ = network.join(Profile::bot("rookie", PilotKind::Rookie), Weather::CLEAN));
    network.until(20.0, |network| network.tick() > Some(100));

    let (mut view, mut frames) = (None, Vec::new());
    for _ in 0..600 {
        network.wait(FRAME.as_secs_f64());
        let (now, began) = (network.now(), Instant::now());
        let session = &mut network.machines[seat].session;
        session.handle_timeout(now);
        let flight = session.flight().unwrap();
        let view = view.get_or_insert_with(|| {
            let mut view = RaceView::new(Scene::new(flight), graphics);
            view.options.viewpoint = viewpoint;
            if let Some(dust) = dust {
                view.overhead.particles = Particles::new(dust);
            }
            view
        });
        canvas.fit();
        view.scene.update(flight, now);
        view.update(FRAME);
        view.draw(canvas);
        let own = milliseconds(began);
        macroquad::window::next_frame().await;
        frames.push([own, milliseconds(began)]);
    }
    (frames[0][0], frames)
}

fn rate(frames: &[[f64; 2]]) -> f64 {
    1000.0 * frames.len() as f64 / frames.iter().map(|frame| frame[1]).sum::<f64>()
}

fn voyage() -> Options {
    Options { preset: Preset::Voyage, ..Options::default() }
}

async fn own_work(verdicts: &mut Verdicts, canvas: &mut Canvas) {
    let (options, graphics) = (Options::default(), Graphics::default());
    let (_, frames) = race(canvas, options, graphics, Viewpoint::Overhead, Some(20_000)).await;
    let [median, most] =
        [0.5, 0.99].map(|share| quantile(frames.iter().map(|frame| frame[0]), share));
    verdicts.at_most(&format!("ms of own work with 64 ships and 20,000 particles (median {median:.2}), 99th percentile"), most, 4.0);
}

async fn low_effects(verdicts: &mut Verdicts, canvas: &mut Canvas, viewpoint: Viewpoint) {
    let low = Graphics { low_effects: true, ..Graphics::default() };
    // The game falls to the lowest resolution on a machine that draws in software.
    canvas.set_resolution(0.0);
    for (course, options) in [("a standard course", Options::default()), ("a voyage", voyage())] {
        let (_, frames) = race(canvas, options, low, viewpoint, None).await;
        let what =
            format!("frames a second with 64 ships and effects low: {viewpoint:?}, {course}");
        verdicts.at_least(&what, rate(&frames), 30.0);
    }
}

async fn high_effects(verdicts: &mut Verdicts, canvas: &mut Canvas) {
    let high = Graphics::default();
    canvas.set_resolution(1.0);
    let longest =
        Options { length: Length::Long, difficulty: Difficulty::Hard, ..Options::default() };
    let (first, frames) = race(canvas, longest, high, Viewpoint::Overhead, None).await;
    verdicts.at_most("ms to the first frame of the largest kind of course", first, 200.0);
    println!("With effects high: {:.0} frames a second", rate(&frames));
    let (_, frames) = race(canvas, voyage(), high, Viewpoint::Cockpit, None).await;
    println!("From the cockpit with effects high: {:.0} frames a second", rate(&frames));
}

fn main() -> ExitCode {
    let mut parts = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with("--")));
    if parts.is_empty() {
        parts = PARTS.map(str::to_owned).into();
    }
    let measure = async move {
        let (mut verdicts, mut canvas) = (Verdicts::default(), Canvas::default());
        let began = Instant::now();
        prepare_shaders(&canvas);
        macroquad::window::next_frame().await;
        println!(
            "Preparing every shader, which the lobby does, takes {:.0} ms",
            milliseconds(began)
        );
        for part in parts {
            match part.as_str() {
                "heights" => height_map(&mut verdicts),
                "practice" => practice(&mut verdicts),
                "high" => high_effects(&mut verdicts, &mut canvas).await,
                "work" => own_work(&mut verdicts, &mut canvas).await,
                "overhead" => low_effects(&mut verdicts, &mut canvas, Viewpoint::Overhead).await,
                "cockpit" => low_effects(&mut verdicts, &mut canvas, Viewpoint::Cockpit).await,
                _ => panic!("the parts are {PARTS:?}, and not {part:?}"),
            }
        }
        verdicts.exit_code()
    };
    latehome::platform::native::window::display::open(false, measure).unwrap()
}
