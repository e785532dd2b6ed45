//! Rulings from several hands: each is made once, after a forecast, and under its maker's name.

use std::thread;

use latehome_tests::process::eventually;
use serde_json::{Value, json};

use super::{Volunteer, before_the_final, three_bots};
use crate::event::{Event, column, export};

#[test]
fn a_request_that_is_sent_again_is_answered_alike_and_obeyed_once() {
    let scratch = three_bots();
    let event = before_the_final(&scratch);
    let [pat, sam] = ["Pat", "=Sam"].map(|name| Volunteer::at(&event, name, "organiser"));
    let (id, order) = (["Idempotency-Key: 7"], ["adjust", "Last", "--points=1", "--reason=fair"]);
    let answers = thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(|| pat.try_with(&id, &order))).map(|it| it.join().unwrap())
    });
    assert!(answers[0].0 == 200 && answers.iter().all(|answer| *answer == answers[0]));
    assert_eq!(pat.try_with(&id, &["hold"]).0, 422);
    // One volunteer's id is nothing to do with another's.
    assert_eq!(sam.try_with(&id, &order).1["number"], 4);

    assert_eq!(column(&export(&scratch, "data")["rulings"], "made_by"), "admin admin Pat =Sam");
    let table = scratch.run("tournament export --data data --csv --table rulings").stdout;
    assert!(table.trim_end().ends_with("fair,false,'=Sam"), "{table}");
    eventually(|| {
        String::from_utf8(event.get("/races").1).unwrap().contains("by <bdi>=Sam").then_some(())
    });
}

#[test]
fn a_forecast_changes_nothing_and_is_what_the_ruling_then_does() {
    let scratch = three_bots();
    let event = before_the_final(&scratch);
    let pat = Volunteer::at(&event, "Pat", "organiser");
    let before = export(&scratch, "data");
    let forecast = pat.give("disqualify fast --race 1 --dry-run");
    assert_eq!(export(&scratch, "data"), before);
    assert_eq!(forecast["text"], "Fast is disqualified from race 1");
    for effect in
        ["Goes through from Qualifying: Last", "No longer goes through from Qualifying: Fast"]
    {
        assert!(forecast["effects"].as_array().unwrap().contains(&json!(effect)), "{forecast}");
    }
    assert_eq!(column(&forecast["results"], "name"), "Slow Last Fast");

    pat.give(&format!("disqualify fast --race 1 --reason cut --after {}", forecast["after"]));
    let after = export(&scratch, "data");
    let place = |export: &Value, name: &Value| {
        let mut lines = export["standings"].as_array().unwrap().iter();
        lines.find(|line| line["name"] == *name).unwrap()["place"].clone()
    };
    let shifts = forecast["standings"].as_array().unwrap();
    assert!(shifts.len() >= 2, "{forecast}");
    for shift in shifts {
        assert_eq!(shift["now"]["place"], place(&before, &shift["name"]));
        assert_eq!(shift["then"]["place"], place(&after, &shift["name"]));
    }
}

#[test]
fn a_ruling_is_refused_if_another_has_come_since_its_forecast_even_across_a_restart() {
    let scratch = three_bots();
    let event = before_the_final(&scratch);
    let [pat, sam] = ["Pat", "Sam"].map(|name| Volunteer::at(&event, name, "organiser"));
    let order = "penalty Fast --race 1 --seconds 5 --reason cut";
    let confirmation =
        format!("{order} --after {}", pat.give(&format!("{order} --dry-run"))["after"]);
    sam.give("announce Pizza");
    sam.give(&confirmation);
    pat.is_refused(&confirmation, 400, "Sam has ruled: Fast has 5 s added in race 1");

    drop(event);
    let event = Event::open(&scratch);
    let sam = Volunteer { site: event.text("scoreboard").into(), ..sam };
    sam.is_refused(&confirmation, 400, "Sam has ruled");
    assert_eq!(column(&sam.give("rulings")["rulings"], "action"), "hold void announce penalty");
}
