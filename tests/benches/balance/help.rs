//! Whether steering help gets everyone home, and whether skill still beats it.

use std::collections::VecDeque;
use std::iter::zip;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use latehome_shared::arena::Event;
use latehome_shared::assist::helped;
use latehome_shared::contest::local::{LocalContest, start_line};
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Direction, Input, Ship, ShipId, Status, Weapon};
use latehome_shared::generator::{Length, generate_arena};
use latehome_shared::map::Course;
use latehome_shared::mode::Mode;
use latehome_shared::pilot::PilotKind::{self, Ace, Rookie};
use latehome_shared::random::Random;
use latehome_shared::time::{TICKS_PER_SECOND, Tick};
use latehome_shared::vector::Vec2;
use latehome_tests::figures::{Verdicts, quantile};
use rayon::prelude::*;

use crate::runs::{SoloFlight, fly_by, mean, median, over, print_heading, print_row};
use crate::voyages::{flown, voyage};

/// How late the novice is, and how long it holds a key, in ticks.
const NOVICE_LAG: u32 = TICKS_PER_SECOND / 2;
const WRONG_KEY_CHANCE: f64 = 0.2;
/// With fewer seeds than this, the keys and the lengths are judged only together.
const SEEDS_FOR_SHARES: usize = 100;

type Hands = Box<dyn FnMut(Tick, &Ship) -> Input>;

/// One of the eight ways that arrow keys thrust.
fn keys(eighths: usize) -> Input {
    Input::thrusting(Vec2::from_angle(eighths as f64 * std::f64::consts::FRAC_PI_4))
}

/// A model of a novice, who follows the arrow to Earth as it was half a second ago, and presses a
/// wrong key one time in five.
fn novice(seed: u64, course: &Arc<Course>) -> Hands {
    let (course, mut random) = (course.clone(), Random::new(seed));
    let (mut arrows, mut pressed) = (VecDeque::new(), Input::COAST);
    Box::new(move |tick, ship| {
        arrows.push_back(course.homeward(ship.position));
        let seen = (tick.0 >= NOVICE_LAG).then(|| arrows.pop_front()).flatten();
        if let Some(arrow) = seen.filter(|_| tick.0.is_multiple_of(NOVICE_LAG)) {
            let along = |&key: &usize| keys(key).thrust().dot(arrow);
            let right = (0..8).max_by(|a, b| along(a).total_cmp(&along(b))).unwrap();
            let slip = if random.chance(WRONG_KEY_CHANCE) { 1 + random.below(7) } else { 0 };
            pressed = keys(right + slip);
        }
        pressed
    })
}

fn rookie(_: u64, course: &Arc<Course>) -> Hands {
    let mut pilot = Rookie.pilot(&Fleet::standard(course.clone(), 1), Rookie.name(), ShipId(0));
    Box::new(move |tick, ship| pilot.steer(tick, ship))
}

/// The flights of one pilot, and how its ticks in flight were changed by the help.
struct Flights {
    runs: Vec<SoloFlight>,
    share_changed: f64,
    /// The mean angle by which a thrust was turned, over all those ticks.
    mean_degrees: f64,
}

fn flights(
    label: &str,
    (seeds, length): (&Range<u64>, Length),
    has_help: bool,
    hands: impl Fn(u64, &Arc<Course>) -> Hands + Sync,
) -> Flights {
    let flights = over(seeds, voyage(length), |seed, map| {
        let (began, course) = (Instant::now(), Arc::new(Course::for_racing(map).unwrap()));
        let (mut steer, mut ticks, mut changed, mut turned) = (hands(seed, &course), 0.0, 0.0, 0.0);
        let run = fly_by(&course, |tick, ship| {
            let asked = steer(tick, ship);
            let given = if has_help { helped(asked, ship, [], &course, tick) } else { asked };
            ticks += f64::from(ship.status == Status::Flying);
            changed += f64::from(given != asked);
            turned += asked.thrust().angle_to(given.thrust()).abs().to_degrees();
            given
        });
        (
            SoloFlight { cpu: began.elapsed().as_secs_f64(), ..run },
            [changed / ticks, turned / ticks],
        )
    });
    let (runs, changes): (Vec<_>, Vec<_>) = flights.into_iter().unzip();
    print_row(&format!("{label}{}", if has_help { ", with help" } else { "" }), &runs);
    let [share_changed, mean_degrees] = [0, 1].map(|part| mean(&changes, |it| it[part]));
    Flights { runs, share_changed, mean_degrees }
}

