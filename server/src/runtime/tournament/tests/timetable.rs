//! Stages that wait for a time or for the organiser. The virtual clock starts at midnight.

use super::simulation::{Simulation, bot, stage};
use super::{alphabetically, go_on};
use crate::tournament::{Action, Contestant, StageKind, StagePlan, TournamentRequest};

const HOUR: u64 = 3600;

fn at_ten(stage: StagePlan) -> StagePlan {
    let starts = "1970-01-01T11:00:00+01:00".to_owned().try_into().unwrap();
    StagePlan { starts: Some(starts), ..stage }
}

fn held(stage: StagePlan) -> StagePlan {
    StagePlan { hold: true, ..stage }
}

fn a_final() -> StagePlan {
    stage(StageKind::Final, 8, 1, None)
}

/// Ann and Bob have qualified for the `later` stages, 15 s after midnight.
fn qualified(entrant: fn(&str) -> Contestant, later: &[StagePlan]) -> Simulation {
    let stages = [&[stage(StageKind::Qualifying, 8, 1, Some(2))], later].concat();
    let mut event = Simulation::new(["Ann", "Bob", "Cat"].map(entrant).into(), stages);
    go_on(&mut event);
    event.finish(0, alphabetically);
    event
}

#[test]
fn a_stage_starts_at_its_time_after_a_night_with_nobody_connected_and_a_restart() {
    let mut event = qualified(Contestant::person, &[at_ten(a_final())]);
    event.wait(44);
    let wait = "Final: starting in 9 h 59 min, at 11:00 UTC+1 on Thursday 1 January";
    assert_eq!(event.bulletin_of("Ann").next, format!("{wait}. You fly in Final"));
    assert_eq!(event.bulletin_of("Cat").next, format!("You are out, as number 3 of 3. {wait}"));
    assert!(event.rule(Action::Start).unwrap().text.contains("unless you say `start --now`"));

    event.crash();
    event.wait(10 * HOUR - 62);
    let status = event.status();
    assert_eq!(status["headline"], "Final: starting in 1 s");
    assert_eq!(status["waiting"]["until"], "1970-01-01T11:00:00+01:00");
    event.check_everyone_in();
    event.wait(1);
    assert_eq!(event.status()["headline"], "Starting in 15 s");
    event.wait(15);
    assert_eq!(event.under_way.len(), 1);
}

#[test]
fn a_first_stage_with_a_time_needs_no_start_unless_it_is_held_or_the_time_has_passed() {
    for (is_held, restart, races) in [(false, HOUR, 1), (true, HOUR, 0), (false, 11 * HOUR, 0)] {
        let mut event = Simulation::new(vec![Contestant::person("Ann")], vec![at_ten(a_final())]);
        if is_held {
            event.rule(Action::Hold).unwrap();
        }
        event.wait(restart);
        event.crash();
        event.check_everyone_in();
        event.wait(10 * HOUR);
        event.wait(15);
        assert_eq!(event.under_way.len(), races);
    }
}

#[test]
fn a_hold_outlasts_a_restart_and_one_start_ends_it_for_good() {
    for entrant in [Contestant::person, bot] {
        let mut event = qualified(entrant, &[held(a_final())]);
        event.wait(HOUR);
        assert_eq!(event.status()["headline"], "Final: waiting for the organiser to start");
        event.crash();
        event.wait(HOUR);
        assert_eq!((event.under_way.len(), event.status()["state"].as_str()), (0, Some("held")));
        go_on(&mut event);
        event.finish(0, alphabetically);
        event.rule(Action::Void { race: 2 }).unwrap();
        event.wait(15);
        assert_eq!(event.under_way.len(), 1);
    }
}

#[test]
fn a_stage_with_a_time_and_a_hold_waits_for_both_and_start_now_waits_for_neither() {
    let mut event = qualified(bot, &[held(at_ten(a_final()))]);
    event.rule(Action::Start).unwrap();
    event.wait(11 * HOUR);
    assert_eq!(event.under_way.len(), 0);
    event.rule(Action::Start).unwrap();
    assert_eq!(event.under_way.len(), 1);

    let mut event = qualified(Contestant::person, &[held(at_ten(a_final()))]);
    event.ask(TournamentRequest::Start { now: true }).unwrap();
    assert_eq!(event.under_way.len(), 1);
}

#[test]
fn a_stage_with_no_race_to_fly_still_keeps_the_next_until_its_time() {
    let mut event = qualified(bot, &[at_ten(stage(StageKind::Knockout, 8, 1, Some(4))), a_final()]);
    event.wait(9 * HOUR);
    assert_eq!(event.under_way.len(), 0);
    event.wait(HOUR);
    assert_eq!(event.under_way.len(), 1);
}
