//! Finds what is cut short, covered or out of the window, and logs it. The canvas tells the audit of
//! each text, panel, control and picture as it is drawn.
//!
//! `LATEHOME_LOG=latehome::layout=trace` turns it on. It then logs two kinds of line:
//!
//! - `Layout fault at 360x640: …`, as a warning, once a fault has lasted for two frames. A form goes by
//!   the measure of the frame before, so one frame proves nothing.
//! - `Shown at 360x640: text|text|…`, whenever the words or the window's size have changed. Every fault
//!   that a new size brings is logged before this line.

use std::fmt;

use macroquad::prelude::{Rect, Vec2};
use tracing::{Level, enabled, trace, warn};

use super::layout::{Area, Viewport};

const TARGET: &str = "latehome::layout";
/// Things may overlap by this much, since text is rounded to whole pixels.
const TOLERANCE: f32 = 1.0;
/// A name may be shortened to this many characters, counting the ellipsis.
const SHORTEST_NAME: usize = 5;
/// After this many frames at one size, its faults have been logged.
const SETTLING_FRAMES: u8 = 3;

/// What has been drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    /// A background, on which other things may lie.
    Panel,
    /// Something to press. What is drawn inside it straight afterwards is its face.
    Control,
    /// Something that must stay in plain view, such as the pilot's ship or a QR code.
    Picture,
}

#[derive(Debug)]
struct Mark {
    kind: Kind,
    name: String,
    place: Rect,
    /// The index of the control whose face this is part of, or of the control itself.
    control: Option<usize>,
}

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, place: Rect { x, y, w, h }, .. } = self;
        match self.kind {
            Kind::Text => write!(out, "the text \"{name}\""),
            Kind::Panel => write!(out, "a panel"),
            Kind::Control => write!(out, "the control \"{name}\""),
            Kind::Picture => write!(out, "{name}"),
        }?;
        write!(out, " ({x:.0},{y:.0} {w:.0}x{h:.0})")
    }
}

/// One frame's marks, from the lowest up.
#[derive(Debug, Default)]
struct Sheet {
    marks: Vec<Mark>,
    cuts: Vec<String>,
    /// What a scrolling body shows through, while part of a row is hidden.
    clip: Option<Rect>,
}

impl Sheet {
    fn add(&mut self, kind: Kind, name: &str, place: Rect) {
        let shown = self.clip.map_or(Some(place), |clip| clip.intersect(place));
        let Some(place) = shown.filter(|_| kind != Kind::Text || !name.is_empty()) else { return };
        let open = self.marks.last().and_then(|last| last.control);
        let control = match kind {
            Kind::Control => Some(self.marks.len()),
            _ => open.filter(|&control| holds(self.marks[control].place, place)),
        };
        self.marks.push(Mark { kind, name: name.to_owned(), place, control });
    }

    fn cut(&mut self, whole: &str, shown: &str, is_name: bool) {
        if !is_name || shown.chars().count() < SHORTEST_NAME {
            self.cuts.push(format!("the text \"{whole}\" is cut to \"{shown}\""));
        }
    }

    /// Text and controls must keep to the `safe` part of the window.
    fn faults(&self, safe: Rect) -> Vec<String> {
        let mut faults = self.cuts.clone();
        for (index, upper) in self.marks.iter().enumerate() {
            if upper.kind != Kind::Panel && !holds(safe, upper.place) {
                faults.push(format!("{upper} is out of the window"));
            }
            for (below, lower) in self.marks[..index].iter().enumerate() {
                if upper.control == Some(below) || !overlap(upper.place, lower.place) {
                    continue;
                }
                if lower.kind != Kind::Panel {
                    faults.push(format!("{upper} covers {lower}"));
                } else if upper.kind == Kind::Text && !holds(lower.place, upper.place) {
                    faults.push(format!("{upper} crosses the edge of {lower}"));
                }
            }
        }
        faults
    }
}

fn holds(outer: Rect, inner: Rect) -> bool {
    let outer = outer.inset(-TOLERANCE);
    [inner.point(), inner.point() + inner.size()].into_iter().all(|at| outer.nearest(at) == at)
}

fn overlap(one: Rect, other: Rect) -> bool {
    one.intersect(other).is_some_and(|both| both.size().min_element() > TOLERANCE)
}

/// `words` without their figures, so that a running clock or a moving ship is not news in every frame.
fn gist(words: &str) -> String {
    words.replace(|c: char| c.is_ascii_digit() || c == '-', "")
}

/// The audit, from frame to frame.
#[derive(Debug, Default)]
pub(super) struct LayoutAudit {
    /// There is a sheet only while the audit is on.
    sheet: Option<Sheet>,
    /// The gists of the last frame's faults, and of those among them that have been logged.
    suspected: Vec<String>,
    logged: Vec<String>,
    /// The window's size in CSS px, and for how many frames it has been that.
    window: Vec2,
    frames: u8,
    /// The gist of the last line that said what is shown.
    shown: Option<String>,
}

impl LayoutAudit {
    pub(super) fn is_on(&self) -> bool {
        self.sheet.is_some()
    }

    pub(super) fn add(&mut self, kind: Kind, name: &str, place: Rect) {
        if let Some(sheet) = &mut self.sheet {
            sheet.add(kind, name, place);
        }
    }

    /// Notes that only `shown` was written of the text `whole`.
    pub(super) fn cut(&mut self, whole: &str, shown: &str, is_name: bool) {
        if let Some(sheet) = &mut self.sheet {
            sheet.cut(whole, shown, is_name);
        }
    }

