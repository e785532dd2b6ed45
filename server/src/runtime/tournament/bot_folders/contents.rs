//! The files in one bot's folder. They are an author's, so nothing about them is taken on trust.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use latehome_net::names;
use ring::digest::{Context, SHA256};

const MOST_BYTES: u64 = 64 << 20;
/// With the folders among them.
const MOST_FILES: usize = 2000;
/// Of a path within the folder, in bytes. It leaves room for wherever a copy is put.
const LONGEST_PATH: usize = 800;
const VERSION_BYTES: usize = 16;
/// Tools leave these about, and change them when the bot hasn't changed.
const IGNORED: [&str; 3] = [".git", "__pycache__", ".DS_Store"];

/// A file as its folder lists it. While this stays the same, it is taken to be unchanged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Listed {
    /// Within the bot's folder.
    path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
    /// When its inode changed, which no tool can set back, in nanoseconds.
    touched: i128,
    is_executable: bool,
}

/// All of a folder's files, in the order of their paths.
pub(super) struct Contents(Vec<(Listed, Vec<u8>)>);

/// The files in `folder`, in the order of their paths, or why it can't be a bot's.
pub(super) fn list(folder: &Path) -> Result<Vec<Listed>, String> {
    let (mut files, mut unread) = (Vec::new(), vec![PathBuf::new()]);
    let (mut count, mut bytes) = (0, 0);
    while let Some(inner) = unread.pop() {
        for entry in fs::read_dir(folder.join(&inner)).map_err(|it| unreadable(&inner, &it))? {
            let entry = entry.map_err(|error| unreadable(&inner, &error))?;
            if IGNORED.iter().any(|name| entry.file_name() == *name) {
                continue;
            }
            let path = inner.join(entry.file_name());
            if path.as_os_str().len() > LONGEST_PATH {
                return Err(format!("a path in its folder is over {LONGEST_PATH} bytes long"));
            }
            let about = entry.metadata().map_err(|error| unreadable(&path, &error))?;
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

/// Whether `name` could have come from [`Contents::version`].
pub(super) fn is_version(name: &str) -> bool {
    hex::decode(name).is_ok_and(|bytes| bytes.len() == VERSION_BYTES)
}

fn fault(path: &Path, problem: &str) -> String {
    let path = Some(path).filter(|path| !path.as_os_str().is_empty()).unwrap_or(Path::new("."));
    format!("{}: {problem}", names::printable(&path.to_string_lossy()))
}

fn unreadable(path: &Path, error: &io::Error) -> String {
    fault(path, &format!("it can't be read: {}", error.kind()))
}

fn not_ordinary(path: &Path) -> String {
    fault(path, "it is a link, a pipe or a device, and a bot may have only ordinary files")
}

impl Listed {
    fn new(path: PathBuf, about: &Metadata) -> Self {
        #[cfg(unix)]
        let (touched, is_executable) = {
            use std::os::unix::fs::MetadataExt;
            let touched =
                i128::from(about.ctime()) * 1_000_000_000 + i128::from(about.ctime_nsec());
            (touched, about.mode() & 0o111 != 0)
        };
        #[cfg(not(unix))]
        let (touched, is_executable) = (0, false);
        Self { path, length: about.len(), modified: about.modified().ok(), touched, is_executable }
    }

    /// What has taken its place since it was listed isn't read, or waited for.
    fn read(&self, folder: &Path) -> Result<Vec<u8>, String> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            libc::O_NOFOLLOW | libc::O_NONBLOCK,
        );
        let mut bytes = Vec::new();
        let read = options.read(true).open(folder.join(&self.path)).and_then(|file| {
            (&file).take(self.length).read_to_end(&mut bytes)?;
            Ok(Self::new(self.path.clone(), &file.metadata()?))
        });
        match read.map_err(|error| unreadable(&self.path, &error))? == *self {
            true => Ok(bytes),
            false => Err(fault(&self.path, "it changed while it was being read")),
        }
    }
}

impl Contents {
    pub(super) fn read(folder: &Path, listing: &[Listed]) -> Result<Self, String> {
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

    /// Writes them into `folder`, and syncs them.
    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        for (listed, bytes) in &self.0 {
            let path = folder.join(&listed.path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if listed.is_executable { 0o755 } else { 0o644 },
            );
            let mut file = options.write(true).create_new(true).open(path)?;
            io::Write::write_all(&mut file, bytes)?;
            file.sync_all()?;
        }
        Ok(())
    }
}
