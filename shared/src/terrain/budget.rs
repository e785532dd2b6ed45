//! The memory that working out one map's terrain may take. It depends on how the shapes are spread
//! far more than on how many there are, so each piece is paid for before it is allocated.

use crate::limits::ReadLimits;

/// The most bytes in use at once. A course of ten times the usual size needs nearly all of them.
const MOST_BYTES: usize = 330 << 20;

/// The terrain needs more memory than a map is allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TooCostly;

/// The bytes that are left.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn under(limits: ReadLimits) -> Self {
        Self(limits.most(MOST_BYTES))
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), TooCostly> {
        self.0 = self.0.checked_sub(bytes).ok_or(TooCostly)?;
        Ok(())
    }

    pub(super) fn give_back(&mut self, bytes: usize) {
        self.0 += bytes;
    }
}
