//! The home server's public matches, to watch.

use std::time::Duration;

use arcade_protocol::{Entry, LiveMatch, Player, Request, Response};

use super::InvitePrompt;
use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::remote::Query;
use crate::ui::widgets::{Cursor, Hints, draw_crowd, notice, page_over_demo, panel, wrapped};
use crate::ui::{Demo, Screen, Ui};

const ROW: i32 = 40;
const PAGE: usize = 7;
const REFRESH_SECONDS: f32 = 4.0;

#[derive(Default)]
pub(super) struct LiveMatches {
    demo: Demo,
    query: Query,
    answered: Option<Duration>,
    matches: Vec<LiveMatch>,
    page: usize,
    cursor: Cursor,
}

fn names(live: &LiveMatch) -> String {
    let names: Vec<String> = live.players.iter().map(Player::label).collect();
    names.join(if names.len() == 2 { " v " } else { ", " })
}

fn draw_row(ui: &mut Ui, row: Rect, live: &LiveMatch, is_selected: bool) {
    let (hues, cabinet) = (ui.hues(), ui.cabinets.named(&live.game));
    let canvas = &mut ui.canvas;
    panel(canvas, row, if is_selected { hues.pink } else { EDGE });
    if is_selected {
        canvas.text(row.x + 6, row.y + 11, "▶", Style::medium(hues.pink));
    }
    canvas.text(row.x + 24, row.y + 5, &names(live), Style::name(TEXT).at_most(row.w - 30));
    let game = ui.cabinets.title_of(&live.game);
    let accent = cabinet.map_or(DIM, |cabinet| (cabinet.accent)(&hues));
    let width = canvas.text(row.x + 24, row.y + 24, &game, Style::small(accent).at_most(200));
    let (minutes, seconds) = (live.seconds / 60, live.seconds % 60);
    let facts =
        format!(" · {minutes}:{seconds:02} · {} watching · room {}", live.spectators, live.code);
    canvas.text(row.x + 24 + width, row.y + 24, &facts, Style::small(DIM));
}

impl Screen for LiveMatches {
    fn appear(&mut self, ui: &mut Ui) {
        self.query = Query::new(ui, &[Request::Matches]);
    }

    fn update(&mut self, ui: &mut Ui) {
        if let Some(Response::Matches(matches)) = self.query.answer(ui) {
            (self.matches, self.answered) = (matches, Some(ui.now));
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        if self.answered.is_some_and(|at| ui.since(at) > REFRESH_SECONDS) && ui.has_focus {
            self.answered = Some(ui.now);
            self.query = Query::new(ui, &[Request::Matches]);
        }
        self.demo.draw(ui, ui.cabinets.for_friends());
        let area = page_over_demo(ui, "WATCH", ui.hues().pink);
        let pages = self.matches.len().div_ceil(PAGE).max(1);
        self.page = wrapped(self.page, ui.horizontal().unwrap_or(0), pages);
        let shown = self.matches.chunks(PAGE).nth(self.page).unwrap_or_default();
        let labels = shown.iter().map(|live| format!("{}\nroom {}", names(live), live.code));
        if self.cursor.choose(ui, Rect { h: ROW, ..area }, labels.collect()) {
            let entry = Entry::Watch(shown[self.cursor.index].code);
            ui.push(MatchScreen::new(Launch::visit(entry, None)));
        }
        for (index, live) in shown.iter().enumerate() {
            let row = Rect { h: ROW - 4, ..area.below(ROW * index as i32) };
            draw_row(ui, row, live, index == self.cursor.index);
        }
        let mut hints = Hints::bar(ui);
        if shown.is_empty() {
            let empty = match ui.home {
                Some(_) => {
                    "Nobody is playing a public match right now. Quick matches, public parties and runs for a table show up here as they start."
                }
                None => "Live matches are played on shared servers: choose one under SERVER.",
            };
            // A refresh should not make the text blink.
            let settled = Query::default();
            let is_refresh = self.answered.is_some() && self.query.error.is_none();
            let board = area.centred(460, 70);
            panel(&mut ui.canvas, board, EDGE);
            draw_crowd(ui, board.middle(), board.y);
            notice(ui, area.below(36), if is_refresh { &settled } else { &self.query }, empty);
        } else {
            hints = hints.choosing(ui);
        }
        if pages > 1 && hints.button(ui, "←→", &format!("page {}/{pages}", self.page + 1)) {
            self.page += 1;
        }
        if hints.offer(ui, Position::Tab, "watch by invite") {
            ui.push(InvitePrompt::watch());
        }
        hints.back(ui);
    }
}
