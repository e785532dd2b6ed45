//! When a race ends, and who came where.

use latehome_shared::fleet::Entrant;
use latehome_shared::flight::Input;
use latehome_shared::map::Map;
use latehome_shared::race::Race;
use latehome_shared::time::Tick;
use latehome_shared::vector::vec2;
use latehome_tests::maps::{course, dash};

/// Flies pilots who each hold one thrust along x. A name that begins with "bot" is a filler's.
fn race(mut map: Map, field: &[(&str, f64)]) -> Race {
    // Enough to turn a ship round.
    map.ship.exhaust_speed = 60.0;
    let entrants = field
        .iter()
        .map(|&(name, _)| Entrant { name: name.to_owned(), filler: name.starts_with("bot") });
    let inputs: Vec<_> = field.iter().map(|&(_, x)| Input::thrusting(vec2(x, 0.0))).collect();
    let mut race = Race::new(course(map), Vec::from_iter(entrants));
    while !race.is_over() {
        race.step(&inputs);
    }
    race
}

fn places(race: &Race) -> String {
    Vec::from_iter(race.standings().iter().map(|line| format!("{} {}", line.place, line.name)))
        .join(", ")
}

#[test]
fn ties_share_a_place_and_the_rest_rank_by_distance_left_whoever_joined_first() {
    let mut field =
        [("Eve", -1.0), ("Bo", 1.0), ("Dan", -0.1), ("Al", 1.0), ("Cy", 0.0), ("Fay", -1.0)];
    for _ in 0..field.len() {
        field.rotate_left(1);
        assert_eq!(places(&race(dash(1000.0), &field)), "1 Al, 1 Bo, 3 Cy, 4 Dan, 5 Eve, 5 Fay");
    }
}

#[test]
fn the_cutoff_is_as_long_again_as_the_first_arrival_took_filler_bots_aside() {
    // Coasting takes 1,000 × 13/60 = 216.7 ticks.
    assert_eq!(race(dash(1000.0), &[("bot", 1.0), ("Al", 0.0), ("Bo", -1.0)]).tick(), Tick(434));
}

#[test]
fn the_time_limit_ends_a_race_in_which_nobody_arrives() {
    let mut map = dash(1000.0);
    map.race.time_limit = 500;
    assert_eq!(race(map, &[("Al", -1.0)]).tick(), Tick(500));
}
