//! Leagues: bots that come, change and go, and ratings that every view agrees on.

use std::collections::BTreeMap;

use latehome_shared::random::Random;
use latehome_terminal::Failure;
use serde_json::{Value, json};

use super::simulation::{Simulation, stage};
use crate::tournament::{
    Action, BotFolder, FolderBot, FolderFault, StageKind, StagePlan, TournamentRequest,
};

/// A bot that is better the earlier its name's first letter is.
fn folder(folder: &str, name: &str, version: u32) -> BotFolder {
    let (command, version) = ("./bot".parse().unwrap(), format!("{name} {version}"));
    BotFolder {
        name: folder.into(),
        contents: Ok(FolderBot { name: name.into(), command, version }),
    }
}

fn broken(folder: &str) -> BotFolder {
    BotFolder {
        name: folder.into(),
        contents: Err(FolderFault::Broken("it has no bot.toml".into())),
    }
}

fn league_of(names: &[&str], stages: Vec<StagePlan>) -> Simulation {
    let mut league = Simulation::new(Vec::new(), stages);
    assert_eq!(league.status()["headline"], "Waiting until there are two bots");
    league.folders = Ok(names.iter().map(|name| folder(&name.to_lowercase(), name, 1)).collect());
    league.wait(2);
    league
}

/// A league whose rounds are a minute apart.
fn league(names: &[&str], rounds: usize) -> Simulation {
    league_of(names, vec![StagePlan { interval: 60, ..stage(StageKind::Ladder, 4, rounds, None) }])
}

fn fly_all(league: &mut Simulation) {
    while !league.under_way.is_empty() {
        league.finish(0, super::alphabetically);
    }
}

/// Ends the round in hand, and begins the next with these folders.
fn next_round(league: &mut Simulation, folders: Vec<BotFolder>) {
    fly_all(league);
    league.folders = Ok(folders);
    league.wait(60);
}

fn standing(league: &mut Simulation, name: &str) -> Value {
    let standings = league.export()["standings"].take();
    standings.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap().clone()
}

fn order(league: &mut Simulation) -> String {
    let standings = league.export()["standings"].take();
    standings.as_array().unwrap().iter().map(|row| &row["name"].as_str().unwrap()[..1]).collect()
}

fn flying(league: &Simulation) -> Vec<&str> {
    let mut names =
        Vec::from_iter(league.under_way.iter().flat_map(|(_, it)| it).map(String::as_str));
    names.sort_unstable();
    names
}

#[test]
fn ratings_find_the_true_order_and_the_best_go_on_to_a_final() {
    let names = ["L", "K", "J", "I", "H", "G", "F", "E", "D", "C", "B", "A"];
    let stages =
        vec![stage(StageKind::Ladder, 4, 20, Some(3)), stage(StageKind::Final, 8, 1, None)];
    let mut league = league_of(&names, stages);
    fly_all(&mut league);
    assert_eq!(order(&mut league), "ABCDEFGHIJKL");
    let export = league.export();
    assert_eq!(
        (super::finalists(&export), &export["finished"]),
        (vec!["A", "B", "C"], &json!(true))
    );
    let last_round = &export["races"].as_array().unwrap()[57..60];
    let has = |race: &Value, name| {
        race["results"].as_array().unwrap().iter().any(|it| it["name"] == name)
    };
    assert!(!last_round.iter().any(|race| has(race, "A") && has(race, "L")));
}

#[test]
fn an_update_keeps_the_rating_and_widens_the_uncertainty_even_under_a_new_name() {
    let mut league = league(&["Ann", "Bob"], 9);
    let same = || vec![folder("ann", "Ann", 1), folder("bob", "Bob", 1)];
    (0..6).for_each(|_| next_round(&mut league, same()));
    fly_all(&mut league);
    let [ann, bob] = ["Ann", "Bob"].map(|name| standing(&mut league, name));
    next_round(&mut league, vec![folder("ann", "Ann II", 2), folder("bob", "Bob", 1)]);
    let updated = standing(&mut league, "Ann II");
    assert_eq!((&updated["rating"], standing(&mut league, "Bob")), (&ann["rating"], bob));
    assert!(updated["uncertainty"].as_f64() > ann["uncertainty"].as_f64());
    assert_eq!(flying(&league), ["Ann II", "Bob"]);
}

#[test]
fn a_broken_folder_flies_its_last_version_a_missing_one_sits_out_and_a_name_cannot_be_taken() {
    let mut league = league(&["Ann", "Bob", "Cat"], 9);
    let folders =
        vec![folder("abe", "ANN", 1), broken("ann"), folder("bob", "Bob", 1), broken("dan")];
    next_round(&mut league, folders);
    assert_eq!(flying(&league), ["Ann", "Bob"]);
    assert_eq!(standing(&mut league, "Cat")["status"], "absent");
    let broken = league.status()["broken"].take();
    assert!(broken[0]["problem"].as_str().unwrap().contains("is taken"));
    assert_eq!((&broken[1]["folder"], &broken[2]["folder"]), (&json!("ann"), &json!("dan")));

    let cat = standing(&mut league, "Cat")["rating"].take();
    next_round(&mut league, vec![folder("bob", "Cat", 2), folder("moved", "Cat", 1)]);
    assert_eq!(flying(&league), ["Bob", "Cat"]);
    assert_eq!(standing(&mut league, "Cat")["rating"], cat);
}

