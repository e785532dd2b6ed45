//! One tab, and a finger or a mouse and a keyboard on it.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::engine::MOUSE_AS_FINGER;
use super::webdriver::WebDriver;
use super::{Browser, Engine};
use crate::process::PATIENCE;

/// A script that stands in for a GPU, by having WebGL fill only one pixel. A browser draws in software
/// here, which takes the processor from the game, and can be so slow that the game lowers its effects.
pub const FILL_NOTHING: &str = "
    const scissor = WebGLRenderingContext.prototype.scissor;
    WebGLRenderingContext.prototype.scissor = function (...box) {
      scissor.apply(this, window.fillsAll ? box : [0, 0, 1, 1]);
    };";

/// A script that keeps what the page logs and what it fails to catch, as pairs of a kind and some words.
const RECORDER: &str = "
    const recorded = (window.recorded = [['new page', '']]);
    for (const kind of ['debug', 'log', 'info', 'warn', 'error']) {
      console[kind] = (...words) => recorded.push([kind, words.join(' ')]);
    }
    addEventListener('error', (event) => console.error(event.message, event.filename, event.lineno));
    addEventListener('unhandledrejection', (event) => console.error(event.reason));
    addEventListener('securitypolicyviolation', (event) => console.error('Blocked:', event.blockedURI));";

/// An expression for whether the game's text field has the focus.
const IS_TYPING: &str = "document.activeElement.id === 'field'";

/// WebDriver's character for the Enter key.
const ENTER: char = '\u{e006}';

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

/// A browser's tab. Any method that waits panics if the page has thrown, logged an error or raised an alert.
pub struct Tab<'a> {
    browser: &'a Browser,
    window: Value,
    /// What presses on the screen: `touch` or `mouse`.
    pointer: &'static str,
    /// The console's lines that haven't been read.
    console: VecDeque<String>,
    targets: Vec<Target>,
}

