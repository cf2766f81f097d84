//! Stored matches a page at a time, and the way from each to its replay and its players.

use arcade_protocol::{HistoryQuery, HistoryScope, MatchId, Page, PastMatch, PastPlayer};

use crate::draw::{DIM, Rect, Style};
use crate::keys::Position;
use crate::ui::screens::download::ReplayDownload;
use crate::ui::widgets::{Hints, ListRow, Menu, answer_or_notice, notice, page, show_list};
use crate::ui::{Query, Route, Screen, Ui, requests};

const ROWS: u32 = 12;

pub(super) struct History {
    of: HistoryScope,
    /// Where each page after the first began, up to the one that shows.
    page_starts: Vec<MatchId>,
    query: Query<Page<PastMatch>>,
    menu: Menu,
}

impl History {
    pub(super) fn new(ui: &mut Ui, of: HistoryScope) -> Self {
        let (page_starts, query, menu) = Default::default();
        let mut history = Self { of, page_starts, query, menu };
        history.ask(ui);
        history
    }

    fn ask(&mut self, ui: &mut Ui) {
        let (of, before) = (self.of.clone(), self.page_starts.last().copied());
        self.query = ui.ask(requests::history(HistoryQuery { of, before, limit: ROWS }));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, area: Rect, hints: &mut Hints) {
        let Some(page) = answer_or_notice(ui, area, &mut self.query) else { return };
        if page.items.is_empty() {
            let words = match self.of {
                HistoryScope::Own => {
                    "Your online duels and parties will be kept here, with their replays."
                }
                _ => "No public match has been played yet.",
            };
            if notice(ui, area, words, Some("PLAY TOGETHER")) {
                ui.go(Route::Together);
            }
        }
        let row = |it: &PastMatch| ListRow::new(it.id, it.headline(), details(it));
        let rows: Vec<_> = page.items.iter().map(row).collect();
        let chosen = show_list(ui, &mut self.menu, area, &rows, ui.hues().green);
        if let Some(played) = page.items.iter().find(|it| Some(it.id) == chosen) {
            ui.push(MatchPage { played: played.clone(), menu: Menu::default() });
        }
        let last = page.items.last().map(|played| played.id).filter(|_| page.more);
        if !self.page_starts.is_empty() && hints.offer(ui, Position::PageUp, "newer") {
            self.page_starts.pop();
            self.ask(ui);
        } else if last.is_some() && hints.offer(ui, Position::PageDown, "older") {
            self.page_starts.extend(last);
            self.ask(ui);
        }
    }
}

fn details(played: &PastMatch) -> String {
    format!("{} · {}", played.kind(), played.finished.date())
}

struct MatchPage {
    played: PastMatch,
    menu: Menu,
}

impl Screen for MatchPage {
    fn show(&mut self, ui: &mut Ui) {
        let (played, hues) = (&self.played, ui.hues());
        let area = page(ui, "A MATCH", hues.green);
        let kept = if played.has_replay { "" } else { " · its replay is no longer kept" };
        ui.canvas.text(area.x, area.y, &(details(played) + kept), Style::small(DIM.lighter()));
        let replay = ListRow { color: hues.green, ..ListRow::new(None, "WATCH THE REPLAY", "") };
        let row = |(index, player): (usize, &PastPlayer)| {
            let rating =
                player.rating.map(|(points, change)| format!("rating {points} ({change:+}) · "));
            let detail = rating.unwrap_or_default()
                + if player.is_owned { "player's page" } else { "has no page" };
            ListRow {
                lead: if played.team.is_some() {
                    String::new()
                } else {
                    format!("place {}", player.place)
                },
                ..ListRow::new(Some(index), player.label(), detail)
            }
        };
        let players = played.players.iter().enumerate().map(row);
        let rows: Vec<_> = played.has_replay.then_some(replay).into_iter().chain(players).collect();
        match show_list(ui, &mut self.menu, area.below(18), &rows, hues.green)
            .map(|it| it.map(|index| &played.players[index]))
        {
            Some(None) => ui.open(|ui| ReplayDownload::of_match(&ui.home_server(), played.id)),
            Some(Some(PastPlayer { name: Some(name), is_owned: true, .. })) => {
                ui.go(Route::Player(name.clone()))
            }
            Some(Some(_)) => ui.tell("Only a player who owns their nickname has a page."),
            None => {}
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }
}
