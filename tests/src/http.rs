//! A little HTTP: asking a scoreboard for a page, and reading the head of a message.

use std::io::{self, BufRead, Read, Write};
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

/// The first line and the headers of the next message on `stream`.
pub fn read_head(stream: &mut impl BufRead) -> io::Result<Vec<String>> {
    let lines = stream.lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let head: Vec<_> = lines.collect::<io::Result<_>>()?;
    if head.is_empty() { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(head) }
}

/// The value of the header `name` in `head`.
pub fn header<'a>(head: &'a [String], name: &str) -> Option<&'a str> {
    let mut headers = head.iter().filter_map(|line| line.split_once(':'));
    Some(headers.find(|(each, _)| each.eq_ignore_ascii_case(name))?.1.trim())
}
