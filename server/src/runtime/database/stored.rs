//! What the database's JSON columns hold, where that differs from the live types.
//!
//! A name here never changes. A new field has a default that means what its absence means in stored files, and a
//! new variant comes with a migration, so that an older program refuses the file by its version.

use std::collections::BTreeMap;

use latehome_bots::Driver;
use latehome_formats::StoredCourse;
use latehome_shared::pilot::PilotKind;
use serde::{Deserialize, Serialize};

use crate::tournament::{Contestant, Plan, Scoring, StagePlan, Submission};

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
    sign_up: Option<usize>,
    stages: Vec<StagePlan>,
    #[serde(default)]
    maps: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredEntrant {
    name: String,
    driver: StoredDriver,
    #[serde(default)]
    notes: Vec<(String, String)>,
    receipt: Option<String>,
    submission: Option<Submission>,
    #[serde(default)]
    updates: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredDriver {
    Person,
    Pilot(PilotKind),
    Command(String),
}

impl From<Plan> for StoredPlan {
    fn from(
        Plan { name, seed, wait, notice, course, assist, sign_up, stages, maps }: Plan,
    ) -> Self {
        Self { name, seed, wait, notice, course: course.into(), assist, sign_up, stages, maps }
    }
}

impl From<StoredPlan> for Plan {
    fn from(stored: StoredPlan) -> Self {
        let StoredPlan { name, seed, wait, notice, course, assist, sign_up, stages, maps } = stored;
        Self { name, seed, wait, notice, course: course.into(), assist, sign_up, stages, maps }
    }
}

impl From<Contestant> for StoredEntrant {
    /// Whether an entrant is listed has a column of its own.
    fn from(entrant: Contestant) -> Self {
        let Contestant { name, driver, notes, is_listed: _, receipt, submission, updates } =
            entrant;
        let driver = match driver {
            None => StoredDriver::Person,
            Some(Driver::BuiltIn(kind)) => StoredDriver::Pilot(kind),
            Some(Driver::Command(command)) => StoredDriver::Command(command.line),
        };
        Self { name, driver, notes, receipt, submission, updates }
    }
}

impl StoredEntrant {
    /// The entrant, unless their bot's command can't be split into words.
    pub(super) fn into_entrant(self, is_listed: bool) -> Result<Contestant, &'static str> {
        let driver = match self.driver {
            StoredDriver::Person => None,
            StoredDriver::Pilot(kind) => Some(Driver::BuiltIn(kind)),
            StoredDriver::Command(line) => Some(Driver::Command(line.parse()?)),
        };
        let Self { name, notes, receipt, submission, updates, .. } = self;
        Ok(Contestant { name, driver, notes, is_listed, receipt, submission, updates })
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
