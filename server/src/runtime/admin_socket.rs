//! How `admin` reaches a running tournament: one line of JSON each way, over TCP on loopback, with a
//! token that only those who can read the data folder know. The lines are internal to one version.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use latehome_formats::report::to_json;
use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_net::secret;
use latehome_terminal::Failure;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tournament::folder::Folder;
use crate::tournament::record::Action;

const FORMAT: u32 = 1;
/// The time and the bytes allowed for a request, and for a reply.
const REQUEST: (Duration, u64) = (Duration::from_secs(5), 64 << 10);
const REPLY: (Duration, u64) = (Duration::from_secs(60), u64::MAX);
const MOST_CALLERS: usize = 16;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Status,
    Entrants,
    Race(u32),
    Rulings,
    /// With `at_once`, a start doesn't wait for anyone.
    Rule {
        action: Action,
        reason: String,
        at_once: bool,
    },
}

/// The same answer for people and for scripts.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) text: String,
    pub(crate) json: Value,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Refusal {
    /// The request is at fault.
    Bad(String),
    /// The server is.
    Failed(String),
}

pub(crate) type Reply = Result<Answer, Refusal>;

/// The file in the data folder. Each run writes a new one.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RaceSpec {
    format: u32,
    address: SocketAddr,
    token: String,
}

/// Has `answer` called, on other threads, with each request that has the right token.
pub(crate) fn listen(
    folder: &Folder,
    answer: impl Fn(Request) -> Reply + Send + Sync + 'static,
) -> Result<(), FileError> {
    let unable =
        |error| FileError::new(&folder.hotline(), format!("can't listen for `admin`: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(unable)?;
    let card = RaceSpec {
        format: FORMAT,
        address: listener.local_addr().map_err(unable)?,
        token: hex::encode(secret::random::<32>()),
    };
    disk::replace_secret(&folder.hotline(), to_toml(&card).as_bytes())?;
    // Hashes are compared, so the time that it takes tells nothing of the token.
    let hash = |token: &str| secret::derive::<32>(token.as_bytes(), b"admin");
    let attend = Arc::new(move |stream: TcpStream| {
        let reply = match receive::<(String, Request)>(&stream, REQUEST) {
            Ok((token, request)) if hash(&token) == hash(&card.token) => answer(request),
            Ok(_) => Err(Refusal::Failed("the token in admin.toml is wrong".to_owned())),
            Err(error) => {
                Err(Refusal::Failed(format!("the server couldn't read the request: {error}")))
            }
        };
        send(&stream, &reply).ok();
    });
    let accept = move || {
        for stream in
            listener.incoming().flatten().filter(|_| Arc::strong_count(&attend) <= MOST_CALLERS)
        {
            let attend = attend.clone();
            thread::Builder::new().spawn(move || attend(stream)).ok();
        }
    };
    thread::Builder::new().name("admin".into()).spawn(accept).map(drop).map_err(unable)
}

pub(crate) fn ask(folder: &Folder, request: &Request) -> Result<Answer, Failure> {
    // A dead server's port may be someone else's by now, and they mustn't be sent the token.
    if !folder.is_in_use() {
        let words = format!(
            "no tournament is running in {}: start it with `tournament run`",
            folder.path().display()
        );
        return Err(Failure::Failed(words));
    }
    let RaceSpec { address, token, .. } = TomlFile::read(&folder.hotline())?.parse(FORMAT)?;
    let reply = TcpStream::connect(address).and_then(|stream| {
        send(&stream, &(token, request))?;
        receive::<Reply>(&stream, REPLY)
    });
    match reply.map_err(|error| {
        Failure::Failed(format!("the tournament's server didn't answer: {error}"))
    })? {
        Ok(answer) => Ok(answer),
        Err(Refusal::Bad(why)) => Err(Failure::BadInput(why)),
        Err(Refusal::Failed(why)) => Err(Failure::Failed(why)),
    }
}

fn send(mut stream: &TcpStream, value: &impl Serialize) -> io::Result<()> {
    stream.set_write_timeout(Some(REPLY.0))?;
    stream.write_all((to_json(value) + "\n").as_bytes())
}

fn receive<T: DeserializeOwned>(
    stream: &TcpStream,
    (time, bytes): (Duration, u64),
) -> io::Result<T> {
    stream.set_read_timeout(Some(time))?;
    let mut line = String::new();
    BufReader::new(stream.take(bytes)).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
