//! Choosing what to practise.

use std::sync::Arc;

use latehome_formats::courses;
use latehome_formats::map::BuiltIn;
use latehome_net::wire::Venue;
use latehome_shared::generator::Options;
use latehome_shared::map::{Course, SEED_LIMIT};

use super::backdrop::backdrop;
use super::rows::course_preview;
use super::rules;
use super::trial::{Ghost, Trial};
use crate::app::{Context, Next, Screen};
use crate::platform::Task;
use crate::ui::palette::DIM;
use crate::ui::{Form, FormState, Width};

type CourseChoice = (Venue, u64, Options);

pub(super) struct Practice {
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

impl Default for Practice {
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

impl Practice {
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

impl Screen for Practice {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        let course = self.course();
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, "Practice", Width::Wide);
        form.split(0.5);
        let tutorial = form.button("Tutorial");
        form.note("A minute that teaches coasting, fuel and the flyby.", DIM);
        self.starting |= form.button("Time trial");
        form.note("Race a ghost on this course.", DIM);
        course_preview(&mut form, course.as_deref());

        form.next_column();
        form.choice("Ghost", &mut self.ghost, &[Ghost::Best, Ghost::Ace, Ghost::None], |ghost| {
            ghost.name().to_owned()
        });
        let before = (self.venue, self.seed, self.options);
        rules::edit_course(&mut form, &mut self.venue, &mut self.options, false);
        if self.venue == Venue::Generated {
            let step = form.stepper("Seed", &self.seed.to_string());
            self.seed = self.seed.saturating_add_signed(step.into()).min(SEED_LIMIT - 1);
        }
        let back = form.back("Back");
        self.course.take_if(|_| before != (self.venue, self.seed, self.options));

        match (tutorial, course.filter(|_| std::mem::take(&mut self.starting)), back) {
            (true, ..) => Next::Open(Box::new(Trial::tutorial(BuiltIn::TUTORIAL.course(), cx))),
            (_, Some(course), _) => Next::Open(Box::new(Trial::new(course, self.ghost, cx))),
            (.., true) => Next::Back,
            _ => Next::Stay,
        }
    }
}
