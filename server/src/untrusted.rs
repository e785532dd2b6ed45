//! The readers of what strangers send over HTTP, for the fuzzer. Each says whether it accepted its input.

use std::io::Cursor;
use std::net::Ipv4Addr;

use axum::http::{HeaderMap, HeaderValue};

use crate::admin::AdminOrder;
use crate::bot_files::BotFiles;
use crate::web::Proxy;

/// Reads `bytes` as a bot that is handed in.
pub fn upload(bytes: &[u8]) -> bool {
    let files = BotFiles::of_upload("bot.py", Cursor::new(bytes));
    files.and_then(|files| files.manifest(Some("Ann"))).is_ok()
}

/// Reads each line of `text` as one word of an order.
pub fn order(text: &str) -> bool {
    AdminOrder::parse(&Vec::from_iter(text.lines())).and_then(|order| order.check()).is_ok()
}

/// Reads the lines of `text` as a public URL, and then as the headers of a request from a proxy.
pub fn forwarded(text: &str) -> bool {
    let mut lines = text.lines();
    let proxy =
        Proxy { public_url: lines.next().and_then(|it| it.parse().ok()), trusted: Vec::new() };
    let mut headers = HeaderMap::new();
    for (name, line) in ["x-forwarded-for", "origin", "host"].into_iter().zip(lines) {
        if let Ok(value) = HeaderValue::from_bytes(line.as_bytes()) {
            headers.insert(name, value);
        }
    }
    let guest = proxy.guest(Ipv4Addr::LOCALHOST.into(), &headers);
    guest.is_from_own_page && !guest.address.is_loopback()
}
