//! A host's rules: a few presets, with every rule and the playlist on pages behind them.

mod playlist;
mod presets;
mod rows;

use latehome_formats::report::counted;
use latehome_net::wire::LobbyView;
use latehome_shared::contest::{Model, Rules, ShipRule, Venue};
use latehome_shared::generator::{Difficulty, Length, Preset};
use latehome_shared::mode::FightRule;

use playlist::PlaylistPicker;
pub(super) use rows::{bots as edit_bots, course as edit_course, mode as edit_mode};

use crate::app::Context;
use crate::app::settings::HostSettings;
use crate::app::ship_choice::ShipChoice;
use crate::platform::Playlist;
use crate::ui::{Form, FormState, Width, capitalised};

/// Edits rules, both before a game is opened and in its lobby.
pub(super) struct RulesEditor {
    rules: Rules,
    picker: PlaylistPicker,
    /// How many maps the server has now, which may have come from the command line.
    maps: usize,
    /// What was picked when the playlist was last taken.
    taken: Vec<String>,
    has_ship_file: bool,
    /// The ship for all, as it was last drawn.
    ship: (Model, ShipChoice),
    /// Each page is `Some` while it is open. The playlist's page lies over the rules' page.
    rules_page: Option<FormState>,
    playlist_page: Option<FormState>,
}

impl RulesEditor {
    /// An editor of the rules that the player last hosted by.
    pub(super) fn remembered(cx: &Context) -> Self {
        let first_time = || HostSettings { playlist: Vec::new(), rules: presets::usual() };
        let HostSettings { playlist, mut rules } =
            cx.settings.hosting.clone().unwrap_or_else(first_time);
        if rules.spec.model == Model::File {
            rules.spec.model = Model::Standard;
        }
        let picker = PlaylistPicker::new(&cx.storage, playlist, cx.limits);
        Self {
            rules,
            maps: picker.picked().len(),
            taken: picker.picked().to_vec(),
            picker,
            has_ship_file: false,
            ship: Default::default(),
            rules_page: None,
            playlist_page: None,
        }
    }

    pub(super) fn of_lobby(cx: &Context, lobby: &LobbyView) -> Self {
        let (rules, maps, has_ship_file) = (lobby.rules, lobby.playlist.len(), lobby.has_ship_file);
        Self { rules, maps, has_ship_file, ..Self::remembered(cx) }
    }

    pub(super) fn rules(&self) -> Rules {
        self.rules
    }

    /// The playlist, once its maps have been read.
    pub(super) fn playlist(&mut self) -> Option<Playlist> {
        self.picker.playlist()
    }

    /// The playlist, if it has changed since the last call.
    pub(super) fn take_new_playlist(&mut self) -> Option<Playlist> {
        let playlist = (self.picker.picked() != self.taken).then(|| self.picker.playlist())??;
        self.taken = self.picker.picked().to_vec();
        Some(playlist)
    }

    /// Keeps the rules and the playlist for the next game that the player hosts.
    pub(super) fn remember(&self, cx: &mut Context) {
        let playlist = self.picker.picked().to_vec();
        cx.settings.hosting = Some(HostSettings { playlist, rules: self.rules });
    }

    /// Draws the presets, and then in the next column the rows that open the two pages.
    pub(super) fn rows(&mut self, form: &mut Form<'_>) {
        // A preset leaves the host's choice of course alone, if that suits it.
        let presets = presets::all().map(|(name, line, mut rules)| {
            rules.spec.venue = rows::venue_for(rules.spec.mode, self.rules.spec.venue);
            (name, line, rules)
        });
        for (name, line, rules) in presets {
            if form.option(name, line, rules == self.rules, None) {
                self.rules = rules;
            }
        }
        let is_custom = presets.iter().all(|&(.., rules)| rules != self.rules);
        let line = Some(summary(&self.rules)).filter(|line| is_custom && !line.is_empty());
        let line = line.map_or("Change any rule".to_owned(), capitalised);
        form.next_column();
        if form.option("Your own rules…", &line, is_custom, None) {
            self.rules_page = Some(FormState::default());
        }
        self.playlist_row(form);
    }

