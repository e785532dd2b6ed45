//! What the game asks of WebGL, counted by wrapping the context. The counts don't depend on the machine's
//! speed, so CI checks them.

use latehome_tests::browser::{Browser, Device, FILL_NOTHING};
use latehome_tests::figures::{Verdicts, quantile};

use crate::party::Party;

/// The race is watched for this many ms, which take in its countdown and the pack's start, and for at least
/// this many frames.
const WATCH: u32 = 5000;
const FRAMES: usize = 30;

/// Keeps the draws, the calls and the bytes of vertices in each frame, and all the bytes of textures.
const COUNTERS: &str = "
    window.counts = { frames: [], textures: 0 };
    let frame = [0, 0, 0];
    const bytesIn = (values) => values.find(ArrayBuffer.isView)?.byteLength ?? 0;
    const wrap = (methods) => {
      for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(methods))) {
        if (typeof value !== 'function' || name === 'constructor') continue;
        methods[name] = function (...values) {
          frame[0] += /^draw(Arrays|Elements)/.test(name);
          frame[1] += 1;
          if (/^buffer(Sub)?Data/.test(name)) frame[2] += bytesIn(values);
          if (/^tex(Sub)?Image/.test(name)) counts.textures += bytesIn(values);
          const answer = value.apply(this, values);
          if (name === 'getExtension' && answer) wrap(Object.getPrototypeOf(answer));
          return answer;
        };
      }
    };
    wrap(WebGLRenderingContext.prototype);
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (animate) => request((time) => {
      animate(time);
      if (frame[0] > 0) counts.frames.push(frame);
      frame = [0, 0, 0];
    });";

/// The most that was counted in any frame of a race, and the bytes of textures up to the end of it. The
/// calls are the median frame's, since a frame that shows new letters also has their uploads.
struct Counts {
    draws: f64,
    calls: f64,
    vertex_bytes: f64,
    texture_bytes: f64,
}

/// A voyage has the most layers: rock, holes and bodies of every kind.
fn count(chromium: &Browser, device: Device, ships: usize) -> Counts {
    let party = Party::racing(ships, "--preset voyage");
    let mut phone = chromium.tab(device);
    phone.prepare(FILL_NOTHING);
    phone.prepare(COUNTERS);
    party.fly(&mut phone);
    phone.run(&format!("counts.frames.length = 0; counts.until = performance.now() + {WATCH};"));
    phone
        .wait_for(&format!("performance.now() > counts.until && counts.frames.length >= {FRAMES}"));
    let (frames, texture_bytes): (Vec<[f64; 3]>, f64) =
        serde_json::from_value(phone.evaluate("[counts.frames, counts.textures]")).unwrap();
    let of = |count: usize, share| quantile(frames.iter().map(|frame| frame[count]), share);
    let (draws, calls, vertex_bytes) = (of(0, 1.0), of(1, 0.5), of(2, 1.0));
    assert!(vertex_bytes > 0.0 && texture_bytes > 0.0, "the counters have missed the uploads");
    Counts { draws, calls, vertex_bytes, texture_bytes }
}

pub(crate) fn measure(verdicts: &mut Verdicts) {
    let chromium = Browser::chromium();
    // A sharp screen has the largest letters and sprites to upload, and a wide one has the most panels.
    let (sharp, wide) = (
        Device { pixel_ratio: 3.0, ..Device::PHONE },
        Device { width: 1280, height: 720, ..Device::PHONE },
    );
    for (screen, device, ships) in [("sharp", sharp, 32), ("sharp", sharp, 256), ("wide", wide, 32)]
    {
        let Counts { draws, calls, vertex_bytes, texture_bytes } = count(&chromium, device, ships);
        verdicts.at_most(
            &format!("draws for a frame overhead with {ships} ships on a {screen} screen, at most"),
            draws,
            25.0,
        );
        verdicts.at_most("calls of WebGL for a frame, median", calls, 400.0);
        println!("       kB of vertices for a frame, at most: {:.0}", vertex_bytes / 1e3);
        verdicts.at_most(
            "MB of textures uploaded from joining to racing",
            texture_bytes / 1e6,
            10.0,
        );
    }
}
