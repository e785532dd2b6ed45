//! A tournament on a scratch, as its organiser runs it.

use latehome_tests::http;
use latehome_tests::maps::dash;
use latehome_tests::process::{Ended, Process, eventually};
use serde_json::Value;

use crate::scratch::Scratch;

pub(crate) const RUN: &str = "tournament run cup.toml --data data --no-discovery --json";

/// A scratch with `cup.toml`, which goes on with `rest`, a roster of `people`, and a two-second `map.toml`.
pub(crate) fn planned(people: &[&str], rest: &str) -> Scratch {
    let scratch = Scratch::with_map(&dash(450.0));
    let roster = if people.is_empty() { "" } else { "roster = 'people.csv'" };
    scratch.write("people.csv", format!("name,email\n{}", people.join(",private@example.com\n")));
    scratch
        .write("cup.toml", format!("format = 1\nname = 'Test Cup'\nnotice = 0\n{roster}\n{rest}"));
    scratch
}

pub(crate) fn bots(pilot: &str, names: &[&str]) -> String {
    names.iter().map(|name| format!("[[bot]]\nname = '{name}'\npilot = '{pilot}'\n")).collect()
}

pub(crate) fn export(scratch: &Scratch, data: &str) -> Value {
    scratch.run(&format!("tournament export --json --data {data}")).json().remove(0)
}

/// `value` without the fields called `keys`, at any depth, and with one kind of slash.
pub(crate) fn without(keys: &[&str], value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(|item| without(keys, item)).collect(),
        Value::Object(fields) => {
            let kept = fields.into_iter().filter(|(key, _)| !keys.contains(&key.as_str()));
            kept.map(|(key, field)| (key, without(keys, field))).collect()
        }
        Value::String(text) => text.replace('\\', "/").into(),
        other => other,
    }
}

/// `value` without the time that bots thought for, which differs from one run to the next.
pub(crate) fn untimed(value: Value) -> Value {
    without(&["thinking_seconds"], value)
}

/// The `key` of each item of `list`, with spaces between.
pub(crate) fn column(list: &Value, key: &str) -> String {
    let cells = list.as_array().unwrap().iter().map(|item| item[key].to_string().replace('"', ""));
    Vec::from_iter(cells).join(" ")
}

pub(crate) struct Event<'a> {
    scratch: &'a Scratch,
    pub(crate) server: Process,
    pub(crate) listening: Value,
}

impl<'a> Event<'a> {
    pub(crate) fn open(scratch: &'a Scratch) -> Self {
        Self::open_at(scratch, "127.0.0.1:0")
    }

    pub(crate) fn open_at(scratch: &'a Scratch, bind: &str) -> Self {
        let server = Process::start(&mut scratch.server(&format!("{RUN} --bind {bind}")));
        Self { scratch, listening: server.event("listening"), server }
    }

    pub(crate) fn text(&self, key: &str) -> &str {
        self.listening[key].as_str().unwrap()
    }

    pub(crate) fn try_to(&self, order: &str) -> Ended {
        self.scratch.run(&format!("admin --data data {order}"))
    }

    pub(crate) fn admin(&self, order: &str) -> Value {
        self.try_to(&format!("{order} --json")).json().remove(0)
    }

    pub(crate) fn code(&self, name: &str) -> String {
        let entrants = self.admin("entrants")["entrants"].take();
        let entrant =
            entrants.as_array().unwrap().iter().find(|each| each["name"] == name).unwrap();
        entrant["code"].as_str().unwrap().to_owned()
    }

    /// Has `pilot` check in with `name`'s code.
    pub(crate) fn check_in(&self, name: &str, pilot: &str) -> Process {
        let bot = self
            .scratch
            .bot(self.text("invitation"), &format!("--pilot {pilot} --code {}", self.code(name)));
        self.server.log(&format!("{name} checked in"));
        bot
    }

    pub(crate) fn until(&self, key: &str, value: impl Into<Value>) -> Value {
        let value = value.into();
        eventually(|| Some(self.admin("status")).filter(|status| status[key] == value))
    }

    pub(crate) fn get(&self, path: &str) -> (u16, Vec<u8>) {
        http::request("GET", self.text("scoreboard"), path)
    }
}
