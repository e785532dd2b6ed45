//! One session of the W3C's WebDriver protocol.
//!
//! The driver may be in another network namespace, so its HTTP goes through the input and output of the
//! script that started it.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use serde_json::{Value, json};

use crate::http::{header, read_head};
use crate::process::PATIENCE;

pub(super) struct WebDriver {
    script: Child,
    stream: RefCell<BufReader<UnixStream>>,
    /// The path under which the session's commands are.
    session: String,
    log: PathBuf,
}

impl WebDriver {
    /// Runs `script`, with its complaints going to `log`, and opens a session.
    pub(super) fn start(mut script: Command, capabilities: Value, log: &Path) -> Self {
        let (ours, theirs) = UnixStream::pair().unwrap();
        ours.set_read_timeout(Some(PATIENCE)).unwrap();
        script.stdin(OwnedFd::from(theirs.try_clone().unwrap())).stdout(OwnedFd::from(theirs));
        let mut driver = Self {
            script: script.stderr(File::create(log).unwrap()).spawn().unwrap(),
            stream: RefCell::new(BufReader::new(ours)),
            session: String::new(),
            log: log.to_owned(),
        };
        // The command holds the script's end of the stream, which would hide the script's death.
        drop(script);
        let asked = json!({ "capabilities": { "alwaysMatch": capabilities } });
        let opened = driver.order("POST", "session", asked);
        driver.session = format!("/session/{}", opened["sessionId"].as_str().unwrap());
        driver
    }

    /// The result of a command that must succeed.
    #[track_caller]
    pub(super) fn order(&self, method: &str, command: &str, body: Value) -> Value {
        match self.ask(method, command, body) {
            Ok(value) => value,
            Err(refusal) => panic!("the browser refused `{command}`: {refusal}"),
        }
    }

    /// The result of a command, or the driver's account of why there is none. An alert panics.
    #[track_caller]
    pub(super) fn ask(&self, method: &str, command: &str, body: Value) -> Result<Value, Value> {
        let (is_ok, value) = self.exchange(method, command, body).unwrap_or_else(|error| {
            let log = std::fs::read_to_string(&self.log).unwrap_or_default();
            panic!("the driver didn't answer `{command}`: {error}\n{log}")
        });
        if is_ok {
            return Ok(value);
        }
        assert!(value["error"] != "unexpected alert open", "the page raised an alert: {value}");
        assert!(value["error"] != "invalid session id", "the browser has gone: {value}");
        Err(value)
    }

    fn exchange(&self, method: &str, command: &str, body: Value) -> io::Result<(bool, Value)> {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let request = format!(
            "{method} {}/{command} HTTP/1.1\r\nHost: 127.0.0.1:4444\r\nConnection: keep-alive\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            self.session,
            body.len(),
        );
        let mut stream = self.stream.borrow_mut();
        stream.get_mut().write_all(request.as_bytes())?;
        let head = read_head(&mut *stream)?;
        let length = header(&head, "content-length").and_then(|length| length.parse().ok());
        let mut answer = vec![0; length.ok_or(io::ErrorKind::InvalidData)?];
        stream.read_exact(&mut answer)?;
        let value = serde_json::from_slice::<Value>(&answer)?["value"].take();
        Ok((head[0].contains(" 200 "), value))
    }
}

impl Drop for WebDriver {
    fn drop(&mut self) {
        self.stream.get_mut().get_ref().shutdown(Shutdown::Both).ok();
        self.script.wait().ok();
    }
}
