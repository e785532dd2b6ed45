//! Flying alone: the tutorial, and time trials against a ghost.

use std::sync::Arc;
use std::time::Duration;

use latehome_formats::FileError;
use latehome_net::Timestamp;
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::pilot::{self, PilotKind};
use latehome_shared::race::{Fleet, Outcome, ShipId};
use latehome_shared::replay::Replay;
use latehome_shared::time::{Millis, Tick, in_ticks};
use macroquad::prelude::KeyCode;
use tracing::{error, info};

use super::options::Options;
use super::{flying, tips};
use crate::app::{Context, Next, Screen};
use crate::platform::{Button, Task};
use crate::scene::replay_cursor::ReplayCursor;
use crate::scene::solo::Solo;
use crate::scene::{Player, Scene};
use crate::ui::FormState;
use crate::ui::input::Device;
use crate::ui::palette::{DANGER, DIM, PATH};
use crate::view::RaceView;

const RELOADED_TIME: Duration = Duration::from_secs(2);

/// Who to race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ghost {
    Best,
    Ace,
    None,
}

impl Ghost {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Best => "Your best",
            Self::Ace => "The ace",
            Self::None => "None",
        }
    }
}

/// Where each course's best run is kept, under a hash of its map and its ship.
pub(super) const BEST_RUNS: &str = "best";

/// Gives the course, or what is wrong with its files, if they have changed since it was last called.
pub(crate) type Reload = Box<dyn Fn() -> Option<Result<Arc<Course>, FileError>>>;

fn best_run_name(fleet: &Fleet) -> String {
    let hash = fleet.key();
    format!("{BEST_RUNS}/{hash:016x}.lhr")
}

fn time(replay: &Replay) -> Option<Millis> {
    if let Outcome::Finished { earth, .. } = replay.results.first()?.outcome {
        Some(earth)
    } else {
        None
    }
}

pub(crate) struct Trial {
    /// Of one ship.
    fleet: Arc<Fleet>,
    reloader: Option<Reload>,
    reloaded: Option<Timestamp>,
    /// What is wrong with the files, while the last good course stays up.
    fault: Option<String>,
    teaching: bool,
    ghost: Ghost,
    best: Option<Replay>,
    ace: Option<Replay>,
    /// The ace takes a second or two to fly the course.
    ace_to_come: Option<Task<Replay>>,
    run: Run,
    menu: Option<TrialMenu>,
}

/// Over a run that is paused or has ended.
struct TrialMenu {
    title: String,
    form: FormState,
}

#[derive(Clone, Copy)]
enum MenuChoice {
    Resume,
    Again,
    Settings,
    Leave,
}

struct Run {
    solo: Solo,
    ghost: Option<ReplayCursor>,
    view: RaceView,
    judged: bool,
}

impl Run {
    fn new(fleet: &Arc<Fleet>, ghost: Option<(&Replay, Ghost)>, cx: &Context) -> Self {
        let livery = cx.settings.livery.unwrap_or(Livery { colour: 0, shape: 0 });
        let ghost = ghost.and_then(|(replay, ghost)| {
            Some((ReplayCursor::new(replay).ok()?, ghost.name().to_owned()))
        });
        let own = Player { name: cx.settings.name.clone(), livery, ghost: false };
        let players = [own].into_iter().chain(ghost.iter().map(|(_, name)| Player {
            name: name.clone(),
            livery,
            ghost: true,
        }));
        let view = RaceView::new(
            Scene::staged(fleet.clone(), players, Some(ShipId(0))),
            cx.settings.graphics,
        );
        Self {
            solo: Solo::new(fleet.clone(), &cx.settings.name),
            ghost: ghost.map(|(cursor, _)| cursor),
            view,
            judged: false,
        }
    }

    fn advance(&mut self, ticks: f64) {
        self.solo.advance(ticks);
        let tick = Tick(self.solo.reading() as u32);
        if let Some(ghost) = &mut self.ghost {
            ghost.seek(tick);
        }
        let ghost = self.ghost.iter().flat_map(|ghost| ghost.poses(tick));
        self.view.scene.show_shots(self.solo.race().barrage());
        self.view.scene.pose(self.solo.reading(), [self.solo.pose()].into_iter().chain(ghost));
    }
}

impl Trial {
    pub(super) fn tutorial(course: Arc<Course>, cx: &Context) -> Self {
        Self { teaching: true, ..Self::new(course, Ghost::None, cx) }
    }

    /// On a course that gives way to whatever `reloader` reads.
    pub(crate) fn reloading(course: Arc<Course>, reloader: Reload, cx: &Context) -> Self {
        Self { reloader: Some(reloader), ..Self::new(course, Ghost::Best, cx) }
    }

