//! A real Chromium, driven through its debugging pipe.

mod tab;

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};
use tempfile::TempDir;

pub use tab::{Device, FILL_NOTHING, Tab};

use crate::process::PATIENCE;

/// Chromium can reach only loopback, and the address that tests give a host in a network namespace. It
/// draws WebGL in software.
const LAUNCH: &str = "exec chromium --headless --use-angle=swiftshader --enable-unsafe-swiftshader \
    --disable-dev-shm-usage --disable-background-networking --disable-component-update --disable-sync \
    --no-first-run --no-proxy-server --user-data-dir=\"$HOME/profile\" \
    --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 10.1.0.1' \
    $([ \"$(id -u)\" != 0 ] || echo --no-sandbox) --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1";

/// A browser with a profile of its own. Dropping it closes it.
pub struct Chromium {
    child: Child,
    messages: Receiver<Value>,
    /// The events that have come and that no tab has taken yet.
    events: RefCell<Vec<Value>>,
    _home: TempDir,
}

impl Chromium {
    /// Starts a browser on this machine's own network.
    pub fn launch() -> Self {
        Self::launch_in(Command::new("sh"))
    }

    /// Starts a browser by `shell`, which is a command that runs `sh`.
    pub fn launch_in(mut shell: Command) -> Self {
        let home = TempDir::new().unwrap();
        shell.args(["-c", LAUNCH]).env("HOME", home.path());
        let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let pipe = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            let mut all = pipe.split(0).map_while(Result::ok);
            all.try_for_each(|bytes| sender.send(serde_json::from_slice(&bytes).unwrap()))
        });
        Self { child, messages, events: RefCell::default(), _home: home }
    }

    /// An empty tab, in a window of its own so that it goes on drawing beside the others.
    pub fn tab(&self, device: Device) -> Tab<'_> {
        let blank = json!({ "url": "about:blank", "newWindow": true });
        let target = self.call(None, "Target.createTarget", blank)["targetId"].take();
        let attach = json!({ "targetId": target, "flatten": true });
        let session = self.call(None, "Target.attachToTarget", attach)["sessionId"].take();
        Tab::new(self, session, device)
    }

    /// The result of a DevTools method, or null if it failed.
    fn call(&self, session: Option<&Value>, method: &str, params: Value) -> Value {
        let mut request = json!({ "id": 1, "method": method, "params": params });
        if let Some(session) = session {
            request["sessionId"] = session.clone();
        }
        self.child.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect("Chromium answers");
            if message["id"] == 1 {
                return message["result"].take();
            }
            self.events.borrow_mut().push(message);
        }
    }

    fn take_events(&self, session: &Value) -> Vec<Value> {
        let mut events = self.events.borrow_mut();
        events.extend(self.messages.try_iter());
        events.extract_if(.., |event| event["sessionId"] == *session).collect()
    }
}

impl Drop for Chromium {
    /// Chromium exits, with all of its processes, when its pipe is closed.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        self.child.wait().ok();
    }
}
