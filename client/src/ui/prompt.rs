//! Asks for a line of text: in the platform's own field where there is one, and otherwise from the
//! keys. A gamepad gets letters on the screen, and a mouse can ask for them.

use macroquad::miniquad::window::set_ime_enabled;
use macroquad::prelude::{Rect, vec2};

use super::canvas::Canvas;
use super::input::{Device, InputFrame, Nav};
use super::layout::{Area, PADDING, TARGET};
use super::palette::{DANGER, DIM, FAINT, FUEL, SPACE};
use super::{Form, FormState, Style, Width};
use crate::platform::{TextField, Typing, clipboard_text};

const LETTERS: &str = r"1234567890-#qwertyuiop[]asdfghjkl:;'zxcvbnm,./?\";
const SHIFTED: &str = r#"!@$%^&*()=_+QWERTYUIOP{}ASDFGHJKL~|"ZXCVBNM<>`?\"#;
const LETTERS_TO_A_ROW: usize = 12;
const LONGEST_PASSWORD: usize = 64;
/// A phone's keyboard leaves at least this much of the top of the screen.
const ABOVE_KEYBOARD: f32 = 170.0;

/// How a prompt stands.
pub(crate) enum PromptStatus {
    Pending,
    Cancelled,
    Given(String),
}

/// A change to the text.
enum Edit {
    Type(char),
    Erase,
    Paste,
}

/// The text so far.
#[derive(Debug)]
struct TypedText {
    text: String,
    /// The most characters that the text may have.
    limit: usize,
    /// Whether the next edit replaces all of it.
    is_selected: bool,
}

impl TypedText {
    fn edit(&mut self, edit: Edit) {
        if std::mem::take(&mut self.is_selected) {
            self.text.clear();
        }
        match edit {
            Edit::Type(letter) => self.text.push(letter),
            Edit::Erase => drop(self.text.pop()),
            Edit::Paste => {
                let pasted = clipboard_text().unwrap_or_default();
                self.text.extend(pasted.trim().chars().filter(|c| !c.is_control()));
            }
        }
        self.text = self.text.chars().take(self.limit).collect();
    }
}

#[derive(Debug)]
pub(crate) struct Prompt {
    title: String,
    /// The label of the button that gives the answer.
    verb: &'static str,
    complaint: Option<String>,
    explanation: Option<&'static str>,
    /// For a prompt that keeps to the top of the window: what it has left below it.
    below: Option<Rect>,
    line: TypedText,
    masked: bool,
    field: Option<TextField>,
    /// Whether the prompt has turned the system's input method on.
    has_input_method: bool,
    form: FormState,
    /// The letters on the screen: whether a mouse has asked for them, their case, and the column in focus.
    wants_letters: bool,
    shifted: bool,
    column: usize,
}

impl Prompt {
    /// A prompt with `text` to be added to or corrected.
    pub(crate) fn new(title: &str, text: &str, limit: usize) -> Self {
        Self::open(title, TypedText { text: text.to_owned(), limit, is_selected: false }, false)
    }

    /// A prompt with a `suggestion` that typing replaces.
    pub(crate) fn suggesting(title: &str, suggestion: &str, limit: usize) -> Self {
        Self::open(
            title,
            TypedText { text: suggestion.to_owned(), limit, is_selected: true },
            false,
        )
    }

    pub(crate) fn password(title: &str) -> Self {
        let line = TypedText { text: String::new(), limit: LONGEST_PASSWORD, is_selected: false };
        Self::open(title, line, true)
    }

    fn open(title: &str, line: TypedText, masked: bool) -> Self {
        Self {
            title: title.to_owned(),
            verb: "Done",
            complaint: None,
            explanation: None,
            below: None,
            field: TextField::open(title, &line.text, line.limit, masked),
            line,
            masked,
            has_input_method: false,
            form: FormState::default(),
            wants_letters: false,
            shifted: false,
            column: 0,
        }
    }

    /// Gives the prompt's button another label than "Done".
    pub(crate) fn with_verb(mut self, verb: &'static str) -> Self {
        self.verb = verb;
        self
    }

    /// Saying what was wrong with the last answer.
    pub(crate) fn complaining(mut self, complaint: String) -> Self {
        self.complaint = Some(complaint);
        self
    }

    /// With a sentence under the field.
    pub(crate) fn explaining(mut self, explanation: &'static str) -> Self {
        self.explanation = Some(explanation);
        self
    }

    /// At the top of the window, whatever the device.
    pub(crate) fn at_the_top(mut self) -> Self {
        self.below = Some(Rect::default());
        self
    }

    /// What a prompt [at the top](Prompt::at_the_top) has left below it in this frame, if that is of use.
    pub(crate) fn room_below(&self) -> Option<Rect> {
        self.below.filter(|room| room.h >= TARGET)
    }

