//! Choosing a match to fight against bots.

use latehome_shared::contest::{Rules, Spec, Venue};
use latehome_shared::mode::Mode;

use super::SkirmishScreen;
use crate::app::{Context, Next, Screen};
use crate::screens::backdrop::backdrop;
use crate::screens::course_picker::CoursePicker;
use crate::screens::rules;
use crate::ui::{Form, FormState, Width};

/// With the player, each of these makes two even teams.
const BOTS: [u16; 5] = [1, 3, 5, 7, 11];

pub(in crate::screens) struct SkirmishSetup {
    form: FormState,
    picker: CoursePicker,
    /// Whether to start as soon as there is an arena.
    starting: bool,
}

/// The match that is offered first.
pub(super) fn usual_rules() -> Rules {
    let spec =
        Spec { mode: Mode::FLAG, venue: Venue::BuiltIn("citadel".into()), ..Spec::default() };
    Rules { bots: 3, ..spec.into() }
}

/// The rows for all of `rules` but the arena.
pub(super) fn match_rows(form: &mut Form<'_>, rules: &mut Rules) {
    rules::edit_mode(form, &mut rules.spec, |mode| mode.is_match());
    rules::edit_bots(form, rules, &BOTS);
}

impl Default for SkirmishSetup {
    fn default() -> Self {
        Self {
            form: FormState::default(),
            picker: CoursePicker::new(usual_rules()),
            starting: false,
        }
    }
}

impl Screen for SkirmishSetup {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if self.picker.ask_seed(cx) {
            return Next::Stay;
        }
        let (course, rules) = (self.picker.course(), self.picker.rules);
        let title = "A match against bots";
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, title, Width::Wide);
        self.starting |= form.main_action("Start");
        let back = form.back("Back");
        form.split(0.5);
        match_rows(&mut form, &mut self.picker.rules);
        form.next_column();
        self.picker.rows(&mut form);
        self.picker.preview(&mut form);
        match course.filter(|_| std::mem::take(&mut self.starting)) {
            Some(course) => Next::Open(Box::new(SkirmishScreen::new(&course, rules, cx))),
            None if back => Next::Back,
            None => Next::Stay,
        }
    }
}
