//! What the database's JSON columns hold. These types are the stored format, so the live ones are
//! free to change.
//!
//! A name here never changes. A new field has a default that means what its absence means in stored files, and a
//! new variant comes with a migration, so that an older program refuses the file by its version.

use std::collections::BTreeMap;

use latehome_bots::Driver;
use latehome_formats::StoredCourse;
use latehome_shared::pilot::PilotKind;
use serde::{Deserialize, Serialize};

use crate::tournament::plan::{Entrant, Plan, StageKind, StagePlan, Submission};
use crate::tournament::record::Scoring;
use crate::tournament::ruling::Action;

/// The versions of the scoring rules, as they are numbered from 1.
pub(super) const SCORINGS: [Scoring; 3] = [Scoring::V1, Scoring::V2, Scoring::V3];

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPlan {
    name: String,
    seed: Option<u64>,
    wait: u64,
    notice: u64,
    #[serde(default)]
    course: StoredCourse,
    #[serde(default)]
    assist: bool,
    stages: Vec<StoredStage>,
    #[serde(default)]
    maps: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct StoredStage {
    kind: StoredStageKind,
    races: usize,
    size: usize,
    advance: Option<usize>,
    side_by_side: usize,
    points: Option<Vec<u32>>,
    map: Option<String>,
    #[serde(default)]
    interval: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredStageKind {
    Ladder,
    Qualifying,
    Heats,
    Final,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredEntrant {
    name: String,
    driver: StoredDriver,
    #[serde(default)]
    notes: Vec<(String, String)>,
    submission: Option<StoredSubmission>,
    #[serde(default)]
    updates: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct StoredSubmission {
    folder: String,
    version: String,
    problem: Option<String>,
    is_missing: bool,
    former_names: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredDriver {
    Person,
    Pilot(PilotKind),
    Command(String),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(super) enum StoredAction {
    Hold,
    Pause,
    Start,
    Void { race: u32 },
    Penalty { name: String, race: u32, seconds: f64 },
    Adjust { name: String, stage: Option<usize>, points: i32 },
    Disqualify { name: String, race: Option<u32> },
    Withdraw { name: String },
    Enter { name: String },
    Substitute { name: String, by: String },
    Reissue { name: String },
    Announce { words: String },
    Amend { changes: Vec<String> },
    Undo { ruling: u32 },
}

/// Converts both ways between a live type and a stored one that has the same shape today. Every
/// field is named, so a change to the live type doesn't compile until its storage is decided.
macro_rules! convert {
    (struct $live:ident, $stored:ident { $($field:ident),* }) => {
        convert!(@fields $live, $stored, $($field),*);
        convert!(@fields $stored, $live, $($field),*);
    };
    (enum $live:ident, $stored:ident { $($variant:ident { $($field:ident),* }),* }) => {
        convert!(@variants $live, $stored, $($variant { $($field),* }),*);
        convert!(@variants $stored, $live, $($variant { $($field),* }),*);
    };
    (@fields $from:ident, $to:ident, $($field:ident),*) => {
        impl From<$from> for $to {
            fn from($from { $($field),* }: $from) -> Self {
                Self { $($field: $field.into()),* }
            }
        }
    };
    (@variants $from:ident, $to:ident, $($variant:ident { $($field:ident),* }),*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                match value {
                    $($from::$variant { $($field),* } => Self::$variant { $($field),* }),*
                }
            }
        }
    };
}

convert!(struct StagePlan, StoredStage { kind, races, size, advance, side_by_side, points, map, interval });
convert!(struct Submission, StoredSubmission { folder, version, problem, is_missing, former_names });
convert!(enum StageKind, StoredStageKind { Ladder {}, Qualifying {}, Heats {}, Final {} });
convert!(enum Action, StoredAction {
    Hold {}, Pause {}, Start {}, Void { race }, Penalty { name, race, seconds },
    Disqualify { name, race }, Withdraw { name }, Enter { name }, Substitute { name, by },
    Reissue { name }, Announce { words }, Amend { changes }, Undo { ruling },
    Adjust { name, stage, points }
});

impl From<Plan> for StoredPlan {
    fn from(Plan { name, seed, wait, notice, course, assist, stages, maps }: Plan) -> Self {
        let stages = stages.into_iter().map(Into::into).collect();
        Self { name, seed, wait, notice, course: course.into(), assist, stages, maps }
    }
}

impl From<StoredPlan> for Plan {
    fn from(
        StoredPlan { name, seed, wait, notice, course, assist, stages, maps }: StoredPlan,
    ) -> Self {
        let stages = stages.into_iter().map(Into::into).collect();
        Self { name, seed, wait, notice, course: course.into(), assist, stages, maps }
    }
}

impl From<Entrant> for StoredEntrant {
    /// Whether an entrant is listed has a column of its own.
    fn from(Entrant { name, driver, notes, is_listed: _, submission, updates }: Entrant) -> Self {
        let driver = match driver {
            None => StoredDriver::Person,
            Some(Driver::BuiltIn(kind)) => StoredDriver::Pilot(kind),
            Some(Driver::Command(command)) => StoredDriver::Command(command.line().to_owned()),
        };
        Self { name, driver, notes, submission: submission.map(Into::into), updates }
    }
}

impl StoredEntrant {
    /// The entrant, unless their bot's command can't be split into words.
    pub(super) fn into_entrant(self, is_listed: bool) -> Result<Entrant, &'static str> {
        let driver = match self.driver {
            StoredDriver::Person => None,
            StoredDriver::Pilot(kind) => Some(Driver::BuiltIn(kind)),
            StoredDriver::Command(line) => Some(Driver::Command(line.parse()?)),
        };
        let Self { name, notes, submission, updates, .. } = self;
        Ok(Entrant {
            name,
            driver,
            notes,
            is_listed,
            submission: submission.map(Into::into),
            updates,
        })
    }
}

#[cfg(test)]
mod tests {
    use latehome_shared::generator::{Length, Preset};

    use super::*;

    #[test]
    fn a_plan_stored_without_its_optional_parts_gets_the_first_releases_defaults() {
        let json = r#"{"name":"Cup","wait":1,"notice":0,"course":{"length":"short"},
            "stages":[{"kind":"final","races":1,"size":8,"side_by_side":1}]}"#;
        let plan = Plan::from(serde_json::from_str::<StoredPlan>(json).unwrap());
        let options = plan.course.options;
        assert_eq!((options.length, options.preset), (Length::Short, Preset::Standard));
        assert_eq!((plan.seed, plan.maps.len(), plan.stages[0].advance), (None, 0, None));
    }
}
