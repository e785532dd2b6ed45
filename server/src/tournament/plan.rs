//! The shape of an event: its stages, and who is in it.

use std::collections::BTreeMap;

use latehome_bots::Driver;
use latehome_formats::StoredCourse;
use latehome_formats::report::counted;
use latehome_shared::contest::series::Knockout;
use latehome_shared::contest::{Points, Spec};
use latehome_shared::flight::MOST_SHIPS;
use latehome_shared::generator::Length;
use latehome_shared::mode::Mode;
use latehome_shared::names;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Draw, StartTime, Tree};

/// The most characters in the name of an entrant or an event.
const LONGEST_NAME: usize = 64;
/// A number of heats or entrants that is no limit.
const ANY_NUMBER: usize = u32::MAX as usize;
/// The usual points for a team's win, draw and loss.
pub(crate) const TEAM_POINTS: [u32; 3] = [3, 1, 0];

/// All that a tournament file says, but for its entrants. It is serialised only to be compared.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Plan {
    pub(crate) name: String,
    /// What the courses and the seeding follow from. Without it, they follow from the record's secret.
    pub(crate) seed: Option<u64>,
    /// Seconds that a race waits for those who aren't there.
    pub(crate) wait: u64,
    /// Seconds from the call to the start, when everyone is there.
    pub(crate) notice: u64,
    /// The file's `[course]`. A stage may have its own: see [`Plan::spec`].
    #[serde(flatten)]
    pub(crate) course: Spec,
    /// Whether `[course]` allows steering help.
    pub(crate) assist: bool,
    /// How many may sign themselves up, if any may.
    #[serde(rename = "sign_up.most")]
    pub(crate) sign_up: Option<usize>,
    pub(crate) stages: Vec<StagePlan>,
    /// For each map that a stage names, a hash of its file and its drawings.
    pub(crate) maps: BTreeMap<String, String>,
}

/// The fields are a `[[stage]]`'s keys, and are stored under those names. A new one needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StagePlan {
    pub(crate) kind: StageKind,
    /// The races of each heat. In a bracket it is `best_of`, and a knockout has as many as it needs.
    pub(crate) races: usize,
    /// The most entrants in a heat.
    pub(crate) size: usize,
    /// How many go on: from each heat, or from any other stage in all. The last stage has none.
    pub(crate) advance: Option<usize>,
    /// How many heats fly at once, on one course.
    pub(crate) side_by_side: usize,
    /// The stage's own points: for each place, or in teams for a win, a draw and a loss.
    pub(crate) points: Option<Vec<u32>>,
    /// The map that the stage races, if its courses aren't generated.
    pub(crate) map: Option<String>,
    /// In a ladder, the seconds from the end of a round to the start of the next.
    #[serde(default)]
    pub(crate) interval: u64,
    /// In a knockout, how many go out of each race.
    #[serde(default)]
    pub(crate) drop: Option<usize>,
    /// In a bracket, whether the losers of the semi-finals race each other.
    #[serde(default)]
    pub(crate) third_place: bool,
    /// The tournament's course with the stage's own keys laid over it, if the stage has any.
    #[serde(default, serialize_with = "store_course", deserialize_with = "load_course")]
    pub(crate) course: Option<Spec>,
    /// Whether the stage allows steering help, if it says.
    #[serde(default)]
    pub(crate) assist: Option<bool>,
    #[serde(default)]
    pub(crate) starts: Option<StartTime>,
    /// Whether the stage waits for the organiser's `start`, once any time that it `starts` at has come.
    #[serde(default)]
    pub(crate) hold: bool,
}

fn store_course<S: Serializer>(course: &Option<Spec>, to: S) -> Result<S::Ok, S::Error> {
    course.map(StoredCourse::from).serialize(to)
}

