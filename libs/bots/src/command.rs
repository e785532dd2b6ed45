//! How to start a bot.

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// A program and its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotCommand {
    pub(super) program: String,
    pub(super) arguments: Vec<String>,
    /// Where it runs.
    pub(super) folder: PathBuf,
}

impl FromStr for BotCommand {
    type Err = &'static str;

    /// Splits `line` into words as a shell would. Nothing is expanded.
    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let mut words = shlex::split(line).ok_or("it has a quote that isn't closed")?.into_iter();
        let program = words.next().ok_or("it is empty")?;
        Ok(Self { program, arguments: words.collect(), folder: ".".into() })
    }
}

impl BotCommand {
    /// The same command, run in `folder` rather than the working directory.
    #[must_use]
    pub fn within(self, folder: &Path) -> Self {
        Self { folder: Path::new(".").join(folder), ..self }
    }

    /// Where its program is, as a shell in its folder would find it.
    pub fn locate(&self) -> io::Result<PathBuf> {
        let folder = std::path::absolute(&self.folder)?;
        which::which_in(&self.program, std::env::var_os("PATH"), folder).map_err(|_| {
            let words = format!(
                "can't run `{}`: there is no such program, or it isn't executable",
                self.program
            );
            io::Error::new(io::ErrorKind::NotFound, words)
        })
    }

    /// The name of the last file that it mentions, or else of its program.
    pub fn name(&self) -> String {
        let script = self.arguments.iter().rfind(|word| Path::new(word).is_file());
        let path = Path::new(script.unwrap_or(&self.program));
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_split_as_a_shell_would_and_named_after_its_last_file() {
        let command: BotCommand = "/bin/env 'two words' src/lib.rs --depth 3".parse().unwrap();
        assert_eq!(
            (command.arguments[0].as_str(), command.name().as_str()),
            ("two words", "lib.rs")
        );
        assert_eq!("./bots/dart --fast".parse::<BotCommand>().unwrap().name(), "dart");
        assert!(
            "python3 'bot.py".parse::<BotCommand>().is_err() && " ".parse::<BotCommand>().is_err()
        );
    }
}
