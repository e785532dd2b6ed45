//! The memory that working out one map's terrain may take. It depends on how the shapes are spread
//! far more than on how many there are, so each piece is paid for before it is allocated.

use crate::limits;

/// The most bytes in use at once, and the most that stay in use while the course is flown.
const MOST_AT_ONCE: usize = 300 << 20;
const MOST_KEPT: usize = 128 << 20;

/// The terrain needs more memory than a map is allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TooCostly;

/// In bytes.
pub(super) struct Budget {
    in_use: usize,
    kept: usize,
}

impl Budget {
    pub(super) fn new() -> Self {
        Self { in_use: 0, kept: 0 }
    }

    /// Pays for memory that will be given back.
    pub(super) fn borrow(&mut self, bytes: usize) -> Result<(), TooCostly> {
        self.in_use += bytes;
        if self.in_use > limits::limit(MOST_AT_ONCE) { Err(TooCostly) } else { Ok(()) }
    }

    pub(super) fn give_back(&mut self, bytes: usize) {
        self.in_use -= bytes;
    }

    /// Pays for memory that the course keeps.
    pub(super) fn keep(&mut self, bytes: usize) -> Result<(), TooCostly> {
        self.kept += bytes;
        if self.kept > limits::limit(MOST_KEPT) { Err(TooCostly) } else { self.borrow(bytes) }
    }
}
