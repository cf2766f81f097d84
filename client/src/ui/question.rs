//! What the player is asked before an action that ends or spends something.

use crate::draw::ActionId;

#[derive(Clone)]
pub(crate) struct Question {
    pub(crate) heading: String,
    /// What would be lost.
    pub(crate) words: String,
    /// The labels of the two answers. The safe one comes first.
    pub(crate) answers: [&'static str; 2],
}

impl Question {
    pub(crate) fn new(
        heading: impl Into<String>,
        words: impl Into<String>,
        answers: [&'static str; 2],
    ) -> Self {
        Self { heading: heading.into(), words: words.into(), answers }
    }
}

/// A question that lies over the screen.
pub(super) struct OpenQuestion {
    pub(super) action: ActionId,
    pub(super) question: Question,
    /// Whether the screen still offers the action. If not, the question goes with it.
    pub(super) is_offered: bool,
}
