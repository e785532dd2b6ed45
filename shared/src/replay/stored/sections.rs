//! Tagged sections: where a file keeps the fields that were added after format 1.

use std::collections::BTreeMap;

use bincode::{Decode, Encode};

use super::Frozen;
use crate::codec::{self, Malformed};
use crate::limits::ReadLimits;

/// One field of one item.
#[derive(Encode, Decode)]
pub(crate) struct Section {
    /// Which field, such as `body.spin`.
    pub(crate) tag: String,
    /// Which of the items that have that field, counting from 0 in the order they are stored.
    pub(crate) item: u32,
    pub(crate) bytes: Vec<u8>,
}

/// For each tag, how many items that have its field have been passed.
#[derive(Default)]
struct ItemCounts(BTreeMap<&'static str, u32>);

impl ItemCounts {
    fn next(&mut self, tag: &'static str) -> u32 {
        let count = self.0.entry(tag).or_default();
        std::mem::replace(count, *count + 1)
    }
}

/// Gathers the sections of a value that is being stored.
#[derive(Default)]
pub(crate) struct SectionWriter {
    sections: Vec<Section>,
    counts: ItemCounts,
}

impl SectionWriter {
    /// Stores the next item's `value` for `tag`, unless it is the default.
    pub(crate) fn put<F: Frozen<Live: PartialEq>>(
        &mut self,
        tag: &'static str,
        value: &F::Live,
        default: &F::Live,
    ) {
        let item = self.counts.next(tag);
        if value != default {
            let bytes = codec::encode(&F::freeze(value, self));
            self.sections.push(Section { tag: tag.to_owned(), item, bytes });
        }
    }

    pub(crate) fn finish(self) -> Vec<Section> {
        self.sections
    }
}

/// Hands out the sections of a value that is being read.
#[derive(Default)]
pub(crate) struct SectionReader {
    unread: BTreeMap<(String, u32), Vec<u8>>,
    counts: ItemCounts,
    pub(super) limits: ReadLimits,
}

impl SectionReader {
    /// Refuses a section that appears twice.
    pub(crate) fn new(sections: Vec<Section>, limits: ReadLimits) -> Result<Self, Malformed> {
        let mut reader = Self { limits, ..Self::default() };
        for Section { tag, item, bytes } in sections {
            if reader.unread.insert((tag, item), bytes).is_some() {
                return Err(Malformed::Invalid);
            }
        }
        Ok(reader)
    }

    /// The next item's value for `tag`, if it has one.
    pub(crate) fn take<F: Frozen>(
        &mut self,
        tag: &'static str,
    ) -> Result<Option<F::Live>, Malformed> {
        let bytes = self.unread.remove(&(tag.to_owned(), self.counts.next(tag)));
        bytes.map(|bytes| codec::decode_under::<F>(&bytes, self.limits)?.thaw(self)).transpose()
    }

    /// Checks that every section was read. One that this version never asked for may change the
    /// race, so it can't be skipped.
    pub(crate) fn finish(self) -> Result<(), Malformed> {
        if self.unread.keys().any(|(tag, _)| !self.counts.0.contains_key(tag.as_str())) {
            Err(Malformed::Unknown)
        } else if self.unread.is_empty() {
            Ok(())
        } else {
            Err(Malformed::Invalid)
        }
    }
}
