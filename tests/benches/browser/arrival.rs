//! From the link to the lobby, on a first visit: how much is downloaded, and how long it takes.

use latehome_tests::browser::{Browser, Device, FILL_NOTHING};
use latehome_tests::figures::{Verdicts, quantile};
use serde_json::json;

const VISITS: usize = 5;

/// Notes the time at which the game first offers Ready, so that the driver's own delays don't count.
const STOPWATCH: &str = "
    const debug = console.debug;
    console.debug = (line) => {
      if (line.includes('Ready@')) window.arrivedAt ??= performance.now();
      debug(line);
    };";

/// Seconds on the page's clock, which starts as the link is followed: when the game had been
/// downloaded, and when the lobby was drawn. Then the bytes downloaded, with their headers.
const READINGS: &str = "[
    performance.getEntries().find((each) => each.name.endsWith('.wasm')).responseEnd / 1000,
    arrivedAt / 1000,
    performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)]";

struct Visit {
    downloaded_at: f64,
    arrived_at: f64,
    bytes: f64,
}

/// A phone with nothing cached follows the link. A slow one has its processor slowed four times, and
/// 10 Mbit/s with 10 ms to each answer. Chromium slows only the page's own thread.
fn first_visit(url: &str, is_slow: bool) -> Visit {
    let chromium = Browser::chromium();
    let mut phone = chromium.tab(Device::PHONE);
    phone.prepare(FILL_NOTHING);
    phone.prepare(STOPWATCH);
    // A phone's browser is already running, with its graphics started.
    phone.run("document.createElement('canvas').getContext('webgl').getError()");
    if is_slow {
        let bytes_a_second = 10_000_000 / 8;
        let link = json!({ "offline": false, "latency": 10, "downloadThroughput": bytes_a_second, "uploadThroughput": bytes_a_second });
        phone.call("Network.enable", json!({}));
        phone.call("Network.emulateNetworkConditions", link);
        phone.call("Emulation.setCPUThrottlingRate", json!({ "rate": 4 }));
    }
    phone.visit(&format!("{url}?name=Ann"));
    phone.find("Ready");
    let [downloaded_at, arrived_at, bytes] =
        serde_json::from_value(phone.evaluate(READINGS)).unwrap();
    Visit { downloaded_at, arrived_at, bytes }
}

/// Prints the figures for the game at `url`, and gives the most bytes that a visit downloaded.
pub(crate) fn measure(verdicts: &mut Verdicts, url: &str) -> f64 {
    let mut most_bytes = 0.0_f64;
    for (how, is_slow) in [("on loopback", false), ("slowed four times, at 10 Mbit/s", true)] {
        let visits = [(); VISITS].map(|()| first_visit(url, is_slow));
        let of = |reading: fn(&Visit) -> f64, share| quantile(visits.iter().map(reading), share);
        let what = format!("seconds from the link to the lobby, {how}, median");
        verdicts.at_most(&what, of(|it| it.arrived_at, 0.5), 3.0);
        println!(
            "       of which to the end of the download: {:.3}",
            of(|it| it.downloaded_at, 0.5)
        );
        most_bytes = most_bytes.max(of(|it| it.bytes, 1.0));
    }
    most_bytes
}
