//! A match against bots, with no server.

mod setup;

use std::sync::Arc;

use latehome_shared::contest::Rules;
use latehome_shared::fleet::Fleet;
use latehome_shared::flight::{Input, Rescue, ShipId};
use latehome_shared::livery::Livery;
use latehome_shared::map::Course;
use latehome_shared::names;
use latehome_shared::pilot::StepBudget;
use latehome_shared::replay::Replay;
use latehome_shared::time::in_ticks;

pub(super) use setup::SkirmishSetup;

use super::debrief::Debrief;
use super::settings::SettingsScreen;
use super::tables::{Tables, verdict};
use super::trial::Reload;
use super::{flying, steering_help, tips};
use crate::app::{Context, Next, Screen};
use crate::scene::{Player, PracticeContest, Scene};
use crate::ui::palette::PATH;
use crate::ui::{Form, FormState, Style, Width};
use crate::view::RaceView;

/// For how many ticks the results ignore presses, which were meant for the guns.
const RESULTS_GUARD: f64 = 35.0;

pub(crate) struct SkirmishScreen {
    /// The rules of the next match, which the results let the player change.
    rules: Rules,
    practice: PracticeContest,
    view: RaceView,
    reloader: Option<Reload>,
    is_paused: bool,
    /// Ticks since the match ended.
    aftermath: f64,
    form: FormState,
}

impl SkirmishScreen {
    /// A match in `arena`, by the mode and with the bots of `rules`.
    fn new(arena: &Course, rules: Rules, cx: &Context) -> Self {
        let livery = cx.settings.livery.unwrap_or(Livery { colour: 0, shape: 0 });
        let liveries = [livery].into_iter().chain(Livery::spare(vec![livery]));
        let bots = names::for_bots().filter(|name| *name != cx.settings.name);
        let bots = bots.take(rules.bots.into());
        let names = Vec::from_iter([cx.settings.name.clone()].into_iter().chain(bots));
        let players = names.iter().zip(liveries).map(|(name, livery)| Player {
            name: name.clone(),
            livery,
            ghost: false,
        });
        let crafts = (0..names.len()).map(|ship| cx.ship.craft.as_ref().filter(|_| ship == 0));
        let fleet = Fleet::of(Arc::new(arena.clone().for_mode(rules.spec.mode)), crafts, false, 0);
        Self {
            rules,
            view: RaceView::new(
                Scene::staged(fleet.clone(), players, Some(ShipId(0))),
                cx.settings.graphics,
            ),
            practice: PracticeContest::against_bots(&fleet, &names, rules.bot_pilot),
            reloader: None,
            is_paused: false,
            aftermath: 0.0,
            form: FormState::default(),
        }
    }

    /// A match in an arena that gives way to whatever `reloader` reads.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn reloading(arena: &Course, reloader: Reload, cx: &Context) -> Self {
        Self { reloader: Some(reloader), ..Self::new(arena, setup::usual_rules(), cx) }
    }

    fn start(&mut self, arena: &Course, cx: &Context) {
        *self = Self { reloader: self.reloader.take(), ..Self::new(arena, self.rules, cx) };
    }

    fn reload(&mut self, cx: &mut Context) {
        match self.reloader.as_ref().and_then(|reload| reload()) {
            Some(Ok(course)) if course.map().arena.is_some() => self.start(&course, cx),
            Some(Ok(_)) => {
                cx.notify("The map is no longer an arena. Start the game again to race it")
            }
            Some(Err(error)) => cx.report("The map can't be read again", &error),
            None => {}
        }
    }

    /// Fights on through one frame, and draws it.
    fn fight(&mut self, cx: &mut Context) {
        let view = &mut self.view;
        view.options.controls = flying::pilots_controls(cx);
        flying::controls(cx, view).into_iter().for_each(|input| self.practice.steer(input));
        self.practice.set_assisted(cx.settings.steering_help);
        self.practice.advance(in_ticks(cx.elapsed), &mut StepBudget::for_a_frame());
        self.practice.show(&mut view.scene, None);
        view.commentary.help = self.practice.help();
        view.update(cx.elapsed);
        view.listen(&mut cx.sound);
        flying::draw(cx, view);

        let layout = view.layout(&cx.canvas);
        let mut banners = layout.banners;
        flying::choose_viewpoint(cx, view, &layout, &mut banners);
        flying::draw_thumbs(cx, view);
        let gunnery = tips::gunnery(cx, view).map(|tip| (tip, PATH));
        for (words, colour) in tips::objective(cx, view).into_iter().chain(gunnery) {
            banners.add(&cx.canvas, &words, colour);
        }
        steering_help::show(cx, view, &mut banners, true);
        (self.is_paused, self.form) = (flying::menu_wanted(cx, &layout), FormState::default());
    }

    /// The results, or while it is paused, how it stands.
    fn dialog(&mut self, cx: &mut Context) -> Next {
        let (race, scene) = (self.practice.race(), &self.view.scene);
        let (course, results, own) =
            (race.course().clone(), race.standings(), &race.entrants()[0].name);
        let title = if race.is_over() { verdict(&results, own) } else { "Paused".to_owned() };
        let mut form = Form::dialog(&cx.canvas, &cx.input, &mut self.form, &title, Width::Wide);
        let (goes_on, starts_again, leaves) = match race.is_over() {
            true => (false, form.main_action("Again"), form.back("Leave")),
            false => (form.back("Go on"), form.action("Again"), form.action("Leave")),
        };
        let wants_replay = race.is_over() && form.action("Replay");
        form.split(0.55);
        let players = || scene.figures().iter().filter_map(|figure| figure.player.as_ref());
        let livery_of = |name: &str| players().find(|it| it.name == name).map(|it| it.livery);
        let tables = Tables { livery_of: &livery_of, was_assisted: &|_| false, own };
        tables.race(&mut form, &course.map().name, Some(&course), &results);
        form.next_column();
        let is_stuck = !race.is_over() && form.button("Stuck? Respawn");
        steering_help::row(&mut form, &mut cx.settings.steering_help, false);
        let wants_settings = form.button("Settings");
        form.paragraph("THE NEXT MATCH", Style::CAPTION);
        setup::match_rows(&mut form, &mut self.rules);
        drop(form);

        self.is_paused &= !goes_on && !is_stuck;
        if wants_replay {
            let replay = Replay {
                liveries: players().map(|it| it.livery).collect(),
                ..self.practice.replay()
            };
            return Next::Open(Box::new(Debrief::new(Arc::new(replay), Some(own.clone()))));
        } else if is_stuck {
            self.practice.steer(Input::asking(Rescue::Respawn));
        } else if starts_again {
            self.start(&course, cx);
        } else if wants_settings {
            return Next::Open(Box::new(SettingsScreen::default()));
        }
        if leaves { Next::Back } else { Next::Stay }
    }
}

impl Screen for SkirmishScreen {
    fn frame(&mut self, cx: &mut Context) -> Next {
        self.reload(cx);
        let is_over = self.practice.race().is_over();
        if !is_over && !self.is_paused {
            self.fight(cx);
            return Next::Stay;
        }
        self.view.draw_course(&cx.canvas, cx.settings.graphics);
        if is_over && self.aftermath < RESULTS_GUARD {
            self.aftermath += in_ticks(cx.elapsed);
            cx.input.take();
        }
        self.dialog(cx)
    }
}
