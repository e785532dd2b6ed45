use latehome_shared::contest::series::TieBreak;
use latehome_shared::map::Team;
use latehome_shared::mode::Mode;
use latehome_shared::outcome::{Outcome, Standing};
use latehome_shared::random::Random;
use latehome_shared::time::Millis;

use super::*;
use crate::tournament::{
    Action, Contestant, Plan, RaceStart, Ruling, StagePlan, StoredResults, Summary,
};

fn stage(kind: StageKind, size: usize, races: usize, advance: Option<usize>) -> StagePlan {
    StagePlan { size, races, advance, side_by_side: 1, ..StagePlan::of(kind) }
}

fn record(names: &[impl AsRef<str>], stages: Vec<StagePlan>) -> Record {
    let plan = Plan {
        name: "Cup".to_owned(),
        seed: Some(1),
        wait: 0,
        assist: false,
        notice: 0,
        course: Default::default(),
        sign_up: None,
        stages,
        maps: Default::default(),
    };
    let entrants = names.iter().map(|name| Contestant::person(name.as_ref())).collect();
    Record::new(plan, entrants, false, [0; 32])
}

/// Flies the next race, in which each pilot takes the seconds that `time` gives, or doesn't come.
fn fly(record: &mut Record, mut time: impl FnMut(&str) -> Option<u32>) {
    let finished = |seconds| Outcome::Finished { earth: Millis(seconds * 1000), ship: Millis(0) };
    play(record, |name| time(name).map(finished));
}

/// Flies the next race or match, in which each pilot has the `outcome` given, or doesn't come. It checks
/// that a bracket which follows the race is the same as one that is worked out afresh.
fn play(record: &mut Record, mut outcome: impl FnMut(&str) -> Option<Outcome>) {
    let mut bracket = Bracket::of(record);
    let (fixture, draw) = (bracket.pending().next().unwrap(), &bracket.current().draw);
    let (mut attempt, mut results) =
        (RaceStart { fixture, seed: None, live: true, pilots: vec![], no_shows: vec![] }, vec![]);
    for name in bracket
        .starters(record, fixture)
        .into_iter()
        .map(|seat| bracket.field.seats[seat].name.clone())
    {
        let outcome = outcome(&name);
        results.extend(outcome.map(|outcome| Standing {
            place: 1,
            name: name.clone(),
            outcome,
            crashes: 0,
        }));
        if outcome.is_some() { &mut attempt.pilots } else { &mut attempt.no_shows }.push(name);
    }
    record.draws.extend((!record.draws.contains(draw)).then(|| draw.clone()));
    let draw = record.draws.iter().position(|each| each == draw).unwrap();
    record.races.push(RaceRecord {
        attempt,
        draw,
        results: Some(StoredResults { standings: results, ..Default::default() }),
    });
    bracket.follow(record, Growth::Race(record.next_race() - 1));
    let [followed, afresh] = [bracket, Bracket::of(record)].map(|it| format!("{:?}", it.stages));
    assert!(followed == afresh, "following the race gives\n{followed}\nand not\n{afresh}");
}

/// Each pilot is a letter, and they come home a second apart in this order.
fn finish(record: &mut Record, order: &str) {
    fly(record, |name| order.find(name).map(|index| 10 + index as u32));
}

fn rule(record: &mut Record, action: Action) {
    let unlisted = |name| Contestant { is_listed: false, ..Contestant::person(name) };
    record.entrants.extend(action.newcomer().map(unlisted));
    record.rulings.push(Ruling { at: String::new(), reason: String::new(), made_by: None, action });
}

fn standings(record: &Record) -> Vec<OverallPlace> {
    Bracket::of(record).standings(&record.plan)
}

fn table(record: &Record) -> String {
    let seated = standings(record).into_iter().filter(|line| line.seat.is_some());
    Vec::from_iter(seated.map(|line| format!("{}{}", line.name, line.points))).join(" ")
}

fn league(races: usize) -> Record {
    record(&["a", "b", "c", "d"], vec![stage(StageKind::Qualifying, 1024, races, None)])
}

/// Qualifying that `abcd` have flown in that order, before a final for two.
fn qualified() -> Record {
    let mut record = record(
        &["a", "b", "c", "d"],
        vec![
            stage(StageKind::Qualifying, 1024, 1, Some(2)),
            stage(StageKind::Final, 1024, 1, None),
        ],
    );
    finish(&mut record, "abcd");
    record
}

