//! The vocabulary of layout. A screen starts with the safe part of the window, and cuts pieces off it
//! until everything has a place, so that it needs no coordinates and nothing can overlap.
//!
//! Lengths are in canvas units. A unit is never less than a CSS px, and grows with large windows.

use macroquad::prelude::{Rect, RectOffset, Vec2, vec2};

/// The least width and height of anything that can be pressed.
pub(crate) const TARGET: f32 = 44.0;
/// The space between neighbours.
pub(crate) const GAP: f32 = 6.0;
/// The space between a panel's edge and what is in it.
pub(crate) const PADDING: f32 = 12.0;

/// A window with more room than this, whichever way up, is drawn larger instead of holding more.
const FULL_SIZE: Vec2 = vec2(1100.0, 720.0);
/// The least room in which panels can stand beside a race or a lobby's arena.
const ROOMY: Vec2 = vec2(1000.0, 600.0);

/// The shape of the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewport {
    pub(crate) size: Vec2,
    /// The part that no notch or system bar covers. Text and targets stay inside it.
    pub(crate) safe: Rect,
    /// CSS px to a unit: 1 or more.
    pub(crate) zoom: f32,
}

impl Viewport {
    /// `window` and `insets` are in CSS px.
    pub(crate) fn new(window: Vec2, insets: RectOffset) -> Self {
        let window = window.max(Vec2::ONE);
        let fit = (vec2(window.max_element(), window.min_element()) / FULL_SIZE).min_element();
        // The zoom goes in steps, or dragging a corner would fill the glyph cache with every size on
        // the way.
        let zoom = ((fit * 8.0).floor() / 8.0).max(1.0);
        let corner = vec2(insets.left, insets.top);
        let safe = (window - corner - vec2(insets.right, insets.bottom)).max(Vec2::ONE);
        Self { size: window / zoom, safe: Rect::at(corner / zoom, safe / zoom), zoom }
    }

    pub(crate) fn whole(&self) -> Rect {
        Rect::at(Vec2::ZERO, self.size)
    }

    /// Where layout starts: the safe part, less a margin.
    pub(crate) fn page(&self) -> Rect {
        self.safe.inset(if self.is_roomy() { PADDING } else { GAP })
    }

    pub(crate) fn is_portrait(&self) -> bool {
        self.size.y > self.size.x
    }

    /// Whether the window is as large as a laptop's screen, and lies the same way.
    pub(crate) fn is_roomy(&self) -> bool {
        self.size.cmpge(ROOMY).all() && !self.is_portrait()
    }
}

/// Ways to divide a rectangle. Each `cut` takes a piece off one side, and a [`GAP`] with it.
pub(crate) trait Area: Sized {
    fn at(corner: Vec2, size: Vec2) -> Self;
    fn around(centre: Vec2, size: Vec2) -> Self {
        Self::at(centre - size / 2.0, size)
    }
    fn cut_top(&mut self, height: f32) -> Self;
    fn cut_bottom(&mut self, height: f32) -> Self;
    fn cut_left(&mut self, width: f32) -> Self;
    fn cut_right(&mut self, width: f32) -> Self;
    /// Smaller by `margin` on every side.
    fn inset(self, margin: f32) -> Self;
    /// Smaller by `margin` on the left and on the right.
    fn padded(self, margin: f32) -> Self;
    /// The middle of it, no larger than `size`.
    fn middle(self, size: Vec2) -> Self;
    /// One of `count` equal columns.
    fn column(self, index: usize, count: usize) -> Self;
    /// How many columns of at least `width` it holds. It is never none.
    fn columns_of(self, width: f32) -> usize;
    /// The point in it that is nearest to `point`.
    fn nearest(self, point: Vec2) -> Vec2;
}

impl Area for Rect {
    fn at(corner: Vec2, size: Vec2) -> Self {
        Self::new(corner.x, corner.y, size.x.max(0.0), size.y.max(0.0))
    }

