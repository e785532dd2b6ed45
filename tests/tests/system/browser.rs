//! A real Chromium, driven through its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use latehome_tests::process::eventually;
use serde_json::{Value, json};

use crate::desk::Desk;

/// It can reach nothing but loopback. It runs without its sandbox, which refuses root.
const LAUNCH: &str = "exec chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage \
    --disable-background-networking --disable-component-update --no-proxy-server --user-data-dir=chromium \
    --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1";

pub(crate) struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
}

impl Browser {
    pub(crate) fn new(desk: &Desk) -> Self {
        let mut command = desk.command("sh", "-c");
        command.arg(LAUNCH).env("HOME", desk.path("")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut browser = Self {
            replies: BufReader::new(child.stdout.take().unwrap()),
            child,
            session: Value::Null,
        };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": params });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.child.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        let messages = (&mut self.replies)
            .split(0)
            .map(|bytes| serde_json::from_slice::<Value>(&bytes.unwrap()).unwrap());
        { messages }.find(|message| message["id"] == 1).expect("Chromium has exited")["result"]
            .take()
    }

    pub(crate) fn visit(&mut self, url: &str, (width, height): (u32, u32)) {
        let screen =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.call("Page.navigate", json!({ "url": url }));
        self.wait_for(&format!("location.href === '{url}' && document.readyState === 'complete'"));
    }

    pub(crate) fn evaluate(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": script, "returnByValue": true }))["result"]["value"].take()
    }

    pub(crate) fn wait_for(&mut self, script: &str) {
        eventually(|| (self.evaluate(script) == true).then_some(()));
    }
}

impl Drop for Browser {
    /// It exits, with all of its processes, when its pipe is closed.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        self.child.wait().ok();
    }
}
