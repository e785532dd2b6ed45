//! The page in browsers that lack something, or that have ways of their own. Chromium plays each of them.

use latehome_tests::browser::{Browser, Device};
use latehome_tests::maps::dash;
use serde_json::json;

use crate::page::{static_site, stored_settings, with_settings};
use crate::scratch::Scratch;

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn a_browser_that_cannot_run_the_game_is_told_what_it_lacks() {
    let (scratch, chromium) = (Scratch::new(), Browser::chromium());
    let (_server, url) = static_site(&scratch);
    for (breakage, message) in [
        ("HTMLCanvasElement.prototype.getContext = () => null", "has no WebGL"),
        ("delete window.WebAssembly", "has no WebAssembly"),
        ("WebAssembly.validate = () => false", "too old for the game, which needs Safari 15"),
        ("window.fetch = () => Promise.reject(new TypeError())", "be downloaded"),
    ] {
        let mut phone = chromium.tab(Device::IPHONE);
        phone.prepare(breakage);
        phone.visit(&url);
        phone.wait_for(&format!("document.body.innerText.includes('{message}')"));
    }
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn a_socket_that_never_opens_is_explained_and_safari_closes_it_only_once_it_has() {
    let (scratch, chromium) = (Scratch::with_map(&dash(100.0)), Browser::chromium());
    let (_server, address) = scratch.serve("");
    let mut phone = chromium.tab(Device::IPHONE);
    phone.prepare(
        "Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' });
         const now = performance.now.bind(performance);
         performance.now = () => now() * 10;
         window.sockets = [];
         window.WebSocket = class {
           static CONNECTING = 0;
           readyState = 0;
           constructor() { sockets.push(this); }
           close() { this.isClosed = true; }
         };",
    );
    phone.visit(&format!("http://{address}/play"));
    // A newcomer who cancels the question of their name gets the menu, and no second question.
    phone.tap("Cancel");
    phone.find("Practice");
    phone.tap("Join");
    phone.answer("Ann");
    assert!(phone.log("its connection to the game didn't open").contains("the host's Wi-Fi"));
    phone.find("Try again");
    let closed = "sockets.map((socket) => socket.isClosed === true)";
    assert_eq!(phone.evaluate(&format!("[...new Set({closed})]")), json!([false]));
    phone.run("for (const socket of sockets) socket.onopen();");
    assert_eq!(phone.evaluate(&format!("[...new Set({closed})]")), json!([true]));
}

#[test]
#[cfg_attr(not(page), ignore = "needs LATEHOME_WEB")]
fn a_cap_of_60_draws_60_frames_a_second_on_a_display_of_90_and_keys_bind_by_their_own_names() {
    let (scratch, chromium) = (Scratch::new(), Browser::chromium());
    let (_server, url) = static_site(&scratch);
    let mut tab = chromium.tab(Device { pixel_ratio: 2.0, ..Device::desktop(700, 900) });
    tab.prepare(&with_settings("[graphics]\nframe_cap = 60"));
    tab.prepare(
        "Object.assign(window, { refresh: 0, drawnIn: new Set() });
         const nextFrame = requestAnimationFrame;
         window.requestAnimationFrame = (draw) => nextFrame(() => draw((++refresh * 1000) / 90));
         const clear = WebGLRenderingContext.prototype.clear;
         WebGLRenderingContext.prototype.clear = function (what) { drawnIn.add(refresh); clear.call(this, what); };",
    );
    tab.visit(&url);
    tab.wait_for("refresh > 51");
    // These 45 refreshes are half a second.
    assert_eq!(tab.evaluate("[...drawnIn].filter((it) => it > 6 && it <= 51).length"), 30);

    tab.tap("Settings");
    // The keys are offered to someone who has used one.
    tab.press('x');
    tab.tap("Keys");
    for (action, keys, stored) in
        [("Thrust up", "`/", "up = [\"Slash\""), ("Thrust left", "'", "left = [\"Apostrophe\"")]
    {
        tab.tap(action);
        tab.find("Cancel");
        keys.chars().for_each(|key| tab.press(key));
        tab.find("Restore");
        let settings = stored_settings(&tab).replace("[\n    ", "[");
        assert!(settings.contains(stored), "{settings}");
    }
}
