//! What is shown over a run: its briefing, the pause menu, and how it went.

use latehome_formats::campaign::{CampaignCourse, Clock, Medal};
use latehome_shared::flight::Status;
use latehome_shared::outcome::Outcome;
use macroquad::prelude::vec2;

use super::attempt::Split;
use super::{GhostChoice, Trial, TrialKind};
use crate::app::Context;
use crate::scene::{Checkpoints, Lesson};
use crate::screens::rows::course_preview;
use crate::screens::{flying, medals, steering_help, tips};
use crate::ui::input::Device;
use crate::ui::layout::{Area, GAP, TARGET};
use crate::ui::palette::{DIM, FAINT, FUEL, GOOD, PATH, TEXT};
use crate::ui::{Form, FormState, Style, Width};
use crate::view::what_was_hit;

#[derive(Clone, Copy)]
pub(super) enum Dialog {
    Briefing(&'static CampaignCourse),
    Paused,
    /// The run is over. It has a time at Earth if the ship got there.
    Ended(Option<Split>),
}

#[derive(Clone, Copy)]
pub(super) enum DialogChoice {
    Resume,
    /// Start from the beginning, against this ghost.
    Start(GhostChoice),
    /// The same, with steering help turned on or off.
    StartWithHelp(GhostChoice, bool),
    SwitchHelp,
    /// Go on to this course of the campaign.
    Course(usize),
    Analysis,
    Settings,
    Leave,
}

/// A dialog that is open.
pub(super) struct OpenDialog {
    dialog: Dialog,
    form: FormState,
    /// The ghost for the next run.
    pub(super) ghost: GhostChoice,
}

fn again(cx: &Context) -> String {
    match cx.input.device {
        Device::Gamepad => "Again (Y)".to_owned(),
        device => device.with_key("Again", "R"),
    }
}

impl OpenDialog {
    pub(super) fn new(dialog: Dialog, ghost: GhostChoice) -> Self {
        Self { dialog, form: FormState::default(), ghost }
    }

    pub(super) fn frame(&mut self, cx: &Context, trial: &Trial) -> Option<DialogChoice> {
        match self.dialog {
            Dialog::Briefing(challenge) => self.briefing(cx, trial, challenge),
            Dialog::Ended(finish) => self.ending(cx, trial, finish),
            Dialog::Paused => {
                let again = again(cx);
                let mut choices = vec![
                    ("Go on", DialogChoice::Resume),
                    (&again, DialogChoice::Start(self.ghost)),
                    ("Settings", DialogChoice::Settings),
                    ("Leave", DialogChoice::Leave),
                ];
                if trial.kind.allows_help() {
                    let label = steering_help::switching(cx.settings.steering_help);
                    choices.insert(2, (label, DialogChoice::SwitchHelp));
                }
                flying::short_menu(cx, &mut self.form, "Paused", &choices)
            }
        }
    }

    fn briefing(
        &mut self,
        cx: &Context,
        trial: &Trial,
        challenge: &CampaignCourse,
    ) -> Option<DialogChoice> {
        let course = trial.fleet.course();
        let title = &course.map().name;
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, title, Width::Medium);
        let (start, back) = (form.main_action("Start"), form.back("Back"));
        form.note(challenge.advice, PATH);
        course_preview(&mut form, Some(course));
        let best = trial.best.as_ref().map(|best| best.time);
        medals::targets(&mut form, challenge, best);
        if let Some(best) = best {
            form.note(&format!("Your best: {best} s"), DIM);
        }
        self.ghost.edit(&mut form);
        let mut has_help = cx.settings.steering_help;
        steering_help::row(&mut form, &mut has_help, false);
        if has_help {
            form.note("A run with steering help wins no medal.", FUEL);
        }
        let switch = (has_help != cx.settings.steering_help).then_some(DialogChoice::SwitchHelp);
        let start = start.then_some(DialogChoice::Start(self.ghost));
        start.or(switch).or(back.then_some(DialogChoice::Leave))
    }

    fn ending(
        &mut self,
        cx: &Context,
        trial: &Trial,
        finish: Option<Split>,
    ) -> Option<DialogChoice> {
        let challenge = trial.kind.challenge();
        let unaided = finish.filter(|_| !trial.attempt.practice.was_assisted());
        let medal = challenge.zip(unaided).and_then(|(it, finish)| it.medal(finish.time));
        let title = headline(trial, finish, medal);
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, &title, Width::Narrow);

        // The first button has the focus: going on if this course is done with, or else another try.
        let is_tutorial = trial.kind == TrialKind::Tutorial;
        let next = trial.kind.next().map(|index| ("Next", DialogChoice::Course(index)));
        let again = again(cx);
        let mut actions = vec![(again.as_str(), DialogChoice::Start(self.ghost))];
        if let Some(next) = next {
            let is_done = medal.is_some() || (is_tutorial && finish.is_some());
            actions.insert(usize::from(!is_done), next);
        }
        let mut choice = None;
        for (index, (label, action)) in actions.into_iter().enumerate() {
            let is_pressed = if index == 0 { form.main_action(label) } else { form.action(label) };
            if is_pressed {
                choice = Some(action);
            }
        }
        let leave = form.back("Leave");

