//! Rosters, as sign-up forms and spreadsheets really save them.

use latehome_formats::roster::{self, Hints};
use latehome_tests::process::Ended;

use crate::scratch::{Scratch, kept};

const THREE: [&str; 3] = ["Ann Archer", "Bo Berg", "Cy Cole"];

fn case(name: &str) -> Vec<u8> {
    std::fs::read(kept("tests/fixtures/rosters").join(name)).unwrap()
}

/// Runs `check` on a tournament that has `roster`, and `keys` in its file.
fn check(roster: impl AsRef<[u8]>, keys: &str, flags: &str) -> Ended {
    let scratch = Scratch::new();
    scratch.write("r.csv", roster);
    let stage = "[[stage]]\nkind = 'final'";
    scratch
        .write("cup.toml", format!("format = 1\nname = 'Cup'\nroster = 'r.csv'\n{keys}\n{stage}"));
    scratch.run(&format!("tournament check cup.toml {flags}"))
}

/// Checks that `roster` gives `names`, with a warning that has `words`, or none if that is empty.
#[track_caller]
fn assert_reads(roster: impl AsRef<[u8]>, keys: &str, names: &[&str], words: &str) {
    let ended = check(roster, keys, "--json");
    assert_eq!(ended.json()[0]["entrants"], serde_json::json!(names), "{ended:?}");
    assert!(
        ended.stderr.contains(words) && ended.stderr.is_empty() == words.is_empty(),
        "{ended:?}"
    );
}

#[test]
fn the_usual_headings_are_understood() {
    assert_reads(case("first-last.csv"), "", &["Ann Lee", "Ann Fox", "Bo Chen"], "");
    assert_reads(case("google-full-name.csv"), "", &["Ann Lee", "Bo Chen"], "");
    assert_reads(case("gamertag-only.csv"), "", &["ORB | Comet", "Quark"], "");
    assert_reads(case("gamertag-and-name.csv"), "", &["Ann Lee", "Bo Chen"], "");
    assert_reads(case("preamble-name.csv"), "", &["Ann", "Bo"], "");
    assert_reads(case("name-in-a-cell.csv"), "", &["Ann", "Bo", "Cy", "Dee"], "");
    for roster in [
        "Nachname;Vorname\nLee;Ann",
        "Team name,What is your name? (optional)\nRed,Ann Lee",
        "Players\nPlayer's name,Club\nAnn Lee,A",
        "name\n\u{1b}[1;32mAnn\u{1b}[0m Lee",
    ] {
        assert_reads(roster, "", &["Ann Lee"], "");
    }
    assert_reads("name\nPilot\n\nPlayer", "", &["Pilot", "Player"], "");
}

#[test]
fn an_empty_column_is_never_chosen() {
    for form in ["msforms-de.xlsx", "msforms-first-last.xlsx", "msforms-known.xlsx"] {
        assert_reads(case(form), "", &THREE, "");
    }
    assert_reads("Name,Name,Club\n,Ann Lee,A", "", &["Ann Lee"], "");
    let advice = "nothing under \"Name\": set `roster_column` to whichever of \"Id\", \"Nimesi\"";
    for keys in ["", "roster_column = 'Name'"] {
        check("Id,Name,Nimesi\n1,,Ann Lee", keys, "").assert(2, &[advice]);
    }
}

#[test]
fn a_gap_in_the_names_is_refused_with_the_columns_that_have_none() {
    let advice = "`roster_column` to a column that has no gaps: \"GamerTag\", \"Short GamerTag\"";
    check(case("startgg.csv"), "", "").assert(2, &["line 3: this row has no name", advice]);
}

