//! The shape of an event: its stages, and who is in it.

use std::collections::BTreeMap;

use latehome_bots::Driver;
use latehome_formats::report::counted;
use latehome_shared::contest::{Points, Spec};
use latehome_shared::generator::Length;
use latehome_shared::mode::Mode;
use latehome_shared::names;
use serde::{Deserialize, Serialize};

/// The most characters in the name of an entrant or an event.
const LONGEST_NAME: usize = 64;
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
    /// The file's `[course]`.
    #[serde(flatten)]
    pub(crate) course: Spec,
    /// Whether `[course]` allows steering help.
    pub(crate) assist: bool,
    pub(crate) stages: Vec<StagePlan>,
    /// For each map that a stage names, a hash of its file and its drawings.
    pub(crate) maps: BTreeMap<String, String>,
}

/// The fields are a `[[stage]]`'s keys, and are stored under those names. A new one needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StagePlan {
    pub(crate) kind: StageKind,
    pub(crate) races: usize,
    /// The most entrants in a heat.
    pub(crate) size: usize,
    /// How many go on: from each heat, or from qualifying in all. The last stage has none.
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StageKind {
    /// Rounds of one race for each bot, against others of like rating. It is always the first stage.
    Ladder,
    Qualifying,
    Heats,
    Final,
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
        Self { name: name.to_owned(), driver, notes, is_listed: true, submission, updates }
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
}

impl StagePlan {
    /// Deals `seeded`, best first, into as few heats as will hold them. It goes to and fro, so that
    /// the heats are even in strength, and differ in size by one at most.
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
        }
    }

    /// What heat number `heat` of `heats` is called.
    pub(crate) fn heat_title(&self, stage: usize, heat: usize, heats: usize) -> String {
        match (self.title(stage), self.stages[stage].kind) {
            (title, StageKind::Heats) if title == "Heats" => format!("Heat {}", heat + 1),
            (title, StageKind::Heats) => format!("{title}, heat {}", heat + 1),
            (title, _) if heats > 1 => format!("{title}, group {}", heat + 1),
            (title, _) => title,
        }
    }

    /// About how many seconds a live race lasts: until its stragglers are home, at 5 ms a pixel.
    pub(crate) fn seconds_of_flight(&self) -> u64 {
        match (self.course.mode.seconds(), self.course.options.length) {
            (Some(seconds), _) => seconds.into(),
            (None, Length::Short) => 45,
            (None, Length::Normal) => 90,
            (None, Length::Long) => 180,
        }
    }

    /// About how many seconds people take over `races` in a row.
    pub(crate) fn seconds_for(&self, races: usize) -> u64 {
        races as u64 * (self.seconds_of_flight() + self.notice)
    }

    /// The sizes of each stage's heats, if everyone turns up.
    pub(crate) fn sizes(&self, mut entrants: usize) -> Vec<Vec<usize>> {
        let sizes = self.stages.iter().map(|stage| {
            let heats = Vec::from_iter(stage.deal(&vec![(); entrants]).iter().map(Vec::len));
            let advance = stage.advance.unwrap_or(0);
            entrants = match stage.kind {
                StageKind::Heats => heats.iter().map(|&size| size.min(advance)).sum(),
                StageKind::Ladder | StageKind::Qualifying | StageKind::Final => {
                    entrants.min(advance)
                }
            };
            heats
        });
        sizes.collect()
    }

    /// How many races follow one another, with those side by side counted once.
    pub(crate) fn races_in_a_row(&self, entrants: usize) -> usize {
        let stages = self.stages.iter().zip(self.sizes(entrants));
        stages.map(|(stage, heats)| stage.races * heats.len().div_ceil(stage.side_by_side)).sum()
    }

    /// A line for each stage.
    pub(crate) fn outline(&self, entrants: usize) -> String {
        let mut text = String::new();
        for (index, (stage, heats)) in self.stages.iter().zip(self.sizes(entrants)).enumerate() {
            text += &format!("  {}: {}", self.title(index), counted(heats.iter().sum(), "entrant"));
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
            let whence = if stage.kind == StageKind::Heats { " of each heat" } else { "" };
            let onward = stage.advance.map(|advance| format!("; the best {advance}{whence} go on"));
            text += &format!("; {}{}\n", stage.kind.count(stage.races), onward.unwrap_or_default());
        }
        text
    }
}
