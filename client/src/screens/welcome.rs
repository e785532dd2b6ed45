//! What a newcomer meets first: a question about their name, and the offer of the tutorial.

use latehome_formats::map::BuiltIn;
use latehome_shared::names;

use super::Trial;
use super::backdrop::backdrop;
use super::rows::ask_name;
use crate::app::{Context, Next, Screen};
use crate::ui::palette::DIM;
use crate::ui::{Form, FormState, Prompt, PromptStatus, Width};

const OFFER: &str = "You race to Earth with little fuel, so gravity does most of the work. \
    The tutorial shows how, in about a minute. It is also under Practice.";

pub(super) struct FirstVisit {
    /// Until there is a name.
    prompt: Option<Prompt>,
    form: FormState,
}

impl FirstVisit {
    pub(super) fn new(cx: &Context) -> Self {
        Self { prompt: Some(ask_name(&cx.settings.name)), form: FormState::default() }
    }
}

impl Screen for FirstVisit {
    fn frame(&mut self, cx: &mut Context) -> Next {
        backdrop(cx);
        if let Some(prompt) = &mut self.prompt {
            match prompt.frame(&cx.canvas, &cx.input) {
                PromptStatus::Pending => return Next::Stay,
                PromptStatus::Given(name) => cx.settings.name = names::clean(&name),
                PromptStatus::Cancelled => {}
            }
            // Even if nothing has changed, so that the questions aren't asked again.
            cx.settings.save_changes_since(&cx.settings, &mut cx.storage);
            self.prompt = None;
            return Next::Stay;
        }
        let title = format!("Welcome, {}", cx.settings.name);
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, &title, Width::Narrow);
        form.note(OFFER, DIM);
        match (form.main_action("Tutorial"), form.back("Not now")) {
            (true, _) => Next::Replace(Box::new(Trial::tutorial(BuiltIn::TUTORIAL.course(), cx))),
            (_, true) => Next::Back,
            _ => Next::Stay,
        }
    }
}
