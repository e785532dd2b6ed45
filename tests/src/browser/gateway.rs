//! The way from a browser's own network to a test's servers.
//!
//! WebDriver can neither read a console nor run a script ahead of a page's own. So the gateway adds the
//! test's script to each document, and passes everything else as it is.

use std::io::{self, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use super::HOST;
use crate::http::{header, read_head};

/// The script comes from the page's own site, since the scoreboard allows no other.
const SCRIPT_PATH: &str = "/prepared.js";

/// It stops listening when it is dropped.
pub(super) struct Gateway {
    script: Arc<Mutex<String>>,
    sockets: Vec<PathBuf>,
}

impl Gateway {
    /// Listens for each of `servers` on a socket in `folder`, which is named after its port.
    pub(super) fn open(folder: &Path, servers: &[SocketAddr]) -> Self {
        let mut gateway = Self { script: Arc::default(), sockets: Vec::new() };
        for &server in servers {
            let socket = folder.join(server.port().to_string());
            let (listener, script) =
                (UnixListener::bind(&socket).unwrap(), Arc::downgrade(&gateway.script));
            thread::spawn(move || {
                while let (Ok((browser, _)), Some(script)) = (listener.accept(), script.upgrade()) {
                    let script = script.lock().unwrap().clone();
                    thread::spawn(move || pass(browser, server, &script));
                }
            });
            gateway.sockets.push(socket);
        }
        gateway
    }

    /// A shell script for the browser's network, which leads from [`HOST`] to the sockets in its folder.
    pub(super) fn far_end(servers: &[SocketAddr]) -> String {
        let ports = String::from_iter(servers.iter().map(|server| format!(" {}", server.port())));
        format!(
            "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up; ip address add {HOST}/32 dev lo
            for port in{ports}; do
                socat TCP-LISTEN:$port,fork,nodelay,backlog=64 UNIX-CONNECT:$port >&2 &
                until ss -Htln sport $port | grep -q .; do sleep 0.02; done
            done"
        )
    }

    /// Adds to the script that runs first in each page.
    pub(super) fn prepare(&self, script: &str) {
        self.script.lock().unwrap().push_str(&format!("{{{script}}}\n"));
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        // Each listener wakes for a caller, and finds the script gone.
        self.script = Arc::default();
        for socket in &self.sockets {
            UnixStream::connect(socket).ok();
        }
    }
}

/// Passes one request and its answer, or a WebSocket.
fn pass(mut browser: UnixStream, server: SocketAddr, script: &str) -> io::Result<()> {
    let mut from_browser = BufReader::new(browser.try_clone()?);
    let mut request = read_head(&mut from_browser)?;
    if request[0].contains(SCRIPT_PATH) {
        let head = "HTTP/1.0 200 OK\r\nContent-Type: text/javascript\r\nCache-Control: no-store";
        return write!(browser, "{head}\r\n\r\n{script}");
    }
    let is_document =
        header(&request, "accept").is_some_and(|kinds| kinds.starts_with("text/html"));
    if is_document {
        remove(&mut request, &["accept-encoding", "if-none-match"]);
    }
    if header(&request, "upgrade").is_none() {
        remove(&mut request, &["connection"]);
        request.push("Connection: close".to_owned());
    }
    let mut to_server = TcpStream::connect(server)?;
    to_server.set_nodelay(true)?;
    to_server.write_all(written(&request).as_bytes())?;
    let mut from_server = BufReader::new(to_server.try_clone()?);
    thread::spawn(move || {
        io::copy(&mut from_browser, &mut to_server).ok();
        to_server.shutdown(Shutdown::Both)
    });
    if is_document {
        let (mut answer, mut page) = (read_head(&mut from_server)?, String::new());
        from_server.read_to_string(&mut page)?;
        remove(&mut answer, &["content-length"]);
        let prepared = format!("<script src=\"{SCRIPT_PATH}\"></script><title>");
        browser
            .write_all((written(&answer) + &page.replacen("<title>", &prepared, 1)).as_bytes())?;
    } else {
        io::copy(&mut from_server, &mut browser).ok();
    }
    browser.shutdown(Shutdown::Both)
}

fn remove(head: &mut Vec<String>, names: &[&str]) {
    let is_named = |(name, _): (&str, &str)| names.contains(&name.to_lowercase().as_str());
    head.retain(|line| !line.split_once(':').is_some_and(is_named));
}

fn written(head: &[String]) -> String {
    head.join("\r\n") + "\r\n\r\n"
}
