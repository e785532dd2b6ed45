//! Colours.

use glam::Vec4;

/// White, which leaves a picture's own colours as they are.
pub const WHITE: Color = Color::from_hex(0xffffff);
/// Black.
pub const BLACK: Color = Color::from_hex(0);

/// A colour as the screen shows it, with each part from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity. The other parts aren't multiplied by it.
    pub a: f32,
}

impl Color {
    /// From parts between 0 and 1.
    pub const fn new(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// From parts between 0 and 255.
    pub const fn from_rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        const FULL: f32 = u8::MAX as f32;
        Self::new(r as f32 / FULL, g as f32 / FULL, b as f32 / FULL, a as f32 / FULL)
    }

    /// The opaque colour `0xrrggbb`.
    pub const fn from_hex(rgb: u32) -> Self {
        Self::from_rgba((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, u8::MAX)
    }

    /// From red, green, blue and opacity, in that order.
    pub const fn from_vec(parts: Vec4) -> Self {
        Self::new(parts.x, parts.y, parts.z, parts.w)
    }

    /// Red, green, blue and opacity, in that order.
    pub const fn to_vec(self) -> Vec4 {
        Vec4::new(self.r, self.g, self.b, self.a)
    }

    /// The same hue, with another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// The colour that is `share` of the way to `other`.
    #[must_use]
    #[inline]
    pub fn towards(self, other: Self, share: f32) -> Self {
        Self::from_vec(self.to_vec().lerp(other.to_vec(), share))
    }
}