#[test]
fn heats_are_dealt_to_and_fro() {
    let heats = stage(StageKind::Heats, 4, 1, None).deal(&Vec::from_iter(1..=10));
    assert_eq!(heats, [vec![1, 6, 7], vec![2, 5, 8], vec![3, 4, 9, 10]]);
}

#[test]
fn equal_points_go_to_the_most_wins_and_then_to_the_latest_race() {
    let mut record = league(2);
    finish(&mut record, "abcd");
    finish(&mut record, "dbac");
    assert_eq!(table(&record), "a6 b6 d5 c3");
    let mut record = league(2);
    finish(&mut record, "abcd");
    finish(&mut record, "badc");
    assert_eq!(table(&record), "b7 a7 d3 c3");
}

#[test]
fn rulings_change_the_standings_and_undoing_them_changes_them_back() {
    let mut record = league(1);
    finish(&mut record, "abcd");
    rule(&mut record, Action::Penalty { name: "a".into(), race: 1, seconds: 1.5 });
    assert_eq!(table(&record), "b4 a3 c2 d1");
    rule(&mut record, Action::Disqualify { name: "b".into(), race: None });
    assert_eq!(table(&record), "a4 c3 d2 b0");
    rule(&mut record, Action::Void { race: 1 });
    finish(&mut record, "dca");
    assert_eq!(table(&record), "d3 c2 a1 b0");
    (1..=3).for_each(|ruling| rule(&mut record, Action::Undo { ruling }));
    assert_eq!(table(&record), "a4 b3 c2 d1");
}

#[test]
fn each_tie_names_the_rule_that_decided_it() {
    let rules =
        |record: &Record| Vec::from_iter(standings(record).iter().map(|line| line.tie_break));
    let mut record = league(2);
    assert_eq!(rules(&record), [None; 4]);
    finish(&mut record, "abcd");
    finish(&mut record, "dbac");
    assert_eq!(rules(&record), [Some(TieBreak::BestPlaces), None, None, None]);
    record.races.pop();
    finish(&mut record, "bacd");
    assert_eq!(rules(&record), [Some(TieBreak::LatestRace), None, None, None]);

    let mut record = league(1);
    let seeded = table(&record).replace('0', "4");
    fly(&mut record, |_| Some(10));
    assert_eq!((table(&record), rules(&record)[0]), (seeded, Some(TieBreak::Seeding)));

    // One heat is a dead heat, so its second has as many points as the other's winner.
    let mut record = self::record(&["a", "b", "c", "d"], vec![stage(StageKind::Heats, 2, 1, None)]);
    fly(&mut record, |_| Some(10));
    finish(&mut record, "abcd");
    assert_eq!(rules(&record), [Some(TieBreak::Seeding), Some(TieBreak::HeatPlace), None, None]);
}

#[test]
fn a_loser_who_fought_to_the_end_is_ahead_of_one_who_left_and_of_one_who_missed_a_match() {
    let fought = |team, score, deaths, left| {
        Some(Outcome::Fought { score, kills: 0, deaths, team: Some(team), left })
    };
    let mut record = league(2);
    record.plan.course.mode = Mode::FLAG;
    for round in 0..2 {
        play(&mut record, |name| match name {
            "a" => fought(Team::Sun, 1, 0, None),
            "b" => fought(Team::Sun, 1, 0, Some(Millis(0))),
            "c" => fought(Team::Moon, 0, 1, None).filter(|_| round == 0),
            _ => fought(Team::Moon, 0, 5, None),
        });
    }
    assert_eq!(table(&record), "a6 d0 c0 b0");
    assert_eq!(standings(&record)[1].tie_break, Some(TieBreak::Absences));
    record.scoring = Scoring::V2;
    assert_eq!(table(&record), "a6 c0 d0 b0");
}

#[test]
fn points_are_given_and_taken_in_one_stage_and_never_fall_below_none() {
    let adjust = |name: &str, points| Action::Adjust { name: name.into(), stage: Some(1), points };
    let mut record = qualified();
    rule(&mut record, adjust("d", 5));
    rule(&mut record, adjust("b", -7));
    assert_eq!(Bracket::of(&record).current().draw.heats, [["d", "a"]]);
    finish(&mut record, "ad");
    assert_eq!(table(&record), "a2 d1 c2 b0");
}

