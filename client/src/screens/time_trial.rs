//! Choosing a course and a ghost for a free time trial.

use latehome_shared::contest::Spec;
use latehome_shared::generator::Options;

use super::backdrop::backdrop;
use super::course_picker::CoursePicker;
use super::rows::course_preview;
use super::trial::{GhostChoice, Trial};
use crate::app::{Context, Next, Screen};
use crate::ui::{Form, FormState, Width};

pub(super) struct TimeTrial {
    form: FormState,
    course: CoursePicker,
    ghost: GhostChoice,
    /// Whether to start a time trial as soon as there is a course.
    starting: bool,
}

impl Default for TimeTrial {
    fn default() -> Self {
        Self {
            form: FormState::default(),
            course: CoursePicker::new(
                Spec { options: Options::voyage(), ..Spec::default() }.into(),
            ),
            ghost: GhostChoice::Best,
            starting: false,
        }
    }
}

impl Screen for TimeTrial {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let course = self.course.course();
        let title = "Time trial";
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, title, Width::Medium);
        self.starting |= form.main_action("Start");
        let back = form.back("Back");
        course_preview(&mut form, course.as_deref());
        self.course.rows(&mut form);
        self.ghost.edit(&mut form);

        match course.filter(|_| std::mem::take(&mut self.starting)) {
            Some(course) => Next::Open(Box::new(Trial::new(course, self.ghost, cx))),
            None if back => Next::Back,
            None => Next::Stay,
        }
    }
}