    pub(super) fn new(course: Arc<Course>, ghost: Ghost, cx: &Context) -> Self {
        let fleet = Fleet::of(course, [cx.ship.craft.as_ref()].into_iter(), false, 0);
        let stored = cx.storage.replay(&best_run_name(&fleet)).and_then(Result::ok);
        let best =
            stored.filter(|replay| replay.map == *fleet.course().map() && replay.verify().is_ok());
        let ace_to_come = (ghost == Ghost::Ace).then(|| {
            let fleet = fleet.clone();
            Task::spawn(move || pilot::simulate_in(&fleet, &[("ace".to_owned(), PilotKind::Ace)]))
        });
        let run =
            Run::new(&fleet, best.as_ref().filter(|_| ghost == Ghost::Best).zip(Some(ghost)), cx);
        Self {
            fleet,
            reloader: None,
            reloaded: None,
            fault: None,
            teaching: false,
            ghost,
            best,
            ace: None,
            ace_to_come,
            run,
            menu: None,
        }
    }

    fn reload(&mut self, cx: &mut Context) {
        match self.reloader.as_ref().and_then(|reload| reload()) {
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

    fn restart(&mut self, cx: &Context) {
        let replay = match self.ghost {
            Ghost::Best => self.best.as_ref(),
            Ghost::Ace => self.ace.as_ref(),
            Ghost::None => None,
        };
        (self.run, self.menu) = (Run::new(&self.fleet, replay.zip(Some(self.ghost)), cx), None);
    }

    /// Keeps the run if it is the best so far, and says how it went.
    fn judge(&mut self, cx: &mut Context) -> String {
        let replay = self.run.solo.replay();
        let Some(new) = time(&replay) else { return "You didn't get home".to_owned() };
        if let Some(old) = self.best.as_ref().and_then(time).filter(|&old| old <= new) {
            return format!("{new} s. Your best: {old} s");
        }
        cx.storage.write(&best_run_name(&self.fleet), &replay.to_bytes());
        self.best = Some(replay);
        format!("Your best yet: {new} s")
    }

    /// Says whether the menu is wanted.
    fn draw(&mut self, cx: &mut Context) -> bool {
        let view = &mut self.run.view;
        view.update(cx.elapsed);
        view.listen(&mut cx.sound);
        flying::draw(cx, view, None);
        let (canvas, layout) = (&cx.canvas, view.layout(&cx.canvas));
        let mut banners = layout.banners;
        if let Some(fault) = &self.fault {
            banners.add(canvas, fault, DANGER);
        }
        if self.menu.is_some() {
            return false;
        }
        flying::choose_viewpoint(cx, view, &layout, &mut banners);
        flying::draw_thumbs(cx, view);
        let lesson = view.lesson().filter(|_| self.teaching).map(|it| tips::lesson(cx, it));
        if let Some(tip) = lesson.or(tips::gunnery(cx, view)) {
            banners.add(canvas, &tip, PATH);
        }
        if self.ace_to_come.is_some() {
            banners.add(canvas, "The ace is flying the course…", DIM);
        }
        if self.reloaded.is_some_and(|then| cx.now < then + RELOADED_TIME) {
            banners.add(canvas, "Reloaded", PATH);
        }
        flying::menu_wanted(cx, &layout)
    }

    fn menu(&mut self, cx: &Context) -> Next {
        let Some(TrialMenu { title, form }) = &mut self.menu else { return Next::Stay };
        let again = match cx.input.device {
            Device::Gamepad => "Again (Y)".to_owned(),
            device => device.with_key("Again", "R"),
        };
        let choices = [
            ("Go on", MenuChoice::Resume),
            (&again, MenuChoice::Again),
            ("Settings", MenuChoice::Settings),
            ("Leave", MenuChoice::Leave),
        ];
        match flying::short_menu(cx, form, title, &choices[usize::from(self.run.solo.is_over())..])
        {
            Some(MenuChoice::Resume) => self.menu = None,
            Some(MenuChoice::Again) => self.restart(cx),
            Some(MenuChoice::Settings) => return Next::Open(Box::new(Options::default())),
            Some(MenuChoice::Leave) => return Next::Back,
            None => {}
        }
        Next::Stay
    }
}

impl Screen for Trial {
    fn frame(&mut self, cx: &mut Context) -> Next {
        self.reload(cx);
        if let Some(flown) = self.ace_to_come.as_mut().and_then(Task::poll) {
            (self.ace, self.ace_to_come) = (Some(flown), None);
            self.restart(cx);
        }
        if flying::shortcut(cx, KeyCode::R) || cx.input.pad.pressed.contains(&Button::North) {
            self.restart(cx);
        }
        let Run { solo, view, .. } = &mut self.run;
        view.controls = flying::pilots_controls(cx);
        let menus_input = self.menu.is_some().then(|| cx.input.take());
        flying::controls(cx, view).into_iter().for_each(|input| solo.steer(input));
        let is_held = self.ace_to_come.is_some() || (self.menu.is_some() && !solo.is_over());
        self.run.advance(if is_held { 0.0 } else { in_ticks(cx.elapsed) });
        let wants_menu = self.draw(cx);
        if let Some(input) = menus_input {
            cx.input = input;
            return self.menu(cx);
        }

        let has_just_ended =
            self.run.solo.is_over() && !std::mem::replace(&mut self.run.judged, true);
        if has_just_ended || wants_menu {
            let title = if has_just_ended { self.judge(cx) } else { "Paused".to_owned() };
            self.menu = Some(TrialMenu { title, form: FormState::default() });
        }
        Next::Stay
    }
}
