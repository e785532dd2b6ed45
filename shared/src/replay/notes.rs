//! What bots said, drew and logged in a race. It is kept in a file beside the replay and never in it, so that
//! a replay can be public while an author's thoughts are not.
//!
//! The file is [`MAGIC`], the format's number in a byte, the length of the [`Index`] in four bytes with the
//! lowest first, the index, and then each bot's [`BotNotes`]. So one bot's can be read without the rest. The
//! types here are that format: a change to them needs a new number.

use bincode::{Decode, Encode};

use super::{ByteSource, Replay};
use crate::codec::{self, Malformed};
use crate::flight::ShipId;
use crate::time::Tick;

const MAGIC: &[u8] = b"LHNOTES";
const FORMAT: u8 = 1;
const HEAD: usize = MAGIC.len() + 5;

/// Ticks from one question to a bot until the next, which is how long a drawing lasts.
pub const ASK_EVERY: u32 = 5;
/// The most bytes in one bot's encoded notes, or in the index.
pub const LARGEST_NOTES: usize = 4 << 20;

/// What one program left of one race. Each list is in the order of its ticks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct BotNotes {
    /// Each `say`, with the tick that it answered.
    pub said: Vec<(Tick, String)>,
    /// Each `draw`, with the tick that it answered.
    pub drawn: Vec<(Tick, Vec<Shape>)>,
    /// The end of its standard error.
    pub log: Vec<u8>,
    /// Where in `log` the writing of each tick begins.
    pub log_starts: Vec<(Tick, u32)>,
    /// When it was retired, if it was.
    pub retired_at: Option<Tick>,
}

/// One thing that a bot drew on the course.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Shape {
    /// What it is, and where.
    pub geometry: Geometry,
    /// Red, green and blue, if the bot chose them.
    pub colour: Option<[u8; 3]>,
}

/// A shape's kind and place, in whole px.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Geometry {
    /// A straight line between two points.
    Line([i32; 2], [i32; 2]),
    /// A ring round a point, with this radius.
    Circle([i32; 2], u32),
    /// Words, centred on a point.
    Text([i32; 2], String),
}

/// The last of `list` that is no later than `now`.
fn latest<T>(list: &[(Tick, T)], now: Tick) -> Option<&(Tick, T)> {
    list[..list.partition_point(|&(tick, _)| tick <= now)].last()
}

impl BotNotes {
    /// Whether the bot neither said, drew nor logged anything.
    pub fn is_silent(&self) -> bool {
        self.said.is_empty() && self.drawn.is_empty() && self.log.is_empty()
    }

    /// The last thing that it had said by `now`, and when.
    pub fn said_by(&self, now: Tick) -> Option<(Tick, &str)> {
        latest(&self.said, now).map(|(tick, words)| (*tick, words.as_str()))
    }

    /// What it drew with the answer that holds at `now`.
    pub fn drawn_at(&self, now: Tick) -> &[Shape] {
        let drawing = latest(&self.drawn, now).filter(|&&(tick, _)| now.since(tick) < ASK_EVERY);
        drawing.map_or(&[], |(_, shapes)| shapes)
    }

    /// The lines of its log up to `now`, latest first, each with the tick at which it was begun.
    pub fn logged_by(&self, now: Tick) -> impl Iterator<Item = (Tick, &[u8])> {
        let starts = &self.log_starts;
        let later = starts.get(starts.partition_point(|&(tick, _)| tick <= now));
        let so_far = later.and_then(|&(_, start)| self.log.get(..start as usize));
        let so_far = so_far.unwrap_or(&self.log);
        let lines = so_far.split_inclusive(|&byte| byte == b'\n').rev();
        lines.scan(so_far.len(), |line_start, line| {
            *line_start -= line.len();
            let begun = starts.partition_point(|&(_, start)| start as usize <= *line_start);
            Some((starts[..begun].last().map_or(Tick(0), |&(tick, _)| tick), line))
        })
    }
}

/// A bot's retirement, which anyone may know of.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Fault {
    /// The bot's ship.
    pub ship: ShipId,
    /// When it was retired.
    pub tick: Tick,
    /// The `fault` in its result.
    pub why: String,
}

