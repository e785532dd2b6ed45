//! A bot as its author really sends it: in a folder of a folder, among an editor's litter, with Windows
//! line endings, or with no `bot.toml`.

use std::ffi::OsStr;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::archive::{path_of, untar, unzip};
use super::folder::{OpenFolder, is_churn};
use super::{BotFiles, Content, MANIFEST, MOST_BYTES, manifest};

/// What desktops, editors and Python put beside a bot. A virtual environment works only where it was made.
const LITTER: [&str; 7] =
    ["__MACOSX", "Thumbs.db", "desktop.ini", ".idea", ".vscode", ".venv", "venv"];
/// What Notepad and careless fingers make of `bot.toml`, in lower case.
const MANIFEST_NAMES: [&str; 2] = [MANIFEST, "bot.toml.txt"];
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// How the archives that aren't read begin: RAR, 7-Zip, xz, bzip2 and Zstandard.
const OTHER_ARCHIVES: [&[u8]; 5] =
    [b"Rar!", b"7z\xbc\xaf", b"\xfd7zXZ", b"BZh", b"\x28\xb5\x2f\xfd"];
/// Where a tar archive says that it is one.
const TAR_MARK: std::ops::Range<usize> = 257..262;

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

    /// The bot in an `upload` called `name`: a zip or tar archive, or a program by itself.
    pub(crate) fn of_upload(name: &str, upload: impl Read + Seek) -> Result<Self, String> {
        let unread = |error: io::Error| format!("it can't be read: {error}");
        let (mut upload, mut start) = (BufReader::new(upload), Vec::new());
        upload.rewind().map_err(unread)?;
        upload.by_ref().take(TAR_MARK.end as u64).read_to_end(&mut start).map_err(unread)?;
        upload.rewind().map_err(unread)?;
        let files = match &start[..] {
            [] => return Err("the file is empty".to_owned()),
            [b'P', b'K', 3 | 5, 4 | 6, ..] => unzip(upload, is_litter)?,
            [0x1f, 0x8b, ..] => untar(MultiGzDecoder::new(upload), is_litter)?,
            _ if start.get(TAR_MARK) == Some(b"ustar") && start.contains(&0) => {
                untar(upload, is_litter)?
            }
            _ if OTHER_ARCHIVES.iter().any(|mark| start.starts_with(mark)) => {
                return Err(
                    "the server can't open this kind of archive: send a .zip or a .tar.gz".into()
                );
            }
            _ => {
                let mut bytes = Vec::new();
                upload.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unread)?;
                Self([(path_of(name)?, Content { is_executable: false, bytes })].into())
            }
        };
        files.made_ready()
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

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use flate2::Compression;
    use flate2::write::GzEncoder;
    use tar::{EntryType, Header};
    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    const TOML: &str = "format = 1\ncommand = './run'\n";

    fn zip(files: &[(&str, &str)]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    /// A header with any name at all, which the `tar` crate's own setter would refuse.
    fn header(name: &str, kind: EntryType, length: u64) -> Header {
        let mut header = Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(length);
        header.set_cksum();
        header
    }

    fn tar(files: &[(&str, &str)]) -> Vec<u8> {
        let mut tar = tar::Builder::new(Vec::new());
        for (name, text) in files {
            tar.append(&header(name, EntryType::Regular, text.len() as u64), text.as_bytes())
                .unwrap();
        }
        tar.into_inner().unwrap()
    }

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
        gzip.write_all(bytes).unwrap();
        gzip.finish().unwrap()
    }

    fn unpacked(name: &str, bytes: &[u8]) -> Result<BotFiles, String> {
        BotFiles::of_upload(name, Cursor::new(bytes))
    }

    #[track_caller]
    fn assert_refused(upload: &[u8], words: &str) {
        let why = unpacked("bot.zip", upload).map(drop).unwrap_err();
        assert!(why.contains(words), "{why}");
    }

    #[test]
    fn an_archive_from_any_desktop_gives_the_same_bot() {
        let file = |path: &str, is_executable, text: &str| {
            (PathBuf::from(path), Content { is_executable, bytes: text.into() })
        };
        let (script, data) = ("#!/bin/sh\nexit\n", "1\r\n2\r\n");
        let clean =
            [file("bot.toml", false, TOML), file("run", true, script), file("a/b", false, data)];
        let clean = BotFiles(clean.into());
        let macos = [
            ("my bot/bot.toml", TOML),
            ("my bot/run", script),
            ("my bot/a/b", data),
            ("my bot/.DS_Store", ""),
            ("my bot/._run", ""),
            ("__MACOSX/my bot/._bot.toml", ""),
        ];
        let windows = [
            (r"work\bot\bot.toml", TOML),
            (r"work\bot\run", "\u{feff}#!/bin/sh\r\nexit\r\n"),
            (r"work\bot\a\b", data),
            (r"work\bot\.venv\pyvenv.cfg", ""),
            (r"work\notes.txt", ""),
        ];
        let linux = [("./bot.toml", TOML), ("./run", script), ("./a/b", data), ("./.git/HEAD", "")];
        for files in [&macos[..], &windows, &linux] {
            for upload in [zip(files), tar(files), gzip(&tar(files))] {
                assert_eq!(unpacked("any name", &upload).as_ref(), Ok(&clean));
            }
        }
        assert_eq!(unpacked("", &clean.to_tar_gz().unwrap()), Ok(clean));
    }

    #[test]
    fn a_bot_with_no_manifest_is_run_by_its_language() {
        let command = |name, bytes: &[u8]| {
            unpacked(name, bytes).unwrap().manifest(Some("Ann")).unwrap().command.line
        };
        assert_eq!(command("bot (1).py", b"pass"), "python3 './bot (1).py'");
        assert_eq!(command("mine", b"#!/bin/sh"), "./mine");
        assert_eq!(
            command("", &zip(&[("a/physics.py", ""), ("a/bot.py", "")])),
            "python3 ./bot.py"
        );
        assert_eq!(command("", &zip(&[("Bot.toml.txt", TOML), ("bot.py", "")])), "./run");
        assert_refused(&zip(&[("a.py", ""), ("b.py", "")]), "it has no bot.toml");
        assert_refused(&zip(&[("a/bot.toml", TOML), ("b/bot.toml", TOML)]), "send only one bot");
    }

    #[test]
    fn a_path_that_leads_out_and_a_link_are_refused() {
        for name in ["../up", "a/../../up", r"..\up", "/root", r"C:\up"] {
            let files = [("bot.py", ""), (name, "")];
            assert_refused(&tar(&files), "leads out of the bot's folder");
            assert_refused(&zip(&files), "leads out of the bot's folder");
            assert!(unpacked(name, b"#!/bin/sh").is_err());
        }
        for kind in [EntryType::Symlink, EntryType::Link, EntryType::Fifo, EntryType::Char] {
            assert_refused(header("bot.py", kind, 0).as_bytes(), "bot.py: it is a link");
        }
        let mut linked = ZipWriter::new(Cursor::new(Vec::new()));
        linked.add_symlink("bot.py", "elsewhere", SimpleFileOptions::default()).unwrap();
        assert_refused(linked.finish().unwrap().get_ref(), "bot.py: it is a link");
        assert_refused(&tar(&[("bot.py", ""), ("bot.py/inner", "")]), "both a file and a folder");
    }

    #[test]
    fn a_bomb_is_refused_wherever_its_bulk_is() {
        let limit = "at most 2000 files and 64 MiB";
        let mebibyte = gzip(&vec![0; 1 << 20]);
        for (name, kind) in [
            ("big", EntryType::Regular),
            (".git/big", EntryType::Regular),
            ("x", EntryType::GNULongName),
        ] {
            let bomb = [gzip(header(name, kind, 1 << 30).as_bytes()), mebibyte.repeat(1024)];
            assert_refused(&bomb.concat(), limit);
        }
        let names = Vec::from_iter((0..1001).map(|number| format!("{number}/{number}")));
        let mut files = Vec::from_iter(names.iter().map(|name| (&**name, "")));
        files.push(("bot.py", ""));
        assert_refused(&tar(&files), limit);

        // This zip file says that its file has one byte.
        let mut liar = zip(&[("bot.py", &"#".repeat(100_000))]);
        while let Some(at) = liar.windows(4).position(|bytes| bytes == 100_000u32.to_le_bytes()) {
            liar[at..at + 4].copy_from_slice(&1u32.to_le_bytes());
        }
        assert_refused(&liar, "damaged");
    }

    #[test]
    fn what_is_no_whole_archive_is_refused_by_name() {
        assert_refused(b"", "empty");
        assert_refused(b"Rar!\x1a\x07", "send a .zip or a .tar.gz");
        for whole in [zip(&[("bot.py", "pass")]), gzip(&tar(&[("bot.py", "pass")]))] {
            assert_refused(&whole[..whole.len() - 4], "cut short");
        }
    }

    #[test]
    fn whatever_its_name_a_file_gets_a_path_inside_the_bot_or_none() {
        let pieces = ["", "..", ".", "/", "\\", "a", "C:", " "];
        let names = (0..4).fold(vec![String::new()], |names, _| {
            names.iter().flat_map(|name| pieces.map(|piece| format!("{name}{piece}"))).collect()
        });
        let paths = Vec::from_iter(names.iter().flat_map(|name| path_of(name)));
        let mut parts = paths.iter().flat_map(|path| path.components());
        assert!(
            paths.len() > 1000 && parts.all(|it| matches!(it, std::path::Component::Normal(_)))
        );
    }
}
