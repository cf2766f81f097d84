//! Reading a screen as a phone's page gets it, and choosing its actions by their words.

#![allow(dead_code, reason = "the benchmark shares this file")]

use arcade_client::desktop::{Event, Position};
use serde_json::{Value, json};

use super::Stage;

/// A block's texts, with a space between those of a line.
pub(crate) fn text(block: &Value) -> String {
    let words = |line: &Value| {
        let spans = line.as_array().unwrap().iter().map(|span| span["text"].as_str().unwrap());
        spans.collect::<Vec<_>>().join(" ")
    };
    block["lines"].as_array().unwrap().iter().map(words).collect::<Vec<_>>().join("\n")
}

impl Stage {
    /// The front window's blocks. A game's own are there only after a frame that draws.
    pub(crate) fn blocks(&self) -> Vec<Value> {
        serde_json::from_value(json!(self.windows[self.front].driver.app.content())).unwrap()
    }

    /// All that the front window says.
    pub(crate) fn words(&mut self) -> String {
        self.frame(true);
        self.blocks().iter().map(text).collect::<Vec<_>>().join("\n")
    }

    /// Checks that the front window says `words`, now or within three seconds.
    #[track_caller]
    pub(crate) fn says(&mut self, words: &str) {
        for _ in 0..30 {
            if self.words().contains(words) {
                return;
            }
            self.run(0.09);
        }
        panic!("{words:?} is not in:\n{}", self.words());
    }

    /// The name of the page or the dialog.
    pub(crate) fn heading(&mut self) -> String {
        self.frame(false);
        self.labels(&["heading"]).concat()
    }

    /// The labels of the menu's items.
    pub(crate) fn items(&mut self) -> Vec<String> {
        self.frame(false);
        self.labels(&["button", "setting"])
    }

    /// The first text of each block with one of these roles.
    pub(crate) fn labels(&self, roles: &[&str]) -> Vec<String> {
        let blocks =
            self.blocks().into_iter().filter(|it| roles.iter().any(|role| it["role"] == *role));
        blocks.map(|it| it["lines"][0][0]["text"].as_str().unwrap().to_owned()).collect()
    }

    /// The action with `label`, once it is there: one that has it as a text, or else as a part of one.
    #[track_caller]
    pub(crate) fn action(&mut self, label: &str) -> Value {
        for _ in 0..300 {
            self.frame(false);
            let actions: Vec<Value> =
                self.blocks().into_iter().filter(|it| !it["id"].is_null()).collect();
            let is_named = |it: &&Value| {
                it["lines"][0].as_array().unwrap().iter().any(|span| span["text"] == label)
            };
            let has_it = |it: &&Value| text(it).lines().next().unwrap().contains(label);
            if let Some(action) = actions.iter().find(is_named).or(actions.iter().find(has_it)) {
                return action.clone();
            }
        }
        panic!("there is no {label:?} in:\n{}", self.words())
    }

    /// Moves to the item with `label`, by keys.
    #[track_caller]
    pub(crate) fn select(&mut self, label: &str) {
        for _ in 0..100 {
            if self.action(label)["isSelected"] == true {
                return;
            }
            self.input(Event::Press(super::press(Position::ArrowDown)));
            self.input(Event::Release(Position::ArrowDown));
        }
        panic!("the arrows do not reach {label:?}");
    }

    /// Chooses each item in turn, by keys.
    #[track_caller]
    pub(crate) fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            self.select(label);
            self.tap(&[Position::Enter]);
        }
    }

    /// Gives the window an event as the page's scripts send it.
    pub(crate) fn send(&mut self, event: Value) {
        self.input(serde_json::from_value(event).unwrap());
    }

    /// Taps the page's button for each action in turn.
    #[track_caller]
    pub(crate) fn touch(&mut self, labels: &[&str]) {
        for label in labels {
            let id = self.action(label)["id"].clone();
            self.send(json!({"tap": [id, 1]}));
            self.run(0.35);
        }
    }
}
