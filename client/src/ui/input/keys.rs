//! Keys by where they are, not by what is printed on them. A key is named as on a US keyboard.

use latehome_shared::flight::Direction;
use macroquad::prelude::KeyCode::{self, *};
use serde::{Deserialize, Serialize};

/// The rows whose keys move about between layouts, each with the X11 keycode of its first.
const ROWS: [(u8, &[KeyCode]); 4] = [
    (10, &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal]),
    (24, &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket]),
    (38, &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe]),
    (52, &[Z, X, C, V, B, N, M, Comma, Period, Slash]),
];

/// The other keys that can be bound.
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

fn bindable() -> impl Iterator<Item = KeyCode> {
    ROWS.into_iter().flat_map(|(_, row)| row.iter().copied()).chain(FIXED)
}

/// A key that can be bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Key(pub(crate) KeyCode);

impl Key {
    pub(crate) fn new(code: KeyCode) -> Option<Self> {
        bindable().find(|&each| each == code).map(Self)
    }
}

impl TryFrom<String> for Key {
    type Error = String;
    fn try_from(name: String) -> Result<Self, String> {
        let named = bindable().map(Self).find(|&key| String::from(key).eq_ignore_ascii_case(&name));
        named.ok_or_else(|| format!("no key is called {name:?}"))
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        format!("{:?}", key.0)
    }
}

/// Two keys for each thing that a pilot can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bindings {
    right: [Key; 2],
    left: [Key; 2],
    up: [Key; 2],
    down: [Key; 2],
    pub(crate) boost: [Key; 2],
    pub(crate) beam: [Key; 2],
    pub(crate) driver: [Key; 2],
}

impl Default for Bindings {
    fn default() -> Self {
        let [right, left, up, down, boost, beam, driver] =
            [[Right, D], [Left, A], [Up, W], [Down, S], [Space, RightShift], [Z, J], [X, K]]
                .map(|keys| keys.map(Key));
        Self { right, left, up, down, boost, beam, driver }
    }
}

impl Bindings {
    /// What each of [`Bindings::all`] does.
    pub(crate) const ACTIONS: [&str; 7] = [
        "Thrust up",
        "Thrust left",
        "Thrust down",
        "Thrust right",
        "Boost",
        "Plasma beam",
        "Mass driver",
    ];

    pub(crate) fn all(&self) -> [[Key; 2]; 7] {
        [self.up, self.left, self.down, self.right, self.boost, self.beam, self.driver]
    }

    pub(super) fn thrusts(&self) -> [(Direction, [Key; 2]); 4] {
        [
            (Direction::Right, self.right),
            (Direction::Left, self.left),
            (Direction::Up, self.up),
            (Direction::Down, self.down),
        ]
    }

    /// Whether `key` flies the ship, and so mustn't also be a shortcut.
    pub(crate) fn uses(&self, key: KeyCode) -> bool {
        self.all().as_flattened().contains(&Key(key))
    }

    /// Puts `key` in a slot. If it was doing something else, that gets the slot's old key.
    pub(crate) fn bind(&mut self, (action, slot): (usize, usize), key: Key) {
        let mut all = self.all();
        let old = all[action][slot];
        all.as_flattened_mut().iter_mut().filter(|each| **each == key).for_each(|each| *each = old);
        all[action][slot] = key;
        [self.up, self.left, self.down, self.right, self.boost, self.beam, self.driver] = all;
    }
}

/// What the window system reports for each position. Windows and macOS report the position itself.
/// X11 reports the letter, so its keyboard map is read to undo that.
#[derive(Debug, Default)]
pub(crate) struct Layout(Vec<(KeyCode, KeyCode)>);

impl Layout {
    #[cfg(not(target_os = "linux"))]
    pub(super) fn current() -> Self {
        Self::default()
    }

    #[cfg(target_os = "linux")]
    pub(super) fn current() -> Self {
        use x11rb::protocol::xproto::ConnectionExt;
        let read = || {
            let (connection, _) = x11rb::connect(None).ok()?;
            let map = connection.get_keyboard_mapping(8, 56).ok()?.reply().ok()?;
            let pairs = ROWS
                .into_iter()
                .flat_map(|(first, row)| (usize::from(first)..).zip(row))
                .filter_map(|(code, &position)| {
                    let letter = u8::try_from(
                        *map.keysyms.get((code - 8) * usize::from(map.keysyms_per_keycode))?,
                    )
                    .ok()?;
                    // macroquad numbers these keys by their upper-case ASCII.
                    Some((
                        position,
                        bindable()
                            .find(|&key| key as u16 == u16::from(letter.to_ascii_uppercase()))?,
                    ))
                });
            Some(Self(pairs.collect()))
        };
        read().unwrap_or_default()
    }

    /// What is reported for the key at `position`, which is also what is printed on it.
    pub(crate) fn reported(&self, position: KeyCode) -> KeyCode {
        self.0.iter().find(|pair| pair.0 == position).map_or(position, |pair| pair.1)
    }

    /// Where the key that is reported as `key` is.
    pub(crate) fn position(&self, key: KeyCode) -> KeyCode {
        self.0.iter().find(|pair| pair.1 == key).map_or(key, |pair| pair.0)
    }

    pub(crate) fn label(&self, key: Key) -> String {
        String::from(Key(self.reported(key.0))).replace("Key", "")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binding_a_key_that_is_in_use_swaps_the_two() {
        let mut keys = Bindings::default();
        keys.bind((4, 0), Key(W));
        assert_eq!((keys.boost[0], keys.up[1]), (Key(W), Key(Space)));
    }
}
