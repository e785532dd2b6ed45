//! One texture for every sprite and letter, so that any number of them are drawn with one call.

use std::cell::Cell;

use macroquad::prelude::{Rect, RenderTarget, Texture2D, UVec2, Vec2, render_target, uvec2};

use super::gpu::with_gl;
use super::layout::Area;

/// The sides that the atlas may have, in pixels.
const SMALLEST: u32 = 1024;
const LARGEST: u32 = 4096;
/// An atlas that fills up within this many frames is too small for what is on the screen. One that lasts
/// longer has only gathered what is no longer shown.
const SHORT_LIFE: u32 = 600;

/// Pixels that can be drawn. They go into the atlas when they first are.
#[derive(Clone, Debug)]
pub(crate) struct Picture {
    /// The size of `pixels`. They have a clear border, so that smoothing takes in no neighbour.
    outer: UVec2,
    /// Red, green and blue are multiplied by alpha.
    pixels: Vec<[u8; 4]>,
    /// The edition of the atlas that last took the picture, and where in it the picture is.
    home: Cell<Option<(u32, Rect)>>,
}

impl Picture {
    /// A picture whose pixel at each column and row has `colour`: red, green, blue and opacity. Whatever
    /// no atlas could hold is cut off.
    pub(crate) fn new(size: UVec2, colour: &dyn Fn(UVec2) -> [u8; 4]) -> Self {
        let outer = (size + 2).min(UVec2::splat(LARGEST));
        let mut pixels = vec![[0; 4]; (outer.x * outer.y) as usize];
        for y in 1..outer.y - 1 {
            for x in 1..outer.x - 1 {
                let [red, green, blue, alpha] = colour(uvec2(x - 1, y - 1));
                let thinned = |part| ((u16::from(part) * u16::from(alpha) + 127) / 255) as u8;
                pixels[(y * outer.x + x) as usize] =
                    [thinned(red), thinned(green), thinned(blue), alpha];
            }
        }
        Self { outer, pixels, home: Cell::new(None) }
    }

    /// A picture of `pixels`, which go row by row.
    pub(crate) fn of_rows([width, height]: [u16; 2], pixels: &[[u8; 4]]) -> Self {
        let size = uvec2(width.into(), height.into());
        Self::new(size, &|at| pixels[(at.y * size.x + at.x) as usize])
    }

    /// The width and the height, in pixels.
    pub(crate) fn size(&self) -> Vec2 {
        (self.outer - 2).as_vec2()
    }
}

pub(super) struct Atlas {
    /// Nothing is drawn into it, but only a target can be made without uploading all of its pixels.
    sheet: RenderTarget,
    shelves: Shelves,
    /// How many atlases have filled up before this one, and the frames that this one has lasted.
    edition: u32,
    age: u32,
}

impl Atlas {
    pub(super) fn new() -> Self {
        Self::empty(SMALLEST, 0)
    }

    fn empty(side: u32, edition: u32) -> Self {
        Self { sheet: render_target(side, side), shelves: Shelves::new(side), edition, age: 0 }
    }

    pub(super) fn texture(&self) -> &Texture2D {
        &self.sheet.texture
    }

    pub(super) fn end_frame(&mut self) {
        self.age = self.age.saturating_add(1);
    }

    /// Where `picture` is in the texture, which is from 0 to 1 each way. The texture may be a new one.
    pub(super) fn place(&mut self, picture: &Picture) -> Rect {
        match picture.home.get() {
            Some((edition, place)) if edition == self.edition => place,
            _ => self.take_in(picture),
        }
    }

    /// A full atlas is left to the quads that have been drawn with it, and an empty one takes its place.
    fn take_in(&mut self, picture: &Picture) -> Rect {
        let corner = loop {
            if let Some(corner) = self.shelves.reserve(picture.outer) {
                break corner;
            }
            let side = self.shelves.side * if self.age < SHORT_LIFE { 2 } else { 1 };
            *self = Self::empty(side.min(LARGEST), self.edition + 1);
        };
        let (texture, bytes) = (self.texture().raw_miniquad_id(), picture.pixels.as_flattened());
        let (at, size) = (corner.as_ivec2(), picture.outer.as_ivec2());
        with_gl(|gl| gl.texture_update_part(texture, at.x, at.y, size.x, size.y, bytes));
        let [least, most] = [corner + 1, corner + picture.outer - 1]
            .map(|at| at.as_vec2() / self.shelves.side as f32);
        let place = Rect::at(least, most - least);
        picture.home.set(Some((self.edition, place)));
        place
    }
}

/// The room in a square, which is given out along shelves from the top down.
struct Shelves {
    side: u32,
    shelves: Vec<Shelf>,
}

struct Shelf {
    /// The top left corner of what is left of the shelf.
    free: UVec2,
    height: u32,
}

impl Shelves {
    fn new(side: u32) -> Self {
        Self { side, shelves: Vec::new() }
    }

    /// The top left corner of a place of `size`, if there is room.
    fn reserve(&mut self, size: UVec2) -> Option<UVec2> {
        // Things of nearly one height share a shelf.
        let height = size.y.next_multiple_of((size.y.next_power_of_two() / 8).max(4));
        let suits = |shelf: &Shelf| shelf.height == height && shelf.free.x + size.x <= self.side;
        let index = self.shelves.iter().position(suits).unwrap_or(self.shelves.len());
        if index == self.shelves.len() {
            let top = self.shelves.last().map_or(0, |last| last.free.y + last.height);
            if size.x > self.side || top + height > self.side {
                return None;
            }
            self.shelves.push(Shelf { free: uvec2(0, top), height });
        }
        let corner = self.shelves[index].free;
        self.shelves[index].free.x += size.x;
        Some(corner)
    }
}

#[cfg(test)]
mod tests {
    use latehome_shared::random::Random;

    use super::*;

    #[test]
    fn pictures_never_share_a_pixel_and_fill_most_of_the_atlas() {
        let (mut shelves, mut random) = (Shelves::new(SMALLEST), Random::new(1));
        let mut taken = vec![false; (SMALLEST * SMALLEST) as usize];
        let mut any_size = || UVec2::from([0; 2].map(|_| 3 + random.below(60) as u32));
        while let size = any_size()
            && let Some(corner) = shelves.reserve(size)
        {
            assert!((corner + size).max_element() <= SMALLEST);
            for (x, y) in (0..size.x).flat_map(|x| (0..size.y).map(move |y| (x, y))) {
                let pixel = ((corner.y + y) * SMALLEST + corner.x + x) as usize;
                assert!(!std::mem::replace(&mut taken[pixel], true));
            }
        }
        assert!(3 * taken.iter().filter(|&&is_taken| is_taken).count() > 2 * taken.len());
    }

    #[test]
    fn a_picture_too_wide_for_any_atlas_is_cut_to_fit_the_largest() {
        let picture = Picture::new(uvec2(9000, 2), &|_| [200, 100, 0, 128]);
        assert_eq!(Shelves::new(LARGEST).reserve(picture.outer), Some(UVec2::ZERO));
        let row = &picture.pixels[LARGEST as usize..];
        assert_eq!(row[..2], [[0; 4], [100, 50, 0, 128]]);
    }
}
