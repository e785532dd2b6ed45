//! Names for voyages and arenas, such as "Vega's Amber Hook".

use crate::random::Random;

const COLOURS: [(&str, [u8; 3]); 12] = [
    ("Amber", [235, 170, 60]),
    ("Cobalt", [70, 115, 240]),
    ("Copper", [215, 125, 80]),
    ("Coral", [245, 125, 115]),
    ("Crimson", [220, 65, 90]),
    ("Emerald", [55, 200, 125]),
    ("Frozen", [165, 215, 245]),
    ("Ivory", [230, 220, 190]),
    ("Jade", [125, 205, 165]),
    ("Rose", [240, 135, 185]),
    ("Silver", [175, 185, 205]),
    ("Turquoise", [60, 205, 210]),
];
const STARS: [&str; 24] = [
    "Alcor", "Algol", "Altair", "Antares", "Arcturus", "Atlas", "Canopus", "Capella", "Castor",
    "Deneb", "Electra", "Hadar", "Maia", "Merak", "Mira", "Mizar", "Polaris", "Pollux", "Procyon",
    "Regulus", "Rigel", "Sirius", "Spica", "Vega",
];

/// A name made of a star, a colour that isn't `taken` and `word`, and that colour, for the terrain.
pub(super) fn name_and_colour(
    word: &str,
    taken: &[&str],
    random: &mut Random,
) -> (String, [u8; 3]) {
    let colours = Vec::from_iter(COLOURS.into_iter().filter(|(hue, _)| !taken.contains(hue)));
    let (hue, colour) = colours[random.below(colours.len())];
    (format!("{}'s {hue} {word}", STARS[random.below(STARS.len())]), colour)
}