#[test]
fn part_of_a_name_is_refused_with_a_key_that_gives_the_whole() {
    for (roster, first) in [
        (case("pt.csv"), "Ann Archer"),
        (case("fr-NOM-PRENOM.csv"), "Ann Archer"),
        (case("de-name-vorname.csv"), "Ann Archer"),
        (case("nl.csv"), "Ann van Archer"),
        ("Name,Surname\nAnn,Archer".into(), "Ann Archer"),
        ("Navn,By,Etternavn\nAnn,Oslo,Archer\nBo,Moss,Berg".into(), "Ann Archer"),
        ("Nombres,Apellidos\nAnn Eva,Archer Paz".into(), "Ann Eva Archer Paz"),
        ("Nr,First name,Sukunimi\n1,Ann,Archer\n2,Bo,Archer".into(), "Ann Archer"),
        (
            "Achternaam,Voornaam,Mail,Tv\nArcher,Ann,a@b,van der\nBerg,Bo,b@b,".into(),
            "Ann van der Archer",
        ),
        ("Имя,Отчество,Фамилия\nАнна,Ильинична,Лучник".into(), "Анна Ильинична Лучник"),
    ] {
        let refusal = check(&roster, "", "");
        refusal.assert(2, &["may hold only part of each name, among the columns"]);
        let key = refusal.stderr.split('`').nth(1).unwrap();
        assert_eq!(check(&roster, key, "--json").json()[0]["entrants"][0], first, "{key}");
    }
}

#[test]
fn names_that_are_whole_raise_no_question() {
    for (roster, names) in [
        ("Nome,Email\nAnn,a@example.org", &["Ann"][..]),
        ("Nom,Club\nAnn Lee,Orbit", &["Ann Lee"]),
        ("Name,Surname\nAnn Lee,Lee", &["Ann Lee"]),
        ("Name,Team name\nAnn Lee,Red", &["Ann Lee"]),
        ("Name,Team name\nAnn,Red\nBo,Red\nCy,Blue\nDee,Blue", &["Ann", "Bo", "Cy", "Dee"]),
        ("Name,Nickname\nAnn,Comet", &["Ann"]),
        ("First name,Mail,Last name,Club\nAnn,a@example.org,Lee,Orbit", &["Ann Lee"]),
        ("Name,Cancelled\n#1 Fan,no", &["#1 Fan"]),
    ] {
        assert_reads(roster, "", names, "");
    }
}

#[test]
fn a_formula_that_gave_no_name_is_refused_by_its_cell() {
    check(case("error-cell.xlsx"), "", "").assert(2, &["cell A3 has the error #N/A"]);
    check(case("formula-uncached.xlsx"), "", "")
        .assert(2, &["cell A2 is a formula with no saved value"]);
    let far_right = format!("{0}Name\n{0}#BEZUG!", "x;".repeat(27));
    check(far_right, "", "").assert(2, &["cell AB2 has the error #BEZUG!"]);
}

#[test]
fn someone_who_is_hidden_or_has_cancelled_is_entered_with_a_warning() {
    let bo = "line 3: \"Bo Berg\" is entered, but";
    assert_reads(case("hidden-row.xlsx"), "", &THREE, &format!("{bo} the row is hidden"));
    let cancelled = format!("{bo} has \"canceled\" under \"Status\"");
    assert_reads(case("pretix-orders-cancelled.csv"), "", &THREE, &cancelled);
    assert_reads("Name;Storniert\nAnn Archer;nein\nBo Berg;ja\nCy Cole;", "", &THREE, bo);
}

#[test]
fn a_workbook_is_read_from_the_sheet_that_has_a_header() {
    assert_reads(case("sign-ups.xlsx"), "", &["Zoë Lee", "Bo Chen"], "only \"Responses\" was read");
    check(&case("sign-ups.xlsx")[..900], "", "").assert(2, &["can't be read as an .xlsx workbook"]);
}

#[test]
fn the_tournament_file_can_name_the_columns_and_the_encoding() {
    let tags = ["ORB | Comet", "Quark"];
    assert_reads(case("gamertag-and-name.csv"), "roster_column = 'GamerTag'", &tags, "");
    let reversed = "roster_column = ['last name', 'First Name']";
    assert_reads(case("first-last.csv"), reversed, &["Lee Ann", "Fox Ann", "Chen Bo"], "");
    let russian = check(case("cp1251.csv"), "roster_encoding = 'windows-1251'", "--json");
    assert_eq!((&russian.json()[0]["entrants"][0], &*russian.stderr), (&"Дмитрий".into(), ""));
}

