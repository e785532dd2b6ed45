//! Arbitrary and mutated bytes, for everything that reads bytes from outside. Each must be refused
//! or be harmless: `latehome_tests::hostile` holds the checks.

use latehome_shared::names;
use latehome_tests::{conversation, hostile};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::scratch::kept;

fn map_file() -> Vec<u8> {
    std::fs::read(kept("tests/fixtures/format-1-in-full.toml")).unwrap()
}

fn released_replay() -> Vec<u8> {
    std::fs::read(kept("shared/tests/fixtures/format-1.lhr")).unwrap()
}

fn brawl() -> Vec<u8> {
    latehome_tests::workshop::brawl().to_bytes()
}

fn drawing() -> Vec<u8> {
    std::fs::read(kept("tests/fixtures/workshop/inkscape.svg")).unwrap()
}

fn picture() -> Vec<u8> {
    std::fs::read(kept("libs/formats/ships/needle.png")).unwrap()
}

/// `honest` with a few bytes changed, added or dropped; or now and then, noise.
fn mutated(honest: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte =
        prop_oneof![any::<u8>(), prop::sample::select(b"\0\x7f\xfb\xfc\xfd\xff09e-".to_vec())];
    let edited = prop::collection::vec((any::<Index>(), byte, 0..6), 1..5).prop_map(move |edits| {
        let mut bytes = honest.clone();
        for (place, byte, kind) in edits {
            let place = place.index(bytes.len());
            match kind {
                0 => bytes.insert(place, byte),
                1 => _ = bytes.remove(place),
                _ => bytes[place] = byte,
            }
        }
        bytes
    });
    prop_oneof![9 => edited, 1 => prop::collection::vec(any::<u8>(), 0..200)]
}

#[test]
fn the_honest_samples_are_accepted_so_that_mutants_get_far() {
    assert!(hostile::map_file(&map_file()) && hostile::replay(&released_replay()));
    assert!(
        hostile::drawing(&drawing()) && hostile::picture(&picture()) && hostile::replay(&brawl())
    );
    assert!(conversation::tampered(&[0]) && conversation::tampered(&[1]));
    for (reader, sample) in hostile::honest_requests().iter().enumerate() {
        assert!(hostile::request(sample)[reader], "{reader}");
    }
}

#[test]
fn tampering_reaches_the_handshake_of_a_lobby_and_of_a_tournament() {
    // Cut the first message to nothing.
    assert!(
        !conversation::tampered(&[0, 4, 0, 0, 0, 0])
            && !conversation::tampered(&[1, 4, 0, 0, 0, 0])
    );
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn no_map_file_causes_a_panic_or_a_nan(bytes in mutated(map_file())) {
        hostile::map_file(&bytes);
    }

    #[test]
    fn no_replay_causes_a_panic_or_a_nan(bytes in mutated(released_replay())) {
        hostile::replay(&bytes);
    }

    #[test]
    fn no_upload_answer_note_order_or_header_causes_a_panic(
        bytes in prop::sample::select(hostile::honest_requests().to_vec()).prop_flat_map(mutated),
    ) {
        hostile::request(&bytes);
    }

    #[test]
    fn any_name_comes_out_short_printable_and_stable(raw in any::<String>()) {
        let name = names::clean(&raw);
        prop_assert!((1..=120).contains(&name.len()) && !name.contains(char::is_control));
        prop_assert_eq!(names::clean(&name), name);
    }

    #[test]
    fn any_address_that_is_accepted_prints_as_one_that_means_the_same(text in r"[a-f0-9:.%\[\]]{0,12}") {
        if let Ok(address) = text.parse::<latehome::platform::native::link::Address>() {
            prop_assert_eq!(address.to_string().parse(), Ok(address));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn no_drawing_picture_or_fight_causes_a_panic_or_a_nan(svg in mutated(drawing()), png in mutated(picture()), replay in mutated(brawl())) {
        hostile::drawing(&svg);
        hostile::picture(&png);
        hostile::replay(&replay);
    }
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn no_message_or_datagram_panics_either_side(
        bytes in prop::collection::vec(any::<u8>(), 1..=1 + 6 * conversation::EDIT_BYTES),
    ) {
        conversation::tampered(&bytes);
    }
}
