//! Snake on the screen: the board, the status above it, and passing effects.

use arcade_games::snake::{self, Mode};
use arcade_games::{Cell, Column, Cue, Game, SeatId, Simulation};

use super::SPRITES;
use super::board::Board;
use super::sounds;
use crate::draw::{Canvas, DIM, INK, Look, Rect, SCREEN, Sparks, Style, TEXT};
use crate::sound::Sound;
use crate::sound::Tune;
use crate::ui::widgets::panel;
use crate::ui::{Scene, Tag, Verdict, View, seat_color};

pub(super) const STATUS: Rect = Rect { h: 24, ..SCREEN };
const SHAKE_SECONDS: f32 = 0.3;
const POINT_SECONDS: f32 = 0.6;
const GROWTH_NEWS_SECONDS: f32 = 2.5;

#[derive(Default)]
pub(super) struct SnakeView {
    sparks: Sparks,
    /// Where and when each seat last stole a grade.
    thefts: [Option<(Cell, f32)>; 2],
    growth_began: Option<f32>,
    has_burst: bool,
}

impl View for SnakeView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let (Cue::Snake(cue), Game::Snake(game)) = (cue, scene.game) else { return None };
        Some(match *cue {
            snake::Cue::Stole(seat, cell) => {
                let (x, y) = board_of(game, scene).centre(cell);
                self.sparks.burst((x as f32, y as f32), scene.hues.gold, 20.0, scene.clock);
                self.thefts[seat.index()] = Some((cell, scene.clock));
                if scene.is_opponent(seat.into()) { sounds::RIVAL_STEAL } else { sounds::STEAL }
            }
            snake::Cue::GrowthBegan => {
                self.growth_began = Some(scene.clock);
                sounds::ALARM
            }
        })
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let (Game::Snake(before), Game::Snake(game)) = (scene.previous, scene.game) else { return };
        let has_crashed = game.snakes.iter().any(|snake| snake.crashed);
        let force = scene
            .ended
            .filter(|_| has_crashed && !scene.is_calm)
            .map_or(0.0, |age| (1.0 - age / SHAKE_SECONDS).max(0.0));
        let shake = |rate: f32| ((scene.clock * rate).sin() * 4.0 * force) as i32;
        let board = board_of(game, scene).shifted(shake(90.0), shake(70.0));

        if scene.is_backdrop {
            board.draw_floor(canvas, SCREEN);
        } else {
            canvas.fill(SCREEN, INK);
            board.draw_floor(canvas, board.area);
            canvas.outline(board.area, scene.hues.green.darker());
            canvas.outline(board.area.inset(1), scene.hues.green.mix(INK, 0.8));
        }
        // A stolen grade stays until the thief is on top of it.
        let grades = if scene.progress < 0.5 { &before.grades } else { &game.grades };
        grades.iter().for_each(|&grade| board.draw_grade(canvas, grade, scene.clock));
        for ((seat, before), snake) in SeatId::all().zip(&before.snakes).zip(&game.snakes) {
            board.draw_snake(canvas, scene, seat, before, snake);
        }
        self.draw_effects(canvas, scene, game, board);
        if scene.is_backdrop {
            return;
        }
        canvas.fill(STATUS, INK);
        if game.setup.mode == Mode::Dual {
            draw_duel_status(canvas, scene, game);
        } else {
            draw_solo_status(canvas, game);
        }
        // A solo game that resumes needs its board in full view more than it needs a label.
        let has_tags = scene.is_counting_down && (game.steps == 0 || game.snakes.len() > 1);
        for (seat, snake) in SeatId::all().zip(&game.snakes).filter(|_| has_tags) {
            draw_tag(
                canvas,
                board.centre(snake.head()),
                seat,
                scene.tag(seat),
                game.setup.mode == Mode::Dual,
            );
        }
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Snake(game) = game else { return Vec::new() };
        let names = if game.snakes.len() > 1 { &["score1", "score2"][..] } else { &["score"] };
        names
            .iter()
            .zip(&game.snakes)
            .map(|(name, snake)| (*name, snake.score.to_string()))
            .collect()
    }

    fn tune(&self, _: &Game) -> Tune {
        sounds::THEME
    }

    fn verdict(&self, game: &Game, has_won: bool) -> Verdict {
        let record = game.record();
        Verdict {
            headline: if has_won { "FULL MARKS!" } else { "GAME OVER" }.into(),
            figures: vec![
                ("score", record.score.to_string()),
                ("time", Column::Time.cell(&record)),
            ],
            story: None,
        }
    }
}

