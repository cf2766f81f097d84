//! A headless Chromium, driven through its DevTools protocol.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use super::soon;

/// A site on plain http that is no secure context, like one on a home network.
pub(crate) const SITE: &str = "http://arcade.test";
const FLAGS: [&str; 10] = [
    "--headless",
    "--remote-debugging-port=0",
    "--no-proxy-server",
    "--no-first-run",
    "--hide-scrollbars",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub(crate) struct Chromium {
    process: Child,
    _profile: TempDir,
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// The tab that gets the calls.
    tab: Option<Tab>,
    events: Vec<Value>,
}

/// The id of a tab's session.
#[derive(Clone)]
pub(crate) struct Tab(Value);

impl Chromium {
    pub(crate) async fn start() -> Self {
        Self::with_site("~NOTFOUND").await
    }

    /// Starts the program that `CHROMIUM` names, or else `chromium`. It finds [`SITE`] at `server`,
    /// its subdomains on loopback, and no other name anywhere.
    pub(crate) async fn with_site(server: &str) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        let others = "MAP *.arcade.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
        let rules = format!("MAP arcade.test {server}, {others}");
        command.arg(format!("--host-resolver-rules={rules}"));
        // It is killed at the end, and would leave its temporary files behind.
        command.env("TMPDIR", profile.path());
        // Chromium's sandbox refuses to run as root.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0 {
            command.arg("--no-sandbox");
        }
        let mut process = command.stderr(Stdio::piped()).spawn().expect("Chromium should start");
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let url =
            log.find_map(|line| Some(line.strip_prefix("DevTools listening on ")?.to_owned()));
        std::thread::spawn(|| log.for_each(drop));
        let url = url.expect("Chromium should listen");
        let (socket, _) = tokio_tungstenite::connect_async(url).await.unwrap();

        let mut this = Self { process, _profile: profile, socket, tab: None, events: vec![] };
        this.new_tab().await;
        this
    }

    /// Opens an empty tab in front of the others, and turns to it.
    pub(crate) async fn new_tab(&mut self) -> Tab {
        self.tab = None;
        let target = self.call("Target.createTarget", json!({"url": "about:blank"})).await;
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        self.tab = Some(Tab(self.call("Target.attachToTarget", attach).await["sessionId"].take()));
        for domain in ["Page", "Log", "Network", "Runtime"] {
            self.call(&format!("{domain}.enable"), json!({})).await;
        }
        self.tab()
    }

    pub(crate) fn tab(&self) -> Tab {
        self.tab.clone().unwrap()
    }

    /// Brings `tab` to the front, and turns to it.
    pub(crate) async fn turn_to(&mut self, tab: &Tab) {
        self.tab = Some(tab.clone());
        self.call("Page.bringToFront", json!({})).await;
    }

    pub(crate) async fn call(&mut self, method: &str, params: Value) -> Value {
        let mut call = json!({"id": 1, "method": method, "params": params});
        if let Some(Tab(session)) = &self.tab {
            call["sessionId"] = session.clone();
        }
        self.socket.send(Message::text(call.to_string())).await.unwrap();
        loop {
            if let Some(mut answer) = self.receive().await {
                assert!(answer["error"].is_null(), "{method}: {answer}");
                return answer["result"].take();
            }
        }
    }

    /// Reads one message. An event is kept, and an answer is returned.
    async fn receive(&mut self) -> Option<Value> {
        let message = soon(self.socket.next()).await.unwrap().unwrap();
        let message: Value = serde_json::from_str(message.to_text().unwrap()).unwrap();
        if message["id"].is_null() {
            self.events.push(message);
            return None;
        }
        Some(message)
    }

    /// What stands at `pointer` in each event named `method` so far.
    pub(crate) fn events(&self, method: &str, pointer: &str) -> Vec<&Value> {
        let named = self.events.iter().filter(|event| event["method"] == method);
        named.map(|event| event["params"].pointer(pointer).unwrap()).collect()
    }

    pub(crate) async fn resize(&mut self, width: u32, height: u32) {
        let mobile = width < height;
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile});
        self.call("Emulation.setDeviceMetricsOverride", screen).await;
    }

    pub(crate) async fn evaluate(&mut self, script: &str) -> Value {
        let params = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", params).await;
        assert!(answer["exceptionDetails"].is_null(), "{answer}");
        answer["result"]["value"].take()
    }

    /// Runs `source` in each page from now on, before the page's own scripts.
    pub(crate) async fn prepare(&mut self, source: &str) {
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": source})).await;
    }

    /// Failed loads, breaches of the policy, and uncaught errors.
    pub(crate) fn complaints(&self) -> Value {
        let thrown = self.events("Runtime.exceptionThrown", "/exceptionDetails");
        json!([self.events("Log.entryAdded", "/entry/text"), thrown].concat())
    }

    /// The bytes that have come over HTTP.
    pub(crate) fn transferred(&self) -> f64 {
        let sizes = self.events("Network.loadingFinished", "/encodedDataLength");
        sizes.iter().map(|size| size.as_f64().unwrap()).sum()
    }

    /// Runs a script that leaves the page, and waits until the next one has loaded.
    pub(crate) async fn leave(&mut self, script: &str) {
        let loads = |this: &Self| this.events("Page.loadEventFired", "").len();
        let before = loads(self);
        self.evaluate(script).await;
        while loads(self) == before {
            self.receive().await;
        }
    }

    pub(crate) async fn open(&mut self, url: &str) {
        self.leave(&format!("location = {}", json!(url))).await;
    }

    pub(crate) async fn click(&mut self, selector: &str) {
        self.leave(&format!("document.querySelector({}).click()", json!(selector))).await;
    }

    /// The text of each element that `selector` finds.
    pub(crate) async fn texts(&mut self, selector: &str) -> Value {
        let all = format!("document.querySelectorAll({})", json!(selector));
        self.evaluate(&format!("[...{all}].map(element => element.textContent)")).await
    }

    /// Saves the whole page as a PNG in `target/tmp`.
    pub(crate) async fn screenshot(&mut self, name: &str) {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        let mut clip = self.call("Page.getLayoutMetrics", json!({})).await["cssContentSize"].take();
        clip["scale"] = 1.into();
        let params = json!({"clip": clip, "captureBeyondViewport": true});
        let shot = self.call("Page.captureScreenshot", params).await;
        let png = data_encoding::BASE64.decode(shot["data"].as_str().unwrap().as_bytes());
        std::fs::write(path, png.unwrap()).unwrap();
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
