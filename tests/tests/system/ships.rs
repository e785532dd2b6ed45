//! Ships made from pictures, and whose are flown.

use latehome::session::Profile;
use latehome_shared::contest::{Model, ShipRule};
use latehome_shared::craft::{Design, ShipRules};
use latehome_shared::flight::{Input, ShipId};
use latehome_shared::limits::ReadLimits;
use latehome_shared::vector::{Vec2, vec2};
use latehome_tests::maps::{course, dash, flight, racing, space};
use latehome_tests::network::Network;
use latehome_tests::weather::Weather;
use latehome_tests::workshop::block;
use png::{BitDepth, ColorType};
use serde_json::json;

use crate::scratch::{Scratch, kept};

/// A picture in which `pixel` gives the bytes at each place.
fn picture(
    size: (u32, u32),
    kind: (ColorType, BitDepth),
    pixel: impl Fn(u32, u32) -> Vec<u8>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(kind.0);
    encoder.set_depth(kind.1);
    if kind.0 == ColorType::Indexed {
        encoder.set_palette(vec![9; 6]);
        encoder.set_trns(vec![0, 255]);
    }
    let samples = Vec::from_iter(
        (0..size.1).flat_map(|y| (0..size.0).map(move |x| (x, y))).flat_map(|(x, y)| pixel(x, y)),
    );
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    bytes
}

fn with_picture(bytes: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("ship.toml", "format = 1\nname = 'Slab'\nimage = 'ship.png'\ndensity = 0.5");
    scratch.write("ship.png", bytes);
    scratch
}

#[test]
fn a_rectangle_has_the_textbook_mass_centre_and_inertia_in_any_kind_of_png() {
    for (kind, length, on) in [
        ((ColorType::Rgba, BitDepth::Eight), 4, 200),
        ((ColorType::Rgba, BitDepth::Sixteen), 8, 255),
        ((ColorType::GrayscaleAlpha, BitDepth::Eight), 2, 255),
        ((ColorType::Indexed, BitDepth::Eight), 1, 1),
    ] {
        let bytes = picture((300, 200), kind, |x, y| {
            vec![on * u8::from((10..40).contains(&x) && (20..32).contains(&y)); length]
        });
        let ship = with_picture(&bytes).run("ship ship.toml --json").json().remove(0);
        assert_eq!((&ship["mass"], &ship["centre"]), (&json!(180.0), &json!([25.0, 26.0])));
        assert!(
            (ship["inertia"].as_f64().unwrap() - 180.0 * (30.0 * 30.0 + 12.0 * 12.0) / 12.0).abs()
                < 1e-6
        );
        assert_eq!(ship["hull"], json!([[10.0, 20.0], [40.0, 20.0], [40.0, 32.0], [10.0, 32.0]]));
    }
}

#[test]
fn a_ship_file_of_format_1_still_means_the_same() {
    let ship = Scratch::new()
        .run(&format!("ship {} --json", kept("tests/fixtures/workshop/ship-1.toml").display()))
        .json()
        .remove(0);
    assert_eq!(
        (&ship["name"], &ship["mass"], &ship["centre"]),
        (&json!("Ell"), &json!(1.0), &json!([1.25, 0.75]))
    );
}

#[test]
fn a_picture_that_is_clear_oversized_or_damaged_is_refused_with_the_cause() {
    let even = |size, grey| {
        picture(size, (ColorType::GrayscaleAlpha, BitDepth::Eight), |_, _| vec![grey; 2])
    };
    let mut flipped = even((9, 9), 255);
    flipped[45] ^= 1;
    for (bytes, words) in [
        (even((9, 9), 0), "ship.png: its picture is fully transparent"),
        (even((129, 9), 255), "must fit within 128 by 128 pixels; it is 129 by 9"),
        (even((50_000, 1), 255), "it is 50000 by 1 pixels, and the limit is 2048"),
        (even((9, 9), 255)[..50].to_vec(), "it is damaged"),
        (flipped, "it is damaged"),
        (b"GIF89a".to_vec(), "not a PNG file"),
    ] {
        with_picture(&bytes).run("ship ship.toml").assert(2, &[words]);
    }
}

