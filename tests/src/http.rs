//! Asking a scoreboard for a page.

use std::io::{Read, Write};
use std::net::TcpStream;

/// The status and the body at `path`, on the scoreboard whose address is `url`.
pub fn request(method: &str, url: &str, path: &str) -> (u16, Vec<u8>) {
    let mut stream =
        TcpStream::connect(url.trim_start_matches("http://").trim_end_matches('/')).unwrap();
    stream.write_all(format!("{method} {path} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
    let mut response = Vec::new();
    stream.read_to_end(&mut response).unwrap();
    let body = response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4;
    (str::from_utf8(&response[9..12]).unwrap().parse().unwrap(), response.split_off(body))
}