fn load_course<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Spec>, D::Error> {
    Ok(Option::<StoredCourse>::deserialize(from)?.map(Spec::from))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StageKind {
    /// Rounds of one race for each bot, against others of like rating. It is always the first stage.
    Ladder,
    Qualifying,
    Heats,
    Final,
    /// Everyone who is left races, and the last go out.
    Knockout,
    /// Seeded matches of two, whose losers go out.
    Bracket,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contestant {
    pub(crate) name: String,
    /// What flies for one of the file's bots. A person has none.
    pub(crate) driver: Option<Driver>,
    /// The roster's other columns, by heading. Only the organiser sees them.
    pub(crate) notes: Vec<(String, String)>,
    /// Whether the tournament file, its roster or its `bots` folder has had them. One who came in by
    /// a ruling isn't listed.
    pub(crate) is_listed: bool,
    /// For someone who signed themselves up, a hash of the token that they sent.
    pub(crate) receipt: Option<String>,
    /// What is known of a bot that is entered by its folder.
    pub(crate) submission: Option<Submission>,
    /// The rounds of a ladder in which a new version of the bot first flew, from 0 and in order.
    pub(crate) updates: Vec<usize>,
}

/// A bot's folder, as it was last read. The fields are stored under these names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Submission {
    /// The folder's name within `bots`. The bot is known by this, whatever it calls itself.
    pub(crate) folder: String,
    /// A hash of the last contents that could be used. They are what flies.
    pub(crate) version: String,
    /// Why the present contents can't be used, if they can't.
    pub(crate) problem: Option<String>,
    pub(crate) is_missing: bool,
    /// The names that the bot has raced under before, oldest first.
    pub(crate) former_names: Vec<String>,
}

impl Contestant {
    /// Someone on the roster.
    pub(crate) fn person(name: &str) -> Self {
        let (driver, notes, submission, updates) = Default::default();
        Self {
            name: name.to_owned(),
            driver,
            notes,
            is_listed: true,
            receipt: None,
            submission,
            updates,
        }
    }

    pub(crate) fn is_person(&self) -> bool {
        self.driver.is_none()
    }

    /// Every name that they have had, oldest first.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.submission.iter().flat_map(|it| &it.former_names).chain([&self.name])
    }

    /// Notes that a new version of the bot flies from `round` on.
    pub(crate) fn update_in(&mut self, round: usize) {
        if self.updates.last() != Some(&round) {
            self.updates.push(round);
        }
    }
}

/// Why `name`, which has been tidied, can't be an entrant's or an event's.
pub(crate) fn fault_in_name(name: &str) -> Option<String> {
    match name.chars().count() {
        _ if names::looks(name).is_empty() => Some("a name can't be blank".to_owned()),
        ..=LONGEST_NAME => None,
        length => {
            Some(format!("a name has {LONGEST_NAME} characters at most, and this has {length}"))
        }
    }
}

impl StageKind {
    /// The length, such as "3 races", of a stage in which each entrant has `races`.
    pub(crate) fn count(self, races: usize) -> String {
        counted(races, if self == Self::Ladder { "round" } else { "race" })
    }

    /// Whether entrants go out along the way, so that who is in a race depends on the races before.
    pub(crate) fn eliminates(self) -> bool {
        matches!(self, Self::Knockout | Self::Bracket)
    }
}

impl StagePlan {
    /// A stage that has no key but its `kind`.
    pub(crate) fn of(kind: StageKind) -> Self {
        Self {
            kind,
            races: 1,
            size: match kind {
                StageKind::Ladder | StageKind::Heats => 8,
                StageKind::Qualifying | StageKind::Final => MOST_SHIPS,
                StageKind::Knockout | StageKind::Bracket => ANY_NUMBER,
            },
            advance: None,
            side_by_side: if kind == StageKind::Heats { 1 } else { ANY_NUMBER },
            points: None,
            map: None,
            interval: 0,
            drop: (kind == StageKind::Knockout).then_some(1),
            third_place: false,
            course: None,
            assist: None,
            starts: None,
            hold: false,
        }
    }

    /// Who goes out of each race, if this is a knockout. The last stage goes on until one is left.
    pub(crate) fn knockout(&self) -> Knockout {
        Knockout { drop: self.drop, advance: self.advance.unwrap_or(1) }
    }

    /// How many races a heat has at most, if so many `entrants` are in the stage.
    pub(crate) fn races_for(&self, entrants: usize) -> usize {
        let Knockout { drop: Some(drop), advance } = self.knockout() else { return self.races };
        entrants.saturating_sub(advance).div_ceil(drop)
    }

