//! Knockouts and brackets. Each entrant is a letter, and qualifying seeds them in alphabetical order.

use latehome_terminal::Failure;
use serde_json::{Value, json};

use super::simulation::{Simulation, bot, stage};
use super::{alphabetically, go_on};
use crate::hosting::Event;
use crate::tournament::{Action, Contestant, StageKind, StagePlan};

fn knockout(drop: usize, advance: Option<usize>) -> StagePlan {
    StagePlan { drop: Some(drop), ..stage(StageKind::Knockout, 1024, 1, advance) }
}

fn bracket(best_of: usize, third_place: bool) -> StagePlan {
    StagePlan { third_place, side_by_side: 64, ..stage(StageKind::Bracket, 1024, best_of, None) }
}

/// A tournament whose race 1 has seeded the `letters`, and whose next races have been called.
fn seeded(letters: &str, entrant: fn(&str) -> Contestant, later: &[StagePlan]) -> Simulation {
    let entrants = letters.chars().map(|letter| entrant(&letter.to_string())).collect();
    let qualifying = stage(StageKind::Qualifying, 1024, 1, Some(letters.len()));
    let mut event = Simulation::new(entrants, [&[qualifying], later].concat());
    go_on(&mut event);
    event.finish(0, alphabetically);
    event
}

/// Who is in each race under way, such as "ad bc".
fn flying(event: &Simulation) -> String {
    let races = event.under_way.iter().map(|(_, pilots)| {
        let mut pilots = pilots.clone();
        pilots.sort();
        pilots.concat()
    });
    Vec::from_iter(races).join(" ")
}

/// Flies the next sitting, in which pilots come home a second apart in this `order`, and says who flew.
fn fly(event: &mut Simulation, order: &str) -> String {
    event.wait(120);
    let flown = flying(event);
    for _ in 0..event.under_way.len() {
        event.finish(0, |name| order.find(name).map(|place| 10 + place as u32));
    }
    flown
}

fn standings(event: &mut Simulation) -> String {
    let export = event.export();
    let places = export["standings"].as_array().unwrap();
    places.iter().map(|place| place["name"].as_str().unwrap()).collect()
}

fn penalty(name: &str, race: u32) -> Action {
    Action::Penalty { name: name.into(), race, seconds: 60.0 }
}

fn refusal(event: &mut Simulation, action: Action) -> String {
    match event.rule(action) {
        Err(Failure::BadInput(why)) => why,
        _ => panic!("the ruling wasn't refused"),
    }
}

fn rounds(event: &mut Simulation) -> Value {
    event.export()["stages"][1]["rounds"].take()
}

#[test]
fn a_knockout_drops_its_last_but_never_below_those_who_advance_and_ends_with_one() {
    for entrant in [Contestant::person, bot] {
        let mut event = seeded("abcdefgh", entrant, &[knockout(3, Some(3)), knockout(1, None)]);
        let flown = ["hgfedcba", "defgh", "fed", "ef"].map(|order| fly(&mut event, order));
        assert_eq!(flown, ["abcdefgh", "defgh", "def", "ef"]);
        assert_eq!(standings(&mut event), "efdghcba");
        assert_eq!(event.status()["headline"], "e wins");
        assert_eq!(event.announced[2]["title"], "Knockout 1, race 2");
        assert_eq!(event.export()["stages"][1]["heats"][0]["entrants"][7]["out_after"], 1);
    }
}

#[test]
fn a_knockout_with_no_more_entrants_than_advance_has_no_race() {
    let mut event = seeded("abc", bot, &[knockout(2, Some(8)), bracket(1, false)]);
    assert_eq!(fly(&mut event, "abc"), "bc");
}

#[test]
fn the_absent_go_out_of_a_knockout_first_and_pilots_are_told_how_many_of_them_will() {
    let mut event = seeded("abcdef", Contestant::person, &[knockout(2, None)]);
    assert!(event.bulletin_of("a").next.contains("race 1, and the last 2 go out"));
    event.event(Event::Left("a".into()));
    event.wait(120);
    event.wait(1);
    assert_eq!((flying(&event), event.bulletin_of("b").going_out), ("bcdef".into(), 1));
    assert_eq!(event.status()["flying"][0]["going_out"], 1);
    fly(&mut event, "bcdef");
    assert_eq!(event.bulletin_of("f").next, "You are out, as number 5 of 6. Stay and watch");

    for name in ["b", "c", "d"] {
        event.event(Event::Left(name.into()));
    }
    assert_eq!(fly(&mut event, "e"), "e");
    assert_eq!((standings(&mut event), event.director.is_finished()), ("ebcdfa".into(), true));
}

