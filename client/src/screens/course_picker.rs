//! Choosing a course to fly alone, which is made in the background.

use std::sync::Arc;

use latehome_formats::courses;
use latehome_shared::contest::{Rules, Spec, Venue};
use latehome_shared::map::{Course, SEED_LIMIT};

use super::rules;
use crate::platform::Task;
use crate::ui::Form;

/// All that names a course.
#[derive(Clone, Copy, PartialEq)]
struct CourseChoice {
    spec: Spec,
    seed: u64,
}

pub(super) struct CoursePicker {
    /// Its venue and its options are what the rows edit.
    pub(super) rules: Rules,
    seed: u64,
    made: Option<(CourseChoice, Arc<Course>)>,
    /// Only one is made at a time.
    making: Option<(CourseChoice, Task<Arc<Course>>)>,
}

impl CoursePicker {
    pub(super) fn new(rules: Rules) -> Self {
        Self { rules, seed: 1, made: None, making: None }
    }

    /// The chosen course, if it has been made. Otherwise it sees to that.
    pub(super) fn course(&mut self) -> Option<Arc<Course>> {
        let chosen = CourseChoice { spec: self.rules.spec, seed: self.seed };
        if let Some((choice, task)) = &mut self.making
            && let Some(course) = task.poll()
        {
            (self.made, self.making) = (Some((*choice, course)), None);
        }
        self.made.take_if(|(choice, _)| *choice != chosen);
        if self.made.is_none() && self.making.is_none() {
            let make = move || courses::at_venue(&chosen.spec, chosen.seed, None);
            self.making = Some((chosen, Task::spawn(make)));
        }
        self.made.as_ref().map(|(_, course)| course.clone())
    }

    pub(super) fn rows(&mut self, form: &mut Form<'_>) {
        rules::edit_course(form, &mut self.rules.spec, false);
        if self.rules.spec.venue == Venue::Generated {
            let step = form.stepper("Seed", &self.seed.to_string());
            self.seed = self.seed.saturating_add_signed(step.into()).min(SEED_LIMIT - 1);
        }
    }
}
