//! Star Trek's menu, and the briefing that comes before the first flight.

use super::{CABINET, SETUP, story};
use crate::sound::Tune;
use crate::ui::play::{Launch, Match};
use crate::ui::screens::Tables;
use crate::ui::widgets::{GameMenu, Item, Story};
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
    has_told_story: bool,
}

impl Default for MainMenu {
    fn default() -> Self {
        Self { menu: GameMenu::new(&CABINET), has_told_story: false }
    }
}

fn flight() -> Match {
    Match::new(Launch::solo(SETUP))
}

impl MainMenu {
    fn brief(&mut self, ui: &mut Ui, then_flies: bool) {
        self.has_told_story = true;
        ui.push(Briefing { story: Story::new(story::PAGES), then_flies });
    }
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
            Some(Choice::Play) if self.has_told_story => ui.push(flight()),
            Some(Choice::Play) => self.brief(ui, true),
            Some(Choice::Story) => self.brief(ui, false),
            Some(Choice::Ranking) => ui.push(Tables::of(CABINET.name)),
            Some(Choice::Exit) => ui.pop(),
            None => {}
        }
    }
}

struct Briefing {
    story: Story,
    then_flies: bool,
}

impl Screen for Briefing {
    fn show(&mut self, ui: &mut Ui) {
        ui.wishes.title = format!("{} - story", CABINET.title);
        ui.wishes.tune = Some(Tune::Trek);
        match (self.story.show(ui), self.then_flies) {
            (true, true) => ui.replace(flight()),
            (true, false) => ui.pop(),
            (false, _) => {}
        }
    }
}
