//! One ship's changes of input, packed as they are in a file. They are never unpacked all at once,
//! so a replay of any length can be flown in little memory.
//!
//! An input is four bytes: thrust along x, thrust along y, aim and buttons. A change begins with a byte
//! whose low four bits say which of those differ from the last input's, and whose high four bits are
//! the ticks since the last change. If those bits are 15, the ticks follow as a little-endian `u32`.
//! Then come the bytes that differ. So a ship takes five bytes a tick at most.
//!
//! From the lowest bit, the buttons are three bits of boost, two of trigger, two of rescue, and one
//! that is set if there is an aim. People's files depend on all of this.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::ByteSource;
use crate::flight::{Direction, Input, Rescue, Weapon};

/// In a change's first byte, this many ticks means that the true number follows.
const LONG_WAIT: u32 = 15;
/// How many bytes of a log are fetched from its source at once.
const WINDOW: usize = 256;

// A button is stored as its position here, from 1. Zero is no button.
const BOOSTS: [Direction; 4] = [Direction::Left, Direction::Right, Direction::Up, Direction::Down];
const TRIGGERS: [Weapon; 2] = [Weapon::Beam, Weapon::Driver];
const RESCUES: [Rescue; 2] = [Rescue::Respawn, Rescue::GiveUp];

/// A change of one ship's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputChange {
    /// Ticks since that ship's last change, or since the start.
    pub after: u32,
    /// The input from then on.
    pub input: Input,
}

/// Every change of one ship's input, in order. The ship coasts until the first. Clones share the bytes.
#[derive(Clone)]
pub struct InputLog {
    source: Arc<dyn ByteSource>,
    span: Range<u64>,
}

impl InputLog {
    /// The log that is packed in this `span` of `source`.
    pub(super) fn within(source: Arc<dyn ByteSource>, span: Range<u64>) -> Self {
        Self { source, span }
    }

    /// How many bytes it takes in a file.
    pub fn size(&self) -> u64 {
        self.span.end - self.span.start
    }

    /// Its changes. They end early if its source can no longer be read, and the replay then doesn't verify.
    pub fn changes(&self) -> Changes {
        Changes { unread: self.clone(), window: Vec::new().into_iter(), last: [0; 4] }
    }

    /// Its packed bytes, a window at a time.
    pub(super) fn windows(&self) -> impl Iterator<Item = Vec<u8>> {
        let mut unread = self.clone();
        std::iter::from_fn(move || unread.take_window())
    }

    fn take_window(&mut self) -> Option<Vec<u8>> {
        let mut window = vec![0; self.size().min(WINDOW as u64) as usize];
        self.source.read_at(self.span.start, &mut window).ok()?;
        self.span.start += window.len() as u64;
        (!window.is_empty()).then_some(window)
    }
}

impl FromIterator<InputChange> for InputLog {
    fn from_iter<I: IntoIterator<Item = InputChange>>(changes: I) -> Self {
        let mut packer = Packer::default();
        changes.into_iter().for_each(|change| packer.push(change));
        packer.finish()
    }
}

impl PartialEq for InputLog {
    fn eq(&self, other: &Self) -> bool {
        self.changes().eq(other.changes())
    }
}

impl fmt::Debug for InputLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.changes()).finish()
    }
}

/// An [`InputLog`] that is still being written.
#[derive(Clone, Debug, Default)]
pub(super) struct Packer {
    bytes: Vec<u8>,
    /// The input since the latest change.
    pub(super) last: Input,
}

impl Packer {
    pub(super) fn push(&mut self, InputChange { after, input }: InputChange) {
        let (before, now) = (pack(std::mem::replace(&mut self.last, input)), pack(input));
        let differing = (0..4).filter(|&at| before[at] != now[at]);
        let wait = after.min(LONG_WAIT);
        self.bytes.push(differing.clone().fold((wait as u8) << 4, |first, at| first | 1 << at));
        if wait == LONG_WAIT {
            self.bytes.extend(after.to_le_bytes());
        }
        self.bytes.extend(differing.map(|at| now[at]));
    }

    pub(super) fn finish(mut self) -> InputLog {
        self.bytes.shrink_to_fit();
        InputLog { span: 0..self.bytes.size(), source: Arc::new(self.bytes) }
    }
}

/// The changes that are left of an [`InputLog`].
#[derive(Clone, Debug)]
pub struct Changes {
    unread: InputLog,
    window: std::vec::IntoIter<u8>,
    last: [u8; 4],
}

