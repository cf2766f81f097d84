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

#[derive(Default)]
pub(super) struct MainMenu {
    menu: GameMenu,
    /// The table of what was last played.
    board: Option<&'static Board>,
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
        let pick = self.menu.show(ui, &CABINET, "No cadet is left behind.", &items);
        let Some((choice, _)) = pick else { return };
        match choice {
            Choice::Play => {
                self.board = None;
                briefing().start_after(ui, Launch::solo(SETUP));
            }
            Choice::Story => ui.push(briefing()),
            Choice::Ranking => {
                ui.push(self.board.into_iter().fold(Tables::of(CABINET.name), Tables::at))
            }
            Choice::Rescue => {
                self.board = rescue::Game::BOARDS.first();
                ui.push(MatchScreen::new(Launch::solo(Setup::Rescue(rescue::Setup {}))))
            }
            Choice::Exit => ui.pop(),
        }
    }
}
