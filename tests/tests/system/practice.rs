//! Built-in pilots share a thread with the frames, and hold none of them up. Their work is counted in
//! steps, so these tests don't depend on the machine.

use std::sync::Arc;

use latehome::scene::{GhostRun, PracticeContest};
use latehome_formats::map::BuiltIn;
use latehome_shared::contest::local::{LocalContest, simulate, start_line};
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, ShipId};
use latehome_shared::map::Course;
use latehome_shared::mode::Mode;
use latehome_shared::pilot::{PilotKind, StepBudget};
use latehome_shared::time::Tick;

/// The ticks in a frame at 60 frames a second, and in the longest frame that the game counts.
const QUICK_FRAME: f64 = 50.0 / 60.0;
const SLOWEST_FRAME: f64 = 5.0;
/// The ticks before a run starts.
const COUNTDOWN: f64 = 35.0;

fn twelve_in_the_citadel() -> (Arc<Fleet>, Vec<String>) {
    let arena = Course::clone(&BuiltIn::called("citadel").unwrap().course())
        .for_mode(Mode::Flag { seconds: 20 });
    (Fleet::standard(Arc::new(arena), 12), (0..12).map(|ship| ship.to_string()).collect())
}

#[test]
fn the_aces_ghost_is_the_run_that_it_simulates_and_keeps_ahead_within_each_frames_budget() {
    // The scrapyard's net throws the ace off its plans, and its map has guns.
    let scrapyard = BuiltIn::called("scrapyard").unwrap().course();
    for (course, ticks, most_steps) in [
        (BuiltIn::TUTORIAL.course(), SLOWEST_FRAME, 16_000),
        (scrapyard.clone(), SLOWEST_FRAME, 16_000),
        (scrapyard, QUICK_FRAME, 3_400),
    ] {
        let whole = simulate(&course, &[("ace".to_owned(), PilotKind::Ace)]);
        let mut ghost = GhostRun::of_the_ace(&Fleet::standard(course, 1));
        let mut waited = 0;
        while ghost.pose(Tick(0)).is_none() {
            assert!(ghost.keep_ahead_of(Tick(0), ticks).spent() <= 16_000);
            waited += 1;
        }
        assert!((10..60).contains(&waited), "the opening took {waited} frames");

        let (mut playback, mut reading) = (whole.play().unwrap(), -COUNTDOWN);
        while let tick = Tick(reading as u32)
            && tick < whole.end
        {
            let steps = ghost.keep_ahead_of(tick, ticks).spent();
            assert!(steps <= most_steps, "{steps} steps at {tick:?}");
            while playback.race().tick() < tick {
                playback.step();
            }
            let shown = ghost.pose(tick).expect("the player never waits for the ghost in mid-run");
            assert_eq!(shown.before, playback.race().ships()[0], "at {tick:?}");
            reading += ticks;
        }
    }
}

#[test]
fn a_stored_ghost_flies_its_run_again_and_then_stays_as_it_finished() {
    let run = simulate(&BuiltIn::TUTORIAL.course(), &[("Al".to_owned(), PilotKind::Rookie)]);
    let (mut ghost, mut playback) = (GhostRun::of_replay(&run).unwrap(), run.play().unwrap());
    for tick in (0..run.end.0 + 100).map(Tick) {
        ghost.keep_ahead_of(tick, 1.0);
        assert_eq!(ghost.pose(tick).unwrap().before, playback.race().ships()[0]);
        if tick < run.end {
            playback.step();
        }
    }
}

#[test]
fn eleven_aces_take_turns_so_that_a_frame_does_far_less_than_they_would_at_once() {
    let (fleet, names) = twelve_in_the_citadel();
    let race = start_line(&fleet, names.iter().map(String::as_str));
    let aces = ShipId::all().zip(&names).skip(1);
    let aces = aces.map(|(id, name)| (id, PilotKind::Ace.pilot(&fleet, name, id)));
    let (mut together, mut at_once) = (LocalContest::new(race, aces), 0);
    while !together.race().is_over() {
        let mut budget = StepBudget::unlimited();
        together.think(&mut budget);
        together.step(|_, _| Input::COAST);
        at_once = at_once.max(budget.spent());
    }

    let mut practice = PracticeContest::against_bots(&fleet, &names, PilotKind::Ace);
    while !practice.race().is_over() {
        let (mut budget, before) = (StepBudget::for_a_frame(), practice.reading());
        practice.advance(QUICK_FRAME, &mut budget);
        assert!(
            5 * budget.spent() < 3 * at_once,
            "{} steps, and {at_once} at once",
            budget.spent()
        );
        assert_eq!(practice.reading(), before + QUICK_FRAME, "the clock waited");
    }
    practice.replay().verify().unwrap();
}

#[test]
fn a_match_that_falls_behind_slows_its_clock_and_ends_as_it_would_have() {
    let (fleet, names) = twelve_in_the_citadel();
    let [steady, hurried] = [QUICK_FRAME, 1000.0].map(|ticks| {
        let mut practice = PracticeContest::against_bots(&fleet, &names, PilotKind::Ace);
        while !practice.race().is_over() {
            let mut budget = StepBudget::for_a_frame();
            practice.advance(ticks, &mut budget);
            // The last decision of a frame is finished, and may search the whole arena.
            assert!(budget.spent() < 16_000 + 6_000, "{} steps", budget.spent());
            let race = practice.race();
            assert!(race.is_over() || practice.reading() < f64::from(race.tick().0));
        }
        practice.replay()
    });
    assert!(steady == hurried);
}
