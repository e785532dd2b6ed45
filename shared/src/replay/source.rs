//! Where a replay's bytes are kept.

use std::io;

/// Bytes that are read a piece at a time, since they may be too many to hold in memory.
pub trait ByteSource: Send + Sync {
    /// How many bytes there are.
    fn size(&self) -> u64;

    /// Fills `piece` with the bytes from `offset` on.
    fn read_at(&self, offset: u64, piece: &mut [u8]) -> io::Result<()>;
}

impl ByteSource for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, piece: &mut [u8]) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..));
        io::Read::read_exact(&mut rest.unwrap_or_default(), piece)
    }
}
