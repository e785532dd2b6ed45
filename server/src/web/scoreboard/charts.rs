//! The drawings of races. To trace a race is to fly it again, so they are kept.

use std::collections::HashMap;
use std::fmt;

use latehome_formats::chart::{self, Chart};
use latehome_formats::{FileError, read_replay};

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

impl ChartLayer {
    /// This drawing of `chart` as SVG, unless it is of a row that there isn't.
    pub(super) fn of(self, chart: &Chart) -> Option<String> {
        match self {
            Self::Whole => Some(chart.document()),
            Self::Course => Some(chart.course_layer()),
            Self::Leaders => Some(chart.leaders_layer()),
            Self::Path(row) => chart.path_layer(row),
        }
    }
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
                drawing.of(self.chart(folder, number)?)?
            }
        };
        if self.drawings.values().map(|kept| kept.body.len()).sum::<usize>() > MOST_BYTES {
            self.drawings.clear();
        }
        Some(self.drawings.entry((number, drawing)).or_insert(Document::new(SVG, svg)).clone())
    }

    fn chart(&mut self, folder: &Folder, number: u32) -> Option<&Chart> {
        if self.traced.as_ref().is_none_or(|(traced, _)| *traced != number) {
            self.traced = Some((number, trace(folder, number).ok()?));
        }
        self.traced.as_ref().map(|(_, chart)| chart)
    }
}

/// Flies race `number` again from its replay.
pub(super) fn trace(folder: &Folder, number: u32) -> Result<Chart, FileError> {
    let path = folder.replay(number);
    Chart::of(&read_replay(&path, folder.limits)?).map_err(|error| FileError::new(&path, error))
}