        if let Some(finish) = finish {
            final_time(&mut form, trial, finish, medal);
        }
        if is_tutorial {
            lessons(&mut form, trial);
        } else {
            let has_help = help_row(&mut form, cx, trial, finish.is_some());
            choice =
                has_help.map(|is_on| DialogChoice::StartWithHelp(self.ghost, is_on)).or(choice);
            splits(&mut form, trial);
            if let Some(challenge) = challenge {
                medals::targets(&mut form, challenge, trial.best.as_ref().map(|best| best.time));
                if medal.is_none() {
                    form.note(challenge.advice, PATH);
                }
            }
            self.ghost.edit(&mut form);
            if form.button("Analysis") {
                choice = Some(DialogChoice::Analysis);
            }
        }
        choice.or(leave.then_some(DialogChoice::Leave))
    }
}

/// Says what steering help has cost a run that got home, or offers it after one that went badly. This
/// gives whether to have help, once the player has asked to fly again the other way.
fn help_row(form: &mut Form<'_>, cx: &Context, trial: &Trial, is_home: bool) -> Option<bool> {
    let practice = &trial.attempt.practice;
    if practice.was_assisted() && is_home {
        let prize =
            if trial.kind.challenge().is_some() { "wins no medal" } else { "sets no best time" };
        form.note(&format!("A run with steering help {prize}."), FUEL);
        return form.button("Again, without help").then_some(false);
    }
    let went_badly =
        !is_home || practice.race().ships()[0].crashes >= steering_help::CRASHES_TO_OFFER;
    let is_offered = went_badly && !cx.settings.steering_help;
    (is_offered && form.button("Again, with steering help")).then_some(true)
}

fn headline(trial: &Trial, finish: Option<Split>, medal: Option<Medal>) -> String {
    match (finish, medal, trial.attempt.practice.race().ships()[0].status) {
        (None, _, Status::Wrecked { by, .. }) => what_was_hit(by).to_owned(),
        (None, ..) => "Time ran out".to_owned(),
        (Some(_), ..) if trial.kind == TrialKind::Tutorial => {
            let coach = &trial.attempt.view.commentary.coach;
            let done = Lesson::IN_ORDER.iter().filter(|&&lesson| coach.has_seen(lesson)).count();
            format!("{done} of {} lessons done", Lesson::IN_ORDER.len())
        }
        _ if trial.attempt.practice.was_assisted() => "Home, with help".to_owned(),
        (_, Some(medal), _) => format!("{}!", medal.name()),
        (Some(finish), ..) if finish.is_ahead() => "Your best yet".to_owned(),
        _ => "Home".to_owned(),
    }
}

/// The time that counts, in large figures, over the other clock's and how it compares with the best.
fn final_time(form: &mut Form<'_>, trial: &Trial, finish: Split, medal: Option<Medal>) {
    let race = trial.attempt.practice.race();
    let Outcome::Finished { earth, ship } = Outcome::of(&race.ships()[0], race.course()) else {
        return;
    };
    form.block(1.2 * TARGET, |canvas, mut place| {
        if medal.is_some() {
            medals::draw(canvas, place.cut_left(place.h), medal);
        }
        let style = Style::HEADLINE.tinted(medal.map_or(TEXT, medals::colour));
        canvas.fitted_label(&format!("{} s", finish.time), place, style);
    });
    let clocks = match trial.kind.clock() {
        Clock::Earth => format!("on Earth's clock. You aged {ship} s"),
        Clock::Ship => format!("on your clock. Earth waited {earth} s"),
    };
    form.note(&clocks, DIM);
    if let Some((difference, best)) = finish.difference().zip(finish.to_beat) {
        let words = match finish.is_ahead() {
            true => format!("Your best yet: {difference} s"),
            false => format!("{difference} s on your best, {best} s"),
        };
        form.note(&words, finish.colour());
    }
}

/// Side by side: what each gained or lost on the best run, or with no such run, its time.
fn splits(form: &mut Form<'_>, trial: &Trial) {
    if trial.attempt.splits().next().is_none() {
        return;
    }
    form.block(TARGET, |canvas, place| {
        for (index, split) in trial.attempt.splits().enumerate() {
            let mut cell = place.column(index, Checkpoints::COUNT);
            let caption = cell.cut_top(Style::CAPTION.line());
            canvas.label(&format!("Split {}", index + 1), caption, Style::CAPTION);
            let value = split.difference().unwrap_or_else(|| split.time.to_string());
            canvas.label(&format!("{value} s"), cell, Style::BODY.tinted(split.colour()));
        }
    });
}

/// Each of the tutorial's lessons, ticked if it was done.
fn lessons(form: &mut Form<'_>, trial: &Trial) {
    for lesson in Lesson::IN_ORDER {
        let is_done = trial.attempt.view.commentary.coach.has_seen(lesson);
        form.block(Style::BODY.line(), |canvas, mut place| {
            let mark = place.cut_left(place.h).center() - vec2(GAP / 2.0, 0.0);
            match is_done {
                true => canvas.tick(mark, GOOD),
                false => canvas.dot(mark, GAP, FAINT),
            }
            let style = Style::BODY.tinted(if is_done { TEXT } else { DIM });
            canvas.fitted_label(tips::verdict(lesson, is_done), place, style);
        });
    }
}
