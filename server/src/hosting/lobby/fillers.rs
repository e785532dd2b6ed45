//! The bots that make up a lobby's numbers.

use latehome_bots::Driver;
use latehome_shared::livery::Livery;
use latehome_shared::names;
use latehome_shared::pilot::PilotKind;

use super::members::Members;

/// An endless run of bots, whose names and colours are none of the `members`'. The run always starts
/// with the same bots, so each keeps its name and its colour from race to race.
pub(super) fn all(
    members: &Members,
    pilot: PilotKind,
) -> impl Iterator<Item = (String, Livery, Driver)> {
    let mut taken = members.names.clone();
    names::for_bots()
        .zip(Livery::for_bots(members.worn_liveries()))
        .map(move |(name, livery)| (taken.claim(&name), livery, Driver::BuiltIn(pilot)))
}
