//! The memory that parsing some TOML would take, found without taking it.
//!
//! The parser holds every token, every event and the whole tree at once, which for a file of tiny
//! lists is over a hundred times its size. A limit on the file's size alone would have to be about
//! 1 MiB, and a printed map can be several. The costs here are in bytes, and follow the sizes of the
//! `toml` crate's own types. The tests of memory check them under a real cap.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The parser reserves room for tokens by the length of the text.
const A_BYTE: usize = 7;
const A_TOKEN: usize = 24;
const AN_EVENT: usize = 24;
/// A list starts with room for four items, and each further item takes room as the list doubles.
const A_LIST: usize = 300;
const AN_ITEM: usize = 96;
/// A table with anything in it has room for eleven keys.
const A_TABLE: usize = 1200;

/// An estimate of the most memory in use while `text` is parsed.
pub(crate) fn of(text: &str) -> usize {
    let mut cost = text.len().saturating_mul(A_BYTE);
    // How many lists and inline tables are open, and whether this line is past its `=`.
    let (mut depth, mut in_value) = (0_usize, false);
    // Dots so far in this key or number, and items so far since a bracket opened.
    let (mut dots, mut items) = (0, 0);
    for kind in Source::new(text).lex().map(|token| token.kind()) {
        let own = match kind {
            // A number's dot costs nothing, as it joins three tokens into one event. Others make tables.
            TokenKind::Dot if in_value && dots == 0 => {
                dots = 1;
                continue;
            }
            TokenKind::Dot => A_TABLE,
            TokenKind::Equals => {
                in_value = true;
                A_TABLE * (1 + std::mem::take(&mut dots))
            }
            TokenKind::LeftSquareBracket if !in_value => A_TABLE,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                (depth, items) = (depth + 1, 0);
                A_LIST
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                (depth, items) = (depth.saturating_sub(1), 0);
                0
            }
            TokenKind::Comma => {
                (dots, items) = (0, items + 1);
                if items > 3 { AN_ITEM } else { 0 }
            }
            TokenKind::Newline => {
                (dots, in_value) = (0, in_value && depth > 0);
                0
            }
            _ => 0,
        };
        cost = cost.saturating_add(A_TOKEN + AN_EVENT + own);
    }
    cost
}