#[test]
fn a_dead_heat_for_last_goes_by_the_earlier_races_and_then_by_seed() {
    let mut event = seeded("abc", bot, &[knockout(1, None)]);
    event.finish(0, |_| Some(10));
    assert_eq!(flying(&event), "ab");
    event.finish(0, |_| Some(10));
    assert_eq!(event.status()["headline"], "a wins, ahead on seed");

    let mut event = seeded("abc", bot, &[knockout(1, None)]);
    fly(&mut event, "bac");
    event.finish(0, |_| Some(10));
    assert_eq!(standings(&mut event), "bac");
}

#[test]
fn a_knockouts_next_race_follows_rulings_until_it_begins_and_then_stands_through_a_crash() {
    let mut event = seeded("abcd", Contestant::person, &[knockout(1, None)]);
    fly(&mut event, "abcd");
    event.rule(penalty("a", 2)).unwrap();
    event.wait(15);
    assert_eq!(flying(&event), "bcd");
    assert!(event.rule(penalty("b", 2)).unwrap().text.contains("The next round has begun"));
    event.crash();
    go_on(&mut event);
    assert_eq!(flying(&event), "bcd");
    assert_eq!(event.export()["stages"][1]["heats"][0]["entrants"][2]["stood"], true);

    assert!(refusal(&mut event, Action::Void { race: 2 }).contains("void its races first (3, 4)"));
    for race in [3, 4] {
        event.rule(Action::Void { race }).unwrap();
    }
    event.rule(Action::Withdraw { name: "c".into() }).unwrap();
    assert_eq!(fly(&mut event, "abd"), "abd", "the next best takes the place of one who withdraws");
}

#[test]
fn a_bracket_gives_the_best_seeds_byes_stops_each_match_once_decided_and_races_for_third() {
    for entrant in [Contestant::person, bot] {
        let mut event = seeded("abcdef", entrant, &[bracket(3, true)]);
        let drawn = rounds(&mut event);
        let names = [0, 1, 2].map(|round| drawn[round]["name"].as_str().unwrap());
        assert_eq!(names, ["Quarter-final", "Semi-final", "Final"]);
        let states = [0, 1, 2, 3].map(|row| drawn[0]["matches"][row]["state"].as_str().unwrap());
        assert_eq!(states, ["bye", "ready", "bye", "ready"]);

        let orders = ["edcf", "decf", "ed", "eabc", "eabc", "ca", "ca", "be", "eb", "be"];
        let flown = orders.map(|order| fly(&mut event, order));
        assert_eq!(flown, ["de cf", "de cf", "de", "ae bc", "ae bc", "ac", "ac", "be", "be", "be"]);
        assert_eq!((standings(&mut event), event.director.is_finished()), ("becadf".into(), true));
        let last = &rounds(&mut event)[2]["matches"][0];
        let side = |name, seed, wins| json!({ "name": name, "seed": seed, "wins": wins, "status": "entered" });
        assert_eq!(last["sides"], json!([side("e", 5, 1), side("b", 2, 2)]));
        assert_eq!((&last["winner"], &last["races"]), (&json!(1), &json!([13, 14, 15])));
        let titles = [1, 6, 10, 14].map(|race| event.announced[race]["title"].as_str().unwrap());
        let expected = [
            "Quarter-final 2, race 1",
            "Semi-final 1, race 1",
            "Third place, race 1",
            "Final, race 3",
        ];
        assert_eq!(titles, expected);
    }
}

