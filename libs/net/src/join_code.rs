//! A tournament's join codes, such as `17-K7QM-3XPD`: a ticket's number, which is no secret, and 40
//! bits that are only ever proved.

use std::fmt;
use std::str::FromStr;

/// Crockford's base 32, which leaves out the letters that are taken for digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const SECRET_LENGTH: usize = 8;

/// One join code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JoinCode {
    ticket: u32,
    /// The secret part, as letters of [`ALPHABET`].
    secret: [u8; SECRET_LENGTH],
}

impl JoinCode {
    /// The code for `ticket` that some unguessable bytes give.
    pub fn new(ticket: u32, bytes: [u8; SECRET_LENGTH]) -> Self {
        Self { ticket, secret: bytes.map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()]) }
    }

    /// The number that says whose code this is.
    pub fn ticket(self) -> u32 {
        self.ticket
    }

    /// The link that checks the code's holder in at the URL `game`. A browser never sends what follows the `#`.
    pub fn link(self, game: &str) -> String {
        format!("{game}#code={self}")
    }
}

impl fmt::Display for JoinCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let secret = String::from_utf8_lossy(&self.secret);
        let (first, second) = secret.split_at(SECRET_LENGTH / 2);
        f.pad(&format!("{}-{first}-{second}", self.ticket))
    }
}

impl FromStr for JoinCode {
    type Err = &'static str;

    /// Reads a code in either case, however it is spaced, and with O for 0 and I or L for 1.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let letters = text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        let letters = letters.to_uppercase().replace('O', "0").replace(['I', 'L'], "1");
        let code = letters.as_bytes().split_last_chunk().and_then(|(number, &secret)| {
            let ticket = str::from_utf8(number).ok()?.parse().ok()?;
            secret.iter().all(|letter| ALPHABET.contains(letter)).then_some(Self { ticket, secret })
        });
        code.ok_or("a join code is a number and eight letters or digits, such as 17-K7QM-3XPD")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_reads_the_same_however_it_is_typed() {
        for typed in ["10-K1Q0-3XPD", " 1o klqo 3xpd ", "IOkiq03XPD", "10–K1Q0–3XPD"] {
            assert_eq!(typed.parse::<JoinCode>().unwrap().to_string(), "10-K1Q0-3XPD");
        }
        for typed in ["", "K1Q0-3XPD", "x-K1Q0-3XPD", "10-K1Q0-3XPU", "10-K1Q0-3XPé"] {
            assert!(typed.parse::<JoinCode>().is_err(), "{typed}");
        }
    }
}