#[test]
fn a_one_pixel_ship_is_light_quick_and_fragile_and_a_large_one_is_the_opposite() {
    let [(speck, speck_build), (barge, barge_build)] =
        [block(1, 1), block(50, 28)].map(|craft| craft.fit(&ShipRules::default()));
    assert!(speck.dry_mass == 0.25 && speck.tank < 0.1 && speck_build.toughness < 0.01);
    assert!(barge.tank > 180.0 && barge_build.toughness > 2.5);
    let standard = course(space(Vec2::ZERO, Vec2::ZERO));
    let courses = [
        standard.for_craft(&block(1, 1)).into(),
        standard.clone(),
        standard.for_craft(&block(50, 28)).into(),
    ];
    let speeds = |tick| {
        courses.each_ref().map(|course| {
            flight(course, Input::thrusting(vec2(1.0, 0.0))).nth(tick).unwrap().velocity.x
        })
    };
    assert!(
        speeds(2).is_sorted_by(|a, b| a > b) && speeds(500).is_sorted(),
        "{:?}, {:?}",
        speeds(2),
        speeds(500)
    );
}

/// A race between one who has brought `design` and one who hasn't.
fn race(ships: ShipRule, model: Model, design: Design) -> Network {
    let mut settings = racing(dash(300.0), 2);
    (settings.rules.spec.ships, settings.rules.spec.model) = (ships, model);
    let mut network = Network::new(settings, 1);
    for design in [Some(design), None] {
        network
            .join(Profile { always_ready: true, design, ..Profile::person("P") }, Weather::CLEAN);
        network.wait(0.5);
    }
    network
}

/// The first ship's name and dry mass, as the second pilot has been told them.
fn seen(network: &Network) -> (Option<&str>, f64) {
    let fleet = network.machines[1].session.flight().unwrap().fleet();
    (
        fleet.craft_of(ShipId(0)).map(|craft| &*craft.design().name),
        fleet.course_of(ShipId(0)).map().ship.dry_mass,
    )
}

#[test]
fn the_host_chooses_whose_ships_are_flown_and_the_others_are_sent_them() {
    for (ships, model, expected) in [
        (ShipRule::Same, Model::Standard, (None, 120.0)),
        (ShipRule::Looks, Model::Standard, (Some("Block"), 120.0)),
        (ShipRule::Own, Model::Standard, (Some("Block"), 50.0)),
    ] {
        let mut network = race(ships, model, block(20, 10).design().clone());
        assert_eq!(seen(&network), expected);
        network.until(10.0, |network| !network.replays.is_empty());
        network.replays[0].verify().unwrap();
    }
    assert_eq!(
        seen(&race(ShipRule::Same, Model::Whale, block(20, 10).design().clone())).0,
        Some("Whale")
    );
}

#[test]
fn a_hostile_or_unfair_ship_is_refused_in_words_and_its_pilot_flies_the_standard_one() {
    let honest = block(20, 10).design().clone();
    for (design, words) in [
        (Design { density: f64::NAN, ..honest.clone() }, "density must be"),
        (Design { density: 0.01, ..honest.clone() }, "a density from 0.25"),
        (Design { width: 0, ..honest.clone() }, "must fit within"),
        (Design { width: 7, ..honest.clone() }, "must fit within"),
        (Design { pixels: vec![[9; 4]; 200], ..honest.clone() }, "fully transparent"),
        (Design { name: "\u{1b}[2J".to_owned(), ..honest.clone() }, "its name must be one line"),
        (block(128, 128).design().clone(), "1500 opaque pixels"),
    ] {
        let network = race(ShipRule::Own, Model::Standard, design);
        assert!(network.machines[0].session.news().chat[0].words.contains(words), "{words}");
        assert_eq!(seen(&network), (None, 120.0));
    }
}

#[test]
fn the_largest_ship_and_a_drawn_course_travel_over_a_real_connection() {
    let scratch =
        with_picture(&picture((128, 128), (ColorType::Grayscale, BitDepth::Eight), |x, y| {
            vec![(x * y) as u8]
        }));
    let map = latehome_tests::workshop::among(
        dash(300.0),
        r#"<circle cy="9000" r="8000"/>"#,
        0.0,
        Default::default(),
    );
    scratch.write("map.toml", latehome_formats::to_toml(&map));
    let (server, address) = scratch.serve("--players 1 --races 1 --ships looks --data data");
    scratch.bot(&address, "--pilot forward --ship ship.toml").finish().assert(0, &[]);
    let replay = latehome_formats::read_replay(
        &scratch.path(server.event("results")["replay"].as_str().unwrap()),
        ReadLimits::Usual,
    )
    .unwrap();
    assert_eq!(
        (replay.lineup.designs[0].pixels.len(), replay.map.terrain),
        (128 * 128, map.terrain)
    );
}
