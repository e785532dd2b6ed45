//! Handing a bot in to a league: `invite`, `submit`, and the author's own page.

use std::fs;
use std::io::{BufReader, Write};
use std::net::TcpStream;

use latehome_tests::browser::{Browser, Device};
use latehome_tests::http;
use latehome_tests::process::{Ended, Process, eventually};
use serde_json::{Value, json};

use crate::builds::IN_C;
use crate::event::{Event, RUN, bots, column, planned};
use crate::scratch::Scratch;
use crate::sign_up::{in_a_browser, sign_up};

/// A league with no `bots` folder, which flies a round whenever it is told to `start --now`.
fn league(keys: &str) -> Scratch {
    let stage = "[[stage]]\nkind = 'ladder'\nmap = 'map.toml'\nraces = 100\ninterval = 3600";
    planned(&[], &format!("{keys}\n{}{stage}", bots("forward", &["House", "Guest"])))
}

/// A bot that logs `words`, and then flies home.
fn script(words: &str) -> String {
    format!(
        r#"echo "{words}" >&2; read race; tick=0
        while read line; do echo "{{\"tick\":$tick,\"thrust\":[1,0]}}"; tick=$((tick + 5)); done"#
    )
}

/// An author, with the link that they were given.
struct Author<'a> {
    scratch: &'a Scratch,
    url: String,
}

impl<'a> Author<'a> {
    fn invited(scratch: &'a Scratch, event: &Event<'_>, name: &str) -> Self {
        Self::of(scratch, &event.admin(&format!("invite {name}")))
    }

    fn of(scratch: &'a Scratch, answer: &Value) -> Self {
        Self { scratch, url: answer["url"].as_str().unwrap().to_owned() }
    }

    fn key(&self) -> &str {
        self.url.split_once("#key=").unwrap().1
    }

    fn submit(&self, file: &str, contents: &str) -> Ended {
        self.scratch.write(file, contents);
        self.scratch.run(&format!("submit {file} {}", self.url))
    }

    /// Sends a request that says it has `length` bytes, and goes on with `body`.
    fn begin(&self, request: &str, length: usize, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.url.split('/').nth(2).unwrap()).unwrap();
        let head = format!("Authorization: Bearer {}\r\nContent-Length: {length}", self.key());
        write!(stream, "{request} HTTP/1.0\r\n{head}\r\n\r\n{body}").unwrap();
        stream
    }

    fn ask(&self, request: &str, body: &str) -> (u16, String) {
        answer(self.begin(request, body.len(), body))
    }

    fn states(&self) -> String {
        let overview: Value = serde_json::from_str(&self.ask("GET /api/author", "").1).unwrap();
        column(&overview["versions"], "state")
    }
}

fn answer(stream: TcpStream) -> (u16, String) {
    let mut stream = BufReader::new(stream);
    let status = http::read_head(&mut stream).unwrap()[0][9..12].parse().unwrap();
    (status, std::io::read_to_string(stream).unwrap())
}

/// Flies a round, and gives what was logged in its race.
fn log_of_next_round(scratch: &Scratch, event: &Event<'_>) -> String {
    event.admin("start --now");
    let race = event.server.event("results")["race"].as_u64().unwrap();
    let log =
        |ship| fs::read_to_string(scratch.path(&format!("data/replays/{race:04}-{ship}.log")));
    (0..4).flat_map(log).collect()
}

fn opened(scratch: &Scratch) -> Event<'_> {
    let event = Event::open(scratch);
    event.server.event("results");
    event
}

