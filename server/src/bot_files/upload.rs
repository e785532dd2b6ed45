//! A bot as its author really sends it: in a folder of a folder, among an editor's litter, with Windows
//! line endings, or with no `bot.toml`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::folder::{OpenFolder, is_churn};
use super::{BotFiles, Content, MANIFEST, manifest};

/// What desktops, editors and Python put beside a bot. A virtual environment works only where it was made.
const LITTER: [&str; 7] =
    ["__MACOSX", "Thumbs.db", "desktop.ini", ".idea", ".vscode", ".venv", "venv"];
/// What Notepad and careless fingers make of `bot.toml`, in lower case.
const MANIFEST_NAMES: [&str; 2] = [MANIFEST, "bot.toml.txt"];
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// How a program with no `bot.toml` is built and run. `FILE` stands for its main file.
struct Language {
    extension: &'static str,
    build: Option<&'static str>,
    command: &'static str,
}

const LANGUAGES: [Language; 8] = [
    Language { extension: "py", build: None, command: "python3 FILE" },
    Language { extension: "js", build: None, command: "node FILE" },
    Language { extension: "mjs", build: None, command: "node FILE" },
    Language { extension: "sh", build: None, command: "sh FILE" },
    Language { extension: "java", build: None, command: "java FILE" },
    Language { extension: "c", build: Some("cc -O2 -o bot ./*.c -lm"), command: "./bot" },
    Language { extension: "cpp", build: Some("c++ -O2 -o bot ./*.cpp"), command: "./bot" },
    Language {
        extension: "rs",
        build: Some("rustc --edition 2021 -O --crate-name bot FILE"),
        command: "./bot",
    },
];

fn is_litter(name: &OsStr) -> bool {
    is_churn(name)
        || name.as_encoded_bytes().starts_with(b"._")
        || LITTER.iter().any(|it| name == *it)
}

impl BotFiles {
    /// The bot in a folder that its author has named.
    pub(crate) fn of_own_folder(path: &Path) -> Result<Self, String> {
        let real = path.canonicalize().ok().filter(|real| real.is_dir());
        let real = real.ok_or("there is no such folder".to_owned())?;
        OpenFolder::without(&real, is_litter)?.read()?.made_ready()
    }

    /// The files as the bot is run from them, with a `bot.toml` at their top.
    fn made_ready(self) -> Result<Self, String> {
        let top = self.top()?;
        let within = self.0.into_iter().filter_map(|(path, content)| {
            let path = path.strip_prefix(&top).ok()?.to_owned();
            let content = content.fit_to_run(&path);
            Some((path, content))
        });
        let mut files = Self(within.collect());
        if files.file(MANIFEST).is_none() {
            let misnamed = files
                .0
                .keys()
                .find(|path| *path == Path::new(file_name(path)) && is_manifest(path));
            let content = match misnamed {
                Some(path) => files.0[path].clone(),
                None => Content { is_executable: false, bytes: files.guess_manifest()?.into() },
            };
            files.0.insert(MANIFEST.into(), content);
        }
        files.folders()?;
        Ok(files)
    }

    /// The folder that is the bot's: that of the uppermost `bot.toml`, or else the one that has every file.
    fn top(&self) -> Result<PathBuf, String> {
        let folder_of = |path: &Path| path.parent().unwrap_or(Path::new("")).to_owned();
        let mut folders =
            Vec::from_iter(self.0.keys().filter(|it| is_manifest(it)).map(|it| folder_of(it)));
        folders.sort_by_key(|folder| folder.iter().count());
        if let Some(top) = folders.first() {
            return match folders.iter().all(|folder| folder.starts_with(top)) {
                true => Ok(top.clone()),
                false => Err(format!("it has a {MANIFEST} in several folders: send only one bot")),
            };
        }
        let first = folder_of(self.0.keys().next().ok_or("it has no files".to_owned())?);
        let top = first.ancestors().find(|top| self.0.keys().all(|path| path.starts_with(top)));
        Ok(top.unwrap_or(Path::new("")).to_owned())
    }

    /// A `bot.toml` for the only program at the top, or the one that is called `bot` or `main`.
    fn guess_manifest(&self) -> Result<String, String> {
        let programs = Vec::from_iter(self.0.iter().filter_map(|(path, content)| {
            let name = path.to_str().filter(|name| *name == file_name(path))?;
            let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
            let language = LANGUAGES.iter().find(|it| it.extension.eq_ignore_ascii_case(extension));
            (language.is_some() || content.is_program()).then_some((name, stem, language))
        }));
        let called = |wanted| {
            // A source comes before what was built from it on its author's machine.
            let found = programs.iter().filter(|(_, stem, _)| stem.eq_ignore_ascii_case(wanted));
            found.min_by_key(|(.., language)| language.is_none())
        };
        let only = programs.first().filter(|_| programs.len() == 1);
        let &(name, _, language) = only.or(called("bot")).or(called("main")).ok_or(format!(
            "it has no {MANIFEST}, and no file such as bot.py, bot.js, bot.c or bot.rs. Add a \
             {MANIFEST} with these two lines:\nformat = 1\ncommand = \"what starts your bot\""
        ))?;
        let file = format!("./{name}");
        let file =
            shlex::try_quote(&file).map_err(|_| "a file's name has a NUL in it".to_owned())?;
        let line = |key: &str, pattern: &str| {
            format!("{key} = {}\n", toml::Value::from(pattern.replace("FILE", &file)))
        };
        let build = language.and_then(|it| it.build).map(|build| line("build", build));
        let command = line("command", language.map_or("FILE", |it| it.command));
        Ok(format!("format = {}\n{}{command}", manifest::FORMAT, build.unwrap_or_default()))
    }
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

fn is_manifest(path: &Path) -> bool {
    MANIFEST_NAMES.iter().any(|name| name.eq_ignore_ascii_case(file_name(path)))
}

impl Content {
    /// Whether Linux could run the file by its name.
    fn is_program(&self) -> bool {
        self.bytes.starts_with(b"#!") || self.bytes.starts_with(b"\x7fELF")
    }

    /// Undoes what Windows does to a program. It forgets that the file may be run, and saves a script in a
    /// way that no shell can read. Any other file is left as it is, since it may be data.
    fn fit_to_run(mut self, path: &Path) -> Self {
        let unmarked = self.bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.bytes);
        let name = file_name(path).to_lowercase();
        if (unmarked.starts_with(b"#!") || name.ends_with(".sh") || name == "makefile")
            && let Ok(text) = str::from_utf8(unmarked)
        {
            self.bytes = text.replace("\r\n", "\n").into();
        }
        self.is_executable |= self.is_program();
        self
    }
}