/// Each key held for a whole voyage, the novice and the rookie, all with help, beside pilots without.
pub(crate) fn voyages(seeds: Range<u64>, verdicts: &mut Verdicts) {
    let mut all_races = Vec::new();
    for length in Length::ALL {
        print_heading(&format!("Voyages, {}, seeds {seeds:?}", length.name()));
        let courses = (&seeds, length);
        let holding = |label: &str, input: Input| {
            flights(label, courses, true, |_, _| Box::new(move |_, _| input)).runs
        };
        let idle = holding("doing nothing", Input::COAST);
        let held = Direction::ALL.map(|key| {
            let label = format!("holding {key:?}").to_lowercase();
            (holding(&label, Input::thrusting(key.vector())), label)
        });
        let novices = [false, true].map(|help| flights("novice", courses, help, novice).runs);
        let [unaided, aided] = [false, true].map(|help| flights("rookie", courses, help, rookie));
        let (rookie, ace) = (unaided.runs, flown(&seeds, length, Ace));
        print_row("ace", &ace);

        let (changed, degrees) = (100.0 * aided.share_changed, aided.mean_degrees);
        println!(
            "\nHelp changes {changed:.0}% of the rookie's ticks: {degrees:.0}° a tick, over all"
        );
        for (runs, key) in &held {
            let races = zip(runs, zip(&rookie, &ace)).map(|(held, (rookie, ace))| Times {
                held: held.seconds,
                rookie: rookie.seconds,
                ace: ace.seconds,
            });
            let races = Vec::from_iter(races);
            if races.len() >= SEEDS_FOR_SHARES {
                judge(key, &races, verdicts);
            }
            all_races.extend(races);
        }
        let others = held.iter().map(|(runs, _)| runs).chain(&novices);
        let slowest = others.map(|runs| median(runs)).fold(0.0, f64::max);
        verdicts.at_least(
            "doing nothing: time over the next slowest's",
            median(&idle) / slowest,
            1.0,
        );
    }
    println!();
    judge("every key and length", &all_races, verdicts);
}

/// The seconds that one voyage took: holding a key with help, and for two pilots without.
struct Times {
    held: f64,
    rookie: f64,
    ace: f64,
}

fn judge(label: &str, races: &[Times], verdicts: &mut Verdicts) {
    let median = |of: fn(&Times) -> f64| quantile(races.iter().map(of), 0.5);
    let share = |is_so: fn(&Times) -> bool| mean(races, |it| is_so(it).into());
    let (ratio, in_time) =
        (median(|it| it.held) / median(|it| it.rookie), share(|it| it.held <= 2.0 * it.rookie));
    verdicts.at_most(&format!("{label}: time over rookie's"), ratio, 1.4);
    verdicts.at_least(&format!("{label}: share within twice rookie's time"), in_time, 0.9);
    verdicts.at_most(
        &format!("{label}: share that beats rookie"),
        share(|it| it.held < it.rookie),
        0.25,
    );
    verdicts.at_most(&format!("{label}: share that beats ace"), share(|it| it.held < it.ace), 0.0);
}

/// The kills, and the deaths that were nobody's kill, of a pilot who holds the beam and presses a key
/// at random twice a second, in a deathmatch against three of `kind`.
fn mash(seed: u64, kind: PilotKind, has_help: bool) -> [f64; 2] {
    let arena = Course::for_racing(generate_arena(seed, Length::Normal)).unwrap();
    let mode = Mode::Deathmatch { seconds: 180, teams: false };
    let (fleet, names) = (Fleet::standard(Arc::new(arena.for_mode(mode)), 4), ["0", "1", "2", "3"]);
    let bots =
        ShipId::all().zip(names).skip(1).map(|(id, name)| (id, kind.pilot(&fleet, name, id)));
    let mut contest = LocalContest::new(start_line(&fleet, names), bots);
    contest.set_assisted(ShipId(0), has_help);
    let (mut random, mut pressed, mut blunders) = (Random::new(seed), Input::COAST, 0.0);
    while !contest.race().is_over() {
        if contest.race().tick().0.is_multiple_of(NOVICE_LAG) {
            pressed = keys(random.below(8)).with_trigger(Some(Weapon::Beam));
        }
        contest.step(|_, _| pressed);
        for event in &contest.race().arena().unwrap().events {
            blunders +=
                f64::from(matches!(event, Event::Death { victim: ShipId(0), blow: None, .. }));
        }
    }
    [contest.race().arena().unwrap().tally.score(ShipId(0)).into(), blunders]
}

/// What help does in a match for someone who can neither fly nor aim.
pub(crate) fn matches(seeds: Range<u64>, verdicts: &mut Verdicts) {
    println!(
        "\n| random keys and the beam, among three rookies | kills | blunders |\n|---|---|---|"
    );
    let [unaided, aided] = [("without help", false), ("with help", true)].map(|(label, help)| {
        let fought =
            Vec::from_par_iter(seeds.clone().into_par_iter().map(|seed| mash(seed, Rookie, help)));
        let [kills, blunders] = [0, 1].map(|part| mean(&fought, |it| it[part]));
        println!("| {label} | {kills:.1} | {blunders:.1} |");
        [kills, blunders]
    });
    println!();
    verdicts.at_least("kills with help, over those without", aided[0] / unaided[0], 2.0);
    verdicts.at_most("blunders with help, over those without", aided[1] / unaided[1], 0.5);
}
