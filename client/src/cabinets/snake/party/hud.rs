//! What is written over a party: the points, the start of a round, and who is out.

use arcade_games::SeatId;
use arcade_games::party::{Game, MAX_GRADES, Presence};

use super::{Wreck, standings};
use crate::cabinets::common::record_player;
use crate::cabinets::common::{draw_reading, record_reading};
use crate::cabinets::snake::board::Board;
use crate::cabinets::snake::impostor::{Eyes, draw_figure, facing};
use crate::cabinets::snake::school::{STATUS, decor, draw_blackboard};
use crate::cabinets::snake::words::{draw_tag, name_color};
use crate::draw::{Canvas, DIM, EDGE, INK, Look, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::{Scene, seat_color};

const WIDEST_CHIP: i32 = 160;
/// How long a crash is told of.
const NEWS_SECONDS: f32 = 2.5;
/// How long the crash that decides a round is shown, before the standings cover it.
const SPOTLIGHT_SECONDS: f32 = 1.5;

pub(super) struct Hud<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) board: Board,
    pub(super) game: &'a Game,
    pub(super) confirmed: &'a Game,
    pub(super) wrecks: &'a [Wreck],
    /// The rows at the bottom that the key takes.
    pub(super) key_height: i32,
}

impl Hud<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let since_end =
            self.confirmed.ended.map(|step| self.seconds(self.game.steps.saturating_sub(step)));
        let is_spotlit = since_end.is_some_and(|age| age < SPOTLIGHT_SECONDS);
        match self.wrecks.last().filter(|_| is_spotlit) {
            _ if self.scene.ended.is_some() => self.draw_chips(canvas),
            _ if self.game.countdown > 0 => {
                self.draw_chips(canvas);
                self.draw_start(canvas);
            }
            Some(wreck) => {
                self.draw_chips(canvas);
                canvas.ring(wreck.at.into(), 24.0, 2.0, TEXT, 0.9);
                self.draw_banner(canvas, wreck);
            }
            None if since_end.is_some() => {
                // The standings say all that the chips do.
                canvas.decoration(|canvas| self.draw_chips(canvas));
                standings::draw_full(canvas, self.scene, self.confirmed);
            }
            None => {
                self.draw_chips(canvas);
                self.draw_news(canvas);
            }
        }
    }

    fn draw_chips(&self, canvas: &mut Canvas) {
        draw_blackboard(canvas);
        let seats: Vec<SeatId> = self.confirmed.playing().collect();
        let width = (STATUS.w / seats.len().max(1) as i32).min(WIDEST_CHIP);
        let first = Rect { w: width, ..STATUS.centred(width * seats.len() as i32, STATUS.h) };
        for (index, seat) in (0..).zip(seats) {
            self.draw_chip(canvas, first.moved(index * width, 0), seat);
        }
        let is_yours =
            |&(seat, _): &(SeatId, _)| self.scene.tag(seat).is_you && self.is_alive(seat);
        if let Some((_, snake)) = self.game.snakes().find(is_yours) {
            record_reading(canvas, "BOOSTS", &snake.grades.to_string());
        }
    }

    fn seconds(&self, steps: u16) -> f32 {
        f32::from(steps) / f32::from(self.game.setup.speed.steps_per_second())
    }

    fn is_alive(&self, seat: SeatId) -> bool {
        self.confirmed.snake(seat).is_some_and(|snake| snake.is_alive())
    }

    fn draw_chip(&self, canvas: &mut Canvas, chip: Rect, seat: SeatId) {
        let (hues, tag, is_alive) = (canvas.hues, self.scene.tag(seat), self.is_alive(seat));
        let (color, points) =
            (seat_color(seat, &hues), self.confirmed.players[seat.index()].points);
        if self.scene.is_own(seat) {
            // A lighter ground would drown the darker colours.
            canvas.fill(chip, TEXT);
            canvas.fill(Rect::new(chip.x + 1, chip.y, chip.w - 2, chip.h - 2), INK);
        }
        let look = Look { opacity: if is_alive { 1.0 } else { 0.5 }, ..Look::tinted(color) };
        let eyes = if is_alive { Eyes::Looking(0, 0) } else { Eyes::Crossed };
        canvas.within(chip, |canvas| draw_figure(canvas, (chip.x + 10, 15), seat, look, eyes));
        let (x, small) = (chip.x + 20, |color| Style::small(color).decoration());
        canvas.text(
            x,
            3,
            &tag.name,
            small(if is_alive { color } else { DIM }).at_most(chip.w - 21),
        );
        canvas.text(x, 14, &points.to_string(), small(TEXT));
        let standing = if is_alive { points.to_string() } else { format!("{points}, out") };
        record_player(canvas, tag, Rect { x: chip.x + 1, w: 18, h: chip.h - 2, ..chip }, &standing);
        if tag.is_away || !is_alive {
            let (word, color) = if tag.is_away { ("away", hues.orange) } else { ("out", DIM) };
            canvas.text(x + 22, 14, word, small(color));
        } else if let Some(snake) = self.game.snake(seat) {
            for grade in 0..MAX_GRADES {
                let color = if grade < snake.grades { hues.gold } else { EDGE.mix(DIM, 0.2) };
                canvas.pill(Rect::new(x + 22 + 7 * i32::from(grade), 14, 6, 7), color);
            }
        }
    }

    /// Each snake is named, and rings close in on the player's own.
    fn draw_start(&self, canvas: &mut Canvas) {
        let Self { scene, board, game, .. } = *self;
        let left = self.seconds(game.countdown) + self.seconds(1) * (1.0 - scene.progress);
        let (gold, middle) = (canvas.hues.gold, SCREEN.middle());
        let card = Rect { y: 124, ..SCREEN.centred(220, 112) };
        canvas.wash(card, INK, 0.6);
        let round = format!("ROUND {}: {}", game.round, decor(game.map.arena).title.to_uppercase());
        let goal = format!("First to {} points", game.target);
        canvas.block(Role::Status, |canvas| {
            canvas.text(middle, card.y + 10, &round, Style::medium(TEXT).centred());
            canvas.text(middle, card.y + 96, &goal, Style::small(TEXT).centred());
        });
        let (count, style) =
            (self.seconds(game.countdown).ceil(), Style::heading(gold, 7).centred());
        draw_reading(canvas, "STARTS IN", (middle, card.y + 34), &count.to_string(), style);
        for (seat, snake) in game.snakes() {
            let ((x, y), color) = (board.centre(snake.head()), seat_color(seat, &scene.hues));
            let (right, down) = board.offset(facing(scene, seat, snake.heading, &snake.turns));
            let arrow = match (right, down) {
                (1, _) => "→",
                (-1, _) => "←",
                (_, 1) => "↓",
                _ => "↑",
            };
            let style = Style::heading(color, 2).centred().decoration();
            canvas.text(x + 24 * right, y - 7 + 26 * down, arrow, style);
            if !scene.is_own(seat) {
                let style = Style::small(name_color(seat, &scene.hues)).centred().shadowed();
                canvas.text(x, y + 13, &scene.tag(seat).name, style.at_most(84).decoration());
            }
        }
        for (seat, snake) in game.snakes().filter(|it| scene.is_own(it.0)) {
            let head = board.point(snake.head());
            let radius = 18.0 + 90.0 * left.fract().powi(2);
            canvas.ring(head, radius, 3.0, TEXT, 1.0 - 0.7 * left.fract());
            draw_tag(canvas, head.pixel(), seat, scene.tag(seat), !scene.tag(seat).is_you);
        }
    }

    /// Tells of a crash, in the half of the screen where it is not.
    fn draw_banner(&self, canvas: &mut Canvas, wreck: &Wreck) {
        let y = if wreck.at.1 < SCREEN.h / 2 { 290 } else { 56 };
        let words = wreck.words(self.scene, self.confirmed);
        let style = Style::name(TEXT).centred().at_most(SCREEN.w - 40);
        let area = Rect { y, ..SCREEN.centred(canvas.text_width(&words, style) + 24, 26) };
        canvas.wash(area, INK, 0.8);
        canvas.block(Role::Status, |canvas| canvas.text(area.middle(), y + 6, &words, style));
    }

    /// The newest crash, and the standings for a player who is out.
    fn draw_news(&self, canvas: &mut Canvas) {
        let Self { scene, confirmed, .. } = *self;
        let own: Vec<SeatId> = SeatId::all().filter(|&seat| scene.is_own(seat)).collect();
        let is_out = !own.is_empty() && own.iter().all(|&seat| !self.is_alive(seat));
        let fresh =
            || self.wrecks.iter().rev().filter(|wreck| scene.clock - wreck.since < NEWS_SECONDS);
        if let Some(wreck) = fresh().find(|wreck| scene.is_own(wreck.seat)).filter(|_| is_out) {
            return self.draw_banner(canvas, wreck);
        }
        if let Some(wreck) = fresh().next() {
            let style = Style::small(name_color(wreck.seat, &scene.hues)).centred().shadowed();
            // Crashes can come too quickly to be spoken, so this is no status.
            canvas.text(
                SCREEN.middle(),
                331 - self.key_height,
                &wreck.words(scene, confirmed),
                style,
            );
        }
        if is_out {
            let is_in = confirmed.players[own[0].index()].presence == Presence::Playing;
            let heading = if is_in { "Out until next round" } else { "You are watching" };
            standings::draw_aside(canvas, scene, confirmed, heading);
        }
    }
}
