//! An evening in one lobby, in virtual time: nobody can hold it up, and nobody unwanted gets back in.

mod knockout;
mod show;
mod teams;

use std::sync::Arc;

use latehome::session::{Ending, Profile, Session};
use latehome_net::wire::{Command, Emote, Farewell, LobbyView, Role, StartRule, Wins};
use latehome_server::hosting::{Order, Settings};
use latehome_server::runtime::Club;
use latehome_shared::contest::{Rules, Spec, Venue};
use latehome_shared::flight::{Input, Rescue, Ship};
use latehome_shared::map::Map;
use latehome_shared::mode::Mode;
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::Pilot;
use latehome_shared::pilot::PilotKind::Forward;
use latehome_shared::replay::Replay;
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{course, dash, racing};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;

use crate::scratch::Scratch;

const HOST: usize = 0;

/// The first of `profiles` is the host.
fn party(settings: Settings, profiles: impl IntoIterator<Item = Profile>) -> Network {
    let host = Some(Network::seat(HOST).id());
    let mut network = Network::new(Settings { host, quorum: None, ..settings }, 1);
    network.step = std::time::Duration::from_millis(5);
    for profile in profiles {
        network.join(profile, Weather::CLEAN);
        network.wait(0.1);
    }
    network
}

fn session(network: &mut Network, machine: usize) -> &mut Session {
    &mut network.machines[machine].session
}

fn lobby(network: &Network) -> &LobbyView {
    network.machines[HOST].session.lobby().unwrap()
}

fn eager(name: &str) -> Profile {
    Profile { always_ready: true, ..Profile::person(name) }
}

/// A pilot who is always ready, and thrusts all the way with this share of full power.
fn paced(name: &str, power: f64) -> Profile {
    struct Paced(f64);
    impl Pilot for Paced {
        fn steer(&mut self, _: Tick, _: &Ship) -> Input {
            Input::thrusting(vec2(self.0, 0.0))
        }
    }
    Profile::automatic(name, Arc::new(move |_, _, _| Box::new(Paced(power))))
}

/// `count` pilots, called P0, P1 and so on, each slower than the one before.
fn field(count: usize) -> impl Iterator<Item = Profile> {
    (0..count).map(move |rank| paced(&format!("P{rank}"), 1.0 - rank as f64 / count as f64))
}

/// A server that races `map`, by rules that `change` has changed.
fn ruled(map: Map, change: impl FnOnce(&mut Rules)) -> Settings {
    let mut settings = racing(map, 0);
    change(&mut settings.rules);
    settings
}

/// Waits until the host has been told of so many `races`.
fn after_races(network: &mut Network, races: usize) {
    network.until(200.0, |network| network.machines[HOST].results.len() == races);
}

fn named(name: &str) -> Map {
    Map { name: name.to_owned(), ..dash(100.0) }
}

fn with_playlist(names: &[&str], vote: bool) -> Settings {
    let playlist = names.iter().map(|name| Some(course(named(name)))).collect();
    let rules = Rules { vote, ..Spec { venue: Venue::File, ..Spec::default() }.into() };
    Settings { playlist, rules, ..Settings::new(0) }
}

fn raced(network: &Network) -> Vec<&str> {
    network.replays.iter().map(|replay| replay.map.name.as_str()).collect()
}

#[test]
fn an_idle_host_is_waited_for_thirty_seconds_from_their_last_change() {
    let mut network = party(racing(dash(900.0), 0), [Profile::person("Host"), eager("Al")]);
    network.wait(20.0);
    assert_eq!(lobby(&network).start, StartRule::Within(10));
    session(&mut network, HOST).command(Command::SkipCourse);
    let waited = network.until(40.0, |network| network.tick().is_some());
    assert!((30.0..30.5).contains(&waited), "{waited}");
}

#[test]
fn a_stuck_pilot_can_respawn_or_give_up_and_the_replay_verifies() {
    let mut map = dash(600.0);
    map.start.velocity = Vec2::ZERO;
    let mut network = party(racing(map, 0), [eager("Al"), eager("Bo")]);
    network.until(9.0, |network| network.tick() > Some(20));
    session(&mut network, 0).steer(Input::asking(Rescue::Respawn));
    session(&mut network, 1).steer(Input::asking(Rescue::GiveUp));
    network.until(20.0, |network| !network.replays.is_empty());

    let replay = Replay::from_bytes(&network.replays[0].to_bytes()).unwrap();
    let [al, bo] = &replay.results[..] else { panic!() };
    assert!(matches!(al.outcome, Outcome::Finished { .. }) && al.crashes == 1);
    // He never left the start, which is 600 px and a ship's radius from Earth.
    assert_eq!((bo.outcome, bo.crashes), (Outcome::Unfinished { distance_left: 613 }, 0));
    assert_eq!(replay.verify(), Ok(()));
}

