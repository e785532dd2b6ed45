//! The builds of the bots in a `bots` folder. They run in the background, so that no round waits for one.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use latehome_bots::{BuildRules, Limits};
use parking_lot::{Condvar, Mutex};

use crate::bot_files::{BotFiles, Unusable, in_background};
use crate::tournament::FolderFault;

/// How much of a failed build's output is told.
const OUTPUT_TOLD: usize = 1500;
/// How long after this machine has failed a build it is tried again.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// Each build that has left no copy yet, by the version of its sources.
#[derive(Clone, Default)]
pub(super) struct Builds {
    all: Arc<Mutex<HashMap<String, Build>>>,
    ended: Arc<Condvar>,
}

enum Build {
    Running,
    Failed { problem: String, retry_at: Option<Instant> },
}

impl Builds {
    /// Builds `sources` by the shell's `line`, and keeps what that leaves as the folder `copy`. If `rules`
    /// don't demand the sandbox, it is still used wherever it can be had.
    pub(super) fn start(&self, sources: BotFiles, line: String, rules: BuildRules, copy: PathBuf) {
        let (builds, version) = (self.clone(), sources.version());
        self.all.lock().insert(version.clone(), Build::Running);
        in_background(move || {
            let sandbox = rules.sandbox || Limits::CONTAINED.check_machine().is_ok();
            let built = sources.built(&line, BuildRules { sandbox, ..rules });
            // Holding the lock keeps the draft from being swept away.
            let mut all = builds.all.lock();
            match built.and_then(|(files, _)| files.keep_as(&copy)) {
                Ok(()) => all.remove(&version),
                Err(Unusable::Authors(refusal)) => {
                    let problem = refusal.in_brief(OUTPUT_TOLD);
                    all.insert(version, Build::Failed { problem, retry_at: None })
                }
                Err(Unusable::Machines(why)) => {
                    let problem = format!("the server couldn't build it: {why}");
                    let retry_at = Some(Instant::now() + RETRY_AFTER);
                    all.insert(version, Build::Failed { problem, retry_at })
                }
            };
            builds.ended.notify_all();
        });
    }

    /// Fails if `version` is being built, or can't be.
    pub(super) fn check(&self, version: &str) -> Result<(), FolderFault> {
        match self.all.lock().get(version) {
            Some(Build::Running) => Err(FolderFault::Building),
            Some(Build::Failed { problem, retry_at })
                if retry_at.is_none_or(|time| Instant::now() < time) =>
            {
                Err(FolderFault::Broken(problem.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Waits until no version that `is_needed` is being built.
    pub(super) fn wait_for(&self, is_needed: impl Fn(&String) -> bool) {
        self.ended.wait_while(&mut self.all.lock(), |all| {
            all.iter().any(|(version, build)| matches!(build, Build::Running) && is_needed(version))
        });
    }

    /// Forgets the failures of all but the `wanted` versions, and calls `sweep` while no copy is being written.
    pub(super) fn tidy(&self, wanted: &BTreeSet<String>, sweep: impl FnOnce()) {
        let mut all = self.all.lock();
        all.retain(|version, build| matches!(build, Build::Running) || wanted.contains(version));
        sweep();
    }
}
