//! A replay's bytes: `LHREPLAY`, then the format, the rules version and the body's length as
//! little-endian `u32`s, the body, and a CRC-32 of all that.
//!
//! In format 1 the body is the frozen [`layout::Replay`]. In format 2 it is a list of tagged
//! sections: one holds those same bytes, and the rest hold what has been added since.

use super::Replay;
use crate::codec::{self, Malformed};
use crate::map::RulesVersion;
use crate::stored::{Frozen, Section, SectionReader, SectionWriter, layout};

const MAGIC: &[u8; 8] = b"LHREPLAY";
/// The format that is written.
const FORMAT: u32 = 2;
/// The tag of the one section that every file has.
const RACE: &str = "race";

/// Why some bytes are not a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// They don't begin as one.
    #[error("it is not a Late Home replay")]
    NotAReplay,
    /// It has a format, rules or a section that this version doesn't know.
    #[error("it was made by a newer version: open it with a newer Late Home")]
    Newer,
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
        let mut added = SectionWriter::default();
        let bytes = codec::encode(&layout::Replay::freeze(self, &mut added));
        let mut sections = vec![Section { tag: RACE.to_owned(), item: 0, bytes }];
        sections.extend(added.finish());
        let body = codec::encode(&sections);
        let header = [FORMAT, self.rules_version as u32, body.len() as u32].map(u32::to_le_bytes);
        let mut bytes = [MAGIC, header.as_flattened(), &body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a file's contents, in any format. Only [`Replay::verify`] says whether they are true.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut rest = match bytes.strip_prefix(MAGIC) {
            Some(rest) => rest,
            None if MAGIC.starts_with(bytes) => return Err(ReadError::CutShort),
            None => return Err(ReadError::NotAReplay),
        };
        let (format, rules) = (take_u32(&mut rest)?, take_u32(&mut rest)?);
        if format > FORMAT || rules > RulesVersion::LATEST as u32 {
            return Err(ReadError::Newer);
        }
        let length = take_u32(&mut rest)? as usize;
        let body = rest.split_off(..length).ok_or(ReadError::CutShort)?;
        let summed = &bytes[..bytes.len() - rest.len()];
        if take_u32(&mut rest)? != crc32fast::hash(summed) || !rest.is_empty() {
            return Err(ReadError::Altered);
        }
        let rules_version = RulesVersion::numbered(rules).ok_or(Malformed::Invalid)?;
        let replay = match format {
            1 => codec::decode::<layout::Replay>(body)?.thaw(&mut SectionReader::default())?,
            FORMAT => read_sections(body).map_err(|error| match error {
                Malformed::Unknown => ReadError::Newer,
                other => other.into(),
            })?,
            _ => return Err(Malformed::Invalid.into()),
        };
        Ok(Self { rules_version, ..replay })
    }
}

fn read_sections(body: &[u8]) -> Result<Replay, Malformed> {
    let mut sections = SectionReader::new(codec::decode(body)?)?;
    let replay = sections.take::<layout::Replay>(RACE)?;
    sections.finish()?;
    replay.ok_or(Malformed::CutShort)
}

fn take_u32(bytes: &mut &[u8]) -> Result<u32, ReadError> {
    let (word, rest) = bytes.split_first_chunk().ok_or(ReadError::CutShort)?;
    *bytes = rest;
    Ok(u32::from_le_bytes(*word))
}
