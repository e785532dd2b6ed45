//! What an upload goes through before it is accepted: it is unpacked, built and raced, always in the sandbox.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use latehome_bots::{BuildRules, StartError, TrialRace};
use latehome_formats::printable_lines;
use latehome_formats::report::counted;
use latehome_shared::map::Course;
use latehome_shared::outcome::{Outcome, Standing};

use super::VersionState;
use crate::bot_files::{BotFiles, Manifest, Refusal, Unusable};
use crate::tournament::BotSetup;

/// How long a trial race may go on after the first answer. A bot that has no fault by then passes.
const LONGEST_RACE: Duration = Duration::from_secs(3);

pub(crate) struct Trial {
    pub(crate) setup: BotSetup,
    /// The league's data folder, which no bot may see.
    pub(crate) data: PathBuf,
    /// A course of the league's kind.
    pub(crate) course: Box<dyn Fn() -> Arc<Course> + Send + Sync>,
}

/// A version that can fly.
pub(super) struct Passed {
    /// Its files, as they were built.
    pub(super) files: BotFiles,
    pub(super) verdict: String,
    pub(super) output: String,
}

impl Trial {
    /// Fails unless this machine can run a stranger's program safely.
    pub(super) fn check_machine(&self) -> Result<(), String> {
        let limits = self.setup.of_uploads();
        let secret = [Some(&self.data), Some(&self.setup.home), self.setup.folders.as_ref()];
        let hidden = secret.into_iter().flatten().try_for_each(|it| limits.check_hides(it));
        hidden.and_then(|()| limits.check_machine()).map_err(|why| {
            format!("a bot that is handed in runs only in the sandbox, whatever [limits] says, and {why}")
        })
    }

    /// Tries `upload` as the bot called `name`, and has `show` called as each step begins.
    pub(super) fn run(
        &self,
        name: &str,
        file_name: &str,
        upload: &File,
        show: impl Fn(VersionState),
    ) -> Result<Passed, Unusable> {
        self.check_machine().map_err(Unusable::Machines)?;
        let sources = BotFiles::of_upload(file_name, upload)?;
        let Manifest { command, build, .. } = sources.manifest(Some(name))?;
        let (files, build_output) = match build {
            None => (sources, String::new()),
            Some(line) => {
                show(VersionState::Building);
                sources
                    .built(&line, BuildRules { sandbox: true, patience: self.setup.build_time })?
            }
        };
        show(VersionState::Racing);
        let folder = files.laid_out()?;
        let command = command.at_home(&folder.path).limited(self.setup.of_uploads());
        let race = latehome_bots::trial_race(&command, (self.course)(), LONGEST_RACE);
        let log = race.as_ref().map(|race| String::from_utf8_lossy(&race.log)).unwrap_or_default();
        let output = build_output + &printable_lines(&log.replace('\t', "    "));
        let why = match race {
            Err(StartError::Machine(shortage)) => {
                return Err(Unusable::Machines(shortage.to_string()));
            }
            Err(error) => format!("the server {error}"),
            Ok(TrialRace { fault: Some(fault), .. }) => format!("in its trial race it was {fault}"),
            Ok(race) => return Ok(Passed { files, verdict: verdict(&race), output }),
        };
        Err(Unusable::Authors(Refusal { why, output }))
    }
}

/// How a bot did in a race that it flew without a fault.
fn verdict(race: &TrialRace) -> String {
    let Some(Standing { place, outcome, crashes, .. }) = &race.result else {
        return format!("it flew the first {:.1} s of a trial race without a fault", race.seconds);
    };
    let crashes = match crashes {
        1 => "1 crash".to_owned(),
        _ => format!("{crashes} crashes"),
    };
    let against = if *place == 1 { "ahead of" } else { "behind" };
    match outcome {
        Outcome::Finished { earth, .. } => format!(
            "in its trial race it was home in {:.1} s, {against} the rookie, with {crashes}",
            earth.seconds()
        ),
        Outcome::Unfinished { .. } => {
            format!(
                "it flew its trial race without a fault, but didn't get home, and had {crashes}"
            )
        }
        Outcome::Fought { kills, deaths, .. } => format!(
            "in its trial match with the rookie it had {} and {}",
            counted(*kills as usize, "kill"),
            counted(*deaths as usize, "death")
        ),
    }
}
