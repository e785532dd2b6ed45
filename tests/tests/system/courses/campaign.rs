//! The campaign's medals can be won, and are won by what each course teaches.

use std::sync::Arc;

use latehome_formats::campaign::{CAMPAIGN, CampaignCourse, Clock, Medal};
use latehome_shared::contest::local::{LocalContest, simulate};
use latehome_shared::fleet::Entrant;
use latehome_shared::flight::Input;
use latehome_shared::map::{BodyKind, Course, Map, Surface};
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Race;
use latehome_shared::replay::Replay;
use latehome_shared::vector::vec2;
use rayon::prelude::*;

fn named(name: &str) -> &'static CampaignCourse {
    CAMPAIGN.iter().find(|each| each.map.course().map().name == name).unwrap()
}

fn flown_by(pilot: PilotKind, course: &Arc<Course>) -> Replay {
    simulate(course, &[(pilot.to_string(), pilot)])
}

fn steered(challenge: &CampaignCourse, mut steer: impl FnMut(&Race) -> Input) -> Replay {
    let race = Race::new(challenge.map.course(), [Entrant { name: "Al".into(), filler: false }]);
    LocalContest::new(race, []).fly(|race, _| steer(race))
}

fn medal(challenge: &CampaignCourse, run: &Replay) -> Option<Medal> {
    challenge.medal(challenge.clock.time_of(run)?)
}

#[test]
fn the_ace_flies_each_course_in_its_stated_time_and_wins_gold_which_holding_a_key_never_does() {
    CAMPAIGN.par_iter().for_each(|challenge| {
        let (name, course) = (challenge.map.name, challenge.map.course());
        let run = flown_by(PilotKind::Ace, &course);
        assert_eq!(challenge.clock.time_of(&run), Some(challenge.ace), "{name}");
        assert_eq!(
            (medal(challenge, &run), run.results[0].crashes),
            (Some(Medal::Gold), 0),
            "{name}"
        );
        assert!((15.0..40.0).contains(&Clock::Earth.time_of(&run).unwrap().seconds()), "{name}");
        let [gold, silver, bronze] = Medal::ALL.map(|medal| challenge.target(medal));
        assert!(gold < silver && silver < bronze, "{name}");
        let held = flown_by(PilotKind::Forward, &course);
        assert_ne!(medal(challenge, &held), Some(Medal::Gold), "{name}");
    });
}

#[test]
fn without_the_thing_that_a_course_teaches_even_the_ace_misses_gold() {
    type Removal = fn(&mut Map);
    let no_refuelling: Removal = |map| map.ship.star_refuel = 0.0;
    let no_orbits: Removal = |map| map.bodies.iter_mut().for_each(|body| body.orbit = None);
    let no_holes: Removal = |map| map.bodies.retain(|body| body.kind != BodyKind::BlackHole);
    let cases: [(&str, Removal); 10] = [
        ("Pit Stop", no_refuelling),
        ("Kick", |map| map.ship.boost = 0.0),
        ("Slingshot", no_orbits),
        ("Wrong Side", no_orbits),
        ("Clockwork", no_orbits),
        ("Stay Young", no_refuelling),
        ("Bank Shot", |map| map.surfaces.terrain = Surface::Crash),
        ("With the Spin", no_holes),
        ("Against the Spin", no_holes),
        ("Late Home", no_holes),
    ];
    cases.par_iter().for_each(|(name, remove)| {
        let mut map = named(name).map.course().map().clone();
        remove(&mut map);
        let run = flown_by(PilotKind::Ace, &Arc::new(Course::for_racing(map).unwrap()));
        assert_ne!(medal(named(name), &run), Some(Medal::Gold), "{name}");
    });
}

#[test]
fn coasting_past_the_planets_wins_silver_and_a_late_push_makes_it_gold() {
    let challenge = named("Let Go");
    let last_planet = challenge.map.course().map().bodies[2].position.x;
    let late_push = steered(challenge, |race| match race.ships()[0].position.x > last_planet {
        true => Input::thrusting(vec2(1.0, 0.0)),
        false => Input::COAST,
    });
    assert_eq!(medal(challenge, &steered(challenge, |_| Input::COAST)), Some(Medal::Silver));
    assert_eq!(medal(challenge, &late_push), Some(Medal::Gold));
}

#[test]
fn the_line_that_wins_with_the_spin_is_captured_against_it() {
    let line = flown_by(PilotKind::Ace, &named("With the Spin").map.course());
    let mut playback = line.play().unwrap();
    let against = steered(named("Against the Spin"), |_| {
        playback.step();
        playback.inputs()[0]
    });
    assert_eq!((Clock::Earth.time_of(&against), against.results[0].crashes), (None, 1));
}
