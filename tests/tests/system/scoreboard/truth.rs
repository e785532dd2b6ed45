//! What the pages say of no-shows, rulings, draws and renamed bots.

use latehome_tests::process::eventually;

use crate::event::{Event, bots, planned};

/// The words of one part of a page, with a space in place of each tag.
fn words(event: &Event<'_>, part: &str) -> String {
    let html = String::from_utf8(event.get(&format!("/part/{part}")).1).unwrap();
    let texts = html.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
    Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ")
}

/// Waits until `part` has `expected` in it, and gives all its words.
#[track_caller]
fn says(event: &Event<'_>, part: &str, expected: &str) -> String {
    eventually(|| Some(words(event, part)).filter(|words| words.contains(expected)))
}

fn stage(keys: &str) -> String {
    format!("[[stage]]\nmap = 'map.toml'\n{keys}\n")
}

/// A bot that coasts, and so is home after any that thrusts.
fn coaster(name: &str) -> String {
    format!("[[bot]]\nname = '{name}'\ncommand = 'true'\n")
}

#[test]
fn a_no_show_has_not_flown_and_is_not_on_the_podium() {
    let heats = stage("kind = 'heats'\nsize = 2");
    let scratch = planned(
        &["Ann", "Bo"],
        &format!("seed = 1\nwait = 0\n{}{heats}", bots("forward", &["Cy"])),
    );
    // This seed puts Bo alone in the first heat.
    let event = Event::open(&scratch);
    event.admin("start --now");
    says(&event, "entrants", "Heat 1 · didn't fly");
    event.until("state", "held");
    event.admin("start --now");

    let front = says(&event, "front", "The podium 1 Cy");
    assert!(front.contains("The podium 1 Cy ‹"), "{front}");
    says(&event, "standings", "Ann no result");
    says(&event, "entrant-Bo", "You missed your last race");
    let standings = String::from_utf8(event.get("/part/standings").1).unwrap();
    assert_eq!(standings.matches("podium").count(), 1);
}

#[test]
fn a_ruling_shows_on_the_card_in_the_bracket_and_beside_the_champion_whom_it_came_too_late_for() {
    let entrants = bots("forward", &["Ann"]) + &coaster("Bo") + &coaster("Cy");
    let stages = stage("kind = 'qualifying'\nraces = 2\nadvance = 1") + &stage("kind = 'final'");
    let scratch = planned(&[], &(entrants + &stages));
    let event = Event::open(&scratch);
    assert_eq!(says(&event, "now", "wins"), "Ann wins");

    event.admin("disqualify Bo --race 2 --reason ramming");
    says(&event, "entrant-Bo", "You were disqualified from your last race");
    event.admin("penalty Ann --race 1 --seconds 500 --reason cutting");
    event.admin("penalty Ann --race 2 --seconds 500 --reason cutting");
    let bracket = says(&event, "bracket", "Ann +500 s in R1 +500 s in R2");
    assert!(bracket.contains("Bo disqualified from R2"), "{bracket}");
    says(&event, "now", "Ann wins After a ruling, Ann wouldn't have gone through to Final");
    for part in ["front", "standings"] {
        says(&event, part, "1 Ann Final: kept in despite a ruling");
    }
}

#[test]
fn a_drawn_match_is_called_a_draw_and_its_overtime_is_named() {
    let course = "[course]\nmode = 'flag'\nminutes = 0.02\nlength = 'short'\n";
    let entrants = bots("forward", &["Ann", "Bo"]);
    let scratch = planned(&[], &format!("seed = 1\n{course}{entrants}[[stage]]\nkind = 'final'"));
    let event = Event::open(&scratch);
    assert_eq!(event.server.event("results")["overtime"], true);
    says(&event, "now", " wins, ahead on ");
    for part in ["front", "races", "race-1"] {
        says(&event, part, "Drawn 0–0 after overtime");
    }
    says(&event, "race-1", "=1 ☼");
    assert_eq!(says(&event, "bracket", "=1").matches("=1").count(), 2);
    says(&event, "entrant-Ann", "You drew your last match");
}

#[test]
fn a_match_in_flight_says_that_it_is_level_and_in_overtime() {
    let course = "[course]\nmode = 'flag'\nminutes = 0.02\nlength = 'short'\n";
    let entrants = bots("forward", &["Bo"]);
    let scratch = planned(&["Ann"], &format!("{course}{entrants}[[stage]]\nkind = 'final'"));
    let event = Event::open(&scratch);
    let _ann = event.check_in("Ann", "forward");
    event.admin("start");
    says(&event, "front", "Final overtime, 0:5");
    says(&event, "entrant-Ann", "level for the lead");
}

#[test]
fn a_side_that_leaves_is_said_to_have_left() {
    let course = "[course]\nmode = 'flag'\nlength = 'short'\n";
    let entrants = bots("forward", &["Ann"]) + &coaster("Bo");
    let scratch = planned(&[], &format!("{course}{entrants}[[stage]]\nkind = 'final'"));
    let event = Event::open(&scratch);
    says(&event, "races", " won, as the others left");
    says(&event, "race-1", "left at 0:00");
    says(&event, "entrant-Ann", "You won your last match");
    says(&event, "entrant-Bo", "You left your last match");
}
