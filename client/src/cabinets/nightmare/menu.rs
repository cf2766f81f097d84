//! NIGHTMARE's menu, and its editor's.

use arcade_games::nightmare::{BuiltIn, Difficulty, MazeFile};
use arcade_games::{Contest, Setup, Simulation, nightmare};
use arcade_protocol::printable;

use super::editor::{DRAFTS, Editor, StoredDraft};
use super::library::{Library, MAZES, MazeEntry};
use super::share::LinkPrompt;
use super::{CABINET, difficulty_name, share, sounds, story};
use crate::draw::ActionId;
use crate::keys::Position;
use crate::settings::{Settings, Volume};
use crate::ui::play::Launch;
use crate::ui::screens::{Prologue, Ranking};
use crate::ui::widgets::{GameMenu, Item, Menu, cycled, medal_progress, wrapped};
use crate::ui::{Effect, Event, Question, Screen, Shared, StoredFile, Ui, Write};

const SILENT: Volume = Volume(0);
/// The most of a title that fits beside MAZE.
const VALUE_CHARACTERS: usize = 14;
/// The most notes on a file that the menu shows.
const NOTES_SHOWN: usize = 3;

#[derive(Clone, Copy, Hash)]
enum Choice {
    Play,
    Maze,
    Difficulty,
    Story,
    Ranking,
    Music,
    Editor,
    Exit,
    GoOn,
    Draft,
    New,
    Edit,
    Share,
    Delete,
    Link,
}

#[derive(Default)]
pub(super) struct MainMenu {
    menu: GameMenu,
    library: Library,
    /// A position among the built-in mazes, and after them the player's own.
    maze: usize,
    difficulty: Difficulty,
    /// The volume that the music comes back at, if this menu switched it off.
    music_volume: Option<Volume>,
    /// Whether the editor's items show in place of the game's.
    is_editing: bool,

    write: Write,
    /// Whether the library has been read before, so that a new maze in it is the player's latest.
    has_library: bool,
    /// Each with its file's name.
    drafts: Vec<(String, Result<StoredDraft, String>)>,
    draft_files: Shared<Option<Vec<StoredFile>>>,
    /// The position of the chosen draft.
    draft: usize,
}

fn opening() -> Prologue {
    Prologue::new(&CABINET, story::OPENING, sounds::THEME)
}

impl MainMenu {
    fn built_in(&self) -> Option<BuiltIn> {
        BuiltIn::ALL.get(self.maze).copied()
    }

    fn own(&self) -> Option<&MazeEntry> {
        self.library.mazes.get(self.maze.checked_sub(BuiltIn::ALL.len())?)
    }

    /// The chosen maze. If its file is wrong, the player is told how.
    fn file(&self, ui: &mut Ui) -> Option<MazeFile> {
        let copy = |it: BuiltIn| MazeFile {
            maze: it.maze().clone(),
            title: it.title().into(),
            notes: Vec::new(),
        };
        let own = || self.own()?.file.clone().map_err(|why| ui.warn(why)).ok();
        self.built_in().map(copy).or_else(own)
    }

    fn maze_item(&self, ui: &Ui) -> Item<Choice> {
        let (name, about) = match (self.built_in(), self.own()) {
            (None, Some(own)) => {
                let about = match &own.file {
                    Ok(file) => {
                        let notes = file.notes.iter().take(NOTES_SHOWN);
                        let notes = notes.map(|it| format!("\n{}", printable(it)));
                        share::summary(&file.maze) + &notes.collect::<String>()
                    }
                    Err(why) => format!("It cannot be played. {why}"),
                };
                (own.title(), format!("{}\n{about}", own.title()))
            }
            (maze, _) => {
                let maze = maze.unwrap_or_default();
                let medal = medal_progress(ui, Contest(maze.board(self.difficulty).id));
                let summary = share::summary(maze.maze());
                (maze.name().into(), format!("{}\n{summary}\n{medal}", maze.blurb()))
            }
        };
        let name: String = name.to_uppercase().chars().take(VALUE_CHARACTERS).collect();
        Item::new(Choice::Maze, "MAZE").value(name).about(about)
    }

