//! Deathmatch and capture the flag on a server: in virtual time, and with the real programs.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use latehome::scene::replay_cursor::ReplayCursor;
use latehome::scene::{Player, PracticeContest, Scene};
use latehome::session::{Ending, Profile};
use latehome_net::wire::Role;
use latehome_server::hosting::Settings;
use latehome_shared::arena::{Event, FlagState};
use latehome_shared::contest::{Rules, Spec, Venue};
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, Rescue, Ship, ShipId, Weapon};
use latehome_shared::livery::Livery;
use latehome_shared::map::{Map, Team};
use latehome_shared::mode::Mode;
use latehome_shared::outcome::Outcome;
use latehome_shared::pilot::{Pilot, PilotKind, StepBudget, Surroundings};
use latehome_shared::race::Race;
use latehome_shared::time::Tick;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{course, dash, empty_arena, racing};
use latehome_tests::network::Network;
use latehome_tests::process::Process;
use latehome_tests::weather::Weather;

use crate::scratch::Scratch;

fn serving(map: Map, mode: Mode, pilots: u16) -> Settings {
    let mut settings = racing(map, pilots);
    settings.rules.spec.mode = mode;
    settings
}

fn network(
    settings: Settings,
    profiles: impl IntoIterator<Item = Profile>,
    weather: Weather,
) -> Network {
    let mut network = Network::new(settings, 1);
    network.step = Duration::from_millis(5);
    for profile in profiles {
        let index = network.join(profile, weather);
        network.until(9.0, |network| network.machines[index].session.welcome().is_some());
    }
    network
}

fn eager(name: &str) -> Profile {
    Profile { always_ready: true, ..Profile::person(name) }
}

fn race(network: &Network) -> &Race {
    network.server.races().next().unwrap()
}

fn sides(network: &Network) -> [Vec<&str>; 2] {
    let race = race(network);
    let present = |id: &ShipId| !race.ships()[id.index()].has_given_up();
    let name = |id: ShipId| race.entrants()[id.index()].name.as_str();
    Team::ALL
        .map(|team| race.arena().unwrap().tally.members(team).filter(present).map(name).collect())
}

#[test]
fn over_bad_wifi_a_towed_flag_is_predicted_to_the_bit_and_its_capture_reaches_everyone() {
    let settings = serving(empty_arena(), Mode::Flag { seconds: 25 }, 2);
    let watcher = Profile { role: Role::Spectator, ..Profile::person("Eve") };
    let profiles = [watcher, Profile::bot("Al", PilotKind::Ace), eager("Bo")];
    let mut network = network(settings, profiles, Weather::BAD);
    network.until(20.0, |network| network.tick() > Some(20));
    let (mut scene, mut towed) = (Scene::new(network.machines[0].session.flight().unwrap()), 0);
    network.until(24.0, |network| {
        let flight = network.machines[0].session.flight().unwrap();
        scene.update(flight, network.now());
        let (shown, flag) =
            (scene.arena.as_ref().unwrap(), race(network).arena().unwrap().flags[1]);
        if flag.carrier().is_some() && shown.flags[1].flag.carrier().is_some() {
            towed += 1;
            assert!((shown.flags[1].position - flag.position()).length() < 60.0);
        }
        shown.tally.team_score(Team::Sun) == 1
    });
    assert!(towed > 100, "the watcher saw it towed in {towed} frames");
    let own = network.machines[1].session.flight().unwrap().own_ship().unwrap();
    assert_eq!([own.corrections(), own.flag_corrections()], [Vec2::ZERO; 2]);

    network.join(eager("Cy"), Weather::BAD);
    network.until(40.0, |network| network.machines.iter().all(|it| !it.results.is_empty()));
    let winner = &network.replays[0].results[0];
    let Outcome::Fought { score: 1.., team: Some(Team::Sun), .. } = winner.outcome else {
        panic!("{winner:?}")
    };
    for machine in &network.machines {
        let tally = &machine.session.flight().unwrap().arena().unwrap().arena.tally;
        assert_eq!(tally.outcome(ShipId(0)), winner.outcome);
    }
    network.replays[0].verify().unwrap();
    network.until(20.0, |network| network.tick().is_some());
    assert_eq!(race(&network).entrants().len(), 3, "the latecomer is dealt in");
}

