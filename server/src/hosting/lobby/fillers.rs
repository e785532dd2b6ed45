//! What the bots that fill a lobby's empty seats are called.

use latehome_net::names::Names;

/// People who worked out how things fall.
const NAMESAKES: [&str; 16] = [
    "Kepler",
    "Noether",
    "Hypatia",
    "Galileo",
    "Leavitt",
    "Chandra",
    "Rubin",
    "Kerr",
    "Newton",
    "Somerville",
    "Lorentz",
    "Herschel",
    "Lagrange",
    "Johnson",
    "Eddington",
    "Chatelet",
];

/// Names for ever, none of them `taken`. Bots that have `scored` in this cup keep theirs.
pub(super) fn names(scored: &[(String, u32)], mut taken: Names) -> impl Iterator<Item = String> {
    let fresh = NAMESAKES.iter().cycle().map(|name| format!("{name} (bot)")).skip(scored.len());
    scored.iter().map(|(name, _)| name.clone()).chain(fresh).map(move |name| taken.claim(&name))
}