    fn playlist_row(&mut self, form: &mut Form<'_>) {
        let value = match self.maps {
            0 => "none".to_owned(),
            _ if self.rules.spec.venue != Venue::File => "not in use".to_owned(),
            1 => "1 map".to_owned(),
            maps => format!("{maps} maps"),
        };
        if form.entry("Playlist…", &value) {
            self.playlist_page = Some(FormState::default());
        }
    }

    /// Draws the page that is open, and says whether there was one.
    pub(super) fn show_open_page(&mut self, cx: &mut Context) -> bool {
        if let Some(mut state) = self.playlist_page.take() {
            let before = self.picker.picked().len();
            self.playlist_page = (!self.picker.frame(cx, &mut state)).then_some(state);
            if self.picker.picked().len() != before {
                self.maps = self.picker.picked().len();
                self.rules.spec.venue = if self.maps > 0 { Venue::File } else { Venue::Generated };
            }
        } else if let Some(mut state) = self.rules_page.take() {
            self.rules_page = (!self.all_rules(cx, &mut state)).then_some(state);
        } else {
            return false;
        }
        true
    }

    /// Draws the page of all rules, and says whether it has been closed.
    fn all_rules(&mut self, cx: &Context, state: &mut FormState) -> bool {
        let mut form = Form::dialog(&cx.canvas, &cx.input, state, "Rules", Width::Wide);
        form.split(0.5);
        rows::contest(&mut form, &mut self.rules);
        rows::ships(&mut form, &mut self.rules.spec, self.has_ship_file);
        let model = self.rules.spec.model;
        if self.ship.0 != model {
            self.ship =
                (model, ShipChoice::of(rows::built_in(model).map(|ship| ship.ship().craft)));
        }
        if self.rules.spec.ships == ShipRule::Same && model != Model::File {
            self.ship.1.portrait(&mut form);
        }
        form.next_column();
        rows::course(&mut form, &mut self.rules.spec, true);
        if self.rules.spec.venue == Venue::File {
            self.playlist_row(&mut form);
        }
        rows::switches(&mut form, &mut self.rules);
        form.back("Done")
    }
}

/// What one of a cup's contests is called.
pub(super) fn round_name(rules: &Rules) -> &'static str {
    if rules.mix || rules.spec.mode.is_match() { "round" } else { "race" }
}

/// What is out of the ordinary about `rules`, in a few words.
pub(super) fn summary(rules: &Rules) -> String {
    let options = rules.spec.options;
    let is_generated = rules.spec.venue == Venue::Generated && !rules.spec.mode.is_match();
    let may_fight = rules.spec.mode.rulebook().fighting == FightRule::Optional;
    let unusual = [
        (is_generated && rules.mix, "some matches"),
        (is_generated && options.length != Length::Normal, options.length.name()),
        (is_generated && options.difficulty != Difficulty::Normal, options.difficulty.name()),
        (is_generated && options.preset == Preset::Classic, "classic: one tank, one life"),
        (rules.spec.nightmare, "hidden holes"),
        (rules.is_knockout(), "knockout"),
        (rules.spec.mode.has_teams() && !rules.spec.mode.is_match(), "teams"),
        (may_fight && rules.spec.contact, "contact"),
        (may_fight && rules.spec.weapons, "weapons"),
        (rules.spec.ships == ShipRule::Own, "own ships"),
        (
            rules.spec.ships == ShipRule::Same && rules.spec.model != Model::Standard,
            rows::model_name(rules.spec.model),
        ),
    ];
    let unusual = unusual.into_iter().filter(|&(is, _)| is).map(|(_, words)| words.to_owned());
    let mode = rules.spec.mode.minutes().map(|minutes| {
        format!(
            "{}, {} min",
            rules.spec.mode.rulebook().title.to_lowercase(),
            (minutes * 10.0).round() / 10.0
        )
    });
    let bots = (rules.bots > 0).then(|| counted(rules.bots.into(), "bot"));
    Vec::from_iter(mode.into_iter().chain(unusual).chain(bots)).join(", ")
}
