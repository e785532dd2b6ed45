//! Tournaments with people in them, over real connections, and the organiser's rulings.

use crate::event::{Event, bots, column, export, planned};

/// Brakes all the way, so it is home after anyone who doesn't.
const DAWDLER: &str = r#"
import json, sys
print("dawdling", file=sys.stderr)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "tick":
        print(json.dumps({"tick": message["tick"], "thrust": [-0.5, 0]}), flush=True)
"#;

fn stage(keys: &str) -> String {
    format!("[[stage]]\nmap = 'map.toml'\n{keys}\n")
}

#[test]
fn people_and_bots_go_from_check_in_to_a_winner_and_a_no_show_is_left_behind() {
    let stages = stage("kind = 'qualifying'\nadvance = 4")
        + &stage("kind = 'heats'\nsize = 2\nside_by_side = 2\nadvance = 1")
        + &stage("kind = 'final'");
    let scratch = planned(
        &["Ann", "Bo", "Cy", "Di"],
        &format!("wait = 1\n[[bot]]\nname = 'Slow'\ncommand = 'python3 slow.py'\n{stages}"),
    );
    scratch.write("slow.py", DAWDLER);
    let event = Event::open(&scratch);
    let slips = std::fs::read_to_string(scratch.path("data/slips.html")).unwrap();
    assert!(
        [&event.code("Di"), event.text("invitation"), event.text("scoreboard")]
            .iter()
            .all(|words| slips.contains(words))
    );
    let people = ["Ann", "Bo", "Cy"].map(|name| event.check_in(name, "forward"));
    assert_eq!(event.admin("status")["state"], "held");
    event.admin("start");

    let qualifying = event.server.event("results");
    assert_eq!(
        (&qualifying["no_shows"][0], &qualifying["results"][3]["name"]),
        (&"Di".into(), &"Slow".into())
    );
    assert_eq!(people[0].event("results")["results"], qualifying["results"]);
    assert_eq!(event.until("state", "finished")["races"].as_array().unwrap().len(), 4);
    let standings = &export(&scratch, "data")["standings"];
    assert_eq!(column(standings, "stage"), "Final Final Heats Heats Qualifying");
    assert_eq!((&standings[4]["name"], &standings[4]["points"]), (&"Di".into(), &0.into()));

    let disputed = &event.admin("race 1")["results"];
    assert_eq!(
        (&disputed[0]["connection"]["through_bot"], disputed[3]["connection"].is_null()),
        (&true.into(), true)
    );
    assert_eq!(
        std::fs::read_to_string(scratch.path("data/replays/0001-3.log")).unwrap(),
        "dawdling\n"
    );
    scratch.run("tournament verify --data data").assert(0, &[]);
    event.server.signal("TERM");
    people.into_iter().for_each(|person| person.finish().assert(0, &["Joined Test Cup as"]));
}

#[test]
fn after_a_kill_in_mid_race_it_resumes_on_hold_and_clients_come_back_to_a_fresh_course() {
    let scratch =
        planned(&["Ann"], "seed = 7\n[course]\nlength = 'short'\n[[stage]]\nkind = 'final'");
    let event = Event::open_at(&scratch, &crate::scratch::own_loopback());
    let (ann, code, listening) =
        (event.check_in("Ann", "ace"), event.code("Ann"), event.listening.clone());
    event.admin("start");
    event.server.log("Race 1 is starting");
    let address = event.text("address").to_owned();
    drop(event);

    let event = Event::open_at(&scratch, &address);
    assert_eq!(
        (&event.listening["invitation"], event.code("Ann")),
        (&listening["invitation"], code)
    );
    assert_eq!(event.until("checked_in", 1)["state"], "held");
    event.admin("start");
    let rerun = ann.event("results");
    assert_eq!(column(&export(&scratch, "data")["races"], "race"), "2");

    // A bot in Ann's place gets the course that was planned first, which is the one that she saw.
    scratch.write(
        "cup.toml",
        format!(
            "format = 1\nname = 'Bots'\nseed = 7\n{}[[stage]]\nkind = 'final'",
            bots("forward", &["Ann"])
        ),
    );
    let first = scratch
        .run("tournament run cup.toml --data other --bind 127.0.0.1:0 --until-done --json")
        .json()
        .remove(1);
    assert!(first["seed"].is_u64() && rerun["seed"].is_u64() && first["seed"] != rerun["seed"]);
}

#[test]
fn only_a_current_code_checks_a_pilot_in_and_only_the_token_rules() {
    let scratch = planned(&["Ann", "Bo"], &stage("kind = 'final'"));
    let event = Event::open(&scratch);
    let join =
        |code: &str| scratch.bot(event.text("invitation"), &format!("--pilot forward {code}"));
    join("").finish().assert(1, &["join code", "--code"]);
    join(&format!("--code 2{}", &event.code("Ann")[1..]))
        .finish()
        .assert(1, &["that join code is wrong"]);

    let (old, ann) = (event.code("Ann"), event.check_in("Ann", "forward"));
    assert_eq!(event.admin("reissue ann")["code"], event.code("Ann"));
    ann.finish().assert(1, &["cancelled"]);
    join(&format!("--code {old}")).finish().assert(1, &["that join code is wrong"]);
    event.admin("enter Cy");
    event.admin("substitute Bo Di");
    let _here = ["Ann", "Cy", "Di"].map(|name| event.check_in(name, "forward"));
    assert_eq!(event.admin("status")["next"][0]["pilots"], serde_json::json!(["Ann", "Cy", "Di"]));

    let card = std::fs::read_to_string(scratch.path("data/admin.toml")).unwrap();
    scratch.write("data/admin.toml", card.replace("token = \"", "token = \"0"));
    event.try_to("start").assert(1, &["token"]);
}