    pub(crate) fn frame(&mut self, canvas: &Canvas, input: &InputFrame) -> PromptStatus {
        if self.form.is_new() && self.field.is_none() {
            // An input method would swallow the keys that fly, so it is on only while text is typed.
            set_ime_enabled(true);
            self.has_input_method = true;
        }
        let mut edit = match input.nav {
            Some(Nav::Erase) => Some(Edit::Erase),
            Some(Nav::Paste) => Some(Edit::Paste),
            _ => input.typed.map(Edit::Type),
        };
        if edit.is_some() && input.device != Device::Gamepad {
            // So that Enter ends a line that is typed on a real keyboard.
            self.form.focus = 0;
        }
        self.line.is_selected &= !(input.device.has_keys() && input.nav == Some(Nav::Right));
        let shows_letters = input.device == Device::Gamepad || self.wants_letters;
        let mut area = canvas.viewport.page();
        if input.device == Device::Touch {
            let has_note = self.complaint.is_some() || self.explanation.is_some();
            area.h = area.h.min(ABOVE_KEYBOARD + if has_note { TARGET } else { 0.0 });
        }
        if let Some(below) = &mut self.below {
            let size = Form::dialog_size(area, canvas, &self.form, &self.title, Width::Medium);
            let page = canvas.viewport.page();
            *below = page.middle(vec2(size.x, page.h));
            area = below.cut_top(size.y);
        }

        let mut form =
            Form::dialog_in(area, canvas, input, &mut self.form, &self.title, Width::Medium);
        let mut is_done = form.main_action(self.verb);
        let mut is_cancelled = false;
        if shows_letters {
            // The platform's field wouldn't show what is picked from the letters.
            self.field = None;
        }
        if let Some(field) = &mut self.field {
            let place = form.block(TARGET, |canvas, place| canvas.list_target("field", place));
            let zoom = canvas.viewport.zoom;
            let typing = field.poll(Rect::at(place.point() * zoom, place.size() * zoom));
            is_done |= matches!(typing, Typing::Done(_));
            match typing {
                Typing::Editing(text) | Typing::Done(text) => self.line.text = text,
                Typing::Cancelled => is_cancelled = true,
            }
            edit = None;
        } else {
            form.block(TARGET, |canvas, place| draw_line(canvas, place, &self.line, self.masked));
        }
        if let Some(complaint) = &self.complaint {
            form.note(complaint, DANGER);
        } else if let Some(explanation) = self.explanation {
            form.paragraph(explanation, Style::SMALL.tinted(DIM));
        }
        if shows_letters {
            edit = letters(&mut form, &mut self.shifted, &mut self.column).or(edit);
        } else if input.device.has_keys() {
            // If only a mouse were offered them, the buttons would move under its first click.
            self.wants_letters = form.action("Letters");
        }
        is_cancelled |= form.back("Cancel");

        if let Some(edit) = edit {
            self.line.edit(edit);
        }
        match (is_done, is_cancelled) {
            (true, _) => PromptStatus::Given(std::mem::take(&mut self.line.text)),
            (_, true) => PromptStatus::Cancelled,
            _ => PromptStatus::Pending,
        }
    }
}

impl Drop for Prompt {
    fn drop(&mut self) {
        if self.has_input_method {
            set_ime_enabled(false);
        }
    }
}

/// Draws as much of the end of `line` as fits, and the caret.
fn draw_line(canvas: &Canvas, place: Rect, line: &TypedText, masked: bool) {
    canvas.panel(place, SPACE);
    let (inside, style) = (place.padded(PADDING), Style::LABEL);
    let shown = if masked { "•".repeat(line.text.chars().count()) } else { line.text.clone() };
    let ends = Vec::from_iter(shown.char_indices().map(|(start, _)| &shown[start..]));
    let too_long = ends.partition_point(|end| canvas.width(end, style) > inside.w);
    let end = ends.get(too_long).copied().unwrap_or("");
    let text = Rect { w: canvas.width(end, style), ..inside.middle(vec2(inside.w, style.line())) };
    if line.is_selected {
        canvas.rectangle(text, FAINT);
    }
    canvas.label(end, inside, style);
    canvas.rectangle(Rect { x: text.right() + 1.0, w: 2.0, ..text }, FUEL);
}

/// The letters on the screen, in as many rows as the width needs.
fn letters(form: &mut Form<'_>, shifted: &mut bool, column: &mut usize) -> Option<Edit> {
    let all = Vec::from_iter(if *shifted { SHIFTED } else { LETTERS }.chars());
    let columns = form.column().columns_of(TARGET).min(LETTERS_TO_A_ROW);
    let mut edit = None;
    for row in all.chunks(columns) {
        let labels = Vec::from_iter(row.iter().map(char::to_string));
        edit = form.keys(&labels, columns, column).map(|index| Edit::Type(row[index])).or(edit);
    }
    match form.keys(&["Shift", "Space", "Erase", "Paste"], 4, column) {
        Some(0) => *shifted ^= true,
        Some(1) => edit = Some(Edit::Type(' ')),
        Some(2) => edit = Some(Edit::Erase),
        Some(_) => edit = Some(Edit::Paste),
        None => {}
    }
    edit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_replaces_a_suggested_name_and_stops_at_the_limit() {
        let mut line = TypedText { text: "Pilot".to_owned(), limit: 4, is_selected: true };
        "Hosty".chars().for_each(|letter| line.edit(Edit::Type(letter)));
        assert_eq!(line.text, "Host");
    }
}
