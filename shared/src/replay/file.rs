//! A replay's bytes: `LHREPLAY`, then the format, the rules version and the body's length as
//! little-endian `u32`s, the body, and a CRC-32 of all that.
//!
//! - In format 1 the body is the frozen [`layout::Replay`].
//! - In format 2 it is a list of tagged sections: one holds those same bytes, and the rest hold fields
//!   that format 1 lacks.
//! - In format 3 it is the length of such a list as a `u32`, the list, and then each ship's
//!   [`InputLog`]. The race in the list has no inputs, and another section has the size of each log.
//!
//! Only the logs grow much with the length of a race, and they stay in the file until they are flown.
//! So the limit on memory applies to all of a body but those.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::stored::{Frozen, Section, SectionReader, SectionWriter, layout};
use super::{ByteSource, InputLog, Replay};
use crate::codec::{self, Malformed};
use crate::flight::MOST_SHIPS;
use crate::limits::{ADVICE, ReadLimits};
use crate::map::RulesVersion;

const MAGIC: &[u8; 8] = b"LHREPLAY";
/// The format that is written.
const FORMAT: u32 = 3;
/// The bytes before the body, and those of a `u32`.
const HEADER: u64 = 20;
const WORD: u64 = 4;
/// The tags of the section that every list has, and of the one with the sizes of the logs.
const RACE: &str = "race";
const LOG_SIZES: &str = "inputs";
/// The most bytes of a body that are read into memory, usually and with the limits lifted.
const MOST_HELD: u64 = 24 << 20;
const MOST_HELD_LIFTED: u64 = 96 << 20;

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
    /// Lifting the limits would let it be read.
    #[error("it would take too much memory; {ADVICE}")]
    OverALimit,
    /// Not even that would.
    #[error("it would take too much memory")]
    TooLarge,
    /// Its source failed.
    #[error("it can't be read: {0}")]
    Unreadable(io::ErrorKind),
}

impl Replay {
    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut added, bare) =
            (SectionWriter::default(), Self { inputs: Vec::new(), ..self.clone() });
        let race = codec::encode(&layout::Replay::freeze(&bare, &mut added));
        let log_sizes = Vec::from_iter(self.inputs.iter().map(|log| log.size() as u32));
        added.put::<Vec<u32>>(LOG_SIZES, &log_sizes, &Vec::new());
        let mut sections = vec![Section { tag: RACE.to_owned(), item: 0, bytes: race }];
        sections.extend(added.finish());
        let list = codec::encode(&sections);

        let body = WORD + list.size() + self.size_of_inputs();
        let words = [FORMAT, self.rules_version as u32, body as u32, list.len() as u32];
        let mut bytes = [MAGIC, words.map(u32::to_le_bytes).as_flattened(), &list].concat();
        bytes.reserve_exact((self.size_of_inputs() + WORD) as usize);
        self.inputs.iter().flat_map(InputLog::windows).for_each(|window| bytes.extend(window));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// How many bytes of its file are inputs. In a long race that is nearly all of them.
    pub fn size_of_inputs(&self) -> u64 {
        self.inputs.iter().map(InputLog::size).sum()
    }

    /// As [`Replay::read`], for contents that are in hand, within the usual limits.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        Self::read(Arc::new(bytes.to_vec()), ReadLimits::Usual)
    }

    /// Reads a file in any format. Only [`Replay::verify`] says whether it is true.
    pub fn read(file: Arc<dyn ByteSource>, limits: ReadLimits) -> Result<Self, ReadError> {
        if !MAGIC.starts_with(&piece(&*file, 0..file.size().min(MAGIC.len() as u64))?) {
            return Err(ReadError::NotAReplay);
        }
        let (format, rules) = (word(&*file, 8)?, word(&*file, 12)?);
        if format > FORMAT || rules > RulesVersion::LATEST as u32 {
            return Err(ReadError::Newer);
        }
        let body = HEADER..HEADER + u64::from(word(&*file, 16)?);
        if word(&*file, body.end)? != crc(&*file, body.end)? || file.size() > body.end + WORD {
            return Err(ReadError::Altered);
        }
        let rules_version = RulesVersion::numbered(rules).ok_or(Malformed::Invalid)?;
        let replay = match format {
            1 => codec::decode_under::<layout::Replay>(&held(&*file, body, limits)?, limits)?
                .thaw(&mut SectionReader::new(Vec::new(), limits)?)?,
            2 => read_list(&*file, body, limits)?.0,
            FORMAT => read_with_logs(&file, body, limits)?,
            _ => return Err(Malformed::Invalid.into()),
        };
        Ok(Self { rules_version, ..replay })
    }
}

