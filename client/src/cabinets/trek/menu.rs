//! Star Trek's menu.

use arcade_games::{Board, Contest, Setup, Simulation, rescue};

use super::{CABINET, SETUP, sounds, story};
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::screens::{Prologue, Tables};
use crate::ui::widgets::{GameMenu, Item, medal_progress};
use crate::ui::{Screen, Ui};

#[derive(Clone, Copy)]
enum Choice {
    Play,
    Story,
    Ranking,
    Rescue,
    Exit,
}

pub(super) struct MainMenu {
    menu: GameMenu,
    /// The table of what was last played.
    board: Option<&'static Board>,
}

impl Default for MainMenu {
    fn default() -> Self {
        Self { menu: GameMenu::new(&CABINET), board: None }
    }
}

fn briefing() -> Prologue {
    Prologue::new(&CABINET, story::PAGES, sounds::THEME)
}

impl Screen for MainMenu {
    fn show(&mut self, ui: &mut Ui) {
        let play = format!(
            "The academy has been attacked, and its computer science cadets are missing. Take the \
             Enterprise, search the galaxy, and rescue them.\n\nThe run counts for the table on {}.",
            ui.home_name()
        );
        let items = [
            Item::new(Choice::Play, "PLAY").about(play),
            Item::new(Choice::Story, "STORY").about("The night of the attack, and your orders."),
            Item::new(Choice::Ranking, "RANKING")
                .about("The top ten: who held out longest in level 2. RESCUE's is beside it."),
            Item::new(Choice::Rescue, "RESCUE").about(format!(
                "Wave after wave, with bosses. Every cadet that you save multiplies the score, or \
                 crews an upgrade.\n\n{}",
                medal_progress(ui, Contest(rescue::Game::BOARDS[0].id))
            )),
            Item::new(Choice::Exit, "EXIT"),
        ];
        match self.menu.show(ui, "No cadet is left behind.", &items).map(|pick| pick.step().0) {
            Some(Choice::Play) => {
                self.board = None;
                briefing().start_after(ui, Launch::solo(SETUP));
            }
            Some(Choice::Story) => ui.push(briefing()),
            Some(Choice::Ranking) => {
                ui.push(self.board.into_iter().fold(Tables::of(CABINET.name), Tables::at))
            }
            Some(Choice::Rescue) => {
                self.board = rescue::Game::BOARDS.first();
                ui.push(MatchScreen::new(Launch::solo(Setup::Rescue(rescue::Setup {}))))
            }
            Some(Choice::Exit) => ui.pop(),
            None => {}
        }
    }
}
