//! The shape of an event: its stages, and who is in it.

use std::collections::BTreeMap;
use std::fmt::Write;

use latehome_bots::Driver;
use latehome_net::names;
use latehome_shared::generator::{Difficulty, Length, Preset};
use latehome_shared::race::Mode;
use serde::{Deserialize, Serialize, Serializer};

/// In characters.
const LONGEST_NAME: usize = 64;

/// All that a tournament file says, but for its entrants. It is serialised only to be compared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Plan {
    pub(crate) name: String,
    /// What the courses and the seeding follow from. Without it, they follow from the record's secret.
    pub(crate) seed: Option<u64>,
    /// Seconds that a race waits for those who aren't there.
    pub(crate) wait: u64,
    /// Seconds from the call to the start, when everyone is there.
    pub(crate) notice: u64,
    pub(crate) course: CourseKind,
    pub(crate) stages: Vec<StagePlan>,
    /// For each map that a stage names, a hash of its file and its drawings.
    pub(crate) maps: BTreeMap<String, String>,
}

/// The file's `[course]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct CourseKind {
    pub(crate) length: Length,
    pub(crate) difficulty: Difficulty,
    pub(crate) preset: Preset,
    pub(crate) contact: bool,
    pub(crate) weapons: bool,
    #[serde(serialize_with = "in_words")]
    pub(crate) mode: Mode,
}

fn in_words<S: Serializer>(mode: &Mode, serializer: S) -> Result<S::Ok, S::Error> {
    let length = mode.minutes().map(|minutes| format!(" of {minutes} min")).unwrap_or_default();
    serializer.collect_str(&format_args!("{}{length}", mode.name()))
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct StagePlan {
    pub(crate) kind: StageKind,
    pub(crate) races: usize,
    /// The most entrants in a heat.
    pub(crate) size: usize,
    /// How many go on: from each heat, or from qualifying in all. The last stage has none.
    pub(crate) advance: Option<usize>,
    /// How many heats fly at once, on one course.
    pub(crate) side_by_side: usize,
    /// For first place, second, and so on, if not the usual.
    pub(crate) points: Option<Vec<u32>>,
    /// The map that it races, if its courses aren't generated.
    pub(crate) map: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StageKind {
    Qualifying,
    Heats,
    Final,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entrant {
    pub(crate) name: String,
    /// What flies for one of the file's bots. A person has none.
    pub(crate) driver: Option<Driver>,
    /// The roster's other columns, by heading. Only the organiser sees them.
    pub(crate) notes: Vec<(String, String)>,
    /// Whether the tournament file or its roster has them. One who came in by a ruling isn't listed.
    pub(crate) is_listed: bool,
}

impl Entrant {
    /// Someone on the roster.
    pub(crate) fn person(name: &str) -> Self {
        Self { name: name.to_owned(), driver: None, notes: Vec::new(), is_listed: true }
    }

    /// Someone whom a ruling brings in.
    pub(crate) fn newcomer(name: &str) -> Self {
        Self { is_listed: false, ..Self::person(name) }
    }

    pub(crate) fn is_person(&self) -> bool {
        self.driver.is_none()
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

    /// The points for `place`, from 1, where the largest heat has `size` entrants.
    pub(crate) fn points_for(&self, place: u32, size: usize) -> u32 {
        match &self.points {
            Some(table) => table.get(place as usize - 1).copied().unwrap_or(0),
            None => (size as u32).saturating_sub(place) + 1,
        }
    }
}

impl Plan {
    pub(crate) fn title(&self, stage: usize) -> String {
        let kind = self.stages[stage].kind;
        let alike = |stages: &[StagePlan]| stages.iter().filter(|each| each.kind == kind).count();
        match (kind, alike(&self.stages), alike(&self.stages[..=stage])) {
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
        match (self.course.mode, self.course.length) {
            (
                Mode::TimeAttack { seconds }
                | Mode::Deathmatch { seconds, .. }
                | Mode::Flag { seconds },
                _,
            ) => seconds.into(),
            (Mode::Race, Length::Short) => 45,
            (Mode::Race, Length::Normal) => 90,
            (Mode::Race, Length::Long) => 180,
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
                StageKind::Qualifying | StageKind::Final => entrants.min(advance),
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
            write!(text, "  {}: {}", self.title(index), counted(heats.iter().sum(), "entrant"))
                .ok();
            if let (Some(least), Some(most), 2..) =
                (heats.iter().min(), heats.iter().max(), heats.len())
            {
                let size =
                    if least == most { most.to_string() } else { format!("{least} or {most}") };
                let at_once = stage.side_by_side.min(heats.len());
                write!(text, " in {} heats of {size}, {at_once} at a time", heats.len()).ok();
            }
            let whence = if stage.kind == StageKind::Heats { " of each heat" } else { "" };
            let onward = stage.advance.map(|advance| format!("; the best {advance}{whence} go on"));
            writeln!(text, "; {}{}", counted(stage.races, "race"), onward.unwrap_or_default()).ok();
        }
        text
    }
}

/// "1 race", "2 races" and so on.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
