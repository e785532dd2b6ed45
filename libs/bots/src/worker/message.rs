//! What passes between a tournament and a worker: JSON, one message to a line, since `srun` passes
//! output on by whole lines. It is internal, and both ends must be of one version.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use latehome_formats::report::Faults;
use latehome_shared::pilot::PilotKind;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Limits;
use crate::files::BotFile;
use crate::program::excerpt;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// How often a worker says that it is still there.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(1);
/// The most bytes in a line. That is room for a file of 190 MiB.
const LONGEST_LINE: u64 = 256 << 20;

/// What a tournament sends a worker.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ToWorker {
    /// A file for the bot of this ship, in the race that is ordered next.
    File { ship: u16, file: BotFile },
    /// `start` is the race's replay as it stands before the first tick.
    Race {
        #[serde(with = "in_base64")]
        start: Vec<u8>,
        drivers: Vec<DriverOrder>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum DriverOrder {
    /// A pilot that the worker has in it.
    BuiltIn(PilotKind),
    /// `is_found` is whether the organiser's machine has the program. If so, a worker that lacks it is
    /// at fault, and the bot isn't.
    Command { line: String, limits: Limits, is_found: bool },
}

/// What a worker sends its tournament.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FromWorker {
    /// A worker's first line.
    Ready { version: String, host: String },
    /// The worker is still there.
    Heartbeat,
    /// The encoded notes of this ship's bot, in the race that is reported next.
    Notes {
        ship: u16,
        #[serde(with = "in_base64")]
        bytes: Vec<u8>,
    },
    /// The race is over.
    Flown {
        #[serde(with = "in_base64")]
        replay: Vec<u8>,
        faults: Faults,
        /// The milliseconds for which each program thought.
        #[serde(default)]
        thinking: BTreeMap<String, u32>,
    },
    /// The worker's machine couldn't fly the race, for this reason.
    Failed(String),
}

pub(super) fn write(stream: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)?;
    stream.flush()
}

/// The next message, or `None` at the end of `stream`.
pub(super) fn read<T: DeserializeOwned>(stream: &mut impl BufRead) -> Result<Option<T>, String> {
    let mut line = Vec::new();
    let length = stream.take(LONGEST_LINE).read_until(b'\n', &mut line);
    match length.map_err(|error| error.to_string())? as u64 {
        0 => Ok(None),
        LONGEST_LINE => Err(format!("a message is over {} MiB long", LONGEST_LINE >> 20)),
        _ => serde_json::from_slice(&line).map(Some).map_err(|_| {
            let start = String::from_utf8_lossy(&line[..line.len().min(400)]);
            format!("`{}` isn't a message of Late Home {VERSION}", excerpt(&start, 80))
        }),
    }
}

/// Bytes as a JSON string.
pub(crate) mod in_base64 {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(from)?).map_err(D::Error::custom)
    }
}
