//! A little HTTP: asking a scoreboard for a page, and reading the head of a message.

use std::io::{self, BufRead, Read, Write};
use std::net::TcpStream;

/// The status and the body at `path`, on the scoreboard whose address is `url`.
pub fn request(method: &str, url: &str, path: &str) -> (u16, Vec<u8>) {
    let Response { status, body, .. } = send(method, url, path, &[], b"");
    (status, body)
}

/// What a server answered.
#[derive(Debug)]
pub struct Response {
    /// Its status code.
    pub status: u16,
    /// Its first line and its headers.
    pub head: Vec<String>,
    /// All that follows those.
    pub body: Vec<u8>,
}

/// As [`request`], with `headers` such as `Accept: */*`, and a `body`.
pub fn send(method: &str, url: &str, path: &str, headers: &[String], body: &[u8]) -> Response {
    let host = url.trim_start_matches("http://").trim_end_matches('/');
    let headers = String::from_iter(headers.iter().map(|line| format!("{line}\r\n")));
    let length = body.len();
    let head = format!(
        "{method} {path} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}\r\n{headers}\r\n"
    );
    let mut stream = io::BufReader::new(TcpStream::connect(host).unwrap());
    stream.get_mut().write_all(&[head.as_bytes(), body].concat()).unwrap();
    let (head, mut body) = (read_head(&mut stream).unwrap(), Vec::new());
    stream.read_to_end(&mut body).unwrap();
    Response { status: head[0][9..12].parse().unwrap(), head, body }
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