    /// From now on, only what is inside `window` shows.
    pub(super) fn clip(&mut self, window: Option<Rect>) {
        if let Some(sheet) = &mut self.sheet {
            sheet.clip = window;
        }
    }

    /// Forgets what has been drawn so far, which is only a background to what follows.
    pub(super) fn cover(&mut self) {
        if let Some(sheet) = &mut self.sheet {
            *sheet = Sheet { clip: sheet.clip, ..Sheet::default() };
        }
    }

    /// Judges the frame that has been drawn in `viewport`.
    pub(super) fn end_frame(&mut self, viewport: Viewport) {
        let next = enabled!(target: TARGET, Level::TRACE).then(Sheet::default);
        let Some(sheet) = std::mem::replace(&mut self.sheet, next) else { return };
        let window = (viewport.size * viewport.zoom).round();
        if window != self.window {
            *self = Self { sheet: self.sheet.take(), window, ..Self::default() };
        }
        self.frames = self.frames.saturating_add(1);
        let size = format!("{}x{}", window.x, window.y);

        let faults = sheet.faults(viewport.safe);
        let gists = Vec::from_iter(faults.iter().map(|fault| gist(fault)));
        self.logged.retain(|logged| gists.contains(logged));
        for (fault, gist) in faults.iter().zip(&gists) {
            if self.suspected.contains(gist) && !self.logged.contains(gist) {
                warn!(target: TARGET, "Layout fault at {size}: {fault}");
                self.logged.push(gist.clone());
            }
        }
        self.suspected = gists;

        let texts = sheet.marks.iter().filter(|mark| mark.kind == Kind::Text);
        let texts = Vec::from_iter(texts.map(|mark| mark.name.as_str())).join("|");
        if self.frames >= SETTLING_FRAMES && self.shown != Some(gist(&texts)) {
            trace!(target: TARGET, "Shown at {size}: {texts}");
            self.shown = Some(gist(&texts));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Kind::{Control, Panel, Picture, Text};
    use super::*;

    const WINDOW: Rect = Rect::new(0.0, 0.0, 360.0, 640.0);
    const BUTTON: Rect = Rect::new(10.0, 100.0, 200.0, 44.0);
    const LABEL: Rect = Rect::new(80.0, 115.0, 60.0, 14.0);

    /// The faults of a button with its face, and then `more`.
    fn faults_with(more: &[(Kind, &str, Rect)]) -> Vec<String> {
        let mut sheet = Sheet::default();
        let button = [(Control, "Ready", BUTTON), (Panel, "", BUTTON), (Text, "Ready", LABEL)];
        for &(kind, name, place) in button.iter().chain(more) {
            sheet.add(kind, name, place);
        }
        sheet.faults(WINDOW)
    }

    #[test]
    fn a_button_with_its_face_and_a_neighbour_that_touches_it_are_sound() {
        assert_eq!(faults_with(&[(Control, "Chat", Rect { y: 144.0, ..BUTTON })]), [""; 0]);
    }

    #[test]
    fn a_notice_over_a_button_is_a_fault_even_if_it_lies_wholly_inside() {
        let elsewhere = (Text, "Title", Rect { y: 10.0, ..LABEL });
        assert_eq!(
            faults_with(&[elsewhere, (Panel, "", Rect::new(12.0, 102.0, 40.0, 30.0))]),
            ["a panel (12,102 40x30) covers the control \"Ready\" (10,100 200x44)"]
        );
    }

    #[test]
    fn text_may_not_cover_text_or_a_ship_or_leave_its_panel_or_the_window() {
        let (ship, panel) = (Rect::new(0.0, 300.0, 20.0, 20.0), Rect::new(0.0, 400.0, 50.0, 30.0));
        let at = |x, y| (Text, "Go", Rect::new(x, y, 30.0, 10.0));
        for (marks, fault) in [
            (vec![at(70.0, 120.0)], "covers the text \"Ready\""),
            (vec![(Picture, "your ship", ship), at(10.0, 305.0)], "covers your ship"),
            (vec![(Panel, "", panel), at(30.0, 410.0)], "crosses the edge of a panel"),
            (vec![at(340.0, 10.0)], "is out of the window"),
        ] {
            let found = faults_with(&marks);
            assert!(matches!(&found[..], [only] if only.contains(fault)), "{found:?}");
        }
    }

    #[test]
    fn what_is_scrolled_out_of_sight_covers_nothing() {
        let mut sheet = Sheet::default();
        sheet.add(Control, "Back", BUTTON);
        sheet.clip = Some(Rect { h: 94.0, ..WINDOW });
        sheet.add(Control, "Keys", Rect { y: 80.0, ..BUTTON });
        assert_eq!(sheet.faults(WINDOW), [""; 0]);
    }

    #[test]
    fn only_a_name_may_be_cut_short_and_not_to_a_stump() {
        let mut sheet = Sheet::default();
        sheet.cut("Wolfeschlegel", "Wolfe…", true);
        sheet.cut("Wolfeschlegel", "Wo…", true);
        sheet.cut("Start now", "Start…", false);
        assert_eq!(
            sheet.faults(WINDOW),
            [
                "the text \"Wolfeschlegel\" is cut to \"Wo…\"",
                "the text \"Start now\" is cut to \"Start…\""
            ]
        );
    }
}
