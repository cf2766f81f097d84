//! What a frame says, as blocks of text in reading order.
//!
//! The canvas records every text that is drawn on it, unless that is marked as decoration. A browser
//! builds the upright page and what screen readers get from this record, so neither can lack
//! anything that the picture has.

use std::any::TypeId;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::geometry::Rect;

/// Texts of one block whose tops are at most this far apart share a line.
const SAME_LINE: i32 = 8;

/// What tells one action of a screen from the others, whatever its label says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionId(u32);

impl ActionId {
    /// The id of a screen's own value for a choice, such as a variant of its enum or a row's key.
    pub(crate) fn of<T: Hash + 'static>(choice: &T) -> Self {
        // Through `dyn`, so that the browser's download has the hasher once and not for each type.
        Self::hash(&|mut hasher| (TypeId::of::<T>(), choice).hash(&mut hasher))
    }

    #[inline(never)]
    fn hash(feed: &dyn Fn(&mut dyn Hasher)) -> Self {
        let mut hasher = DefaultHasher::new();
        feed(&mut hasher);
        Self(hasher.finish() as u32)
    }
}

/// What a block is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "role", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(crate) enum Role {
    /// The name of the page or the dialog.
    Heading,
    Text,
    /// News, which a screen reader speaks as it comes or changes.
    Status,
    /// A short figure that changes often, such as a score or a timer. Neighbours stand side by side.
    Figure,
    /// An item of a menu, or a row of a list.
    Button {
        id: ActionId,
        is_selected: bool,
    },
    /// An item with a value, which is stepped back and forth.
    Setting {
        id: ActionId,
        is_selected: bool,
    },
    Tab {
        id: ActionId,
        is_open: bool,
    },
    /// An action of the bar at the bottom.
    Hint {
        id: ActionId,
        keys: String,
    },
    /// A text field, whose label is the block's text.
    Field {
        area: Rect,
        text: String,
        example: String,
    },
    /// News that lies over the page for a moment.
    Toast,
    /// Small print, such as the server's name.
    Footer,
}

/// One text as it was drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Span {
    pub(crate) text: String,
    /// `None` if the picture's colour would be hard to read on a dark page.
    pub(super) color: Option<[u8; 3]>,
    pub(super) is_large: bool,
    pub(super) is_right: bool,
    #[serde(skip)]
    pub(super) at: (i32, i32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Block {
    #[serde(flatten)]
    pub(crate) role: Role,
    /// From the top, and each from the left.
    pub(crate) lines: Vec<Vec<Span>>,
    /// The part of the picture that goes with it, such as a player's figure.
    pub(crate) picture: Option<Rect>,
}

#[derive(Default)]
pub(crate) struct Content {
    pub(crate) blocks: Vec<Block>,
    /// The block that is being drawn.
    open: Option<Block>,
    pub(super) is_muted: bool,
}

impl Content {
    /// Starts a block. False inside another one, which then takes the text.
    pub(crate) fn open(&mut self, role: Role) -> bool {
        let opens = self.open.is_none() && !self.is_muted;
        if opens {
            self.open = Some(Block { role, lines: Vec::new(), picture: None });
        }
        opens
    }

    pub(crate) fn close(&mut self) {
        self.blocks.extend(self.open.take().filter(|block| !block.lines.is_empty()));
    }

    /// Has the last block that `is_it` read at position `to`, though it was drawn later.
    pub(crate) fn bring_forward(&mut self, to: usize, is_it: impl Fn(&Block) -> bool) {
        if let Some(from) = self.blocks.iter().rposition(is_it).filter(|&from| from > to) {
            let block = self.blocks.remove(from);
            self.blocks.insert(to, block);
        }
    }

    pub(super) fn record(&mut self, text: &str, span: Span) {
        if self.is_muted || text.trim().is_empty() {
            return;
        }
        let is_alone = self.open(Role::Text);
        if let Some(Block { lines, .. }) = &mut self.open {
            let (x, y) = span.at;
            let index = lines.partition_point(|line| line[0].at.1 + SAME_LINE < y);
            if lines.get(index).is_none_or(|line| y + SAME_LINE < line[0].at.1) {
                lines.insert(index, Vec::new());
            }
            let place = lines[index].partition_point(|other| other.at.0 <= x);
            lines[index].insert(place, Span { text: text.trim().into(), ..span });
        }
        if is_alone {
            self.close();
        }
    }

    /// Where the text field is, if there is one.
    #[cfg(feature = "window")]
    pub(crate) fn field(&self) -> Option<Rect> {
        self.blocks
            .iter()
            .find_map(|it| if let Role::Field { area, .. } = it.role { Some(area) } else { None })
    }

    /// Records the words for something that is drawn at a point without any, such as a gauge.
    pub(crate) fn describe(&mut self, at: (i32, i32), text: &str) {
        self.record(text, Span { at, ..Span::default() });
    }

    /// Gives the open block this part of the picture.
    pub(crate) fn illustrate(&mut self, picture: Rect) {
        if let Some(block) = self.open.as_mut().filter(|_| !self.is_muted) {
            block.picture = Some(picture);
        }
    }
}
