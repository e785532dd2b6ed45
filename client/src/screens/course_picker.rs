//! Choosing a course to fly alone, which is made in the background.

use std::sync::Arc;

use latehome_formats::courses;
use latehome_shared::contest::{Rules, Spec, Venue};
use latehome_shared::map::{Course, SEED_LIMIT};

use super::rows::course_preview;
use super::rules;
use crate::app::Context;
use crate::platform::Task;
use crate::ui::{Form, NumberEdit, Prompt, PromptStatus};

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
    /// The question for a seed, while it is open.
    prompt: Option<Prompt>,
    made: Option<(CourseChoice, Arc<Course>)>,
    /// Only one is made at a time.
    making: Option<(CourseChoice, Task<Arc<Course>>)>,
}

impl CoursePicker {
    pub(super) fn new(rules: Rules) -> Self {
        Self { rules, seed: 1, prompt: None, made: None, making: None }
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

    /// Draws the question for a seed, and says whether it is open.
    pub(super) fn ask_seed(&mut self, cx: &Context) -> bool {
        let Some(mut prompt) = self.prompt.take() else { return false };
        match prompt.frame(&cx.canvas, &cx.input) {
            PromptStatus::Pending => self.prompt = Some(prompt),
            PromptStatus::Given(text) => match text.trim().parse() {
                Ok(seed @ ..SEED_LIMIT) => self.seed = seed,
                _ => {
                    let why = format!("A seed is a whole number from 0 to {}", SEED_LIMIT - 1);
                    self.prompt = Some(seed_prompt(&text).complaining(why));
                }
            },
            PromptStatus::Cancelled => {}
        }
        true
    }

    pub(super) fn preview(&self, form: &mut Form<'_>) {
        course_preview(form, self.made.as_ref().map(|(_, course)| &**course));
    }

    pub(super) fn rows(&mut self, form: &mut Form<'_>) {
        rules::edit_course(form, &mut self.rules.spec, false);
        if self.rules.spec.venue == Venue::Generated {
            let seed = self.seed.to_string();
            match form.number("Seed", &seed) {
                NumberEdit::Step(step) => {
                    self.seed = self.seed.saturating_add_signed(step.into()).min(SEED_LIMIT - 1);
                }
                NumberEdit::Type => self.prompt = Some(seed_prompt(&seed)),
            }
        }
    }
}

fn seed_prompt(so_far: &str) -> Prompt {
    Prompt::suggesting("The course's seed", so_far, u64::MAX.ilog10() as usize + 1)
}
