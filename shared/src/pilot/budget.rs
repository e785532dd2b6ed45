//! How much thinking pilots may do before a frame has to be drawn.

/// A racing ace needs under 3,000 steps a tick, so it keeps up even at ten frames a second.
const STEPS_A_TICK: f64 = 4000.0;
const STEPS_A_FRAME: u32 = 16_000;

/// A budget of thinking, and how much of it has been spent. It is counted in steps, not in time,
/// so it is the same on every machine: a step is one tick of a ship or a slug that a pilot flies in
/// its head, or one cell of an arena that it searches.
#[derive(Clone, Copy, Debug)]
pub struct StepBudget {
    allowed: u32,
    spent: u32,
}

impl StepBudget {
    /// All that one frame has time for.
    pub fn for_a_frame() -> Self {
        Self { allowed: STEPS_A_FRAME, spent: 0 }
    }

    /// Enough for a racing ace to keep up through a frame of this many `ticks`, and no more. That
    /// spreads each of its decisions over all the frames until the next.
    pub fn to_keep_up(ticks: f64) -> Self {
        Self { allowed: ((ticks * STEPS_A_TICK) as u32).min(STEPS_A_FRAME), spent: 0 }
    }

    /// A budget that is enough for any decision.
    pub fn unlimited() -> Self {
        Self { allowed: u32::MAX, spent: 0 }
    }

    /// The steps taken so far. A decision in a match isn't left half made, so the last may overspend.
    pub fn spent(&self) -> u32 {
        self.spent
    }

    pub(super) fn left(&self) -> u32 {
        self.allowed.saturating_sub(self.spent)
    }

    pub(super) fn spend(&mut self, steps: u32) {
        self.spent = self.spent.saturating_add(steps);
    }
}
