//! Reaching what is in an author's folder without passing through a link.
//!
//! An author may swap any folder for a link at any moment, so a path that has been checked can't be
//! trusted afterwards. On Unix each step is taken from a folder that is already open.

pub(super) use system::{Opened, is_refusal};

#[cfg(unix)]
mod system {
    use std::ffi::{OsStr, OsString};
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;

    use rustix::fs::{CWD, Dir, Mode, OFlags, openat};
    use rustix::io::Errno;

    /// A file or a folder. It stays the same one, whatever becomes of its name.
    pub(crate) struct Opened(File);

    impl Opened {
        /// Only the last part of `path` is an author's, so the rest may have links.
        pub(crate) fn at(path: &Path) -> io::Result<Self> {
            Self::within(CWD, path)
        }

        /// Opens `path`, which is within this folder.
        pub(crate) fn open(&self, path: &Path) -> io::Result<Self> {
            let this = Self(self.0.try_clone()?);
            path.iter().try_fold(this, |folder, part| Self::within(folder.0, Path::new(part)))
        }

        fn within(folder: impl AsFd, path: &Path) -> io::Result<Self> {
            // Without `NONBLOCK`, opening a pipe would wait for a writer.
            let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
            Ok(Self(openat(folder, path, flags, Mode::empty())?.into()))
        }

        /// The names of what is in this folder.
        pub(crate) fn names(&self) -> io::Result<impl Iterator<Item = io::Result<OsString>>> {
            let names = Dir::read_from(&self.0)?
                .map(|entry| Ok(OsStr::from_bytes(entry?.file_name().to_bytes()).to_owned()));
            Ok(names.filter(|name| !name.as_ref().is_ok_and(|name| name == "." || name == "..")))
        }

        pub(crate) fn metadata(&self) -> io::Result<Metadata> {
            self.0.metadata()
        }

        pub(crate) fn into_file(self) -> io::Result<File> {
            Ok(self.0)
        }
    }

    /// Whether `error` means that a link or a socket was met.
    pub(crate) fn is_refusal(error: &io::Error) -> bool {
        matches!(Errno::from_io_error(error), Some(Errno::LOOP | Errno::NXIO))
    }
}

/// Windows has no sandbox, so its bots can read the organiser's files anyway. Checking paths will do.
#[cfg(not(unix))]
mod system {
    use std::ffi::OsString;
    use std::fs::{File, Metadata};
    use std::io;
    use std::path::{Path, PathBuf};

    pub(crate) struct Opened(PathBuf);

    impl Opened {
        pub(crate) fn at(path: &Path) -> io::Result<Self> {
            match path.is_symlink() {
                true => Err(io::ErrorKind::Unsupported.into()),
                false => Ok(Self(path.to_owned())),
            }
        }

        pub(crate) fn open(&self, path: &Path) -> io::Result<Self> {
            Self::at(&self.0.join(path))
        }

        pub(crate) fn names(&self) -> io::Result<impl Iterator<Item = io::Result<OsString>>> {
            Ok(self.0.read_dir()?.map(|entry| Ok(entry?.file_name())))
        }

        pub(crate) fn metadata(&self) -> io::Result<Metadata> {
            self.0.symlink_metadata()
        }

        pub(crate) fn into_file(self) -> io::Result<File> {
            File::open(self.0)
        }
    }

    pub(crate) fn is_refusal(error: &io::Error) -> bool {
        error.kind() == io::ErrorKind::Unsupported
    }
}