impl SnakeView {
    fn draw_effects(
        &mut self,
        canvas: &mut Canvas,
        scene: &Scene,
        game: &snake::Game,
        board: Board,
    ) {
        let is_first_frame = scene.ended.is_some() && !std::mem::replace(&mut self.has_burst, true);
        for (seat, snake) in SeatId::all().zip(&game.snakes) {
            if snake.crashed && scene.ended.is_some() {
                let (x, y) = board.impact(snake);
                canvas.sprite(x, y, SPRITES.get("crash"), Look::tinted(TEXT));
                if is_first_frame {
                    self.sparks.burst(
                        (x as f32, y as f32),
                        seat_color(seat, &scene.hues),
                        56.0,
                        scene.clock,
                    );
                }
            }
        }
        self.sparks.draw(canvas, scene.clock, |at| at);
        for (cell, at) in self.thefts.into_iter().flatten() {
            let ((x, y), age) = (board.centre(cell), (scene.clock - at) / POINT_SECONDS);
            if (0.0..1.0).contains(&age) {
                canvas.text(
                    x,
                    y - 16 - (age * 12.0) as i32,
                    "+1",
                    Style::small(scene.hues.gold).centred().shadowed(),
                );
            }
        }
        if self.growth_began.is_some_and(|at| scene.clock - at < GROWTH_NEWS_SECONDS)
            && !scene.is_backdrop
        {
            canvas.text(
                SCREEN.middle(),
                34,
                "OVERTIME: SNAKES GROW!",
                Style::heading(scene.hues.orange, 2).centred(),
            );
        }
    }
}

fn board_of(game: &snake::Game, scene: &Scene) -> Board {
    Board::new(game.setup.width, game.setup.height, scene)
}

fn draw_solo_status(canvas: &mut Canvas, game: &snake::Game) {
    let (gold, record) = (canvas.hues.gold, game.record());
    canvas.sprite(16, 12, SPRITES.get("grade"), Look::tinted(gold));
    canvas.text(32, 5, &record.score.to_string(), Style::heading(gold, 2));
    let seconds = record.time_ms / 1000;
    canvas.text(
        STATUS.right() - 8,
        5,
        &format!("{}:{:02}", seconds / 60, seconds % 60),
        Style::medium(DIM).right(),
    );
    if game.setup.mode == Mode::Auto {
        let cells = usize::from(game.setup.width) * usize::from(game.setup.height);
        let text = format!("AUTO PLAY · {}% full", game.snakes[0].body.len() * 100 / cells);
        canvas.text(STATUS.middle(), 9, &text, Style::small(TEXT).centred());
    }
}

fn draw_duel_status(canvas: &mut Canvas, scene: &Scene, game: &snake::Game) {
    for (seat, snake) in SeatId::all().zip(&game.snakes) {
        let (color, tag) = (seat_color(seat, &scene.hues), scene.tag(seat));
        // The second seat's half is the first's, mirrored.
        let is_first = seat == SeatId::FIRST;
        let x = |from_edge: i32| if is_first { from_edge } else { STATUS.w - from_edge };
        let inward = |style: Style| if is_first { style } else { style.right() };
        let look = Look { mirrored: !is_first, ..Look::tinted(color) };
        canvas.sprite(
            x(10),
            11,
            SPRITES.get(if is_first { "first-side" } else { "second-side" }),
            look,
        );
        let width = canvas.text(x(20), 4, &tag.name, inward(Style::name(color).at_most(256)));
        canvas.text(
            x(25 + width),
            9,
            if tag.is_you { "YOU" } else { "" },
            inward(Style::small(TEXT)),
        );
        let score =
            if snake.score < 10 || width < 230 { Style::medium(TEXT) } else { Style::small(TEXT) };
        canvas.text(
            x(314),
            4,
            &snake.score.to_string(),
            if is_first { score.right() } else { score },
        );
    }
    canvas.text(STATUS.middle(), 4, ":", Style::medium(DIM).centred());
    let left = game.steps_until_growth().unwrap_or(0);
    let width =
        i64::from(STATUS.w) * i64::from(left) / (i64::from(left) + i64::from(game.steps)).max(1);
    canvas.fill(Rect { y: 22, ..STATUS.centred(width as i32, 1) }, scene.hues.orange);
}

/// Shows a snake's keys beside its head, and perhaps its name.
pub(super) fn draw_tag(
    canvas: &mut Canvas,
    (x, y): (i32, i32),
    seat: SeatId,
    tag: &Tag,
    has_name: bool,
) {
    let keys = match (&tag.keys, tag.is_you) {
        (Some(keys), true) => format!("YOU: {keys}"),
        (keys, _) => keys.clone().unwrap_or_default(),
    };
    let name = if has_name { tag.name.as_str() } else { "" };
    let color = seat_color(seat, &canvas.hues);
    let (name_style, keys_style) =
        (Style::name(color).centred().at_most(300), Style::small(TEXT).centred().at_most(300));
    let name_height = if name.is_empty() { 0 } else { 19 };
    let height = name_height + if keys.is_empty() { 6 } else { 17 };
    let width = canvas.text_width(name, name_style).max(canvas.text_width(&keys, keys_style)) + 14;
    if name.is_empty() && keys.is_empty() {
        return;
    }
    let top = if y + 16 + height < SCREEN.h - 16 { y + 16 } else { y - 16 - height };
    let area = Rect::new((x - width / 2).clamp(2, SCREEN.w - width - 2), top, width, height);
    canvas.fill(Rect::new(x - 1, if top > y { y + 10 } else { y - 16 }, 2, 6), color);
    canvas.faintly(area, 0.7, |canvas| panel(canvas, area, color));
    canvas.text(area.middle(), area.y + 5, name, name_style);
    canvas.text(area.middle(), area.y + 5 + name_height, &keys, keys_style);
}