    fn items(&self, ui: &Ui) -> Vec<Item<Choice>> {
        let play = match self.built_in() {
            Some(maze) => format!(
                "{}: find the way out. A win counts for the ranking on {}.",
                maze.title(),
                ui.home_name()
            ),
            None => "Find the way out. Your own mazes count for no ranking.".into(),
        };
        let enemies = match self.difficulty {
            Difficulty::Easy => "and time to think",
            Difficulty::Hard => "and enemies are faster and hit harder",
        };
        let difficulty = format!("You have {} health, {enemies}.", self.difficulty.start_health());
        vec![
            Item::new(Choice::Play, "PLAY").about(play),
            self.maze_item(ui),
            Item::new(Choice::Difficulty, "DIFFICULTY")
                .value(difficulty_name(self.difficulty))
                .about(difficulty),
            Item::new(Choice::Story, "STORY").about("How the night began."),
            Item::new(Choice::Ranking, "RANKING")
                .about("The top ten wins of each maze and difficulty: by score, then by time."),
            Item::new(Choice::Music, "MUSIC")
                .value(if ui.settings().music_volume == SILENT { "OFF" } else { "ON" })
                .about("The music of the whole arcade. SETTINGS has its volume."),
            Item::new(Choice::Editor, "EDITOR").about(match self.drafts.is_empty() {
                true => "Draw a maze, share it, or open a friend's.",
                false => "Go on with your draft, draw a new maze, or open a friend's.",
            }),
            Item::new(Choice::Exit, "EXIT"),
        ]
    }

    /// The items for going on with a draft, which stand above NEW MAZE.
    fn draft_items(&self) -> Vec<Item<Choice>> {
        let Some((_, draft)) = self.drafts.get(self.draft) else { return Vec::new() };
        let about = printable(&match draft {
            Ok(it) if it.title.is_empty() => "A draft with no title yet.".into(),
            Ok(it) => format!("A draft of {}.", it.title),
            Err(why) => why.clone(),
        });
        let summary = draft.iter().map(|it| format!("\n{}", share::summary(&it.maze)));
        let (about, count) = (about + &summary.collect::<String>(), self.drafts.len());
        let chooser =
            Item::new(Choice::Draft, "DRAFT").value(format!("{} OF {count}", self.draft + 1));
        let mut items = vec![Item::new(Choice::GoOn, "GO ON DRAWING").about(&about)];
        items.extend((count > 1).then(|| chooser.about(about)));
        items
    }

    /// Takes the shell's answer, and chooses a draft that is new or has changed.
    fn update_drafts(&mut self) {
        let Some(files) = self.draft_files.take() else { return };
        let drafts = files.iter().map(|file| (file.name.clone(), StoredDraft::read(file)));
        let before = std::mem::replace(&mut self.drafts, drafts.collect());
        if self.drafts != before {
            self.draft = self.drafts.iter().position(|it| !before.contains(it)).unwrap_or(0);
            if self.is_editing {
                self.menu.menu = Menu::default();
            }
        }
    }

    fn editors_items(&self, ui: &Ui) -> Vec<Item<Choice>> {
        let is_editable = self.own().is_some_and(|own| own.is_editable);
        let edit = if is_editable {
            "Change the chosen maze."
        } else {
            "Change a copy of the chosen maze."
        };

        let mut items = self.draft_items();
        items.extend([
            Item::new(Choice::New, "NEW MAZE").about("Draw with the mouse, a finger or the keys."),
            self.maze_item(ui),
            Item::new(Choice::Edit, "EDIT").about(edit),
            Item::new(Choice::Share, "SHARE").about("Get a link that carries the chosen maze."),
        ]);
        if let Some(own) = self.own().filter(|_| is_editable) {
            let question = Question::new(
                "DELETE THE MAZE?",
                format!("{} is then gone for good.", own.title()),
                ["KEEP IT", "DELETE"],
            );
            items.push(
                Item::new(Choice::Delete, "DELETE")
                    .about("Remove the chosen maze for good.")
                    .asks(question),
            );
        }
        items.push(
            Item::new(Choice::Link, "OPEN A LINK").about("Paste one that a friend sent you."),
        );

        items
    }

