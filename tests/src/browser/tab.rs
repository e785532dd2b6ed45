//! One tab, and a finger and a keyboard on it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Chromium;
use crate::process::PATIENCE;

/// A script that stands in for a GPU, by having WebGL fill only one pixel. Chromium draws in software
/// here, which takes the processor from the game, and can be so slow that the game lowers its effects.
pub const FILL_NOTHING: &str = "
    const scissor = WebGLRenderingContext.prototype.scissor;
    WebGLRenderingContext.prototype.scissor = function () { scissor.call(this, 0, 0, 1, 1); };";

/// A screen, in CSS px.
#[derive(Clone, Copy, Debug)]
pub struct Device {
    /// Across.
    pub width: u32,
    /// Down.
    pub height: u32,
    /// The screen's own pixels to a CSS px.
    pub pixel_ratio: f64,
    /// Whether it is a phone's, and worked by touch.
    pub is_phone: bool,
}

impl Device {
    /// A phone's whole screen, held upright, with few pixels to draw.
    pub const PHONE: Self = Self { width: 390, height: 844, pixel_ratio: 1.0, is_phone: true };
    /// What a browser's bars leave of an upright iPhone.
    pub const IPHONE: Self = Self { height: 664, pixel_ratio: 3.0, ..Self::PHONE };
    /// The same space, at the pixel ratio of many Android phones.
    pub const ANDROID: Self = Self { pixel_ratio: 2.625, ..Self::IPHONE };

    /// What a browser's bars leave of the same phone on its side.
    #[must_use]
    pub const fn sideways(self) -> Self {
        Self { width: 750, height: 300, ..self }
    }

    /// With a mouse.
    pub const fn desktop(width: u32, height: u32) -> Self {
        Self { width, height, pixel_ratio: 1.0, is_phone: false }
    }
}

/// Something in the game that can be pressed.
#[derive(Debug)]
struct Target {
    label: String,
    centre: [f64; 2],
}

impl Target {
    /// The game logs its targets whenever they change, as `label@x,y` with `|` between.
    fn all_in(line: &str) -> Option<Vec<Self>> {
        let one = |text: &str| {
            let (label, centre) = text.rsplit_once('@')?;
            let (x, y) = centre.split_once(',')?;
            Some(Self { label: label.to_owned(), centre: [x.parse().ok()?, y.parse().ok()?] })
        };
        line.split_terminator('|').map(one).collect()
    }
}

/// A browser's tab. Any method that waits panics if a script in the page throws.
pub struct Tab<'a> {
    browser: &'a Chromium,
    session: Value,
    /// The console's lines that haven't been read.
    console: VecDeque<String>,
    targets: Vec<Target>,
}

impl<'a> Tab<'a> {
    pub(super) fn new(browser: &'a Chromium, session: Value, device: Device) -> Self {
        let tab = Self { browser, session, console: VecDeque::new(), targets: Vec::new() };
        tab.call("Runtime.enable", json!({}));
        tab.call("Page.enable", json!({}));
        tab.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        tab.resize(device);
        // A sharp screen has four times the pixels, which no test looks at.
        if device.pixel_ratio > 1.0 {
            tab.prepare(FILL_NOTHING);
        }
        tab
    }

