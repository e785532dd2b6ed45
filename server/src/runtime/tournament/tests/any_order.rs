//! Whatever the order of races, rulings, faults and crashes, every view of a tournament agrees.

use std::collections::BTreeMap;

use latehome_shared::random::Random;
use serde_json::json;

use super::simulation::{Simulation, bot, stage};
use crate::hosting::Event;
use crate::tournament::{Action, Bracket, Contestant, Draw, StageKind};

const TOURNAMENTS: u64 = 40;
const STEPS: usize = 80;
/// The first few of these names are entered, and the rest may come in by rulings.
const NAMES: [&str; 9] = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida"];

fn below(random: &mut Random, end: usize) -> usize {
    random.between(0.0, end as f64) as usize
}

fn any_tournament(random: &mut Random) -> Simulation {
    let share_of_people = [0.0, 0.5, 1.0][below(random, 3)];
    let entrants = NAMES[..3 + below(random, 5)].iter().map(|name| {
        if random.chance(share_of_people) { Contestant::person(name) } else { bot(name) }
    });
    let entrants = entrants.collect();
    let mut stages = vec![
        stage(StageKind::Qualifying, 9, 1 + below(random, 2), Some(5)),
        stage(StageKind::Heats, 2 + below(random, 2), 1 + below(random, 2), Some(1)),
        stage(StageKind::Final, 9, 1 + below(random, 2), None),
    ];
    stages.drain(..below(random, 2));
    Simulation::new(entrants, stages)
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
    for (_, pilots) in &event.under_way {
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
            begun.insert(bracket.stages.len() - 1, bracket.current().draw.clone());
        }
    }
}

#[test]
fn any_order_of_races_rulings_and_crashes_gives_one_answer_live_exported_and_resumed() {
    for seed in 0..TOURNAMENTS {
        println!("seed {seed}");
        let (mut random, mut begun) = (Random::new(seed), BTreeMap::new());
        let mut event = any_tournament(&mut random);
        for _ in 0..STEPS {
            if any_step(&mut random, &mut event) {
                begun.clear();
            }
            check_views(&mut event, &mut begun);
        }
        for _ in 0..STEPS {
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
