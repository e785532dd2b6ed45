//! The shape of an event: its stages, and who is in it. The database stores these as JSON.

use std::collections::BTreeMap;
use std::fmt::Write;

use latehome_shared::generator::{Difficulty, Length, Preset};
use latehome_shared::pilot::PilotKind;
use serde::{Deserialize, Serialize};

/// All that a tournament file says, but for its entrants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) name: String,
    /// What the courses and the lots follow from, unless they are secret.
    pub(crate) seed: Option<u64>,
    /// Seconds that a race waits for those who aren't there.
    pub(crate) wait: u64,
    /// Seconds from the call to the start, when everyone is.
    pub(crate) notice: u64,
    pub(crate) course: CourseKind,
    pub(crate) stages: Vec<Stage>,
    /// For each map that a stage names, a hash of its file and its drawings.
    pub(crate) maps: BTreeMap<String, String>,
}

/// The file's `[course]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CourseKind {
    pub(crate) length: Length,
    pub(crate) difficulty: Difficulty,
    pub(crate) preset: Preset,
    pub(crate) contact: bool,
    pub(crate) weapons: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub(crate) kind: Kind,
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
pub(crate) enum Kind {
    Qualifying,
    Heats,
    Final,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(crate) driver: Flier,
    /// The roster's other columns. Only the organiser sees them.
    pub(crate) notes: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Flier {
    Person,
    Pilot(PilotKind),
    Command(String),
}

impl Entrant {
    pub(crate) fn person(name: &str) -> Self {
        Self { name: name.to_owned(), driver: Flier::Person, notes: Vec::new() }
    }

    pub(crate) fn is_person(&self) -> bool {
        self.driver == Flier::Person
    }
}

impl Stage {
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

    /// The points for `place`, from 1, where the largest heat drawn has `size` entrants.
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
        let alike = |stages: &[Stage]| stages.iter().filter(|each| each.kind == kind).count();
        match (kind, alike(&self.stages), alike(&self.stages[..=stage])) {
            (Kind::Qualifying, ..) if self.stages.len() == 1 => "League".to_owned(),
            (Kind::Qualifying, 1, _) => "Qualifying".to_owned(),
            (Kind::Qualifying, _, nth) => format!("Qualifying {nth}"),
            (Kind::Heats, 1, _) => "Heats".to_owned(),
            (Kind::Heats, _, nth) => format!("Round {nth}"),
            (Kind::Final, ..) => "Final".to_owned(),
        }
    }

    /// What heat number `heat` of `heats` is called.
    pub(crate) fn heat_title(&self, stage: usize, heat: usize, heats: usize) -> String {
        match (self.title(stage), self.stages[stage].kind) {
            (title, Kind::Heats) if title == "Heats" => format!("Heat {}", heat + 1),
            (title, Kind::Heats) => format!("{title}, heat {}", heat + 1),
            (title, _) if heats > 1 => format!("{title}, group {}", heat + 1),
            (title, _) => title,
        }
    }

    /// About how many minutes people take over `races` in a row. A race lasts until its stragglers are
    /// home, at about 5 ms a pixel.
    pub(crate) fn minutes_for(&self, races: usize) -> u64 {
        let flight = match self.course.length {
            Length::Short => 45,
            Length::Normal => 90,
            Length::Long => 180,
        };
        (races as u64 * (flight + self.notice)).div_ceil(60)
    }

    /// The sizes of each stage's heats, if everyone turns up.
    pub(crate) fn sizes(&self, mut entrants: usize) -> Vec<Vec<usize>> {
        let sizes = self.stages.iter().map(|stage| {
            let heats = Vec::from_iter(stage.deal(&vec![(); entrants]).iter().map(Vec::len));
            let advance = stage.advance.unwrap_or(0);
            entrants = match stage.kind {
                Kind::Heats => heats.iter().map(|&size| size.min(advance)).sum(),
                Kind::Qualifying | Kind::Final => entrants.min(advance),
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
            let whence = if stage.kind == Kind::Heats { " of each heat" } else { "" };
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
