//! The browser client in Chromium: its download, the time to its lobby, and its work for a frame.
//!
//! `LATEHOME_WEB=$(scripts/build-page) cargo bench --bench browser`

#[cfg(target_os = "linux")]
mod arrival;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    linux::main()
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark runs only on Linux");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::{Command, ExitCode};

    use latehome_tests::browser::{Browser, Device, FILL_NOTHING, Tab};
    use latehome_tests::figures::{Verdicts, quantile};
    use latehome_tests::process::Process;

    const SHIPS: usize = 32;
    const FRAMES: usize = 600;

    /// Times all that the game does from one frame to the next: the frame itself, and the messages and
    /// timers in between. That includes its calls to WebGL.
    const STOPWATCH: &str = "
        window.frames_ = [];
        let work = 0;
        const timed = (run, add) => function (...values) {
          const began = performance.now();
          try { return run.apply(this, values); } finally { add(performance.now() - began); }
        };
        const instantiate = WebAssembly.instantiate;
        WebAssembly.instantiate = async (bytes, imports) => {
          const { exports } = (await instantiate(bytes, imports)).instance;
          const frame = timed(exports.frame, (time) => { frames_.push(work + time); work = 0; });
          const latehome_wake = timed(exports.latehome_wake, (time) => { work += time; });
          return { instance: { exports: { ...exports, frame, latehome_wake } } };
        };";

    fn serve(home: &tempfile::TempDir, arguments: &str) -> (Process, String) {
        let line = format!("serve --bind 127.0.0.1:0 --no-discovery --json --seed 1 {arguments}");
        let mut command = Command::new(env!("CARGO_BIN_EXE_server"));
        let server =
            Process::start(command.args(line.split_whitespace()).env("LATEHOME_DIR", home.path()));
        let url = server.event("listening")["web"].as_str().map(str::to_owned);
        (server, url.expect("LATEHOME_WEB names the folder that scripts/build-page wrote"))
    }

    /// Milliseconds of work for each frame of a race, from its start.
    fn race(phone: &mut Tab<'_>, server: &Process, url: &str) -> Vec<f64> {
        phone.prepare(STOPWATCH);
        phone.visit(&format!("{url}?name=Ann&ready"));
        server.event("started");
        phone.find_without("Boost", "Chat");
        phone.slide([100.0, 600.0], [100.0, 500.0]);
        phone.run("frames_.length = 0");
        phone.wait_for(&format!("frames_.length >= {FRAMES}"));
        serde_json::from_value(phone.evaluate("frames_")).unwrap()
    }

    pub(super) fn main() -> ExitCode {
        let (mut verdicts, home) = (Verdicts::default(), tempfile::tempdir().unwrap());
        let (server, url) = serve(&home, "");
        let bytes = crate::arrival::measure(&mut verdicts, &url);
        drop(server);
        verdicts.at_most("MB downloaded", bytes / 1e6, 2.0);

        for (how, script) in [("one pixel filled", FILL_NOTHING), ("all drawn in software", "")] {
            let (server, url) = serve(&home, &format!("--players 1 --bots {}", SHIPS - 1));
            let chromium = Browser::chromium();
            let mut phone = chromium.tab(Device::PHONE);
            phone.prepare(script);
            let frames = race(&mut phone, &server, &url);
            let effects = if phone.has_logged("effects are now low") { "lowered" } else { "high" };
            let what =
                format!("ms of work for a frame with {SHIPS} ships, {how}, effects {effects}");
            verdicts.at_most(
                &format!("{what}, median"),
                quantile(frames.iter().copied(), 0.5),
                6.0,
            );
            println!("       95th percentile: {:.3}", quantile(frames, 0.95));
        }
        verdicts.exit_code()
    }
}