    /// The result of a DevTools method, or null if it failed.
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.browser.call(Some(&self.session), method, params)
    }

    /// Changes the screen.
    pub fn resize(&self, Device { width, height, pixel_ratio, is_phone }: Device) {
        let screen = json!({ "width": width, "height": height, "deviceScaleFactor": pixel_ratio, "mobile": is_phone });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        let touch = json!({ "enabled": is_phone, "maxTouchPoints": 5 });
        self.call("Emulation.setTouchEmulationEnabled", touch);
    }

    /// Has `script` run in each page from now on, before the page's own.
    pub fn prepare(&self, script: &str) {
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script }));
    }

    /// Goes to `url`, and waits for its document.
    #[track_caller]
    pub fn visit(&mut self, url: &str) {
        self.load("Page.navigate", json!({ "url": url }));
    }

    /// Loads the page again, and waits for its document.
    #[track_caller]
    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    #[track_caller]
    fn load(&mut self, method: &str, params: Value) {
        self.evaluate("window.isOldPage = true");
        self.call(method, params);
        self.wait_for("!window.isOldPage && document.readyState === 'complete'");
    }

    /// The value of a script, once any promise that it gives is settled.
    pub fn evaluate(&self, script: &str) -> Value {
        let params = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    /// Waits until a script gives `true`.
    #[track_caller]
    pub fn wait_for(&mut self, script: &str) {
        self.until(script, |tab| (tab.evaluate(script) == true).then_some(()));
    }

    /// Skips the console up to the next line that has `words`, and gives that.
    #[track_caller]
    pub fn log(&mut self, words: &str) -> String {
        self.until(words, |tab| {
            let index = tab.console.iter().position(|line| line.contains(words))?;
            tab.console.drain(..=index).next_back()
        })
    }

    /// Whether a line of the console that hasn't been skipped has `words`.
    pub fn has_logged(&self, words: &str) -> bool {
        self.console.iter().any(|line| line.contains(words))
    }

    /// Waits until the game shows a target whose label begins with `label`, and gives its centre.
    #[track_caller]
    pub fn find(&mut self, label: &str) -> [f64; 2] {
        self.until(label, |tab| tab.centre_of(label))
    }

    /// Waits until the game shows `label`, and no longer shows `gone`.
    #[track_caller]
    pub fn find_without(&mut self, label: &str, gone: &str) {
        self.until(label, |tab| tab.centre_of(label).filter(|_| tab.centre_of(gone).is_none()));
    }

    /// Waits for a target, and taps it.
    #[track_caller]
    pub fn tap(&mut self, label: &str) {
        let centre = self.find(label);
        self.touch("touchStart", Some(centre));
        self.lift();
    }

    /// Taps a target that goes away when it is pressed. The results ignore taps at first, so that a
    /// pilot's last boost presses nothing. So this taps again while the target stays.
    #[track_caller]
    pub fn tap_away(&mut self, label: &str) {
        self.tap(label);
        let mut tapped = Instant::now();
        self.until(label, |tab| {
            let Some(centre) = tab.centre_of(label) else { return Some(()) };
            if tapped.elapsed() > Duration::from_secs(3) {
                tab.touch("touchStart", Some(centre));
                tab.lift();
                tapped = Instant::now();
            }
            None
        });
    }

    /// Puts a finger down at `from`, slides it to `to`, and leaves it there.
    pub fn slide(&self, from: [f64; 2], to: [f64; 2]) {
        self.touch("touchStart", Some(from));
        self.touch("touchMove", Some(to));
    }

    /// Lifts the finger.
    pub fn lift(&self) {
        self.touch("touchEnd", None);
    }

    /// Waits for the game's text field, types into it as a phone's keyboard does, and presses Enter.
    #[track_caller]
    pub fn answer(&mut self, text: &str) {
        self.wait_for("document.activeElement.id === 'field'");
        self.call("Input.insertText", json!({ "text": text }));
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": kind, "key": "Enter", "code": "Enter" }),
            );
        }
    }

    fn touch(&self, kind: &str, at: Option<[f64; 2]>) {
        let points = Vec::from_iter(at.map(|[x, y]| json!({ "x": x, "y": y })));
        self.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
    }

    fn centre_of(&self, label: &str) -> Option<[f64; 2]> {
        Some(self.targets.iter().find(|target| target.label.starts_with(label))?.centre)
    }

    #[track_caller]
    fn until<T>(&mut self, what: &str, mut ask: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.read_events();
            if let Some(answer) = ask(self) {
                self.read_events();
                return answer;
            }
            let Self { targets, console, .. } = self;
            assert!(Instant::now() < deadline, "no {what:?}, but {targets:?} and {console:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn read_events(&mut self) {
        for event in self.browser.take_events(&self.session) {
            let (method, params) = (event["method"].as_str(), &event["params"]);
            let is_fault = method == Some("Runtime.exceptionThrown") || params["type"] == "error";
            assert!(!is_fault, "the page failed: {params}, after {:?}", self.console);
            if method == Some("Runtime.executionContextsCleared") {
                self.targets.clear();
                self.console.clear();
            } else if let Some(line) = params["args"][0]["value"].as_str() {
                match Target::all_in(line) {
                    Some(targets) => self.targets = targets,
                    None => self.console.push_back(line.to_owned()),
                }
            }
        }
    }
}

impl Drop for Tab<'_> {
    /// A tab that was left open would go on drawing, and slow the others.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.call("Page.close", json!({}));
        }
    }
}
