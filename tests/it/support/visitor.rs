//! What a player does in Chromium: real key presses, and real touches.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::time::sleep;

use super::chromium::Chromium;
use super::{PATIENCE, soon};

pub(crate) const ON_ITS_SIDE: (u32, u32) = (844, 390);
pub(crate) const UPRIGHT: (u32, u32) = (390, 844);

/// The ways from the first screen to a game of Snake, and to hosting a duel.
pub(crate) const SINGLE_PLAY: &[&str] = &["PLAY ALONE", "SNAKE", "SINGLE PLAY"];
pub(crate) const HOST_A_DUEL: &[&str] = &["PLAY TOGETHER", "DUEL A FRIEND"];

/// A point in CSS pixels.
pub(crate) type Point = (f64, f64);

impl Chromium {
    pub(crate) async fn be_phone(&mut self, (width, height): (u32, u32)) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 3, "mobile": true});
        self.call("Emulation.setDeviceMetricsOverride", screen).await;
        let touch = json!({"enabled": true, "maxTouchPoints": 5});
        self.call("Emulation.setTouchEmulationEnabled", touch).await;
    }

    /// Waits until `script` gives something true, and gives that.
    pub(crate) async fn until(&mut self, script: &str) -> Value {
        let began = Instant::now();
        loop {
            let found = self.evaluate(&format!("({script}) || null")).await;
            if !found.is_null() {
                return found;
            }
            if began.elapsed() > PATIENCE {
                let page = self.evaluate("[document.title, document.body.innerText]").await;
                panic!("{script} never held, at {page}: {}", self.complaints());
            }
            sleep(Duration::from_millis(20)).await;
        }
    }

    pub(crate) async fn title_with(&mut self, part: &str) -> String {
        let script = format!("document.title.includes({}) && document.title", json!(part));
        self.until(&script).await.as_str().unwrap().into()
    }

    /// Waits until the screen's content has these words.
    pub(crate) async fn reads(&mut self, words: &str) {
        self.until(&format!("sheet.textContent.includes({})", json!(words))).await;
    }

    /// Waits for an end screen in `state`, and until it takes input.
    pub(crate) async fn end_screen(&mut self, state: &str) {
        self.title_with(state).await;
        sleep(Duration::from_secs(1)).await;
    }

    /// Lets the page show what the last input did.
    pub(crate) async fn next_frame(&mut self) {
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))").await;
    }

    /// Taps keys of a US keyboard, by their `code`.
    pub(crate) async fn keys(&mut self, codes: &[&str]) {
        for code in codes {
            self.key("keyDown", code).await;
            self.key("keyUp", code).await;
            self.next_frame().await;
        }
    }

    pub(crate) async fn key(&mut self, motion: &str, code: &str) {
        let key = code.strip_prefix("Key").map_or(code.into(), str::to_lowercase);
        // With its text, Enter also presses the button that has the focus, unless the page prevents that.
        let text = if code == "Enter" { "\r" } else { "" };
        let event = json!({"type": motion, "code": code, "key": key, "text": text});
        self.call("Input.dispatchKeyEvent", event).await;
    }

    /// For each label, moves the selection down to the row that starts with it, and presses Enter.
    pub(crate) async fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            let is_selected = format!(
                "[...sheet.querySelectorAll('.button, .setting')]
                    .filter(it => it.textContent.startsWith({}))
                    .map(it => it.matches('.selected'))[0]?.toString()",
                json!(label)
            );
            self.until(&is_selected).await;
            soon(async {
                while self.until(&is_selected).await == "false" {
                    self.keys(&["ArrowDown"]).await;
                }
            })
            .await;
            self.keys(&["Enter"]).await;
        }
    }

    /// Types as a phone's keyboard or an input method does.
    pub(crate) async fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text})).await;
    }

    /// `fingers` are all that are down after a "Start" or a "Move". An "End" with none lifts all.
    pub(crate) async fn touch(&mut self, motion: &str, fingers: &[Point]) {
        let points: Vec<_> =
            (0..).zip(fingers).map(|(id, (x, y))| json!({"id": id, "x": x, "y": y})).collect();
        let event = json!({"type": format!("touch{motion}"), "touchPoints": points});
        self.call("Input.dispatchTouchEvent", event).await;
    }

    pub(crate) async fn tap_at(&mut self, point: Point) {
        self.touch("Start", &[point]).await;
        self.touch("End", &[]).await;
        self.next_frame().await;
    }

    /// Taps this pixel of the picture.
    pub(crate) async fn tap_picture(&mut self, x: f64, y: f64) {
        let point = self.on_picture(x, y).await;
        self.tap_at(point).await;
    }

    /// Where a pixel of the picture is on the page.
    pub(crate) async fn on_picture(&mut self, x: f64, y: f64) -> Point {
        let area = self.evaluate("picture.getBoundingClientRect().toJSON()").await;
        let [left, top, width] = ["x", "y", "width"].map(|name| area[name].as_f64().unwrap());
        (left + x * width / 640., top + y * width / 640.)
    }

    /// The middle of the button or the field that shows `label`. It must be large enough to hit.
    pub(crate) async fn find(&mut self, label: &str) -> Point {
        let script = format!(
            "[...document.querySelectorAll('button, input')]
                .filter(it => (it.id || it.offsetParent && it.textContent)?.startsWith({}))
                .map(it => (it.scrollIntoView(false), it.getBoundingClientRect().toJSON()))[0]",
            json!(label)
        );
        let area = self.until(&script).await;
        let [x, y, w, h] = ["x", "y", "width", "height"].map(|name| area[name].as_f64().unwrap());
        assert!(w.min(h) >= 44. || label == "field", "{label} is {w} by {h}");
        (x + w / 2., y + h / 2.)
    }

    pub(crate) async fn tap(&mut self, labels: &[&str]) {
        for label in labels {
            let point = self.find(label).await;
            self.tap_at(point).await;
        }
    }

    /// Answers a question, which takes no tap that could be the second half of a double one.
    pub(crate) async fn answer(&mut self, label: &str) {
        sleep(Duration::from_millis(600)).await;
        self.tap(&[label]).await;
    }

    /// Opens `url` for the first time, and keeps the nickname that it offers.
    pub(crate) async fn arrive(&mut self, url: &str) {
        self.open(url).await;
        self.title_with("welcome").await;
        self.keys(&["Enter"]).await;
        self.until("!document.title.includes('welcome')").await;
    }

    pub(crate) async fn reload(&mut self) {
        self.leave("location.reload()").await;
    }
}
