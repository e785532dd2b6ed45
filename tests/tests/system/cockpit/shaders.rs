//! When the game compiles its shaders.

use std::collections::BTreeSet;

use latehome_shared::map::{BodyKind, Map};
use latehome_shared::vector::vec2;
use latehome_tests::maps::{body, dash};
use latehome_tests::process::Process;

use crate::scratch::Scratch;
use crate::screen::Screen;

const LOG: &str = "latehome::ui::shader=debug,latehome::targets=debug";
const COMPILING: &str = "Compiling the shader ";

fn compiled(log: &str) -> BTreeSet<String> {
    log.lines().filter_map(|line| Some(line.split_once(COMPILING)?.1.to_owned())).collect()
}

#[test]
fn a_race_begins_with_the_shaders_of_every_view_and_quality_compiled() {
    let kinds =
        [(BodyKind::BlackHole, 200.0), (BodyKind::Star, -150.0), (BodyKind::Planet, -280.0)];
    let bodies = kinds.map(|(kind, y)| body(kind, vec2(500.0, y), 100.0, 30.0)).into();
    let (scratch, screen) = (Scratch::with_map(&Map { bodies, ..dash(100.0) }), Screen::new());
    scratch.run("simulate --map map.toml --pilot forward --record .").assert(0, &[]);
    std::fs::create_dir_all(scratch.path("home")).unwrap();
    let film = |(view, low): (&str, bool)| {
        scratch.write("home/settings.toml", format!("format = 1\n[graphics]\nlow_effects = {low}"));
        let mut film =
            scratch.game(&format!("replay 0001.lhr --view {view} --frames {view}-{low} --fps 1"));
        let ended =
            Process::start(film.env("DISPLAY", &screen.display).env("LATEHOME_LOG", LOG)).finish();
        ended.assert(0, &[]);
        compiled(&ended.stderr)
    };
    let plainest = film(("overhead", true));
    assert!(plainest.contains("traced hole"), "{plainest:?}");
    for other in [("overhead", false), ("cockpit", true), ("cockpit", false)] {
        assert_eq!(film(other), plainest, "for {other:?}");
    }
}

#[test]
fn the_first_screen_waits_for_few_shaders_and_the_rest_are_compiled_while_it_shows() {
    let (scratch, screen) = (Scratch::new(), Screen::new());
    let mut menu = scratch.menu();
    menu.env("LATEHOME_LOG", LOG);
    let game = screen.open(menu);
    // The log is read in order, so this is the first shader of the cockpit's after the menu has shown.
    game.log("Quit@");
    game.log(&format!("{COMPILING}traced sky"));
    game.signal("TERM");
    game.finish().assert(0, &[]);
}