/// Reads a `body` of format 3.
fn read_with_logs(
    file: &Arc<dyn ByteSource>,
    body: Range<u64>,
    limits: ReadLimits,
) -> Result<Replay, ReadError> {
    let mut end = body.start + WORD + u64::from(word(&**file, body.start)?);
    let (replay, log_sizes) = read_list(&**file, body.start + WORD..end, limits)?;
    if log_sizes.len() > MOST_SHIPS || !replay.inputs.is_empty() {
        return Err(Malformed::Invalid.into());
    }
    let inputs = Vec::from_iter(log_sizes.into_iter().map(|size| {
        end += u64::from(size);
        InputLog::within(file.clone(), end - u64::from(size)..end)
    }));
    if end == body.end { Ok(Replay { inputs, ..replay }) } else { Err(Malformed::Invalid.into()) }
}

/// The race in a `list` of sections, and the sizes of the logs that follow it.
fn read_list(
    file: &dyn ByteSource,
    list: Range<u64>,
    limits: ReadLimits,
) -> Result<(Replay, Vec<u32>), ReadError> {
    let read = |list: Vec<u8>| {
        let mut sections = SectionReader::new(codec::decode_under(&list, limits)?, limits)?;
        drop(list);
        let (replay, log_sizes) =
            (sections.take::<layout::Replay>(RACE)?, sections.take::<Vec<u32>>(LOG_SIZES)?);
        sections.finish()?;
        Ok((replay.ok_or(Malformed::CutShort)?, log_sizes.unwrap_or_default()))
    };
    read(held(file, list, limits)?).map_err(|error| match error {
        Malformed::Unknown => ReadError::Newer,
        other => other.into(),
    })
}

/// This `span` of `file`, unless it is more than `limits` let into memory.
fn held(file: &dyn ByteSource, span: Range<u64>, limits: ReadLimits) -> Result<Vec<u8>, ReadError> {
    match span.end - span.start {
        size if size <= limits.choose(MOST_HELD, MOST_HELD_LIFTED) => piece(file, span),
        ..=MOST_HELD_LIFTED => Err(ReadError::OverALimit),
        _ => Err(ReadError::TooLarge),
    }
}

fn piece(file: &dyn ByteSource, span: Range<u64>) -> Result<Vec<u8>, ReadError> {
    if span.end > file.size() {
        return Err(ReadError::CutShort);
    }
    let mut piece = vec![0; (span.end - span.start) as usize];
    file.read_at(span.start, &mut piece).map_err(|error| ReadError::Unreadable(error.kind()))?;
    Ok(piece)
}

fn word(file: &dyn ByteSource, offset: u64) -> Result<u32, ReadError> {
    let bytes = piece(file, offset..offset + WORD)?;
    Ok(bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)))
}

/// The CRC-32 of the first `length` bytes of `file`.
fn crc(file: &dyn ByteSource, length: u64) -> Result<u32, ReadError> {
    const AT_ONCE: u64 = 1 << 20;
    let mut crc = crc32fast::Hasher::new();
    for start in (0..length).step_by(AT_ONCE as usize) {
        crc.update(&piece(file, start..length.min(start + AT_ONCE))?);
    }
    Ok(crc.finalize())
}
