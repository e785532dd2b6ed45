//! Leagues, as an organiser runs them: real folders, real bots, and a server that gets killed.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use latehome_shared::replay::Replay;
use latehome_shared::replay::notes::RaceNotes;
use latehome_shared::time::Tick;
use latehome_tests::http;
use latehome_tests::process::{Process, eventually};
use serde_json::Value;

use crate::event::{Event, RUN, bots, column, export, planned};
use crate::scratch::Scratch;

const TO_THE_END: &str = "tournament run cup.toml --data data --rehearse";

/// A league of the bots in `bots`, on a two-second map. Its stage goes on with `keys`.
fn league(keys: &str) -> Scratch {
    let stage = format!("[[stage]]\nkind = 'ladder'\nmap = 'map.toml'\n{keys}");
    let limits = if cfg!(target_os = "linux") { "" } else { "[limits]\nsandbox = false" };
    let scratch = planned(&[], &format!("seed = 1\nbots = 'bots'\n{limits}\n{stage}"));
    fs::create_dir(scratch.path("bots")).unwrap();
    scratch
}

/// Puts a bot in the folder `name`. The more `thrust` it has, the sooner it is home.
fn submit(scratch: &Scratch, name: &str, thrust: &str) {
    let script = format!(
        r#"echo "the secret of {name}" >&2; read race; tick=0
        while read line; do echo "{{\"tick\":$tick,\"thrust\":[{thrust},0]}}"; tick=$((tick + 5)); done"#
    );
    fs::create_dir_all(scratch.path(&format!("bots/{name}/src"))).unwrap();
    scratch.write(&format!("bots/{name}/src/bot.sh"), script);
    let manifest = format!("format = 1\nname = '{name}'\ncommand = 'sh src/bot.sh'");
    scratch.write(&format!("bots/{name}/bot.toml"), manifest);
}

fn edit(scratch: &Scratch, from: &str, to: &str) {
    let file = fs::read_to_string(scratch.path("cup.toml")).unwrap();
    scratch.write("cup.toml", file.replace(from, to));
}

/// Runs the server with `arguments`, which must succeed and print `words`.
#[track_caller]
fn prints(scratch: &Scratch, arguments: &str, words: &str) {
    let ended = scratch.run(arguments);
    ended.assert(0, &[]);
    assert!(ended.stdout.contains(words), "{}", ended.stdout);
}

fn text(event: &Event<'_>, path: &str) -> (u16, String) {
    let (status, body) = event.get(path);
    (status, String::from_utf8(body).unwrap())
}

fn row<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

#[test]
fn a_running_league_takes_up_new_bots_updates_and_more_rounds_whatever_one_author_does() {
    let scratch = league("races = 3");
    for (name, thrust) in [("Ann", "0.9"), ("Bob", "0.5"), ("Cat", "0.1")] {
        submit(&scratch, name, thrust);
    }
    let event = Event::open(&scratch);
    let before = event.server.event("finished")["standings"].take();
    assert_eq!(column(&before, "name"), "Ann Bob Cat");

    submit(&scratch, "Cat", "1");
    submit(&scratch, "Dan", "0.2");
    submit(&scratch, "Eve", "1");
    std::os::unix::fs::symlink(scratch.path("data/tournament.db"), scratch.path("bots/Eve/db"))
        .unwrap();
    scratch.write("bots/Bob/bot.toml", "format = 1\nname = Bob");
    // Neither of these is an update.
    submit(&scratch, "Ann", "0.9");
    fs::create_dir(scratch.path("bots/Ann/__pycache__")).unwrap();
    edit(&scratch, "races = 3", "races = 4");
    let race = event.server.event("results");
    assert_eq!(column(&race["results"], "name"), "Cat Ann Bob Dan");
    assert_eq!(column(&race["results"], "fault"), "null null null null");
    let after = event.server.event("finished")["standings"].take();
    let uncertainty = |list, name| row(list, name)["uncertainty"].as_f64().unwrap();
    assert!(uncertainty(&after, "Cat") > uncertainty(&before, "Cat"));
    assert!(uncertainty(&after, "Ann") < uncertainty(&before, "Ann"));
    let status = event.try_to("status").stdout;
    assert!(
        status.contains("Broken: Bob. bot.toml, line 2")
            && status.contains("Eve. db: it is a link")
    );

    assert_eq!(export(&scratch, "data")["standings"], after);
    assert_eq!(fs::read_dir(scratch.path("data/bot-copies")).unwrap().count(), 5);
    prints(&scratch, "tournament verify --data data", "4 of 4 races");
    let csv = scratch.run("tournament export --data data --csv").stdout;
    let best = format!("Ladder,entered,,{:.3},", after[0]["rating"].as_f64().unwrap());
    assert!(csv.contains("tie_break,rating,uncertainty\n") && csv.contains(&best), "{csv}");
}

