//! Writing on the canvas. Text comes in a few fixed sizes, so none can be too small to read.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::canvas::Canvas;
use super::layout_audit::Kind;
use super::palette::{DIM, TEXT};

/// Every size of text, in canvas units.
const SIZES: [f32; 7] = [14.0, 16.0, 20.0, 28.0, 40.0, 56.0, 96.0];
/// The pitch of lines, and the height of a capital letter, as shares of the size.
const LINE_PITCH: f32 = 1.35;
const CAPITAL: f32 = 0.68;
/// How far a letter reaches below the baseline, as a share of the size.
const DESCENT: f32 = 0.16;
/// A number of up to this many digits survives when the text before it is cut short.
const DIGITS_KEPT: usize = 4;

/// A text's size, colour and alignment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    size: f32,
    colour: Color,
    /// The share of the text that lies to the left of its anchor.
    align: f32,
    is_name: bool,
}

impl Style {
    pub(crate) const SMALL: Self = Self::sized(SIZES[0]);
    pub(crate) const CAPTION: Self = Self::SMALL.tinted(DIM);
    pub(crate) const BODY: Self = Self::sized(SIZES[1]);
    pub(crate) const LABEL: Self = Self::sized(SIZES[2]);
    pub(crate) const TITLE: Self = Self::sized(SIZES[3]);
    pub(crate) const HEADLINE: Self = Self::sized(SIZES[4]);
    pub(crate) const BANNER: Self = Self::sized(SIZES[5]);
    pub(crate) const HUGE: Self = Self::sized(SIZES[6]);

    const fn sized(size: f32) -> Self {
        Self { size, colour: TEXT, align: 0.0, is_name: false }
    }

    pub(crate) const fn tinted(self, colour: Color) -> Self {
        Self { colour, ..self }
    }

    pub(crate) const fn centred(self) -> Self {
        Self { align: 0.5, ..self }
    }

    pub(crate) const fn right(self) -> Self {
        Self { align: 1.0, ..self }
    }

    /// For a name that somebody chose, which may be shortened. The game's own words must fit.
    pub(crate) const fn for_name(self) -> Self {
        Self { is_name: true, ..self }
    }

    /// The height that one line needs.
    pub(crate) const fn line(self) -> f32 {
        (self.size * LINE_PITCH).round()
    }

    /// This style, and then each smaller one.
    pub(super) fn and_smaller(self) -> impl Iterator<Item = Self> {
        let sizes = SIZES.into_iter().rev().filter(move |&size| size <= self.size);
        sizes.map(move |size| Self { size, ..self })
    }
}

impl Canvas {
    pub(crate) fn width(&self, text: &str, style: Style) -> f32 {
        self.measure(text, style.size)
    }

    /// Writes one line, level with `anchor`.
    pub(crate) fn text(&self, text: &str, anchor: Vec2, style: Style) {
        let back = if style.align > 0.0 { self.width(text, style) * style.align } else { 0.0 };
        let baseline = anchor + vec2(-back, style.size * CAPITAL / 2.0);
        self.write(text, baseline, style.size, style.colour);
        if self.audit.borrow().is_on() {
            let (top, height) =
                (baseline.y - style.size * CAPITAL, style.size * (CAPITAL + DESCENT));
            let ink = Rect::new(baseline.x, top, self.width(text, style), height);
            self.audit.borrow_mut().add(Kind::Text, text, ink);
        }
    }

    /// Writes one line in `place`, cut short if it doesn't fit.
    pub(crate) fn label(&self, text: &str, place: Rect, style: Style) {
        let anchor = vec2(place.x + place.w * style.align, place.center().y);
        let shown = shortened(text, |text| self.width(text, style) <= place.w);
        if shown != text {
            self.audit.borrow_mut().cut(text, &shown, style.is_name);
        }
        self.text(&shown, anchor, style);
    }

    /// As [`Canvas::label`], but it tries smaller sizes before it cuts anything.
    pub(crate) fn fitted_label(&self, text: &str, place: Rect, style: Style) {
        let fits = |style: &Style| style.size <= place.h && self.width(text, *style) <= place.w;
        let smallest = Style { size: SIZES[0], ..style };
        self.label(text, place, style.and_smaller().find(fits).unwrap_or(smallest));
    }

    /// `text` in lines no wider than `width`.
    pub(crate) fn wrapped(&self, text: &str, style: Style, width: f32) -> Vec<String> {
        wrap(text, |line| self.width(line, style) <= width)
    }

    /// Writes `lines` down from the top of `place`.
    pub(crate) fn lines(&self, lines: &[String], place: Rect, style: Style) {
        for (row, line) in lines.iter().enumerate() {
            let anchor = vec2(place.w * style.align, style.line() * (row as f32 + 0.5));
            self.text(line, place.point() + anchor, style);
        }
    }
}

/// The longest start of `text` that `fits`, short of the whole.
fn longest_start(text: &str, fits: impl Fn(&str) -> bool) -> &str {
    let ends = Vec::from_iter(text.char_indices().map(|(end, _)| end));
    let fitting = ends.partition_point(|&end| fits(&text[..end]));
    &text[..ends[..fitting].last().copied().unwrap_or(0)]
}

/// A number at the end is kept, since it may be all that tells two names apart.
fn shortened(text: &str, fits: impl Fn(&str) -> bool) -> String {
    if fits(text) {
        return text.to_owned();
    }
    let (stem, number) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (stem, number) = if number.len() <= DIGITS_KEPT { (stem, number) } else { (text, "") };
    let cut = |start: &str| format!("{}…{number}", start.trim_end());
    cut(longest_start(stem, |start| fits(&cut(start))))
}

/// Breaks at spaces, and inside any word that is longer than a line.
fn wrap(text: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for mut word in text.split_whitespace() {
        if let Some(line) = lines.last_mut()
            && let longer = format!("{line} {word}")
            && fits(&longer)
        {
            *line = longer;
            continue;
        }
        while !fits(word)
            && let start = longest_start(word, &fits)
            && !start.is_empty()
        {
            lines.push(start.to_owned());
            word = &word[start.len()..];
        }
        lines.push(word.to_owned());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::layout::Viewport;

    fn within(letters: usize) -> impl Fn(&str) -> bool {
        move |text| text.chars().count() <= letters
    }

    #[test]
    fn no_text_is_under_14_css_px_in_any_window() {
        let smallest = Style::HUGE.and_smaller().map(|style| style.size).fold(f32::MAX, f32::min);
        assert!(Viewport::samples().all(|viewport| smallest * viewport.zoom >= 14.0));
    }

    #[test]
    fn a_name_that_is_cut_short_keeps_its_number() {
        assert_eq!(shortened("Wolfeschlegel 12", within(8)), "Wolfe…12");
        assert_eq!(shortened("Александра", within(5)), "Алек…");
        assert_eq!(shortened("Ann", within(3)), "Ann");
    }

    #[test]
    fn wrapping_loses_nothing_even_where_there_are_no_spaces() {
        assert_eq!(wrap("go to 地球へ帰ろう now", within(5)), ["go to", "地球へ帰ろ", "う now"]);
        assert_eq!(wrap("far too narrow", within(0)), ["far", "too", "narrow"]);
    }
}
