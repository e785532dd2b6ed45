//! Messages on a stream: each is a little-endian `u32` length, and then that many bytes.

use std::collections::VecDeque;

use bytes::Bytes;
use quinn_proto::{Chunks, ReadError, SendStream};

/// Why no more messages will come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameError {
    /// The other end has ended the stream.
    Ended,
    /// The next message claims to be over the limit.
    TooLarge,
}

/// As much of the next message as has come.
#[derive(Debug, Default)]
pub(super) struct FrameReader {
    /// The message's length, once that has been read.
    length: Option<usize>,
    bytes: Vec<u8>,
}

impl FrameReader {
    /// The next message, if all of it is in `stream`. It may have `limit` bytes.
    pub(super) fn read(
        &mut self,
        stream: &mut Chunks<'_>,
        limit: usize,
    ) -> Result<Option<Vec<u8>>, FrameError> {
        loop {
            let missing = self.length.unwrap_or(size_of::<u32>()) - self.bytes.len();
            if missing > 0 {
                match stream.next(missing) {
                    Ok(Some(chunk)) => self.bytes.extend_from_slice(&chunk.bytes),
                    Err(ReadError::Blocked) => return Ok(None),
                    Ok(None) | Err(ReadError::Reset(_)) => return Err(FrameError::Ended),
                }
            } else if self.length.take().is_some() {
                return Ok(Some(std::mem::take(&mut self.bytes)));
            } else {
                let length =
                    self.bytes.first_chunk().map_or(0, |it| u32::from_le_bytes(*it)) as usize;
                if length > limit {
                    return Err(FrameError::TooLarge);
                }
                (self.length, self.bytes) = (Some(length), Vec::with_capacity(length));
            }
        }
    }
}

/// The messages that the stream has had no room for yet. They aren't copied, so a crowd shares one.
#[derive(Debug, Default)]
pub(super) struct FrameWriter {
    /// Lengths and messages by turns.
    pieces: VecDeque<Bytes>,
}

impl FrameWriter {
    pub(super) fn push(&mut self, message: Bytes) {
        let length = Bytes::copy_from_slice(&(message.len() as u32).to_le_bytes());
        self.pieces.extend([length, message]);
    }

    /// How many messages are waiting.
    pub(super) fn backlog(&self) -> usize {
        self.pieces.len().div_ceil(2)
    }

    /// Gives `stream` as much as it will take.
    pub(super) fn write(&mut self, stream: &mut SendStream<'_>) {
        if let Ok(written) = stream.write_chunks(self.pieces.make_contiguous()) {
            self.pieces.drain(..written.chunks);
        }
    }
}