/// What a file of notes holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RaceNotes {
    /// The last checksum of the replay that they are about.
    checksum: Option<u64>,
    /// Every bot that was retired.
    pub faults: Vec<Fault>,
    /// The bots that weren't silent, or those of them that were asked for.
    pub bots: Vec<(ShipId, BotNotes)>,
}

/// The part of the file that gives no bot's thoughts away.
#[derive(Encode, Decode)]
struct Index {
    checksum: Option<u64>,
    faults: Vec<Fault>,
    /// Whose notes follow, and how many bytes each takes.
    sizes: Vec<(ShipId, u32)>,
}

/// Why some bytes are not a race's notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotesError {
    /// They are some other kind of file.
    #[error("it is not a file of Late Home bots' notes")]
    NotNotes,
    /// A later version wrote them.
    #[error("it is in format {0}, which needs a newer Late Home")]
    Newer(u8),
    /// They begin well, and go wrong.
    #[error("it is damaged: {0}")]
    Damaged(#[from] Malformed),
    /// They belong beside another replay.
    #[error("it is about another race")]
    OtherRace,
}

impl RaceNotes {
    /// The notes to keep beside `replay`.
    pub fn new(replay: &Replay, faults: Vec<Fault>, bots: Vec<(ShipId, BotNotes)>) -> Self {
        Self { checksum: replay.checksums.last().copied(), faults, bots }
    }

