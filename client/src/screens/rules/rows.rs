//! Every rule as a row of a form, with a line that says what it does.

use latehome_formats::ship::BuiltIn;
use latehome_net::wire::{Model, Rules, ShipRule, Venue};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Mode;

use crate::ui::{Form, Style, capitalised};

const CUPS: [u16; 6] = [0, 1, 3, 5, 7, 10];
const BOTS: [u16; 9] = [0, 1, 2, 3, 5, 7, 11, 15, 31];
const MINUTES: [u16; 7] = [2, 3, 5, 7, 10, 15, 30];
const VENUES: [Venue; 6] =
    [Venue::Generated, Venue::File, Venue::Tutorial, Venue::Moon, Venue::Canyon, Venue::Pinball];

fn explain(form: &mut Form<'_>, words: &str) {
    form.paragraph(words, Style::CAPTION);
}

/// The course, and what kind if it is generated.
pub(in crate::screens) fn course(
    form: &mut Form<'_>,
    venue: &mut Venue,
    options: &mut Options,
    has_playlist: bool,
) {
    let describe = |venue| match venue {
        Venue::Generated => ("Generated", "A new course for every seed."),
        Venue::File => ("Playlist", "The maps that you pick, round and round."),
        Venue::Tutorial => ("Tutorial", "A short course with one of everything."),
        Venue::Moon => ("Moon to Earth", "One hop, on one tank."),
        Venue::Canyon => ("Canyon", "A winding gorge, whose walls wreck you."),
        Venue::Pinball => ("Pinball", "Rings and bumpers, off which you bounce."),
    };
    let venues =
        Vec::from_iter(VENUES.into_iter().filter(|&each| has_playlist || each != Venue::File));
    form.choice("Course", venue, &venues, |venue| describe(venue).0.to_owned());
    explain(form, describe(*venue).1);
    if *venue != Venue::Generated {
        return;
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

/// What kind of contest, how many, and against which bots.
pub(super) fn contest(form: &mut Form<'_>, rules: &mut Rules) {
    let is_race = rules.mode == Mode::Race;
    if form.stepper("Mode", if is_race { "Race" } else { "Time attack" }) != 0 {
        rules.mode = if is_race { Mode::TIME_ATTACK } else { Mode::Race };
    }
    if let Mode::TimeAttack { seconds } = &mut rules.mode {
        explain(form, "Fly alone, again and again. Your best time counts.");
        form.choice("Minutes", seconds, &MINUTES.map(|each| 60 * each), |each| {
            (f32::from(each) / 60.0).to_string()
        });
        explain(form, "How long each course stays up.");
        (rules.contact, rules.weapons) = (false, false);
    } else {
        explain(form, "All start together, and the first home wins.");
    }
    form.choice("Cup", &mut rules.cup, &CUPS, |races| match races {
        0 => "None".to_owned(),
        1 => "1 race".to_owned(),
        _ => format!("{races} races"),
    });
    explain(
        form,
        if rules.cup == 0 { "Points add up all night." } else { "Points add up to a podium." },
    );
    form.choice("Bots", &mut rules.bots, &BOTS, |bots| bots.to_string());
    explain(form, "Computer pilots, to fill the grid.");
    if rules.bots > 0 {
        form.choice("Bots fly as", &mut rules.bot_pilot, &PilotKind::ALL, |kind| {
            capitalised(kind.name())
        });
        explain(form, "A rookie can be beaten. An ace hardly.");
    }
}

/// How the next course is picked, what is seen of it, and what ships can do to each other.
pub(super) fn twists(form: &mut Form<'_>, rules: &mut Rules) {
    if matches!(rules.venue, Venue::Generated | Venue::File) {
        form.switch("Vote", &mut rules.vote);
        explain(form, "Pilots pick the next course from three.");
    }
    form.switch("Nightmare", &mut rules.nightmare);
    explain(form, "Black holes are hidden, but still pull.");
    if rules.mode == Mode::Race {
        form.switch("Contact", &mut rules.contact);
        explain(form, "Ships collide, and a hard knock wrecks.");
        form.switch("Weapons", &mut rules.weapons);
        explain(form, "A beam and a mass driver. Both use fuel.");
    }
}

/// Which ships are flown.
pub(super) fn ships(form: &mut Form<'_>, rules: &mut Rules, has_ship_file: bool) {
    let describe = |rule| match rule {
        ShipRule::Same => ("One for all", "Everyone flies the ship below."),
        ShipRule::Looks => ("Own looks only", "Pilots pick a ship, but all fly alike."),
        ShipRule::Own => ("Each pilot's own", "Small ships are quick, and large ones last."),
    };
    form.choice("Ships", &mut rules.ships, &ShipRule::ALL, |rule| describe(rule).0.to_owned());
    explain(form, describe(rules.ships).1);
    if rules.ships == ShipRule::Same {
        let models = [Model::Standard, Model::Needle, Model::Manta, Model::Whale, Model::File];
        let models = &models[..models.len() - usize::from(!has_ship_file)];
        form.choice("Ship for all", &mut rules.model, models, |model| {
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
