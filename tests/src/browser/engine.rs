//! How each browser is started. All three draw WebGL in software.

use serde_json::{Value, json};

use super::{HOST, HOST_NAME};

/// A kind of browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Chromium, which can also be sent DevTools commands.
    Chromium,
    /// Firefox, which needs `geckodriver`.
    Firefox,
    /// WebKitGTK, which is Safari's engine on Linux.
    WebKit,
}

/// WebKitGTK has no touch screen, and sends a finger as the mouse. This turns it back, within the real
/// event, so that it still counts as the player's gesture.
pub(super) const MOUSE_AS_FINGER: &str = "
    for (const [mouse, touch] of Object.entries({ down: 'start', move: 'move', up: 'end' })) {
      addEventListener(`mouse${mouse}`, (event) => {
        const { target, clientX, clientY, buttons } = event;
        if (!(target instanceof HTMLCanvasElement)) return;
        event.stopImmediatePropagation();
        event.preventDefault();
        if (mouse === 'move' && !buttons) return;
        const changedTouches = [{ identifier: 0, clientX, clientY }];
        const touches = mouse === 'up' ? [] : changedTouches;
        target.dispatchEvent(Object.assign(new Event(`touch${touch}`, { bubbles: true }), { changedTouches, touches }));
      }, { capture: true });
    }
    const match = matchMedia;
    window.matchMedia = (query) => match(query.replace('pointer: coarse', 'min-width: 0px'));";

impl Engine {
    /// A shell script that starts the driver, and joins its own input and output to the driver's port
    /// until its input ends.
    pub(super) fn script(self) -> String {
        let on_a_screen = |driver: &str| {
            // The display's only socket is an abstract one, which belongs to the network namespace.
            format!(
                "Xvfb -displayfd 1 -nolisten tcp -nolisten unix -screen 0 1600x2400x24 |
                    {{ read number; DISPLAY=:$number NO_AT_BRIDGE=1 dbus-run-session {driver}; }} >&2 &
                port=4444"
            )
        };
        let start = match self {
            Self::Chromium => "chromedriver --port=0 >driver &
                until port=$(grep -osP 'successfully on port \\K\\d+' driver); do kill -0 $!; sleep 0.02; done"
                .to_owned(),
            Self::Firefox => on_a_screen("-- geckodriver --port 4444"),
            Self::WebKit => on_a_screen("-- env GDK_SCALE=3 WebKitWebDriver --port=4444"),
        };
        format!("{start}\nexec socat STDIO TCP:127.0.0.1:$port,nodelay,retry=1000,interval=0.1")
    }

    pub(super) fn capabilities(self) -> Value {
        let (key, options) = match self {
            Self::Chromium => {
                let flags = "--headless --no-sandbox --use-angle=swiftshader --enable-unsafe-swiftshader \
                    --disable-dev-shm-usage --disable-component-update --no-proxy-server --remote-debugging-pipe";
                let only_ours = format!(
                    "--host-resolver-rules=MAP {HOST_NAME} {HOST}, MAP * ~NOTFOUND, \
                     EXCLUDE 127.0.0.1, EXCLUDE {HOST}"
                );
                let args = Vec::from_iter(flags.split(' ').chain([only_ours.as_str()]));
                ("goog:chromeOptions", json!({ "args": args }))
            }
            Self::Firefox => {
                let prefs = json!({
                    "layout.css.devPixelsPerPx": "3",
                    "dom.w3c_touch_events.enabled": 1,
                    "ui.primaryPointerCapabilities": 1,
                    "ui.allPointerCapabilities": 1,
                    "network.proxy.type": 0,
                });
                // With no window manager, a window that begins maximised is slow to be resized.
                (
                    "moz:firefoxOptions",
                    json!({ "prefs": prefs, "args": ["--width=500", "--height=700"] }),
                )
            }
            // With no program named, the driver runs the MiniBrowser that came with it.
            Self::WebKit => ("proxy", json!({ "proxyType": "direct" })),
        };
        json!({ key: options, "pageLoadStrategy": "none", "unhandledPromptBehavior": "dismiss and notify" })
    }
}
