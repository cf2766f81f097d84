//! The maze editor: its commands, its menu and its title.

mod autosave;
mod draft;
mod drawing_area;

use arcade_games::nightmare::{Difficulty, MazeFile};

use self::autosave::Autosave;
pub(super) use self::autosave::{DRAFTS, StoredDraft};
use self::draft::Draft;
use self::drawing_area::DrawingArea;
use super::library::{MAZES, MazeEntry, new_name};
use super::{CABINET, share, sounds};
use crate::keys::Position;
use crate::ui::widgets::{Field, Hints, Item, Menu, Prompt, cycled, dialog};
use crate::ui::{Question, Screen, Ui, Write};

/// The first has cells large enough for a finger, the second fills the screen, and the last is
/// the limit.
const SIZES: [(u8, u8); 4] = [(20, 9), (40, 19), (60, 30), (120, 60)];
const WIDTH: i32 = 330;

#[derive(Clone, Copy, Hash)]
enum Choice {
    Resume,
    Title,
    Size,
    Share,
    SaveAndExit,
    Exit,
    Discard,
}

enum Overlay {
    Menu(Menu),
    /// Asks for the title. If a save waits for it, this has what follows the save.
    Title(Field, Option<AfterSave>),
}

/// What follows a save.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AfterSave {
    Stay,
    Leave,
}

pub(super) struct Editor {
    draft: Draft,
    drawing_area: DrawingArea,
    title: String,
    /// The file that it is saved in, once it has one.
    name: Option<String>,
    /// What it was when it was opened or last saved. Anything else is a draft.
    saved: Option<MazeFile>,
    autosave: Autosave,
    overlay: Option<Overlay>,
    write: Write,
    /// What is being written.
    saving: Option<(MazeFile, AfterSave)>,
}

impl Editor {
    /// Without a `name`, saving makes a new file.
    pub(super) fn new(file: MazeFile, name: Option<String>) -> Self {
        Self {
            draft: Draft::new(file.maze.clone()),
            drawing_area: DrawingArea::new(),
            title: file.title.clone(),
            name,
            saved: Some(file),
            autosave: Autosave::default(),
            overlay: None,
            write: Write::default(),
            saving: None,
        }
    }

    /// Goes on with the draft in the file `name`. Saving it replaces the one of `mazes` that it is a
    /// change of, unless that has changed since.
    pub(super) fn resume(name: String, draft: StoredDraft, mazes: &[MazeEntry]) -> Self {
        let origin = draft.origin.as_ref().and_then(|(name, maze)| {
            let own = mazes.iter().find(|own| own.name == *name && own.is_editable)?;
            own.file.clone().ok().filter(|file| file.maze == *maze).map(|file| (name.clone(), file))
        });
        let (origin, saved) = origin.unzip();
        let StoredDraft { title, maze, .. } = draft.clone();
        let editor = Self::new(MazeFile { maze, title, notes: Vec::new() }, origin);
        Self { saved, autosave: Autosave::of(name, draft), ..editor }
    }

    pub(super) fn blank() -> Self {
        let maze = draft::blank(SIZES[0]);
        Self::new(MazeFile { maze, title: String::new(), notes: Vec::new() }, None)
    }

    fn file(&self) -> MazeFile {
        MazeFile { maze: self.draft.maze().clone(), title: self.title.clone(), notes: Vec::new() }
    }

    fn is_changed(&self) -> bool {
        self.saved
            .as_ref()
            .is_none_or(|it| (&it.maze, &it.title) != (self.draft.maze(), &self.title))
    }

    fn store_draft(&mut self, ui: &mut Ui) {
        let draft = self.is_changed().then(|| StoredDraft {
            title: self.title.clone(),
            maze: self.draft.maze().clone(),
            origin: self.name.clone().zip(self.saved.as_ref().map(|it| it.maze.clone())),
        });
        self.autosave.store(ui, draft);
    }

    fn leave(&mut self, ui: &mut Ui) {
        self.store_draft(ui);
        ui.pop();
    }

    /// The maze, if it can be played. If not, the player is told why.
    fn playable(&mut self, ui: &mut Ui) -> Option<MazeFile> {
        self.draft.check().clone().map_err(|why| ui.warn(why)).ok().map(|_| self.file())
    }

    fn save(&mut self, ui: &mut Ui, then: AfterSave) {
        let Some(file) = self.playable(ui) else { return };
        if self.title.is_empty() {
            return self.overlay = Some(Overlay::Title(Field::offering("My maze"), Some(then)));
        }
        let name = self.name.get_or_insert_with(|| new_name(ui, &file.title));
        self.write.start(ui, &MAZES, name, Some(file.text()));
        self.saving = Some((file, then));
    }

    fn show_commands(&mut self, ui: &mut Ui) {
        self.drawing_area.react(ui, &mut self.draft);
        let (letter, is_shifted) = ui.press().map_or((None, false), |it| (it.letter(), it.shift));
        let mut hints = Hints::bar(ui);
        hints.tell(ui, "Space", "draw");

        let mut asks = |ui: &mut Ui, key: char, label: &str| {
            hints.button(ui, key, &key.to_ascii_uppercase().to_string(), label)
                || letter == Some(key)
        };
        if asks(ui, 'b', "brush") {
            self.drawing_area.next_brush(if is_shifted { -1 } else { 1 });
        }
        let (undoes, redoes, saves) =
            (asks(ui, 'z', "undo"), asks(ui, 'y', "redo"), asks(ui, 's', "save"));
        if undoes || redoes {
            let is_done = if undoes && !is_shifted { self.draft.undo() } else { self.draft.redo() };
            ui.sound(if is_done { sounds::PUSH } else { sounds::BUMP });
        } else if saves {
            self.save(ui, AfterSave::Stay);
        }
        if hints.offer(ui, Position::Enter, "test")
            && let Some(file) = self.playable(ui)
        {
            share::play(ui, &file.maze, Difficulty::default());
        }
        if hints.offer(ui, Position::Escape, "menu") {
            self.overlay = Some(Overlay::Menu(Menu::default()));
        }
        hints.aside(ui, if self.is_changed() { "not saved" } else { "" });
    }

