//! Choosing a course and a ghost for a free time trial.

use std::sync::Arc;

use latehome_shared::contest::Spec;
use latehome_shared::generator::Options;
use latehome_shared::map::Course;
use latehome_shared::time::Millis;

use super::backdrop::backdrop;
use super::course_picker::CoursePicker;
use super::trial::{GhostChoice, Trial};
use crate::app::{Context, Next, Screen};
use crate::ui::palette::{DIM, GOOD};
use crate::ui::{Form, FormState, Width};

pub(super) struct TimeTrial {
    form: FormState,
    course: CoursePicker,
    ghost: GhostChoice,
    /// The course that was last looked up, and the player's best time on it.
    best: Option<(Arc<Course>, Option<Millis>)>,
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
            best: None,
            starting: false,
        }
    }
}

impl Screen for TimeTrial {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if self.course.ask_seed(cx) {
            return Next::Stay;
        }
        let course = self.course.course();
        self.best = course.clone().map(|course| {
            let known = self.best.take().filter(|(known, _)| Arc::ptr_eq(known, &course));
            known.unwrap_or_else(|| (course.clone(), Trial::best_time(course, cx)))
        });
        let title = "Time trial";
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, title, Width::Medium);
        self.starting |= form.main_action("Start");
        let back = form.back("Back");
        match self.best {
            Some((_, Some(time))) => form.note(&format!("Your best: {time} s"), GOOD),
            Some((_, None)) => form.note("You have no time here yet", DIM),
            None => form.note("Making the course…", DIM),
        }
        self.course.preview(&mut form);
        self.course.rows(&mut form);
        self.ghost.edit(&mut form);

        match course {
            Some(course) if std::mem::take(&mut self.starting) => {
                // The trial may set a new best.
                self.best = None;
                Next::Open(Box::new(Trial::new(course, self.ghost, cx)))
            }
            _ if back => Next::Back,
            _ => Next::Stay,
        }
    }
}
