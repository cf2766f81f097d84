//! Star Trek's menu.

use arcade_games::Simulation;

use super::{CABINET, SETUP, sounds, story};
use crate::ui::play::Launch;
use crate::ui::screens::{Prologue, Ranking};
use crate::ui::widgets::{GameMenu, Item};
use crate::ui::{Screen, Ui};

#[derive(Clone, Copy, Hash)]
enum Choice {
    Play,
    Story,
    Ranking,
    Exit,
}

#[derive(Default)]
pub(super) struct MainMenu {
    menu: GameMenu,
}

fn briefing() -> Prologue {
    Prologue::new(&CABINET, story::PAGES, sounds::THEME)
}

impl Screen for MainMenu {
    fn show(&mut self, ui: &mut Ui) {
        let play = format!(
            "The academy has been attacked, and its computer science cadets are missing. Take the \
             Enterprise, search the galaxy, and rescue them.\n\nThe run counts for the ranking on {}.",
            ui.home_name()
        );
        let items = [
            Item::new(Choice::Play, "PLAY").about(play),
            Item::new(Choice::Story, "STORY").about("The captain's log."),
            Item::new(Choice::Ranking, "RANKING")
                .about("The top ten: who held out longest in level 2."),
            Item::new(Choice::Exit, "EXIT"),
        ];
        let pick =
            self.menu.show(ui, CABINET.name, ["STAR TREK", "No cadet is left behind."], &items);
        let Some((choice, _)) = pick else { return };
        match choice {
            Choice::Play => briefing().start_after(ui, Launch::solo(SETUP)),
            Choice::Story => ui.push(briefing()),
            Choice::Ranking => ui.push(Ranking::of(arcade_games::trek::Game::BOARDS)),
            Choice::Exit => ui.pop(),
        }
    }
}
