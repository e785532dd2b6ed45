//! Flying alone: the tutorial, the campaign's courses, and time trials against a ghost.

mod attempt;
mod best_run;
mod dialogs;

use std::sync::Arc;
use std::time::Duration;

use latehome_formats::FileError;
use latehome_formats::campaign::{CAMPAIGN, CampaignCourse, Clock};
use latehome_net::Timestamp;
use latehome_shared::fleet::Fleet;
use latehome_shared::map::Course;
use latehome_shared::time::{Millis, in_ticks};
use macroquad::prelude::KeyCode;
use tracing::{error, info};

use attempt::{Split, TrialAttempt};
pub(super) use best_run::{BEST_RUNS, BestRun};
use dialogs::{Dialog, DialogChoice, OpenDialog};

use super::debrief::Debrief;
use super::settings::SettingsScreen;
use super::{flying, steering_help, tips};
use crate::app::{Context, Next, Screen};
use crate::platform::Button;
use crate::scene::GhostRun;
use crate::ui::Form;
use crate::ui::palette::{DANGER, DIM, GOOD, PATH};
use crate::view::Viewpoint;

const RELOADED_TIME: Duration = Duration::from_secs(2);
/// The wait from a run's end to its dialog, so that a last boost doesn't press a button.
const ENDING_PAUSE: Duration = Duration::from_millis(700);

/// Who to race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GhostChoice {
    Best,
    Ace,
    None,
}

impl GhostChoice {
    fn name(self) -> &'static str {
        match self {
            Self::Best => "Your best",
            Self::Ace => "The ace",
            Self::None => "None",
        }
    }

    /// A row that chooses one.
    pub(super) fn edit(&mut self, form: &mut Form<'_>) {
        form.choice("Ghost", self, &[Self::Best, Self::Ace, Self::None], |it| it.name().to_owned());
    }
}

/// What a course is being flown for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TrialKind {
    Tutorial,
    /// A course of the campaign, by its index in [`CAMPAIGN`].
    Campaign(usize),
    TimeTrial,
}

impl TrialKind {
    fn challenge(self) -> Option<&'static CampaignCourse> {
        if let Self::Campaign(index) = self { CAMPAIGN.get(index) } else { None }
    }

    fn clock(self) -> Clock {
        self.challenge().map_or(Clock::Earth, |challenge| challenge.clock)
    }

    /// The tutorial teaches what the keys do, so nothing may change that.
    fn allows_help(self) -> bool {
        self != Self::Tutorial
    }

    /// The course of the campaign that follows.
    fn next(self) -> Option<usize> {
        match self {
            Self::Tutorial => Some(0),
            Self::Campaign(index) => Some(index + 1).filter(|&next| next < CAMPAIGN.len()),
            Self::TimeTrial => None,
        }
    }
}

/// Gives the course, or what is wrong with its files, if they have changed since it was last called.
pub(crate) type Reload = Box<dyn Fn() -> Option<Result<Arc<Course>, FileError>>>;

pub(crate) struct Trial {
    /// The course and the player's one ship.
    fleet: Arc<Fleet>,
    kind: TrialKind,
    reloader: Option<Reload>,
    reloaded: Option<Timestamp>,
    /// What is wrong with the files, while the last good course stays up.
    fault: Option<String>,
    ghost: GhostChoice,
    best: Option<BestRun>,
    attempt: TrialAttempt,
    /// When the run ended, and the dialog that says how it went.
    ending: Option<(Timestamp, Dialog)>,
    dialog: Option<OpenDialog>,
}

fn own_fleet(course: Arc<Course>, cx: &Context) -> Arc<Fleet> {
    Fleet::of(course, [cx.ship.craft.as_ref()].into_iter(), false, 0)
}

impl Trial {
    pub(super) fn tutorial(course: Arc<Course>, cx: &Context) -> Self {
        Self { kind: TrialKind::Tutorial, ..Self::new(course, GhostChoice::None, cx) }
    }

    /// A trial at the briefing for this course of [`CAMPAIGN`]. Its medals are set for the standard
    /// ship.
    pub(super) fn campaign(index: usize, cx: &Context) -> Self {
        let (challenge, ghost) = (&CAMPAIGN[index], GhostChoice::Best);
        let fleet = Fleet::standard(challenge.map.course(), 1);
        let dialog = Some(OpenDialog::new(Dialog::Briefing(challenge), ghost));
        Self { dialog, ..Self::begin(fleet, TrialKind::Campaign(index), ghost, cx) }
    }

