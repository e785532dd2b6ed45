//! The browser client in Chromium: its download, the time to its lobby, and what a frame costs.
//!
//! `LATEHOME_WEB=$(scripts/build-page) cargo bench --bench browser -- [arrival] [calls] [work]`

#[cfg(target_os = "linux")]
mod arrival;
#[cfg(target_os = "linux")]
mod calls;
#[cfg(target_os = "linux")]
mod party;
#[cfg(target_os = "linux")]
mod work;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    use latehome_tests::figures::{Verdicts, run_parts};

    let arrival = |verdicts: &mut Verdicts| {
        let party = party::Party::open("");
        let bytes = arrival::measure(verdicts, &party.url);
        verdicts.at_most("MB downloaded", bytes / 1e6, 1.0);
    };
    run_parts(&[("arrival", &arrival), ("calls", &calls::measure), ("work", &work::measure)])
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark runs only on Linux");
}
