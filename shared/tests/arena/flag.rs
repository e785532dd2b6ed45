//! Taking, towing, throwing, cutting and losing a flag.

use latehome_shared::arena::{Event, Flag, FlagState};
use latehome_shared::flight::{Input, Rescue, ShipId, Weapon};
use latehome_shared::map::{Map, Team};
use latehome_shared::mode::Mode;
use latehome_shared::prediction::{EnemyFlag, Prediction};
use latehome_shared::structure::Structures;
use latehome_shared::vector::vec2;

use crate::{Bout, field, firing, hole};

const THIEF: ShipId = ShipId(0);
const DEFENDER: ShipId = ShipId(1);
const TAKEN: Event = Event::Taken { flag: Team::Moon, by: THIEF };
const LET_GO: Event = Event::Dropped { flag: Team::Moon, carrier: THIEF, cut_by: None };

/// Sun's pilot starts at the halfway line, and Moon's beside the way from there to its flag.
fn map() -> Map {
    field(&[[-1.0, 0.0], [300.0, 150.0]])
}

fn flag(bout: &Bout) -> Flag {
    bout.arena().flags[Team::Moon.index()]
}

fn thrusting(x: f64) -> Input {
    Input::thrusting(vec2(x, 0.0))
}

/// The thief has flown gently up to the flag, and has it in tow.
fn stolen(map: Map) -> Bout {
    let mut bout = Bout::new(map, Mode::FLAG, &["Thief", "Defender"]);
    bout.inputs[0] = thrusting(1.0);
    bout.wait(20);
    bout.inputs[0] = Input::COAST;
    assert_eq!(bout.next_event(), TAKEN);
    bout
}

#[test]
fn a_flag_that_is_towed_to_the_thiefs_base_scores_and_goes_home() {
    let mut bout = stolen(map());
    bout.inputs[0] = thrusting(-1.0);
    bout.until(|bout| {
        assert!((flag(bout).position() - bout.ship(0).position).length() < 90.0 * 1.02);
        flag(bout).position().x < -400.0
    });
    assert_eq!(bout.next_event(), Event::Captured { flag: Team::Moon, by: THIEF });
    assert_eq!((flag(&bout).state, flag(&bout).position()), (FlagState::Home, vec2(600.0, 0.0)));
    assert_eq!([THIEF, DEFENDER].map(|id| bout.arena().tally.score(id)), [1, 0]);
}

#[test]
fn the_tether_shares_the_carriers_momentum_with_the_flag() {
    let mut bout = stolen(map());
    let (mass, speed) = (bout.ship(0).mass(bout.race().course()), bout.ship(0).velocity.x);
    bout.wait(150);
    let shared = speed * mass / (mass + 60.0);
    for velocity in [bout.ship(0).velocity, flag(&bout).velocity()] {
        assert!((velocity.x / shared - 1.0).abs() < 0.01, "{velocity:?}, not {shared}");
    }
}

#[test]
fn a_flag_that_is_let_go_flies_on_and_scores_if_it_reaches_the_base() {
    let mut bout = stolen(map());
    bout.inputs[0] = thrusting(-1.0);
    bout.until(|bout| flag(bout).position().x < 200.0);
    bout.inputs[0] = firing(Weapon::Driver, vec2(0.0, -1.0));
    assert_eq!(bout.next_event(), LET_GO);
    assert_eq!(bout.next_event(), Event::Captured { flag: Team::Moon, by: THIEF });
}

#[test]
fn a_defenders_shot_cuts_the_line_and_a_touch_sends_the_flag_home() {
    let mut bout = stolen(map());
    bout.inputs[0] = thrusting(-1.0);
    bout.until(|bout| bout.ship(0).velocity.x < -1.0);
    bout.inputs = vec![Input::COAST, Input::COAST.with_aim(Some(vec2(0.0, -1.0)))];
    bout.until(|bout| bout.ship(0).position.x < 280.0);
    bout.inputs[1] = firing(Weapon::Beam, vec2(0.0, -1.0));
    assert_eq!(
        bout.next_event(),
        Event::Dropped { flag: Team::Moon, carrier: THIEF, cut_by: Some(DEFENDER) }
    );

    bout.inputs[0] = thrusting(-1.0);
    while flag(&bout).state != FlagState::Home {
        let (flag, ship) = (flag(&bout), bout.ship(1));
        bout.inputs[1] = Input::thrusting(
            (flag.position() - ship.position) / 30.0 + flag.velocity() - ship.velocity,
        );
        bout.step();
    }
    assert_eq!(bout.events.last(), Some(&Event::Returned { flag: Team::Moon, by: Some(DEFENDER) }));
}

#[test]
fn a_flag_goes_home_when_it_is_left_lying_or_falls_into_a_hole() {
    let ticks_loose = |map| {
        let mut bout = stolen(map);
        bout.inputs[0] = Input::asking(Rescue::GiveUp);
        assert_eq!(bout.next_event(), LET_GO);
        let since = bout.race().tick();
        assert_eq!(bout.next_event(), Event::Returned { flag: Team::Moon, by: None });
        bout.race().tick().since(since)
    };
    assert_eq!(ticks_loose(map()), 750);
    assert!(ticks_loose(Map { bodies: vec![hole(760.0, 0.0, 150.0)], ..map() }) < 300);
}

#[test]
fn a_carrier_predicts_taking_swinging_and_throwing_the_flag_to_the_bit() {
    let mut bout = Bout::new(map(), Mode::FLAG, &["Thief", "Defender"]);
    let (course, start) = (bout.race().course().clone(), bout.race().tick());
    let mut prediction = Prediction::new(course, start, bout.ship(0));
    prediction.confirm_among(
        start,
        bout.ship(0),
        Vec::new(),
        Some(EnemyFlag { hunter: THIEF, flag: flag(&bout) }),
        Structures::default(),
    );
    for (ticks, input) in [
        (50, thrusting(1.0)),
        (90, Input::COAST),
        (80, Input::thrusting(vec2(-1.0, -0.6))),
        (30, firing(Weapon::Driver, vec2(0.0, -1.0))),
    ] {
        bout.inputs[0] = input;
        bout.wait(ticks);
        (0..ticks).for_each(|_| prediction.step(input));
        assert_eq!((*prediction.ship(), prediction.flag()), (bout.ship(0), Some(&flag(&bout))));
    }
    assert_eq!(bout.events, [TAKEN, LET_GO]);
}
