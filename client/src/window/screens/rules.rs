//! The rules, as a form and in a few words.

use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::pilot::PilotKind;
use latehome_shared::wire::{Rules, Venue};

use crate::window::ui::{Form, capitalised};

const CUPS: [u16; 6] = [0, 1, 3, 5, 7, 10];
const BOTS: [u16; 9] = [0, 1, 2, 3, 5, 7, 11, 15, 31];

/// The course, and what kind if it is generated.
pub(super) fn edit_course(
    form: &mut Form<'_>,
    venue: &mut Venue,
    options: &mut Options,
    has_file: bool,
) {
    let venues = [Venue::Generated, Venue::Tutorial, Venue::Moon, Venue::File];
    form.choice("Course", venue, &venues[..if has_file { 4 } else { 3 }], |venue| {
        match venue {
            Venue::Generated => "Generated",
            Venue::Tutorial => "Tutorial",
            Venue::Moon => "Moon to Earth",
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

pub(super) fn edit(form: &mut Form<'_>, rules: &mut Rules, has_file: bool) {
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
    edit_course(form, &mut rules.venue, &mut rules.options, has_file);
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
    let bots = (rules.bots > 0).then(|| format!("{} × {}", rules.bots, rules.bot_pilot));
    Vec::from_iter(unusual.chain(rules.nightmare.then(|| "hidden holes".to_owned())).chain(bots))
        .join(", ")
}