#[test]
fn favourites_who_always_win_end_in_seed_order_after_as_many_races_as_the_plan_says() {
    for count in 1..=18 {
        let letters = &"abcdefghijklmnopqr"[..count];
        let mut event = seeded(letters, Contestant::person, &[bracket(1, true)]);
        let mut sittings = 0;
        while !event.director.is_finished() {
            fly(&mut event, letters);
            sittings += 1;
        }
        assert_eq!(standings(&mut event), letters);
        assert_eq!(event.announced.len() - 1, count - 1 + usize::from(count >= 4));
        assert_eq!(event.director.record().plan.races_in_a_row(count), [1, sittings]);
        assert_eq!(event.status()["headline"], "a wins");
    }
}

#[test]
fn a_bracket_that_is_not_last_stops_when_those_who_advance_are_left() {
    let to_two = StagePlan { advance: Some(2), ..bracket(1, false) };
    let mut event = seeded("abcde", bot, &[to_two, stage(StageKind::Final, 8, 1, None)]);
    assert_eq!(["ed", "eacb", "ec"].map(|order| fly(&mut event, order)), ["de", "ae bc", "ce"]);
    assert_eq!(standings(&mut event), "ecabd");
}

#[test]
fn nobody_wins_a_dead_heat_and_a_level_match_goes_to_the_later_win_or_the_better_seed() {
    let mut event = seeded("ab", bot, &[bracket(3, false)]);
    event.finish(0, |_| Some(10));
    for order in ["ab", "ba"] {
        fly(&mut event, order);
    }
    assert_eq!(event.status()["headline"], "b wins, ahead on latest race");
    assert_eq!(rounds(&mut event)[0]["matches"][0]["sides"][1]["wins"], 1);

    let mut event = seeded("ab", bot, &[bracket(1, false)]);
    event.finish(0, |_| Some(10));
    assert_eq!(event.status()["headline"], "a wins, ahead on seed");
}

#[test]
fn a_no_show_loses_each_race_and_a_withdrawal_is_a_walkover() {
    let one_at_a_time = StagePlan { side_by_side: 1, ..bracket(1, false) };
    let mut event = seeded("abcd", Contestant::person, &[one_at_a_time]);
    assert!(event.bulletin_of("d").next.starts_with("You fly next: Semi-final 1, against a."));
    event.event(Event::Left("a".into()));
    assert_eq!(fly(&mut event, "d"), "d");
    assert_eq!(event.bulletin_of("d").next, "You fly again once your next rival is known");
    event.rule(Action::Withdraw { name: "b".into() }).unwrap();
    assert_eq!(fly(&mut event, "dc"), "cd");
    assert_eq!(rounds(&mut event)[0]["matches"][1]["state"], "walkover");
    assert_eq!(standings(&mut event), "dcab");
}

#[test]
fn a_ruling_reopens_a_match_until_the_next_has_begun() {
    let mut event = seeded("abcd", Contestant::person, &[bracket(3, false)]);
    for order in ["abcd"; 2] {
        fly(&mut event, order);
    }
    event.rule(penalty("a", 4)).unwrap();
    assert_eq!(["da", "db"].map(|order| fly(&mut event, order)), ["ad", "bd"]);

    assert!(event.rule(penalty("d", 6)).unwrap().text.contains("The next round has begun"));
    let semi = rounds(&mut event)[0]["matches"][0].take();
    assert_eq!((&semi["winner"], &semi["stood"]), (&json!(1), &json!(true)));
    assert!(refusal(&mut event, Action::Void { race: 6 }).contains("void its races first (7)"));

    let voided = event.rule(Action::Void { race: 7 }).unwrap().json["number"].as_u64().unwrap();
    assert!(refusal(&mut event, Action::Undo { ruling: voided as u32 }).contains("other pilots"));
    assert_eq!(fly(&mut event, "ab"), "ab");
}

#[test]
fn points_and_late_entries_are_refused_where_they_could_change_nothing() {
    for first in [knockout(1, None), bracket(1, false)] {
        let mut event = Simulation::new(["a", "b"].map(Contestant::person).into(), vec![first]);
        event.rule(Action::Enter { name: "c".into() }).unwrap();
        go_on(&mut event);
        fly(&mut event, "abc");
        assert!(refusal(&mut event, Action::Enter { name: "d".into() }).contains("`substitute`"));
        let adjust = Action::Adjust { name: "a".into(), stage: None, points: 1 };
        assert!(refusal(&mut event, adjust).contains("goes by who is left"));
    }
}