#[test]
fn the_mass_drivers_trigger_lets_go_of_the_flag_at_once_on_the_pilots_own_screen() {
    let settings = serving(empty_arena(), Mode::FLAG, 2);
    let mut network = network(settings, [eager("Al"), eager("Bo")], Weather::BAD);
    network.until(20.0, |network| network.tick() > Some(200));
    network.machines[0].session.steer(Input::thrusting(vec2(0.5, 0.0)));
    let state = |network: &Network| race(network).arena().unwrap().flags[1].state;
    network.until(20.0, |network| state(network) == FlagState::Towed { by: ShipId(0) });
    let is_towing = |network: &Network| {
        network.machines[0].session.flight().unwrap().own_ship().unwrap().towed_flag().is_some()
    };
    assert!(is_towing(&network), "it is taken before the server can have said so");
    network.machines[0].session.steer(Input::COAST.with_trigger(Some(Weapon::Driver)));
    network.until(0.05, |network| !is_towing(network));
    network.until(1.0, |network| matches!(state(network), FlagState::Loose { .. }));
}

#[test]
fn people_are_split_between_even_teams_in_every_match_of_a_cup() {
    let mut settings = serving(empty_arena(), Mode::Flag { seconds: 1 }, 2);
    settings.rules.bots = 3;
    let mut network = network(settings, [eager("Al"), eager("Bo")], Weather::CLEAN);
    network.step = Duration::from_millis(20);
    for flown in 1..=4 {
        network.until(20.0, |network| network.tick().is_some());
        for side in sides(&network) {
            assert_eq!(side.iter().map(|name| name.ends_with("(bot)")).filter(|&is| is).count(), 1);
            assert_eq!(side.len(), 2, "{side:?}");
        }
        network.until(90.0, |network| network.replays.len() == flown);
    }
}

#[test]
fn pilots_who_drop_out_leave_the_match_the_teams_even_out_and_they_can_come_back() {
    let settings = serving(empty_arena(), Mode::FLAG, 6);
    let profiles = ["Al", "Bo", "Cy", "Di", "Ed", "Flo"].map(eager);
    let mut network = network(settings, profiles, Weather::CLEAN);
    network.until(20.0, |network| network.tick() > Some(20));
    assert_eq!(sides(&network), [["Al", "Cy", "Ed"], ["Bo", "Di", "Flo"]]);
    (network.machines[1].weather, network.machines[3].weather) = (Weather::DOWN, Weather::DOWN);
    network.until(20.0, |network| sides(network)[1] == ["Flo"]);
    network.machines[0].session.steer(Input::asking(Rescue::Respawn));
    network.until(9.0, |network| sides(network) == [["Cy", "Ed"], ["Al", "Flo"]]);

    network.machines[1].weather = Weather::CLEAN;
    network.until(20.0, |network| sides(network)[1] == ["Al", "Bo", "Flo"]);
    let tally = |network: &Network| race(network).arena().unwrap().tally.clone();
    assert_eq!(tally(&network).fighter(ShipId(1)).deaths, 0);
    network.wait(0.5);
    assert_eq!(
        network.machines[1].session.flight().unwrap().arena().unwrap().arena.tally,
        tally(&network)
    );
}

#[test]
fn when_one_side_drops_out_the_match_ends_and_the_other_wins_the_points() {
    let mut settings = serving(empty_arena(), Mode::FLAG, 4);
    settings.rules.cup = 1;
    let mut network = network(settings, ["Al", "Bo", "Cy", "Di"].map(eager), Weather::CLEAN);
    network.step = Duration::from_millis(20);
    network.until(20.0, |network| network.tick() > Some(20));
    (network.machines[1].weather, network.machines[3].weather) = (Weather::DOWN, Weather::DOWN);
    network.until(30.0, |network| !network.cups.is_empty());
    let cup = Vec::from_iter(network.cups[0].iter().map(|row| (row.name.as_str(), row.points)));
    assert_eq!(cup[..2], [("Al", 4), ("Cy", 4)]);
    assert!(cup[2..].iter().all(|&(_, points)| points <= 2), "{cup:?}");
    network.replays[0].verify().unwrap();
}

