//! The show between races, and the lessons.

use latehome::session::LastReplay;
use latehome_net::wire::Lesson;
use latehome_net::wire::ShowPhase::{self, Moment, NextCourse, Podium, Standings, Vote, Winner};

use super::*;

fn phase(network: &Network) -> Option<ShowPhase> {
    network.machines[HOST].session.news().show.map(|show| show.phase)
}

/// Each phase from now until the next race, and how many whole seconds it lasted.
fn programme(network: &mut Network) -> Vec<(ShowPhase, u32)> {
    let phases = std::iter::from_fn(|| {
        let on = phase(network)?;
        Some((on, network.until(60.0, |network| phase(network) != Some(on)).round() as u32))
    });
    phases.collect()
}

fn voting_cup(races: u16) -> Settings {
    let mut settings = with_playlist(&["A", "B", "C"], true);
    settings.rules.cup = races;
    settings
}

#[test]
fn one_thing_is_shown_at_a_time_and_a_cup_ends_on_its_podium() {
    let mut network = party(voting_cup(2), [eager("Al")]);
    after_races(&mut network, 1);
    let between_races = [(Winner, 5), (Moment, 11), (Standings, 7), (Vote, 12), (NextCourse, 6)];
    assert_eq!(programme(&mut network), between_races);
    after_races(&mut network, 2);
    let line = &lobby(&network).table[0];
    assert_eq!((line.points_before, line.points), (1, 2));
    let between_cups = [(Winner, 5), (Moment, 11), (Podium, 15), (Vote, 12), (NextCourse, 6)];
    assert_eq!(programme(&mut network), between_cups);
}

#[test]
fn a_script_or_a_lobby_of_programs_is_not_held_up_by_the_show() {
    for (pilot, quorum, races) in
        [(paced("Al", 1.0), None, None), (eager("Al"), Some(1), None), (eager("Al"), None, Some(9))]
    {
        let mut network = Network::new(Settings { quorum, races, ..voting_cup(5) }, 1);
        network.join(pilot, Weather::CLEAN);
        after_races(&mut network, 1);
        assert!(network.until(9.0, |network| network.tick().is_some()) < 5.1);
    }
}

#[test]
fn the_host_skips_to_the_vote_which_makes_voters_ready_and_ends_once_all_have_voted() {
    let mut network = party(voting_cup(5), ["Host", "Al"].map(Profile::person));
    session(&mut network, HOST).command(Command::Start);
    after_races(&mut network, 1);
    for (machine, expected) in [(1, Winner), (HOST, Moment), (HOST, Standings), (HOST, Vote)] {
        session(&mut network, machine).command(Command::NextPhase);
        network.wait(0.1);
        assert_eq!(phase(&network), Some(expected));
    }
    (0..2).for_each(|machine| session(&mut network, machine).vote(2));
    assert!(network.until(3.0, |network| phase(network) == Some(NextCourse)) > 1.9);
    assert_eq!(session(&mut network, 1).news().next_course.as_ref().unwrap().map().name, "A");
    (0..2).for_each(|machine| session(&mut network, machine).vote(0));
    assert_eq!(programme(&mut network), [(NextCourse, 6)]);
    after_races(&mut network, 2);
    assert_eq!(
        raced(&network),
        ["A", "A"],
        "the ballot was B, C and A, and late votes don't count"
    );
}

#[test]
fn someone_who_looks_away_holds_the_next_race_up_for_fifteen_seconds() {
    let mut network = party(voting_cup(5), [eager("Al"), Profile::person("Idle")]);
    after_races(&mut network, 1);
    assert_eq!(programme(&mut network).last(), Some(&(NextCourse, 15)));
}

#[test]
fn the_podium_stays_and_a_reload_or_a_late_projector_gets_it_with_the_replay() {
    let mut network = party(voting_cup(1), [Profile::person("Host")]);
    session(&mut network, HOST).command(Command::Start);
    after_races(&mut network, 1);
    network.wait(90.0);
    network.restart(HOST);
    network.join(Profile { role: Role::Spectator, ..Profile::person("Wall") }, Weather::CLEAN);
    network.wait(0.5);
    (0..2).for_each(|machine| session(&mut network, machine).ask_for_replay());
    network.wait(0.5);
    for news in network.machines.iter().map(|machine| machine.session.news()) {
        assert_eq!(news.show.unwrap().phase, Podium);
        assert_eq!(news.lobby.as_ref().unwrap().standings(), [(1, "Host", 1)]);
        assert_eq!(news.recap.as_ref().unwrap().lines[0].standing, network.replays[0].results[0]);
        assert_eq!(news.replay, LastReplay::Here(network.replays[0].to_bytes().into()));
    }
}

#[test]
fn a_host_can_come_back_as_the_projector_and_then_as_a_pilot() {
    let mut network = party(racing(dash(900.0), 0), [Profile::person("Host")]);
    for (role, pilots) in [(Role::Spectator, 0), (Role::Pilot, 1)] {
        let profile = Profile { role, ..Profile::person("Host") };
        network.machines[HOST].session = Session::new(profile, network.now());
        network.wait(0.5);
        assert_eq!(lobby(&network).pilots.len(), pilots);
        assert!(session(&mut network, HOST).news().is_host());
    }
}

#[test]
fn flying_and_then_guns_are_tried_once_for_no_points_before_they_count() {
    let mut settings = with_playlist(&["A", "B"], false);
    let armed = course(named("B")).with_options(false, true);
    settings.playlist = [settings.playlist[0].clone(), Some(Arc::new(armed))].into();
    (settings.rules.cup, settings.rules.lessons, settings.rules.bots) = (2, true, 1);
    let mut network = party(settings, [eager("Al")]);
    let mut rounds = Vec::new();
    for race in 1..=5 {
        network.until(90.0, |network| network.tick() > Some(0));
        let lesson = lobby(&network).lesson;
        session(&mut network, HOST).steer(Input::thrusting(vec2(1.0, 0.0)));
        after_races(&mut network, race);
        rounds.push((lesson, lobby(&network).flown));
    }
    assert_eq!(
        rounds,
        [(Some(Lesson::Flying), 0), (None, 1), (Some(Lesson::Guns), 1), (None, 2), (None, 1)]
    );
    assert_eq!(raced(&network), ["First flight", "A", "Target practice", "B", "A"]);
    let one_key = network.replays[0].results.iter().find(|line| line.name == "Al").unwrap();
    let Outcome::Finished { earth, .. } = one_key.outcome else { panic!("{one_key:?}") };
    assert!(one_key.crashes == 0 && earth.seconds() < 30.0, "{one_key:?}");
}

#[test]
fn someone_who_comes_long_after_everyone_has_gone_finds_a_lobby_and_not_an_old_podium() {
    let mut network = party(voting_cup(1), [eager("Al")]);
    after_races(&mut network, 1);
    network.machines[HOST].stalled = true;
    network.wait(90.0);
    let late = network.join(Profile::person("Bo"), Weather::CLEAN);
    network.wait(0.5);
    let news = session(&mut network, late).news();
    assert!(news.lobby.is_some() && news.show.is_none() && news.recap.is_none());
}

#[test]
fn a_change_of_course_in_the_show_opens_the_vote_again() {
    let mut network = party(voting_cup(5), [eager("Al")]);
    after_races(&mut network, 1);
    network.until(60.0, |network| phase(network) == Some(NextCourse));
    session(&mut network, HOST).command(Command::SkipCourse);
    network.wait(0.1);
    assert_eq!(programme(&mut network), [(Vote, 12), (NextCourse, 6)]);
}
