//! The folder that a site is exported to. It may hold an earlier export, and its owner's own files.
//!
//! A list in the folder names each file that an export wrote, with a digest of what it wrote. Only a
//! file that still matches the list is ever replaced or removed. A file is listed before it is
//! written, so an export that was cut short can be run again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use latehome_formats::{FileError, disk};
use latehome_shared::random::Digest;
use parking_lot::Mutex;
use rayon::prelude::*;

const LIST: &str = ".latehome-site";
/// The list's first line. Each line after it has a digest in hexadecimal, a space and a file's name.
const HEADING: &str = "latehome site, format 1";

/// The digests of files, by their names within the folder.
type Digests = BTreeMap<String, u64>;

pub(super) struct SiteFolder {
    path: PathBuf,
    /// The names of the files that the new site may have.
    wanted: BTreeSet<String>,
    /// The files that are as an export left them.
    own: Mutex<Digests>,
    /// The list, open for adding to.
    list: Mutex<File>,
}

impl SiteFolder {
    /// Opens the folder for a site with the `wanted` files. If anyone else's file is in the way of one of
    /// them, nothing is changed.
    pub(super) fn open(path: &Path, wanted: BTreeSet<String>) -> Result<Self, FileError> {
        if path.exists() && !path.is_dir() {
            return Err(FileError::new(path, "it is a file").advising("give --html a folder"));
        }
        let listed = read_list(&path.join(LIST))?.into_par_iter();
        let own: Digests =
            listed.filter(|(name, digest)| digest_of(&path.join(name)) == Some(*digest)).collect();
        let mut others = wanted.iter().filter(|name| !own.contains_key(*name));
        if let Some(name) = others.find(|name| holds_something(&path.join(name))) {
            let problem =
                "no export wrote this, or it has been changed since, so it isn't replaced";
            let advice = "move it away, or give --html another folder";
            return Err(FileError::new(&path.join(name), problem).advising(advice));
        }
        let list = write_list(&path.join(LIST), &own)?;
        Ok(Self { path: path.to_owned(), wanted, own: own.into(), list: list.into() })
    }

    /// Writes one of the wanted files. One that is right already keeps its date, so it needn't be
    /// uploaded again.
    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), FileError> {
        assert!(self.wanted.contains(name), "{name} wasn't checked when the folder was opened");
        let (path, digest) = (self.path.join(name), digest(bytes));
        if self.own.lock().insert(name.to_owned(), digest) == Some(digest) {
            return Ok(());
        }
        let listed = self.list.lock().write_all(line(name, digest).as_bytes());
        listed.and_then(|()| replace(&path, bytes)).map_err(|why| unwritable(&path, &why))
    }

    /// Removes what an earlier export wrote, and this site has no place for.
    pub(super) fn finish(self) -> Result<(), FileError> {
        drop(self.list);
        let mut own = self.own.into_inner();
        own.retain(|name, _| self.wanted.contains(name) || remove(&self.path, name).is_err());
        write_list(&self.path.join(LIST), &own).map(drop)
    }
}

fn unwritable(path: &Path, error: &io::Error) -> FileError {
    FileError::new(path, format!("it can't be written: {error}"))
}

fn digest(bytes: &[u8]) -> u64 {
    Digest::default().bytes(bytes).finish()
}

/// The digest of the ordinary file at `path`, if there is one.
fn digest_of(path: &Path) -> Option<u64> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    Some(digest(&fs::read(path).ok()?))
}

/// An empty file is all that an interrupted write leaves, and has nothing to lose.
fn holds_something(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| !it.is_file() || it.len() > 0)
}

/// This doesn't wait for the disk, since a site has thousands of files and can be written again.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A backup may share the old file by a hard link, so that is never written into.
    if fs::remove_file(path).is_err() {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
    }
    let written = File::create_new(path)?.write_all(bytes);
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

/// Removes a file, and the folders within `top` that this leaves empty.
fn remove(top: &Path, name: &str) -> io::Result<()> {
    let path = top.join(name);
    fs::remove_file(&path)?;
    let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != top);
    folders.try_for_each(fs::remove_dir).ok();
    Ok(())
}

