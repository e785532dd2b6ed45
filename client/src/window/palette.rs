//! The game's colours.

use latehome_shared::race::ShipId;
use macroquad::color::Color;

pub(super) const SPACE: Color = Color::from_hex(0x05070f);
pub(super) const PANEL: Color = Color::new(0.04, 0.06, 0.12, 0.86);
pub(super) const TEXT: Color = Color::from_hex(0xeef3ff);
pub(super) const DIM: Color = Color::from_hex(0x93a0c0);
pub(super) const FAINT: Color = Color::from_hex(0x2b3555);
pub(super) const GOOD: Color = Color::from_hex(0x6ee7a8);
pub(super) const DANGER: Color = Color::from_hex(0xff5a5a);
pub(super) const PATH: Color = Color::from_hex(0x9fe3ff);
pub(super) const EARTH: Color = Color::from_hex(0x5ab0ff);
/// Stars, and the fuel that they give.
pub(super) const FUEL: Color = Color::from_hex(0xffd166);
/// Black holes, and the time that they take.
pub(super) const WARP: Color = Color::from_hex(0xc08cff);
pub(super) const FLAME: Color = Color::from_hex(0xff9d4a);

pub(super) const PLANETS: [Color; 5] = [
    Color::from_hex(0xe0a47a),
    Color::from_hex(0x9ccfc4),
    Color::from_hex(0xc9b8e8),
    Color::from_hex(0xd9d2b6),
    Color::from_hex(0xe08f8f),
];

/// After Okabe and Ito's, which stay distinct for colour-blind players, lightened for a dark sky.
const SHIPS: [Color; 7] = [
    Color::from_hex(0x56c4f9),
    Color::from_hex(0xf6af20),
    Color::from_hex(0x20c897),
    Color::from_hex(0xf5ec62),
    Color::from_hex(0xe68fbf),
    Color::from_hex(0xf57a3a),
    Color::from_hex(0x8592ff),
];

pub(super) fn ship(id: ShipId) -> Color {
    SHIPS[id.index() % SHIPS.len()]
}