#[test]
fn a_version_is_accepted_or_refused_with_its_own_output_and_the_last_good_one_flies_on() {
    let scratch = league("[limits]\nsandbox = false");
    let event = opened(&scratch);
    let ann = Author::invited(&scratch, &event, "Ann");
    let first = ann.submit("bot.sh", &script("first, as $USER in $PWD").replace('\n', "\r\n"));
    assert!(
        first.stdout.starts_with("Version 1 was accepted: in its trial race it was home in"),
        "{first:?}"
    );
    ann.submit("bot.c", "int main(void) { return nothing; }")
        .assert(1, &["build failed", "nothing"]);
    ann.submit("bot.py", "import torch2")
        .assert(1, &["retired at tick 0", "No module named 'torch2'"]);
    let late = script("").replace("done", "[ $tick -lt 50 ] || exit; done");
    ann.submit("bot.sh", &late).assert(1, &["Version 4 was refused", "retired at tick 50"]);
    assert_eq!(log_of_next_round(&scratch, &event), "first, as bot in /bot\n");
    assert_eq!(column(&event.admin("entrants")["entrants"], "name"), "House Guest Ann");

    fs::create_dir(scratch.path("mine")).unwrap();
    scratch.write("mine/any.c", IN_C.replace("int tick;", r#"int tick; fputs("fifth", stderr);"#));
    scratch.write(
        "mine/bot.toml",
        "format = 1\nname = 'House'\nbuild = 'cc *.c'\ncommand = './a.out'",
    );
    scratch.run(&format!("submit mine {}", ann.url)).assert(0, &[]);
    assert_eq!(log_of_next_round(&scratch, &event), "fifth");
    assert_eq!(ann.ask("POST /api/author/versions/2/fly", "").0, 404);
    assert_eq!(ann.ask("POST /api/author/versions/1/fly", "").0, 200);
    assert_eq!(log_of_next_round(&scratch, &event), "first, as bot in /bot\n");
    let listed = event.admin("authors")["authors"][0].take();
    assert_eq!([&listed["flying"], &listed["handed_in"]], [1, 5]);
}

#[test]
fn no_round_waits_for_a_build_and_a_kill_loses_only_what_had_no_verdict() {
    let scratch = league("[limits]\nbuild_seconds = 3600");
    let event = opened(&scratch);
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| Author::invited(&scratch, &event, name));
    ann.submit("bot.sh", &script("kept")).assert(0, &[]);
    fs::create_dir(scratch.path("slow")).unwrap();
    scratch.write("slow/bot.toml", "format = 1\nbuild = 'sleep 3600'\ncommand = 'true'");
    let waiting = Process::start(&mut scratch.server(&format!("submit slow {}", ann.url)));
    eventually(|| (ann.states() == "accepted building").then_some(()));
    assert_eq!(ann.ask("POST /api/author/upload/bot.sh", "exit").0, 409);
    assert_eq!(log_of_next_round(&scratch, &event), "kept\n");
    bob.submit("bot.sh", &script("also kept")).assert(0, &[]);
    let _half_sent = bob.begin("POST /api/author/upload/bot.sh", 1000, "exit");

    let old_site = event.text("scoreboard").to_owned();
    event.server.kill();
    waiting.kill();
    fs::remove_dir_all(scratch.path("data/bot-copies")).unwrap();
    let event = opened(&scratch);
    for author in [&mut ann, &mut bob] {
        author.url = author.url.replace(&old_site, event.text("scoreboard"));
    }
    assert_eq!([ann.states(), bob.states()], ["accepted refused", "accepted"]);
    let mut logged = Vec::from_iter(log_of_next_round(&scratch, &event).lines().map(String::from));
    logged.sort();
    assert_eq!(logged, ["also kept", "kept"]);
}

#[test]
fn only_an_authors_present_key_opens_their_place_and_it_is_never_stored() {
    let scratch = league("");
    let event = opened(&scratch);
    let ann = Author::invited(&scratch, &event, "Ann");
    event.try_to("invite ANN").assert(2, &["Ann has a place already"]);
    event.try_to("invite house").assert(2, &["\"House\" is taken"]);
    assert!(
        !fs::read_to_string(scratch.path("data/authors/1/author.toml"))
            .unwrap()
            .contains(ann.key())
    );
    ann.submit("bot.sh", &script("a secret")).assert(0, &[]);
    log_of_next_round(&scratch, &event);
    let own_log = |author: &Author<'_>| {
        let page = author.ask("GET /api/author/page", "").1;
        page.split('"')
            .find(|link| link.starts_with("./bot/3/logs/") && link.ends_with("/2"))
            .map(|it| it[1..].to_owned())
    };
    let log = eventually(|| own_log(&ann));
    assert!(event.get(&log).1.ends_with(b"a secret\n"));
    let bob = Author::invited(&scratch, &event, "Bob");
    assert!(!bob.ask("GET /api/author/page", "").1.contains("secret"));
    assert_eq!(bob.ask("GET /api/author/versions/1", "").0, 404);

    let renewed = Author::of(&scratch, &event.admin("reissue Ann"));
    assert_eq!(renewed.states(), "accepted");
    eventually(|| (event.get(&log).0 == 404).then_some(()));
    event.admin("uninvite Bob");
    let gets = ["", "/page", "/versions/1"].map(|path| ("GET", path));
    for (method, path) in
        gets.into_iter().chain([("POST", "/upload/bot.py"), ("POST", "/versions/1/fly")])
    {
        let path = format!("/api/author{path}");
        let with_key = |author: &Author<'_>| author.ask(&format!("{method} {path}"), "").0;
        let without = http::request(method, event.text("scoreboard"), &path).0;
        assert_eq!([with_key(&ann), with_key(&bob), without], [401; 3], "{path}");
    }
    ann.submit("bot.sh", "exit").assert(1, &["ask the organiser for a new one"]);
}

#[test]
fn uploads_are_limited_in_size_and_rate() {
    let scratch = league("");
    let event = opened(&scratch);
    let ann = Author::invited(&scratch, &event, "Ann");
    let upload = "POST /api/author/upload/bot.py";
    assert_eq!(answer(ann.begin(upload, (64 << 20) + 1, "")).0, 413);
    eventually(|| (ann.ask(upload, "").0 == 429).then_some(()));
    assert_eq!(ann.states(), ["refused"; 10].join(" "));
}

