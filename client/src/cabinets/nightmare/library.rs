//! The player's own mazes, as files.

use arcade_games::nightmare::{Maze, MazeFile};
use arcade_protocol::printable;

use crate::ui::{Effect, Folder, Shared, StoredFile, Ui};

pub(super) static MAZES: Folder = Folder { name: "mazes", max_bytes: Maze::MAX_FILE_BYTES };
/// The most of a title that goes into a file's name.
const NAME_CHARACTERS: usize = 24;

/// The text of a maze file. Only a desktop needs it, which keeps the decoders out of the page.
#[cfg(feature = "window")]
pub(crate) fn decode(bytes: &[u8]) -> Result<String, String> {
    MazeFile::decode(bytes).map_err(|error| error.to_string())
}

/// One file of the folder.
#[derive(Clone)]
pub(super) struct MazeEntry {
    pub(super) name: String,
    /// Its maze, or what is wrong with it.
    pub(super) file: Result<MazeFile, String>,
    /// Whether it is just as the editor writes it, so that writing over it loses nothing else.
    pub(super) is_editable: bool,
}

impl MazeEntry {
    fn read(StoredFile { name, text }: StoredFile) -> Self {
        let file =
            text.clone().and_then(|it| MazeFile::parse(&it).map_err(|error| error.to_string()));
        let is_editable = file.as_ref().is_ok_and(|file| text == Ok(file.text()));
        Self { name, file, is_editable }
    }

    /// Its title, or else its file's name.
    pub(super) fn title(&self) -> String {
        let title = self.file.as_ref().ok().map(|file| &file.title).filter(|it| !it.is_empty());
        printable(title.unwrap_or(&self.name))
    }
}

/// The folder, as it was last read.
#[derive(Default)]
pub(super) struct Library {
    pub(super) mazes: Vec<MazeEntry>,
    answer: Shared<Option<Vec<StoredFile>>>,
}

impl Library {
    pub(super) fn refresh(&mut self, ui: &mut Ui) {
        ui.effects.push(Effect::List(&MAZES, self.answer.clone()));
    }

    /// Takes the shell's answer, and gives the place of a maze that is new or has changed.
    pub(super) fn update(&mut self, ui: &mut Ui) -> Option<usize> {
        let mut files = self.answer.take()?;
        if files.len() > Folder::MAX_FILES {
            files.truncate(Folder::MAX_FILES);
            ui.warn(format!("Only your first {} mazes are listed.", Folder::MAX_FILES));
        }
        let mazes = files.into_iter().map(MazeEntry::read).collect();
        let before = std::mem::replace(&mut self.mazes, mazes);
        let is_known = |own: &MazeEntry| {
            before.iter().any(|it| (&it.name, &it.file) == (&own.name, &own.file))
        };
        self.mazes.iter().position(|own| !is_known(own))
    }
}

/// A file's name that is safe on every system, and that no other is likely to have.
pub(super) fn new_name(ui: &mut Ui, title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let start: String =
        words.flat_map(|word| word.chars().chain(['-'])).take(NAME_CHARACTERS).collect();
    format!("{}{:08x}.txt", start.to_lowercase(), ui.seed())
}
