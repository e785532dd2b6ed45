//! Taking down what a running bot says, draws and logs, each with its tick, in bounded memory.

use std::collections::VecDeque;

use latehome_shared::codec::encoded_len;
use latehome_shared::replay::notes::BotNotes;
use latehome_shared::time::Tick;

use crate::pipes::Tail;
use crate::protocol::Remarks;

/// The most bytes that are kept of what a bot says and draws in one race.
const REMARKS_KEPT: usize = 2 << 20;
/// The most ticks whose place in the log is kept. It is over an hour and a half of questions.
const LOG_STARTS_KEPT: usize = 1 << 16;
const FULL: &str = "it has said and drawn its 2 MiB for this race, and no more is kept";

#[derive(Default)]
pub(crate) struct Notebook {
    /// The tick that the bot was last asked about, which is the tick of whatever it writes.
    tick: Tick,
    /// What it has said and drawn, which takes `remarks_size` bytes in a file.
    notes: BotNotes,
    remarks_size: usize,
    log: Tail,
    /// Where each tick's writing begins, in bytes since the bot started.
    log_starts: VecDeque<(Tick, u64)>,
    /// Each of these is in the log once.
    complaints: Vec<&'static str>,
}

impl Notebook {
    /// Whatever is taken down from now on is about `tick`.
    pub(crate) fn turn_to(&mut self, tick: Tick) {
        self.tick = tick;
    }

    /// Adds some of the bot's standard error.
    pub(crate) fn log(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.stamp();
            self.log.push(bytes);
        }
    }

    /// Adds a line of this program's own to the log.
    pub(crate) fn tell_author(&mut self, line: &str) {
        self.stamp();
        self.log.push_line(line);
    }

    pub(crate) fn log_so_far(&self) -> impl Iterator<Item = u8> {
        self.log.bytes()
    }

    pub(crate) fn remark(&mut self, Remarks { say, draw, mut complaints }: Remarks) {
        let is_news = |say: &String| self.notes.said.last().is_none_or(|(_, last)| last != say);
        let said = say.filter(is_news).map(|say| (self.tick, say));
        let drawn = (!draw.is_empty()).then_some((self.tick, draw));
        self.remarks_size += said.as_ref().map_or(0, encoded_len);
        self.remarks_size += drawn.as_ref().map_or(0, encoded_len);
        if self.remarks_size <= REMARKS_KEPT {
            self.notes.said.extend(said);
            self.notes.drawn.extend(drawn);
        } else {
            complaints.push(FULL);
        }
        for complaint in complaints {
            if !self.complaints.contains(&complaint) {
                self.complaints.push(complaint);
                self.tell_author(&format!("At tick {}, {complaint}", self.tick));
            }
        }
    }

    fn stamp(&mut self) {
        if self.log_starts.back().is_none_or(|&(tick, _)| tick != self.tick) {
            if self.log_starts.len() == LOG_STARTS_KEPT {
                self.log_starts.pop_front();
            }
            self.log_starts.push_back((self.tick, self.log.total()));
        }
    }

    pub(crate) fn close(self) -> BotNotes {
        let (total, log) = (self.log.total(), self.log.into_bytes());
        let lost = total - log.len() as u64;
        // The tick in whose writing the log now begins is the first that is still wanted.
        let gone = self.log_starts.partition_point(|&(_, start)| start <= lost).saturating_sub(1);
        let starts = self.log_starts.into_iter().skip(gone);
        let log_starts = starts.map(|(tick, start)| (tick, start.saturating_sub(lost) as u32));
        BotNotes { log, log_starts: log_starts.collect(), ..self.notes }
    }
}

#[cfg(test)]
mod tests {
    use latehome_shared::replay::notes::{Geometry, LARGEST_NOTES, Shape};

    use super::*;
    use crate::pipes::LOG_KEPT;

    #[test]
    fn lines_keep_their_ticks_when_the_start_of_the_log_is_lost() {
        let mut notebook = Notebook::default();
        for (tick, bytes) in
            [(0, &b"lost\n"[..]), (5, &vec![b'\n'; LOG_KEPT]), (10, b""), (15, b"end")]
        {
            notebook.turn_to(Tick(tick));
            notebook.log(bytes);
        }
        assert_eq!(notebook.close().log_starts, [(Tick(5), 0), (Tick(15), LOG_KEPT as u32 - 3)]);
    }

    #[test]
    fn a_bot_that_never_stops_is_told_once_and_its_notes_still_fit_a_file() {
        let shape = Shape { geometry: Geometry::Text([0, 0], "x".repeat(40)), colour: None };
        let mut notebook = Notebook::default();
        for answer in 0..LOG_STARTS_KEPT as u32 + 500 {
            notebook.turn_to(Tick(100_000 + answer));
            notebook.log(b"fifteen letters\n");
            let draw = vec![shape.clone(); if answer < LOG_STARTS_KEPT as u32 { 0 } else { 100 }];
            notebook.remark(Remarks { draw, ..Remarks::default() });
        }
        let notes = notebook.close();
        assert!((REMARKS_KEPT + LOG_KEPT..LARGEST_NOTES).contains(&encoded_len(&notes)));
        assert_eq!(String::from_utf8_lossy(&notes.log).matches(FULL).count(), 1);
    }
}