    /// The notes of the bot in `ship`.
    pub fn of(&self, ship: ShipId) -> Option<&BotNotes> {
        self.bots.iter().find(|&&(id, _)| id == ship).map(|(_, notes)| notes)
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut sizes, mut sections) = (Vec::new(), Vec::new());
        for (ship, notes) in &self.bots {
            let section = codec::encode(notes);
            sizes.push((*ship, section.len() as u32));
            sections.extend(section);
        }
        let index = Index { checksum: self.checksum, faults: self.faults.clone(), sizes };
        let index = codec::encode(&index);
        [MAGIC, &[FORMAT], &(index.len() as u32).to_le_bytes(), &index, &sections].concat()
    }

    /// Reads all of a file, and checks that it is about `replay`.
    pub fn read(source: &dyn ByteSource, replay: &Replay) -> Result<Self, NotesError> {
        let notes = Self::read_only(source, &|_| true)?;
        let retired = notes.faults.iter().map(|fault| fault.ship);
        let mut ships = retired.chain(notes.bots.iter().map(|&(ship, _)| ship));
        let is_about = notes.checksum == replay.checksums.last().copied()
            && ships.all(|ship| ship.index() < replay.entrants.len());
        if is_about { Ok(notes) } else { Err(NotesError::OtherRace) }
    }

    /// Reads a file's faults, and the notes of only the ships that are `wanted`.
    pub fn read_only(
        source: &dyn ByteSource,
        wanted: &dyn Fn(ShipId) -> bool,
    ) -> Result<Self, NotesError> {
        let piece = |offset: u64, size: u32| {
            if size as usize > LARGEST_NOTES {
                return Err(Malformed::Inflated);
            }
            let mut bytes = vec![0; size as usize];
            source.read_at(offset, &mut bytes).map(|()| bytes).map_err(|_| Malformed::CutShort)
        };
        let head = piece(0, HEAD as u32).unwrap_or_default();
        let index_size = match head.strip_prefix(MAGIC) {
            Some(&[FORMAT, a, b, c, d]) => u32::from_le_bytes([a, b, c, d]),
            Some(&[format, ..]) if format > FORMAT => return Err(NotesError::Newer(format)),
            _ => return Err(NotesError::NotNotes),
        };
        let Index { checksum, faults, sizes } = codec::decode(&piece(HEAD as u64, index_size)?)?;
        let (mut offset, mut bots) = (HEAD as u64 + u64::from(index_size), Vec::new());
        for (ship, size) in sizes {
            if wanted(ship) {
                bots.push((ship, codec::decode(&piece(offset, size)?)?));
            }
            offset += u64::from(size);
        }
        Ok(Self { checksum, faults, bots })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Written out from the layout: a fault of ship 1, and the notes of ships 0 and 1.
    const FORMAT_1: &[u8] = b"LHNOTES\x01\x0d\0\0\0\
        \x01\x2a\x01\x01\x0a\x02no\x02\x00\x1f\x01\x0a\
        \x01\x05\x02hi\x01\x05\x03\x00\x02\x01\x04\x06\x01\xff\x00\x07\x01\x00\x00\x09\x00\x02\x00\x00\x01a\x00\x00\x00\x00\
        \x00\x00\x02x\n\x01\x0a\x00\x01\x0a";

    fn sample() -> RaceNotes {
        let shapes = vec![
            Shape { geometry: Geometry::Line([1, -1], [2, 3]), colour: Some([255, 0, 7]) },
            Shape { geometry: Geometry::Circle([0, 0], 9), colour: None },
            Shape { geometry: Geometry::Text([0, 0], "a".to_owned()), colour: None },
        ];
        let (said, drawn) = (vec![(Tick(5), "hi".to_owned())], vec![(Tick(5), shapes)]);
        let (log, log_starts, retired_at) = (b"x\n".to_vec(), vec![(Tick(10), 0)], Some(Tick(10)));
        RaceNotes {
            checksum: Some(42),
            faults: vec![Fault { ship: ShipId(1), tick: Tick(10), why: "no".to_owned() }],
            bots: vec![
                (ShipId(0), BotNotes { said, drawn, ..BotNotes::default() }),
                (ShipId(1), BotNotes { log, log_starts, retired_at, ..BotNotes::default() }),
            ],
        }
    }

    #[test]
    fn format_1_is_written_and_read_whole_or_for_one_ship() {
        assert_eq!(sample().to_bytes(), FORMAT_1);
        let read = |wanted: &dyn Fn(ShipId) -> bool| {
            RaceNotes::read_only(&FORMAT_1.to_vec(), wanted).unwrap()
        };
        assert_eq!(read(&|_| true), sample());
        let second = RaceNotes { bots: sample().bots[1..].to_vec(), ..sample() };
        assert_eq!(read(&|ship| ship == ShipId(1)), second);
    }

    #[test]
    fn a_file_that_is_cut_or_newer_is_refused_and_no_damage_causes_a_panic() {
        let read = |bytes: &[u8]| RaceNotes::read_only(&bytes.to_vec(), &|_| true);
        assert_eq!(read(b"LHNOTES\x02\0\0\0\0"), Err(NotesError::Newer(2)));
        assert_eq!(read(b"<!doctype html>"), Err(NotesError::NotNotes));
        for at in 0..FORMAT_1.len() {
            assert!(read(&FORMAT_1[..at]).is_err());
            for byte in [0, 1, 100, 251, 255] {
                let mut damaged = FORMAT_1.to_vec();
                damaged[at] = byte;
                for (_, notes) in read(&damaged).map(|race| race.bots).unwrap_or_default() {
                    assert!(notes.logged_by(Tick(0)).count() <= notes.log.len());
                }
            }
        }
    }

    #[test]
    fn a_drawing_lasts_for_its_answer_and_words_until_the_next() {
        let notes = sample().bots.remove(0).1;
        let at = |tick| (notes.drawn_at(Tick(tick)).len(), notes.said_by(Tick(tick)).is_some());
        assert_eq!([4, 5, 9, 10].map(at), [(0, false), (3, true), (3, true), (0, true)]);
    }

    #[test]
    fn a_line_of_the_log_appears_at_its_tick() {
        let (log, log_starts) = (b"a\nb\nc".to_vec(), vec![(Tick(5), 0), (Tick(20), 4)]);
        let notes = BotNotes { log, log_starts, ..BotNotes::default() };
        let lines = |now| Vec::from_iter(notes.logged_by(Tick(now)));
        assert_eq!(lines(4), []);
        assert_eq!(lines(19), [(Tick(5), &b"b\n"[..]), (Tick(5), b"a\n")]);
        assert_eq!(lines(20)[0], (Tick(20), &b"c"[..]));
    }
}