    fn play(&self, ui: &mut Ui) {
        if let Some(maze) = self.built_in() {
            let setup = Setup::Nightmare(nightmare::Setup::built_in(maze, self.difficulty));
            opening().start_after(ui, Launch::solo(setup));
        } else if let Some(file) = self.file(ui) {
            share::play(ui, &file.maze, self.difficulty);
        }
    }

    fn switch_music(&mut self, ui: &mut Ui) {
        let volume = match ui.settings().music_volume {
            SILENT => self.music_volume.unwrap_or(Settings::default().music_volume),
            audible => {
                self.music_volume = Some(audible);
                SILENT
            }
        };
        ui.change_settings(move |settings| settings.music_volume = volume);
    }

    fn switch_items(&mut self, is_editing: bool) {
        (self.is_editing, self.menu.menu) = (is_editing, Menu::default());
    }
}

impl Screen for MainMenu {
    fn appear(&mut self, ui: &mut Ui) {
        self.library.refresh(ui);
        ui.effects.push(Effect::List(&DRAFTS, self.draft_files.clone()));
    }

    fn show(&mut self, ui: &mut Ui) {
        self.update_drafts();
        if self.write.poll(ui) {
            self.menu.menu.select(&Choice::Maze);
            self.library.refresh(ui);
        }
        let latest = self.library.update(ui).filter(|_| self.has_library);
        let count = BuiltIn::ALL.len() + self.library.mazes.len();
        self.maze = latest.map_or(self.maze.min(count - 1), |index| BuiltIn::ALL.len() + index);
        self.has_library |= self.is_editing;
        let is_back =
            matches!(ui.event, Some(Event::Tap(id, _)) if id == ActionId::of(&Position::Escape));
        if self.is_editing && (ui.pressed(Position::Escape) || ui.take_if(is_back)) {
            self.switch_items(false);
        }
        let (heading, items) = match self.is_editing {
            true => (["EDITOR", "A nightmare of your own."], self.editors_items(ui)),
            false => (["NIGHTMARE", "The only way out is to wake up."], self.items(ui)),
        };
        let Some((choice, step)) = self.menu.show(ui, CABINET.name, heading, &items) else {
            return;
        };

        match choice {
            Choice::Play => self.play(ui),
            Choice::Maze => self.maze = wrapped(self.maze, step, count),
            Choice::Difficulty => self.difficulty = cycled(&Difficulty::ALL, self.difficulty, step),
            Choice::Story => ui.push(opening()),
            Choice::Ranking => {
                let board = self.built_in().unwrap_or_default().board(self.difficulty);
                ui.push(Ranking::of(nightmare::Game::BOARDS).at(board.id));
            }
            Choice::Music => self.switch_music(ui),

            Choice::Editor => self.switch_items(true),

            Choice::Exit => ui.pop(),
            Choice::GoOn => match self.drafts[self.draft].clone() {
                (name, Ok(draft)) => ui.push(Editor::resume(name, draft, &self.library.mazes)),
                (_, Err(why)) => ui.warn(printable(&why)),
            },
            Choice::Draft => self.draft = wrapped(self.draft, step, self.drafts.len()),
            Choice::New => ui.push(Editor::blank()),
            Choice::Edit => {
                let name = self.own().filter(|own| own.is_editable).map(|own| own.name.clone());
                let Some(file) = self.file(ui) else { return };
                ui.push(Editor::new(file, name));
            }
            Choice::Share => {
                let Some(file) = self.file(ui) else { return };
                share::show_link(ui, &file);
            }
            Choice::Delete => {
                self.own()
                    .into_iter()
                    .for_each(|own| self.write.start(ui, &MAZES, &own.name, None));
            }

            Choice::Link => ui.push(LinkPrompt::default()),
        }
    }
}
