//! Choosing a course and a ghost for a free time trial.

use std::sync::Arc;

use latehome_formats::courses;
use latehome_net::wire::Venue;
use latehome_shared::generator::Options;
use latehome_shared::map::{Course, SEED_LIMIT};

use super::backdrop::backdrop;
use super::rows::course_preview;
use super::rules;
use super::trial::{Ghost, Trial};
use crate::app::{Context, Next, Screen};
use crate::platform::Task;
use crate::ui::{Form, FormState, Width};

type CourseChoice = (Venue, u64, Options);

pub(super) struct TimeTrial {
    form: FormState,
    venue: Venue,
    options: Options,
    seed: u64,
    ghost: Ghost,
    /// The course of those choices, once it has been made.
    course: Option<Arc<Course>>,
    /// Makes the course of the choices beside it. Only one runs at a time.
    making: Option<(CourseChoice, Task<Arc<Course>>)>,
    /// Whether to start a time trial as soon as there is a course.
    starting: bool,
}

impl Default for TimeTrial {
    fn default() -> Self {
        Self {
            form: FormState::default(),
            venue: Venue::Generated,
            options: Options::for_menus(),
            seed: 1,
            ghost: Ghost::Best,
            course: None,
            making: None,
            starting: false,
        }
    }
}

impl TimeTrial {
    /// The chosen course, if it has been made. Otherwise it sees to that.
    fn course(&mut self) -> Option<Arc<Course>> {
        let chosen @ (venue, seed, options) = (self.venue, self.seed, self.options);
        if self.course.is_none() {
            let make = move || courses::at(venue, seed, options, None);
            let (made_for, task) = self.making.get_or_insert_with(|| (chosen, Task::spawn(make)));
            if let Some(course) = task.poll() {
                self.course = (*made_for == chosen).then_some(course);
                self.making = None;
            }
        }
        self.course.clone()
    }
}

impl Screen for TimeTrial {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let course = self.course();
        let title = "Time trial";
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, title, Width::Medium);
        self.starting |= form.main_action("Start");
        let back = form.back("Back");
        course_preview(&mut form, course.as_deref());
        let before = (self.venue, self.seed, self.options);
        rules::edit_course(&mut form, &mut self.venue, &mut self.options, false);
        if self.venue == Venue::Generated {
            let step = form.stepper("Seed", &self.seed.to_string());
            self.seed = self.seed.saturating_add_signed(step.into()).min(SEED_LIMIT - 1);
        }
        self.ghost.edit(&mut form);
        self.course.take_if(|_| before != (self.venue, self.seed, self.options));

        match course.filter(|_| std::mem::take(&mut self.starting)) {
            Some(course) => Next::Open(Box::new(Trial::new(course, self.ghost, cx))),
            None if back => Next::Back,
            None => Next::Stay,
        }
    }
}
