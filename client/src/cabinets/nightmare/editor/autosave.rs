//! Drawings that are not saved yet. Each is stored as it changes, playable or not.

use arcade_games::nightmare::Maze;
use arcade_protocol::codec;
use serde::{Deserialize, Serialize};

use crate::ui::{Effect, Folder, Shared, StoredFile, Ui};

pub(crate) static DRAFTS: Folder = Folder { name: "drafts", max_bytes: Maze::MAX_FILE_BYTES };

/// A file of [`DRAFTS`], as JSON.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StoredDraft {
    pub(crate) title: String,
    pub(crate) maze: Maze,
    /// The name of the saved maze that is being edited, and what that file held at the time.
    pub(super) origin: Option<(String, Maze)>,
}

impl StoredDraft {
    /// The error is a sentence for the player.
    pub(crate) fn read(file: &StoredFile) -> Result<Self, String> {
        let decode = |text: String| codec::decode_json::<Self>(&text).map_err(|it| it.to_string());
        let draft = file.text.clone().and_then(decode).and_then(|it| match it.maze.size() {
            (1.., 1..) => Ok(it),
            _ => Err("its maze has no cell".into()),
        });
        draft.map_err(|why| format!("{}/{} cannot be read: {why}.", DRAFTS.name, file.name))
    }
}

/// Keeps one editor's drawing in [`DRAFTS`]. Each state goes to a file named by its hash, and the one
/// before is then removed. So two windows that go on with one draft never write over each other.
#[derive(Default)]
pub(super) struct Autosave {
    /// The files of its states, the newest last. There are more than one until a write has worked.
    names: Vec<String>,
    /// What the shell was last asked to store.
    stored: Option<StoredDraft>,
    answer: Shared<Option<Result<(), String>>>,
    is_writing: bool,
    /// Whether the last write failed.
    pub(super) has_failed: bool,
}

impl Autosave {
    pub(super) fn of(name: String, draft: StoredDraft) -> Self {
        Self { names: vec![name], stored: Some(draft), ..Self::default() }
    }

    /// Whether the last write is done. Waiting for that keeps a long stroke from piling writes up.
    pub(super) fn is_idle(&mut self, ui: &mut Ui) -> bool {
        if let Some(result) = self.answer.take() {
            let had_failed = std::mem::replace(&mut self.has_failed, result.is_err());
            self.is_writing = false;
            if result.is_ok() {
                // The write has removed every file but that of the stored draft.
                let kept = self.stored.as_ref().and(self.names.pop());
                self.names = Vec::from_iter(kept);
            }
            if let (Err(why), false) = (result, had_failed) {
                ui.warn(format!("No draft is kept. {why}"));
            }
        }
        !self.is_writing
    }

    /// Stores `draft` if it is new, or with none removes the file.
    pub(super) fn store(&mut self, ui: &mut Ui, draft: Option<StoredDraft>) {
        if draft != self.stored {
            let named = |text: String| {
                (format!("{:.16}.json", blake3::hash(text.as_bytes()).to_hex()), Some(text))
            };
            let new = draft.as_ref().map(codec::encode_json).map(named);
            let name = new.as_ref().map(|(name, _)| name.clone());
            self.names.retain(|old| Some(old) != name.as_ref());
            let files = new.into_iter().chain(self.names.iter().map(|old| (old.clone(), None)));
            ui.effects.push(Effect::Store(&DRAFTS, files.collect(), self.answer.clone()));
            self.names.extend(name);
            (self.stored, self.is_writing) = (draft, true);
        }
    }
}
