//! The limits that keep any one file or peer within 400 MiB of memory.
//!
//! They decide only whether something is refused, and never what a race does. A course, a replay or a
//! TOML file remembers the limits that it was opened under, for whatever is worked out from it later.

/// What to add to every refusal that lifting the limits would avoid.
pub const ADVICE: &str = "if you trust it, --allow-large opens it anyway";

/// How much memory may be spent on something that is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReadLimits {
    /// Safe for a stranger's file.
    #[default]
    Usual,
    /// As `--allow-large` asks, for a file that is trusted.
    Lifted,
}

impl ReadLimits {
    /// Whichever of two limits applies.
    pub fn choose<T>(self, usual: T, lifted: T) -> T {
        if self == Self::Lifted { lifted } else { usual }
    }

    /// `usual`, or no limit at all if the limits are lifted.
    pub fn most(self, usual: usize) -> usize {
        self.choose(usual, usize::MAX)
    }
}
