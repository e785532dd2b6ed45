//! The time that the game takes over a frame.

use latehome_tests::browser::{Browser, Device, FILL_NOTHING, Tab};
use latehome_tests::figures::{Verdicts, quantile};
use serde_json::json;

use crate::party::Party;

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

/// The ms of CPU time that the page's scripts have had. A busy machine adds far less to that than to the
/// clock's time.
fn script_time(phone: &Tab<'_>) -> f64 {
    let answer = phone.call("Performance.getMetrics", json!({}));
    let mut metrics = answer["metrics"].as_array().into_iter().flatten();
    let seconds = metrics.find(|metric| metric["name"] == "ScriptDuration").unwrap();
    1000.0 * seconds["value"].as_f64().unwrap()
}

pub(crate) fn measure(verdicts: &mut Verdicts) {
    for (how, script) in [("one pixel filled", FILL_NOTHING), ("all drawn in software", "")] {
        let (party, chromium) = (Party::racing(SHIPS, ""), Browser::chromium());
        let mut phone = chromium.tab(Device::PHONE);
        phone.prepare(script);
        phone.prepare(STOPWATCH);
        party.fly(&mut phone);
        phone.call("Performance.enable", json!({ "timeDomain": "threadTicks" }));
        let before = script_time(&phone);
        phone.run("frames_.length = 0");
        phone.wait_for(&format!("frames_.length >= {FRAMES}"));
        let frames: Vec<f64> = serde_json::from_value(phone.evaluate("frames_")).unwrap();
        let mean = (script_time(&phone) - before) / frames.len() as f64;
        let what = format!("ms of work for a frame with {SHIPS} ships, {how}, median");
        verdicts.at_most(&what, quantile(frames.iter().copied(), 0.5), 3.0);
        println!("       95th percentile: {:.3}; mean CPU time: {mean:.3}", quantile(frames, 0.95));
    }
}
