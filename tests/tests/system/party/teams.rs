//! Races between two teams.

use latehome_shared::map::Team::{Moon, Sun};
use serde_json::json;

use super::*;
use crate::event::{bots, column, export, planned};

#[test]
fn sides_are_balanced_by_points_and_every_place_counts_for_one() {
    let settings = ruled(dash(900.0), |rules| (rules.spec.mode, rules.cup) = (Mode::TeamRace, 2));
    // Sides are picked Sun, Moon, Moon, Sun, so the two fastest begin together.
    let pilots = [("A", 1.0), ("C", 0.5), ("D", 0.2), ("B", 0.8)];
    let mut network = party(settings, pilots.map(|(name, power)| paced(name, power)));
    let mut after = |race| {
        after_races(&mut network, race);
        let recap = session(&mut network, HOST).news().recap.clone().unwrap();
        let lines = recap.lines.iter().map(|line| (line.team.unwrap(), line.points));
        (recap.team_scores.unwrap(), Vec::from_iter(lines))
    };
    assert_eq!(after(1), ([7, 3], vec![(Sun, 6), (Sun, 5), (Moon, 2), (Moon, 1)]));
    assert_eq!(after(2), ([5, 5], vec![(Sun, 4), (Moon, 3), (Moon, 2), (Sun, 1)]));
    let replay = Replay::from_bytes(&network.replays[1].to_bytes()).unwrap();
    assert_eq!((replay.mode, replay.verify()), (Mode::TeamRace, Ok(())));
}

#[test]
fn results_give_each_pilots_side_and_the_sides_scores() {
    let scratch = Scratch::new();
    let pilots = "--pilot rookie --pilot ace";
    let run = scratch.run(&format!("simulate --map tutorial --mode race --teams {pilots} --json"));
    let event = &run.json()[0];
    assert_eq!(
        (&event["mode"], &event["teams"]),
        (&json!("race"), &json!({ "sun": 2, "moon": 1 }))
    );
    assert_eq!([0, 1].map(|row| &event["results"][row]["team"]), ["sun", "moon"]);
}

#[test]
fn a_tournaments_team_race_scores_three_for_each_pilot_of_the_side_that_wins() {
    let entrants = bots("ace", &["Ann"]) + &bots("rookie", &["Bob"]);
    let course = "[course]\nteams = true\nassist = true\n";
    let scratch =
        planned(&[], &format!("{course}{entrants}[[stage]]\nkind = 'final'\nmap = 'tutorial'"));
    scratch.run("tournament run cup.toml --data data --rehearse").assert(0, &[]);
    let race = &export(&scratch, "data")["races"][0];
    assert_eq!(column(&race["counted"], "points"), "3 0");
    assert_ne!(race["results"][0]["team"], race["results"][1]["team"]);
}