#[test]
fn nobody_is_invited_where_there_is_no_sandbox() {
    let scratch = league("[limits]\nsandbox = false");
    let mut server = scratch.server(&format!("{RUN} --bind 127.0.0.1:0"));
    let server = Process::start(server.env("PATH", scratch.path("nothing")));
    server.event("listening");
    let words = ["runs only in the sandbox", "install bubblewrap"];
    scratch.run("admin --data data invite Ann").assert(1, &words);
}

#[test]
fn submit_goes_through_https_if_the_system_trusts_the_certificate() {
    let scratch = league("");
    let event = opened(&scratch);
    let ann = Author::invited(&scratch, &event, "Ann");
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    scratch.write("cert.der", made.cert.der());
    scratch.write("key.der", made.signing_key.serialize_der());
    let to_pem = r#"pem() { echo "-----BEGIN $1-----"; base64 -w64 $2; echo "-----END $1-----"; }
        pem CERTIFICATE cert.der >cert.pem; pem 'PRIVATE KEY' key.der >key.pem"#;
    assert!(scratch.command("sh", "-c").arg(to_pem).status().unwrap().success());
    let server = ann.url.split('/').nth(2).unwrap();
    let front = "OPENSSL-LISTEN:0,bind=127.0.0.1,fork,verify=0,cert=cert.pem,key=key.pem";
    let proxy =
        Process::start(&mut scratch.command("socat", &format!("-d -d {front} TCP:{server}")));
    let listening = proxy.log("listening on");
    let url = format!("https://{}/author#key={}", listening.rsplit(' ').next().unwrap(), ann.key());
    scratch.write("bot.sh", script(""));
    let mut submit = scratch.server(&format!("submit bot.sh {url}"));
    Process::start(&mut submit).finish().assert(1, &["certificate"]);
    Process::start(submit.env("SSL_CERT_FILE", "cert.pem")).finish().assert(0, &[]);
}

#[test]
fn the_page_takes_a_file_follows_its_trial_and_goes_back_a_version() {
    let scratch = league("");
    let (event, chromium) = (opened(&scratch), Browser::chromium());
    let ann = Author::invited(&scratch, &event, "Ann");
    let mut tab = chromium.tab(Device::IPHONE);
    tab.visit(&ann.url);
    let markup = "<img src=x onerror=alert(1)>";
    for (contents, words) in [
        (script("first"), "Version 1 was accepted"),
        (format!("echo '{markup}' >&2"), markup),
        (script("third"), "takes version 3"),
    ] {
        tab.wait_for("document.querySelector('#file')?.disabled === false");
        tab.run(&format!(
            "const chosen = new DataTransfer(), input = document.querySelector('#file');
             chosen.items.add(new File([{}], 'my bot #1.sh'));
             input.files = chosen.files;
             input.dispatchEvent(new Event('change', {{ bubbles: true }}));",
            json!(contents)
        ));
        tab.sees(words);
    }
    tab.run("document.querySelector('[data-fly]').click()");
    tab.sees("takes version 1");
    assert_eq!(log_of_next_round(&scratch, &event), "first\n");
    tab.wait_for("document.querySelector('#races a[href*=logs]') !== null");
    tab.sees("Version 3");
    event.admin("uninvite Ann");
    tab.sees("ask the organiser for a new one");
}

#[test]
fn authors_sign_up_while_the_league_runs_until_its_places_are_taken() {
    let scratch = league("[sign_up]\nmost = 2\nword = 'orbit'");
    let event = opened(&scratch);
    let request = |name| json!({ "name": name, "word": "orbit", "token": format!("{name:_<16}") });
    assert_eq!(sign_up(&event, request("house")).0, 409);
    let lost = Author::of(&scratch, &sign_up(&event, request("Ann")).1);
    drop(event);

    let (event, chromium) = (opened(&scratch), Browser::chromium());
    let ann = Author::of(&scratch, &sign_up(&event, request("Ann")).1);
    assert_ne!(ann.key(), lost.key());
    assert_eq!(sign_up(&event, json!({ "name": "Ann", "word": "orbit" })).0, 409);
    ann.submit("bot.sh", &script("signed up")).assert(0, &[]);
    assert_eq!(log_of_next_round(&scratch, &event), "signed up\n");

    let mut tab = chromium.tab(Device::IPHONE);
    tab.visit(&format!("{}sign-up", event.text("scoreboard")));
    tab.sees("1 place left");
    in_a_browser::submit(&tab, "Bo", "orbit");
    tab.sees("Hand in your bot");
    tab.run("document.querySelector('a.go').click()");
    tab.wait_for("document.querySelector('#file')?.disabled === false");
    tab.sees("Bo");

    assert_eq!(sign_up(&event, request("Cy")).0, 409);
    event.admin("uninvite Bo");
    assert_eq!(sign_up(&event, request("Cy")).0, 200);
    event.admin("reissue Ann");
    assert_eq!(sign_up(&event, request("Ann")).0, 409);
}
