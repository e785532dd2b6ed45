//! Whatever the order of races, rulings, faults and crashes, every view of a tournament agrees.

use std::collections::BTreeMap;

use latehome_shared::random::Random;
use serde_json::json;

use super::simulation::{Simulation, Started, bot, stage};
use crate::hosting::Event;
use crate::tournament::{
    Action, Bracket, Contestant, Draw, HeatLine, Record, StageKind, StagePlan,
};

/// How many tournaments of each kind are tried.
const TOURNAMENTS: u64 = 40;
const STEPS: usize = 80;
/// The first few of these names are entered, and the rest may come in by rulings.
const NAMES: [&str; 9] = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida"];

fn below(random: &mut Random, end: usize) -> usize {
    random.between(0.0, end as f64) as usize
}

fn any_tournament(
    random: &mut Random,
    any_stages: fn(&mut Random) -> Vec<StagePlan>,
) -> Simulation {
    let share_of_people = [0.0, 0.5, 1.0][below(random, 3)];
    let entrants = NAMES[..3 + below(random, 5)].iter().map(|name| {
        if random.chance(share_of_people) { Contestant::person(name) } else { bot(name) }
    });
    Simulation::new(entrants.collect(), any_stages(random))
}

fn any_heats(random: &mut Random) -> Vec<StagePlan> {
    let mut stages = vec![
        stage(StageKind::Qualifying, 9, 1 + below(random, 2), Some(5)),
        stage(StageKind::Heats, 2 + below(random, 2), 1 + below(random, 2), Some(1)),
        stage(StageKind::Final, 9, 1 + below(random, 2), None),
    ];
    stages.drain(..below(random, 2));
    stages
}

/// A knockout, a bracket or both, perhaps after qualifying. Each may have a time or a hold.
fn any_eliminations(random: &mut Random) -> Vec<StagePlan> {
    let drop = Some(1 + below(random, 2));
    let knockout = StagePlan { drop, ..stage(StageKind::Knockout, 9, 1, Some(4)) };
    let (best_of, third_place) = (1 + 2 * below(random, 2), random.chance(0.5));
    let bracket = StagePlan { third_place, ..stage(StageKind::Bracket, 9, best_of, Some(4)) };
    let mut stages = vec![knockout, bracket];
    random.shuffle(&mut stages);
    stages.truncate(1 + below(random, 2));
    stages.last_mut().unwrap().advance = None;
    if random.chance(0.3) {
        stages.insert(0, stage(StageKind::Qualifying, 9, 1, Some(6)));
    }
    for (index, stage) in stages.iter_mut().enumerate() {
        let starts = format!("1970-01-01T00:{index}5:00Z").try_into().unwrap();
        (stage.starts, stage.hold) = (random.chance(0.2).then_some(starts), random.chance(0.2));
    }
    stages
}

/// A ruling chosen at random. Many are refused, which must change nothing.
fn any_ruling(random: &mut Random, event: &Simulation) -> Action {
    let record = event.director.record();
    let race = (record.races.len() - below(random, record.races.len()) / 2) as u32;
    let [name, by] = [(); 2].map(|()| NAMES[below(random, NAMES.len())].to_owned());
    match below(random, 15) {
        0..=2 => {
            Action::Penalty { name, race: 1 + below(random, race as usize) as u32, seconds: 5.0 }
        }
        3 => Action::Disqualify { name, race: random.chance(0.7).then_some(race) },
        4 => Action::Withdraw { name },
        5 | 6 => Action::Enter { name },
        7 => Action::Substitute { name, by },
        8 | 9 => Action::Void { race },
        10 | 11 => Action::Undo { ruling: 1 + below(random, record.rulings.len()) as u32 },
        12 => Action::Hold,
        13 => Action::Adjust { name, stage: None, points: below(random, 9) as i32 - 4 },
        _ => Action::Pause,
    }
}

/// Does one thing, and says whether it was of a kind that may release a draw.
fn any_step(random: &mut Random, event: &mut Simulation) -> bool {
    let race = (!event.under_way.is_empty()).then(|| below(random, event.under_way.len()));
    match (below(random, 20), race) {
        (0..=5, Some(race)) => {
            event.finish(race, |_| random.chance(0.9).then(|| 10 + below(random, 4) as u32));
        }
        (6, Some(race)) => event.run_short(race),
        (7, _) => event.crash(),
        (8, _) => event.is_disk_full = true,
        (9, _) => event.event(Event::Left(NAMES[below(random, NAMES.len())].to_owned())),
        (10..=15, _) => {
            let action = any_ruling(random, event);
            let record = event.director.record();
            let releases = match action {
                Action::Void { .. } => true,
                Action::Undo { ruling } => record
                    .rulings
                    .get(ruling as usize - 1)
                    .is_some_and(|undone| matches!(undone.action, Action::Void { .. })),
                _ => false,
            };
            return event.rule(action).is_ok() && releases;
        }
        _ => mend_and_go_on(event),
    }
    false
}

