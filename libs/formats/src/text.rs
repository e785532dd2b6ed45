//! Text as editors really save it.

#[cfg(not(target_family = "wasm"))]
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use latehome_shared::names;

/// Reads UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark, and with any line
/// endings. It gives `None` for what isn't text.
#[cfg(not(target_family = "wasm"))]
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = encoding_of(bytes);
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
    without_quirks(&text)
}

/// A browser reads only what the game wrote, which is UTF-8.
#[cfg(target_family = "wasm")]
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    without_quirks(str::from_utf8(bytes).ok()?)
}

/// As [`decode`], for text that is said to be in `encoding`. A byte-order mark still has the last word.
#[cfg(feature = "rosters")]
pub(super) fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> Option<String> {
    let (text, _, had_errors) = encoding.decode(bytes);
    without_quirks(&text).filter(|_| !had_errors)
}

/// If [`decode`] reads `bytes` as Windows-1252, the first line that makes it do so.
#[cfg(feature = "rosters")]
pub(super) fn first_line_not_unicode(bytes: &[u8]) -> Option<usize> {
    let valid = str::from_utf8(bytes).err().filter(|_| encoding_of(bytes).0 == WINDOWS_1252)?;
    Some(decode(&bytes[..valid.valid_up_to()])?.matches('\n').count() + 1)
}

/// The encoding of `bytes`, and the length of their byte-order mark.
#[cfg(not(target_family = "wasm"))]
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
        [1..=0x7f, 0, ..] => (UTF_16LE, 0),
        [0, 1..=0x7f, ..] => (UTF_16BE, 0),
        _ if str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        _ => (WINDOWS_1252, 0),
    })
}

fn without_quirks(text: &str) -> Option<String> {
    // DOS tools end a file with a Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let mut lines = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let ending = ["\r\r\n", "\r\n"].into_iter().find_map(|ending| line.strip_suffix(ending));
        lines.extend(ending.unwrap_or(line).chars().map(|c| if c == '\r' { '\n' } else { c }));
        lines.extend(ending.map(|_| '\n'));
    }
    (!lines.contains('\0')).then_some(lines)
}

/// `text` with its line breaks, but without what could upset a terminal or reorder a table.
pub fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(names::printable)).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_that_notepad_saves_reads_the_same() {
        let saved = "n = \"Zoë\"\r\n";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            Vec::from_iter(format!("\u{feff}{saved}").encode_utf16().flat_map(bytes))
        };
        let ansi = b"n = \"Zo\xeb\"\r\n".to_vec();
        let marked = format!("\u{feff}{saved}").into_bytes();
        for bytes in [saved.into(), marked, utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), ansi]
        {
            assert_eq!(decode(&bytes).unwrap(), "n = \"Zoë\"\n");
        }
    }

    #[test]
    fn a_picture_is_not_text() {
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), None);
    }
}
