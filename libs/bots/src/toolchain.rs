//! Showing builds the Rust that rustup has installed. That is in a home folder, which a sandbox hides.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use crate::files::FolderCopy;

/// What a build needs of a toolchain.
const PARTS: [&str; 2] = ["bin", "lib"];

/// The folder of the toolchain that `rustc` runs, if it is one of rustup's.
pub(crate) fn of_rustup() -> Option<PathBuf> {
    let asked =
        Command::new("rustc").args(["--print", "sysroot"]).current_dir("/").output().ok()?;
    let folder = PathBuf::from(str::from_utf8(&asked.stdout).ok()?.trim_end());
    folder.parent()?.ends_with("toolchains").then_some(folder)
}

/// A temporary folder of hard links to `toolchain`'s files. Root's sandboxes are run by `nobody`, who can
/// reach that though not root's home. It fails if the two are on different disks.
pub(crate) fn linked(toolchain: &Path) -> io::Result<FolderCopy> {
    let links = FolderCopy::empty()?;
    for entry in PARTS.into_iter().flat_map(|part| WalkDir::new(toolchain.join(part))) {
        let entry = entry?;
        let name = entry.path().strip_prefix(toolchain).map_err(io::Error::other)?;
        if !entry.file_type().is_dir() {
            fs::hard_link(entry.path(), links.place_for(name)?)?;
        }
    }
    Ok(links)
}
