//! Kills, spawns, teams and the clock.

use latehome_shared::arena::Event;
use latehome_shared::flight::{Hazard, Input, Rescue, ShipId, Status, Weapon};
use latehome_shared::map::{BodyKind, Course, Map, Team};
use latehome_shared::mode::Mode;
use latehome_shared::outcome::Outcome;
use latehome_shared::replay::Replay;
use latehome_shared::time::Tick;
use latehome_shared::vector::vec2;

use crate::{Bout, field, firing, hole};

const TEAMS: Mode = Mode::Deathmatch { seconds: 60, teams: true };
const FACE_TO_FACE: [[f64; 2]; 2] = [[-100.0, 0.0], [100.0, 0.0]];

fn killer(event: Event) -> Option<ShipId> {
    let Event::Death { blow, .. } = event else { panic!("{event:?} is no death") };
    blow.map(|blow| blow.by)
}

#[test]
fn a_kill_scores_and_its_victim_returns_whole_at_the_spawn_that_is_furthest_from_the_killer() {
    let mut bout = Bout::new(
        field(&[[-100.0, 0.0], [100.0, 0.0], [400.0, 300.0]]),
        Mode::DEATHMATCH,
        &["Al", "Bo"],
    );
    bout.inputs[0] = firing(Weapon::Beam, vec2(1.0, 0.0));
    assert_eq!(killer(bout.next_event()), Some(ShipId(0)));
    assert_eq!(bout.ship(1).respawn_wait(bout.race().tick(), bout.race().course()), Some(150));
    assert_eq!(bout.until(|bout| bout.ship(1).status == Status::Flying), 150);
    assert_eq!(
        (bout.ship(1).position, bout.ship(1).body.unwrap().damage),
        (vec2(400.0, 300.0), 0.0)
    );
    assert_eq!(
        Vec::from_iter(bout.race().standings().iter().map(|line| (line.place, line.outcome))),
        [
            (1, Outcome::Fought { score: 1, kills: 1, deaths: 0, team: None, left: None }),
            (2, Outcome::Fought { score: 0, kills: 0, deaths: 1, team: None, left: None })
        ]
    );
}

#[test]
fn a_pilot_who_is_shoved_into_a_hole_is_the_shovers_kill_and_one_who_falls_in_is_nobodys() {
    let fall = |is_shoved: bool| {
        let mut map = field(&FACE_TO_FACE);
        map.bodies.push(hole(400.0, 0.0, 300.0));
        map.weapons.driver.offset = 0.0;
        let mut bout = Bout::new(map, Mode::DEATHMATCH, &["Al", "Bo"]);
        bout.inputs[0] =
            if is_shoved { firing(Weapon::Driver, vec2(1.0, 0.0)) } else { Input::COAST };
        bout.wait(3);
        bout.inputs[0] = Input::COAST;
        let death = bout.next_event();
        assert!(matches!(
            death,
            Event::Death { victim: ShipId(1), by: Hazard::Body(BodyKind::BlackHole), .. }
        ));
        (killer(death), bout.arena().tally.score(ShipId(0)))
    };
    assert_eq!([fall(true), fall(false)], [(Some(ShipId(0)), 1), (None, 0)]);
}

#[test]
fn leaving_to_escape_a_blow_is_a_kill_and_leaving_in_peace_is_nothing() {
    let mut bout = Bout::new(field(&FACE_TO_FACE), Mode::DEATHMATCH, &["Al", "Bo"]);
    bout.inputs[0] = firing(Weapon::Beam, vec2(1.0, 0.0));
    bout.until(|bout| bout.ship(1).body.unwrap().blow.is_some());
    bout.inputs = vec![Input::asking(Rescue::GiveUp); 2];
    bout.step();
    assert_eq!(Vec::from_iter(bout.events.iter().copied().map(killer)), [Some(ShipId(0))]);
    assert!(bout.race().is_over(), "everyone has left");
}