fn line(name: &str, digest: u64) -> String {
    format!("{digest:016x} {name}\n")
}

/// The list's entries. A name may be there twice, if an export was cut short as it replaced that file.
fn read_list(path: &Path) -> Result<Vec<(String, u64)>, FileError> {
    let text = match fs::read_to_string(path) {
        Ok(text) => text,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) => return Err(FileError::new(path, format!("it can't be read: {error}"))),
    };
    let mut lines = text.lines();
    if lines.next() != Some(HEADING) {
        let unknown = FileError::new(path, "it is damaged, or a later version wrote it");
        return Err(unknown.advising("give --html another folder"));
    }
    let entry = |line: &str| {
        let (digest, name) = line.split_once(' ')?;
        let is_inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        is_inside.then_some((name.to_owned(), u64::from_str_radix(digest, 16).ok()?))
    };
    Ok(lines.filter_map(entry).collect())
}

/// Replaces the list, and opens it for adding to.
fn write_list(path: &Path, own: &Digests) -> Result<File, FileError> {
    let lines = String::from_iter(own.iter().map(|(name, &digest)| line(name, digest)));
    disk::replace(path, format!("{HEADING}\n{lines}").as_bytes())?;
    File::options().append(true).open(path).map_err(|error| unwritable(path, &error))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes `text` to each of the files with these `names`, and stops short of finishing.
    fn begin(path: &Path, names: &[&str], text: &str) -> Result<SiteFolder, FileError> {
        let folder = SiteFolder::open(path, names.iter().map(|&name| name.to_owned()).collect())?;
        names.iter().try_for_each(|name| folder.write(name, text.as_bytes())).map(|()| folder)
    }

    #[test]
    fn only_files_that_are_as_an_export_left_them_are_replaced_or_removed() {
        let top = tempfile::tempdir().unwrap();
        let read = |name| fs::read_to_string(top.path().join(name)).ok();
        fs::write(top.path().join("CNAME"), "mine").unwrap();
        let first = ["index.html", "race/1.html", "old/deep/gone.svg", "edited.css"];
        begin(top.path(), &first, "first").unwrap().finish().unwrap();
        fs::write(top.path().join("edited.css"), "mine").unwrap();

        for taken in ["CNAME", "edited.css", "race"] {
            let refusal = begin(top.path(), &["index.html", taken], "second").err().unwrap();
            assert!(refusal.place().ends_with(taken), "{refusal}");
            assert_eq!(read("index.html").unwrap(), "first");
        }
        begin(top.path(), &first[..2], "second").unwrap().finish().unwrap();
        let texts =
            ["index.html", "race/1.html", "CNAME", "edited.css"].map(|it| read(it).unwrap());
        assert_eq!(texts, ["second", "second", "mine", "mine"]);
        assert!(!top.path().join("old").exists());
    }

    #[test]
    fn an_export_that_was_cut_short_can_be_run_again() {
        let top = tempfile::tempdir().unwrap();
        begin(top.path(), &["a", "b"], "first").unwrap().finish().unwrap();
        drop(begin(top.path(), &["a", "c", "d"], "second").unwrap());
        fs::write(top.path().join("d"), "").unwrap();
        begin(top.path(), &["a", "b", "c", "d"], "third").unwrap().finish().unwrap();
        for name in ["a", "b", "c", "d"] {
            assert_eq!(fs::read(top.path().join(name)).unwrap(), b"third");
        }
    }

    #[test]
    fn a_list_can_not_have_a_file_outside_its_folder_removed() {
        let top = tempfile::tempdir().unwrap();
        let (site, outside) = (top.path().join("site"), top.path().join("outside"));
        fs::write(&outside, "mine").unwrap();
        write_list(&site.join(LIST), &[("../outside".to_owned(), digest(b"mine"))].into()).unwrap();
        begin(&site, &["index.html"], "first").unwrap().finish().unwrap();
        assert!(outside.exists());
    }
}
