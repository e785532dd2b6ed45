//! Writes an honest sample for each fuzzer, into the folders under the one that is named.

use std::path::PathBuf;

fn main() {
    let corpus = PathBuf::from(std::env::args_os().nth(1).expect("name the corpus folder"));
    let replay = include_bytes!("../../shared/tests/fixtures/format-1.lhr");
    let [upload, answer, notes, order, headers] = latehome_tests::hostile::honest_requests();
    for (target, name, bytes) in [
        ("messages", "lobby", vec![0]),
        ("messages", "tournament", vec![1]),
        ("maps", "short", include_bytes!("../fixtures/format-1.toml").into()),
        ("maps", "full", include_bytes!("../fixtures/format-1-in-full.toml").into()),
        ("maps", "drawing", include_bytes!("../fixtures/workshop/inkscape.svg").into()),
        ("maps", "picture", include_bytes!("../../libs/formats/ships/needle.png").into()),
        ("replays", "brawl", latehome_tests::workshop::brawl().to_bytes()),
        ("replays", "file", replay.into()),
        ("requests", "upload", upload),
        ("requests", "answer", answer),
        ("requests", "notes", notes),
        ("requests", "order", order),
        ("requests", "headers", headers),
    ] {
        std::fs::create_dir_all(corpus.join(target)).unwrap();
        std::fs::write(corpus.join(target).join(name), bytes).unwrap();
    }
}