    /// The bracket that `draw` is the seeding of, if this is one.
    pub(crate) fn tree(&self, draw: &Draw) -> Option<Tree> {
        let entrants = draw.heats.first().map_or(0, Vec::len);
        (self.kind == StageKind::Bracket).then(|| Tree::of(self, entrants))
    }

    /// How the stage is raced and who goes on from it, such as "2 races; the best 32 go on".
    pub(crate) fn format(&self) -> String {
        let left = match self.advance.unwrap_or(1) {
            1 => "until one is left".to_owned(),
            advance => format!("until {advance} are left"),
        };
        let whence = if self.kind == StageKind::Heats { " of each heat" } else { "" };
        match (self.kind, self.drop, self.advance) {
            (_, Some(1), _) => format!("the last of each race goes out, {left}"),
            (_, Some(drop), _) => format!("the last {drop} of each race go out, {left}"),
            (StageKind::Bracket, _, advance) => {
                let length = (self.races > 1).then(|| format!("best of {}", self.races));
                let third = self.third_place.then(|| "with a match for third place".to_owned());
                let parts = [Some("head to head".to_owned()), length, advance.map(|_| left), third];
                Vec::from_iter(parts.into_iter().flatten()).join(", ")
            }
            (kind, _, None) => kind.count(self.races),
            (kind, _, Some(advance)) => {
                format!("{}; the best {advance}{whence} go on", kind.count(self.races))
            }
        }
    }

    /// Deals `seeded`, best first, into as few heats as will hold them. It goes to and fro, so that
    /// the heats are even in strength, and differ in size by one at most. A knockout or a bracket has one,
    /// which is its seeding.
    pub(crate) fn deal<T: Copy>(&self, seeded: &[T]) -> Vec<Vec<T>> {
        let count = seeded.len().div_ceil(self.size);
        let mut heats = vec![Vec::new(); count];
        for (&each, heat) in seeded.iter().zip((0..count).chain((0..count).rev()).cycle()) {
            heats[heat].push(each);
        }
        heats
    }

    /// What the stage's results are worth in `mode`, where its largest heat has `field` entrants.
    pub(crate) fn scale(&self, mode: Mode, field: usize) -> Points<'_> {
        match self.points.as_deref() {
            _ if self.kind == StageKind::Bracket => Points::Places(&[1]),
            table if mode.has_teams() => Points::Verdicts(table.unwrap_or(&TEAM_POINTS)),
            table => table.map_or(Points::Field(field), Points::Places),
        }
    }
}

impl Plan {
    /// The first stage, if that is a ladder.
    pub(crate) fn ladder(&self) -> Option<&StagePlan> {
        self.stages.first().filter(|stage| stage.kind == StageKind::Ladder)
    }

    /// What is played in `stage`.
    pub(crate) fn spec(&self, stage: usize) -> Spec {
        self.stages[stage].course.unwrap_or(self.course)
    }

    /// Whether people may fly `stage` with steering help.
    pub(crate) fn allows_assist(&self, stage: usize) -> bool {
        self.stages[stage].assist.unwrap_or(self.assist)
    }

    /// How many people may sign themselves up to fly. Those who sign up to a league enter bots.
    pub(crate) fn places_for_people(&self) -> usize {
        self.sign_up.filter(|_| self.ladder().is_none()).unwrap_or(0)
    }

    pub(crate) fn title(&self, stage: usize) -> String {
        let kind = self.stages[stage].kind;
        let alike = |stages: &[StagePlan]| stages.iter().filter(|each| each.kind == kind).count();
        match (kind, alike(&self.stages), alike(&self.stages[..=stage])) {
            (StageKind::Ladder, ..) => "Ladder".to_owned(),
            (StageKind::Qualifying, ..) if self.stages.len() == 1 => "League".to_owned(),
            (StageKind::Qualifying, 1, _) => "Qualifying".to_owned(),
            (StageKind::Qualifying, _, nth) => format!("Qualifying {nth}"),
            (StageKind::Heats, 1, _) => "Heats".to_owned(),
            (StageKind::Heats, _, nth) => format!("Round {nth}"),
            (StageKind::Final, ..) => "Final".to_owned(),
            (StageKind::Knockout, 1, _) => "Knockout".to_owned(),
            (StageKind::Knockout, _, nth) => format!("Knockout {nth}"),
            (StageKind::Bracket, 1, _) => "Bracket".to_owned(),
            (StageKind::Bracket, _, nth) => format!("Bracket {nth}"),
        }
    }