#[test]
fn the_host_can_restart_or_abandon_a_race_and_a_guest_cannot() {
    let mut network = party(racing(dash(9000.0), 0), ["Host", "Al"].map(Profile::person));
    session(&mut network, HOST).command(Command::Start);
    network.until(9.0, |network| network.tick() > Some(20));
    for (machine, command, expected) in [
        (1, Command::Abandon, Some(true)),
        (HOST, Command::Restart, Some(false)),
        (HOST, Command::Abandon, None),
    ] {
        session(&mut network, machine).command(command);
        network.wait(0.5);
        assert_eq!(network.tick().map(|tick| tick > 0), expected);
        assert_eq!(network.machines[1].session.flight().is_some(), expected.is_some());
    }
    assert!(network.replays.is_empty());
}

#[test]
fn a_kick_lasts_under_any_name_until_the_host_relents_and_watchers_can_be_kicked() {
    let watcher = Profile { role: Role::Spectator, ..Profile::person("Eve") };
    let mut network = party(racing(dash(900.0), 0), [Profile::person("Host"), watcher]);
    assert_eq!(lobby(&network).spectators, ["Eve"]);
    session(&mut network, HOST).command(Command::Kick("Eve".to_owned()));
    network.wait(0.1);
    assert_eq!(network.machines[1].session.ending(), Some(&Ending::Farewell(Farewell::Kicked)));

    let return_as = |network: &mut Network, name: &str| {
        let machine = network.join(Profile::person(name), Weather::CLEAN);
        network.machines[machine].address = network.machines[1].address;
        network.wait(0.2);
        network.machines[machine].session.ending().cloned()
    };
    assert_eq!(return_as(&mut network, "Not Eve"), Some(Ending::Farewell(Farewell::KeptOut)));
    assert!(network.bans.is_empty(), "only a ban is stored");
    session(&mut network, HOST).command(Command::ReadmitAll);
    network.wait(0.1);
    assert_eq!(return_as(&mut network, "Eve"), None);
}

#[test]
fn a_ban_spares_others_at_a_shared_address_and_outlasts_a_restart() {
    let mut network = Network::new(racing(dash(900.0), 9), 1);
    for name in ["Al", "Eve"] {
        let machine = network.join(Profile::person(name), Weather::CLEAN);
        network.machines[machine].address = [10, 0, 0, 7].into();
    }
    network.wait(0.2);
    network.server.handle_order(network.now(), Order::Ban("eve".to_owned())).unwrap();
    network.wait(0.2);
    network.restart_server(Settings { bans: network.bans.clone(), ..racing(dash(900.0), 9) });
    (0..2).for_each(|machine| network.restart(machine));
    network.wait(0.5);
    assert!(network.machines[0].session.welcome().is_some());
    assert_eq!(network.machines[1].session.ending(), Some(&Ending::Farewell(Farewell::KeptOut)));
}

#[test]
fn a_pilot_who_is_thrown_out_and_forgotten_in_mid_race_is_not_in_the_cups_standings() {
    let settings = racing(dash(900.0), 0);
    let settings = Settings { rules: Rules { cup: 1, ..settings.rules }, ..settings };
    let mut network = party(settings, [eager("Al"), eager("Eve")]);
    network.until(9.0, |network| network.tick() > Some(5));
    for order in [Order::Ban("Eve".to_owned()), Order::Forget(vec!["Eve".to_owned()])] {
        network.server.handle_order(network.now(), order).unwrap();
    }
    network.until(9.0, |network| !network.machines[HOST].results.is_empty());
    assert_eq!(Vec::from_iter(network.cups[0].iter().map(|row| &*row.name)), ["Al"]);
    assert_eq!(Vec::from_iter(lobby(&network).tally.iter().map(|row| &*row.name)), ["Al"]);
}