impl Changes {
    fn byte(&mut self) -> Option<u8> {
        self.window.next().or_else(|| {
            self.window = self.unread.take_window()?.into_iter();
            self.window.next()
        })
    }
}

impl Iterator for Changes {
    type Item = InputChange;

    fn next(&mut self) -> Option<InputChange> {
        let first = self.byte()?;
        let after = match u32::from(first >> 4) {
            LONG_WAIT => {
                u32::from_le_bytes([self.byte()?, self.byte()?, self.byte()?, self.byte()?])
            }
            short => short,
        };
        for at in (0..4).filter(|at| first & 1 << at != 0) {
            self.last[at] = self.byte()?;
        }
        Some(InputChange { after, input: unpack(self.last) })
    }
}

fn pack(Input { thrust: [x, y], boost, aim, trigger, rescue }: Input) -> [u8; 4] {
    fn code<T: PartialEq>(all: &[T], button: Option<T>) -> u8 {
        button
            .and_then(|button| all.iter().position(|each| *each == button))
            .map_or(0, |at| at as u8 + 1)
    }
    let buttons =
        code(&BOOSTS, boost) | code(&TRIGGERS, trigger) << 3 | code(&RESCUES, rescue) << 5;
    [x as u8, y as u8, aim.unwrap_or(0), buttons | u8::from(aim.is_some()) << 7]
}

/// A code that names no button is none, so any four bytes are an input.
fn unpack([x, y, aim, buttons]: [u8; 4]) -> Input {
    fn button<T: Copy>(all: &[T], code: u8) -> Option<T> {
        all.get(usize::from(code).checked_sub(1)?).copied()
    }
    Input {
        thrust: [x as i8, y as i8],
        boost: button(&BOOSTS, buttons & 0b111),
        aim: (buttons >> 7 == 1).then_some(aim),
        trigger: button(&TRIGGERS, buttons >> 3 & 0b11),
        rescue: button(&RESCUES, buttons >> 5 & 0b11),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flight::MOST_SHIPS;
    use crate::random::Random;
    use crate::time::TICKS_PER_SECOND;
    use crate::vector::vec2;

    /// Changes of every kind of input, each after one of `waits`.
    fn wild(waits: &[u32]) -> Vec<InputChange> {
        let mut random = Random::new(1);
        let change = |_| {
            let [x, y, aim, ..] = random.bits().to_le_bytes();
            let input = Input {
                thrust: [x as i8, y as i8],
                boost: Direction::ALL.get(random.below(5)).copied(),
                aim: (random.below(2) == 0).then_some(aim),
                trigger: [None, Some(Weapon::Beam), Some(Weapon::Driver)][random.below(3)],
                rescue: [None, Some(Rescue::Respawn), Some(Rescue::GiveUp)][random.below(3)],
            };
            InputChange { after: waits[random.below(waits.len())], input }
        };
        (0..5000).map(change).collect()
    }

    #[test]
    fn every_input_and_every_wait_comes_back() {
        let changes = wild(&[0, 1, 14, 15, 16, u32::MAX]);
        assert_eq!(Vec::from_iter(InputLog::from_iter(changes.clone()).changes()), changes);
    }

    #[test]
    fn the_bytes_are_those_of_the_format() {
        let thrust = Input::thrusting(vec2(0.0, -1.0));
        let armed = thrust.with_aim(Some(vec2(0.0, 1.0))).with_trigger(Some(Weapon::Driver));
        let changes = [
            (2, thrust),
            (300, armed.with_boost(Some(Direction::Up))),
            (1, Input::asking(Rescue::GiveUp)),
        ];
        let log = InputLog::from_iter(changes.map(|(after, input)| InputChange { after, input }));
        let expected =
            [&[0x22, 156][..], &[0xfc, 44, 1, 0, 0, 64, 0b1001_0011], &[0x1e, 0, 0, 0b0100_0000]];
        assert_eq!(Vec::from_iter(log.windows().flatten()), expected.concat());
    }

    /// A file's header gives the length of its body as a `u32`.
    #[test]
    fn the_longest_match_of_the_most_ships_fits_a_file_however_they_are_flown() {
        let changes = wild(&[1]);
        let bytes_a_tick =
            InputLog::from_iter(changes.clone()).size().div_ceil(changes.len() as u64);
        let ticks = u64::from(241 * 60 * TICKS_PER_SECOND);
        assert!(bytes_a_tick * ticks * MOST_SHIPS as u64 + (96 << 20) < u32::MAX.into());
    }
}
