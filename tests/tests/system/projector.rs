//! The window that a room looks at.

use latehome_tests::maps::dash;

use crate::scratch::Scratch;
use crate::tour::{Hand, Tour, returning};

#[test]
fn a_host_becomes_the_projector_for_a_cup_whose_podium_a_latecomer_sees_too_and_then_flies_again() {
    let scratch = Scratch::with_map(&dash(300.0));
    let arguments = "host --no-discovery --bind 127.0.0.1:0 --map map.toml --cup 1";
    let mut host = Tour::new(returning(&scratch, arguments), Hand::Finger);
    let invitation = host.logged("latehome join");
    let address = invitation.rsplit(' ').next().unwrap();
    host.press("Don't fly");
    host.see("Race home past");
    host.resize("1280x720");

    let pilot = scratch.bot(address, "--pilot forward --name Ann");
    host.see("Ann|wins in");
    // Nobody is left to ask for a rematch, so the podium stays.
    drop(pilot);
    host.see("Ann is first home");
    host.press("Skip");
    host.see("Ann wins the cup!");

    let mut latecomer = Tour::new(scratch.game(&format!("watch {address}")), Hand::Mouse);
    assert!(!latecomer.see("1 point").contains("Ready"));
    latecomer.finish();
    host.press("Lobby");
    host.press("Fly too");
    host.find("Ready");
    host.finish();
}
