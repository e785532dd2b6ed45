//! Asks for a line of text. It has keys on the screen for those with only a mouse or a gamepad.

use macroquad::prelude::{Rect, vec2};

use super::canvas::Align::{Centre, Left};
use super::canvas::Canvas;
use super::input::{Frame, Nav};
use super::palette::{FAINT, FUEL, SPACE, TEXT};
use crate::platform::clipboard_text;

const LETTERS: [[&str; 2]; 4] = [
    ["1234567890-#", "!@$%^&*()=_+"],
    ["qwertyuiop[]", "QWERTYUIOP{}"],
    ["asdfghjkl:;'", "ASDFGHJKL~|\""],
    ["zxcvbnm,./?\\", "ZXCVBNM<>`?\\"],
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cap {
    Letter(char),
    Shift,
    Space,
    Erase,
    Paste,
    Cancel,
    Done,
}

/// How a prompt stands.
pub(crate) enum Answer {
    Pending,
    Cancelled,
    Given(String),
}

#[derive(Debug)]
pub(crate) struct Prompt {
    title: String,
    text: String,
    /// In characters.
    limit: usize,
    masked: bool,
    shifted: bool,
    /// The row and the column of the key in focus.
    cursor: (usize, usize),
}

/// Done, so that Enter ends a line typed on a real keyboard.
const HOME: (usize, usize) = (4, 10);

impl Prompt {
    pub(crate) fn new(title: &str, text: &str, limit: usize) -> Self {
        Self {
            title: title.to_owned(),
            text: text.to_owned(),
            limit,
            masked: false,
            shifted: false,
            cursor: HOME,
        }
    }

    pub(crate) fn password(title: &str) -> Self {
        Self { masked: true, ..Self::new(title, "", 64) }
    }

    /// The key at a place on the grid of 5 by 12. Those in the last row are two wide.
    fn cap(&self, (row, column): (usize, usize)) -> Cap {
        match LETTERS.get(row) {
            Some(letters) => {
                Cap::Letter(letters[usize::from(self.shifted)].as_bytes()[column].into())
            }
            None => {
                [Cap::Shift, Cap::Space, Cap::Erase, Cap::Paste, Cap::Cancel, Cap::Done][column / 2]
            }
        }
    }

    pub(crate) fn frame(&mut self, canvas: &Canvas, input: &Frame) -> Answer {
        let (row, column) = self.cursor;
        let stride = if row == HOME.0 { 2 } else { 1 };
        self.cursor = match input.nav {
            _ if input.typed.is_some() || input.nav == Some(Nav::Paste) => HOME,
            Some(Nav::Up) => ((row + 4) % 5, column),
            Some(Nav::Down) => ((row + 1) % 5, column),
            Some(Nav::Left) => (row, (column + 12 - stride) % 12),
            Some(Nav::Right) => (row, (column + stride) % 12),
            _ => self.cursor,
        };
        let clicked = self.draw(canvas, input);
        let pressed = match input.nav {
            Some(Nav::Accept) => Some(self.cap(self.cursor)),
            Some(Nav::Back) => Some(Cap::Cancel),
            Some(Nav::Erase) => Some(Cap::Erase),
            Some(Nav::Paste) => Some(Cap::Paste),
            _ => input.typed.map(Cap::Letter).or(clicked),
        };
        match pressed {
            Some(Cap::Letter(letter)) => self.text.push(letter),
            Some(Cap::Shift) => self.shifted ^= true,
            Some(Cap::Space) => self.text.push(' '),
            Some(Cap::Erase) => drop(self.text.pop()),
            Some(Cap::Paste) => self.text.extend(
                clipboard_text().unwrap_or_default().trim().chars().filter(|c| !c.is_control()),
            ),
            Some(Cap::Cancel) => return Answer::Cancelled,
            Some(Cap::Done) => return Answer::Given(std::mem::take(&mut self.text)),
            None => {}
        }
        self.text = self.text.chars().take(self.limit).collect();
        Answer::Pending
    }

    /// Gives the key that was clicked, if one was.
    fn draw(&mut self, canvas: &Canvas, input: &Frame) -> Option<Cap> {
        let room = super::dialog(canvas, &self.title, vec2(720.0, 366.0));
        canvas.rectangle(room.point(), vec2(room.w, 48.0), SPACE);
        let shown =
            if self.masked { "•".repeat(self.text.chars().count()) } else { self.text.clone() };
        let mut ends = shown.char_indices().map(|(start, _)| &shown[start..]);
        let end = ends.find(|end| canvas.width(end, 20.0) < room.w - 30.0).unwrap_or("");
        canvas.text(end, room.point() + vec2(12.0, 31.0), (20.0, TEXT, Left));
        canvas.rectangle(
            room.point() + vec2(14.0 + canvas.width(end, 20.0), 12.0),
            vec2(2.0, 24.0),
            FUEL,
        );

        let (pitch, mut clicked) = (vec2((room.w + 4.0) / 12.0, 44.0), None);
        for (row, wide) in (0..5).map(|row| (row, if row == HOME.0 { 2 } else { 1 })) {
            for column in (0..12).step_by(wide) {
                let corner =
                    room.point() + vec2(0.0, 62.0) + pitch * vec2(column as f32, row as f32);
                let place =
                    Rect::new(corner.x, corner.y, pitch.x * wide as f32 - 4.0, pitch.y - 4.0);
                let cap = self.cap((row, column));
                clicked = clicked.or(input.click.filter(|&at| place.contains(at)).map(|_| cap));
                let focused = (self.cursor.0, self.cursor.1 / wide) == (row, column / wide);
                canvas.rectangle(corner, place.size(), if focused { FUEL } else { FAINT });
                let label = if let Cap::Letter(letter) = cap {
                    letter.to_string()
                } else {
                    format!("{cap:?}")
                };
                canvas.text(
                    &label,
                    place.center() + vec2(0.0, 7.0),
                    (20.0, if focused { SPACE } else { TEXT }, Centre),
                );
            }
        }
        clicked
    }
}
