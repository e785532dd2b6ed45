//! Real browsers, driven by WebDriver: Chromium, Firefox and WebKit.

mod engine;
mod gateway;
mod tab;
mod webdriver;

use std::cell::RefCell;
use std::net::SocketAddr;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub use engine::Engine;
use gateway::Gateway;
pub use tab::{Device, FILL_NOTHING, Tab};
use webdriver::WebDriver;

/// The address that tests give a host in a network namespace. A browser doesn't take it for its own
/// machine's, so it withholds what it withholds on a real LAN.
pub const HOST: &str = "10.1.0.1";
/// The only name that Chromium can look up. It leads to [`HOST`].
pub const HOST_NAME: &str = "race.example.org";

/// A browser with a profile of its own. Dropping it ends all of its processes, and so does the end of
/// the test's own.
pub struct Browser {
    engine: Engine,
    driver: WebDriver,
    /// The window that the browser opened with.
    first_window: Value,
    /// The window that commands go to.
    current_window: RefCell<Value>,
    gateway: Option<Gateway>,
    _home: TempDir,
}

impl Browser {
    /// Chromium, on this machine's own network.
    pub fn chromium() -> Self {
        Self::chromium_in(Command::new("sh"))
    }

    /// Chromium, started by `shell`, which is a command that runs `sh`.
    pub fn chromium_in(shell: Command) -> Self {
        Self::launch(Engine::Chromium, shell, &[])
    }

    /// A guest's browser, on a network of its own. It can reach only `servers`, which are on loopback,
    /// and finds each at [`HOST`] on the same port.
    pub fn guest(engine: Engine, servers: &[SocketAddr]) -> Self {
        Self::launch(engine, Command::new("sh"), servers)
    }

    /// With no `servers` to be led to, the browser shares the network of `shell`.
    fn launch(engine: Engine, mut shell: Command, servers: &[SocketAddr]) -> Self {
        let home = TempDir::new().unwrap();
        let gateway = (!servers.is_empty()).then(|| Gateway::open(home.path(), servers));
        let (network, way_out) = if gateway.is_some() {
            ("--net", Gateway::far_end(servers))
        } else {
            Default::default()
        };
        // When the first process of a PID namespace ends, the kernel ends all the others.
        let contained =
            format!("unshare --map-root-user {network} --pid --kill-child --mount-proc");
        let script = format!("{way_out}\n{}", engine.script());
        shell.args(["-c", &format!("exec {contained} sh -ec \"$0\""), &script]);
        shell.current_dir(home.path());
        shell.envs(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, home.path())));
        let driver = WebDriver::start(shell, engine.capabilities(), &home.path().join("log"));
        let first_window = driver.order("GET", "window", Value::Null);
        let current_window = RefCell::new(first_window.clone());
        Self { engine, driver, first_window, current_window, gateway, _home: home }
    }

    /// An empty tab. Chromium's each have a window, so that they go on drawing side by side. Firefox and
    /// WebKit have only one, whose pixel ratio is 3 and which is no narrower than their toolbars.
    pub fn tab(&self, device: Device) -> Tab<'_> {
        let mut window = self.first_window.clone();
        if self.engine == Engine::Chromium {
            let opened =
                self.driver_for(&window).order("POST", "window/new", json!({ "type": "window" }));
            window = opened["handle"].clone();
        }
        Tab::new(self, window, device)
    }

    /// The driver, with its commands going to `window`.
    fn driver_for(&self, window: &Value) -> &WebDriver {
        if self.current_window.replace(window.clone()) != *window {
            self.driver.order("POST", "window", json!({ "handle": window }));
        }
        &self.driver
    }
}
