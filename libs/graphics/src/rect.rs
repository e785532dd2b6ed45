//! Rectangles, with y growing downwards.

use glam::{Vec2, vec2};

/// An upright rectangle. Its edges are part of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The width.
    pub w: f32,
    /// The height.
    pub h: f32,
}

impl Rect {
    /// From the top left corner and the size.
    pub const fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w, h }
    }

    /// The rectangle from its top left corner to its bottom right one.
    #[inline]
    pub fn between(least: Vec2, most: Vec2) -> Self {
        Self::new(least.x, least.y, most.x - least.x, most.y - least.y)
    }

    /// The top left corner.
    pub const fn point(&self) -> Vec2 {
        vec2(self.x, self.y)
    }

    /// The bottom right corner.
    pub const fn end(&self) -> Vec2 {
        vec2(self.right(), self.bottom())
    }

    /// The corners, clockwise from the top left one.
    pub const fn corners(&self) -> [Vec2; 4] {
        [self.point(), vec2(self.right(), self.y), self.end(), vec2(self.x, self.bottom())]
    }

    /// The width and the height.
    pub const fn size(&self) -> Vec2 {
        vec2(self.w, self.h)
    }

    /// The middle.
    pub const fn center(&self) -> Vec2 {
        vec2(self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    /// The left edge.
    pub const fn left(&self) -> f32 {
        self.x
    }

    /// The top edge.
    pub const fn top(&self) -> f32 {
        self.y
    }

    /// The right edge.
    pub const fn right(&self) -> f32 {
        self.x + self.w
    }

    /// The bottom edge.
    pub const fn bottom(&self) -> f32 {
        self.y + self.h
    }

    /// Whether `point` is in the rectangle.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        (point.cmpge(self.point()) & point.cmple(self.end())).all()
    }

    /// Whether the two have any point in common.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.point().cmple(other.end()) & other.point().cmple(self.end())).all()
    }

    /// What the two have in common.
    pub fn intersect(&self, other: Self) -> Option<Self> {
        let common = Self::between(self.point().max(other.point()), self.end().min(other.end()));
        (common.size().min_element() >= 0.0).then_some(common)
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn combine_with(self, other: Self) -> Self {
        Self::between(self.point().min(other.point()), self.end().max(other.end()))
    }

    /// The same rectangle, moved by `step`.
    #[must_use]
    pub const fn offset(self, step: Vec2) -> Self {
        Self { x: self.x + step.x, y: self.y + step.y, ..self }
    }
}

/// A margin on each side of a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RectOffset {
    /// On the left.
    pub left: f32,
    /// On the right.
    pub right: f32,
    /// Above.
    pub top: f32,
    /// Below.
    pub bottom: f32,
}

impl RectOffset {
    /// From the four margins.
    pub const fn new(left: f32, right: f32, top: f32, bottom: f32) -> Self {
        Self { left, right, top, bottom }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_rectangles_share_what_lies_in_both() {
        let (one, other) = (Rect::new(0.0, 0.0, 4.0, 3.0), Rect::new(3.0, 1.0, 5.0, 5.0));
        assert_eq!(one.intersect(other), Some(Rect::new(3.0, 1.0, 1.0, 2.0)));
        assert_eq!(one.combine_with(other), Rect::new(0.0, 0.0, 8.0, 6.0));
        assert!(one.overlaps(&other) && one.contains(vec2(4.0, 3.0)));
        let apart = other.offset(vec2(0.0, 2.5));
        assert!(!one.overlaps(&apart) && one.intersect(apart).is_none());
    }
}
