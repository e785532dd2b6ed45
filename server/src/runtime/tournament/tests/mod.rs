//! Whole tournaments, with rulings, faults and crashes, in virtual time.

mod any_order;
mod eliminations;
mod ladder;
mod sign_up;
mod simulation;
mod timetable;

use latehome_terminal::Failure;
use serde_json::{Value, json};

use crate::hosting::Event;
use crate::tournament::{Action, Contestant, StageKind, TournamentRequest};
use simulation::{Simulation, bot, stage};

fn alphabetically(name: &str) -> Option<u32> {
    Some(name.as_bytes()[0].into())
}

fn finalists(summary: &Value) -> Vec<&str> {
    let lines = summary["stages"][1]["heats"][0]["entrants"].as_array().unwrap();
    let mut names = Vec::from_iter(lines.iter().map(|line| line["name"].as_str().unwrap()));
    names.sort_unstable();
    names
}

/// Ann, Bob and Cat have qualified in that order, a second apart, for a final of two.
fn after_qualifying(entrant: fn(&str) -> Contestant) -> Simulation {
    let stages =
        vec![stage(StageKind::Qualifying, 8, 1, Some(2)), stage(StageKind::Final, 8, 1, None)];
    let mut event = Simulation::new(["Ann", "Bob", "Cat"].map(entrant).into(), stages);
    go_on(&mut event);
    event.finish(0, alphabetically);
    event
}

fn go_on(event: &mut Simulation) {
    event.check_everyone_in();
    event.rule(Action::Start).unwrap();
    event.wait(15);
}

fn penalise_bob(event: &mut Simulation) -> String {
    event.rule(Action::Penalty { name: "Bob".into(), race: 1, seconds: 5.0 }).unwrap().text
}

#[test]
fn a_final_that_has_begun_keeps_its_draw_in_the_export_and_after_a_crash() {
    for entrant in [Contestant::person, bot] {
        let mut event = after_qualifying(entrant);
        event.wait(15);
        assert!(penalise_bob(&mut event).contains("its draw stands"));
        assert_eq!(finalists(&event.export()), ["Ann", "Bob"]);
        event.crash();
        go_on(&mut event);
        event.finish(0, alphabetically);
        assert!(event.director.is_finished());
        assert_eq!(finalists(&event.export()), ["Ann", "Bob"]);
    }
}

#[test]
fn a_final_follows_a_ruling_before_it_begins_and_after_it_is_stopped() {
    let mut event = after_qualifying(Contestant::person);
    assert!(!penalise_bob(&mut event).contains("its draw stands"));
    assert_eq!(finalists(&event.export()), ["Ann", "Cat"]);

    for is_interrupted in [false, true] {
        let mut event = after_qualifying(Contestant::person);
        event.wait(15);
        penalise_bob(&mut event);
        if is_interrupted {
            event.crash();
        }
        event.rule(Action::Void { race: 2 }).unwrap();
        let export = event.export();
        assert_eq!(finalists(&export), ["Ann", "Cat"]);
        let race = &export["races"][1];
        assert_eq!((&race["counts"], &race["results"]), (&json!(false), &json!([])));
        assert_eq!(race["stopped"].as_array().unwrap().len(), 2);
        assert!(
            event
                .ask(TournamentRequest::Race { race: 2 })
                .unwrap()
                .text
                .contains("Was flying: Bob")
        );
    }
}

#[test]
fn a_penalty_for_a_pilot_who_did_not_finish_is_refused() {
    let mut event = Simulation::new(vec![bot("Bob")], vec![stage(StageKind::Final, 8, 1, None)]);
    event.finish(0, |_| None);
    let reply = event.rule(Action::Penalty { name: "bob".into(), race: 1, seconds: 5.0 });
    assert!(
        matches!(reply, Err(Failure::BadInput(why)) if why.contains("Bob didn't finish race 1"))
    );
}

#[test]
fn a_race_waits_its_two_minutes_for_someone_who_is_away_and_the_next_does_not() {
    let people = ["Ann", "Bob"].map(Contestant::person).into();
    let mut event = Simulation::new(people, vec![stage(StageKind::Final, 8, 2, None)]);
    event.event(Event::Joined("Ann".into()));
    event.rule(Action::Start).unwrap();
    event.wait(119);
    assert_eq!(event.status()["headline"], "Waiting 1 s for Bob");
    event.wait(1);
    event.finish(0, alphabetically);
    assert_eq!(event.announced[0]["no_shows"], json!(["Bob"]));
    assert_eq!(event.status()["headline"], "Starting in 15 s");
}

#[test]
fn a_result_waits_for_a_full_disk_and_is_then_announced_once() {
    let mut event = after_qualifying(Contestant::person);
    event.wait(15);
    event.is_disk_full = true;
    event.finish(0, alphabetically);
    event.wait(60);
    assert_eq!((&event.status()["state"], event.announced.len()), (&json!("stuck"), 1));
    assert_eq!(event.director.unstored_race(), Some(2));
    event.is_disk_full = false;
    event.wait(2);
    assert_eq!(event.director.unstored_race(), None);
    assert_eq!((&event.status()["state"], event.announced.len()), (&json!("finished"), 2));
}

#[test]
fn a_live_race_whose_bots_the_machine_cannot_start_is_held_and_does_not_count() {
    let mut event = after_qualifying(Contestant::person);
    event.wait(15);
    event.run_short(0);
    event.wait(600);
    let status = event.ask(TournamentRequest::Status).unwrap();
    assert!(status.text.contains("On hold: no more files, so race 2 will be flown again"));
    assert_eq!((event.under_way.len(), event.announced.len()), (0, 1));
    go_on(&mut event);
    event.finish(0, alphabetically);
    assert_eq!(event.announced[1]["race"], 3);
}

#[test]
fn offline_races_go_one_at_a_time_when_the_machine_runs_short_and_wait_if_that_fails() {
    let mut event = Simulation::new(vec![bot("Ann")], vec![stage(StageKind::Final, 8, 9, None)]);
    assert_eq!(event.under_way.len(), 3);
    event.run_short(1);
    assert_eq!((event.under_way.len(), &event.status()["state"]), (1, &json!("running")));
    event.run_short(0);
    assert_eq!((event.under_way.len(), &event.status()["trouble"]), (0, &json!("no more files")));
    event.wait(2);
    event.finish(0, alphabetically);
    assert_eq!((&event.announced[0]["round"], event.under_way.len()), (&json!(1), 2));
    assert_eq!(event.status()["state"], "running");
}

#[test]
fn an_adjustment_is_for_the_latest_stage_flown_unless_it_names_one() {
    let adjust = |name: &str, stage, points| Action::Adjust { name: name.into(), stage, points };
    let mut event = after_qualifying(Contestant::person);
    let made = event.rule(adjust("bob", None, -2)).unwrap();
    assert!(made.text.ends_with("Bob loses 2 points in stage 1"), "{}", made.text);
    assert_eq!(finalists(&event.export()), ["Ann", "Cat"]);
    for (refused, why) in
        [(adjust("Bob", Some(2), 1), "isn't in stage 2"), (adjust("Bob", None, 0), "from 1 to")]
    {
        assert!(
            matches!(event.rule(refused), Err(Failure::BadInput(words)) if words.contains(why))
        );
    }
    event.wait(15);
    event.finish(0, alphabetically);
    assert_eq!(event.rule(adjust("Cat", None, 2)).unwrap().json["stage"], 2);
    assert_eq!(event.status()["headline"], "Cat wins");
    assert!(event.rule(adjust("Bob", Some(1), 9)).unwrap().text.contains("its draw stands"));
}