#[test]
fn a_folder_that_cannot_be_read_at_all_holds_the_league_and_marks_nobody_absent() {
    let mut league = league(&["Ann", "Bob"], 2);
    fly_all(&mut league);
    let folders = std::mem::replace(&mut league.folders, Err("bots: it can't be read".into()));
    league.wait(60);
    assert_eq!((&league.status()["state"], flying(&league)), (&json!("stuck"), vec![]));
    league.folders = folders;
    league.wait(2);
    assert_eq!(flying(&league), ["Ann", "Bob"]);
}

#[test]
fn a_round_waits_for_its_interval_and_a_finished_ladder_can_be_made_longer() {
    let mut league = league(&["Ann", "Bob"], 1);
    fly_all(&mut league);
    assert_eq!(league.status()["headline"], "Ann wins");
    league.director.handle_rounds(3);
    league.wait(0);
    league.wait(30);
    assert_eq!(league.status()["headline"], "Round 2 starts in 30 s");
    league.ask(TournamentRequest::Start { now: true }).unwrap();
    assert_eq!(league.status()["headline"], "Round 2 of 3: 1 race to fly");
    assert!(
        league.export()["rulings"][0]["text"].as_str().unwrap().ends_with("was 1, and is now 3")
    );
}

#[test]
fn a_ruling_on_an_old_race_rates_everything_since_again_and_can_be_undone() {
    let mut league = league(&["Ann", "Bob", "Cat"], 2);
    let folders = league.folders.clone().unwrap();
    next_round(&mut league, folders);
    fly_all(&mut league);
    let before = league.export()["standings"].take();
    for race in [1, 2] {
        league.rule(Action::Penalty { name: "Ann".into(), race, seconds: 9.0 }).unwrap();
    }
    assert_eq!(order(&mut league), "BCA");
    for ruling in [1, 2] {
        league.rule(Action::Undo { ruling }).unwrap();
    }
    assert_eq!(league.export()["standings"], before);

    league.rule(Action::Void { race: 1 }).unwrap();
    fly_all(&mut league);
    assert_eq!(league.announced[2]["round"], 1);
    assert_eq!(league.export()["standings"], before);
    let adjusted = league.rule(Action::Adjust { name: "Ann".into(), stage: None, points: 1 });
    assert!(
        matches!(adjusted, Err(Failure::BadInput(why)) if why.contains("ratings and no points"))
    );
}

const NAMES: [&str; 7] = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus"];

fn any_step(
    random: &mut Random,
    league: &mut Simulation,
    folders: &mut BTreeMap<String, BotFolder>,
) {
    let mut below = |end: usize| random.between(0.0, end as f64) as usize;
    let record = league.director.record();
    let (race, ruling) =
        (1 + below(record.races.len()) as u32, 1 + below(record.rulings.len()) as u32);
    let (name, other) = (NAMES[below(NAMES.len())].to_owned(), NAMES[below(NAMES.len())]);
    let own = name.to_lowercase();
    league.is_disk_full = below(15) == 0;
    match below(24) {
        0 | 1 => drop(folders.insert(own.clone(), folder(&own, &name, below(3) as u32))),
        2 => drop(folders.insert(own.clone(), folder(&own, &format!("{other} II"), 1))),
        3 => drop(folders.insert(own.clone(), broken(&own))),
        4 => drop(folders.remove(&own)),
        5 => league.crash(),
        6 => drop(league.rule(Action::Void { race })),
        7 => drop(league.rule(Action::Penalty { name, race, seconds: 5.0 })),
        8 => drop(league.rule(Action::Disqualify { name, race: (below(4) > 0).then_some(race) })),
        9 | 10 => drop(league.rule(Action::Undo { ruling })),
        11 => league.director.handle_rounds(below(14)),
        _ if league.under_way.is_empty() => {}
        _ => league
            .finish(below(league.under_way.len()), |_| Some(below(5) as u32).filter(|&it| it > 0)),
    }
    league.is_disk_full = false;
    league.folders = Ok(folders.values().cloned().collect());
}

/// A running server takes each race in by itself, and an export works everything out afresh.
#[test]
fn any_order_of_updates_races_rulings_and_crashes_gives_the_same_ratings_live_and_exported() {
    let mut races = 0;
    for seed in 0..20 {
        println!("seed {seed}");
        let mut stages =
            vec![stage(StageKind::Ladder, 3, 8, Some(2)), stage(StageKind::Final, 8, 1, None)];
        stages.truncate(1 + seed as usize % 2);
        let (mut random, mut league) = (Random::new(seed), league_of(&NAMES[..5], stages));
        let folders = league.folders.clone().unwrap().into_iter();
        let mut folders = folders.map(|it| (it.name.clone(), it)).collect();
        for _ in 0..80 {
            any_step(&mut random, &mut league, &mut folders);
            league.wait(2);
            league.wait(1);
            assert_eq!(league.stored(), *league.director.record());
            assert_eq!(league.export(), league.scoreboard);
        }
        races += league.announced.len();
    }
    assert!(races > 200, "{races}");
}
