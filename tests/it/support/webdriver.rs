//! WebKit and Firefox on an X server of the test's own, driven through WebDriver.

use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::sleep;
use ureq::Agent;

use super::desktop::Desktop;
use super::{PATIENCE, Running, eventually};

/// WebDriver's characters for keys that type none.
pub(crate) const ENTER: char = '\u{E006}';
pub(crate) const ARROW_UP: char = '\u{E013}';

/// WebDriver has no log of errors, so the page keeps one.
const NOTE_COMPLAINTS: &str = "(window.complaints = [],
    ['error', 'unhandledrejection', 'securitypolicyviolation'].forEach(type =>
        addEventListener(type, it => complaints.push(
            `${type}: ${it.message ?? it.reason ?? it.violatedDirective}`), true)))";

#[derive(Clone, Copy)]
pub(crate) enum Engine {
    WebKit,
    Firefox,
}

impl Engine {
    /// A file of this engine's in `target/tmp`.
    fn output(self, name: &str) -> PathBuf {
        let engine = match self {
            Self::WebKit => "webkit",
            Self::Firefox => "firefox",
        };
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{engine}-{name}"))
    }

    fn driver(self) -> &'static str {
        match self {
            Self::WebKit => "WebKitWebDriver",
            Self::Firefox => "geckodriver",
        }
    }

    /// The window's pixels in a CSS pixel. WebKit's window cannot be as narrow as a phone.
    fn zoom(self) -> i64 {
        match self {
            Self::WebKit => 2,
            Self::Firefox => 1,
        }
    }

    /// The capabilities of a browser that sends all but loopback's traffic to `proxy`.
    fn capabilities(self, home: &Path, proxy: SocketAddr) -> Value {
        let mut capabilities = json!({"proxy": {
            "proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"],
        }});
        if let Self::Firefox = self {
            capabilities["moz:firefoxOptions"] = firefox_options(&home.join("profile"));
        }
        capabilities
    }
}

fn firefox_options(profile: &Path) -> Value {
    // With its toolbars, the window cannot be as narrow as a phone.
    let style = ":root { min-width: 0 !important } #navigator-toolbox { display: none }";
    fs::create_dir_all(profile.join("chrome")).unwrap();
    fs::write(profile.join("chrome/userChrome.css"), style).unwrap();
    json!({"args": ["--profile", profile], "prefs": {
        "toolkit.legacyUserProfileCustomizations.stylesheets": true,
        "app.normandy.enabled": false,
        "app.update.disabledForTesting": true,
        "datareporting.healthreport.uploadEnabled": false,
        "datareporting.policy.dataSubmissionEnabled": false,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        // These close the ways around the proxy, which is set only after the start.
        "network.dns.disabled": true,
        "network.proxy.allow_bypass": false,
        "network.proxy.failover_direct": false,
    }})
}

/// The fields are dropped in this order. A browser that hangs ends with its display.
pub(crate) struct Browser {
    engine: Engine,
    agent: Agent,
    /// The session's URL.
    session: String,
    _driver: Running,
    _desktop: Desktop,
    /// It does not listen, and so refuses every connection.
    _proxy: TcpSocket,
    _home: TempDir,
}

impl Browser {
    /// Starts a browser with an empty profile, which reaches nothing but 127.0.0.1.
    pub(crate) async fn start(engine: Engine) -> Self {
        // On a busy machine WebKit now and then hangs as it starts, before it has any page.
        match tokio::time::timeout(PATIENCE / 2, Self::launch(engine)).await {
            Ok(browser) => browser,
            Err(_) => Self::launch(engine).await,
        }
    }

