//! Keys by where they are, not by what is printed on them. A key is named as on a US keyboard.

use latehome_shared::flight::Direction;
use macroquad::prelude::KeyCode::{self, *};
use serde::{Deserialize, Serialize};

use crate::platform::Keyboard;

/// The rows whose keys move about between layouts, each with the scan code of its first.
const ROWS: [(u8, &[KeyCode]); 4] = [
    (2, &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal]),
    (16, &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket]),
    (30, &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe]),
    (44, &[Z, X, C, V, B, N, M, Comma, Period, Slash]),
];

/// The other keys that can be bound. Every layout has them in the same places.
const FIXED: [KeyCode; 26] = [
    Up,
    Down,
    Left,
    Right,
    Space,
    LeftShift,
    RightShift,
    LeftControl,
    RightControl,
    LeftAlt,
    RightAlt,
    Insert,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    Kp0,
    Kp1,
    Kp2,
    Kp3,
    Kp4,
    Kp5,
    Kp6,
    Kp8,
    KpAdd,
];

/// What each of [`bindable`] is called in the settings file, in the same order. These never change.
const NAMES: &str = "\
    Key1 Key2 Key3 Key4 Key5 Key6 Key7 Key8 Key9 Key0 Minus Equal \
    Q W E R T Y U I O P LeftBracket RightBracket \
    A S D F G H J K L Semicolon Apostrophe \
    Z X C V B N M Comma Period Slash \
    Up Down Left Right Space LeftShift RightShift LeftControl RightControl LeftAlt RightAlt \
    Insert Delete Home End PageUp PageDown Kp0 Kp1 Kp2 Kp3 Kp4 Kp5 Kp6 Kp8 KpAdd";

fn bindable() -> impl Iterator<Item = KeyCode> {
    ROWS.into_iter().flat_map(|(_, row)| row.iter().copied()).chain(FIXED)
}

fn named() -> impl Iterator<Item = (BoundKey, &'static str)> {
    bindable().map(BoundKey).zip(NAMES.split(' '))
}

/// A key that can be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct BoundKey(pub(crate) KeyCode);

impl BoundKey {
    pub(crate) fn new(code: KeyCode) -> Option<Self> {
        bindable().find(|&each| each == code).map(Self)
    }
}

impl TryFrom<String> for BoundKey {
    type Error = String;
    fn try_from(name: String) -> Result<Self, String> {
        let found = named().find(|(_, each)| each.eq_ignore_ascii_case(&name));
        found.map(|(key, _)| key).ok_or_else(|| format!("no key is called {name:?}"))
    }
}

impl From<BoundKey> for String {
    fn from(key: BoundKey) -> Self {
        named().find(|&(each, _)| each == key).map_or("", |(_, name)| name).to_owned()
    }
}

/// Two keys for each thing that a pilot can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bindings {
    right: [BoundKey; 2],
    left: [BoundKey; 2],
    up: [BoundKey; 2],
    down: [BoundKey; 2],
    pub(crate) boost: [BoundKey; 2],
    pub(crate) beam: [BoundKey; 2],
    pub(crate) driver: [BoundKey; 2],
    pub(crate) view: [BoundKey; 2],
}

impl Default for Bindings {
    fn default() -> Self {
        let [right, left, up, down, boost, beam, driver, view] = [
            [Right, D],
            [Left, A],
            [Up, W],
            [Down, S],
            [Space, RightShift],
            [Z, J],
            [X, K],
            [C, V],
        ]
        .map(|keys| keys.map(BoundKey));
        Self { right, left, up, down, boost, beam, driver, view }
    }
}

impl Bindings {
    /// What each of [`Bindings::all`] does.
    pub(crate) const ACTIONS: [&str; 8] = [
        "Thrust up",
        "Thrust left",
        "Thrust down",
        "Thrust right",
        "Boost",
        "Plasma beam",
        "Cannon",
        "Cockpit view",
    ];

    pub(crate) fn all(&self) -> [[BoundKey; 2]; 8] {
        [self.up, self.left, self.down, self.right, self.boost, self.beam, self.driver, self.view]
    }

    pub(super) fn thrusts(&self) -> [(Direction, [BoundKey; 2]); 4] {
        [
            (Direction::Right, self.right),
            (Direction::Left, self.left),
            (Direction::Up, self.up),
            (Direction::Down, self.down),
        ]
    }

    /// Whether `key` is bound, and so mustn't also be a shortcut.
    pub(crate) fn uses(&self, key: KeyCode) -> bool {
        self.all().as_flattened().contains(&BoundKey(key))
    }