#[test]
fn a_match_that_everyone_drops_out_of_does_not_go_to_whoever_dropped_out_last() {
    let settings = serving(empty_arena(), Mode::FLAG, 2);
    let mut network = network(settings, ["Al", "Bo"].map(eager), Weather::CLEAN);
    network.step = Duration::from_millis(20);
    network.until(20.0, |network| network.tick() > Some(20));
    network.machines[0].weather = Weather::DOWN;
    network.wait(1.0);
    network.machines[1].weather = Weather::DOWN;
    network.until(20.0, |network| sides(network)[0].is_empty());
    network.wait(16.0);
    assert_eq!(sides(&network), [["Al"], ["Bo"]]);
}

#[test]
fn a_match_waits_for_its_only_pilot_to_restart_but_not_for_ever() {
    let mut network =
        network(serving(empty_arena(), Mode::DEATHMATCH, 1), [eager("Al")], Weather::CLEAN);
    network.step = Duration::from_millis(20);
    network.until(20.0, |network| network.tick() > Some(20));
    network.machines[0].weather = Weather::DOWN;
    network.wait(20.0);
    network.machines[0].weather = Weather::CLEAN;
    network.restart(0);
    network.wait(2.0);
    assert!(network.replays.is_empty() && network.machines[0].session.flight().is_some());
    network.machines[0].session.end(Ending::Left);
    network.machines[0].stalled = true;
    network.until(60.0, |network| !network.replays.is_empty());
    network.replays[0].verify().unwrap();
}

#[test]
fn a_ballot_offers_a_match_beside_two_races_and_the_vote_picks_it() {
    let rules = Rules { vote: true, mix: true, ..Rules::default() };
    let settings = Settings { rules, ..Settings::new(0) };
    let mut network = network(settings, [Profile::person("Al")], Weather::CLEAN);
    network.wait(0.2);
    let news = network.machines[0].session.news().clone();
    let modes = Vec::from_iter(news.ballot.iter().map(|sketch| sketch.mode));
    assert_eq!(modes, [Mode::Race, Mode::Race, Mode::FLAG]);
    network.machines[0].session.vote(2);
    network.machines[0].session.set_ready(true);
    network.until(9.0, |network| network.tick().is_some());
    assert_eq!(race(&network).course().mode(), Mode::FLAG);
    assert_eq!(race(&network).course().map().name, news.ballot[2].name);
}

#[test]
fn a_cup_on_a_playlist_adds_up_a_race_and_a_match_and_resumes_between_them() {
    let spec = Spec { venue: Venue::File, mode: Mode::Flag { seconds: 20 }, ..Spec::default() };
    let rules = Rules { cup: 2, ..spec.into() };
    let playlist = [dash(300.0), empty_arena()].map(|map| Some(course(map))).into();
    let settings = Settings { rules, playlist, quorum: Some(2), ..Settings::new(0) };
    let profiles = [Profile::bot("Al", PilotKind::Ace), eager("Bo")];
    let mut network = network(settings.clone(), profiles, Weather::CLEAN);
    network.until(30.0, |network| network.replays.len() == 1);
    let saved = latehome_formats::to_toml(network.cup.as_ref().unwrap());
    let resume = latehome_formats::TomlFile::from_bytes("cup.toml".as_ref(), saved.as_bytes());
    network
        .restart_server(Settings { resume: Some(resume.unwrap().parse(1).unwrap()), ..settings });
    network.until(150.0, |network| !network.cups.is_empty());
    assert_eq!([network.replays[0].mode, network.replays[1].mode], [Mode::Race, rules.spec.mode]);
    let points = Vec::from_iter(network.cups[0].iter().map(|row| (row.name.as_str(), row.points)));
    assert_eq!(points, [("Al", 4), ("Bo", 2)]);
}

/// Holds the beam's trigger, and notes how many of each ship's shots it has last been told of.
struct Gunner(Arc<Mutex<[usize; 2]>>);

impl Pilot for Gunner {
    fn steer(&mut self, _: Tick, _: &Ship) -> Input {
        Input::COAST.with_trigger(Some(Weapon::Beam))
    }

    fn watches_shots(&self) -> bool {
        true
    }