impl<'a> Tab<'a> {
    pub(super) fn new(browser: &'a Browser, window: Value, device: Device) -> Self {
        let pointer = if device.is_phone { "touch" } else { "mouse" };
        let tab = Self { browser, window, pointer, console: VecDeque::new(), targets: Vec::new() };
        tab.prepare(RECORDER);
        match browser.engine {
            Engine::Chromium => {
                drop(tab.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })))
            }
            Engine::Firefox => {}
            Engine::WebKit => tab.prepare(MOUSE_AS_FINGER),
        }
        tab.resize(device);
        // A sharp screen has four times the pixels, which no test looks at.
        if device.pixel_ratio > 1.0 {
            tab.prepare(FILL_NOTHING);
        }
        tab
    }

    fn driver(&self) -> &WebDriver {
        self.browser.driver_for(&self.window)
    }

    /// The result of one of Chromium's DevTools methods.
    #[track_caller]
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.driver().order("POST", "goog/cdp/execute", json!({ "cmd": method, "params": params }))
    }

    /// Changes the screen.
    pub fn resize(&self, Device { width, height, pixel_ratio, is_phone }: Device) {
        if self.browser.engine == Engine::Chromium {
            let screen = json!({ "width": width, "height": height, "deviceScaleFactor": pixel_ratio, "mobile": is_phone });
            self.call("Emulation.setDeviceMetricsOverride", screen);
            let touch = json!({ "enabled": is_phone, "maxTouchPoints": 5 });
            self.call("Emulation.setTouchEmulationEnabled", touch);
        } else {
            let bars = self.evaluate("outerHeight - innerHeight").as_u64().unwrap_or(0);
            let size = json!({ "width": width, "height": u64::from(height) + bars });
            self.driver().order("POST", "window/rect", size);
        }
    }

    /// Has `script` run in each page from now on, before the page's own.
    pub fn prepare(&self, script: &str) {
        if let Some(gateway) = &self.browser.gateway {
            gateway.prepare(script);
        } else {
            let source = format!("{{{script}}}");
            self.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
        }
    }

    /// Goes to `url`, and waits for its document.
    #[track_caller]
    pub fn visit(&mut self, url: &str) {
        self.load("url", json!({ "url": url }));
    }

    /// Loads the page again, and waits for its document.
    #[track_caller]
    pub fn reload(&mut self) {
        self.load("refresh", json!({}));
    }

    #[track_caller]
    fn load(&mut self, command: &str, body: Value) {
        self.wait_for("window.isOldPage = true");
        self.driver().order("POST", command, body);
        self.wait_for("!window.isOldPage && document.readyState === 'complete'");
    }

    /// Presses the browser's Back button.
    pub fn back(&self) {
        self.driver().order("POST", "back", json!({}));
    }

    /// The value of an expression, once any promise that it gives is settled. It is null if the
    /// expression throws, or the page is between documents.
    #[must_use]
    #[track_caller]
    pub fn evaluate(&self, expression: &str) -> Value {
        self.execute(&format!("return ({expression});")).unwrap_or_default()
    }

    /// Runs statements, which mustn't throw.
    #[track_caller]
    pub fn run(&self, script: &str) {
        self.execute(script).expect(script);
    }

    #[track_caller]
    fn execute(&self, script: &str) -> Result<Value, Value> {
        self.driver().ask("POST", "execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Saves what the tab shows as a PNG, with all of its pixels filled.
    pub fn photograph(&self, file: &Path) {
        // A frame cap of 10 draws in one of each six refreshes.
        self.run(
            "window.fillsAll = true;
             const wait = (frames) => frames && new Promise(requestAnimationFrame).then(() => wait(frames - 1));
             return wait(12);",
        );
        let picture = self.driver().order("GET", "screenshot", Value::Null);
        self.run("window.fillsAll = false;");
        let mut decoder = Command::new("base64");
        decoder.arg("-d").stdin(Stdio::piped()).stdout(std::fs::File::create(file).unwrap());
        let mut decoder = decoder.spawn().unwrap();
        decoder.stdin.take().unwrap().write_all(picture.as_str().unwrap().as_bytes()).unwrap();
        assert!(decoder.wait().unwrap().success());
    }

    /// With a folder named in `LATEHOME_PICTURES`, leaves a picture there, numbered within its test.
    pub fn keep_picture(&self, step: &str) {
        thread_local!(static TAKEN: Cell<u32> = const { Cell::new(0) });
        let Some(folder) = std::env::var_os("LATEHOME_PICTURES") else { return };
        let (test, number) = (std::thread::current(), TAKEN.replace(TAKEN.get() + 1));
        let name = format!("{:.60} {number:02} {step:.40}", test.name().unwrap_or_default());
        let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        self.photograph(&Path::new(&folder).join(name + ".png"));
    }

    /// Waits until a page of HTML shows `words`, and checks that it doesn't scroll sideways.
    #[track_caller]
    pub fn sees(&mut self, words: &str) {
        self.wait_for(&format!("document.body.innerText.includes({})", json!(words)));
        let fits = "document.documentElement.scrollWidth <= document.documentElement.clientWidth";
        assert_eq!(self.evaluate(fits), true, "it scrolls sideways at {words:?}");
        self.keep_picture(words);
    }

    /// Waits until an expression gives `true`.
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
        self.until(label, |tab| {
            let centre = tab.centre_of(label)?;
            // Chromium drops a press that comes before it has put the page on the screen.
            let may_drop = tab.browser.engine == Engine::Chromium;
            tab.run(
                "window.wasPressed = false; window.onpointerup = () => (window.wasPressed = true);",
            );
            tab.tap_at(centre);
            (!may_drop || tab.evaluate("window.wasPressed") != false).then_some(())
        });
    }

    fn tap_at(&self, place: [f64; 2]) {
        self.finger(&[move_to(place), button("pointerDown"), button("pointerUp")]);
    }

    /// Taps a target that goes away when it is pressed. The screens after a race ignore taps at first, so
    /// that a pilot's last boost presses nothing.
    #[track_caller]
    pub fn tap_away(&mut self, label: &str) {
        self.tap_until(label, |tab| tab.centre_of(label).is_none());
    }

    /// Taps a target, and again now and then until that `has_worked`, as a player would.
    #[track_caller]
    pub fn tap_until(&mut self, label: &str, has_worked: impl Fn(&Self) -> bool) {
        self.tap(label);
        let mut tapped = Instant::now();
        self.until(label, |tab| {
            let is_done = has_worked(tab);
            let is_due = !is_done && tapped.elapsed() > Duration::from_secs(3);
            if let Some(centre) = tab.centre_of(label).filter(|_| is_due) {
                tab.tap_at(centre);
                tapped = Instant::now();
            }
            is_done.then_some(())
        });
    }

    /// Puts a finger down at `from`, slides it to `to`, and leaves it there.
    pub fn slide(&self, from: [f64; 2], to: [f64; 2]) {
        self.finger(&[move_to(from), button("pointerDown"), move_to(to)]);
    }

    /// Lifts the finger.
    pub fn lift(&self) {
        self.finger(&[button("pointerUp")]);
    }

    /// Taps a target that opens the game's text field. A row may move just as it is tapped, when a
    /// warning comes or goes above it.
    #[track_caller]
    pub fn tap_to_type(&mut self, label: &str) {
        self.tap_until(label, |tab| tab.evaluate(IS_TYPING) == true);
    }

    /// Waits for the game's text field, types into it as a phone's keyboard does, and presses Enter.
    #[track_caller]
    pub fn answer(&mut self, text: &str) {
        self.wait_for(IS_TYPING);
        self.type_text(text);
        self.press(ENTER);
    }

    /// Types into the field that has the focus, as a phone's keyboard does: with no keys.
    pub fn type_text(&self, text: &str) {
        self.run(&format!("document.execCommand('insertText', false, {});", json!(text)));
    }

    /// Presses and releases the key that types `key` on a US keyboard.
    pub fn press(&self, key: char) {
        let actions = ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        self.act(json!({ "type": "key", "id": "keyboard", "actions": actions }));
    }

    fn finger(&self, actions: &[Value]) {
        let (id, kind) =
            (format!("finger in {}", self.window), json!({ "pointerType": self.pointer }));
        self.act(json!({ "type": "pointer", "id": id, "parameters": kind, "actions": actions }));
    }

    fn act(&self, device: Value) {
        self.driver().order("POST", "actions", json!({ "actions": [device] }));
    }

    fn centre_of(&self, label: &str) -> Option<[f64; 2]> {
        Some(self.targets.iter().find(|target| target.label.starts_with(label))?.centre)
    }

    #[track_caller]
    fn until<T>(&mut self, what: &str, mut ask: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.read_console();
            if let Some(answer) = ask(self) {
                self.read_console();
                return answer;
            }
            if Instant::now() > deadline {
                let page = self.execute("return `${location} is ${document.readyState}`;");
                panic!("no {what:?}, but {:?} and {:?}: {page:?}", self.targets, self.console);
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn read_console(&mut self) {
        let recorded = self.evaluate("recorded.splice(0)");
        for (kind, line) in
            serde_json::from_value::<Vec<(String, String)>>(recorded).unwrap_or_default()
        {
            assert!(kind != "error", "the page failed: {line}, after {:?}", self.console);
            if kind == "new page" {
                self.targets.clear();
                self.console.clear();
            } else if let Some(targets) = Target::all_in(&line) {
                self.targets = targets;
            } else {
                self.console.push_back(line);
            }
        }
    }
}

fn move_to([x, y]: [f64; 2]) -> Value {
    json!({ "type": "pointerMove", "x": x as i64, "y": y as i64, "duration": 0 })
}

fn button(action: &str) -> Value {
    json!({ "type": action, "button": 0 })
}

impl Drop for Tab<'_> {
    /// A tab that was left open would go on drawing, and slow the others.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.read_console();
            if self.window != self.browser.first_window {
                self.driver().order("DELETE", "window", Value::Null);
            }
        }
    }
}
