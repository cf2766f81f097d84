//! NIGHTMARE's menu.

use arcade_games::Setup;
use arcade_games::nightmare::{self, BuiltIn, Difficulty};

use super::sounds;
use super::{CABINET, difficulty_name, story};
use crate::settings::{Settings, Volume};
use crate::ui::play::Launch;
use crate::ui::screens::{Prologue, Tables};
use crate::ui::widgets::{GameMenu, Item, Pick};
use crate::ui::{Screen, Ui};

const SILENT: Volume = Volume(0);

#[derive(Clone, Copy)]
enum Choice {
    Play,
    Maze,
    Difficulty,
    Story,
    Ranking,
    Music,
    Exit,
}

pub(super) struct MainMenu {
    menu: GameMenu,
    maze: BuiltIn,
    difficulty: Difficulty,
    /// The volume that the music comes back at.
    music_volume: Volume,
}

impl Default for MainMenu {
    fn default() -> Self {
        Self {
            menu: GameMenu::new(&CABINET),
            maze: BuiltIn::default(),
            difficulty: Difficulty::default(),
            music_volume: Settings::default().music_volume,
        }
    }
}

/// The one of `all` that is `step` places on from the one at `index`, round the end.
fn cycled<T: Copy>(all: &[T], index: usize, step: i32) -> T {
    all[(index as i32 + step).rem_euclid(all.len() as i32) as usize]
}

fn opening() -> Prologue {
    Prologue::new(&CABINET, story::OPENING, sounds::THEME)
}

impl MainMenu {
    fn items(&self, ui: &Ui) -> [Item<Choice>; 7] {
        let (title, summary) = (self.maze.title(), self.maze.maze().summary());
        let play =
            format!("{title}: find the way out. A win counts for the table on {}.", ui.home_name());
        let maze = format!(
            "{}\n{} by {} cells, {} enemies, {} $.",
            self.maze.blurb(),
            summary.width,
            summary.height,
            summary.enemies,
            summary.score_items
        );
        let enemies = match self.difficulty {
            Difficulty::Easy => "and time to think",
            Difficulty::Hard => "and enemies are faster and hit harder",
        };
        let difficulty = format!("You have {} health, {enemies}.", self.difficulty.start_health());
        [
            Item::new(Choice::Play, "PLAY").about(play),
            Item::new(Choice::Maze, "MAZE").value(self.maze.name().to_uppercase()).about(maze),
            Item::new(Choice::Difficulty, "DIFFICULTY")
                .value(difficulty_name(self.difficulty))
                .about(difficulty),
            Item::new(Choice::Story, "STORY").about("How the night began."),
            Item::new(Choice::Ranking, "RANKING")
                .about("The top ten wins of each maze and difficulty: by score, then by time."),
            Item::new(Choice::Music, "MUSIC")
                .value(if ui.settings().music_volume == SILENT { "OFF" } else { "ON" })
                .about("The music of the whole arcade. SETTINGS has its volume."),
            Item::new(Choice::Exit, "EXIT"),
        ]
    }

    fn launch(&self) -> Launch {
        Launch::solo(Setup::Nightmare(nightmare::Setup::built_in(self.maze, self.difficulty)))
    }

    fn switch_music(&mut self, ui: &mut Ui) {
        let volume = match ui.settings().music_volume {
            SILENT => self.music_volume,
            audible => {
                self.music_volume = audible;
                SILENT
            }
        };
        ui.change_settings(move |settings| settings.music_volume = volume);
    }
}

impl Screen for MainMenu {
    fn show(&mut self, ui: &mut Ui) {
        let items = self.items(ui);
        let pick = self.menu.show(ui, "The only way out is to wake up.", &items);
        let Some((choice, step)) = pick.map(Pick::step) else { return };
        match choice {
            Choice::Play => opening().lead_to(ui, self.launch()),
            Choice::Maze => self.maze = cycled(&BuiltIn::ALL, self.maze as usize, step),
            Choice::Difficulty => {
                self.difficulty = cycled(&Difficulty::ALL, self.difficulty as usize, step)
            }
            Choice::Story => ui.push(opening()),
            Choice::Ranking => {
                ui.push(Tables::of(CABINET.name).at(self.maze.board(self.difficulty)))
            }
            Choice::Music => self.switch_music(ui),
            Choice::Exit => ui.pop(),
        }
    }
}
