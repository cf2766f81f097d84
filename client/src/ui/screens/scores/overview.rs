//! The one place for all that a server and this device remember.

use arcade_games::Board;
use arcade_games::team::TeamBoards;
use arcade_protocol::{Career, HistoryScope, Refusal, printable};

use super::achievements;
use super::career::draw_career;
use super::history::History;
use super::ranking::Ranking;
use super::ratings::DuelRanking;
use crate::draw::Rect;
use crate::session::Failure;
use crate::ui::screens::gallery::Gallery;
use crate::ui::screens::nickname::NicknamePrompt;
use crate::ui::widgets::{
    Hints, ListRow, Menu, answer_or_notice, notice, page, show_list, tab_bar,
};
use crate::ui::{Query, Screen, Ui, requests};

const TABS: [&str; 5] =
    ["Bests and rankings", "Your page", "Your matches", "All matches", "Achievements"];

#[derive(Default)]
enum Pane {
    #[default]
    Rankings,
    You,
    Matches(History),
    Achievements,
}

#[derive(Default)]
pub(crate) struct Scores {
    tab: usize,
    pane: Pane,
    menu: Menu,
    /// The page of the player's nickname.
    career: Query<Box<Career>>,
}

impl Scores {
    fn open_tab(&mut self, ui: &mut Ui, tab: usize) {
        let pane = match tab {
            0 => Pane::Rankings,
            1 => Pane::You,
            2 => Pane::Matches(History::new(ui, HistoryScope::Own)),
            3 => Pane::Matches(History::new(ui, HistoryScope::Everybody)),
            _ => Pane::Achievements,
        };
        (self.tab, self.pane, self.menu) = (tab, pane, Menu::default());
    }

    /// Lists every ranking, with the player's best.
    fn show_rankings(&mut self, ui: &mut Ui, area: Rect) {
        let career = self.career.answer().filter(|career| career.is_own);
        let row = |board: &'static Board| {
            let stored = career.and_then(|it| it.bests.iter().find(|best| best.board == board.id));
            let detail = match (stored, ui.logbook.bests.get(board.id)) {
                (Some(best), _) => format!("your best: {}", board.describe(&best.record)),
                (None, Some(record)) => {
                    format!("your best on this device: {}", board.describe(record))
                }
                (None, None) => return ListRow::new(Some(board.id), board.title, ""),
            };
            ListRow { color: ui.hues().gold, ..ListRow::new(Some(board.id), board.title, detail) }
        };
        let rating = career
            .and_then(|it| it.standing.as_ref())
            .map(|it| format!("your rating: {}", it.rating));
        let duels = ListRow::new(None, "Duels", rating.unwrap_or_default());
        let boards = ui.cabinets.boards();
        // A co-op game's entry goes by the name of its rules, which is no board's id.
        let teams = TeamBoards::ALL
            .iter()
            .map(|it| ListRow::new(Some(it.rules), it.title, "teams of 2 to 8"));
        let rows: Vec<_> = boards.iter().copied().map(row).chain(teams).chain([duels]).collect();
        match show_list(ui, &mut self.menu, area, &rows, ui.hues().gold) {
            Some(Some(id)) if TeamBoards::of(id).is_some() => ui.push(Ranking::of_teams(id, 2)),
            Some(Some(id)) => ui.push(Ranking::of(boards).at(id)),
            Some(None) => ui.open(DuelRanking::new),
            None => {}
        }
    }

    fn show_own_page(&mut self, ui: &mut Ui, area: Rect) {
        let is_new = matches!(self.career.failure(), Some(Failure::Refused(Refusal::NotFound(_))));
        let without_page = match (&ui.settings().nickname, self.career.answer()) {
            (None, _) => "A page belongs to a nickname, and you have none yet.".into(),
            (Some(name), Some(career)) if !career.is_own => {
                format!(
                    "The nickname {} belongs to another player on this server.",
                    printable(name)
                )
            }
            _ if is_new => {
                let words = "Your page begins with your first score or duel on this server.";
                if notice(ui, area, words, Some("PLAY ALONE")) {
                    ui.push(Gallery::default());
                }
                return;
            }
            _ => {
                let Some(career) = answer_or_notice(ui, area, &mut self.career) else { return };
                return draw_career(ui, career);
            }
        };
        if notice(ui, area, &without_page, Some("CHOOSE A NICKNAME")) {
            ui.open(|ui| NicknamePrompt::new(ui.home_server(), ui));
        }
    }
}

impl Screen for Scores {
    fn appear(&mut self, ui: &mut Ui) {
        let nickname = ui.settings().nickname.clone();
        self.career = nickname.map(|name| ui.ask(requests::career(name))).unwrap_or_default();
        // The shelves' achievements go into the logbook as they come.
        ui.ask(requests::shelf());
        if ui.home.is_some() && !ui.is_in_browser {
            ui.server(None).ask(requests::shelf());
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let gold = ui.hues().gold;
        let (area, mut hints) = (page(ui, "SCORES", gold), Hints::bar(ui).choosing(ui));
        if let Some(tab) = tab_bar(ui, &mut hints, &TABS, self.tab, gold) {
            self.open_tab(ui, tab);
        }
        ui.output.title = format!("scores - {}", TABS[self.tab].to_lowercase());
        match &mut self.pane {
            Pane::Rankings => self.show_rankings(ui, area),
            Pane::You => self.show_own_page(ui, area),
            Pane::Matches(history) => history.show(ui, area, &mut hints),
            Pane::Achievements => achievements::show(ui, area, &mut self.menu),
        }
        hints.back(ui);
    }
}
