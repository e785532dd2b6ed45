//! A replay's bytes: `LHREPLAY`, then the format, the rules version and the body's length as
//! little-endian `u32`s, the body, and a CRC-32 of all that.

use super::{RULES, Replay};
use crate::codec::{self, Malformed};

const MAGIC: &[u8; 8] = b"LHREPLAY";
const FORMAT: u32 = 1;

/// The most bytes that a reader need take in: more than 1,024 ships can write in five minutes.
pub const LARGEST_FILE: u64 = 96 << 20;

/// Why some bytes are not a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// They don't begin as one.
    #[error("it is not a Late Home replay")]
    NotAReplay,
    /// A later version of the game wrote it.
    #[error(
        "it has format {format} and rules {rules}, but this version knows format {FORMAT} and \
         rules {RULES}: open it with a newer Late Home"
    )]
    Newer {
        /// The file's format.
        format: u32,
        /// The file's rules version.
        rules: u32,
    },
    /// Its end is missing.
    #[error("it is cut short: copy or download it again")]
    CutShort,
    /// Its CRC is wrong.
    #[error("it has been damaged or altered since it was written")]
    Altered,
    /// Its CRC is right, but no recording wrote it.
    #[error("it is not a valid replay: {0}")]
    Malformed(#[from] Malformed),
}

impl Replay {
    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = codec::encode(self);
        let header = [FORMAT, RULES, body.len() as u32].map(u32::to_le_bytes);
        let mut bytes = [MAGIC, header.as_flattened(), &body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a file's contents. Only [`Replay::verify`] says whether they are true.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut rest = match bytes.strip_prefix(MAGIC) {
            Some(rest) => rest,
            None if MAGIC.starts_with(bytes) => return Err(ReadError::CutShort),
            None => return Err(ReadError::NotAReplay),
        };
        let (format, rules) = (take_u32(&mut rest)?, take_u32(&mut rest)?);
        if format > FORMAT || rules > RULES {
            return Err(ReadError::Newer { format, rules });
        }
        let length = take_u32(&mut rest)? as usize;
        let body = rest.split_off(..length).ok_or(ReadError::CutShort)?;
        let summed = &bytes[..bytes.len() - rest.len()];
        let intact = take_u32(&mut rest)? == crc32fast::hash(summed) && rest.is_empty();
        if !intact || (format, rules) != (FORMAT, RULES) {
            return Err(ReadError::Altered);
        }
        Ok(codec::decode(body)?)
    }
}

fn take_u32(bytes: &mut &[u8]) -> Result<u32, ReadError> {
    let (word, rest) = bytes.split_first_chunk().ok_or(ReadError::CutShort)?;
    *bytes = rest;
    Ok(u32::from_le_bytes(*word))
}
