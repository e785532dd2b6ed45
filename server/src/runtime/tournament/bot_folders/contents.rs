//! The files in one bot's folder. They are an author's, so nothing about them is taken on trust.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use latehome_shared::names;
use ring::digest::{Context, SHA256};

use super::no_links::{self, Opened};

const MOST_BYTES: u64 = 64 << 20;
/// The most files in a bot's folder, counting its folders too.
const MOST_FILES: usize = 2000;
/// The most bytes in a path within the folder. That leaves room for wherever a copy is put.
const LONGEST_PATH: usize = 800;
const VERSION_BYTES: usize = 16;
/// Names that are left out of a bot, since tools change them when the bot hasn't changed.
const IGNORED: [&str; 3] = [".git", "__pycache__", ".DS_Store"];

/// A file as its folder lists it. While this stays the same, it is taken to be unchanged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Listed {
    /// The file's path within the bot's folder.
    path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
    /// When its inode changed, which no tool can set back, in nanoseconds.
    touched: i128,
    is_executable: bool,
}

/// All of a folder's files, in the order of their paths.
pub(super) struct FolderContents(Vec<(Listed, Vec<u8>)>);

/// The files in `folder`, in the order of their paths, or why it can't be a bot's.
pub(super) fn list(folder: &Opened) -> Result<Vec<Listed>, String> {
    let (mut files, mut unread) = (Vec::new(), vec![PathBuf::new()]);
    let (mut count, mut bytes) = (0, 0);
    while let Some(inner) = unread.pop() {
        let unlisted = |error| unreadable(&inner, &error);
        let opened = folder.open(&inner).map_err(unlisted)?;
        for name in opened.names().map_err(unlisted)? {
            let name = name.map_err(unlisted)?;
            if IGNORED.iter().any(|ignored| name == *ignored) {
                continue;
            }
            let path = inner.join(&name);
            if path.as_os_str().len() > LONGEST_PATH {
                return Err(format!("a path in its folder is over {LONGEST_PATH} bytes long"));
            }
            let about = opened.open(Path::new(&name)).and_then(|entry| entry.metadata());
            let about = about.map_err(|error| unreadable(&path, &error))?;
            if about.is_dir() {
                unread.push(path);
            } else if about.is_file() {
                bytes = about.len().saturating_add(bytes);
                files.push(Listed::new(path, &about));
            } else {
                return Err(not_ordinary(&path));
            }
            count += 1;
            if count > MOST_FILES || bytes > MOST_BYTES {
                let mib = MOST_BYTES >> 20;
                return Err(format!("a bot's folder has at most {MOST_FILES} files and {mib} MiB"));
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Whether `name` could have come from [`FolderContents::version`].
pub(super) fn is_version(name: &str) -> bool {
    hex::decode(name).is_ok_and(|bytes| bytes.len() == VERSION_BYTES)
}

fn fault(path: &Path, problem: &str) -> String {
    match path.as_os_str().is_empty() {
        true => problem.to_owned(),
        false => format!("{}: {problem}", names::printable(&path.to_string_lossy())),
    }
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> String {
    match no_links::is_refusal(error) {
        true => not_ordinary(path),
        false => fault(path, &format!("it can't be read: {}", error.kind())),
    }
}

fn not_ordinary(path: &Path) -> String {
    let why =
        "it is a link, a pipe or a device, and a bot may have only ordinary files and folders";
    fault(path, why)
}

impl Listed {
    fn new(path: PathBuf, about: &Metadata) -> Self {
        #[cfg(unix)]
        let (touched, is_executable) = {
            let touched =
                i128::from(about.ctime()) * 1_000_000_000 + i128::from(about.ctime_nsec());
            (touched, about.mode() & 0o111 != 0)
        };
        #[cfg(not(unix))]
        let (touched, is_executable) = (0, false);
        Self { path, length: about.len(), modified: about.modified().ok(), touched, is_executable }
    }

    /// The file's bytes. It fails if the file has changed or been replaced since it was listed.
    fn read(&self, folder: &Opened) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let read = folder.open(&self.path).and_then(Opened::into_file).and_then(|file| {
            (&file).take(self.length).read_to_end(&mut bytes)?;
            Ok(Self::new(self.path.clone(), &file.metadata()?))
        });
        match read.map_err(|error| unreadable(&self.path, &error))? == *self {
            true => Ok(bytes),
            false => Err(fault(&self.path, "it changed while it was being read")),
        }
    }
}

impl FolderContents {
    pub(super) fn read(folder: &Opened, listing: &[Listed]) -> Result<Self, String> {
        let files = listing.iter().map(|file| Ok((file.clone(), file.read(folder)?)));
        files.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn file(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find(|(file, _)| file.path == Path::new(name)).map(|(_, bytes)| &bytes[..])
    }

    /// A hash that only another name, mode or content of a file changes.
    pub(super) fn version(&self) -> String {
        let mut hash = Context::new(&SHA256);
        for (Listed { path, is_executable, .. }, bytes) in &self.0 {
            for part in [path.as_os_str().as_encoded_bytes(), &[u8::from(*is_executable)], bytes] {
                hash.update(&(part.len() as u64).to_le_bytes());
                hash.update(part);
            }
        }
        hex::encode(&hash.finish().as_ref()[..VERSION_BYTES])
    }

    /// Writes the files into `folder`, and syncs them.
    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        for (listed, bytes) in &self.0 {
            let path = folder.join(&listed.path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut options = File::options();
            #[cfg(unix)]
            options.mode(if listed.is_executable { 0o755 } else { 0o644 });
            let mut file = options.write(true).create_new(true).open(path)?;
            io::Write::write_all(&mut file, bytes)?;
            file.sync_all()?;
        }
        Ok(())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_is_swapped_for_a_link_at_any_step_leads_to_nothing_outside() {
        let scratch = tempfile::tempdir().unwrap();
        let path = |name| scratch.path().join(name);
        for (folder, text) in [("bot/inner", "the bot's"), ("private/inner", "the organiser's")] {
            fs::create_dir_all(path(folder)).unwrap();
            fs::write(path(folder).join("file"), text).unwrap();
        }
        let swap = |folder, target, aside| {
            fs::rename(path(folder), path(aside)).unwrap();
            std::os::unix::fs::symlink(path(target), path(folder)).unwrap();
        };
        let bot = Opened::at(&path("bot")).unwrap();
        swap("bot", "private", "moved");
        assert!(Opened::at(&path("bot")).is_err_and(|error| no_links::is_refusal(&error)));
        let contents = FolderContents::read(&bot, &list(&bot).unwrap()).unwrap();
        assert_eq!(contents.file("inner/file").unwrap(), b"the bot's");

        // This is the listing that a link would have given, had it been followed.
        let listing = list(&Opened::at(&path("private")).unwrap()).unwrap();
        swap("moved/inner", "private/inner", "aside");
        assert!(list(&bot).unwrap_err().starts_with("inner: it is a link"));
        assert!(
            FolderContents::read(&bot, &listing).is_err_and(|why| why.contains("it is a link"))
        );
    }
}
