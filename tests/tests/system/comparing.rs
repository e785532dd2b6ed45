//! What `simulate` says after many seeds.

use latehome_tests::process::Process;
use serde_json::Value;

use crate::scratch::Scratch;

/// The row of the pilot called `name` in a `results` event.
fn row<'a>(race: &'a Value, name: &str) -> &'a Value {
    race["results"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

#[test]
fn the_summary_counts_the_places_and_names_the_seeds_that_the_results_show() {
    let ended = Scratch::new().run("simulate --json --seeds 0..12 --pilot forward --pilot rookie");
    let mut races = ended.json();
    assert!(races.len() == 12 && races.iter().all(|race| race["event"] == "results"));

    let ahead = races.iter().filter(|race| row(race, "rookie")["place"] == 1).count();
    let pair = ended.stderr.lines().find(|line| line.ends_with("rookie against forward")).unwrap();
    let counts =
        Vec::<usize>::from_iter(pair.split_whitespace().take(3).map(|it| it.parse().unwrap()));
    assert_eq!(counts, [ahead, 12 - ahead, 0]);

    let figure = |race: &Value, key: &str| row(race, "forward")[key].as_f64();
    races.sort_by(|a, b| {
        let badness = |race| (figure(race, "distance_left"), figure(race, "earth_seconds"));
        badness(b).partial_cmp(&badness(a)).unwrap()
    });
    let worst = ended.stderr.lines().find(|line| line.starts_with("Worst seeds for forward:"));
    let words = Vec::from_iter(worst.unwrap().split(' '));
    let named = words.windows(2).filter(|pair| pair[1].starts_with('(')).map(|pair| pair[0]);
    assert!(named.eq(races[..3].iter().map(|race| race["seed"].to_string())), "{}", ended.stderr);
}

#[cfg(unix)]
#[test]
fn a_fault_is_the_worst_seed_and_the_commands_that_are_offered_show_that_very_race() {
    const QUITS_ON_SEED_5: &str = r#"
import json, sys
if json.loads(input())["map"]["seed"] != 5:
    for message in map(json.loads, sys.stdin):
        print(json.dumps({"tick": message.get("tick"), "thrust": [1, 0]}), flush=True)
"#;
    let scratch = Scratch::new();
    scratch.write("Ann's bot.py", QUITS_ON_SEED_5);
    let simulate = |more: &str| {
        // With contact, the seed also decides who starts where.
        let line = format!("simulate --seeds=4..7 --length short --contact --pilot rookie {more}");
        Process::start(scratch.server(&line).args(["--command", r#"python3 "Ann's bot.py""#]))
            .finish()
    };
    let recorded = simulate("--record all").stdout;
    assert!(recorded.contains("Worst seeds for Ann's bot.py: 5 (retired), "), "{recorded}");
    assert!(recorded.ends_with("latehome replay all/0002.lhr --follow \"Ann's bot.py\"\n"));

    std::fs::create_dir(scratch.path("seed-5")).unwrap();
    let summary = simulate("--json").stderr;
    let [watch, again, ..] = Vec::from_iter(summary.lines().rev())[..] else { panic!("{summary}") };
    Process::start(scratch.command("sh", "-c").arg(again)).finish().assert(0, &[]);
    let replay = |name| std::fs::read(scratch.path(name)).unwrap();
    assert!(replay(watch.split_whitespace().nth(2).unwrap()) == replay("all/0002.lhr"));
    assert!(watch.contains("seed-5-2"), "{watch}");
}