#[test]
fn what_may_have_been_misread_gets_a_warning() {
    assert_reads(case("bare-list.csv"), "", &["Ann Lee", "Bo Chen"], "there is no heading");
    assert_reads(case("total-row.csv"), "", &["Ann", "Bo", "Total"], "line 4: \"Total\"");
    assert_reads(
        "Name,Soyad\nAnn,Lee\nBo,Fox\nCy,Ek",
        "",
        &["Ann", "Bo", "Cy"],
        "[\"Name\", \"Soyad\"]",
    );
    assert_reads("Ann\nPilot\nBo", "", &["Bo"], "nothing above it is an entrant");
    check(case("cp1251.csv"), "", "").assert(0, &["read as Windows-1252", "`roster_encoding`"]);
    check(case("mixed-encoding.csv"), "", "").assert(0, &["line 4: this line isn't UTF-8"]);
}

#[test]
fn check_prints_the_names_and_where_they_came_from() {
    let printed = check(case("first-last.csv"), "", "").stdout;
    assert!(
        printed.contains("from \"First Name\" and \"Last Name\":\n  Ann Lee\n  Ann Fox\n"),
        "{printed}"
    );
}

#[test]
fn rosters_as_they_are_really_saved_read_as_the_clean_one() {
    let utf16 =
        "\u{feff}club\tName\r\nA\tZoë\r\n\tLee, Bo".encode_utf16().flat_map(u16::to_le_bytes);
    for saved in [
        "name,club\nZoë,A\n\"Lee, Bo\",\n".as_bytes(),
        "\u{feff}NAME;club\r\nZoë;A\r\nLee, Bo;\r\n;\r\n".as_bytes(),
        b"sep=;\nWinter Cup, by name;\n\n Name * ;club\nZo\xeb\xa0; A\n;;\n Lee,  Bo",
        "club, name\rA, Zoe\u{308}\rclub, name\r, \"Lee, Bo\",,\r".as_bytes(),
        &Vec::from_iter(utf16),
    ] {
        let scratch = Scratch::new();
        scratch.write("r.csv", saved);
        let read = roster::read(&scratch.path("r.csv"), &Hints::default());
        let names = Vec::from_iter(read.rows.iter().map(|row| &*row.name));
        assert_eq!((names, read.faults), (vec!["Zoë", "Lee, Bo"], vec![]));
        assert_eq!(read.rows[0].notes, [("club".to_owned(), "A".to_owned())]);
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause() {
    for (roster, keys, words) in [
        ("name,club\nAnn,A\n-----", "", "line 3: \"-----\" looks like a rule"),
        ("Id,Who\n1,Ann", "", "line 1 has \"Id\", \"Who\": set `roster_column`"),
        (
            "\nPilot,Player\nAnn,Bo",
            "",
            "line 2: the names could be under any of \"Pilot\", \"Player\"",
        ),
        ("name,Name\nAnn,Bo", "", "could be under any of"),
        ("name,club\nAnn,A", "roster_column = 'Tag'", "asks for \"Tag\", but line 1 has \"name\""),
        ("name\nAnn", "roster_column = 2", "line 4: `roster_column`: expected a heading"),
        ("name\nAnn", "roster_encoding = 'klingon'", "line 4: `roster_encoding` must name"),
        ("name\nAnn\n\n\nLee, Bo", "", "line 5: \"Bo\" is beyond the header's last column"),
        ("name,club\nAnn,\"two\nlines\"\n,B", "", "line 4: this row has no name"),
        ("name,club\nAnn,\"A\nBo,B\n", "", "line 2: a quote is opened here"),
        ("name\n\"Ann\nBo\"", "", "line 2: the name \"Ann Bo\" runs over"),
        ("Name,Cup\nDate,Friday\nName,Club\nAnn,A", "", "line 3: this looks like a second header"),
    ] {
        check(roster, keys, "").assert(2, &[words]);
    }
}
