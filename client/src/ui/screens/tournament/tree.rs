//! The picture of a bracket: three rounds of it, around the selected match.

use arcade_protocol::{Bracket, BracketMatch};

use crate::draw::{ActionId, DIM, EDGE, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::widgets::{OFF_SCREEN, panel, wrapped};
use crate::ui::{Event, Ui, sounds};

const COLUMNS: usize = 3;
const GAP: i32 = 16;
const HEADING: i32 = 13;
const CARD_HEIGHT: i32 = 52;

/// The selected match.
#[derive(Clone, Copy, Default)]
pub(super) struct Tree {
    round: usize,
    row: usize,
}

impl Tree {
    pub(super) fn at(bracket: &Bracket, fixture: &BracketMatch) -> Self {
        let place = |(round, all): (usize, &[BracketMatch])| {
            Some(Self { round, row: all.iter().position(|it| it.number == fixture.number)? })
        };
        bracket.rounds().enumerate().find_map(place).unwrap_or_default()
    }

    /// Gives the match that is chosen.
    pub(super) fn show<'a>(
        &mut self,
        ui: &mut Ui,
        area: Rect,
        bracket: &'a Bracket,
    ) -> Option<&'a BracketMatch> {
        let rounds: Vec<&[BracketMatch]> = bracket.rounds().collect();
        self.steer(ui, &rounds);
        let mut is_chosen = ui.confirmed();
        // The last column has one match, and those before it all that lead there.
        let last = self.round.max(COLUMNS - 1).min(rounds.len().checked_sub(1)?);
        let (first, top) =
            (last.saturating_sub(COLUMNS - 1), self.row >> last.saturating_sub(self.round));
        let width = (area.w + GAP) / COLUMNS as i32;
        let left = area.middle() - (width * (last - first + 1) as i32 - GAP) / 2;
        // The content has every match, though the picture has room for only some.
        for (round, fixtures) in rounds.iter().enumerate() {
            let is_shown = (first..=last).contains(&round);
            let count = if is_shown { 1 << (last - round) } else { fixtures.len() };
            let x = if is_shown { left + (round - first) as i32 * width } else { -SCREEN.w };
            let name = bracket.round_name(fixtures[0].round).to_uppercase();
            let taken =
                ui.canvas.text(x + (width - GAP) / 2, area.y, &name, Style::small(DIM).centred());
            if count < fixtures.len() {
                let part = format!(" ({}/{})", top + 1, fixtures.len() / count);
                ui.canvas.text(
                    x + (width - GAP + taken) / 2,
                    area.y,
                    &part,
                    Style::small(DIM).decoration(),
                );
            }
            let pitch = (area.h - HEADING) / count as i32;
            for (row, fixture) in fixtures.iter().enumerate() {
                let index = row.checked_sub(top * count).filter(|&index| is_shown && index < count);
                let slot = index.map_or(OFF_SCREEN, |index| {
                    Rect::new(x, area.y + HEADING + index as i32 * pitch, width - GAP, pitch)
                });
                let (card, id) = (slot.centred(slot.w, CARD_HEIGHT), ActionId::of(&fixture.number));
                if round > first {
                    draw_fork(ui, card, pitch / 2);
                }
                let is_taken = ui.click_in(card).or_else(|| ui.tap_on(id)).is_some();
                if is_taken || ui.take_if(ui.event == Some(Event::Select(id))) {
                    (*self, is_chosen) = (Self { round, row }, is_taken);
                }
                let is_selected = (round, row) == (self.round, self.row);
                ui.block(Role::Button { id, is_selected }, |ui| {
                    draw_card(ui, card, bracket, fixture, is_selected)
                });
            }
        }
        rounds.get(self.round)?.get(self.row).filter(|_| is_chosen)
    }

    fn steer(&mut self, ui: &mut Ui, rounds: &[&[BracketMatch]]) {
        let rows = rounds.get(self.round).map_or(1, |round| round.len());
        *self = match (ui.horizontal(), ui.vertical()) {
            (Some(-1), _) if self.round > 0 => Self { round: self.round - 1, row: self.row * 2 },
            (Some(1), _) if self.round + 1 < rounds.len() => {
                Self { round: self.round + 1, row: self.row / 2 }
            }
            (_, Some(step)) => Self { row: wrapped(self.row, step, rows), ..*self },
            _ => return,
        };
        ui.sound(sounds::MENU_MOVE);
    }
}

/// The lines from the two matches that lead to `card`, which are `apart`.
fn draw_fork(ui: &mut Ui, card: Rect, apart: i32) {
    let (x, y, half) = (card.x - GAP / 2, card.y + card.h / 2, GAP / 2);
    ui.canvas.fill(Rect::new(x, y - apart / 2, 1, apart + 1), DIM.darker());
    for (x, y) in [(x, y), (x - half, y - apart / 2), (x - half, y - apart / 2 + apart)] {
        ui.canvas.fill(Rect::new(x, y, half, 1), DIM.darker());
    }
}

fn draw_card(
    ui: &mut Ui,
    card: Rect,
    bracket: &Bracket,
    fixture: &BracketMatch,
    is_selected: bool,
) {
    let (hues, canvas) = (ui.hues(), &mut ui.canvas);
    panel(canvas, card, if is_selected { hues.green } else { EDGE });
    let number = format!("Match {}", fixture.number);
    let style = Style::small(if is_selected { hues.green } else { DIM });
    let taken =
        canvas.text(card.x + 5, card.y + 4, if is_selected { "▶" } else { "" }, style.decoration());
    canvas.text(card.x + 5 + taken, card.y + 4, &number, style);
    let remark =
        Style::small(if fixture.room.is_some() { hues.pink } else { DIM }).right().at_most(112);
    canvas.text(card.right() - 4, card.y + 4, fixture.remark().unwrap_or_default(), remark);
    for (side, y) in [(0, card.y + 15), (1, card.y + 33)] {
        let place = fixture.sides[side];
        let Some((seed, entrant)) = place.zip(bracket.entrant(place)) else { continue };
        let color = match fixture.winner() {
            Some(winner) if winner == seed => hues.gold,
            Some(_) => DIM,
            None => TEXT,
        };
        if place == bracket.tournament.own {
            canvas.fill(Rect::new(card.x + 1, y - 2, card.w - 2, 18), EDGE);
        }
        let seed = (u16::from(seed) + 1).to_string();
        canvas.text(card.x + 17, y + 4, &seed, Style::small(DIM).right().decoration());
        canvas.text(card.x + 21, y, &entrant.label(), Style::name(color).at_most(card.w - 40));
        if fixture.has_both() {
            let wins = fixture.score.wins[side].to_string();
            canvas.text(card.right() - 3, y, &wins, Style::medium(color).right());
        }
    }
}
