//! Keeping a running bot to its limits.
//!
//! A bot is charged for the time that its race waits for it, less the time that it or the race spent
//! queueing for a core. So neither its rivals nor a busy machine can starve it into a fault.

use std::time::{Duration, Instant};

use latehome_shared::time::Tick;

use crate::Limits;
use crate::usage::{self, Usage};

/// How often `/proc` is read for a bot that has limits, or is slow.
const READ_EVERY: Duration = Duration::from_millis(250);
/// A bot can put itself at the back of the queue for a core. So time in the queue excuses it only for being
/// this many times slower than if it shared one core with the rest of its race.
const MOST_SLOWDOWN: u32 = 20;

pub(crate) struct Meter {
    limits: Limits,
    process: u32,
    read_at: Instant,
    reading: Totals,
    /// What the bot has been charged for the waits before `reading`.
    charged: Duration,
    /// The waits since `reading`.
    since: Waits,
}

/// One look at a bot's processes. The times are totals since the bot started.
#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    processor: Duration,
    /// The bot's time in the queue for a core, and that of the thread that waits for it.
    queued: Duration,
    /// Whether the bot is running or queueing now. A wait isn't in `queued` until it is over.
    is_awake: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Waits {
    whole: Duration,
    /// The part of `whole` that is charged however long the bot queued.
    least: Duration,
}

impl Waits {
    /// What these waits cost a bot, given the readings on either side of them.
    fn charge(self, before: Totals, after: Totals) -> Duration {
        let unexcused = self.whole.saturating_sub(after.queued.saturating_sub(before.queued));
        let busy = after.processor.saturating_sub(before.processor);
        let charge = if after.is_awake { busy } else { unexcused.max(busy) };
        charge.clamp(self.least, self.whole)
    }
}

impl Meter {
    pub(crate) fn new(limits: Limits, process: u32) -> Self {
        let reading = Totals { queued: usage::own_time_queued(), ..Totals::default() };
        let (charged, since) = Default::default();
        Self { limits, process, read_at: Instant::now(), reading, charged, since }
    }

    /// Notes that the race has spent `span` waiting for a `crowd` of bots, of which this is one.
    pub(crate) fn add_wait(&mut self, span: Duration, crowd: usize) {
        self.since.whole += span;
        self.since.least += span / (MOST_SLOWDOWN * crowd as u32);
    }

    /// The waiting that the bot is charged for. Waits since the last reading count in full.
    pub(crate) fn waited(&self) -> Duration {
        self.charged + self.since.whole
    }

    /// Whether [`Meter::waited`] is over `most`, after a fresh reading has taken off any queueing.
    pub(crate) fn has_waited_over(&mut self, most: Duration) -> bool {
        if self.waited() > most {
            self.read();
        }
        self.waited() > most
    }

    /// How long the bot has thought for, as of the last reading and the waits since.
    fn thought(&self) -> Duration {
        self.waited().max(self.reading.processor)
    }

    /// How long the bot has thought for, by a fresh reading.
    pub(crate) fn total(&mut self) -> Duration {
        self.read();
        self.thought()
    }

    /// How much thinking the bot has left for `tick`, if that is limited.
    pub(crate) fn left(&self, tick: Tick) -> Option<Duration> {
        Some(self.limits.thinking_by(tick)?.saturating_sub(self.thought()))
    }

    /// Says which limit the bot has broken by `tick`, if it has. It is cheap to call often.
    pub(crate) fn check(&mut self, tick: Tick) -> Result<(), String> {
        let Limits { sandbox, memory_mib, processes, thinking, thinking_per_minute } = self.limits;
        let is_due = self.limits != Limits::default() && self.read_at.elapsed() >= READ_EVERY;
        if is_due || self.since.whole >= READ_EVERY {
            let usage = self.read();
            if let Some(mib) = memory_mib.filter(|&mib| usage.holds_more_than(mib)) {
                return Err(format!("it used more than its {mib} MiB of memory (`memory_mib`)"));
            }
            // In a sandbox the kernel itself refuses a process that would be one too many.
            if let Some(most) = processes.filter(|&most| !sandbox && usage.threads > most) {
                return Err(format!(
                    "it ran more than its {most} processes and threads (`processes`)"
                ));
            }
        }
        match self.limits.thinking_by(tick) {
            Some(most) if self.has_waited_over(most) || self.reading.processor > most => {
                let keys = match (thinking, thinking_per_minute) {
                    (_, None) => "`seconds`",
                    (None, Some(_)) => "`seconds_per_minute`",
                    (Some(_), Some(_)) => "`seconds` and `seconds_per_minute`",
                };
                let seconds = most.as_millis() as f64 / 1000.0;
                Err(format!("it used up its {seconds} s of thinking ({keys})"))
            }
            _ => Ok(()),
        }
    }

    fn read(&mut self) -> Usage {
        let usage = Usage::of(self.process);
        // A bot that has died can no longer be read, and has still used what it did.
        let processor = usage.processor.max(self.reading.processor);
        let queued = usage.queued + usage::own_time_queued();
        let reading = Totals { processor, queued, is_awake: usage.is_awake };
        self.charged += std::mem::take(&mut self.since).charge(self.reading, reading);
        (self.reading, self.read_at) = (reading, Instant::now());
        usage
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_pays_for_working_and_sleeping_but_not_for_queueing() {
        let ms = Duration::from_millis;
        let charge = |processor, queued, is_awake| {
            let after = Totals { processor: ms(processor), queued: ms(queued), is_awake };
            Waits { whole: ms(1000), least: ms(50) }.charge(Totals::default(), after).as_millis()
        };
        assert_eq!(charge(0, 0, false), 1000, "asleep");
        assert_eq!(charge(100, 900, false), 100, "sharing a core with nine rivals");
        assert_eq!(charge(100, 400, false), 600, "the same, and asleep for half the time");
        assert_eq!(charge(2000, 98_000, false), 1000, "with 100 threads of its own on two cores");
        assert_eq!(charge(100, 0, true), 100, "still in the queue");
        assert_eq!(charge(3, 997, false), 50, "at the lowest priority");
    }
}