    /// A trial on a course that gives way to whatever `reloader` reads.
    pub(crate) fn reloading(course: Arc<Course>, reloader: Reload, cx: &Context) -> Self {
        Self { reloader: Some(reloader), ..Self::new(course, GhostChoice::Best, cx) }
    }

    /// A time trial, in the player's own ship.
    pub(super) fn new(course: Arc<Course>, ghost: GhostChoice, cx: &Context) -> Self {
        Self::begin(own_fleet(course, cx), TrialKind::TimeTrial, ghost, cx)
    }

    /// The player's best time in a time trial on `course`, in the ship that they have now.
    pub(super) fn best_time(course: Arc<Course>, cx: &Context) -> Option<Millis> {
        let clock = TrialKind::TimeTrial.clock();
        BestRun::load(&cx.storage, &own_fleet(course, cx), clock).map(|best| best.time)
    }

    fn begin(fleet: Arc<Fleet>, kind: TrialKind, ghost: GhostChoice, cx: &Context) -> Self {
        let mut trial = Self {
            best: BestRun::load(&cx.storage, &fleet, kind.clock()),
            attempt: TrialAttempt::new(&fleet, kind.clock(), None, None, cx),
            fleet,
            kind,
            reloader: None,
            reloaded: None,
            fault: None,
            ghost,
            ending: None,
            dialog: None,
        };
        trial.start(ghost, cx);
        trial
    }

    fn reload(&mut self, cx: &mut Context) {
        match self.reloader.as_ref().and_then(|reload| reload()) {
            Some(Ok(course)) if course.map().arena.is_some() => {
                self.fault =
                    Some("The map is now an arena. Start the game again to fight in it".to_owned());
            }
            Some(Ok(course)) => {
                info!("Reloaded {}", course.map().name);
                let (reloader, reloaded) = (self.reloader.take(), Some(cx.now));
                *self = Self { reloader, reloaded, ..Self::new(course, self.ghost, cx) };
            }
            Some(Err(error)) => {
                error!("{error}");
                (self.fault, self.reloaded) = (Some(error.to_string()), None);
            }
            None => {}
        }
    }

    /// Begins a new attempt. What has been worked out of the ace's run is kept while it is the ghost.
    fn start(&mut self, ghost: GhostChoice, cx: &Context) {
        let (best, kept) = (self.best.as_ref(), self.attempt.ghost.take());
        let run = match ghost {
            GhostChoice::Best => best.and_then(|best| GhostRun::of_replay(&best.replay).ok()),
            GhostChoice::Ace => (kept.filter(|_| self.ghost == ghost))
                .or_else(|| Some(GhostRun::of_the_ace(&self.fleet))),
            GhostChoice::None => None,
        };
        let named = run.map(|run| (ghost.name(), run));
        self.attempt = TrialAttempt::new(&self.fleet, self.kind.clock(), best, named, cx);
        (self.ghost, self.ending, self.dialog) = (ghost, None, None);
    }

    /// Keeps the run if it is the best so far and had no help, and gives its time if it got home.
    fn judge(&mut self, cx: &mut Context) -> Option<Split> {
        let run = BestRun::of(self.attempt.practice.replay(), self.kind.clock())?;
        if self.attempt.practice.was_assisted() {
            return Some(Split { time: run.time, to_beat: None });
        }
        // Another tab or window may have stored a better run meanwhile.
        self.best = BestRun::load(&cx.storage, &self.fleet, self.kind.clock());
        let finish = Split { time: run.time, to_beat: self.best.as_ref().map(|best| best.time) };
        if finish.is_ahead() {
            run.save(&mut cx.storage, &self.fleet, self.kind.clock());
            self.best = Some(run);
        } else {
            // If the best run is still unsaved, the player is reminded.
            cx.storage.save_now();
        }
        Some(finish)
    }

