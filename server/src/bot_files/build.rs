//! Turning a bot's sources into the files that it runs from.

use std::num::NonZero;
use std::path::Path;
use std::sync::LazyLock;

use latehome_bots::{BuildError, BuildRules, Built};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::folder::{OpenFolder, is_churn};
use super::{BotFiles, MANIFEST, Unusable, archive};

/// What is wrong with a bot, for its author.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refusal {
    pub(crate) why: String,
    /// What the build or the bot printed.
    pub(crate) output: String,
}

impl Refusal {
    /// The reason, and below it up to `length` characters of the output.
    pub(crate) fn in_brief(&self, length: usize) -> String {
        format!("{}\n{}", self.why, abridged(&self.output, length)).trim_end().to_owned()
    }
}

/// The two ends of a long `output`. A compiler's first error is the one that matters, and a program's last.
pub(crate) fn abridged(output: &str, length: usize) -> String {
    let output = output.trim_end();
    if output.len() <= length {
        return output.to_owned();
    }
    let head = &output[..output.floor_char_boundary(length / 2)];
    let tail = &output[output.ceil_char_boundary(output.len() - length / 2)..];
    format!("{head}\n[…]\n{tail}")
}

impl BotFiles {
    /// The files that the shell's `line` leaves when it is run among these, and what it printed.
    pub(crate) fn built(&self, line: &str, rules: BuildRules) -> Result<(Self, String), Unusable> {
        let folder = self.laid_out()?;
        let built = latehome_bots::build(line, &folder.path, rules, archive::LONGEST_TAR as usize);
        let Built { output, archive } = built.map_err(|error| match error {
            BuildError::Machine(why) => Unusable::Machines(why),
            BuildError::Failed { why, output } => Unusable::Authors(Refusal { why, output }),
        })?;
        let left = match archive {
            Some(tar) => archive::untar(&tar[..], is_churn),
            None => OpenFolder::at(&folder.path).and_then(|folder| folder.read()),
        };
        let left = left.and_then(|mut files| {
            // A build doesn't get to change what the bot is called, or how it is run.
            let manifest = self.0.get_key_value(Path::new(MANIFEST));
            files.0.extend(manifest.map(|(path, content)| (path.clone(), content.clone())));
            files.folders()?;
            Ok(files)
        });
        match left {
            Ok(files) => Ok((files, output)),
            Err(why) => {
                let why = format!("what its build leaves can't be kept: {why}");
                Err(Unusable::Authors(Refusal { why, output }))
            }
        }
    }
}

/// Does slow work on a bot, in its turn, on a thread that no race waits for. There are two such threads at
/// least, so that one endless build doesn't keep every other author waiting.
pub(crate) fn in_background(work: impl FnOnce() + Send + 'static) {
    static BUILDERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let builders = ThreadPoolBuilder::new().num_threads((cores / 2).clamp(2, 8));
        builders.thread_name(|_| "build".into()).panic_handler(drop).build().ok()
    });
    match &*BUILDERS {
        Some(builders) => builders.spawn_fifo(work),
        None => work(),
    }
}