    /// Whether `key` changes the view. Stored settings may bind the same key to flying too, and
    /// then it only flies.
    pub(crate) fn changes_view(&self, key: KeyCode) -> bool {
        let [flying @ .., view] = self.all();
        view.contains(&BoundKey(key)) && !flying.as_flattened().contains(&BoundKey(key))
    }

    /// Puts `key` in a slot. If it was doing something else, that gets the slot's old key.
    pub(crate) fn bind(&mut self, action: usize, slot: usize, key: BoundKey) {
        let mut all = self.all();
        let old = all[action][slot];
        all.as_flattened_mut().iter_mut().filter(|each| **each == key).for_each(|each| *each = old);
        all[action][slot] = key;
        [
            self.up,
            self.left,
            self.down,
            self.right,
            self.boost,
            self.beam,
            self.driver,
            self.view,
        ] = all;
    }
}

/// How the keys' positions relate to what is printed on them, and to what macroquad calls them.
#[derive(Debug, Default)]
pub(crate) struct KeyboardLayout(Keyboard);

/// Each key that moves about between layouts, with its scan code.
fn movable() -> impl Iterator<Item = (u8, KeyCode)> {
    ROWS.into_iter().flat_map(|(first, row)| (first..).zip(row.iter().copied()))
}

impl KeyboardLayout {
    pub(super) fn current() -> Self {
        Self(Keyboard::current())
    }

    /// What is printed on the key at `position`, if it moves between layouts and that is known.
    fn legend(&self, position: KeyCode) -> Option<char> {
        let (scan_code, _) = movable().find(|&(_, key)| key == position)?;
        self.0.legend(scan_code).filter(|legend| !legend.is_control())
    }

    /// The key that macroquad reports by its legend, where it does that.
    fn reported_by_legend(&self, position: KeyCode) -> Option<KeyCode> {
        let legend = self.legend(position).filter(|_| Keyboard::REPORTS_LEGENDS)?;
        // macroquad numbers these keys by their upper-case ASCII.
        let (_, key) =
            movable().find(|&(_, key)| key as u32 == u32::from(legend.to_ascii_uppercase()))?;
        Some(key)
    }

    /// What macroquad calls the key at `position`.
    pub(crate) fn reported(&self, position: KeyCode) -> KeyCode {
        self.reported_by_legend(position).unwrap_or(position)
    }

    /// Where the key is that macroquad calls `key`.
    pub(crate) fn position(&self, key: KeyCode) -> KeyCode {
        let mut positions = movable().map(|(_, position)| position);
        positions.find(|&position| self.reported_by_legend(position) == Some(key)).unwrap_or(key)
    }

    /// What to call `key` on the screen.
    pub(crate) fn label(&self, key: BoundKey) -> String {
        match self.legend(key.0) {
            Some(legend) => legend.to_uppercase().collect(),
            // macroquad numbers these keys by the ASCII that a US keyboard has on them.
            None if movable().any(|(_, each)| each == key.0) => char::from(key.0 as u8).to_string(),
            None => String::from(key),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A settings file names a key as macroquad's `Debug` does.
    #[test]
    fn every_key_has_the_name_that_settings_files_store() {
        assert_eq!(NAMES.split(' ').count(), bindable().count());
        for code in bindable() {
            assert_eq!(String::from(BoundKey(code)), format!("{code:?}"));
            assert_eq!(BoundKey::try_from(format!("{code:?}").to_lowercase()), Ok(BoundKey(code)));
        }
    }

    #[test]
    fn with_no_known_layout_a_key_is_labelled_as_on_a_us_keyboard() {
        let label = |key| KeyboardLayout::default().label(BoundKey(key));
        assert_eq!([Apostrophe, Slash, Key7, Q, Home].map(label), ["'", "/", "7", "Q", "Home"]);
    }

    #[test]
    fn a_stored_key_that_flies_does_not_also_change_the_view() {
        let keys = Bindings { boost: [BoundKey(C), BoundKey(Space)], ..Bindings::default() };
        assert_eq!([C, V, W].map(|key| keys.changes_view(key)), [false, true, false]);
    }

    #[test]
    fn binding_a_key_that_is_in_use_swaps_the_two() {
        let mut keys = Bindings::default();
        keys.bind(4, 0, BoundKey(W));
        assert_eq!((keys.boost[0], keys.up[1]), (BoundKey(W), BoundKey(Space)));
    }
}