    /// What heat number `heat` of `draw` is called.
    pub(crate) fn heat_title(&self, draw: &Draw, heat: usize) -> String {
        let rules = &self.stages[draw.stage];
        if let Some(tree) = rules.tree(draw) {
            return tree.title(heat);
        }
        match (self.title(draw.stage), rules.kind) {
            (title, StageKind::Heats) if title == "Heats" => format!("Heat {}", heat + 1),
            (title, StageKind::Heats) => format!("{title}, heat {}", heat + 1),
            (title, _) if draw.heats.len() > 1 => format!("{title}, group {}", heat + 1),
            (title, _) => title,
        }
    }

    /// About how many seconds a live race of `stage` lasts: until its stragglers are home, at 5 ms a pixel.
    pub(crate) fn seconds_of_flight(&self, stage: usize) -> u64 {
        let spec = self.spec(stage);
        match (spec.mode.seconds(), spec.options.length) {
            (Some(seconds), _) => seconds.into(),
            (None, Length::Short) => 45,
            (None, Length::Normal) => 90,
            (None, Length::Long) => 180,
        }
    }

    /// About how many seconds people take over `races` of `stage` in a row.
    pub(crate) fn seconds_for(&self, stage: usize, races: usize) -> u64 {
        races as u64 * (self.seconds_of_flight(stage) + self.notice)
    }

    /// The sizes of each stage's heats, if everyone turns up.
    pub(crate) fn sizes(&self, mut entrants: usize) -> Vec<Vec<usize>> {
        let sizes = self.stages.iter().map(|stage| {
            let heats = Vec::from_iter(stage.deal(&vec![(); entrants]).iter().map(Vec::len));
            let advance = stage.advance.unwrap_or(0);
            entrants = match stage.kind {
                StageKind::Heats => heats.iter().map(|&size| size.min(advance)).sum(),
                _ => entrants.min(advance),
            };
            heats
        });
        sizes.collect()
    }

    /// For each stage, the most races that follow one another, with those side by side counted once.
    pub(crate) fn races_in_a_row(&self, entrants: usize) -> Vec<usize> {
        let stages = self.stages.iter().zip(self.sizes(entrants)).map(|(stage, heats)| {
            let entrants = heats.iter().sum();
            let waves = match stage.kind {
                StageKind::Bracket => Tree::of(stage, entrants).waves_flown(),
                _ => heats.len().div_ceil(stage.side_by_side),
            };
            waves * stage.races_for(entrants)
        });
        stages.collect()
    }

    /// A line for each stage.
    pub(crate) fn outline(&self, entrants: usize) -> String {
        let mut text = String::new();
        for (index, (stage, heats)) in self.stages.iter().zip(self.sizes(entrants)).enumerate() {
            let entrants = heats.iter().sum();
            text += &format!("  {}: {}", self.title(index), counted(entrants, "entrant"));
            if let (Some(least), Some(most), 2..) =
                (heats.iter().min(), heats.iter().max(), heats.len())
            {
                let size =
                    if least == most { most.to_string() } else { format!("{least} or {most}") };
                let at_once = stage.side_by_side.min(heats.len());
                text += &format!(" in {} heats of {size}", heats.len());
                if stage.kind != StageKind::Ladder {
                    text += &format!(", {at_once} at a time");
                }
            }
            if stage.kind == StageKind::Knockout {
                text += &format!("; {}", counted(stage.races_for(entrants), "race"));
            } else if stage.kind == StageKind::Bracket {
                let tree = Tree::of(stage, entrants);
                let (rounds, byes) = (counted(tree.rounds, "round"), counted(tree.byes(), "bye"));
                text += &format!("; {rounds} and {byes}");
            }
            text += &format!("; {}", stage.format());
            if self.spec(index).mode != self.course.mode {
                text += &format!("; mode {}", self.spec(index).mode.name());
            }
            text.extend(stage.starts.map(|starts| format!("; not before {starts}")));
            text += if stage.hold { "; waits for `admin start`\n" } else { "\n" };
        }
        text
    }
}
