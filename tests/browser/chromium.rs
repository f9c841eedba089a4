//! Drives one tab of headless Chromium through its DevTools protocol, over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::{Value, json};

const NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
];
const PATIENCE: Duration = Duration::from_secs(120);

/// The one that `CHROMIUM` names, or else one on `PATH`. The pipe needs a Unix shell.
pub fn find() -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let mut candidates = NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    env::var_os("CHROMIUM").map(PathBuf::from).or_else(|| candidates.find(|path| path.is_file())).filter(|_| cfg!(unix))
}

pub struct Tab {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    folder: tempfile::TempDir,
}

impl Tab {
    /// Of 1280 by 800 pixels.
    pub fn new(browser: &Path) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // Chromium reads from descriptor 3 and writes to 4. As root it does not start with its sandbox.
        let start =
            r#"[ "$(id -u)" != 0 ] || set -- "$@" --no-sandbox; exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
        let mut command = Command::new("sh");
        command.args(["-c", start, "sh"]).arg(browser).args(FLAGS);
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        let mut browser = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(browser.stdout.take().unwrap());
        let mut tab = Self { browser, replies, session: None, calls: 0, folder };
        tab.call("Browser.grantPermissions", json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}));
        let target = tab.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        tab.session =
            Some(tab.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take());
        let screen = json!({"width": 1280, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        tab.call("Emulation.setDeviceMetricsOverride", screen);
        tab.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        tab.call("Page.enable", json!({}));
        tab.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": include_str!("helpers.js")}));
        tab
    }

    /// Null if the call fails, as one does while the page is replaced.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": parameters});
        self.session.iter().for_each(|session| message["sessionId"] = session.clone());
        write!(self.browser.stdin.as_ref().unwrap(), "{message}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }

    fn attempt(&mut self, script: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true, "awaitPromise": true}))
    }

    /// A script may use what helpers.js defines.
    #[track_caller]
    pub fn value(&mut self, script: &str) -> Value {
        let mut reply = self.attempt(script);
        assert!(reply.is_object() && reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// Waits until the script gives true. No script of the page may have failed.
    #[track_caller]
    pub fn expect(&mut self, script: &str) {
        let (start, condition) = (Instant::now(), format!("(async () => Boolean({script}))()"));
        while self.attempt(&condition)["result"]["value"] != true {
            let errors = self.attempt("failures.join()")["result"]["value"].take();
            assert!(errors.as_str().is_none_or(str::is_empty), "{script}: {errors}");
            assert!(start.elapsed() < PATIENCE, "{script}: {}", self.attempt(&condition));
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(self.value("failures"), json!([]));
    }

    pub fn open(&mut self, html: &str) {
        let path = self.folder.path().join("page.html");
        fs::write(&path, html).unwrap();
        self.call("Page.navigate", json!({"url": format!("file://{}", path.display())}));
        self.expect("within('parse', '.row').length > 0");
    }

    pub fn reload(&mut self) {
        self.value("window.isOld = true");
        self.call("Page.reload", json!({}));
        self.expect("!window.isOld && all('main .row').length > 0");
    }

    /// `element` is a script that gives one. The mouse goes down near its left edge, and up so many pixels further.
    #[track_caller]
    pub fn drag(&mut self, element: &str, [right, down]: [f64; 2]) {
        let start = self.value(&format!("pointIn({element})"));
        let [x, y] = [0, 1].map(|axis| start[axis].as_f64().unwrap());
        let end = (x + right, y + down);
        for (kind, (x, y), buttons) in
            [("Moved", (x, y), 0), ("Pressed", (x, y), 1), ("Moved", end, 1), ("Released", end, 0)]
        {
            let button = if kind == "Moved" && buttons == 0 { "none" } else { "left" };
            let event = json!({"type": format!("mouse{kind}"), "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    #[track_caller]
    pub fn click(&mut self, element: &str) {
        self.drag(element, [0.0, 0.0]);
    }

    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            " " => (32, " "),
            "ArrowUp" => (38, ""),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            typed => (0, typed),
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text}),
            );
        }
    }

    /// Presses Tab until an element of this selector has the focus.
    #[track_caller]
    pub fn tab_to(&mut self, selector: &str) {
        let has_arrived = |_: &u32| {
            self.press("Tab");
            self.value(&format!("document.activeElement.matches('{selector}')")) == true
        };
        assert!((0..100).find(has_arrived).is_some(), "Tab does not reach {selector}");
    }

    pub fn copy(&mut self) {
        self.call(
            "Input.dispatchKeyEvent",
            json!({"type": "keyDown", "key": "c", "modifiers": 2, "commands": ["copy"]}),
        );
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        // Chromium ends when its pipe closes.
        drop(self.browser.stdin.take());
        let _ = self.browser.wait();
    }
}