#[test]
fn shots_pass_through_a_teammate_and_score_for_the_team() {
    let spawns = [[-150.0, 0.0], [-50.0, 0.0], [50.0, 0.0], [50.0, 500.0]];
    let mut bout = Bout::new(field(&spawns), TEAMS, &["Al", "Bo", "Cy", "Di"]);
    bout.inputs[0] = firing(Weapon::Beam, vec2(1.0, 0.0));
    assert!(matches!(bout.next_event(), Event::Death { victim: ShipId(1), .. }));
    assert_eq!((bout.ship(2).position, bout.ship(2).body.unwrap().damage), (vec2(-50.0, 0.0), 0.0));
    let table = bout.race().standings();
    let places = table.iter().map(|line| (line.place, line.name.as_str()));
    assert_eq!(Vec::from_iter(places), [(1, "Al"), (1, "Cy"), (3, "Di"), (3, "Bo")]);
}

#[test]
fn when_two_of_a_side_leave_a_filler_changes_sides_and_when_they_come_back_it_does_too() {
    let mut bout =
        Bout::new(field(&FACE_TO_FACE), TEAMS, &["Al", "Bo", "Cy", "Di", "Ed bot", "Flo"]);
    (bout.inputs[1], bout.inputs[3]) =
        (Input::asking(Rescue::GiveUp), Input::asking(Rescue::GiveUp));
    bout.inputs[0] = Input::asking(Rescue::Respawn);
    bout.wait(10);
    bout.inputs[4] = Input::asking(Rescue::Respawn);
    bout.wait(200);
    let changes = |bout: &Bout| {
        Vec::from_iter(
            bout.events.iter().copied().filter(|event| matches!(event, Event::ChangedTeam { .. })),
        )
    };
    assert_eq!(changes(&bout), [Event::ChangedTeam { ship: ShipId(4), team: Team::Moon }]);

    for returning in [1, 3] {
        bout.inputs[returning] = Input::asking(Rescue::Respawn);
        bout.until(|bout| bout.ship(returning).status == Status::Flying);
    }
    bout.inputs[4] = Input::asking(Rescue::Respawn);
    bout.wait(200);
    assert_eq!(changes(&bout)[1..], [Event::ChangedTeam { ship: ShipId(4), team: Team::Sun }]);
}

#[test]
fn a_tie_goes_to_overtime_which_the_next_kill_ends_or_else_a_minute() {
    let short = Mode::Deathmatch { seconds: 2, teams: false };
    let mut draw = Bout::new(field(&FACE_TO_FACE), short, &["Al", "Bo"]);
    assert_eq!((draw.next_event(), draw.race().tick()), (Event::Overtime, Tick(100)));
    assert_eq!(draw.until(|bout| bout.race().is_over()), 3000);
    assert!(draw.race().standings().iter().all(|line| line.place == 1));

    let mut won = Bout::new(field(&FACE_TO_FACE), short, &["Al", "Bo"]);
    won.next_event();
    won.inputs[1] = firing(Weapon::Beam, vec2(-1.0, 0.0));
    assert_eq!((killer(won.next_event()), won.race().is_over()), (Some(ShipId(1)), true));
    let replay = Replay::from_bytes(&won.recording.finish().to_bytes()).unwrap();
    assert_eq!(
        (replay.mode, replay.verify(), replay.results[0].name.as_str()),
        (short, Ok(()), "Bo")
    );
}

#[test]
fn a_pilot_alone_has_no_overtime() {
    let mut bout = Bout::new(field(&FACE_TO_FACE), Mode::Flag { seconds: 2 }, &["Al"]);
    assert_eq!(bout.until(|bout| bout.race().is_over()), 100);
}

#[test]
fn a_bad_arena_is_refused_with_its_cause() {
    let problem = |spawns: &[[f64; 2]], change: fn(&mut Map)| {
        let mut map = field(spawns);
        change(&mut map);
        Course::for_racing(map).unwrap_err().to_string()
    };
    assert_eq!(problem(&[[-9.0, 0.0]], |_| {}), "`arena.spawns` needs a point on base 2's side");
    assert_eq!(
        problem(&[[-9.0, 0.0], [1e5, 0.0]], |_| {}),
        "`arena.spawns` has a point, number 2, that is outside `bounds`"
    );
    assert!(
        problem(&FACE_TO_FACE, |map| map.bodies.push(hole(600.0, 0.0, 900.0)))
            .contains("`arena.bases` has a point, number 2, that is inside body")
    );
    assert!(problem(&FACE_TO_FACE, |map| map.bounds = None).contains("needs [bounds]"));
    assert!(
        problem(&FACE_TO_FACE, |map| map.arena.as_mut().unwrap().bases.truncate(1))
            .contains("two points, but has 1")
    );
}
