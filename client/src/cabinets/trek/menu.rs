//! Star Trek's menu.

use super::sounds;
use super::{CABINET, SETUP, story};
use crate::ui::play::Launch;
use crate::ui::screens::{Prologue, Tables};
use crate::ui::widgets::{GameMenu, Item};
use crate::ui::{Screen, Ui};

#[derive(Clone, Copy)]
enum Choice {
    Play,
    Story,
    Ranking,
    Exit,
}

pub(super) struct MainMenu {
    menu: GameMenu,
}

impl Default for MainMenu {
    fn default() -> Self {
        Self { menu: GameMenu::new(&CABINET) }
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
                .about("The top ten: who held out longest in level 2."),
            Item::new(Choice::Exit, "EXIT"),
        ];
        match self.menu.show(ui, "No cadet is left behind.", &items).map(|pick| pick.step().0) {
            Some(Choice::Play) => briefing().lead_to(ui, Launch::solo(SETUP)),
            Some(Choice::Story) => ui.push(briefing()),
            Some(Choice::Ranking) => ui.push(Tables::of(CABINET.name)),
            Some(Choice::Exit) => ui.pop(),
            None => {}
        }
    }
}