fn mend_and_go_on(event: &mut Simulation) {
    event.is_disk_full = false;
    event.check_everyone_in();
    if !event.director.is_finished() && event.status()["state"] != "running" {
        event.rule(Action::Start).unwrap();
    }
    event.wait(3);
    event.wait(120);
}

/// `begun` has the draw of each stage in which a race has been seen to start.
fn check_views(event: &mut Simulation, begun: &mut BTreeMap<usize, Draw>) {
    event.wait(1);
    let (stored, export, status) = (event.stored(), event.export(), event.status());
    assert_eq!(&stored, event.director.record());
    assert_eq!(event.scoreboard, export);
    assert_eq!(status["standings"], export["standings"]);

    let races = export["races"].as_array().unwrap();
    for announced in &event.announced {
        let kept = races.iter().find(|race| race["race"] == announced["race"]).unwrap();
        assert_eq!(
            (&kept["title"], &kept["results"]),
            (&announced["title"], &announced["results"])
        );
    }
    assert!(event.announced.iter().enumerate().all(|(index, race)| {
        event.announced[..index].iter().all(|earlier| earlier["race"] != race["race"])
    }));

    let bracket = Bracket::of(&stored);
    for (stage, draw) in &*begun {
        assert_eq!(bracket.stages.get(*stage).map(|stage| &stage.draw), Some(draw));
    }
    check_eliminations(&stored, &bracket);
    for (started, pilots) in &event.under_way {
        // A pilot who has left since the start may be in an earlier stage by now.
        let seats = pilots.iter().filter_map(|name| bracket.field.seat_of(name));
        let seats = Vec::from_iter(seats.filter(|&seat| bracket.field.is_active(seat)));
        let mut heats = bracket.stages.iter().flat_map(|stage| &stage.heats);
        assert!(
            heats.any(|heat| seats
                .iter()
                .all(|&seat| heat.lines.iter().any(|line| line.seat == seat)))
        );
        if !seats.is_empty() {
            // A withdrawal can end a knockout or a match while one of its races is flying.
            let stage = match *started {
                Started::Live(number) => stored.race(number).unwrap().attempt.fixture.stage,
                Started::Offline(_) => bracket.stages.len() - 1,
            };
            begun.insert(stage, bracket.stages[stage].draw.clone());
        }
    }
}

/// No ruling takes a pilot out of a race that has been started, and nobody flies on after going out.
fn check_eliminations(record: &Record, bracket: &Bracket) {
    let void = record.void();
    for (number, race) in (1..).zip(&record.races).filter(|(number, _)| !void.contains(number)) {
        let fixture = race.attempt.fixture;
        let stage = bracket.stages.get(fixture.stage);
        let stage = stage.filter(|it| it.is_fixed && it.draw == record.draws[race.draw]);
        let Some(stage) = stage.filter(|_| record.plan.stages[fixture.stage].kind.eliminates())
        else {
            continue;
        };
        for seat in bracket.field.called_to(&race.attempt) {
            let line = stage.heats[fixture.heat].lines.iter().find(|line| line.seat == seat);
            let line = line.unwrap_or_else(|| panic!("seat {seat} has left race {number}'s heat"));
            let is_match = !stage.matches.is_empty();
            assert!(is_match || line.out_after.is_none_or(|last| last > fixture.round));
        }
    }
    let last = record.plan.stages.last().unwrap();
    if bracket.is_finished(record) && last.kind.eliminates() {
        let is_unbeaten =
            |line: &&HeatLine| line.out_after.is_none() && bracket.field.is_active(line.seat);
        let unbeaten = bracket.current().ranking().filter(is_unbeaten).count();
        assert!(unbeaten <= 1 + usize::from(last.third_place));
    }
}

#[test]
fn any_order_of_races_rulings_and_crashes_gives_one_answer_live_exported_and_resumed() {
    check_any_order(any_heats);
}

#[test]
fn any_order_gives_one_answer_in_knockouts_and_brackets_with_times_and_holds() {
    check_any_order(any_eliminations);
}

fn check_any_order(any_stages: fn(&mut Random) -> Vec<StagePlan>) {
    for seed in 0..TOURNAMENTS {
        println!("seed {seed}");
        let (mut random, mut begun) = (Random::new(seed), BTreeMap::new());
        let mut event = any_tournament(&mut random, any_stages);
        for _ in 0..STEPS {
            if any_step(&mut random, &mut event) {
                begun.clear();
            }
            check_views(&mut event, &mut begun);
        }
        for _ in 0..2 * STEPS {
            match event.under_way.is_empty() {
                true if event.director.is_finished() => break,
                true => mend_and_go_on(&mut event),
                false => event.finish(0, |_| Some(10)),
            }
            check_views(&mut event, &mut begun);
        }
        let last = event.export();
        event.crash();
        assert_eq!((&event.scoreboard, &last["finished"]), (&last, &json!(true)));
    }
}