#[test]
fn a_program_that_the_system_cannot_start_is_its_authors_fault_and_holds_nobody_up() {
    let scratch = league("");
    submit(&scratch, "Ann", "1");
    submit(&scratch, "Loop", "1");
    scratch.write("bots/Loop/bot.toml", "format = 1\nname = 'Loop'\ncommand = './bot'");
    scratch.write("bots/Loop/bot", "#!./bot\n");
    fs::set_permissions(scratch.path("bots/Loop/bot"), fs::Permissions::from_mode(0o755)).unwrap();
    prints(&scratch, TO_THE_END, "Loop (retired)");
}

#[test]
fn what_a_bot_says_in_a_worker_is_served_only_to_its_author_and_its_faults_to_anyone() {
    let scratch = league("");
    submit(&scratch, "Ann", r#"1,0],\"say\":\"Ann thinks\",\"x\":[0"#);
    submit(&scratch, "Bob", "oops");
    if cfg!(target_os = "linux") {
        edit(&scratch, "[[stage]]", "[limits]\nseconds_per_minute = 30\n[[stage]]");
    }
    scratch.run(&format!("{RUN} --until-done --launcher env")).assert(0, &[]);
    let event = Event::open(&scratch);
    let entrants = event.admin("entrants")["entrants"].take();
    let [ann, bob] = ["Ann", "Bob"].map(|name| {
        row(&entrants, name)["logs"].as_str().unwrap().replace(event.text("scoreboard"), "/")
    });
    let replay = eventually(|| Replay::from_bytes(&event.get(&format!("{ann}/1/replay")).1).ok());
    let notes = |route: &str| {
        RaceNotes::read(&event.get(&format!("{route}/replay.notes")).1, &replay).unwrap()
    };
    let [anns, bobs, anyones] = [&format!("{ann}/1"), &format!("{bob}/1"), "/race/1"].map(notes);
    let logs =
        |race: &RaceNotes| Vec::from_iter(race.bots.iter().map(|(_, it)| it.log[..17].to_vec()));
    assert_eq!(
        [&anns, &bobs, &anyones].map(logs),
        [vec![b"the secret of Ann"], vec![b"the secret of Bob"], vec![]]
    );
    assert_eq!(anns.bots[0].1.said, [(Tick(0), "Ann thinks".to_owned())]);
    assert!(
        anyones.faults == anns.faults && anyones.faults[0].why.starts_with("retired at tick 0")
    );
    assert!(text(&event, &ann).1.contains(&format!(r#"href=".{ann}/1/replay.notes""#)));
    for file in ["replay", "replay.notes"] {
        assert_eq!(event.get(&format!("{}/1/{file}", ann.replace("/1/", "/2/"))).0, 404);
    }
    let kept = fs::metadata(scratch.path("data/replays/0001.notes")).unwrap();
    assert_eq!(kept.permissions().mode() & 0o777, 0o600);
    let results = export(&scratch, "data")["races"][0]["results"].take();
    assert!(row(&results, "Ann")["thinking_seconds"].as_f64().is_some_and(|time| time < 30.0));
}

#[test]
fn a_log_is_served_only_with_its_own_bots_key() {
    let scratch = league("");
    submit(&scratch, "Ann", "1");
    submit(&scratch, "Bob", "oops");
    let event = Event::open(&scratch);
    event.until("state", "finished");
    let route =
        |logs: &Value| logs["logs"].as_str().unwrap().replace(event.text("scoreboard"), "/");
    let entrants = event.admin("entrants")["entrants"].take();
    let [ann, bob] = ["Ann", "Bob"].map(|name| route(row(&entrants, name)));
    eventually(|| text(&event, &ann).1.contains(&format!(r#"href=".{ann}/1""#)).then_some(()));
    assert_eq!(text(&event, &format!("{ann}/1")), (200, "the secret of Ann\n".to_owned()));
    let bobs = text(&event, &format!("{bob}/1")).1;
    assert!(bobs.starts_with("the secret of Bob\n") && bobs.contains("oops"), "{bobs}");

    let log = fs::metadata(scratch.path("data/replays/0001-0.log")).unwrap();
    assert_eq!(log.permissions().mode() & 0o777, 0o600);

    let key = ann.rsplit('/').next().unwrap();
    for path in
        [format!("/bot/2/logs/{key}/1"), format!("/bot/2/logs/{key}"), "/bot/1/logs/0/1".into()]
    {
        assert_eq!(event.get(&path).0, 404, "{path}");
    }
    for path in ["/", "/bot/1", "/race/1", "/part/entrant-Ann", "/api/tournament", "/api/now"] {
        let (status, page) = text(&event, path);
        let has_secret = ["the secret", "oops", key].iter().any(|secret| page.contains(secret));
        assert!(status == 200 && !has_secret, "{path}");
    }
    assert!(text(&event, "/bot/2").1.contains("retired at tick 0"));

    let renewed = route(&event.admin("reissue Ann"));
    eventually(|| (event.get(&renewed).0 == 200).then_some(()));
    assert_eq!((event.get(&ann).0, event.get(&bob).0), (404, 200));
}

#[test]
fn a_league_that_is_killed_again_and_again_ends_as_one_that_never_was() {
    let scratch = league("size = 3\nraces = 5");
    (1..=8).for_each(|bot| submit(&scratch, &format!("Bot{bot}"), &format!("0.{bot}")));
    let run = |data: &str| {
        let line = format!("{RUN} --bind 127.0.0.1:0 --until-done").replace("data data", data);
        Process::start(&mut scratch.server(&line))
    };
    run("data calm --jobs 1").finish().assert(0, &[]);
    for races in [1, 2, 3] {
        let server = run("data data");
        (0..races).for_each(|_| drop(server.event("results")));
        server.kill();
    }
    run("data data").finish().assert(0, &[]);
    let [calm, killed] = ["calm", "data"].map(|data| export(&scratch, data));
    assert_eq!(killed["standings"], calm["standings"]);
    assert_eq!(column(&killed["races"], "counted"), column(&calm["races"], "counted"));
    prints(&scratch, "tournament verify --data data", "15 of 15 races");
}

#[test]
fn a_stopped_league_can_be_lengthened_and_given_a_final_but_not_cut_short() {
    let scratch = league("races = 2");
    submit(&scratch, "Ann", "1");
    scratch.run(TO_THE_END).assert(2, &["needs two bots"]);
    submit(&scratch, "Bob", "0");
    prints(&scratch, TO_THE_END, "Ann wins");
    edit(&scratch, "races = 2", "races = 3");
    prints(&scratch, TO_THE_END, "Round 3, heat 1");
    edit(&scratch, "races = 3", "races = 1");
    scratch.run(TO_THE_END).assert(2, &["too late: more rounds than that have begun"]);
    edit(
        &scratch,
        "races = 1",
        "races = 3\nadvance = 2\n[[stage]]\nkind = 'final'\nmap = 'map.toml'",
    );
    fs::remove_dir_all(scratch.path("data/bot-copies")).unwrap();
    prints(&scratch, &format!("{TO_THE_END} --accept-changes"), "Race 4: Final");
    assert_eq!(column(&export(&scratch, "data")["races"][3]["results"], "fault"), "null null");
    edit(&scratch, "races = 3", "races = 9");
    scratch.run(TO_THE_END).assert(2, &["too late: that stage has begun"]);
}

#[test]
fn a_renamed_bot_is_found_by_its_old_name_and_its_old_races_give_the_new_one() {
    let scratch = league("races = 1");
    submit(&scratch, "Ann", "1");
    submit(&scratch, "Bob", "0");
    prints(&scratch, TO_THE_END, "Ann wins");
    edit(&scratch, "races = 1", "races = 2");
    scratch.write("bots/Ann/bot.toml", "format = 1\nname = 'Zed'\ncommand = 'sh src/bot.sh'");
    prints(&scratch, TO_THE_END, "Zed wins");
    let shown = Process::start(&mut scratch.server("tournament show --data data"));
    let url = shown.line();
    let part = |name| String::from_utf8(http::request("GET", &url, name).1).unwrap();
    let card = part("/part/entrant-Ann");
    assert!(card.contains(r#"data-name="Zed""#) && card.contains("1st of 2, rated"), "{card}");
    assert!(part("/part/race-1").contains("now <bdi>Zed"));
}

#[test]
fn the_authors_folders_are_never_touched_even_where_they_are_in_the_data_folder() {
    let scratch = league("races = 2");
    submit(&scratch, "Ann", "1");
    submit(&scratch, "Bob", "0");
    prints(&scratch, "tournament run cup.toml --data . --rehearse", "Ann wins");
    assert_eq!(fs::read_dir(scratch.path("bots")).unwrap().count(), 2);
    assert!(scratch.path("bots/Bob/src/bot.sh").exists());
}

#[test]
fn a_cup_can_take_its_bots_from_a_folder_too() {
    let scratch = league("");
    edit(&scratch, "'ladder'", "'final'");
    scratch.run(TO_THE_END).assert(2, &["nobody is entered"]);
    submit(&scratch, "Ann", "0.5");
    submit(&scratch, "Bob", "1");
    prints(&scratch, TO_THE_END, "Bob wins");
    assert_eq!(export(&scratch, "data")["standings"][0].get("rating"), None);
}

#[test]
fn check_names_every_folder_that_would_be_left_out_and_every_key_that_does_not_suit() {
    let scratch = league("");
    for name in ["Ann", "Big", "Gone", "Mute", "Odd", "Twin"] {
        submit(&scratch, name, "1");
    }
    fs::File::create(scratch.path("bots/Big/weights")).unwrap().set_len(65 << 20).unwrap();
    fs::remove_file(scratch.path("bots/Gone/bot.toml")).unwrap();
    scratch.write("bots/Mute/src/bot.sh", "echo no module named torch >&2");
    scratch.write("bots/Odd/bot.toml", "format = 1\nname = 'Odd'\ncommand = './missing'");
    scratch.write("bots/Twin/bot.toml", "format = 1\nname = 'ANN'\ncommand = 'true'");
    scratch.write("bots/README.txt", "A file here is no bot.");
    let faults = [
        "Big: a bot's folder has at most",
        "Gone: it has no bot.toml",
        "named torch",
        "Odd: bot.toml: can't run",
        "\"ANN\" is taken",
    ];
    scratch.run("tournament check cup.toml").assert(2, &faults);

    let two = bots("forward", &["Ann", "Bob"]);
    let check = |people, rest: &str| planned(people, rest).run("tournament check cup.toml");
    check(&[], "bots = 'nowhere'\n[[stage]]\nkind = 'ladder'").assert(2, &["there is no folder"]);
    check(&["Ann"], "[[stage]]\nkind = 'ladder'").assert(2, &["for bots alone"]);
    let stages = "[[stage]]\nkind = 'heats'\nadvance = 2\ninterval = 5\n[[stage]]\nkind = 'ladder'\npoints = [1]";
    check(&[], &(two + stages))
        .assert(2, &["only for a ladder", "must be the first", "goes by ratings"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_example_leagues_bots_all_run() {
    let file = crate::scratch::kept("examples/league/league.toml");
    let line = format!("tournament check {} --json", file.display());
    let checked = Scratch::new().run(&line);
    assert_eq!(
        checked.json()[0]["entrants"],
        serde_json::json!(["House rookie", "House careful", "Beeline", "Shy"])
    );
    assert_eq!(checked.stderr, "");
}