    fn cut_top(&mut self, height: f32) -> Self {
        let piece = Self { h: height, ..*self };
        *self = Self::at(vec2(self.x, piece.bottom() + GAP), self.size() - vec2(0.0, height + GAP));
        piece
    }

    fn cut_bottom(&mut self, height: f32) -> Self {
        let piece = Self { y: self.bottom() - height, h: height, ..*self };
        self.h = (self.h - height - GAP).max(0.0);
        piece
    }

    fn cut_left(&mut self, width: f32) -> Self {
        let piece = Self { w: width, ..*self };
        *self = Self::at(vec2(piece.right() + GAP, self.y), self.size() - vec2(width + GAP, 0.0));
        piece
    }

    fn cut_right(&mut self, width: f32) -> Self {
        let piece = Self { x: self.right() - width, w: width, ..*self };
        self.w = (self.w - width - GAP).max(0.0);
        piece
    }

    fn inset(self, margin: f32) -> Self {
        Self::at(self.point() + margin, self.size() - 2.0 * margin)
    }

    fn padded(self, margin: f32) -> Self {
        Self::at(self.point() + vec2(margin, 0.0), self.size() - vec2(2.0 * margin, 0.0))
    }

    fn middle(self, size: Vec2) -> Self {
        Self::around(self.center(), size.min(self.size()))
    }

    fn column(self, index: usize, count: usize) -> Self {
        let pitch = (self.w + GAP) / count.max(1) as f32;
        Self { x: self.x + pitch * index as f32, w: pitch - GAP, ..self }
    }

    fn columns_of(self, width: f32) -> usize {
        (((self.w + GAP) / (width + GAP)) as usize).max(1)
    }

    fn nearest(self, point: Vec2) -> Vec2 {
        point.min(self.point() + self.size()).max(self.point())
    }
}

#[cfg(test)]
impl Viewport {
    /// Phones with and without notches, a tablet, and screens up to 4K, each both ways up.
    pub(crate) fn samples() -> impl Iterator<Item = Self> {
        let plain = [[640, 360], [844, 390], [1024, 768], [1280, 720], [1920, 1080], [3840, 2160]]
            .map(|sides: [u16; 2]| Vec2::from(sides.map(f32::from)))
            .into_iter()
            .flat_map(|size| [size, vec2(size.y, size.x)])
            .map(|size| Self::new(size, RectOffset::default()));
        plain.chain([
            Self::new(vec2(750.0, 300.0), RectOffset::default()),
            Self::new(vec2(390.0, 844.0), RectOffset::new(0.0, 0.0, 47.0, 34.0)),
            Self::new(vec2(844.0, 390.0), RectOffset::new(47.0, 47.0, 0.0, 21.0)),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_window_is_never_shrunk_and_a_large_one_is_magnified() {
        let zoom = |width, height| Viewport::new(vec2(width, height), RectOffset::default()).zoom;
        assert_eq!([zoom(360.0, 640.0), zoom(844.0, 390.0), zoom(1280.0, 720.0)], [1.0; 3]);
        assert_eq!([zoom(1920.0, 1080.0), zoom(1080.0, 1920.0)], [1.5; 2]);
    }

    #[test]
    fn the_safe_part_leaves_out_a_notch() {
        let viewport = Viewport::new(vec2(844.0, 390.0), RectOffset::new(47.0, 0.0, 0.0, 21.0));
        assert_eq!(viewport.safe, Rect::new(47.0, 0.0, 797.0, 369.0));
    }

    #[test]
    fn a_cut_takes_its_piece_and_a_gap() {
        let mut rest = Rect::new(0.0, 0.0, 100.0, 100.0);
        assert_eq!(rest.cut_top(20.0), Rect::new(0.0, 0.0, 100.0, 20.0));
        assert_eq!(rest.cut_right(30.0), Rect::new(70.0, 26.0, 30.0, 74.0));
        assert_eq!(rest, Rect::new(0.0, 26.0, 64.0, 74.0));
    }
}
