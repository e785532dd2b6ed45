//! Every rule as a row of a form, with a line that says what it does.

use latehome_formats::report::counted;
use latehome_formats::ship::BuiltIn;
use latehome_net::wire::{Model, Rules, ShipRule, Venue};
use latehome_shared::generator::{Difficulty, Length, Options, Preset};
use latehome_shared::pilot::PilotKind;
use latehome_shared::race::Mode;

use crate::ui::{Form, Style, capitalised};

const CUPS: [u16; 6] = [0, 1, 3, 5, 7, 10];
const BOTS: [u16; 9] = [0, 1, 2, 3, 5, 7, 11, 15, 31];
const MINUTES: [u16; 7] = [2, 3, 5, 7, 10, 15, 30];
const MATCH_MINUTES: [u16; 6] = [1, 2, 3, 5, 7, 10];
const VENUES: [Venue; 10] = [
    Venue::Generated,
    Venue::File,
    Venue::Tutorial,
    Venue::Moon,
    Venue::Canyon,
    Venue::Pinball,
    Venue::Scrapyard,
    Venue::Maelstrom,
    Venue::Citadel,
    Venue::Hourglass,
];
const TEAM_DEATHMATCH: Mode = Mode::Deathmatch { seconds: 180, teams: true };
/// Each of its usual length.
pub(in crate::screens) const MODES: [Mode; 5] =
    [Mode::Race, Mode::TIME_ATTACK, Mode::DEATHMATCH, TEAM_DEATHMATCH, Mode::FLAG];

fn explain(form: &mut Form<'_>, words: &str) {
    form.paragraph(words, Style::CAPTION);
}

/// The course for a contest of this `mode`, and what kind if it is generated.
pub(in crate::screens) fn course(
    form: &mut Form<'_>,
    venue: &mut Venue,
    options: &mut Options,
    mode: Mode,
    has_playlist: bool,
) {
    let describe = |venue| match venue {
        Venue::Generated if mode.is_match() => ("Generated", "A new arena for every seed."),
        Venue::Generated => ("Generated", "A new course for every seed."),
        Venue::File => ("Playlist", "The maps that you pick, round and round."),
        Venue::Tutorial => ("Tutorial", "A short course with one of everything."),
        Venue::Moon => ("Moon to Earth", "One hop, on one tank."),
        Venue::Canyon => ("Canyon", "A winding gorge, whose walls wreck you."),
        Venue::Pinball => ("Pinball", "Rings and bumpers, off which you bounce."),
        Venue::Scrapyard => ("Scrapyard", "A net that throws you, and a barricade to shoot."),
        Venue::Maelstrom => ("Maelstrom", "Arms of rock wind in to a spinning hole."),
        Venue::Citadel => ("Citadel", "Two forts, and a rock heavy enough to orbit."),
        Venue::Hourglass => ("Hourglass", "Two chambers, with holes circling in the neck."),
    };
    let venues = Vec::from_iter(
        VENUES
            .into_iter()
            .filter(|&each| each.suits(mode) && (has_playlist || each != Venue::File)),
    );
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

/// What players see a mode called.
pub(in crate::screens) fn mode_name(mode: Mode) -> &'static str {
    match mode {
        Mode::Race => "Race",
        Mode::TimeAttack { .. } => "Time attack",
        Mode::Deathmatch { teams: false, .. } => "Deathmatch",
        Mode::Deathmatch { teams: true, .. } => "Team deathmatch",
        Mode::Flag { .. } => "Capture the flag",
    }
}

/// One of these `kinds` of contest, and how long it lasts.
pub(in crate::screens) fn mode(form: &mut Form<'_>, mode: &mut Mode, kinds: &[Mode]) {
    let usual = kinds.iter().copied().find(|&kind| mode_name(kind) == mode_name(*mode));
    let mut kind = usual.unwrap_or(*mode);
    form.choice("Mode", &mut kind, kinds, |kind| mode_name(kind).to_owned());
    if Some(kind) != usual {
        *mode = kind;
    }
    explain(
        form,
        match mode {
            Mode::Race => "All start together, and the first home wins.",
            Mode::TimeAttack { .. } => "Fly alone, again and again. Your best time counts.",
            Mode::Deathmatch { teams: false, .. } => "Everyone is an enemy. The most kills win.",
            Mode::Deathmatch { teams: true, .. } => "Sun against Moon. The most kills win.",
            Mode::Flag { .. } => "Tow the other team's flag to your base.",
        },
    );
    let choices = if mode.is_match() { &MATCH_MINUTES[..] } else { &MINUTES };
    if let Mode::TimeAttack { seconds }
    | Mode::Deathmatch { seconds, .. }
    | Mode::Flag { seconds } = mode
    {
        let choices = Vec::from_iter(choices.iter().map(|minutes| 60 * minutes));
        form.choice("Minutes", seconds, &choices, |each| (f32::from(each) / 60.0).to_string());
    }
}

/// What kind of contest, how many, and against which bots.
pub(super) fn contest(form: &mut Form<'_>, rules: &mut Rules) {
    mode(form, &mut rules.mode, &MODES);
    if !rules.venue.suits(rules.mode) {
        rules.venue = Venue::Generated;
    }
    if rules.mode != Mode::Race {
        (rules.contact, rules.weapons) = (false, false);
    }
    let round = super::round_name(rules);
    form.choice("Cup", &mut rules.cup, &CUPS, |count| match count {
        0 => "None".to_owned(),
        _ => counted(count.into(), round),
    });
    explain(
        form,
        if rules.cup == 0 { "Points add up all night." } else { "Points add up to a podium." },
    );
    bots(form, rules, &BOTS);
}

/// How many bots, out of these `counts`, and how good.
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

/// How the next course is picked, what is seen of it, and what ships can do to each other.
pub(super) fn twists(form: &mut Form<'_>, rules: &mut Rules) {
    if matches!(rules.venue, Venue::Generated | Venue::File) {
        form.switch("Vote", &mut rules.vote);
        explain(form, "Pilots pick the next course from three.");
    }
    if rules.venue == Venue::Generated && !rules.mode.is_match() {
        form.switch("Mix in matches", &mut rules.mix);
        explain(form, "One course in three is a fight in an arena.");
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
