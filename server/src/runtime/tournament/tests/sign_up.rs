//! People who enter themselves.

use super::simulation::Simulation;
use crate::tournament::{Action, Contestant, NoPlace, TournamentRequest};

const TOKEN: Option<&str> = Some("a secret of Ann's own");

fn code(simulation: &mut Simulation, name: &str, token: Option<&str>) -> Result<String, NoPlace> {
    simulation.sign_up(name, token).map(|place| place.code.unwrap())
}

fn taken(name: &str) -> Result<String, NoPlace> {
    Err(NoPlace::Taken(name.to_owned()))
}

#[test]
fn a_tournament_that_nobody_has_joined_yet_waits_and_closes_with_its_first_race() {
    let mut simulation = Simulation::open_to(8, Vec::new());
    assert_eq!(simulation.status()["state"], "held");
    simulation.ask(TournamentRequest::Start { now: false }).unwrap();
    assert_eq!(simulation.status()["headline"], "Waiting for people to sign up");

    simulation.rule(Action::Hold).unwrap();
    let anns = code(&mut simulation, "Ann", TOKEN);
    code(&mut simulation, "Bo", None).unwrap();
    simulation.check_everyone_in();
    simulation.ask(TournamentRequest::Start { now: true }).unwrap();
    assert_eq!(simulation.under_way[0].1.len(), 2);
    assert_eq!(code(&mut simulation, "Cy", None), Err(NoPlace::Closed));
    assert_eq!(code(&mut simulation, "Ann", TOKEN), anns);
}

#[test]
fn a_code_is_given_again_only_for_its_own_token_and_only_until_it_is_reissued() {
    let mut simulation = Simulation::open_to(8, vec![Contestant::person("Bill")]);
    let anns = code(&mut simulation, " Ann\n", TOKEN).unwrap();
    code(&mut simulation, "Cy", None).unwrap();
    simulation.crash();
    assert_eq!(code(&mut simulation, "ann", TOKEN), Ok(anns));
    assert_eq!(simulation.stored().entrants.len(), 3);

    for (name, token, holder) in [
        ("Ann", None, "Ann"),
        ("ANN", Some("somebody else's secret"), "Ann"),
        ("\u{410}nn", TOKEN, "Ann"),
        ("Cy", None, "Cy"),
        ("Bill", TOKEN, "Bill"),
        ("BiII", None, "Bill"),
    ] {
        assert_eq!(code(&mut simulation, name, token), taken(holder));
    }
    simulation.rule(Action::Reissue { name: "Ann".into() }).unwrap();
    assert_eq!(code(&mut simulation, "Ann", TOKEN), taken("Ann"));
}

#[test]
fn the_limit_leaves_the_roster_out_and_a_withdrawal_frees_a_place() {
    let mut simulation = Simulation::open_to(1, vec![Contestant::person("Bill")]);
    let anns = code(&mut simulation, "Ann", TOKEN);
    assert_eq!(code(&mut simulation, "Cy", None), Err(NoPlace::Full));
    assert_eq!(code(&mut simulation, "Ann", TOKEN), anns);
    simulation.rule(Action::Withdraw { name: "Ann".into() }).unwrap();
    assert_eq!(simulation.status()["sign_up"]["places_left"], 1);
    code(&mut simulation, "Cy", None).unwrap();
}

#[test]
fn nobody_is_given_a_place_that_has_a_bad_name_or_is_not_on_the_disk() {
    let mut simulation = Simulation::open_to(8, Vec::new());
    for name in ["", " \u{200b}", &"x".repeat(65)] {
        assert!(matches!(code(&mut simulation, name, None), Err(NoPlace::BadName(_))));
    }
    simulation.is_disk_full = true;
    assert_eq!(code(&mut simulation, "Ann", TOKEN), Err(NoPlace::Unstored));
    assert_eq!(simulation.status()["people"], 0);
    simulation.is_disk_full = false;
    code(&mut simulation, "Ann", TOKEN).unwrap();
    assert_eq!(simulation.stored().entrants[0].name, "Ann");
}