    async fn launch(engine: Engine) -> Self {
        let (home, desktop) = (tempfile::tempdir().unwrap(), Desktop::start());
        let proxy = TcpSocket::new_v4().unwrap();
        proxy.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let capabilities = engine.capabilities(home.path(), proxy.local_addr().unwrap());

        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new(engine.driver());
        command
            .arg(format!("--port={}", address.port()))
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .envs(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, home.path())))
            // Keeps it from the desktop's services and speakers.
            .envs(["PULSE_SERVER", "JACK_DEFAULT_SERVER"].map(|name| (name, home.path())))
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:")
            .env("DISPLAY", &desktop.display)
            .env("GDK_DPI_SCALE", engine.zoom().to_string())
            .stderr(File::create(engine.output("driver.log")).unwrap());
        let driver = Running::start(&mut command);
        eventually(async || TcpStream::connect(address).await.is_ok()).await;

        let agent = Agent::config_builder().proxy(None).http_status_as_error(false);
        let mut this = Self {
            engine,
            agent: agent.timeout_global(Some(PATIENCE)).build().into(),
            session: format!("http://{address}/session"),
            _driver: driver,
            _desktop: desktop,
            _proxy: proxy,
            _home: home,
        };
        let new = this.call("", Some(json!({"capabilities": {"alwaysMatch": capabilities}}))).await;
        this.session += &format!("/{}", new["sessionId"].as_str().unwrap());
        this
    }

    /// Posts `body` to the session's `path`. With none, it gets `path`.
    async fn call(&self, path: &str, body: Option<Value>) -> Value {
        let (agent, url) = (self.agent.clone(), format!("{}{path}", self.session));
        let send = move || {
            let response = match body {
                Some(body) => {
                    agent.post(url).content_type("application/json").send(body.to_string())
                }
                None => agent.get(url).call(),
            };
            response?.body_mut().read_to_string()
        };
        let answer = tokio::task::spawn_blocking(send).await.unwrap().expect(path);
        let value = serde_json::from_str::<Value>(&answer).unwrap()["value"].take();
        assert!(value["error"].is_null(), "{path}: {value}");
        value
    }

    pub(crate) async fn open(&self, url: &str) {
        self.call("/url", Some(json!({"url": url}))).await;
        self.evaluate(NOTE_COMPLAINTS).await;
    }

    /// Failed loads, breaches of the policy, and uncaught errors, since the page has loaded.
    pub(crate) async fn complaints(&self) -> Value {
        self.evaluate("complaints").await
    }

    /// The value of an expression. A promise is awaited.
    pub(crate) async fn evaluate(&self, expression: &str) -> Value {
        let script = json!({"script": format!("return ({expression})"), "args": []});
        self.call("/execute/sync", Some(script)).await
    }

    /// Waits until `expression` is true.
    pub(crate) async fn until(&self, expression: &str) {
        let began = Instant::now();
        while self.evaluate(&format!("!({expression})")).await == true {
            if began.elapsed() > PATIENCE {
                let state = self.evaluate("[document.title, complaints]").await;
                panic!("{expression} never held, at {state}");
            }
            sleep(Duration::from_millis(50)).await;
        }
    }

    pub(crate) async fn title_with(&self, part: &str) {
        self.until(&format!("document.title.includes({})", json!(part))).await;
    }

    /// Taps keys of a US keyboard.
    pub(crate) async fn keys(&self, keys: &[char]) {
        let tap = |key| ["keyDown", "keyUp"].map(|motion| json!({"type": motion, "value": key}));
        let taps: Vec<_> = keys.iter().flat_map(tap).collect();
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": taps});
        self.call("/actions", Some(json!({"actions": [keyboard]}))).await;
    }

    /// Gives the page this size, in CSS pixels.
    pub(crate) async fn resize(&self, width: u32, height: u32) {
        let zoom = self.engine.zoom();
        let window = format!(
            "{{ width: outerWidth + ({width} - innerWidth) * {zoom},
                height: outerHeight + ({height} - innerHeight) * {zoom} }}"
        );
        self.call("/window/rect", Some(self.evaluate(&window).await)).await;
        self.until(&format!("innerWidth === {width} && innerHeight === {height}")).await;
    }

    /// Takes a phone's size, and gets the page's layout for touch by a made-up tap.
    pub(crate) async fn be_phone(&self, (width, height): (u32, u32)) {
        self.resize(width, height).await;
        let tap = "['pointerdown', 'pointerup'].map(type => document.body.dispatchEvent(
            new PointerEvent(type, { pointerType: 'touch', bubbles: true })))";
        self.evaluate(tap).await;
    }

    /// Saves what the window shows of the page, as `target/tmp/ENGINE-NAME.png`.
    pub(crate) async fn screenshot(&self, name: &str) {
        // A new size is laid out in one frame, and drawn in the next.
        let frames =
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
        self.evaluate(frames).await;
        let shot = self.call("/screenshot", None).await;
        let png = data_encoding::BASE64.decode(shot.as_str().unwrap().as_bytes()).unwrap();
        fs::write(self.engine.output(&format!("{name}.png")), png).unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.agent.delete(&self.session).call().ok();
    }
}