#[test]
fn with_nobody_connected_it_holds_rather_than_make_everyone_a_no_show() {
    let scratch = planned(&["Ann"], &format!("wait = 0\n{}", stage("kind = 'final'")));
    let event = Event::open(&scratch);
    event.admin("start");
    event.server.log("nobody at all is connected");
    event.admin("start --now");
    let race = event.server.event("results");
    assert_eq!((&race["no_shows"][0], race["replay"].is_null()), (&"Ann".into(), true));
}

#[test]
fn a_race_under_way_can_be_paused_and_made_void() {
    let scratch = planned(&["Ann"], &stage("kind = 'final'"));
    scratch.write("map.toml", latehome_formats::to_toml(&latehome_tests::maps::dash(50_000.0)));
    let event = Event::open(&scratch);
    let _ann = event.check_in("Ann", "forward");
    event.admin("start");
    event.server.log("Race 1 is starting");
    event.admin("pause");
    assert_eq!(event.admin("status")["state"], "paused");
    event.admin("void 1 --reason lag");
    event.admin("start");
    event.server.log("Race 2 is starting");
    assert_eq!(column(&event.admin("status")["flying"], "race"), "2");
}

#[test]
fn rulings_move_the_standings_and_never_a_recorded_time() {
    let entrants =
        bots("ace", &["ace"]) + &bots("forward", &["fwd"]) + &bots("rookie", &["rookie"]);
    let scratch = planned(
        &[],
        &format!("seed = 3\n{entrants}[course]\nlength = 'short'\n[[stage]]\nkind = 'qualifying'"),
    );
    let event = Event::open(&scratch);
    let race = event.server.event("results");
    let order = || column(&event.until("state", "finished")["standings"], "name");
    let before = order();
    assert!(before.starts_with("ace "));

    event.try_to("penalty ace --race 1 --seconds 600").assert(2, &["--reason"]);
    event.try_to("penalty ace --race 1 --seconds -1 --reason x").assert(2, &["a penalty is from"]);
    event
        .try_to("penalty nobody --race 1 --seconds 1 --reason x")
        .assert(2, &["nobody called \"nobody\" flew in race 1"]);
    event.try_to("void 9 --reason x").assert(2, &["there is no race 9"]);
    event.admin("penalty ACE --race 1 --seconds 600 --reason corner-cutting");
    assert!(!order().starts_with("ace "));
    event.admin("undo 1 --reason appeal");
    event.try_to("undo 1 --reason again").assert(2, &["already undone"]);
    assert_eq!(order(), before);
    event.admin("disqualify ace --reason cheating");
    assert!(order().ends_with(" ace"));

    event.admin("void 1 --reason lag");
    let rerun = event.server.event("results");
    assert!(rerun["seed"] != race["seed"] && !column(&rerun["results"], "name").contains("ace"));
    let json = export(&scratch, "data");
    assert_eq!(
        (&json["races"][0]["results"], column(&json["races"], "counts")),
        (&race["results"], "false true".to_owned())
    );
    assert_eq!(column(&json["rulings"], "reason"), "corner-cutting appeal cheating lag");
    assert!(json["rulings"][0]["at"].as_str().unwrap().ends_with('Z'));
}

#[test]
fn heats_side_by_side_share_a_course_and_later_ones_do_not() {
    let entrants = bots("forward", &["a", "b", "c", "d", "e", "f", "g"]);
    let scratch =
        planned(&[], &format!("{entrants}[[stage]]\nkind = 'heats'\nsize = 2\nside_by_side = 2"));
    scratch.run("tournament run cup.toml --data data --rehearse").assert(0, &[]);
    let seeds = column(&export(&scratch, "data")["races"], "seed");
    let [a, b, c, d] = Vec::from_iter(seeds.split(' '))[..] else { panic!("{seeds}") };
    assert!(a == b && b != c && c == d, "{seeds}");
}

#[test]
fn a_bot_runs_in_the_tournament_files_folder_and_its_fault_is_kept() {
    let scratch = planned(&[], "");
    std::fs::create_dir(scratch.path("event")).unwrap();
    scratch.write("event/bad.sh", "echo last words >&2; echo nonsense");
    scratch.write("event/cup.toml", "format = 1\nname = 'B'\n[[bot]]\nname = 'Bad'\ncommand = 'sh bad.sh'\n[[stage]]\nkind = 'final'");
    scratch
        .run("tournament run event/cup.toml --data data --rehearse")
        .assert(0, &["Race 1: Bad retired at tick 0: line 1 of its output isn't the answer"]);
    let log = std::fs::read_to_string(scratch.path("data/replays/0001-0.log")).unwrap();
    assert!(log.starts_with("last words\nRetired at tick 0: line 1 of its output is `nonsense`"));
}
