//! The rules, as a form and in a few words.

use latehome_formats::ship::BuiltIn;
use latehome_net::wire::{Model, Rules, ShipRule, Venue};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::pilot::PilotKind;

use crate::ui::{Form, capitalised};

const CUPS: [u16; 6] = [0, 1, 3, 5, 7, 10];
const BOTS: [u16; 9] = [0, 1, 2, 3, 5, 7, 11, 15, 31];

/// The course, and what kind if it is generated.
pub(super) fn edit_course(
    form: &mut Form<'_>,
    venue: &mut Venue,
    options: &mut Options,
    has_file: bool,
) {
    let venues = [
        Venue::Generated,
        Venue::Tutorial,
        Venue::Moon,
        Venue::Canyon,
        Venue::Pinball,
        Venue::File,
    ];
    form.choice("Course", venue, &venues[..venues.len() - usize::from(!has_file)], |venue| {
        match venue {
            Venue::Generated => "Generated",
            Venue::Tutorial => "Tutorial",
            Venue::Moon => "Moon to Earth",
            Venue::Canyon => "Canyon",
            Venue::Pinball => "Pinball",
            Venue::File => "Your map file",
        }
        .to_owned()
    });
    if *venue == Venue::Generated {
        form.choice("Length", &mut options.length, &Length::ALL, |each| capitalised(each.name()));
        form.choice("Difficulty", &mut options.difficulty, &Difficulty::ALL, |each| {
            capitalised(each.name())
        });
        form.choice("Rules", &mut options.preset, &Preset::ALL, |each| capitalised(each.name()));
    }
}

/// Whether the server was given a map file and a ship file, which can then be chosen.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Files {
    pub(super) map: bool,
    pub(super) ship: bool,
}

/// How many races, against which bots, and where.
pub(super) fn edit_race(form: &mut Form<'_>, rules: &mut Rules, files: Files) {
    form.choice("Cup", &mut rules.cup, &CUPS, |races| match races {
        0 => "None".to_owned(),
        1 => "1 race".to_owned(),
        _ => format!("{races} races"),
    });
    form.choice("Bots", &mut rules.bots, &BOTS, |bots| bots.to_string());
    form.choice("Bots fly as", &mut rules.bot_pilot, &PilotKind::ALL, |kind| {
        capitalised(kind.name())
    });
    form.switch("Nightmare", &mut rules.nightmare);
    edit_course(form, &mut rules.venue, &mut rules.options, files.map);
}

/// Which ships are flown, and what they can do to each other.
pub(super) fn edit_ships(form: &mut Form<'_>, rules: &mut Rules, files: Files) {
    form.switch("Contact", &mut rules.contact);
    form.switch("Weapons", &mut rules.weapons);
    form.choice("Ships", &mut rules.ships, &ShipRule::ALL, |rule| {
        match rule {
            ShipRule::Same => "One for all",
            ShipRule::Looks => "Own looks only",
            ShipRule::Own => "Each pilot's own",
        }
        .to_owned()
    });
    if rules.ships == ShipRule::Same {
        let models = [Model::Standard, Model::Needle, Model::Manta, Model::Whale, Model::File];
        form.choice(
            "Ship for all",
            &mut rules.model,
            &models[..models.len() - usize::from(!files.ship)],
            |model| capitalised(name(model)),
        );
    }
}

fn name(model: Model) -> &'static str {
    let built_in = BuiltIn::ALL.into_iter().find(|ship| ship.model == model);
    built_in
        .map_or(if model == Model::File { "the host's ship" } else { "standard" }, |ship| ship.name)
}

/// What is out of the ordinary about them.
pub(super) fn summary(rules: &Rules) -> String {
    let (options, usual) = (rules.options, Options::default());
    let generated = [
        (options.length != usual.length, options.length.name()),
        (options.difficulty != usual.difficulty, options.difficulty.name()),
        (options.preset != usual.preset, "classic: one tank, one life"),
    ];
    let unusual = generated
        .into_iter()
        .filter(|&(is, _)| is && rules.venue == Venue::Generated)
        .map(|(_, words)| words.to_owned());
    let extras = [
        (rules.nightmare, "hidden holes"),
        (rules.contact, "contact"),
        (rules.weapons, "weapons"),
        (rules.ships == ShipRule::Own, "own ships"),
        (rules.ships == ShipRule::Same && rules.model != Model::Standard, name(rules.model)),
    ];
    let extras = extras.into_iter().filter(|&(is, _)| is).map(|(_, words)| words.to_owned());
    let bots = (rules.bots > 0).then(|| format!("{} × {}", rules.bots, rules.bot_pilot));
    Vec::from_iter(unusual.chain(extras).chain(bots)).join(", ")
}
