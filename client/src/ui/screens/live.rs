//! The home server's public matches, to watch.

use std::time::Duration;

use arcade_games::team::TeamBoards;
use arcade_protocol::{Entry, LiveMatch, Player};

use super::invite::InvitePrompt;
use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::widgets::{Demo, Hints, Item, Menu, draw_crowd, notice, page_over_demo, panel};
use crate::ui::{Poller, Screen, Ui, requests};

const ROW: i32 = 40;
const PERIOD: Duration = Duration::from_secs(4);

pub(super) struct LiveMatches {
    demo: Demo,
    matches: Poller<Vec<LiveMatch>>,
    menu: Menu,
}

impl LiveMatches {
    pub(super) fn new(ui: &mut Ui) -> Self {
        let matches = Poller::new(ui.ask(requests::live_matches()), PERIOD);
        Self { demo: Demo::default(), matches, menu: Menu::default() }
    }
}

fn draw_row(ui: &mut Ui, row: Rect, live: &LiveMatch, is_selected: bool) {
    let (hues, game) = (ui.hues(), ui.cabinets.title_of(&live.game));
    let accent = ui.cabinets.named(&live.game).map_or(DIM, |cabinet| ui.accent(cabinet));
    let canvas = &mut ui.canvas;
    panel(canvas, row, if is_selected { hues.pink } else { EDGE });
    if is_selected {
        canvas.text(row.x + 6, row.y + 11, "▶", Style::medium(hues.pink).decoration());
    }
    let names: Vec<String> = live.players.iter().map(Player::label).collect();
    let is_duel = names.len() == 2 && TeamBoards::of(&live.game).is_none();
    let names = names.join(if is_duel { " v " } else { ", " });
    canvas.text(row.x + 24, row.y + 5, &names, Style::name(TEXT).at_most(row.w - 30));
    let width = canvas.text(row.x + 24, row.y + 24, &game, Style::small(accent).at_most(200));
    let (minutes, seconds) = (live.seconds / 60, live.seconds % 60);
    let facts =
        format!(" · {minutes}:{seconds:02} · {} watching · room {}", live.spectators, live.code);
    canvas.text(row.x + 24 + width, row.y + 24, &facts, Style::small(DIM));
}

impl Screen for LiveMatches {
    fn show(&mut self, ui: &mut Ui) {
        self.matches.update(ui.now);
        self.demo.draw(ui, ui.cabinets.party().1);
        let area = page_over_demo(ui, "WATCH", ui.hues().pink);
        let (matches, failure) = (self.matches.latest.as_deref(), &self.matches.failure);
        let listed = matches.filter(|_| failure.is_none()).unwrap_or_default();
        let items: Vec<_> = listed.iter().map(|live| Item::custom(live.code)).collect();
        let chosen = self.menu.list(ui, (area, ROW), &items, |ui, index, row, is_selected| {
            draw_row(ui, Rect { h: ROW - 4, ..row }, &listed[index], is_selected);
        });
        if let Some(code) = chosen {
            ui.push(MatchScreen::new(Launch::visit(Entry::Watch(code), ui.home.clone())));
        }
        let mut hints = Hints::bar(ui).choosing(ui);
        let is_by_invite = if listed.is_empty() {
            let words = match (failure, matches) {
                (Some(why), _) => why.to_string(),
                (None, None) => "Asking the server…".into(),
                (None, Some(_)) => {
                    "Nobody is playing a public match right now. Quick matches, public parties and \
                     ranked runs show up here as they start."
                        .into()
                }
            };
            let board = area.centred(460, 110).moved(0, -4);
            panel(&mut ui.canvas, board, EDGE);
            draw_crowd(ui, board.middle(), board.y);
            notice(ui, area.below(16), &words, Some("WATCH BY INVITE"))
        } else {
            hints.letter(ui, 'i', "watch by invite")
        };
        if is_by_invite {
            ui.push(InvitePrompt::watch());
        }
        hints.back(ui);
    }
}
