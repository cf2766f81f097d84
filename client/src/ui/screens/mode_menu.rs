//! The menu of a mode that has nothing to choose.

use arcade_games::Contest;

use super::scores::Ranking;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::{GameMenu, Item, medal_progress};
use crate::ui::{Mode, Screen, Ui};

#[derive(Clone, Copy, Hash)]
enum Choice {
    Play,
    Ranking,
}

pub(crate) struct ModeMenu {
    mode: &'static Mode,
    menu: GameMenu,
}

impl ModeMenu {
    pub(crate) fn new(mode: &'static Mode) -> Self {
        Self { mode, menu: GameMenu::default() }
    }
}

impl Screen for ModeMenu {
    fn show(&mut self, ui: &mut Ui) {
        let mode = self.mode;
        let setup = arcade_games::presets().map(|it| it.1).find(|it| it.rules().0 == mode.rules);
        let board = setup.as_ref().and_then(|setup| setup.spec().ok()?.board);
        let medals = board.map(|board| medal_progress(ui, Contest(board.id))).unwrap_or_default();
        let mut items =
            vec![Item::new(Choice::Play, "PLAY").about(format!("{}\n\n{medals}", mode.about))];
        items.extend(board.map(|_| {
            Item::new(Choice::Ranking, "RANKING")
                .about("The best runs, with their replays and their ghosts to race.")
        }));
        let game = format!("A mode of {}.", ui.cabinets.of_rules(mode.rules).title);
        match self.menu.show(ui, mode.rules, [mode.title, &game], &items).zip(setup) {
            Some(((Choice::Play, _), setup)) => ui.push(MatchScreen::new(Launch::solo(setup))),
            Some(((Choice::Ranking, _), _)) => ui.push(Ranking::of(board)),
            None => {}
        }
    }
}
