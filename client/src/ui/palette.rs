//! The game's colours.

use latehome_shared::livery::Livery;
use latehome_shared::map::Team;
use macroquad::color::Color;

pub(crate) const SPACE: Color = Color::from_hex(0x05070f);
pub(crate) const PANEL: Color = Color::new(0.04, 0.06, 0.12, 0.86);
pub(crate) const TEXT: Color = Color::from_hex(0xeef3ff);
pub(crate) const DIM: Color = Color::from_hex(0x93a0c0);
pub(crate) const FAINT: Color = Color::from_hex(0x2b3555);
pub(crate) const BUTTON: Color = Color::from_hex(0x232b47);
pub(crate) const GOOD: Color = Color::from_hex(0x6ee7a8);
pub(crate) const DANGER: Color = Color::from_hex(0xff5a5a);
pub(crate) const PATH: Color = Color::from_hex(0x9fe3ff);
pub(crate) const EARTH: Color = Color::from_hex(0x5ab0ff);
/// Stars, and the fuel that they give.
pub(crate) const FUEL: Color = Color::from_hex(0xffd166);
/// Black holes, and the time that they take.
pub(crate) const WARP: Color = Color::from_hex(0xc08cff);
pub(crate) const FLAME: Color = Color::from_hex(0xff9d4a);

pub(crate) const PLANETS: [Color; 5] = [
    Color::from_hex(0xe0a47a),
    Color::from_hex(0x9ccfc4),
    Color::from_hex(0xc9b8e8),
    Color::from_hex(0xd9d2b6),
    Color::from_hex(0xe08f8f),
];

/// The first seven are after Okabe and Ito's, which stay distinct for colour-blind players, lightened
/// for a dark sky. Shapes help to tell the rest apart.
const SHIPS: [Color; Livery::COLOURS as usize] = [
    Color::from_hex(0x56c4f9),
    Color::from_hex(0xf6af20),
    Color::from_hex(0x20c897),
    Color::from_hex(0xe6f55a),
    Color::from_hex(0xe68fbf),
    Color::from_hex(0xf57a3a),
    Color::from_hex(0x8592ff),
    Color::from_hex(0xff4560),
    Color::from_hex(0x62dd3c),
    Color::from_hex(0xdd55f5),
    Color::from_hex(0xf2f2f2),
    Color::from_hex(0x2f74ff),
    Color::from_hex(0x96ffdc),
];

pub(crate) const COLOUR_NAMES: [&str; SHIPS.len()] = [
    "Sky", "Amber", "Jade", "Lemon", "Rose", "Ember", "Iris", "Ruby", "Lime", "Orchid", "Snow",
    "Cobalt", "Mint",
];

pub(crate) fn ship(livery: Livery) -> Color {
    SHIPS[usize::from(livery.reduced().colour)]
}

/// Amber and blue stay apart for colour-blind players, and each team has its mark too.
pub(crate) fn team(team: Team) -> Color {
    match team {
        Team::Sun => Color::from_hex(0xffab2e),
        Team::Moon => Color::from_hex(0x7cc4ff),
    }
}

/// The colour that is `share` of the way from one to another.
pub(crate) fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}