    /// Draws the attempt, and says whether the menu is wanted.
    fn draw(&mut self, cx: &mut Context) -> bool {
        let (split, awaits_the_ace) = (self.attempt.split_news(), self.attempt.awaits_the_ace());
        let view = &mut self.attempt.view;
        view.update(cx.elapsed);
        view.listen(&mut cx.sound);
        // A course that is flown from the cockpit leaves the player's own choice as it was.
        let chosen = cx.viewpoint.get();
        let is_in_cockpit = self.kind.challenge().is_some_and(|it| it.is_in_cockpit);
        cx.viewpoint.set(if is_in_cockpit { Viewpoint::Cockpit } else { chosen });
        flying::draw(cx, view);
        cx.viewpoint.set(chosen);

        let (canvas, layout) = (&cx.canvas, view.layout(&cx.canvas));
        let mut banners = layout.banners;
        if let Some(fault) = &self.fault {
            banners.add(canvas, fault, DANGER);
        }
        if self.dialog.is_some() {
            return false;
        }
        if !is_in_cockpit || view.refusal().is_some() {
            flying::choose_viewpoint(cx, view, &layout, &mut banners);
        }
        flying::draw_thumbs(cx, view);
        let is_tutorial = self.kind == TrialKind::Tutorial;
        let lesson = view.lesson().filter(|_| is_tutorial).map(|it| tips::lesson(cx, it));
        if let Some(tip) = lesson.or(tips::gunnery(cx, view)) {
            banners.add(canvas, &tip, PATH);
        }
        if let Some((words, colour)) = split.filter(|_| !is_tutorial) {
            banners.add(canvas, &words, colour);
        }
        if let Some(best) =
            self.best.as_ref().filter(|_| !is_tutorial && view.scene.time().0 <= 0.0)
        {
            banners.add(canvas, &format!("Your best: {} s", best.time), GOOD);
        }
        if awaits_the_ace {
            banners.add(canvas, "The ace is planning its run…", DIM);
        }
        if self.reloaded.is_some_and(|then| cx.now < then + RELOADED_TIME) {
            banners.add(canvas, "Reloaded", PATH);
        }
        steering_help::show(cx, view, &mut banners, self.kind.allows_help());
        flying::menu_wanted(cx, &layout)
    }

    fn show_dialog(&mut self, cx: &mut Context) -> Next {
        let Some(mut dialog) = self.dialog.take() else { return Next::Stay };
        let choice = dialog.frame(cx, self);
        self.dialog = Some(dialog);
        match choice {
            Some(DialogChoice::Resume) => self.dialog = None,
            Some(DialogChoice::Start(ghost)) => self.start(ghost, cx),
            Some(DialogChoice::SwitchHelp) => cx.settings.steering_help ^= true,
            Some(DialogChoice::StartWithHelp(ghost, is_on)) => {
                cx.settings.steering_help = is_on;
                self.start(ghost, cx);
            }
            Some(DialogChoice::Course(index)) => *self = Self::campaign(index, cx),
            Some(DialogChoice::Analysis) => {
                let (replay, name) =
                    (Arc::new(self.attempt.practice.replay()), cx.settings.name.clone());
                return Next::Open(Box::new(Debrief::new(replay, Some(name))));
            }
            Some(DialogChoice::Settings) => return Next::Open(Box::new(SettingsScreen::default())),
            Some(DialogChoice::Leave) => return Next::Back,
            None => {}
        }
        Next::Stay
    }
}

impl Screen for Trial {
    fn frame(&mut self, cx: &mut Context) -> Next {
        self.reload(cx);
        if flying::shortcut(cx, KeyCode::R) || cx.input.pad.pressed.contains(&Button::North) {
            self.start(self.dialog.as_ref().map_or(self.ghost, |dialog| dialog.ghost), cx);
        }
        let TrialAttempt { practice, view, .. } = &mut self.attempt;
        practice.set_assisted(cx.settings.steering_help && self.kind.allows_help());
        view.options.controls = flying::pilots_controls(cx);
        let dialogs_input = self.dialog.is_some().then(|| cx.input.take());
        flying::controls(cx, view).into_iter().for_each(|input| practice.steer(input));
        let is_held = self.dialog.is_some() && !practice.race().is_over();
        self.attempt.advance(if is_held { 0.0 } else { in_ticks(cx.elapsed) });
        let wants_menu = self.draw(cx);
        if let Some(input) = dialogs_input {
            cx.input = input;
            return self.show_dialog(cx);
        }

        if self.attempt.practice.race().is_over() && self.ending.is_none() {
            self.ending = Some((cx.now, Dialog::Ended(self.judge(cx))));
        }
        let dialog = match self.ending {
            Some((then, dialog)) => (wants_menu || cx.now > then + ENDING_PAUSE).then_some(dialog),
            None => wants_menu.then_some(Dialog::Paused),
        };
        self.dialog = dialog.map(|dialog| OpenDialog::new(dialog, self.ghost));
        Next::Stay
    }
}