#[test]
fn those_who_know_the_password_are_told_the_code_of_the_clubs_page() {
    let page_code = Some("4821-K7QM-3XPD".parse().unwrap());
    for password in [Some("orbit".to_owned()), None] {
        let al = Profile::person("Al").knowing(password.clone(), None);
        let settings = Settings { password: password.clone(), page_code, ..racing(dash(900.0), 0) };
        let network = party(settings, [al]);
        let chat = &network.machines[HOST].session.news().chat;
        let is_told = chat.iter().any(|line| line.words.ends_with("4821-K7QM-3XPD"));
        assert_eq!(is_told, password.is_some());
    }
}

#[test]
fn a_playlist_goes_round_and_a_cup_keeps_its_place_in_it_through_a_restart() {
    let settings = || {
        let settings = with_playlist(&["A", "B", "C"], false);
        Settings { rules: Rules { cup: 9, ..settings.rules }, ..settings }
    };
    let mut network = party(settings(), [paced("Al", 1.0)]);
    network.until(30.0, |network| network.replays.len() == 2);
    network.restart_server(Settings { resume: network.cup.clone(), ..settings() });
    network.until(40.0, |network| network.replays.len() == 4);
    assert_eq!(raced(&network), ["A", "B", "C", "A"]);
}

#[test]
fn the_course_with_the_most_votes_is_raced_and_the_next_ballot_follows_it() {
    let names = ["Al", "Bo", "Cy"];
    let mut network = party(with_playlist(&["A", "B", "C", "D"], true), names.map(Profile::person));
    let ballot = |network: &Network| {
        let news = network.machines[1].session.news();
        Vec::from_iter(news.ballot.iter().map(|sketch| sketch.name.clone()))
    };
    assert_eq!(ballot(&network), ["A", "B", "C"]);
    for (machine, choice) in [0, 1, 1].into_iter().enumerate() {
        session(&mut network, machine).vote(choice);
        session(&mut network, machine).set_ready(true);
    }
    network.until(20.0, |network| !network.replays.is_empty());
    network.wait(0.5);
    assert_eq!(raced(&network), ["B"]);
    assert_eq!(ballot(&network), ["C", "D", "A"]);
    assert!(lobby(&network).pilots.iter().all(|pilot| pilot.vote.is_none()));
}

#[test]
fn a_cup_ends_with_standings_awards_and_a_tally_that_follow_a_change_of_name() {
    let settings = racing(dash(900.0), 0);
    let rules = Rules { cup: 2, bots: 2, bot_pilot: Forward, ..settings.rules };
    let mut network = party(Settings { rules, ..settings }, [eager("Al"), eager("Bo")]);
    let dawdle = |network: &mut Network| {
        network.until(40.0, |network| network.tick() == Some(5));
        session(network, HOST).steer(Input::asking(Rescue::Respawn));
        session(network, HOST).steer(Input::thrusting(vec2(1.0, 0.0)));
        network.until(30.0, |network| network.tick().is_none());
        network.wait(0.2);
    };
    dawdle(&mut network);
    session(&mut network, HOST).rename("Alice");
    dawdle(&mut network);

    assert_eq!(network.machines[HOST].session.welcome().unwrap().name, "Alice");
    let standings = network.cups[0].iter().map(|row| (row.place, row.name.as_str(), row.points));
    assert_eq!(
        Vec::from_iter(standings),
        [(1, "Bo", 4), (2, "Alice", 2)],
        "the bot won both races"
    );
    let LobbyView { awards, tally, .. } = lobby(&network);
    let awarded = |title| awards.iter().find(|award| award.title == title).unwrap();
    assert_eq!(
        (&*awarded("Crash tester").name, &*awarded("Crash tester").deed),
        ("Alice", "crashed 2 times")
    );
    assert_eq!(awarded("Safe hands").name, "Bo");
    assert_eq!(tally, &[Wins { name: "Bo".to_owned(), cups: 1, races: 0 }]);
}

#[test]
fn an_emote_in_flight_reaches_everyone() {
    let mut network = party(racing(dash(9000.0), 0), [eager("Al"), eager("Bo")]);
    network.until(9.0, |network| network.tick() > Some(5));
    session(&mut network, 0).emote(Emote::CatchMe);
    network.wait(0.1);
    let news = network.machines[1].session.news();
    assert_eq!((&*news.emotes[0].name, &*news.emotes[0].words), ("Al", "Catch me!"));
}

