//! Reading a TOML file key by key, so that one fault doesn't hide the next.

use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::toml_file::in_plain_words;
use crate::{FileError, TomlFile};

/// Values are copied as they are read here, so the parse itself gets less memory than a map's.
const MOST_MEMORY: usize = 100 << 20;
/// A longer file has only its first fault of syntax reported, since each one takes memory.
const LONGEST_RECOVERED: usize = 64 << 10;

/// One table of a file. Any key that is never asked for is a fault.
pub struct Keys<'a> {
    pub(crate) file: &'a TomlFile,
    table: &'a DeTable<'a>,
    /// Where the table begins, unless it is the whole file.
    offset: Option<usize>,
    asked: Vec<&'static str>,
    faults: Vec<FileError>,
}

impl TomlFile {
    /// What `read` makes of the file, if it is TOML of the right `format`, and every fault found.
    pub fn survey<T>(
        &self,
        format: u32,
        read: impl FnOnce(&mut Keys<'_>) -> T,
    ) -> (Option<T>, Vec<FileError>) {
        if let Err(error) = self.check_cost(MOST_MEMORY) {
            return (None, vec![error]);
        }
        let (table, errors) = match DeTable::parse(&self.text) {
            Ok(table) => (table, Vec::new()),
            Err(_) if self.text.len() <= LONGEST_RECOVERED => {
                DeTable::parse_recoverable(&self.text)
            }
            Err(first) => return (None, vec![self.syntax_error(&first)]),
        };
        let mut faults = Vec::from_iter(errors.iter().map(|error| self.syntax_error(error)));
        // One slip can set off several errors in its line.
        faults.sort_by_key(|fault| fault.line);
        faults.dedup_by_key(|fault| fault.line);
        if faults.is_empty() {
            faults.extend(self.check_format(table.get_ref(), format).err());
        }
        if !faults.is_empty() {
            return (None, faults);
        }
        let (table, asked) = (table.get_ref(), vec!["format"]);
        let mut keys = Keys { file: self, table, offset: None, asked, faults };
        (Some(read(&mut keys)), keys.finish())
    }
}

impl<'a> Keys<'a> {
    /// Whether `key` is there at all.
    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    /// Something wrong at `key`, or at this table if it has no such key.
    pub fn error(&self, key: &str, problem: impl Into<String>) -> FileError {
        let offset = self.table.get(key).map(|value| value.span().start);
        self.file.error_at(offset.or(self.offset), problem.into())
    }

    /// Notes a fault at `key`.
    pub fn fault(&mut self, key: &str, problem: impl Into<String>) {
        self.faults.push(self.error(key, problem));
    }

    /// The value of `key`, if it is there and of the right type.
    pub fn optional<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        let value = T::deserialize(ValueDeserializer::from(self.value(key)?.clone()));
        value.map_err(|error| self.refuse(key, &error)).ok()
    }

    fn refuse(&mut self, key: &str, error: &toml::de::Error) {
        self.fault(key, format!("`{key}`: {}", in_plain_words(error.message())));
    }

    /// As [`Keys::optional`], and it is a fault if it isn't there.
    pub fn required<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        if !self.has(key) {
            self.fault(key, format!("`{key}` is missing"));
        }
        self.optional(key)
    }

    /// The whole number at `key`, if it is there and within `range`.
    pub fn count(&mut self, key: &'static str, range: RangeInclusive<u64>) -> Option<u64> {
        let integer = self.value(key)?.get_ref().as_integer();
        let count =
            integer.and_then(|integer| u64::from_str_radix(integer.as_str(), integer.radix()).ok());
        let count = count.filter(|count| range.contains(count));
        if count.is_none() {
            let (least, most) = range.into_inner();
            self.fault(key, format!("`{key}` must be a whole number from {least} to {most}"));
        }
        count
    }

    /// Reads the table `[key]`, if it is there.
    pub fn table<T>(&mut self, key: &'static str, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let value = self.value(key)?;
        self.enter(key, value, read, &format!("[{key}]"))
    }

    /// Reads each table `[[key]]`. `read` is told how many more follow it.
    pub fn tables<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        let Some(value) = self.value(key) else { return Vec::new() };
        let Some(list) = value.get_ref().as_array() else {
            self.fault(key, format!("`{key}` must be written [[{key}]], with double brackets"));
            return Vec::new();
        };
        let tables = list.iter().zip((0..list.len()).rev());
        let heading = format!("[[{key}]]");
        tables
            .filter_map(|(it, left)| self.enter(key, it, |keys| read(keys, left), &heading))
            .collect()
    }

    fn enter<T>(
        &mut self,
        key: &str,
        value: &'a Spanned<DeValue<'a>>,
        read: impl FnOnce(&mut Self) -> T,
        heading: &str,
    ) -> Option<T> {
        let Some(table) = value.get_ref().as_table() else {
            self.fault(key, format!("`{key}` must be a table, under the heading {heading}"));
            return None;
        };
        let (file, offset) = (self.file, Some(value.span().start));
        let mut keys = Self { file, table, offset, asked: Vec::new(), faults: Vec::new() };
        let outcome = read(&mut keys);
        self.faults.extend(keys.finish());
        Some(outcome)
    }

    fn value(&mut self, key: &'static str) -> Option<&'a Spanned<DeValue<'a>>> {
        self.asked.push(key);
        self.table.get(key)
    }

    fn finish(mut self) -> Vec<FileError> {
        for key in self.table.keys().map(|key| key.get_ref().as_ref()) {
            if !self.asked.contains(&key) {
                let known = self.asked.join("`, `");
                let problem = format!("unknown key `{key}`, expected one of `{known}`");
                self.fault(key, in_plain_words(&problem));
            }
        }
        self.faults
    }
}