    fn show_menu(&mut self, ui: &mut Ui, mut menu: Menu) {
        let (accent, (width, height)) = (ui.hues().violet, self.draft.maze().size());
        let is_changed = self.is_changed();
        let mut items = vec![
            Item::new(Choice::Resume, "RESUME"),
            Item::new(Choice::Title, "TITLE").name(self.title.clone()),
            Item::new(Choice::Size, "SIZE").value(format!("{width}x{height}")),
            Item::new(Choice::Share, "SHARE"),
            Item::new(Choice::SaveAndExit, "SAVE AND EXIT"),
        ];
        if !is_changed {
            items.push(Item::new(Choice::Exit, "EXIT"));
        } else {
            let keep = Item::new(Choice::Exit, "KEEP AS A DRAFT");
            items.extend((!self.autosave.has_failed).then_some(keep));
            let question = Question::new(
                "THROW THEM AWAY?",
                "All that you have drawn since the last save is then gone.",
                ["KEEP THEM", "THROW THEM AWAY"],
            );
            items.push(Item::new(Choice::Discard, "THROW CHANGES AWAY").asks(question));
        }
        let area = dialog(ui, "EDITOR", accent, WIDTH, Menu::height(&items));
        let pick = menu.show(ui, area, &items, accent);
        let resumes = Hints::bar(ui).choosing(ui).shortcut(ui, Position::Escape, "resume");
        self.overlay = Some(Overlay::Menu(menu));
        match pick.or(resumes.then_some((Choice::Resume, 1))) {
            Some((Choice::Resume, _)) => self.overlay = None,
            Some((Choice::Title, _)) => {
                self.overlay = Some(Overlay::Title(Field::offering(&self.title), None))
            }
            Some((Choice::Size, step)) => {
                let fits = SIZES.iter().position(|it| it.0 >= width && it.1 >= height).unwrap_or(0);
                let is_between = SIZES[fits] != (width, height) && step > 0;
                self.draft.resize(cycled(&SIZES, SIZES[fits], if is_between { 0 } else { step }));
            }
            Some((Choice::Share, _)) => {
                let Some(file) = self.playable(ui) else { return };
                share::show_link(ui, &file);
            }
            Some((Choice::SaveAndExit, _)) => self.save(ui, AfterSave::Leave),
            Some((Choice::Exit, _)) => self.leave(ui),
            Some((Choice::Discard, _)) => {
                self.saved = Some(self.file());
                self.leave(ui);
            }
            None => {}
        }
    }

    fn show_title(&mut self, ui: &mut Ui, mut field: Field, then: Option<AfterSave>) {
        let accent = ui.hues().violet;
        let area = dialog(ui, "TITLE", accent, WIDTH, Field::HEIGHT);
        let keeps = field.submit(
            ui,
            area,
            Prompt { label: "The maze's title", ..Prompt::default() },
            "KEEP",
            accent,
        );
        let cancels = Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "cancel");
        let title = field.text().trim().to_owned();
        let is_good = (1..=MazeFile::TITLE_CHARACTERS).contains(&title.chars().count());
        if keeps && is_good {
            self.title = title;
            return then.into_iter().for_each(|then| self.save(ui, then));
        } else if keeps {
            field
                .refuse(ui, format!("A title has 1 to {} characters.", MazeFile::TITLE_CHARACTERS));
        }
        self.overlay = (!cancels).then_some(Overlay::Title(field, then));
    }
}

impl Screen for Editor {
    fn appear(&mut self, _: &mut Ui) {
        self.drawing_area.lift();
    }

    fn show(&mut self, ui: &mut Ui) {
        if let Some((file, then)) = self.write.poll(ui).then(|| self.saving.take()).flatten() {
            self.saved = Some(file);
            ui.tell("Saved. It is under MAZE, in NIGHTMARE's menu.");
            if then == AfterSave::Leave {
                self.leave(ui);
            }
        }
        (ui.output.title, ui.output.tune) = (format!("{} - editor", CABINET.title), None);
        if ui.canvas.is_on() {
            self.drawing_area.draw(&mut ui.canvas, &mut self.draft);
        }
        if self.overlay.is_some() {
            self.drawing_area.lift();
        }
        match self.overlay.take() {
            Some(Overlay::Menu(menu)) => self.show_menu(ui, menu),
            Some(Overlay::Title(field, then)) => self.show_title(ui, field, then),
            None => self.show_commands(ui),
        }
        // Autosave in this same frame, since a browser tab can close with no warning.
        self.update(ui);
    }

    fn update(&mut self, ui: &mut Ui) {
        if self.autosave.is_idle(ui) {
            self.store_draft(ui);
        }
    }

    fn close(&mut self, ui: &mut Ui) {
        self.store_draft(ui);
    }
}
