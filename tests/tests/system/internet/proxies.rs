//! The examples' settings for Caddy and nginx, with the real programs, and Chromium on another machine.

use std::process::Command;

use latehome_tests::browser::{Browser, Device, HOST, HOST_NAME, Tab};
use latehome_tests::maps::dash;
use latehome_tests::process::{Process, eventually};
use serde_json::{Value, json};

use crate::machine::Machine;
use crate::scratch::kept;
use crate::sign_up::in_a_browser::submit;

const CUP: &str = "format = 1\nname = 'Test Cup'\nnotice = 0\n[sign_up]\nword = 'orbit'\n\
    [[bot]]\nname = 'House'\npilot = 'forward'\n[[stage]]\nkind = 'final'\nmap = 'map.toml'";

/// A machine that browsers know as [`HOST_NAME`], and a guest's at 10.1.0.2.
struct Internet {
    rented: Machine,
    guests: Machine,
}

impl Internet {
    fn new() -> Self {
        let rented = Machine::first();
        rented.scratch.write("map.toml", latehome_formats::to_toml(&dash(450.0)));
        rented.scratch.write("cup.toml", CUP);
        Self { guests: rented.neighbour(1), rented }
    }

    /// Starts a daemon on the rented machine, and waits until it listens on `port`.
    fn start(&self, daemon: &mut Command, port: u16) -> Process {
        let daemon = Process::start(daemon);
        eventually(|| run(&mut self.rented.command("ss", &format!("-Htln sport {port}"))));
        daemon
    }

    fn server(&self, arguments: &str) -> Process {
        let line = format!("{arguments} --no-discovery --json");
        Process::start(&mut self.rented.command(env!("CARGO_BIN_EXE_server"), &line))
    }

    fn admin(&self, order: &str) {
        let line = format!("admin --data data {order}");
        Process::start(&mut self.rented.command(env!("CARGO_BIN_EXE_server"), &line))
            .finish()
            .assert(0, &[]);
    }

    /// nginx on `port`, with `locations` in its one site.
    fn nginx(&self, port: u16, locations: &str) -> Process {
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let folders = folders.map(|kind| format!("{kind}_temp_path .;")).concat();
        let settings = format!(
            "daemon off; master_process off; user root; pid {port}.pid; events {{}}
            http {{ access_log off; {folders} server {{ listen {port}; {locations} }} }}"
        );
        self.rented.scratch.write(&format!("{port}.conf"), settings);
        self.start(
            &mut self.rented.command("nginx", &format!("-e stderr -p . -c {port}.conf")),
            port,
        )
    }

    /// A certificate authority, with a name server that has [`HOST`] for every name. Its root is in `root.pem`.
    fn pebble(&self) -> [Process; 2] {
        let command = |program, arguments: &str| self.rented.command(program, arguments);
        let own_certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
            -subj /CN=pebble -addext subjectAltName=IP:127.0.0.1 -keyout pebble.key -out pebble.pem";
        Process::start(&mut command("openssl", own_certificate)).finish().assert(0, &[]);
        let settings = json!({ "pebble": {
            "listenAddress": "127.0.0.1:14000", "managementListenAddress": "127.0.0.1:15000",
            "certificate": "pebble.pem", "privateKey": "pebble.key", "httpPort": 80, "tlsPort": 443,
        } });
        self.rented.scratch.write("pebble.json", settings.to_string());
        let names = format!("-defaultIPv4={HOST} -defaultIPv6= -http01= -https01= -tlsalpn01=");
        let names = self.start(&mut command("pebble-challtestsrv", &names), 8053);
        let mut pebble = command("pebble", "-config pebble.json -dnsserver 127.0.0.1:8053");
        pebble.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")]);
        let pebble = self.start(&mut pebble, 14000);
        let root = "-sf --noproxy * --cacert pebble.pem https://127.0.0.1:15000/roots/0";
        self.rented.scratch.write("root.pem", eventually(|| run(&mut command("curl", root))));
        [names, pebble]
    }

