//! What flies a ship, and the command that starts a bot.

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use latehome_shared::pilot::PilotKind;

use crate::{Limits, Shortage, StartError, sandbox};

/// What flies a ship that no person does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Driver {
    /// A built-in pilot.
    BuiltIn(PilotKind),
    /// Another program.
    Command(BotCommand),
}

/// A program and its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotCommand {
    /// The command as it was written.
    pub line: String,
    pub(crate) program: String,
    pub(crate) arguments: Vec<String>,
    /// The folder in which the program runs.
    pub(crate) folder: PathBuf,
    /// Whether all of that folder is the bot's, or only what its command names.
    pub owns_folder: bool,
    /// What the bot may see and use.
    pub limits: Limits,
    /// Whether it builds a bot, and so needs to write beside its files.
    pub(crate) is_build: bool,
}

impl FromStr for BotCommand {
    type Err = &'static str;

    /// Splits `line` into words as a shell would. Nothing is expanded.
    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let words = if cfg!(windows) { split_for_windows(line) } else { shlex::split(line) };
        let mut words = words.ok_or("it has a quote that isn't closed")?.into_iter();
        let program = words.next().ok_or("it is empty")?;
        Ok(Self {
            line: line.to_owned(),
            program,
            arguments: words.collect(),
            folder: ".".into(),
            owns_folder: false,
            limits: Limits::default(),
            is_build: false,
        })
    }
}

/// On Windows a backslash separates folders, and escapes nothing but a double quote.
fn split_for_windows(line: &str) -> Option<Vec<String>> {
    // No argument can hold a NUL, so it can stand in for a backslash while the line is split.
    let words = shlex::split(&line.replace('\\', "\0").replace("\0\"", "\\\""))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

impl BotCommand {
    /// The same command, run in `folder` rather than the working directory. Others keep files there
    /// too, so a sandbox or a worker gives it only those that it names.
    #[must_use]
    pub fn within(self, folder: &Path) -> Self {
        Self { folder: Path::new(".").join(folder), ..self }
    }

    /// The same command, run in a `folder` that is all its own.
    #[must_use]
    pub fn at_home(self, folder: &Path) -> Self {
        Self { owns_folder: true, ..self.within(folder) }
    }

    /// The same command, under `limits`.
    #[must_use]
    pub fn limited(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Where the program is, as a shell in its folder would find it, and in its sandbox if it has one.
    pub fn locate(&self) -> Result<PathBuf, StartError> {
        let folder = std::path::absolute(&self.folder)
            .map_err(|error| Shortage::new(self, error.to_string()))?;
        let is_sandboxed = self.limits.sandbox;
        let path =
            if is_sandboxed { Some(sandbox::search_path()) } else { std::env::var_os("PATH") };
        let search = |name: &str| {
            let find = |name| which::which_in_all(name, path.as_ref(), &folder);
            Vec::from_iter(spellings(name, cfg!(windows)).into_iter().flat_map(find).flatten())
        };
        let found = match self.program.as_str() {
            "python3" | "python" if cfg!(windows) => python_on_windows(&self.program, search),
            program => search(program).into_iter().next(),
        };
        let named = Path::new(&self.program);
        // What lies above a copy of a bot's folder differs from one machine to the next.
        let climbs = named.components().any(|part| part == Component::ParentDir);
        if climbs && (is_sandboxed || self.owns_folder) {
            return Err(self.unrunnable("its path can't have `..` in it"));
        }
        let is_hidden = is_sandboxed && named.is_absolute() && !sandbox::is_shown(named);
        let cause = if found.is_none() && !search(&format!("./{}", self.program)).is_empty() {
            "a program in its own folder needs `./` before its name"
        } else if is_sandboxed {
            "there is no such program in the sandbox, which shows only the system and the bot's own \
             files, or it isn't executable"
        } else {
            "there is no such program, or it isn't executable"
        };
        found.filter(|_| !is_hidden).ok_or(self.unrunnable(cause))
    }

    pub(crate) fn unrunnable(&self, cause: &'static str) -> StartError {
        StartError::Bot(self.program.clone(), cause)
    }

    /// A name for the bot: that of the last file in the command, or else that of the program.
    pub fn name(&self) -> String {
        let script = self.arguments.iter().rfind(|word| Path::new(word).is_file());
        let path = Path::new(script.unwrap_or(&self.program));
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }
}

/// The ways of writing the program `name` by which to look for it, in order. Windows looks in the
/// working folder before it tries `PATH`.
fn spellings(name: &str, is_windows: bool) -> Vec<PathBuf> {
    let here = is_windows.then(|| Path::new(".").join(name));
    here.into_iter().chain([name.into()]).collect()
}

/// Windows keeps a `python3` and a `python` in its `WindowsApps` folder, which only advertise the
/// Store unless Python was installed from there. Python's own installer provides `python` and `py`,
/// but no `python3`. So any of those outside that folder comes first.
fn python_on_windows(asked: &str, search: impl Fn(&str) -> Vec<PathBuf>) -> Option<PathBuf> {
    let found = [asked, "python", "py"].into_iter().flat_map(search);
    found.min_by_key(|path| path.parent().is_some_and(|folder| folder.ends_with("WindowsApps")))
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

    #[cfg(unix)]
    #[test]
    fn a_program_above_a_bots_own_folder_is_the_bots_fault_on_every_machine() {
        let command: BotCommand = "../bin/env".parse().unwrap();
        assert!(command.clone().within(Path::new("/usr/lib")).locate().is_ok());
        let at_home = command.at_home(Path::new("/usr/lib")).locate();
        assert!(matches!(at_home, Err(StartError::Bot { .. })));
    }

    #[cfg(unix)]
    #[test]
    fn a_bare_name_is_found_in_the_working_folder_on_windows_and_elsewhere_gets_advice() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy("/bin/sh", folder.path().join("bot.exe")).unwrap();
        let find = |name| which::which_in(name, Some("/usr/bin"), folder.path()).ok();
        let on_windows = spellings("bot.exe", true).into_iter().find_map(find);
        assert_eq!(on_windows, Some(folder.path().join("bot.exe")));
        let here = "bot.exe".parse::<BotCommand>().unwrap().within(folder.path()).locate();
        assert!(here.unwrap_err().to_string().contains("needs `./` before its name"));
    }

    #[test]
    fn on_windows_a_path_keeps_its_backslashes() {
        let line = r#""C:\Program Files\py.exe" .\bots\new.py '\\host\a b' "say \"hi\"""#;
        assert_eq!(
            split_for_windows(line).unwrap(),
            [r"C:\Program Files\py.exe", r".\bots\new.py", r"\\host\a b", r#"say "hi""#]
        );
    }

    #[test]
    fn on_windows_an_installed_python_comes_before_the_stores_stub() {
        let chosen = |installed: &[&str]| {
            let paths = installed.iter().map(PathBuf::from);
            python_on_windows("python3", |name| {
                paths.clone().filter(|path| path.ends_with(name)).collect()
            })
        };
        let stubs = ["WindowsApps/python3", "WindowsApps/python"];
        assert_eq!(chosen(&[stubs[0], stubs[1], "Py313/python"]), Some("Py313/python".into()));
        assert_eq!(chosen(&[stubs[0], stubs[1], "Windows/py"]), Some("Windows/py".into()));
        assert_eq!(chosen(&stubs), Some(stubs[0].into()));
    }
}
