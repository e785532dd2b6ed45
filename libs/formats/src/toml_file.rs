//! A versioned TOML file, whose faults are reported by line and key.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use latehome_shared::limits::{ADVICE, ReadLimits};
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{FileError, disk, text, toml_cost};

pub(crate) const LARGEST: u64 = 16 << 20;
/// The most bytes of memory that parsing may take. It is enough for a map with the most triangles.
const MOST_MEMORY: usize = 330 << 20;
/// The most characters of a parser's message, which may quote a value of any length.
const LONGEST_MESSAGE: usize = 600;

/// The text of a TOML file, and where it came from.
#[derive(Clone, Debug)]
pub struct TomlFile {
    path: PathBuf,
    pub(super) text: String,
    /// What parsing it takes, in bytes.
    cost: usize,
    /// `None` for a kind of file that is never rightly large, and whose limits can't be lifted.
    limits: Option<ReadLimits>,
    /// The offset of each line break, once a fault has needed them.
    line_ends: OnceLock<Vec<u32>>,
}

impl TomlFile {
    /// Reads `path`, however an editor saved it.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::from_bytes(path, &disk::read(path, LARGEST)?)
    }

    /// As [`TomlFile::read`], for contents already in hand.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        Self::new(path, bytes, None)
    }

    /// As [`TomlFile::read`], for a file that may be large. Whatever it names is read within `limits` too.
    pub fn read_within(path: &Path, limits: ReadLimits) -> Result<Self, FileError> {
        Self::new(path, &disk::read(path, LARGEST)?, Some(limits))
    }

    pub(crate) fn new(
        path: &Path,
        bytes: &[u8],
        limits: Option<ReadLimits>,
    ) -> Result<Self, FileError> {
        let text =
            text::decode(bytes).ok_or_else(|| FileError::new(path, "it is not a text file"))?;
        let cost = toml_cost::of(&text);
        let file = Self { path: path.to_owned(), text, cost, limits, line_ends: OnceLock::new() };
        file.check_cost(MOST_MEMORY).map(|()| file)
    }

    /// Refuses a file that would take over `most` bytes to parse.
    pub(super) fn check_cost(&self, most: usize) -> Result<(), FileError> {
        if self.cost <= self.limits().most(most) {
            return Ok(());
        }
        let problem = "it has so many keys and values that reading it would take too much memory";
        let error = FileError::new(&self.path, problem);
        Err(if self.limits.is_some() { error.advising(ADVICE) } else { error })
    }

    /// The limits that it was read within.
    pub fn limits(&self) -> ReadLimits {
        self.limits.unwrap_or_default()
    }

    /// Where it came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's contents, if its `format` key says `format`.
    pub fn parse<T: DeserializeOwned>(&self, format: u32) -> Result<T, FileError> {
        let table = DeTable::parse(&self.text).map_err(|error| self.syntax_error(&error))?;
        self.check_format(table.get_ref(), format)?;
        T::deserialize(toml::Deserializer::from(table)).map_err(|error| self.value_error(&error))
    }

    /// Words a fault that serde has found, with the key that it is under.
    fn value_error(&self, error: &toml::de::Error) -> FileError {
        let problem = in_plain_words(error.message());
        match error.span().and_then(|span| Some((span.start, key_at(&self.root()?, &span)?))) {
            Some((offset, key)) => self.error_at(Some(offset), format!("`{key}`: {problem}")),
            None => self.error_at(None, problem),
        }
    }

    fn root(&self) -> Option<Spanned<DeValue<'_>>> {
        Some(Spanned::new(0..0, DeValue::Table(DeTable::parse(&self.text).ok()?.into_inner())))
    }

    pub(super) fn check_format(&self, table: &DeTable<'_>, format: u32) -> Result<(), FileError> {
        // The version comes first: a newer file's new keys are no misspellings.
        let stated = table.get("format").map(|value| value.get_ref().as_integer());
        match stated.map(|integer| integer.and_then(|integer| integer.as_str().parse::<u64>().ok()))
        {
            None => {
                let problem =
                    format!("`format` is missing: the file must begin with format = {format}");
                return Err(self.error_at(None, problem));
            }
            Some(Some(newer)) if newer > format.into() => {
                let problem = format!(
                    "`format` is {newer}, but this version reads {format}: use a newer Late Home"
                );
                return Err(self.error_under(["format"], problem));
            }
            Some(stated) if stated != Some(format.into()) => {
                return Err(
                    self.error_under(["format"], format!("`format` must be the number {format}"))
                );
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// A fault at the value that `keys` lead to, or as near to it as the file goes. A key that is a
    /// number picks an item of a list.
    pub fn error_under<'a>(
        &self,
        keys: impl IntoIterator<Item = &'a str>,
        problem: String,
    ) -> FileError {
        let Some(root) = self.root() else { return self.error_at(None, problem) };
        let values = keys.into_iter().scan(&root, |value, key| {
            *value = match key.parse::<usize>() {
                Ok(index) => value.get_ref().get(index)?,
                Err(_) => value.get_ref().get(key)?,
            };
            Some(*value)
        });
        self.error_at(values.last().map(|value| value.span().start), problem)
    }

    pub(super) fn syntax_error(&self, error: &toml::de::Error) -> FileError {
        let mut found =
            self.error_at(error.span().map(|span| span.start), in_plain_words(error.message()));
        if let Some(line) = found.line.and_then(|line| self.text.lines().nth(line - 1)) {
            let shown: String = line.trim().chars().filter(|c| !c.is_control()).take(60).collect();
            found.problem += &format!(", in `{shown}`");
            if line.contains(['“', '”', '‘', '’', '\u{a0}', '−', '–']) {
                return found.advising("a word processor has changed its quotes, spaces or dashes");
            }
        }
        found
    }

    pub(super) fn error_at(&self, offset: Option<usize>, problem: String) -> FileError {
        let line = |offset: usize| {
            let ends = || self.text.match_indices('\n').map(|(at, _)| at as u32).collect();
            self.line_ends.get_or_init(ends).partition_point(|&end| (end as usize) < offset) + 1
        };
        FileError { path: self.path.clone(), line: offset.map(line), problem }
    }
}

/// The dotted path from `value` to the key, the value or the item of a list that is written at `span`.
fn key_at(value: &Spanned<DeValue<'_>>, span: &Range<usize>) -> Option<String> {
    fn is_at(value: &Spanned<DeValue<'_>>, span: &Range<usize>) -> bool {
        let mut items = value.get_ref().as_array().into_iter().flatten();
        value.span() == *span || items.any(|item| is_at(item, span))
    }
    if let Some(items) = value.get_ref().as_array() {
        return items.iter().find_map(|item| key_at(item, span));
    }
    value.get_ref().as_table()?.iter().find_map(|(key, value)| match key_at(value, span) {
        Some(rest) => Some(format!("{}.{rest}", key.get_ref())),
        None => (key.span() == *span || is_at(value, span)).then(|| key.get_ref().to_string()),
    })
}

/// `value` as the text of a TOML file.
pub fn to_toml(value: &impl Serialize) -> String {
    toml::to_string(value).expect("the project's files are plain tables, numbers and strings")
}

/// Serde speaks of Rust's types, which mean nothing to someone editing a map.
pub(super) fn in_plain_words(message: &str) -> String {
    let printable =
        String::from_iter(message.chars().take(LONGEST_MESSAGE)).replace(char::is_control, " ");
    [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("unknown variant", "unknown value"),
        ("invalid type:", "found"),
        ("invalid value:", "found"),
        ("floating point", "the number"),
        ("expected f64", "expected a number"),
        ("expected u8", "expected a whole number from 0 to 255"),
        ("expected u16", "expected a whole number from 0 to 65535"),
        ("expected u32", "expected a whole number that isn't negative"),
        ("expected u64", "expected a whole number that isn't negative"),
        ("expected struct", "expected a table of"),
        ("sequence", "list"),
        ("found map", "found a table"),
    ]
    .into_iter()
    .fold(printable, |message, (jargon, plain)| message.replace(jargon, plain))
}