    /// Caddy as the example has it, but for its certificate authority. This waits for its certificate.
    fn caddy(&self) -> Process {
        let example = kept("examples/internet/Caddyfile");
        let pebble = "acme_ca https://127.0.0.1:14000/dir\nacme_ca_root pebble.pem";
        let settings = format!("{{\n{pebble}\n}}\nimport \"{}\"\n", example.display());
        self.rented.scratch.write("Caddyfile", settings);
        let (mut caddy, home) = (self.rented.command("caddy", "run"), self.rented.scratch.path(""));
        caddy.envs(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, &home)));
        let caddy = Process::start(caddy.env("DOMAIN", HOST_NAME));
        caddy.log("certificate obtained successfully");
        let health = format!(
            "-sf --noproxy * --cacert root.pem --resolve {HOST_NAME}:443:{HOST} https://{HOST_NAME}/health"
        );
        eventually(|| run(&mut self.rented.command("curl", &health)));
        caddy
    }

    /// The guest's Chromium, which trusts the root in `root.pem` and overlooks no fault in a certificate.
    fn trusting_chromium(&self) -> Browser {
        let trust = r#"store=$HOME/.pki/nssdb; mkdir -p "$store"
            certutil -d "sql:$store" -N --empty-password
            certutil -d "sql:$store" -A -n pebble -t C,, -i "$0"
            exec sh "$@""#;
        let mut shell = self.guests.command("sh", "-ec");
        shell.arg(trust).arg(self.rented.scratch.path("root.pem"));
        Browser::chromium_in(shell)
    }

    /// Runs a tournament at `url`, and takes a phone from its front page, through sign-up, to a finished race
    /// and its replay. The organiser starts the race from their own page.
    fn play_a_tournament<'a>(&self, server: Process, url: &str, chromium: &'a Browser) -> Tab<'a> {
        let (link, mut phone) = (server.event("link"), chromium.tab(Device::IPHONE));
        phone.visit(url);
        follow(&mut phone, "a[href$=sign-up]");
        submit(&phone, "Zoë", "orbit");
        follow(&mut phone, "a.go[href]");
        server.log("Zoë checked in");

        let mut organiser = chromium.tab(Device::IPHONE);
        organiser.visit(link["url"].as_str().unwrap());
        organiser.sees("1 of 1 are checked in");
        organiser.wait_for("import('./admin/scripts/screen.js').then((it) => !it.isSettling())");
        organiser.run("document.querySelector('.controls .main').click()");
        organiser.sees("flying");
        drop(organiser);
        let results = server.event("results")["results"].take();
        let is_home = |row: &Value| row["name"] == "Zoë" && row["status"] == "finished";
        assert!(results.as_array().unwrap().iter().any(is_home), "{results}");
        phone.log("Raced");
        phone.visit(&format!("{url}race/1"));
        follow(&mut phone, "a[href*='replay=']");
        phone.find("Next ship");

        server.signal("TERM");
        let log = server.finish().stderr;
        assert!(!log.contains("proxy"), "{log}");
        phone
    }
}

/// What `command` prints, if it prints anything.
fn run(command: &mut Command) -> Option<String> {
    Some(Process::start(command).finish().stdout).filter(|printed| !printed.is_empty())
}

/// Goes where the link that `selector` finds leads.
#[track_caller]
fn follow(tab: &mut Tab<'_>, selector: &str) {
    let link = format!("document.querySelector({})", json!(selector));
    tab.wait_for(&format!("{link} !== null"));
    let href = tab.evaluate(&format!("{link}.href"));
    tab.visit(href.as_str().unwrap());
}

fn tournament_at(url: &str) -> String {
    let plain = if url.starts_with("http:") { "--allow-http" } else { "" };
    let options = format!("--http 127.0.0.1:27412 --public-url {url} --organiser Pat {plain}");
    format!("tournament run cup.toml --data data {options}")
}

fn examples_nginx() -> String {
    format!("include \"{}\";", kept("examples/internet/nginx.conf").display())
}

#[test]
#[ignore = "needs Caddy and pebble"]
fn through_caddy_a_phone_signs_up_and_races_over_https() {
    let (internet, url) = (Internet::new(), format!("https://{HOST_NAME}/"));
    let server = internet.server(&tournament_at(&url));
    server.event("listening");
    let (_pebble, _caddy) = (internet.pebble(), internet.caddy());
    let chromium = internet.trusting_chromium();
    let phone = internet.play_a_tournament(server, &url, &chromium);
    assert_eq!(phone.evaluate("isSecureContext"), true);
}

#[test]
#[ignore = "needs nginx"]
fn through_nginx_under_a_path_a_phone_signs_up_and_races() {
    let (internet, url) = (Internet::new(), format!("http://{HOST_NAME}:8080/cup/"));
    let server = internet.server(&tournament_at(&url));
    server.event("listening");
    let _nginx = internet.nginx(8080, &examples_nginx());
    let chromium = Browser::chromium_in(internet.guests.command("sh", ""));
    internet.play_a_tournament(server, &url, &chromium);
}

#[test]
#[ignore = "needs nginx"]
fn under_a_path_a_club_bans_the_guests_own_address_and_names_each_fault_of_a_proxy() {
    let (internet, url) = (Internet::new(), format!("http://{HOST_NAME}/cup/"));
    let server = internet
        .server(&format!("serve --map map.toml --no-assist --data data --public-url {url}"));
    server.event("listening");
    let bare =
        |upstream| format!("location /cup/ {{ proxy_pass http://127.0.0.1:27412{upstream}; }}");
    let sites = [(80, examples_nginx()), (81, bare("")), (82, bare("/"))];
    let _proxies = sites.map(|(port, locations)| internet.nginx(port, &locations));
    let chromium = Browser::chromium_in(internet.guests.command("sh", ""));
    let mut phone = chromium.tab(Device::IPHONE);

    phone.visit(&format!("{url}play/?name=Zoe&ready"));
    assert_eq!(server.event("results")["results"][0]["name"], "Zoe");
    phone.visit(url.trim_end_matches('/'));
    assert_eq!(phone.evaluate("document.styleSheets[0].cssRules.length > 0"), true);
    follow(&mut phone, "a[href*='replay=']");
    phone.find("×1");

    // The ban was earned through the proxy. It holds for another seat and name, which come by QUIC.
    internet.admin("ban Zoe");
    let mut bot = internet.guests.game(&format!("bot {HOST} --pilot forward --name Other"));
    Process::start(&mut bot).finish().assert(1, &["hasn't let you back in"]);

    run(&mut internet.guests.command("curl", &format!("-s --noproxy * {HOST}:81/cup/play")));
    server.log("must replace /cup/ with /");
    phone.visit(&format!("http://{HOST_NAME}:82/cup/play?name=Ann"));
    server.log(&format!("give --public-url http://{HOST_NAME}:82/cup/"));
    server.log("doesn't pass WebSockets on");
}
