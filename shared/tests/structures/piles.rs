//! Structures that are piled on one spot.

use latehome_shared::map::RulesVersion;
use latehome_shared::random::Random;

use super::*;

/// `count` triangles, all within 5 px of one place, and a ball that drifts into a girder far from them.
fn pile(count: usize) -> Map {
    let mut random = Random::new(1);
    let piled = (0..count).map(|_| {
        let (x, y) = (random.between(0.0, 5.0), random.between(0.0, 5.0));
        triangle([[x, y], [x + 40.0, y], [x, y + 40.0]])
    });
    let ball = Structure::moon(vec2(4930.0, 0.0), 48.0, vec2(4.0, 0.0));
    newtonian(piled.chain([ball, girder(vec2(5000.0, -70.0), vec2(5000.0, 70.0))]))
}

fn flown(map: Map, rules: RulesVersion, ticks: usize) -> Race {
    let entrant = Entrant { name: "Al".to_owned(), filler: false };
    let mut race = Race::new(Arc::new(Course::new(map).unwrap().under(rules)), [entrant]);
    (0..ticks).for_each(|_| race.step(&[Input::COAST]));
    race
}

#[test]
fn a_small_pile_flies_the_same_under_every_version_of_the_rules() {
    let [first, latest] =
        [RulesVersion::V1, RulesVersion::LATEST].map(|rules| flown(pile(20), rules, 30));
    assert_eq!(first.checksum(), latest.checksum());
}

#[test]
fn a_great_pile_gets_less_work_and_takes_none_from_a_collision_elsewhere() {
    let last_two = |race: &Race| {
        let structures = race.structures().iter().skip(race.structures().iter().len() - 2);
        Vec::from_iter(structures.flat_map(LiveStructure::particles).map(|it| it.velocity))
    };
    let (alone, beside) =
        (flown(pile(0), RulesVersion::LATEST, 12), flown(pile(998), RulesVersion::LATEST, 12));
    assert!(last_two(&alone).last().unwrap().x > 0.1, "the ball should have pushed the girder");
    assert_eq!(last_two(&beside), last_two(&alone));
    let [first, latest] =
        [RulesVersion::V1, RulesVersion::LATEST].map(|rules| flown(pile(998), rules, 1));
    assert_ne!(first.checksum(), latest.checksum());
}