#[test]
fn a_filler_leaves_for_each_person_after_the_first_and_no_colour_changes_all_evening() {
    let settings = || ruled(dash(100.0), |rules| (rules.bots, rules.cup) = (3, 99));
    let mut network = party(settings(), [paced("P0", 1.0)]);
    let (mut colours, mut bots) = (std::collections::BTreeMap::new(), Vec::new());
    for race in 1..=7 {
        after_races(&mut network, race);
        let replay = network.replays.last().unwrap();
        bots.push(replay.entrants.iter().filter(|entrant| entrant.filler).count());
        for (entrant, livery) in replay.entrants.iter().zip(replay.liveries()) {
            assert_eq!(
                *colours.entry(entrant.name.clone()).or_insert(livery.colour),
                livery.colour
            );
        }
        match race {
            ..5 => _ = network.join(paced(&format!("P{race}"), 1.0), Weather::CLEAN),
            5 => network.restart(2),
            _ => network.restart_server(Settings {
                resume: network.cup.clone(),
                quorum: Some(5),
                ..settings()
            }),
        }
    }
    assert_eq!(bots, [3, 2, 1, 0, 0, 0, 0]);
    assert_eq!(std::collections::BTreeSet::from_iter(colours.values()).len(), 8);
}

#[test]
fn a_pilot_with_no_points_who_reloads_is_still_ready_and_keeps_their_colour() {
    let mut network = party(racing(dash(900.0), 0), ["Host", "Al", "Bo"].map(Profile::person));
    session(&mut network, 2).set_ready(true);
    network.wait(0.2);
    let before = lobby(&network).pilots[2].clone();
    for machine in [1, 2] {
        network.server.handle_disconnected(network.now(), network.peer(machine), true);
    }
    network.restart(2);
    network.wait(0.5);
    assert_eq!(lobby(&network).pilots[1], before);
    assert!(before.ready && session(&mut network, 2).news().is_ready);
}

#[test]
fn a_person_who_is_home_waits_twenty_seconds_for_the_next_and_no_longer() {
    let mut map = dash(600.0);
    (map.start.velocity, map.race.cutoff) = (Vec2::ZERO, 10.0);
    let mut network = party(racing(map, 0), ["Al", "Bo", "Idle"].map(eager));
    network.until(9.0, |network| network.tick() > Some(0));
    for machine in [0, 1] {
        session(&mut network, machine).steer(Input::thrusting(vec2(1.0, 0.0)));
        network.wait(15.0);
    }
    let told = session(&mut network, 2).flight().unwrap().cutoff();
    after_races(&mut network, 1);
    let replay = &network.replays[0];
    let Outcome::Finished { earth, .. } = replay.results[1].outcome else { panic!() };
    let waited = f64::from(replay.end.0) / 50.0 - earth.seconds();
    assert!((20.0..20.03).contains(&waited), "{waited}");
    assert_eq!((told, replay.verify()), (Some(replay.end), Ok(())));
}

#[test]
fn a_moment_of_steering_help_marks_a_race_unless_help_is_forbidden() {
    for is_allowed in [true, false] {
        let settings = ruled(dash(900.0), |rules| rules.assist = is_allowed);
        let mut network = party(settings, ["Al", "Bo", "Cy"].map(eager));
        session(&mut network, 0).set_assisted(true);
        network.until(9.0, |network| network.tick() > Some(20));
        assert_eq!(session(&mut network, 0).is_assisted(), is_allowed);
        [true, false].into_iter().for_each(|is_on| session(&mut network, 1).set_assisted(is_on));
        after_races(&mut network, 1);
        let news = session(&mut network, 2).news();
        assert_eq!(
            ["Al", "Bo", "Cy"].map(|name| news.was_assisted(name)),
            [is_allowed, is_allowed, false]
        );
    }
}

#[test]
fn an_assisted_run_sets_no_record_in_a_race_or_a_time_attack() {
    for mode in [Mode::Race, Mode::TimeAttack { seconds: 6 }] {
        let (scratch, settings) =
            (Scratch::new(), ruled(dash(900.0), |rules| rules.spec.mode = mode));
        let mut club = Club::open(&scratch.path("")).unwrap();
        let mut network = party(settings, ["Al", "Bo"].map(eager));
        network.disk = Box::new(move |changes| {
            Some(club.store(changes).map(drop).map_err(|it| it.to_string()))
        });
        session(&mut network, 0).set_assisted(true);
        after_races(&mut network, 1);
        let database = rusqlite::Connection::open(scratch.path("club.db")).unwrap();
        let holders =
            database.query_row("SELECT group_concat(holder) FROM times", [], |row| row.get(0));
        assert_eq!(holders, Ok("Bo".to_owned()));
    }
}
