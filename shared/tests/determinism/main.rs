//! The same map and inputs give the same bits. `scripts/check-targets` runs this on other targets.

mod groups;
mod races;
mod wild;

use latehome_shared::flight::{Input, Ship, Sky};
use latehome_shared::generator::{Length, Options, generate};
use latehome_shared::map::{Course, RulesVersion};
use latehome_shared::random::Digest;
use latehome_shared::time::Tick;

/// A seed names the same course for ever, and the pilots fly it the same, so no line may change.
#[test]
fn whole_races_reach_their_stored_checksums() {
    let reached: String =
        (0..races::RACES).map(|race| format!("{:016x}\n", races::checksum(race))).collect();
    assert!(reached == include_str!("checksums.txt"), "the races now reach:\n{reached}");
}

#[test]
fn the_race_that_is_stored_for_the_second_rules_has_a_respawn_that_the_first_lack() {
    let [first, second] = [RulesVersion::V1, RulesVersion::V2].map(races::crashing_often);
    assert_ne!(first.checksums, second.checksums);
}

/// Flies a race, and after each tick goes back a few, rebuilds the sky from nothing, and flies each
/// ship forward again through `step`. It gives the first tick at which the two flights differ.
fn first_tick_that_a_rewind_changes(
    mut step: impl FnMut(&mut Ship, Input, &Course, &Sky),
) -> Option<Tick> {
    const REWIND: usize = 4;
    let replay = races::flailed(
        generate(5, Options { length: Length::Short, ..Options::default() }),
        RulesVersion::LATEST,
        4,
    );
    assert!(
        replay.results.iter().any(|line| line.crashes > 0),
        "the race should have a respawn in it"
    );
    let mut playback = replay.play().unwrap();
    let course = playback.race().course().clone();
    let checksum = |ships: &[Ship]| {
        ships.iter().fold(Digest::default(), |sum, ship| ship.digest(sum)).finish()
    };
    let mut history = Vec::new();
    while !playback.race().is_over() {
        let (tick, ships) = (playback.race().tick(), playback.race().ships().to_vec());
        playback.step();
        history.push((tick, ships, playback.inputs().to_vec()));

        let recent = &history[history.len().saturating_sub(REWIND)..];
        let mut again = recent[0].1.clone();
        for (tick, _, inputs) in recent {
            let sky = Sky::at(&course, *tick);
            again
                .iter_mut()
                .zip(inputs)
                .for_each(|(ship, &input)| step(ship, input, &course, &sky));
        }
        if checksum(&again) != checksum(playback.race().ships()) {
            return Some(tick);
        }
    }
    None
}

#[test]
fn rewinding_and_flying_every_tick_again_changes_nothing() {
    assert_eq!(first_tick_that_a_rewind_changes(Ship::step), None);
}

#[test]
fn the_rewind_check_catches_a_step_that_remembers_something() {
    let mut visits = 0;
    let forgetful = |ship: &mut Ship, input, course: &Course, sky: &Sky| {
        ship.step(input, course, sky);
        visits += u32::from(sky.tick() == Tick(100));
        // Right the first time that the four ships fly tick 100, and one bit out after that.
        if sky.tick() == Tick(100) && visits > 4 {
            ship.clock.0 = ship.clock.0.next_up();
        }
    };
    assert_eq!(first_tick_that_a_rewind_changes(forgetful), Some(Tick(101)));
}
