//! The drawings of races. To trace a race is to fly it again, so they are kept.

use std::collections::HashMap;
use std::fmt;

use latehome_formats::chart::{self, Chart};
use latehome_formats::read_replay;

use super::pages::Board;
use crate::tournament::{Folder, LiveCourse};
use crate::web::document::{Document, SVG};

/// The most bytes of drawings that are kept.
const MOST_BYTES: usize = 32 << 20;

/// One of a race's drawings. All but the first are layers, which a page lays over one another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ChartLayer {
    Whole,
    Course,
    Leaders,
    /// The path of the pilot in this row of the recorded results.
    Path(usize),
}

/// A drawing's name in an address.
impl fmt::Display for ChartLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole => f.write_str("chart"),
            Self::Course => f.write_str("course"),
            Self::Leaders => f.write_str("paths"),
            Self::Path(row) => write!(f, "path/{row}"),
        }
    }
}

#[derive(Default)]
pub(super) struct Charts {
    drawings: HashMap<(u32, ChartLayer), Document>,
    /// The race that was traced last, with its number.
    traced: Option<(u32, Chart)>,
}

impl Charts {
    /// A drawing of a race that is in flight or has been announced. Any other's course may be a secret.
    pub(super) fn get(
        &mut self,
        board: Board<'_>,
        folder: &Folder,
        number: u32,
        drawing: ChartLayer,
    ) -> Option<Document> {
        if let Some(kept) = self.drawings.get(&(number, drawing)) {
            return Some(kept.clone());
        }
        let svg = match board.status.live_race(number).and(board.status.course.as_ref()) {
            Some(LiveCourse(course)) => {
                (drawing == ChartLayer::Course).then(|| chart::course_layer(course))?
            }
            None => {
                board.summary.race(number)?.replay.as_ref()?;
                let chart = self.trace(folder, number)?;
                match drawing {
                    ChartLayer::Whole => chart.document(),
                    ChartLayer::Course => chart.course_layer(),
                    ChartLayer::Leaders => chart.leaders_layer(),
                    ChartLayer::Path(row) => chart.path_layer(row)?,
                }
            }
        };
        if self.drawings.values().map(|kept| kept.body.len()).sum::<usize>() > MOST_BYTES {
            self.drawings.clear();
        }
        Some(self.drawings.entry((number, drawing)).or_insert(Document::new(SVG, svg)).clone())
    }

    fn trace(&mut self, folder: &Folder, number: u32) -> Option<&Chart> {
        if self.traced.as_ref().is_none_or(|(traced, _)| *traced != number) {
            let replay = read_replay(&folder.replay(number), folder.limits).ok()?;
            self.traced = Some((number, Chart::of(&replay).ok()?));
        }
        self.traced.as_ref().map(|(_, chart)| chart)
    }
}
