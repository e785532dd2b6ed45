//! The built-in maps, against the files that they are baked from.

use std::path::Path;

use latehome_formats::map;
use latehome_shared::codec;
use latehome_shared::limits::ReadLimits;
use latehome_shared::map::MapUse;

/// With `LATEHOME_BAKE` set, this bakes the maps instead.
#[test]
fn the_baked_maps_are_true_to_their_sources() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("maps");
    let files =
        ["", "arenas", "campaign"].map(|inner| std::fs::read_dir(folder.join(inner)).unwrap());
    let paths = files.into_iter().flatten().map(|file| file.unwrap().path());
    let sources = paths.filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
    let mut maps = Vec::from_iter(sources.map(|path| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        (name, map::load(&path, MapUse::Flying, ReadLimits::Usual).unwrap().map().clone())
    }));
    maps.sort_by(|a, b| a.0.cmp(&b.0));
    assert!(maps.windows(2).all(|pair| pair[0].0 != pair[1].0), "two maps share a name");
    let (path, fresh) = (folder.join("baked.bin"), codec::encode(&maps));
    if std::env::var_os("LATEHOME_BAKE").is_some() {
        return std::fs::write(path, fresh).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == fresh, "run `LATEHOME_BAKE=1 scripts/test baked`");
    for built_in in map::BuiltIn::named() {
        let (_, source) = maps.iter().find(|(name, _)| name == built_in.name).unwrap();
        assert!(built_in.course().map() == source && built_in.is_arena == source.arena.is_some());
    }
}
