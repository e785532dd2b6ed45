//! Every rule as a row of a form, with a line that says what it does.

use latehome_formats::map;
use latehome_formats::report::counted;
use latehome_formats::ship::BuiltIn;
use latehome_shared::contest::{Model, RuleKey, Rules, ShipRule, Spec, Venue};
use latehome_shared::generator::{Difficulty, Length, Preset};
use latehome_shared::mode::Mode;
use latehome_shared::pilot::PilotKind;

use crate::ui::{Form, Style, capitalised};

const CUPS: [u16; 6] = [0, 1, 3, 5, 7, 10];
const BOTS: [u16; 9] = [0, 1, 2, 3, 5, 7, 11, 15, 31];
const MINUTES: [u16; 7] = [2, 3, 5, 7, 10, 15, 30];
const MATCH_MINUTES: [u16; 6] = [1, 2, 3, 5, 7, 10];

fn explain(form: &mut Form<'_>, words: &str) {
    form.paragraph(words, Style::CAPTION);
}

/// `venue`, unless that is a built-in map on which `mode` can't be played.
pub(super) fn venue_for(mode: Mode, venue: Venue) -> Venue {
    let suits = map::BuiltIn::at(venue).is_none_or(|map| map.is_arena == mode.is_match());
    if suits { venue } else { Venue::Generated }
}

/// The rows for the contest's course, and its kind if it is generated.
pub(in crate::screens) fn course(form: &mut Form<'_>, spec: &mut Spec, has_playlist: bool) {
    let (mode, Spec { venue, options, .. }) = (spec.mode, spec);
    let describe = |venue| match map::BuiltIn::at(venue) {
        Some(map) => (map.title, map.about),
        None if venue == Venue::File => ("Playlist", "The maps that you pick, round and round."),
        None if mode.is_match() => ("Generated", "A new arena for every seed."),
        None => ("Generated", "A new course for every seed."),
    };
    let built_in = map::BuiltIn::named().filter(|map| map.is_arena == mode.is_match());
    let venues = [Venue::Generated].into_iter().chain(has_playlist.then_some(Venue::File));
    let venues = Vec::from_iter(venues.chain(built_in.map(map::BuiltIn::venue)));
    form.choice(if mode.is_match() { "Arena" } else { "Course" }, venue, &venues, |venue| {
        describe(venue).0.to_owned()
    });
    explain(form, describe(*venue).1);
    if *venue != Venue::Generated {
        return;
    }
    if mode.is_match() {
        let size = |length| match length {
            Length::Short => "Small",
            Length::Normal => "Middling",
            Length::Long => "Large",
        };
        return form
            .choice("Size", &mut options.length, &Length::ALL, |each| size(each).to_owned());
    }
    form.choice("Length", &mut options.length, &Length::ALL, |each| capitalised(each.name()));
    explain(form, "How far it is to Earth.");
    form.choice("Difficulty", &mut options.difficulty, &Difficulty::ALL, |each| {
        capitalised(each.name())
    });
    explain(form, "How crowded the way is.");
    form.choice("Rules", &mut options.preset, &Preset::ALL, |each| capitalised(each.name()));
    explain(
        form,
        match options.preset {
            Preset::Voyage => "A named course that bends round spinning holes.",
            Preset::Standard => "A straight run through orbiting bodies.",
            Preset::Classic => "Bodies rest. One tank, and one life.",
        },
    );
}

/// The rows for one of the modes that are `offered`, and how long it lasts.
pub(in crate::screens) fn mode(form: &mut Form<'_>, spec: &mut Spec, offered: fn(&Mode) -> bool) {
    let sides = |mode: Mode| [false, true].map(|teams| mode.with_teams(teams));
    let modes = Vec::from_iter(Mode::ALL.into_iter().filter(offered).flat_map(sides).flatten());
    let title = |mode: Mode| mode.rulebook().title;
    let usual = modes.iter().copied().find(|&each| title(each) == title(spec.mode));
    let mut chosen = usual.unwrap_or(spec.mode);
    form.choice("Mode", &mut chosen, &modes, |each| title(each).to_owned());
    if Some(chosen) != usual {
        (spec.mode, spec.venue) = (chosen, venue_for(chosen, spec.venue));
    }
    explain(form, spec.mode.rulebook().about);
    let choices = if spec.mode.is_match() { &MATCH_MINUTES[..] } else { &MINUTES };
    if let Some(seconds) = spec.mode.seconds_mut() {
        let choices = Vec::from_iter(choices.iter().map(|minutes| 60 * minutes));
        form.choice("Minutes", seconds, &choices, |each| (f32::from(each) / 60.0).to_string());
    }
}

/// The rows for the mode, the length of the cup, and the bots.
pub(super) fn contest(form: &mut Form<'_>, rules: &mut Rules) {
    mode(form, &mut rules.spec, |_| true);
    if !rules.is_knockout() {
        cup(form, rules);
    }
    bots(form, rules, &BOTS);
}

fn cup(form: &mut Form<'_>, rules: &mut Rules) {
    let round = super::round_name(rules);
    form.choice("Cup", &mut rules.cup, &CUPS, |count| match count {
        0 => "None".to_owned(),
        _ => counted(count.into(), round),
    });
    explain(
        form,
        if rules.cup == 0 { "Points add up all night." } else { "Points add up to a podium." },
    );
}

/// The rows for how many bots there are, out of these `counts`, and who flies them.
pub(in crate::screens) fn bots(form: &mut Form<'_>, rules: &mut Rules, counts: &[u16]) {
    form.choice("Bots", &mut rules.bots, counts, |bots| bots.to_string());
    explain(form, "Computer pilots, to make up the numbers.");
    if rules.bots > 0 {
        form.choice("Bots fly as", &mut rules.bot_pilot, &PilotKind::ALL, |kind| {
            capitalised(kind.name())
        });
        explain(form, "A rookie can be beaten. An ace hardly.");
    }
}

/// A row for every rule that is a switch, and would change this contest.
pub(super) fn switches(form: &mut Form<'_>, rules: &mut Rules) {
    for key in RuleKey::PARTY.iter().chain(RuleKey::COURSE) {
        if let Some((title, is_on)) = key.switch(rules) {
            form.switch(title, is_on);
            explain(form, &format!("{}.", key.about));
        }
    }
}

/// The rows for which ships are flown.
pub(super) fn ships(form: &mut Form<'_>, spec: &mut Spec, has_ship_file: bool) {
    let describe = |rule| match rule {
        ShipRule::Same => ("One for all", "Everyone flies the ship below."),
        ShipRule::Looks => ("Own looks only", "Pilots pick a ship, but all fly alike."),
        ShipRule::Own => ("Each pilot's own", "Small ships are quick, and large ones last."),
    };
    form.choice("Ships", &mut spec.ships, &ShipRule::ALL, |rule| describe(rule).0.to_owned());
    explain(form, describe(spec.ships).1);
    if spec.ships == ShipRule::Same {
        let models = [Model::Standard, Model::Needle, Model::Manta, Model::Whale, Model::File];
        let models = &models[..models.len() - usize::from(!has_ship_file)];
        form.choice("Ship for all", &mut spec.model, models, |model| {
            capitalised(model_name(model))
        });
    }
}

pub(super) fn built_in(model: Model) -> Option<BuiltIn> {
    BuiltIn::ALL.into_iter().find(|ship| ship.model == model)
}

pub(super) fn model_name(model: Model) -> &'static str {
    let other = if model == Model::File { "the host's ship" } else { "standard" };
    built_in(model).map_or(other, |ship| ship.name)
}
