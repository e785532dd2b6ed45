//! The Wi-Fi network that a host offers to guests, as a QR code that a phone's camera joins.
//!
//! The name and the password stay in this process. They are never sent, logged or stored.

use std::ops::RangeInclusive;

use crate::ui::QrPicture;

/// The most bytes in a network's name, and the lengths that a WPA password can have.
pub(crate) const LONGEST_NAME: usize = 32;
const PASSWORD_LENGTHS: RangeInclusive<usize> = 8..=64;

/// A network that can be joined.
pub(crate) struct Wifi {
    pub(crate) name: String,
    pub(crate) code: QrPicture,
}

impl Wifi {
    /// An empty `password` means an open network.
    pub(crate) fn new(name: &str, password: &str) -> Result<Self, &'static str> {
        check_name(name)?;
        if !password.is_empty() && !PASSWORD_LENGTHS.contains(&password.len()) {
            return Err("A Wi-Fi password has 8 to 64 characters");
        }
        let code = QrPicture::of(&payload(name, password)).expect("both lengths are bounded");
        Ok(Self { name: name.to_owned(), code })
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), &'static str> {
    match name.len() {
        1..=LONGEST_NAME => Ok(()),
        _ => Err("A network's name has up to 32 letters, or fewer if they aren't English"),
    }
}

/// The text that Android and iOS take for a network. Their `WPA` covers WPA2 and WPA3 too.
fn payload(name: &str, password: &str) -> String {
    match password {
        "" => format!("WIFI:T:nopass;S:{};;", escaped(name)),
        _ => format!("WIFI:T:WPA;S:{};P:{};;", escaped(name), escaped(password)),
    }
}

fn escaped(text: &str) -> String {
    let escape = |letter| r#"\;,:""#.contains(letter).then_some('\\');
    text.chars().flat_map(|letter| escape(letter).into_iter().chain([letter])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_and_spaces_stay_part_of_the_name_and_the_password() {
        assert_eq!(
            payload(r#""Zoë's; 5G" "#, r"a:b,c\d;P:x"),
            r#"WIFI:T:WPA;S:\"Zoë's\; 5G\" ;P:a\:b\,c\\d\;P\:x;;"#
        );
        assert_eq!(payload("Library", ""), "WIFI:T:nopass;S:Library;;");
    }

    #[test]
    fn what_no_network_could_have_is_refused() {
        let is_sound = |name: &str, password: &str| Wifi::new(name, password).is_ok();
        assert!(is_sound(&";".repeat(32), &"\\".repeat(64)) && is_sound("Library", ""));
        assert!(!is_sound("", "periastron") && !is_sound(&"é".repeat(17), "periastron"));
        assert!(!is_sound("Home", "1234567") && !is_sound("Home", &"é".repeat(33)));
    }
}
