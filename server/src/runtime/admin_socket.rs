//! How `admin` reaches a running server: one line of JSON each way, over TCP on loopback, with a
//! token that only those who can read the data folder know. The lines are internal to one version.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use latehome_formats::report::to_json;
use latehome_formats::{FileError, TomlFile, disk, to_toml};
use latehome_net::secret;
use latehome_terminal::Failure;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::admin::{AdminOrder, COMMAND_LINE, Desk};
use crate::answer::Reply;

const FORMAT: u32 = 1;
const REQUEST: LineLimit = LineLimit { time: Duration::from_secs(5), bytes: 64 << 10 };
const REPLY: LineLimit = LineLimit { time: Duration::from_secs(60), bytes: u64::MAX };
const MOST_CALLERS: usize = 16;

/// How long one line may take to arrive, and how long it may be.
struct LineLimit {
    time: Duration,
    bytes: u64,
}

/// The file in the data folder. Each run writes a new one.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AdminFile {
    format: u32,
    address: SocketAddr,
    token: String,
}

/// Brings `desk`, on other threads, each order that has the token that this writes to `path`.
pub(crate) fn listen(path: &Path, desk: Arc<Desk>) -> Result<(), FileError> {
    let unable = |error| FileError::new(path, format!("can't listen for `admin`: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(unable)?;
    let file = AdminFile {
        format: FORMAT,
        address: listener.local_addr().map_err(unable)?,
        token: hex::encode(secret::random::<32>()),
    };
    disk::replace_secret(path, to_toml(&file).as_bytes())?;
    // Hashes are compared, so the time that it takes tells nothing of the token.
    let hash = |token: &str| secret::derive::<32>(token.as_bytes(), b"admin");
    let attend = Arc::new(move |stream: TcpStream| {
        let reply = match receive::<(String, AdminOrder)>(&stream, REQUEST) {
            Ok((token, order)) if hash(&token) == hash(&file.token) => {
                desk.obey(order, COMMAND_LINE)
            }
            Ok(_) => Err(Failure::failed("the token in admin.toml is wrong")),
            Err(why) => {
                Err(Failure::Failed(format!("the server couldn't read the request: {why}")))
            }
        };
        send(&stream, &reply).ok();
    });
    let accept = move || {
        for stream in listener.incoming() {
            match stream {
                Ok(stream) if Arc::strong_count(&attend) <= MOST_CALLERS => {
                    let attend = attend.clone();
                    thread::Builder::new().spawn(move || attend(stream)).ok();
                }
                Ok(_) => {}
                // The process may be out of open files, and would fail again at once.
                Err(_) => thread::sleep(Duration::from_millis(100)),
            }
        }
    };
    thread::Builder::new().name("admin".into()).spawn(accept).map(drop).map_err(unable)
}

/// Passes a request on to the server's own thread, by giving `send` the way to answer, and waits for that.
pub(super) fn relay<T>(send: impl FnOnce(Sender<Result<T, Failure>>)) -> Result<T, Failure> {
    let (caller, reply) = mpsc::channel();
    send(caller);
    reply.recv().map_err(|_| Failure::failed("the server is closing"))?
}

/// Asks the server that wrote the file at `path`. Check first that it still holds its lock: a dead
/// server's port may be someone else's by now, and they mustn't be sent the token.
pub(crate) fn ask(path: &Path, order: &AdminOrder) -> Reply {
    let AdminFile { address, token, .. } = TomlFile::read(path)?.parse(FORMAT)?;
    let reply = TcpStream::connect(address).and_then(|stream| {
        send(&stream, &(token, order))?;
        receive::<Reply>(&stream, REPLY)
    });
    reply.map_err(|error| Failure::Failed(format!("the server didn't answer: {error}")))?
}

fn send(mut stream: &TcpStream, value: &impl Serialize) -> io::Result<()> {
    stream.set_write_timeout(Some(REPLY.time))?;
    stream.write_all((to_json(value) + "\n").as_bytes())
}

fn receive<T: DeserializeOwned>(stream: &TcpStream, limit: LineLimit) -> io::Result<T> {
    stream.set_read_timeout(Some(limit.time))?;
    let mut line = String::new();
    BufReader::new(stream.take(limit.bytes)).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