    fn survey(&mut self, _: Tick, surroundings: Surroundings<'_>) {
        let count = |id| surroundings.shots.iter().filter(|shot| shot.owner == ShipId(id)).count();
        *self.0.lock().unwrap() = [0, 1].map(count);
    }
}

#[test]
fn a_program_on_a_client_is_told_of_its_own_shots_and_of_its_rivals() {
    let told = Arc::new(Mutex::new([0; 2]));
    let gunners = ["Al", "Bo"].map(|name| {
        let told = told.clone();
        Profile::automatic(name, Arc::new(move |_, _, _| Box::new(Gunner(told.clone()))))
    });
    let mut network = network(serving(empty_arena(), Mode::DEATHMATCH, 2), gunners, Weather::CLEAN);
    network.until(20.0, |network| {
        network.tick().is_some() && race(network).barrage().shots.len() > 30
    });
    network.wait(0.5);
    for (id, told) in ShipId::all().zip(*told.lock().unwrap()) {
        let flying = race(&network).barrage().shots.iter().filter(|shot| shot.owner == id).count();
        assert!(flying > 10 && told.abs_diff(flying) <= 2, "{told} of {flying}");
    }
}

#[test]
fn a_match_fought_alone_verifies_and_its_replay_shows_each_event_only_once_it_has_happened() {
    let arena = Arc::unwrap_or_clone(course(empty_arena())).for_mode(Mode::Flag { seconds: 40 });
    let (fleet, names) = (Fleet::standard(Arc::new(arena), 2), ["Al", "Bo"].map(str::to_owned));
    let livery = Livery { colour: 0, shape: 0 };
    let players = names.clone().map(|name| Player { name, livery, ghost: false });
    let mut scene = Scene::staged(fleet.clone(), players, Some(ShipId(0)));
    let mut skirmish = PracticeContest::against_bots(&fleet, &names, PilotKind::Ace);
    while !skirmish.race().is_over() {
        skirmish.advance(0.8, &mut StepBudget::for_a_frame());
        skirmish.show(&mut scene, None);
    }
    let (replay, events) = (skirmish.replay(), scene.arena.take().unwrap().events);
    replay.verify().unwrap();
    let &(when, event) = events.last().expect("an ace does something in a whole match");
    assert!(!matches!(event, Event::Overtime));

    let mut cursor = ReplayCursor::new(&replay).unwrap();
    for (reading, has_happened) in [(when.0, true), (when.0 - 1.0, false), (when.0 + 0.5, true)] {
        cursor.seek(Tick(reading as u32));
        scene.pose(reading, cursor.poses(Tick(reading as u32)));
        scene.show_race(cursor.race(), cursor.log());
        let shown = &scene.arena.as_ref().unwrap().events;
        assert_eq!(
            shown.iter().filter(|&&it| it == (when, event)).count(),
            usize::from(has_happened)
        );
    }
}

#[test]
fn the_real_programs_fight_a_match_whose_replay_verifies_and_a_club_changes_the_mode() {
    let mut map = empty_arena();
    map.arena.as_mut().unwrap().bases[0] = vec2(1100.0, 400.0);
    map.arena.as_mut().unwrap().spawns[0] = vec2(1200.0, 400.0);
    let scratch = Scratch::with_map(&map);
    let (server, address) =
        scratch.serve("--data data --mode flag --minutes 0.15 --bots 1 --bot-pilot forward");
    scratch.run("admin --data data rules --teams off").assert(2, &["always has teams"]);
    scratch.run("admin --data data rules --mode time-attack").assert(2, &["[earth]", "Field"]);
    let bot = scratch.bot(&address, "--pilot ace --name Al");
    let results = server.event("results");
    let winner = &results["results"][0];
    assert_eq!([&results["mode"], &winner["name"], &winner["team"]], ["flag", "Al", "sun"]);
    assert!(winner["score"].as_u64() >= Some(1));
    assert_eq!(bot.event("results")["results"], results["results"]);
    let mut verify = scratch.server("verify");
    Process::start(verify.arg(results["replay"].as_str().unwrap())).finish().assert(0, &[]);

    let rules = scratch
        .run("admin --data data --json rules --mode deathmatch --teams on --minutes 2")
        .json();
    assert_eq!((&rules[0]["teams"], rules[0]["minutes"].as_f64()), (&true.into(), Some(2.0)));
}