#[test]
fn a_draw_that_stands_despite_a_ruling_says_whom_it_kept_and_left_out() {
    let stood = |record: &Record| {
        let stood = Summary::of(record, &Bracket::of(record), None).stages.remove(1).draw_stood;
        stood.map(|stood| format!("{:?} {:?}", stood.kept, stood.left_out))
    };
    let mut record = qualified();
    finish(&mut record, "ab");
    rule(&mut record, Action::Penalty { name: "a".into(), race: 1, seconds: 1.5 });
    assert_eq!(stood(&record), None, "the same two would be in the final");
    rule(&mut record, Action::Penalty { name: "a".into(), race: 1, seconds: 1.0 });
    assert_eq!(stood(&record).unwrap(), r#"["a"] ["c"]"#);
}

#[test]
fn a_draw_follows_rulings_until_its_stage_begins() {
    let mut record = qualified();
    rule(&mut record, Action::Withdraw { name: "b".into() });
    assert_eq!(Bracket::of(&record).current().draw.heats, [["a", "c"]]);
    finish(&mut record, "ca");
    rule(&mut record, Action::Penalty { name: "c".into(), race: 1, seconds: 60.0 });
    assert_eq!(table(&record), "c2 a1 b3 d2");
    rule(&mut record, Action::Void { race: 2 });
    assert_eq!(Bracket::of(&record).current().draw.heats, [["a", "d"]]);
}

#[test]
fn a_no_show_scores_nothing_and_a_late_entrant_and_a_substitute_fly_on() {
    let mut record = league(3);
    finish(&mut record, "abc");
    rule(&mut record, Action::Enter { name: "e".into() });
    rule(&mut record, Action::Substitute { name: "a".into(), by: "f".into() });
    finish(&mut record, "efbc");
    // With five in the heat, a win is worth 5: f has 5 + 4, b 4 + 3, c 3 + 2 and e 5.
    assert_eq!(table(&record), "f9 b7 e5 c5 d0");
    record.scoring = Scoring::V1;
    assert_eq!(table(&record), "f7 b5 e4 c3 d0");
}

#[test]
fn any_number_of_entrants_get_a_place_each_whatever_the_order_of_the_roster() {
    for count in (1..=40).chain([1025, 2100]) {
        let mut names = Vec::from_iter((0..count).map(|number| format!("p{number}:")));
        let tables = [0, 1].map(|seed| {
            Random::new(seed).shuffle(&mut names);
            let stages = vec![
                stage(StageKind::Qualifying, 1024, 2, Some(32)),
                stage(StageKind::Heats, 6, 2, Some(3)),
                stage(StageKind::Final, 1024, 1, None),
            ];
            let mut record = record(&names, stages);
            while !Bracket::of(&record).is_finished(&record) {
                // Only three times, so most places are shared and the tie-breaks decide.
                let race = record.races.len();
                fly(&mut record, |name| {
                    Some((name.bytes().map(usize::from).sum::<usize>() * (race + 1) % 3) as u32)
                });
            }
            let flown = Vec::from_iter(
                record.draws.iter().map(|draw| Vec::from_iter(draw.heats.iter().map(Vec::len))),
            );
            assert_eq!(flown, record.plan.sizes(count));
            assert!(flown[1].iter().all(|&size| size <= 6 && size.abs_diff(flown[1][0]) <= 1));
            table(&record)
        });
        assert_eq!((&tables[0], tables[0].split(' ').count()), (&tables[1], count));
    }
}

#[test]
fn a_bracket_follows_each_race_of_any_stage_among_rulings_and_late_entries() {
    for seed in 0..60 {
        let random = &mut Random::new(seed);
        let names = Vec::from_iter((0..6 + random.below(14)).map(|number| format!("p{number}")));
        let last = [StageKind::Final, StageKind::Knockout, StageKind::Bracket][random.below(3)];
        let stages = vec![stage(StageKind::Heats, 4, 2, Some(2)), stage(last, 1024, 1, None)];
        let mut record = record(&names, stages);
        while !Bracket::of(&record).is_finished(&record) {
            fly(&mut record, |_| Some(10 + random.below(4) as u32).filter(|_| random.chance(0.9)));
            let (name, race) = (names[random.below(names.len())].clone(), record.next_race() - 1);
            let action = match random.below(25) {
                0 => Action::Enter { name: format!("late {race}") },
                1 => Action::Withdraw { name },
                2 => Action::Adjust { name, stage: Some(1), points: 3 },
                3 => Action::Disqualify { name, race: None },
                4 => Action::Void { race },
                _ => continue,
            };
            rule(&mut record, action);
        }
    }
}
