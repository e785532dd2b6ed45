//! What the bots that fill a lobby's empty seats are called.

use latehome_shared::names::{self, Names};

/// An endless run of names, none of them `taken`. Bots that have `scored` in this cup keep theirs.
pub(super) fn names(scored: &[(String, u32)], mut taken: Names) -> impl Iterator<Item = String> {
    let fresh = names::for_bots().skip(scored.len());
    scored.iter().map(|(name, _)| name.clone()).chain(fresh).map(move |name| taken.claim(&name))
}
