//! Tournament files, rosters and exports.

use crate::event::{RUN, bots, column, export, planned};
use crate::scratch::{Scratch, kept};

const LEAGUE: &str = "[[stage]]\nkind = 'qualifying'\nmap = 'map.toml'\n";

#[test]
fn the_example_is_checked_and_its_plan_is_printed() {
    let scratch = Scratch::new();
    let check = |flag| {
        scratch.run(&format!(
            "tournament check {} {flag}",
            kept("examples/tournament/cup.toml").display()
        ))
    };
    let plan = check("--json").json().remove(0);
    assert_eq!(
        (plan["entrants"].as_array().unwrap().len(), &plan["entrants"][0]),
        (39, &"Achernar".into())
    );
    assert_eq!(column(&plan["stages"], "heats"), "[39] [8,8,8,8] [8]");
    // Two qualifying races, two waves of two, and three finals, at 45 s and 15 s of notice.
    assert!(check("").stdout.contains("9 races in a row take about 9 min"));
}

#[test]
fn every_fault_in_the_file_and_its_roster_is_told_at_once() {
    let scratch = planned(
        &["Ann", "Bo", " ANN "],
        "sede = 4\n[[bot]]\nname = 'bo'\npilot = 'acee'\n[[bot]]\nname = 'X'\ncommand = './missing'\n\
         [[stage]]\nkind = 'final'\nraces = 0\n[[stage]]\nkind = 'heats'\nsize = 4\nadvance = 5\n\
         [[stage]]\nkind = 'qualifying'\n[[stage]]\nraces = 'two'\n",
    );
    let ended = scratch.run("tournament check cup.toml");
    let faults = [
        "people.csv, line 4: the name \"ANN\" is a duplicate of \"Ann\" in people.csv, line 2",
        "cup.toml, line 5: unknown key `sede`",
        "line 7: the name \"bo\" is a duplicate of \"Bo\" in people.csv, line 3",
        "line 8: `pilot`: unknown value `acee`",
        "line 11: can't run `./missing`",
        "line 13: the final must be the last stage",
        "line 14: `races` must be a whole number from 1",
        "line 18: `advance` is 5, but a heat's `size` is only 4",
        "line 19: `advance` is missing",
        "line 21: `kind` is missing",
        "line 22: `races` must be a whole number",
    ];
    ended.assert(2, &faults);
    assert_eq!(ended.stderr.lines().count(), faults.len(), "{ended:?}");
}

#[test]
fn a_tournament_file_reads_as_windows_editors_save_it() {
    let scratch = Scratch::new();
    let text = format!(
        "format = 1\nname = 'Coupe d’été'\n{}{}",
        bots("ace", &["Zoë"]),
        "[[stage]]\nkind = 'final'"
    )
    .replace('\n', "\r\n");
    scratch.write(
        "cup.toml",
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes)),
    );
    let plan = scratch.run("tournament check cup.toml --json").json().remove(0);
    assert_eq!((&plan["name"], &plan["entrants"][0]), (&"Coupe d’été".into(), &"Zoë".into()));
}

#[test]
fn names_stay_text_in_an_export_and_in_the_log_and_notes_stay_private() {
    let scratch = planned(
        &["=1+1", "<script>alert(1)</script>", "Bell\u{7}\u{1b}[2J", "\"Lee, \"\"Zoë\"\"\""],
        LEAGUE,
    );
    let ran = scratch.run("tournament run cup.toml --data data --rehearse");
    ran.assert(0, &[]);
    assert!(
        ran.stdout.contains("Bell")
            && !ran.stdout.contains("[2J")
            && !ran.stdout.contains(['\u{7}', '\u{1b}'])
    );
    for table in ["standings", "races"] {
        let csv =
            scratch.run(&format!("tournament export --data data --csv --table {table}")).stdout;
        assert!(
            csv.starts_with('\u{feff}')
                && csv.contains(",'=1+1,")
                && csv.contains(",\"Lee, \"\"Zoë\"\"\","),
            "{csv}"
        );
    }
    let json = export(&scratch, "data");
    assert!(column(&json["standings"], "name").contains("<script>alert(1)</script>"));
    assert!(!json.to_string().contains("private@"));
}

#[test]
fn a_changed_file_is_explained_and_only_what_is_not_too_late_can_be_accepted() {
    let scratch = planned(&["Ann", "Bo"], LEAGUE);
    let run = |flag: &str| scratch.run(&format!("{RUN} --rehearse {flag}"));
    run("").assert(0, &[]);
    let original = std::fs::read_to_string(scratch.path("cup.toml")).unwrap();
    scratch.write("cup.toml", format!("# A comment changes nothing.\n{original}"));
    scratch.write("people.csv", "NAME\nBo\nAnn");
    run("").assert(0, &["Going on with Test Cup, after 1 race"]);

    scratch.write("cup.toml", format!("{original}races = 2"));
    scratch.write("people.csv", "name\nAnn\nCy");
    let late = [
        "stage 1: `races` was 1, and is now 2 (too late",
        "Bo is no longer listed (too late",
        "Cy is new (too late",
    ];
    run("--accept-changes").assert(2, &late);

    scratch.write("cup.toml", original.replace("Test Cup", "Best Cup"));
    scratch.write("people.csv", "name\nAnn\nBo");
    run("").assert(2, &["`name` was \"Test Cup\", and is now \"Best Cup\"", "--accept-changes"]);
    run("--accept-changes").assert(0, &[]);
    let json = export(&scratch, "data");
    assert_eq!(
        (&json["name"], &json["rulings"][0]["action"]),
        (&"Best Cup".into(), &"amend".into())
    );
}

#[test]
fn an_edit_to_a_stages_map_is_noticed_and_goes_on_record() {
    let scratch = planned(&["Ann", "Bo"], LEAGUE);
    let run = |flag: &str| scratch.run(&format!("{RUN} --rehearse {flag}"));
    run("").assert(0, &[]);
    let map = std::fs::read_to_string(scratch.path("map.toml")).unwrap();
    scratch.write("map.toml", map.replace("tank = 60", "tank = 90"));
    run("").assert(2, &["the map map.toml is edited"]);
    run("--accept-changes").assert(0, &[]);
    assert_eq!(export(&scratch, "data")["rulings"][0]["changes"][0], "the map map.toml is edited");
}
